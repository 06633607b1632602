// The numeric formats. Their parameters are restated here from the formats' own definitions.

type SpecialValues of enumeration {Special_Ieee, Special_OneNan, Special_None};

// A sign, an exponent and a fraction, above so many bits that must be zero. A carrier has one or two lanes.
type BinaryFormat of record {
    exponent: integer {1..11}, fraction: integer {1..52}, zeros: integer {0..13}, bias: integer, special: SpecialValues
};

pure func Binary(exponent: integer {1..11}, fraction: integer {1..52}, zeros: integer {0..13}, bias: integer,
                 special: SpecialValues) => BinaryFormat
begin
    return BinaryFormat {exponent = exponent, fraction = fraction, zeros = zeros, bias = bias, special = special};
end;

pure func IsBinaryType(data_type: TileDataType) => boolean
begin
    return !IsIntegral(data_type) && !(data_type IN {TileDataType_HiF8, TileDataType_E8M0});
end;

pure func FormatOf(data_type: TileDataType) => BinaryFormat
begin
    case data_type of
        when TileDataType_FP64 => return Binary(11, 52, 0, 1023, Special_Ieee);
        when TileDataType_FP32 => return Binary(8, 23, 0, 127, Special_Ieee);
        when TileDataType_TF32 => return Binary(8, 10, 13, 127, Special_Ieee);
        when TileDataType_HF32 => return Binary(8, 11, 12, 127, Special_Ieee);
        when TileDataType_FP16 => return Binary(5, 10, 0, 15, Special_Ieee);
        when TileDataType_BF16 => return Binary(8, 7, 0, 127, Special_Ieee);
        when TileDataType_E5M2 => return Binary(5, 2, 0, 15, Special_Ieee);
        when TileDataType_E4M3 => return Binary(4, 3, 0, 7, Special_OneNan);
        when TileDataType_E3M2 => return Binary(3, 2, 0, 3, Special_None);
        when TileDataType_E2M3 => return Binary(2, 3, 0, 1, Special_None);
        when TileDataType_E2M1X2 => return Binary(2, 1, 0, 1, Special_None);
        when TileDataType_E1M2X2, TileDataType_HiF4X2 => return Binary(1, 2, 0, 1, Special_None);
    end;
end;

// PTO-PROOF: {"id":"pto.numeric.descriptor","requirements":["PTO-NUMERIC-FORMAT-DESCRIPTOR-001"],"contracts":[],"summary":"Each floating or scale type has the descriptor of its format, and no integer type has one"}
func DescriptorIsTheFormats(data_type: TileDataType)
begin
    Split(data_type);
    let given = TileNumericFormatDescriptor(data_type);
    assert given.available == !IsIntegral(data_type);
    if !given.available then return; end;
    assert given.carrier_bits == Max(TypeWidth(data_type), 8) && given.lanes_per_carrier == (if TypeWidth(data_type) == 4 then 2 else 1);
    if IsBinaryType(data_type) then
        let format = FormatOf(data_type);
        let width = 1 + format.exponent + format.fraction + format.zeros;
        assert given.kind == NumericFormatKind_FixedBinary && given.lane_bits == width;
        assert given.sign_bits == 1 && given.sign_bit == width - 1 && given.has_zero && given.has_signed_zero;
        assert given.exponent_bits_min == format.exponent && given.exponent_bits_max == format.exponent;
        assert given.fraction_bits_min == format.fraction && given.fraction_bits_max == format.fraction;
        assert given.exponent_bias_available && given.exponent_bias == format.bias;
        assert given.required_low_zero_bits == format.zeros && given.required_high_zero_bits == TypeWidth(data_type) - width;
        assert given.has_infinity == (format.special == Special_Ieee) && given.has_signaling_nan == given.has_infinity;
        assert given.has_quiet_nan == (format.special != Special_None);
        // The specification calls every number of 4 bits normal.
        assert given.has_subnormal == (width > 4);
        return;
    end;
    assert given.lane_bits == 8 && given.required_low_zero_bits == 0 && given.required_high_zero_bits == 0;
    assert given.has_quiet_nan && !given.has_signaling_nan && !given.has_signed_zero;
    if data_type == TileDataType_E8M0 then
        assert given.kind == NumericFormatKind_E8M0 && given.sign_bits == 0 && given.fraction_bits_max == 0;
        assert given.exponent_bits_min == 8 && given.exponent_bits_max == 8 && given.exponent_bias_available && given.exponent_bias == 127;
        assert !(given.has_zero || given.has_subnormal || given.has_infinity);
    else
        assert given.kind == NumericFormatKind_HiF8 && given.sign_bits == 1 && given.sign_bit == 7 && !given.exponent_bias_available;
        assert given.exponent_bits_min == 0 && given.exponent_bits_max == 4 && given.fraction_bits_min == 1 && given.fraction_bits_max == 3;
        assert given.has_zero && given.has_subnormal && given.has_infinity;
    end;
end;

