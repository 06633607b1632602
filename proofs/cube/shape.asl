// Which shapes are legal, and what storage they get.

// PTO-PROOF: {"id":"cube.shape.total","requirements":["PTO-CUBE-CELL-STATE-001"],"summary":"The legality check never fails at run time","picture":{"kind":"grid","cell":"AssignedCell(layout, data_type)","valid":"(valid_rows, valid_columns)","room":"capacity DIVRM 128","down_first":"layout == TileLayout_CUBE_N8"}}
func CubeLegalityIsTotal(layout: TileLayout, data_type: TileDataType, valid_rows: integer {0..65535},
                         valid_columns: integer {0..65535}, capacity: integer {0..262144})
begin
    AssumeCapacityRegisterInRange();
    - = TileCubeDescriptorShapeLegal(capacity, valid_rows, valid_columns, data_type, layout);
end;

// PTO-PROOF: {"id":"cube.shape.exact","requirements":["PTO-CUBE-CELL-STATE-001"],"summary":"A shape is accepted exactly when it meets every limit","picture":{"kind":"grid","cell":"AssignedCell(layout, data_type)","valid":"(valid_rows, valid_columns)","room":"capacity DIVRM 128","down_first":"layout == TileLayout_CUBE_N8"}}
func CubeLegalityIsExact(layout: TileLayout, data_type: TileDataType, valid_rows: integer {0..65535},
                         valid_columns: integer {0..65535}, capacity: integer {0..262144})
begin
    AssumeCapacityRegisterInRange();
    let legal = TileCubeDescriptorShapeLegal(capacity, valid_rows, valid_columns, data_type, layout);
    assert legal == AssignedShapeIsLegal(capacity, valid_rows, valid_columns, data_type, layout);
    Cover(legal);
end;

// PTO-PROOF: {"id":"cube.storage.tight","requirements":["PTO-CUBE-CELL-STATE-001"],"summary":"Storage is whole cells that cover the valid region, with less than one to spare on each axis","picture":{"kind":"grid","cell":"AssignedCell(request.layout, request.data_type)","valid":"(request.valid_rows, request.valid_columns)","storage":"(tile.rows, tile.columns)","room":"request.capacity DIVRM 128","down_first":"request.layout == TileLayout_CUBE_N8"}}
func CubeStorageIsTight(request: CubeRequest)
begin
    let tile = GrantedCubeTile(request);
    let (height, width) = AssignedCell(request.layout, request.data_type);
    assert tile.rows MOD height == 0 && tile.columns MOD width == 0;
    assert request.valid_rows <= tile.rows && tile.rows < request.valid_rows + height;
    assert request.valid_columns <= tile.columns && tile.columns < request.valid_columns + width;
end;

// PTO-PROOF: {"id":"cube.storage.capacity-free","requirements":["PTO-CUBE-CELL-STATE-001"],"summary":"A shape gets the same storage whatever the capacity, register and mask"}
func CubeStorageIgnoresCapacity(request: CubeRequest, capacity: integer {0..262144},
                                register: TileIndex, mask: bits(4))
begin
    var other = request;
    other.(capacity, register, mask) = (capacity, register, mask);
    let start = Snapshot();
    let first = GrantedCubeTile(request);
    Restore(start);
    let second = GrantedCubeTile(other);
    assert first.rows == second.rows && first.columns == second.columns
        && first.cube_k_repeat == second.cube_k_repeat && first.cube_n_repeat == second.cube_n_repeat
        && first.cube_cell_count == second.cube_cell_count
        && first.cube_storage_bytes == second.cube_storage_bytes;
    Cover(capacity != request.capacity);
end;

// PTO-PROOF: {"id":"cube.operand.one-row-block","requirements":["PTO-CUBE-MATRIX-SCALE-CELL-001"],"summary":"A primary operand is M16 or M32, and stays within one row block"}
func CubePrimaryOperandIsOneBlock(request: CubeRequest)
begin
    let tile = GrantedCubeTile(request);
    let (height, -) = AssignedCell(tile.layout, tile.data_type);
    let primary = TileMatrixMLayoutLegal(tile.layout, tile.valid_rows as integer {1..65535});
    assert primary == (tile.layout != TileLayout_CUBE_N8 && tile.rows == height);
end;

// PTO-PROOF: {"id":"cube.operand.rows","requirements":["PTO-CUBE-MATRIX-SCALE-CELL-001"],"summary":"No other layout or row count is admitted for a primary operand"}
func CubePrimaryOperandRows(layout: TileLayout, m: integer {1..65535})
begin
    let block = if layout == TileLayout_CUBE_M16 then 16 else if layout == TileLayout_CUBE_M32 then 32 else 0;
    assert TileMatrixMLayoutLegal(layout, m) == (m <= block);
end;
