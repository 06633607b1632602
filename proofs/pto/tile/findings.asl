// Where the model departs from the instruction pages. Each claim is the page's, and is refuted by one
// block that runs from reset. `docs/findings.md` describes them. One cites a clause only if it
// contradicts the clause's own text.

// A block of one element, from two tiles that TEXPANDS has filled with this scalar.
func SmallBlock(type_code: bits(5), scalar: Word) => TileBlock
begin
    ResetProfileState();
    WriteGPR(2, scalar);
    var block: TileBlock;
    (block.type_code, block.mask, block.has_scalars, block.scalars[[0]]) = (type_code, '1000', TRUE, 2);
    (block.has_dimension[[0]], block.dimensions[[0]]) = (TRUE, 1);
    for n = 0 to 1 do
        Assume(BlockExecutes(0x3b, 0, block));
        block.sources[[n]] = n;
    end;
    (block.has_scalars, block.scalars[[0]]) = (FALSE, 0);
    return block;
end;


// PTO-PROOF: {"id":"pto.finding.unlisted-type","instructions":["TADD"],"contracts":[],"expect":{"kind":"assert","function":"UnlistedTypeIsRejected"},"summary":"TADD rejects FP64, which its page does not list"}
func UnlistedTypeIsRejected()
begin
    assert !BlockExecutes(0x00, 2, SmallBlock(FP64_CODE, Zeros{64}));
end;

// PTO-PROOF: {"id":"pto.finding.padding","instructions":["TADD"],"requirements":["PTO-TADD-CONTRACT-001"],"contracts":[],"expect":{"kind":"assert","function":"PaddingCanBeChosen"},"summary":"TADD on S32 takes a B.DATR that only sets the padding"}
func PaddingCanBeChosen()
begin
    var block = SmallBlock(S32_CODE, Zeros{64});
    Assume(BlockExecutes(0x00, 2, block));
    block.has_attributes = TRUE;
    assert BlockExecutes(0x00, 2, block);
end;

// PTO-PROOF: {"id":"pto.finding.empty-scalars","instructions":["TADD"],"contracts":[],"expect":{"kind":"assert","function":"EmptyScalarsAreRejected"},"summary":"TADD rejects a B.IOR"}
func EmptyScalarsAreRejected()
begin
    var block = SmallBlock(S32_CODE, Zeros{64});
    block.has_scalars = TRUE;
    assert !BlockExecutes(0x00, 2, block);
end;

// PTO-PROOF: {"id":"pto.finding.split-operands","instructions":["TAND"],"contracts":[],"expect":{"kind":"assert","function":"SecondBindingIsRejected"},"summary":"TAND rejects a block whose sources and destination are in two B.IOT"}
func SecondBindingIsRejected()
begin
    let block = SmallBlock(S32_CODE, Zeros{64});
    Assume(TileWordExecutes(TileStartWord(0x06, S32_CODE)) && TileWordExecutes(TileDimensionWord(0, 1)));
    // The first has two sources and no L, as TFMA's has. The second has only the destination.
    Assume(TileWordExecutes(TileOperandsWord(0x06, block, 3, 0)) && TileWordExecutes(TileOperandsWord(0x06, block, 0, 0)));
    assert !TileWordExecutes(1[31:0]);
end;

// PTO-PROOF: {"id":"pto.finding.surplus-scalar","instructions":["TADDS"],"contracts":[],"expect":{"kind":"assert","function":"SurplusScalarIsATileFault"},"summary":"TADDS rejects a second scalar with a tile fault"}
func SurplusScalarIsATileFault()
begin
    var block = SmallBlock(S32_CODE, Zeros{64});
    (block.has_scalars, block.scalars[[1]]) = (TRUE, 2);
    Assume(HeaderExecutes(0x20, 1, block) && !TileWordExecutes(1[31:0]));
    assert _LastFault IN {Fault_TileLegality, Fault_TileAllocation};
