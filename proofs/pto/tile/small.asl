// Tiles of one small shape, for the operations whose loops have no summary that the solver gets through.
// The shapes and registers are fixed, and the elements, memory and the rest of the state are any.

constant FP64_CODE = '00000';
constant FP32_CODE = '00001';
constant FP16_CODE = '00100';
constant E4M3_CODE = '00111';
constant S32_CODE = '10001';
constant S8_CODE = '10011';
constant U64_CODE = '11000';
constant U32_CODE = '11001';
constant U16_CODE = '11010';
constant U8_CODE = '11011';

// No tile is allocated, and memory events are not captured.
func StartSmall()
begin
    for n = 0 to PTO_TILE_REGISTER_COUNT - 1 do _Tiles[[n]].allocated = FALSE; end;
    for n = 0 to PTO_SHARED_TILE_COUNT - 1 do _SharedTiles[[n]].descriptor_valid = FALSE; end;
    (_SystemRegisters.tile_capacity, _MemoryEventCaptureEnabled) = (262144[63:0], FALSE);
end;

// The elements are those of `given`. Each is defined, but the tile may or may not be marked as defined.
pure func SmallTile(given: TileInfo, data_type: TileDataType, valid_rows: Coordinate, valid_columns: Coordinate,
                    columns: Coordinate, bytes: integer {128..2048}) => TileInfo
begin
    var tile = TileOf(Grid {
        payload = given.payload, bytes = bytes, rows = RowsOfCapacity(bytes, columns, data_type), columns = columns,
        valid_rows = valid_rows, valid_columns = valid_columns, data_type = data_type
    });
    (tile.location, tile.contents_defined) = (TileLocation_Any, given.contents_defined);
    tile.defined_elements = Ones{PTO_MODEL_TILE_ELEMENTS};
    tile.defined_valid_elements = (valid_rows * valid_columns) as integer {0..524288};
    return tile;
end;

func PlaceTile(register: TileIndex, data_type: TileDataType, valid_rows: Coordinate, valid_columns: Coordinate,
               columns: Coordinate, bytes: integer {128..2048})
begin
    _Tiles[[register]] = SmallTile(_Tiles[[register]], data_type, valid_rows, valid_columns, columns, bytes);
    _TileAllocationMasks[[register]] = '1111';
end;

// Its sources are the first registers, and its destination has 128 bytes in the second hand.
pure func BlockOver(type_code: bits(5), valid_rows: Coordinate, valid_columns: Coordinate, columns: Coordinate) => TileBlock
begin
    var block: TileBlock;
    (block.type_code, block.mask, block.hand) = (type_code, '1111', '01');
    for n = 0 to 2 do (block.sources[[n]], block.has_dimension[[n]]) = (n, TRUE); end;
    (block.dimensions[[0]], block.dimensions[[1]], block.dimensions[[2]]) = (valid_columns, valid_rows, columns);
    return block;
end;

// The same, with a B.IOR that names so many registers.
pure func WithScalars(given: TileBlock, count: integer {1..2}) => TileBlock
begin
    var block = given;
    (block.has_scalars, block.scalars[[0]], block.scalars[[1]]) = (TRUE, 2, if count == 2 then 3 else 0);
    return block;
end;

// For a block whose B.IOT name only sources.
func StageSources(selector: TileSelector, sources: integer {0..3}, block: TileBlock)
begin
    StageBlock(selector, sources, block);
    var binding = _BundleTileBindings[[DestinationSlot(sources)]];
    (binding.destination_valid, binding.destination, binding.destination_hand, binding.destination_size) = (FALSE, 0, '00', 0);
    binding.valid = sources > 0;
    _BundleTileBindings[[DestinationSlot(sources)]] = binding;
end;

// Ends the staged block, which is illegal. It may lack room as well, and then either fault is right.
func AssertIsRejected(block: TileBlock)
begin
    - = Stops(block, NeedsOf(FALSE, FALSE));
end;

// The first free register of the second hand.
constant SMALL_RESULT = 16;

// Ends the staged block, which commits exactly if it is legal and can reach its addresses. A commit changes no
// source and no scalar register. That a rejection only traps is `pto.rejection.*`.
func SmallBlockCommits(block: TileBlock, legal: boolean, access: boolean) => boolean
begin
    Assume(ProgramCounterIsAligned() && IsHeader(block));
    _CommitIsDue = legal && access;
    Split(_CommitIsDue);
    let (before, pc) = (Snapshot(), _PC);
    let committed = ExecutePTOInstruction(Zeros{64} + 1, 32) == PTOInstruction_Executed;
    assert committed == _CommitIsDue;
    Cover(committed);
    if !_CommitIsDue then
        assert (if legal then IsDataFault(_LastFault) else _LastFault == Fault_TileLegality) && !_Tiles[[SMALL_RESULT]].allocated;
        return FALSE;
    end;
    assert !_BundleActive && _PC == pc + 4 && _LastFault == Fault_None;
    let (a, b, c, registers, after) = (_Tiles[[0]], _Tiles[[1]], _Tiles[[2]], _PEGPRs, Snapshot());
    Restore(before);
    (_Tiles[[0]], _Tiles[[1]], _Tiles[[2]], _PEGPRs) = (a, b, c, registers);
    AssertUnchanged(before);
    Restore(after);
    return TRUE;
end;

// The same for a block with one destination, which is then a defined tile of this shape.
func GivesSmallTile(selector: TileSelector, sources: integer {1..3}, block: TileBlock, shape: TileShape, legal: boolean,
                    access: boolean) => boolean
begin
    StageBlock(selector, sources, block);
    if !SmallBlockCommits(block, legal, access) then return FALSE; end;
    assert IsRowMajorTile(SmallResult()) && HasShape(SmallResult(), shape) && IsMarkedDefined(SmallResult());
    return TRUE;
end;

readonly func SmallResult() => TileInfo
begin
    return _Tiles[[SMALL_RESULT]];
end;
