// The operations that copy a window, or rows that a tile of indices selects.
//
// These start at the routines that a commit calls. For TEXTRACT and TINSERT the block gives those the wrong
// offsets: see `pto.finding.window-offset`.

func AssumeAreRowMajor(a: TileIndex, b: TileIndex, c: TileIndex)
begin
    Assume(CapacityRegisterIsInRange());
    Assume(_Tiles[[a]].layout == TileLayout_RowMajor && _Tiles[[a]].storage_kind == TileStorage_Numeric);
    Assume(_Tiles[[b]].layout == TileLayout_RowMajor && _Tiles[[b]].storage_kind == TileStorage_Numeric);
    Assume(_Tiles[[c]].layout == TileLayout_RowMajor && _Tiles[[c]].storage_kind == TileStorage_Numeric);
end;

// Only the elements of one tile have changed, and whether they are defined.
func AssertOnlyFills(before: array [[PTO_TILE_REGISTER_COUNT]] of TileInfo, destination: TileIndex)
begin
    assert HasSameDescriptor(_Tiles[[destination]], before[[destination]]) && IsMarkedDefined(_Tiles[[destination]]);
end;

pure func HasWindow(tile: TileInfo, window: TileInfo, origin: Position) => boolean
begin
    return origin.row + window.valid_rows <= tile.valid_rows && origin.column + window.valid_columns <= tile.valid_columns
        && window.data_type == tile.data_type && tile.data_type != TileDataType_HiF4X2;
end;

// PTO-PROOF: {"id":"pto.window.extract","instructions":["TEXTRACT"],"requirements":["PTO-TEXTRACT-CONTRACT-001"],"contracts":["pto.library.*","pto.opaque.scan"],"bounds":["row-major tiles","from the routine that the commit calls"],"summary":"TEXTRACT copies a window, exactly if it lies in the source"}
func WindowIsExtracted(destination: TileIndex, source: TileIndex, origin: Position)
begin
    AssumeAreRowMajor(destination, source, source);
    let (tiles, tile, a) = (_Tiles, _Tiles[[destination]], _Tiles[[source]]);
    let legal = IsConfigured(tile) && IsDefinedTile(a) && HasWindow(a, tile, origin);
    assert TileOperandsLegal_TEXTRACT(destination, source, origin.row, origin.column) == legal;
    Assume(legal);
    SplitByStorage(tile, a);
    let before = Snapshot();
    TEXTRACT(destination, source, origin.row, origin.column);
    AssertUnchanged(before, _Tiles[[destination]]);
    AssertOnlyFills(tiles, destination);
    assert IsPaddedAt(_Tiles[[destination]], _Probe, CurrentBundlePadValue());
    if IsInValidRegion(tile, _Probe) then
        assert HoldsAt(_Tiles[[destination]], _Probe, ElementAt(a, At(origin.row + _Probe.row, origin.column + _Probe.column)));
    end;
end;

pure func CanInsert(tile: TileInfo, old: TileInfo, window: TileInfo, origin: Position) => boolean
begin
    return HasSameShape(old, tile) && old.data_type == tile.data_type && HasWindow(tile, window, origin);
end;

// PTO-PROOF: {"id":"pto.window.insert-legal","instructions":["TINSERT"],"requirements":["PTO-TINSERT-CONTRACT-001"],"contracts":["pto.library.*","pto.opaque.scan"],"bounds":["row-major tiles","from the routine that the commit calls"],"summary":"TINSERT is legal exactly if the window lies in the old tile"}
func InsertionNeedsRoom(destination: TileIndex, old: TileIndex, source: TileIndex, origin: Position)
begin
    AssumeAreRowMajor(destination, old, source);
    let (tile, a, b) = (_Tiles[[destination]], _Tiles[[old]], _Tiles[[source]]);
    let legal = IsConfigured(tile) && IsDefinedTile(a) && IsDefinedTile(b) && CanInsert(tile, a, b, origin);
    assert TileOperandsLegal_TINSERT(destination, old, source, origin.row, origin.column) == legal;
end;

// PTO-PROOF: {"id":"pto.window.insert","instructions":["TINSERT"],"requirements":["PTO-TINSERT-CONTRACT-001"],"contracts":[],"bounds":["tiles of one small shape","from the routine that the commit calls"],"summary":"TINSERT replaces a window, and keeps the rest and whether it is defined"}
func WindowIsInserted(origin: Position)
begin
    StartSmall();
    PlaceTile(0, TileDataType_U32, 5, 7, 8, 256);
    PlaceTile(1, TileDataType_U32, 5, 7, 8, 256);
    PlaceTile(2, TileDataType_U32, 2, 3, 4, 128);
    let (tiles, a, b) = (_Tiles, _Tiles[[1]], _Tiles[[2]]);
    Assume(a.contents_defined && b.contents_defined && CanInsert(_Tiles[[0]], a, b, origin));
    let before = Snapshot();
    TINSERT(0, 1, 2, origin.row, origin.column);
    AssertUnchanged(before, _Tiles[[0]]);
    AssertOnlyFills(tiles, 0);
    let (row, column) = (_Probe.row - origin.row, _Probe.column - origin.column);
    if row IN {0..1} && column IN {0..2} then
        assert HoldsAt(_Tiles[[0]], _Probe, ElementAt(b, At(row, column)));
    elsif IsInTile(a, _Probe) then
        assert ElementAt(_Tiles[[0]], _Probe) == ElementAt(a, _Probe) && IsDefinedAt(_Tiles[[0]], _Probe) == IsDefinedAt(a, _Probe);
    end;