end;

// PTO-PROOF: {"id":"pto.finding.cube-layout","instructions":["TADDS"],"contracts":[],"expect":{"kind":"assert","function":"CubeLayoutIsATileFault"},"summary":"TADDS rejects a CUBE layout with a tile fault"}
func CubeLayoutIsATileFault()
begin
    var block = SmallBlock(S32_CODE, Zeros{64});
    (block.has_attributes, block.attributes.data_layout) = (TRUE, '10101');
    Assume(HeaderExecutes(0x20, 1, block) && !TileWordExecutes(1[31:0]));
    assert _LastFault IN {Fault_TileLegality, Fault_TileAllocation};
end;

// PTO-PROOF: {"id":"pto.finding.missing-dimension","instructions":["TAND"],"requirements":["PTO-TAND-CONTRACT-001"],"contracts":[],"expect":{"kind":"assert","function":"MissingDimensionIsRejected"},"summary":"TAND rejects a block without LB0"}
func MissingDimensionIsRejected()
begin
    var block = SmallBlock(S32_CODE, Zeros{64});
    block.has_dimension[[0]] = FALSE;
    assert !BlockExecutes(0x06, 2, block);
end;

// PTO-PROOF: {"id":"pto.finding.maximum-flag","instructions":["TMAX"],"requirements":["PTO-TMAX-CONTRACT-001","PTO-NUMERIC-STATUS-STICKY-001"],"contracts":[],"expect":{"kind":"assert","function":"MaximumReportsSignalingNan"},"summary":"TMAX of a signaling NaN raises the invalid flag"}
func MaximumReportsSignalingNan()
begin
    // TMAXS does raise it.
    Assume(BlockExecutes(0x2b, 1, SmallBlock(FP32_CODE, 0x7f800001[63:0])) && StatusFlags() == INVALID_FLAG);
    Assume(BlockExecutes(0x0b, 2, SmallBlock(FP32_CODE, 0x7f800001[63:0])));
    assert StatusFlags() == INVALID_FLAG;
end;

// PTO-PROOF: {"id":"pto.finding.negative-winner","instructions":["TCOLARGMIN"],"requirements":["PTO-TCOLARGMIN-CONTRACT-001"],"contracts":[],"expect":{"kind":"assert","function":"NegativeElementCanWin"},"summary":"Of the S8 elements 0 and -1, TCOLARGMIN picks the second"}
func NegativeElementCanWin()
begin
    var block = SmallBlock(S8_CODE, Ones{64});
    // TEXPANDS fills two rows with -1. The first is then made zero.
    (block.has_dimension[[1]], block.dimensions[[1]], block.has_scalars, block.scalars[[0]]) = (TRUE, 2, TRUE, 2);
    Assume(BlockExecutes(0x3b, 0, block));
    WriteTileElement(2, 0, 0, Zeros{64});
    (block.sources[[0]], block.has_scalars, block.scalars[[0]]) = (2, FALSE, 0);
    Assume(BlockExecutes(0x5d, 1, block));
    // With its carrier sign-extended, it does win.
    WriteTileElement(2, 1, 0, Ones{64});
    Assume(BlockExecutes(0x5d, 1, block) && UInt(ReadTileElement(4, 0, 0)) == 1);
    assert UInt(ReadTileElement(3, 0, 0)) == 1;
end;

constant TF32_CODE = '00010';
constant E8M0_CODE = '01101';
constant S4_CODE = '10100';
constant NO_TYPE_CODE = '11111';

