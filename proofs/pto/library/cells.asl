// Tiles in the CUBE layouts, whose elements lie in cells of 128 bytes.

type CubeShape of record {layout: TileLayout, data_type: TileDataType, valid_rows: Coordinate, valid_columns: Coordinate};

pure func CubeShapeOf(tile: TileInfo) => CubeShape
begin
    return CubeShape {
        layout = tile.layout, data_type = tile.data_type, valid_rows = tile.valid_rows, valid_columns = tile.valid_columns
    };
end;

pure func IsCubeLayout(layout: TileLayout) => boolean
begin
    return layout IN {TileLayout_CUBE_M16, TileLayout_CUBE_M32, TileLayout_CUBE_N8};
end;

// The rows and the columns of one cell.
pure func CellOf(shape: CubeShape) => (integer {1..32}, integer {1..16})
begin
    let elements = 1024 DIVRM Min(TypeWidth(shape.data_type), 32);
    let rows = if shape.layout == TileLayout_CUBE_N8 then elements DIVRM 8 else if shape.layout == TileLayout_CUBE_M16 then 16 else 32;
    return (rows as integer {1..32}, (elements DIVRM rows) as integer {1..16});
end;

pure func CellsFor(extent: Coordinate, cell: integer {1..32}) => integer
begin
    return (extent + cell - 1) DIVRM cell;
end;

// An M layout has one row of cells. The model holds no more than 32,768 elements.
pure func FitsCube(shape: CubeShape, bytes: integer {0..262144}) => boolean
begin
    let (rows, columns) = CellOf(shape);
    let cells = CellsFor(shape.valid_rows, rows) * CellsFor(shape.valid_columns, columns);
    return IsCubeLayout(shape.layout) && TypeWidth(shape.data_type) < 64 && shape.data_type != TileDataType_HiF4X2
        && (shape.layout == TileLayout_CUBE_N8 || shape.valid_rows <= rows)
        && cells > 0 && 128 * cells <= bytes && cells * rows * columns <= 32768;
end;

// N8 goes down a column, within a cell and from cell to cell. The M layouts go along a row within a cell,
// where M16 swaps the second and the third four of its 4-bit elements.
pure func CubePlace(shape: CubeShape, at: Position) => ModelTileElementIndex
begin
    let (rows, columns) = CellOf(shape);
    let cell = (at.column DIVRM columns) * CellsFor(shape.valid_rows, rows) + at.row DIVRM rows;
    var (row, column) = (at.row MOD rows as integer, at.column MOD columns as integer);
    if columns == 16 && column IN {4..11} then column = if column < 8 then column + 4 else column - 4; end;
    let within = if shape.layout == TileLayout_CUBE_N8 then column * rows + row else row * columns + column;
    return ((cell * rows * columns + within) MOD 32768) as ModelTileElementIndex;
end;

pure func IsProductShape(shape: CubeShape) => boolean
begin
    return shape.layout IN {TileLayout_CUBE_M16, TileLayout_CUBE_M32} && TypeWidth(shape.data_type) == 32;
end;

// The reverse of `CubePlace`, for a product. With it a proof knows that no two elements share a place.
pure func PositionOfPlace(layout: TileLayout, place: ModelTileElementIndex) => Position
begin
    if layout == TileLayout_CUBE_M32 then return At(place MOD 32, place DIVRM 32); end;
    return At((place MOD 32) DIVRM 2, 2 * (place DIVRM 32) + place MOD 2);
end;

readonly func IsCubeTile(tile: TileInfo) => boolean
begin
    return IsCubeLayout(tile.layout) && TileCubeDescriptorLegal(tile);
end;

pure func CubeElementAt(tile: TileInfo, at: Position) => Word
begin
    return tile.payload[[CubePlace(CubeShapeOf(tile), at)]];
end;

readonly func IsDefinedInCube(tile: TileInfo, at: Position) => boolean
begin
    return tile.defined_elements[TileStorageIndex(tile, at.row, at.column)] == '1';
end;

// PTO-CONTRACT: {"id":"pto.cells.index","function":"TileStorageIndex","contracts":["pto.library.rows*","pto.gather.index"],"summary":"An instruction finds each element at its place in the layout"}
func StorageIndexIsThePlace(tile: TileInfo, row: integer {0..65535}, column: integer {0..65535})
begin
    Split(tile.layout);
    if IsCubeLayout(tile.layout) then Split(tile.data_type); end;
    Assume(CapacityRegisterIsInRange() && row < tile.rows && column < tile.columns);
    Assume(if IsCubeLayout(tile.layout) then IsCubeTile(tile) else IsRowMajorTile(tile) && TypeWidth(tile.data_type) > 8 && row == 0);
    let index = TileStorageIndex(tile, row, column);
    assert index == (if IsCubeLayout(tile.layout) then CubePlace(CubeShapeOf(tile), At(row, column)) else column);
    assert IsProductShape(CubeShapeOf(tile))
        ==> (PositionOfPlace(tile.layout, index).row == row && PositionOfPlace(tile.layout, index).column == column);
