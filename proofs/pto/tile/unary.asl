// The operations on one tile. `pto.element.*` say what each makes of an element.

func AssertMaps(selector: TileSelector, operation: TileUnaryOperation, block: TileBlock, is_listed: boolean)
begin
    AssumeUndisputed(block, is_listed);
    AssumeNoEmptyScalars(block);
    if IsSpecialFunction(operation) then AssumeDimensionsUndisputed(block); end;
    let (a, core_state) = (BlockSource(block, 0), _SystemRegisters.core_state);
    let legal = IsPlainBlock(block, is_listed, 0) && IsMatchingSource(block, 0);
    if Commits(selector, 1, block, BlockShape(block), legal) && ProbesResult(1) then
        assert Gives(Committed(1), UnaryElement(operation, a.data_type, ElementAt(a, _Probe)));
        assert HasRaised(core_state, a.data_type);
    end;
end;

// PTO-PROOF: {"id":"pto.tile.tabs","instructions":["TABS"],"requirements":["PTO-TABS-CONTRACT-001"],"contracts":["pto.library.*","pto.commit.*","pto.handler.unary","pto.opaque.*"],"summary":"TABS gives the absolute value of each element, or is rejected with no effect","bounds":["not the blocks of the recorded findings","floating point is relative to the profile"]}
func TabsMaps(block: TileBlock)
begin
    AssertMaps(0x0f, TileUnary_ABS, block, IsCommonFloatType(BlockType(block)));
end;

// PTO-PROOF: {"id":"pto.tile.tnot","instructions":["TNOT"],"requirements":["PTO-TNOT-CONTRACT-001"],"contracts":["pto.library.*","pto.commit.*","pto.handler.unary","pto.opaque.*"],"summary":"TNOT gives the complement of each element, or is rejected with no effect","bounds":["not the blocks of the recorded findings"]}
func TnotMaps(block: TileBlock)
begin
    AssertMaps(0x10, TileUnary_NOT, block, IsIntegerType(BlockType(block)));
end;

// PTO-PROOF: {"id":"pto.tile.tneg","instructions":["TNEG"],"requirements":["PTO-TNEG-CONTRACT-001"],"contracts":["pto.library.*","pto.commit.*","pto.handler.unary","pto.opaque.*"],"summary":"TNEG gives the negation of each element, or is rejected with no effect","bounds":["not the blocks of the recorded findings","floating point is relative to the profile"]}
func TnegMaps(block: TileBlock)
begin
    AssertMaps(0x11, TileUnary_NEG, block, IsCommonFloatType(BlockType(block))
        || BlockType(block) IN {TileDataType_S32, TileDataType_S16, TileDataType_S8});
end;

// PTO-PROOF: {"id":"pto.tile.trelu","instructions":["TRELU"],"requirements":["PTO-TRELU-CONTRACT-001"],"contracts":["pto.library.*","pto.commit.*","pto.handler.unary","pto.opaque.*"],"summary":"TRELU gives the positive part of each element, or is rejected with no effect","bounds":["not the blocks of the recorded findings","floating point is relative to the profile"]}
func TreluMaps(block: TileBlock)
begin
    AssertMaps(0x17, TileUnary_RELU, block, IsCommonFloatType(BlockType(block)) || BlockType(block) == TileDataType_S32);
end;

// PTO-PROOF: {"id":"pto.tile.texp","instructions":["TEXP"],"requirements":["PTO-TEXP-CONTRACT-001"],"contracts":["pto.library.*","pto.commit.*","pto.handler.unary","pto.opaque.*"],"summary":"TEXP gives the exponential of each element, or is rejected with no effect","bounds":["not the blocks of the recorded findings","floating point is relative to the profile"]}
func TexpMaps(block: TileBlock)
begin
    AssertMaps(0x12, TileUnary_EXP, block, IsCommonFloatType(BlockType(block)));
end;

// PTO-PROOF: {"id":"pto.tile.tlog","instructions":["TLOG"],"requirements":["PTO-TLOG-CONTRACT-001"],"contracts":["pto.library.*","pto.commit.*","pto.handler.unary","pto.opaque.*"],"summary":"TLOG gives the logarithm of each element, or is rejected with no effect","bounds":["not the blocks of the recorded findings","floating point is relative to the profile"]}
func TlogMaps(block: TileBlock)
begin
    AssertMaps(0x13, TileUnary_LOG, block, IsCommonFloatType(BlockType(block)));
end;

// PTO-PROOF: {"id":"pto.tile.trecip","instructions":["TRECIP"],"requirements":["PTO-TRECIP-CONTRACT-001"],"contracts":["pto.library.*","pto.commit.*","pto.handler.unary","pto.opaque.*"],"summary":"TRECIP gives the reciprocal of each element, or is rejected with no effect","bounds":["not the blocks of the recorded findings","floating point is relative to the profile"]}
func TrecipMaps(block: TileBlock)
begin
    AssertMaps(0x14, TileUnary_RECIP, block, IsCommonFloatType(BlockType(block)));
end;

// PTO-PROOF: {"id":"pto.tile.tsqrt","instructions":["TSQRT"],"requirements":["PTO-TSQRT-CONTRACT-001"],"contracts":["pto.library.*","pto.commit.*","pto.handler.unary","pto.opaque.*"],"summary":"TSQRT gives the square root of each element, or is rejected with no effect","bounds":["not the blocks of the recorded findings","floating point is relative to the profile"]}
func TsqrtMaps(block: TileBlock)
begin
    AssertMaps(0x15, TileUnary_SQRT, block, IsCommonFloatType(BlockType(block)));
end;

// PTO-PROOF: {"id":"pto.tile.trsqrt","instructions":["TRSQRT"],"requirements":["PTO-TRSQRT-CONTRACT-001"],"contracts":["pto.library.*","pto.commit.*","pto.handler.unary","pto.opaque.*"],"summary":"TRSQRT gives the reciprocal square root of each element, or is rejected with no effect","bounds":["not the blocks of the recorded findings","floating point is relative to the profile"]}
func TrsqrtMaps(block: TileBlock)
begin
    AssertMaps(0x16, TileUnary_RSQRT, block, IsCommonFloatType(BlockType(block)));
end;
