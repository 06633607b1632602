// Matrix products. One step of the sum is the profile's; `pto.element.product` says what it is for integers.

type Factor of record {payload: TilePayload, shape: CubeShape};

pure func FactorOf(tile: TileInfo) => Factor
begin
    return Factor {payload = tile.payload, shape = CubeShapeOf(tile)};
end;

pure func IsSignedFactor(data_type: TileDataType) => boolean
begin
    return IsSignedType(data_type) || data_type == TileDataType_S4X2;
end;

// A product has 32 bits, and the class of its factors.
pure func ProductType(data_type: TileDataType) => TileDataType
begin
    if !IsIntegral(data_type) then return TileDataType_FP32; end;
    return if IsSignedFactor(data_type) then TileDataType_S32 else TileDataType_U32;
end;

pure func IsFactorType(data_type: TileDataType) => boolean
begin
    return TypeWidth(data_type) <= (if IsIntegral(data_type) then 16 else 32)
        && !(data_type IN {TileDataType_E8M0, TileDataType_HiF4X2});
end;

// A row of the left times a column of the right, added to `start` in the order of K.
func DotProduct(start: Word, left: Factor, right: Factor, at: Position, control: NumericExecutionControl) => Word
begin
    var sum = start;
    for inner = 0 to left.shape.valid_columns - 1 do
        let a = left.payload[[CubePlace(left.shape, At(at.row, inner))]];
        let b = right.payload[[CubePlace(right.shape, At(inner, at.column))]];
        sum = TileProfileMatrixAccumulate(sum, a, b, ProductType(left.shape.data_type), left.shape.data_type,
                                          right.shape.data_type, control);
    end;
    return sum;
end;

// PTO-CONTRACT: {"id":"pto.product.step","function":"TileProfileMatrixAccumulate","contracts":["pto.word.multiply"],"summary":"The profile has a sum for any three carriers"}
func AnyCarriersCanBeAccumulated(sum: Word, a: Word, b: Word, into: TileDataType, left: TileDataType, right: TileDataType,
                                 control: NumericExecutionControl)
begin
    let result = TileProfileMatrixAccumulate(sum, a, b, into, left, right, control);
end;

// PTO-CONTRACT: {"id":"pto.product.bias-step","function":"TileProfileMatrixBias","contracts":[],"summary":"The profile has a sum for any product and bias"}
func AnyCarrierCanBeBiased(sum: Word, bias: Word, into: TileDataType, from: TileDataType)
begin
    let result = TileProfileMatrixBias(sum, bias, into, from);
end;

// PTO-CONTRACT: {"id":"pto.product.type","function":"TileMatrixAccumulatorDataType","contracts":[],"summary":"A product has the 32-bit type of its factors' class"}
func ProductHasItsClass(data_type: TileDataType)
begin
    Assume(IsFactorType(data_type));
    let result = TileMatrixAccumulatorDataType(data_type);
    assert result == ProductType(data_type);
end;

// The valid region is defined, and no other element.
readonly func HasDefinedProduct(tile: TileInfo) => boolean
begin
    return IsMarkedDefined(tile) && (IsInTile(tile, _Probe) ==> IsDefinedInCube(tile, _Probe) == IsInValidRegion(tile, _Probe));
end;

func AssumeIsProduct(tile: TileInfo)
begin
    Assume(_CommitIsDue && CapacityRegisterIsInRange() && IsProductShape(CubeShapeOf(tile)) && IsCubeTile(tile));
end;

// PTO-CONTRACT: {"id":"pto.product.defined","function":"MarkLocalTileValidRegionDefined","contracts":["pto.cells.*"],"summary":"Marking a product defines its valid region alone, and changes no value"}
func MarkingKeepsTheProduct(tile: TileInfo)
begin
    AssumeIsProduct(tile);
    let result = MarkLocalTileValidRegionDefined(tile);
    assert HasSameDescriptor(result, tile);
    assert HasDefinedProduct(result) && CubeElementAt(result, _Probe) == CubeElementAt(tile, _Probe);
end;

// PTO-CONTRACT: {"id":"pto.handler.product","function":"MatrixProductResultFromTiles","contracts":["pto.cells.*","pto.product.*"],"summary":"Each element is a row times a column, added to zero or to the accumulator's"}
func ProductHandler(destination: TileIndex, accumulator: TileIndex, left: TileInfo, right: TileInfo, accumulates: boolean)
begin
    Split(accumulates);
    let (tile, c, fields) = (_Tiles[[destination]], _Tiles[[accumulator]], _BundleDataAttributes);
    AssumeIsProduct(tile);
    Assume(BundleTileOperationSelected() && _BundleOperation.data_type_valid && IsZero(_BundleFixedPointAttributes.pre_quant_mode));
    Assume(IsTypeCode(_BundleOperation.data_type) && left.data_type == TypeOfCode(_BundleOperation.data_type));
    Assume(IsFactorType(left.data_type) && IsFactorType(right.data_type) && tile.data_type == ProductType(left.data_type));
    Assume(IsCubeTile(left) && left.contents_defined && IsCubeTile(right) && right.contents_defined);
    Assume(left.valid_rows == tile.valid_rows && left.valid_columns == right.valid_rows && right.valid_columns == tile.valid_columns);
    if accumulates then Assume(HasSameDescriptor(c, tile) && c.contents_defined); end;
    let result = MatrixProductResultFromTiles(destination, accumulator, left, right, accumulates);
    assert HasSameDescriptor(result, tile);
    assert HasDefinedProduct(result);
    if IsInValidRegion(tile, _Probe) then
        let control = NumericExecutionControl {
            rounding_mode = RoundingOf(fields.rounding_mode, NumericRound_RNE), saturating = fields.saturating
        };
        let start = if accumulates then CubeElementAt(c, _Probe) else Zeros{64};
        assert CubeElementAt(result, _Probe) == DotProduct(start, FactorOf(left), FactorOf(right), _Probe, control);
    end;
end;

// One row has a bias for each column.
func Biased(sum: Word, bias: TileInfo, at: Position) => Word
begin
    return TileProfileMatrixBias(sum, bias.payload[[at.column MOD 32768]], bias.data_type, bias.data_type);
end;

// PTO-CONTRACT: {"id":"pto.handler.bias","function":"MatrixBiasResult","contracts":["pto.cells.*","pto.product.*","pto.library.rows*"],"summary":"Each element gains the bias of its column"}
func BiasHandler(tile: TileInfo, source: TileIndex, data_type: TileDataType)
begin
    AssumeIsProduct(tile);
    let bias = _Tiles[[source]];
    Assume(IsDefinedTile(bias) && bias.valid_rows == 1 && bias.valid_columns == tile.valid_columns);
    Assume(bias.data_type == data_type && TypeWidth(data_type) == 32 && HasDefinedProduct(tile));
    let result = MatrixBiasResult(tile, source, data_type);
    assert HasSameDescriptor(result, tile);
    assert HasDefinedProduct(result);
    assert IsInValidRegion(tile, _Probe) ==> CubeElementAt(result, _Probe) == Biased(CubeElementAt(tile, _Probe), bias, _Probe);
end;
