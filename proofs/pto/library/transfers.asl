// Contracts on the routines that move a tile to or from memory. Each reaches every element, or changes none.

// The elements of a strided transfer, as one ring sees them.
type Footprint of record {
    base: Word,
    stride: Word,
    valid_rows: Coordinate,
    valid_columns: Coordinate,
    data_type: TileDataType,
    ring: AccessControlRing
};

readonly func FootprintOf(base: Word, stride: Word, shape: TileShape) => Footprint
begin
    return Footprint {
        base = base, stride = stride, valid_rows = shape.valid_rows, valid_columns = shape.valid_columns,
        data_type = shape.data_type, ring = _CurrentACR
    };
end;

pure func AddressAt(area: Footprint, at: Position) => Word
begin
    return StridedAddress(area.base, area.stride, at, area.data_type);
end;

pure func CanAccess(area: Footprint) => boolean
begin
    for row = 0 to area.valid_rows - 1 do
        for column = 0 to area.valid_columns - 1 do
            let address = AddressAt(area, At(row, column));
            if AccessFault(UInt(address), area.data_type, area.ring) != Fault_None then return FALSE; end;
        end;
    end;
    return TRUE;
end;

readonly func HoldsLoaded(tile: TileInfo, area: Footprint, at: Position) => boolean
begin
    let address = AddressAt(area, at);
    return AccessFault(UInt(address), area.data_type, area.ring) == Fault_None
        && HoldsAt(tile, at, ElementInMemory(address, area.data_type, IsHighNibble(at.column, area.data_type)));
end;

// Capturing memory events is the model's aid to its own litmus tests.
func AssumeCanTransfer(accessible: boolean)
begin
    Split(_CommitIsDue);
    Assume(!_MemoryEventCaptureEnabled && _LastFault == Fault_None && _CommitIsDue == accessible);
end;

readonly func HasFaulted(data_type: TileDataType, start: TrapFootprint, core_state: Word) => boolean
begin
    return IsDataFault(_LastFault) && _LastFault == AccessFault(UInt(_FaultAddress), data_type, start.ring)
        && HasTrapped(start.ring, start.pc, core_state);
end;

// The model's shortcut for these is wrong: see `pto.finding.stale-load`.
pure func LoadsOneRowOfNibbles(tile: TileInfo, stride: Word) => boolean
begin
    return TypeWidth(tile.data_type) == 4 && IsZero(stride) && tile.valid_rows == tile.rows && tile.valid_columns == tile.columns;
end;

// PTO-CONTRACT: {"id":"pto.handler.load","function":"TLOAD","contracts":["pto.library.*","pto.memory.*","pto.commit.fault"],"summary":"Each valid element is read from its address, unless one of them faults"}
func LoadHandler(destination: TileIndex, base: Word, stride: Word)
begin
    let tile = _Tiles[[destination]];
    Assume(IsRowMajorTile(tile) && !LoadsOneRowOfNibbles(tile, stride));
    Assume(IsInTile(tile, _Probe) ==> !IsDefinedAt(tile, _Probe));
    let area = FootprintOf(base, stride, ShapeOf(tile));
    AssumeCanTransfer(CanAccess(area));
    SplitByStorage(tile, 4);
    let (before, start, core_state) = (Snapshot(), BeforeTrap(), _SystemRegisters.core_state);
    TLOAD(destination, base, stride);
    if _CommitIsDue then
        AssertUnchanged(before, _Tiles[[destination]].payload, _Tiles[[destination]].defined_elements,
                        _Tiles[[destination]].packed_defined_elements, _Tiles[[destination]].defined_valid_elements,
                        _Tiles[[destination]].contents_defined);
        assert IsPublishedUnpadded(_Tiles[[destination]]);
        assert IsInValidRegion(tile, _Probe) ==> HoldsLoaded(_Tiles[[destination]], area, _Probe);
    else
        AssertUnchanged(before, _SystemRegisters.core_state, _PC, _CurrentACR, _LastFault, _FaultAddress, _TrapContexts,
                        _ExtendedSystemRegisters, _ACRTrapAsynchronous, _ACRTrapArgumentValid, _ACRTrapArgument0,
                        _ACRTrapCause, _ACRTrapNumber);
        assert HasFaulted(tile.data_type, start, core_state);
    end;
end;

