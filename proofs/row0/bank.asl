// What the bank accepts.

// PTO-PROOF: {"id":"row0.bank.rule","requirements":["PTO-ROW0-BANK-001"],"summary":"The bank takes reads in multiples of 64 and writes in multiples of 16, and counts what it takes"}
func BankTakesAlignedTransfers(direction: Row0Direction, address: integer, length: integer)
begin
    let (left, traffic) = (_Row0TransfersLeft, _Row0Traffic);
    let before = Snapshot();
    let status = Row0StartTransfer(direction, address, length);
    let quantum = if direction == Row0_Read then 64 else 16;
    if address MOD quantum != 0 || length MOD quantum != 0 then
        assert status == Row0_Misaligned;
        AssertUnchanged(before);
    elsif left == 0 then
        assert status == Row0_LinkFailed;
        AssertUnchanged(before);
    else
        assert status == Row0_OK;
        assert _Row0TransfersLeft == left - 1 && _Row0Traffic == traffic + length;
    end;
end;

// PTO-PROOF: {"id":"row0.bank.aligned","requirements":["PTO-ROW0-BANK-001"],"summary":"From an aligned base, every read of a chunk is 64-byte aligned and every write 16-byte aligned","picture":{"kind":"bytes","size":"2048","origin":"base + 2048 * tile","regions":{"row 0, left":"(base + 2048 * tile, 32)","row 0, right":"(base + 2048 * tile + 512, 32)"},"marks":{"chunk":"(start, 32)"}}}
func ChunksAreAligned(base: Row0Word, tile: Row0Word, chunk: Row0Chunk)
begin
    let start = Row0ChunkAddress(base, tile, chunk);
    assert base MOD 64 == 0 ==> (start MOD 64 == 0 && ROW0_READ_BYTES MOD 64 == 0);
    assert base MOD 16 == 0 ==> (start MOD 16 == 0 && ROW0_CHUNK_BYTES MOD 16 == 0);
end;

// PTO-PROOF: {"id":"row0.bank.short-read","requirements":["PTO-ROW0-BANK-001","PTO-ROW0-TRAFFIC-001"],"summary":"A read of 32 bytes is refused at every address, with no effect","picture":{"kind":"bytes","size":"128","origin":"address - address MOD 64","marks":{"read":"(address, 32)"}}}
func ShortReadIsRefused(address: Row0BankAddress)
begin
    let before = Snapshot();
    assert Row0BankRead(address, 32).item0 == Row0_Misaligned;
    AssertUnchanged(before);
end;

// PTO-PROOF: {"id":"row0.bank.read","requirements":["PTO-ROW0-BANK-001"],"summary":"A read that the bank takes gives all of its 64 bytes"}
func ReadGivesEveryByte(address: integer {0..2^33 - 64})
begin
    let (status, packet) = Row0BankRead(address, 64);
    Assume(status == Row0_OK);
    for byte = 0 to 63 do assert packet[[byte]] == _Row0Bank[[address + byte]]; end;
end;
