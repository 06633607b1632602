// What the clauses say of a trap, and of several commands in a row.

// The proofs of the tile operations and of the first suites only know that a fault traps. This says how.
// PTO-PROOF: {"id":"pto.trap.entry","contracts":[],"summary":"A fault saves the whole context, records its number, cause and argument, and enters the handler"}
func FaultIsTakenExactly(fault: FaultCode, address: Word)
begin
    Assume(fault != Fault_None);
    let start = Snapshot();
    SetFault(fault, address);
    let actual = Snapshot();
    Restore(start);
    TakeTrap(fault, address);
    AssertUnchanged(actual);
end;

// BSTART.STD FALL, and BSTOP.
constant PLAIN_START = 0x1001[31:0];
constant STOP = 1[31:0];

// A fixed address keeps each word's test of the program counter out of the words after it.
func LeaveEveryBlock()
begin
    (_BundleActive, _PC) = (FALSE, 0x1000[63:0]);
end;

func BeginPlainBlock()
begin
    LeaveEveryBlock();
    assert WordExecutes{32}(PLAIN_START);
end;

func DimensionIsAccepted(short: boolean, dimension: integer {0..2}) => boolean
begin
    if short then return WordExecutes{16}(dimension[1:0] :: (ARBITRARY: bits(8)) :: '111100'); end;
    return WordExecutes{32}(DimensionWord(dimension[1:0], Zeros{5}, ARBITRARY: bits(17)));
end;

// PTO-PROOF: {"id":"pto.sequence.dimension","requirements":["PTO-B-DIM-WRITE-001"],"contracts":[],"bounds":["the first block begins at 0x1000"],"summary":"A second write to a dimension is refused in the same block, in either form, and accepted in the next"}
func DimensionIsWrittenOnceInEachBlock(first_short: boolean, second_short: boolean, dimension: integer {0..2}, ends: boolean)
begin
    Split(dimension);
    Split(first_short);
    Split(ends);
    BeginPlainBlock();
    assert DimensionIsAccepted(first_short, dimension);
    if ends then assert WordExecutes{32}(PLAIN_START); end;
    assert DimensionIsAccepted(second_short, dimension) == ends;
end;

// PTO-PROOF: {"id":"pto.sequence.target","requirements":["PTO-C-SETC-TGT-SNAPSHOT-001"],"contracts":[],"bounds":["the first block begins at 0x1000"],"summary":"A second C.SETC.TGT is refused in the same block, and accepted in the next"}
func TargetIsSetOnceInEachBlock(ends: boolean)
begin
    Split(ends);
    BeginPlainBlock();
    let word = Zeros{10} :: '011100';
    assert WordExecutes{16}(word);
    if ends then assert WordExecutes{32}(STOP) && WordExecutes{32}(PLAIN_START); end;
    assert WordExecutes{16}(word) == ends;
end;

// No word enters a block's body, so the proof does.
// PTO-PROOF: {"id":"pto.sequence.condition","contracts":[],"bounds":["the first block begins at 0x1000"],"summary":"The first setter that retires decides where its block goes, and the next block has its own"}
func ConditionDecidesItsBlock(holds: boolean, ends: boolean)
begin
    Split(ends);
    LeaveEveryBlock();
    let (start, conditional) = (_PC, 128[16:0] :: 0x3001[14:0]);
    // C.SETC.EQ or C.SETC.NE, of zero and zero.
    let setter_word = Zeros{10} :: '1' :: FlagBit(!holds) :: '0110';
    Split(holds);
    assert WordExecutes{32}(conditional);
    EnterBundleBody();
    assert WordExecutes{16}(setter_word);
    if ends then
        assert WordExecutes{32}(STOP) && _PC == start + (if holds then 256 else 10);
        assert WordExecutes{32}(conditional);
        EnterBundleBody();
    end;
    assert WordExecutes{16}(setter_word) == ends;
end;
