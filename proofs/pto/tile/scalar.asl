// The operations on a tile and a scalar, which is zero without B.IOR.

func AssertCombinesWithScalar(selector: TileSelector, operation: TileBinaryOperation, block: TileBlock, is_listed: boolean)
begin
    AssumeUndisputed(block, is_listed);
    let (a, core_state) = (BlockSource(block, 0), _SystemRegisters.core_state);
    let scalar = ElementBits(BlockScalar(block, 0), BlockType(block));
    let legal = IsPlainBlock(block, is_listed, 1) && IsMatchingSource(block, 0)
        && !(DividesIntegers(operation, BlockType(block)) && IsZero(scalar));
    if Commits(selector, 1, block, BlockShape(block), legal) && ProbesResult(1) then
        assert Gives(Committed(1), Combined(operation, a.data_type, ElementAt(a, _Probe), scalar));
        assert HasRaised(core_state, a.data_type);
    end;
end;

func AssertFills(selector: TileSelector, block: TileBlock, is_listed: boolean)
begin
    AssumeUndisputed(block, is_listed);
    let scalar = ElementBits(BlockScalar(block, 0), BlockType(block));
    if Commits(selector, 0, block, BlockShape(block), IsPlainBlock(block, is_listed, 1)) && ProbesResult(0) then
        assert HoldsAt(Committed(0), _Probe, scalar);
    end;
end;

// PTO-PROOF: {"id":"pto.tile.tadds","instructions":["TADDS"],"requirements":["PTO-TADDS-CONTRACT-001"],"contracts":["pto.library.*","pto.commit.*","pto.handler.scalar","pto.opaque.*"],"summary":"TADDS adds each element and a scalar, or is rejected with no effect","bounds":["not the blocks of the recorded findings","floating point is relative to the profile"]}
func TaddsCombinesWithScalar(block: TileBlock)
begin
    AssertCombinesWithScalar(0x20, TileBinary_ADD, block, IsOneOfNineTypes(BlockType(block)));
end;

// PTO-PROOF: {"id":"pto.tile.tsubs","instructions":["TSUBS"],"requirements":["PTO-TSUBS-CONTRACT-001"],"contracts":["pto.library.*","pto.commit.*","pto.handler.scalar","pto.opaque.*"],"summary":"TSUBS subtracts each element and a scalar, or is rejected with no effect","bounds":["not the blocks of the recorded findings","floating point is relative to the profile"]}
func TsubsCombinesWithScalar(block: TileBlock)
begin
    AssertCombinesWithScalar(0x21, TileBinary_SUB, block, IsOneOfNineTypes(BlockType(block)));
end;

// PTO-PROOF: {"id":"pto.tile.tmuls","instructions":["TMULS"],"requirements":["PTO-TMULS-CONTRACT-001"],"contracts":["pto.library.*","pto.commit.*","pto.handler.scalar","pto.opaque.*"],"summary":"TMULS multiplies each element and a scalar, or is rejected with no effect","bounds":["not the blocks of the recorded findings","floating point is relative to the profile"]}
func TmulsCombinesWithScalar(block: TileBlock)
begin
    AssertCombinesWithScalar(0x22, TileBinary_MUL, block, IsOneOfSevenTypes(BlockType(block)));
end;

// PTO-PROOF: {"id":"pto.tile.tdivs","instructions":["TDIVS"],"requirements":["PTO-TDIVS-CONTRACT-001"],"contracts":["pto.library.*","pto.commit.*","pto.handler.scalar","pto.opaque.*"],"summary":"TDIVS divides each element and a scalar, or is rejected with no effect","bounds":["not the blocks of the recorded findings","floating point is relative to the profile"]}
func TdivsCombinesWithScalar(block: TileBlock)
begin
    AssertCombinesWithScalar(0x23, TileBinary_DIV, block, IsOneOfSevenTypes(BlockType(block)));
end;

// PTO-PROOF: {"id":"pto.tile.trems","instructions":["TREMS"],"requirements":["PTO-TREMS-CONTRACT-001"],"contracts":["pto.library.*","pto.commit.*","pto.handler.scalar","pto.opaque.*"],"summary":"TREMS takes the remainders of each element and a scalar, or is rejected with no effect","bounds":["not the blocks of the recorded findings","floating point is relative to the profile"]}
func TremsCombinesWithScalar(block: TileBlock)
begin
    AssertCombinesWithScalar(0x24, TileBinary_REM, block, IsOneOfSevenTypes(BlockType(block)));
end;

