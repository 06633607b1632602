// What the one-operand element operations compute.

constant NO_FLAG = '00000';
constant INVALID_FLAG = '00001';
constant DIVIDE_BY_ZERO_FLAG = '00010';

// An element of FP32, FP16 or BF16, with the encodings of its type's sign and infinity.
type Float of record {
    element: Word, sign: Word, infinity: Word,
    negative: boolean, is_zero: boolean, is_infinite: boolean, is_nan: boolean, signals: boolean
};

func FloatOf(data_type: TileDataType, carrier: Word) => Float
begin
    Split(data_type);
    Assume(IsCommonFloatType(data_type));
    let fraction = if data_type == TileDataType_FP32 then 23 else if data_type == TileDataType_FP16 then 10 else 7;
    let sign = 2 ^ (TypeWidth(data_type) - 1);
    let (element, infinity) = (ElementBits(carrier, data_type), sign - 2 ^ fraction);
    let magnitude = UInt(element AND (sign - 1)[63:0]);
    return Float {
        element = element, sign = sign[63:0], infinity = infinity[63:0], negative = UInt(element) >= sign,
        is_zero = magnitude == 0, is_infinite = magnitude == infinity, is_nan = magnitude > infinity,
        signals = magnitude > infinity && element[fraction - 1] == '0'
    };
end;

func AssertMapsTo(operation: TileUnaryOperation, data_type: TileDataType, a: Word, element: Word, flags: bits(5))
begin
    let (carrier, raised) = UnaryElement(operation, data_type, a);
    assert ElementBits(carrier, data_type) == ElementBits(element, data_type) && raised == flags;
end;

func AssertGivesNan(operation: TileUnaryOperation, data_type: TileDataType, a: Word, invalid: boolean)
begin
    let (carrier, raised) = UnaryElement(operation, data_type, a);
    let result = FloatOf(data_type, carrier);
    assert result.is_nan && !result.signals && raised == (if invalid then INVALID_FLAG else NO_FLAG);
end;

func AssertIsLeftToProfile(operation: TileUnaryOperation, data_type: TileDataType, a: Word)
begin
    let (carrier, flags) = TileProfileUnary(operation, data_type, a);
    AssertMapsTo(operation, data_type, a, carrier, flags);
end;

// PTO-PROOF: {"id":"pto.element.abs","instructions":["TABS"],"requirements":["PTO-TABS-CONTRACT-001"],"contracts":["pto.library.profile-element"],"summary":"Only the sign bit is cleared"}
func AbsoluteValueClearsTheSign(data_type: TileDataType, a: Word)
begin
    let x = FloatOf(data_type, a);
    AssertMapsTo(TileUnary_ABS, data_type, a, x.element AND NOT x.sign, NO_FLAG);
end;

// PTO-PROOF: {"id":"pto.element.not","instructions":["TNOT"],"requirements":["PTO-TNOT-CONTRACT-001"],"contracts":["pto.library.profile-element"],"summary":"The element is complemented, with zeros above it"}
func ComplementKeepsToTheElement(data_type: TileDataType, a: Word)
begin
    Split(data_type);
    Assume(IsIntegerType(data_type));
    let (carrier, -) = UnaryElement(TileUnary_NOT, data_type, a);
    assert carrier == ElementBits(NOT a, data_type);
end;

// PTO-PROOF: {"id":"pto.element.neg","instructions":["TNEG"],"requirements":["PTO-TNEG-CONTRACT-001"],"contracts":["pto.library.profile-element"],"summary":"An integer is taken from zero, and of a float only the sign bit changes"}
func NegationWrapsOrFlipsTheSign(data_type: TileDataType, a: Word)
begin
    Split(data_type);
    if IsIntegerType(data_type) then
        AssertMapsTo(TileUnary_NEG, data_type, a, Zeros{64} - a, NO_FLAG);
    else
        AssertMapsTo(TileUnary_NEG, data_type, a, a XOR FloatOf(data_type, a).sign, NO_FLAG);
    end;
end;

// PTO-PROOF: {"id":"pto.element.relu","instructions":["TRELU"],"requirements":["PTO-TRELU-CONTRACT-001"],"contracts":["pto.library.profile-element"],"summary":"What is negative becomes positive zero, and a NaN a quiet one"}
func RectifierKeepsWhatIsPositive(data_type: TileDataType, a: Word)
begin
    Split(data_type);
    if IsIntegerType(data_type) then
        let negative = IsNegative(Extended(a, data_type), data_type);
        AssertMapsTo(TileUnary_RELU, data_type, a, if negative then Zeros{64} else a, NO_FLAG);
    elsif FloatOf(data_type, a).is_nan then
        AssertGivesNan(TileUnary_RELU, data_type, a, FloatOf(data_type, a).signals);
    else
        AssertMapsTo(TileUnary_RELU, data_type, a, if FloatOf(data_type, a).negative then Zeros{64} else a, NO_FLAG);
    end;
end;

