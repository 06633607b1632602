// The hardware queues. Each is a ring of entries in one of the model's slots, found by its address.

constant NO_SLOT = -1;

readonly func SlotOfQueue(address: Word) => integer
begin
    for slot = 0 to PTO_MODEL_GQM_QUEUE_SLOTS - 1 do
        if _GQMQueueValid[[slot]] && _GQMQueueAddress[[slot]] == address then return slot; end;
    end;
    return NO_SLOT;
end;

readonly func FreeQueueSlot() => integer
begin
    for slot = 0 to PTO_MODEL_GQM_QUEUE_SLOTS - 1 do
        if !_GQMQueueValid[[slot]] then return slot; end;
    end;
    return NO_SLOT;
end;

readonly func QueuesAreRings() => boolean
begin
    var holds = TRUE;
    for slot = 0 to PTO_MODEL_GQM_QUEUE_SLOTS - 1 do
        let capacity = _GQMQueueCapacity[[slot]];
        holds = holds && _GQMQueueCount[[slot]] <= capacity && _GQMQueueHead[[slot]] < Max(capacity, 1);
    end;
    return holds;
end;

readonly func IsSoundQueue(slot: integer) => boolean
begin
    return slot != NO_SLOT && !_GQMQueueCorrupt[[slot]];
end;

readonly func RoomInQueue(slot: integer) => integer
begin
    return _GQMQueueCapacity[[slot]] - _GQMQueueCount[[slot]];
end;

// The place so many entries after the head, where -1 is the one before it.
readonly func PlaceInQueue(slot: integer, distance: integer) => GQMQueueEntryIndex
begin
    let (place, capacity) = (_GQMQueueHead[[slot]] + distance, _GQMQueueCapacity[[slot]]);
    return (if place < 0 then capacity - 1 else if place >= capacity then place - capacity else place) as GQMQueueEntryIndex;
end;

pure func QueueStatus(status: integer {0..2}, value: integer) => Word
begin
    return status[1:0] :: Zeros{49} :: value[12:0];
end;

func NotifyIfAsked(form: InstructionForm, address: Word)
begin
    if FieldIsSet(form, "e") then (_GQMEventEpoch, _LastGQMEventAddress) = (_GQMEventEpoch + 1, address); end;
end;

func ManageQueue(form: InstructionForm, address: Word)
begin
    var slot = SlotOfQueue(address);
    let capacity = UInt(Operand(form, "SrcR")[9:0]);
    if FieldIsSet(form, "i") then
        if slot == NO_SLOT then slot = FreeQueueSlot(); end;
        (_GQMQueueValid[[slot]], _GQMQueueAddress[[slot]], _GQMQueueCapacity[[slot]]) = (TRUE, address, capacity);
        (_GQMQueueCount[[slot]], _GQMQueueHead[[slot]]) = (0, 0);
        (_GQMQueueSuspended[[slot]], _GQMQueueCorrupt[[slot]]) = (FALSE, FALSE);
    end;
    if !IsSoundQueue(slot) then
        Publish(form, "RegDst", QueueStatus(1, 0));
        return;
    end;
    NotifyIfAsked(form, address);
    if FieldIsSet(form, "s") || FieldIsSet(form, "r") then _GQMQueueSuspended[[slot]] = FieldIsSet(form, "s"); end;
    Publish(form, "RegDst", QueueStatus(0, if FieldIsSet(form, "i") then 8 * capacity else RoomInQueue(slot)));
end;

func PushOnQueue(form: InstructionForm, address: Word)
begin
    let slot = SlotOfQueue(address);
    if !IsSoundQueue(slot) then
        Publish(form, "RegDst", QueueStatus(2, 0));
    elsif _GQMQueueSuspended[[slot]] || RoomInQueue(slot) == 0 then
        Publish(form, "RegDst", QueueStatus(1, RoomInQueue(slot)));
    else
        let place = PlaceInQueue(slot, if FieldIsSet(form, "h") then -1 else _GQMQueueCount[[slot]]);
        if FieldIsSet(form, "h") then _GQMQueueHead[[slot]] = place; end;
        if !FieldIsSet(form, "r") then _GQMReleaseEpoch = _GQMReleaseEpoch + 1; end;
        _GQMQueueEntries[[slot]][[place]] = GQMQueueEntry {
            value = Operand(form, "SrcR"), release_epoch = if FieldIsSet(form, "r") then 0 else _GQMReleaseEpoch};
        _GQMQueueCount[[slot]] = (_GQMQueueCount[[slot]] + 1) as GQMQueueCapacity;
        NotifyIfAsked(form, address);
        Publish(form, "RegDst", QueueStatus(0, RoomInQueue(slot)));
    end;
end;

func PopFromQueue(form: InstructionForm, address: Word)
begin
    let slot = SlotOfQueue(address);
    var (data, status) = (Zeros{64}, QueueStatus(if IsSoundQueue(slot) then 1 else 2, 0));
    if IsSoundQueue(slot) && _GQMQueueCount[[slot]] > 0 then
        let (entry, left) = (_GQMQueueEntries[[slot]][[_GQMQueueHead[[slot]]]], _GQMQueueCount[[slot]] - 1);
        (_GQMQueueHead[[slot]], _GQMQueueCount[[slot]]) = (if left == 0 then 0 else PlaceInQueue(slot, 1), left as GQMQueueCapacity);
        if !FieldIsSet(form, "r") && entry.release_epoch != 0 then _LastGQMAcquireEpoch = entry.release_epoch; end;
        NotifyIfAsked(form, address);
        (data, status) = (entry.value, QueueStatus(0, left));
    end;
    Publish(form, "RegDst0", data);
    Publish(form, "RegDst1", status);
end;

// The model also keeps the last command's operands, which no page mentions.
// PTO-PROOF: {"id":"pto.command.queue","forms":"HL\\.Q(?P<action>MT|PUSH|POP)","covers":true,"contracts":[],"bounds":["a new queue finds one of the model's slots free"],"summary":"updates one queue and publishes its status, or only traps"}
func QueueFormIsExact(form: InstructionForm, action: string)
begin
    let address = Operand(form, "SrcL");
    Assume(QueuesAreRings());
    Assume(!FieldIsSet(form, "i") || SlotOfQueue(address) != NO_SLOT || FreeQueueSlot() != NO_SLOT);
    let start = Snapshot();
    RunForm(form);
    let actual = Snapshot();
    Restore(start);
    let ready = if action == "MT" && !FieldIsSet(form, "i") then SourceIsReady(FieldBits(form, "SrcL")[4:0]) else SourcesAreReady(form);
    if !CommandIssues(form, ready && !(FieldIsSet(form, "s") && FieldIsSet(form, "r")), TRUE) then
        AssertUnchanged(actual);
        return;
    end;
    case action of
        when "MT" => ManageQueue(form, address);
        when "PUSH" => PushOnQueue(form, address);
        when "POP" => PopFromQueue(form, address);
    end;
    Retire(form);
    AssertUnchanged(actual, _LastQueueLeft, _LastQueueRight, _LastQueueFlags);
end;
