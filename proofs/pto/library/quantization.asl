// Quantization: FP32 to bytes and back, with a multiplier and a zero point.

type Affine of record {multiplier: Word, zero_point: Word, control: NumericExecutionControl};

pure func IsByteType(data_type: TileDataType) => boolean
begin
    return data_type IN {TileDataType_S8, TileDataType_U8};
end;

// A positive, finite FP32 number that is not zero.
pure func IsMultiplier(carrier: Word) => boolean
begin
    return carrier[31] == '0' && !IsOnes(carrier[30:23]) && !IsZero(carrier[30:0]);
end;

// The zero point is a byte, extended as its type says.
pure func IsAffineFor(affine: Affine, byte_type: TileDataType) => boolean
begin
    return IsByteType(byte_type) && IsMultiplier(affine.multiplier) && affine.zero_point == Extended(affine.zero_point, byte_type);
end;

// The carrier and the flags that the profile gives an element. No legal block has other operands.
func Quantized(a: Word, into: TileDataType, affine: Affine) => (Word, bits(5))
begin
    if !IsAffineFor(affine, into) then return (Zeros{64}, '00000'); end;
    return TileProfileQuantize(a, affine.multiplier, affine.zero_point, TileDataType_FP32, into, affine.control);
end;

func Dequantized(a: Word, from: TileDataType, affine: Affine) => (Word, bits(5))
begin
    if !IsAffineFor(affine, from) then return (Zeros{64}, '00000'); end;
    return TileProfileDequantize(a, affine.multiplier, affine.zero_point, from, TileDataType_FP32, affine.control);
end;

// PTO-CONTRACT: {"id":"pto.family.quantized","function":"TileProfileQuantize","contracts":[],"summary":"The profile quantizes each FP32 carrier"}
func QuantizationIsDefined(a: Word, multiplier: Word, zero_point: Word, from: TileDataType, into: TileDataType,
                           control: NumericExecutionControl)
begin
    Assume(from == TileDataType_FP32 && IsByteType(into) && IsMultiplier(multiplier));
    let (carrier, flags) = TileProfileQuantize(a, multiplier, zero_point, from, into, control);
end;

// PTO-CONTRACT: {"id":"pto.family.dequantized","function":"TileProfileDequantize","contracts":[],"summary":"The profile dequantizes each byte"}
func DequantizationIsDefined(a: Word, multiplier: Word, zero_point: Word, from: TileDataType, into: TileDataType,
                             control: NumericExecutionControl)
begin
    Assume(IsByteType(from) && into == TileDataType_FP32 && IsMultiplier(multiplier));
    let (carrier, flags) = TileProfileDequantize(a, multiplier, zero_point, from, into, control);
end;

func AssumeCanRescale(tile: TileInfo, a: TileInfo)
begin
    Assume(_CommitIsDue && IsRowMajorTile(tile) && IsRowMajorTile(a));
    Assume(tile.valid_rows == a.valid_rows && tile.valid_columns == a.valid_columns && tile.columns == a.columns);
    SplitByStorage(tile, 8);
    SplitByStorage(a, 8);
end;

// PTO-CONTRACT: {"id":"pto.handler.quantize","function":"TQUANT","contracts":["pto.library.*","pto.family.quantized"],"summary":"Each element of a tile is quantized"}
func QuantizeHandler(destination: TileIndex, source: TileIndex, multiplier: Word, zero_point: Word, control: NumericExecutionControl)
begin
    let affine = Affine {multiplier = multiplier, zero_point = zero_point, control = control};
    let (tile, a) = (_Tiles[[destination]], _Tiles[[source]]);
    Assume(a.data_type == TileDataType_FP32 && IsAffineFor(affine, tile.data_type));
    AssumeCanRescale(tile, a);
    let (before, core_state) = (Snapshot(), _SystemRegisters.core_state);
    TQUANT(destination, source, multiplier, zero_point, control);
    AssertUnchanged(before, _Tiles[[destination]].payload, _Tiles[[destination]].defined_elements,
                    _Tiles[[destination]].packed_defined_elements, _Tiles[[destination]].defined_valid_elements,
                    _Tiles[[destination]].contents_defined, _Tiles[[destination]].location, _SystemRegisters.core_state);
    assert IsPublishedUnpadded(_Tiles[[destination]]) && OnlyRaisesFlags(core_state);
    if IsInValidRegion(a, _Probe) then
        assert Gives(_Tiles[[destination]], Quantized(ElementAt(a, _Probe), tile.data_type, affine));
    end;
end;

// PTO-CONTRACT: {"id":"pto.handler.dequantize","function":"TDEQUANT","contracts":["pto.library.*","pto.family.dequantized"],"summary":"Each element of a tile is dequantized"}
func DequantizeHandler(destination: TileIndex, source: TileIndex, multiplier: Word, zero_point: Word, control: NumericExecutionControl)
begin
    let affine = Affine {multiplier = multiplier, zero_point = zero_point, control = control};
    let (tile, a) = (_Tiles[[destination]], _Tiles[[source]]);
    Assume(tile.data_type == TileDataType_FP32 && IsAffineFor(affine, a.data_type));
    AssumeCanRescale(tile, a);
    let (before, core_state) = (Snapshot(), _SystemRegisters.core_state);
    TDEQUANT(destination, source, multiplier, zero_point, control);
    AssertUnchanged(before, _Tiles[[destination]].payload, _Tiles[[destination]].defined_elements,
                    _Tiles[[destination]].packed_defined_elements, _Tiles[[destination]].defined_valid_elements,
                    _Tiles[[destination]].contents_defined, _Tiles[[destination]].location, _SystemRegisters.core_state);
    assert IsPublishedUnpadded(_Tiles[[destination]]) && OnlyRaisesFlags(core_state);
    if IsInValidRegion(a, _Probe) then
        assert Gives(_Tiles[[destination]], Dequantized(ElementAt(a, _Probe), a.data_type, affine));
    end;
end;
