// The commands that begin and end a block.

// What a tile operation does when its block ends has its own proofs, `pto.tile.*`. `retiring.asl` has these words after one.
func AssumeNoTileOperation()
begin
    Assume(_BundleOperation.operation_class == BundleOperation_Control);
end;

readonly func TakesItsTarget() => boolean
begin
    return _BARG.transfer_type != BundleTransfer_Fallthrough && (_BARG.transfer_type != BundleTransfer_Conditional || _BARG.taken);
end;

// Traps unless the block can end. `pto.block.cleared` says what clearing the header leaves.
func EndsBlock(sequential: Word) => boolean
begin
    let next = if TakesItsTarget() then _BARG.bpcn else sequential;
    let may_reduce = _BARG.block_type IN {BundleKind_TileElement, BundleKind_TileMemory};
    if _BundleActive && (sequential[0] == '1' || next[0] == '1') then
        TakeTrap(Fault_InstructionPC, next);
    elsif !_BundleActive || (_BundleControlAttributes.dimension_reduction && !may_reduce) then
        TakeTrap(Fault_BundleControl, _PC);
    else
        let traps_after = _BundleControlAttributes.trap_enabled;
        ClearBundleHeaderState();
        (_BundleActive, _BundleBodyActive, _PC) = (FALSE, FALSE, next);
        (_BPC, _BundleSequentialPC, _FrameStackReturnTarget) = (Zeros{64}, Zeros{64}, Zeros{64});
        _BARG = WithoutTarget(BundleKind_Standard);
        if traps_after then TakeTrap(Fault_BundlePostCommit, next); end;
    end;
    return _LastFault == Fault_None;
end;

pure func WithoutTarget(kind: BundleKind) => BundleArgumentRegister
begin
    return BundleArgumentRegister {block_type = kind, transfer_type = BundleTransfer_Fallthrough, taken = FALSE, bpcn = Zeros{64}};
end;

// PTO-PROOF: {"id":"pto.block.cleared","requirements":["PTO-BSTOP-DECISION-BINDING-001","PTO-C-BSTOP-DECISION-BINDING-001","PTO-L-BSTOP-DECISION-BINDING-001","PTO-B-DIM-WRITE-001","PTO-C-SETC-TGT-SNAPSHOT-001"],"contracts":[],"summary":"A cleared header has no mark, operation, dimension, binding or attribute, and nothing else changes"}
func ClearedHeaderIsEmpty()
begin
    let start = Snapshot();
    ClearBundleHeaderState();
    assert !(_BundleCommitTargetSet || _BundleConditionSet || _SystemBlockTerminalPending || _BundleZeroParticipationSeen);
    let operation = _BundleOperation;
    assert !(operation.valid || operation.selector_valid || operation.data_type_valid || operation.mode_valid
        || operation.branch_type_valid) && operation.operation_class == BundleOperation_Control;
    assert IsZero(_BundleArgument) && IsZero(_BundleArgumentKind);
    for n = 0 to 2 do assert !_BundleDimensionPresent[[n]] && IsZero(_BundleDimensions[[n]]); end;
    for n = 0 to PTO_BUNDLE_SCALAR_BINDING_COUNT - 1 do assert !_BundleScalarBindings[[n]].valid; end;
    for n = 0 to 3 do assert !_BundleSharedBindings[[n]].valid && !_BundleSharedBindings[[n]].consumed; end;
    for n = 0 to PTO_BUNDLE_TILE_BINDING_COUNT - 1 do
        let binding = _BundleTileBindings[[n]];
        assert !(binding.valid || binding.last || binding.source0_valid || binding.source1_valid || binding.destination_valid
            || binding.destination_allocated_by_bundle);
    end;
    let control = _BundleControlAttributes;
    assert !(control.present || control.trap_enabled || control.atomic || control.acquire || control.release || control.far
        || control.dimension_reduction);
    // An omitted B.DATR has no type and Null padding.
    assert !_BundleDataAttributesPresent && !_BundleDataAttributes.data_type_present;
    assert DataAttributesWord(_BundleDataAttributes)[31:15] == '000' :: '11' :: '00' :: '11111' :: '00000';
    assert IsZero(_BundleDataAttributes.data_layout);
    assert !_BundleFixedPointAttributes.valid && UInt(MatrixAttributesWord(_BundleFixedPointAttributes, '00')) == 0x2023;
    assert !(_BundleHint.present || _BundleHint.trace || _BundleHint.trace_end || _BundleHint.branch_valid);
    AssertUnchanged(start, _BundleCommitTargetSet, _BundleConditionSet, _SystemBlockTerminalPending, _BundleZeroParticipationSeen,
        _BundleOperation, _BundleArgument, _BundleArgumentKind, _BundleDimensionPresent, _BundleDimensions, _BundleScalarBindings,
        _BundleSharedBindings, _BundleTileBindings, _BundleControlAttributes, _BundleDataAttributesPresent, _BundleDataAttributes,
        _BundleFixedPointAttributes, _BundleHint);
