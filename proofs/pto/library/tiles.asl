// Tiles: their shape, and their elements.

type Coordinate of integer {0..65535};
type Position of record {row: Coordinate, column: Coordinate};

// Like every global it has any value, and nothing writes it. So what a proof or a contract says of
// the element here, it says of every element, and both speak of the same one.
var _Probe: Position;

pure func IsColumnCount(columns: Coordinate) => boolean
begin
    return columns IN {1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 8192, 16384, 32768};
end;

// The physical rows that a capacity gives, or 0 if the columns are no power of two or do not fit it.
pure func RowsOfCapacity(bytes: integer {0..262144}, columns: Coordinate, data_type: TileDataType) => Coordinate
begin
    for power = 0 to 15 do
        let row_bits = 2 ^ power * TypeWidth(data_type);
        if columns == 2 ^ power && (8 * bytes) MOD row_bits == 0 && (8 * bytes) DIVRM row_bits <= 65535 then
            return ((8 * bytes) DIVRM row_bits) as Coordinate;
        end;
    end;
    return 0;
end;

// A numeric tile whose descriptor is consistent: whole cells of 128 bytes, filled by its shape.
pure func IsWellFormedTile(tile: TileInfo) => boolean
begin
    return tile.allocated && tile.storage_kind == TileStorage_Numeric
        && tile.capacity_bytes IN {128..65536} && tile.capacity_bytes MOD 128 == 0
        && tile.rows > 0 && tile.rows == RowsOfCapacity(tile.capacity_bytes, tile.columns, tile.data_type)
        && tile.valid_rows <= tile.rows && tile.valid_columns <= tile.columns;
end;

pure func IsRowMajorTile(tile: TileInfo) => boolean
begin
    return IsWellFormedTile(tile) && tile.layout == TileLayout_RowMajor;
end;

readonly func IsCapacity(bytes: integer {0..262144}) => boolean
begin
    return bytes IN {128..65536} && bytes MOD 128 == 0 && bytes <= UInt(_SystemRegisters.tile_capacity);
end;

readonly func IsConfigured(tile: TileInfo) => boolean
begin
    return IsRowMajorTile(tile) && tile.capacity_bytes <= UInt(_SystemRegisters.tile_capacity);
end;

readonly func IsDefinedTile(tile: TileInfo) => boolean
begin
    return IsConfigured(tile) && tile.contents_defined;
end;

pure func HasSameShape(a: TileInfo, b: TileInfo) => boolean
begin
    return a.rows == b.rows && a.columns == b.columns && a.valid_rows == b.valid_rows
        && a.valid_columns == b.valid_columns;
end;

// Everything but the elements and their definedness.
pure func HasSameDescriptor(a: TileInfo, b: TileInfo) => boolean
begin
    return HasSameShape(a, b) && a.allocated == b.allocated && a.storage_kind == b.storage_kind
        && a.capacity_bytes == b.capacity_bytes && a.data_type == b.data_type && a.layout == b.layout
        && a.location == b.location && a.cube_k_repeat == b.cube_k_repeat && a.cube_n_repeat == b.cube_n_repeat
        && a.cube_cell_count == b.cube_cell_count && a.cube_storage_bytes == b.cube_storage_bytes;
end;

pure func IsInTile(tile: TileInfo, at: Position) => boolean
begin
    return at.row < tile.rows && at.column < tile.columns;
end;

pure func IsInValidRegion(tile: TileInfo, at: Position) => boolean
begin
    return at.row < tile.valid_rows && at.column < tile.valid_columns;
end;

pure func At(row: integer, column: integer) => Position
begin
    return Position {row = row as Coordinate, column = column as Coordinate};
end;

// A row-major tile's elements, and what it takes to find them. Allocating another tile leaves
// these as they are, so a contract that hides a function of them holds across the allocation.
type Grid of record {
    payload: TilePayload,
    bytes: integer {0..262144},
    rows: Coordinate,
    columns: Coordinate,
    valid_rows: Coordinate,
    valid_columns: Coordinate,
    data_type: TileDataType
};

pure func GridOf(tile: TileInfo) => Grid
begin
    return Grid {
        payload = tile.payload, bytes = tile.capacity_bytes, rows = tile.rows, columns = tile.columns,
        valid_rows = tile.valid_rows, valid_columns = tile.valid_columns, data_type = tile.data_type
    };
end;

pure func TileOf(grid: Grid) => TileInfo
begin
    var tile: TileInfo;
    (tile.allocated, tile.storage_kind, tile.layout) = (TRUE, TileStorage_Numeric, TileLayout_RowMajor);
    (tile.payload, tile.capacity_bytes, tile.data_type) = (grid.payload, grid.bytes, grid.data_type);
    (tile.rows, tile.columns, tile.valid_rows, tile.valid_columns) = (grid.rows, grid.columns, grid.valid_rows, grid.valid_columns);
    return tile;
end;

