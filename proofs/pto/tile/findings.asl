// Where the model departs from the instruction pages. Each claim is the page's, and is refuted by one
// block that runs from reset. `docs/findings.md` describes them.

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

constant FP64_CODE = '00000';
constant FP32_CODE = '00001';
constant S32_CODE = '10001';
constant S8_CODE = '10011';

// PTO-PROOF: {"id":"pto.finding.unlisted-type","instructions":["TADD"],"requirements":["PTO-TADD-CONTRACT-001"],"contracts":[],"expect":{"kind":"assert","function":"UnlistedTypeIsRejected"},"summary":"TADD rejects FP64, which its page does not list"}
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

// PTO-PROOF: {"id":"pto.finding.empty-scalars","instructions":["TADD"],"requirements":["PTO-TADD-CONTRACT-001"],"contracts":[],"expect":{"kind":"assert","function":"EmptyScalarsAreRejected"},"summary":"TADD rejects a B.IOR"}
func EmptyScalarsAreRejected()
begin
    var block = SmallBlock(S32_CODE, Zeros{64});
    block.has_scalars = TRUE;
    assert !BlockExecutes(0x00, 2, block);
end;

// PTO-PROOF: {"id":"pto.finding.surplus-scalar","instructions":["TADDS"],"requirements":["PTO-TADDS-CONTRACT-001"],"contracts":[],"expect":{"kind":"assert","function":"SurplusScalarIsATileFault"},"summary":"TADDS rejects a second scalar with a tile fault"}
func SurplusScalarIsATileFault()
begin
    var block = SmallBlock(S32_CODE, Zeros{64});
    (block.has_scalars, block.scalars[[1]]) = (TRUE, 2);
    Assume(HeaderExecutes(0x20, 1, block) && !TileWordExecutes(1[31:0]));
    assert _LastFault IN {Fault_TileLegality, Fault_TileAllocation};
end;

// PTO-PROOF: {"id":"pto.finding.cube-layout","instructions":["TADDS"],"requirements":["PTO-TADDS-CONTRACT-001"],"contracts":[],"expect":{"kind":"assert","function":"CubeLayoutIsATileFault"},"summary":"TADDS rejects a CUBE layout with a tile fault"}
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

// PTO-PROOF: {"id":"pto.finding.maximum-flag","instructions":["TMAX"],"requirements":["PTO-TMAX-CONTRACT-001"],"contracts":[],"expect":{"kind":"assert","function":"MaximumReportsSignalingNan"},"summary":"TMAX of a signaling NaN raises the invalid flag"}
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