end;

// PTO-PROOF: {"id":"pto.command.stop","forms":"([CL]\\.)?BSTOP","covers":true,"requirements":["PTO-BARG-CONTINUATION-001","PTO-B-CATR-CONTROL-001"],"contracts":[],"bounds":["the block has no tile operation"],"summary":"ends the block and goes to its target or the next word, and then traps if B.CATR asked; or only traps"}
func StopFormIsExact(form: InstructionForm)
begin
    AssumeNoTileOperation();
    let start = Snapshot();
    RunForm(form);
    let actual = Snapshot();
    Restore(start);
    BeginAttempt();
    - = EndsBlock(NextAddress(form));
    AssertUnchanged(actual);
end;

// The earlier block falls through, or its target is this word. For any other, see `pto.finding.lost-branch`.
func AssumeEarlierBlockComesHere()
begin
    AssumeNoTileOperation();
    Assume(!_BundleActive || !TakesItsTarget() || _BARG.bpcn == _PC || _BARG.bpcn[0] == '1');
end;

// What a word asks of its block, unless it is due a fault.
type BlockStart of record {fault: FaultCode, kind: BundleKind, transfer: BundleTransfer, target: Word, link: Word};

readonly func FallsThrough(form: InstructionForm, kind: BundleKind, fault: FaultCode) => BlockStart
begin
    let next = NextAddress(form);
    return BlockStart {fault = fault, kind = kind, transfer = BundleTransfer_Fallthrough, target = next, link = next};
end;

pure func ArgumentOf(new: BlockStart) => BundleArgumentRegister
begin
    if new.kind == BundleKind_System then return WithoutTarget(new.kind); end;
    return BundleArgumentRegister {
        block_type = new.kind, transfer_type = new.transfer, taken = new.transfer != BundleTransfer_Conditional, bpcn = new.target};
end;

// Checks the new target, ends the earlier block, and begins this one.
func BeginsBlock(form: InstructionForm, new: BlockStart) => boolean
begin
    let (here, next) = (_PC, NextAddress(form));
    if !Survives(if new.target[0] == '1' then Fault_InstructionPC else Fault_None, new.target) then return FALSE; end;
    if _BundleActive && !EndsBlock(here) then return FALSE; end;
    ClearBundleHeaderState();
    (_BundleActive, _BundleBodyActive, _BPC, _PC) = (TRUE, FALSE, here, next);
    (_BundleSequentialPC, _FrameStackReturnTarget, _BARG) = (next, new.link, ArgumentOf(new));
    return TRUE;
end;

// The long forms spell their transfer in the assembly, and the short ones have a field for it.
pure func TransferOf(form: InstructionForm) => BundleTransfer
begin
    if HasField(form, "BrType") then
        let code = UInt(FieldBits(form, "BrType"));
        return if code == 5 then BundleTransfer_Indirect else if code == 7 then BundleTransfer_Return else BundleTransfer_Fallthrough;
    end;
    case form.assembly of
        when "BSTART.STD FALL", "BSTART.FP FALL", "BSTART.SYS FALL", "C.BSTART.SYS FALL" => return BundleTransfer_Fallthrough;
        when "BSTART.STD IND", "BSTART.FP IND" => return BundleTransfer_Indirect;
        when "BSTART.STD RET", "BSTART.FP RET" => return BundleTransfer_Return;
        when "BSTART DIRECT, <label>", "BSTART.STD DIRECT, <label>", "BSTART.FP DIRECT, <label>", "C.BSTART DIRECT, label" =>
            return BundleTransfer_Direct;
        when "BSTART COND, <label>", "BSTART.STD COND, <label>", "BSTART.FP COND, <label>", "C.BSTART COND,  label" =>
            return BundleTransfer_Conditional;
        otherwise => return if form.mnemonic == "BSTART.CALL" then BundleTransfer_Call else BundleTransfer_IndirectCall;
    end;
end;

