// Contracts that say little more of a function than that it returns.
//
// An operation's proof only has to see that its claim is the one that the handler's contract makes.
// With these it compares the arguments of the two, and never looks at an element or a loop.

// PTO-CONTRACT: {"id":"pto.opaque.lane","function":"PackedTileElementFromWord","contracts":[],"summary":"A carrier has a lane for each element that fits in it"}
func EachLaneCanBeRead(carrier: Word, lane: PackedTileLaneIndex, data_type: TileDataType)
begin
    Assume(lane < PackedTileElementsPerCarrier(data_type));
    let result = PackedTileElementFromWord(carrier, lane, data_type);
end;

// PTO-CONTRACT: {"id":"pto.opaque.bits","function":"ElementBits","contracts":[],"summary":"Any carrier has an element"}
func EachCarrierHasAnElement(carrier: Word, data_type: TileDataType)
begin
    let result = ElementBits(carrier, data_type);
end;

// PTO-CONTRACT: {"id":"pto.opaque.element","function":"GridElement","contracts":["pto.library.*","pto.opaque.lane"],"summary":"Each element of a tile can be read"}
func EachElementCanBeRead(grid: Grid, at: Position)
begin
    Assume(IsRowMajorTile(TileOf(grid)) && IsInTile(TileOf(grid), at));
    let result = GridElement(grid, at);
end;

// PTO-CONTRACT: {"id":"pto.opaque.scan","function":"EveryElementPasses","contracts":["pto.library.*","pto.opaque.element"],"summary":"The valid region of a tile can be scanned"}
func EachTileCanBeScanned(grid: Grid, test: ElementTest)
begin
    Assume(IsRowMajorTile(TileOf(grid)));
    let result = EveryElementPasses(grid, test);
end;

// PTO-CONTRACT: {"id":"pto.opaque.holds","function":"HoldsAt","contracts":["pto.library.*","pto.opaque.lane"],"summary":"Each element of a tile can be compared"}
func EachElementCanBeCompared(tile: TileInfo, at: Position, carrier: Word)
begin
    Assume(IsRowMajorTile(tile) && IsInTile(tile, at));
    let result = HoldsAt(tile, at, carrier);
end;

// PTO-CONTRACT: {"id":"pto.opaque.padded","function":"IsPaddedAt","contracts":["pto.library.*","pto.opaque.lane"],"summary":"The padding of a tile can be compared"}
func PaddingCanBeCompared(tile: TileInfo, at: Position, pad: TilePadValue)
begin
    Assume(IsRowMajorTile(tile));
    let result = IsPaddedAt(tile, at, pad);
end;

// PTO-CONTRACT: {"id":"pto.opaque.combined","function":"Combined","contracts":["pto.library.*"],"summary":"Any two carriers can be combined"}
func AnyCarriersCanBeCombined(operation: TileBinaryOperation, data_type: TileDataType, a: Word, b: Word)
begin
    let result = Combined(operation, data_type, a, b);
end;

// PTO-CONTRACT: {"id":"pto.opaque.mapped","function":"UnaryElement","contracts":["pto.library.*"],"summary":"Any carrier can be mapped"}
func AnyCarrierCanBeMapped(operation: TileUnaryOperation, data_type: TileDataType, a: Word)
begin
    let result = UnaryElement(operation, data_type, a);
end;

// PTO-CONTRACT: {"id":"pto.opaque.reduced","function":"Reduced","contracts":["pto.library.*","pto.opaque.element","pto.opaque.combined"],"summary":"Each valid row and column can be folded"}
func EachLineCanBeFolded(operation: TileReductionOperation, line: Line)
begin
    Assume(IsRowMajorTile(TileOf(line.grid)) && IsInValidRegion(TileOf(line.grid), line.at));
    let result = Reduced(operation, line);
end;

// PTO-CONTRACT: {"id":"pto.opaque.fused","function":"Fused","contracts":["pto.library.*","pto.family.fused"],"summary":"Any three carriers can be fused"}
func AnyCarriersCanBeFused(data_type: TileDataType, a: Word, b: Word, c: Word)
begin
    let result = Fused(data_type, a, b, c);
