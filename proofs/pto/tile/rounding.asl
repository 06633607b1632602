// Rounding a real number: to an integer, and to each type that a product's destination can have.

constant INEXACT_FLAG = '10000';
constant UNDERFLOW_FLAGS = '11000';
constant OVERFLOW_FLAGS = '10100';

// PTO-PROOF: {"id":"pto.rounding.integer","contracts":[],"summary":"Each rounding mode picks its own neighbour of a number"}
func RoundingPicksANeighbour(x: real, mode: NumericRoundingMode)
begin
    let n = FloatingToInteger(x, mode);
    let error = Real(n) - x;
    let (is_nearest, is_tie) = (Abs(error) <= 0.5, Abs(error) == 0.5);
    assert Abs(error) < 1.0;
    case mode of
        when NumericRound_RTM => assert error <= 0.0;
        when NumericRound_RTP => assert error >= 0.0;
        when NumericRound_RTZ => assert Abs(Real(n)) <= Abs(x);
        when NumericRound_RTO => assert error == 0.0 || n MOD 2 == 1;
        when NumericRound_RNE => assert is_nearest && (is_tie ==> n MOD 2 == 0);
        when NumericRound_RNA => assert is_nearest && (is_tie ==> Abs(Real(n)) > Abs(x));
        when NumericRound_RHB => assert is_nearest && (is_tie ==> error > 0.0);
    end;
end;

// PTO-PROOF: {"id":"pto.rounding.single-value","contracts":[],"summary":"A finite FP32 encoding has its IEEE 754 value"}
func SingleHasItsValue(sign: bit, biased: integer {0..254}, fraction: bits(23))
begin
    Split(biased);
    let magnitude = Real(UInt(fraction) + (if biased == 0 then 0 else 2 ^ 23)) * 2.0 ^ (Max(biased, 1) - 150);
    assert ReferenceFP32FiniteValue(sign :: biased[7:0] :: fraction) == (if sign == '1' then -magnitude else magnitude);
end;

// PTO-PROOF: {"id":"pto.rounding.byte-value","contracts":[],"summary":"A finite E4M3 or HiF8 encoding has the value that its decomposition gives"}
func ByteHasItsValue(is_tapered: boolean, code: integer {0..255})
begin
    Split(is_tapered);
    Split(code);
    let data_type = if is_tapered then TileDataType_HiF8 else TileDataType_E4M3;
    let parts = DecompositionOf(data_type, code[63:0]);
    Assume(parts.is_finite);
    let magnitude = Real(UInt(parts.significand)) * 2.0 ^ parts.exponent;
    assert ReferenceFP8FiniteValue(data_type, code[7:0]) == (if parts.negative then -magnitude else magnitude);
end;

// A product of two finite FP32 numbers lies between these powers of two.
type Binade of integer {-298..255};

pure func Scaled(significand: real, power: integer {-300..300}) => real
begin
    return significand * 2.0 ^ power;
end;

// PTO-PROOF: {"id":"pto.rounding.scaling","contracts":[],"summary":"Each power of two doubles the one before"}
func ScalingDoubles(significand: real, power: integer {-300..300})
begin
    Assume(1.0 <= significand && significand < 2.0 && Abs(power) < 300);
    Split(power);
    let x = Scaled(significand, power);
    assert Scaled(significand, (power + 1) as integer {-300..300}) == 2.0 * x;
    assert Scaled(significand, (power - 1) as integer {-300..300}) == x / 2.0;
    assert x > 0.0 && (x >= 2.0) == (power > 0) && (x < 1.0) == (power < 0) && (power == 0 ==> x == significand);
    assert (x < 2.0 ^ (-14)) == (power < -14) && (x < 2.0 ^ (-126)) == (power < -126);
end;

// The encoders halve a number until it is below two, and then double it until it is at least one.
pure func IsHalving(step: integer, normalized: real, exponent: integer, power: Binade, significand: real) => boolean
begin
    return exponent == Min(step - 1, Max(power, 0)) && normalized == Scaled(significand, (power - exponent) as Binade);
end;

pure func IsDoubling(step: integer, normalized: real, exponent: integer, power: Binade, significand: real) => boolean
begin
    return exponent == Max(1 - step, Min(power, 128)) && normalized == Scaled(significand, (power - exponent) as Binade);
