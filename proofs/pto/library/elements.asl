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
