// Small products with the operands that `multiply.asl` leaves out: scales, shared matrices, and those of the
// steps after the product. Also the transfers of a CUBE tile.

// The elements are any, and the tile may or may not be marked as defined.
func PlaceMatrix(register: TileIndex, layout: TileLayout, data_type: TileDataType, valid_rows: Coordinate,
                 valid_columns: Coordinate, bytes: integer {128..2048})
begin
    let given = _Tiles[[register]];
    Assume(CubeGrants(CubeRequest {
        layout = layout, data_type = data_type, valid_rows = valid_rows, valid_columns = valid_columns, capacity = bytes,
        location = TileLocation_Matrix, mask = '1111', register = register
    }));
    (_Tiles[[register]].payload, _Tiles[[register]].contents_defined) = (given.payload, given.contents_defined);
    _Tiles[[register]].defined_elements = Ones{PTO_MODEL_TILE_ELEMENTS};
end;

// LB0, LB1 and LB2 are M, N and K.
pure func ProductBlock(type_code: bits(5), m: Coordinate, n: Coordinate, k: Coordinate) => TileBlock
begin
    return BlockOver(type_code, n, m, k);
end;

// The sources are the first registers, two to a B.IOT. Each destination then has a B.IOT of its own.
func StageProduct(function: integer {0..31}, block: TileBlock, sources: integer {0..5}, destinations: integer {1..3})
begin
    StageBlock(MATRIX + function, 0, block);
    let (result, pairs) = (_BundleTileBindings[[0]], (sources + 1) DIVRM 2);
    for slot = 0 to pairs + destinations - 1 do
        var binding = result;
        binding.last = slot == pairs + destinations - 1;
        if slot < pairs then
            (binding.destination_valid, binding.destination, binding.destination_hand, binding.destination_size) = (FALSE, 0, '00', 0);
            (binding.source0_valid, binding.source0) = (TRUE, 2 * slot);
            if 2 * slot + 1 < sources then (binding.source1_valid, binding.source1) = (TRUE, 2 * slot + 1); end;
        end;
        _BundleTileBindings[[slot]] = binding;
    end;
end;

readonly func AreDefined(sources: integer {0..5}) => boolean
begin
    var all = TRUE;
    for n = 0 to sources - 1 do all = all && _Tiles[[n]].contents_defined; end;
    return all;
end;

readonly func IsProductOf(tile: TileInfo, data_type: TileDataType, m: Coordinate, n: Coordinate) => boolean
begin
    return IsMatrix(tile, CubeShape {layout = TileLayout_CUBE_M16, data_type = data_type, valid_rows = m, valid_columns = n});
end;

// PTO-PROOF: {"id":"pto.operands.scaled-step","contracts":["pto.word.multiply"],"summary":"The profile has a sum for any carriers and scales"}
func ScaledStepReturns(sum: Word, a: Word, b: Word, a_scale: Word, b_scale: Word, scales_a: boolean, scales_b: boolean,
                       into: TileDataType, left: TileDataType, right: TileDataType, left_scale: TileDataType, right_scale: TileDataType)
begin
    - = TileProfileMatrixScaledAccumulate(sum, a, b, a_scale, b_scale, scales_a, scales_b, into, left, right, left_scale, right_scale);
end;

