// Floating point. Arithmetic and conversions are stated relative to the profile's hooks, whose bodies are
// hidden here; `profile.asl` holds the shipped hooks to their pages.

// Type 0 is FP64, and type 1 is FP32 in the low word.
pure func IsSingle(form: InstructionForm) => boolean
begin
    return FieldBits(form, "SrcType")[1:0] == '01';
end;

pure func FloatTypeOf(form: InstructionForm) => bits(5)
begin
    return if IsSingle(form) then '00001' else '00000';
end;

pure func InCarrier(form: InstructionForm, value: Word) => Word
begin
    return if IsSingle(form) then ZeroExtend{64}(value[31:0]) else value;
end;

readonly func FloatOperand(form: InstructionForm, name: string) => Word
begin
    return InCarrier(form, Operand(form, name));
end;

readonly func RoundingInForce() => NumericRoundingMode
begin
    case _SystemRegisters.core_state[39:37] of
        when '001' => return NumericRound_RTM;
        when '010' => return NumericRound_RTP;
        when '011' => return NumericRound_RTZ;
        otherwise => return NumericRound_RNE;
    end;
end;

// The reserved types are stated here too, apart from the record's constraints.
func IssuesFloat(form: InstructionForm) => boolean
begin
    let destination_is_assigned = !HasField(form, "DstType") || UInt(FieldBits(form, "DstType")) <= 14;
    return Issues(form, TRUE, UInt(FieldBits(form, "SrcType")) <= 1 && destination_is_assigned);
end;

func PublishFloat(form: InstructionForm, result: Word, flags: bits(5))
begin
    _SystemRegisters.core_state[36:32] = _SystemRegisters.core_state[36:32] OR flags;
    Publish(form, "RegDst", result);
    Retire(form);
end;

readonly func HookResult(form: InstructionForm) => (Word, bits(5))
begin
    let (rounding, type_code, left) = (RoundingInForce(), FloatTypeOf(form), FloatOperand(form, "SrcL"));
    if HasField(form, "SrcA") then
        return ScalarFPFusedProfile(FusedOperationOf(form.mnemonic), rounding, type_code, FloatOperand(form, "SrcA"), left,
                                    FloatOperand(form, "SrcR"));
    elsif HasField(form, "SrcR") then
        return ScalarFPBinaryProfile(BinaryOperationOf(form.mnemonic), rounding, type_code, left, FloatOperand(form, "SrcR"));
    end;
    return ScalarFPUnaryProfile(UnaryOperationOf(form.mnemonic), rounding, type_code, left);
end;

pure func FusedOperationOf(mnemonic: string) => FloatingFusedOperation
begin
    case mnemonic of
        when "FMADD" => return FloatingFused_MADD;
        when "FMSUB" => return FloatingFused_MSUB;
        when "FNMADD" => return FloatingFused_NMADD;
        when "FNMSUB" => return FloatingFused_NMSUB;
    end;
end;

pure func BinaryOperationOf(mnemonic: string) => FloatingBinaryOperation
begin
    case mnemonic of
        when "FADD" => return FloatingBinary_ADD;
        when "FSUB" => return FloatingBinary_SUB;
        when "FMUL" => return FloatingBinary_MUL;
        when "FDIV" => return FloatingBinary_DIV;
    end;
end;

pure func UnaryOperationOf(mnemonic: string) => FloatingUnaryOperation
begin
    case mnemonic of
        when "FSQRT" => return FloatingUnary_SQRT;
        when "FEXP" => return FloatingUnary_EXP;
        when "FRECIP" => return FloatingUnary_RECIP;
    end;
end;

// PTO-PROOF: {"id":"pto.scalar.float","forms":"F(ADD|SUB|MUL|DIV|N?M(ADD|SUB)|SQRT|EXP|RECIP)","covers":true,"requirements":["PTO-NUMERIC-STATUS-STICKY-001"],"contracts":[],"abstract":{"ScalarFPBinaryProfile":["BinaryHookReturns"],"ScalarFPUnaryProfile":["UnaryHookReturns"],"ScalarFPFusedProfile":["FusedHookReturns"]},"summary":"gives its operands and the rounding mode to the profile, publishes the result, and adds the flags to the status"}
func FloatFormIsExact(form: InstructionForm)
begin
    let start = Snapshot();
    Split(IsSingle(form));
    RunForm(form);
    let actual = Snapshot();
    Restore(start);
    if IssuesFloat(form) then
        let (result, flags) = HookResult(form);
        PublishFloat(form, InCarrier(form, result), flags);
    end;
    AssertUnchanged(actual);
end;

