// How a matrix product's destinations get their registers: all of them, or none.

// The bindings that await a register, in order: the primary destination, and up to two others.
// PTO_BUNDLE_TILE_BINDING_COUNT stands for none.
type GroupSlots of array [[3]] of integer {0..PTO_BUNDLE_TILE_BINDING_COUNT};
type GroupRegisters of array [[PTO_BUNDLE_TILE_BINDING_COUNT]] of TileIndex;

readonly func SlotsAwaitFrom(first: integer, slots: GroupSlots) => boolean
begin
    var holds = TRUE;
    for slot = 0 to PTO_BUNDLE_TILE_BINDING_COUNT - 1 do
        let listed = slot == slots[[0]] || slot == slots[[1]] || slot == slots[[2]];
        holds = holds && (slot < first || AwaitsRegister(slot) == listed);
    end;
    return holds;
end;

readonly func SlotsAreWellFormed(slots: GroupSlots) => boolean
begin
    var holds = TRUE;
    for n = 0 to 2 do
        if slots[[n]] < PTO_BUNDLE_TILE_BINDING_COUNT then
            let binding = _BundleTileBindings[[slots[[n]]]];
            holds = holds && binding.destination_valid && DestinationIsWellFormed(binding)
                && (n == 0 || slots[[n - 1]] < slots[[n]]);
        end;
    end;
    return holds;
end;

// PTO-PROOF: {"id":"pto.destination.group","requirements":["PTO-CUBE-ACCUMULATOR-OUTPUT-001","PTO-CUBE-LOCAL-MATRIX-001"],"summary":"A matrix product that does not get all its destinations only raises the allocation fault; otherwise its primary one is a free register, in one row block of an M layout","bounds":["at most three destinations"],"invariants":["GroupReserved","GroupChecked","GroupConfigured"],"abstract":{"TileDescriptorShapeLegal":["AuxiliaryShapeFits"],"DerivedTileRows":["DerivedRowsFillTheCapacity"],"TileLogicalElementCapacity":[]}}
func GroupIsAllocatedWholeOrNotAtAll(m: integer {1..65535}, n: integer {1..65535}, accumulator: TileDataType,
                                     output: TileDataType, layout: TileLayout, slots: GroupSlots)
begin
    AssumeCapacityRegisterInRange();
    // B.IOT gives a destination a legal size and mask, and B.FPATR takes no other group code: see
    // pto.binding.tile and pto.header.matrix.
    Assume(SlotsAwaitFrom(0, slots) && SlotsAreWellFormed(slots));
    Assume(UInt(_BundleFixedPointAttributes.group_n_code) <= 9);
    let (start, tiles) = (BeforeTrap(), _Tiles);
    let before = Snapshot();
    if !ResolveBundleTMATMULCubeDestinationGroup(m, n, accumulator, output, layout) then
        assert _LastFault == Fault_TileAllocation;
        UndoTrap(start);
        AssertUnchanged(before);
    elsif slots[[0]] < PTO_BUNDLE_TILE_BINDING_COUNT then
        let register = _BundleTileBindings[[slots[[0]]]].destination;
        assert !tiles[[register]].allocated && HasCubeGeometry(_Tiles[[register]], m, n, output, layout);
        assert layout IN {TileLayout_CUBE_M16, TileLayout_CUBE_M32}
            && _Tiles[[register]].rows == (if layout == TileLayout_CUBE_M16 then 16 else 32);
    end;
end;

// PTO-PROOF: {"id":"pto.destination.auxiliary","requirements":["PTO-TILE-CAPACITY-PER-PE"],"summary":"A legal row-major shape has its valid rows among those that one PE's capacity holds"}
func AuxiliaryShapeFits(capacity: integer {0..262144}, columns: integer {0..65535}, valid_rows: integer {0..65535},
                        valid_columns: integer {0..65535}, data_type: TileDataType)
begin
    Split(data_type);
    let rows = DerivedTileRows(capacity, columns, data_type);
    if TileDescriptorShapeLegal(capacity, columns, valid_rows, valid_columns, data_type) then
        assert valid_rows <= rows && rows * columns <= TileLogicalElementCapacity(capacity, data_type);
    end;
end;

// PTO-PROOF: {"id":"pto.destination.rows","requirements":["PTO-TILE-CAPACITY-PER-PE"],"summary":"A row-major tile has no rows, or as many as fill one PE's capacity exactly"}
func DerivedRowsFillTheCapacity(capacity: integer {0..262144}, columns: integer {0..65535}, data_type: TileDataType)
begin
    Split(data_type);
    let rows: integer = DerivedTileRows(capacity, columns, data_type);
    assert rows == 0 || rows * columns * AssignedBits(data_type) == 8 * capacity;
