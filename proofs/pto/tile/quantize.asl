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
