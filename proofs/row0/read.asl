// Reading row 0. The last `let` before a call names what the invariants of loops.asl follow.

// PTO-PROOF: {"id":"row0.read.row","requirements":["PTO-ROW0-READ-001"],"summary":"A read succeeds, puts row 0 of each tile into the buffer, and changes nothing else in the buffer or the bank","bounds":["at most 2,097,152 tiles, where the 32-bit offset wraps"],"invariants":["TilesRead","BytesFetched","BytesKept"],"picture":{"kind":"bytes","size":"2048","origin":"base + 2048 * tile","regions":{"row 0, left":"(base + 2048 * tile, 32)","row 0, right":"(base + 2048 * tile + 512, 32)"},"marks":{"chunk 0":"(Row0ChunkAddress(base, tile, 0), 64)","chunk 1":"(Row0ChunkAddress(base, tile, 1), 64)","wanted":"source"}}}
func ReadReturnsRowZero(base: Row0Word, count: Row0TileCount, tile: Row0Word, column: Row0Coordinate,
                        half: Row0Half)
begin
    Assume(base MOD 64 == 0 && AccessorWorksFor(count));
    let source = StripAddress(base, tile, 0, column) + half;
    let target = BufferAddress(tile, column) + half;
    let wanted = if tile < count then _Row0Bank[[source]] else _Row0Buffer[[target]];
    let before = Snapshot();
    let (left, read) = (_Row0TransfersLeft, BufferProbe(target, wanted));
    assert Row0Read(TRUE, base, count as Row0Word, TRUE) == Row0_OK;
    assert _Row0Buffer[[target]] == wanted;
    AssertUnchanged(before, _Row0Buffer, _Row0TransfersLeft, _Row0Traffic);
end;
