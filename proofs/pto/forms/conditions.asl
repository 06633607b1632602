// Comparisons, the setters of a block's condition and target, and jumps.

pure func TestHolds(test: string, left: Word, right: Word) => boolean
begin
    case test of
        when "EQ" => return left == right;
        when "NE" => return left != right;
        when "LT" => return SInt(left) < SInt(right);
        when "GE" => return SInt(left) >= SInt(right);
        when "LTU" => return UInt(left) < UInt(right);
        when "GEU" => return UInt(left) >= UInt(right);
        when "AND" => return !IsZero(left AND right);
        when "OR" => return !IsZero(left OR right);
    end;
end;

// Only AND and OR have the suffix `.not`. The others take its code as no suffix.
readonly func TestedOperand(form: InstructionForm, test: string, immediate: boolean) => Word
begin
    if immediate then
        return LSL(ImmediateOf(form), if HasField(form, "shamt") then UInt(FieldBits(form, "shamt")[5:0]) else 0);
    end;
    let value = Operand(form, "SrcR");
    case if HasField(form, "SrcRType") then FieldBits(form, "SrcRType")[1:0] else '00' of
        when '00' => return value;
        when '01' => return AsWordResult(value);
        when '10' => return ZeroExtend{64}(value[31:0]);
        when '11' => return if test IN {"AND", "OR"} then NOT value else value;
    end;
end;

// C.CMP reads T#1 whether or not it is ready. Its page names no fault for that.
// PTO-PROOF: {"id":"pto.scalar.compare","forms":"(HL\\.|C\\.)?CMP\\.(?P<test>EQ|NE|LTU?|GEU?|AND|OR)(?P<immediate>I)?","covers":true,"contracts":[],"summary":"publishes 1 if the test holds, and else 0"}
func CompareFormIsExact(form: InstructionForm, test: string, immediate: boolean)
begin
    let start = Snapshot();
    RunForm(form);
    let actual = Snapshot();
    Restore(start);
    if Issues(form) then
        Publish(form, "RegDst", AsBit(TestHolds(test, Operand(form, "SrcL"), TestedOperand(form, test, immediate))));
        Retire(form);
    end;
    AssertUnchanged(actual);
end;

// PTO-PROOF: {"id":"pto.scalar.condition","forms":"(HL\\.|C\\.)?SETC\\.(?P<test>EQ|NE|LTU?|GEU?|AND|OR)(?P<immediate>I)?","covers":true,"contracts":[],"summary":"decides a conditional block, if it is the first setter in its body"}
func ConditionFormIsExact(form: InstructionForm, test: string, immediate: boolean)
begin
    let start = Snapshot();
    RunForm(form);
    let actual = Snapshot();
    Restore(start);
    if Issues(form, InBlockBody() && _BARG.transfer_type == BundleTransfer_Conditional && !_BundleConditionSet, TRUE) then
        let holds = TestHolds(test, Operand(form, "SrcL"), TestedOperand(form, test, immediate));
        (_CommitArgument, _BARG.taken, _BundleConditionSet) = (AsBit(holds), holds, TRUE);
        Retire(form);
    end;
    AssertUnchanged(actual);
end;

// PTO-PROOF: {"id":"pto.scalar.target","forms":"(?P<once>C\\.)?SETC\\.TGT","covers":true,"contracts":[],"summary":"replaces the target of a block that has one; the compressed form does so once in a block"}
func TargetFormIsExact(form: InstructionForm, once: boolean)
begin
    let start = Snapshot();
    RunForm(form);
    let actual = Snapshot();
    Restore(start);
    if Issues(form, BlockHasTarget() && !(once && _BundleCommitTargetSet), TRUE) then
        _BARG.bpcn = Operand(form, "SrcL");
        if once then _BundleCommitTargetSet = TRUE; end;
        Retire(form);
    end;
    AssertUnchanged(actual);
end;

constant RETURN_REGISTER = '01010';

// The immediate is unsigned, as the assembly has it. For SETRET's clause, see `pto.branch.setret-backward`.
// PTO-PROOF: {"id":"pto.scalar.return","forms":"(HL\\.|C\\.)?SETRET","covers":true,"contracts":[],"summary":"sets both copies of the return address, so many halfwords ahead"}
func ReturnFormIsExact(form: InstructionForm)
begin
    let start = Snapshot();
    RunForm(form);
    let actual = Snapshot();
    Restore(start);
    if Issues(form) then
        _ReturnAddress = _PC + LSL(form.fields[[0]].value, 1);
        DeliverResult(RETURN_REGISTER, _ReturnAddress);
        Retire(form);
    end;
    AssertUnchanged(actual);
end;

// PTO-PROOF: {"id":"pto.scalar.jump","forms":"J(?P<indirect>R)?","covers":true,"contracts":[],"summary":"goes so many halfwords from its base; an odd target from a register faults"}
func JumpFormIsExact(form: InstructionForm, indirect: boolean)
begin
    let start = Snapshot();
    RunForm(form);
    let actual = Snapshot();
    Restore(start);
    if Issues(form) then
        let target = (if indirect then Operand(form, "SrcL") else _PC) + LSL(ImmediateOf(form), 1);
        if indirect && target[0] == '1' then TakeTrap(Fault_InstructionPC, target); else _PC = target; end;
    end;
    AssertUnchanged(actual);
end;
