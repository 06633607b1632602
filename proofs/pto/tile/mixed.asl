// What the element operations compute whose result has another type than their operands, or that take three.

pure func IsRelated(relation: TileComparison, x: integer, y: integer) => boolean
begin
    case relation of
        when TileComparison_EQ => return x == y;
        when TileComparison_NE => return x != y;
        when TileComparison_LT => return x < y;
        when TileComparison_GT => return x > y;
        when TileComparison_LE => return x <= y;
        when TileComparison_GE => return x >= y;
    end;
end;

pure func IntegerOf(carrier: Word, data_type: TileDataType) => integer
begin
    let element = ElementBits(carrier, data_type);
    let is_negative = IsSignedFactor(data_type) && element[TypeWidth(data_type) - 1] == '1';
    return UInt(element) - (if is_negative then 2 ^ TypeWidth(data_type) else 0);
end;

// Numbers are in the order of their signed magnitudes, in which both zeros are equal.
pure func SignedMagnitude(x: Float) => integer
begin
    let magnitude = UInt(x.element AND NOT x.sign);
    return if x.negative then -magnitude else magnitude;
end;

// PTO-PROOF: {"id":"pto.element.compare","instructions":["TCMP","TCMPS"],"requirements":["PTO-TCMP-CONTRACT-001","PTO-TCMPS-CONTRACT-001"],"contracts":[],"bounds":["a floating carrier has zeros above its element"],"summary":"Numbers are compared by value, and a NaN is unequal to all"}
func ComparisonIsByValue(relation: TileComparison, data_type: TileDataType, a: Word, b: Word)
begin
    Split(data_type);
    Assume(IsOneOfNineTypes(data_type));
    let (predicate, flags) = Compared(relation, data_type, a, b);
    if IsIntegerType(data_type) then
        assert predicate == IsRelated(relation, IntegerOf(a, data_type), IntegerOf(b, data_type)) && flags == NO_FLAG;
    else
        let (x, y) = (FloatOf(data_type, a), FloatOf(data_type, b));
        Assume(a == x.element && b == y.element);
        assert predicate == (if x.is_nan || y.is_nan then relation == TileComparison_NE else IsRelated(relation, SignedMagnitude(x), SignedMagnitude(y)));
        assert flags == (if x.signals || y.signals then INVALID_FLAG else NO_FLAG);
    end;
end;

// PTO-PROOF: {"id":"pto.element.fused","instructions":["TFMA"],"requirements":["PTO-TFMA-CONTRACT-001"],"contracts":["pto.word.multiply"],"bounds":["floating point is relative to the profile"],"summary":"An invalid product or sum is a quiet NaN, and all else is one fused operation"}
func FusionIsOneOperation(data_type: TileDataType, a: Word, b: Word, c: Word)
begin
    let (x, y, z) = (FloatOf(data_type, a), FloatOf(data_type, b), FloatOf(data_type, c));
    let (carrier, flags) = Fused(data_type, a, b, c);
    let is_infinite = (x.is_infinite || y.is_infinite) && !x.is_nan && !y.is_nan;
    let cancels = z.is_infinite && z.negative == (x.negative == y.negative);
    // The model also takes a quiet NaN times infinity for an infinite product: see `pto.finding.quiet-product`.
    Assume(is_infinite || !(x.is_infinite || y.is_infinite) || !z.is_infinite);
    if x.signals || y.signals || z.signals || (is_infinite && (x.is_zero || y.is_zero || cancels)) then
        let result = FloatOf(data_type, carrier);
        assert result.is_nan && !result.signals && flags == INVALID_FLAG;
    else
        let (exact, raised) = ScalarFPFusedProfile(FloatingFused_MADD, NumericRound_RNE, TileDataTypeToEncoding(data_type), c, a, b);
        assert carrier == exact && flags == raised;
    end;
end;

