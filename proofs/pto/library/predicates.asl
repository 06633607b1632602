// Predicate tiles, which hold one bit for each element, and the routines that write and read them.

// The model's bit index ends here, and TCMP of more elements fails a cast: see `docs/findings.md`.
constant MOST_PREDICATES = 16384;

pure func IsPredicateTile(tile: TileInfo) => boolean
begin
    return tile.allocated && tile.storage_kind == TileStorage_Predicate && tile.layout == TileLayout_RowMajor
        && tile.capacity_bytes IN {128..65536} && tile.capacity_bytes MOD 128 == 0
        && tile.rows > 0 && tile.columns > 0 && tile.valid_rows <= tile.rows && tile.valid_columns <= tile.columns
        && tile.rows * tile.columns <= 8 * tile.capacity_bytes;
end;

// Invariants of the state: the model gives a predicate tile the type U8, and a whole byte for each bit.
pure func PredicatesAreBytes(tile: TileInfo) => boolean
begin
    return tile.storage_kind == TileStorage_Predicate ==> tile.data_type == TileDataType_U8;
end;

pure func HasByteForEachPredicate(tile: TileInfo) => boolean
begin
    return tile.storage_kind == TileStorage_Predicate ==> tile.rows * tile.columns <= tile.capacity_bytes;
end;

readonly func IsMaskFor(mask: TileInfo, tile: TileInfo) => boolean
begin
    return IsPredicateTile(mask) && mask.capacity_bytes <= UInt(_SystemRegisters.tile_capacity)
        && mask.contents_defined && HasSameShape(mask, tile);
end;

// Element i is bit i MOD 8 of byte i DIVRM 8.
pure func GridPredicate(grid: Grid, at: Position) => boolean
begin
    let place = RowMajorPlace(at, grid.rows, grid.columns);
    return grid.payload[[place DIVRM 8]][place MOD 8] == '1';
end;

pure func PredicateAt(tile: TileInfo, at: Position) => boolean
begin
    return GridPredicate(GridOf(tile), at);
end;

readonly func HoldsPredicate(tile: TileInfo, at: Position, value: boolean) => boolean
begin
    return IsDefinedAt(tile, at) && PredicateAt(tile, at) == value;
end;

// Max pads with ones, and Zero and Min with zeros.
readonly func PredicatesArePadded(tile: TileInfo, at: Position, pad: TilePadValue) => boolean
begin
    if !IsInTile(tile, at) || IsInValidRegion(tile, at) then return TRUE; end;
    return if pad == TilePad_Null then !IsDefinedAt(tile, at) else HoldsPredicate(tile, at, pad == TilePad_Max);
end;

pure func CanCompare(data_type: TileDataType, a: Word, b: Word) => boolean
begin
    return IsArithmeticType(data_type) && IsValidEncoding(a, data_type) && IsValidEncoding(b, data_type);
end;

// The predicate and the flags that two elements give. No legal block has other operands.
func Compared(relation: TileComparison, data_type: TileDataType, a: Word, b: Word) => (boolean, bits(5))
begin
    if !CanCompare(data_type, a, b) then return (FALSE, '00000'); end;
    return TileCompareElement(relation, data_type, a, b);
end;

readonly func GivesPredicate(tile: TileInfo, outcome: (boolean, bits(5))) => boolean
begin
    return HoldsPredicate(tile, _Probe, outcome.item0) && Includes(StatusFlags(), outcome.item1);
end;

// PTO-CONTRACT: {"id":"pto.predicate.element","function":"TileCompareElement","contracts":[],"summary":"Legal operands can be compared, and integers raise no flag"}
func ComparisonIsDefined(relation: TileComparison, data_type: TileDataType, a: Word, b: Word)
begin
    Assume(CanCompare(data_type, a, b));
    let (predicate, flags) = TileCompareElement(relation, data_type, a, b);
    assert IsIntegerType(data_type) ==> IsZero(flags);
end;