// PTO-PROOF: {"id":"pto.finding.listed-type","instructions":["TSEL"],"contracts":[],"expect":{"kind":"assert","function":"ListedTypeIsAccepted"},"summary":"TSEL takes E8M0, which its page lists"}
func ListedTypeIsAccepted()
begin
    // TCMP makes the mask, in register 2, and TLOAD the elements, in register 3.
    var block = SmallBlock(U8_CODE, Zeros{64});
    Assume(BlockExecutes(0x0d, 2, block));
    (block.sources[[0]], block.sources[[1]], block.sources[[2]]) = (2, 0, 0);
    block.type_code = E8M0_CODE;
    Assume(BlockExecutes(TRANSFER, 0, block));
    block.type_code = U8_CODE;
    Assume(BlockExecutes(0x1a, 3, block));
    (block.type_code, block.sources[[1]], block.sources[[2]]) = (E8M0_CODE, 3, 3);
    assert BlockExecutes(0x1a, 3, block);
end;

// PTO-PROOF: {"id":"pto.finding.select-encoding","instructions":["TSELS"],"contracts":[],"expect":{"kind":"assert","function":"AnyEncodingCanBeSelected"},"summary":"TSELS takes a TF32 element with stray low bits"}
func AnyEncodingCanBeSelected()
begin
    // TCMP makes the mask, in register 2. TLOAD reads zeros into register 3, and then a byte of ones into 4.
    var block = SmallBlock(TF32_CODE, Zeros{64});
    Assume(BlockExecutes(0x0d, 2, block) && BlockExecutes(TRANSFER, 0, block));
    _Memory[[0]] = Ones{8};
    Assume(BlockExecutes(TRANSFER, 0, block));
    (block.sources[[0]], block.sources[[1]]) = (2, 3);
    Assume(BlockExecutes(0x3a, 2, block));
    block.sources[[1]] = 4;
    assert BlockExecutes(0x3a, 2, block);
end;

// PTO-PROOF: {"id":"pto.finding.predicate-size","instructions":["TCMP"],"requirements":["PTO-TCMP-CONTRACT-001"],"contracts":[],"expect":{"kind":"assert","function":"PredicatesNeedOneBitEach"},"summary":"TCMP packs 256 predicates into 128 bytes"}
func PredicatesNeedOneBitEach()
begin
    var block = SmallBlock(U8_CODE, Zeros{64});
    block.size_code = 2;
    Assume(BlockExecutes(0x3b, 0, block));
    (block.sources[[0]], block.sources[[1]]) = (2, 2);
    Assume(BlockExecutes(0x0d, 2, block));
    block.size_code = 1;
    assert BlockExecutes(0x0d, 2, block);
end;

// PTO-PROOF: {"id":"pto.finding.scalar-predicate-size","instructions":["TCMPS"],"requirements":["PTO-TCMPS-CONTRACT-001"],"contracts":[],"expect":{"kind":"assert","function":"ScalarPredicatesNeedOneBitEach"},"summary":"TCMPS packs 256 predicates into 128 bytes"}
func ScalarPredicatesNeedOneBitEach()
begin
    var block = SmallBlock(U8_CODE, Zeros{64});
    block.size_code = 2;
    Assume(BlockExecutes(0x3b, 0, block));
    block.sources[[0]] = 2;
    Assume(BlockExecutes(0x2d, 1, block));
    block.size_code = 1;
    assert BlockExecutes(0x2d, 1, block);
end;

// PTO-PROOF: {"id":"pto.finding.quiet-product","instructions":["TFMA"],"requirements":["PTO-TFMA-CONTRACT-001"],"contracts":[],"expect":{"kind":"assert","function":"QuietNanRaisesNoFlag"},"summary":"TFMA of a quiet NaN and two infinities raises no flag"}
func QuietNanRaisesNoFlag()
begin
    // Registers 0, 2 and 3 get a quiet NaN, infinity and minus infinity.
    var block = SmallBlock(FP32_CODE, 0x7fc00000[63:0]);
    (block.has_scalars, block.scalars[[0]]) = (TRUE, 2);
    for sign = 0 to 1 do
        WriteGPR(2, (sign * 0x80000000 + 0x7f800000)[63:0]);
        Assume(BlockExecutes(0x3b, 0, block));
    end;
    (block.has_scalars, block.scalars[[0]], block.sources[[1]], block.sources[[2]]) = (FALSE, 0, 2, 3);
    Assume(BlockExecutes(0x1c, 3, block));
    assert StatusFlags() == NO_FLAG;
