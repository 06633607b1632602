// The operations that write a predicate tile, and those that choose by one.

pure func BlockRelation(block: TileBlock) => TileComparison
begin
    case (if block.has_attributes then UInt(block.attributes.comparison_mode) else 0) of
        when 0 => return TileComparison_EQ;
        when 1 => return TileComparison_NE;
        when 2 => return TileComparison_LT;
        when 3 => return TileComparison_GT;
        when 4 => return TileComparison_LE;
        when 5 => return TileComparison_GE;
    end;
end;

// The new tile has the first source's shape, and needs a bit for each element.
func CommitsPredicates(selector: TileSelector, sources: integer {1..2}, block: TileBlock, scalars: integer {0..1}) => boolean
begin
    let (a, fields, is_listed) = (BlockSource(block, 0), block.attributes, IsOneOfNineTypes(BlockType(block)));
    let (elements, bytes) = (a.rows * a.columns, BytesOfSize(block.size_code));
    Assume(is_listed || !IsArithmeticType(BlockType(block)));
    AssumeNoCubeLayout(block);
    // The blocks of `pto.finding.predicate-size`, and those that fail the cast.
    Assume(elements > 8 * bytes || (elements <= MOST_PREDICATES && elements <= bytes));
    let sets_no_more = IsZero(fields.data_type :: fields.data_layout :: fields.rounding_mode)
        && !fields.saturating && !fields.canonicalize;
    var legal = is_listed && HasDimensions(block) && (block.has_attributes ==> sets_no_more) && TakesScalars(block, scalars)
        && IsSource(a, BlockShape(block));
    if sources == 2 then legal = legal && IsSource(BlockSource(block, 1), BlockShape(block)) && BlockSource(block, 1).rows == a.rows; end;
    let core_state = _SystemRegisters.core_state;
    if !Allocates(selector, sources, block, NeedsOf(legal, elements <= 8 * bytes && CanAllocate(block))) then return FALSE; end;
    let result = Committed(sources);
    assert IsPredicateTile(result) && HasSameShape(result, a) && IsMarkedDefined(result);
    assert PredicatesArePadded(result, _Probe, BlockPadding(block)) && HasRaised(core_state, a.data_type);
    return TRUE;
end;

// PTO-PROOF: {"id":"pto.tile.tcmp","instructions":["TCMP"],"requirements":["PTO-TCMP-CONTRACT-001"],"contracts":["pto.library.*","pto.commit.*","pto.handler.compare","pto.opaque.*"],"summary":"TCMP compares the elements of two tiles into packed bits, or is rejected with no effect","bounds":["not the blocks of the recorded findings"]}
func TcmpComparesTiles(block: TileBlock)
begin
    let (a, b) = (BlockSource(block, 0), BlockSource(block, 1));
    if CommitsPredicates(0x0d, 2, block, 0) && ProbesResult(2) then
        assert GivesPredicate(Committed(2), Compared(BlockRelation(block), a.data_type, ElementAt(a, _Probe), ElementAt(b, _Probe)));
    end;
end;

// PTO-PROOF: {"id":"pto.tile.tcmps","instructions":["TCMPS"],"requirements":["PTO-TCMPS-CONTRACT-001"],"contracts":["pto.library.*","pto.commit.*","pto.handler.compare-scalar","pto.opaque.*"],"summary":"TCMPS compares each element with a scalar into packed bits, or is rejected with no effect","bounds":["not the blocks of the recorded findings"]}
func TcmpsComparesWithScalar(block: TileBlock)
begin
    let (a, scalar) = (BlockSource(block, 0), ElementBits(BlockScalar(block, 0), BlockType(block)));
    if CommitsPredicates(0x2d, 1, block, 1) && ProbesResult(1) then
        assert GivesPredicate(Committed(1), Compared(BlockRelation(block), a.data_type, ElementAt(a, _Probe), scalar));
    end;
end;

// The first source is the mask, and the second has the elements that its ones choose.
func CanSelect(block: TileBlock, scalars: integer {0..1}) => boolean
begin
    let (mask, is_listed) = (BlockSource(block, 0), TypeWidth(BlockType(block)) IN {8..32});
    AssumeUndisputed(block, is_listed);
    // The blocks of `pto.finding.listed-type`, and those that fail the cast.
    Assume(!is_listed || IsArithmeticType(BlockType(block)));
    Assume(mask.storage_kind == TileStorage_Predicate ==> mask.rows * mask.columns <= MOST_PREDICATES);
    Assume(PredicatesAreBytes(mask) && HasByteForEachPredicate(mask));
    return IsPlainBlock(block, is_listed, scalars) && IsMatchingSource(block, 1) && IsMaskFor(mask, BlockSource(block, 1));
end;

// PTO-PROOF: {"id":"pto.tile.tsel","instructions":["TSEL"],"requirements":["PTO-TSEL-CONTRACT-001"],"contracts":["pto.library.*","pto.commit.*","pto.handler.select","pto.opaque.*"],"summary":"TSEL takes each element from the tile that its predicate chooses, or is rejected with no effect","bounds":["not the blocks of the recorded findings"]}
func TselSelectsFromTiles(block: TileBlock)
begin
    let (mask, a, b) = (BlockSource(block, 0), BlockSource(block, 1), BlockSource(block, 2));
    let (legal, core_state) = (CanSelect(block, 0) && IsMatchingSource(block, 2), _SystemRegisters.core_state);
    if Commits(0x1a, 3, block, BlockShape(block), legal) && ProbesResult(3) then
        assert HoldsAt(Committed(3), _Probe, if PredicateAt(mask, _Probe) then ElementAt(a, _Probe) else ElementAt(b, _Probe));
        assert _SystemRegisters.core_state == core_state;
    end;
end;

// PTO-PROOF: {"id":"pto.tile.tsels","instructions":["TSELS"],"requirements":["PTO-TSELS-CONTRACT-001"],"contracts":["pto.library.*","pto.commit.*","pto.handler.select-scalar","pto.opaque.*"],"summary":"TSELS takes each element or a scalar, as its predicate chooses, or is rejected with no effect","bounds":["not the blocks of the recorded findings"]}
func TselsSelectsFromScalar(block: TileBlock)
begin
    let (mask, a) = (BlockSource(block, 0), BlockSource(block, 1));
    let (scalar, core_state) = (ElementBits(BlockScalar(block, 0), BlockType(block)), _SystemRegisters.core_state);
    // The blocks of `pto.finding.select-encoding`.
    if IsDefinedTile(a) then Assume(HasValidEncodings(a)); end;
    if Commits(0x3a, 2, block, BlockShape(block), CanSelect(block, 1)) && ProbesResult(2) then
        assert HoldsAt(Committed(2), _Probe, if PredicateAt(mask, _Probe) then ElementAt(a, _Probe) else scalar);
        assert _SystemRegisters.core_state == core_state;
    end;
end;
