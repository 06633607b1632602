// TCMP of two byte tiles of two rows, of which one column is valid. Size code 9 is 32 KiB.
constant SIZE_CODE = 9;

func SetShape()
begin
    SetDimension(0, 1);
    SetDimension(1, 2);
    SetDimension(2, if SIZE_CODE == 9 then 16384 else 32768);
end;

func main() => integer
begin
    ResetProfileState();
    for tile = 0 to 1 do
        StartByteLoad();
        SetShape();
        Issue(Zeros{25} :: '0010011'); // B.IOR: base 0, stride 0.
        BindAndStop(SIZE_CODE, 0);
    end;
    Issue(0xd8d19181[31:0]);
    SetShape();
    BindAndStop(SIZE_CODE, 2);
    return 0;
end;
