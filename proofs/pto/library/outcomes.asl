// What it is for a tile block to commit, or to be rejected.

// Whether the words promise that the block commits. The contracts on raising a fault and on the
// operations require it to be false and true, so that no proof follows a run into the wrong one.
var _CommitIsDue: boolean;

// What a block needs in order to commit. For want of each there is a fault of its own.
type Needs of record {legal: boolean, room: boolean, access: boolean};

pure func NeedsOf(legal: boolean, room: boolean) => Needs
begin
    return Needs {legal = legal, room = room, access = TRUE};
end;

readonly func HasTrapped(ring: AccessControlRing, pc: Word, core_state: Word) => boolean
begin
    let handler = HandlingRing(ring);
    return _CurrentACR == handler && _TrapContexts[[handler]].valid && _TrapContexts[[handler]].tpc == pc
        && _SystemRegisters.core_state[63:4] == core_state[63:4];
end;

pure func IsDataFault(fault: FaultCode) => boolean
begin
    return fault IN {Fault_DataAlignment, Fault_DataPage};
end;

// Asserts that each free register is still free. Its descriptor may have been cleared, and gets its old
// value back, so that whatever then differs is a change to an allocated tile.
func RestoreFreeRegisters(tiles: array [[PTO_TILE_REGISTER_COUNT]] of TileInfo,
                          masks: array [[PTO_TILE_REGISTER_COUNT]] of bits(4),
                          feature_maps: array [[PTO_TILE_REGISTER_COUNT]] of TileFeatureMapDescriptor)
begin
    let n = ARBITRARY: TileIndex;
    let (tile, mask, feature_map) = (_Tiles[[n]], _TileAllocationMasks[[n]], _TileFeatureMapDescriptors[[n]]);
    assert tile.allocated == tiles[[n]].allocated;
    (_Tiles, _TileAllocationMasks, _TileFeatureMapDescriptors) = (tiles, masks, feature_maps);
    if tile.allocated then
        (_Tiles[[n]], _TileAllocationMasks[[n]], _TileFeatureMapDescriptors[[n]]) = (tile, mask, feature_map);
    end;
end;

// Ends a staged block with BSTOP, which must commit it exactly if it has what it needs. A rejection
// traps, to restart at BSTOP, and leaves the header, memory and every allocated tile as they were.
func Stops(block: TileBlock, needs: Needs) => boolean
begin
    Assume(CapacityRegisterIsInRange() && ProgramCounterIsAligned() && IsHeader(block));
    let due = needs.legal && needs.room && needs.access;
    Split(due);
    _CommitIsDue = due;
    let (tiles, masks, feature_maps) = (_Tiles, _TileAllocationMasks, _TileFeatureMapDescriptors);
    let staged = Snapshot();
    let (start, cycle, core_state) = (BeforeTrap(), _SystemRegisters.cycle, _SystemRegisters.core_state);
    let committed = ExecutePTOInstruction(Zeros{64} + 1, 32) == PTOInstruction_Executed;
    assert committed == due && _SystemRegisters.cycle == cycle + 1;
    if due then
        assert !_BundleActive && _PC == start.pc + 4 && _LastFault == Fault_None && OnlyRaisesFlags(core_state);
        assert !_BundleTileBindings[[0]].valid && !_BundleTileBindings[[1]].valid && !_BundleScalarBindings[[0]].valid;
        return TRUE;
    end;
    if needs.legal && needs.room then
        assert IsDataFault(_LastFault);
    else
        let is_illegal = _LastFault == Fault_TileLegality || (_LastFault == Fault_BundleControl && block.has_scalars);
        assert (is_illegal && !needs.legal) || (_LastFault == Fault_TileAllocation && !needs.room);
        assert _FaultAddress == start.pc;
    end;
    Cover(!needs.legal);
    assert HasTrapped(start.ring, start.pc, core_state);
    RestoreFreeRegisters(tiles, masks, feature_maps);
    AssertUnchanged(staged, _SystemRegisters.cycle, _SystemRegisters.core_state, _PC, _CurrentACR, _LastFault,
                    _FaultAddress, _TrapContexts, _ExtendedSystemRegisters, _ACRTrapAsynchronous,
                    _ACRTrapArgumentValid, _ACRTrapArgument0, _ACRTrapCause, _ACRTrapNumber);
    return FALSE;
end;

// A commit allocates one tile of the block's size in its hand, may raise status flags, and changes nothing else.
func Allocates(selector: TileSelector, sources: integer {0..3}, block: TileBlock, needs: Needs) => boolean
begin
    let tiles = _Tiles;
    ClearBundleHeaderState();
    let idle = Snapshot();
    StageBlock(selector, sources, block);
    if !Stops(block, needs) then return FALSE; end;
    let register = _BundleTileBindings[[DestinationSlot(sources)]].destination;
    var is_no_source = TRUE;
    for n = 0 to sources - 1 do is_no_source = is_no_source && block.sources[[n]] != register; end;
    // With this known, the solver sees that allocating the destination left the sources' terms alone.
    Split(is_no_source);
    assert is_no_source;
    assert register DIVRM 16 == UInt(block.hand) && !tiles[[register]].allocated;
    assert _Tiles[[register]].allocated && _Tiles[[register]].capacity_bytes == BytesOfSize(block.size_code);
    assert _TileAllocationMasks[[register]] == block.mask && !_TileFeatureMapDescriptors[[register]].valid;
    AssertUnchanged(idle, _Tiles[[register]], _TileAllocationMasks[[register]], _TileFeatureMapDescriptors[[register]],
                    _SystemRegisters.cycle, _SystemRegisters.core_state, _PC, _BPC, _LastFault, _FaultAddress,
                    _BundleActive, _BundleBodyActive, _BARG, _BundleSequentialPC, _FrameStackReturnTarget,
                    _BundleTileBindings[[0]], _BundleTileBindings[[1]], _BundleScalarBindings[[0]], _CommitIsDue);
    return TRUE;
end;

// The tile that the block has just committed.
readonly func Committed(sources: integer {0..3}) => TileInfo
begin
    return _Tiles[[_BundleTileBindings[[DestinationSlot(sources)]].destination]];
end;

// The new tile is a row-major one of this shape. It is committed exactly if the block is legal and has room.
func CommitsShape(selector: TileSelector, sources: integer {0..3}, block: TileBlock, shape: TileShape,
                  legal: boolean) => boolean
begin
    if !Allocates(selector, sources, block, NeedsOf(legal, HasRoom(block, shape))) then return FALSE; end;
    assert IsRowMajorTile(Committed(sources)) && HasShape(Committed(sources), shape);
    return TRUE;
end;

// Its valid region is defined, and the rest has this padding.
func Commits(selector: TileSelector, sources: integer {0..3}, block: TileBlock, shape: TileShape, legal: boolean,
             pad: TilePadValue) => boolean
begin
    if !CommitsShape(selector, sources, block, shape, legal) then return FALSE; end;
    assert IsMarkedDefined(Committed(sources)) && IsPaddedAt(Committed(sources), _Probe, pad);
    return TRUE;
end;

// The padding is the one that B.DATR gives.
func Commits(selector: TileSelector, sources: integer {0..3}, block: TileBlock, shape: TileShape, legal: boolean) => boolean
begin
    return Commits(selector, sources, block, shape, legal, BlockPadding(block));
end;

// Whether the probe is a valid element of the tile that was committed. Some run must get this far.
readonly func ProbesResult(sources: integer {0..3}) => boolean
begin
    Cover(IsInValidRegion(Committed(sources), _Probe));
    return IsInValidRegion(Committed(sources), _Probe);
end;
