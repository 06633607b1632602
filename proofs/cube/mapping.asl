// Where each element of a tile lies in its payload.

// PTO-PROOF: {"id":"cube.cell.bytes","requirements":["PTO-CUBE-CELL-STATE-001"],"summary":"Each cell is exactly 128 bytes"}
func CubeCellIs128Bytes(request: CubeRequest)
begin
    let tile = GrantedCubeTile(request);
    let rows: integer = TileCubeCellRows(tile.layout, tile.data_type);
    let columns: integer = TileCubeCellColumns(tile.layout, tile.data_type);
    assert rows * columns * AssignedBits(tile.data_type) == 128 * 8;
    assert tile.cube_storage_bytes == 128 * tile.cube_cell_count;
    assert tile.cube_cell_count * rows * columns == ElementCount(tile);
end;

// PTO-PROOF: {"id":"cube.cell.assigned","requirements":["PTO-CUBE-CELL-STATE-001"],"summary":"Inside every cell, an element has the assigned position, the M16 4-bit exchange included","picture":{"kind":"grid","cell":"AssignedCell(request.layout, request.data_type)","valid":"(request.valid_rows, request.valid_columns)","storage":"(tile.rows, tile.columns)","room":"request.capacity DIVRM 128","down_first":"request.layout == TileLayout_CUBE_N8","marks":{"element":"(row, column, TileCubePayloadIndex(tile, row, column))"}}}
func CubeCellMappingIsAssigned(request: CubeRequest, row: CubeCoordinate, column: CubeCoordinate)
begin
    let tile = GrantedCubeTile(request);
    Assume(row < tile.rows && column < tile.columns);
    let (height, width) = AssignedCell(tile.layout, tile.data_type);
    let assigned = if tile.layout == TileLayout_CUBE_N8
        then (column MOD width) * height + row MOD height
        else (row MOD height) * width + AssignedColumn(tile.layout, tile.data_type, column MOD width);
    assert TileCubePayloadIndex(tile, row, column) MOD (height * width) == assigned;
end;

// PTO-PROOF: {"id":"cube.cell.bijective","requirements":["PTO-CUBE-CELL-STATE-001"],"summary":"The elements of a cell take each of its positions once","picture":{"kind":"grid","cell":"AssignedCell(request.layout, request.data_type)","valid":"(request.valid_rows, request.valid_columns)","storage":"(tile.rows, tile.columns)","room":"request.capacity DIVRM 128","down_first":"request.layout == TileLayout_CUBE_N8","marks":{"one":"(row, column, TileCubePayloadIndex(tile, row, column))","other":"(other_row, other_column, TileCubePayloadIndex(tile, other_row, other_column))"}}}
func CubeCellMappingIsBijective(request: CubeRequest, row: integer {0..31}, column: integer {0..31},
                                other_row: integer {0..31}, other_column: integer {0..31})
begin
    let tile = GrantedCubeTile(request);
    let (height, width) = AssignedCell(tile.layout, tile.data_type);
    Assume(row < height && column < width && other_row < height && other_column < width);
    // One to one, into a set of its own size.
    let position = TileCubePayloadIndex(tile, row, column);
    assert position < height * width;
    assert (position == TileCubePayloadIndex(tile, other_row, other_column))
        == (row == other_row && column == other_column);
end;

// PTO-PROOF: {"id":"cube.cell.order","requirements":["PTO-CUBE-CELL-STATE-001","PTO-CUBE-MATRIX-SCALE-CELL-001"],"summary":"Cells run down the rows first in N8, and across the columns first in M16 and M32","picture":{"kind":"grid","cell":"AssignedCell(request.layout, request.data_type)","valid":"(request.valid_rows, request.valid_columns)","storage":"(tile.rows, tile.columns)","room":"request.capacity DIVRM 128","down_first":"request.layout == TileLayout_CUBE_N8","marks":{"element":"(row, column, TileCubePayloadIndex(tile, row, column))"}}}
func CubeCellsAreInOrder(request: CubeRequest, row: CubeCoordinate, column: CubeCoordinate)
begin
    let tile = GrantedCubeTile(request);
    Assume(row < tile.rows && column < tile.columns);
    let (height, width) = AssignedCell(tile.layout, tile.data_type);
    let (down, across) = (row DIVRM height, column DIVRM width);
    let assigned = if tile.layout == TileLayout_CUBE_N8
        then across * (tile.rows DIVRM height) + down
        else down * (tile.columns DIVRM width) + across;
    assert TileCubePayloadIndex(tile, row, column) DIVRM (height * width) == assigned;
end;

