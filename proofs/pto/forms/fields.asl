// Fields of N bits that begin at bit M, and wrap from bit 63 to bit 0.

// PTO-PROOF: {"id":"pto.scalar.field","forms":"BX[SU]|BI[CS]|BCNT|C[LT]Z|REV|HL\\.BFI","covers":true,"contracts":["pto.field.*"],"summary":"publishes what its page makes of the selected field"}
func FieldFormIsExact(form: InstructionForm)
begin
    let start = Snapshot();
    RunForm(form);
    let actual = Snapshot();
    Restore(start);
    if Issues(form) then
        Publish(form, "RegDst", FieldResult(form));
        Retire(form);
    end;
    AssertUnchanged(actual);
end;

readonly func FieldResult(form: InstructionForm) => Word
begin
    let source = Operand(form, "SrcL");
    let first = UInt(FieldBits(form, if HasField(form, "immr") then "immr" else "imms")[5:0]);
    if form.mnemonic == "HL.BFI" then
        return WithInterval(source, Operand(form, "SrcR"), first, UInt(FieldBits(form, "imms")[5:0]));
    end;
    let width = UInt(FieldBits(form, "imml")[5:0]) + 1;
    case form.mnemonic of
        when "BXS" => return WrappedField(source, width, first, TRUE);
        when "BXU" => return WrappedField(source, width, first, FALSE);
        when "BIC" => return WithFieldFilled(source, width, first, FALSE);
        when "BIS" => return WithFieldFilled(source, width, first, TRUE);
        when "BCNT" => return CountInField(WrappedField(source, width, first, FALSE), width, FALSE, TRUE);
        when "CLZ" => return CountInField(WrappedField(source, width, first, FALSE), width, TRUE, FALSE);
        when "CTZ" => return CountInField(WrappedField(source, width, first, FALSE), width, FALSE, FALSE);
        when "REV" => return WithBytesReversed(WrappedField(source, width, first, FALSE), width);
    end;
end;

// The lemmas say what the two halves are, and so the specification's own terms can stand for them.
// PTO-PROOF: {"id":"pto.scalar.join","forms":"HL\\.CCAT(?P<narrow>W)?","covers":true,"contracts":[],"summary":"publishes the low and then the high half of its joined sources, shifted right"}
func JoinFormIsExact(form: InstructionForm, narrow: boolean)
begin
    let start = Snapshot();
    RunForm(form);
    let actual = Snapshot();
    Restore(start);
    if Issues(form) then
        let (left, right, shift) = (Operand(form, "SrcL"), Operand(form, "SrcR"), UInt(FieldBits(form, "shamt")[6:0]));
        if narrow then
            HlCcatwHalvesAreExact(left, right, shift);
            Publish(form, "RegDst0", InstructionContractLowResult_HL_CCATW(left, right, shift));
            Publish(form, "RegDst1", InstructionContractHighResult_HL_CCATW(left, right, shift));
        else
            HlCcatHalvesAreExact(left, right, shift);
            Publish(form, "RegDst0", InstructionContractLowResult_HL_CCAT(left, right, shift));
            Publish(form, "RegDst1", InstructionContractHighResult_HL_CCAT(left, right, shift));
        end;
        Retire(form);
    end;
    AssertUnchanged(actual);
end;
