// The faces of a tile, and the two chunks of its row 0.

// PTO-PROOF: {"id":"row0.faces.order","requirements":["PTO-ROW0-FACES-001"],"summary":"A tile is four row-major 16 x 16 faces, in row-major order","picture":{"kind":"bytes","size":"2048","marks":{"element":"(2 * index, 2)"}}}
func FacesAreRowMajor(row: Row0Coordinate, column: Row0Coordinate)
begin
    let index = Row0FaceIndex(row, column);
    let (face, position) = (index DIVRM 256, index MOD 256);
    assert face DIVRM 2 == row DIVRM 16 && face MOD 2 == column DIVRM 16;
    assert position DIVRM 16 == row MOD 16 && position MOD 16 == column MOD 16;
end;

// PTO-PROOF: {"id":"row0.faces.injective","requirements":["PTO-ROW0-FACES-001"],"summary":"Every element lies in its tile, and no two share a position","picture":{"kind":"bytes","size":"2048","marks":{"one":"(2 * Row0FaceIndex(row, column), 2)","other":"(2 * Row0FaceIndex(other_row, other_column), 2)"}}}
func FacesAreInjective(row: Row0Coordinate, column: Row0Coordinate,
                       other_row: Row0Coordinate, other_column: Row0Coordinate)
begin
    assert Row0FaceIndex(row, column) IN {0..1023};
    Assume(row != other_row || column != other_column);
    assert Row0FaceIndex(row, column) != Row0FaceIndex(other_row, other_column);
end;

// PTO-PROOF: {"id":"row0.faces.surjective","requirements":["PTO-ROW0-FACES-001"],"summary":"Every position of a tile holds an element","picture":{"kind":"bytes","size":"2048","regions":{"position":"(2 * index, 2)"},"marks":{"element":"(2 * Row0FaceIndex(row, column), 2)"}}}
func FacesAreSurjective(index: integer {0..1023})
begin
    let row = (16 * (index DIVRM 512) + (index DIVRM 16) MOD 16) as Row0Coordinate;
    let column = (16 * ((index DIVRM 256) MOD 2) + index MOD 16) as Row0Coordinate;
    assert Row0FaceIndex(row, column) == index;
end;

// PTO-PROOF: {"id":"row0.chunks.row","requirements":["PTO-ROW0-CHUNKS-001"],"summary":"The two chunks of a tile hold its row 0 in order, and no other element","picture":{"kind":"bytes","size":"2048","origin":"base + 2048 * tile","regions":{"row 0, left":"(base + 2048 * tile, 32)","row 0, right":"(base + 2048 * tile + 512, 32)"},"marks":{"chunk":"(start, 32)","element":"(address, 2)"}}}
func ChunksAreRowZero(base: Row0Word, tile: Row0TileNumber, chunk: Row0Chunk,
                      row: Row0Coordinate, column: Row0Coordinate)
begin
    let start = Row0ChunkAddress(base, tile as Row0Word, chunk);
    let address = StripAddress(base, tile, row, column);
    if row == 0 && column DIVRM 16 == chunk then
        assert address == start + 2 * (column MOD 16);
    else
        assert Apart(address, 2, start, 32);
    end;
    assert IsInRowZero(address, base, tile + 1) == (row == 0);
    assert IsInRowZero(address + 1, base, tile + 1) == (row == 0);
end;

// PTO-PROOF: {"id":"row0.chunks.disjoint","requirements":["PTO-ROW0-CHUNKS-001"],"summary":"No two chunks overlap, even as reads of 64 bytes","picture":{"kind":"bytes","size":"2048","origin":"base + 2048 * tile","regions":{"row 0, left":"(base + 2048 * tile, 32)","row 0, right":"(base + 2048 * tile + 512, 32)"},"marks":{"one":"(one, 64)","other":"(other, 64)"}}}
func ChunksAreDisjoint(base: Row0Word, tile: Row0TileNumber, chunk: Row0Chunk,
                       other_tile: Row0TileNumber, other_chunk: Row0Chunk)
begin
    Assume(tile != other_tile || chunk != other_chunk);
    let one = Row0ChunkAddress(base, tile as Row0Word, chunk);
    let other = Row0ChunkAddress(base, other_tile as Row0Word, other_chunk);
    assert Apart(one, 64, other, 64);
end;

// PTO-PROOF: {"id":"row0.chunks.inside","requirements":["PTO-ROW0-CHUNKS-001"],"summary":"Every chunk lies inside the strip, even as a read of 64 bytes and past the wrap","picture":{"kind":"bytes","size":"2048","origin":"base + 2048 * tile","regions":{"row 0, left":"(base + 2048 * tile, 32)","row 0, right":"(base + 2048 * tile + 512, 32)"},"marks":{"read":"(start, 64)"}}}
func ChunksAreInsideTheStrip(base: Row0Word, count: Row0Word, tile: Row0Word, chunk: Row0Chunk)
begin
    Assume(tile < count);
    let start = Row0ChunkAddress(base, tile, chunk);
    assert base <= start && start + 64 <= base + Row0StripBytes(count);
end;

// PTO-PROOF: {"id":"row0.offset.exact","requirements":["PTO-ROW0-CHUNKS-001"],"summary":"The offset is exact below tile 2,097,152, and from there on is that of the tile 2,097,152 earlier","picture":{"kind":"bytes","size":"2048","origin":"2048 * tile","regions":{"expected":"(2048 * tile + 512 * chunk, 32)"},"marks":{"chunk":"(Row0ChunkOffset(tile, chunk), 32)"}}}
func OffsetIsExactBelowTheWrap(tile: Row0Word, chunk: Row0Chunk)
begin
    if tile < ROW0_MOST_TILES then
        assert Row0ChunkOffset(tile, chunk) == 2048 * tile + 512 * chunk;
    else
        assert Row0ChunkOffset(tile, chunk) == Row0ChunkOffset((tile - ROW0_MOST_TILES) as Row0Word, chunk);
    end;
end;

// PTO-PROOF: {"id":"row0.offset.wraps","requirements":["PTO-ROW0-CHUNKS-001"],"summary":"False: the offset is exact for every 32-bit tile index","expect":{"kind":"assert","function":"OffsetIsAlwaysExact"},"picture":{"kind":"bytes","size":"2048","origin":"2048 * tile","regions":{"expected":"(2048 * tile + 512 * chunk, 32)"},"marks":{"chunk":"(Row0ChunkOffset(tile, chunk), 32)"}}}
func OffsetIsAlwaysExact(tile: Row0Word, chunk: Row0Chunk)
begin
    assert Row0ChunkOffset(tile, chunk) == 2048 * tile + 512 * chunk;
end;

pure func Apart(one: integer, length: integer, other: integer, other_length: integer) => boolean
begin
    return one + length <= other || other + other_length <= one;
end;
