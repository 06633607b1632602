// What is true of a block's phases and header in every state that words reach from reset.

// PTO-INVARIANT: {"id":"pto.state.no-body","summary":"No word enters a block's body"}
readonly func NoBodyIsActive() => boolean
begin
    return !_BundleBodyActive;
end;

// PTO-INVARIANT: {"id":"pto.state.no-terminal","summary":"No system block waits for its end"}
readonly func NoTerminalIsPending() => boolean
begin
    return !_SystemBlockTerminalPending;
end;

// PTO-INVARIANT: {"id":"pto.state.no-condition","summary":"No block has its condition or its target set"}
readonly func NoConditionIsSet() => boolean
begin
    return !_BundleConditionSet && !_BundleCommitTargetSet;
end;

// PTO-INVARIANT: {"id":"pto.state.idle-header","summary":"Outside a block there is no operation, and there are no attributes"}
readonly func HeaderNeedsABlock() => boolean
begin
    return _BundleActive || (!_BundleOperation.valid && !_BundleDataAttributesPresent
        && !_BundleControlAttributes.present && !_BundleFixedPointAttributes.valid);
end;

// PTO-INVARIANT: {"id":"pto.state.dimensions","summary":"A dimension has 16 bits, and is zero until it is set"}
readonly func DimensionsAreShort() => boolean
begin
    var holds = TRUE;
    for dimension = 0 to PTO_BUNDLE_DIMENSION_COUNT - 1 do
        let most = if _BundleDimensionPresent[[dimension]] then 65535 else 0;
        holds = holds && UInt(_BundleDimensions[[dimension]]) <= most;
    end;
    return holds;
end;

// PTO-INVARIANT: {"id":"pto.state.scalar-bindings","summary":"A block has at most one scalar binding"}
readonly func OneScalarBindingAtMost() => boolean
begin
    var holds = TRUE;
    for binding = 1 to PTO_BUNDLE_SCALAR_BINDING_COUNT - 1 do
        holds = holds && !_BundleScalarBindings[[binding]].valid;
    end;
    return holds;
end;

// PTO-INVARIANT: {"id":"pto.state.tile-bindings","summary":"Tile bindings are filled in order, and each names some PE"}
readonly func TileBindingsAreInOrder() => boolean
begin
    var holds = TRUE;
    var is_open = TRUE;
    for binding = 0 to PTO_BUNDLE_TILE_BINDING_COUNT - 1 do
        let own = _BundleTileBindings[[binding]];
        holds = holds && (!own.valid || (is_open && own.pe_mask != Zeros{4}));
        is_open = own.valid;
    end;
    return holds;
end;
