// The class and the engine of each tile operation, and how its BSTART is spelt.

// The first three Modes are a class each.
pure func ClassOf(family: TileDecodeFamily, mode: bits(2), operation: TileOperation) => TileInstructionClass
begin
    if operation IN {TileOperation_TCONCAT, TileOperation_TEXTRACT, TileOperation_TFILLPAD, TileOperation_TIMG2COL,
                     TileOperation_TINSERT, TileOperation_TMOV, TileOperation_TTRANS} then
        return TileClass_LayoutAndRearrangement;
    end;
    if family == TileDecode_CUBE then return TileClass_MatrixAndMatrixVector; end;
    if family == TileDecode_TLSU then return TileClass_MemoryAndDataMovement; end;
    case mode of
        when '00' => return TileClass_ElementwiseTileTile;
        when '01' => return TileClass_TileScalarAndImmediate;
        when '10' => return TileClass_ReduceAndExpand;
        when '11' => return TileClass_IrregularAndComplex;
    end;
end;

// PTO-PROOF: {"id":"pto.engine.class","requirements":["PTO-ARCH-TILE-INSTRUCTION-CLASS-001","PTO-ARCH-TILE-EXECUTION-ENGINE-001","PTO-ARCH-TEPL-ALIAS-001"],"contracts":[],"summary":"Each tile operation has its family's class, an engine that serves that class, and that engine's spelling of BSTART"}
func OperationHasItsEngine(family: TileDecodeFamily, code: bits(12))
begin
    let decoded = DecodeTileOperation(family, code);
    if decoded == PTO_TILE_OPERATION_COUNT then return; end;
    let index = decoded as integer {0..PTO_TILE_OPERATION_COUNT - 1};
    let (class, engine) = (TileClassOfIndex(index), TileEngineOfIndex(index));
    assert class == ClassOf(family, code[6:5], TileOperationOfIndex(index));
    assert (engine == TileEngine_CUBE) == (family == TileDecode_CUBE) && (engine == TileEngine_TLSU) == (family == TileDecode_TLSU);
    assert engine == TileEngine_VEC ==> class IN {TileClass_ElementwiseTileTile, TileClass_TileScalarAndImmediate};
    // One class is served by two engines, and SFU serves several classes.
    Cover(engine == TileEngine_SFU && class == TileClass_ElementwiseTileTile);
    Cover(engine == TileEngine_VEC && class == TileClass_ElementwiseTileTile);
    assert TileTEPLAliasAcceptsOperation(TileTEPLAlias_TEPL, index) == (family == TileDecode_TEPL);
    assert TileTEPLAliasAcceptsOperation(TileTEPLAlias_VEC, index) == (engine == TileEngine_VEC);
    assert TileTEPLAliasAcceptsOperation(TileTEPLAlias_SFU, index) == (engine == TileEngine_SFU);
    if family == TileDecode_TEPL then
        assert TileCanonicalTEPLAliasOfIndex(index) == (if engine == TileEngine_VEC then TileTEPLAlias_VEC else TileTEPLAlias_SFU);
    end;
end;
