// The operations that sort, merge and count elements.

// Numbers come before NaNs in either direction, and the two zeros are equal.
pure func IsStrictlyBefore(a: Float, b: Float, descending: boolean) => boolean
begin
    if a.is_nan || b.is_nan then return !a.is_nan; end;
    let (x, y) = (a.element AND NOT a.sign, b.element AND NOT b.sign);
    if a.is_zero && b.is_zero then return FALSE; end;
    if a.negative != b.negative then return a.negative != descending; end;
    return if a.negative == descending then UInt(x) < UInt(y) else UInt(y) < UInt(x);
end;

// An invariant of the state: a floating element has zeros above it.
func FloatAt(tile: TileInfo, at: Position) => Float
begin
    let number = FloatOf(tile.data_type, ElementAt(tile, at));
    Assume(number.element == ElementAt(tile, at));
    return number;
end;

// PTO-PROOF: {"id":"pto.order.pair","instructions":["TSORT","TMRGSORT"],"requirements":["PTO-TSORT-CONTRACT-001","PTO-TMRGSORT-CONTRACT-001"],"contracts":[],"summary":"The left of two elements stays first, unless the right one comes strictly before it"}
func LeftStaysFirst(is_half: boolean, left: Word, right: Word, descending: boolean)
begin
    Split(is_half);
    let data_type = if is_half then TileDataType_FP16 else TileDataType_FP32;
    let (a, b) = (FloatOf(data_type, left), FloatOf(data_type, right));
    assert TileSortLeftBefore(a.element, b.element, descending, data_type) == !IsStrictlyBefore(b, a, descending);
end;

// Its B.IOR gives the direction, and it has no B.DIM.
pure func SortingBlock(type_code: bits(5)) => TileBlock
begin
    var block = WithScalars(BlockOver(type_code, 0, 0, 0), 1);
    for n = 0 to 2 do block.has_dimension[[n]] = FALSE; end;
    return block;
end;

// The first B.IOT has the source and the sorted values, and a second one their indices.
func StageSort(block: TileBlock)
begin
    StageBlock(0x6c, 1, block);
    _BundleTileBindings[[1]] = _BundleTileBindings[[0]];
    (_BundleTileBindings[[0]].last, _BundleTileBindings[[1]].source0_valid, _BundleTileBindings[[1]].source0) = (FALSE, FALSE, 0);
end;

// PTO-PROOF: {"id":"pto.order.sort","instructions":["TSORT"],"requirements":["PTO-TSORT-CONTRACT-001"],"contracts":["pto.commit.fault"],"bounds":["one row of three elements, in groups of two"],"summary":"TSORT sorts each group stably, gives the places that the elements came from, and reports a signaling NaN"}
func GroupsAreSorted(descending: boolean)
begin
    StartSmall();
    PlaceTile(0, TileDataType_FP32, 1, 3, 4, 128);
    WriteGPR(2, AsBit(descending));
    var block = SortingBlock(FP32_CODE);
    (block.has_dimension[[0]], block.dimensions[[0]]) = (TRUE, 2);
    let (source, flags) = (_Tiles[[0]], StatusFlags());
    let (a, b, c) = (FloatAt(source, At(0, 0)), FloatAt(source, At(0, 1)), FloatAt(source, At(0, 2)));
    StageSort(block);
    if !SmallBlockCommits(block, source.contents_defined, TRUE) then return; end;
    let (values, places) = (SmallResult(), _Tiles[[SMALL_RESULT + 1]]);
    assert HasShape(values, ShapeOf(source)) && HasSameShape(places, source) && places.data_type == TileDataType_U32;
    assert IsPublishedUnpadded(values) && IsPublishedUnpadded(places);
    let swaps = IsStrictlyBefore(b, a, descending);
    assert HoldsAt(values, At(0, 0), if swaps then b.element else a.element) && HoldsAt(places, At(0, 0), AsBit(swaps));
    assert HoldsAt(values, At(0, 1), if swaps then a.element else b.element) && HoldsAt(places, At(0, 1), AsBit(!swaps));
    assert HoldsAt(values, At(0, 2), c.element) && HoldsAt(places, At(0, 2), Zeros{64});
    assert StatusFlags() == (if a.signals || b.signals || c.signals then flags OR INVALID_FLAG else flags);
