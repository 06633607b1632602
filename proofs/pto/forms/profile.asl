// The shipped profile's hooks, against what each page says of pto-v0. That is arithmetic on the carriers as
// unsigned integers, which the pages say is not floating point. The instruction cuts a result to its carrier.

pure func IsCarried(value: Word, type_code: bits(5)) => boolean
begin
    return UInt(type_code) == 0 || (UInt(type_code) == 1 && IsZero(value[63:32]));
end;

// Either zero of the floating type.
pure func IsZeroCarrier(value: Word, type_code: bits(5)) => boolean
begin
    return if UInt(type_code) == 1 then IsZero(value[30:0]) else IsZero(value[62:0]);
end;

constant NO_STATUS = '00000';
constant DIVIDED_BY_ZERO = '00010';

// PTO-PROOF: {"id":"pto.profile.binary","instructions":["FADD","FSUB","FMUL","FDIV"],"contracts":["pto.word.multiply","pto.word.divide"],"summary":"FADD, FSUB, FMUL and FDIV work on the carriers, and a zero divisor gives all ones and DZ"}
func BinaryHookIsAsDescribed(operation: FloatingBinaryOperation, rounding: NumericRoundingMode, type_code: bits(5),
                             left: Word, right: Word)
begin
    Assume(IsCarried(left, type_code) && IsCarried(right, type_code));
    Split(operation);
    let (result, flags) = ScalarFPBinaryProfile(operation, rounding, type_code, left, right);
    let by_zero = operation == FloatingBinary_DIV && IsZeroCarrier(right, type_code);
    assert flags == (if by_zero then DIVIDED_BY_ZERO else NO_STATUS);
    case operation of
        when FloatingBinary_ADD => assert result == left + right;
        when FloatingBinary_SUB => assert result == left - right;
        when FloatingBinary_MUL => assert result == LowProduct(left, right);
        when FloatingBinary_DIV => assert result == (if by_zero then Ones{64} else QuotientOf(left, right, FALSE));
        otherwise => pass;
    end;
end;

// PTO-PROOF: {"id":"pto.profile.unary","instructions":["FSQRT","FEXP","FRECIP"],"contracts":["pto.word.divide"],"summary":"FSQRT keeps its carrier, FEXP adds one to it, and FRECIP divides 64 ones by it"}
func UnaryHookIsAsDescribed(operation: FloatingUnaryOperation, rounding: NumericRoundingMode, type_code: bits(5), value: Word)
begin
    Assume(IsCarried(value, type_code));
    Split(operation);
    let (result, flags) = ScalarFPUnaryProfile(operation, rounding, type_code, value);
    let by_zero = operation == FloatingUnary_RECIP && IsZeroCarrier(value, type_code);
    assert flags == (if by_zero then DIVIDED_BY_ZERO else NO_STATUS);
    case operation of
        when FloatingUnary_SQRT => assert result == value;
        when FloatingUnary_EXP => assert result == value + 1;
        when FloatingUnary_RECIP => assert result == (if by_zero then Ones{64} else QuotientOf(Ones{64}, value, FALSE));
        otherwise => pass;
    end;
end;

// PTO-PROOF: {"id":"pto.profile.fused","instructions":["FMADD","FMSUB","FNMADD","FNMSUB"],"contracts":["pto.word.multiply"],"summary":"The fused forms add to or subtract from the carriers' product, and the N forms negate that"}
func FusedHookIsAsDescribed(operation: FloatingFusedOperation, rounding: NumericRoundingMode, type_code: bits(5),
                            addend: Word, left: Word, right: Word)
begin
    Assume(UInt(type_code) <= 1);
    Split(operation);
    let (result, flags) = ScalarFPFusedProfile(operation, rounding, type_code, addend, left, right);
    let product = LowProduct(left, right);
    let sum = if operation IN {FloatingFused_MADD, FloatingFused_NMADD} then product + addend else product - addend;
    assert flags == NO_STATUS && result == (if operation IN {FloatingFused_MADD, FloatingFused_MSUB} then sum else Zeros{64} - sum);
