// What allocation does to the state.

// PTO-PROOF: {"id":"cube.allocation.exact","requirements":["PTO-CUBE-CELL-STATE-001"],"summary":"A request is granted exactly when it has a PE, is for Matrix, has a legal shape and fits beside the other tiles"}
func CubeAllocationIsExact(request: CubeRequest)
begin
    let wanted = AssignedBytesInUse(request.register) + AssignedCharge(request.mask, request.capacity);
    let allowed = request.mask != '0000' && request.location == TileLocation_Matrix
        && wanted <= UInt(_SystemRegisters.tile_capacity)
        && AssignedShapeIsLegal(request.capacity, request.valid_rows, request.valid_columns,
                                request.data_type, request.layout);
    assert CubeGrants(request) == allowed;
end;

// PTO-PROOF: {"id":"cube.allocation.rejection","requirements":["PTO-CUBE-CELL-STATE-001"],"summary":"When allocation returns FALSE, no global variable has changed"}
func CubeRejectionHasNoEffect(request: CubeRequest)
begin
    let before = Snapshot();
    Assume(!CubeGrants(request));
    AssertUnchanged(before);
end;

// PTO-PROOF: {"id":"cube.allocation.frame","requirements":["PTO-CUBE-CELL-STATE-001"],"summary":"When allocation returns TRUE, only that register's entries have changed"}
func CubeAllocationTouchesOneRegister(request: CubeRequest)
begin
    let before = Snapshot();
    Assume(CubeGrants(request));
    AssertUnchanged(before, _Tiles[[request.register]], _TileAllocationMasks[[request.register]],
                    _TileFeatureMapDescriptors[[request.register]]);
end;

// PTO-PROOF: {"id":"cube.allocation.descriptor","requirements":["PTO-CUBE-CELL-STATE-001"],"summary":"The new entries form the legal descriptor that was asked for, with nothing defined"}
func CubeAllocationGivesLegalDescriptor(request: CubeRequest)
begin
    let tile = GrantedCubeTile(request);
    assert tile.layout == request.layout && tile.data_type == request.data_type
        && tile.valid_rows == request.valid_rows && tile.valid_columns == request.valid_columns
        && tile.capacity_bytes == request.capacity
        && _TileAllocationMasks[[request.register]] == request.mask;
    assert tile.allocated && tile.storage_kind == TileStorage_Numeric
        && tile.location == TileLocation_Matrix
        && TileCubeDescriptorShapeLegal(tile.capacity_bytes, tile.valid_rows, tile.valid_columns,
                                        tile.data_type, tile.layout);

    let (height, width) = AssignedCell(tile.layout, tile.data_type);
    let down: integer = tile.rows DIVRM height;
    let across: integer = tile.columns DIVRM width;
    let (fast, slow) = if tile.layout == TileLayout_CUBE_N8 then (down, across) else (across, down);
    assert tile.cube_k_repeat == fast && tile.cube_n_repeat == slow
        && tile.cube_cell_count == fast * slow && tile.cube_storage_bytes <= tile.capacity_bytes;

    assert !tile.contents_defined && tile.defined_valid_elements == 0 && IsZero(tile.defined_elements)
        && !_TileFeatureMapDescriptors[[request.register]].valid;
end;

// PTO-PROOF: {"id":"cube.allocation.capacity","requirements":["PTO-CUBE-CELL-STATE-001"],"summary":"After allocation returns TRUE, the capacity in use is within the limit"}
func CubeAllocationKeepsTheLimit(request: CubeRequest)
begin
    Assume(CubeGrants(request));
    assert AssignedBytesInUse(-1) <= UInt(_SystemRegisters.tile_capacity);
end;
