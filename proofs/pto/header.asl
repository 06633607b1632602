// The commands that fill a block's header, each from its word and in any state.

pure func DimensionWord(dimension: bits(2), register: bits(5), addend: bits(17)) => bits(32)
begin
    return addend[11:0] :: register :: '0' :: dimension :: addend[16:12] :: '1000011';
end;

func AssertSetsDimension{N}(word: bits(N), legal: boolean, dimension: integer {0..2}, value: bits(16))
begin
    let before = Snapshot();
    if RetiresOrRaises{N}(word, CommandFaultDue(legal, InBlockHeader() && !_BundleDimensionPresent[[dimension]])) then
        assert _BundleDimensionPresent[[dimension]] && UInt(_BundleDimensions[[dimension]]) == UInt(value);
        AssertUnchanged(before, _BundleDimensionPresent[[dimension]], _BundleDimensions[[dimension]]);
        Cover(dimension == 2);
    end;
end;

// PTO-PROOF: {"id":"pto.header.dimension","requirements":["PTO-B-DIM-WRITE-001"],"summary":"B.DIM writes the low 16 bits of an absolute register plus its immediate, to a dimension that is not yet set"}
func DimensionIsWrittenOnce(dimension: integer {0..2}, register: bits(5), addend: bits(17))
begin
    Split(dimension);
    AssertSetsDimension{32}(DimensionWord(dimension[1:0], register, addend), IsAbsoluteRegister(register), dimension,
                            SourceValue(register)[15:0] + addend[15:0]);
end;

// PTO-PROOF: {"id":"pto.header.dimension-compressed","requirements":["PTO-B-DIM-WRITE-001"],"summary":"C.B.DIMI obeys and sets the same mark"}
func CompressedDimensionIsWrittenOnce(dimension: integer {0..2}, value: bits(8))
begin
    Split(dimension);
    AssertSetsDimension{16}(dimension[1:0] :: value :: '111100', TRUE, dimension, ZeroExtend{16}(value));
end;

// PTO-PROOF: {"id":"pto.header.control","requirements":["PTO-B-CATR-CONTROL-001"],"summary":"B.CATR is accepted once in a header, and records its six flags"}
func ControlAttributesAreSetOnce(reduce: boolean, trap: boolean, far: boolean, atomic: boolean, acquire: boolean,
                                 release: boolean)
begin
    let word = Zeros{5} :: FlagBit(reduce) :: Zeros{6} :: FlagBit(trap) :: FlagBit(far) :: FlagBit(atomic)
        :: FlagBit(acquire) :: FlagBit(release) :: Zeros{8} :: '0100011';
    let before = Snapshot();
    if RetiresOrRaises{32}(word, CommandFaultDue(TRUE, InBlockHeader() && !_BundleControlAttributes.present)) then
        let set = _BundleControlAttributes;
        assert set.present && set.dimension_reduction == reduce && set.trap_enabled == trap && set.far == far
            && set.atomic == atomic && set.acquire == acquire && set.release == release;
        AssertUnchanged(before, _BundleControlAttributes);
    end;
end;

pure func IsDataTypeCode(code: bits(5)) => boolean
begin
    return UInt(code) IN {0..14, 16..20, 24..28};
end;

pure func DataAttributesWord(fields: BundleDataAttributes) => bits(32)
begin
    return fields.comparison_mode :: fields.pad_value :: FlagBit(fields.saturating) :: FlagBit(fields.canonicalize)
        :: fields.data_type :: '00' :: fields.rounding_mode :: '001' :: fields.data_layout :: '0100011';
end;

// Type 31 is DTYPE_NONE.
// PTO-PROOF: {"id":"pto.header.data","requirements":["PTO-B-DATR-FIELDS-001","PTO-CUBE-CELL-TRANSPORT-001"],"summary":"B.DATR accepts exactly the assigned codes, once in a header, and records them and its own presence without touching the operation"}
func DataAttributesAreSetOnce(fields: BundleDataAttributes)
begin
    let assigned = (IsDataTypeCode(fields.data_type) || UInt(fields.data_type) == 31)
        && UInt(fields.data_layout) IN {0, 1, 3, 4, 6, 8, 9, 17, 18, 20..28, 30}
        && UInt(fields.comparison_mode) <= 5;
    let before = Snapshot();
    if RetiresOrRaises{32}(DataAttributesWord(fields),
                           CommandFaultDue(assigned, InBlockHeader() && !_BundleDataAttributesPresent)) then
        assert _BundleDataAttributesPresent && _BundleDataAttributes.data_type_present;
        assert DataAttributesWord(_BundleDataAttributes) == DataAttributesWord(fields);
        AssertUnchanged(before, _BundleDataAttributesPresent, _BundleDataAttributes);
    end;
