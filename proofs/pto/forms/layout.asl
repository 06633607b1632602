// The `cube` suite proves where `TileCubePayloadIndex` puts an element. These show that instructions use that place.

// PTO-PROOF: {"id":"pto.layout.storage","requirements":["PTO-CUBE-CELL-STATE-001"],"contracts":[],"summary":"Both routines that index a tile give a CUBE element its place in the payload"}
func CubeElementIsIndexedByItsPlace(request: CubeRequest, row: CubeCoordinate, column: CubeCoordinate)
begin
    let tile = GrantedCubeTile(request);
    Assume(row < tile.rows && column < tile.columns);
    let place = TileCubePayloadIndex(tile, row, column);
    assert TileStorageIndex(tile, row, column) == place;
    assert TileLogicalLinearIndex(tile, row, column) == place;
end;

// PTO-PROOF: {"id":"pto.layout.accessors","requirements":["PTO-CUBE-CELL-STATE-001"],"contracts":[],"summary":"An element of a CUBE tile is read from its place, and a write changes that place alone"}
func CubeElementIsKeptInItsPlace(request: CubeRequest, row: CubeCoordinate, column: CubeCoordinate, value: Word,
                                 other: ModelTileElementIndex)
begin
    let tile = GrantedCubeTile(request);
    Assume(row < tile.rows && column < tile.columns);
    let place = TileCubePayloadIndex(tile, row, column);
    assert TileReadLogicalElement(tile, place) == tile.payload[[place]];
    let written = TileInfoWithLogicalElement(tile, place, value);
    assert written.payload[[other]] == (if other == place then value else tile.payload[[other]]);
    assert TileLogicalElementDefined(written, place);
end;
