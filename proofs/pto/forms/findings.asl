// Where the scalar and command forms depart from their pages. Each claim is the page's, and is refuted by a
// few words that run from reset. `docs/findings.md` describes them.

func RunFromReset(word: bits(32))
begin
    ResetProfileState();
    Assume(TileWordExecutes(word));
end;

// ADDI of this immediate to zero.
pure func ConstantWord(register: bits(5), value: bits(12)) => bits(32)
begin
    return value :: Zeros{8} :: register :: '0010101';
end;

// PTO-PROOF: {"id":"pto.finding.lost-branch","instructions":["BSTART"],"requirements":["PTO-BARG-CONTINUATION-001","PTO-BSTART-DECISION-BINDING-001"],"contracts":[],"expect":{"kind":"assert","function":"NextStartTakesTheBranch"},"summary":"A BSTART that ends a direct block goes to that block's target"}
func NextStartTakesTheBranch()
begin
    // BSTART DIRECT, 256 bytes ahead.
    RunFromReset(128[24:0] :: '0010001');
    let target = _BARG.bpcn;
    Assume(TileWordExecutes(PLAIN_START));
    assert _PC == target;
end;

// PTO-PROOF: {"id":"pto.finding.call-type","instructions":["BSTART.CALL"],"requirements":["PTO-BSTART-CALL-DECISION-BINDING-001"],"contracts":[],"expect":{"kind":"assert","function":"CallIsADirectTransfer"},"summary":"BSTART.CALL gives its block the type DIRECT"}
func CallIsADirectTransfer()
begin
    RunFromReset(0x50160002[31:0]);
    assert _BARG.transfer_type == BundleTransfer_Direct;
end;

// PTO-PROOF: {"id":"pto.finding.stale-return","instructions":["FRET.RA"],"requirements":["PTO-FRET-RA-RESTARTABLE-FRAME-001"],"contracts":[],"expect":{"kind":"assert","function":"ReturnGoesToRa"},"summary":"FRET.RA returns to the value of the register ra"}
func ReturnGoesToRa()
begin
    RunFromReset(ConstantWord(RETURN_REGISTER, 0x100[11:0]));
    // FRET.RA of R11 alone, with a frame of 8 bytes.
    Assume(TileWordExecutes('0000001' :: '01011' :: '01011' :: '010' :: '00000' :: '1000001'));
    assert UInt(_PC) == 0x100;
end;

// PTO-PROOF: {"id":"pto.finding.fifth-binding","instructions":["B.IOT"],"contracts":[],"expect":{"kind":"assert","function":"FifthBindingIsRefused"},"summary":"A header takes at most four B.IOT"}
func FifthBindingIsRefused()
begin
    RunFromReset(TileStartWord(0x00, S32_CODE));
    // One source, for PE 0.
    for source = 0 to 3 do Assume(TileWordExecutes(source[11:0] :: 0x05213[19:0])); end;
    assert !TileWordExecutes(4[11:0] :: 0x05213[19:0]);
end;

// PTO-PROOF: {"id":"pto.finding.single-reciprocal","instructions":["FRECIP"],"contracts":[],"expect":{"kind":"assert","function":"ReciprocalDividesItsOwnCarrier"},"summary":"FRECIP on FP32 divides the FP32 carrier of all ones"}
func ReciprocalDividesItsOwnCarrier()
begin
    RunFromReset(ConstantWord('00011', 2[11:0]));
    // FRECIP.FS from R3 to R4.
    Assume(TileWordExecutes(0x201a27b[31:0]));
    assert UInt(ReadGPR(4)) == 0xffffffff DIVRM 2;
end;

// PTO-PROOF: {"id":"pto.finding.transfer-kind","instructions":["BSTART.GMOV","B.CATR"],"requirements":["PTO-B-CATR-CONTROL-001"],"contracts":[],"expect":{"kind":"assert","function":"TransferMayReduce"},"summary":"A block of GMOV, which is a TLSU operation, may have B.CATR's DR set, as one of TLOAD may"}
func TransferMayReduce()
begin
    for function = 0 to 1 do
        RunFromReset(TileStartWord((TRANSFER + 13 * function) as TileSelector, S32_CODE));
        // B.CATR with DR, and a B.IOT for no PE.
        Assume(TileWordExecutes(0x04000023[31:0]) && TileWordExecutes(0x5013[31:0]));
        let commits = TileWordExecutes(STOP);
        Assume(commits || function == 1);
        assert commits;
    end;
end;
