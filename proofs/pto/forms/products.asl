// Multiplication and division.

pure func LowProduct(left: Word, right: Word) => Word
begin
    return (UInt(left) * UInt(right))[63:0];
end;

pure func LowWord(value: Word, signed: boolean) => Word
begin
    return if signed then AsWordResult(value) else ZeroExtend{64}(value[31:0]);
end;

// The low word of a product depends on the low words of its factors alone, so MADDW may take them whole.
readonly func NarrowProduct(form: InstructionForm) => Word
begin
    let (left, right) = (Operand(form, "SrcL"), Operand(form, "SrcR"));
    case form.mnemonic of
        when "MUL", "MULU" => return LowProduct(left, right);
        when "MULW", "MULUW" => return AsWordResult(LowProduct(LowWord(left, FALSE), LowWord(right, FALSE)));
        when "MADD" => return Operand(form, "SrcD") + LowProduct(left, right);
        when "MADDW" => return SignExtend{64}(LowProduct(left, right)[31:0] + Operand(form, "SrcD")[31:0]);
        when "HL.MIADD" => return left + LowProduct(right, ImmediateOf(form));
        when "HL.MISUB" => return left - LowProduct(right, ImmediateOf(form));
    end;
end;

// PTO-PROOF: {"id":"pto.scalar.multiply","forms":"MULU?W?|MADDW?|HL\\.MI(ADD|SUB)","covers":true,"contracts":["pto.word.multiply"],"summary":"publishes the low bits of the product, with any addend"}
func MultiplyFormIsExact(form: InstructionForm)
begin
    let start = Snapshot();
    RunForm(form);
    let actual = Snapshot();
    Restore(start);
    if Issues(form) then
        Publish(form, "RegDst", NarrowProduct(form));
        Retire(form);
    end;
    AssertUnchanged(actual);
end;

// The low half and the high half.
readonly func DoubleResult(form: InstructionForm) => (Word, Word)
begin
    let (left, right) = (Operand(form, "SrcL"), Operand(form, "SrcR"));
    var whole: bits(128);
    case form.mnemonic of
        when "HL.MUL" => whole = (SInt(left) * SInt(right))[127:0];
        when "HL.MULU" => whole = (UInt(left) * UInt(right))[127:0];
        when "HL.MADD" => whole = (SInt(left) * SInt(right))[127:0] + SignExtend{128}(Operand(form, "SrcD"));
        when "HL.MADDW" =>
            whole = (SInt(AsWordResult(left)) * SInt(AsWordResult(right)))[127:0]
                + SignExtend{128}(AsWordResult(Operand(form, "SrcD")));
    end;
    if form.mnemonic == "HL.MADDW" then return (SignExtend{64}(whole[31:0]), SignExtend{64}(whole[63:32])); end;
    return (whole[63:0], whole[127:64]);
end;

// PTO-PROOF: {"id":"pto.scalar.double","forms":"HL\\.(MULU?|MADDW?)","covers":true,"contracts":["pto.whole.*wide"],"summary":"publishes the low half of its result, and then the high half"}
func DoubleFormIsExact(form: InstructionForm)
begin
    let start = Snapshot();
    RunForm(form);
    let actual = Snapshot();
    Restore(start);
    if Issues(form) then
        let (low, high) = DoubleResult(form);
        Publish(form, "RegDst0", low);
        Publish(form, "RegDst1", high);
        Retire(form);
    end;
    AssertUnchanged(actual);
end;

// PTO-PROOF: {"id":"pto.scalar.divide","forms":"(?P<both>HL\\.)?(DIV|(?P<remainder>REM))(?P<unsigned>U)?(?P<narrow>W)?","covers":true,"contracts":["pto.whole.*quotient","pto.whole.*remainder"],"summary":"publishes the result that it is named for, and an HL form then the other"}
func DivideFormIsExact(form: InstructionForm, both: boolean, remainder: boolean, unsigned: boolean, narrow: boolean)
begin
    let start = Snapshot();
    RunForm(form);
    let actual = Snapshot();
    Restore(start);
    if Issues(form) then
        var (dividend, divisor) = (Operand(form, "SrcL"), Operand(form, "SrcR"));
        if narrow then (dividend, divisor) = (LowWord(dividend, !unsigned), LowWord(divisor, !unsigned)); end;
        var (first, second) = (QuotientOf(dividend, divisor, !unsigned), RemainderOf(dividend, divisor, !unsigned));
        if remainder then (first, second) = (second, first); end;
        if narrow then (first, second) = (AsWordResult(first), AsWordResult(second)); end;
        Publish(form, if both then "RegDst0" else "RegDst", first);
        if both then Publish(form, "RegDst1", second); end;
        Retire(form);
    end;
    AssertUnchanged(actual);
end;