// The pages leave the widths of the destination's codes to the ASL, so these two tables only pin them.
pure func InFloatCarrier(value: Word, code: bits(5)) => Word
begin
    case UInt(code) of
        when 0 => return value;
        when 1, 3 => return value AND LowOnes(32);
        when 2 => return value AND LowOnes(19);
        when 4, 5 => return value AND LowOnes(16);
        when 14 => return value AND LowOnes(9);
        when 6..8, 13 => return value AND LowOnes(8);
        when 9, 10 => return value AND LowOnes(6);
        otherwise => return value AND LowOnes(4);
    end;
end;

// Codes 0 to 6 are unsigned, and 8 to 14 signed. Each has half the bits of the one before, and code 7 is as 6.
pure func InIntegerCarrier(value: Word, code: bits(5)) => Word
begin
    var result = value;
    for n = 1 to 7 do
        let low = value[0 +: 2 ^ Max(6 - n, 0)];
        if UInt(code[2:0]) == n then result = if code[3] == '1' then SignExtend{64}(low) else ZeroExtend{64}(low); end;
    end;
    return result;
end;

pure func FixedRounding(letter: string) => NumericRoundingMode
begin
    case letter of
        when "A" => return NumericRound_RNA;
        when "M" => return NumericRound_RTM;
        when "N" => return NumericRound_RNE;
        when "P" => return NumericRound_RTP;
        when "Z" => return NumericRound_RTZ;
    end;
end;

// PTO-PROOF: {"id":"pto.scalar.convert","forms":"FCVT(?P<rounding>[AMNPZ])?|(?P<whole>[SU])CVTF","covers":true,"requirements":["PTO-NUMERIC-STATUS-STICKY-001"],"contracts":[],"abstract":{"ScalarFPConvertProfile":["ConversionHookReturns"],"ScalarFPToIntegerProfile":["IntegerHookReturns"],"ScalarIntegerToFPProfile":["FloatHookReturns"]},"summary":"gives its operand, both types and its rounding mode to the profile, publishes the result, and adds the flags to the status"}
func ConvertFormIsExact(form: InstructionForm, rounding: string, whole: string)
begin
    let start = Snapshot();
    Split(IsSingle(form));
    RunForm(form);
    let actual = Snapshot();
    Restore(start);
    if IssuesFloat(form) then
        let target = FieldBits(form, "DstType")[4:0];
        var (source, value) = (FloatTypeOf(form), FloatOperand(form, "SrcL"));
        if whole == "S" then (source, value) = (source + 8, if IsSingle(form) then AsWordResult(value) else value); end;
        let (result, flags) = if whole != "" then ScalarIntegerToFPProfile(RoundingInForce(), source, target, value)
            else if rounding != "" then ScalarFPToIntegerProfile(FixedRounding(rounding), target, source, value)
            else ScalarFPConvertProfile(RoundingInForce(), target, source, value);
        PublishFloat(form, if rounding != "" then InIntegerCarrier(result, target) else InFloatCarrier(result, target), flags);
    end;
    AssertUnchanged(actual);
end;

pure func OrderedResult(test: string, left: Word, right: Word, single: boolean) => Word
begin
    case test of
        when "ABS" => return if single then ZeroExtend{64}(left[30:0]) else ZeroExtend{64}(left[62:0]);
        when "MIN", "MAX" => return FloatExtreme(test == "MIN", left, right, single);
        otherwise => return AsBit(FloatsCompare(test, left, right, single));
    end;
end;

// PTO-PROOF: {"id":"pto.scalar.order","forms":"F(?P<test>EQ|NE|LT|GE|MIN|MAX|ABS)(?P<signaling>S)?","covers":true,"requirements":["PTO-NUMERIC-STATUS-STICKY-001"],"contracts":["pto.ieee.*"],"summary":"follows the order of IEEE 754 numbers, with its page's rules for a NaN and the invalid flag"}
func OrderFormIsExact(form: InstructionForm, test: string, signaling: boolean)
begin
    let start = Snapshot();
    Split(IsSingle(form));
    RunForm(form);
    let actual = Snapshot();
    Restore(start);
    if IssuesFloat(form) then
        let single = IsSingle(form);
        let (left, right) = (FloatOperand(form, "SrcL"), FloatOperand(form, if test == "ABS" then "SrcL" else "SrcR"));
        let invalid = test != "ABS" && (FloatSignals(left, single) || FloatSignals(right, single)
            || (signaling && (FloatIsNan(left, single) || FloatIsNan(right, single))));
        PublishFloat(form, InCarrier(form, OrderedResult(test, left, right, single)), '0000' :: FlagBit(invalid));
    end;
    AssertUnchanged(actual);
end;
