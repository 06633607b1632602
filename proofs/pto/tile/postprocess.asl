// What B.FPATR does to one element of a product. The clauses name the steps, and upstream's decisions 174 to 181
// give their details.

type QuantParameter of enumeration {Parameter_None, Parameter_Scalar, Parameter_Vector};

// A mode with an offset has an intermediate result of as many bits.
type QuantMode of record {from: TileDataType, into: TileDataType, parameter: QuantParameter, offset_bits: integer {0, 5, 9, 17}};

pure func IsQuantMode(code: integer) => boolean
begin
    return code IN {1..5, 12..13, 16..20, 23..28, 32..39};
end;

pure func IsShiftMode(code: integer) => boolean
begin
    return code IN {12, 13};
end;

pure func QuantModeOf(code: integer) => QuantMode
begin
    var mode: QuantMode;
    mode.from = if code IN {2..5, 12, 13, 17..20, 35, 39} then TileDataType_S32 else TileDataType_FP32;
    mode.parameter = if code IN {1, 16} then Parameter_None
        else if code IN {2, 4, 12, 18, 20, 23, 28, 33, 36..39} then Parameter_Vector else Parameter_Scalar;
    case code of
        when 2, 3, 23, 24 => (mode.into, mode.offset_bits) = (TileDataType_S8, 9);
        when 17, 18 => (mode.into, mode.offset_bits) = (TileDataType_S4X2, 5);
        when 19, 20 => (mode.into, mode.offset_bits) = (TileDataType_S16, 17);
        when 12, 13 => mode.into = TileDataType_S16;
        when 1, 4, 5, 32, 33 => mode.into = TileDataType_FP16;
        when 16, 34..36, 39 => mode.into = TileDataType_BF16;
        when 25, 28 => mode.into = TileDataType_HiF8;
        when 26, 37 => mode.into = TileDataType_E4M3;
        when 27, 38 => mode.into = TileDataType_FP32;
    end;
    return mode;
end;

// From FP32 to a narrower floating type.
pure func HasFixedRounding(mode: QuantMode) => boolean
begin
    return mode.from == TileDataType_FP32 && !IsIntegral(mode.into) && mode.into != TileDataType_FP32;
end;

pure func IsNormalParameter(parameter: bits(19)) => boolean
begin
    return parameter[18] == '0' && UInt(parameter[17:10]) IN {1..254};
end;

pure func IsSlope(word: Word) => boolean
begin
    return IsZero(word) || (IsZero(word[63:19]) && IsNormalParameter(word[18:0]));
end;

// The shift is in bits 35:32. The scale is in bits 31:13, and the offset begins at bit 37.
pure func IsParameterFor(code: integer, word: Word) => boolean
begin
    if IsShiftMode(code) then return IsZero(word[63:36, 31:0]); end;
    return IsZero(word[36:32, 12:0]) && IsNormalParameter(word[31:13]) && IsZero(LSR(word, 37 + QuantModeOf(code).offset_bits));
end;

// PTO-PROOF: {"id":"pto.postprocess.modes","requirements":["PTO-B-FPATR-MATRIX-POSTPROCESS-001"],"contracts":[],"summary":"Each mode takes its own accumulator, parameter and controls, and gives its own type"}
func ModesFollowTheirTable(code: integer {0..63}, accumulator: TileDataType, word: Word, rounding: bits(3), saturating: boolean)
begin
    Split(code);
    let field = code[5:0];
    let (takes, has_controls) = (BundleFPATRAccumulatorTypeLegal(field, accumulator), BundleFPATRDATRFieldsLegal(field, rounding, saturating));
    if code == 0 then
        assert takes == (accumulator IN {TileDataType_FP32, TileDataType_S32, TileDataType_U32});
        assert has_controls == (IsZero(rounding) && !saturating);
    elsif !IsQuantMode(code) then
        assert !takes && !has_controls;
    else
        let mode = QuantModeOf(code);
        assert takes == (accumulator == mode.from) && BundleFPATROutputType(field) == mode.into;
        assert has_controls == (if IsShiftMode(code) then IsZero(rounding) && !saturating else IsZero(rounding) || !HasFixedRounding(mode));
        assert BundleFPATRQuantParameterWordLegal(field, word) == (mode.parameter != Parameter_None && IsParameterFor(code, word));
    end;
    let parameter = if IsQuantMode(code) then QuantModeOf(code).parameter else Parameter_None;
    assert BundleFPATRModeUsesScalarParameter(field) == (parameter == Parameter_Scalar);
    assert BundleFPATRModeUsesVectorParameter(field) == (parameter == Parameter_Vector);
end;

// One element, with all that its block gives the steps.
type PostStep of record {value: Word, activation: bits(2), parameter: Word, slope: Word, control: NumericExecutionControl};

