// Conversion between types. `pto.element.convert` says what it makes of an element.

pure func IsIntegral(data_type: TileDataType) => boolean
begin
    return IsIntegerType(data_type) || data_type IN {TileDataType_S4X2, TileDataType_U4X2};
end;

// By default, rounding to an integer is towards zero, and any other to the nearest.
pure func BlockControl(block: TileBlock) => NumericExecutionControl
begin
    var mode = NumericRound_RNE;
    case (if block.has_attributes then UInt(block.attributes.rounding_mode) else 0) of
        when 0 => if !IsIntegral(BlockType(block)) && IsIntegral(DestinationType(block)) then mode = NumericRound_RTZ; end;
        when 1 => mode = NumericRound_RNE;
        when 2 => mode = NumericRound_RTZ;
        when 3 => mode = NumericRound_RTM;
        when 4 => mode = NumericRound_RTP;
        when 5 => mode = NumericRound_RNA;
        when 6 => mode = NumericRound_RTO;
        when 7 => mode = NumericRound_RHB;
    end;
    return NumericExecutionControl {rounding_mode = mode, saturating = block.has_attributes && block.attributes.saturating};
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
        assert Gives(Committed(1), Converted(ElementAt(a, _Probe), a.data_type, shape.data_type, BlockControl(block)));
        assert Committed(1).location == TileLocation_Any;
    end;
end;