// PTO-CONTRACT: {"id":"pto.predicate.index","function":"TilePredicateLogicalIndex","contracts":[],"summary":"A predicate tile numbers its elements row by row"}
func PredicatesAreRowMajor(tile: TileInfo, row: integer {0..65535}, column: integer {0..65535})
begin
    Assume(IsPredicateTile(tile) && tile.rows * tile.columns <= MOST_PREDICATES && row < tile.rows && column < tile.columns);
    let index = TilePredicateLogicalIndex(tile, row, column);
    assert index == row * tile.columns + column;
    assert index < tile.rows * tile.columns;
end;

// PTO-CONTRACT: {"id":"pto.predicate.padding","function":"PredicateTileWithPadding","contracts":["pto.predicate.index","pto.library.place"],"summary":"Padding fills the bits outside the valid region, and none within it"}
func PredicatePaddingFillsTheRest(tile: TileInfo, pad: TilePadValue)
begin
    Assume(IsPredicateTile(tile) && tile.data_type == TileDataType_U8 && tile.rows * tile.columns <= MOST_PREDICATES);
    SplitByStorage(tile, 8);
    let result = PredicateTileWithPadding(tile, pad);
    assert HasSameDescriptor(result, tile) && result.contents_defined == tile.contents_defined
        && result.defined_valid_elements == tile.defined_valid_elements;
    assert PredicatesArePadded(result, _Probe, pad);
    if IsInValidRegion(tile, _Probe) then
        assert PredicateAt(result, _Probe) == PredicateAt(tile, _Probe);
        assert IsDefinedAt(result, _Probe) == IsDefinedAt(tile, _Probe);
    end;
end;

// The destination has just been allocated for this source.
func AssumeIsNewPredicateTile(tile: TileInfo, source: TileInfo)
begin
    Assume(_CommitIsDue && CapacityRegisterIsInRange() && IsRowMajorTile(source) && IsArithmeticType(source.data_type));
    Assume(HasSameShape(tile, source) && tile.data_type == TileDataType_U8 && IsPredicateTile(tile));
    Assume(tile.rows * tile.columns <= MOST_PREDICATES && tile.valid_rows > 0 && tile.valid_columns > 0);
    Assume(tile.defined_valid_elements == 0);
    for n = 0 to tile.rows * tile.columns - 1 do Assume(tile.defined_elements[n] == '0'); end;
    AssumeIsUnpacked(tile);
    AssumeIsUnpacked(source);
end;

readonly func PredicatesArePublished(tile: TileInfo) => boolean
begin
    return IsMarkedDefined(tile) && PredicatesArePadded(tile, _Probe, CurrentBundlePadValue());
end;

// PTO-CONTRACT: {"id":"pto.handler.compare","function":"ExecuteTileCompare","contracts":["pto.library.*","pto.predicate.*"],"summary":"Two tiles are compared element by element"}
func CompareHandler(destination: TileIndex, left: TileIndex, right: TileIndex, relation: TileComparison)
begin
    let (a, b, core_state) = (_Tiles[[left]], _Tiles[[right]], _SystemRegisters.core_state);
    AssumeAlike(a, b);
    AssumeIsNewPredicateTile(_Tiles[[destination]], a);
    Assume(TileOperandsLegal_ExecuteTileCompare(destination, left, right, relation));
    let before = Snapshot();
    ExecuteTileCompare(destination, left, right, relation);
    AssertUnchanged(before, _Tiles[[destination]].payload, _Tiles[[destination]].defined_elements,
                    _Tiles[[destination]].packed_defined_elements, _Tiles[[destination]].defined_valid_elements,
                    _Tiles[[destination]].contents_defined, _SystemRegisters.core_state);
    assert PredicatesArePublished(_Tiles[[destination]]) && HasRaised(core_state, a.data_type);
    if IsInValidRegion(a, _Probe) then
        assert GivesPredicate(_Tiles[[destination]], Compared(relation, a.data_type, ElementAt(a, _Probe), ElementAt(b, _Probe)));
    end;
end;

