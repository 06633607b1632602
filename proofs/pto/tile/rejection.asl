// Rejection comes before any effect, for every tile operation and any header, well formed or not.
//
// Why a block is rejected does not matter here, so the checks are hidden. So are the routines that raise no fault.

// An invariant of the state: between instructions, a binding names its hand and no register.
readonly func IsUnresolved(binding: BundleTileBinding) => boolean
begin
    return !binding.destination_allocated_by_bundle && binding.destination == UInt(binding.destination_hand);
end;

// The header has at most so many B.IOT.
func AssertRejectionOnlyTraps(selector: TileSelector, bindings: integer {3, 5})
begin
    StageOperation(selector);
    (_CommitIsDue, _LastFault, _BundleControlAttributes.far) = (FALSE, Fault_None, FALSE);
    for slot = 0 to PTO_BUNDLE_TILE_BINDING_COUNT - 1 do
        Assume(IsUnresolved(_BundleTileBindings[[slot]]));
        if slot >= bindings then Assume(!_BundleTileBindings[[slot]].valid); end;
    end;
    let (tiles, masks, feature_maps) = (_Tiles, _TileAllocationMasks, _TileFeatureMapDescriptors);
    let (staged, flags) = (Snapshot(), StatusFlags());
    if ExecuteBundleTileOperation() then return; end;
    Cover(_LastFault == Fault_TileLegality);
    assert _LastFault != Fault_None && StatusFlags() == flags;
    RestoreFreeRegisters(tiles, masks, feature_maps);
    AssertUnchanged(staged, _SystemRegisters.core_state, _PC, _CurrentACR, _LastFault,
                    _FaultAddress, _TrapContexts, _ExtendedSystemRegisters, _ACRTrapAsynchronous,
                    _ACRTrapArgumentValid, _ACRTrapArgument0, _ACRTrapCause, _ACRTrapNumber);
end;

func AssertEachRejectionOnlyTraps(first: TileSelector, function: integer {0..31}, bindings: integer {3, 5})
begin
    Split(function);
    // A CUBE layout makes any block a transfer of another kind, which has the last proof.
    Assume(!BundleCubeTransportSelected());
    AssertRejectionOnlyTraps((first + function) as TileSelector, bindings);
end;

// PTO-PROOF: {"id":"pto.rejection.mode-0","instructions":["TABS","TADD","TAND","TCMP","TCVT","TDIV","TEXP","TFMA","TLOG","TMAX","TMIN","TMUL","TNEG","TNOT","TOR","TRECIP","TRELU","TREM","TRSQRT","TSEL","TSHL","TSHR","TSQRT","TSUB","TXOR"],"partial":true,"contracts":["pto.commit.fault"],"hidden":["Tile*Legal*","Bundle*Legal","SelectedBundleClosed*","TileSourceContentsDefined","TileCube*","TileLogical*","DerivedTileRows","*CapacityInUse*","TileCoreAllocationBytes","BundleDestination*","BundleTileDestinationSizeBytes","BundleGroupMaxColumns","ResolveBundleEffectiveDataType","CurrentBundle*","TileDataTypeFromEncoding","IsNonzeroPowerOfTwo","Read*Operand","TileDenseRowStrideBytes","ExecuteTile[BCEFPRSU]*","TCVT","TFMA"],"bounds":["at most three B.IOT, in a block that is not far"],"summary":"A rejected block of Mode 0 only traps"}
func RejectionInMode0OnlyTraps(function: integer {0..31})
begin
    AssertEachRejectionOnlyTraps(0x00, function, 3);
end;

// PTO-PROOF: {"id":"pto.rejection.mode-1","instructions":["TADDS","TANDS","TCMPS","TDIVS","TEXPANDS","TMAXS","TMINS","TMULS","TORS","TREMS","TSELS","TSHLS","TSHRS","TSUBS","TXORS"],"partial":true,"contracts":["pto.commit.fault"],"hidden":["Tile*Legal*","Bundle*Legal","SelectedBundleClosed*","TileSourceContentsDefined","TileCube*","TileLogical*","DerivedTileRows","*CapacityInUse*","TileCoreAllocationBytes","BundleDestination*","BundleTileDestinationSizeBytes","BundleGroupMaxColumns","ResolveBundleEffectiveDataType","CurrentBundle*","TileDataTypeFromEncoding","IsNonzeroPowerOfTwo","Read*Operand","TileDenseRowStrideBytes","ExecuteTile[BCEFPRSU]*"],"bounds":["at most three B.IOT, in a block that is not far"],"summary":"A rejected block of Mode 1 only traps"}
func RejectionInMode1OnlyTraps(function: integer {0..31})
begin
    AssertEachRejectionOnlyTraps(0x20, function, 3);
