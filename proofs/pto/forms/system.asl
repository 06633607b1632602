// The instructions of a system block's body, apart from those on system registers.

pure func MaintenanceOf(mnemonic: string) => MaintenanceOperation
begin
    case mnemonic of
        when "BC.IALL" => return Maintenance_BC_IALL;
        when "BC.IVA" => return Maintenance_BC_IVA;
        when "DC.CISW" => return Maintenance_DC_CISW;
        when "DC.CIVA" => return Maintenance_DC_CIVA;
        when "DC.CSW" => return Maintenance_DC_CSW;
        when "DC.CVA" => return Maintenance_DC_CVA;
        when "DC.IALL" => return Maintenance_DC_IALL;
        when "DC.ISW" => return Maintenance_DC_ISW;
        when "DC.IVA" => return Maintenance_DC_IVA;
        when "DC.ZVA" => return Maintenance_DC_ZVA;
        when "IC.IALL" => return Maintenance_IC_IALL;
        when "IC.IVA" => return Maintenance_IC_IVA;
        when "TLB.IA" => return Maintenance_TLB_IA;
        when "TLB.IALL" => return Maintenance_TLB_IALL;
        when "TLB.IAV" => return Maintenance_TLB_IAV;
        when "TLB.IV" => return Maintenance_TLB_IV;
    end;
end;

// PTO-PROOF: {"id":"pto.scalar.maintenance","forms":"(?P<unit>[BDI]C|TLB)\\.(?P<scope>.*)","covers":true,"contracts":[],"summary":"records its operation and operand, and advances its own epoch; the TLB needs ring 0 and a well-formed operand"}
func MaintenanceFormIsExact(form: InstructionForm, unit: string, scope: string)
begin
    let start = Snapshot();
    RunForm(form);
    let actual = Snapshot();
    Restore(start);
    let operand = if scope == "IALL" then Zeros{64} else Operand(form, "SrcL");
    let allowed = unit != "TLB" || (_CurrentACR == 0 && (scope != "IA" || IsZero(operand[63:16])));
    let canonical = unit != "TLB" || operand == SignExtend{64}(operand[47:0]);
    if Issues(form, InSystemBody(), allowed) && Survives(if canonical then Fault_None else Fault_DataPage, operand) then
        case unit of
            when "BC" => _BundleCacheEpoch = _BundleCacheEpoch + 1;
            when "DC" => _DataCacheEpoch = _DataCacheEpoch + 1;
            when "IC" => _InstructionCacheEpoch = _InstructionCacheEpoch + 1;
            when "TLB" => _TLBEpoch = _TLBEpoch + 1;
        end;
        (_LastMaintenanceOperation, _LastMaintenanceOperand) = (MaintenanceOf(form.mnemonic), operand);
        Retire(form);
    end;
    AssertUnchanged(actual);
end;

// PTO-PROOF: {"id":"pto.scalar.request","forms":"BSE|BW[EIT]","covers":true,"contracts":[],"summary":"publishes its request and operand, and does not wait"}
func RequestFormIsExact(form: InstructionForm)
begin
    let start = Snapshot();
    RunForm(form);
    let actual = Snapshot();
    Restore(start);
    if Issues(form, InSystemBody(), TRUE) then
        case form.mnemonic of
            when "BSE" => _LastControlRequest = ExecutionControl_SendEvent;
            when "BWE" => _LastControlRequest = ExecutionControl_WaitEvent;
            when "BWI" => _LastControlRequest = ExecutionControl_WaitInterrupt;
            when "BWT" => _LastControlRequest = ExecutionControl_WaitTimeout;
        end;
        (_ControlRequestOperand, _ArchitectureRequestEpoch) = (Operand(form, "SrcL"), _ArchitectureRequestEpoch + 1);
        Retire(form);
    end;
    AssertUnchanged(actual);
end;

