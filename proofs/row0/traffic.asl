// The bytes that cross the link.

// PTO-PROOF: {"id":"row0.traffic.read","requirements":["PTO-ROW0-TRAFFIC-001"],"summary":"A read moves 128 bytes a tile, a 16th of the strip","invariants":["ReadTrafficSoFar"]}
func ReadMovesASixteenth(base: Row0Word, count: Row0Word)
begin
    Assume(base MOD 64 == 0 && AccessorWorksFor(count));
    let (left, traffic) = (_Row0TransfersLeft, _Row0Traffic);
    - = Row0Read(TRUE, base, count, TRUE);
    assert _Row0Traffic - traffic == ReadTraffic(count);
    assert 16 * ReadTraffic(count) == Row0StripBytes(count);
end;

// PTO-PROOF: {"id":"row0.traffic.write","requirements":["PTO-ROW0-TRAFFIC-001"],"summary":"A write moves 64 bytes a tile, a 32nd of the strip","invariants":["WriteTrafficSoFar"]}
func WriteMovesAThirtySecond(base: Row0Word, count: Row0Word)
begin
    Assume(base MOD 16 == 0 && AccessorWorksFor(count));
    let (left, traffic) = (_Row0TransfersLeft, _Row0Traffic);
    - = Row0Write(TRUE, base, count, TRUE);
    assert _Row0Traffic - traffic == WriteTraffic(count);
    assert 32 * WriteTraffic(count) == Row0StripBytes(count);
end;

// PTO-PROOF: {"id":"row0.traffic.least","requirements":["PTO-ROW0-TRAFFIC-001"],"summary":"A read moves whole 64-byte blocks, and each chunk has a block to itself, so 128 bytes a tile is the least","picture":{"kind":"bytes","size":"2048","origin":"base + 2048 * tile","regions":{"row 0, left":"(base + 2048 * tile, 32)","row 0, right":"(base + 2048 * tile + 512, 32)"},"marks":{"read":"(address, length)"}}}
func NoReadMovesLess(base: Row0Word, tile: Row0TileNumber, column: Row0Coordinate,
                     other_tile: Row0TileNumber, other_column: Row0Coordinate,
                     address: integer, length: integer)
begin
    let wanted = StripAddress(base, tile, 0, column);
    let block = wanted DIVRM 64;
    if Row0IsAligned(Row0_Read, address, length) && address <= wanted && wanted < address + length then
        assert address <= 64 * block && 64 * (block + 1) <= address + length;
    end;
    if tile != other_tile || column DIVRM 16 != other_column DIVRM 16 then
        assert block != StripAddress(base, other_tile, 0, other_column) DIVRM 64;
    end;
end;

// PTO-PROOF: {"id":"row0.traffic.token","requirements":["PTO-ROW0-TRAFFIC-001"],"summary":"15,216 tiles are 29.719 MiB, of which a write moves 0.929 MiB and a read 1.857 MiB"}
func FiguresForOneToken()
begin
    assert ThousandthsOfMiB(Row0StripBytes(15216)) == 29719;
    assert ThousandthsOfMiB(WriteTraffic(15216)) == 929;
    assert ThousandthsOfMiB(ReadTraffic(15216)) == 1857;
end;

pure func ReadTraffic(tiles: integer) => integer
begin
    return 128 * tiles;
end;

pure func WriteTraffic(tiles: integer) => integer
begin
    return 64 * tiles;
end;

// Rounded to the nearest.
pure func ThousandthsOfMiB(bytes: integer) => integer
begin
    return (1000 * bytes + 2^19) DIVRM 2^20;
end;

// PTO-LOOP: {"function":"Row0Read","loop":1}
func ReadTrafficSoFar(tile_index: integer, left: integer, traffic: integer)
begin
    Invariant(_Row0TransfersLeft == left - 2 * tile_index && _Row0Traffic == traffic + ReadTraffic(tile_index));
end;

// PTO-LOOP: {"function":"Row0Write","loop":1}
func WriteTrafficSoFar(tile_index: integer, left: integer, traffic: integer)
begin
    Invariant(_Row0TransfersLeft == left - 2 * tile_index && _Row0Traffic == traffic + WriteTraffic(tile_index));
end;
