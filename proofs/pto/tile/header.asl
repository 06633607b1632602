// The operations' proofs start from a staged header. These tie it to the block's words.

pure func IsSameBinding(a: BundleTileBinding, b: BundleTileBinding) => boolean
begin
    return a.valid == b.valid && (!a.valid || (
        a.last == b.last && a.pe_mask == b.pe_mask && a.destination_allocated_by_bundle == b.destination_allocated_by_bundle
        && a.destination_valid == b.destination_valid && a.destination == b.destination
        && a.destination_hand == b.destination_hand && a.destination_size == b.destination_size
        && a.source0_valid == b.source0_valid && a.source0 == b.source0
        && a.source1_valid == b.source1_valid && a.source1 == b.source1));
end;

// How many sources TLOAD, TSTORE, TMOV, MGATHER, GMOV and the six products that have a proof take.
pure func TakesSources(selector: TileSelector, sources: integer {0..3}) => boolean
begin
    case selector of
        when TRANSFER => return sources == 0;
        when TRANSFER + 1, TRANSFER + 2, TRANSFER + 4, TRANSFER + 13 => return sources == 1;
        when MATRIX, MATRIX + 16 => return sources == 2;
        when MATRIX + 1, MATRIX + 2, MATRIX + 17, MATRIX + 18 => return sources == 3;
        otherwise => return FALSE;
    end;
end;

func AssumeBlockCanStart(selector: TileSelector, sources: integer {0..3}, block: TileBlock)
begin
    Split(selector < TRANSFER);
    if selector >= TRANSFER then
        Split(selector);
        Assume(TakesSources(selector, sources));
    end;
    Assume(!_BundleActive && !_SystemBlockTerminalPending && ProgramCounterIsAligned() && IsTypeCode(block.type_code));
    Assume(selector >= TRANSFER
        || (selector < 128 && DecodeTileOperation(TileDecode_TEPL, selector[11:0]) != PTO_TILE_OPERATION_COUNT));
    _CommitIsDue = TRUE;
end;

// PTO-PROOF: {"id":"pto.tile.header","contracts":["pto.commit.fault"],"summary":"The words of a tile block's header leave the state that the operations' proofs start from"}
func HeaderWordsStageTheBlock(selector: TileSelector, sources: integer {0..3}, block: TileBlock)
begin
    Split(sources);
    AssumeBlockCanStart(selector, sources, block);
    Assume(IsHeader(block) && ModeOfMask(block.mask) != '000');
    Assume(block.has_attributes ==> TileDataLayoutCodeSupported(block.attributes.data_layout));
    assert HeaderExecutes(selector, sources, block);
    let (run, tiles, scalars) = (Snapshot(), _BundleTileBindings, _BundleScalarBindings[[0]]);
    StageBlock(selector, sources, block);
    for slot = 0 to PTO_BUNDLE_TILE_BINDING_COUNT - 1 do assert IsSameBinding(_BundleTileBindings[[slot]], tiles[[slot]]); end;
    if !block.has_scalars then
        assert !scalars.valid;
        _BundleScalarBindings[[0]] = scalars;
    end;
    AssertUnchanged(run, _BundleTileBindings, _BundleOperation.form_identity);
    assert CurrentBundlePadValue() == BlockPadding(block);
end;

// PTO-PROOF: {"id":"pto.tile.no-pe","contracts":["pto.commit.fault"],"summary":"A tile block for no PE commits, whatever its fields, and changes no tile, register or flag"}
func BlockForNoPeIsInert(selector: TileSelector, sources: integer {0..3}, given: TileBlock)
begin
    Split(sources);
    var block = given;
    (block.mask, block.has_attributes) = ('0000', FALSE);
    AssumeBlockCanStart(selector, sources, block);
    ClearBundleHeaderState();
    let before = Snapshot();
    assert BlockExecutes(selector, sources, block) && !_BundleActive;
    AssertUnchanged(before, _SystemRegisters.cycle, _PC, _BPC, _LastFault, _FaultAddress, _BundleBodyActive, _BARG,
                    _BundleSequentialPC, _FrameStackReturnTarget, _BundleScalarBindings[[0]]);
end;
