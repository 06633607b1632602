// TSTORE of a shared tile of four-bit elements and 256 columns, whose B.DATR has layout 30.
func main() => integer
begin
    ResetProfileState();
    Issue(0xe0111181[31:0]); // BSTART.TSTORE of U4X2
    SetDimension(0, 256);
    Issue(0x00001e13[31:0]); // B.IOS, on all four PEs
    Issue(0x00001f23[31:0]); // B.DATR
    Issue(1[31:0]); // BSTOP
    return 0;
end;