end;

pure func MatrixAttributesWord(fields: BundleFixedPointAttributes, reserved: bits(2)) => bits(32)
begin
    return fields.pre_quant_mode :: fields.relu_mode :: fields.group_n_code :: FlagBit(fields.row_max_en)
        :: FlagBit(fields.group_max_en) :: FlagBit(fields.row_max_init) :: FlagBit(fields.max_abs_en)
        :: '0100' :: reserved :: FlagBit(fields.trans_b) :: FlagBit(fields.trans_a) :: '0100011';
end;

readonly func HeaderHasOperands() => boolean
begin
    var any = _BundleScalarBindings[[0]].valid;
    for n = 0 to PTO_BUNDLE_TILE_BINDING_COUNT - 1 do any = any || _BundleTileBindings[[n]].valid; end;
    for n = 0 to 3 do any = any || _BundleSharedBindings[[n]].valid; end;
    return any;
end;

// PTO-PROOF: {"id":"pto.header.matrix","requirements":["PTO-B-FPATR-MATRIX-POSTPROCESS-001","PTO-CUBE-SHARED-TRANSPOSE-001"],"summary":"B.FPATR is accepted once, before any operand and with assigned modes, and bits 7 and 8 set the two transposes independently"}
func MatrixAttributesAreSetOnce(fields: BundleFixedPointAttributes)
begin
    let assigned = UInt(fields.pre_quant_mode) IN {0..5, 12, 13, 16..20, 23..28, 32..39}
        && UInt(fields.relu_mode) <= 3 && UInt(fields.group_n_code) <= 9;
    let placed = InBlockHeader() && !_BundleFixedPointAttributes.valid && !HeaderHasOperands()
        && (_BundleOperation.valid ==> _BundleOperation.operation_class == BundleOperation_TileMatrix);
    let coherent = (fields.row_max_init ==> fields.row_max_en) && fields.group_max_en == !IsZero(fields.group_n_code)
        && (fields.max_abs_en ==> (fields.row_max_en || fields.group_max_en));
    let word = MatrixAttributesWord(fields, '00');
    let before = Snapshot();
    if RetiresOrRaises{32}(word, OrTileFault(CommandFaultDue(assigned, placed), coherent)) then
        assert _BundleFixedPointAttributes.valid && MatrixAttributesWord(_BundleFixedPointAttributes, '00') == word;
        AssertUnchanged(before, _BundleFixedPointAttributes);
        Cover(fields.trans_a && !fields.trans_b);
        Cover(fields.trans_b && !fields.trans_a);
    end;
end;

// PTO-PROOF: {"id":"pto.header.matrix-reserved","requirements":["PTO-B-FPATR-MATRIX-POSTPROCESS-001","PTO-CUBE-SHARED-TRANSPOSE-001"],"summary":"With bit 9 or 10 set, B.FPATR is an illegal instruction, without effect"}
func MatrixAttributesKeepTwoBits(fields: BundleFixedPointAttributes, reserved: integer {1..3})
begin
    Split(reserved);
    AssertRaises{32}(MatrixAttributesWord(fields, reserved[1:0]), Fault_IllegalInstruction);
end;

// PTO-PROOF: {"id":"pto.header.hint","requirements":["PTO-B-HINT-LIFECYCLE-001"],"summary":"An ordinary B.HINT is accepted once in a header, and changes only the record of hints"}
func HintIsInert(size: bits(12), advice: bits(4))
begin
    let before = Snapshot();
    if RetiresOrRaises{32}(size :: '0' :: advice :: Zeros{8} :: '0110011',
                           CommandFaultDue(TRUE, InBlockHeader() && !_BundleHint.present)) then
        assert _BundleHint.present && !_BundleHint.trace;
        AssertUnchanged(before, _BundleHint, _LastBundleHintPayload, _BundleHintEpoch);
    end;
end;
