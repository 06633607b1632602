// The operations on two tiles of one shape. `pto.element.*` say what each makes of two elements.

// Where the model has no schema for an operation, it takes a missing dimension from the first source.
func AssumeDimensionsUndisputed(block: TileBlock)
begin
    Assume(HasDimensions(block));
    Assume((block.has_dimension[[1]] && block.has_dimension[[2]]) || HasShape(BlockSource(block, 0), BlockShape(block)));
end;

// The model lets a B.IOR of zeros pass where the page allows none.
func AssumeNoEmptyScalars(block: TileBlock)
begin
    Assume(!block.has_scalars || !TakesScalars(block, 1) || block.scalars[[0]] != 0);
end;

// A legal block has a listed type, its dimensions, no attribute but the padding, and so many scalars.
pure func IsPlainBlock(block: TileBlock, is_listed: boolean, scalars: integer {0..3}) => boolean
begin
    return is_listed && HasDimensions(block) && SetsOnlyPadding(block) && TakesScalars(block, scalars);
end;

// No integer is divided by zero. That a zero is a whole carrier of zeros is assumed of the state.
func CanDivideBy(divisor: TileInfo, operation: TileBinaryOperation) => boolean
begin
    if !DividesIntegers(operation, divisor.data_type) then return TRUE; end;
    Assume(ZerosAreWhole(divisor));
    return HasNoZero(divisor);
end;

func AssertCombinesTiles(selector: TileSelector, operation: TileBinaryOperation, block: TileBlock, is_listed: boolean)
begin
    AssumeUndisputed(block, is_listed);
    AssumeNoEmptyScalars(block);
    if IsBitwise(operation) then AssumeDimensionsUndisputed(block); end;
    let (a, b) = (BlockSource(block, 0), BlockSource(block, 1));
    let legal = IsPlainBlock(block, is_listed, 0) && IsMatchingSource(block, 0) && IsMatchingSource(block, 1)
        && CanDivideBy(b, operation);
    if Commits(selector, 2, block, BlockShape(block), legal) && ProbesResult(2) then
        let (carrier, -) = Combined(operation, a.data_type, ElementAt(a, _Probe), ElementAt(b, _Probe));
        assert HoldsAt(Committed(2), _Probe, carrier);
    end;
end;

// PTO-PROOF: {"id":"pto.tile.tadd","instructions":["TADD"],"requirements":["PTO-TADD-CONTRACT-001"],"contracts":["pto.library.*","pto.commit.*","pto.handler.binary","pto.opaque.*"],"summary":"TADD adds the elements of two tiles, or is rejected with no effect","bounds":["not the blocks of the recorded findings","floating point is relative to the profile"]}
func TaddCombinesTiles(block: TileBlock)
begin
    AssertCombinesTiles(0x00, TileBinary_ADD, block, IsOneOfNineTypes(BlockType(block)));
end;

// PTO-PROOF: {"id":"pto.tile.tsub","instructions":["TSUB"],"requirements":["PTO-TSUB-CONTRACT-001"],"contracts":["pto.library.*","pto.commit.*","pto.handler.binary","pto.opaque.*"],"summary":"TSUB subtracts the elements of two tiles, or is rejected with no effect","bounds":["not the blocks of the recorded findings","floating point is relative to the profile"]}
func TsubCombinesTiles(block: TileBlock)
begin
    AssertCombinesTiles(0x01, TileBinary_SUB, block, IsOneOfNineTypes(BlockType(block)));
end;

// PTO-PROOF: {"id":"pto.tile.tmul","instructions":["TMUL"],"requirements":["PTO-TMUL-CONTRACT-001"],"contracts":["pto.library.*","pto.commit.*","pto.handler.binary","pto.opaque.*"],"summary":"TMUL multiplies the elements of two tiles, or is rejected with no effect","bounds":["not the blocks of the recorded findings","floating point is relative to the profile"]}
func TmulCombinesTiles(block: TileBlock)
begin
    AssertCombinesTiles(0x02, TileBinary_MUL, block, IsOneOfSevenTypes(BlockType(block)));
end;

// PTO-PROOF: {"id":"pto.tile.tdiv","instructions":["TDIV"],"requirements":["PTO-TDIV-CONTRACT-001"],"contracts":["pto.library.*","pto.commit.*","pto.handler.binary","pto.opaque.*"],"summary":"TDIV divides the elements of two tiles, or is rejected with no effect","bounds":["not the blocks of the recorded findings","floating point is relative to the profile"]}
func TdivCombinesTiles(block: TileBlock)
begin
    AssertCombinesTiles(0x03, TileBinary_DIV, block, IsOneOfSevenTypes(BlockType(block)));
end;

// PTO-PROOF: {"id":"pto.tile.trem","instructions":["TREM"],"requirements":["PTO-TREM-CONTRACT-001"],"contracts":["pto.library.*","pto.commit.*","pto.handler.binary","pto.opaque.*"],"summary":"TREM takes the remainders of the elements of two tiles, or is rejected with no effect","bounds":["not the blocks of the recorded findings","floating point is relative to the profile"]}
func TremCombinesTiles(block: TileBlock)
begin
    AssertCombinesTiles(0x04, TileBinary_REM, block, IsOneOfSevenTypes(BlockType(block)));
end;

