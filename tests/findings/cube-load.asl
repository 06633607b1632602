// A CUBE load of 1 x 1,025 bytes into M16, with the 32 KiB that it needs.
func main() => integer
begin
    ResetProfileState();
    StartByteLoad();
    Issue(Zeros{7} :: '11111' :: Zeros{5} :: '001' :: 22[4:0] :: '0100011');
    SetDimension(0, 1025);
    SetDimension(1, 1);
    BindAndStop(9, 0);
    return 0;
end;
