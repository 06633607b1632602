// The operations that fold each row, or each column, into one element.

func AssertReduces(selector: TileSelector, operation: TileReductionOperation, axis: TileAxis, block: TileBlock,
                   is_listed: boolean)
begin
    // The blocks of `pto.finding.unlisted-type`.
    Assume(is_listed || !IsArithmeticType(BlockType(block)));
    AssumeNoCubeLayout(block);
    let (a, core_state) = (BlockSource(block, 0), _SystemRegisters.core_state);
    var shape = LineShape(BlockShape(block), axis);
    if FindsPlace(operation) then shape.data_type = TileDataType_U32; end;
    let legal = IsPlainBlock(block, is_listed, 0) && IsSource(a, BlockShape(block));
    if Commits(selector, 1, block, shape, legal) && ProbesResult(1) then
        assert HoldsAt(Committed(1), _Probe, Reduced(operation, ProbedLine(a, axis)));
        assert HasRaised(core_state, a.data_type);
    end;
end;

// PTO-PROOF: {"id":"pto.tile.trowsum","instructions":["TROWSUM"],"requirements":["PTO-TROWSUM-CONTRACT-001"],"contracts":["pto.library.*","pto.commit.[!t]*","pto.given-type","pto.handler.fold-row","pto.opaque.*"],"summary":"TROWSUM gives the sum of each row, or is rejected with no effect","bounds":["not the blocks of the recorded findings","floating point is relative to the profile"]}
func TrowsumReduces(block: TileBlock)
begin
    AssertReduces(0x40, TileReduction_SUM, TileAxis_Row, block, IsOneOfNineTypes(BlockType(block)));
end;

// PTO-PROOF: {"id":"pto.tile.trowprod","instructions":["TROWPROD"],"requirements":["PTO-TROWPROD-CONTRACT-001"],"contracts":["pto.library.*","pto.commit.[!t]*","pto.given-type","pto.handler.fold-row","pto.opaque.*"],"summary":"TROWPROD gives the product of each row, or is rejected with no effect","bounds":["not the blocks of the recorded findings","floating point is relative to the profile"]}
func TrowprodReduces(block: TileBlock)
begin
    AssertReduces(0x43, TileReduction_PRODUCT, TileAxis_Row, block, IsOneOfSevenTypes(BlockType(block)));
end;

// PTO-PROOF: {"id":"pto.tile.trowmax","instructions":["TROWMAX"],"requirements":["PTO-TROWMAX-CONTRACT-001"],"contracts":["pto.library.*","pto.commit.[!t]*","pto.given-type","pto.handler.fold-row","pto.opaque.*"],"summary":"TROWMAX gives the greatest element of each row, or is rejected with no effect","bounds":["not the blocks of the recorded findings","floating point is relative to the profile"]}
func TrowmaxReduces(block: TileBlock)
begin
    AssertReduces(0x41, TileReduction_MAX, TileAxis_Row, block, IsOneOfNineTypes(BlockType(block)));
end;

// PTO-PROOF: {"id":"pto.tile.trowmin","instructions":["TROWMIN"],"requirements":["PTO-TROWMIN-CONTRACT-001"],"contracts":["pto.library.*","pto.commit.[!t]*","pto.given-type","pto.handler.fold-row","pto.opaque.*"],"summary":"TROWMIN gives the least element of each row, or is rejected with no effect","bounds":["not the blocks of the recorded findings","floating point is relative to the profile"]}
func TrowminReduces(block: TileBlock)
begin
    AssertReduces(0x42, TileReduction_MIN, TileAxis_Row, block, IsOneOfNineTypes(BlockType(block)));
end;

// PTO-PROOF: {"id":"pto.tile.trowargmax","instructions":["TROWARGMAX"],"requirements":["PTO-TROWARGMAX-CONTRACT-001"],"contracts":["pto.library.*","pto.commit.[!t]*","pto.given-type","pto.handler.place-row","pto.opaque.*"],"summary":"TROWARGMAX gives the place of the greatest element of each row, or is rejected with no effect","bounds":["not the blocks of the recorded findings","floating point is relative to the profile","a winner is told by its carrier, not by its element"]}
func TrowargmaxReduces(block: TileBlock)
begin
    AssertReduces(0x4c, TileReduction_ARGMAX, TileAxis_Row, block, IsOneOfNineTypes(BlockType(block)));
end;

