// Writing row 0. The last `let` before a call names what the invariants of loops.asl follow.

// PTO-PROOF: {"id":"row0.write.row","requirements":["PTO-ROW0-WRITE-001"],"summary":"A write succeeds, and sets row 0 of each tile from the buffer","bounds":["at most 2,097,152 tiles, where the 32-bit offset wraps"],"invariants":["TilesWritten","BytesWritten"],"picture":{"kind":"bytes","size":"2048","origin":"base + 2048 * tile","regions":{"row 0, left":"(base + 2048 * tile, 32)","row 0, right":"(base + 2048 * tile + 512, 32)"},"marks":{"chunk 0":"(Row0ChunkAddress(base, tile, 0), 32)","chunk 1":"(Row0ChunkAddress(base, tile, 1), 32)","wrong":"target"}}}
func WriteSetsRowZero(base: Row0Word, count: Row0TileCount, tile: Row0Word, column: Row0Coordinate,
                      half: Row0Half)
begin
    Assume(base MOD 16 == 0 && AccessorWorksFor(count) && tile < count);
    let target = StripAddress(base, tile, 0, column) + half;
    let sent = _Row0Buffer[[BufferAddress(tile, column) + half]];
    let (left, written) = (_Row0TransfersLeft, BankProbe(target, sent));
    assert Row0Write(TRUE, base, count as Row0Word, TRUE) == Row0_OK;
    assert _Row0Bank[[target]] == sent;
end;

// PTO-PROOF: {"id":"row0.write.nothing-else","requirements":["PTO-ROW0-WRITE-001"],"summary":"A write changes no byte outside row 0 of its tiles","bounds":["at most 2,097,152 tiles, where the 32-bit offset wraps"],"invariants":["TilesWritten","BytesWritten"],"picture":{"kind":"bytes","size":"2048","origin":"byte - (byte - base) MOD 2048","regions":{"row 0, left":"(byte - (byte - base) MOD 2048, 32)","row 0, right":"(byte - (byte - base) MOD 2048 + 512, 32)"},"marks":{"changed":"byte"}}}
func WriteChangesNoOtherByte(base: Row0Word, count: Row0TileCount, byte: Row0BankAddress)
begin
    Assume(base MOD 16 == 0 && AccessorWorksFor(count) && !IsInRowZero(byte, base, count));
    let (before, held) = (Snapshot(), _Row0Bank[[byte]]);
    let (left, written) = (_Row0TransfersLeft, BankProbe(byte, held));
    - = Row0Write(TRUE, base, count as Row0Word, TRUE);
    assert _Row0Bank[[byte]] == held;
    AssertUnchanged(before, _Row0Bank, _Row0TransfersLeft, _Row0Traffic);
end;

// PTO-PROOF: {"id":"row0.write.then-read","requirements":["PTO-ROW0-WRITE-001","PTO-ROW0-READ-001"],"summary":"A write and then a read into any other buffer return the row","bounds":["at most 2,097,152 tiles, where the 32-bit offset wraps"],"invariants":["TilesWritten","BytesWritten","TilesRead","BytesFetched","BytesKept"],"picture":{"kind":"bytes","size":"2048","origin":"base + 2048 * tile","regions":{"row 0, left":"(base + 2048 * tile, 32)","row 0, right":"(base + 2048 * tile + 512, 32)"},"marks":{"chunk 0":"(Row0ChunkAddress(base, tile, 0), 32)","chunk 1":"(Row0ChunkAddress(base, tile, 1), 32)","lost":"in_bank"}}}
func ReadReturnsWhatWasWritten(base: Row0Word, count: Row0TileCount, tile: Row0Word, column: Row0Coordinate,
                               half: Row0Half, other_buffer: Row0Buffer)
begin
    Assume(base MOD 64 == 0 && AccessorWorksFor(2 * count) && tile < count);
    let in_bank = StripAddress(base, tile, 0, column) + half;
    let in_buffer = BufferAddress(tile, column) + half;
    let sent = _Row0Buffer[[in_buffer]];
    var left = _Row0TransfersLeft;
    let written = BankProbe(in_bank, sent);
    assert Row0Write(TRUE, base, count as Row0Word, TRUE) == Row0_OK;

    _Row0Buffer = other_buffer;
    left = _Row0TransfersLeft;
    let read = BufferProbe(in_buffer, sent);
    assert Row0Read(TRUE, base, count as Row0Word, TRUE) == Row0_OK;
    assert _Row0Buffer[[in_buffer]] == sent;
end;

// PTO-PROOF: {"id":"row0.write.tilize","requirements":["PTO-ROW0-WRITE-001"],"summary":"On a zeroed strip, a write leaves what a full tilize leaves","bounds":["at most 2,097,152 tiles, where the 32-bit offset wraps"],"invariants":["TilesWritten","BytesWritten","TilesTilized","RowsTilized","ElementsTilized"],"picture":{"kind":"bytes","size":"2048","origin":"base + 2048 * tile","regions":{"row 0, left":"(base + 2048 * tile, 32)","row 0, right":"(base + 2048 * tile + 512, 32)"},"marks":{"differs":"byte"}}}
func WriteIsTilizeOnZeros(base: Row0Word, count: Row0TileCount, tile: Row0Word, row: Row0Coordinate,
                          column: Row0Coordinate, half: Row0Half)
begin
    Assume(base MOD 16 == 0 && AccessorWorksFor(count) && tile < count);
    let byte = StripAddress(base, tile, row, column) + half;
    // Of the whole strip, only the byte that is compared has to be zero.
    Assume(IsZero(_Row0Bank[[byte]]));
    let padded = if row == 0 then _Row0Buffer[[BufferAddress(tile, column) + half]] else Zeros{8};
    let before = Snapshot();
    let (left, written, turn) = (_Row0TransfersLeft, BankProbe(byte, padded), 1024 * tile + 32 * row + column);
    - = Row0Write(TRUE, base, count as Row0Word, TRUE);
    let by_write = _Row0Bank[[byte]];
    Restore(before);
    Row0Tilize(base, count as Row0Word);
    assert by_write == _Row0Bank[[byte]];
end;

// PTO-PROOF: {"id":"row0.write.unzeroed","requirements":["PTO-ROW0-WRITE-001"],"summary":"False: a write leaves zeros below row 0, as a full tilize does, whatever the strip held","expect":{"kind":"assert","function":"WriteNeedsNoZeroedStrip"},"bounds":["at most 2,097,152 tiles, where the 32-bit offset wraps"],"invariants":["TilesWritten","BytesWritten"],"picture":{"kind":"bytes","size":"2048","origin":"base + 2048 * tile","regions":{"row 0, left":"(base + 2048 * tile, 32)","row 0, right":"(base + 2048 * tile + 512, 32)"},"marks":{"stale":"byte"}}}
func WriteNeedsNoZeroedStrip(base: Row0Word, count: Row0TileCount, tile: Row0Word, row: Row0Coordinate,
                             column: Row0Coordinate, half: Row0Half)
begin
    Assume(base MOD 16 == 0 && AccessorWorksFor(count) && tile < count && row > 0);
    let byte = StripAddress(base, tile, row, column) + half;
    let (left, written) = (_Row0TransfersLeft, BankProbe(byte, _Row0Bank[[byte]]));
    - = Row0Write(TRUE, base, count as Row0Word, TRUE);
    assert IsZero(_Row0Bank[[byte]]);
end;
