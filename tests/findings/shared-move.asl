// TMOV from a shared tile, whose BSTART has the code for no type.
func main() => integer
begin
    ResetProfileState();
    Issue(0xf8211181[31:0]); // BSTART.TMOV
    Issue(0x00001213[31:0]); // B.IOS, on one PE
    Issue(1[31:0]); // BSTOP
    return 0;
end;