// PTO-PROOF: {"id":"cube.index.in-bounds","requirements":["PTO-CUBE-CELL-STATE-001"],"summary":"The payload index is below the element count, and inside the tile's capacity","picture":{"kind":"grid","cell":"AssignedCell(request.layout, request.data_type)","valid":"(request.valid_rows, request.valid_columns)","storage":"(tile.rows, tile.columns)","room":"request.capacity DIVRM 128","down_first":"request.layout == TileLayout_CUBE_N8","marks":{"element":"(row, column, TileCubePayloadIndex(tile, row, column))"}}}
func CubeIndexIsInBounds(request: CubeRequest, row: CubeCoordinate, column: CubeCoordinate)
begin
    let tile = GrantedCubeTile(request);
    Assume(row < tile.rows && column < tile.columns);
    let index: integer = TileCubePayloadIndex(tile, row, column);
    assert index < ElementCount(tile);
    assert (index + 1) * AssignedBits(tile.data_type) <= 8 * request.capacity;
end;

// PTO-PROOF: {"id":"cube.index.injective","requirements":["PTO-CUBE-CELL-STATE-001"],"summary":"No two elements of the storage share a payload index","picture":{"kind":"grid","cell":"AssignedCell(request.layout, request.data_type)","valid":"(request.valid_rows, request.valid_columns)","storage":"(tile.rows, tile.columns)","room":"request.capacity DIVRM 128","down_first":"request.layout == TileLayout_CUBE_N8","marks":{"one":"(row, column, TileCubePayloadIndex(tile, row, column))","other":"(other_row, other_column, TileCubePayloadIndex(tile, other_row, other_column))"}}}
func CubeIndexIsInjective(request: CubeRequest, row: CubeCoordinate, column: CubeCoordinate,
                          other_row: CubeCoordinate, other_column: CubeCoordinate)
begin
    let tile = GrantedCubeTile(request);
    Assume(row < tile.rows && column < tile.columns);
    Assume(other_row < tile.rows && other_column < tile.columns);
    Assume(row != other_row || column != other_column);
    assert TileCubePayloadIndex(tile, row, column) != TileCubePayloadIndex(tile, other_row, other_column);
end;

// PTO-PROOF: {"id":"cube.index.surjective","requirements":["PTO-CUBE-CELL-STATE-001"],"summary":"Every index of the storage belongs to an element, which the inverse gives"}
func CubeIndexIsSurjective(request: CubeRequest, index: integer)
begin
    let tile = GrantedCubeTile(request);
    Assume(0 <= index && index < ElementCount(tile));
    let (row, column) = AssignedElementAt(tile, index);
    assert row < tile.rows && column < tile.columns;
    assert TileCubePayloadIndex(tile, row as CubeCoordinate, column as CubeCoordinate) == index;
end;

// PTO-PROOF: {"id":"cube.index.tail","requirements":["PTO-CUBE-CELL-STATE-001","PTO-CUBE-MATRIX-SCALE-CELL-001"],"summary":"The padding tail shares no index with the valid region","picture":{"kind":"grid","cell":"AssignedCell(request.layout, request.data_type)","valid":"(request.valid_rows, request.valid_columns)","storage":"(tile.rows, tile.columns)","room":"request.capacity DIVRM 128","down_first":"request.layout == TileLayout_CUBE_N8","marks":{"valid":"(row, column, TileCubePayloadIndex(tile, row, column))","tail":"(tail_row, tail_column, TileCubePayloadIndex(tile, tail_row, tail_column))"}}}
func CubeTailIsApart(request: CubeRequest, row: CubeCoordinate, column: CubeCoordinate,
                     tail_row: CubeCoordinate, tail_column: CubeCoordinate)
begin
    let tile = GrantedCubeTile(request);
    Assume(row < request.valid_rows && column < request.valid_columns);
    Assume(tail_row < tile.rows && tail_column < tile.columns);
    Assume(tail_row >= request.valid_rows || tail_column >= request.valid_columns);
    assert TileCubePayloadIndex(tile, row, column) != TileCubePayloadIndex(tile, tail_row, tail_column);
end;

pure func ElementCount(tile: TileInfo) => integer
begin
    let rows: integer = tile.rows;
    return rows * tile.columns;
end;

// The inverse of the payload index.
pure func AssignedElementAt(tile: TileInfo, index: integer) => (integer, integer)
begin
    let (height, width) = AssignedCell(tile.layout, tile.data_type);
    let (cell, position) = (index DIVRM (height * width), index MOD (height * width));
    if tile.layout == TileLayout_CUBE_N8 then
        let run: integer = tile.rows DIVRM height;
        return ((cell MOD run) * height + position MOD height,
                (cell DIVRM run) * width + position DIVRM height);
    end;
    let run: integer = tile.columns DIVRM width;
    return ((cell DIVRM run) * height + position DIVRM width,
            (cell MOD run) * width + AssignedColumn(tile.layout, tile.data_type, position MOD width));
end;