end;

// PTO-PROOF: {"id":"pto.finding.window-offset","instructions":["TEXTRACT"],"requirements":["PTO-TEXTRACT-CONTRACT-001"],"contracts":[],"expect":{"kind":"assert","function":"WindowStartsAtZero"},"summary":"Without B.IOR, TEXTRACT copies a window from the origin"}
func WindowStartsAtZero()
begin
    var block = SmallBlock(S32_CODE, Zeros{64});
    block.has_dimension[[0]] = FALSE;
    Assume(BlockExecutes(0x62, 1, block));
    // The window's one column is now given, and is taken for its offset too.
    block.has_dimension[[0]] = TRUE;
    assert BlockExecutes(0x62, 1, block);
end;

// PTO-PROOF: {"id":"pto.finding.store-shape","instructions":["TSTORE"],"contracts":[],"expect":{"kind":"assert","function":"StoreKeepsToItsRectangle"},"summary":"TSTORE of one valid column writes no second"}
func StoreKeepsToItsRectangle()
begin
    var block = SmallBlock(U8_CODE, Ones{64});
    (block.dimensions[[0]], block.has_scalars, block.scalars[[0]]) = (2, TRUE, 2);
    Assume(BlockExecutes(0x3b, 0, block));
    (block.dimensions[[0]], block.has_scalars, block.scalars[[0]], block.sources[[0]]) = (1, FALSE, 0, 2);
    Assume(IsZero(_Memory[[1]]) && BlockExecutes(TRANSFER + 1, 1, block));
    assert IsZero(_Memory[[1]]);
end;

// PTO-PROOF: {"id":"pto.finding.narrow-index","instructions":["MGATHER"],"contracts":[],"expect":{"kind":"assert","function":"NarrowIndexIsRejected"},"summary":"MGATHER rejects indices of 8 bits"}
func NarrowIndexIsRejected()
begin
    var block = SmallBlock(U8_CODE, Zeros{64});
    block.has_scalars = TRUE;
    assert !BlockExecutes(TRANSFER + 4, 1, block);
end;

// PTO-PROOF: {"id":"pto.finding.stale-load","instructions":["TLOAD"],"contracts":[],"expect":{"kind":"assert","function":"LoadOfZerosGivesZeros"},"summary":"TLOAD of 4-bit zeros with a stride of zero gives zeros"}
func LoadOfZerosGivesZeros()
begin
    var block = SmallBlock(U8_CODE, Ones{64});
    ReleaseTile(0);
    (block.type_code, block.has_scalars, block.has_dimension[[1]], block.dimensions[[1]]) = (S4_CODE, TRUE, TRUE, 256);
    Assume(IsZero(_Memory[[0]]) && BlockExecutes(TRANSFER, 0, block));
    assert IsZero(ReadTileElement(0, 0, 0));
end;

// TLOAD makes two matrices of one element, in M16 and N8, from a byte of ones. The block multiplies them.
func SmallProduct(type_code: bits(5)) => TileBlock
begin
    var block = SmallBlock(U8_CODE, Ones{64});
    Assume(BlockExecutes(TRANSFER + 1, 1, block));
    (block.type_code, block.has_dimension[[1]], block.dimensions[[1]]) = (type_code, TRUE, 1);
    (block.has_attributes, block.attributes.data_type) = (TRUE, NO_TYPE_CODE);
    for n = 0 to 1 do
        block.attributes.data_layout = (22 + n)[4:0];
        Assume(BlockExecutes(TRANSFER, 0, block));
        block.sources[[n]] = 2 + n;
    end;
    (block.has_attributes, block.attributes.data_layout) = (FALSE, '00000');
    return block;
