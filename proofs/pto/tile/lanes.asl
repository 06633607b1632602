// The transfers with an address for each element, apart from MGATHER, and the prefetch.

readonly func LaneAddress(block: TileBlock, indices: TileInfo, at: Position) => Word
begin
    return IndexedAddress(BlockScalar(block, 0), ElementAt(indices, at), indices.data_type);
end;

readonly func IsReachable(address: Word, data_type: TileDataType) => boolean
begin
    return AccessFault(UInt(address), data_type, _CurrentACR) == Fault_None;
end;

func PlaceMask(register: TileIndex, valid_rows: Coordinate, valid_columns: Coordinate)
begin
    PlaceTile(register, TileDataType_U8, valid_rows, valid_columns, 4, 128);
    _Tiles[[register]].storage_kind = TileStorage_Predicate;
end;

// PTO-PROOF: {"id":"pto.lanes.scatter","instructions":["MSCATTER","MSCATTER_MASK"],"requirements":["PTO-MSCATTER-BYTE-DISPLACEMENT-001","PTO-MSCATTER-DUPLICATE-ORDER-001","PTO-MSCATTER-MASK-PREDICATE-001","PTO-MSCATTER-MASK-DUPLICATE-001"],"contracts":["pto.commit.fault"],"bounds":["tiles of one small shape, with no capture of memory events"],"summary":"Each enabled element is stored where its index points, and any one wins an overlap, unless one of them faults"}
func LanesAreScattered(is_masked: boolean)
begin
    Split(is_masked);
    StartSmall();
    PlaceTile(0, TileDataType_U8, 2, 2, 4, 128);
    PlaceTile(1, TileDataType_U64, 2, 2, 2, 128);
    PlaceMask(2, 2, 2);
    let (block, a, indices, mask) = (WithScalars(BlockOver(U8_CODE, 2, 2, 4), 1), _Tiles[[0]], _Tiles[[1]], _Tiles[[2]]);
    let (probed, old) = (_ProbedNibble.address, _Memory[[_ProbedNibble.address]]);
    var access = TRUE;
    for lane = 0 to 3 do
        let at = At(lane DIVRM 2, lane MOD 2);
        if !is_masked || PredicateAt(mask, at) then access = access && IsReachable(LaneAddress(block, indices, at), a.data_type); end;
    end;
    StageSources(if is_masked then TRANSFER + 7 else TRANSFER + 5, if is_masked then 3 else 2, block);
    if SmallBlockCommits(block, a.contents_defined && indices.contents_defined && (mask.contents_defined || !is_masked), access) then
        var (is_written, has_winner) = (FALSE, FALSE);
        for lane = 0 to 3 do
            let at = At(lane DIVRM 2, lane MOD 2);
            if (!is_masked || PredicateAt(mask, at)) && LaneAddress(block, indices, at) == probed[63:0] then
                (is_written, has_winner) = (TRUE, has_winner || _Memory[[probed]] == ElementAt(a, at)[7:0]);
            end;
        end;
        assert if is_written then has_winner else _Memory[[probed]] == old;
    end;
end;

// PTO-PROOF: {"id":"pto.lanes.gather","instructions":["MGATHER_MASK"],"requirements":["PTO-MGATHER-MASK-PREDICATE-001","PTO-MGATHER-MASK-PUBLICATION-001"],"contracts":["pto.commit.fault"],"bounds":["tiles of one small shape, with no capture of memory events"],"summary":"Each enabled element is loaded from where its index points, and all others are padding, unless an enabled one faults"}
func EnabledLanesAreGathered(padding: bits(2))
begin
    StartSmall();
    PlaceTile(0, TileDataType_U64, 2, 3, 4, 128);
    PlaceMask(1, 2, 3);
    var block = WithScalars(BlockOver(U32_CODE, 2, 3, 4), 1);
    (block.has_attributes, block.attributes.pad_value) = (TRUE, padding);
    let (indices, mask) = (_Tiles[[0]], _Tiles[[1]]);
    var (access, expected) = (TRUE, TilePadValueForDataType(BlockPadding(block), TileDataType_U32));
    for lane = 0 to 5 do
        let at = At(lane DIVRM 3, lane MOD 3);
        let address = LaneAddress(block, indices, at);
        if PredicateAt(mask, at) then
            access = access && IsReachable(address, TileDataType_U32);
            if access && at.row == _Probe.row && at.column == _Probe.column then
                expected = ElementInMemory(address, TileDataType_U32, FALSE);
            end;
        end;
    end;
    if GivesSmallTile(TRANSFER + 6, 2, block, BlockShape(block), indices.contents_defined && mask.contents_defined, access) then
        assert IsInTile(SmallResult(), _Probe) ==> HoldsAt(SmallResult(), _Probe, expected);
    end;
end;

// What one lane saw, and the memory that it left.
readonly func Swapped(memory: MemoryBytes, block: TileBlock, at: Position) => (Word, MemoryBytes)
begin
    let address = UInt(LaneAddress(block, BlockSource(block, 0), at));
    var after = memory;
    if memory[[address]] == ElementAt(BlockSource(block, 1), at)[7:0] then after[[address]] = ElementAt(BlockSource(block, 2), at)[7:0]; end;
    return (ZeroExtend{64}(memory[[address]]), after);
end;

readonly func SwapsInOrder(memory: MemoryBytes, block: TileBlock, first: Position, second: Position) => boolean
begin
    let (earlier, between) = Swapped(memory, block, first);
    let (later, after) = Swapped(between, block, second);
    return HoldsAt(SmallResult(), first, earlier) && HoldsAt(SmallResult(), second, later)
        && _Memory[[_ProbedNibble.address]] == after[[_ProbedNibble.address]];
