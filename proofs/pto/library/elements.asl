// The element functions, as far as a loop over them needs to know them: where they are defined.
// What they compute is proved apart, by `pto.element.*`.

pure func IsBitwise(operation: TileBinaryOperation) => boolean
begin
    return operation IN {TileBinary_AND, TileBinary_OR, TileBinary_XOR, TileBinary_SHL, TileBinary_SHR};
end;

pure func DividesIntegers(operation: TileBinaryOperation, data_type: TileDataType) => boolean
begin
    return operation IN {TileBinary_DIV, TileBinary_REM} && IsIntegerType(data_type);
end;

pure func Compares(operation: TileBinaryOperation) => boolean
begin
    return operation IN {TileBinary_MAX, TileBinary_MIN};
end;

pure func AreOperands(operation: TileBinaryOperation, data_type: TileDataType, a: Word, b: Word) => boolean
begin
    return (IsIntegerType(data_type) || (IsFloatType(data_type) && !IsBitwise(operation)))
        && !(DividesIntegers(operation, data_type) && IsZero(ElementBits(b, data_type)))
        && (Compares(operation) ==> (IsValidEncoding(a, data_type) && IsValidEncoding(b, data_type)));
end;

// PTO-CONTRACT: {"id":"pto.library.binary-element","function":"TileProfileBinaryWithFlags","contracts":[],"summary":"Legal operands have a result, which for integers raises no flag"}
func BinaryElementIsDefined(operation: TileBinaryOperation, data_type: TileDataType, a: Word, b: Word)
begin
    Split(operation);
    Assume(AreOperands(operation, data_type, a, b));
    let (carrier, flags) = TileProfileBinaryWithFlags(operation, data_type, a, b);
    assert IsIntegerType(data_type) ==> IsZero(flags);
    assert Compares(operation) ==> IsValidEncoding(carrier, data_type);
end;

// The carrier and the flags that two elements give. No legal block has other operands.
func Combined(operation: TileBinaryOperation, data_type: TileDataType, a: Word, b: Word) => (Word, bits(5))
begin
    if !AreOperands(operation, data_type, a, b) then return (Zeros{64}, '00000'); end;
    return TileProfileBinaryWithFlags(operation, data_type, a, b);
end;

pure func IsSpecialFunction(operation: TileUnaryOperation) => boolean
begin
    return operation IN {TileUnary_EXP, TileUnary_LOG, TileUnary_RECIP, TileUnary_SQRT, TileUnary_RSQRT};
end;

pure func IsOperand(operation: TileUnaryOperation, data_type: TileDataType, a: Word) => boolean
begin
    return IsValidEncoding(a, data_type)
        && (if IsIntegerType(data_type) then !IsSpecialFunction(operation) else IsFloatType(data_type) && operation != TileUnary_NOT);
end;

// A special function goes to the profile, unless the operand is one whose result the page gives.
func UnaryElement(operation: TileUnaryOperation, data_type: TileDataType, a: Word) => (Word, bits(5))
begin
    if !IsOperand(operation, data_type, a) then return (Zeros{64}, '00000'); end;
    if !IsSpecialFunction(operation) then
        let (carrier, invalid) = TileFixedUnaryValue(operation, data_type, a);
        return (carrier, '0000' :: FlagBit(invalid));
    end;
    let (is_given, carrier, flags) = TileSFUUnarySpecialValue(operation, data_type, a);
    if is_given then return (carrier, flags); end;
    return TileProfileUnary(operation, data_type, a);
end;

// PTO-CONTRACT: {"id":"pto.library.fixed-element","function":"TileFixedUnaryValue","contracts":[],"summary":"A legal operand has a result, which for an integer raises no flag"}
func FixedElementIsDefined(operation: TileUnaryOperation, data_type: TileDataType, a: Word)
begin
    Assume(!IsSpecialFunction(operation) && IsOperand(operation, data_type, a));
    let (carrier, invalid) = TileFixedUnaryValue(operation, data_type, a);
    assert IsIntegerType(data_type) ==> !invalid;
end;

// PTO-CONTRACT: {"id":"pto.library.special-element","function":"TileSFUUnarySpecialValue","contracts":[],"summary":"A legal operand is classified, and left to the profile only if it is no zero"}
func SpecialElementIsDefined(operation: TileUnaryOperation, data_type: TileDataType, a: Word)
begin
    Assume(IsSpecialFunction(operation) && IsFloatType(data_type) && IsValidEncoding(a, data_type));
    let (is_given, carrier, flags) = TileSFUUnarySpecialValue(operation, data_type, a);
    assert is_given || !IsZero(a);
end;

// PTO-CONTRACT: {"id":"pto.library.profile-element","function":"TileProfileUnary","contracts":[],"summary":"The profile has a result for each operand that is left to it"}
func ProfileElementIsDefined(operation: TileUnaryOperation, data_type: TileDataType, a: Word)
begin
    Assume(IsSpecialFunction(operation) && !IsZero(a));
    let (carrier, flags) = TileProfileUnary(operation, data_type, a);
end;

