// How the proofs get a tile: from any request that allocation grants, in any state.

type CubeRequest of record {
    layout: TileLayout,
    data_type: TileDataType,
    valid_rows: integer {0..65535},
    valid_columns: integer {0..65535},
    capacity: integer {0..262144},
    location: TileLocation,
    mask: bits(4),
    register: TileIndex
};

type CubeCoordinate of integer {0..65535};

// The specification asserts this wherever it reads the register.
func AssumeCapacityRegisterInRange()
begin
    Assume(UInt(_SystemRegisters.tile_capacity) <= PTO_MODEL_MAX_TILE_CAPACITY_BYTES);
end;

func CubeGrants(request: CubeRequest) => boolean
begin
    AssumeCapacityRegisterInRange();
    return ConfigureCubeTileForMask(request.register, request.capacity, request.valid_rows,
        request.valid_columns, request.data_type, request.layout, request.location, request.mask);
end;

func GrantedCubeTile(request: CubeRequest) => TileInfo
begin
    Assume(CubeGrants(request));
    return _Tiles[[request.register]];
end;