end;

// PTO-PROOF: {"id":"pto.order.merge","instructions":["TMRGSORT"],"requirements":["PTO-TMRGSORT-CONTRACT-001"],"contracts":["pto.commit.fault"],"bounds":["one row of two elements, and one of one"],"summary":"TMRGSORT merges two rows, with the left one first among equals, exactly if both are sorted"}
func RowsAreMerged(longer: integer {0..1}, side: integer {0..1}, column: integer {0..1})
begin
    Split(longer);
    StartSmall();
    PlaceTile(0, TileDataType_FP16, 1, 2 - longer, 2, 128);
    PlaceTile(1, TileDataType_FP16, 1, 1 + longer, 4, 128);
    let (block, flags, descending) = (SortingBlock(FP16_CODE), StatusFlags(), UInt(ReadGPR(2)) == 1);
    var (legal, signals) = (UInt(ReadGPR(2)) <= 1, FALSE);
    Assume(column == 0 || side == longer);
    // The chosen element comes after those before it in its own row, and after some of the other row's.
    let chosen = if side == 0 then FloatAt(_Tiles[[0]], At(0, column)) else FloatAt(_Tiles[[1]], At(0, column));
    var place: integer = column;
    for n = 0 to 1 do
        legal = legal && _Tiles[[n]].contents_defined;
        for k = 0 to _Tiles[[n]].valid_columns - 1 do
            let other = FloatAt(_Tiles[[n]], At(0, k));
            signals = signals || other.signals;
            if k > 0 then legal = legal && !IsStrictlyBefore(other, FloatAt(_Tiles[[n]], At(0, k - 1)), descending); end;
            let precedes = if n == 0 then !IsStrictlyBefore(chosen, other, descending) else IsStrictlyBefore(other, chosen, descending);
            if n != side && precedes then place = place + 1; end;
        end;
    end;
    let shape = TileShape {valid_rows = 1, valid_columns = 3, columns = 4, data_type = TileDataType_FP16};
    if GivesSmallTile(0x6d, 2, block, shape, legal, TRUE) then
        assert HoldsAt(SmallResult(), At(0, place), chosen.element) && IsPaddedAt(SmallResult(), _Probe, TilePad_Null);
        assert StatusFlags() == (if signals then flags OR INVALID_FLAG else flags);
    end;
end;

// PTO-PROOF: {"id":"pto.order.illegal","forms":"T(?P<merges>MRG)?SORT","covers":true,"partial":true,"contracts":["pto.library.rows*","pto.library.shape","pto.commit.[!t]*","pto.given-type"],"hidden":["TSORT","TMRGSORT","TileSortSequenceOrdered","TileSourceEncodingsValid"],"bounds":["not the blocks of the recorded findings"],"summary":"is rejected with no effect unless its commands and sources are as its page gives them"}
func IllegalSortIsRejected(block: TileBlock, merges: boolean)
begin
    AssumeNoCubeLayout(block);
    let (a, b, data_type) = (BlockSource(block, 0), BlockSource(block, 1), BlockType(block));
    var legal = IsCommonFloatType(data_type) && SetsNothing(block) && TakesScalars(block, 1) && UInt(BlockScalar(block, 0)) <= 1
        && !block.has_dimension[[1]] && !block.has_dimension[[2]] && IsPart(a, block) && HasValidRegion(a);
    if merges then
        legal = legal && data_type != TileDataType_BF16 && !block.has_dimension[[0]] && IsPart(b, block) && HasValidRegion(b)
            && a.valid_rows == 1 && b.valid_rows == 1;
        StageBlock(0x6d, 2, block);
    else
        legal = legal && (!block.has_dimension[[0]] || block.dimensions[[0]] <= 64);
        StageSort(block);
    end;
    Assume(!legal);
    AssertIsRejected(block);
end;

// How many of the bytes above the counted one must match the filter.
pure func FilteredBytes(source: TileInfo, byte: integer {0..3}) => integer
begin
    return (TypeWidth(source.data_type) DIVRM 8 - 1) - byte;
