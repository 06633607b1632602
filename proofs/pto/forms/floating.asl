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

// IEEE 754 binary32 or binary64. A NaN is quiet if the top bit of its fraction is set.
pure func FractionBits{N}(value: bits(N)) => integer {23, 52}
begin
    return if N == 32 then 23 else 52;
end;

pure func InfinityBits{N}(value: bits(N)) => bits(N - 1)
begin
    return LSL(Ones{N - 1}, FractionBits{N}(value));
end;

pure func IsNanBits{N}(value: bits(N)) => boolean
begin
    return UInt(value[N - 2:0]) > UInt(InfinityBits{N}(value));
end;

pure func SignalsBits{N}(value: bits(N)) => boolean
begin
    return IsNanBits{N}(value) && value[FractionBits{N}(value) - 1] == '0';
end;

// Numbers are ordered as their signed magnitudes are, and so the two zeros are equal.
pure func RankOfBits{N}(value: bits(N)) => integer
begin
    return if value[N - 1] == '1' then -UInt(value[N - 2:0]) else UInt(value[N - 2:0]);
end;

pure func OrderedResult{N}(test: string, left: bits(N), right: bits(N)) => Word
begin
    let (a, b, unordered) = (RankOfBits{N}(left), RankOfBits{N}(right), IsNanBits{N}(left) || IsNanBits{N}(right));
    case test of
        when "EQ" => return AsBit(!unordered && a == b);
        when "NE" => return AsBit(!unordered && a != b);
        when "LT" => return AsBit(!unordered && a < b);
        when "GE" => return AsBit(!unordered && a >= b);
        when "ABS" => return ZeroExtend{64}(left[N - 2:0]);
        when "MIN", "MAX" =>
            if IsNanBits{N}(left) && IsNanBits{N}(right) then
                return ZeroExtend{64}(LSL(Ones{N - 1}, FractionBits{N}(left) - 1));
            elsif unordered then
                return ZeroExtend{64}(if IsNanBits{N}(left) then right else left);
            end;
            let is_lower = a < b || (a == b && left[N - 1] == '1');
            return ZeroExtend{64}(if is_lower == (test == "MIN") then left else right);
    end;
end;

func PublishOrdered{N}(form: InstructionForm, test: string, signaling: boolean, left: bits(N), right: bits(N))
begin
    let invalid = test != "ABS" && (SignalsBits{N}(left) || SignalsBits{N}(right)
        || (signaling && (IsNanBits{N}(left) || IsNanBits{N}(right))));
    PublishFloat(form, OrderedResult{N}(test, left, right), '0000' :: FlagBit(invalid));
end;

// PTO-PROOF: {"id":"pto.scalar.order","forms":"F(?P<test>EQ|NE|LT|GE|MIN|MAX|ABS)(?P<signaling>S)?","covers":true,"requirements":["PTO-NUMERIC-STATUS-STICKY-001"],"contracts":[],"summary":"follows the order of IEEE 754 numbers, with its page's rules for a NaN and the invalid flag"}
func OrderFormIsExact(form: InstructionForm, test: string, signaling: boolean)
begin
    let start = Snapshot();
    Split(IsSingle(form));
    RunForm(form);
    let actual = Snapshot();
    Restore(start);
    if IssuesFloat(form) then
        let (left, right) = (Operand(form, "SrcL"), Operand(form, if test == "ABS" then "SrcL" else "SrcR"));
        if IsSingle(form) then
            PublishOrdered{32}(form, test, signaling, left[31:0], right[31:0]);
        else
            PublishOrdered{64}(form, test, signaling, left, right);
        end;
    end;
    AssertUnchanged(actual);
end;
