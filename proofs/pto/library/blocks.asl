// Tile blocks: their header, and what it is for one to commit or to be rejected.

// The fields of the commands in a block's header. B.DATR, each B.DIM and B.IOR may be left out.
type TileBlock of record {
    type_code: bits(5),
    has_attributes: boolean,
    attributes: BundleDataAttributes,
    has_dimension: array [[3]] of boolean,
    dimensions: array [[3]] of Coordinate,
    sources: array [[3]] of TileIndex,
    hand: bits(2),
    size_code: integer {1..10},
    mask: bits(4),
    has_scalars: boolean,
    scalars: array [[3]] of GPRIndex,
    scalar_destination: GPRIndex
};

type TileShape of record {valid_rows: Coordinate, valid_columns: Coordinate, columns: Coordinate, data_type: TileDataType};

// What the proofs assume of the state.
readonly func CapacityRegisterIsInRange() => boolean
begin
    return UInt(_SystemRegisters.tile_capacity) <= PTO_MODEL_MAX_TILE_CAPACITY_BYTES;
end;

readonly func ProgramCounterIsAligned() => boolean
begin
    return _PC[0] == '0';
end;

pure func BlockType(block: TileBlock) => TileDataType
begin
    return TypeOfCode(block.type_code);
end;

// LB0 gives the valid columns. Without LB1 there is one valid row, and without LB2 no further column.
pure func BlockShape(block: TileBlock) => TileShape
begin
    return TileShape {
        valid_columns = block.dimensions[[0]],
        valid_rows = if block.has_dimension[[1]] then block.dimensions[[1]] else 1,
        columns = if block.has_dimension[[2]] then block.dimensions[[2]] else block.dimensions[[0]],
        data_type = BlockType(block)
    };
end;

pure func HasDimensions(block: TileBlock) => boolean
begin
    let shape = BlockShape(block);
    return block.has_dimension[[0]] && shape.valid_columns > 0 && shape.valid_rows > 0 && shape.columns > 0;
end;

pure func BlockPadding(block: TileBlock) => TilePadValue
begin
    if !block.has_attributes then return TilePad_Null; end;
    case block.attributes.pad_value of
        when '00' => return TilePad_Zero;
        when '01' => return TilePad_Max;
        when '10' => return TilePad_Min;
        when '11' => return TilePad_Null;
    end;
end;

pure func SetsOnlyPadding(block: TileBlock) => boolean
begin
    let fields = block.attributes;
    return !block.has_attributes
        || (IsZero(fields.data_type :: fields.data_layout :: fields.comparison_mode :: fields.rounding_mode)
            && !fields.saturating && !fields.canonicalize);
end;

// B.IOR names no more than so many registers, and no destination.
pure func TakesScalars(block: TileBlock, count: integer {0..3}) => boolean
begin
    var unused = block.scalar_destination == 0;
    for n = count to 2 do unused = unused && block.scalars[[n]] == 0; end;
    return !block.has_scalars || (count > 0 && unused);
end;

readonly func BlockScalar(block: TileBlock, n: integer {0..2}) => Word
begin
    return if block.has_scalars then ReadGPR(block.scalars[[n]]) else Zeros{64};
end;

readonly func BlockSource(block: TileBlock, n: integer {0..2}) => TileInfo
begin
    return _Tiles[[block.sources[[n]]]];
end;

// Size code 1 is one cell of 128 bytes, and each further code doubles it.
pure func BytesOfSize(size_code: integer {1..12}) => integer {128..262144}
begin
    return (64 * 2 ^ size_code) as integer {128..262144};
end;

// Each PE of the mask takes the bytes.
pure func ChargeFor(mask: bits(4), bytes: integer) => integer
begin
    return BitCount(mask) * bytes;
end;

pure func DestinationRows(block: TileBlock, shape: TileShape) => Coordinate
begin
    return RowsOfCapacity(BytesOfSize(block.size_code), shape.columns, shape.data_type);
end;

pure func HasShape(tile: TileInfo, shape: TileShape) => boolean
begin
    return tile.valid_rows == shape.valid_rows && tile.valid_columns == shape.valid_columns
        && tile.columns == shape.columns && tile.data_type == shape.data_type;
end;

// A completely defined row-major tile of this shape.
readonly func IsSource(tile: TileInfo, shape: TileShape) => boolean
begin
    return IsDefinedTile(tile) && HasShape(tile, shape);
end;

// One that has the destination's physical rows too.
readonly func IsMatchingSource(block: TileBlock, n: integer {0..2}) => boolean
begin
    let (tile, shape) = (BlockSource(block, n), BlockShape(block));
    return IsSource(tile, shape) && tile.rows == DestinationRows(block, shape);
end;