func Processed(code: integer, into: TileDataType, step: PostStep) => (Word, bits(5))
begin
    return TileProfileMatrixPostProcessWithFlags(step.value, code[5:0], '0' :: step.activation, '0000', into, step.parameter,
                                                 step.slope, step.control);
end;

func AssumeStepIsLegal(code: integer, step: PostStep)
begin
    let mode = QuantModeOf(code);
    Assume(mode.parameter == Parameter_None || IsParameterFor(code, step.parameter));
    Assume(IsSlope(step.slope));
end;

pure func Clamped(n: integer, width: integer) => integer
begin
    return Max(-(2 ^ (width - 1)), Min(n, 2 ^ (width - 1) - 1));
end;

// PTO-PROOF: {"id":"pto.postprocess.shift","requirements":["PTO-MATRIX-QUANT-BITEXACT-001"],"contracts":[],"summary":"A shift mode divides by two to the power of one to sixteen, rounds down, and saturates to S16"}
func ShiftModesShift(code: integer {12, 13}, count: integer {1..16}, given: PostStep)
begin
    Split(code);
    Split(count);
    var step = given;
    step.parameter = LSL((count - 1)[63:0], 32);
    let (result, flags) = Processed(code, TileDataType_S16, step);
    let quotient = SInt(step.value[31:count]);
    assert SInt(result) == Clamped(quotient, 16) && flags == (if SInt(result) == quotient then NO_FLAG else OVERFLOW_FLAGS);
end;

// The next proofs need no more of the two formats' values than their signs.

// PTO-PROOF: {"id":"pto.postprocess.parameter-sign","contracts":[],"summary":"A legal parameter is positive, or else zero"}
func ParameterHasASign(parameter: bits(19))
begin
    Assume(IsZero(parameter) || IsNormalParameter(parameter));
    let biased = UInt(parameter[17:10]);
    Split(biased);
    let x = FP19FiniteValue(parameter);
    assert x >= 0.0 && (x == 0.0) == IsZero(parameter);
end;

// PTO-PROOF: {"id":"pto.postprocess.single-zero","contracts":[],"summary":"Each finite FP32 encoding has a value, and a zero has zero"}
func SingleHasAValue(single: bits(32))
begin
    Assume(!IsOnes(single[30:23]));
    let biased = UInt(single[30:23]);
    Split(biased);
    let x = ReferenceFP32FiniteValue(single);
    assert IsZero(single[30:0]) ==> x == 0.0;
end;

// For a negative element, an activation replaces the scale: ReLU by zero, and the others by their slope.
pure func MultiplierOf(has_scale: boolean, step: PostStep) => real
begin
    if step.value[31] == '1' && step.activation == '01' then return 0.0; end;
    if step.value[31] == '1' && step.activation != '00' then return FP19FiniteValue(step.slope[18:0]); end;
    return if has_scale then FP19FiniteValue(step.parameter[31:13]) else 1.0;
end;

pure func IsFiniteElement(from: TileDataType, value: Word) => boolean
begin
    return from != TileDataType_FP32 || !IsOnes(value[30:23]);
end;

pure func ValueOfElement(from: TileDataType, value: Word) => real
begin
    return if from == TileDataType_FP32 then ReferenceFP32FiniteValue(value[31:0]) else Real(SInt(value[31:0]));
end;

// PTO-PROOF: {"id":"pto.postprocess.affine","requirements":["PTO-MATRIX-QUANT-BITEXACT-001"],"contracts":[],"summary":"A number is rounded and saturated, the offset is added, and only then is the sum clamped or wrapped"}
func IntermediateComesFirst(into: TileDataType, x: real, offset: integer {-65536..65535}, control: NumericExecutionControl)
begin
    Assume(into IN {TileDataType_S4X2, TileDataType_S8, TileDataType_S16});
    Split(into);
    let (width, rounded) = (TypeWidth(into), FloatingToInteger(x, control.rounding_mode));
    let intermediate = Clamped(rounded, width + 1);
    let (sum, overflows) = (intermediate + offset, intermediate != rounded || Clamped(intermediate + offset, width) != intermediate + offset);
    let (result, flags) = MatrixQuantizedAffine(x, 1.0, offset, (width + 1) as integer {5, 9, 17}, into, control);
    assert ElementBits(result, into) == ElementBits((if control.saturating then Clamped(sum, width) else sum)[63:0], into);
    assert flags == (if overflows then OVERFLOW_FLAGS else if Real(rounded) == x then NO_FLAG else INEXACT_FLAG);
end;

// The decisions leave HiF8's ties open. The model sends them upwards.
pure func ControlOf(mode: QuantMode, given: NumericExecutionControl) => NumericExecutionControl
begin
    var control = given;
    if HasFixedRounding(mode) then
        control.rounding_mode = if mode.into == TileDataType_HiF8 then NumericRound_RHB else NumericRound_RNE;
    end;
    return control;