// PTO-PROOF: {"id":"pto.tile.tand","instructions":["TAND"],"requirements":["PTO-TAND-CONTRACT-001"],"contracts":["pto.library.*","pto.commit.*","pto.handler.binary","pto.opaque.*"],"summary":"TAND takes the AND of the elements of two tiles, or is rejected with no effect","bounds":["not the blocks of the recorded findings"]}
func TandCombinesTiles(block: TileBlock)
begin
    AssertCombinesTiles(0x06, TileBinary_AND, block, IsIntegerType(BlockType(block)));
end;

// PTO-PROOF: {"id":"pto.tile.tor","instructions":["TOR"],"requirements":["PTO-TOR-CONTRACT-001"],"contracts":["pto.library.*","pto.commit.*","pto.handler.binary","pto.opaque.*"],"summary":"TOR takes the OR of the elements of two tiles, or is rejected with no effect","bounds":["not the blocks of the recorded findings"]}
func TorCombinesTiles(block: TileBlock)
begin
    AssertCombinesTiles(0x07, TileBinary_OR, block, IsIntegerType(BlockType(block)));
end;

// PTO-PROOF: {"id":"pto.tile.txor","instructions":["TXOR"],"requirements":["PTO-TXOR-CONTRACT-001"],"contracts":["pto.library.*","pto.commit.*","pto.handler.binary","pto.opaque.*"],"summary":"TXOR takes the XOR of the elements of two tiles, or is rejected with no effect","bounds":["not the blocks of the recorded findings"]}
func TxorCombinesTiles(block: TileBlock)
begin
    AssertCombinesTiles(0x08, TileBinary_XOR, block, IsIntegerType(BlockType(block)));
end;

// PTO-PROOF: {"id":"pto.tile.tshl","instructions":["TSHL"],"requirements":["PTO-TSHL-CONTRACT-001"],"contracts":["pto.library.*","pto.commit.*","pto.handler.binary","pto.opaque.*"],"summary":"TSHL shifts left the elements of two tiles, or is rejected with no effect","bounds":["not the blocks of the recorded findings"]}
func TshlCombinesTiles(block: TileBlock)
begin
    AssertCombinesTiles(0x09, TileBinary_SHL, block, IsIntegerType(BlockType(block)));
end;

// PTO-PROOF: {"id":"pto.tile.tshr","instructions":["TSHR"],"requirements":["PTO-TSHR-CONTRACT-001"],"contracts":["pto.library.*","pto.commit.*","pto.handler.binary","pto.opaque.*"],"summary":"TSHR shifts right the elements of two tiles, or is rejected with no effect","bounds":["not the blocks of the recorded findings"]}
func TshrCombinesTiles(block: TileBlock)
begin
    AssertCombinesTiles(0x0a, TileBinary_SHR, block, IsIntegerType(BlockType(block)));
end;

// PTO-PROOF: {"id":"pto.tile.tmax","instructions":["TMAX"],"requirements":["PTO-TMAX-CONTRACT-001"],"contracts":["pto.library.*","pto.commit.*","pto.handler.binary","pto.opaque.*"],"summary":"TMAX takes the greater of the elements of two tiles, or is rejected with no effect","bounds":["not the blocks of the recorded findings","floating point is relative to the profile"]}
func TmaxCombinesTiles(block: TileBlock)
begin
    AssertCombinesTiles(0x0b, TileBinary_MAX, block, IsOneOfNineTypes(BlockType(block)));
end;

// PTO-PROOF: {"id":"pto.tile.tmin","instructions":["TMIN"],"requirements":["PTO-TMIN-CONTRACT-001"],"contracts":["pto.library.*","pto.commit.*","pto.handler.binary","pto.opaque.*"],"summary":"TMIN takes the lesser of the elements of two tiles, or is rejected with no effect","bounds":["not the blocks of the recorded findings","floating point is relative to the profile"]}
func TminCombinesTiles(block: TileBlock)
begin
    AssertCombinesTiles(0x0c, TileBinary_MIN, block, IsOneOfNineTypes(BlockType(block)));
end;

// PTO-PROOF: {"id":"pto.tile.tfma","instructions":["TFMA"],"requirements":["PTO-TFMA-CONTRACT-001"],"contracts":["pto.library.*","pto.commit.*","pto.handler.fused","pto.opaque.*"],"summary":"TFMA multiplies the elements of two tiles and adds those of a third, or is rejected with no effect","bounds":["not the blocks of the recorded findings","floating point is relative to the profile"]}
func TfmaFusesTiles(block: TileBlock)
begin
    let (is_listed, core_state) = (IsCommonFloatType(BlockType(block)), _SystemRegisters.core_state);
    AssumeUndisputed(block, is_listed);
    let (a, b, c) = (BlockSource(block, 0), BlockSource(block, 1), BlockSource(block, 2));
    Assume(PredicatesAreBytes(a) && PredicatesAreBytes(b) && PredicatesAreBytes(c));
    let legal = IsPlainBlock(block, is_listed, 0) && IsMatchingSource(block, 0) && IsMatchingSource(block, 1)
        && IsMatchingSource(block, 2);
    if Commits(0x1c, 3, block, BlockShape(block), legal) && ProbesResult(3) then
        assert Gives(Committed(3), Fused(a.data_type, ElementAt(a, _Probe), ElementAt(b, _Probe), ElementAt(c, _Probe)));
        assert HasRaised(core_state, a.data_type);
    end;
end;
