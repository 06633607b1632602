// The layouts that are neither row-major nor CUBE. A fractal has 16 rows of 32 bytes. The pages only name ZN and
// NZ. The first letter is read as the order of the fractals and the second as that within one, with Z along rows.

// PTO-PROOF: {"id":"pto.layout.fractals","contracts":[],"bounds":["tiles of two by two fractals"],"summary":"Column-major order goes down each column. ZN has columns within rows of fractals, and NZ rows within columns of them"}
func LayoutsOrderTheirElements(layout: TileLayout, width: integer {0..3}, at: Position)
begin
    Assume(layout IN {TileLayout_ColumnMajor, TileLayout_ZN, TileLayout_NZ});
    Split(layout);
    Split(width);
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
