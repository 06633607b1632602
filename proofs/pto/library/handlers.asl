// Contracts on the routines that carry out the element-wise operations.

readonly func StatusFlags() => bits(5)
begin
    return _SystemRegisters.core_state[36:32];
end;

pure func Includes(flags: bits(5), some: bits(5)) => boolean
begin
    return (flags AND some) == some;
end;

// Status flags are sticky, and nothing else in their register changes.
readonly func OnlyRaisesFlags(core_state: Word) => boolean
begin
    let now = _SystemRegisters.core_state;
    return now[63:37, 31:0] == core_state[63:37, 31:0] && Includes(now[36:32], core_state[36:32]);
end;

func AssumeAlike(destination: TileInfo, source: TileInfo)
begin
    Assume(HasSameShape(source, destination) && source.data_type == destination.data_type);
    Assume(IsRowMajorTile(destination) && IsRowMajorTile(source) && IsArithmeticType(source.data_type));
end;

readonly func IsPublished(tile: TileInfo) => boolean
begin
    return IsMarkedDefined(tile) && IsPaddedAt(tile, _Probe, CurrentBundlePadValue());
end;

// The flags of one element are among those raised, and integers raise none.
readonly func HasRaised(core_state: Word, data_type: TileDataType) => boolean
begin
    return OnlyRaisesFlags(core_state) && (IsIntegerType(data_type) ==> _SystemRegisters.core_state == core_state);
end;

readonly func Gives(tile: TileInfo, outcome: (Word, bits(5))) => boolean
begin
    return HoldsAt(tile, _Probe, outcome.item0) && Includes(StatusFlags(), outcome.item1);
end;

// PTO-CONTRACT: {"id":"pto.handler.binary","function":"ExecuteTileBinary","contracts":["pto.library.*"],"summary":"Two tiles are combined element by element, even if one of them is the destination"}
func BinaryHandler(operation: TileBinaryOperation, destination: TileIndex, left: TileIndex, right: TileIndex)
begin
    Assume(_CommitIsDue && CapacityRegisterIsInRange());
    AssumeAlike(_Tiles[[destination]], _Tiles[[left]]);
    AssumeAlike(_Tiles[[destination]], _Tiles[[right]]);
    let (a, b) = (_Tiles[[left]], _Tiles[[right]]);
    SplitByStorage(a, 8);
    Assume(TileOperandsLegal_ExecuteTileBinary(operation, destination, left, right));
    Assume(DividesIntegers(operation, a.data_type) ==> HasNoZero(b));
    let before = Snapshot();
    ExecuteTileBinary(operation, destination, left, right);
    AssertUnchanged(before, _Tiles[[destination]].payload, _Tiles[[destination]].defined_elements,
                    _Tiles[[destination]].packed_defined_elements, _Tiles[[destination]].defined_valid_elements,
                    _Tiles[[destination]].contents_defined);
    assert IsPublished(_Tiles[[destination]]);
    if IsInValidRegion(a, _Probe) then
        let (carrier, -) = Combined(operation, a.data_type, ElementAt(a, _Probe), ElementAt(b, _Probe));
        assert HoldsAt(_Tiles[[destination]], _Probe, carrier);
    end;
end;

// PTO-CONTRACT: {"id":"pto.handler.scalar","function":"ExecuteTileScalar","contracts":["pto.library.*"],"summary":"Each element of a tile is combined with one scalar"}
func ScalarHandler(operation: TileBinaryOperation, destination: TileIndex, source: TileIndex, scalar: Word)
begin
    Assume(_CommitIsDue && CapacityRegisterIsInRange());
    AssumeAlike(_Tiles[[destination]], _Tiles[[source]]);
    let (a, core_state) = (_Tiles[[source]], _SystemRegisters.core_state);
    SplitByStorage(a, 8);
    Assume(TileOperandsLegal_ExecuteTileScalar(operation, destination, source, scalar));
    let before = Snapshot();
    ExecuteTileScalar(operation, destination, source, scalar);
    AssertUnchanged(before, _Tiles[[destination]].payload, _Tiles[[destination]].defined_elements,
                    _Tiles[[destination]].packed_defined_elements, _Tiles[[destination]].defined_valid_elements,
                    _Tiles[[destination]].contents_defined, _SystemRegisters.core_state);
    assert IsPublished(_Tiles[[destination]]) && HasRaised(core_state, a.data_type);
    if IsInValidRegion(a, _Probe) then
        assert Gives(_Tiles[[destination]], Combined(operation, a.data_type, ElementAt(a, _Probe), ElementBits(scalar, a.data_type)));
    end;
end;

