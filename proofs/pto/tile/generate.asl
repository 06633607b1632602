// The operations that make a tile from two scalars.

func CanGenerate(block: TileBlock, is_listed: boolean) => boolean
begin
    AssumeTypeIsKept(block, SetsNothing(block));
    AssumeNoCubeLayout(block);
    let shape = BlockShape(block);
    return is_listed && HasDimensions(block) && shape.valid_columns <= shape.columns && SetsNothing(block)
        && TakesScalars(block, 2) && UInt(BlockScalar(block, 1)) <= 1;
end;

// PTO-PROOF: {"id":"pto.tile.tci","instructions":["TCI"],"requirements":["PTO-TCI-CONTRACT-001"],"contracts":["pto.library.*","pto.commit.*","pto.handler.count","pto.opaque.*"],"summary":"TCI counts up or down along one row, or is rejected with no effect","bounds":["not the blocks of the recorded findings"]}
func TciCounts(block: TileBlock)
begin
    let (shape, start, descending) = (BlockShape(block), BlockScalar(block, 0), UInt(BlockScalar(block, 1)) == 1);
    let is_listed = shape.data_type IN {TileDataType_S32, TileDataType_S16, TileDataType_U32, TileDataType_U16};
    if Commits(0x66, 0, block, shape, CanGenerate(block, is_listed) && shape.valid_rows == 1, TilePad_Null) && ProbesResult(0) then
        assert HoldsAt(Committed(0), _Probe, Counted(start, descending, _Probe.column, shape.data_type));
    end;
end;

// PTO-PROOF: {"id":"pto.tile.ttri","instructions":["TTRI"],"requirements":["PTO-TTRI-CONTRACT-001"],"contracts":["pto.library.*","pto.commit.*","pto.handler.triangle","pto.opaque.*"],"summary":"TTRI puts ones on one side of a diagonal, or is rejected with no effect","bounds":["not the blocks of the recorded findings"]}
func TtriDrawsTriangle(block: TileBlock)
begin
    let (shape, diagonal, upper) = (BlockShape(block), SInt(BlockScalar(block, 0)), UInt(BlockScalar(block, 1)) == 1);
    let is_listed = IsOneOfSevenTypes(shape.data_type) && shape.data_type != TileDataType_BF16;
    let legal = CanGenerate(block, is_listed) && diagonal IN {-65535..65535};
    if Commits(0x67, 0, block, shape, legal, TilePad_Null) && ProbesResult(0) then
        assert HoldsAt(Committed(0), _Probe, TriangleAt(_Probe, upper, diagonal, shape.data_type));
    end;
end;
