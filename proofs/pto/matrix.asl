// The checks on a matrix product's sources.

pure func IsOneRowBlock(tile: TileInfo) => boolean
begin
    return (tile.layout == TileLayout_CUBE_M16 && tile.rows == 16) || (tile.layout == TileLayout_CUBE_M32 && tile.rows == 32);
end;

// PTO-PROOF: {"id":"pto.matrix.left","requirements":["PTO-CUBE-LOCAL-MATRIX-001"],"summary":"A local A is admitted only as a defined M x K tile in one row block of M16 or M32"}
func LeftOperandIsAnMLayout(source: TileIndex, m: integer {1..65535}, k: integer {1..65535}, data_type: TileDataType)
begin
    AssumeCapacityRegisterInRange();
    Assume(TileMatrixLocalMOperandSchemaLegal(source, m, k, data_type));
    let tile = _Tiles[[source]];
    assert tile.contents_defined && IsOneRowBlock(tile) && HasCubeGeometry(tile, m, k, data_type, tile.layout);
end;

// PTO-PROOF: {"id":"pto.matrix.right","requirements":["PTO-CUBE-LOCAL-MATRIX-001"],"summary":"A local B is admitted only as a defined K x N tile in N8, and then at any capacity that holds it"}
func RightOperandIsN8(source: TileIndex, k: integer {1..65535}, n: integer {1..65535}, data_type: TileDataType,
                      capacity: integer {0..262144})
begin
    AssumeCapacityRegisterInRange();
    Assume(TileMatrixLocalNOperandSchemaLegal(source, k, n, data_type));
    assert _Tiles[[source]].contents_defined && HasCubeGeometry(_Tiles[[source]], k, n, data_type, TileLayout_CUBE_N8);
    Assume(capacity MOD 128 == 0 && capacity >= _Tiles[[source]].cube_storage_bytes);
    Assume(capacity <= PTO_TILE_MAX_ALLOCATION_BYTES && capacity <= UInt(_SystemRegisters.tile_capacity));
    _Tiles[[source]].capacity_bytes = capacity;
    assert TileMatrixLocalNOperandSchemaLegal(source, k, n, data_type);
end;

// PTO-PROOF: {"id":"pto.matrix.accumulator","requirements":["PTO-CUBE-LOCAL-MATRIX-001","PTO-CUBE-ACCUMULATOR-OUTPUT-001"],"summary":"C is admitted only as a defined M x N tile in the product's layout"}
func AccumulatorHasTheProductsLayout(source: TileIndex, m: integer {1..65535}, n: integer {1..65535},
                                     data_type: TileDataType, layout: TileLayout, capacity: integer {0..262144})
begin
    AssumeCapacityRegisterInRange();
    Assume(TileMatrixLocalCubeAccumulatorSchemaLegal(source, m, n, data_type, layout, capacity));
    assert _Tiles[[source]].contents_defined && HasCubeGeometry(_Tiles[[source]], m, n, data_type, layout);
end;

// The ACC forms are functions 2, 6, 18 and 22. C is the block's first source.
// PTO-PROOF: {"id":"pto.matrix.distinct","requirements":["PTO-CUBE-ACCUMULATOR-OUTPUT-001"],"summary":"An ACC form passes exactly when it has a destination whose DstTile differs from C's selector"}
func AccumulatorDiffersFromDestination(function: integer {0..31})
begin
    var (source, hand) = (0 as integer, -1 as integer);
    for n = PTO_BUNDLE_TILE_BINDING_COUNT - 1 downto 0 do
        let binding = _BundleTileBindings[[n]];
        if binding.valid && binding.source1_valid then source = binding.source1; end;
        if binding.valid && binding.source0_valid then source = binding.source0; end;
        if binding.valid && binding.destination_valid then hand = UInt(binding.destination_hand); end;
    end;
    assert BundleMatrixAccumulatorDestinationIndicesDistinct(function)
        == (function IN {2, 6, 18, 22} ==> (hand >= 0 && source != hand));
end;

// B is the first to be shared, with its scale if it has one.
// PTO-PROOF: {"id":"pto.matrix.transpose","requirements":["PTO-CUBE-SHARED-TRANSPOSE-001"],"summary":"The check of shared operands refuses a transpose of an operand that is local"}
func LocalOperandsAreNotTransposed(function: integer {0..31}, left: TileDataType, right: TileDataType,
                                   m: integer {1..65535}, n: integer {1..65535}, k: integer {1..65535})
begin
    let attributes = _BundleFixedPointAttributes;
    assert BundleMatrixSharedSchemasLegal(function, left, right, m, n, k, 0) == !(attributes.trans_a || attributes.trans_b);
    Assume(attributes.trans_a);
    Assume(TileMatrixFunctionUsesMX(function) ==> TileMXOperandPairLegal(left, right));
    let shared = TileMatrixRightGroupSourceCount(function, right);
    assert !BundleMatrixSharedSchemasLegal(function, left, right, m, n, k, shared);
end;