end;

pure func IsRowIndexType(data_type: TileDataType) => boolean
begin
    return IsIntegerType(data_type) && TypeWidth(data_type) >= 16;
end;

// A negative index is far past every row, once it is extended.
readonly func RowSelectedAt(indices: TileInfo, at: Position) => integer
begin
    return UInt(Extended(ElementAt(indices, at), indices.data_type));
end;

readonly func SelectsDefinedRows(indices: TileInfo, source: TileInfo) => boolean
begin
    for row = 0 to indices.valid_rows - 1 do
        for column = 0 to indices.valid_columns - 1 do
            let selected = RowSelectedAt(indices, At(row, column));
            if selected >= source.valid_rows || !IsDefinedAt(source, At(selected, column)) then return FALSE; end;
        end;
    end;
    return TRUE;
end;

// PTO-PROOF: {"id":"pto.window.gather-legal","instructions":["TGATHER"],"requirements":["PTO-TGATHER-CONTRACT-001"],"contracts":["pto.library.*","pto.opaque.scan","pto.opaque.lane"],"bounds":["row-major tiles","from the routine that the commit calls"],"summary":"TGATHER is legal exactly if each index selects a defined element of its column"}
func GatherNeedsItsRows(destination: TileIndex, source: TileIndex, selectors: TileIndex)
begin
    AssumeAreRowMajor(destination, source, selectors);
    let (tile, a, indices) = (_Tiles[[destination]], _Tiles[[source]], _Tiles[[selectors]]);
    let fits = IsConfigured(tile) && IsConfigured(a) && IsDefinedTile(indices) && IsRowIndexType(indices.data_type)
        && tile.data_type == a.data_type && TypeWidth(a.data_type) > 4 && HasValidRegion(tile)
        && tile.valid_rows == indices.valid_rows && tile.valid_columns == indices.valid_columns && tile.valid_columns <= a.valid_columns;
    Split(fits);
    if fits then SplitByStorage(a, 8); AssumeIsUnpacked(indices); end;
    assert TileOperandsLegal_TGATHER(destination, source, selectors) == (fits && SelectsDefinedRows(indices, a));
end;

// PTO-PROOF: {"id":"pto.window.gather","instructions":["TGATHER"],"requirements":["PTO-TGATHER-CONTRACT-001"],"contracts":["pto.commit.fault"],"bounds":["tiles of one small shape"],"summary":"TGATHER takes each element from the row of its column that its index selects"}
func RowsAreGathered()
begin
    StartSmall();
    PlaceTile(0, TileDataType_U32, 3, 4, 4, 128);
    PlaceTile(1, TileDataType_S32, 2, 3, 4, 128);
    let (block, a, indices) = (BlockOver(U32_CODE, 2, 3, 4), _Tiles[[0]], _Tiles[[1]]);
    let legal = indices.contents_defined && SelectsDefinedRows(indices, a);
    if GivesSmallTile(0x6f, 2, block, BlockShape(block), legal, TRUE) then
        assert IsPaddedAt(SmallResult(), _Probe, TilePad_Null);
        for row = 0 to 1 do
            for column = 0 to 2 do
                assert HoldsAt(SmallResult(), At(row, column), ElementAt(a, At(RowSelectedAt(indices, At(row, column)), column)));
            end;
        end;
    end;
end;

// PTO-PROOF: {"id":"pto.window.scatter-legal","instructions":["TSCATTER"],"requirements":["PTO-TSCATTER-CONTRACT-001"],"partial":true,"contracts":["pto.library.*","pto.opaque.scan"],"hidden":["TileScatterReferencesLegal"],"bounds":["row-major tiles","from the routine that the commit calls"],"summary":"TSCATTER is legal exactly if its tiles fit one another, and the check of its indices passes"}
func ScatterNeedsItsShapes(destination: TileIndex, source: TileIndex, selectors: TileIndex)
begin
    AssumeAreRowMajor(destination, source, selectors);
    let (tile, a, indices) = (_Tiles[[destination]], _Tiles[[source]], _Tiles[[selectors]]);
    let fits = IsConfigured(tile) && IsDefinedTile(a) && IsDefinedTile(indices) && IsRowIndexType(indices.data_type)
        && tile.data_type == a.data_type && TypeWidth(a.data_type) > 4 && HasValidRegion(tile) && HasValidRegion(a)
        && a.valid_rows == indices.valid_rows && a.valid_columns == indices.valid_columns && tile.valid_columns == a.valid_columns;
    assert TileOperandsLegal_TSCATTER(destination, source, selectors) ==> fits;