// PTO-PROOF: {"id":"pto.element.convert","instructions":["TCVT"],"requirements":["PTO-TCVT-CONTRACT-001"],"contracts":["pto.family.float-conversion"],"bounds":["floating point is relative to the profile"],"summary":"An integer wraps or saturates to another's range, and any other pair is the profile's"}
func IntegersWrapOrSaturate(from: TileDataType, into: TileDataType, a: Word, control: NumericExecutionControl)
begin
    Assume(CanConvert(from, into));
    Split(IsIntegral(from) && IsIntegral(into));
    if IsIntegral(from) && IsIntegral(into) then
        Split(from);
        Split(into);
        let (carrier, flags) = Converted(a, from, into, control);
        let least = if IsSignedFactor(into) then -(2 ^ (TypeWidth(into) - 1)) else 0;
        let (value, most) = (IntegerOf(a, from), least + 2 ^ TypeWidth(into) - 1);
        let expected = if control.saturating then Max(least, Min(value, most)) else value;
        assert ElementBits(carrier, into) == ElementBits(expected[63:0], into) && flags == NO_FLAG;
    else
        let (carrier, flags) = Converted(a, from, into, control);
        let (exact, raised) = TileProfileConvert(a, from, into, control);
        assert carrier == exact && flags == raised;
    end;
end;

// PTO-CONTRACT: {"id":"pto.family.float-conversion","function":"TileProfileConvert","contracts":[],"summary":"The profile converts each carrier between a legal pair of types"}
func ProfileConversionIsDefined(a: Word, from: TileDataType, into: TileDataType, control: NumericExecutionControl)
begin
    Assume(CanConvert(from, into));
    let (carrier, flags) = TileProfileConvert(a, from, into, control);
end;

// PTO-PROOF: {"id":"pto.element.widen","instructions":["TROWEXPANDEXPDIF","TCOLEXPANDEXPDIF"],"requirements":["PTO-TROWEXPANDEXPDIF-CONTRACT-001","PTO-TCOLEXPANDEXPDIF-CONTRACT-001"],"contracts":[],"bounds":["not the subnormal numbers of FP16"],"summary":"Widening to FP32 keeps each number's value"}
func WideningIsExact(a: Word)
begin
    assert Widened(a, TileDataType_BF16) == ZeroExtend{64}(a[15:0] :: Zeros{16});
    let (x, y) = (FloatOf(TileDataType_FP16, a), FloatOf(TileDataType_FP32, Widened(a, TileDataType_FP16)));
    assert x.is_nan == y.is_nan && x.is_infinite == y.is_infinite && (x.is_nan || x.negative == y.negative);
    assert x.is_zero == y.is_zero;
    // A normal number keeps its fraction and its unbiased exponent. For the others, see `pto.finding.subnormal-widening`.
    if UInt(a[14:10]) IN {1..30} then
        assert UInt(y.element[30:23]) - 127 == UInt(a[14:10]) - 15 && y.element[22:0] == a[9:0] :: Zeros{13};
    end;
end;

// PTO-PROOF: {"id":"pto.element.product","instructions":["TMATMUL","TMATMUL_BIAS","TMATMUL_ACC","TGEMV","TGEMV_BIAS","TGEMV_ACC"],"requirements":["PTO-TMATMUL-CONTRACT-001","PTO-TMATMUL-BIAS-CONTRACT-001","PTO-TMATMUL-ACC-CONTRACT-001","PTO-TGEMV-CONTRACT-001","PTO-TGEMV-BIAS-CONTRACT-001","PTO-TGEMV-ACC-CONTRACT-001"],"contracts":["pto.word.multiply"],"bounds":["carriers that are extended as their types say"],"summary":"A step adds the product of two integers, a bias is added, and both wrap at 32 bits"}
func ProductsAreSummed(sum: Word, a: Word, b: Word, left: TileDataType, right: TileDataType, control: NumericExecutionControl)
begin
    let into = ProductType(left);
    Assume(IsIntegral(left) && IsFactorType(left) && IsFactorType(right) && ProductType(right) == into);
    assert TileProfileMatrixAccumulate(sum, a, b, into, left, right, control)[31:0] == (sum + (UInt(a) * UInt(b))[63:0])[31:0];
    assert TileProfileMatrixBias(sum, a, into, into)[31:0] == sum[31:0] + a[31:0];
end;
