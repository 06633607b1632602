// The commands that save and restore a ring of registers, one restartable access at a time.
//
// A template records such a command while it is under way. The proofs of the words show that each starts or
// resumes the right template, and those of the steps what a template then does.

constant STACK_POINTER = '00010';

// The registers R2 to R23 form a ring.
pure func RingLength(first: integer, last: integer) => integer
begin
    return (if last >= first then last - first else (last - first) + 22) + 1;
end;

pure func InRing(first: integer, ordinal: integer) => bits(5)
begin
    return (if first + ordinal > 23 then (first + ordinal) - 22 else first + ordinal)[4:0];
end;

readonly func IsUnderWay(frame: FrameTemplateState) => boolean
begin
    return frame.active && frame.begin_reg IN {2..23} && frame.end_reg IN {2..23}
        && frame.register_count == RingLength(frame.begin_reg, frame.end_reg) && frame.progress < frame.register_count;
end;

readonly func NextSlot() => Word
begin
    return _FrameTemplate.caller_sp - 8 * (_FrameTemplate.progress + 1);
end;

func Advance()
begin
    _FrameTemplate.progress = (_FrameTemplate.progress + 1) as FrameRegisterCount;
end;

// PTO-PROOF: {"id":"pto.frame.store","instructions":["FENTRY"],"requirements":["PTO-FENTRY-RESTARTABLE-FRAME-001"],"contracts":["pto.natural"],"bounds":["one step of the template","the model's log of memory events has room"],"summary":"A step of FENTRY stores the next saved value in the next slot down and advances, or only traps"}
func FrameStoreIsOneStep()
begin
    Assume(IsUnderWay(_FrameTemplate));
    AssumeRoomForEvents(1);
    let (start, events) = (Snapshot(), _MemoryEventCount);
    ExecuteFrameStoreStep();
    ForgetEventLinks(events, 1);
    let actual = Snapshot();
    Restore(start);
    ForgetNextLinks(1);
    if MayAccess(NextSlot(), 8) then
        StoreBytes{64}(NextSlot(), _FrameTemplate.source_values[[_FrameTemplate.progress]], MemoryOrder_Relaxed);
        Advance();
    end;
    AssertUnchanged(actual);
end;

// PTO-PROOF: {"id":"pto.frame.load","instructions":["FEXIT","FRET.RA","FRET.STK"],"requirements":["PTO-FEXIT-RESTARTABLE-FRAME-001","PTO-FRET-RA-RESTARTABLE-FRAME-001","PTO-FRET-STK-RESTARTABLE-FRAME-001"],"contracts":["pto.natural"],"bounds":["one step of the template","the model's log of memory events has room"],"summary":"A step of an exit loads the next register from the next slot down and advances, or only traps; FRET.STK's first is its target"}
func FrameLoadIsOneStep()
begin
    Assume(IsUnderWay(_FrameTemplate));
    AssumeRoomForEvents(1);
    let (start, events) = (Snapshot(), _MemoryEventCount);
    ExecuteFrameLoadStep();
    ForgetEventLinks(events, 1);
    let actual = Snapshot();
    Restore(start);
    ForgetNextLinks(1);
    let is_target = _FrameTemplate.kind == FrameTemplate_ReturnStack && _FrameTemplate.progress == 0;
    if MayAccess(NextSlot(), 8) then
        let (value, register) = (BytesAt{64}(NextSlot()), InRing(_FrameTemplate.begin_reg, _FrameTemplate.progress));
        if Survives(if is_target && value[0] == '1' then Fault_InstructionPC else Fault_None, value) then
            DeliverResult(register, Loaded{64}(NextSlot(), MemoryOrder_Relaxed));
            if is_target then (_FrameTemplate.return_target, _FrameTemplate.return_target_valid) = (value, TRUE); end;
            if register == RETURN_REGISTER then _ReturnAddress = value; end;
            Advance();
        end;
    end;
    AssertUnchanged(actual);
end;

pure func FrameKindOf(mnemonic: string) => FrameTemplateKind
begin
    case mnemonic of
        when "FENTRY" => return FrameTemplate_Entry;
        when "FEXIT" => return FrameTemplate_Exit;
        when "FRET.RA" => return FrameTemplate_ReturnAddress;
        when "FRET.STK" => return FrameTemplate_ReturnStack;
    end;
end;

