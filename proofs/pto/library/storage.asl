// Contracts on what every tile operation shares: shapes, indices, definedness and padding.

// PTO-CONTRACT: {"id":"pto.library.rows","function":"DerivedTileRows","contracts":[],"summary":"The rows of a tile are those that fill its capacity"}
func RowsAreDerived(bytes: integer {0..262144}, columns: integer {0..65535}, data_type: TileDataType)
begin
    let rows = DerivedTileRows(bytes, columns, data_type);
    assert rows == RowsOfCapacity(bytes, columns, data_type);
end;

// PTO-CONTRACT: {"id":"pto.library.rows-fit","function":"RowsOfCapacity","contracts":[],"summary":"A shape with those rows has as many elements as the capacity holds"}
func RowsOfCapacityFit(bytes: integer {0..262144}, columns: Coordinate, data_type: TileDataType)
begin
    let rows = RowsOfCapacity(bytes, columns, data_type);
    assert rows == 0 || bytes < 128 || (IsColumnCount(columns) && rows * columns == TileLogicalElementCapacity(bytes, data_type));
end;

// PTO-CONTRACT: {"id":"pto.library.shape","function":"TileDescriptorShapeLegal","contracts":["pto.library.rows*"],"summary":"A shape is legal exactly when its valid region lies within it"}
func ShapeIsLegalIfItFits(bytes: integer {0..262144}, columns: integer {0..65535}, valid_rows: integer {0..65535},
                          valid_columns: integer {0..65535}, data_type: TileDataType)
begin
    Assume(bytes >= 128);
    let rows = RowsOfCapacity(bytes, columns, data_type);
    let legal = TileDescriptorShapeLegal(bytes, columns, valid_rows, valid_columns, data_type);
    assert legal == (rows > 0 && valid_rows <= rows && valid_columns <= columns);
end;

// PTO-CONTRACT: {"id":"pto.library.index","function":"TileLogicalLinearIndex","contracts":["pto.library.rows*"],"summary":"A row-major tile keeps its elements row by row"}
func RowMajorIndex(tile: TileInfo, row: integer {0..65535}, column: integer {0..65535})
begin
    Assume(IsRowMajorTile(tile) && row < tile.rows && column < tile.columns);
    let index = TileLogicalLinearIndex(tile, row, column);
    assert index == row * tile.columns + column;
    assert index < tile.rows * tile.columns;
end;

// PTO-CONTRACT: {"id":"pto.library.place","function":"RowMajorPlace","contracts":[],"summary":"A position in a tile has a place below its element count"}
func PlaceIsInside(at: Position, rows: Coordinate, columns: Coordinate)
begin
    Assume(at.row < rows && at.column < columns && rows * columns <= 524288);
    let place = RowMajorPlace(at, rows, columns);
    assert place == at.row * columns + at.column;
    assert place < rows * columns;
end;

// PTO-CONTRACT: {"id":"pto.library.defined","function":"TileWithValidRegionDefined","contracts":["pto.library.rows*","pto.library.index"],"summary":"Marking the valid region defines its elements and changes no value"}
func MarkingKeepsTheValues(tile: TileInfo)
begin
    Assume(IsRowMajorTile(tile));
    SplitByStorage(tile, 4);
    let result = TileWithValidRegionDefined(tile);
    assert HasSameDescriptor(result, tile) && IsMarkedDefined(result);
    if IsInTile(tile, _Probe) then
        assert ElementAt(result, _Probe) == ElementAt(tile, _Probe);
        assert IsDefinedAt(result, _Probe) == (IsDefinedAt(tile, _Probe) || IsInValidRegion(tile, _Probe));
    end;
end;

// PTO-CONTRACT: {"id":"pto.library.padding","function":"TileWithPadding","contracts":["pto.library.rows*","pto.library.index"],"summary":"Padding fills all that lies outside the valid region, and nothing within it"}
func PaddingFillsTheRest(tile: TileInfo, pad: TilePadValue)
begin
    Assume(IsRowMajorTile(tile));
    SplitByStorage(tile, 4);
    let result = TileWithPadding(tile, pad);
    assert HasSameDescriptor(result, tile) && result.contents_defined == tile.contents_defined
        && result.defined_valid_elements == tile.defined_valid_elements;
    assert IsPaddedAt(result, _Probe, pad);
    if IsInValidRegion(tile, _Probe) then
        assert ElementAt(result, _Probe) == ElementAt(tile, _Probe);
        assert IsDefinedAt(result, _Probe) == IsDefinedAt(tile, _Probe);
    end;
end;

// PTO-CONTRACT: {"id":"pto.library.encodings","function":"TileSourceEncodingsValid","contracts":["pto.library.rows*","pto.library.index","pto.opaque.lane"],"summary":"The check of a source's encodings sees each valid element"}
func EncodingsAreAllChecked(register: TileIndex)
begin
    Assume(CapacityRegisterIsInRange() && IsDefinedTile(_Tiles[[register]]));
    SplitByStorage(_Tiles[[register]], 4);
    let valid = TileSourceEncodingsValid(register);
    assert valid == HasValidEncodings(_Tiles[[register]]);
end;

// PTO-CONTRACT: {"id":"pto.library.nonzero","function":"TilePayloadNonzero","contracts":["pto.library.rows*","pto.library.index","pto.opaque.lane"],"summary":"The check of a divisor sees each valid element"}
func DivisorsAreAllChecked(register: TileIndex)
begin
    Assume(CapacityRegisterIsInRange() && IsDefinedTile(_Tiles[[register]]));
    SplitByStorage(_Tiles[[register]], 4);
    let nonzero = TilePayloadNonzero(register);
    assert nonzero == HasNoZeroCarrier(_Tiles[[register]]);
end;

// PTO-CONTRACT: {"id":"pto.library.broadcast-nonzero","function":"TileBroadcastPayloadNonzero","contracts":["pto.library.rows*","pto.library.index","pto.opaque.lane"],"summary":"The check of a broadcast divisor sees each valid element"}
func BroadcastDivisorsAreAllChecked(axis: TileAxis, source: TileIndex, broadcast: TileIndex)
begin
    Split(axis);
    let (a, b) = (_Tiles[[source]], _Tiles[[broadcast]]);
    Assume(CapacityRegisterIsInRange() && IsDefinedTile(a) && IsDefinedTile(b) && a.valid_rows > 0 && a.valid_columns > 0);
    if axis == TileAxis_Row then
        Assume(b.valid_rows == a.valid_rows && b.valid_columns == 1);
    else
        Assume(b.valid_columns == a.valid_columns && b.valid_rows == 1);
    end;
    SplitByStorage(b, 4);
    let nonzero = TileBroadcastPayloadNonzero(axis, source, broadcast);
    assert nonzero == HasNoZeroCarrier(b);
end;
