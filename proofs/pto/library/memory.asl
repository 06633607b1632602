// Global memory: where an element lies, when reaching it faults, and what it holds.

type MemoryBytes of array [[PTO_MODEL_MEMORY_BYTES]] of Byte;

// Two elements of 4 bits share a byte.
pure func BytesOfType(data_type: TileDataType) => integer {1, 2, 4, 8}
begin
    return Max(TypeWidth(data_type) DIVRM 8, 1) as integer {1, 2, 4, 8};
end;

pure func IsHighNibble(column: Coordinate, data_type: TileDataType) => boolean
begin
    return TypeWidth(data_type) == 4 && column MOD 2 == 1;
end;

pure func StridedAddress(base: Word, stride: Word, at: Position, data_type: TileDataType) => Word
begin
    return base + (at.row * UInt(stride))[63:0] + ((at.column * TypeWidth(data_type)) DIVRM 8)[63:0];
end;

pure func DenseStride(columns: Coordinate, data_type: TileDataType) => Word
begin
    return ((columns * TypeWidth(data_type) + 7) DIVRM 8)[63:0];
end;

// An index is a number of bytes, whatever the type that is moved.
pure func IndexedAddress(base: Word, index: Word, index_type: TileDataType) => Word
begin
    return base + Extended(index, index_type);
end;

// The reference profile maps each address to itself, and keeps the rings from 2 on to the first 3 KiB.
pure func AccessFault(address: integer, data_type: TileDataType, ring: AccessControlRing) => FaultCode
begin
    let size = BytesOfType(data_type);
    if address MOD size != 0 then return Fault_DataAlignment; end;
    return if address + size > (if ring >= 2 then 3072 else PTO_MODEL_MEMORY_BYTES) then Fault_DataPage else Fault_None;
end;

pure func LittleEndianAt(memory: MemoryBytes, address: Word, size: integer {1, 2, 4, 8}) => Word
begin
    var value = Zeros{64};
    for n = 0 to 7 do
        if n < size then value[8 * n +: 8] = memory[[UInt(address) + n]]; end;
    end;
    return value;
end;

pure func ElementOfValue(value: Word, data_type: TileDataType, high: boolean) => Word
begin
    if TypeWidth(data_type) == 4 then return ZeroExtend{64}(if high then value[7:4] else value[3:0]); end;
    return if IsSignedType(data_type) then Extended(value, data_type) else value;
end;

readonly func ElementInMemory(address: Word, data_type: TileDataType, high: boolean) => Word
begin
    return ElementOfValue(LittleEndianAt(_Memory, address, BytesOfType(data_type)), data_type, high);
end;

// PTO-CONTRACT: {"id":"pto.memory.size","function":"TileMemoryElementBytes","contracts":[],"summary":"An access is as wide as its element, and at least a byte"}
func AccessIsAnElementWide(data_type: TileDataType)
begin
    let size = TileMemoryElementBytes(data_type);
    assert size == BytesOfType(data_type);
end;

// PTO-CONTRACT: {"id":"pto.memory.strided","function":"TileMemoryStridedByteAddress","contracts":["pto.word.multiply","pto.natural"],"summary":"An element lies at the base, plus its row times the stride, plus its column's bytes"}
func AddressIsStrided(base: Word, row: integer {0..65535}, column: integer {0..65535}, stride: Word, data_type: TileDataType)
begin
    Split(data_type);
    let address = TileMemoryStridedByteAddress(base, row, column, stride, data_type);
    assert address == StridedAddress(base, stride, At(row, column), data_type);
end;

// PTO-CONTRACT: {"id":"pto.memory.nibble","function":"TileMemoryStridedByteHighNibble","contracts":[],"summary":"An odd column of 4-bit elements has the high half of its byte"}
func OddColumnsAreHigh(column: integer {0..65535}, data_type: TileDataType)
begin
    let high = TileMemoryStridedByteHighNibble(column, data_type);
    assert high == IsHighNibble(column, data_type);
end;

// PTO-CONTRACT: {"id":"pto.memory.dense","function":"TileDenseRowStrideBytes","contracts":["pto.word.multiply","pto.natural"],"summary":"The default stride is a row's bits, rounded up to bytes"}
func DefaultStrideIsDense(columns: integer {0..65535}, data_type: TileDataType)
begin
    Split(data_type);
    let stride = TileDenseRowStrideBytes(columns, data_type);
    assert stride == DenseStride(columns, data_type);