// PTO-PROOF: {"id":"pto.scalar.break","forms":"ASSERT|(C\\.)?EBREAK","covers":true,"contracts":[],"summary":"traps: a breakpoint with its immediate as the cause, and ASSERT if its source is zero"}
func BreakFormIsExact(form: InstructionForm)
begin
    let start = Snapshot();
    RunForm(form);
    let actual = Snapshot();
    Restore(start);
    if Issues(form, InSystemBody(), TRUE) then
        if form.mnemonic != "ASSERT" then
            TrapTo(HandlingRing(_CurrentACR), Fault_SoftwareBreakpoint, _PC, form.fields[[0]].value[23:0], _PC);
        elsif IsZero(Operand(form, "SrcL")) then
            TakeTrap(Fault_Assert, _PC);
        else
            Retire(form);
        end;
    end;
    AssertUnchanged(actual);
end;

// Bit 3 of a mask stands for instructions.
// PTO-PROOF: {"id":"pto.scalar.fence","forms":"FENCE\\.(I|(?P<data>D))","covers":true,"contracts":[],"bounds":["the model's log of memory events has room"],"summary":"ends the reservation, and records its masks or advances the instruction cache's epoch"}
func FenceFormIsExact(form: InstructionForm, data: boolean)
begin
    let start = Snapshot();
    RunMemoryForm(form, 1);
    let actual = Snapshot();
    Restore(start);
    ForgetNextLinks(1);
    if Issues(form, InSystemBody(), TRUE) then
        _ReservationValid = FALSE;
        if data then
            (_LastFencePredecessor, _LastFenceSuccessor) = (FieldBits(form, "PRED_IMM")[3:0], FieldBits(form, "SUCC_IMM")[3:0]);
            var event = AccessEvent{8}(MemoryEvent_Fence, Zeros{64}, Zeros{8}, Zeros{8}, FALSE, MemoryOrder_AcquireRelease);
            (event.fence_predecessor, event.fence_successor) = (_LastFencePredecessor, _LastFenceSuccessor);
            NoteEvent(event);
        end;
        if !data || _LastFencePredecessor[3] == '1' || _LastFenceSuccessor[3] == '1' then
            _InstructionCacheEpoch = _InstructionCacheEpoch + 1;
        end;
        Retire(form);
    end;
    AssertUnchanged(actual);
end;

// PTO-PROOF: {"id":"pto.scalar.local","forms":"LSRGET","covers":true,"contracts":[],"summary":"reads the block's address, its target if it has one, or its control word"}
func LocalFormIsExact(form: InstructionForm)
begin
    let start = Snapshot();
    RunForm(form);
    let actual = Snapshot();
    Restore(start);
    let number = UInt(FieldBits(form, "LSR_ID"));
    if Issues(form, InBlockBody() && (number IN {0, 2} || (number == 1 && BlockHasTarget())), TRUE) then
        Publish(form, "RegDst", if number == 0 then _BPC else if number == 1 then _BARG.bpcn else BlockControlWord());
        Retire(form);
    end;
    AssertUnchanged(actual);
end;

// Request 1 goes to ring 1 from the rings below it. Requests 0 and 2 go to ring 0 from any other.
// PTO-PROOF: {"id":"pto.scalar.service","forms":"ACRC","covers":true,"contracts":[],"summary":"marks the block's end and traps to its manager, to resume at the next word"}
func ServiceFormIsExact(form: InstructionForm)
begin
    let start = Snapshot();
    RunForm(form);
    let actual = Snapshot();
    Restore(start);
    let request = FieldBits(form, "RST_Type")[3:0];
    let manager = if UInt(request) == 1 then 1 else 0;
    if Issues(form, InSystemBody(), UInt(request) <= 2 && _CurrentACR > manager) then
        _SystemBlockTerminalPending = TRUE;
        TrapTo(manager, Fault_ServiceRequest, _PC, ZeroExtend{24}(request), NextAddress(form));
        (_ControlRequestOperand[3:0], _ArchitectureRequestEpoch) = (request, _ArchitectureRequestEpoch + 1);
    end;
    AssertUnchanged(actual);
end;

// What a handler may have edited must still describe a block, a ring and two even addresses.
readonly func CanResume(ring: AccessControlRing) => boolean
begin
    let control = RingRegister(ring, EBARG_CONTROL);
    return _TrapContexts[[ring]].valid && control[4] == '1' && IsZero(control[63:15]) && UInt(control[10:7]) IN {0..2, 5..8}
        && control[13:11] != '111' && control[6:5] != '10' && control[3:0] == RingRegister(ring, ECSTATE)[3:0]
        && RingRegister(ring, EBARG_BPC)[0] == '0' && RingRegister(ring, EBARG_TPC)[0] == '0';
