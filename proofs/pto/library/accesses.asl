// A scalar access to memory: when it faults, what it reads and writes, and the event that it records.

// The reference profile maps each address to itself, and keeps the rings from 2 on to the first 3 KiB.
readonly func FaultOfAccess(address: Word, size: integer, alignment: integer {1, 2, 4, 8}) => FaultCode
begin
    if UInt(address) MOD alignment != 0 then return Fault_DataAlignment; end;
    let limit = if _CurrentACR >= 2 then 3072 else PTO_MODEL_MEMORY_BYTES;
    return if UInt(address) + size > limit then Fault_DataPage else Fault_None;
end;

// Traps, unless the access is allowed.
func MayAccess(address: Word, size: integer {1, 2, 4, 8}) => boolean
begin
    return Survives(FaultOfAccess(address, size, size), address);
end;

readonly func BytesAt{N}(address: Word) => bits(N)
begin
    var value: bits(N);
    for n = 0 to N DIV 8 - 1 do value[8 * n +: 8] = _Memory[[UInt(address + n)]]; end;
    return value;
end;

pure func ReservedLine(address: Word) => integer
begin
    return UInt(address) DIVRM 64;
end;

// A write to any byte of the reserved line ends the reservation.
func NoteWrite(address: Word, size: integer)
begin
    let line = ReservedLine(_ReservationAddress);
    if ReservedLine(address) <= line && line <= (UInt(address) + size - 1) DIVRM 64 then _ReservationValid = FALSE; end;
end;

func WriteBytes{N}(address: Word, value: bits(N))
begin
    for n = 0 to N DIV 8 - 1 do _Memory[[UInt(address + n)]] = value[8 * n +: 8]; end;
    NoteWrite(address, N DIV 8);
end;

// The model captures a few events for its own tests, and fails an assertion when it has no room for more.
func AssumeRoomForEvents(count: integer {1..2})
begin
    Assume(!_MemoryEventCaptureEnabled || _MemoryEventCount + count < PTO_MODEL_MEMORY_EVENTS);
    for n = 0 to PTO_MODEL_MEMORY_EVENTS - 1 do
        Assume(!_MemoryEventCaptureEnabled || n >= _MemoryEventCount || _MemoryEvents[[n]].coherence_rank <= _MemoryEventCount);
    end;
end;

// Which write a read saw, and a write's rank, belong to the memory model and not to the instruction.
func ForgetEventLinks(first: integer, count: integer {1..2})
begin
    for n = 0 to count - 1 do
        if _MemoryEventCaptureEnabled then
            (_MemoryEvents[[first + n]].read_from, _MemoryEvents[[first + n]].coherence_rank) = (0, 0);
        end;
    end;
end;

// For a word that records at most so many events. Their links are forgotten, here and by `ForgetNextLinks`.
func RunMemoryForm(form: InstructionForm, events: integer {1..2})
begin
    AssumeRoomForEvents(events);
    let first = _MemoryEventCount;
    RunForm(form);
    ForgetEventLinks(first, events);
end;

func ForgetNextLinks(events: integer {1..2})
begin
    ForgetEventLinks(_MemoryEventCount, events);
end;

func NoteEvent(event: MemoryEvent)
begin
    if _MemoryEventCaptureEnabled then
        _MemoryEvents[[_MemoryEventCount]] = event;
        _MemoryEventCount = (_MemoryEventCount + 1) as integer {0..PTO_MODEL_MEMORY_EVENTS};
    end;
end;

readonly func AccessEvent{N}(kind: MemoryEventKind, address: Word, read: bits(N), written: bits(N), wrote: boolean,
                             order: MemoryOrder) => MemoryEvent
begin
    return MemoryEvent {
        kind = kind, agent = _CurrentMemoryAgent, address = address, size_bytes = (N DIV 8) as integer {1, 2, 4, 8},
        read_value = ZeroExtend{64}(read), write_value = ZeroExtend{64}(written), write_performed = wrote,
        order = order, read_from = 0, coherence_rank = 0, fence_predecessor = '0000', fence_successor = '0000'
    };
end;

func Loaded{N}(address: Word, order: MemoryOrder) => bits(N)
begin
    let value = BytesAt{N}(address);
    NoteEvent(AccessEvent{N}(MemoryEvent_Load, address, value, Zeros{N}, FALSE, order));
    return value;
end;

func StoreBytes{N}(address: Word, value: bits(N), order: MemoryOrder)
begin
    WriteBytes{N}(address, value);
    NoteEvent(AccessEvent{N}(MemoryEvent_Store, address, Zeros{N}, value, TRUE, order));
end;

// A mnemonic gives the size as a byte, a halfword, a word or a doubleword.
pure func BytesOfLetter(letter: string) => integer {1, 2, 4, 8}
begin
    case letter of
        when "B" => return 1;
        when "H" => return 2;
        when "W" => return 4;
        when "D" => return 8;
    end;
end;

pure func NameOfAtomic(operation: AtomicOperation) => string
begin
    case operation of
        when Atomic_SWAP => return "SWAP";
        when Atomic_ADD => return "ADD";
        when Atomic_AND => return "AND";
        when Atomic_OR => return "OR";
        when Atomic_XOR => return "XOR";
        when Atomic_SMIN => return "SMIN";
        when Atomic_SMAX => return "SMAX";
        when Atomic_UMIN => return "UMIN";
        when Atomic_UMAX => return "UMAX";
    end;
end;

// PTO-CONTRACT: {"id":"pto.atomic.value","function":"AtomicValueSized","contracts":[],"summary":"An atomic operation works at the width of its access"}
func AtomicWorksAtItsWidth(operation: AtomicOperation, old: Word, operand: Word, size: integer {1, 2, 4, 8})
begin
    Split(operation);
    Split(size);
    let new = AtomicValueSized(operation, old, operand, size);
    assert new == ZeroExtend{64}(Operated{8 * size}(NameOfAtomic(operation), old[0 +: 8 * size], operand[0 +: 8 * size]));
end;