// PTO-PROOF: {"id":"pto.tile.trowargmin","instructions":["TROWARGMIN"],"requirements":["PTO-TROWARGMIN-CONTRACT-001"],"contracts":["pto.library.*","pto.commit.[!t]*","pto.given-type","pto.handler.place-row","pto.opaque.*"],"summary":"TROWARGMIN gives the place of the least element of each row, or is rejected with no effect","bounds":["not the blocks of the recorded findings","floating point is relative to the profile","a winner is told by its carrier, not by its element"]}
func TrowargminReduces(block: TileBlock)
begin
    AssertReduces(0x4d, TileReduction_ARGMIN, TileAxis_Row, block, IsOneOfNineTypes(BlockType(block)));
end;

// PTO-PROOF: {"id":"pto.tile.tcolsum","instructions":["TCOLSUM"],"requirements":["PTO-TCOLSUM-CONTRACT-001"],"contracts":["pto.library.*","pto.commit.[!t]*","pto.given-type","pto.handler.fold-column","pto.opaque.*"],"summary":"TCOLSUM gives the sum of each column, or is rejected with no effect","bounds":["not the blocks of the recorded findings","floating point is relative to the profile"]}
func TcolsumReduces(block: TileBlock)
begin
    AssertReduces(0x50, TileReduction_SUM, TileAxis_Column, block, IsOneOfNineTypes(BlockType(block)));
end;

// PTO-PROOF: {"id":"pto.tile.tcolprod","instructions":["TCOLPROD"],"requirements":["PTO-TCOLPROD-CONTRACT-001"],"contracts":["pto.library.*","pto.commit.[!t]*","pto.given-type","pto.handler.fold-column","pto.opaque.*"],"summary":"TCOLPROD gives the product of each column, or is rejected with no effect","bounds":["not the blocks of the recorded findings","floating point is relative to the profile"]}
func TcolprodReduces(block: TileBlock)
begin
    AssertReduces(0x53, TileReduction_PRODUCT, TileAxis_Column, block, IsOneOfSevenTypes(BlockType(block)));
end;

// PTO-PROOF: {"id":"pto.tile.tcolmax","instructions":["TCOLMAX"],"requirements":["PTO-TCOLMAX-CONTRACT-001"],"contracts":["pto.library.*","pto.commit.[!t]*","pto.given-type","pto.handler.fold-column","pto.opaque.*"],"summary":"TCOLMAX gives the greatest element of each column, or is rejected with no effect","bounds":["not the blocks of the recorded findings","floating point is relative to the profile"]}
func TcolmaxReduces(block: TileBlock)
begin
    AssertReduces(0x51, TileReduction_MAX, TileAxis_Column, block, IsOneOfNineTypes(BlockType(block)));
end;

// PTO-PROOF: {"id":"pto.tile.tcolmin","instructions":["TCOLMIN"],"requirements":["PTO-TCOLMIN-CONTRACT-001"],"contracts":["pto.library.*","pto.commit.[!t]*","pto.given-type","pto.handler.fold-column","pto.opaque.*"],"summary":"TCOLMIN gives the least element of each column, or is rejected with no effect","bounds":["not the blocks of the recorded findings","floating point is relative to the profile"]}
func TcolminReduces(block: TileBlock)
begin
    AssertReduces(0x52, TileReduction_MIN, TileAxis_Column, block, IsOneOfNineTypes(BlockType(block)));
end;

// PTO-PROOF: {"id":"pto.tile.tcolargmax","instructions":["TCOLARGMAX"],"requirements":["PTO-TCOLARGMAX-CONTRACT-001"],"contracts":["pto.library.*","pto.commit.[!t]*","pto.given-type","pto.handler.place-column","pto.opaque.*"],"summary":"TCOLARGMAX gives the place of the greatest element of each column, or is rejected with no effect","bounds":["not the blocks of the recorded findings","floating point is relative to the profile","a winner is told by its carrier, not by its element"]}
func TcolargmaxReduces(block: TileBlock)
begin
    AssertReduces(0x5c, TileReduction_ARGMAX, TileAxis_Column, block, IsOneOfNineTypes(BlockType(block)));
end;

// PTO-PROOF: {"id":"pto.tile.tcolargmin","instructions":["TCOLARGMIN"],"requirements":["PTO-TCOLARGMIN-CONTRACT-001"],"contracts":["pto.library.*","pto.commit.[!t]*","pto.given-type","pto.handler.place-column","pto.opaque.*"],"summary":"TCOLARGMIN gives the place of the least element of each column, or is rejected with no effect","bounds":["not the blocks of the recorded findings","floating point is relative to the profile","a winner is told by its carrier, not by its element"]}
func TcolargminReduces(block: TileBlock)
begin
    AssertReduces(0x5d, TileReduction_ARGMIN, TileAxis_Column, block, IsOneOfNineTypes(BlockType(block)));
end;
