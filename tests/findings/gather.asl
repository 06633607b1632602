// MGATHER into a 64 KiB byte tile of 2 x 32,768, of which one column is valid.
func main() => integer
begin
    ResetProfileState();
    Issue(0xc8011181[31:0]); // A load of U32, for the indices.
    SetShape(1);
    BindAndStop(1, 0);
    Issue(0xd8411181[31:0]);
    SetShape(32768);
    BindAndStop(10, 1);
    return 0;
end;

func SetShape(columns: integer {1..32768})
begin
    SetDimension(0, 1);
    SetDimension(1, 2);
    SetDimension(2, columns);
    Issue(Zeros{25} :: '0010011'); // B.IOR: base 0, stride 0.
end;