// One scale serves 32 elements along K, so a K of 33 needs two. Only the factor of eight bits has scales.
// PTO-PROOF: {"id":"pto.operands.scaled","forms":"T(MATMUL|(?P<is_vector>GEMV))_MX((?P<has_bias>_BIAS)|(?P<accumulates>_ACC))?","covers":true,"contracts":["pto.commit.fault"],"abstract":{"TileProfileMatrixScaledAccumulate":["ScaledStepReturns"]},"bounds":["matrices of one small shape, of which one has scales","floating point is relative to the profile"],"summary":"gives each step of a sum its two elements, and the scale of their 32"}
func ScalesFollowTheirBlocks(record_function: integer, is_vector: boolean, has_bias: boolean, accumulates: boolean, scales_a: boolean)
begin
    Split(scales_a);
    StartSmall();
    let (m, first) = (if is_vector then 1 else 2, if accumulates then 1 else 0);
    let (left, right) = if scales_a then (TileDataType_E4M3, TileDataType_FP16) else (TileDataType_FP16, TileDataType_E4M3);
    let (second, scales) = if scales_a then (first + 2, first + 1) else (first + 1, first + 2);
    if accumulates then PlaceMatrix(0, TileLayout_CUBE_M16, TileDataType_FP32, m, 2, 128); end;
    PlaceMatrix(first, TileLayout_CUBE_M16, left, m, 33, 2048);
    PlaceMatrix(second, TileLayout_CUBE_N8, right, 33, 2, 2048);
    PlaceTile(scales, TileDataType_E8M0, if scales_a then m else 2, 2, 4, 128);
    if has_bias then PlaceTile(3, TileDataType_FP32, 1, 2, 2, 128); end;
    var block = ProductBlock(if scales_a then E4M3_CODE else FP16_CODE, m, 2, 33);
    (block.has_attributes, block.attributes.data_type) = (TRUE, if scales_a then FP16_CODE else E4M3_CODE);
    let (tiles, sources) = (_Tiles, if has_bias || accumulates then 4 else 3);
    StageProduct(record_function as integer {0..31}, block, sources, 1);
    if !SmallBlockCommits(block, AreDefined(sources), TRUE) then return; end;
    assert IsProductOf(SmallResult(), TileDataType_FP32, m, 2);
    // The model passes the type of register 0 for that of a scale that is absent.
    let (a_type, b_type) = if scales_a then (TileDataType_E8M0, tiles[[0]].data_type) else (tiles[[0]].data_type, TileDataType_E8M0);
    for n = 0 to 2 * m - 1 do
        let at = At(n DIVRM 2, n MOD 2);
        var sum = if accumulates then CubeElementAt(tiles[[0]], at) else Zeros{64};
        for k = 0 to 32 do
            let scale = ElementAt(tiles[[scales]], if scales_a then At(at.row, k DIVRM 32) else At(k DIVRM 32, at.column));
            sum = TileProfileMatrixScaledAccumulate(
                sum, CubeElementAt(tiles[[first]], At(at.row, k)), CubeElementAt(tiles[[second]], At(k, at.column)),
                if scales_a then scale else Zeros{64}, if scales_a then Zeros{64} else scale, scales_a, !scales_a,
                TileDataType_FP32, left, right, a_type, b_type);
        end;
        assert CubeElementAt(SmallResult(), at) == (if has_bias then Biased(sum, tiles[[3]], at) else sum);
    end;
end;

// It is whole, and may or may not be published.
func BindSharedMatrix(slot: integer {0..1}, rows: Coordinate, columns: Coordinate, transposed: boolean) => SharedTileInfo
begin
    var shared = _SharedTiles[[slot]];
    let (height, width) = if transposed then (columns, rows) else (rows, columns);
    shared.tile = SmallTile(shared.tile, TileDataType_U16, height, width, width, 128);
    (shared.descriptor_valid, shared.tile.contents_defined, shared.allocation_mask, shared.initialized_mask) = (TRUE, TRUE, '1111', '1111');
    _SharedTiles[[slot]] = shared;
    _BundleSharedBindings[[slot]] = BundleSharedBinding {valid = TRUE, shared_id = slot[7:0], size_code = 0, pe_mask = '1111', consumed = FALSE};
    return shared;
end;

readonly func SharedElementAt(shared: SharedTileInfo, row: integer, column: integer, transposed: boolean) => Word
begin
    return ElementAt(shared.tile, if transposed then At(column, row) else At(row, column));
end;

