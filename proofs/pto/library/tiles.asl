// Tiles: their shape, and their elements.

type Coordinate of integer {0..65535};
type Position of record {row: Coordinate, column: Coordinate};

// Like every global it has any value, and nothing writes it. So what a proof or a contract says of
// the element here, it says of every element, and both speak of the same one.
var _Probe: Position;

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

// An element's carrier, as an instruction reads it.
readonly func ElementAt(tile: TileInfo, at: Position) => Word
begin
    return TileReadLogicalElement(tile, TileLogicalLinearIndex(tile, at.row, at.column));
end;

readonly func IsDefinedAt(tile: TileInfo, at: Position) => boolean
begin
    return TileLogicalElementDefined(tile, TileLogicalLinearIndex(tile, at.row, at.column));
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

readonly func HasValidEncodings(tile: TileInfo) => boolean
begin
    for row = 0 to tile.valid_rows - 1 do
        for column = 0 to tile.valid_columns - 1 do
            if !IsValidEncoding(ElementAt(tile, At(row, column)), tile.data_type) then return FALSE; end;
        end;
    end;
    return TRUE;
end;

readonly func HasNoZero(tile: TileInfo) => boolean
begin
    for row = 0 to tile.valid_rows - 1 do
        for column = 0 to tile.valid_columns - 1 do
            if IsZero(ElementBits(ElementAt(tile, At(row, column)), tile.data_type)) then return FALSE; end;
        end;
    end;
    return TRUE;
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
func SplitByStorage(tile: TileInfo)
begin
    Split(TileUsesPackedCarrierRepresentation(tile));
    if TileUsesPackedCarrierRepresentation(tile) then
        Split(TileElementBits(tile.data_type));
        assert TileElementBits(tile.data_type) <= 8;
    end;
end;

func SplitByStorage(tile: TileInfo, other: TileInfo)
begin
    Split(TileUsesPackedCarrierRepresentation(other));
    SplitByStorage(tile);
    if !TileUsesPackedCarrierRepresentation(tile) then SplitByStorage(other); end;
end;

// An invariant of the state: a carrier whose element is zero has no other bits set.
readonly func ZerosAreWhole(tile: TileInfo) => boolean
begin
    for row = 0 to tile.valid_rows - 1 do
        for column = 0 to tile.valid_columns - 1 do
            let carrier = ElementAt(tile, At(row, column));
            if IsZero(ElementBits(carrier, tile.data_type)) && !IsZero(carrier) then return FALSE; end;
        end;
    end;
    return TRUE;
end;