end;

// PTO-PROOF: {"id":"pto.finding.nibble-product","instructions":["TMATMUL"],"contracts":[],"expect":{"kind":"assert","function":"NibblesHaveTheirSign"},"summary":"TMATMUL on S4X2 makes 1 of -1 times -1"}
func NibblesHaveTheirSign()
begin
    Assume(BlockExecutes(MATRIX, 2, SmallProduct(S8_CODE)) && UInt(_Tiles[[4]].payload[[0]][31:0]) == 1);
    Assume(BlockExecutes(MATRIX, 2, SmallProduct(S4_CODE)));
    assert UInt(_Tiles[[4]].payload[[0]][31:0]) == 1;
end;

// PTO-PROOF: {"id":"pto.finding.product-type","instructions":["TMATMUL"],"contracts":[],"expect":{"kind":"assert","function":"TileDataTypeFromEncoding"},"summary":"TMATMUL commits or faults if its B.DATR gives no type"}
func ProductNeedsNoSecondType()
begin
    var block = SmallProduct(S8_CODE);
    block.has_attributes = TRUE;
    let committed = BlockExecutes(MATRIX, 2, block);
end;

// PTO-PROOF: {"id":"pto.finding.subnormal-widening","instructions":["TROWEXPANDEXPDIF"],"contracts":[],"expect":{"kind":"assert","function":"SubnormalWidensExactly"},"summary":"Widening keeps the value of the FP16 number 3 times 2 to the power of -24"}
func SubnormalWidensExactly()
begin
    assert Widened(3[63:0], TileDataType_FP16) == 0x34400000[63:0];
end;

// GMOV of a tile that TEXPANDS has just made for all four PEs.
func MovesBetweenPes(type_code: bits(5)) => boolean
begin
    var block = SmallBlock(type_code, Zeros{64});
    block.mask = '1111';
    Assume(BlockExecutes(0x3b, 0, block));
    (block.sources[[0]], block.has_dimension[[0]]) = (2, FALSE);
    return BlockExecutes(TRANSFER + 13, 1, block);
end;

// PTO-PROOF: {"id":"pto.finding.wide-move","instructions":["GMOV"],"contracts":[],"expect":{"kind":"assert","function":"WideElementsCanBeMoved"},"summary":"GMOV takes FP64, as it takes FP32"}
func WideElementsCanBeMoved()
begin
    Assume(MovesBetweenPes(FP32_CODE));
    assert MovesBetweenPes(FP64_CODE);
end;

// One element of a type that the operation takes. The block is seen to commit.
func SmallLegalBlock(selector: TileSelector, sources: integer {0..3}, bitwise: boolean) => TileBlock
begin
    var block = SmallBlock(if bitwise then S32_CODE else FP32_CODE, 0x3f800000[63:0]);
    let has_scalar = selector DIVRM 32 == 1;
    (block.has_scalars, block.scalars[[0]]) = (has_scalar, if has_scalar then 2 else 0);
    Assume(BlockExecutes(selector, sources, block));
    return block;
end;

// B.DATR always has a type field. The claim is that one of its three harmless values will do.
func AssertPaddingCanBeChosen(selector: TileSelector, sources: integer {0..3}, legal: TileBlock)
begin
    var block = legal;
    let (start, own) = (Snapshot(), block.type_code);
    block.has_attributes = TRUE;
    var commits = FALSE;
    for choice = 0 to 2 do
        Restore(start);
        block.attributes.data_type = if choice == 0 then NO_TYPE_CODE else if choice == 1 then own else Zeros{5};
        commits = commits || BlockExecutes(selector, sources, block);
    end;
    assert commits;
end;

