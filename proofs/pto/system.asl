// System instructions, and prefetch hints.

readonly func InSystemBody() => boolean
begin
    return InBlockBody() && _BARG.block_type == BundleKind_System;
end;

// PTO-PROOF: {"id":"pto.system.c-ebreak","requirements":["PTO-C-EBREAK-CAUSE-001"],"summary":"C.EBREAK raises trap 50 with its immediate as the cause, and keeps no other record of it"}
func CompressedEbreakTraps(cause: bits(5))
begin
    let misplaced = FaultDue(InSystemBody(), TRUE);
    let word = '11000' :: cause :: '101100';
    let before = Snapshot();
    AssertRaises{16}(word, if misplaced == Fault_None then Fault_SoftwareBreakpoint else misplaced);

    Restore(before);
    Assume(misplaced == Fault_None);
    - = WordExecutes{16}(word);
    assert UInt(_ACRTrapNumber[[_CurrentACR]]) == 50 && UInt(_ACRTrapCause[[_CurrentACR]]) == UInt(cause);
end;

// The time includes the instruction's own cycle.
// PTO-PROOF: {"id":"pto.system.c-ssrget","requirements":["PTO-C-SSRGET-DIRECT-IDS-001"],"summary":"C.SSRGET pushes register 0, 1 or 16 on the T queue, and rejects every other number without effect"}
func CompressedSsrgetIsExact(number: bits(5))
begin
    let value = if UInt(number) == 0 then _SystemRegisters.thread_ptr
        else if UInt(number) == 1 then _SystemRegisters.global_ptr
        else _SystemRegisters.cycle + 1;
    AssertDelivers{16}('10000' :: number :: '101100', FaultDue(InSystemBody(), UInt(number) IN {0, 1, 16}),
                       '11111', value);
end;

readonly func BlockControlWord() => Word
begin
    var kind, transfer: integer;
    case _BARG.block_type of
        when BundleKind_Standard => kind = 0;
        when BundleKind_Floating => kind = 1;
        when BundleKind_System => kind = 2;
        when BundleKind_TileElement => kind = 5;
        when BundleKind_TileMemory => kind = 6;
        when BundleKind_TileMatrix => kind = 7;
        when BundleKind_FrameTemplate => kind = 8;
    end;
    case _BARG.transfer_type of
        when BundleTransfer_Fallthrough => transfer = 0;
        when BundleTransfer_Direct => transfer = 1;
        when BundleTransfer_Conditional => transfer = 2;
        when BundleTransfer_Call => transfer = 3;
        when BundleTransfer_Return => transfer = 4;
        when BundleTransfer_Indirect => transfer = 5;
        when BundleTransfer_IndirectCall => transfer = 6;
    end;
    let branch = if BlockHasTarget() then FlagBit(_BARG.taken) :: transfer[2:0] else '0000';
    let flags = _BundleControlAttributes;
    return ZeroExtend{64}(FlagBit(flags.dimension_reduction) :: FlagBit(flags.far) :: FlagBit(flags.release)
        :: FlagBit(flags.acquire) :: FlagBit(flags.atomic) :: branch :: kind[3:0]);
end;

// PTO-PROOF: {"id":"pto.system.lsrget","requirements":["PTO-LSRGET-BARG-001"],"summary":"LSRGET reads the block's address, its target if it has one, or its control word, and rejects the rest without effect"}
func LsrgetIsExact(destination: bits(5), number: bits(12))
begin
    let assigned = UInt(number) IN {0, 2} || (UInt(number) == 1 && BlockHasTarget());
    let value = if UInt(number) == 0 then _BPC else if UInt(number) == 1 then _BARG.bpcn else BlockControlWord();
    AssertDelivers{32}(number :: '00000011' :: destination :: '0111011', FaultDue(InBlockBody() && assigned, TRUE),
                       destination, value);
end;

