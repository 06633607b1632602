// What the CUBE contract assigns, stated without any of the specification's own functions.

pure func AssignedBits(data_type: TileDataType) => integer {4, 8, 16, 32, 64}
begin
    case data_type of
        when TileDataType_E2M1X2, TileDataType_E1M2X2, TileDataType_HiF4X2, TileDataType_S4X2,
             TileDataType_U4X2 => return 4;
        when TileDataType_S8, TileDataType_U8, TileDataType_HiF8, TileDataType_E4M3,
             TileDataType_E5M2, TileDataType_E3M2, TileDataType_E2M3, TileDataType_E8M0 => return 8;
        when TileDataType_S16, TileDataType_U16, TileDataType_FP16, TileDataType_BF16 => return 16;
        when TileDataType_S32, TileDataType_U32, TileDataType_FP32, TileDataType_TF32,
             TileDataType_HF32 => return 32;
        when TileDataType_S64, TileDataType_U64, TileDataType_FP64 => return 64;
    end;
end;

// Cell rows and columns. Other layouts have no cells; they get N8's, which no proof relies on.
pure func AssignedCell(layout: TileLayout, data_type: TileDataType) => (integer {1..32}, integer {1..16})
begin
    let b = Min(AssignedBits(data_type), 32) as integer {4, 8, 16, 32};
    case layout of
        when TileLayout_CUBE_M16 => return (16, (64 DIVRM b) as integer {1..16});
        when TileLayout_CUBE_M32 => return (32, (32 DIVRM b) as integer {1..16});
        otherwise => return ((128 DIVRM b) as integer {1..32}, 8);
    end;
end;

// Columns 4-7 and 8-11 of a 4-bit M16 cell trade places. The exchange is its own inverse.
pure func AssignedColumn(layout: TileLayout, data_type: TileDataType, column: integer) => integer
begin
    if layout != TileLayout_CUBE_M16 || AssignedBits(data_type) != 4 then return column; end;
    if column IN {4..7} then return column + 4; end;
    return if column IN {8..11} then column - 4 else column;
end;

pure func RoundedUpToCells(extent: integer, cell: integer {1..32}) => integer
begin
    return ((extent + (cell - 1)) DIVRM cell) * cell;
end;

readonly func AssignedShapeIsLegal(capacity: integer, valid_rows: integer, valid_columns: integer,
                                   data_type: TileDataType, layout: TileLayout) => boolean
begin
    let scale = HasClause("PTO-CUBE-MATRIX-SCALE-CELL-001");
    let (height, width) = AssignedCell(layout, data_type);
    let rows = RoundedUpToCells(valid_rows, height);
    let columns = RoundedUpToCells(valid_columns, width);
    let cells = (rows DIVRM height) * (columns DIVRM width);
    return layout IN {TileLayout_CUBE_M16, TileLayout_CUBE_M32, TileLayout_CUBE_N8}
        && AssignedBits(data_type) != 64
        && (data_type == TileDataType_HiF4X2 ==> scale)
        && valid_rows >= 1 && valid_columns >= 1
        && (layout == TileLayout_CUBE_M16 ==> valid_rows <= 16)
        && (layout == TileLayout_CUBE_M32 ==> (scale || valid_rows <= 32))
        && rows <= 65535 && columns <= 65535
        && cells <= 16384 && cells * 128 <= 262144
        && cells * height * width <= PTO_MODEL_TILE_ELEMENTS
        && capacity MOD 128 == 0 && capacity >= cells * 128
        && capacity <= PTO_TILE_MAX_ALLOCATION_BYTES
        && capacity <= UInt(_SystemRegisters.tile_capacity);
end;

pure func AssignedCharge(mask: bits(4), capacity: integer) => integer
begin
    return BitCount(mask) * capacity;
end;

// What all tiles take together, leaving out the local register `except`; -1 leaves out none.
readonly func AssignedBytesInUse(except: integer) => integer
begin
    var total: integer = 0;
    for n = 0 to PTO_TILE_REGISTER_COUNT - 1 do
        if n != except && _Tiles[[n]].allocated then
            total = total + AssignedCharge(_TileAllocationMasks[[n]], _Tiles[[n]].capacity_bytes);
        end;
    end;
    for n = 0 to PTO_SHARED_TILE_COUNT - 1 do
        if _SharedTiles[[n]].descriptor_valid then
            total = total + AssignedCharge(_SharedTiles[[n]].allocation_mask,
                                           _SharedTiles[[n]].tile.capacity_bytes);
        end;
    end;
    return total;
end;
