// The operations that move elements. Their pages give no defaults, and the first source supplies them.

pure func InheritedShape(block: TileBlock, source: TileInfo) => TileShape
begin
    return ShapeOr(block, ShapeOf(source));
end;

// B.DATR may only set a layout, and B.IOR only name so many registers.
func CanRearrange(block: TileBlock, sources: integer {1..2}, scalars: integer {0..1}) => boolean
begin
    AssumeRowMajor(block, sources);
    AssumeTypeIsKept(block, SetsNothing(block));
    var legal = SetsNothing(block) && TakesScalars(block, 1) && (scalars == 1 || !block.has_scalars || block.scalars[[0]] == 0);
    for n = 0 to sources - 1 do legal = legal && IsPart(BlockSource(block, n), block); end;
    return legal;
end;

// Without a sound source the block has no shape, and either fault may be raised.
func CommitsInherited(selector: TileSelector, sources: integer {1..2}, block: TileBlock, legal: boolean) => boolean
begin
    let a = BlockSource(block, 0);
    Assume(HasValidRegion(a));
    let shape = InheritedShape(block, a);
    if !Allocates(selector, sources, block, NeedsOf(legal, IsConfigured(a) && HasRoom(block, shape))) then return FALSE; end;
    assert IsRowMajorTile(Committed(sources)) && HasShape(Committed(sources), shape);
    return TRUE;
end;

// PTO-PROOF: {"id":"pto.tile.ttrans","instructions":["TTRANS"],"requirements":["PTO-TTRANS-CONTRACT-001"],"contracts":["pto.library.*","pto.commit.*","pto.handler.transpose","pto.opaque.*"],"summary":"TTRANS turns rows into columns, or is rejected with no effect","bounds":["not the blocks of the recorded findings","row-major tiles"]}
func TtransTransposes(block: TileBlock)
begin
    let a = BlockSource(block, 0);
    let shape = InheritedShape(block, a);
    let legal = CanRearrange(block, 1, 0) && a.data_type != TileDataType_HiF4X2
        && shape.valid_rows == a.valid_columns && shape.valid_columns == a.valid_rows;
    if CommitsInherited(0x6e, 1, block, legal) then
        assert IsPublishedUnpadded(Committed(1));
        assert ProbesResult(1) ==> HoldsAt(Committed(1), _Probe, ElementAt(a, At(_Probe.column, _Probe.row)));
    end;
end;

// PTO-PROOF: {"id":"pto.tile.tconcat","instructions":["TCONCAT"],"requirements":["PTO-TCONCAT-CONTRACT-001"],"contracts":["pto.library.*","pto.commit.*","pto.handler.join","pto.opaque.*"],"summary":"TCONCAT puts two tiles side by side, or is rejected with no effect","bounds":["not the blocks of the recorded findings","row-major tiles"]}
func TconcatJoins(block: TileBlock)
begin
    let (a, b) = (BlockSource(block, 0), BlockSource(block, 1));
    let shape = InheritedShape(block, a);
    let legal = CanRearrange(block, 2, 0) && a.data_type != TileDataType_HiF4X2 && a.valid_rows > 0
        && a.valid_rows == shape.valid_rows && b.valid_rows == shape.valid_rows
        && a.valid_columns + b.valid_columns == shape.valid_columns;
    if CommitsInherited(0x60, 2, block, legal) then
        assert IsPublishedUnpadded(Committed(2));
        assert ProbesResult(2) ==> HoldsAt(Committed(2), _Probe, JoinedAt(a, b, _Probe));
    end;
end;