end;

// PTO-PROOF: {"id":"pto.postprocess.any-integer","contracts":[],"summary":"Each number has an integer encoding"}
func AffineStepReturns(x: real, scale: real, offset: integer, width: integer {0, 5, 9, 17}, into: TileDataType,
                       control: NumericExecutionControl)
begin
    Assume(scale == 1.0 && into IN {TileDataType_S4X2, TileDataType_S8, TileDataType_S16});
    - = MatrixQuantizedAffine(x, scale, offset, width, into, control);
end;

// PTO-LOOP: {"function":"ReferenceBinary16Encoding","loop":1}
func HalfHalvesAnyhow() begin Invariant(TRUE); end;

// PTO-LOOP: {"function":"ReferenceBinary16Encoding","loop":2}
func HalfDoublesAnyhow() begin Invariant(TRUE); end;

// PTO-LOOP: {"function":"ReferenceFP32FiniteEncoding","loop":1}
func SingleHalvesAnyhow() begin Invariant(TRUE); end;

// PTO-LOOP: {"function":"ReferenceFP32FiniteEncoding","loop":2}
func SingleDoublesAnyhow() begin Invariant(TRUE); end;

// PTO-LOOP: {"function":"ReferenceFP8Encoding","loop":1}
func SomeCodeIsChosen(code: integer, best_set: boolean) begin Invariant(best_set == (code > 0)); end;

// PTO-PROOF: {"id":"pto.postprocess.any-float","contracts":[],"invariants":["HalfHalvesAnyhow","HalfDoublesAnyhow","SingleHalvesAnyhow","SingleDoublesAnyhow","SomeCodeIsChosen"],"abstract":{"ReferenceFP8FiniteValue":["ByteIsInRange"]},"summary":"Each number has a floating encoding, and that of zero is all zeros"}
func FloatingStepReturns(x: real, into: TileDataType, control: NumericExecutionControl)
begin
    Assume(IsCommonFloatType(into)
        || (into IN {TileDataType_E4M3, TileDataType_HiF8} && control.rounding_mode IN {NumericRound_RNE, NumericRound_RHB}));
    Split(into);
    Split(control.rounding_mode);
    let (result, flags) = ReferenceMatrixFloatingEncoding(x, into, control);
    assert x == 0.0 ==> (IsZero(result) && flags == NO_FLAG);
end;

// The two encodings are abstract, since `pto.postprocess.affine` and `pto.rounding.*` say what they give.
// PTO-PROOF: {"id":"pto.postprocess.finite","requirements":["PTO-MATRIX-QUANT-BITEXACT-001","PTO-MATRIX-POSTPROCESS-BITEXACT-001"],"contracts":[],"abstract":{"FP19FiniteValue":["ParameterHasASign"],"ReferenceFP32FiniteValue":["SingleHasAValue"],"MatrixQuantizedAffine":["AffineStepReturns"],"ReferenceMatrixFloatingEncoding":["FloatingStepReturns"]},"summary":"A finite element is multiplied by its scale, or by its activation's slope, and is converted once"}
func FiniteElementIsScaled(code: integer {1..39}, step: PostStep)
begin
    Split(code);
    Assume(IsQuantMode(code) && !IsShiftMode(code));
    let mode = QuantModeOf(code);
    AssumeStepIsLegal(code, step);
    Assume(IsFiniteElement(mode.from, step.value));
    let (multiplier, control) = (MultiplierOf(mode.parameter != Parameter_None, step), ControlOf(mode, step.control));
    let x = ValueOfElement(mode.from, step.value) * multiplier;
    var expected: (Word, bits(5));
    if mode.offset_bits > 0 then
        expected = MatrixQuantizedAffine(x, 1.0, SInt(step.parameter[37 +: mode.offset_bits]), mode.offset_bits, mode.into, control);
    elsif mode.from == TileDataType_FP32 && step.value[31:0] == 0x80000000[31:0] && multiplier != 0.0 then
        // A negative zero stays one, in each type that has it.
        expected = ((if mode.into == TileDataType_HiF8 then 0 else 2 ^ (TypeWidth(mode.into) - 1))[63:0], NO_FLAG);
    else
        expected = ReferenceMatrixFloatingEncoding(x, mode.into, control);
    end;
    let (result, flags) = Processed(code, mode.into, step);
    assert result == expected.item0 && flags == expected.item1;
end;

pure func CanonicalNanOf(data_type: TileDataType) => Word
begin
    if data_type == TileDataType_HiF8 then return 0x80[63:0]; end;
    if data_type == TileDataType_E4M3 then return 0x7f[63:0]; end;
    return OverflowOf(data_type, FALSE, FALSE) + 2 ^ (FormatOf(data_type).fraction - 1);
