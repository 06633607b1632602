// The CUBE layouts: a tile as a grid of cells. A size of 0 means that there is none.

// NDF-BEGIN: PTO-CUBE-CELL-STATE-001
// ndf: kind=contract level=L1 layer=tile status=accepted
// A CUBE tile MUST be stored as whole 128-byte cells, in the order and with the inner mapping
// that its layout and element width assign. Its storage MUST follow from its shape alone. A shape
// that is unsupported or does not fit MUST be refused before any state changes.
// NDF-END: PTO-CUBE-CELL-STATE-001

// NDF-BEGIN: PTO-CUBE-MATRIX-SCALE-CELL-001
// ndf: kind=contract level=L1 layer=tile status=accepted
// An M32 tile MUST be able to span several blocks of 32 rows, its cells running across the columns
// first. The padding MUST share no index with a valid element, and a primary matrix operand MUST
// still fit in one row block.
// NDF-END: PTO-CUBE-MATRIX-SCALE-CELL-001

type CubeExtent of integer {0..65535};

pure func TileElementBits(data_type: TileDataType) => integer {4, 8, 16, 32, 64}
begin
    case data_type of
        when TileDataType_FP64, TileDataType_U64, TileDataType_S64 =>
            return 64;
        when TileDataType_FP32, TileDataType_TF32, TileDataType_HF32, TileDataType_U32,
             TileDataType_S32 =>
            return 32;
        when TileDataType_FP16, TileDataType_BF16, TileDataType_U16, TileDataType_S16 =>
            return 16;
        when TileDataType_U4X2, TileDataType_S4X2, TileDataType_HiF4X2, TileDataType_E1M2X2,
             TileDataType_E2M1X2 =>
            return 4;
        otherwise =>
            return 8;
    end;
end;

// The rows and columns of one cell.
pure func CubeCell(layout: TileLayout, data_type: TileDataType) => (integer {0..32}, integer {0..16})
begin
    let width = TileElementBits(data_type);
    if width == 64 then return (0, 0); end;
    case layout of
        when TileLayout_CUBE_M16 => return (16, (64 DIVRM width) as integer {0..16});
        when TileLayout_CUBE_M32 => return (32, (32 DIVRM width) as integer {0..16});
        when TileLayout_CUBE_N8 => return ((128 DIVRM width) as integer {0..32}, 8);
        otherwise => return (0, 0);
    end;
end;

pure func TileCubeCellRows(layout: TileLayout, data_type: TileDataType) => integer {0..32}
begin
    return CubeCell(layout, data_type).item0;
end;

pure func TileCubeCellColumns(layout: TileLayout, data_type: TileDataType) => integer {0..16}
begin
    return CubeCell(layout, data_type).item1;
end;

// How many cells of `size` cover an extent, unless they would reach past the largest extent.
pure func CubeCellsCovering(extent: CubeExtent, size: integer {0..32}) => CubeExtent
begin
    if size == 0 then return 0; end;
    let cells = ((extent + size) - 1) DIVRM (size as integer {1..32});
    return (if cells * size <= 65535 then cells else 0) as CubeExtent;
end;

pure func CubeCellsDown(layout: TileLayout, valid_rows: CubeExtent, data_type: TileDataType)
    => CubeExtent
begin
    let cells = CubeCellsCovering(valid_rows, TileCubeCellRows(layout, data_type));
    return if layout == TileLayout_CUBE_M16 && cells > 1 then 0 else cells;
end;

pure func CubeCellsAcross(layout: TileLayout, valid_columns: CubeExtent, data_type: TileDataType)
    => CubeExtent
begin
    return CubeCellsCovering(valid_columns, TileCubeCellColumns(layout, data_type));
end;

pure func TileCubeStorageRows(layout: TileLayout, valid_rows: CubeExtent, data_type: TileDataType)
    => CubeExtent
begin
    let cells = CubeCellsDown(layout, valid_rows, data_type);
    return (cells * TileCubeCellRows(layout, data_type)) as CubeExtent;
end;

pure func TileCubeStorageColumns(layout: TileLayout, valid_columns: CubeExtent,
                                 data_type: TileDataType) => CubeExtent
begin
    let cells = CubeCellsAcross(layout, valid_columns, data_type);
    return (cells * TileCubeCellColumns(layout, data_type)) as CubeExtent;
end;

// The cells along the axis that runs fast.
pure func TileCubeKRepeat(layout: TileLayout, valid_rows: CubeExtent, valid_columns: CubeExtent,
                          data_type: TileDataType) => CubeExtent
begin
    if layout == TileLayout_CUBE_N8 then return CubeCellsDown(layout, valid_rows, data_type); end;
    return CubeCellsAcross(layout, valid_columns, data_type);
