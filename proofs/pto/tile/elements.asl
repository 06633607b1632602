// What the two-operand element operations compute. Floating point is left to the profile.

// Legal operands of each type in turn, and their integer values in 64 bits.
func OperandsOf(operation: TileBinaryOperation, data_type: TileDataType, a: Word, b: Word) => (Word, Word)
begin
    Split(data_type);
    Assume(AreOperands(operation, data_type, a, b));
    return (Extended(a, data_type), Extended(b, data_type));
end;

func AssertWrapsTo(operation: TileBinaryOperation, data_type: TileDataType, a: Word, b: Word, exact: Word)
begin
    assert ElementBits(TileProfileBinary(operation, data_type, a, b), data_type) == ElementBits(exact, data_type);
end;

func AssertIsLeftTo(operation: TileBinaryOperation, data_type: TileDataType, a: Word, b: Word, hook: (Word, bits(5)))
begin
    let (carrier, flags) = TileProfileBinaryWithFlags(operation, data_type, a, b);
    assert carrier == hook.item0 && flags == hook.item1;
end;

pure func IsNegative(value: Word, data_type: TileDataType) => boolean
begin
    return IsSignedType(data_type) && value[63] == '1';
end;

pure func Negated(value: Word, negate: boolean) => Word
begin
    return if negate then Zeros{64} - value else value;
end;

pure func Magnitude(value: Word, data_type: TileDataType) => Word
begin
    return Negated(value, IsNegative(value, data_type));
end;

pure func IsBelow(x: Word, y: Word, data_type: TileDataType) => boolean
begin
    return if IsSignedType(data_type) then SInt(x) < SInt(y) else UInt(x) < UInt(y);
end;

pure func FloatingExtreme(maximum: boolean, data_type: TileDataType, a: Word, b: Word) => (Word, bits(5))
begin
    let (-, chosen, invalid) = HardwareNumericFloatingMinMax(maximum, data_type, a, b);
    return (chosen, '0000' :: FlagBit(invalid));
end;

// PTO-PROOF: {"id":"pto.element.add","instructions":["TADD","TADDS","TROWEXPANDADD","TCOLEXPANDADD","TROWSUM","TCOLSUM"],"requirements":["PTO-TADD-CONTRACT-001","PTO-TADDS-CONTRACT-001","PTO-TROWEXPANDADD-CONTRACT-001","PTO-TCOLEXPANDADD-CONTRACT-001","PTO-TROWSUM-CONTRACT-001","PTO-TCOLSUM-CONTRACT-001"],"contracts":[],"bounds":["floating point is relative to the profile"],"summary":"Integers add, and wrap at the element width"}
func AdditionWraps(data_type: TileDataType, a: Word, b: Word)
begin
    let (x, y) = OperandsOf(TileBinary_ADD, data_type, a, b);
    if IsIntegerType(data_type) then
        AssertWrapsTo(TileBinary_ADD, data_type, a, b, x + y);
    else
        AssertIsLeftTo(TileBinary_ADD, data_type, a, b,
                       ScalarFPBinaryProfile(FloatingBinary_ADD, NumericRound_RNE, TileDataTypeToEncoding(data_type), a, b));
    end;
end;

// PTO-PROOF: {"id":"pto.element.sub","instructions":["TSUB","TSUBS","TROWEXPANDSUB","TCOLEXPANDSUB"],"requirements":["PTO-TSUB-CONTRACT-001","PTO-TSUBS-CONTRACT-001","PTO-TROWEXPANDSUB-CONTRACT-001","PTO-TCOLEXPANDSUB-CONTRACT-001"],"contracts":[],"bounds":["floating point is relative to the profile"],"summary":"The right integer is taken from the left, and wraps at the element width"}
func SubtractionWraps(data_type: TileDataType, a: Word, b: Word)
begin
    let (x, y) = OperandsOf(TileBinary_SUB, data_type, a, b);
    if IsIntegerType(data_type) then
        AssertWrapsTo(TileBinary_SUB, data_type, a, b, x - y);
    else
        AssertIsLeftTo(TileBinary_SUB, data_type, a, b,
                       ScalarFPBinaryProfile(FloatingBinary_SUB, NumericRound_RNE, TileDataTypeToEncoding(data_type), a, b));
    end;
end;