// PTO-CONTRACT: {"id":"pto.handler.compare-scalar","function":"ExecuteTileCompareScalar","contracts":["pto.library.*","pto.predicate.*"],"summary":"Each element of a tile is compared with one scalar"}
func CompareScalarHandler(destination: TileIndex, source: TileIndex, scalar: Word, relation: TileComparison)
begin
    let (a, core_state) = (_Tiles[[source]], _SystemRegisters.core_state);
    AssumeIsNewPredicateTile(_Tiles[[destination]], a);
    Assume(TileOperandsLegal_ExecuteTileCompareScalar(destination, source, scalar, relation));
    let before = Snapshot();
    ExecuteTileCompareScalar(destination, source, scalar, relation);
    AssertUnchanged(before, _Tiles[[destination]].payload, _Tiles[[destination]].defined_elements,
                    _Tiles[[destination]].packed_defined_elements, _Tiles[[destination]].defined_valid_elements,
                    _Tiles[[destination]].contents_defined, _SystemRegisters.core_state);
    assert PredicatesArePublished(_Tiles[[destination]]) && HasRaised(core_state, a.data_type);
    if IsInValidRegion(a, _Probe) then
        let outcome = Compared(relation, a.data_type, ElementAt(a, _Probe), ElementBits(scalar, a.data_type));
        assert GivesPredicate(_Tiles[[destination]], outcome);
    end;
end;

func AssumeCanSelect(destination: TileInfo, mask: TileInfo, source: TileInfo)
begin
    AssumeAlike(destination, source);
    Assume(HasSameShape(mask, destination));
    Assume(_CommitIsDue && CapacityRegisterIsInRange() && IsPredicateTile(mask) && mask.rows * mask.columns <= MOST_PREDICATES);
    AssumeIsUnpacked(destination);
end;

// PTO-CONTRACT: {"id":"pto.handler.select","function":"ExecuteTileSelect","contracts":["pto.library.*","pto.predicate.index"],"summary":"Each predicate chooses between the elements of two tiles"}
func SelectHandler(destination: TileIndex, mask: TileIndex, if_true: TileIndex, if_false: TileIndex)
begin
    AssumeCanSelect(_Tiles[[destination]], _Tiles[[mask]], _Tiles[[if_true]]);
    AssumeAlike(_Tiles[[destination]], _Tiles[[if_false]]);
    let (p, a, b) = (_Tiles[[mask]], _Tiles[[if_true]], _Tiles[[if_false]]);
    Assume(TileOperandsLegal_ExecuteTileSelect(destination, mask, if_true, if_false));
    let before = Snapshot();
    ExecuteTileSelect(destination, mask, if_true, if_false);
    AssertUnchanged(before, _Tiles[[destination]].payload, _Tiles[[destination]].defined_elements,
                    _Tiles[[destination]].packed_defined_elements, _Tiles[[destination]].defined_valid_elements,
                    _Tiles[[destination]].contents_defined);
    assert IsPublished(_Tiles[[destination]]);
    if IsInValidRegion(a, _Probe) then
        let chosen = if PredicateAt(p, _Probe) then ElementAt(a, _Probe) else ElementAt(b, _Probe);
        assert HoldsAt(_Tiles[[destination]], _Probe, chosen);
    end;
end;

// PTO-CONTRACT: {"id":"pto.handler.select-scalar","function":"ExecuteTileSelectScalar","contracts":["pto.library.*","pto.predicate.index"],"summary":"Each predicate chooses between an element and one scalar"}
func SelectScalarHandler(destination: TileIndex, mask: TileIndex, if_true: TileIndex, scalar: Word)
begin
    AssumeCanSelect(_Tiles[[destination]], _Tiles[[mask]], _Tiles[[if_true]]);
    let (p, a) = (_Tiles[[mask]], _Tiles[[if_true]]);
    Assume(TileOperandsLegal_ExecuteTileSelectScalar(destination, mask, if_true, scalar));
    let before = Snapshot();
    ExecuteTileSelectScalar(destination, mask, if_true, scalar);
    AssertUnchanged(before, _Tiles[[destination]].payload, _Tiles[[destination]].defined_elements,
                    _Tiles[[destination]].packed_defined_elements, _Tiles[[destination]].defined_valid_elements,
                    _Tiles[[destination]].contents_defined);
    assert IsPublished(_Tiles[[destination]]);
    if IsInValidRegion(a, _Probe) then
        let chosen = if PredicateAt(p, _Probe) then ElementAt(a, _Probe) else ElementBits(scalar, a.data_type);
        assert HoldsAt(_Tiles[[destination]], _Probe, chosen);
    end;
end;
