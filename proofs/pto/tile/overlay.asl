// The operations on two tiles of different shapes.

func AssertOverlays(selector: TileSelector, operation: TileBinaryOperation, block: TileBlock)
begin
    let (a, b, shape) = (BlockSource(block, 0), BlockSource(block, 1), BlockShape(block));
    AssumeNoCubeLayout(block);
    // As in `pto.finding.missing-dimension`, the model takes a missing dimension from the first source.
    Assume(block.has_dimension[[1]] || a.valid_rows == 1);
    Assume(block.has_dimension[[2]] || a.columns == shape.columns);
    // Only tiles of 8-bit elements can have more.
    Assume(a.rows * a.columns <= 32768 && b.rows * b.columns <= 32768);
    let legal = IsOneOfNineTypes(shape.data_type) && HasDimensions(block) && shape.valid_columns <= shape.columns
        && !block.has_attributes && !block.has_scalars && IsPart(a, block) && IsPart(b, block)
        && AreCoverOf(a, b, shape.valid_rows, shape.valid_columns);
    let core_state = _SystemRegisters.core_state;
    if Commits(selector, 2, block, shape, legal, TilePad_Null) && ProbesResult(2) then
        assert Gives(Committed(2), OverlaidAt(operation, a, b, _Probe)) && HasRaised(core_state, a.data_type);
    end;
end;

// PTO-PROOF: {"id":"pto.tile.tpartadd","instructions":["TPARTADD"],"requirements":["PTO-TPARTADD-CONTRACT-001"],"contracts":["pto.library.*","pto.family.parts","pto.commit.*","pto.handler.partial","pto.opaque.*"],"summary":"TPARTADD adds two tiles where they overlap and copies the rest, or is rejected with no effect","bounds":["no source of more than 32,768 elements","not the blocks of the recorded findings","floating point is relative to the profile"]}
func TpartaddOverlays(block: TileBlock)
begin
    AssertOverlays(0x71, TileBinary_ADD, block);
end;

// PTO-PROOF: {"id":"pto.tile.tpartmul","instructions":["TPARTMUL"],"requirements":["PTO-TPARTMUL-CONTRACT-001"],"contracts":["pto.library.*","pto.family.parts","pto.commit.*","pto.handler.partial","pto.opaque.*"],"summary":"TPARTMUL multiplies two tiles where they overlap and copies the rest, or is rejected with no effect","bounds":["no source of more than 32,768 elements","not the blocks of the recorded findings","floating point is relative to the profile"]}
func TpartmulOverlays(block: TileBlock)
begin
    AssertOverlays(0x72, TileBinary_MUL, block);
end;

// PTO-PROOF: {"id":"pto.tile.tpartmax","instructions":["TPARTMAX"],"requirements":["PTO-TPARTMAX-CONTRACT-001"],"contracts":["pto.library.*","pto.family.parts","pto.commit.*","pto.handler.partial","pto.opaque.*"],"summary":"TPARTMAX takes the greater of two tiles where they overlap and copies the rest, or is rejected with no effect","bounds":["no source of more than 32,768 elements","not the blocks of the recorded findings","floating point is relative to the profile"]}
func TpartmaxOverlays(block: TileBlock)
begin
    AssertOverlays(0x73, TileBinary_MAX, block);
end;

// PTO-PROOF: {"id":"pto.tile.tpartmin","instructions":["TPARTMIN"],"requirements":["PTO-TPARTMIN-CONTRACT-001"],"contracts":["pto.library.*","pto.family.parts","pto.commit.*","pto.handler.partial","pto.opaque.*"],"summary":"TPARTMIN takes the lesser of two tiles where they overlap and copies the rest, or is rejected with no effect","bounds":["no source of more than 32,768 elements","not the blocks of the recorded findings","floating point is relative to the profile"]}
func TpartminOverlays(block: TileBlock)
begin
    AssertOverlays(0x74, TileBinary_MIN, block);
end;