end;

// PTO-PROOF: {"id":"pto.order.histogram-legal","instructions":["THISTOGRAM"],"requirements":["PTO-THISTOGRAM-CONTRACT-001"],"contracts":["pto.library.*"],"bounds":["row-major tiles","from the routine that the commit calls"],"summary":"THISTOGRAM is legal exactly if the byte exists, and each element of the filter that it reads is defined"}
func HistogramNeedsItsFilter(destination: TileIndex, source: TileIndex, selector: TileIndex, byte: integer {0..3})
begin
    AssumeAreRowMajor(destination, source, selector);
    let (tile, a, filter) = (_Tiles[[destination]], _Tiles[[source]], _Tiles[[selector]]);
    let is_by_row = a.data_type == TileDataType_U16 && byte == 0;
    Split(is_by_row);
    var legal = destination != source && destination != selector && IsConfigured(tile) && IsDefinedTile(a) && IsConfigured(filter)
        && tile.data_type == TileDataType_U32 && tile.valid_rows == a.valid_rows && tile.valid_columns == 256
        && a.data_type IN {TileDataType_U16, TileDataType_U32} && filter.data_type == TileDataType_U8 && FilteredBytes(a, byte) >= 0;
    let rows = if is_by_row then a.valid_rows else if a.data_type == TileDataType_U32 then 3 - byte else 0;
    Assume(HasValidRegion(a) && HasValidRegion(filter));
    legal = legal && rows <= filter.valid_rows;
    if is_by_row then
        legal = legal && FirstColumnIsDefined(selector, a.valid_rows);
    else
        for row = 0 to 2 do legal = legal && (row >= rows || TileElementDefined(selector, row, 0)); end;
    end;
    assert TileOperandsLegal_THISTOGRAM(destination, source, selector, byte) == legal;
end;

readonly func FirstColumnIsDefined(filter: TileIndex, rows: Coordinate) => boolean
begin
    for row = 0 to rows - 1 do
        if !TileElementDefined(filter, row as Coordinate, 0) then return FALSE; end;
    end;
    return TRUE;
end;

// PTO-PROOF: {"id":"pto.order.histogram","instructions":["THISTOGRAM"],"requirements":["PTO-THISTOGRAM-CONTRACT-001"],"contracts":["pto.commit.fault"],"bounds":["one row of two elements, whose counted bytes are 1 and 254"],"summary":"THISTOGRAM counts the elements that pass the filter, up to each value of their byte"}
func BytesAreCounted(is_wide: boolean, byte: integer {0..3}, bin: integer {0..255})
begin
    Split(is_wide);
    Split(byte);
    StartSmall();
    PlaceTile(0, if is_wide then TileDataType_U32 else TileDataType_U16, 1, 2, 2, 128);
    PlaceTile(1, TileDataType_U8, 3, 1, 2, 128);
    for column = 0 to 1 do _Tiles[[0]].payload[[column]][8 * byte +: 8] = (1 + 253 * column)[7:0]; end;
    var block = SortingBlock(if is_wide then U32_CODE else U16_CODE);
    (block.has_scalars, block.size_code, block.has_attributes) = (FALSE, 4, TRUE);
    (block.attributes.data_type, block.attributes.pad_value) = (U32_CODE, byte[1:0]);
    let (a, filter) = (_Tiles[[0]], _Tiles[[1]]);
    var count = Zeros{64};
    for column = 0 to 1 do
        let element = ElementAt(a, At(0, column));
        var passes = 1 + 253 * column <= bin;
        for n = 0 to FilteredBytes(a, byte) - 1 do
            passes = passes && element[TypeWidth(a.data_type) - 8 * (n + 1) +: 8] == ElementAt(filter, At(n, 0))[7:0];
        end;
        count = count + AsBit(passes);
    end;
    let shape = TileShape {valid_rows = 1, valid_columns = 256, columns = 256, data_type = TileDataType_U32};
    if GivesSmallTile(0x68, 2, block, shape, a.contents_defined && FilteredBytes(a, byte) >= 0, TRUE) then
        assert HoldsAt(SmallResult(), At(0, bin), count);
    end;
end;
