// Calls that are refused, at once or part of the way.

func Transfer(direction: Row0Direction, has_accessor: boolean, base: Row0Word, count: Row0Word,
              has_buffer: boolean) => Row0Status
begin
    if direction == Row0_Read then return Row0Read(has_accessor, base, count, has_buffer); end;
    return Row0Write(has_accessor, base, count, has_buffer);
end;

// PTO-PROOF: {"id":"row0.refusal.missing","requirements":["PTO-ROW0-REFUSAL-001"],"summary":"Without an accessor or a buffer, a read or write gives EINVAL and has no effect"}
func MissingPointersAreRefused(direction: Row0Direction, has_accessor: boolean, base: Row0Word,
                               count: Row0Word, has_buffer: boolean)
begin
    Assume(!has_accessor || !has_buffer);
    let before = Snapshot();
    assert Transfer(direction, has_accessor, base, count, has_buffer) == Row0_EINVAL;
    AssertUnchanged(before);
end;

// PTO-PROOF: {"id":"row0.refusal.misaligned","requirements":["PTO-ROW0-REFUSAL-001"],"summary":"From a misaligned base, a read or write has no effect, and is refused unless it has no tile to move","picture":{"kind":"bytes","size":"128","origin":"base - base MOD 64","marks":{"base":"base"}}}
func MisalignedBasesAreRefused(direction: Row0Direction, base: Row0Word, count: Row0Word)
begin
    Split(direction);
    Assume(base MOD (if direction == Row0_Read then 64 else 16) != 0);
    let before = Snapshot();
    assert Transfer(direction, TRUE, base, count, TRUE) == (if count == 0 then Row0_OK else Row0_Misaligned);
    AssertUnchanged(before);
end;

// PTO-PROOF: {"id":"row0.refusal.read","requirements":["PTO-ROW0-REFUSAL-001"],"summary":"A read whose accessor fails ends with that error, having filled the buffer from the earlier chunks alone","bounds":["at most 2,097,152 tiles, where the 32-bit offset wraps"],"invariants":["TilesRead","BytesFetched","BytesKept"],"picture":{"kind":"bytes","size":"2048","origin":"base + 2048 * tile","regions":{"row 0, left":"(base + 2048 * tile, 32)","row 0, right":"(base + 2048 * tile + 512, 32)"},"marks":{"chunk 0":"(Row0ChunkAddress(base, tile, 0), 64)","chunk 1":"(Row0ChunkAddress(base, tile, 1), 64)","wanted":"source"}}}
func FailedReadKeepsEarlierChunks(base: Row0Word, count: Row0TileCount, tile: Row0Word,
                                  column: Row0Coordinate, half: Row0Half)
begin
    Assume(base MOD 64 == 0 && !AccessorWorksFor(count));
    let source = StripAddress(base, tile, 0, column) + half;
    let target = BufferAddress(tile, column) + half;
    let moved = 2 * tile + column DIVRM 16 < _Row0TransfersLeft;
    let wanted = if moved then _Row0Bank[[source]] else _Row0Buffer[[target]];
    let before = Snapshot();
    let (left, read) = (_Row0TransfersLeft, BufferProbe(target, wanted));
    assert Row0Read(TRUE, base, count as Row0Word, TRUE) == Row0_LinkFailed;
    assert _Row0Buffer[[target]] == wanted;
    AssertUnchanged(before, _Row0Buffer, _Row0TransfersLeft, _Row0Traffic);
end;

// PTO-PROOF: {"id":"row0.refusal.write","requirements":["PTO-ROW0-REFUSAL-001"],"summary":"A write whose accessor fails ends with that error, having stored the earlier chunks alone","bounds":["at most 2,097,152 tiles, where the 32-bit offset wraps"],"invariants":["TilesWritten","BytesWritten"],"picture":{"kind":"bytes","size":"2048","origin":"base + 2048 * tile","regions":{"row 0, left":"(base + 2048 * tile, 32)","row 0, right":"(base + 2048 * tile + 512, 32)"},"marks":{"chunk 0":"(Row0ChunkAddress(base, tile, 0), 32)","chunk 1":"(Row0ChunkAddress(base, tile, 1), 32)","wrong":"byte"}}}
func FailedWriteKeepsEarlierChunks(base: Row0Word, count: Row0TileCount, tile: integer,
                                   offset: integer {0..2047})
begin
    let byte = base + 2048 * tile + offset;
    Assume(base MOD 16 == 0 && !AccessorWorksFor(count) && byte IN {0..2^33 - 1});
    let chunk = 2 * tile + offset DIVRM 512;
    let moved = IsInRowZero(byte, base, count) && chunk < _Row0TransfersLeft;
    let wanted = if moved then _Row0Buffer[[32 * chunk + offset MOD 512]] else _Row0Bank[[byte]];
    let before = Snapshot();
    let (left, written) = (_Row0TransfersLeft, BankProbe(byte, wanted));
    assert Row0Write(TRUE, base, count as Row0Word, TRUE) == Row0_LinkFailed;
    assert _Row0Bank[[byte]] == wanted;
    AssertUnchanged(before, _Row0Bank, _Row0TransfersLeft, _Row0Traffic);
end;