// Half of a byte of memory. Like `_Probe`, this one is any.
type Nibble of record {address: integer {0..PTO_MODEL_MEMORY_BYTES - 1}, high: boolean};
var _ProbedNibble: Nibble;

pure func HalfOf(byte: Byte, high: boolean) => bits(4)
begin
    return if high then byte[7:4] else byte[3:0];
end;

readonly func MemoryAt(nibble: Nibble) => bits(4)
begin
    return HalfOf(_Memory[[nibble.address]], nibble.high);
end;

pure func Occupies(area: Footprint, at: Position, nibble: Nibble) => boolean
begin
    var has_byte = FALSE;
    for n = 0 to 7 do
        has_byte = has_byte || (n < BytesOfType(area.data_type) && nibble.address == UInt(AddressAt(area, at) + n));
    end;
    return has_byte && (TypeWidth(area.data_type) > 4 || nibble.high == IsHighNibble(at.column, area.data_type));
end;

// What an element has for a nibble that it occupies.
pure func PartFor(element: Word, area: Footprint, at: Position, nibble: Nibble) => bits(4)
begin
    if TypeWidth(area.data_type) == 4 then return element[3:0]; end;
    var byte = element[7:0];
    for n = 1 to 7 do
        if n < BytesOfType(area.data_type) && nibble.address == UInt(AddressAt(area, at) + n) then
            byte = element[8 * n +: 8];
        end;
    end;
    return HalfOf(byte, nibble.high);
end;

// Whether some element, from `first` on in the order of rows, puts this value there.
readonly func IsStoredFrom(first: Position, grid: Grid, area: Footprint, nibble: Nibble, value: bits(4)) => boolean
begin
    for row = 0 to grid.valid_rows - 1 do
        for column = 0 to grid.valid_columns - 1 do
            let (at, is_due) = (At(row, column), row > first.row || (row == first.row && column >= first.column));
            if is_due && Occupies(area, at, nibble) && PartFor(GridElement(grid, at), area, at, nibble) == value then
                return TRUE;
            end;
        end;
    end;
    return FALSE;
end;

// Memory has each element, unless a later one overlaps it, and has nothing else that is new.
func AssertStored(tile: TileInfo, area: Footprint, old: bits(4))
begin
    let new = MemoryAt(_ProbedNibble);
    let is_probed = IsInValidRegion(tile, _Probe) && Occupies(area, _Probe, _ProbedNibble);
    assert (new == old && !is_probed) || IsStoredFrom(if is_probed then _Probe else At(0, 0), GridOf(tile), area, _ProbedNibble, new);
end;

// PTO-CONTRACT: {"id":"pto.handler.store","function":"TSTORE","contracts":["pto.library.*","pto.opaque.lane","pto.memory.[!l]*","pto.commit.fault"],"summary":"Each valid element is written to its address, unless one of them faults"}
func StoreHandler(base: Word, stride: Word, source: TileIndex)
begin
    let (tile, old, reserved) = (_Tiles[[source]], MemoryAt(_ProbedNibble), _ReservationValid);
    Assume(IsRowMajorTile(tile) && tile.contents_defined);
    let area = FootprintOf(base, stride, ShapeOf(tile));
    AssumeCanTransfer(CanAccess(area));
    SplitByStorage(tile, 4);
    Split(TypeWidth(tile.data_type));
    let (before, start, core_state) = (Snapshot(), BeforeTrap(), _SystemRegisters.core_state);
    TSTORE(base, stride, source);
    if _CommitIsDue then
        AssertUnchanged(before, _Memory, _ReservationValid);
        AssertStored(tile, area, old);
        assert _ReservationValid ==> reserved;
    else
        AssertUnchanged(before, _SystemRegisters.core_state, _PC, _CurrentACR, _LastFault, _FaultAddress, _TrapContexts,
                        _ExtendedSystemRegisters, _ACRTrapAsynchronous, _ACRTrapArgumentValid, _ACRTrapArgument0,
                        _ACRTrapCause, _ACRTrapNumber);
        assert HasFaulted(tile.data_type, start, core_state);
    end;
end;

readonly func GatheredAddress(base: Word, indices: Grid, at: Position) => Word
begin
    return IndexedAddress(base, GridElement(indices, at), indices.data_type);
end;

readonly func CanGather(base: Word, indices: Grid, data_type: TileDataType, ring: AccessControlRing) => boolean
begin
    for row = 0 to indices.valid_rows - 1 do
        for column = 0 to indices.valid_columns - 1 do
            let address = GatheredAddress(base, indices, At(row, column));
            if AccessFault(UInt(address), data_type, ring) != Fault_None then return FALSE; end;
        end;
    end;
    return TRUE;