// The shape fits the size, the hand has a free register, and each PE of the mask has the bytes.
readonly func HasRoom(block: TileBlock, shape: TileShape) => boolean
begin
    var free = FALSE;
    for n = 0 to 15 do free = free || !_Tiles[[16 * UInt(block.hand) + n]].allocated; end;
    let rows = DestinationRows(block, shape);
    return free && rows > 0 && shape.valid_rows <= rows && shape.valid_columns <= shape.columns
        && TileCapacityInUse() + SharedTileCapacityInUse() + ChargeFor(block.mask, BytesOfSize(block.size_code))
            <= UInt(_SystemRegisters.tile_capacity);
end;

// With three sources, a second B.IOT has the third and the destination.
pure func DestinationSlot(sources: integer {0..3}) => integer {0..1}
begin
    return if sources == 3 then 1 else 0;
end;

// The state after the header's words, which `pto.tile.header` proves. `selector` is Mode and Function.
func StageBlock(selector: integer {0..127}, sources: integer {0..3}, block: TileBlock)
begin
    ClearBundleHeaderState();
    (_BundleActive, _BundleBodyActive) = (TRUE, FALSE);
    (_BARG.block_type, _BARG.transfer_type) = (BundleKind_TileElement, BundleTransfer_Fallthrough);
    _BundleOperation.valid = TRUE;
    _BundleOperation.operation_class = BundleOperation_TileElement;
    (_BundleOperation.selector_valid, _BundleOperation.selector) = (TRUE, selector[9:0]);
    (_BundleOperation.mode_valid, _BundleOperation.mode) = (TRUE, selector[6:5]);
    (_BundleOperation.data_type_valid, _BundleOperation.data_type) = (TRUE, block.type_code);
    _BundleDataAttributes.data_type = block.type_code;
    if block.has_attributes then
        (_BundleDataAttributesPresent, _BundleDataAttributes) = (TRUE, block.attributes);
        _BundleDataAttributes.data_type_present = TRUE;
    end;
    for n = 0 to 2 do
        _BundleDimensionPresent[[n]] = block.has_dimension[[n]];
        _BundleDimensions[[n]] = (if block.has_dimension[[n]] then block.dimensions[[n]] else 0)[63:0];
    end;
    _BundleScalarBindings[[0]] = BundleScalarBinding {
        valid = block.has_scalars, destination = block.scalar_destination, source_count = 3,
        source0 = block.scalars[[0]], source1 = block.scalars[[1]], source2 = block.scalars[[2]]
    };
    for slot = 0 to DestinationSlot(sources) do
        let last = slot == DestinationSlot(sources);
        _BundleTileBindings[[slot]] = BundleTileBinding {
            valid = TRUE, last = last, pe_mask = block.mask, destination_allocated_by_bundle = FALSE,
            destination_valid = last, destination = if last then UInt(block.hand) else 0,
            destination_hand = if last then block.hand else '00', destination_size = if last then block.size_code else 0,
            source0_valid = sources > 2 * slot, source0 = if sources > 2 * slot then block.sources[[2 * slot]] else 0,
            source1_valid = sources > 2 * slot + 1, source1 = if sources > 2 * slot + 1 then block.sources[[1]] else 0
        };
    end;
end;

// What the header's commands accept. With a mask of zero B.IOT binds nothing: see `pto.tile.no-pe`.
pure func IsHeader(block: TileBlock) => boolean
begin
    let fields = block.attributes;
    return IsTypeCode(block.type_code) && block.mask != '0000' && UInt(fields.comparison_mode) <= 5
        && (IsTypeCode(fields.data_type) || fields.data_type == '11111')
        && UInt(fields.data_layout) IN {0, 1, 3, 4, 6, 8, 9, 17, 18, 20..28, 30};
end;

// Whether the words promise that the block commits. The contracts on raising a fault and on the
// operations require it to be false and true, so that no proof follows a run into the wrong one.
var _CommitIsDue: boolean;

readonly func HasTrapped(ring: AccessControlRing, pc: Word, core_state: Word) => boolean
begin
    let handler = HandlingRing(ring);
    return _CurrentACR == handler && _TrapContexts[[handler]].valid && _TrapContexts[[handler]].tpc == pc
        && _SystemRegisters.core_state[63:4] == core_state[63:4];
end;

// Ends a staged block with BSTOP, which must commit it exactly if it is legal and has room.
//
// A rejection raises the legality fault, or for want of room the allocation fault, and leaves every
// tile that was allocated as it was. A commit allocates one tile of this shape in the block's hand,
// defines its valid region, pads the rest, may raise status flags, and changes nothing else.
func Commits(selector: integer {0..127}, sources: integer {0..3}, block: TileBlock, shape: TileShape,
             legal: boolean) => boolean