end;

// PTO-PROOF: {"id":"pto.lanes.swap","instructions":["MGATHER_CAS"],"requirements":["PTO-MGATHER-CAS-ATOMIC-001","PTO-MGATHER-CAS-PUBLICATION-001"],"contracts":["pto.commit.fault"],"bounds":["tiles of two elements, with no capture of memory events"],"summary":"The lanes compare and swap in one order or the other, and give what they saw, unless one of them faults"}
func LanesCompareAndSwap(is_row: boolean)
begin
    Split(is_row);
    StartSmall();
    let (first, second) = (At(0, 0), if is_row then At(0, 1) else At(1, 0));
    let (rows, columns) = ((second.row + 1) as Coordinate, (second.column + 1) as Coordinate);
    PlaceTile(0, TileDataType_U64, rows, columns, 2, 128);
    PlaceTile(1, TileDataType_U8, rows, columns, 4, 128);
    PlaceTile(2, TileDataType_U8, rows, columns, 8, 128);
    let (block, memory, indices) = (WithScalars(BlockOver(U8_CODE, rows, columns, 16), 1), _Memory, _Tiles[[0]]);
    let legal = indices.contents_defined && _Tiles[[1]].contents_defined && _Tiles[[2]].contents_defined;
    let access = IsReachable(LaneAddress(block, indices, first), TileDataType_U8) && IsReachable(LaneAddress(block, indices, second), TileDataType_U8);
    if GivesSmallTile(TRANSFER + 8, 3, block, BlockShape(block), legal, access) then
        assert SwapsInOrder(memory, block, first, second) || SwapsInOrder(memory, block, second, first);
        assert IsPaddedAt(SmallResult(), _Probe, TilePad_Zero);
    end;
end;

// Its elements are bytes, for which `pto.finding.prefetch-stride` makes no difference.
// PTO-PROOF: {"id":"pto.lanes.prefetch","instructions":["TPREFETCH"],"requirements":["PTO-TPREFETCH-FOOTPRINT-001"],"contracts":["pto.commit.fault","pto.word.multiply"],"bounds":["one small footprint, with no capture of memory events"],"summary":"TPREFETCH faults exactly if TLOAD would in some PE, and else changes nothing"}
func PrefetchOnlyProbes(has_scalars: boolean, is_too_wide: boolean)
begin
    Split(is_too_wide);
    StartSmall();
    var block = WithScalars(BlockOver(U8_CODE, 2, 3, if is_too_wide then 2 else 4), 2);
    block.has_scalars = has_scalars;
    let old = _Memory[[_ProbedNibble.address]];
    var access = TRUE;
    for pe = 0 to 3 do
        let (base, stride) = if has_scalars then (ReadPEGPR(pe, 2), ReadPEGPR(pe, 3)) else (Zeros{64}, 4[63:0]);
        for column = 0 to 2 do
            access = access && IsReachable(base + column, TileDataType_U8) && IsReachable(base + stride + column, TileDataType_U8);
        end;
    end;
    StageSources(TRANSFER + 3, 0, block);
    if SmallBlockCommits(block, !is_too_wide, access) then assert _Memory[[_ProbedNibble.address]] == old; end;
end;

readonly func HasLanes(tile: TileInfo, shape: TileShape) => boolean
begin
    return tile.valid_rows == shape.valid_rows && tile.valid_columns == shape.valid_columns;
end;

// PTO-PROOF: {"id":"pto.lanes.illegal","forms":"M(?P<kind>SCATTER|GATHER(?=_))(?P<masked>_MASK)?(?P<swaps>_CAS)?","covers":true,"partial":true,"contracts":["pto.library.rows*","pto.library.shape","pto.commit.[!t]*","pto.given-type"],"hidden":["MSCATTER","MSCATTER_MASK","MGATHER_MASK","MGATHER_CAS"],"bounds":["not the blocks of the recorded findings","row-major tiles"],"summary":"is rejected with no effect unless its tiles have the types and the shape that its page gives"}
func IllegalLanesAreRejected(block: TileBlock, record_function: integer, kind: string, masked: boolean, swaps: boolean)
begin
    let (stores, shape) = (kind == "SCATTER", BlockShape(block));
    let sources = if swaps || (stores && masked) then 3 else 2;
    AssumeRowMajor(block, if masked then (sources - 1) as integer {1..2} else sources);
    let (indices, mask) = (BlockSource(block, if stores then 1 else 0), BlockSource(block, (sources - 1) as integer {1..2}));
    let is_listed = IsIntegerType(indices.data_type) && TypeWidth(indices.data_type) >= 32;
    // The blocks of `pto.finding.narrow-index`.
    Assume(is_listed || !IsIntegral(indices.data_type));
    var legal = is_listed && TypeWidth(shape.data_type) > 4 && HasDimensions(block) && block.has_scalars && TakesScalars(block, 1)
        && (if stores then SetsNothing(block) else SetsOnlyPadding(block)) && IsDefinedTile(indices) && HasLanes(indices, shape);
    if stores then legal = legal && IsSource(BlockSource(block, 0), shape); end;
    if masked then
        legal = legal && mask.allocated && mask.storage_kind == TileStorage_Predicate && mask.contents_defined
            && mask.layout == TileLayout_RowMajor && HasLanes(mask, shape);
    end;
    for n = 1 to (if swaps then 2 else 0) do
        legal = legal && IsPart(BlockSource(block, n), block) && HasLanes(BlockSource(block, n), shape);
    end;
    Assume(!legal);
    let selector = (TRANSFER + record_function) as TileSelector;
    if stores then StageSources(selector, sources, block); else StageBlock(selector, sources, block); end;
    AssertIsRejected(block);
end;