end;

// PTO-PROOF: {"id":"pto.rejection.mode-2","instructions":["TCOLARGMAX","TCOLARGMIN","TCOLEXPAND","TCOLEXPANDADD","TCOLEXPANDDIV","TCOLEXPANDEXPDIF","TCOLEXPANDMAX","TCOLEXPANDMIN","TCOLEXPANDMUL","TCOLEXPANDSUB","TCOLMAX","TCOLMIN","TCOLPROD","TCOLSUM","TROWARGMAX","TROWARGMIN","TROWEXPAND","TROWEXPANDADD","TROWEXPANDDIV","TROWEXPANDEXPDIF","TROWEXPANDMAX","TROWEXPANDMIN","TROWEXPANDMUL","TROWEXPANDSUB","TROWMAX","TROWMIN","TROWPROD","TROWSUM"],"partial":true,"contracts":["pto.commit.fault"],"hidden":["Tile*Legal*","Bundle*Legal","SelectedBundleClosed*","TileSourceContentsDefined","TileCube*","TileLogical*","DerivedTileRows","*CapacityInUse*","TileCoreAllocationBytes","BundleDestination*","BundleTileDestinationSizeBytes","BundleGroupMaxColumns","ResolveBundleEffectiveDataType","CurrentBundle*","TileDataTypeFromEncoding","IsNonzeroPowerOfTwo","Read*Operand","TileDenseRowStrideBytes","ExecuteTile[BCEFPRSU]*"],"bounds":["at most three B.IOT, in a block that is not far"],"summary":"A rejected block of Mode 2 only traps"}
func RejectionInMode2OnlyTraps(function: integer {0..31})
begin
    AssertEachRejectionOnlyTraps(0x40, function, 3);
end;

// PTO-PROOF: {"id":"pto.rejection.mode-3","instructions":["TCI","TCONCAT","TDEQUANT","TEXTRACT","TFILLPAD","TGATHER","THISTOGRAM","TIMG2COL","TINSERT","TMRGSORT","TPARTADD","TPARTMAX","TPARTMIN","TPARTMUL","TQUANT","TSCATTER","TSORT","TTRANS","TTRI"],"partial":true,"contracts":["pto.commit.fault"],"hidden":["Tile*Legal*","Bundle*Legal","SelectedBundleClosed*","TileSourceContentsDefined","TileCube*","TileLogical*","DerivedTileRows","*CapacityInUse*","TileCoreAllocationBytes","BundleDestination*","BundleTileDestinationSizeBytes","BundleGroupMaxColumns","ResolveBundleEffectiveDataType","CurrentBundle*","TileDataTypeFromEncoding","IsNonzeroPowerOfTwo","Read*Operand","TileDenseRowStrideBytes","ExecuteTile[BCEFPRSU]*","TCI","TCONCAT","TDEQUANT","TEXTRACT","TFILLPAD","TGATHER","THISTOGRAM","TIMG2COL","TINSERT","TMRGSORT","TQUANT","TSCATTER","TSORT","TTRANS","TTRI"],"bounds":["at most three B.IOT, in a block that is not far"],"summary":"A rejected block of Mode 3 only traps"}
func RejectionInMode3OnlyTraps(function: integer {0..31})
begin
    AssertEachRejectionOnlyTraps(0x60, function, 3);
end;

