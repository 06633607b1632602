// The commands that write many bytes. Each is checked at one byte, `probe`, which may be any.

// Asserts what the word left at the probe, and then takes all of its memory for the promised one.
func AssertWroteRange(memory: MemoryBytes, probe: ModelAddress, first: Word, size: integer, value: Byte)
begin
    let inside = UInt(first) <= probe && probe < UInt(first) + size;
    assert memory[[probe]] == (if inside then value else _Memory[[probe]]);
    _Memory = memory;
    if size > 0 then NoteWrite(first, size); end;
end;

readonly func CopiedByte(probe: ModelAddress, destination: Word, source: Word) => Byte
begin
    let index = (probe - UInt(destination)) + UInt(source);
    return if 0 <= index && index < PTO_MODEL_MEMORY_BYTES then _Memory[[index]] else Zeros{8};
end;

// PTO-PROOF: {"id":"pto.scalar.copy","forms":"DMA","covers":true,"contracts":[],"bounds":["the model does not log memory events"],"summary":"copies 64 bytes as they were before the copy, or only traps"}
func CopyFormIsExact(form: InstructionForm, probe: ModelAddress)
begin
    Assume(!_MemoryEventCaptureEnabled);
    let start = Snapshot();
    RunForm(form);
    let (actual, memory) = (Snapshot(), _Memory);
    Restore(start);
    let (source, destination) = (Operand(form, "SrcL"), Operand(form, "SrcR"));
    if Issues(form) && Survives(FaultOfAccess(source, 64, 1), source) && Survives(FaultOfAccess(destination, 64, 1), destination) then
        AssertWroteRange(memory, probe, destination, 64, CopiedByte(probe, destination, source));
        Retire(form);
    else
        AssertWroteRange(memory, probe, destination, 0, Zeros{8});
    end;
    AssertUnchanged(actual);
end;

// PTO-PROOF: {"id":"pto.command.fill","forms":"MSET","covers":true,"contracts":[],"summary":"fills at most 63 bytes, or only traps"}
func FillFormIsExact(form: InstructionForm, probe: ModelAddress)
begin
    let start = Snapshot();
    RunForm(form);
    let (actual, memory) = (Snapshot(), _Memory);
    Restore(start);
    let (destination, length) = (Operand(form, "RegSrc0"), Operand(form, "RegSrc2"));
    let absolute = RegisterField(form, "RegSrc0") <= 23 && RegisterField(form, "RegSrc1") <= 23 && RegisterField(form, "RegSrc2") <= 23;
    if CommandIssues(form, absolute && UInt(length) <= 63, TRUE)
            && (IsZero(length) || Survives(FaultOfAccess(destination, UInt(length), 1), destination)) then
        AssertWroteRange(memory, probe, destination, UInt(length), Operand(form, "RegSrc1")[7:0]);
        (_LastMemoryCommandAddress, _LastMemoryCommandSize) = (destination, length);
        Retire(form);
    else
        AssertWroteRange(memory, probe, destination, 0, Zeros{8});
    end;
    AssertUnchanged(actual);
end;

readonly func IsCopy(destination: Word, source: Word, length: Word) => boolean
begin
    let (lower, upper) = (Min(UInt(destination), UInt(source)), Max(UInt(destination), UInt(source)));
    return IsZero(length) || (lower + UInt(length) <= upper && upper + UInt(length) < 2 ^ 64);
end;

// PTO-PROOF: {"id":"pto.command.refused","forms":"MCOPY","covers":true,"contracts":[],"bounds":["no copy is under way, and the word's registers or ranges are illegal"],"summary":"only traps if a register is not absolute, or its ranges wrap or overlap"}
func IllegalCopyOnlyTraps(form: InstructionForm)
begin
    _MemoryCopyTemplate.active = FALSE;
    let is_absolute = CommandFormOperandsLegal(form.word, form.index as integer {0..PTO_COMMAND_FORM_COUNT - 1});
    Split(is_absolute);
    if is_absolute then
        // The specification's own tests, as cases, keep the copy's loop out of the encoding.
        let destination = ReadGPR(RegisterField(form, "RegSrc0") as GPRIndex);
        let source = ReadGPR(RegisterField(form, "RegSrc1") as GPRIndex);
        let length = ReadGPR(RegisterField(form, "RegSrc2") as GPRIndex);
        Split(MemoryRangeWraps(destination, length));
        Split(MemoryRangeWraps(source, length));
        Split(MemoryCopyRangesOverlap(destination, source, length));
        let refused = MemoryRangeWraps(destination, length) || MemoryRangeWraps(source, length)
            || MemoryCopyRangesOverlap(destination, source, length);
        assert refused == !IsCopy(destination, source, length);
        Assume(refused);
    end;
    let start = Snapshot();
    RunForm(form);
    let actual = Snapshot();
    Restore(start);
    assert !CommandIssues(form, FALSE, TRUE);
    AssertUnchanged(actual);