// A call's return address counts from its last halfword. RET goes to the retained one: see `pto.finding.stale-return`.
readonly func StartOf(form: InstructionForm, family: string, calls: boolean) => BlockStart
begin
    let kind = if family == "FP" then BundleKind_Floating else if family == "SYS" then BundleKind_System else BundleKind_Standard;
    let transfer = TransferOf(form);
    let is_indirect = transfer IN {BundleTransfer_Indirect, BundleTransfer_IndirectCall};
    var target = if is_indirect then _BARG.bpcn else if transfer == BundleTransfer_Return then _ReturnAddress else NextAddress(form);
    if transfer IN {BundleTransfer_Direct, BundleTransfer_Conditional, BundleTransfer_Call} then
        target = _PC + LSL(ImmediateOf(form), 1);
    end;
    let link = if calls then (NextAddress(form) - 2) + LSL(FieldBits(form, "uimm5"), 1) else NextAddress(form);
    let fault = if !form.is_assigned then Fault_IllegalInstruction
        else if is_indirect && !BlockHasTarget() then Fault_BundleControl else Fault_None;
    return BlockStart {fault = fault, kind = kind, transfer = transfer, target = target, link = link};
end;

// PTO-PROOF: {"id":"pto.command.start","forms":"(C\\.)?BSTART(\\.(?P<family>STD|FP|SYS)|\\.(?P<calls>I?CALL))?","covers":true,"requirements":["PTO-BARG-CONTINUATION-001"],"contracts":[],"bounds":["the earlier block has no tile operation, and does not go elsewhere"],"summary":"checks its target, ends the earlier block, and begins its own; or only traps"}
func StartFormIsExact(form: InstructionForm, family: string, calls: boolean)
begin
    if HasField(form, "BrType") then Split(FieldBits(form, "BrType")[2:0]); end;
    AssumeEarlierBlockComesHere();
    let start = Snapshot();
    RunForm(form);
    let (actual, operation) = (Snapshot(), _BundleOperation);
    Restore(start);
    let new = StartOf(form, family, calls);
    BeginAttempt();
    if Survives(new.fault, _PC) && BeginsBlock(form, new) then
        assert operation.valid && operation.operation_class == BundleOperation_Control && !operation.data_type_valid;
        _BundleOperation = operation;
        if calls then
            _ReturnAddress = new.link;
            DeliverResult(RETURN_REGISTER, new.link);
        end;
    end;
    AssertUnchanged(actual);
end;

// A transfer's or a product's function is in bits 24:20 of its word, as an element operation's is.
// PTO-PROOF: {"id":"pto.command.tile-start","forms":"BSTART\\.((?P<elements>TEPL)|(?P<product>TMATMUL|TGEMV).*|GMOV|TLOAD|TSTORE|TMOV|TPREFETCH|MGATHER.*|MSCATTER.*)","covers":true,"contracts":[],"bounds":["the earlier block has no tile operation, and does not go elsewhere"],"summary":"ends the earlier block, and begins one with its operation and type; or only traps"}
func TileStartFormIsExact(form: InstructionForm, elements: boolean, product: boolean)
begin
    AssumeEarlierBlockComesHere();
    let start = Snapshot();
    RunForm(form);
    let (actual, operation, given) = (Snapshot(), _BundleOperation, _BARG.block_type);
    Restore(start);
    var (kind, class) = if elements then (BundleKind_TileElement, BundleOperation_TileElement)
        else if product then (BundleKind_TileMatrix, BundleOperation_TileMatrix) else (BundleKind_TileMemory, BundleOperation_TileMemory);
    // These two give their blocks another kind: see `pto.finding.transfer-kind`.
    if form.mnemonic IN {"BSTART.TMOV", "BSTART.GMOV"} then kind = if given == BundleKind_System then kind else given; end;
    let (selector, type_code) = (form.word[26:20], FieldBits(form, "DataType")[4:0]);
    let legal = (IsDataTypeCode(type_code) || (form.mnemonic == "BSTART.TMOV" && IsOnes(type_code)))
        && (elements ==> DecodeTileOperation(TileDecode_TEPL, ZeroExtend{12}(selector)) != PTO_TILE_OPERATION_COUNT);
    let new = FallsThrough(form, kind, if legal then Fault_None else Fault_IllegalInstruction);
    BeginAttempt();
    if Survives(new.fault, _PC) && BeginsBlock(form, new) then
        assert operation.valid && operation.operation_class == class && operation.selector_valid;
        assert BundleSelectorCode(operation) == ZeroExtend{12}(selector) && operation.data_type_valid && operation.data_type == type_code;
        (_BundleOperation, _BundleDataAttributes.data_type) = (operation, type_code);
    end;
    AssertUnchanged(actual);
end;