// PTO-PROOF: {"id":"pto.operands.shared","instructions":["TMATMUL"],"requirements":["PTO-TMATMUL-CONTRACT-001","PTO-CUBE-SHARED-TRANSPOSE-001"],"contracts":["pto.commit.fault","pto.product.step"],"bounds":["matrices of one small shape"],"summary":"B, or both factors, may be published shared tiles, and only such a factor may be transposed"}
func SharedFactorsAreMultiplied(shares_a: boolean, turns_a: boolean, turns_b: boolean)
begin
    Split(shares_a);
    Split(turns_a);
    Split(turns_b);
    StartSmall();
    if !shares_a then PlaceMatrix(0, TileLayout_CUBE_M16, TileDataType_U16, 4, 2, 128); end;
    var block = ProductBlock(U16_CODE, 4, 4, 2);
    block.size_code = 2;
    StageProduct(0, block, if shares_a then 0 else 1, 1);
    (_BundleFixedPointAttributes.trans_a, _BundleFixedPointAttributes.trans_b) = (turns_a, turns_b);
    let (local, a) = (_Tiles[[0]], if shares_a then BindSharedMatrix(0, 4, 2, turns_a) else _SharedTiles[[0]]);
    let b = BindSharedMatrix(if shares_a then 1 else 0, 2, 4, turns_b);
    if !SmallBlockCommits(block, b.published && (if shares_a then a.published else local.contents_defined && !turns_a), TRUE) then return; end;
    assert IsProductOf(SmallResult(), TileDataType_U32, 4, 4);
    for n = 0 to 15 do
        let at = At(n DIVRM 4, n MOD 4);
        var sum = Zeros{64};
        for k = 0 to 1 do
            let x = if shares_a then SharedElementAt(a, at.row, k, turns_a) else CubeElementAt(local, At(at.row, k));
            sum = TileProfileMatrixAccumulate(sum, x, SharedElementAt(b, k, at.column, turns_b), TileDataType_U32, TileDataType_U16,
                                              TileDataType_U16, BlockControl(block, NumericRound_RNE));
        end;
        assert CubeElementAt(SmallResult(), at) == sum;
    end;
end;

// PTO-PROOF: {"id":"pto.operands.any-element","contracts":[],"abstract":{"FP19FiniteValue":["ParameterHasASign"],"MatrixQuantizedAffine":["AffineStepReturns"]},"summary":"With legal parameters, each S32 element can be requantized"}
func RequantizingReturns(value: Word, mode: bits(6), activation: bits(3), group: bits(4), into: TileDataType, parameter: Word,
                         slope: Word, control: NumericExecutionControl)
begin
    Assume(UInt(mode) IN {2, 3} && into == TileDataType_S8 && IsParameterFor(2, parameter) && IsSlope(slope));
    Split(mode);
    Split(into);
    - = TileProfileMatrixPostProcessWithFlags(value, mode, activation, group, into, parameter, slope, control);
end;

// PTO-PROOF: {"id":"pto.operands.any-maximum","contracts":[],"summary":"Any two S32 elements have a maximum"}
func MaximumReturns(a: Word, b: Word, of_magnitudes: boolean, data_type: TileDataType)
begin
    Assume(data_type == TileDataType_S32);
    Split(data_type);
    - = TileProfileMatrixReductionStepWithFlags(a, b, of_magnitudes, data_type);
end;

// The greatest of some raw sums of one row, or of their magnitudes, and the flags of the steps.
func GreatestOf(sums: array [[9]] of Word, first: integer, last: integer, of_magnitudes: boolean) => (Word, bits(5))
begin
    var (greatest, flags) = (sums[[first]], NO_FLAG);
    for column = first to last do
        if column > first || of_magnitudes then
            let (next, raised) = TileProfileMatrixReductionStepWithFlags(greatest, sums[[column]], of_magnitudes, TileDataType_S32);
            (greatest, flags) = (next, flags OR raised);
        end;
    end;
    return (greatest, flags);
end;

