// The DRAM bank, and the accessor through which the host reaches it.

// NDF-BEGIN: PTO-ROW0-BANK-001
// ndf: kind=contract level=L1 layer=memory status=accepted
// The bank MUST refuse a read whose address or length is no multiple of 64, and a write whose
// address or length is no multiple of 16. A refused transfer MUST have no effect. From a base that is
// aligned likewise, the transfer of every chunk MUST be aligned.
// NDF-END: PTO-ROW0-BANK-001

constant ROW0_READ_ALIGNMENT = 64;
constant ROW0_WRITE_ALIGNMENT = 16;

type Row0Status of enumeration { Row0_OK, Row0_EINVAL, Row0_Misaligned, Row0_LinkFailed };
type Row0Direction of enumeration { Row0_Read, Row0_Write };
type Row0Packet of array [[64]] of bits(8);
type Row0Buffer of array [[64 * 2^32]] of bits(8);

// Every byte that a 32-bit base and a 32-bit offset can reach.
var _Row0Bank: array [[2^33]] of bits(8);
// The host's buffer: 32 elements for each tile, their bytes in the same order as in the bank.
var _Row0Buffer: Row0Buffer;
// The accessor fails after this many more transfers. A call ends at its first failure, so this
// stands for every way in which an accessor can fail.
var _Row0TransfersLeft: integer {0..2^64 - 1};
// The bytes that have crossed the link.
var _Row0Traffic: integer;

pure func Row0IsAligned(direction: Row0Direction, address: integer, length: integer) => boolean
begin
    let alignment = if direction == Row0_Read then ROW0_READ_ALIGNMENT else ROW0_WRITE_ALIGNMENT;
    return address MOD alignment == 0 && length MOD alignment == 0;
end;

// Accepts a transfer and counts it, or refuses it.
func Row0StartTransfer(direction: Row0Direction, address: integer, length: integer) => Row0Status
begin
    if !Row0IsAligned(direction, address, length) then return Row0_Misaligned; end;
    if _Row0TransfersLeft == 0 then return Row0_LinkFailed; end;
    _Row0TransfersLeft = (_Row0TransfersLeft - 1) as integer {0..2^64 - 1};
    _Row0Traffic = _Row0Traffic + length;
    return Row0_OK;
end;

func Row0BankRead(address: integer, length: integer {0..64}) => (Row0Status, Row0Packet)
begin
    var packet: Row0Packet;
    let status = Row0StartTransfer(Row0_Read, address, length);
    if status == Row0_OK then
        for i = 0 to length - 1 do packet[[i]] = _Row0Bank[[address + i]]; end;
    end;
    return (status, packet);
end;

// Sends the bytes of the host's buffer from `first` on.
func Row0BankWrite(address: integer, length: integer {0..64}, first: integer) => Row0Status
begin
    let status = Row0StartTransfer(Row0_Write, address, length);
    if status == Row0_OK then
        for i = 0 to length - 1 do _Row0Bank[[address + i]] = _Row0Buffer[[first + i]]; end;
    end;
    return status;
end;