end;

// PTO-LOOP: {"function":"ReferenceBinary16Encoding","loop":1}
func HalfIsHalving(step: integer, normalized: real, exponent: integer, power: Binade, significand: real)
begin
    Invariant(IsHalving(step, normalized, exponent, power, significand));
end;

// PTO-LOOP: {"function":"ReferenceBinary16Encoding","loop":2}
func HalfIsDoubling(step: integer, normalized: real, exponent: integer, power: Binade, significand: real)
begin
    Invariant(IsDoubling(step, normalized, exponent, power, significand));
end;

// PTO-LOOP: {"function":"ReferenceFP32FiniteEncoding","loop":1}
func SingleIsHalving(step: integer, normalized: real, exponent: integer, power: Binade, significand: real)
begin
    Invariant(IsHalving(step, normalized, exponent, power, significand));
end;

// PTO-LOOP: {"function":"ReferenceFP32FiniteEncoding","loop":2}
func SingleIsDoubling(step: integer, normalized: real, exponent: integer, power: Binade, significand: real)
begin
    Invariant(IsDoubling(step, normalized, exponent, power, significand));
end;

// The numbers from two to the `power` up to twice that are whole multiples of one unit, and their codes follow
// one another. A carry out of the fraction therefore gives the next code too.
func AssertRoundsInBinade(data_type: TileDataType, power: Binade, significand: real, negative: boolean,
                          control: NumericExecutionControl)
begin
    Assume(1.0 <= significand && significand < 2.0);
    let format = FormatOf(data_type);
    let (least, codes, magnitude) = (1 - format.bias, 2 ^ format.fraction, Scaled(significand, power));
    Split(negative);
    Split(power < least);
    let units = (if power < least then magnitude / 2.0 ^ least else significand) * Real(codes);
    let rounded = Abs(FloatingToInteger(if negative then -units else units, control.rounding_mode));
    let (code, infinity) = (Max(power - least, 0) * codes + rounded, (2 ^ format.exponent - 1) * codes);
    let sign = if negative then 2 ^ (TypeWidth(data_type) - 1) else 0;
    let (result, flags) = ReferenceMatrixFloatingEncoding(if negative then -magnitude else magnitude, data_type, control);
    if code >= infinity then
        assert UInt(result) == sign + infinity - (if control.saturating then 1 else 0) && flags == OVERFLOW_FLAGS;
    else
        assert UInt(result) == sign + code;
        // The numbers of `pto.finding.tininess` round up to the least normal one.
        if power >= least || code < codes then
            assert flags == (if Real(rounded) == units then NO_FLAG else if power < least then UNDERFLOW_FLAGS else INEXACT_FLAG);
        end;
    end;
end;

// PTO-PROOF: {"id":"pto.rounding.half","contracts":[],"invariants":["HalfIsHalving","HalfIsDoubling"],"abstract":{"Scaled":["ScalingDoubles"]},"bounds":["not the flags of a number that rounds up to the least normal one"],"summary":"A number is rounded once to FP16 or BF16, with gradual underflow, and overflows to infinity or saturates"}
func HalfIsRounded(is_brain: boolean, power: Binade, significand: real, negative: boolean, control: NumericExecutionControl)
begin
    Split(is_brain);
    AssertRoundsInBinade(if is_brain then TileDataType_BF16 else TileDataType_FP16, power, significand, negative, control);
end;

// PTO-PROOF: {"id":"pto.rounding.single","contracts":[],"invariants":["SingleIsHalving","SingleIsDoubling"],"abstract":{"Scaled":["ScalingDoubles"]},"bounds":["not the flags of a number that rounds up to the least normal one"],"summary":"The same holds of FP32"}
func SingleIsRounded(power: Binade, significand: real, negative: boolean, control: NumericExecutionControl)
begin
    AssertRoundsInBinade(TileDataType_FP32, power, significand, negative, control);
end;

// The numbers of eight bits. Each is compared with the one that the encoder has chosen.

pure func IsFiniteByte(data_type: TileDataType, code: integer {0..255}) => boolean
begin
    return if data_type == TileDataType_E4M3 then code MOD 128 != 127 else !(code IN {0x6f, 0x80, 0xef});