// A finite number is the significand times two to the exponent.
type Decomposition of record {is_finite: boolean, negative: boolean, significand: Word, exponent: integer};

pure func BinaryDecomposition(format: BinaryFormat, value: Word) => Decomposition
begin
    let (fraction, biased) = (value[format.zeros +: format.fraction], value[format.zeros + format.fraction +: format.exponent]);
    let is_special = IsOnes(biased) && (format.special == Special_Ieee || (format.special == Special_OneNan && IsOnes(fraction)));
    var significand = ZeroExtend{64}(fraction);
    significand[format.fraction] = if IsZero(biased) then '0' else '1';
    return Decomposition {
        is_finite = !is_special, negative = value[format.zeros + format.fraction + format.exponent] == '1',
        significand = significand, exponent = (Max(UInt(biased), 1) - format.bias) - format.fraction
    };
end;

// After HiF8's sign, a prefix code gives the width of the exponent. That has a sign, and its magnitude a hidden top bit.
pure func TaperedDecomposition(value: bits(8)) => Decomposition
begin
    var parts = Decomposition {is_finite = value != '10000000' && value[6:0] != '1101111', negative = value[7] == '1',
                               significand = ZeroExtend{64}('1' :: value[2:0]), exponent = -3};
    let sign = if value[4] == '1' then -1 else 1;
    case value[6:3] of
        when '0000' => (parts.significand, parts.exponent) = (AsBit(!IsZero(value[2:0])), UInt(value[2:0]) - 23);
        when '0001' => pass;
        when '001x' => parts.exponent = (if value[3] == '1' then -1 else 1) - 3;
        when '01xx' => parts.exponent = sign * UInt('1' :: value[3]) - 3;
        when '10xx' => (parts.significand, parts.exponent) = (ZeroExtend{64}('1' :: value[1:0]), sign * UInt('1' :: value[3:2]) - 2);
        when '11xx' => (parts.significand, parts.exponent) = (ZeroExtend{64}('1' :: value[0]), sign * UInt('1' :: value[3:1]) - 1);
    end;
    return parts;
end;

pure func DecompositionOf(data_type: TileDataType, value: Word) => Decomposition
begin
    var parts = Decomposition {is_finite = FALSE, negative = FALSE, significand = Zeros{64} + 1, exponent = UInt(value[7:0]) - 127};
    if IsBinaryType(data_type) then
        parts = BinaryDecomposition(FormatOf(data_type), value);
        parts.is_finite = parts.is_finite && IsValidEncoding(value, data_type);
    elsif data_type == TileDataType_HiF8 then
        parts = TaperedDecomposition(value[7:0]);
    elsif data_type == TileDataType_E8M0 then
        parts.is_finite = !IsOnes(value[7:0]);
    end;
    return parts;
end;

// PTO-PROOF: {"id":"pto.numeric.decomposition","requirements":["PTO-NUMERIC-FINITE-DECOMPOSITION-001"],"contracts":[],"summary":"Each finite encoding decomposes into its exact value, and nothing else does"}
func DecompositionIsExact(data_type: TileDataType, value: Word)
begin
    Split(data_type);
    let (available, negative, significand, exponent) = TileNumericFiniteDecomposition(data_type, value);
    let parts = DecompositionOf(data_type, value);
    assert available == parts.is_finite;
    if available then
        assert negative == parts.negative && significand == parts.significand && (IsZero(significand) || exponent == parts.exponent);
    end;
end;

pure func ClassOfNumber(data_type: TileDataType, value: Word) => NumericValueClass
begin
    let parts = DecompositionOf(data_type, value);
    // A subnormal number lacks the hidden bit. HiF8's have the prefix 0000, and the types of 4 bits have none.
    let is_subnormal = if data_type == TileDataType_HiF8 then IsZero(value[6:3])
        else IsBinaryType(data_type) && TypeWidth(data_type) > 4 && parts.significand[FormatOf(data_type).fraction] == '0';
    if IsZero(parts.significand) then return if parts.negative then NumericValue_NegativeZero else NumericValue_PositiveZero; end;
    if is_subnormal then return if parts.negative then NumericValue_NegativeSubnormal else NumericValue_PositiveSubnormal; end;
    return if parts.negative then NumericValue_NegativeNormal else NumericValue_PositiveNormal;
end;

// PTO-PROOF: {"id":"pto.numeric.class","contracts":[],"summary":"Each encoding of each type is classed as the zero, number, infinity or NaN that it is"}
func ClassIsTheFormats(data_type: TileDataType, value: Word)
begin
    Split(data_type);
    let (given, negative) = (TileNumericValueClass(data_type, value), value[TypeWidth(data_type) - 1] == '1');
    let infinity = if negative then NumericValue_NegativeInfinity else NumericValue_PositiveInfinity;
    if IsIntegral(data_type) then
        assert given == (if IsZero(ElementBits(value, data_type)) then NumericValue_PositiveZero
            else if negative && IsSignedFactor(data_type) then NumericValue_NegativeNormal else NumericValue_PositiveNormal);
    elsif !IsValidEncoding(value, data_type) then
        assert given == NumericValue_InvalidEncoding;
    elsif DecompositionOf(data_type, value).is_finite then
        assert given == ClassOfNumber(data_type, value);
    elsif IsBinaryType(data_type) && FormatOf(data_type).special == Special_Ieee then
        let fraction = value[FormatOf(data_type).zeros +: FormatOf(data_type).fraction];
        assert given == (if IsZero(fraction) then infinity
            else if fraction[FormatOf(data_type).fraction - 1] == '1' then NumericValue_QuietNaN else NumericValue_SignalingNaN);
    else
        assert given == (if data_type == TileDataType_HiF8 && !IsZero(value[6:0]) then infinity else NumericValue_QuietNaN);
    end;