end;

// The invariants of the resolver's three passes over the bindings.

pure func SlotsBefore(binding: integer, slots: GroupSlots) => integer
begin
    var count: integer = 0;
    for n = 0 to 2 do
        if slots[[n]] < binding then count = count + 1; end;
    end;
    return count;
end;

readonly func SlotBytes(slot: integer) => integer {0..65536}
begin
    return BundleTileDestinationSizeBytes(slot as BundleTileBindingIndex);
end;

readonly func SlotCharge(slot: integer) => integer
begin
    return TileCoreAllocationBytes(_BundleTileBindings[[slot]].pe_mask, SlotBytes(slot));
end;

readonly func ChargeBefore(binding: integer, slots: GroupSlots) => integer
begin
    var total: integer = 0;
    for n = 0 to 2 do
        if slots[[n]] < binding then
            total = total + SlotCharge(slots[[n]]);
        end;
    end;
    return total;
end;

// PTO-PROOF: {"id":"pto.destination.charges","requirements":["PTO-TILE-CAPACITY-PER-PE"],"summary":"Each destination adds its size once for each selected PE to what the group needs"}
func ChargesAddUp(binding: BundleTileBindingIndex, slots: GroupSlots)
begin
    Assume(SlotsAreWellFormed(slots));
    var needed = ChargeBefore(binding, slots);
    if SlotsBefore(binding + 1, slots) > SlotsBefore(binding, slots) then
        let bound = _BundleTileBindings[[binding]];
        assert SlotCharge(binding) == AssignedCharge(bound.pe_mask, BytesOfSizeCode(bound.destination_size));
        needed = needed + SlotCharge(binding);
    end;
    assert ChargeBefore(binding + 1, slots) == needed && needed <= ChargeBefore(PTO_BUNDLE_TILE_BINDING_COUNT, slots);
end;

// PTO-LOOP: {"function":"ResolveBundleTMATMULCubeDestinationGroup","loop":2}
func GroupReserved(binding: integer, required_capacity: integer, slots: GroupSlots, resolved: GroupRegisters,
                   reserved: array [[PTO_TILE_REGISTER_COUNT]] of boolean)
begin
    Invariant(required_capacity == ChargeBefore(binding, slots));
    if slots[[0]] < binding then
        let primary = resolved[[slots[[0]]]];
        Invariant(reserved[[primary]] && !_Tiles[[primary]].allocated);
        for n = 1 to 2 do Invariant(slots[[n]] < binding ==> resolved[[slots[[n]]]] != primary); end;
    end;
end;

// PTO-LOOP: {"function":"ResolveBundleTMATMULCubeDestinationGroup","loop":4}
func GroupChecked(binding: integer, destination_ordinal: integer, slots: GroupSlots, m: integer {1..65535},
                  n: integer {1..65535}, accumulator: TileDataType, output: TileDataType, layout: TileLayout)
begin
    Invariant(destination_ordinal == SlotsBefore(binding, slots));
    Invariant(slots[[0]] < binding ==> (TileMatrixMLayoutLegal(layout, m)
        && TileCubeDescriptorShapeLegal(SlotBytes(slots[[0]]), m, n, output, layout)));
    let attributes = _BundleFixedPointAttributes;
    for place = 1 to 2 do
        let columns = if attributes.row_max_en && place == 1 then 1
            else if attributes.group_max_en && attributes.row_max_en == (place == 2) then BundleGroupMaxColumns(n)
            else n;
        Invariant(slots[[place]] < binding
            ==> TileDescriptorShapeLegal(SlotBytes(slots[[place]]), columns, m, columns, accumulator));
    end;
end;

// PTO-LOOP: {"function":"ResolveBundleTMATMULCubeDestinationGroup","loop":5}
func GroupConfigured(binding: integer, destination_ordinal: integer, required_capacity: integer, slots: GroupSlots,
                     resolved: GroupRegisters, m: integer {1..65535}, n: integer {1..65535}, output: TileDataType,
                     layout: TileLayout)
begin
    Invariant(destination_ordinal == SlotsBefore(binding, slots) && SlotsAwaitFrom(binding, slots));
    Invariant(CoreTileCapacityInUse() + (required_capacity - ChargeBefore(binding, slots)) <= TileCapacityLimitBytes());
    if binding < PTO_BUNDLE_TILE_BINDING_COUNT then ChargesAddUp(binding as BundleTileBindingIndex, slots); end;
    if slots[[0]] < binding then
        let primary = resolved[[slots[[0]]]];
        Invariant(_BundleTileBindings[[slots[[0]]]].destination == primary
            && HasCubeGeometry(_Tiles[[primary]], m, n, output, layout));
    end;
end;
