// How the proofs run an instruction word, and what it is for one to be rejected or to retire.

// The bits above the word's length take any value.
func WordExecutes{N}(word: bits(N)) => boolean
begin
    var carrier = ARBITRARY: bits(64);
    carrier[0 +: N] = word;
    return ExecutePTOInstruction(carrier, N as integer {16, 32, 48, 64}) == PTOInstruction_Executed;
end;

// A 48-bit word is a 32-bit one over a prefix.
pure func LongWord(word: bits(32), prefix: bits(12)) => bits(48)
begin
    return word :: prefix :: '1110';
end;

// The fault that an instruction is due. Its placement is judged before its operands, and after a
// service request nothing is in place but the end of the block.
readonly func FaultDue(placed: boolean, legal: boolean) => FaultCode
begin
    if _SystemBlockTerminalPending || !placed then return Fault_BundleControl; end;
    return if legal then Fault_None else Fault_IllegalInstruction;
end;

// For a block command it is the other way round: the operands come before the placement.
readonly func CommandFaultDue(legal: boolean, placed: boolean) => FaultCode
begin
    return FaultDue(placed || !legal, legal);
end;

// The rules about tiles come last.
pure func OrTileFault(earlier: FaultCode, legal: boolean) => FaultCode
begin
    return if earlier == Fault_None && !legal then Fault_TileLegality else earlier;
end;

// With a fault, the word takes a cycle, raises it at `address`, and does nothing else.
// With none, it takes a cycle and moves on to the next word. Those two steps are then taken back,
// so that the caller sees the instruction's own effects alone.
func RetiresOrRaisesAt{N}(word: bits(N), fault: FaultCode, address: Word) => boolean
begin
    let before = Snapshot();
    let (start, cycle) = (BeforeTrap(), _SystemRegisters.cycle);
    let executed = WordExecutes{N}(word);
    Split(executed);
    assert executed == (fault == Fault_None);
    assert _LastFault == fault && _SystemRegisters.cycle == cycle + 1;
    _SystemRegisters.cycle = cycle;
    if executed then
        assert _PC == start.pc + N DIV 8 && IsZero(_FaultAddress);
        (_PC, _LastFault, _FaultAddress) = (start.pc, start.fault, start.address);
    else
        assert _FaultAddress == address;
        UndoTrap(start);
        AssertUnchanged(before);
    end;
    return executed;
end;

func RetiresOrRaises{N}(word: bits(N), fault: FaultCode) => boolean
begin
    return RetiresOrRaisesAt{N}(word, fault, _PC);
end;

func AssertRaises{N}(word: bits(N), fault: FaultCode)
begin
    assert !RetiresOrRaises{N}(word, fault);
end;

func AssertChangesNothing{N}(word: bits(N), fault: FaultCode)
begin
    let before = Snapshot();
    if RetiresOrRaises{N}(word, fault) then AssertUnchanged(before); end;
    Cover(fault == Fault_None);
end;

pure func FlagBit(flag: boolean) => bit
begin
    return if flag then '1' else '0';
end;

readonly func InBlockHeader() => boolean
begin
    return _BundleActive && !_BundleBodyActive;
end;

readonly func InBlockBody() => boolean
begin
    return _BundleActive && _BundleBodyActive;
end;

// Only these kinds of block have a target.
readonly func BlockHasTarget() => boolean
begin
    return _BundleActive && _BARG.block_type IN {BundleKind_Standard, BundleKind_Floating};
end;
