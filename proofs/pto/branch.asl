// The scalar instructions that read the program counter, or decide where a block goes.

// Destination 10, the return-address register, is the encoding of SETRET.
// PTO-PROOF: {"id":"pto.branch.addtpc","requirements":["PTO-ADDTPC-PAGE-001"],"summary":"ADDTPC delivers its own address plus a signed number of 4 KiB pages, and does nothing else"}
func AddtpcAddsPages(destination: bits(5), pages: bits(20))
begin
    Assume(UInt(destination) != 10);
    AssertDelivers{32}(pages :: destination :: '0000111', FaultDue(TRUE, TRUE), destination,
                       _PC + SignExtend{64}(pages :: Zeros{12}));
end;

// PTO-PROOF: {"id":"pto.branch.hl-addtpc","requirements":["PTO-HL-ADDTPC-PAGE-001"],"summary":"HL.ADDTPC does the same with a 32-bit number of pages"}
func HlAddtpcAddsPages(destination: bits(5), pages: bits(32))
begin
    Assume(UInt(destination) != 10);
    AssertDelivers{48}(LongWord(pages[19:0] :: destination :: '0000111', pages[31:20]), FaultDue(TRUE, TRUE),
                       destination, _PC + SignExtend{64}(pages :: Zeros{12}));
end;

func AssertSetsReturn(halfwords: bits(20), target: Word)
begin
    let before = Snapshot();
    if RetiresOrRaises{32}(halfwords :: '01010' :: '0000111', FaultDue(TRUE, TRUE)) then
        AssertUnchanged(before, _ReturnAddress, _PEGPRs[[_CurrentMemoryAgent]][[10]]);
        assert _PEGPRs[[_CurrentMemoryAgent]][[10]] == _ReturnAddress;
        assert _ReturnAddress == target;
    end;
end;

// The clause calls the immediate signed, but the specification extends it with zeros.
// PTO-PROOF: {"id":"pto.branch.setret-backward","requirements":["PTO-SETRET-ADR-CONTRACT-001"],"summary":"SETRET with a negative immediate sets a return address before its own","expect":{"kind":"assert","function":"AssertSetsReturn"}}
func SetretGoesBackward(halfwords: bits(19))
begin
    AssertSetsReturn('1' :: halfwords, _PC + SignExtend{64}('1' :: halfwords :: '0'));
end;

// PTO-PROOF: {"id":"pto.branch.setret-forward","requirements":["PTO-SETRET-ADR-CONTRACT-001"],"summary":"SETRET sets both copies of the return address, so many halfwords ahead, and does not branch","bounds":["the immediate is not negative"]}
func SetretGoesForward(halfwords: bits(19))
begin
    AssertSetsReturn('0' :: halfwords, _PC + ZeroExtend{64}(halfwords :: '0'));
    Cover(_LastFault == Fault_None);
end;

// A rejected setter changes nothing, and so leaves the marker for the next one.
func AssertSetsCondition{N}(word: bits(N), ready: boolean, holds: boolean)
begin
    let first = InBlockBody() && _BARG.transfer_type == BundleTransfer_Conditional && !_BundleConditionSet;
    let before = Snapshot();
    if RetiresOrRaises{N}(word, FaultDue(first, ready)) then
        assert _BundleConditionSet && _BARG.taken == holds;
        assert UInt(_CommitArgument) == (if holds then 1 else 0);
        AssertUnchanged(before, _BundleConditionSet, _BARG.taken, _CommitArgument);
        Cover(holds);
    end;
end;

// EQ, NE, AND, OR, LT, GE, LTU and GEU.
pure func SetterHolds(test: bits(3), left: Word, right: Word) => boolean
begin
    case test of
        when '000' => return left == right;
        when '001' => return left != right;
        when '010' => return !IsZero(left AND right);
        when '011' => return !IsZero(left) || !IsZero(right);
        when '100' => return SInt(left) < SInt(right);
        when '101' => return SInt(left) >= SInt(right);
        when '110' => return UInt(left) < UInt(right);
        when '111' => return UInt(left) >= UInt(right);
    end;
end;

// Only the unsigned comparisons have an unsigned immediate.
pure func SetterImmediate{N}(test: bits(3), immediate: bits(N), shift: bits(5)) => Word
begin
    return LSL(if test IN {'11x'} then ZeroExtend{64}(immediate) else SignExtend{64}(immediate), UInt(shift));
end;

// PTO-PROOF: {"id":"pto.branch.setc-register","requirements":["PTO-SETC-EQ-CONDITIONAL-SETTER-001","PTO-SETC-NE-CONDITIONAL-SETTER-001","PTO-SETC-AND-CONDITIONAL-SETTER-001","PTO-SETC-OR-CONDITIONAL-SETTER-001","PTO-SETC-LT-CONDITIONAL-SETTER-001","PTO-SETC-GE-CONDITIONAL-SETTER-001","PTO-SETC-LTU-CONDITIONAL-SETTER-001","PTO-SETC-GEU-CONDITIONAL-SETTER-001"],"summary":"Only the first SETC of two registers in a conditional block's body retires, and it decides the block"}
func SetcOfRegistersIsExact(test: bits(3), left: bits(5), right: bits(5), modifier: bits(2))
begin
    Split(test);
    let value = SourceValue(right);
    let operand = if modifier == '01' then AsWordResult(value)
        else if modifier == '10' then ZeroExtend{64}(value[31:0])
        else if modifier == '11' && test IN {'01x'} then NOT value
        else value;
    AssertSetsCondition{32}(Zeros{5} :: modifier :: right :: left :: test :: Zeros{5} :: '1100101',
                            SourceIsReady(left) && SourceIsReady(right),
                            SetterHolds(test, SourceValue(left), operand));
