// The order of IEEE 754 numbers: binary32 in the low word if `single`, and else binary64.

pure func FloatMagnitude(value: Word, single: boolean) => integer
begin
    return if single then UInt(value[30:0]) else UInt(value[62:0]);
end;

pure func FloatIsNegative(value: Word, single: boolean) => boolean
begin
    return value[if single then 31 else 63] == '1';
end;

// The least magnitude above infinity whose fraction has its top bit set, which makes a NaN quiet.
pure func QuietNanBits(single: boolean) => integer
begin
    return if single then 0x7fc00000 else 0x7ff8000000000000;
end;

pure func FloatIsNan(value: Word, single: boolean) => boolean
begin
    return FloatMagnitude(value, single) > (if single then 0x7f800000 else 0x7ff0000000000000);
end;

pure func FloatSignals(value: Word, single: boolean) => boolean
begin
    return FloatIsNan(value, single) && FloatMagnitude(value, single) < QuietNanBits(single);
end;

// Numbers are ordered as their signed magnitudes are, and so the two zeros are equal.
pure func FloatRank(value: Word, single: boolean) => integer
begin
    return if FloatIsNegative(value, single) then -FloatMagnitude(value, single) else FloatMagnitude(value, single);
end;

// No test holds of a NaN.
pure func FloatsCompare(test: string, left: Word, right: Word, single: boolean) => boolean
begin
    if FloatIsNan(left, single) || FloatIsNan(right, single) then return FALSE; end;
    let (a, b) = (FloatRank(left, single), FloatRank(right, single));
    case test of
        when "EQ" => return a == b;
        when "NE" => return a != b;
        when "LT" => return a < b;
        when "GE" => return a >= b;
    end;
end;

// A number wins over a NaN, and minus zero is the lesser zero.
pure func FloatExtreme(least: boolean, left: Word, right: Word, single: boolean) => Word
begin
    if FloatIsNan(left, single) then return if FloatIsNan(right, single) then QuietNanBits(single)[63:0] else right; end;
    if FloatIsNan(right, single) then return left; end;
    let (a, b) = (FloatRank(left, single), FloatRank(right, single));
    return if (a < b || (a == b && FloatIsNegative(left, single))) == least then left else right;
end;

// PTO-CONTRACT: {"id":"pto.ieee.nan","function":"ScalarFPIsNaN","contracts":[],"summary":"A NaN has a greater magnitude than infinity"}
func NanIsRecognised(value: Word, type_code: bits(2))
begin
    Split(type_code == '01');
    let is_nan = ScalarFPIsNaN(value, type_code);
    assert is_nan == FloatIsNan(value, type_code == '01');
end;

// PTO-CONTRACT: {"id":"pto.ieee.signaling","function":"ScalarFPIsSignalingNaN","contracts":[],"summary":"A NaN signals unless the top bit of its fraction is set"}
func SignalingNanIsRecognised(value: Word, type_code: bits(2))
begin
    Split(type_code == '01');
    let signals = ScalarFPIsSignalingNaN(value, type_code);
    assert signals == FloatSignals(value, type_code == '01');
end;

// PTO-CONTRACT: {"id":"pto.ieee.compare","function":"ScalarFPEncodingCompare","contracts":["pto.ieee.nan"],"summary":"The four comparisons follow the order of the numbers"}
func ComparisonFollowsTheOrder(test: FloatingCompareOperation, left: Word, right: Word, type_code: bits(2))
begin
    Assume(test IN {FloatingCompare_EQ, FloatingCompare_NE, FloatingCompare_LT, FloatingCompare_GE});
    Split(test);
    Split(type_code == '01');
    let name = if test == FloatingCompare_EQ then "EQ" else if test == FloatingCompare_NE then "NE"
        else if test == FloatingCompare_LT then "LT" else "GE";
    let holds = ScalarFPEncodingCompare(test, left, right, type_code);
    assert holds == FloatsCompare(name, left, right, type_code == '01');
end;

// PTO-CONTRACT: {"id":"pto.ieee.extreme","function":"ScalarFPMinMax","contracts":["pto.ieee.nan"],"summary":"The minimum and the maximum follow that order"}
func ExtremeFollowsTheOrder(operation: FloatingBinaryOperation, left: Word, right: Word, type_code: bits(2))
begin
    Assume(operation IN {FloatingBinary_MIN, FloatingBinary_MAX});
    Assume(type_code != '01' || IsZero(left[63:32] OR right[63:32]));
    Split(operation == FloatingBinary_MIN);
    Split(type_code == '01');
    let extreme = ScalarFPMinMax(operation, left, right, type_code);
    assert extreme == FloatExtreme(operation == FloatingBinary_MIN, left, right, type_code == '01');
end;
