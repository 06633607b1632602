// HL.QMT initialises a queue at each of five addresses.
func main() => integer
begin
    ResetProfileState();
    for address = 0 to 4 do
        Issue(address[11:0] :: 0x030b5[19:0]); // ORIW, to register 1
        let status = ExecutePTOInstruction(0x1000807d000e[63:0], 48);
        assert status == PTOInstruction_Executed;
    end;
    return 0;
end;