// PTO-PROOF: {"id":"pto.element.mul","instructions":["TMUL","TMULS","TROWEXPANDMUL","TCOLEXPANDMUL","TROWPROD","TCOLPROD"],"requirements":["PTO-TMUL-CONTRACT-001","PTO-TMULS-CONTRACT-001","PTO-TROWEXPANDMUL-CONTRACT-001","PTO-TCOLEXPANDMUL-CONTRACT-001","PTO-TROWPROD-CONTRACT-001","PTO-TCOLPROD-CONTRACT-001"],"contracts":["pto.word.*"],"bounds":["floating point is relative to the profile"],"summary":"Integers multiply, and wrap at the element width"}
func MultiplicationWraps(data_type: TileDataType, a: Word, b: Word)
begin
    let (x, y) = OperandsOf(TileBinary_MUL, data_type, a, b);
    if IsIntegerType(data_type) then
        AssertWrapsTo(TileBinary_MUL, data_type, a, b, (UInt(x) * UInt(y))[63:0]);
    else
        AssertIsLeftTo(TileBinary_MUL, data_type, a, b,
                       ScalarFPBinaryProfile(FloatingBinary_MUL, NumericRound_RNE, TileDataTypeToEncoding(data_type), a, b));
    end;
end;

// PTO-PROOF: {"id":"pto.element.div","instructions":["TDIV","TDIVS","TROWEXPANDDIV","TCOLEXPANDDIV"],"requirements":["PTO-TDIV-CONTRACT-001","PTO-TDIVS-CONTRACT-001","PTO-TROWEXPANDDIV-CONTRACT-001","PTO-TCOLEXPANDDIV-CONTRACT-001"],"contracts":["pto.word.*"],"bounds":["floating point is relative to the profile"],"summary":"An integer quotient is rounded towards zero"}
func DivisionTruncates(data_type: TileDataType, a: Word, b: Word)
begin
    let (x, y) = OperandsOf(TileBinary_DIV, data_type, a, b);
    let quotient = UInt(Magnitude(x, data_type)) DIVRM Max(UInt(Magnitude(y, data_type)), 1);
    let unlike = IsNegative(x, data_type) != IsNegative(y, data_type);
    if IsIntegerType(data_type) then
        AssertWrapsTo(TileBinary_DIV, data_type, a, b, Negated(quotient[63:0], unlike));
    else
        AssertIsLeftTo(TileBinary_DIV, data_type, a, b,
                       ScalarFPBinaryProfile(FloatingBinary_DIV, NumericRound_RNE, TileDataTypeToEncoding(data_type), a, b));
    end;
end;

// PTO-PROOF: {"id":"pto.element.rem","instructions":["TREM","TREMS"],"requirements":["PTO-TREM-CONTRACT-001","PTO-TREMS-CONTRACT-001"],"contracts":["pto.word.*"],"bounds":["floating point is relative to the profile"],"summary":"An integer remainder is what a quotient that is rounded down leaves"}
func RemainderHasTheDivisorsSign(data_type: TileDataType, a: Word, b: Word)
begin
    let (x, y) = OperandsOf(TileBinary_REM, data_type, a, b);
    let quotient = TileProfileBinary(TileBinary_DIV, data_type, a, b);
    let rest = x - (UInt(quotient) * UInt(y))[63:0];
    let rounded_up = !IsZero(rest) && IsNegative(rest, data_type) != IsNegative(y, data_type);
    if IsIntegerType(data_type) then
        AssertWrapsTo(TileBinary_REM, data_type, a, b, if rounded_up then rest + y else rest);
    else
        AssertIsLeftTo(TileBinary_REM, data_type, a, b,
                       (TileProfileFloatingModulo(data_type, a, b), TileProfileFloatingModuloFlags(data_type, a, b)));
    end;
end;

// PTO-PROOF: {"id":"pto.element.and","instructions":["TAND","TANDS"],"requirements":["PTO-TAND-CONTRACT-001","PTO-TANDS-CONTRACT-001"],"contracts":[],"summary":"The AND of the elements, with zeros above them"}
func AndIsBitwise(data_type: TileDataType, a: Word, b: Word)
begin
    let (x, y) = OperandsOf(TileBinary_AND, data_type, a, b);
    assert TileProfileBinary(TileBinary_AND, data_type, a, b) == ElementBits(x AND y, data_type);
end;

// PTO-PROOF: {"id":"pto.element.or","instructions":["TOR","TORS"],"requirements":["PTO-TOR-CONTRACT-001","PTO-TORS-CONTRACT-001"],"contracts":[],"summary":"The OR of the elements, with zeros above them"}
func OrIsBitwise(data_type: TileDataType, a: Word, b: Word)
begin
    let (x, y) = OperandsOf(TileBinary_OR, data_type, a, b);
    assert TileProfileBinary(TileBinary_OR, data_type, a, b) == ElementBits(x OR y, data_type);
end;

