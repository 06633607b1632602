// The layouts that are neither row-major nor CUBE. A fractal has 16 rows of 32 bytes. The pages only name ZN and
// NZ. The first letter is read as the order of the fractals and the second as that within one, with Z along rows.

// PTO-PROOF: {"id":"pto.layout.fractals","contracts":[],"bounds":["tiles of two by two fractals"],"summary":"Column-major order goes down each column. ZN has columns within rows of fractals, and NZ rows within columns of them"}
func LayoutsOrderTheirElements(layout: TileLayout, width: integer {-1..3}, at: Position)
begin
    Assume(layout IN {TileLayout_ColumnMajor, TileLayout_ZN, TileLayout_NZ});
    Split(layout);
    Split(width);
    // The unsigned types, from 4 bits to 64.
    let data_type = TypeOfCode((27 - width)[4:0]);
    let across = 256 DIVRM TypeWidth(data_type);
    var tile = SmallTile(_Tiles[[0]], data_type, 1, 1, (2 * across) as Coordinate, 2048);
    tile.layout = layout;
    Assume(IsInTile(tile, at));
    let (band, strip, row, column) = (at.row DIVRM 16, at.column DIVRM across, at.row MOD 16, at.column MOD across);
    var place: integer = 32 * at.column + at.row;
    if layout == TileLayout_ZN then place = (2 * band + strip) * 16 * across + 16 * column + row; end;
    if layout == TileLayout_NZ then place = (2 * strip + band) * 16 * across + across * row + column; end;
    assert TileLinearIndex(tile, at.row, at.column) == place && TileLogicalLinearIndex(tile, at.row, at.column) == place;
end;

// PTO-PROOF: {"id":"pto.layout.codes","contracts":[],"summary":"Each of B.DATR's thirteen transformations goes from the layout that its name begins with to the one that it ends with"}
func CodesNameTheirLayouts(code: bits(5))
begin
    Assume(UInt(code) IN {0, 1, 3, 4, 6, 8, 9, 17, 18, 20, 27, 28, 30});
    let from = if UInt(code) <= 4 then TileLayout_RowMajor else if UInt(code) <= 9 then TileLayout_ColumnMajor
        else if UInt(code) <= 20 then TileLayout_ZN else TileLayout_NZ;
    let into = if UInt(code) IN {0, 6, 17, 27} then TileLayout_RowMajor else if UInt(code) IN {1, 18, 28} then TileLayout_ColumnMajor
        else if UInt(code) IN {3, 8, 30} then TileLayout_ZN else TileLayout_NZ;
    let transformation = TileDataLayoutOfCode(code);
    assert TileDataLayoutSourceLayout(transformation) == from && TileDataLayoutDestinationLayout(transformation) == into;
end;

// PTO-PROOF: {"id":"pto.layout.lanes","contracts":[],"summary":"A packed carrier holds its elements from the lowest bits up, and writing one keeps the others"}
func LanesArePacked(data_type: TileDataType, carrier: Word, lane: integer {0..15}, element: Word)
begin
    Assume(IsIntegerType(data_type) || data_type == TileDataType_U4X2);
    Split(data_type);
    Split(lane);
    let width = TypeWidth(data_type);
    Assume(lane * width < 64);
    var expected = carrier;
    expected[lane * width +: width] = element[0 +: width];
    assert PackedTileWordWithElement(carrier, lane, data_type, element) == expected;
    assert PackedTileElementFromWord(expected, lane, data_type) == ElementBits(element, data_type);
end;