begin
    Assume(CapacityRegisterIsInRange() && ProgramCounterIsAligned() && IsHeader(block));
    let (room, tiles, slot) = (HasRoom(block, shape), _Tiles, DestinationSlot(sources));
    let (masks, feature_maps) = (_TileAllocationMasks, _TileFeatureMapDescriptors);
    let due = legal && room;
    Split(due);
    _CommitIsDue = due;
    ClearBundleHeaderState();
    let idle = Snapshot();
    StageBlock(selector, sources, block);
    let staged = Snapshot();
    let (start, cycle, core_state) = (BeforeTrap(), _SystemRegisters.cycle, _SystemRegisters.core_state);
    let committed = ExecutePTOInstruction(Zeros{64} + 1, 32) == PTOInstruction_Executed;
    assert committed == due && _SystemRegisters.cycle == cycle + 1;
    if !due then
        let is_illegal = _LastFault == Fault_TileLegality || (_LastFault == Fault_BundleControl && block.has_scalars);
        assert (is_illegal && !legal) || (_LastFault == Fault_TileAllocation && !room);
        Cover(!legal);
        assert _FaultAddress == start.pc && HasTrapped(start.ring, start.pc, core_state);
        // Each free register is still free, though its descriptor may have been cleared.
        let n = ARBITRARY: TileIndex;
        let (tile, mask, feature_map) = (_Tiles[[n]], _TileAllocationMasks[[n]], _TileFeatureMapDescriptors[[n]]);
        assert tile.allocated == tiles[[n]].allocated;
        (_Tiles, _TileAllocationMasks, _TileFeatureMapDescriptors) = (tiles, masks, feature_maps);
        if tile.allocated then
            (_Tiles[[n]], _TileAllocationMasks[[n]], _TileFeatureMapDescriptors[[n]]) = (tile, mask, feature_map);
        end;
        AssertUnchanged(staged, _SystemRegisters.cycle, _SystemRegisters.core_state, _PC, _CurrentACR, _LastFault,
                        _FaultAddress, _TrapContexts, _ExtendedSystemRegisters, _ACRTrapAsynchronous,
                        _ACRTrapArgumentValid, _ACRTrapArgument0, _ACRTrapCause, _ACRTrapNumber);
        return FALSE;
    end;
    let register = _BundleTileBindings[[slot]].destination;
    var is_no_source = TRUE;
    for n = 0 to sources - 1 do is_no_source = is_no_source && block.sources[[n]] != register; end;
    // With this known, the solver sees that allocating the destination left the sources' terms alone.
    Split(is_no_source);
    assert is_no_source;
    let result = _Tiles[[register]];
    assert register DIVRM 16 == UInt(block.hand) && !tiles[[register]].allocated;
    assert IsRowMajorTile(result) && HasShape(result, shape) && result.capacity_bytes == BytesOfSize(block.size_code);
    assert _TileAllocationMasks[[register]] == block.mask && !_TileFeatureMapDescriptors[[register]].valid;
    assert IsMarkedDefined(result) && IsPaddedAt(result, _Probe, BlockPadding(block));
    assert !_BundleActive && _PC == start.pc + 4 && _LastFault == Fault_None && OnlyRaisesFlags(core_state);
    assert !_BundleTileBindings[[0]].valid && !_BundleTileBindings[[1]].valid && !_BundleScalarBindings[[0]].valid;
    AssertUnchanged(idle, _Tiles[[register]], _TileAllocationMasks[[register]], _TileFeatureMapDescriptors[[register]],
                    _SystemRegisters.cycle, _SystemRegisters.core_state, _PC, _BPC, _LastFault, _FaultAddress,
                    _BundleActive, _BundleBodyActive, _BARG, _BundleSequentialPC, _FrameStackReturnTarget,
                    _BundleTileBindings[[0]], _BundleTileBindings[[1]], _BundleScalarBindings[[0]]);
    return TRUE;
end;

// The tile that the block has just committed.
readonly func Committed(sources: integer {0..3}) => TileInfo
begin
    return _Tiles[[_BundleTileBindings[[DestinationSlot(sources)]].destination]];
end;

// Whether the probe is a valid element of the tile that was committed. Some run must get this far.
readonly func ProbesResult(sources: integer {0..3}) => boolean
begin
    Cover(IsInValidRegion(Committed(sources), _Probe));
    return IsInValidRegion(Committed(sources), _Probe);
end;

pure func IsCubeLayoutCode(code: bits(5)) => boolean
begin
    return UInt(code) IN {21..26};
end;

// Leaves out the blocks of three findings, in which the model departs from every page: those with an
// arithmetic type that the page does not list, with a padding for any type but FP64, or with a CUBE layout.
func AssumeUndisputed(block: TileBlock, is_listed: boolean)
begin
    Assume(is_listed || !IsArithmeticType(BlockType(block)));
    Assume(!block.has_attributes || !SetsOnlyPadding(block) || BlockType(block) == TileDataType_FP64);
    Assume(!block.has_attributes || !IsCubeLayoutCode(block.attributes.data_layout));
end;