end;

// PTO-PROOF: {"id":"pto.numeric.parameter","requirements":["PTO-FP19-PARAMETER-CARRIER-001"],"contracts":[],"summary":"A scale is a positive normal FP19 number, and an activation's parameter is that or positive zero"}
func ParametersArePositiveAndNormal(mode: bits(6), word: Word)
begin
    let (scale, slope) = (word[31:13], word[18:0]);
    let is_shift = UInt(mode) IN {12, 13};
    if !is_shift && BundleFPATRQuantParameterWordLegal(mode, word) then assert scale[18] == '0' && UInt(scale[17:10]) IN {1..254}; end;
    assert BundleFPATRReluParameterWordLegal(word) == (IsZero(word) || (IsZero(word[63:18]) && UInt(slope[17:10]) IN {1..254}));
    assert FP19ScaleLegal(scale) == (scale[18] == '0' && UInt(scale[17:10]) IN {1..254});
end;

// PTO-PROOF: {"id":"pto.numeric.parameter-value","requirements":["PTO-FP19-PARAMETER-CARRIER-001"],"contracts":[],"summary":"FP19 has a sign, eight bits of exponent with a bias of 127, and ten of fraction"}
func ParameterHasItsValue(sign: bit, biased: integer {0..254}, fraction: bits(10))
begin
    Split(biased);
    let significand = UInt(fraction) + (if biased == 0 then 0 else 1024);
    let magnitude = Real(significand) * 2.0 ^ (Max(biased, 1) - 137);
    assert FP19FiniteValue(sign :: biased[7:0] :: fraction) == (if sign == '1' then -magnitude else magnitude);
end;

constant INVALID_SCALE = 0xff[63:0];

// The base-two logarithm lies between `floor` and the next integer, and above their middle if `is_high`. It is never on it.
pure func RoundedLogarithm(floor: integer, is_high: boolean, mode: NumericRoundingMode) => integer
begin
    case mode of
        when NumericRound_RTM => return floor;
        when NumericRound_RTP => return floor + 1;
        when NumericRound_RTZ => return if floor < 0 then floor + 1 else floor;
        when NumericRound_RTO => return if floor MOD 2 == 0 then floor + 1 else floor;
        otherwise => return if is_high then floor + 1 else floor;
    end;
end;

// The whole part of the square root of two times two to the 23.
constant ROOT_OF_TWO = 11863283;

// PTO-PROOF: {"id":"pto.numeric.scale","requirements":["PTO-TCVT-E8M0-PROFILE-001"],"contracts":["pto.whole.*"],"summary":"A conversion to E8M0 rounds the base-two exponent, and gives the stated results and flags out of range"}
func ScaleRoundsTheExponent(from: TileDataType, value: Word, control: NumericExecutionControl, top: integer {0..23})
begin
    assert HardwareTCVTTypePairSupported(from, TileDataType_E8M0) == IsCommonFloatType(from);
    Assume(IsCommonFloatType(from));
    Split(from);
    let (format, parts) = (FormatOf(from), DecompositionOf(from, value));
    let is_positive = !parts.negative && !IsZero(parts.significand) && (parts.is_finite || IsZero(value[0 +: format.fraction]));
    // This only gives a name to the place of the significand's top bit.
    Assume(UInt(LSR(parts.significand, top)) == 1 || (IsZero(parts.significand) && top == 0));
    Split(top);
    let (result, flags) = TileProfileConvert(value, from, TileDataType_E8M0, control);
    let (floor, normalized) = (parts.exponent + top, UInt(LSL(parts.significand, 23 - top)));
    let is_exact = normalized == 2 ^ 23;
    if !is_positive then
        assert result == INVALID_SCALE && flags == INVALID_FLAG;
    elsif !parts.is_finite || (floor == 127 && !is_exact) then
        assert result == (if control.saturating then 0xfe[63:0] else INVALID_SCALE) && flags == '10100';
    elsif floor < -127 then
        assert result == (if control.saturating then Zeros{64} else INVALID_SCALE) && flags == '11000';
    else
        let rounded = if is_exact then floor else RoundedLogarithm(floor, normalized > ROOT_OF_TWO, control.rounding_mode);
        assert UInt(result) == rounded + 127 && flags == (if is_exact then NO_FLAG else '10000');
    end;
end;
