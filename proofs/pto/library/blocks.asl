// Tile blocks: their header, its defaults, and the state that it leaves.

// What BSTART selects: Mode and Function, or `TRANSFER` or `MATRIX` plus the Function.
type TileSelector of integer {0..0x21f};
constant TRANSFER = 0x100;
constant MATRIX = 0x200;

pure func IsTransfer(selector: TileSelector) => boolean
begin
    return selector IN {TRANSFER..MATRIX - 1};
end;

// TSTORE binds no destination.
pure func HasDestination(selector: TileSelector) => boolean
begin
    return selector != TRANSFER + 1;
end;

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

readonly func CapacityIsNotExceeded() => boolean
begin
    return TileCapacityInUse() + SharedTileCapacityInUse() <= UInt(_SystemRegisters.tile_capacity);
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

// Where a page gives no defaults, a dimension that is missing or zero is taken from this shape.
pure func ShapeOr(block: TileBlock, given: TileShape) => TileShape
begin
    var shape = given;
    if block.has_dimension[[0]] && block.dimensions[[0]] > 0 then shape.valid_columns = block.dimensions[[0]]; end;
    if block.has_dimension[[1]] && block.dimensions[[1]] > 0 then shape.valid_rows = block.dimensions[[1]]; end;
    if block.has_dimension[[2]] && block.dimensions[[2]] > 0 then shape.columns = block.dimensions[[2]]; end;
    shape.data_type = BlockType(block);
    return shape;
end;