// FRET.RA takes the retained return address, and not the register: see `pto.finding.stale-return`.
// PTO-PROOF: {"id":"pto.frame.start","instructions":["FENTRY","FEXIT","FRET.RA","FRET.STK"],"requirements":["PTO-FENTRY-RESTARTABLE-FRAME-001","PTO-FEXIT-RESTARTABLE-FRAME-001","PTO-FRET-RA-RESTARTABLE-FRAME-001","PTO-FRET-STK-RESTARTABLE-FRAME-001"],"contracts":[],"summary":"A legal frame records its ring, size, stack pointer and sources or target, and any other only traps"}
func FrameIsStartedExactly(kind: FrameTemplateKind, first: Reg5Selector, last: Reg5Selector, size: Word)
begin
    Split(kind);
    let start = Snapshot();
    let started = StartFrameTemplate(kind, first, last, size);
    let actual = Snapshot();
    Restore(start);
    let (count, enters, returns) = (RingLength(first, last), kind == FrameTemplate_Entry, kind == FrameTemplate_ReturnAddress);
    let legal = first IN {2..23} && last IN {2..23} && (kind == FrameTemplate_ReturnStack ==> first == 10)
        && UInt(size) MOD 8 == 0 && UInt(size) >= 8 * count;
    let odd = returns && _ReturnAddress[0] == '1';
    assert started == (legal && !odd);
    if Survives(if legal then Fault_None else Fault_IllegalInstruction, _PC) then
        var values = _FrameTemplate.source_values;
        for n = 0 to if enters then 21 else -1 do
            values[[n]] = if n < count then SourceValue(InRing(first, n)) else Zeros{64};
        end;
        _FrameTemplate = FrameTemplateState {
            active = !odd, kind = kind, instruction_pc = _PC, begin_reg = first, end_reg = last,
            register_count = count as FrameRegisterCount, frame_size = size, stack_adjusted = FALSE, progress = 0,
            caller_sp = SourceValue(STACK_POINTER) + (if enters then Zeros{64} else size), source_values = values,
            return_target = if returns then _ReturnAddress else Zeros{64}, return_target_valid = returns
        };
        if odd then TakeTrap(Fault_InstructionPC, _ReturnAddress); end;
    end;
    AssertUnchanged(actual);
end;

// The model counts at most 16 frames.
func FinishFrame(form: InstructionForm, kind: FrameTemplateKind)
begin
    let frame = _FrameTemplate;
    (_LastFrameBegin, _LastFrameEnd, _LastFrameSize) = (frame.begin_reg, frame.end_reg, frame.frame_size);
    _FrameTemplate.active = FALSE;
    let depth = if kind == FrameTemplate_Entry then Min(_FrameDepth + 1, PTO_MODEL_MEMORY_EVENTS) else Max(_FrameDepth - 1, 0);
    _FrameDepth = depth as integer {0..PTO_MODEL_MEMORY_EVENTS};
    if kind IN {FrameTemplate_Entry, FrameTemplate_Exit} then Retire(form); else _PC = frame.return_target; end;
end;

// PTO-PROOF: {"id":"pto.command.bad-frame","forms":"FENTRY|FEXIT|FRET\\.(RA|STK)","covers":true,"contracts":[],"bounds":["no frame is under way, and the word's ring or size is illegal"],"summary":"only traps if its frame cannot start"}
func IllegalFrameOnlyTraps(form: InstructionForm)
begin
    let (first, last) = (UInt(form.fields[[0]].value[4:0]), UInt(form.fields[[1]].value[4:0]));
    let size = CommandDecodedWord(form.word, form.index as integer {0..PTO_COMMAND_FORM_COUNT - 1}, CommandField_uimm);
    assert size == ImmediateOf(form);
    let legal = FrameTemplateOperandsLegal(FrameKindOf(form.mnemonic), first, last, size);
    Split(legal);
    Assume(!legal);
    _FrameTemplate.active = FALSE;
    let start = Snapshot();
    RunForm(form);
    let actual = Snapshot();
    Restore(start);
    assert !CommandIssues(form, FALSE, TRUE);
    AssertUnchanged(actual);
end;

// The step is the specification's own, which the first two proofs hold to the words.
// PTO-PROOF: {"id":"pto.command.last-step","forms":"FENTRY|FEXIT|FRET\\.(RA|STK)","covers":true,"contracts":["pto.natural"],"bounds":["its own frame is under way, with one step left that does not fault","the model does not log memory events"],"summary":"resumes its template, moves the stack pointer only once, and finishes"}
func FrameIsFinishedExactly(form: InstructionForm, only: boolean)
begin
    Split(only);
    let kind = FrameKindOf(form.mnemonic);
    let count = if only then 1 else 22;
    (_FrameTemplate.active, _FrameTemplate.kind, _FrameTemplate.instruction_pc) = (TRUE, kind, _PC);
    (_FrameTemplate.register_count, _FrameTemplate.progress) = (count, (count - 1) as FrameRegisterCount);
    _MemoryEventCaptureEnabled = FALSE;
    Assume(IsUnderWay(_FrameTemplate) && _FrameTemplate.return_target_valid);
    let slot = FrameSlotAddress(_FrameTemplate.caller_sp, (count - 1) as FrameRegisterOrdinal);
    let probe = ProbeDataAccess(slot, 8, 8, kind == FrameTemplate_Entry);
    Split(probe.fault);
    Assume(probe.fault == Fault_None);
    let odd = only && kind == FrameTemplate_ReturnStack && LoadTranslatedUnsigned(probe.translated_address, 8)[0] == '1';
    Split(odd);
    Assume(!odd);
    let start = Snapshot();
    RunForm(form);
    let actual = Snapshot();
    Restore(start);
    if CommandIssues(form, TRUE, TRUE) then
        let frame = _FrameTemplate;
        if !frame.stack_adjusted then
            DeliverResult(STACK_POINTER, frame.caller_sp - (if kind == FrameTemplate_Entry then frame.frame_size else Zeros{64}));
            _FrameTemplate.stack_adjusted = TRUE;
        end;
        if kind == FrameTemplate_Entry then ExecuteFrameStoreStep(); else ExecuteFrameLoadStep(); end;
        FinishFrame(form, kind);
    end;
    AssertUnchanged(actual);
end;
