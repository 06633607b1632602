// Giving a tile register a CUBE tile, within the capacity that all tiles share.

readonly func TileCapacityLimitBytes() => integer {0..262144}
begin
    return UInt(_SystemRegisters.tile_capacity) as integer {0..PTO_MODEL_MAX_TILE_CAPACITY_BYTES};
end;

readonly func TileCapacityIsLegal(capacity_bytes: integer {0..262144}) => boolean
begin
    let most = Min(PTO_TILE_MAX_ALLOCATION_BYTES, TileCapacityLimitBytes());
    return capacity_bytes IN {1..most} && IsAlignedSize(capacity_bytes, PTO_TILE_CELL_BYTES);
end;

// Each processing element in the mask has a copy of its own.
pure func TileCoreAllocationBytes(pe_mask: bits(4), per_pe_bytes: integer) => integer
begin
    return per_pe_bytes * BitCount(pe_mask);
end;

// The bytes that every local and shared tile takes, but for the local register `excluded`.
readonly func CubeBytesHeldByOthers(excluded: TileIndex) => integer
begin
    var bytes: integer = 0;
    for register = 0 to PTO_TILE_REGISTER_COUNT - 1 do
        let tile = _Tiles[[register]];
        if register != excluded && tile.allocated then
            bytes = bytes + TileCoreAllocationBytes(_TileAllocationMasks[[register]], tile.capacity_bytes);
        end;
    end;
    for slot = 0 to PTO_SHARED_TILE_COUNT - 1 do
        let shared = _SharedTiles[[slot]];
        if shared.descriptor_valid then
            bytes = bytes + TileCoreAllocationBytes(shared.allocation_mask, shared.tile.capacity_bytes);
        end;
    end;
    return bytes;
end;

func ConfigureCubeTileForMask(index: TileIndex, capacity_bytes: integer {0..262144},
                              valid_rows: CubeExtent, valid_columns: CubeExtent,
                              data_type: TileDataType, layout: TileLayout, location: TileLocation,
                              allocation_mask: bits(4)) => boolean
begin
    if IsZero(allocation_mask) then return FALSE; end;
    if location != TileLocation_Matrix then return FALSE; end;
    if !TileCubeDescriptorShapeLegal(capacity_bytes, valid_rows, valid_columns, data_type, layout) then
        return FALSE;
    end;
    let free = TileCapacityLimitBytes() - CubeBytesHeldByOthers(index);
    if TileCoreAllocationBytes(allocation_mask, capacity_bytes) > free then return FALSE; end;

    _Tiles[[index]] = TileInfo {
        layout = layout,
        data_type = data_type,
        valid_rows = valid_rows,
        valid_columns = valid_columns,
        capacity_bytes = capacity_bytes,
        location = location,
        rows = TileCubeStorageRows(layout, valid_rows, data_type),
        columns = TileCubeStorageColumns(layout, valid_columns, data_type),
        cube_k_repeat = TileCubeKRepeat(layout, valid_rows, valid_columns, data_type),
        cube_n_repeat = TileCubeNRepeat(layout, valid_rows, valid_columns, data_type),
        cube_cell_count = TileCubeCellCount(layout, valid_rows, valid_columns, data_type),
        cube_storage_bytes = TileCubeRequiredBytes(layout, valid_rows, valid_columns, data_type),
        allocated = TRUE,
        storage_kind = TileStorage_Numeric,
        contents_defined = FALSE,
        defined_valid_elements = 0,
        defined_elements = Zeros{PTO_MODEL_TILE_ELEMENTS},
        payload = _Tiles[[index]].payload
    };
    _TileAllocationMasks[[index]] = allocation_mask;
    _TileFeatureMapDescriptors[[index]].valid = FALSE;
    return TRUE;
end;
