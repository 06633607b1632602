// Transfers to and from a shared tile. Each PE has one quarter of it: here, two of eight rows of 16 bytes.

constant SHARED_ID = 7;

pure func PeOfRow(row: integer {0..7}) => integer {0..3}
begin
    return (row DIVRM 2) as integer {0..3};
end;

// PE 0 has the mask's highest bit.
pure func SelectsRow(mask: bits(4), row: integer {0..7}) => boolean
begin
    return mask[3 - PeOfRow(row)] == '1';
end;

// Seven rows of two words are valid.
pure func QuarteredBlock(mask: bits(4)) => TileBlock
begin
    var block = BlockOver(U32_CODE, 7, 2, 4);
    block.mask = mask;
    return block;
end;

// A size code of zero makes it a source.
func BindShared(size_code: integer {0..12}, mask: bits(4))
begin
    _BundleSharedBindings[[0]] = BundleSharedBinding {
        valid = TRUE, shared_id = SHARED_ID[7:0], size_code = size_code, pe_mask = mask, consumed = FALSE
    };
end;

// It may be allocated for any PEs, and be initialized and published or not.
func PlaceSharedTile() => SharedTileInfo
begin
    var shared = _SharedTiles[[SHARED_ID]];
    Assume(shared.allocation_mask != '0000' && Includes('0' :: shared.allocation_mask, '0' :: shared.initialized_mask));
    shared.tile = SmallTile(shared.tile, TileDataType_U32, 7, 2, 4, 128);
    (shared.descriptor_valid, shared.tile.contents_defined) = (TRUE, shared.initialized_mask == shared.allocation_mask);
    _SharedTiles[[SHARED_ID]] = shared;
    return shared;
end;

// Without B.IOR the base is zero and the rows are dense. With it, each PE has its own base and stride.
readonly func SharedAddress(block: TileBlock, row: integer {0..7}, column: integer {0..1}) => Word
begin
    let pe = PeOfRow(row);
    return StridedAddress(if block.has_scalars then ReadPEGPR(pe, 2) else Zeros{64}, if block.has_scalars then ReadPEGPR(pe, 3) else 16[63:0],
                          At(row, column), TileDataType_U32);
end;

readonly func CanReachQuarters(block: TileBlock) => boolean
begin
    var access = TRUE;
    for row = 0 to 6 do
        for column = 0 to 1 do
            access = access && (!SelectsRow(block.mask, row) || IsReachable(SharedAddress(block, row, column), TileDataType_U32));
        end;
    end;
    return access;
end;

// The selected quarters of a shared tile have been written, and the others are as they were.
func AssertIsUpdated(old: SharedTileInfo, mask: bits(4), row: integer {0..6}, column: integer {0..1}, element: Word)
begin
    let (new, at) = (_SharedTiles[[SHARED_ID]], At(row, column));
    assert new.descriptor_valid && IsRowMajorTile(new.tile) && HasShape(new.tile, BlockShape(QuarteredBlock(mask)));
    assert new.allocation_mask == (if old.descriptor_valid then old.allocation_mask else mask);
    assert new.initialized_mask == (if old.descriptor_valid then old.initialized_mask OR mask else mask);
    assert new.tile.contents_defined == (new.initialized_mask == new.allocation_mask);
    if SelectsRow(mask, row) then
        assert HoldsAt(new.tile, at, element);
    elsif old.descriptor_valid then
        assert ElementAt(new.tile, at) == ElementAt(old.tile, at);
    end;
end;

// PTO-PROOF: {"id":"pto.shared.load","instructions":["TLOAD"],"requirements":["PTO-TLOAD-MEMORY-001","PTO-B-IOS-SHARED-STATE-001"],"contracts":["pto.commit.fault","pto.memory.strided","pto.memory.any-stride","pto.memory.probe","pto.memory.any-access","pto.memory.load*"],"bounds":["a shared tile of one small shape, with no capture of memory events"],"summary":"Each selected PE loads its own quarter from its own addresses, unless one of them faults"}
func QuartersAreLoaded(mask: bits(4), is_source: boolean, row: integer {0..6}, column: integer {0..1})
begin
    StartSmall();
    let (block, old) = (WithScalars(QuarteredBlock(mask), 2), _SharedTiles[[SHARED_ID]]);
    Split(is_source);
    StageSources(TRANSFER, 0, block);
    BindShared(if is_source then 0 else 1, mask);
    if SmallBlockCommits(block, !is_source, CanReachQuarters(block)) then
        let element = if SelectsRow(mask, row) then ElementInMemory(SharedAddress(block, row, column), TileDataType_U32, FALSE) else Zeros{64};
        AssertIsUpdated(old, mask, row, column, element);
    end;
