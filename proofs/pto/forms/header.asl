// The commands that fill a block's header.

// After a service request nothing is in place. Otherwise a command's fields are judged before its place.
func CommandIssues(form: InstructionForm, legal: boolean, placed: boolean) => boolean
begin
    BeginAttempt();
    return Survives(CommandFaultDue(legal && form.is_assigned, placed), _PC);
end;

func MeetsTileRules(legal: boolean) => boolean
begin
    return Survives(if legal then Fault_None else Fault_TileLegality, _PC);
end;

pure func RegisterField(form: InstructionForm, name: string) => Reg5Selector
begin
    return UInt(FieldBits(form, name)[4:0]);
end;

func SetDimension(form: InstructionForm)
begin
    let short = HasField(form, "LoopNest");
    let number = if short then UInt(FieldBits(form, "LoopNest")[1:0]) else if form.assembly == "B.DIM RegSrc, uimm, ->LB0" then 0
        else if form.assembly == "B.DIM RegSrc, uimm, ->LB1" then 1 else 2;
    let legal = if short then number <= 2 else RegisterField(form, "RegSrc") <= 23;
    if CommandIssues(form, legal, InBlockHeader() && !(legal && _BundleDimensionPresent[[number]])) then
        let value = if short then FieldBits(form, "imm8") else Operand(form, "RegSrc") + ImmediateOf(form);
        (_BundleDimensionPresent[[number]], _BundleDimensions[[number]]) = (TRUE, ZeroExtend{64}(value[15:0]));
        Retire(form);
    end;
end;

func SetControlAttributes(form: InstructionForm)
begin
    if CommandIssues(form, TRUE, InBlockHeader() && !_BundleControlAttributes.present) then
        _BundleControlAttributes = BundleControlAttributes {
            present = TRUE, trap_enabled = FieldIsSet(form, "trap"), atomic = FieldIsSet(form, "atom"),
            acquire = FieldIsSet(form, "aq"), release = FieldIsSet(form, "rl"), far = FieldIsSet(form, "far"),
            dimension_reduction = FieldIsSet(form, "DR")
        };
        Retire(form);
    end;
end;

func SetDataAttributes(form: InstructionForm)
begin
    if CommandIssues(form, TRUE, InBlockHeader() && !_BundleDataAttributesPresent) then
        _BundleDataAttributesPresent = TRUE;
        _BundleDataAttributes = BundleDataAttributes {
            data_type_present = TRUE, data_type = FieldBits(form, "DataType")[4:0], data_layout = FieldBits(form, "Layout")[4:0],
            pad_value = FieldBits(form, "PadValueOrByteId")[1:0], comparison_mode = FieldBits(form, "CMode")[2:0],
            rounding_mode = FieldBits(form, "RMode")[2:0], saturating = FieldIsSet(form, "Sat"),
            canonicalize = FieldIsSet(form, "Canonicalize")
        };
        Retire(form);
    end;
end;

func SetMatrixAttributes(form: InstructionForm)
begin
    let fields = BundleFixedPointAttributes {
        valid = TRUE, pre_quant_mode = FieldBits(form, "PreQuantMode")[5:0], relu_mode = FieldBits(form, "ReluMode")[2:0],
        group_n_code = FieldBits(form, "GroupNCode")[3:0], row_max_en = FieldIsSet(form, "RowMaxEn"),
        group_max_en = FieldIsSet(form, "GroupMaxEn"), row_max_init = FieldIsSet(form, "RowMaxInit"),
        max_abs_en = FieldIsSet(form, "MaxAbsEn"), trans_a = FieldIsSet(form, "TransA"), trans_b = FieldIsSet(form, "TransB")
    };
    let placed = InBlockHeader() && !_BundleFixedPointAttributes.valid && !HeaderHasOperands()
        && (_BundleOperation.valid ==> _BundleOperation.operation_class == BundleOperation_TileMatrix);
    let coherent = (fields.row_max_init ==> fields.row_max_en) && fields.group_max_en == !IsZero(fields.group_n_code)
        && (fields.max_abs_en ==> (fields.row_max_en || fields.group_max_en));
    if CommandIssues(form, TRUE, placed) && MeetsTileRules(coherent) then
        _BundleFixedPointAttributes = fields;
        Retire(form);
    end;
end;

func BindScalars(form: InstructionForm)
begin
    if CommandIssues(form, TRUE, InBlockHeader() && !_BundleScalarBindings[[0]].valid) then
        _BundleScalarBindings[[0]] = BundleScalarBinding {
            valid = TRUE, destination = RegisterField(form, "RegDst"), source0 = RegisterField(form, "RegSrc0"),
            source1 = RegisterField(form, "RegSrc1"), source2 = RegisterField(form, "RegSrc2"), source_count = 3
        };
        Retire(form);
    end;
end;

// A binding for no PE retires anywhere, and a header only notes that there was one.
func BindNoPe(form: InstructionForm)
begin
    if CommandIssues(form, TRUE, TRUE) then
        if InBlockHeader() then _BundleZeroParticipationSeen = TRUE; end;
        Retire(form);
    end;