// The sources are A and B, the earlier row maxima, and for the vector modes the scales and the slopes.
// Nine columns make one whole group of eight, and one of a single column.
// PTO-PROOF: {"id":"pto.operands.steps","instructions":["TMATMUL"],"requirements":["PTO-MATRIX-POSTPROCESS-BITEXACT-001","PTO-B-FPATR-MATRIX-POSTPROCESS-001"],"contracts":["pto.commit.fault","pto.product.step"],"abstract":{"TileProfileMatrixPostProcessWithFlags":["RequantizingReturns"],"TileProfileMatrixReductionStepWithFlags":["MaximumReturns"]},"bounds":["matrices of one small shape, in the modes REQ8 and VREQ8"],"summary":"Each sum is converted with the parameters of its column, and the maxima are of the raw sums"}
func StepsFollowTheProduct(is_vector: boolean, of_magnitudes: boolean)
begin
    Split(is_vector);
    Split(of_magnitudes);
    StartSmall();
    PlaceMatrix(0, TileLayout_CUBE_M16, TileDataType_S8, 2, 1, 128);
    PlaceMatrix(1, TileLayout_CUBE_N8, TileDataType_S8, 1, 9, 256);
    PlaceTile(2, TileDataType_S32, 2, 1, 1, 128);
    for n = 3 to 4 do PlaceTile(n, TileDataType_U64, 1, 9, 16, 128); end;
    var block = ProductBlock(S8_CODE, 2, 9, 1);
    block.size_code = 2;
    if !is_vector then block = WithScalars(block, 2); end;
    let (tiles, sources, mode, activation) = (_Tiles, if is_vector then 5 else 3, if is_vector then 2 else 3, if is_vector then 3 else 2);
    StageProduct(0, block, sources, 3);
    var steps = _BundleFixedPointAttributes;
    (steps.pre_quant_mode, steps.relu_mode, steps.group_n_code, steps.max_abs_en) = (mode[5:0], activation[2:0], '0001', of_magnitudes);
    (steps.row_max_en, steps.row_max_init, steps.group_max_en) = (TRUE, TRUE, TRUE);
    _BundleFixedPointAttributes = steps;
    var (legal, flags) = (AreDefined(sources), StatusFlags());
    var parameters, slopes: array [[9]] of Word;
    for column = 0 to 8 do
        parameters[[column]] = if is_vector then ElementAt(tiles[[3]], At(0, column)) else BlockScalar(block, 0);
        slopes[[column]] = if is_vector then ElementAt(tiles[[4]], At(0, column)) else BlockScalar(block, 1);
        legal = legal && IsParameterFor(mode, parameters[[column]]) && IsSlope(slopes[[column]]);
    end;
    if !SmallBlockCommits(block, legal, TRUE) then return; end;
    let (rows, groups, control) = (_Tiles[[SMALL_RESULT + 1]], _Tiles[[SMALL_RESULT + 2]], BlockControl(block, NumericRound_RNE));
    assert IsProductOf(SmallResult(), TileDataType_S8, 2, 9) && IsMarkedDefined(rows) && IsMarkedDefined(groups);
    for row = 0 to 1 do
        var sums: array [[9]] of Word;
        for column = 0 to 8 do
            sums[[column]] = DotProduct(Zeros{64}, FactorOf(tiles[[0]]), FactorOf(tiles[[1]]), At(row, column), control);
            let (element, raised) = TileProfileMatrixPostProcessWithFlags(
                sums[[column]], mode[5:0], activation[2:0], '0001', TileDataType_S8, parameters[[column]], slopes[[column]], control);
            assert CubeElementAt(SmallResult(), At(row, column)) == element;
            flags = flags OR raised;
        end;
        let (whole, first, last) = (GreatestOf(sums, 0, 8, of_magnitudes), GreatestOf(sums, 0, 7, of_magnitudes), GreatestOf(sums, 8, 8, of_magnitudes));
        let joined = TileProfileMatrixReductionStepWithFlags(ElementAt(tiles[[2]], At(row, 0)), whole.item0, of_magnitudes, TileDataType_S32);
        assert HoldsAt(rows, At(row, 0), joined.item0) && HoldsAt(groups, At(row, 0), first.item0) && HoldsAt(groups, At(row, 1), last.item0);
        flags = flags OR whole.item1 OR joined.item1 OR last.item1;
    end;
    assert StatusFlags() == flags;