// These operations' clauses speak of the padding that B.DATR chooses. So do the reductions', but the model allows it there.
// PTO-PROOF: {"id":"pto.finding.chosen-padding","forms":"T((?P<bitwise>AND|OR|XOR|SH[LR])|ADD|SUB|MUL|DIV|REM|MAX|MIN)(?P<scalar>S)?|T(?P<unary>ABS|NEG|(?P<inverts>NOT)|RELU|EXP|SQRT)|T(?P<fused>FMA)","covers":true,"contracts":[],"expect":{"kind":"assert","function":"AssertPaddingCanBeChosen"},"summary":"takes a B.DATR that chooses the padding"}
func EachPaddingCanBeChosen(record_mode: integer, record_function: integer, bitwise: boolean, scalar: boolean, unary: boolean,
                            inverts: boolean, fused: boolean)
begin
    let selector = (32 * record_mode + record_function) as TileSelector;
    let sources = if fused then 3 else if scalar || unary then 1 else 2;
    AssertPaddingCanBeChosen(selector, sources, SmallLegalBlock(selector, sources, bitwise || inverts));
end;

// PTO-PROOF: {"id":"pto.finding.scalar-type","forms":"TADDS|TMULS","covers":true,"contracts":[],"expect":{"kind":"assert","function":"UnlistedScalarTypeIsRejected"},"summary":"rejects FP64, which neither its page nor its clause allows"}
func UnlistedScalarTypeIsRejected(record_function: integer)
begin
    assert !BlockExecutes((32 + record_function) as TileSelector, 1, SmallBlock(FP64_CODE, Zeros{64}));
end;

// PTO-PROOF: {"id":"pto.finding.wide-shift","instructions":["TSHLS"],"requirements":["PTO-TSHLS-CONTRACT-001"],"contracts":[],"expect":{"kind":"assert","function":"ShiftKeepsToItsSixTypes"},"summary":"TSHLS takes S64 only if the set that its clause names has it"}
func ShiftKeepsToItsSixTypes()
begin
    assert BlockExecutes(0x29, 1, SmallBlock('10000', Zeros{64})) ==> TileI6DataTypeSupported(TileDataType_S64);
end;

// PTO-PROOF: {"id":"pto.finding.minimum-flag","instructions":["TMIN"],"requirements":["PTO-TMIN-CONTRACT-001"],"contracts":[],"expect":{"kind":"assert","function":"MinimumReportsSignalingNan"},"summary":"TMIN of a signaling NaN raises the invalid flag"}
func MinimumReportsSignalingNan()
begin
    Assume(BlockExecutes(0x0c, 2, SmallBlock(FP32_CODE, 0x7f800001[63:0])));
    assert StatusFlags() == INVALID_FLAG;
end;

// PTO-PROOF: {"id":"pto.finding.prefetch-stride","instructions":["TPREFETCH"],"requirements":["PTO-TPREFETCH-FOOTPRINT-001"],"contracts":[],"expect":{"kind":"assert","function":"PrefetchHasTheAddressesOfALoad"},"summary":"TPREFETCH of two S32 rows that lie 2,048 bytes apart commits, as TLOAD does"}
func PrefetchHasTheAddressesOfALoad()
begin
    var block = SmallBlock(S32_CODE, 2048[63:0]);
    (block.has_dimension[[1]], block.dimensions[[1]], block.has_scalars, block.scalars[[1]]) = (TRUE, 2, TRUE, 2);
    Assume(BlockExecutes(TRANSFER, 0, block));
    // With a stride of zero it commits.
    for register = 0 to 1 do
        block.scalars[[1]] = 2 * register;
        Assume(TileWordExecutes(TileStartWord(TRANSFER + 3, S32_CODE)) && TileWordExecutes(TileDimensionWord(0, 1)));
        Assume(TileWordExecutes(TileDimensionWord(1, 2)) && TileWordExecutes(TileScalarsWord(block)));
        let commits = TileWordExecutes(1[31:0]);
        Assume(commits || register == 1);
        assert commits;
    end;
end;

