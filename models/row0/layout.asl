// A strip of tiles in a DRAM bank, and where row 0 of each tile lies.

// NDF-BEGIN: PTO-ROW0-FACES-001
// ndf: kind=contract level=L1 layer=tile status=accepted
// A tile of 32 x 32 bf16 elements MUST be stored as four row-major faces of 16 x 16, themselves in
// row-major order. Each of its 1,024 positions MUST hold exactly one element.
// NDF-END: PTO-ROW0-FACES-001

// NDF-BEGIN: PTO-ROW0-CHUNKS-001
// ndf: kind=contract level=L1 layer=tile status=accepted
// In a strip of at most 2,097,152 tiles, the two 32-byte chunks of a tile MUST hold its row 0 in
// order, and nothing else. Chunks MUST NOT overlap or leave the strip, even when read as 64 bytes.
// NDF-END: PTO-ROW0-CHUNKS-001

constant ROW0_TILE_BYTES = 2048;
constant ROW0_FACE_BYTES = 512;
constant ROW0_CHUNK_BYTES = 32;

type Row0Word of integer {0..2^32 - 1};
type Row0Chunk of integer {0..1};
type Row0Coordinate of integer {0..31};

// The position of an element in its tile, counted in elements.
pure func Row0FaceIndex(row: Row0Coordinate, column: Row0Coordinate) => integer
begin
    let face = 2 * (row DIVRM 16) + column DIVRM 16;
    return 256 * face + 16 * (row MOD 16) + column MOD 16;
end;

// Computed in 32 bits.
pure func Row0ChunkOffset(tile_index: Row0Word, chunk: Row0Chunk) => Row0Word
begin
    let tiles: integer = tile_index;
    return ((tiles * ROW0_TILE_BYTES + chunk * ROW0_FACE_BYTES) MOD 2^32) as Row0Word;
end;

// Computed in 64 bits, which the sum never fills.
pure func Row0ChunkAddress(base_address: Row0Word, tile_index: Row0Word, chunk: Row0Chunk) => integer
begin
    let base: integer = base_address;
    return base + Row0ChunkOffset(tile_index, chunk);
end;