end;

// PTO-PROOF: {"id":"pto.shared.store","instructions":["TSTORE"],"requirements":["PTO-TSTORE-MEMORY-001"],"contracts":["pto.commit.fault"],"bounds":["a shared tile of one small shape, with no B.IOR and no capture of memory events"],"summary":"Each selected PE stores its own quarter, and only the partial store may select fewer than all"}
func QuartersAreStored(mask: bits(4), is_partial: boolean, has_dimensions: boolean)
begin
    Split(is_partial);
    Split(has_dimensions);
    StartSmall();
    var block = QuarteredBlock(mask);
    for n = 0 to 2 do block.has_dimension[[n]] = has_dimensions; end;
    let (shared, address, old) = (PlaceSharedTile(), _ProbedNibble.address, _Memory[[_ProbedNibble.address]]);
    StageSources(if is_partial then TRANSFER + 14 else TRANSFER + 1, 0, block);
    BindShared(0, mask);
    if SmallBlockCommits(block, is_partial || mask == '1111', TRUE) then
        let (row, byte) = (address DIVRM 16, address MOD 16);
        if row > 6 || byte > 7 || !SelectsRow(mask, row as integer {0..7}) then
            assert _Memory[[address]] == old;
        elsif SelectsRow(shared.initialized_mask, row as integer {0..7}) then
            assert _Memory[[address]] == ElementAt(shared.tile, At(row, byte DIVRM 4))[8 * (byte MOD 4) +: 8];
        end;
    end;
end;

// PTO-PROOF: {"id":"pto.shared.insert","instructions":["TMOV"],"requirements":["PTO-BSTART-TMOV-SHARED-001","PTO-B-IOS-SHARED-STATE-001"],"contracts":["pto.commit.fault"],"bounds":["tiles of one small shape"],"summary":"INSERT writes the selected quarters and publishes nothing, and PUBLISH needs every allocated quarter"}
func QuartersAreInserted(mask: bits(4), publishes: boolean, is_allocated: boolean, row: integer {0..6}, column: integer {0..1})
begin
    Split(publishes);
    Split(is_allocated);
    StartSmall();
    PlaceTile(0, TileDataType_U32, 7, 2, 4, 128);
    let (block, a, old) = (QuarteredBlock(mask), _Tiles[[0]], if is_allocated then PlaceSharedTile() else _SharedTiles[[SHARED_ID]]);
    let fits = IsZero(mask AND NOT old.allocation_mask) && (!publishes || (old.initialized_mask OR mask) == old.allocation_mask);
    StageSources(if publishes then TRANSFER + 10 else TRANSFER + 9, 1, block);
    BindShared(1, mask);
    if SmallBlockCommits(block, a.contents_defined && (fits || !is_allocated), TRUE) then
        AssertIsUpdated(old, mask, row, column, ElementAt(a, At(row, column)));
        assert _SharedTiles[[SHARED_ID]].published == (publishes || (is_allocated && old.published));
    end;
end;

// PTO-PROOF: {"id":"pto.shared.extract","instructions":["TMOV"],"requirements":["PTO-BSTART-TMOV-SHARED-001","PTO-B-IOS-SHARED-STATE-001"],"contracts":["pto.commit.fault"],"bounds":["tiles of one small shape"],"summary":"EXTRACT copies the selected quarters of any shared tile, and BROADCAST only all four of a published one"}
func QuartersAreExtracted(mask: bits(4), broadcasts: boolean, is_allocated: boolean, row: integer {0..6}, column: integer {0..1})
begin
    Split(broadcasts);
    Split(is_allocated);
    StartSmall();
    let (block, shared) = (QuarteredBlock(mask), if is_allocated then PlaceSharedTile() else _SharedTiles[[SHARED_ID]]);
    let is_whole = is_allocated && shared.published && shared.initialized_mask == '1111' && mask == '1111';
    StageBlock(if broadcasts then TRANSFER + 11 else TRANSFER + 12, 0, block);
    BindShared(0, mask);
    if SmallBlockCommits(block, is_whole || !broadcasts, TRUE) then
        let (at, after) = (At(row, column), _SharedTiles[[SHARED_ID]]);
        assert HasShape(SmallResult(), BlockShape(block)) && SmallResult().contents_defined == (mask == '1111');
        assert IsDefinedAt(SmallResult(), at) == SelectsRow(mask, row) && after.descriptor_valid == is_allocated;
        if is_allocated && SelectsRow(mask AND shared.initialized_mask, row) then
            assert ElementAt(SmallResult(), at) == ElementAt(shared.tile, at);
        end;
    end;
end;
