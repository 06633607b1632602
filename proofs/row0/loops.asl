// The loop invariants. Each follows one arbitrary byte, which a proof names: `read` in the buffer,
// `written` in the bank. It holds `before` until the copy gets to it, and `after` from then on.
// `left` is what the accessor had left when the call began.

type Row0Probe of record { at: integer, before: bits(8), after: bits(8) };

readonly func BufferProbe(at: integer, after: bits(8)) => Row0Probe
begin
    return Row0Probe { at = at, before = _Row0Buffer[[at]], after = after };
end;

readonly func BankProbe(at: integer, after: bits(8)) => Row0Probe
begin
    return Row0Probe { at = at, before = _Row0Bank[[at]], after = after };
end;

func ReadUpTo(frontier: integer, read: Row0Probe)
begin
    Invariant(_Row0Buffer[[read.at]] == (if read.at < frontier then read.after else read.before));
end;

func WrittenIf(passed: boolean, written: Row0Probe)
begin
    Invariant(_Row0Bank[[written.at]] == (if passed then written.after else written.before));
end;

// PTO-LOOP: {"function":"Row0Read","loop":1}
func TilesRead(tile_index: integer, read: Row0Probe, left: integer)
begin
    Invariant(_Row0TransfersLeft == left - 2 * tile_index);
    ReadUpTo(64 * tile_index, read);
end;

// PTO-LOOP: {"function":"Row0BankRead","loop":1}
func BytesFetched(i: integer, address: integer, packet: Row0Packet, read: Row0Probe)
begin
    let byte = read.at MOD 32;
    Invariant(byte < i ==> packet[[byte]] == _Row0Bank[[address + byte]]);
end;

// PTO-LOOP: {"function":"Row0Read","loop":3}
func BytesKept(i: integer, first: integer, read: Row0Probe)
begin
    ReadUpTo(first + i, read);
end;

// PTO-LOOP: {"function":"Row0Write","loop":1}
func TilesWritten(tile_index: integer, base_address: integer, written: Row0Probe, left: integer)
begin
    Invariant(_Row0TransfersLeft == left - 2 * tile_index);
    WrittenIf(written.at < base_address + 2048 * tile_index, written);
end;

// PTO-LOOP: {"function":"Row0BankWrite","loop":1}
func BytesWritten(i: integer, address: integer, written: Row0Probe)
begin
    WrittenIf(written.at < address + i, written);
end;

// A full tilize goes tile by tile, and row by row in each. `turn` says when it gets to the byte.

// PTO-LOOP: {"function":"Row0Tilize","loop":1}
func TilesTilized(tile_index: integer, written: Row0Probe, turn: integer)
begin
    WrittenIf(turn < 1024 * tile_index, written);
end;

// PTO-LOOP: {"function":"Row0Tilize","loop":2}
func RowsTilized(tile_index: integer, y: integer, written: Row0Probe, turn: integer)
begin
    WrittenIf(turn < 1024 * tile_index + 32 * y, written);
end;

// PTO-LOOP: {"function":"Row0Tilize","loop":3}
func ElementsTilized(tile_index: integer, y: integer, x: integer, written: Row0Probe, turn: integer)
begin
    WrittenIf(turn < 1024 * tile_index + 32 * y + x, written);
end;
