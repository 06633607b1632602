// What `ptoverify check` may assume of PTO's state.

// PTO-INVARIANT: {"id":"pto.state.tile-capacity","reset":"ResetProfileState","summary":"The tile_capacity register is within the model's limit"}
readonly func TileCapacityRegisterIsInRange() => boolean
begin
    return UInt(_SystemRegisters.tile_capacity) <= PTO_MODEL_MAX_TILE_CAPACITY_BYTES;
end;

// PTO-INVARIANT: {"id":"pto.state.queue-count","reset":"ResetProfileState","summary":"No queue holds more entries than its capacity"}
readonly func QueuesAreWithinCapacity() => boolean
begin
    var holds = TRUE;
    for slot = 0 to PTO_MODEL_GQM_QUEUE_SLOTS - 1 do
        holds = holds && _GQMQueueCount[[slot]] <= _GQMQueueCapacity[[slot]];
    end;
    return holds;
end;
