// Where an element of a tile lies, for the code that only needs it to lie inside the tile.

// PTO-CONTRACT: {"id":"pto.tile.logical-index","function":"TileLogicalLinearIndex","summary":"In every layout but CUBE, an element of a tile that fits its capacity has an index below the tile's element count"}
func LogicalIndexIsInside(tile: TileInfo, row: integer {0..65535}, column: integer {0..65535})
begin
    Split(tile.layout);
    Assume(TileGenericIndexingPermitted(tile));
    Assume(row < tile.rows && column < tile.columns);
    Assume(tile.capacity_bytes >= 8);
    Assume(tile.rows * tile.columns
        <= TileLogicalElementCapacity(tile.capacity_bytes, tile.data_type));
    let index = TileLogicalLinearIndex(tile, row, column);
    assert index < tile.rows * tile.columns;
end;
