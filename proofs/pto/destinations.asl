// How a CUBE load's destination gets its register.

readonly func AwaitsRegister(slot: BundleTileBindingIndex) => boolean
begin
    let binding = _BundleTileBindings[[slot]];
    return binding.valid && binding.destination_valid && !binding.destination_allocated_by_bundle;
end;

// What B.IOT leaves in a destination's binding: `pto.binding.tile` proves it.
pure func DestinationIsWellFormed(binding: BundleTileBinding) => boolean
begin
    return binding.destination_size IN {1..10} && binding.pe_mask != '0000';
end;

// Each hand has sixteen registers.
readonly func HandIsFull(hand: bits(2)) => boolean
begin
    var full = TRUE;
    for n = 0 to 15 do full = full && _Tiles[[16 * UInt(hand) + n]].allocated; end;
    return full;
end;

func TransportResolves(rows: integer {1..65535}, columns: integer {1..65535}, data_type: TileDataType,
                       layout: TileLayout) => boolean
begin
    AssumeCapacityRegisterInRange();
    Assume(AwaitsRegister(0) && DestinationIsWellFormed(_BundleTileBindings[[0]]));
    return ResolveBundleCubeTransportDestination(rows, columns, data_type, layout);
end;

// PTO-PROOF: {"id":"pto.destination.transport-rejection","requirements":["PTO-TLOAD-CUBE-001","PTO-CUBE-CELL-STATE-001"],"summary":"When a CUBE load gets no destination, only the allocation fault is raised"}
func TransportRejectionOnlyTraps(rows: integer {1..65535}, columns: integer {1..65535}, data_type: TileDataType,
                                 layout: TileLayout)
begin
    let before = Snapshot();
    let start = BeforeTrap();
    Assume(!TransportResolves(rows, columns, data_type, layout));
    assert _LastFault == Fault_TileAllocation;
    UndoTrap(start);
    AssertUnchanged(before);
end;

// PTO-PROOF: {"id":"pto.destination.transport-exact","requirements":["PTO-TLOAD-CUBE-001","PTO-TILE-CAPACITY-PER-PE"],"summary":"A CUBE load gets a destination exactly when the shape fits one PE's size, its hand has room, and there is that size for each selected PE"}
func TransportDestinationIsExact(rows: integer {1..65535}, columns: integer {1..65535}, data_type: TileDataType,
                                 layout: TileLayout)
begin
    let binding = _BundleTileBindings[[0]];
    let size = BytesOfSizeCode(binding.destination_size);
    let fits = AssignedShapeIsLegal(size, rows, columns, data_type, layout) && !HandIsFull(binding.destination_hand)
        && AssignedBytesInUse(-1) + AssignedCharge(binding.pe_mask, size) <= UInt(_SystemRegisters.tile_capacity);
    assert TransportResolves(rows, columns, data_type, layout) == fits;
    Cover(fits);
end;

pure func HasCubeGeometry(tile: TileInfo, rows: integer, columns: integer, data_type: TileDataType,
                          layout: TileLayout) => boolean
begin
    let (height, width) = AssignedCell(layout, data_type);
    return tile.allocated && tile.location == TileLocation_Matrix && tile.layout == layout
        && tile.data_type == data_type && tile.valid_rows == rows && tile.valid_columns == columns
        && tile.rows == RoundedUpToCells(rows, height) && tile.columns == RoundedUpToCells(columns, width);
end;

// PTO-PROOF: {"id":"pto.destination.transport-tile","requirements":["PTO-TLOAD-CUBE-001","PTO-TILE-CAPACITY-PER-PE"],"summary":"The destination is a free register of its hand, whose geometry comes from the shape alone and whose capacity is the size of one PE"}
func TransportDestinationIsFresh(rows: integer {1..65535}, columns: integer {1..65535}, data_type: TileDataType,
                                 layout: TileLayout)
begin
    let (binding, tiles) = (_BundleTileBindings[[0]], _Tiles);
    let before = Snapshot();
    Assume(TransportResolves(rows, columns, data_type, layout));
    let register = _BundleTileBindings[[0]].destination;
    assert register DIVRM 16 == UInt(binding.destination_hand) && !tiles[[register]].allocated;
    assert HasCubeGeometry(_Tiles[[register]], rows, columns, data_type, layout);
    assert _Tiles[[register]].capacity_bytes == BytesOfSizeCode(binding.destination_size)
        && _TileAllocationMasks[[register]] == binding.pe_mask;
    AssertUnchanged(before, _Tiles[[register]], _TileAllocationMasks[[register]], _TileFeatureMapDescriptors[[register]],
                    _BundleTileBindings[[0]].destination, _BundleTileBindings[[0]].destination_allocated_by_bundle);
end;