end;

// PTO-PROOF: {"id":"pto.window.scatter","instructions":["TSCATTER"],"requirements":["PTO-TSCATTER-CONTRACT-001"],"contracts":["pto.commit.fault"],"bounds":["tiles of one small shape"],"summary":"TSCATTER puts each element in the row that its index selects, among zeros, unless two select the same place"}
func RowsAreScattered()
begin
    StartSmall();
    PlaceTile(0, TileDataType_U64, 2, 3, 4, 128);
    PlaceTile(1, TileDataType_S32, 2, 3, 4, 128);
    let (block, a, indices) = (BlockOver(U64_CODE, 3, 3, 4), _Tiles[[0]], _Tiles[[1]]);
    var (legal, expected) = (a.contents_defined && indices.contents_defined, Zeros{64});
    for column = 0 to 2 do
        legal = legal && RowSelectedAt(indices, At(0, column)) != RowSelectedAt(indices, At(1, column));
        for row = 0 to 1 do
            let selected = RowSelectedAt(indices, At(row, column));
            legal = legal && selected < 3;
            if selected == _Probe.row && column == _Probe.column then expected = ElementAt(a, At(row, column)); end;
        end;
    end;
    if GivesSmallTile(0x70, 2, block, BlockShape(block), legal, TRUE) then
        assert IsInTile(SmallResult(), _Probe) ==> HoldsAt(SmallResult(), _Probe, expected);
    end;
end;

// A place in the output, and a tap of the filter. Together they name one element of the matrix.
type Tap of record {
    batch: integer {0..1}, depth: integer {0..1}, row: integer {0..2}, column: integer {0..1},
    group: integer {0..1}, down: integer {0..1}, across: integer {0..2}, channel: integer {0..1}
};

// No instruction makes a feature map, so this proof does. It has 2 x 2 images of 3 x 4 pixels, and three channels
// in two groups of two. The filter is 2 x 3, with strides of 2 and 1 and dilations of 1 and 2, so the padded
// image of 6 x 6 gives an output of 3 x 2.
// PTO-PROOF: {"id":"pto.window.image","instructions":["TIMG2COL"],"requirements":["PTO-TIMG2COL-CONTRACT-001"],"contracts":[],"bounds":["one feature map, and tiles of one small shape","from the routine that the commit calls"],"summary":"TIMG2COL gives each tap its pixel, or else the padding, exactly if the window lies in the matrix"}
func ImageBecomesColumns(origin: Position, tap: Tap, padding: Word)
begin
    StartSmall();
    PlaceTile(1, TileDataType_U32, 24, 8, 8, 1024);
    PlaceTile(0, TileDataType_U32, 2, 3, 4, 128);
    (_Tiles[[0]].location, _Tiles[[1]].location) = (TileLocation_Matrix, TileLocation_Matrix);
    ConfigureTileFeatureMapDescriptor(1, TileFeatureMapLayout_NDC1HWC0, 2, 2, 2, 3, 4, 2, 2, 3, 2, 1, 1, 2, 0, 2, 2, 1, 3, padding, FALSE);
    let (tiles, image, legal) = (_Tiles, _Tiles[[1]], origin.row + 2 <= 24 && origin.column + 3 <= 24);
    assert TileOperandsLegal_TIMG2COL(0, 1, origin.row, origin.column) == legal;
    let row = (((2 * tap.batch + tap.depth) * 3 + tap.row) * 2 + tap.column) - origin.row;
    let column = (((2 * tap.group + tap.down) * 3 + tap.across) * 2 + tap.channel) - origin.column;
    Assume(legal && row IN {0..1} && column IN {0..2});
    let before = Snapshot();
    TIMG2COL(0, 1, origin.row, origin.column);
    AssertUnchanged(before, _Tiles[[0]]);
    AssertOnlyFills(tiles, 0);
    let (y, x) = ((2 * tap.row + tap.down) - 2, tap.column + 2 * tap.across);
    let is_pixel = y IN {0..2} && x IN {0..3} && 2 * tap.group + tap.channel < 3;
    let line = ((2 * tap.batch + tap.depth) * 2 + tap.group) * 3 + y;
    let expected = if is_pixel then ElementAt(image, At(line, 2 * x + tap.channel)) else ZeroExtend{64}(padding[31:0]);
    assert HoldsAt(_Tiles[[0]], At(row, column), expected) && IsPaddedAt(_Tiles[[0]], _Probe, TilePad_Null);
end;