// PTO-PROOF: {"id":"pto.tile.tfillpad","instructions":["TFILLPAD"],"requirements":["PTO-TFILLPAD-CONTRACT-001"],"contracts":["pto.library.*","pto.commit.*","pto.handler.fill-around","pto.opaque.*"],"summary":"TFILLPAD copies a tile and fills all else with a scalar, or is rejected with no effect","bounds":["not the blocks of the recorded findings","row-major tiles"]}
func TfillpadFillsAround(block: TileBlock)
begin
    let (a, scalar) = (BlockSource(block, 0), BlockScalar(block, 0));
    let shape = InheritedShape(block, a);
    let legal = CanRearrange(block, 1, 1) && TypeWidth(a.data_type) IN {8..32}
        && a.rows <= DestinationRows(block, shape) && a.columns <= shape.columns
        && a.valid_rows <= shape.valid_rows && a.valid_columns <= shape.valid_columns;
    if CommitsInherited(0x65, 1, block, legal) then
        assert IsMarkedDefined(Committed(1));
        Cover(IsInTile(Committed(1), _Probe) && !IsInValidRegion(a, _Probe));
        assert IsInTile(Committed(1), _Probe) ==> HoldsAt(Committed(1), _Probe, FilledAt(a, scalar, _Probe));
    end;
end;

// PTO-PROOF: {"id":"pto.tile.tmov","instructions":["TMOV"],"requirements":["PTO-TMOV-CONTRACT-001"],"contracts":["pto.library.*","pto.commit.*","pto.opaque.lane"],"summary":"TMOV copies each element and whether it is defined, or is rejected with no effect","bounds":["not the blocks of the recorded findings","row-major tiles","local tiles"]}
func TmovCopies(block: TileBlock)
begin
    let a = BlockSource(block, 0);
    let shape = InheritedShape(block, a);
    let legal = CanRearrange(block, 1, 0) && HasShape(a, shape) && a.rows == DestinationRows(block, shape);
    if CommitsInherited(TRANSFER + 2, 1, block, legal) && IsInTile(a, _Probe) then
        assert ElementAt(Committed(1), _Probe) == ElementAt(a, _Probe);
        assert IsDefinedAt(Committed(1), _Probe) == IsDefinedAt(a, _Probe);
        assert Committed(1).contents_defined && Committed(1).defined_valid_elements == a.defined_valid_elements;
    end;
end;

// Each PE names a peer, in a register of its own. Without B.IOR it is PE 0.
readonly func EachPeHasAPeer(block: TileBlock) => boolean
begin
    var legal = TRUE;
    for pe = 0 to 3 do legal = legal && UInt(ReadPEGPR(pe, block.scalars[[0]])) <= 3; end;
    return legal || !block.has_scalars;
end;

// The model keeps one payload for all the PEs of a tile, so each peer's fragment is the same.
// PTO-PROOF: {"id":"pto.tile.gmov","instructions":["GMOV"],"requirements":["PTO-GMOV-CORE4-PEER-001"],"contracts":["pto.library.*","pto.commit.*","pto.opaque.lane"],"summary":"GMOV copies a tile that all four PEs hold, or is rejected with no effect","bounds":["not the blocks of the recorded findings","row-major tiles"]}
func GmovCopies(block: TileBlock)
begin
    let a = BlockSource(block, 0);
    let has_dimension = block.has_dimension[[0]] || block.has_dimension[[1]] || block.has_dimension[[2]];
    // The blocks of `pto.finding.wide-move`.
    Assume(TypeWidth(BlockType(block)) <= 32);
    let legal = CanRearrange(block, 1, 1) && !has_dimension && EachPeHasAPeer(block)
        && _TileAllocationMasks[[block.sources[[0]]]] == '1111' && a.capacity_bytes == BytesOfSize(block.size_code)
        && !(a.location IN {TileLocation_Memory, TileLocation_Matrix});
    if CommitsInherited(TRANSFER + 13, 1, block, legal) && IsInTile(a, _Probe) then
        assert ElementAt(Committed(1), _Probe) == ElementAt(a, _Probe);
        assert IsDefinedAt(Committed(1), _Probe) == IsDefinedAt(a, _Probe);
        assert Committed(1).contents_defined && Committed(1).defined_valid_elements == a.defined_valid_elements;
    end;
end;
