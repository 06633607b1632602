// Contracts on the steps of a block's commit that all operations share.

// PTO-CONTRACT: {"id":"pto.commit.fault","function":"SetFault","contracts":[],"summary":"A fault is recorded, and traps to the ring that handles it"}
func FaultTraps(fault: FaultCode, address: Word)
begin
    Assume(!_CommitIsDue && fault != Fault_None);
    let (ring, pc, core_state) = (_CurrentACR, _PC, _SystemRegisters.core_state);
    SetFault(fault, address);
    assert _LastFault == fault && _FaultAddress == address && HasTrapped(ring, pc, core_state);
end;

// PTO-CONTRACT: {"id":"pto.commit.type","function":"ResolveBundleEffectiveDataType","contracts":[],"summary":"A block has the type that BSTART gives it, unless B.DATR gives another"}
func BlockHasItsOwnType()
begin
    Assume(_BundleOperation.data_type_valid && IsTypeCode(_BundleOperation.data_type));
    Assume(!_BundleDataAttributes.data_type_present || !IsTypeCode(_BundleDataAttributes.data_type)
        || _BundleDataAttributes.data_type == _BundleOperation.data_type);
    let effective = ResolveBundleEffectiveDataType();
    assert effective.item0 && effective.item1 == TypeOfCode(_BundleOperation.data_type);
end;

// PTO-CONTRACT: {"id":"pto.commit.layout","function":"CurrentBundleTileLayout","contracts":[],"summary":"The default layout is row-major"}
func DefaultLayoutIsRowMajor()
begin
    Assume(IsZero(_BundleDataAttributes.data_layout));
    let layout = CurrentBundleTileLayout();
    assert layout == TileLayout_RowMajor;
end;

// PTO-CONTRACT: {"id":"pto.commit.no-transport","function":"BundleCubeTransportSelected","contracts":[],"summary":"A block that asks for no CUBE layout is no CUBE transfer"}
func OtherLayoutsAreNoTransport()
begin
    Assume(!_BundleDataAttributesPresent || !IsCubeLayoutCode(_BundleDataAttributes.data_layout));
    let selected = BundleCubeTransportSelected();
    assert !selected;
end;

// PTO-CONTRACT: {"id":"pto.commit.size","function":"TileSizeCodeBytes","contracts":[],"summary":"Each size code doubles the one before"}
func SizeCodeGivesBytes(size_code: integer {1..12})
begin
    let bytes = TileSizeCodeBytes(size_code);
    assert bytes == BytesOfSize(size_code);
end;

// PTO-CONTRACT: {"id":"pto.commit.charge","function":"TileCoreAllocationBytes","contracts":[],"summary":"A tile takes its bytes in each PE of its mask"}
func EachPeIsCharged(mask: bits(4), bytes: integer)
begin
    let charge = TileCoreAllocationBytes(mask, bytes);
    assert charge == ChargeFor(mask, bytes);
end;

// The next three keep the sums over all registers out of an operation's proof. The `cube` suite proves what they add.

// PTO-CONTRACT: {"id":"pto.commit.local-bytes","function":"TileCapacityInUse","contracts":[],"summary":"The local tiles take no fewer than zero bytes"}
func LocalBytesAreCounted()
begin
    let bytes = TileCapacityInUse();
    assert bytes >= 0;
end;

// PTO-CONTRACT: {"id":"pto.commit.shared-bytes","function":"SharedTileCapacityInUse","contracts":[],"summary":"The shared tiles take no fewer than zero bytes"}
func SharedBytesAreCounted()
begin
    let bytes = SharedTileCapacityInUse();
    assert bytes >= 0;
end;

// PTO-CONTRACT: {"id":"pto.commit.other-bytes","function":"TileCapacityInUseExcept","contracts":[],"summary":"Leaving a free register out of the count changes nothing"}
func FreeRegisterCountsNothing(register: TileIndex)
begin
    Assume(!_Tiles[[register]].allocated);
    let bytes = TileCapacityInUseExcept(register);
    assert bytes == TileCapacityInUse();
end;

// For the operations whose B.DATR may give a type, in place of `pto.commit.type`.
// PTO-CONTRACT: {"id":"pto.given-type","function":"ResolveBundleEffectiveDataType","contracts":[],"summary":"A block has the type that B.DATR gives it, or else the one of BSTART"}
func BlockHasTheLaterType()
begin
    Assume(_BundleOperation.data_type_valid && IsTypeCode(_BundleOperation.data_type));
    let is_given = _BundleDataAttributes.data_type_present && IsTypeCode(_BundleDataAttributes.data_type);
    let effective = ResolveBundleEffectiveDataType();
    assert effective.item0
        && effective.item1 == TypeOfCode(if is_given then _BundleDataAttributes.data_type else _BundleOperation.data_type);
end;
