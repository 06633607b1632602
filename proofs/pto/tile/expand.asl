// The operations that broadcast one column along the rows, or one row along the columns.

// The shape with one element for each row, or for each column.
pure func LineShape(shape: TileShape, axis: TileAxis) => TileShape
begin
    var line = shape;
    if axis == TileAxis_Row then (line.valid_columns, line.columns) = (1, 1); else line.valid_rows = 1; end;
    return line;
end;

readonly func IsBroadcast(tile: TileInfo, block: TileBlock, axis: TileAxis) => boolean
begin
    return IsSource(tile, LineShape(BlockShape(block), axis)) && HasValidEncodings(tile);
end;

func AssertBroadcasts(selector: TileSelector, axis: TileAxis, block: TileBlock)
begin
    let (is_listed, line) = (IsArithmeticType(BlockType(block)), BlockSource(block, 0));
    AssumeUndisputed(block, is_listed);
    let legal = IsPlainBlock(block, is_listed, 0) && IsBroadcast(line, block, axis);
    if Commits(selector, 1, block, BlockShape(block), legal) && ProbesResult(1) then
        assert HoldsAt(Committed(1), _Probe, ElementAt(line, OnAxis(_Probe, axis)));
    end;
end;

func AssertCombinesWithLine(selector: TileSelector, operation: TileBinaryOperation, axis: TileAxis, block: TileBlock)
begin
    let (is_listed, core_state) = (IsArithmeticType(BlockType(block)), _SystemRegisters.core_state);
    AssumeUndisputed(block, is_listed);
    let (a, line) = (BlockSource(block, 0), BlockSource(block, 1));
    let legal = IsPlainBlock(block, is_listed, 0) && IsMatchingSource(block, 0) && HasValidEncodings(a)
        && IsBroadcast(line, block, axis) && CanDivideBy(line, operation);
    if Commits(selector, 2, block, BlockShape(block), legal) && ProbesResult(2) then
        assert Gives(Committed(2), Combined(operation, a.data_type, ElementAt(a, _Probe), ElementAt(line, OnAxis(_Probe, axis))));
        assert HasRaised(core_state, a.data_type);
    end;
end;

// PTO-PROOF: {"id":"pto.tile.trowexpand","instructions":["TROWEXPAND"],"requirements":["PTO-TROWEXPAND-CONTRACT-001"],"contracts":["pto.library.*","pto.commit.*","pto.handler.expand-row","pto.opaque.*"],"summary":"TROWEXPAND copies one element along each row, or is rejected with no effect","bounds":["not the blocks of the recorded findings"]}
func TrowexpandBroadcasts(block: TileBlock)
begin
    AssertBroadcasts(0x44, TileAxis_Row, block);
end;

// PTO-PROOF: {"id":"pto.tile.trowexpandadd","instructions":["TROWEXPANDADD"],"requirements":["PTO-TROWEXPANDADD-CONTRACT-001"],"contracts":["pto.library.*","pto.commit.*","pto.handler.expand-row","pto.opaque.*"],"summary":"TROWEXPANDADD adds each element and its row's, or is rejected with no effect","bounds":["not the blocks of the recorded findings","floating point is relative to the profile"]}
func TrowexpandaddCombinesWithLine(block: TileBlock)
begin
    AssertCombinesWithLine(0x45, TileBinary_ADD, TileAxis_Row, block);
end;

// PTO-PROOF: {"id":"pto.tile.trowexpandsub","instructions":["TROWEXPANDSUB"],"requirements":["PTO-TROWEXPANDSUB-CONTRACT-001"],"contracts":["pto.library.*","pto.commit.*","pto.handler.expand-row","pto.opaque.*"],"summary":"TROWEXPANDSUB subtracts each element and its row's, or is rejected with no effect","bounds":["not the blocks of the recorded findings","floating point is relative to the profile"]}
func TrowexpandsubCombinesWithLine(block: TileBlock)
begin
    AssertCombinesWithLine(0x46, TileBinary_SUB, TileAxis_Row, block);
end;

// PTO-PROOF: {"id":"pto.tile.trowexpandmul","instructions":["TROWEXPANDMUL"],"requirements":["PTO-TROWEXPANDMUL-CONTRACT-001"],"contracts":["pto.library.*","pto.commit.*","pto.handler.expand-row","pto.opaque.*"],"summary":"TROWEXPANDMUL multiplies each element and its row's, or is rejected with no effect","bounds":["not the blocks of the recorded findings","floating point is relative to the profile"]}
func TrowexpandmulCombinesWithLine(block: TileBlock)
begin
    AssertCombinesWithLine(0x47, TileBinary_MUL, TileAxis_Row, block);