// PTO-CONTRACT: {"id":"pto.library.raw-bits","function":"TileRawElementValue","contracts":[],"summary":"A scalar operand is cut to the element's width"}
func ScalarIsCut(carrier: Word, data_type: TileDataType)
begin
    let element = TileRawElementValue(carrier, data_type);
    assert element == ElementBits(carrier, data_type);
    assert ElementBits(element, data_type) == element;
end;

// PTO-CONTRACT: {"id":"pto.library.operand-bits","function":"TileIntegerOperandValue","contracts":[],"summary":"An integer operand is zero exactly if its element's bits are"}
func OperandIsZeroWithItsBits(carrier: Word, data_type: TileDataType)
begin
    Assume(IsIntegerType(data_type));
    let operand = TileIntegerOperandValue(carrier, data_type);
    assert IsZero(operand) == IsZero(ElementBits(carrier, data_type));
end;

pure func CanFuse(data_type: TileDataType, a: Word, b: Word, c: Word) => boolean
begin
    return IsArithmeticType(data_type) && IsValidEncoding(a, data_type) && IsValidEncoding(b, data_type)
        && IsValidEncoding(c, data_type);
end;

// The carrier and the flags of a times b plus c.
func Fused(data_type: TileDataType, a: Word, b: Word, c: Word) => (Word, bits(5))
begin
    if !CanFuse(data_type, a, b, c) then return (Zeros{64}, '00000'); end;
    return TileFixedFusedMultiplyAddValue(data_type, a, b, c);
end;

// PTO-CONTRACT: {"id":"pto.family.fused","function":"TileFixedFusedMultiplyAddValue","contracts":[],"summary":"Three legal operands have a result, which for integers raises no flag"}
func FusedElementIsDefined(data_type: TileDataType, a: Word, b: Word, c: Word)
begin
    Assume(CanFuse(data_type, a, b, c));
    let (carrier, flags) = TileFixedFusedMultiplyAddValue(data_type, a, b, c);
    assert IsIntegerType(data_type) ==> IsZero(flags);
end;

// Only three types convert to E8M0.
pure func CanConvert(from: TileDataType, into: TileDataType) => boolean
begin
    return into != TileDataType_E8M0 || IsCommonFloatType(from);
end;

func Converted(a: Word, from: TileDataType, into: TileDataType, control: NumericExecutionControl) => (Word, bits(5))
begin
    if !CanConvert(from, into) then return (Zeros{64}, '00000'); end;
    return TileConvertValue(a, from, into, control);
end;

// PTO-CONTRACT: {"id":"pto.family.converted","function":"TileConvertValue","contracts":[],"summary":"Each carrier can be converted between a legal pair of types"}
func ConversionIsDefined(a: Word, from: TileDataType, into: TileDataType, control: NumericExecutionControl)
begin
    Assume(CanConvert(from, into));
    let (carrier, flags) = TileConvertValue(a, from, into, control);
end;

// The destination has the source's type, or is FP32.
pure func IsExponentialPair(from: TileDataType, into: TileDataType) => boolean
begin
    return IsCommonFloatType(from) && into IN {from, TileDataType_FP32};
end;

pure func Widened(a: Word, from: TileDataType) => Word
begin
    return if from == TileDataType_FP16 then ExactWidenFP16ToFP32(a) else ExactWidenBF16ToFP32(a);
end;

// The exponential of a minus b, with the flags of both steps.
func ExponentialDifference(from: TileDataType, into: TileDataType, a: Word, b: Word) => (Word, bits(5))
begin
    if !IsExponentialPair(from, into) then return (Zeros{64}, '00000'); end;
    if from != into then return TileProfileMixedExpdifFP32(from, Widened(a, from), Widened(b, from)); end;
    let (difference, first) = Combined(TileBinary_SUB, into, a, b);
    let (carrier, second) = UnaryElement(TileUnary_EXP, into, difference);
    return (carrier, first OR second);
end;

// PTO-CONTRACT: {"id":"pto.family.mixed","function":"TileProfileMixedExpdifFP32","contracts":[],"summary":"The profile has a result for any two widened operands"}
func MixedElementIsDefined(from: TileDataType, a: Word, b: Word)
begin
    Assume(from IN {TileDataType_FP16, TileDataType_BF16});
    let (carrier, flags) = TileProfileMixedExpdifFP32(from, a, b);
end;

// PTO-CONTRACT: {"id":"pto.family.exponential","function":"TileExpandValueWithTypesAndFlags","contracts":["pto.library.*","pto.family.mixed"],"summary":"EXPDIF subtracts, and then takes the exponential"}
func ExponentialElementIsComposed(operation: TileExpandOperation, from: TileDataType, into: TileDataType, a: Word, b: Word)
begin
    Assume(operation == TileExpand_EXPDIF && IsExponentialPair(from, into));
    let outcome = TileExpandValueWithTypesAndFlags(operation, from, into, a, b);
    assert outcome.item0 == ExponentialDifference(from, into, a, b).item0
        && outcome.item1 == ExponentialDifference(from, into, a, b).item1;
end;
