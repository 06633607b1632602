// TSTORE of a shared tile, whose B.DATR has layout 4.
func main() => integer
begin
    ResetProfileState();
    Issue(0x00111181[31:0]); // BSTART.TSTORE
    Issue(0x00001e13[31:0]); // B.IOS, on all four PEs
    Issue(0x00001223[31:0]); // B.DATR
    Issue(1[31:0]); // BSTOP
    return 0;
end;