end;

// PTO-PROOF: {"id":"pto.tile.trowexpanddiv","instructions":["TROWEXPANDDIV"],"requirements":["PTO-TROWEXPANDDIV-CONTRACT-001"],"contracts":["pto.library.*","pto.commit.*","pto.handler.expand-row","pto.opaque.*"],"summary":"TROWEXPANDDIV divides each element and its row's, or is rejected with no effect","bounds":["not the blocks of the recorded findings","floating point is relative to the profile"]}
func TrowexpanddivCombinesWithLine(block: TileBlock)
begin
    AssertCombinesWithLine(0x48, TileBinary_DIV, TileAxis_Row, block);
end;

// PTO-PROOF: {"id":"pto.tile.trowexpandmax","instructions":["TROWEXPANDMAX"],"requirements":["PTO-TROWEXPANDMAX-CONTRACT-001"],"contracts":["pto.library.*","pto.commit.*","pto.handler.expand-row","pto.opaque.*"],"summary":"TROWEXPANDMAX takes the greater of each element and its row's, or is rejected with no effect","bounds":["not the blocks of the recorded findings","floating point is relative to the profile"]}
func TrowexpandmaxCombinesWithLine(block: TileBlock)
begin
    AssertCombinesWithLine(0x49, TileBinary_MAX, TileAxis_Row, block);
end;

// PTO-PROOF: {"id":"pto.tile.trowexpandmin","instructions":["TROWEXPANDMIN"],"requirements":["PTO-TROWEXPANDMIN-CONTRACT-001"],"contracts":["pto.library.*","pto.commit.*","pto.handler.expand-row","pto.opaque.*"],"summary":"TROWEXPANDMIN takes the lesser of each element and its row's, or is rejected with no effect","bounds":["not the blocks of the recorded findings","floating point is relative to the profile"]}
func TrowexpandminCombinesWithLine(block: TileBlock)
begin
    AssertCombinesWithLine(0x4a, TileBinary_MIN, TileAxis_Row, block);
end;

// PTO-PROOF: {"id":"pto.tile.tcolexpand","instructions":["TCOLEXPAND"],"requirements":["PTO-TCOLEXPAND-CONTRACT-001"],"contracts":["pto.library.*","pto.commit.*","pto.handler.expand-column","pto.opaque.*"],"summary":"TCOLEXPAND copies one element along each column, or is rejected with no effect","bounds":["not the blocks of the recorded findings"]}
func TcolexpandBroadcasts(block: TileBlock)
begin
    AssertBroadcasts(0x54, TileAxis_Column, block);
end;

// PTO-PROOF: {"id":"pto.tile.tcolexpandadd","instructions":["TCOLEXPANDADD"],"requirements":["PTO-TCOLEXPANDADD-CONTRACT-001"],"contracts":["pto.library.*","pto.commit.*","pto.handler.expand-column","pto.opaque.*"],"summary":"TCOLEXPANDADD adds each element and its column's, or is rejected with no effect","bounds":["not the blocks of the recorded findings","floating point is relative to the profile"]}
func TcolexpandaddCombinesWithLine(block: TileBlock)
begin
    AssertCombinesWithLine(0x55, TileBinary_ADD, TileAxis_Column, block);
end;

// PTO-PROOF: {"id":"pto.tile.tcolexpandsub","instructions":["TCOLEXPANDSUB"],"requirements":["PTO-TCOLEXPANDSUB-CONTRACT-001"],"contracts":["pto.library.*","pto.commit.*","pto.handler.expand-column","pto.opaque.*"],"summary":"TCOLEXPANDSUB subtracts each element and its column's, or is rejected with no effect","bounds":["not the blocks of the recorded findings","floating point is relative to the profile"]}
func TcolexpandsubCombinesWithLine(block: TileBlock)
begin
    AssertCombinesWithLine(0x56, TileBinary_SUB, TileAxis_Column, block);
end;

// PTO-PROOF: {"id":"pto.tile.tcolexpandmul","instructions":["TCOLEXPANDMUL"],"requirements":["PTO-TCOLEXPANDMUL-CONTRACT-001"],"contracts":["pto.library.*","pto.commit.*","pto.handler.expand-column","pto.opaque.*"],"summary":"TCOLEXPANDMUL multiplies each element and its column's, or is rejected with no effect","bounds":["not the blocks of the recorded findings","floating point is relative to the profile"]}
func TcolexpandmulCombinesWithLine(block: TileBlock)
begin
    AssertCombinesWithLine(0x57, TileBinary_MUL, TileAxis_Column, block);
