// Contracts on the routines that generate elements, or move them without changing them.

readonly func IsPublishedUnpadded(tile: TileInfo) => boolean
begin
    return IsMarkedDefined(tile) && IsPaddedAt(tile, _Probe, TilePad_Null);
end;

// A tile of the destination's type, of any shape.
func AssumeIsPartOf(part: TileInfo, destination: TileInfo)
begin
    Assume(part.data_type == destination.data_type);
    Assume(_CommitIsDue && CapacityRegisterIsInRange() && IsRowMajorTile(destination) && IsDefinedTile(part));
end;

pure func Counted(start: Word, descending: boolean, column: Coordinate, data_type: TileDataType) => Word
begin
    let first = ElementBits(start, data_type);
    return ElementBits(if descending then first - AsWord(column) else first + AsWord(column), data_type);
end;

// PTO-CONTRACT: {"id":"pto.handler.count","function":"TCI","contracts":["pto.library.*","pto.natural","pto.opaque.word","pto.opaque.bits"],"summary":"One row counts up, or down, from a start"}
func CountHandler(destination: TileIndex, start: Word, descending: boolean)
begin
    let tile = _Tiles[[destination]];
    Assume(_CommitIsDue && IsRowMajorTile(tile) && tile.valid_rows == 1);
    Assume(IsIntegerType(tile.data_type) && TypeWidth(tile.data_type) IN {16, 32});
    SplitByStorage(tile, 8);
    let before = Snapshot();
    TCI(destination, start, descending);
    AssertUnchanged(before, _Tiles[[destination]].payload, _Tiles[[destination]].defined_elements,
                    _Tiles[[destination]].packed_defined_elements, _Tiles[[destination]].defined_valid_elements,
                    _Tiles[[destination]].contents_defined, _Tiles[[destination]].location);
    assert IsPublishedUnpadded(_Tiles[[destination]]);
    if IsInValidRegion(tile, _Probe) then
        assert HoldsAt(_Tiles[[destination]], _Probe, Counted(start, descending, _Probe.column, tile.data_type));
    end;
end;

pure func TriangleAt(at: Position, upper: boolean, diagonal: integer, data_type: TileDataType) => Word
begin
    let inside = if upper then at.column >= at.row + diagonal else at.column <= at.row + diagonal;
    return if inside then One(data_type) else Zeros{64};
end;

// PTO-CONTRACT: {"id":"pto.handler.triangle","function":"TTRI","contracts":["pto.library.*"],"summary":"One side of a diagonal is one, and the other zero"}
func TriangleHandler(destination: TileIndex, upper: boolean, diagonal: integer {-65535..65535})
begin
    let tile = _Tiles[[destination]];
    Assume(_CommitIsDue && IsRowMajorTile(tile) && tile.valid_rows > 0 && tile.valid_columns > 0);
    Assume(IsOneOfSevenTypes(tile.data_type) && tile.data_type != TileDataType_BF16);
    SplitByStorage(tile, 8);
    let before = Snapshot();
    TTRI(destination, upper, diagonal);
    AssertUnchanged(before, _Tiles[[destination]].payload, _Tiles[[destination]].defined_elements,
                    _Tiles[[destination]].packed_defined_elements, _Tiles[[destination]].defined_valid_elements,
                    _Tiles[[destination]].contents_defined, _Tiles[[destination]].location);
    assert IsPublishedUnpadded(_Tiles[[destination]]);
    if IsInValidRegion(tile, _Probe) then
        assert HoldsAt(_Tiles[[destination]], _Probe, TriangleAt(_Probe, upper, diagonal, tile.data_type));
    end;
end;

// PTO-CONTRACT: {"id":"pto.handler.transpose","function":"TTRANS","contracts":["pto.library.*","pto.opaque.scan"],"summary":"Rows become columns"}
func TransposeHandler(destination: TileIndex, source: TileIndex)
begin
    AssumeIsPartOf(_Tiles[[source]], _Tiles[[destination]]);
    let (tile, a) = (_Tiles[[destination]], _Tiles[[source]]);
    Assume(TileOperandsLegal_TTRANS(destination, source));
    SplitByStorage(tile, a);
    let before = Snapshot();
    TTRANS(destination, source);
    AssertUnchanged(before, _Tiles[[destination]].payload, _Tiles[[destination]].defined_elements,
                    _Tiles[[destination]].packed_defined_elements, _Tiles[[destination]].defined_valid_elements,
                    _Tiles[[destination]].contents_defined);
    assert IsPublishedUnpadded(_Tiles[[destination]]);
    if IsInValidRegion(tile, _Probe) then
        assert HoldsAt(_Tiles[[destination]], _Probe, ElementAt(a, At(_Probe.column, _Probe.row)));
    end;
end;

readonly func JoinedAt(a: TileInfo, b: TileInfo, at: Position) => Word
begin
    return if at.column < a.valid_columns then ElementAt(a, at) else ElementAt(b, At(at.row, at.column - a.valid_columns));
end;

// PTO-CONTRACT: {"id":"pto.handler.join","function":"TCONCAT","contracts":["pto.library.*","pto.opaque.scan"],"summary":"The columns of one tile are followed by those of another"}
func JoinHandler(destination: TileIndex, left: TileIndex, right: TileIndex)
begin
    AssumeIsPartOf(_Tiles[[left]], _Tiles[[destination]]);
    AssumeIsPartOf(_Tiles[[right]], _Tiles[[destination]]);
    let (tile, a, b) = (_Tiles[[destination]], _Tiles[[left]], _Tiles[[right]]);
    Assume(TileOperandsLegal_TCONCAT(destination, left, right));
    SplitByStorage(tile, a);
    SplitByStorage(b, 4);
    let before = Snapshot();
    TCONCAT(destination, left, right);
    AssertUnchanged(before, _Tiles[[destination]].payload, _Tiles[[destination]].defined_elements,
                    _Tiles[[destination]].packed_defined_elements, _Tiles[[destination]].defined_valid_elements,
                    _Tiles[[destination]].contents_defined);
    assert IsPublishedUnpadded(_Tiles[[destination]]);
    assert IsInValidRegion(tile, _Probe) ==> HoldsAt(_Tiles[[destination]], _Probe, JoinedAt(a, b, _Probe));
end;

readonly func FilledAt(a: TileInfo, scalar: Word, at: Position) => Word
begin
    return if IsInValidRegion(a, at) then ElementAt(a, at) else ElementBits(scalar, a.data_type);
end;

// PTO-CONTRACT: {"id":"pto.handler.fill-around","function":"TFILLPAD","contracts":["pto.library.*","pto.opaque.scan"],"summary":"A tile is copied, and all else becomes one scalar"}
func FillAroundHandler(destination: TileIndex, source: TileIndex, scalar: Word)
begin
    AssumeIsPartOf(_Tiles[[source]], _Tiles[[destination]]);
    let (tile, a) = (_Tiles[[destination]], _Tiles[[source]]);
    Assume(TileOperandsLegal_TFILLPAD(destination, source, scalar));
    SplitByStorage(tile, a);
    let before = Snapshot();
    TFILLPAD(destination, source, scalar);
    AssertUnchanged(before, _Tiles[[destination]].payload, _Tiles[[destination]].defined_elements,
                    _Tiles[[destination]].packed_defined_elements, _Tiles[[destination]].defined_valid_elements,
                    _Tiles[[destination]].contents_defined);
    assert IsMarkedDefined(_Tiles[[destination]]);
    assert IsInTile(tile, _Probe) ==> HoldsAt(_Tiles[[destination]], _Probe, FilledAt(a, scalar, _Probe));
end;
