// Two tiles that lie in a third, from its origin, and are combined where they overlap.

pure func LiesIn(part: TileInfo, valid_rows: Coordinate, valid_columns: Coordinate) => boolean
begin
    return part.valid_rows IN {1..valid_rows} && part.valid_columns IN {1..valid_columns};
end;

// Both lie in the rectangle, and one of them fills it.
pure func AreCoverOf(a: TileInfo, b: TileInfo, valid_rows: Coordinate, valid_columns: Coordinate) => boolean
begin
    return LiesIn(a, valid_rows, valid_columns) && LiesIn(b, valid_rows, valid_columns)
        && ((a.valid_rows == valid_rows && a.valid_columns == valid_columns)
            || (b.valid_rows == valid_rows && b.valid_columns == valid_columns));
end;

func OverlaidAt(operation: TileBinaryOperation, a: TileInfo, b: TileInfo, at: Position) => (Word, bits(5))
begin
    if !IsInValidRegion(a, at) then return (ElementAt(b, at), '00000'); end;
    if !IsInValidRegion(b, at) then return (ElementAt(a, at), '00000'); end;
    return Combined(operation, a.data_type, ElementAt(a, at), ElementAt(b, at));
end;

func AssumeAreParts(destination: TileIndex, left: TileIndex, right: TileIndex)
begin
    AssumeIsPartOf(_Tiles[[left]], _Tiles[[destination]]);
    AssumeIsPartOf(_Tiles[[right]], _Tiles[[destination]]);
    let tile = _Tiles[[destination]];
    Assume(IsOneOfNineTypes(tile.data_type) && tile.capacity_bytes <= UInt(_SystemRegisters.tile_capacity));
    Assume(AreCoverOf(_Tiles[[left]], _Tiles[[right]], tile.valid_rows, tile.valid_columns));
end;

// PTO-CONTRACT: {"id":"pto.family.parts","function":"TilePartialCoverageLegal","contracts":["pto.library.rows*"],"summary":"A tile that fills the rectangle leaves no element uncovered"}
func PartsCover(destination: TileIndex, left: TileIndex, right: TileIndex)
begin
    AssumeAreParts(destination, left, right);
    let covered = TilePartialCoverageLegal(destination, left, right);
    assert covered;
end;

// PTO-CONTRACT: {"id":"pto.handler.partial","function":"ExecuteTilePartial","contracts":["pto.library.*","pto.family.parts","pto.opaque.scan"],"bounds":["no source of more than 32,768 elements"],"summary":"Elements are combined where both tiles have one, and else copied"}
func PartialHandler(operation: TilePartialOperation, destination: TileIndex, left: TileIndex, right: TileIndex)
begin
    Assume(operation IN {TilePartial_ADD, TilePartial_MUL, TilePartial_MAX, TilePartial_MIN});
    AssumeAreParts(destination, left, right);
    let (tile, a, b) = (_Tiles[[destination]], _Tiles[[left]], _Tiles[[right]]);
    AssumeIsUnpacked(a);
    AssumeIsUnpacked(b);
    SplitByStorage(tile, 8);
    let (before, core_state) = (Snapshot(), _SystemRegisters.core_state);
    ExecuteTilePartial(operation, destination, left, right);
    AssertUnchanged(before, _Tiles[[destination]].payload, _Tiles[[destination]].defined_elements,
                    _Tiles[[destination]].packed_defined_elements, _Tiles[[destination]].defined_valid_elements,
                    _Tiles[[destination]].contents_defined, _Tiles[[destination]].location, _SystemRegisters.core_state);
    assert IsPublishedUnpadded(_Tiles[[destination]]) && HasRaised(core_state, tile.data_type);
    if IsInValidRegion(tile, _Probe) then
        let (carrier, flags) = OverlaidAt(TilePartialBinaryOperation(operation), a, b, _Probe);
        assert HoldsAt(_Tiles[[destination]], _Probe, carrier);
        assert Includes(StatusFlags(), flags);
    end;
end;