end;

readonly func TileMasksAre(mask: bits(4)) => boolean
begin
    var agrees = TRUE;
    for n = 0 to PTO_BUNDLE_TILE_BINDING_COUNT - 1 do
        agrees = agrees && (_BundleTileBindings[[n]].valid ==> _BundleTileBindings[[n]].pe_mask == mask);
    end;
    return agrees;
end;

pure func TileField(form: InstructionForm, name: string) => TileIndex
begin
    return if HasField(form, name) then UInt(FieldBits(form, name)[5:0]) else 0;
end;

// The page allows four in a header, but see `pto.finding.fifth-binding`: here there are as many as the model has places.
func BindTiles(form: InstructionForm, mask: bits(4))
begin
    var (closed, full) = (FALSE, TRUE);
    var place: BundleTileBindingIndex = 0;
    for n = PTO_BUNDLE_TILE_BINDING_COUNT - 1 downto 0 do
        if _BundleTileBindings[[n]].valid then closed = closed || _BundleTileBindings[[n]].last; else (place, full) = (n, FALSE); end;
    end;
    let writes = HasField(form, "DstTile");
    if CommandIssues(form, TRUE, InBlockHeader() && !closed)
            && MeetsTileRules(TileMasksAre(mask) && !full && !(writes && MovesLocalToShared())) then
        _BundleTileBindings[[place]] = BundleTileBinding {
            valid = TRUE, pe_mask = mask, last = FieldIsSet(form, "L"), destination_allocated_by_bundle = FALSE,
            destination_valid = writes, destination = TileField(form, "DstTile"), destination_hand = TileField(form, "DstTile")[1:0],
            destination_size = if writes then UInt(FieldBits(form, "SizeCode")[3:0]) else 0,
            source0_valid = HasField(form, "SrcTile0"), source0 = TileField(form, "SrcTile0"),
            source1_valid = HasField(form, "SrcTile1"), source1 = TileField(form, "SrcTile1")
        };
        Retire(form);
    end;
end;

// `pto.binding.shared` says what B.IOS records, and `pto.form.rejection` how it traps.
// PTO-PROOF: {"id":"pto.command.header","forms":"B\\.(DIM|CATR|DATR|FPATR|IO[RT])|C\\.B\\.DIMI","covers":true,"contracts":[],"summary":"records its fields in a header that has room for them, or only traps"}
func HeaderFormIsExact(form: InstructionForm)
begin
    let start = Snapshot();
    RunForm(form);
    let actual = Snapshot();
    Restore(start);
    case form.mnemonic of
        when "B.DIM", "C.B.DIMI" => SetDimension(form);
        when "B.CATR" => SetControlAttributes(form);
        when "B.DATR" => SetDataAttributes(form);
        when "B.FPATR" => SetMatrixAttributes(form);
        when "B.IOR" => BindScalars(form);
        when "B.IOT" =>
            let mask = MaskOfMode(FieldBits(form, "PEMode")[2:0]);
            if IsZero(mask) then BindNoPe(form); else BindTiles(form, mask); end;
    end;
    AssertUnchanged(actual);
end;

// PTO-PROOF: {"id":"pto.command.hint","forms":"B\\.HINT","covers":true,"contracts":[],"bounds":["the earlier block has no tile operation, and does not go elsewhere"],"summary":"records a hint once in a header; TRACE first begins an empty block"}
func HintFormIsExact(form: InstructionForm)
begin
    let traces = HasField(form, "B_E");
    if traces then AssumeEarlierBlockComesHere(); end;
    let start = Snapshot();
    RunForm(form);
    let actual = Snapshot();
    Restore(start);
    let next = NextAddress(form);
    if traces then Assume(_PC[0] == '0'); end;
    if CommandIssues(form, TRUE, traces || (InBlockHeader() && !_BundleHint.present))
            && (!traces || BeginsBlock(form, FallsThrough(form, BundleKind_Standard, Fault_None))) then
        _BundleHint = BundleHintAttributes {
            present = TRUE, trace = traces, trace_end = FieldIsSet(form, "B_E"), branch_valid = FieldIsSet(form, "V"),
            branch_likely = FieldIsSet(form, "L_UL"), temperature = if traces then '00' else FieldBits(form, "temp")[1:0],
            prefetch_size = if traces then Zeros{12} else FieldBits(form, "prefetch_size")[11:0]
        };
        (_BundleHintEpoch, _PC) = (_BundleHintEpoch + 1, next);
    end;
    AssertUnchanged(actual, _LastBundleHintPayload);
end;

// PTO-PROOF: {"id":"pto.command.reserved","forms":"XB|ESAVE|ERCOV","covers":true,"contracts":[],"summary":"only traps"}
func ReservedFormOnlyTraps(form: InstructionForm)
begin
    let start = Snapshot();
    RunForm(form);
    let actual = Snapshot();
    Restore(start);
    assert !CommandIssues(form, FALSE, TRUE);
    AssertUnchanged(actual);
end;