// PTO-PROOF: {"id":"pto.element.exp","instructions":["TEXP"],"requirements":["PTO-TEXP-CONTRACT-001"],"contracts":["pto.library.profile-element"],"bounds":["an ordinary operand is left to the profile"],"summary":"Zeros, infinities and NaNs have the exponentials that the page gives"}
func ExponentialOfSpecialValues(data_type: TileDataType, a: Word)
begin
    let x = FloatOf(data_type, a);
    if x.is_nan then AssertGivesNan(TileUnary_EXP, data_type, a, x.signals);
    elsif x.is_zero then AssertMapsTo(TileUnary_EXP, data_type, a, One(data_type), NO_FLAG);
    elsif x.is_infinite then AssertMapsTo(TileUnary_EXP, data_type, a, if x.negative then Zeros{64} else a, NO_FLAG);
    else AssertIsLeftToProfile(TileUnary_EXP, data_type, a);
    end;
end;

// PTO-PROOF: {"id":"pto.element.log","instructions":["TLOG"],"requirements":["PTO-TLOG-CONTRACT-001"],"contracts":["pto.library.profile-element"],"bounds":["an ordinary operand is left to the profile"],"summary":"One, zeros, negative values, infinity and NaNs have the logarithms that the page gives"}
func LogarithmOfSpecialValues(data_type: TileDataType, a: Word)
begin
    let x = FloatOf(data_type, a);
    if x.is_nan then AssertGivesNan(TileUnary_LOG, data_type, a, x.signals);
    elsif x.element == One(data_type) then AssertMapsTo(TileUnary_LOG, data_type, a, Zeros{64}, NO_FLAG);
    elsif x.is_zero then AssertMapsTo(TileUnary_LOG, data_type, a, x.sign OR x.infinity, DIVIDE_BY_ZERO_FLAG);
    elsif x.negative then AssertGivesNan(TileUnary_LOG, data_type, a, TRUE);
    elsif x.is_infinite then AssertMapsTo(TileUnary_LOG, data_type, a, a, NO_FLAG);
    else AssertIsLeftToProfile(TileUnary_LOG, data_type, a);
    end;
end;

// PTO-PROOF: {"id":"pto.element.recip","instructions":["TRECIP"],"requirements":["PTO-TRECIP-CONTRACT-001"],"contracts":["pto.library.profile-element"],"bounds":["an ordinary operand is left to the profile"],"summary":"Zeros, infinities and NaNs have the reciprocals that the page gives"}
func ReciprocalOfSpecialValues(data_type: TileDataType, a: Word)
begin
    let x = FloatOf(data_type, a);
    if x.is_nan then AssertGivesNan(TileUnary_RECIP, data_type, a, x.signals);
    elsif x.is_zero then AssertMapsTo(TileUnary_RECIP, data_type, a, a OR x.infinity, DIVIDE_BY_ZERO_FLAG);
    elsif x.is_infinite then AssertMapsTo(TileUnary_RECIP, data_type, a, a AND x.sign, NO_FLAG);
    else AssertIsLeftToProfile(TileUnary_RECIP, data_type, a);
    end;
end;

// PTO-PROOF: {"id":"pto.element.sqrt","instructions":["TSQRT"],"requirements":["PTO-TSQRT-CONTRACT-001"],"contracts":["pto.library.profile-element"],"bounds":["an ordinary operand is left to the profile"],"summary":"Zeros, negative values, infinity and NaNs have the square roots that the page gives"}
func SquareRootOfSpecialValues(data_type: TileDataType, a: Word)
begin
    let x = FloatOf(data_type, a);
    if x.is_nan then AssertGivesNan(TileUnary_SQRT, data_type, a, x.signals);
    elsif x.is_zero then AssertMapsTo(TileUnary_SQRT, data_type, a, a, NO_FLAG);
    elsif x.negative then AssertGivesNan(TileUnary_SQRT, data_type, a, TRUE);
    elsif x.is_infinite then AssertMapsTo(TileUnary_SQRT, data_type, a, a, NO_FLAG);
    else AssertIsLeftToProfile(TileUnary_SQRT, data_type, a);
    end;
end;

// PTO-PROOF: {"id":"pto.element.rsqrt","instructions":["TRSQRT"],"requirements":["PTO-TRSQRT-CONTRACT-001"],"contracts":["pto.library.profile-element"],"bounds":["an ordinary operand is left to the profile"],"summary":"Zeros, negative values, infinity and NaNs have the reciprocal square roots that the page gives"}
func ReciprocalRootOfSpecialValues(data_type: TileDataType, a: Word)
begin
    let x = FloatOf(data_type, a);
    if x.is_nan then AssertGivesNan(TileUnary_RSQRT, data_type, a, x.signals);
    elsif x.is_zero then AssertMapsTo(TileUnary_RSQRT, data_type, a, a OR x.infinity, DIVIDE_BY_ZERO_FLAG);
    elsif x.negative then AssertGivesNan(TileUnary_RSQRT, data_type, a, TRUE);
    elsif x.is_infinite then AssertMapsTo(TileUnary_RSQRT, data_type, a, Zeros{64}, NO_FLAG);
    else AssertIsLeftToProfile(TileUnary_RSQRT, data_type, a);
    end;
end;