// `pto.finding.negative-winner` has TCOLARGMIN. The least of 0 and -1 is the second, and so is the greatest of -2 and -1.
// PTO-PROOF: {"id":"pto.finding.negative-place","forms":"T(?P<across>ROW)ARG(MIN|(?P<greatest>MAX))|TCOLARG(?P<down>MAX)","covers":true,"contracts":[],"expect":{"kind":"assert","function":"NegativeElementHasItsRank"},"summary":"picks the S8 element -1 where that wins"}
func NegativeElementHasItsRank(record_function: integer, across: boolean, greatest: boolean, down: boolean)
begin
    var block = SmallBlock(S8_CODE, Ones{64});
    let along = if across then 0 else 1;
    (block.has_dimension[[along]], block.dimensions[[along]], block.has_scalars, block.scalars[[0]]) = (TRUE, 2, TRUE, 2);
    Assume(BlockExecutes(0x3b, 0, block));
    WriteTileElement(2, 0, 0, if greatest || down then 0xfe[63:0] else Zeros{64});
    (block.sources[[0]], block.has_scalars, block.scalars[[0]]) = (2, FALSE, 0);
    Assume(BlockExecutes((0x40 + record_function) as TileSelector, 1, block));
    assert UInt(ReadTileElement(3, 0, 0)) == 1;
end;

// The sources of a broadcast may all have one element.
// PTO-PROOF: {"id":"pto.finding.other-padding","forms":"T(ROW|COL)EXPAND(ADD|SUB|MUL|DIV|MAX|MIN)|T(?P<single>(ROW|COL)EXPAND|LOG|RECIP|RSQRT)","covers":true,"contracts":[],"expect":{"kind":"assert","function":"AssertPaddingCanBeChosen"},"summary":"takes a B.DATR that chooses the padding"}
func OtherPaddingCanBeChosen(record_mode: integer, record_function: integer, single: boolean)
begin
    let selector = (32 * record_mode + record_function) as TileSelector;
    let sources = if single then 1 else 2;
    AssertPaddingCanBeChosen(selector, sources, SmallLegalBlock(selector, sources, FALSE));
end;

// PTO-PROOF: {"id":"pto.finding.selected-padding","forms":"TSEL(?P<scalar>S)?","covers":true,"contracts":[],"expect":{"kind":"assert","function":"AssertPaddingCanBeChosen"},"summary":"takes a B.DATR that chooses the padding"}
func SelectedPaddingCanBeChosen(scalar: boolean)
begin
    // TCMP makes the mask, in register 2.
    var block = SmallBlock(S32_CODE, Zeros{64});
    Assume(BlockExecutes(0x0d, 2, block));
    block.sources[[0]] = 2;
    let (selector, sources) = if scalar then (0x3a, 2) else (0x1a, 3);
    Assume(BlockExecutes(selector, sources, block));
    AssertPaddingCanBeChosen(selector, sources, block);
end;

// Loads A and B into the second hand, and multiplies them into register 0. The block adds that to another product.
func SmallAccumulation() => TileBlock
begin
    ResetProfileState();
    var block: TileBlock;
    (block.type_code, block.mask, block.hand) = (S8_CODE, '1000', '01');
    for n = 0 to 1 do (block.has_dimension[[n]], block.dimensions[[n]]) = (TRUE, 1); end;
    (block.has_attributes, block.attributes.data_type) = (TRUE, NO_TYPE_CODE);
    for n = 0 to 1 do
        block.attributes.data_layout = (22 + n)[4:0];
        Assume(BlockExecutes(TRANSFER, 0, block));
        block.sources[[n]] = 16 + n;
    end;
    (block.has_attributes, block.hand) = (FALSE, '00');
    Assume(BlockExecutes(MATRIX, 2, block));
    (block.sources[[0]], block.sources[[1]], block.sources[[2]]) = (0, 16, 17);
    return block;
end;