end;

// PTO-PROOF: {"id":"pto.tile.tcolexpanddiv","instructions":["TCOLEXPANDDIV"],"requirements":["PTO-TCOLEXPANDDIV-CONTRACT-001"],"contracts":["pto.library.*","pto.commit.*","pto.handler.expand-column","pto.opaque.*"],"summary":"TCOLEXPANDDIV divides each element and its column's, or is rejected with no effect","bounds":["not the blocks of the recorded findings","floating point is relative to the profile"]}
func TcolexpanddivCombinesWithLine(block: TileBlock)
begin
    AssertCombinesWithLine(0x58, TileBinary_DIV, TileAxis_Column, block);
end;

// PTO-PROOF: {"id":"pto.tile.tcolexpandmax","instructions":["TCOLEXPANDMAX"],"requirements":["PTO-TCOLEXPANDMAX-CONTRACT-001"],"contracts":["pto.library.*","pto.commit.*","pto.handler.expand-column","pto.opaque.*"],"summary":"TCOLEXPANDMAX takes the greater of each element and its column's, or is rejected with no effect","bounds":["not the blocks of the recorded findings","floating point is relative to the profile"]}
func TcolexpandmaxCombinesWithLine(block: TileBlock)
begin
    AssertCombinesWithLine(0x59, TileBinary_MAX, TileAxis_Column, block);
end;

// PTO-PROOF: {"id":"pto.tile.tcolexpandmin","instructions":["TCOLEXPANDMIN"],"requirements":["PTO-TCOLEXPANDMIN-CONTRACT-001"],"contracts":["pto.library.*","pto.commit.*","pto.handler.expand-column","pto.opaque.*"],"summary":"TCOLEXPANDMIN takes the lesser of each element and its column's, or is rejected with no effect","bounds":["not the blocks of the recorded findings","floating point is relative to the profile"]}
func TcolexpandminCombinesWithLine(block: TileBlock)
begin
    AssertCombinesWithLine(0x5a, TileBinary_MIN, TileAxis_Column, block);
end;

func AssertExponentiates(selector: TileSelector, axis: TileAxis, block: TileBlock)
begin
    AssumeNoCubeLayout(block);
    let (a, line, fields) = (BlockSource(block, 0), BlockSource(block, 1), block.attributes);
    var shape = BlockShape(block);
    shape.data_type = DestinationType(block);
    let sets_no_more = IsZero(fields.data_layout :: fields.comparison_mode :: fields.rounding_mode)
        && !fields.saturating && !fields.canonicalize;
    let legal = IsExponentialPair(BlockType(block), shape.data_type) && HasDimensions(block) && !block.has_scalars
        && (block.has_attributes ==> sets_no_more) && IsSource(a, BlockShape(block))
        && a.rows == DestinationRows(block, shape) && IsBroadcast(line, block, axis);
    if Commits(selector, 2, block, shape, legal) && ProbesResult(2) then
        let (x, y) = (ElementAt(a, _Probe), ElementAt(line, OnAxis(_Probe, axis)));
        assert Gives(Committed(2), ExponentialDifference(a.data_type, shape.data_type, x, y));
    end;
end;

// PTO-PROOF: {"id":"pto.tile.trowexpandexpdif","instructions":["TROWEXPANDEXPDIF"],"requirements":["PTO-TROWEXPANDEXPDIF-CONTRACT-001"],"contracts":["pto.library.*","pto.commit.[!t]*","pto.given-type","pto.handler.exponential","pto.opaque.*"],"summary":"TROWEXPANDEXPDIF takes one column from each column and exponentiates, or is rejected with no effect","bounds":["not the blocks of the recorded findings","floating point is relative to the profile"]}
func TrowexpandexpdifExponentiates(block: TileBlock)
begin
    AssertExponentiates(0x4b, TileAxis_Row, block);
end;

// PTO-PROOF: {"id":"pto.tile.tcolexpandexpdif","instructions":["TCOLEXPANDEXPDIF"],"requirements":["PTO-TCOLEXPANDEXPDIF-CONTRACT-001"],"contracts":["pto.library.*","pto.commit.[!t]*","pto.given-type","pto.handler.exponential","pto.opaque.*"],"summary":"TCOLEXPANDEXPDIF takes one row from each row and exponentiates, or is rejected with no effect","bounds":["not the blocks of the recorded findings","floating point is relative to the profile"]}
func TcolexpandexpdifExponentiates(block: TileBlock)
begin
    AssertExponentiates(0x5b, TileAxis_Column, block);
end;