end;

// PTO-CONTRACT: {"id":"pto.opaque.converted","function":"Converted","contracts":["pto.library.*","pto.family.converted"],"summary":"Any carrier can be converted"}
func AnyCarrierCanBeConverted(a: Word, from: TileDataType, into: TileDataType, control: NumericExecutionControl)
begin
    let result = Converted(a, from, into, control);
end;

// PTO-CONTRACT: {"id":"pto.opaque.exponential","function":"ExponentialDifference","contracts":["pto.library.*","pto.family.mixed"],"summary":"Any two carriers have an exponential difference"}
func AnyCarriersHaveAnExponential(from: TileDataType, into: TileDataType, a: Word, b: Word)
begin
    let result = ExponentialDifference(from, into, a, b);
end;

// PTO-CONTRACT: {"id":"pto.opaque.compared","function":"Compared","contracts":["pto.library.*","pto.predicate.element"],"summary":"Any two carriers can be compared"}
func AnyCarriersCanBeCompared(relation: TileComparison, data_type: TileDataType, a: Word, b: Word)
begin
    let result = Compared(relation, data_type, a, b);
end;

// PTO-CONTRACT: {"id":"pto.opaque.predicate","function":"GridPredicate","contracts":["pto.library.place"],"summary":"Each bit of a predicate tile can be read"}
func EachPredicateCanBeRead(grid: Grid, at: Position)
begin
    Assume(at.row < grid.rows && at.column < grid.columns && grid.rows * grid.columns <= MOST_PREDICATES);
    let result = GridPredicate(grid, at);
end;

// PTO-CONTRACT: {"id":"pto.opaque.word","function":"AsWord","contracts":[],"summary":"Each count fits a word"}
func EachCountFitsAWord(n: integer {0..262144})
begin
    let result = AsWord(n);
end;

// PTO-CONTRACT: {"id":"pto.opaque.counted","function":"Counted","contracts":[],"summary":"Any start can be counted from"}
func AnyStartCanBeCountedFrom(start: Word, descending: boolean, column: Coordinate, data_type: TileDataType)
begin
    let result = Counted(start, descending, column, data_type);
end;

// PTO-CONTRACT: {"id":"pto.opaque.access","function":"CanAccess","contracts":["pto.memory.*"],"summary":"Each footprint can be probed"}
func EachFootprintCanBeProbed(area: Footprint)
begin
    let result = CanAccess(area);
end;

// PTO-CONTRACT: {"id":"pto.opaque.gather","function":"CanGather","contracts":["pto.library.*","pto.memory.*","pto.opaque.element"],"summary":"Each tile of indices can be probed"}
func EachIndexCanBeProbed(base: Word, indices: Grid, data_type: TileDataType, ring: AccessControlRing)
begin
    Assume(IsRowMajorTile(TileOf(indices)));
    let result = CanGather(base, indices, data_type, ring);
end;

// PTO-CONTRACT: {"id":"pto.opaque.stored","function":"IsStoredFrom","contracts":["pto.library.*","pto.memory.*","pto.opaque.element"],"summary":"Each tile can be compared with memory"}
func EachStoreCanBeTraced(first: Position, grid: Grid, area: Footprint, nibble: Nibble, value: bits(4))
begin
    Assume(IsRowMajorTile(TileOf(grid)));
    let result = IsStoredFrom(first, grid, area, nibble, value);
end;

// PTO-CONTRACT: {"id":"pto.opaque.triangle","function":"TriangleAt","contracts":[],"summary":"Each position lies on one side of a diagonal"}
func EachPositionHasASide(at: Position, upper: boolean, diagonal: integer, data_type: TileDataType)
begin
    let result = TriangleAt(at, upper, diagonal, data_type);
end;

// PTO-CONTRACT: {"id":"pto.opaque.product","function":"DotProduct","contracts":["pto.cells.any-place","pto.product.step"],"summary":"Any row can be multiplied by any column"}
func AnyLinesHaveAProduct(start: Word, left: Factor, right: Factor, at: Position, control: NumericExecutionControl)
begin
    let result = DotProduct(start, left, right, at, control);
end;