// With D in another hand, the block commits.
func AccumulatesUnderOneName(function: integer {2, 18}) => boolean
begin
    var block = SmallAccumulation();
    block.hand = '01';
    Assume(BlockExecutes(MATRIX + function, 3, block));
    block.hand = '00';
    return BlockExecutes(MATRIX + function, 3, block);
end;

// PTO-PROOF: {"id":"pto.finding.shared-name","instructions":["TMATMUL_ACC"],"requirements":["PTO-TMATMUL-ACC-CONTRACT-001","PTO-BSTART-TMATMUL-ACC-CONTRACT-001"],"contracts":[],"expect":{"kind":"assert","function":"AccumulatorCanShareItsName"},"summary":"TMATMUL_ACC lets C and D have one name"}
func AccumulatorCanShareItsName()
begin
    assert AccumulatesUnderOneName(2);
end;

// PTO-PROOF: {"id":"pto.finding.shared-vector-name","instructions":["TGEMV_ACC"],"requirements":["PTO-TGEMV-ACC-CONTRACT-001","PTO-BSTART-TGEMV-ACC-CONTRACT-001"],"contracts":[],"expect":{"kind":"assert","function":"VectorAccumulatorCanShareItsName"},"summary":"TGEMV_ACC lets C and D have one name"}
func VectorAccumulatorCanShareItsName()
begin
    assert AccumulatesUnderOneName(18);
end;

// The scalar pages say that the shipped profile is not floating point. The tile pages do not.
// PTO-PROOF: {"id":"pto.finding.carrier-arithmetic","instructions":["TADD"],"contracts":[],"expect":{"kind":"assert","function":"OneAndOneMakeTwo"},"summary":"Under the shipped profile, TADD of the FP32 numbers 1 and 1 gives 2"}
func OneAndOneMakeTwo()
begin
    Assume(BlockExecutes(0x00, 2, SmallBlock(FP32_CODE, 0x3f800000[63:0])));
    assert UInt(ReadTileElement(2, 0, 0)) == 0x40000000;
end;

// TSORT of one element, with a second B.IOT for its index.
func SortsOneElement(type_code: bits(5)) => boolean
begin
    let block = SmallBlock(type_code, Zeros{64});
    var values = TileOperandsWord(0x6c, block, 1, 0);
    values[19] = '0';
    // The indices are twice as wide as the values, and must have as many rows.
    var wider = block;
    wider.size_code = 2;
    Assume(TileWordExecutes(TileStartWord(0x6c, type_code)) && TileWordExecutes(values));
    Assume(TileWordExecutes(TileOperandsWord(0x6c, wider, 0, 0)));
    return TileWordExecutes(1[31:0]);
end;

// PTO-PROOF: {"id":"pto.finding.sort-type","instructions":["TSORT"],"requirements":["PTO-TSORT-CONTRACT-001"],"contracts":[],"expect":{"kind":"assert","function":"SortTakesBrainFloats"},"summary":"TSORT takes BF16, as it takes FP16"}
func SortTakesBrainFloats()
begin
    Assume(SortsOneElement(FP16_CODE));
    assert SortsOneElement('00101');
end;

// PTO-PROOF: {"id":"pto.finding.tininess","instructions":["B.FPATR"],"contracts":[],"expect":{"kind":"assert","function":"TininessIsDetectedAfterRounding"},"summary":"The FP32 number just below the least normal FP16 one rounds up to it, and so does not underflow"}
func TininessIsDetectedAfterRounding()
begin
    let control = NumericExecutionControl {rounding_mode = NumericRound_RNE, saturating = FALSE};
    let (result, flags) = TileProfileMatrixPostProcessWithFlags(0x387fffff[63:0], '000001', '000', '0000', TileDataType_FP16,
                                                                Zeros{64}, Zeros{64}, control);
    Assume(result == 0x0400[63:0]);
    assert flags == INEXACT_FLAG;
end;