// PTO-PROOF: {"id":"pto.element.xor","instructions":["TXOR","TXORS"],"requirements":["PTO-TXOR-CONTRACT-001","PTO-TXORS-CONTRACT-001"],"contracts":[],"summary":"The XOR of the elements, with zeros above them"}
func XorIsBitwise(data_type: TileDataType, a: Word, b: Word)
begin
    let (x, y) = OperandsOf(TileBinary_XOR, data_type, a, b);
    assert TileProfileBinary(TileBinary_XOR, data_type, a, b) == ElementBits(x XOR y, data_type);
end;

// PTO-PROOF: {"id":"pto.element.shl","instructions":["TSHL","TSHLS"],"requirements":["PTO-TSHL-CONTRACT-001","PTO-TSHLS-CONTRACT-001"],"contracts":[],"summary":"The element is shifted left by the count modulo its width, with zeros above it"}
func ShiftLeftTakesLowCountBits(data_type: TileDataType, a: Word, b: Word)
begin
    let (x, y) = OperandsOf(TileBinary_SHL, data_type, a, b);
    assert TileProfileBinary(TileBinary_SHL, data_type, a, b) == ElementBits(LSL(x, UInt(y[5:0]) MOD TypeWidth(data_type)), data_type);
end;

// PTO-PROOF: {"id":"pto.element.shr","instructions":["TSHR","TSHRS"],"requirements":["PTO-TSHR-CONTRACT-001","PTO-TSHRS-CONTRACT-001"],"contracts":[],"summary":"The element is shifted right by the count modulo its width, arithmetically if it is signed"}
func ShiftRightFollowsSignedness(data_type: TileDataType, a: Word, b: Word)
begin
    let (x, y) = OperandsOf(TileBinary_SHR, data_type, a, b);
    let count = UInt(y[5:0]) MOD TypeWidth(data_type);
    assert TileProfileBinary(TileBinary_SHR, data_type, a, b) == ElementBits(if IsSignedType(data_type) then ASR(x, count) else LSR(x, count), data_type);
end;

// PTO-PROOF: {"id":"pto.element.max","instructions":["TMAX","TMAXS","TROWEXPANDMAX","TCOLEXPANDMAX","TROWMAX","TROWARGMAX","TCOLMAX","TCOLARGMAX"],"requirements":["PTO-TMAX-CONTRACT-001","PTO-TMAXS-CONTRACT-001","PTO-TROWEXPANDMAX-CONTRACT-001","PTO-TCOLEXPANDMAX-CONTRACT-001","PTO-TROWMAX-CONTRACT-001","PTO-TROWARGMAX-CONTRACT-001","PTO-TCOLMAX-CONTRACT-001","PTO-TCOLARGMAX-CONTRACT-001"],"contracts":[],"bounds":["floating point is relative to the profile"],"summary":"The greater element, in the order of its type"}
func MaximumFollowsSignedness(data_type: TileDataType, a: Word, b: Word)
begin
    let (x, y) = OperandsOf(TileBinary_MAX, data_type, a, b);
    if IsIntegerType(data_type) then
        AssertWrapsTo(TileBinary_MAX, data_type, a, b, if IsBelow(x, y, data_type) then y else x);
    else
        AssertIsLeftTo(TileBinary_MAX, data_type, a, b,
                       FloatingExtreme(TRUE, data_type, a, b));
    end;
end;

// PTO-PROOF: {"id":"pto.element.min","instructions":["TMIN","TMINS","TROWEXPANDMIN","TCOLEXPANDMIN","TROWMIN","TROWARGMIN","TCOLMIN","TCOLARGMIN"],"requirements":["PTO-TMIN-CONTRACT-001","PTO-TMINS-CONTRACT-001","PTO-TROWEXPANDMIN-CONTRACT-001","PTO-TCOLEXPANDMIN-CONTRACT-001","PTO-TROWMIN-CONTRACT-001","PTO-TROWARGMIN-CONTRACT-001","PTO-TCOLMIN-CONTRACT-001","PTO-TCOLARGMIN-CONTRACT-001"],"contracts":[],"bounds":["floating point is relative to the profile"],"summary":"The lesser element, in the order of its type"}
func MinimumFollowsSignedness(data_type: TileDataType, a: Word, b: Word)
begin
    let (x, y) = OperandsOf(TileBinary_MIN, data_type, a, b);
    if IsIntegerType(data_type) then
        AssertWrapsTo(TileBinary_MIN, data_type, a, b, if IsBelow(x, y, data_type) then x else y);
    else
        AssertIsLeftTo(TileBinary_MIN, data_type, a, b,
                       FloatingExtreme(FALSE, data_type, a, b));
    end;
end;
