// Moving row 0 of a strip between the bank and the host.

// NDF-BEGIN: PTO-ROW0-READ-001
// ndf: kind=contract level=L1 layer=memory status=accepted
// From an aligned base, over a working accessor, a read of at most 2,097,152 tiles MUST succeed and
// put row 0 of each tile into the host's buffer. It MUST NOT change the bank or the rest of the buffer.
// NDF-END: PTO-ROW0-READ-001

// NDF-BEGIN: PTO-ROW0-WRITE-001
// ndf: kind=contract level=L1 layer=memory status=accepted
// From an aligned base, over a working accessor, a write of at most 2,097,152 tiles MUST succeed, set
// row 0 of each tile from the host's buffer, and change no other byte. A read MUST then return that
// row. If the strip was zero, it MUST then be what a full tilize of the row, padded with zeros, gives.
// NDF-END: PTO-ROW0-WRITE-001

// NDF-BEGIN: PTO-ROW0-REFUSAL-001
// ndf: kind=contract level=L1 layer=memory status=accepted
// A call without an accessor or a buffer MUST give EINVAL, and one that would move a tile from a
// misaligned base MUST be refused, both before any effect. In a strip of at most 2,097,152 tiles, a
// failed transfer MUST end the call with its error, the chunks before it moved and no others.
// NDF-END: PTO-ROW0-REFUSAL-001

// NDF-BEGIN: PTO-ROW0-TRAFFIC-001
// ndf: kind=contract level=L1 layer=memory status=accepted
// A read MUST move a 16th of the strip's bytes, which is the least that the bank allows, and a write
// a 32nd. For 15,216 tiles, the strip MUST come to 29.719 MiB and its row 0 to 0.929 MiB.
// NDF-END: PTO-ROW0-TRAFFIC-001

constant ROW0_READ_BYTES = 64;

// `has_accessor` and `has_buffer` say that those pointers are not null.
func Row0Read(has_accessor: boolean, base_address: Row0Word, tile_count: Row0Word, has_buffer: boolean)
    => Row0Status
begin
    if !has_accessor || !has_buffer then return Row0_EINVAL; end;
    for tile_index = 0 to tile_count - 1 do
        for chunk = 0 to 1 do
            let address = Row0ChunkAddress(base_address, tile_index as Row0Word, chunk);
            let (status, packet) = Row0BankRead(address, ROW0_READ_BYTES);
            if status != Row0_OK then return status; end;
            let first = Row0BufferIndex(tile_index, chunk);
            for i = 0 to ROW0_CHUNK_BYTES - 1 do _Row0Buffer[[first + i]] = packet[[i]]; end;
        end;
    end;
    return Row0_OK;
end;

func Row0Write(has_accessor: boolean, base_address: Row0Word, tile_count: Row0Word, has_buffer: boolean)
    => Row0Status
begin
    if !has_accessor || !has_buffer then return Row0_EINVAL; end;
    for tile_index = 0 to tile_count - 1 do
        for chunk = 0 to 1 do
            let address = Row0ChunkAddress(base_address, tile_index as Row0Word, chunk);
            let status = Row0BankWrite(address, ROW0_CHUNK_BYTES, Row0BufferIndex(tile_index, chunk));
            if status != Row0_OK then return status; end;
        end;
    end;
    return Row0_OK;
end;

pure func Row0BufferIndex(tile_index: integer, chunk: Row0Chunk) => integer
begin
    return (2 * tile_index + chunk) * ROW0_CHUNK_BYTES;
end;

// What the write replaces: every element of every tile is stored, with zeros below row 0.
func Row0Tilize(base_address: Row0Word, tile_count: Row0Word)
begin
    for tile_index = 0 to tile_count - 1 do
        let start: integer = base_address + Row0StripBytes(tile_index as Row0Word);
        for y = 0 to 31 do
            for x = 0 to 31 do
                let address = start + 2 * Row0FaceIndex(y, x);
                let source = Row0BufferIndex(tile_index, 0) + 2 * x;
                for half = 0 to 1 do
                    _Row0Bank[[address + half]] = if y == 0 then _Row0Buffer[[source + half]] else Zeros{8};
                end;
            end;
        end;
    end;
end;

pure func Row0StripBytes(tile_count: Row0Word) => integer
begin
    let tiles: integer = tile_count;
    return tiles * ROW0_TILE_BYTES;
end;
