// What is true of the queues and the memory model in every state that words reach from reset.

// PTO-INVARIANT: {"id":"pto.state.queue-head","summary":"A queue's head is one of its entries, or zero"}
readonly func QueueHeadsAreInside() => boolean
begin
    var holds = TRUE;
    for slot = 0 to PTO_MODEL_GQM_QUEUE_SLOTS - 1 do
        let head = _GQMQueueHead[[slot]];
        holds = holds && (head == 0 || head < _GQMQueueCapacity[[slot]]);
    end;
    return holds;
end;

// PTO-INVARIANT: {"id":"pto.state.queue-sound","summary":"No word corrupts a queue"}
readonly func NoQueueIsCorrupt() => boolean
begin
    var holds = TRUE;
    for slot = 0 to PTO_MODEL_GQM_QUEUE_SLOTS - 1 do
        holds = holds && !_GQMQueueCorrupt[[slot]];
    end;
    return holds;
end;

// PTO-INVARIANT: {"id":"pto.state.no-capture","summary":"No word starts the capture of memory events, or changes the agent"}
readonly func NoEventIsCaptured() => boolean
begin
    return !_MemoryEventCaptureEnabled && _CurrentMemoryAgent == 0;
end;