end;

// The layout codes 21 to 23 load into M32, M16 and N8, and the next three store from them.
pure func CubeTransfer(code: integer {21..26}, padding: bits(2)) => (TileBlock, TileLayout)
begin
    var block = BlockOver(U16_CODE, 3, 5, 0);
    (block.has_dimension[[2]], block.size_code, block.has_attributes) = (FALSE, 3, TRUE);
    (block.attributes.data_type, block.attributes.data_layout, block.attributes.pad_value) = (NO_TYPE_CODE, code[4:0], padding);
    return (block, if code MOD 3 == 0 then TileLayout_CUBE_M32 else if code MOD 3 == 1 then TileLayout_CUBE_M16 else TileLayout_CUBE_N8);
end;

// PTO-PROOF: {"id":"pto.operands.cube-load","instructions":["TLOAD"],"requirements":["PTO-TLOAD-CUBE-001"],"contracts":["pto.commit.fault","pto.memory.*"],"bounds":["tiles of one small shape, with no capture of memory events"],"summary":"A CUBE load puts each element in its place, and pads the rest of its cells, unless an element faults"}
func CellsAreLoaded(code: integer {21..23}, padding: bits(2))
begin
    Split(code);
    StartSmall();
    let (given, layout) = CubeTransfer(code, padding);
    let block = WithScalars(given, 2);
    let area = BlockFootprint(block, BlockShape(block));
    StageBlock(TRANSFER, 0, block);
    if !SmallBlockCommits(block, TRUE, CanAccess(area)) then return; end;
    let tile = SmallResult();
    assert IsMatrix(tile, CubeShape {layout = layout, data_type = TileDataType_U16, valid_rows = 3, valid_columns = 5}) && IsMarkedDefined(tile);
    for n = 0 to 14 do
        let at = At(n DIVRM 5, n MOD 5);
        assert IsDefinedInCube(tile, at) && CubeElementAt(tile, at) == ElementInMemory(AddressAt(area, at), TileDataType_U16, FALSE);
    end;
    if IsInTile(tile, _Probe) && !IsInValidRegion(tile, _Probe) then
        let pad = BlockPadding(block);
        assert IsDefinedInCube(tile, _Probe) == (pad != TilePad_Null);
        assert pad == TilePad_Null || CubeElementAt(tile, _Probe) == (if pad == TilePad_Max then 0xffff[63:0] else Zeros{64});
    end;
end;

// PTO-PROOF: {"id":"pto.operands.cube-store","instructions":["TSTORE"],"requirements":["PTO-TSTORE-CUBE-001"],"contracts":["pto.commit.fault"],"bounds":["tiles of one small shape, with no B.IOR and no capture of memory events"],"summary":"A CUBE store writes the valid elements densely, and needs the tile to have the layout that it names"}
func CellsAreStored(code: integer {24..26}, held: integer {24..25}, padding: bits(2))
begin
    Split(code);
    Split(held);
    StartSmall();
    let (block, -) = CubeTransfer(code, padding);
    let layout = CubeTransfer(if held == 24 then code else (24 + (code + 1) MOD 3) as integer {24..26}, padding).item1;
    PlaceMatrix(0, layout, TileDataType_U16, 3, 5, 512);
    let (tile, address, old) = (_Tiles[[0]], _ProbedNibble.address, _Memory[[_ProbedNibble.address]]);
    StageBlock(TRANSFER + 1, 1, block);
    if SmallBlockCommits(block, held == 24 && tile.contents_defined, TRUE) then
        let n = address DIVRM 2;
        assert _Memory[[address]] == (if n < 15 then CubeElementAt(tile, At(n DIVRM 5, n MOD 5))[8 * (address MOD 2) +: 8] else old);
    end;
end;
