// What `ptoverify check` may assume of PTO's state.

// PTO-INVARIANT: {"id":"pto.state.tile-capacity","reset":"ResetProfileState","summary":"The tile_capacity register is within the model's limit"}
readonly func TileCapacityRegisterIsInRange() => boolean
begin
    return UInt(_SystemRegisters.tile_capacity) <= PTO_MODEL_MAX_TILE_CAPACITY_BYTES;
end;