pure func RowMajorPlace(at: Position, rows: Coordinate, columns: Coordinate) => PackedTileElementIndex
begin
    assert at.row < rows && at.column < columns;
    return (at.row * columns + at.column) as PackedTileElementIndex;
end;

// An element's carrier, as an instruction reads it.
readonly func GridElement(grid: Grid, at: Position) => Word
begin
    return TileReadLogicalElement(TileOf(grid), RowMajorPlace(at, grid.rows, grid.columns));
end;

readonly func ElementAt(tile: TileInfo, at: Position) => Word
begin
    return GridElement(GridOf(tile), at);
end;

readonly func IsDefinedAt(tile: TileInfo, at: Position) => boolean
begin
    return TileLogicalElementDefined(tile, RowMajorPlace(at, tile.rows, tile.columns));
end;

// The model keeps several elements in one carrier if they are 4 bits wide or very many.
pure func IsPacked(tile: TileInfo) => boolean
begin
    return TypeWidth(tile.data_type) == 4 || tile.rows * tile.columns > 32768;
end;

// What is read back after a carrier is written.
pure func AsStored(tile: TileInfo, carrier: Word) => Word
begin
    return if IsPacked(tile) then ElementBits(carrier, tile.data_type) else carrier;
end;

readonly func HoldsAt(tile: TileInfo, at: Position, carrier: Word) => boolean
begin
    return IsDefinedAt(tile, at) && ElementAt(tile, at) == AsStored(tile, carrier);
end;

type ElementTest of enumeration {ElementTest_Encoding, ElementTest_NonzeroCarrier, ElementTest_NonzeroBits};

readonly func EveryElementPasses(grid: Grid, test: ElementTest) => boolean
begin
    for row = 0 to grid.valid_rows - 1 do
        for column = 0 to grid.valid_columns - 1 do
            let carrier = GridElement(grid, At(row, column));
            if test == ElementTest_Encoding && !IsValidEncoding(carrier, grid.data_type) then return FALSE; end;
            if test == ElementTest_NonzeroCarrier && IsZero(carrier) then return FALSE; end;
            if test == ElementTest_NonzeroBits && IsZero(ElementBits(carrier, grid.data_type)) then return FALSE; end;
        end;
    end;
    return TRUE;
end;

readonly func HasValidEncodings(tile: TileInfo) => boolean
begin
    return !(tile.data_type IN {TileDataType_TF32, TileDataType_HF32, TileDataType_E3M2, TileDataType_E2M3})
        || EveryElementPasses(GridOf(tile), ElementTest_Encoding);
end;

readonly func HasNoZero(tile: TileInfo) => boolean
begin
    return EveryElementPasses(GridOf(tile), ElementTest_NonzeroBits);
end;

readonly func HasNoZeroCarrier(tile: TileInfo) => boolean
begin
    return EveryElementPasses(GridOf(tile), ElementTest_NonzeroCarrier);
end;

// Null padding is undefined, and the three others are defined.
readonly func IsPaddedAt(tile: TileInfo, at: Position, pad: TilePadValue) => boolean
begin
    if !IsInTile(tile, at) || IsInValidRegion(tile, at) then return TRUE; end;
    if pad == TilePad_Null then return !IsDefinedAt(tile, at); end;
    return HoldsAt(tile, at, TilePadValueForDataType(pad, tile.data_type));
end;

pure func IsMarkedDefined(tile: TileInfo) => boolean
begin
    return tile.contents_defined && tile.defined_valid_elements == tile.valid_rows * tile.valid_columns;
end;

// For a contract on a loop over elements: one case for each way to store them.
// Elements of 16 bits or more are never packed, and those below `narrowest` must have been ruled out.
func SplitByStorage(tile: TileInfo, narrowest: integer {4, 8})
begin
    Split(PackedTileDataTypeIsFourBit(tile.data_type));
    Split(TileUsesPackedCarrierRepresentation(tile));
    if TileUsesPackedCarrierRepresentation(tile) then
        Split(TileElementBits(tile.data_type));
        assert TileElementBits(tile.data_type) IN {narrowest..8};
    end;
end;

func SplitByStorage(tile: TileInfo, other: TileInfo)
begin
    SplitByStorage(tile, 4);
    SplitByStorage(other, 4);
end;

// Where a contract's other assumptions imply this, saying so spares its proof the packed cases.
func AssumeIsUnpacked(tile: TileInfo)
begin
    Assume(!TileUsesPackedCarrierRepresentation(tile));
end;

// An invariant of the state: where an element is zero, so is its whole carrier.
readonly func ZerosAreWhole(tile: TileInfo) => boolean
begin
    return HasNoZero(tile) == HasNoZeroCarrier(tile);
end;

// An invariant of the state: no block allocates a tile without a valid element.
pure func HasValidRegion(tile: TileInfo) => boolean
begin
    return tile.allocated ==> (tile.valid_rows > 0 && tile.valid_columns > 0);
end;
