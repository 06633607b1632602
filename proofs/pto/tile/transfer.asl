// The transfers between a local tile and memory. One that faults has no other effect, and restarts at BSTOP.

// Without B.IOR the base is zero and the rows are dense. With it, a zero is a stride too.
readonly func BlockFootprint(block: TileBlock, shape: TileShape) => Footprint
begin
    let stride = if block.has_scalars then BlockScalar(block, 1) else DenseStride(shape.columns, shape.data_type);
    return FootprintOf(BlockScalar(block, 0), stride, shape);
end;

// PTO-PROOF: {"id":"pto.tile.tload","instructions":["TLOAD"],"requirements":["PTO-TLOAD-MEMORY-001"],"contracts":["pto.library.*","pto.commit.*","pto.memory.*","pto.handler.load","pto.opaque.*"],"summary":"TLOAD reads each valid element from its address, or faults or is rejected with no effect","bounds":["not the blocks of the recorded findings","row-major tiles","local tiles, with no capture of memory events"]}
func TloadLoads(block: TileBlock)
begin
    AssumeRowMajor(block, 0);
    AssumeTypeIsKept(block, SetsNothing(block));
    var shape = ShapeOr(block, TileShape {valid_rows = 1, valid_columns = 1, columns = 0, data_type = BlockType(block)});
    if shape.columns == 0 then shape.columns = shape.valid_columns; end;
    let area = BlockFootprint(block, shape);
    Assume(!_MemoryEventCaptureEnabled);
    // The blocks of `pto.finding.stale-load`.
    Assume(TypeWidth(shape.data_type) > 4 || !IsZero(area.stride) || shape.valid_columns < shape.columns
        || shape.valid_rows < DestinationRows(block, shape));
    let needs = Needs {legal = SetsNothing(block) && TakesScalars(block, 2), room = HasRoom(block, shape), access = CanAccess(area)};
    if Allocates(TRANSFER, 0, block, needs) then
        assert IsRowMajorTile(Committed(0)) && HasShape(Committed(0), shape) && IsPublishedUnpadded(Committed(0));
        assert ProbesResult(0) ==> HoldsLoaded(Committed(0), area, _Probe);
    end;
end;

// PTO-PROOF: {"id":"pto.tile.tstore","instructions":["TSTORE"],"requirements":["PTO-TSTORE-MEMORY-001"],"contracts":["pto.library.*","pto.commit.[!t]*","pto.given-type","pto.memory.*","pto.handler.store","pto.opaque.*"],"summary":"TSTORE writes each valid element to its address, or faults or is rejected with no effect","bounds":["not the blocks of the recorded findings","row-major tiles","local tiles, with no capture of memory events"]}
func TstoreStores(block: TileBlock)
begin
    AssumeRowMajor(block, 1);
    let (a, old) = (BlockSource(block, 0), MemoryAt(_ProbedNibble));
    let shape = InheritedShape(block, a);
    Assume(!_MemoryEventCaptureEnabled && CapacityIsNotExceeded());
    // The blocks of `pto.finding.store-shape`.
    Assume(shape.valid_rows == a.valid_rows && shape.valid_columns == a.valid_columns && shape.data_type == a.data_type);
    let (area, legal) = (BlockFootprint(block, shape), SetsNothing(block) && TakesScalars(block, 2) && IsDefinedTile(a));
    ClearBundleHeaderState();
    let (idle, core_state) = (Snapshot(), _SystemRegisters.core_state);
    StageBlock(TRANSFER + 1, 1, block);
    if Stops(block, Needs {legal = legal, room = TRUE, access = CanAccess(area)}) then
        AssertStored(a, area, old);
        assert _SystemRegisters.core_state == core_state;
        AssertUnchanged(idle, _Memory, _ReservationValid, _SystemRegisters.cycle, _PC, _BPC, _LastFault, _FaultAddress,
                        _BundleActive, _BundleBodyActive, _BARG, _BundleSequentialPC, _FrameStackReturnTarget,
                        _BundleTileBindings[[0]], _BundleScalarBindings[[0]], _CommitIsDue);
    end;
end;

// PTO-PROOF: {"id":"pto.tile.mgather","instructions":["MGATHER"],"requirements":["PTO-MGATHER-BYTE-DISPLACEMENT-001"],"contracts":["pto.library.*","pto.commit.[!t]*","pto.given-type","pto.memory.*","pto.handler.gather","pto.opaque.*"],"summary":"MGATHER reads each valid element from where its index points, or faults or is rejected with no effect","bounds":["not the blocks of the recorded findings","row-major tiles","local tiles, with no capture of memory events"]}
func MgatherGathers(block: TileBlock)
begin
    AssumeRowMajor(block, 1);
    let (indices, shape, base) = (BlockSource(block, 0), BlockShape(block), BlockScalar(block, 0));
    let is_listed = IsIntegerType(indices.data_type) && TypeWidth(indices.data_type) >= 32;
    Assume(!_MemoryEventCaptureEnabled);
    // The blocks of `pto.finding.narrow-index`, and the 64 KiB byte tiles that fail an assertion.
    Assume(is_listed || !IsIntegral(indices.data_type));
    Assume(block.size_code < 10 || TypeWidth(shape.data_type) != 8);
    let legal = is_listed && TypeWidth(shape.data_type) > 4 && HasDimensions(block) && SetsOnlyPadding(block)
        && block.has_scalars && TakesScalars(block, 1) && IsColumnCount(shape.columns) && shape.valid_columns <= shape.columns
        && shape.valid_rows <= DestinationRows(block, shape) && IsDefinedTile(indices)
        && indices.valid_rows == shape.valid_rows && indices.valid_columns == shape.valid_columns;
    let access = legal && CanGather(base, GridOf(indices), shape.data_type, _CurrentACR);
    if Allocates(TRANSFER + 4, 1, block, Needs {legal = legal, room = HasRoom(block, shape), access = access}) then
        assert IsRowMajorTile(Committed(1)) && HasShape(Committed(1), shape) && IsMarkedDefined(Committed(1));
        Cover(IsInValidRegion(Committed(1), _Probe));
        assert IsInTile(Committed(1), _Probe) ==> HoldsGathered(Committed(1), base, indices, BlockPadding(block), _Probe);
    end;
end;
