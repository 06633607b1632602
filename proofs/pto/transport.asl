// Loads and stores that convert between memory's rows and the CUBE layouts, when their block commits.

// Codes 21 to 23 load into M32, M16 and N8, and 24 to 26 store from them.
pure func TransportLayout(code: bits(5)) => TileLayout
begin
    case (UInt(code) - 21) MOD 3 of
        when 0 => return TileLayout_CUBE_M32;
        when 1 => return TileLayout_CUBE_M16;
        otherwise => return TileLayout_CUBE_N8;
    end;
end;

// PTO-PROOF: {"id":"pto.transport.selectors","requirements":["PTO-CUBE-CELL-TRANSPORT-001","PTO-BSTART-TLOAD-CUBE-001","PTO-BSTART-TSTORE-CUBE-001"],"summary":"Exactly an explicit layout code from 21 to 26 selects a conversion, with its assigned direction and layout"}
func TransportSelectorsAreAssigned()
begin
    let code = _BundleDataAttributes.data_layout;
    assert BundleCubeTransportSelected() == (_BundleDataAttributesPresent && UInt(code) IN {21..26});
    assert TileDataLayoutConversionIsLoad(code) == (UInt(code) IN {21..23});
    assert TileDataLayoutConversionIsStore(code) == (UInt(code) IN {24..26});
    if UInt(code) IN {21..26} then assert TileDataLayoutCubeLayout(code) == TransportLayout(code); end;
end;

// The header is of a TLOAD or TSTORE with a converting layout, and some PE takes part.
func AssumeTransportHeader(store: boolean)
begin
    Split(store);
    AssumeCapacityRegisterInRange();
    let operation = _BundleOperation;
    Assume(operation.valid && operation.operation_class == BundleOperation_TileMemory && !operation.mode_valid);
    Assume(operation.selector_valid && operation.selector == ZeroExtend{10}(FlagBit(store)));
    Assume(_BundleDataAttributesPresent && UInt(_BundleDataAttributes.data_layout) IN {21..26});
    Assume(_BundleTileBindings[[0]].valid && _BundleTileBindings[[0]].pe_mask != '0000');
end;

func AssertTransportOnlyTraps() => FaultCode
begin
    let start = BeforeTrap();
    let before = Snapshot();
    assert !ExecuteBundleCubeTransportOperation();
    let fault = _LastFault;
    UndoTrap(start);
    AssertUnchanged(before);
    return fault;
end;

type TransportFlaw of enumeration {
    TransportFlaw_ThirdDimension, TransportFlaw_NoColumns, TransportFlaw_NoRows, TransportFlaw_SharedOperand,
    TransportFlaw_OwnType, TransportFlaw_Direction
};

// PTO-PROOF: {"id":"pto.transport.header","requirements":["PTO-BSTART-TLOAD-CUBE-001","PTO-BSTART-TSTORE-CUBE-001","PTO-CUBE-CELL-TRANSPORT-001"],"summary":"A conversion with LB2 or B.IOS, without LB0 or LB1, with a type in B.DATR, or in the wrong direction only raises the legality fault"}
func FlawedTransportHeaderOnlyTraps(store: boolean, flaw: TransportFlaw, shared: integer {0..3})
begin
    AssumeTransportHeader(store);
    Split(flaw);
    case flaw of
        when TransportFlaw_ThirdDimension => Assume(_BundleDimensionPresent[[2]]);
        when TransportFlaw_NoColumns => Assume(!_BundleDimensionPresent[[0]]);
        when TransportFlaw_NoRows => Assume(!_BundleDimensionPresent[[1]]);
        when TransportFlaw_SharedOperand =>
            Split(shared);
            Assume(_BundleSharedBindings[[shared]].valid);
        when TransportFlaw_OwnType => Assume(_BundleDataAttributes.data_type != '11111');
        when TransportFlaw_Direction =>
            Split(_BundleDataAttributes.data_layout);
            Assume((UInt(_BundleDataAttributes.data_layout) >= 24) != store);
    end;
    assert AssertTransportOnlyTraps() == Fault_TileLegality;
end;

type StoreFlaw of enumeration { StoreFlaw_Rows, StoreFlaw_Columns, StoreFlaw_Layout, StoreFlaw_Undefined };

// PTO-PROOF: {"id":"pto.transport.source","requirements":["PTO-TSTORE-CUBE-001","PTO-BSTART-TSTORE-CUBE-001"],"summary":"A store whose tile is undefined, or has other rows than LB1, other columns than LB0 or another layout, only raises the legality fault"}
func MismatchedStoreOnlyTraps(flaw: StoreFlaw)
begin
    AssumeTransportHeader(TRUE);
    Split(flaw);
    let tile = _Tiles[[_BundleTileBindings[[0]].source0]];
    case flaw of
        when StoreFlaw_Rows => Assume(tile.valid_rows != UInt(_BundleDimensions[[1]]));
        when StoreFlaw_Columns => Assume(tile.valid_columns != UInt(_BundleDimensions[[0]]));
        when StoreFlaw_Layout =>
            Split(_BundleDataAttributes.data_layout);
            Assume(tile.layout != TransportLayout(_BundleDataAttributes.data_layout));
        when StoreFlaw_Undefined => Assume(!tile.contents_defined);
    end;
    assert AssertTransportOnlyTraps() == Fault_TileLegality;
end;