end;

// PTO-PROOF: {"id":"pto.branch.setc-immediate","requirements":["PTO-SETC-EQI-CONDITIONAL-SETTER-001","PTO-SETC-NEI-CONDITIONAL-SETTER-001","PTO-SETC-ANDI-CONDITIONAL-SETTER-001","PTO-SETC-ORI-CONDITIONAL-SETTER-001","PTO-SETC-LTI-CONDITIONAL-SETTER-001","PTO-SETC-GEI-CONDITIONAL-SETTER-001","PTO-SETC-LTUI-CONDITIONAL-SETTER-001","PTO-SETC-GEUI-CONDITIONAL-SETTER-001"],"summary":"The same holds of each SETC with a shifted 12-bit immediate"}
func SetcOfImmediateIsExact(test: bits(3), left: bits(5), immediate: bits(12), shift: bits(5))
begin
    Split(test);
    AssertSetsCondition{32}(immediate :: left :: test :: shift :: '1110101', SourceIsReady(left),
                            SetterHolds(test, SourceValue(left), SetterImmediate{12}(test, immediate, shift)));
end;

// PTO-PROOF: {"id":"pto.branch.setc-long","requirements":["PTO-HL-SETC-EQI-CONDITIONAL-SETTER-001","PTO-HL-SETC-NEI-CONDITIONAL-SETTER-001","PTO-HL-SETC-ANDI-CONDITIONAL-SETTER-001","PTO-HL-SETC-ORI-CONDITIONAL-SETTER-001","PTO-HL-SETC-LTI-CONDITIONAL-SETTER-001","PTO-HL-SETC-GEI-CONDITIONAL-SETTER-001","PTO-HL-SETC-LTUI-CONDITIONAL-SETTER-001","PTO-HL-SETC-GEUI-CONDITIONAL-SETTER-001"],"summary":"The same holds of each HL.SETC, with its shifted 24-bit immediate"}
func SetcOfLongImmediateIsExact(test: bits(3), left: bits(5), immediate: bits(24), shift: bits(5))
begin
    Split(test);
    AssertSetsCondition{48}(LongWord(immediate[11:0] :: left :: test :: shift :: '1110101', immediate[23:12]),
                            SourceIsReady(left),
                            SetterHolds(test, SourceValue(left), SetterImmediate{24}(test, immediate, shift)));
end;

// PTO-PROOF: {"id":"pto.branch.setc-compressed","requirements":["PTO-C-SETC-EQ-CONDITIONAL-SETTER-001","PTO-C-SETC-NE-CONDITIONAL-SETTER-001"],"summary":"The same holds of C.SETC.EQ and C.SETC.NE"}
func CompressedSetcIsExact(unequal: bit, left: bits(5), right: bits(5))
begin
    Split(unequal);
    AssertSetsCondition{16}(right :: left :: '1' :: unequal :: '0110', SourceIsReady(left) && SourceIsReady(right),
                            SetterHolds('00' :: unequal, SourceValue(left), SourceValue(right)));
end;

// PTO-PROOF: {"id":"pto.branch.setc-tgt","requirements":["PTO-SETC-TGT-ADR-CONTRACT-001"],"summary":"SETC.TGT copies a ready source to the target of a block that has one, or changes nothing"}
func SetcTgtIsExact(source: bits(5))
begin
    let target = SourceValue(source);
    let before = Snapshot();
    let word = Zeros{12} :: source :: '100' :: Zeros{5} :: '0111011';
    if RetiresOrRaises{32}(word, FaultDue(BlockHasTarget(), SourceIsReady(source))) then
        assert _BARG.bpcn == target;
        AssertUnchanged(before, _BARG.bpcn);
    end;
end;

// PTO-PROOF: {"id":"pto.branch.c-setc-tgt","requirements":["PTO-C-SETC-TGT-SNAPSHOT-001"],"summary":"C.SETC.TGT does so at most once in a block, and a second one is refused before its source is looked at"}
func CompressedSetcTgtIsExact(source: bits(5))
begin
    let target = SourceValue(source);
    let before = Snapshot();
    let first = BlockHasTarget() && !_BundleCommitTargetSet;
    if RetiresOrRaises{16}(Zeros{5} :: source :: '011100', FaultDue(first, SourceIsReady(source))) then
        assert _BARG.bpcn == target && _BundleCommitTargetSet;
        AssertUnchanged(before, _BARG.bpcn, _BundleCommitTargetSet);
    end;
end;
