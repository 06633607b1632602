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
