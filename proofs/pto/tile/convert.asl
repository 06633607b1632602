// Conversion between types. `pto.element.convert` says what it makes of an element.

// By default, rounding to an integer is towards zero, and any other to the nearest.
pure func ConversionControl(block: TileBlock) => NumericExecutionControl
begin
    let truncates = !IsIntegral(BlockType(block)) && IsIntegral(DestinationType(block));
    return BlockControl(block, if truncates then NumericRound_RTZ else NumericRound_RNE);
end;

// PTO-PROOF: {"id":"pto.tile.tcvt","instructions":["TCVT"],"requirements":["PTO-TCVT-CONTRACT-001"],"contracts":["pto.library.*","pto.commit.[!t]*","pto.given-type","pto.handler.convert","pto.opaque.*"],"summary":"TCVT converts each element to the destination's type, or is rejected with no effect","bounds":["floating point is relative to the profile","row-major tiles"]}
func TcvtConverts(block: TileBlock)
begin
    let (a, fields) = (BlockSource(block, 0), block.attributes);
    AssumeRowMajor(block, 1);
    var shape = BlockShape(block);
    shape.data_type = DestinationType(block);
    let canonicalizes = block.has_attributes && fields.canonicalize;
    let legal = CanConvert(BlockType(block), shape.data_type) && HasDimensions(block) && !block.has_scalars
        && (block.has_attributes ==> IsZero(fields.comparison_mode)) && IsSource(a, BlockShape(block))
        && a.rows == DestinationRows(block, shape) && HasValidEncodings(a)
        && canonicalizes == (a.location == TileLocation_Matrix);
    if Commits(0x1b, 1, block, shape, legal) && ProbesResult(1) then
        assert Gives(Committed(1), Converted(ElementAt(a, _Probe), a.data_type, shape.data_type, ConversionControl(block)));
        assert Committed(1).location == TileLocation_Any;
    end;
end;