end;

// PTO-PROOF: {"id":"pto.rounding.byte-range","contracts":[],"summary":"Zero and the largest numbers have their codes in E4M3 and HiF8"}
func ByteIsInRange(data_type: TileDataType, code: bits(8))
begin
    Assume(data_type IN {TileDataType_E4M3, TileDataType_HiF8});
    Split(data_type);
    let x = ReferenceFP8FiniteValue(data_type, code);
    assert IsZero(code) ==> x == 0.0;
end;

// Whether a candidate is to be taken in place of the best so far. Of two that are equally near, E4M3 takes
// the even code.
pure func IsNearer(x: real, data_type: TileDataType, candidate: integer {0..255}, best: integer {0..255}) => boolean
begin
    let own = Abs(ReferenceFP8FiniteValue(data_type, candidate[7:0]) - x);
    let other = Abs(ReferenceFP8FiniteValue(data_type, best[7:0]) - x);
    return own < other || (own == other && data_type == TileDataType_E4M3 && candidate MOD 2 == 0 && best MOD 2 == 1);
end;

// PTO-LOOP: {"function":"ReferenceFP8Encoding","loop":1}
func NoEarlierCodeIsNearer(code: integer, best_set: boolean, best_code: integer {0..255}, best_value: real, value: real,
                           destination_type: TileDataType, other: integer {0..255})
begin
    Invariant(best_set == (code > 0) && IsFiniteByte(destination_type, best_code));
    Invariant(best_set ==> best_value == ReferenceFP8FiniteValue(destination_type, best_code[7:0]));
    Invariant(other < code ==> !IsNearer(value, destination_type, other, best_code));
end;

// PTO-PROOF: {"id":"pto.rounding.byte","contracts":[],"invariants":["NoEarlierCodeIsNearer"],"abstract":{"ReferenceFP8FiniteValue":["ByteIsInRange"]},"bounds":["the one rounding mode that B.FPATR gives each type"],"summary":"A number becomes the nearest of E4M3 or HiF8, and a larger one overflows or saturates"}
func ByteIsRounded(is_tapered: boolean, x: real, saturating: boolean, other: integer {0..255})
begin
    Split(is_tapered);
    let data_type = if is_tapered then TileDataType_HiF8 else TileDataType_E4M3;
    Assume(IsFiniteByte(data_type, other) && x != 0.0);
    let mode = if is_tapered then NumericRound_RHB else NumericRound_RNE;
    let (result, flags) = ReferenceMatrixFloatingEncoding(x, data_type, NumericExecutionControl {rounding_mode = mode, saturating = saturating});
    if Abs(x) > (if is_tapered then 32768.0 else 448.0) then
        assert result == OverflowOf(data_type, x < 0.0, saturating) && flags == OVERFLOW_FLAGS;
    else
        let code = UInt(result[7:0]);
        assert IsZero(result[63:8]) && IsFiniteByte(data_type, code) && !IsNearer(x, data_type, other, code);
        let (y, least) = (ReferenceFP8FiniteValue(data_type, result[7:0]), 2.0 ^ (if is_tapered then -15 else -6));
        // As above, the numbers of `pto.finding.tininess`.
        if Abs(x) >= least || Abs(y) < least then
            assert flags == (if y == x then NO_FLAG else if Abs(x) < least then UNDERFLOW_FLAGS else INEXACT_FLAG);
        end;
    end;
end;

// The largest finite number if `saturating`, and else infinity. E4M3 has a NaN in its place.
pure func OverflowOf(data_type: TileDataType, negative: boolean, saturating: boolean) => Word
begin
    if data_type == TileDataType_E4M3 && !saturating then return 0x7f[63:0]; end;
    var infinity: integer = if data_type == TileDataType_E4M3 then 0x7f else 0x6f;
    if TypeWidth(data_type) > 8 then infinity = 2 ^ (TypeWidth(data_type) - 1) - 2 ^ FormatOf(data_type).fraction; end;
    let sign = if negative then 2 ^ (TypeWidth(data_type) - 1) else 0;
    return (sign + infinity - (if saturating then 1 else 0))[63:0];
end;
