// All that a trap does: the context that it saves, the record of its cause, and where it goes.

pure func TrapNumberOf(fault: FaultCode) => integer
begin
    case fault of
        when Fault_None, Fault_ExecutionStateCheck => return 0;
        when Fault_IllegalInstruction => return 4;
        when Fault_BundleControl, Fault_BundlePostCommit, Fault_TileLegality, Fault_TileAllocation => return 5;
        when Fault_ServiceRequest => return 6;
        when Fault_InstructionPC => return 32;
        when Fault_InstructionPage => return 33;
        when Fault_DataAlignment => return 34;
        when Fault_DataPage => return 35;
        when Fault_HardwareBreakpoint => return 49;
        when Fault_SoftwareBreakpoint => return 50;
        when Fault_HardwareWatchpoint => return 51;
        when Fault_Assert => return 52;
    end;
end;

pure func CodeOfKind(kind: BundleKind) => bits(4)
begin
    case kind of
        when BundleKind_Standard => return '0000';
        when BundleKind_Floating => return '0001';
        when BundleKind_System => return '0010';
        when BundleKind_TileElement => return '0101';
        when BundleKind_TileMemory => return '0110';
        when BundleKind_TileMatrix => return '0111';
        when BundleKind_FrameTemplate => return '1000';
    end;
end;

pure func CodeOfTransfer(transfer: BundleTransfer) => bits(3)
begin
    case transfer of
        when BundleTransfer_Fallthrough => return '000';
        when BundleTransfer_Direct => return '001';
        when BundleTransfer_Conditional => return '010';
        when BundleTransfer_Call => return '011';
        when BundleTransfer_Return => return '100';
        when BundleTransfer_Indirect => return '101';
        when BundleTransfer_IndirectCall => return '110';
    end;
end;

readonly func PresentContext(restart: Word) => TrapContext
begin
    return TrapContext {
        valid = TRUE, source_acr = _CurrentACR, tpc = restart, bpc = _BPC, core_state = _SystemRegisters.core_state,
        bundle_argument = _BundleArgument, bundle_argument_kind = _BundleArgumentKind, commit_argument = _CommitArgument,
        bundle_active = _BundleActive, bundle_body_active = _BundleBodyActive,
        bundle_commit_target_set = _BundleCommitTargetSet, bundle_condition_set = _BundleConditionSet,
        system_block_terminal_pending = _SystemBlockTerminalPending, barg = _BARG,
        bundle_sequential_pc = _BundleSequentialPC, frame_stack_return_target = _FrameStackReturnTarget,
        return_address = _ReturnAddress, bundle_operation = _BundleOperation, bundle_dimensions = _BundleDimensions,
        bundle_dimension_present = _BundleDimensionPresent, bundle_scalar_bindings = _BundleScalarBindings,
        bundle_tile_bindings = _BundleTileBindings, bundle_shared_bindings = _BundleSharedBindings,
        bundle_zero_participation_seen = _BundleZeroParticipationSeen,
        bundle_control_attributes = _BundleControlAttributes, bundle_data_attributes = _BundleDataAttributes,
        bundle_data_attributes_present = _BundleDataAttributesPresent, bundle_hint = _BundleHint,
        bundle_fixed_point_attributes = _BundleFixedPointAttributes, memory_copy_template = _MemoryCopyTemplate,
        frame_template = _FrameTemplate, t_queue = _TQueue, t_queue_valid = _TQueueValid, u_queue = _UQueue,
        u_queue_valid = _UQueueValid, predicates = _PredicateRegisters
    };
end;

// A ring's own system registers, by their low twelve address bits.
constant ECSTATE = 0xf00;
constant EVBASE = 0xf01;
constant EBARG_CONTROL = 0xf40;
constant EBARG_BPC = 0xf41;
constant EBARG_TARGET = 0xf42;
constant EBARG_TPC = 0xf43;
constant EBARG_RETURN = 0xf44;
constant EBARG_T = 0xf45;
constant EBARG_U = 0xf49;
constant EBARG_LOOP = 0xf4d;

readonly func RingRegister(ring: AccessControlRing, number: integer {0..4095}) => Word
begin
    return _ExtendedSystemRegisters[[4096 * ring + number]];
end;

func SetRingRegister(ring: AccessControlRing, number: integer {0..4095}, value: Word)
begin
    _ExtendedSystemRegisters[[4096 * ring + number]] = value;
end;

// The part of the context that a handler can read and edit.
func ShowContext(handler: AccessControlRing, restart: Word)
begin
    let (ring, in_body) = (_CurrentACR[3:0], FlagBit(_BundleBodyActive));
    SetRingRegister(handler, ECSTATE, _SystemRegisters.core_state[63:5] :: in_body :: ring);
    SetRingRegister(handler, EBARG_CONTROL, ZeroExtend{64}(FlagBit(_BARG.taken) :: CodeOfTransfer(_BARG.transfer_type)
        :: CodeOfKind(_BARG.block_type) :: in_body :: FlagBit(_BundleActive) :: '1' :: ring));
    SetRingRegister(handler, EBARG_BPC, _BPC);
    SetRingRegister(handler, EBARG_TARGET, _BARG.bpcn);
    SetRingRegister(handler, EBARG_TPC, restart);
    SetRingRegister(handler, EBARG_RETURN, _ReturnAddress);
    for age = 0 to 3 do
        SetRingRegister(handler, EBARG_T + age, _TQueue[[age]]);
        SetRingRegister(handler, EBARG_U + age, _UQueue[[age]]);
    end;
    SetRingRegister(handler, EBARG_LOOP, Zeros{64});
    SetRingRegister(handler, EBARG_LOOP + 1, Zeros{64});
end;

// A handler without a vector is entered at the fault's address.
func TrapTo(handler: AccessControlRing, fault: FaultCode, address: Word, cause: bits(24), restart: Word)
begin
    _TrapContexts[[handler]] = PresentContext(restart);
    ShowContext(handler, restart);
    (_LastFault, _FaultAddress) = (fault, address);
    (_ACRTrapAsynchronous[[handler]], _ACRTrapArgumentValid[[handler]]) = (FALSE, TRUE);
    (_ACRTrapNumber[[handler]], _ACRTrapCause[[handler]]) = (TrapNumberOf(fault)[5:0], cause);
    _ACRTrapArgument0[[handler]] = address;
    (_CurrentACR, _SystemRegisters.core_state[3:0]) = (handler, handler[3:0]);
    _PC = if IsZero(RingRegister(handler, EVBASE)) then address else RingRegister(handler, EVBASE);
end;

func TakeTrap(fault: FaultCode, address: Word)
begin
    TrapTo(HandlingRing(_CurrentACR), fault, address, Zeros{24}, _PC);
end;