// The operations are IA, which takes a 16-bit space number; IV and IAV, which take a canonical
// 48-bit address; and IALL.
// PTO-PROOF: {"id":"pto.system.tlb","requirements":["PTO-TLB-IA-ADR-CONTRACT-001","PTO-TLB-IV-ADR-CONTRACT-001","PTO-TLB-IAV-ADR-CONTRACT-001","PTO-TLB-IALL-ADR-CONTRACT-001"],"summary":"TLB maintenance needs ring 0 and a well-formed operand, and a rejection is only a trap"}
func TlbMaintenanceIsGuarded(operation: bits(2), register: bits(5))
begin
    Split(operation);
    Split(_CurrentACR == 0);
    let source = if operation == '11' then Zeros{5} else register;
    let operand = SourceValue(source);
    let allowed = SourceIsReady(source) && _CurrentACR == 0 && (operation == '00' ==> IsZero(operand[63:16]));
    var (fault, address) = (FaultDue(InSystemBody(), allowed), _PC);
    if fault == Fault_None && operand != SignExtend{64}(operand[47:0]) then
        (fault, address) = (Fault_DataPage, operand);
    end;
    let epoch = _TLBEpoch;
    let before = Snapshot();
    if RetiresOrRaisesAt{32}(Zeros{10} :: operation :: source :: '111' :: Zeros{5} :: '0101011', fault, address) then
        assert _TLBEpoch == epoch + 1 && _LastMaintenanceOperand == operand;
        AssertUnchanged(before, _TLBEpoch, _LastMaintenanceOperation, _LastMaintenanceOperand);
    end;
end;

// PTO-PROOF: {"id":"pto.prefetch.prf","requirements":["PTO-PRF-NONFAULTING-HINT-001"],"summary":"PRF has no effect, whatever its address and destination field"}
func PrfOnlyRetires(ignored: bits(5), base: bits(5), index: bits(5), modifier: bits(2), shift: bits(5))
begin
    AssertChangesNothing{32}(shift :: modifier :: index :: base :: '111' :: ignored :: '0001001', SourceFault(base, index));
end;

// PTO-PROOF: {"id":"pto.prefetch.prfi","requirements":["PTO-PRFI-U-NONFAULTING-HINT-001"],"summary":"PRFI.U has no effect, whatever its address and destination field"}
func PrfiOnlyRetires(ignored: bits(5), base: bits(5), displacement: bits(12))
begin
    AssertChangesNothing{32}(displacement :: base :: '111' :: ignored :: '0101001', SourceFault(base));
end;

// Only the `.A` forms have a destination. The others are as if theirs discarded.
func AssertLongPrefetch(high: bits(12), base: bits(5), opcode: bits(7), level: bits(5), extension: bits(5),
                        publishes: boolean, destination: bits(5), ready: boolean, offset: Word)
begin
    Split(publishes);
    let field = if publishes then destination else Zeros{5};
    let word = LongWord(high :: base :: '111' :: field :: opcode, level :: extension :: '0' :: FlagBit(publishes));
    AssertDelivers{48}(word, FaultDue(TRUE, UInt(level) <= 2 && ready && SourceIsReady(base)), field,
                       SourceValue(base) + offset);
end;

// PTO-PROOF: {"id":"pto.prefetch.hl-prf","requirements":["PTO-HL-PRF-CACHE-MODEL-001","PTO-HL-PRF-A-CACHE-MODEL-001"],"summary":"HL.PRF and HL.PRF.A accept cache levels 0 to 2 alone, and have no effect but that the second delivers its address"}
func LongPrfIsExact(publishes: boolean, destination: bits(5), base: bits(5), index: bits(5), modifier: bits(2),
                    shift: bits(5), level: bits(5))
begin
    // An address has its own numbering of the modifiers, one above that of arithmetic.
    let offset = ApplyScalarRightModifier(SourceValue(index), DecodeScalarAddressRightModifier(modifier), FALSE);
    assert offset == ModifiedOperand(SourceValue(index), FALSE, modifier - 1, Zeros{5});
    AssertLongPrefetch(shift :: modifier :: index, base, '0001001', level, Zeros{5}, publishes, destination,
                       SourceIsReady(index), LSL(offset, UInt(shift)));
end;

// PTO-PROOF: {"id":"pto.prefetch.hl-prfi","requirements":["PTO-HL-PRFI-U-CACHE-MODEL-001","PTO-HL-PRFI-UA-CACHE-MODEL-001"],"summary":"HL.PRFI.U and HL.PRFI.UA do the same with a signed 17-bit displacement"}
func LongPrfiIsExact(publishes: boolean, destination: bits(5), base: bits(5), displacement: bits(17), level: bits(5))
begin
    AssertLongPrefetch(displacement[11:0], base, '0101001', level, displacement[16:12], publishes, destination,
                       TRUE, SignExtend{64}(displacement));
end;