// PTO-PROOF: {"id":"pto.rejection.transfer","instructions":["GMOV","MGATHER","MGATHER_CAS","MGATHER_MASK","MSCATTER","MSCATTER_MASK","TLOAD","TMOV","TPREFETCH","TSTORE"],"partial":true,"contracts":["pto.commit.fault"],"hidden":["Tile*Legal*","Bundle*Legal","SelectedBundleClosed*","TileSourceContentsDefined","TileCube*","TileLogical*","DerivedTileRows","*CapacityInUse*","TileCoreAllocationBytes","BundleDestination*","BundleTileDestinationSizeBytes","BundleGroupMaxColumns","ResolveBundleEffectiveDataType","CurrentBundle*","TileDataTypeFromEncoding","IsNonzeroPowerOfTwo","Read*Operand","TileDenseRowStrideBytes","TileLinearIndex","TileRead*","ReadTile*","ReadShared*","SharedTile*","Materialize*","TileInfoWith*","TileWith*","TileMemory*","ProbeTileMemoryAccess","Load*","Decode*Element*","Store*","CommitScatterLanes","Mark*","NaturalToWord","MultiplyWord","TMOV","TMOVSharedToLocal"],"bounds":["at most three B.IOT, in a block that is not far","no capture of memory events"],"summary":"A transfer that is rejected, or that faults, only traps"}
func RejectedTransferOnlyTraps(function: integer {0..31})
begin
    Assume(!_MemoryEventCaptureEnabled);
    Split(BundleSharedBindingCount() > 0);
    AssertEachRejectionOnlyTraps(TRANSFER, function, 3);
end;

// PTO-PROOF: {"id":"pto.rejection.product","instructions":["TGEMV","TGEMV_ACC","TGEMV_BIAS","TGEMV_MX","TGEMV_MX_ACC","TGEMV_MX_BIAS","TMATMUL","TMATMUL_ACC","TMATMUL_BIAS","TMATMUL_MX","TMATMUL_MX_ACC","TMATMUL_MX_BIAS"],"partial":true,"contracts":["pto.commit.fault"],"hidden":["Tile*Legal*","Bundle*Legal","SelectedBundleClosed*","TileSourceContentsDefined","TileCube*","TileLogical*","DerivedTileRows","*CapacityInUse*","TileCoreAllocationBytes","BundleDestination*","BundleTileDestinationSizeBytes","BundleGroupMaxColumns","ResolveBundleEffectiveDataType","CurrentBundle*","TileDataTypeFromEncoding","IsNonzeroPowerOfTwo","Read*Operand","TileDenseRowStrideBytes","TileStorageIndex","Materialize*","TileMatrix*Dimensions","MatrixProduct*","MatrixMX*","MatrixBias*","Matrix*MaxResult","TileProfile*"],"bounds":["at most five B.IOT, in a block that is not far"],"summary":"A rejected matrix product only traps"}
func RejectedProductOnlyTraps(function: integer {0..31})
begin
    AssertEachRejectionOnlyTraps(MATRIX, function, 5);
end;

// PTO-PROOF: {"id":"pto.rejection.cube-transfer","partial":true,"contracts":["pto.commit.fault"],"hidden":["Tile*Legal*","BundleCubeTransportD*Legal","BundleOperationGPRBindingValuesLegal","SelectedBundleClosed*","TileSourceContentsDefined","TileCube*","TileLogical*","DerivedTileRows","*CapacityInUse*","TileCoreAllocationBytes","BundleDestination*","BundleTileDestinationSizeBytes","BundleGroupMaxColumns","ResolveBundleEffectiveDataType","CurrentBundle*","TileDataTypeFromEncoding","IsNonzeroPowerOfTwo","Read*Operand","TileDenseRowStrideBytes","TileLinearIndex","TileRead*","ReadTile*","ReadShared*","SharedTile*","Materialize*","TileInfoWith*","TileWith*","TileMemory*","ProbeTileMemoryAccess","Load*","Decode*Element*","Store*","CommitScatterLanes","Mark*","NaturalToWord","MultiplyWord","TMOV","TMOVSharedToLocal"],"bounds":["at most three B.IOT, in a block that is not far","no capture of memory events"],"summary":"A block with a CUBE layout that is rejected, or that faults, only traps"}
func RejectedCubeTransferOnlyTraps(selector: TileSelector)
begin
    Assume(BundleCubeTransportSelected() && !_MemoryEventCaptureEnabled);
    AssertRejectionOnlyTraps(selector, 3);
end;