end;

// The cells along the axis that runs slow. M16 has one, whatever its rows.
pure func TileCubeNRepeat(layout: TileLayout, valid_rows: CubeExtent, valid_columns: CubeExtent,
                          data_type: TileDataType) => integer {0..8192}
begin
    if layout == TileLayout_CUBE_N8 then
        return CubeCellsAcross(layout, valid_columns, data_type) as integer {0..8192};
    end;
    if valid_columns == 0 then return 0; end;
    let rows = if layout == TileLayout_CUBE_M16 then 1 else valid_rows;
    return CubeCellsDown(layout, rows as CubeExtent, data_type) as integer {0..8192};
end;

pure func TileCubeCellCount(layout: TileLayout, valid_rows: CubeExtent, valid_columns: CubeExtent,
                            data_type: TileDataType) => integer {0..16384}
begin
    let fast: integer = TileCubeKRepeat(layout, valid_rows, valid_columns, data_type);
    let cells = fast * TileCubeNRepeat(layout, valid_rows, valid_columns, data_type);
    return (if cells <= 16384 then cells else 0) as integer {0..16384};
end;

readonly func TileCubeStorageElements(layout: TileLayout, valid_rows: CubeExtent,
                                      valid_columns: CubeExtent, data_type: TileDataType)
    => integer {0..32768}
begin
    let (height, width) = CubeCell(layout, data_type);
    let cells: integer = TileCubeCellCount(layout, valid_rows, valid_columns, data_type);
    let elements = cells * height * width;
    return (if elements <= PTO_MODEL_TILE_ELEMENTS then elements else 0) as integer {0..32768};
end;

pure func TileCubeRequiredBytes(layout: TileLayout, valid_rows: CubeExtent,
                                valid_columns: CubeExtent, data_type: TileDataType)
    => integer {0..262144}
begin
    let bytes = PTO_TILE_CELL_BYTES * TileCubeCellCount(layout, valid_rows, valid_columns, data_type);
    return (if bytes <= 262144 then bytes else 0) as integer {0..262144};
end;

readonly func TileCubeDescriptorShapeLegal(capacity_bytes: integer {0..262144},
                                           valid_rows: CubeExtent, valid_columns: CubeExtent,
                                           data_type: TileDataType, layout: TileLayout) => boolean
begin
    return TileCapacityIsLegal(capacity_bytes) &&
           TileCubeStorageRows(layout, valid_rows, data_type) != 0 &&
           TileCubeStorageElements(layout, valid_rows, valid_columns, data_type) != 0 &&
           TileCubeRequiredBytes(layout, valid_rows, valid_columns, data_type) <= capacity_bytes;
end;

pure func TileCubeCellElementIndex(layout: TileLayout, data_type: TileDataType,
                                   inner_row: integer {0..31}, inner_column: integer {0..31})
    => integer {0..255}
begin
    let (height, width) = CubeCell(layout, data_type);
    assert inner_row < height && inner_column < width;
    if layout == TileLayout_CUBE_N8 then
        return (inner_row + height * inner_column) as integer {0..255};
    end;
    // A row of sixteen columns has its two middle quarters exchanged: bits 2 and 3 trade places.
    let column = if width == 16 then UInt(inner_column[2, 3, 1:0]) else inner_column;
    return (column + width * inner_row) as integer {0..255};
end;

readonly func TileCubePayloadIndex(tile: TileInfo, row: CubeExtent, column: CubeExtent)
    => ModelTileElementIndex
begin
    assert row < tile.rows && column < tile.columns;
    let height = TileCubeCellRows(tile.layout, tile.data_type) as integer {1..32};
    let width = TileCubeCellColumns(tile.layout, tile.data_type) as integer {1..16};
    let down: integer = row DIVRM height;
    let across: integer = column DIVRM width;
    let run: integer = TileCubeKRepeat(tile.layout, tile.valid_rows, tile.valid_columns, tile.data_type);
    let cell = if tile.layout == TileLayout_CUBE_N8 then across * run + down else down * run + across;
    let inside = TileCubeCellElementIndex(tile.layout, tile.data_type,
        (row MOD height) as integer {0..31}, (column MOD width) as integer {0..31});
    return (cell * height * width + inside) as ModelTileElementIndex;
end;

// Whether a primary matrix operand of `m` rows may have this layout.
pure func TileMatrixMLayoutLegal(layout: TileLayout, m: integer {1..65535}) => boolean
begin
    case layout of
        when TileLayout_CUBE_M16 => return m <= 16;
        when TileLayout_CUBE_M32 => return m <= 32;
        otherwise => return FALSE;
    end;
end;
