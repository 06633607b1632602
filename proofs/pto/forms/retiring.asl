// The words that begin and end a block, after any earlier block at all.
//
// A tile operation is hidden: it may commit or not, and change whatever it writes. `pto.tile.*` say when it commits,
// and `pto.rejection.*` that it has otherwise only trapped.

readonly func HasTileOperation() => boolean
begin
    return _BundleOperation.valid && _BundleOperation.operation_class IN {
        BundleOperation_TileElement, BundleOperation_TileMemory, BundleOperation_TileMatrix};
end;

// Whether the word has ended the active block. If it has not, the block is still there to be tried again.
func RetiresBlock(form: InstructionForm) => boolean
begin
    Assume(_BundleActive);
    let (argument, address, had_operation) = (_BARG, _BPC, HasTileOperation());
    RunForm(form);
    if !_BundleActive || (if had_operation then !HasTileOperation() else _LastFault == Fault_None) then return TRUE; end;
    assert HasArgument(argument) && _BPC == address;
    return FALSE;
end;

readonly func HasArgument(argument: BundleArgumentRegister) => boolean
begin
    return _BARG.block_type == argument.block_type && _BARG.transfer_type == argument.transfer_type
        && _BARG.taken == argument.taken && _BARG.bpcn == argument.bpcn;
end;

// PTO-PROOF: {"id":"pto.retiring.start","forms":"(C\\.)?BSTART(\\.(?P<family>STD|FP|SYS)|\\.(?P<calls>I?CALL))?","covers":true,"partial":true,"contracts":[],"hidden":["ExecuteBundleTileOperationWithAcceptedApplicabilityRules"],"bounds":["the earlier block's tile operation is hidden"],"summary":"leaves the earlier block alone if it is at fault, and begins its own only once that has retired"}
func StartFollowsRetirement(form: InstructionForm, family: string, calls: boolean, register: TileIndex,
                            address: integer {0..PTO_MODEL_MEMORY_BYTES - 1})
begin
    if HasField(form, "BrType") then Split(FieldBits(form, "BrType")[2:0]); end;
    let (new, here, next) = (StartOf(form, family, calls), _PC, NextAddress(form));
    let (was_allocated, byte) = (_Tiles[[register]].allocated, _Memory[[address]]);
    let retired = RetiresBlock(form);
    if new.fault != Fault_None || new.target[0] == '1' then
        assert !retired && _LastFault == (if new.fault == Fault_None then Fault_InstructionPC else new.fault);
        // The hidden operation may change these, so this shows that it was not begun.
        assert _Tiles[[register]].allocated == was_allocated && _Memory[[address]] == byte;
    elsif retired then
        // B.CATR may ask for a trap after the commit.
        assert _BundleActive == (_LastFault == Fault_None);
        if _BundleActive then assert HasArgument(ArgumentOf(new)) && _BPC == here && _PC == next && !_BundleBodyActive; end;
    end;
end;

// PTO-PROOF: {"id":"pto.retiring.stop","forms":"([CL]\\.)?BSTOP","covers":true,"partial":true,"contracts":[],"hidden":["ExecuteBundleTileOperationWithAcceptedApplicabilityRules"],"bounds":["the block's tile operation is hidden"],"summary":"goes on only once its block has retired, and then traps if B.CATR asked"}
func StopFollowsRetirement(form: InstructionForm)
begin
    let (next, traps_after) = (if TakesItsTarget() then _BARG.bpcn else NextAddress(form), _BundleControlAttributes.trap_enabled);
    if !RetiresBlock(form) then return; end;
    assert !_BundleActive && !_BundleOperation.valid && HasArgument(WithoutTarget(BundleKind_Standard)) && IsZero(_BPC);
    assert if traps_after then _LastFault == Fault_BundlePostCommit && _FaultAddress == next else _PC == next;
end;