end;

// PTO-CONTRACT: {"id":"pto.cells.shape","function":"TileCubeDescriptorShapeLegal","contracts":[],"summary":"A CUBE shape is legal exactly if its cells fit the capacity"}
func CubeShapeIsLegalIfItFits(bytes: integer {0..262144}, valid_rows: integer {0..65535}, valid_columns: integer {0..65535},
                              data_type: TileDataType, layout: TileLayout)
begin
    Split(layout);
    if IsCubeLayout(layout) then Split(data_type); end;
    Assume(CapacityRegisterIsInRange());
    let shape = CubeShape {layout = layout, data_type = data_type, valid_rows = valid_rows, valid_columns = valid_columns};
    let legal = TileCubeDescriptorShapeLegal(bytes, valid_rows, valid_columns, data_type, layout);
    assert legal == (IsCapacity(bytes) && FitsCube(shape, bytes));
    if legal then
        assert IsProductShape(shape) ==> (valid_rows <= 32 && valid_columns <= 1024);
        assert valid_rows IN {1..TileCubeStorageRows(layout, valid_rows, data_type)};
        assert valid_columns IN {1..TileCubeStorageColumns(layout, valid_columns, data_type)};
        assert TileCubeKRepeat(layout, valid_rows, valid_columns, data_type) > 0 && TileCubeNRepeat(layout, valid_columns, data_type) > 0;
        assert TileCubeCellCount(layout, valid_rows, valid_columns, data_type) > 0;
        assert TileCubeRequiredBytes(layout, valid_rows, valid_columns, data_type) IN {1..bytes};
    end;
end;

// The rest keep the geometry out of the proofs about products. The `cube` suite proves what it is.

// PTO-CONTRACT: {"id":"pto.cells.any-fit","function":"FitsCube","contracts":[],"summary":"Any shape fits or does not"}
func AnyShapeCanBeFitted(shape: CubeShape, bytes: integer {0..262144})
begin
    let fits = FitsCube(shape, bytes);
    assert fits ==> IsCubeLayout(shape.layout);
end;

// PTO-CONTRACT: {"id":"pto.cells.any-place","function":"CubePlace","contracts":[],"summary":"Any position has a place"}
func AnyPositionHasAPlace(shape: CubeShape, at: Position)
begin
    let result = CubePlace(shape, at);
end;

// PTO-CONTRACT: {"id":"pto.cells.any-position","function":"PositionOfPlace","contracts":[],"summary":"Any place has a position"}
func AnyPlaceHasAPosition(layout: TileLayout, place: ModelTileElementIndex)
begin
    let result = PositionOfPlace(layout, place);
end;

// PTO-CONTRACT: {"id":"pto.cells.any-rows","function":"TileCubeStorageRows","contracts":[],"summary":"Any shape has its physical rows"}
func AnyShapeHasStorageRows(layout: TileLayout, valid_rows: Coordinate, data_type: TileDataType)
begin
    let result = TileCubeStorageRows(layout, valid_rows, data_type);
end;

// PTO-CONTRACT: {"id":"pto.cells.any-columns","function":"TileCubeStorageColumns","contracts":[],"summary":"Any shape has its physical columns"}
func AnyShapeHasStorageColumns(layout: TileLayout, valid_columns: Coordinate, data_type: TileDataType)
begin
    let result = TileCubeStorageColumns(layout, valid_columns, data_type);
end;

// PTO-CONTRACT: {"id":"pto.cells.any-k-repeat","function":"TileCubeKRepeat","contracts":[],"summary":"Any shape has a repeat along K"}
func AnyShapeHasKRepeat(layout: TileLayout, valid_rows: Coordinate, valid_columns: Coordinate, data_type: TileDataType)
begin
    let result = TileCubeKRepeat(layout, valid_rows, valid_columns, data_type);
end;

// PTO-CONTRACT: {"id":"pto.cells.any-n-repeat","function":"TileCubeNRepeat","contracts":[],"summary":"Any shape has a repeat along N"}
func AnyShapeHasNRepeat(layout: TileLayout, valid_columns: Coordinate, data_type: TileDataType)
begin
    let result = TileCubeNRepeat(layout, valid_columns, data_type);
end;

// PTO-CONTRACT: {"id":"pto.cells.any-count","function":"TileCubeCellCount","contracts":[],"summary":"Any shape has a count of cells"}
func AnyShapeHasCellCount(layout: TileLayout, valid_rows: Coordinate, valid_columns: Coordinate, data_type: TileDataType)
begin
    let result = TileCubeCellCount(layout, valid_rows, valid_columns, data_type);
end;

// PTO-CONTRACT: {"id":"pto.cells.any-bytes","function":"TileCubeRequiredBytes","contracts":[],"summary":"Any shape has a size"}
func AnyShapeHasRequiredBytes(layout: TileLayout, valid_rows: Coordinate, valid_columns: Coordinate, data_type: TileDataType)
begin
    let result = TileCubeRequiredBytes(layout, valid_rows, valid_columns, data_type);
end;