end;

// PTO-CONTRACT: {"id":"pto.memory.indexed","function":"TileMemoryByteDisplacementAddress","contracts":[],"summary":"An index is extended as its type says, and added to the base"}
func AddressIsIndexed(base: Word, index: Word, index_type: TileDataType)
begin
    Assume(IsIntegerType(index_type));
    let address = TileMemoryByteDisplacementAddress(base, index, index_type);
    assert address == IndexedAddress(base, index, index_type);
end;

// PTO-CONTRACT: {"id":"pto.memory.probe","function":"ProbeTileMemoryAccess","contracts":[],"summary":"An access faults if it is misaligned, or else if it is out of the ring's reach"}
func ProbeFindsTheFault(address: Word, data_type: TileDataType, write: boolean)
begin
    Split(data_type);
    let probe = ProbeTileMemoryAccess(address, data_type, write);
    assert probe.fault == AccessFault(UInt(address), data_type, _CurrentACR) && probe.translated_address == address;
end;

// PTO-CONTRACT: {"id":"pto.memory.load","function":"LoadTranslatedUnsigned","contracts":[],"summary":"A load is little-endian"}
func LoadIsLittleEndian(address: Word, size: integer {1, 2, 4, 8})
begin
    Split(size);
    Assume(UInt(address) + size <= PTO_MODEL_MEMORY_BYTES);
    let value = LoadTranslatedUnsigned(address, size);
    assert value == LittleEndianAt(_Memory, address, size);
end;

// PTO-CONTRACT: {"id":"pto.memory.element","function":"DecodeTileMemoryElementRaw","contracts":[],"summary":"A signed element is extended, and one of 4 bits is half of its byte"}
func ValueGivesItsElement(value: Word, data_type: TileDataType, high: boolean)
begin
    let element = DecodeTileMemoryElementRaw(value, data_type, high);
    assert element == ElementOfValue(value, data_type, high);
end;

// Like those of `opaque.asl`, these keep arithmetic on addresses out of the proofs about loops.

// PTO-CONTRACT: {"id":"pto.memory.any-stride","function":"StridedAddress","contracts":[],"summary":"Each element has an address"}
func EachElementHasAnAddress(base: Word, stride: Word, at: Position, data_type: TileDataType)
begin
    let result = StridedAddress(base, stride, at, data_type);
end;

// PTO-CONTRACT: {"id":"pto.memory.any-row","function":"DenseStride","contracts":[],"summary":"Each row has a length"}
func EachRowHasALength(columns: Coordinate, data_type: TileDataType)
begin
    let result = DenseStride(columns, data_type);
end;

// PTO-CONTRACT: {"id":"pto.memory.any-index","function":"IndexedAddress","contracts":[],"summary":"Each index gives an address"}
func EachIndexGivesAnAddress(base: Word, index: Word, index_type: TileDataType)
begin
    let result = IndexedAddress(base, index, index_type);
end;

// PTO-CONTRACT: {"id":"pto.memory.any-access","function":"AccessFault","contracts":[],"summary":"An access that does not fault lies within memory"}
func AccessLiesInMemory(address: integer, data_type: TileDataType, ring: AccessControlRing)
begin
    let fault = AccessFault(address, data_type, ring);
    assert IsDataFault(fault) || (fault == Fault_None && address + BytesOfType(data_type) <= PTO_MODEL_MEMORY_BYTES);
end;

// PTO-CONTRACT: {"id":"pto.memory.load-any","function":"LittleEndianAt","contracts":[],"summary":"The bytes within memory can be read"}
func MemoryCanBeRead(memory: MemoryBytes, address: Word, size: integer {1, 2, 4, 8})
begin
    Assume(UInt(address) + size <= PTO_MODEL_MEMORY_BYTES);
    let result = LittleEndianAt(memory, address, size);
end;

// PTO-CONTRACT: {"id":"pto.memory.any-element","function":"ElementOfValue","contracts":[],"summary":"Each value has an element"}
func EachValueHasAnElement(value: Word, data_type: TileDataType, high: boolean)
begin
    let result = ElementOfValue(value, data_type, high);
end;
