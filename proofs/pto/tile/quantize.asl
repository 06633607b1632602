// TQUANT and TDEQUANT. Their arithmetic is the profile's.

// Without B.IOR the multiplier is 1.0 and the zero point is 0.
readonly func BlockAffine(block: TileBlock) => Affine
begin
    return Affine {
        multiplier = if block.has_scalars then BlockScalar(block, 0) else 0x3f800000[63:0],
        zero_point = BlockScalar(block, 1), control = BlockControl(block, NumericRound_RNE)
    };
end;

// B.DATR is required. It gives the destination's type, and may only set the rounding and saturation besides.
func CommitsRescaled(selector: TileSelector, block: TileBlock, types_are_legal: boolean) => boolean
begin
    AssumeNoCubeLayout(block);
    Assume(BlockSource(block, 0).storage_kind == TileStorage_Numeric);
    let fields = block.attributes;
    var shape = BlockShape(block);
    shape.data_type = DestinationType(block);
    let legal = types_are_legal && block.has_attributes && HasDimensions(block) && TakesScalars(block, 2)
        && IsZero(fields.data_layout :: fields.comparison_mode :: fields.pad_value) && !fields.canonicalize
        && IsSource(BlockSource(block, 0), BlockShape(block));
    return Commits(selector, 1, block, shape, legal, TilePad_Null) && ProbesResult(1);
end;

// PTO-PROOF: {"id":"pto.tile.tquant","instructions":["TQUANT"],"requirements":["PTO-TQUANT-CONTRACT-001"],"contracts":["pto.library.*","pto.commit.[!t]*","pto.given-type","pto.handler.quantize","pto.family.quantized","pto.opaque.[!b]*"],"summary":"TQUANT quantizes each FP32 element to a byte, or is rejected with no effect","bounds":["the source is no predicate tile","not the blocks of the recorded findings","floating point is relative to the profile"]}
func TquantQuantizes(block: TileBlock)
begin
    let (a, affine, into) = (BlockSource(block, 0), BlockAffine(block), DestinationType(block));
    if CommitsRescaled(0x6a, block, BlockType(block) == TileDataType_FP32 && IsAffineFor(affine, into)) then
        assert Gives(Committed(1), Quantized(ElementAt(a, _Probe), into, affine));
    end;
end;

// PTO-PROOF: {"id":"pto.tile.tdequant","instructions":["TDEQUANT"],"requirements":["PTO-TDEQUANT-CONTRACT-001"],"contracts":["pto.library.*","pto.commit.[!t]*","pto.given-type","pto.handler.dequantize","pto.family.dequantized","pto.opaque.[!b]*"],"summary":"TDEQUANT makes an FP32 number of each byte, or is rejected with no effect","bounds":["the source is no predicate tile","not the blocks of the recorded findings","floating point is relative to the profile"]}
func TdequantDequantizes(block: TileBlock)
begin
    let (a, affine, from) = (BlockSource(block, 0), BlockAffine(block), BlockType(block));
    let is_legal = DestinationType(block) == TileDataType_FP32 && IsAffineFor(affine, from) && !affine.control.saturating;
    if CommitsRescaled(0x6b, block, is_legal) then
        assert Gives(Committed(1), Dequantized(ElementAt(a, _Probe), from, affine));
    end;
end;

// PTO-PROOF: {"id":"pto.element.quantize","instructions":["TQUANT"],"requirements":["PTO-TQUANT-CONTRACT-001"],"contracts":[],"abstract":{"ReferenceFP32FiniteValue":["SingleHasAValue"]},"bounds":["finite elements"],"summary":"An element times the multiplier, plus the zero point, is rounded once, and then clamped or wrapped"}
func QuantizationRoundsOnce(is_signed: boolean, a: Word, affine: Affine)
begin
    Split(is_signed);
    let (into, least) = if is_signed then (TileDataType_S8, -128) else (TileDataType_U8, 0);
    Assume(IsAffineFor(affine, into) && IsFiniteElement(TileDataType_FP32, a));
    let x = ReferenceFP32FiniteValue(a[31:0]) * ReferenceFP32FiniteValue(affine.multiplier[31:0]) + Real(SInt(affine.zero_point));
    let rounded = FloatingToInteger(x, affine.control.rounding_mode);
    let (carrier, flags) = Quantized(a, into, affine);
    assert carrier[7:0] == (if affine.control.saturating then Max(least, Min(rounded, least + 255)) else rounded)[7:0];
    assert flags == (if Real(rounded) == x then NO_FLAG else INEXACT_FLAG);
end;
