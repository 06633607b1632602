// Products of two local matrices, whose B.FPATR asks for no further step.

type Addend of enumeration {Addend_None, Addend_Bias, Addend_Accumulator};

// LB0, LB1 and LB2 are M, N and K, and each is one by default.
pure func ExtentOf(block: TileBlock, n: integer {0..2}) => Coordinate
begin
    return if block.has_dimension[[n]] then block.dimensions[[n]] else 1;
end;

readonly func IsMatrix(tile: TileInfo, shape: CubeShape) => boolean
begin
    return tile.layout == shape.layout && tile.data_type == shape.data_type && tile.valid_rows == shape.valid_rows
        && tile.valid_columns == shape.valid_columns && tile.contents_defined && IsCubeTile(tile);
end;

// B.DATR gives B a type of its own, and may set the rounding and saturation.
pure func IsProductHeader(block: TileBlock) => boolean
begin
    let (left, right, fields) = (BlockType(block), DestinationType(block), block.attributes);
    return IsFactorType(left) && IsFactorType(right) && ProductType(left) == ProductType(right)
        && TakesScalars(block, 1) && (block.has_scalars ==> block.scalars[[0]] == 0)
        && (block.has_attributes ==> (IsZero(fields.data_layout :: fields.pad_value :: fields.comparison_mode) && !fields.canonicalize));
end;

// The sources are the accumulator if there is one, then A and B, and then the bias if there is one.
func AssertMultiplies(function: integer {0..31}, addend: Addend, is_vector: boolean, block: TileBlock)
begin
    AssumeNoCubeLayout(block);
    // The blocks of `pto.finding.product-type`.
    Assume(!block.has_attributes || IsTypeCode(block.attributes.data_type));
    Assume(CapacityRegisterIsInRange());
    let (first, sources) = (if addend == Addend_Accumulator then 1 else 0, if addend == Addend_None then 2 else 3);
    let (a, b, c, bias) = (BlockSource(block, first), BlockSource(block, first + 1), BlockSource(block, 0), BlockSource(block, 2));
    let (m, n, k, bytes) = (ExtentOf(block, 0), ExtentOf(block, 1), ExtentOf(block, 2), BytesOfSize(block.size_code));
    let shape = CubeShape {layout = a.layout, data_type = ProductType(BlockType(block)), valid_rows = m, valid_columns = n};
    var legal = IsProductHeader(block) && (is_vector ==> m == 1)
        && ((a.layout == TileLayout_CUBE_M16 && m <= 16) || (a.layout == TileLayout_CUBE_M32 && m <= 32))
        && IsMatrix(a, CubeShape {layout = a.layout, data_type = BlockType(block), valid_rows = m, valid_columns = k})
        && IsMatrix(b, CubeShape {layout = TileLayout_CUBE_N8, data_type = DestinationType(block), valid_rows = k, valid_columns = n});
    if addend == Addend_Accumulator then
        legal = legal && IsMatrix(c, shape) && c.capacity_bytes == bytes && block.sources[[0]] != UInt(block.hand);
    elsif addend == Addend_Bias then
        Assume(PredicatesAreBytes(bias));
        legal = legal && IsDefinedTile(bias) && bias.data_type == shape.data_type && bias.valid_rows == 1 && bias.valid_columns == n;
    end;
    let core_state = _SystemRegisters.core_state;
    if !Allocates(MATRIX + function, sources, block, NeedsOf(legal, FitsCube(shape, bytes) && CanAllocate(block))) then return; end;
    let d = Committed(sources);
    assert IsMatrix(d, shape) && HasDefinedProduct(d) && _SystemRegisters.core_state == core_state;
    if ProbesResult(sources) then
        let start = if addend == Addend_Accumulator then CubeElementAt(c, _Probe) else Zeros{64};
        let sum = DotProduct(start, FactorOf(a), FactorOf(b), _Probe, BlockControl(block, NumericRound_RNE));
        assert CubeElementAt(d, _Probe) == (if addend == Addend_Bias then Biased(sum, bias, _Probe) else sum);
    end;
end;