end;

// PTO-PROOF: {"id":"pto.postprocess.special","requirements":["PTO-MATRIX-POSTPROCESS-BITEXACT-001"],"partial":true,"contracts":[],"hidden":["MatrixQuantizedAffine","ReferenceMatrixFloatingEncoding","ReferenceFP32FiniteValue"],"abstract":{"FP19FiniteValue":["ParameterHasASign"]},"bounds":["not minus infinity times zero, which the decisions leave open"],"summary":"A NaN or an infinity has the canonical result and flags of its destination"}
func SpecialElementIsCanonical(code: integer {1..39}, step: PostStep)
begin
    Split(code);
    Assume(IsQuantMode(code) && QuantModeOf(code).from == TileDataType_FP32);
    let (into, saturating, a) = (QuantModeOf(code).into, step.control.saturating, FloatOf(TileDataType_FP32, step.value));
    AssumeStepIsLegal(code, step);
    Assume(a.is_nan || (a.is_infinite && MultiplierOf(FALSE, step) != 0.0));
    let (result, flags) = Processed(code, into, step);
    if IsIntegral(into) then
        // The indefinite integer is the least one.
        let endpoint = if a.is_nan then 0 else if a.negative then -128 else 127;
        assert SInt(result[7:0]) == (if saturating then endpoint else -128);
        assert flags == (if saturating && a.is_infinite then OVERFLOW_FLAGS else INVALID_FLAG);
    elsif a.is_nan then
        assert result == (if saturating then Zeros{64} else CanonicalNanOf(into)) && flags == (if a.signals then INVALID_FLAG else NO_FLAG);
    else
        assert result == OverflowOf(into, a.negative, saturating);
        assert flags == (if saturating || into == TileDataType_E4M3 then OVERFLOW_FLAGS else NO_FLAG);
    end;
end;

// PTO-PROOF: {"id":"pto.postprocess.none","requirements":["PTO-MATRIX-POSTPROCESS-BITEXACT-001"],"contracts":[],"summary":"Without a mode, an integer element is kept, unless it is negative and ReLU makes it zero"}
func IntegerIsKeptOrRectified(is_signed: boolean, rectifies: boolean, given: PostStep)
begin
    Split(is_signed);
    Split(rectifies);
    var step = given;
    step.activation = if rectifies then '01' else '00';
    step.control = NumericExecutionControl {rounding_mode = NumericRound_RNE, saturating = FALSE};
    let (result, flags) = Processed(0, if is_signed then TileDataType_S32 else TileDataType_U32, step);
    assert result[31:0] == (if rectifies && is_signed && step.value[31] == '1' then Zeros{32} else step.value[31:0]) && flags == NO_FLAG;
end;

// PTO-PROOF: {"id":"pto.postprocess.maximum","requirements":["PTO-MATRIX-POSTPROCESS-BITEXACT-001"],"contracts":[],"bounds":["no NaN"],"summary":"A step of RowMax or GroupMax keeps the greater element, or the greater magnitude"}
func StepKeepsTheGreater(data_type: TileDataType, a: Word, b: Word, of_magnitudes: boolean)
begin
    Assume(data_type IN {TileDataType_FP32, TileDataType_S32, TileDataType_U32});
    Split(data_type);
    Split(of_magnitudes);
    var (left, right, overflows) = (a[31:0], b[31:0], FALSE);
    if of_magnitudes && data_type == TileDataType_FP32 then
        (left[31], right[31]) = ('0', '0');
    elsif of_magnitudes && data_type == TileDataType_S32 then
        // The least number has no magnitude of its type.
        overflows = SInt(left) == -(2 ^ 31) || SInt(right) == -(2 ^ 31);
        (left, right) = (SaturatedMagnitude(left), SaturatedMagnitude(right));
    end;
    Assume(data_type != TileDataType_FP32 || !(FloatIsNan(a, TRUE) || FloatIsNan(b, TRUE)));
    let (result, flags) = TileProfileMatrixReductionStepWithFlags(a, b, of_magnitudes, data_type);
    case data_type of
        when TileDataType_FP32 => assert result[31:0] == FloatExtreme(FALSE, ZeroExtend{64}(left), ZeroExtend{64}(right), TRUE)[31:0];
        when TileDataType_S32 => assert result[31:0] == (if SInt(left) < SInt(right) then right else left);
        otherwise => assert result[31:0] == (if UInt(left) < UInt(right) then right else left);
    end;
    assert flags == (if overflows then '00100' else NO_FLAG);
end;

pure func SaturatedMagnitude(n: bits(32)) => bits(32)
begin
    if n[31] == '0' then return n; end;
    return if IsZero(n[30:0]) then NOT n else Zeros{32} - n;
end;