end;

// Asserts that the state is the saved context, with the part that a handler can edit taken from its registers.
func AssertResumed(ring: AccessControlRing, saved: TrapContext)
begin
    let control = RingRegister(ring, EBARG_CONTROL);
    var expected = saved;
    (expected.tpc, expected.bpc) = (RingRegister(ring, EBARG_TPC), RingRegister(ring, EBARG_BPC));
    (expected.core_state, expected.return_address) = (RingRegister(ring, ECSTATE), RingRegister(ring, EBARG_RETURN));
    (expected.bundle_active, expected.bundle_body_active) = (control[5] == '1', control[6] == '1');
    (expected.source_acr, expected.barg) = (UInt(control[3:0]), _BARG);
    (expected.barg.taken, expected.barg.bpcn) = (control[14] == '1', RingRegister(ring, EBARG_TARGET));
    assert CodeOfKind(_BARG.block_type) == control[10:7] && CodeOfTransfer(_BARG.transfer_type) == control[13:11];
    for age = 0 to 3 do
        (expected.t_queue[[age]], expected.u_queue[[age]]) = (RingRegister(ring, EBARG_T + age), RingRegister(ring, EBARG_U + age));
    end;
    let now = Snapshot();
    _TrapContexts[[ring]] = expected;
    let promised = Snapshot();
    _TrapContexts[[ring]] = PresentContext(_PC);
    AssertUnchanged(promised);
    Restore(now);
end;

// A failure traps, but keeps the context that was to be restored.
// PTO-PROOF: {"id":"pto.scalar.resume","forms":"ACRE","covers":true,"contracts":[],"summary":"checks the saved context, ends the block, and only then restores and consumes the context"}
func ResumeFormIsExact(form: InstructionForm)
begin
    AssumeNoTileOperation();
    Split(_CurrentACR == 0);
    Split(_SystemBlockTerminalPending || !InSystemBody());
    Split(_BundleControlAttributes.trap_enabled);
    Split(TrapContextRecoverable(_CurrentACR));
    let (ring, start) = (_CurrentACR, Snapshot());
    let saved = _TrapContexts[[ring]];
    RunForm(form);
    let actual = Snapshot();
    if _LastFault == Fault_None then AssertResumed(ring, saved); end;
    Restore(start);
    let request = FieldBits(form, "RRA_Type")[3:0];
    if !Issues(form, InSystemBody(), UInt(request) <= 1) then
        AssertUnchanged(actual);
    elsif !Survives(if CanResume(ring) then Fault_None else Fault_ExecutionStateCheck, _PC) || !EndsBlock(_BundleSequentialPC) then
        if saved.valid then _TrapContexts[[ring]] = saved; end;
        AssertUnchanged(actual);
    else
        _TrapContexts[[ring]].valid = FALSE;
        SetRingRegister(ring, EBARG_CONTROL, RingRegister(ring, EBARG_CONTROL) AND NOT (Zeros{64} + 16));
        (_ControlRequestOperand[3:0], _ArchitectureRequestEpoch) = (request, _ArchitectureRequestEpoch + 1);
        AssertUnchanged(actual, _CurrentACR, _PC, _BPC, _SystemRegisters.core_state, _BundleArgument, _BundleArgumentKind,
            _CommitArgument, _BundleActive, _BundleBodyActive, _BundleCommitTargetSet, _BundleConditionSet,
            _SystemBlockTerminalPending, _BARG, _BundleSequentialPC, _FrameStackReturnTarget, _ReturnAddress, _BundleOperation,
            _BundleDimensions, _BundleDimensionPresent, _BundleScalarBindings, _BundleTileBindings, _BundleSharedBindings,
            _BundleZeroParticipationSeen, _BundleControlAttributes, _BundleDataAttributes, _BundleDataAttributesPresent,
            _BundleHint, _BundleFixedPointAttributes, _MemoryCopyTemplate, _FrameTemplate, _TQueue, _TQueueValid, _UQueue,
            _UQueueValid, _PredicateRegisters);
    end;
end;