end;

pure func KeepsItsBits(outcome: (Word, bits(5)), value: Word) => boolean
begin
    return outcome.item0 == value && outcome.item1 == NO_STATUS;
end;

// PTO-PROOF: {"id":"pto.profile.conversions","instructions":["FCVT","FCVTA","FCVTM","FCVTN","FCVTP","FCVTZ","SCVTF","UCVTF"],"requirements":["PTO-FCVTA-DECISION-BINDING-001","PTO-FCVTM-DECISION-BINDING-001","PTO-FCVTN-DECISION-BINDING-001","PTO-FCVTP-DECISION-BINDING-001","PTO-FCVTZ-DECISION-BINDING-001","PTO-SCVTF-DECISION-BINDING-001","PTO-UCVTF-DECISION-BINDING-001"],"contracts":[],"summary":"Each conversion keeps its source's bits, and raises no flag"}
func ConversionHooksAreAsDescribed(rounding: NumericRoundingMode, source: bits(5), target: bits(5), value: Word)
begin
    Assume(UInt(source) <= 14 && UInt(target) <= 14);
    assert KeepsItsBits(ScalarFPConvertProfile(rounding, target, source, value), value);
    assert KeepsItsBits(ScalarFPToIntegerProfile(rounding, target, source, value), value);
    assert KeepsItsBits(ScalarIntegerToFPProfile(rounding, source, target, value), value);
end;

// All that the proofs of the forms know of each hook is that it returns.

// PTO-PROOF: {"id":"pto.hook.binary","contracts":["pto.word.multiply","pto.word.divide"],"summary":"The hook for two operands returns"}
func BinaryHookReturns(operation: FloatingBinaryOperation, rounding: NumericRoundingMode, type_code: bits(5), left: Word, right: Word)
begin
    Assume(UInt(type_code) <= 1);
    - = ScalarFPBinaryProfile(operation, rounding, type_code, left, right);
end;

// PTO-PROOF: {"id":"pto.hook.unary","contracts":["pto.word.divide"],"summary":"The hook for one operand returns"}
func UnaryHookReturns(operation: FloatingUnaryOperation, rounding: NumericRoundingMode, type_code: bits(5), value: Word)
begin
    Assume(UInt(type_code) <= 1);
    - = ScalarFPUnaryProfile(operation, rounding, type_code, value);
end;

// PTO-PROOF: {"id":"pto.hook.fused","contracts":["pto.word.multiply"],"summary":"The hook for three operands returns"}
func FusedHookReturns(operation: FloatingFusedOperation, rounding: NumericRoundingMode, type_code: bits(5), addend: Word,
                      left: Word, right: Word)
begin
    Assume(UInt(type_code) <= 1);
    - = ScalarFPFusedProfile(operation, rounding, type_code, addend, left, right);
end;

// PTO-PROOF: {"id":"pto.hook.conversion","contracts":[],"summary":"The hook between floating types returns"}
func ConversionHookReturns(rounding: NumericRoundingMode, target: bits(5), source: bits(5), value: Word)
begin
    Assume(UInt(source) <= 14 && UInt(target) <= 14);
    - = ScalarFPConvertProfile(rounding, target, source, value);
end;

// PTO-PROOF: {"id":"pto.hook.integer","contracts":[],"summary":"The hook to an integer returns"}
func IntegerHookReturns(rounding: NumericRoundingMode, target: bits(5), source: bits(5), value: Word)
begin
    Assume(UInt(source) <= 14 && UInt(target) <= 14);
    - = ScalarFPToIntegerProfile(rounding, target, source, value);
end;

// PTO-PROOF: {"id":"pto.hook.float","contracts":[],"summary":"The hook from an integer returns"}
func FloatHookReturns(rounding: NumericRoundingMode, source: bits(5), target: bits(5), value: Word)
begin
    Assume(UInt(source) <= 14 && UInt(target) <= 14);
    - = ScalarIntegerToFPProfile(rounding, source, target, value);
end;
