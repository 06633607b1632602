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

// PTO-INVARIANT: {"id":"pto.state.no-condition","summary":"No block has its condition set"}
readonly func NoConditionIsSet() => boolean
begin
    return !_BundleConditionSet;
end;

// PTO-INVARIANT: {"id":"pto.state.idle-header","summary":"Outside a block there is no operation, and there are no attributes"}
readonly func HeaderNeedsABlock() => boolean
begin
    return _BundleActive || (!_BundleOperation.valid && !_BundleDataAttributesPresent
        && !_BundleControlAttributes.present && !_BundleFixedPointAttributes.valid);
end;

// PTO-INVARIANT: {"id":"pto.state.dimensions","summary":"A dimension is zero until it is set"}
readonly func UnsetDimensionsAreZero() => boolean
begin
    var holds = TRUE;
    for dimension = 0 to PTO_BUNDLE_DIMENSION_COUNT - 1 do
        holds = holds && (_BundleDimensionPresent[[dimension]] || _BundleDimensions[[dimension]] == Zeros{PTO_XLEN});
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

// PTO-INVARIANT: {"id":"pto.state.tile-bindings","summary":"Each tile binding names some PE"}
readonly func TileBindingsNameAPe() => boolean
begin
    var holds = TRUE;
    for binding = 0 to PTO_BUNDLE_TILE_BINDING_COUNT - 1 do
        let own = _BundleTileBindings[[binding]];
        holds = holds && (!own.valid || own.pe_mask != Zeros{4});
    end;
    return holds;
end;