// PTO-PROOF: {"id":"pto.tile.tmatmul","instructions":["TMATMUL"],"requirements":["PTO-TMATMUL-CONTRACT-001"],"contracts":["pto.library.*","pto.commit.[!t]*","pto.cells.*","pto.product.*","pto.handler.product","pto.opaque.*"],"summary":"TMATMUL multiplies two matrices, or is rejected with no effect","bounds":["not the blocks of the recorded findings","floating point is relative to the profile","local operands, with no step after the product"]}
func TmatmulMultiplies(block: TileBlock)
begin
    AssertMultiplies(0, Addend_None, FALSE, block);
end;

// PTO-PROOF: {"id":"pto.tile.tmatmul-bias","instructions":["TMATMUL_BIAS"],"requirements":["PTO-TMATMUL-BIAS-CONTRACT-001"],"contracts":["pto.library.*","pto.commit.[!t]*","pto.cells.*","pto.product.*","pto.handler.product","pto.handler.bias","pto.opaque.*"],"summary":"TMATMUL_BIAS multiplies two matrices and adds a bias to each column, or is rejected with no effect","bounds":["not the blocks of the recorded findings","floating point is relative to the profile","local operands, with no step after the product"]}
func TmatmulBiasMultiplies(block: TileBlock)
begin
    AssertMultiplies(1, Addend_Bias, FALSE, block);
end;

// PTO-PROOF: {"id":"pto.tile.tmatmul-acc","instructions":["TMATMUL_ACC"],"requirements":["PTO-TMATMUL-ACC-CONTRACT-001"],"contracts":["pto.library.*","pto.commit.[!t]*","pto.cells.*","pto.product.*","pto.handler.product","pto.opaque.*"],"summary":"TMATMUL_ACC multiplies two matrices and adds a third, or is rejected with no effect","bounds":["not the blocks of the recorded findings","floating point is relative to the profile","local operands, with no step after the product"]}
func TmatmulAccMultiplies(block: TileBlock)
begin
    AssertMultiplies(2, Addend_Accumulator, FALSE, block);
end;

// PTO-PROOF: {"id":"pto.tile.tgemv","instructions":["TGEMV"],"requirements":["PTO-TGEMV-CONTRACT-001"],"contracts":["pto.library.*","pto.commit.[!t]*","pto.cells.*","pto.product.*","pto.handler.product","pto.opaque.*"],"summary":"TGEMV multiplies a row and a matrix, or is rejected with no effect","bounds":["not the blocks of the recorded findings","floating point is relative to the profile","local operands, with no step after the product"]}
func TgemvMultiplies(block: TileBlock)
begin
    AssertMultiplies(16, Addend_None, TRUE, block);
end;

// PTO-PROOF: {"id":"pto.tile.tgemv-bias","instructions":["TGEMV_BIAS"],"requirements":["PTO-TGEMV-BIAS-CONTRACT-001"],"contracts":["pto.library.*","pto.commit.[!t]*","pto.cells.*","pto.product.*","pto.handler.product","pto.handler.bias","pto.opaque.*"],"summary":"TGEMV_BIAS multiplies a row and a matrix and adds a bias to each column, or is rejected with no effect","bounds":["not the blocks of the recorded findings","floating point is relative to the profile","local operands, with no step after the product"]}
func TgemvBiasMultiplies(block: TileBlock)
begin
    AssertMultiplies(17, Addend_Bias, TRUE, block);
end;

// PTO-PROOF: {"id":"pto.tile.tgemv-acc","instructions":["TGEMV_ACC"],"requirements":["PTO-TGEMV-ACC-CONTRACT-001"],"contracts":["pto.library.*","pto.commit.[!t]*","pto.cells.*","pto.product.*","pto.handler.product","pto.opaque.*"],"summary":"TGEMV_ACC multiplies a row and a matrix and adds a third, or is rejected with no effect","bounds":["not the blocks of the recorded findings","floating point is relative to the profile","local operands, with no step after the product"]}
func TgemvAccMultiplies(block: TileBlock)
begin
    AssertMultiplies(18, Addend_Accumulator, TRUE, block);
end;
