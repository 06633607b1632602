// Atomic accesses, reservations, and the copy of 64 bytes.

pure func OrderOf(form: InstructionForm) => MemoryOrder
begin
    if FieldIsSet(form, "aq") then
        return if FieldIsSet(form, "rl") then MemoryOrder_AcquireRelease else MemoryOrder_Acquire;
    end;
    return if FieldIsSet(form, "rl") then MemoryOrder_Release else MemoryOrder_Relaxed;
end;

// A word comes back with its sign, and a byte or a halfword without.
pure func AsOldValue{N}(value: bits(N)) => Word
begin
    return if N == 32 then SignExtend{64}(value) else ZeroExtend{64}(value);
end;

func Exchange{N}(form: InstructionForm, address: Word, new: bits(N), writes: boolean)
begin
    let old = BytesAt{N}(address);
    if writes then WriteBytes{N}(address, new); end;
    NoteEvent(AccessEvent{N}(MemoryEvent_Atomic, address, old, new, writes, OrderOf(form)));
    if HasField(form, "RegDst") then Publish(form, "RegDst", AsOldValue{N}(old)); end;
    Retire(form);
end;

func AssertUpdates(form: InstructionForm, operation: string, size: integer {1, 2, 4, 8})
begin
    let start = Snapshot();
    RunMemoryForm(form, 1);
    let actual = Snapshot();
    Restore(start);
    ForgetNextLinks(1);
    if Issues(form) && MayAccess(Operand(form, "SrcL"), size) then
        let (address, operand) = (Operand(form, "SrcL"), Operand(form, "SrcR")[0 +: 8 * size]);
        let old = BytesAt{8 * size}(address);
        if operation == "CAS" then
            Exchange{8 * size}(form, address, Operand(form, "SrcD")[0 +: 8 * size], old == operand);
        else
            Exchange{8 * size}(form, address, Operated{8 * size}(operation, old, operand), TRUE);
        end;
    end;
    AssertUnchanged(actual);
end;

// PTO-PROOF: {"id":"pto.scalar.atomic","forms":"[LS](?P<letter>[WD])\\.(?P<operation>ADD|AND|X?OR|[SU]M(IN|AX))","covers":true,"contracts":["pto.atomic.value"],"bounds":["the model's log of memory events has room"],"summary":"combines memory with its operand in one event, or only traps"}
func AtomicFormIsExact(form: InstructionForm, letter: string, operation: string)
begin
    AssertUpdates(form, operation, BytesOfLetter(letter));
end;

// PTO-PROOF: {"id":"pto.scalar.swap","forms":"(HL\\.)?(?P<operation>SWAP|CAS)(?P<letter>[BHWD])","covers":true,"contracts":[],"bounds":["the model's log of memory events has room"],"summary":"publishes the old value and stores the new, for CAS only if the old is as expected; or only traps"}
func SwapFormIsExact(form: InstructionForm, operation: string, letter: string)
begin
    AssertUpdates(form, operation, BytesOfLetter(letter));
end;

// PTO-PROOF: {"id":"pto.scalar.reserve","forms":"LR\\.(?P<letter>[BHWD])","covers":true,"contracts":[],"bounds":["the model's log of memory events has room"],"summary":"loads, and reserves the address; or only traps"}
func ReserveFormIsExact(form: InstructionForm, letter: string)
begin
    let size = BytesOfLetter(letter);
    let start = Snapshot();
    RunMemoryForm(form, 1);
    let actual = Snapshot();
    Restore(start);
    ForgetNextLinks(1);
    if Issues(form) && MayAccess(Operand(form, "SrcL"), size) then
        (_ReservationValid, _ReservationAddress, _ReservationSize) = (TRUE, Operand(form, "SrcL"), size);
        Publish(form, "RegDst", AsOldValue{8 * size}(Loaded{8 * size}(_ReservationAddress, OrderOf(form))));
        Retire(form);
    end;
    AssertUnchanged(actual);
end;

// PTO-PROOF: {"id":"pto.scalar.conditional","forms":"SC\\.(?P<letter>[BHWD])","covers":true,"contracts":[],"bounds":["the model's log of memory events has room"],"summary":"ends the reservation, and stores only if that was of the same line; a miss cannot fault"}
func ConditionalFormIsExact(form: InstructionForm, letter: string)
begin
    let size = BytesOfLetter(letter);
    let start = Snapshot();
    RunMemoryForm(form, 1);
    let actual = Snapshot();
    Restore(start);
    ForgetNextLinks(1);
    if Issues(form) then
        let address = Operand(form, "SrcR");
        let misses = !_ReservationValid || ReservedLine(address) != ReservedLine(_ReservationAddress);
        _ReservationValid = FALSE;
        if misses || MayAccess(address, size) then
            if !misses then StoreBytes{8 * size}(address, Operand(form, "SrcL")[0 +: 8 * size], OrderOf(form)); end;
            Publish(form, "RegDst", AsBit(misses));
            Retire(form);
        end;
    end;
    AssertUnchanged(actual);
end;