// PTO-CONTRACT: {"id":"pto.handler.fill","function":"ExecuteTileFillScalar","contracts":["pto.library.*"],"summary":"Each valid element becomes the scalar"}
func FillHandler(destination: TileIndex, scalar: Word)
begin
    let tile = _Tiles[[destination]];
    Assume(_CommitIsDue && CapacityRegisterIsInRange() && IsRowMajorTile(tile) && IsArithmeticType(tile.data_type));
    SplitByStorage(tile, 8);
    Assume(TileOperandsLegal_ExecuteTileFillScalar(destination, scalar));
    let before = Snapshot();
    ExecuteTileFillScalar(destination, scalar);
    AssertUnchanged(before, _Tiles[[destination]].payload, _Tiles[[destination]].defined_elements,
                    _Tiles[[destination]].packed_defined_elements, _Tiles[[destination]].defined_valid_elements,
                    _Tiles[[destination]].contents_defined);
    assert IsPublished(_Tiles[[destination]]);
    assert IsInValidRegion(tile, _Probe) ==> HoldsAt(_Tiles[[destination]], _Probe, ElementBits(scalar, tile.data_type));
end;

// PTO-CONTRACT: {"id":"pto.handler.unary","function":"ExecuteTileUnary","contracts":["pto.library.*"],"summary":"One function is applied to each element of a tile"}
func UnaryHandler(operation: TileUnaryOperation, destination: TileIndex, source: TileIndex)
begin
    Assume(_CommitIsDue && CapacityRegisterIsInRange());
    AssumeAlike(_Tiles[[destination]], _Tiles[[source]]);
    let (a, core_state) = (_Tiles[[source]], _SystemRegisters.core_state);
    SplitByStorage(a, 8);
    Assume(TileOperandsLegal_ExecuteTileUnary(operation, destination, source));
    let before = Snapshot();
    ExecuteTileUnary(operation, destination, source);
    AssertUnchanged(before, _Tiles[[destination]].payload, _Tiles[[destination]].defined_elements,
                    _Tiles[[destination]].packed_defined_elements, _Tiles[[destination]].defined_valid_elements,
                    _Tiles[[destination]].contents_defined, _SystemRegisters.core_state);
    assert IsPublished(_Tiles[[destination]]) && HasRaised(core_state, a.data_type);
    if IsInValidRegion(a, _Probe) then
        assert Gives(_Tiles[[destination]], UnaryElement(operation, a.data_type, ElementAt(a, _Probe)));
    end;
end;

// PTO-CONTRACT: {"id":"pto.handler.fused","function":"TFMA","contracts":["pto.library.*","pto.family.fused"],"summary":"Three tiles are combined element by element"}
func FusedHandler(destination: TileIndex, left: TileIndex, right: TileIndex, addend: TileIndex)
begin
    Assume(_CommitIsDue && CapacityRegisterIsInRange());
    AssumeAlike(_Tiles[[destination]], _Tiles[[left]]);
    AssumeAlike(_Tiles[[destination]], _Tiles[[right]]);
    AssumeAlike(_Tiles[[destination]], _Tiles[[addend]]);
    let (a, b, c) = (_Tiles[[left]], _Tiles[[right]], _Tiles[[addend]]);
    SplitByStorage(a, 8);
    Assume(TileOperandsLegal_TFMA(destination, left, right, addend));
    let (before, core_state) = (Snapshot(), _SystemRegisters.core_state);
    TFMA(destination, left, right, addend);
    AssertUnchanged(before, _Tiles[[destination]].payload, _Tiles[[destination]].defined_elements,
                    _Tiles[[destination]].packed_defined_elements, _Tiles[[destination]].defined_valid_elements,
                    _Tiles[[destination]].contents_defined, _SystemRegisters.core_state);
    assert IsPublished(_Tiles[[destination]]) && HasRaised(core_state, a.data_type);
    if IsInValidRegion(a, _Probe) then
        assert Gives(_Tiles[[destination]], Fused(a.data_type, ElementAt(a, _Probe), ElementAt(b, _Probe), ElementAt(c, _Probe)));
    end;
end;

// PTO-CONTRACT: {"id":"pto.handler.convert","function":"TCVT","contracts":["pto.library.*","pto.family.converted"],"summary":"Each element of a tile is converted to the destination's type"}
func ConvertHandler(destination: TileIndex, source: TileIndex, control: NumericExecutionControl)
begin
    Assume(HasSameShape(_Tiles[[source]], _Tiles[[destination]]));
    let (tile, a) = (_Tiles[[destination]], _Tiles[[source]]);
    Assume(_CommitIsDue && IsRowMajorTile(tile) && IsRowMajorTile(a) && CanConvert(a.data_type, tile.data_type));
    SplitByStorage(tile, a);
    let (before, core_state) = (Snapshot(), _SystemRegisters.core_state);
    TCVT(destination, source, control);
    AssertUnchanged(before, _Tiles[[destination]].payload, _Tiles[[destination]].defined_elements,
                    _Tiles[[destination]].packed_defined_elements, _Tiles[[destination]].defined_valid_elements,
                    _Tiles[[destination]].contents_defined, _Tiles[[destination]].location, _SystemRegisters.core_state);
    assert IsPublished(_Tiles[[destination]]) && OnlyRaisesFlags(core_state);
    assert _Tiles[[destination]].location == TileLocation_Any;
    if IsInValidRegion(a, _Probe) then
        assert Gives(_Tiles[[destination]], Converted(ElementAt(a, _Probe), a.data_type, tile.data_type, control));
    end;
end;