end;

// PTO-PROOF: {"id":"pto.copy.step","instructions":["MCOPY"],"requirements":["PTO-MCOPY-RESTART-001"],"contracts":["pto.natural"],"bounds":["one step of the copy","the model's log of memory events has room"],"summary":"A step of MCOPY moves the next 8, 4, 2 or 1 bytes and advances, or only traps"}
func CopyIsOneStep()
begin
    let copy = _MemoryCopyTemplate;
    let left = UInt(copy.length - copy.progress);
    Assume(left > 0);
    let size = MemoryCopyStepSize(copy.length - copy.progress);
    assert size == (if left >= 8 then 8 else if left >= 4 then 4 else if left >= 2 then 2 else 1);
    Split(size);
    AssumeRoomForEvents(2);
    let (start, events) = (Snapshot(), _MemoryEventCount);
    ExecuteMemoryCopyStep();
    ForgetEventLinks(events, 2);
    let actual = Snapshot();
    Restore(start);
    ForgetNextLinks(2);
    let (source, destination) = (copy.source + copy.progress, copy.destination + copy.progress);
    if Survives(FaultOfAccess(source, size, 1), source) && Survives(FaultOfAccess(destination, size, 1), destination) then
        StoreBytes{8 * size}(destination, Loaded{8 * size}(source, MemoryOrder_Relaxed), MemoryOrder_Relaxed);
        _MemoryCopyTemplate.progress = copy.progress + size;
    end;
    AssertUnchanged(actual);
end;

// Fifteen bytes take one step of each size.
// PTO-PROOF: {"id":"pto.copy.whole","instructions":["MCOPY"],"requirements":["PTO-MCOPY-RESTART-001"],"contracts":[],"bounds":["0 or 15 bytes between fixed addresses, in ring 0","the model does not log memory events"],"summary":"MCOPY copies each byte once and ends, whether it starts afresh or goes on after a fault"}
func CopyRunsToItsEnd(is_empty: boolean, resumes: boolean, probe: ModelAddress)
begin
    Split(is_empty);
    Split(resumes);
    (_MemoryEventCaptureEnabled, _LastFault, _CurrentACR, _PC) = (FALSE, Fault_None, 0, 0x1000[63:0]);
    let (destination, source, length) = (0x203[63:0], 0x41[63:0], if is_empty then 0 else 15);
    let done = if resumes then Min(length, 8) else 0;
    _MemoryCopyTemplate.active = resumes;
    if resumes then
        (_MemoryCopyTemplate.destination, _MemoryCopyTemplate.source, _MemoryCopyTemplate.length) = (destination, source, length[63:0]);
        (_MemoryCopyTemplate.instruction_pc, _MemoryCopyTemplate.progress) = (_PC, done[63:0]);
    end;
    let (before, old, copied) = (Snapshot(), _Memory[[probe]], CopiedByte(probe, destination, source));
    // A copy that goes on takes nothing from its registers.
    if resumes then
        ExecuteMemoryCopyTemplate(ARBITRARY: Word, ARBITRARY: Word, ARBITRARY: Word);
    else
        ExecuteMemoryCopyTemplate(destination, source, length[63:0]);
    end;
    assert _Memory[[probe]] == (if (probe - UInt(destination)) IN {done..length - 1} then copied else old);
    assert !_MemoryCopyTemplate.active && _LastMemoryCommandAddress == destination && UInt(_LastMemoryCommandSize) == length;
    AssertUnchanged(before, _Memory, _MemoryCopyTemplate, _LastMemoryCommandAddress, _LastMemoryCommandSize, _ReservationValid);
end;