end;

// Every element is defined, and Null pads with zeros.
readonly func HoldsGathered(tile: TileInfo, base: Word, indices: TileInfo, pad: TilePadValue, at: Position) => boolean
begin
    if !IsInValidRegion(tile, at) then return HoldsAt(tile, at, TilePadValueForDataType(pad, tile.data_type)); end;
    let address = GatheredAddress(base, GridOf(indices), at);
    return AccessFault(UInt(address), tile.data_type, _CurrentACR) == Fault_None
        && HoldsAt(tile, at, ElementInMemory(address, tile.data_type, FALSE));
end;

// PTO-CONTRACT: {"id":"pto.gather.index","function":"TileLinearIndex","contracts":["pto.library.rows*"],"summary":"A row-major tile that is not packed keeps its carriers row by row"}
func CarriersAreRowMajor(tile: TileInfo, row: integer {0..65535}, column: integer {0..65535})
begin
    Assume(IsRowMajorTile(tile) && tile.rows * tile.columns <= 32768 && row < tile.rows && column < tile.columns);
    let index = TileLinearIndex(tile, row, column);
    assert index == row * tile.columns + column;
    assert index < tile.rows * tile.columns;
end;

// PTO-CONTRACT: {"id":"pto.gather.defined","function":"MarkTilePhysicalRegionDefined","contracts":["pto.library.*"],"summary":"Marking a whole tile defines each element and changes no value"}
func MarkingAllKeepsTheValues(destination: TileIndex)
begin
    let tile = _Tiles[[destination]];
    Assume(IsRowMajorTile(tile));
    AssumeIsUnpacked(tile);
    let before = Snapshot();
    MarkTilePhysicalRegionDefined(destination);
    AssertUnchanged(before, _Tiles[[destination]].payload, _Tiles[[destination]].defined_elements,
                    _Tiles[[destination]].packed_defined_elements, _Tiles[[destination]].defined_valid_elements,
                    _Tiles[[destination]].contents_defined);
    assert IsMarkedDefined(_Tiles[[destination]]);
    assert IsInTile(tile, _Probe) ==> HoldsAt(_Tiles[[destination]], _Probe, ElementAt(tile, _Probe));
end;

// PTO-CONTRACT: {"id":"pto.handler.gather","function":"MGATHER","contracts":["pto.library.*","pto.memory.*","pto.gather.*","pto.commit.fault"],"summary":"Each valid element is read from where its index points, unless one of them faults"}
func GatherHandler(destination: TileIndex, base: Word, source: TileIndex, pad: TilePadValue)
begin
    let (tile, indices) = (_Tiles[[destination]], _Tiles[[source]]);
    Assume(IsRowMajorTile(tile) && IsRowMajorTile(indices) && indices.contents_defined && IsIntegerType(indices.data_type));
    Assume(tile.valid_rows == indices.valid_rows && tile.valid_columns == indices.valid_columns);
    AssumeIsUnpacked(tile);
    AssumeIsUnpacked(indices);
    AssumeCanTransfer(CanGather(base, GridOf(indices), tile.data_type, _CurrentACR));
    let (before, start, core_state) = (Snapshot(), BeforeTrap(), _SystemRegisters.core_state);
    MGATHER(destination, base, source, pad);
    if _CommitIsDue then
        AssertUnchanged(before, _Tiles[[destination]].payload, _Tiles[[destination]].defined_elements,
                        _Tiles[[destination]].packed_defined_elements, _Tiles[[destination]].defined_valid_elements,
                        _Tiles[[destination]].contents_defined);
        assert IsMarkedDefined(_Tiles[[destination]]);
        assert IsInTile(tile, _Probe) ==> HoldsGathered(_Tiles[[destination]], base, indices, pad, _Probe);
    else
        AssertUnchanged(before, _SystemRegisters.core_state, _PC, _CurrentACR, _LastFault, _FaultAddress, _TrapContexts,
                        _ExtendedSystemRegisters, _ACRTrapAsynchronous, _ACRTrapArgumentValid, _ACRTrapArgument0,
                        _ACRTrapCause, _ACRTrapNumber);
        assert HasFaulted(tile.data_type, start, core_state);
    end;
end;