// PTO-PROOF: {"id":"pto.tile.tands","instructions":["TANDS"],"requirements":["PTO-TANDS-CONTRACT-001"],"contracts":["pto.library.*","pto.commit.*","pto.handler.scalar","pto.opaque.*"],"summary":"TANDS takes the AND of each element and a scalar, or is rejected with no effect","bounds":["not the blocks of the recorded findings"]}
func TandsCombinesWithScalar(block: TileBlock)
begin
    AssertCombinesWithScalar(0x26, TileBinary_AND, block, IsIntegerType(BlockType(block)));
end;

// PTO-PROOF: {"id":"pto.tile.tors","instructions":["TORS"],"requirements":["PTO-TORS-CONTRACT-001"],"contracts":["pto.library.*","pto.commit.*","pto.handler.scalar","pto.opaque.*"],"summary":"TORS takes the OR of each element and a scalar, or is rejected with no effect","bounds":["not the blocks of the recorded findings"]}
func TorsCombinesWithScalar(block: TileBlock)
begin
    AssertCombinesWithScalar(0x27, TileBinary_OR, block, IsIntegerType(BlockType(block)));
end;

// PTO-PROOF: {"id":"pto.tile.txors","instructions":["TXORS"],"requirements":["PTO-TXORS-CONTRACT-001"],"contracts":["pto.library.*","pto.commit.*","pto.handler.scalar","pto.opaque.*"],"summary":"TXORS takes the XOR of each element and a scalar, or is rejected with no effect","bounds":["not the blocks of the recorded findings"]}
func TxorsCombinesWithScalar(block: TileBlock)
begin
    AssertCombinesWithScalar(0x28, TileBinary_XOR, block, IsIntegerType(BlockType(block)));
end;

// PTO-PROOF: {"id":"pto.tile.tshls","instructions":["TSHLS"],"requirements":["PTO-TSHLS-CONTRACT-001"],"contracts":["pto.library.*","pto.commit.*","pto.handler.scalar","pto.opaque.*"],"summary":"TSHLS shifts left each element by a scalar, or is rejected with no effect","bounds":["not the blocks of the recorded findings"]}
func TshlsCombinesWithScalar(block: TileBlock)
begin
    AssertCombinesWithScalar(0x29, TileBinary_SHL, block, IsIntegerType(BlockType(block)));
end;

// PTO-PROOF: {"id":"pto.tile.tshrs","instructions":["TSHRS"],"requirements":["PTO-TSHRS-CONTRACT-001"],"contracts":["pto.library.*","pto.commit.*","pto.handler.scalar","pto.opaque.*"],"summary":"TSHRS shifts right each element by a scalar, or is rejected with no effect","bounds":["not the blocks of the recorded findings"]}
func TshrsCombinesWithScalar(block: TileBlock)
begin
    AssertCombinesWithScalar(0x2a, TileBinary_SHR, block, IsIntegerType(BlockType(block)));
end;

// PTO-PROOF: {"id":"pto.tile.tmaxs","instructions":["TMAXS"],"requirements":["PTO-TMAXS-CONTRACT-001"],"contracts":["pto.library.*","pto.commit.*","pto.handler.scalar","pto.opaque.*"],"summary":"TMAXS takes the greater of each element and a scalar, or is rejected with no effect","bounds":["not the blocks of the recorded findings","floating point is relative to the profile"]}
func TmaxsCombinesWithScalar(block: TileBlock)
begin
    AssertCombinesWithScalar(0x2b, TileBinary_MAX, block, IsOneOfNineTypes(BlockType(block)));
end;

// PTO-PROOF: {"id":"pto.tile.tmins","instructions":["TMINS"],"requirements":["PTO-TMINS-CONTRACT-001"],"contracts":["pto.library.*","pto.commit.*","pto.handler.scalar","pto.opaque.*"],"summary":"TMINS takes the lesser of each element and a scalar, or is rejected with no effect","bounds":["not the blocks of the recorded findings","floating point is relative to the profile"]}
func TminsCombinesWithScalar(block: TileBlock)
begin
    AssertCombinesWithScalar(0x2c, TileBinary_MIN, block, IsOneOfNineTypes(BlockType(block)));
end;

// PTO-PROOF: {"id":"pto.tile.texpands","instructions":["TEXPANDS"],"requirements":["PTO-TEXPANDS-CONTRACT-001"],"contracts":["pto.library.*","pto.commit.*","pto.handler.fill","pto.opaque.*"],"summary":"TEXPANDS fills the valid region with a scalar, or is rejected with no effect","bounds":["not the blocks of the recorded findings"]}
func TexpandsFills(block: TileBlock)
begin
    AssertFills(0x3b, block, IsArithmeticType(BlockType(block)));
end;
