// The words in which the proofs of this suite speak of a strip.

// Up to here the 32-bit offset is exact: see row0.offset.exact.
constant ROW0_MOST_TILES = 2097152;

type Row0TileCount of integer {0..ROW0_MOST_TILES};
type Row0TileNumber of integer {0..ROW0_MOST_TILES - 1};
// The two bytes of an element.
type Row0Half of integer {0..1};
type Row0BankAddress of integer {0..2^33 - 1};

// Where the layout puts an element, without any wrap.
pure func StripAddress(base: integer, tile: integer, row: Row0Coordinate, column: Row0Coordinate) => integer
begin
    return base + 2048 * tile + 2 * Row0FaceIndex(row, column);
end;

// Where the host keeps an element of row 0.
pure func BufferAddress(tile: integer, column: integer) => integer
begin
    return 2 * (32 * tile + column);
end;

// Whether a byte of the bank belongs to row 0 of one of the first `tiles` tiles: see row0.chunks.row.
pure func IsInRowZero(address: integer, base: integer, tiles: integer) => boolean
begin
    let offset = address - base;
    return 0 <= offset && offset < 2048 * tiles && (offset MOD 2048) IN {0..31, 512..543};
end;

// The accessor lasts for two transfers a tile.
readonly func AccessorWorksFor(tiles: integer) => boolean
begin
    return _Row0TransfersLeft >= 2 * tiles;
end;