pure func ShapeOf(tile: TileInfo) => TileShape
begin
    return TileShape {
        valid_rows = tile.valid_rows, valid_columns = tile.valid_columns, columns = tile.columns, data_type = tile.data_type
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

pure func SetsNothing(block: TileBlock) => boolean
begin
    return SetsOnlyPadding(block) && (!block.has_attributes || IsZero(block.attributes.pad_value));
end;

// B.DATR may give the destination a type of its own. With none, or the code for none, it has BSTART's.
pure func DestinationType(block: TileBlock) => TileDataType
begin
    let is_given = block.has_attributes && block.attributes.data_type != '11111';
    return if is_given then TypeOfCode(block.attributes.data_type) else BlockType(block);
end;

pure func RoundingOf(code: bits(3), default: NumericRoundingMode) => NumericRoundingMode
begin
    case UInt(code) of
        when 0 => return default;
        when 1 => return NumericRound_RNE;
        when 2 => return NumericRound_RTZ;
        when 3 => return NumericRound_RTM;
        when 4 => return NumericRound_RTP;
        when 5 => return NumericRound_RNA;
        when 6 => return NumericRound_RTO;
        when 7 => return NumericRound_RHB;
    end;
end;

pure func BlockControl(block: TileBlock, default: NumericRoundingMode) => NumericExecutionControl
begin
    return NumericExecutionControl {
        rounding_mode = RoundingOf(if block.has_attributes then block.attributes.rounding_mode else '000', default),
        saturating = block.has_attributes && block.attributes.saturating
    };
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

// One of the block's type, whatever its shape.
readonly func IsPart(tile: TileInfo, block: TileBlock) => boolean
begin
    return IsDefinedTile(tile) && tile.data_type == BlockType(block);
end;

// A source that has the destination's physical rows too.
readonly func IsMatchingSource(block: TileBlock, n: integer {0..2}) => boolean
begin
    let (tile, shape) = (BlockSource(block, n), BlockShape(block));
    return IsSource(tile, shape) && tile.rows == DestinationRows(block, shape);
end;

// The hand has a free register, and each PE of the mask has the bytes.
readonly func CanAllocate(block: TileBlock) => boolean
begin
    var free = FALSE;
    for n = 0 to 15 do free = free || !_Tiles[[16 * UInt(block.hand) + n]].allocated; end;
    return free && TileCapacityInUse() + SharedTileCapacityInUse() + ChargeFor(block.mask, BytesOfSize(block.size_code))
        <= UInt(_SystemRegisters.tile_capacity);
end;

// The shape fits the size, too.
readonly func HasRoom(block: TileBlock, shape: TileShape) => boolean
begin
    let rows = DestinationRows(block, shape);
    return rows > 0 && shape.valid_rows <= rows && shape.valid_columns <= shape.columns && CanAllocate(block);
end;

// With three sources, a second B.IOT has the third and the destination.
pure func DestinationSlot(sources: integer {0..3}) => integer {0..1}
begin
    return if sources == 3 then 1 else 0;
end;

// What BSTART records of its operation.
func StageOperation(selector: TileSelector)
begin
    (_BundleOperation.valid, _BundleOperation.selector_valid, _BundleOperation.selector) = (TRUE, TRUE, '000' :: selector[6:0]);
    _BundleOperation.mode_valid = selector < TRANSFER;
    _BundleOperation.mode = if selector < TRANSFER then selector[6:5] else '00';
    if selector < TRANSFER then
        (_BARG.block_type, _BundleOperation.operation_class) = (BundleKind_TileElement, BundleOperation_TileElement);
    elsif IsTransfer(selector) then
        (_BARG.block_type, _BundleOperation.operation_class) = (BundleKind_TileMemory, BundleOperation_TileMemory);
        // TMOV and GMOV are numbered among the transfers, but their blocks are of other kinds.
        if selector == TRANSFER + 2 then _BARG.block_type = BundleKind_TileElement; end;
        if selector == TRANSFER + 13 then _BARG.block_type = BundleKind_Standard; end;
    else
        (_BARG.block_type, _BundleOperation.operation_class) = (BundleKind_TileMatrix, BundleOperation_TileMatrix);
    end;
end;

// The state after the header's words, which `pto.tile.header` proves.
func StageBlock(selector: TileSelector, sources: integer {0..3}, block: TileBlock)
begin
    ClearBundleHeaderState();
    (_BundleActive, _BundleBodyActive) = (TRUE, FALSE);
    _BARG.transfer_type = BundleTransfer_Fallthrough;
    StageOperation(selector);
    // A product's block has a B.FPATR, and this one asks for no further step.
    _BundleFixedPointAttributes.valid = selector >= MATRIX;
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
        let writes = last && HasDestination(selector);
        _BundleTileBindings[[slot]] = BundleTileBinding {
            valid = TRUE, last = last, pe_mask = block.mask, destination_allocated_by_bundle = FALSE,
            destination_valid = writes, destination = if writes then UInt(block.hand) else 0,
            destination_hand = if writes then block.hand else '00', destination_size = if writes then block.size_code else 0,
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

pure func IsCubeLayoutCode(code: bits(5)) => boolean
begin
    return UInt(code) IN {21..26};
end;

// These leave out the blocks of three findings, in which the model departs from the pages.

// A B.DATR whose type is zero makes the destination FP64, whatever type BSTART gave.
func AssumeTypeIsKept(block: TileBlock, attributes_are_legal: boolean)
begin
    Assume(!block.has_attributes || !attributes_are_legal || BlockType(block) == TileDataType_FP64);
end;

// A CUBE layout raises a fault that the pages do not give.
func AssumeNoCubeLayout(block: TileBlock)
begin
    Assume(!block.has_attributes || !IsCubeLayoutCode(block.attributes.data_layout));
end;

// The element-wise operations take every arithmetic type, listed or not.
func AssumeUndisputed(block: TileBlock, is_listed: boolean)
begin
    Assume(is_listed || !IsArithmeticType(BlockType(block)));
    AssumeTypeIsKept(block, SetsOnlyPadding(block));
    AssumeNoCubeLayout(block);
end;

// The bound of the proofs about operations that take other layouts too.
func AssumeRowMajor(block: TileBlock, sources: integer {0..3})
begin
    Assume(!block.has_attributes || IsZero(block.attributes.data_layout));
    for n = 0 to sources - 1 do
        Assume(BlockSource(block, n).layout == TileLayout_RowMajor && BlockSource(block, n).storage_kind == TileStorage_Numeric);
    end;
end;
