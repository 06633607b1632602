// Lemmas about one axis that is cut into tiles.

// PTO-PROOF: {"id":"depthwise.lemma.radix","requirements":["PTO-DEPTHWISE-OWNER-001"],"summary":"Two digits in range make a number in range, from which they can be read back"}
func DigitsMakeANumber(high: integer, highs: integer, low: integer, lows: integer)
begin
    Assume(0 <= high && high < highs && 0 <= low && low < lows);
    let number = high * lows + low;
    assert 0 <= number && number < highs * lows;
    QuotientIsUnique(number, lows, high, low);
    assert number DIVRM lows == high && number MOD lows == low;
end;

// PTO-PROOF: {"id":"depthwise.lemma.digits","requirements":["PTO-DEPTHWISE-OWNER-001"],"summary":"A number in range is made of two digits in range"}
func ANumberHasDigits(number: integer, highs: integer, lows: integer)
begin
    Assume(0 <= number && number < highs * lows && lows > 0);
    let (high, low) = (number DIVRM lows, number MOD lows);
    assert 0 <= high && high < highs && number == high * lows + low;
end;

// The extent of an axis, with the part of its last tile that hangs over.
pure func Padded(extent: ElemSize, tile: integer) => integer
begin
    return DepthwiseCubes(extent, tile as integer {1..2^64 - 1}) * tile;
end;

// PTO-PROOF: {"id":"depthwise.axis.cubes","requirements":["PTO-DEPTHWISE-GUARD-001","PTO-DEPTHWISE-OWNER-001"],"summary":"An axis has the fewest cubes that cover it, and is guarded exactly when they reach past its end"}
func CubesJustCoverAnAxis(extent: ElemSize, tile: integer {1..2^64 - 1})
begin
    assert extent <= Padded(extent, tile) && Padded(extent, tile) < extent + tile;
    assert DepthwiseIsGuarded(extent, tile) == !Divides(tile, extent);
    assert DepthwiseIsGuarded(extent, tile) == (Padded(extent, tile) > extent);
end;

// PTO-PROOF: {"id":"depthwise.axis.place","requirements":["PTO-DEPTHWISE-GUARD-001","PTO-DEPTHWISE-OWNER-001"],"summary":"A place on an axis tells its cube and its offset, and passes the guard exactly when it is on the axis"}
func PlacesTellTheirCube(extent: ElemSize, tile: integer {1..2^64 - 1}, cube: ElemSize, within: integer)
begin
    Assume(Padded(extent, tile) < 2^64 && cube < DepthwiseCubes(extent, tile) && 0 <= within && within < tile);
    DigitsMakeANumber(cube, DepthwiseCubes(extent, tile), within, tile);
    CubesJustCoverAnAxis(extent, tile);
    let place = DepthwiseAlong(cube, tile, within);
    assert place == cube * tile + within;
    assert place DIVRM tile == cube && place MOD tile == within;
    assert DepthwisePassesGuard(place, extent, tile) == (place < extent);
end;

// PTO-PROOF: {"id":"depthwise.axis.cube","requirements":["PTO-DEPTHWISE-OWNER-001"],"summary":"Every place on an axis lies in the tile of one of its cubes"}
func PlacesHaveACube(extent: ElemSize, tile: integer {1..2^64 - 1}, place: ElemSize)
begin
    Assume(place < extent);
    CubesJustCoverAnAxis(extent, tile);
    ANumberHasDigits(place, DepthwiseCubes(extent, tile), tile);
    assert place DIVRM tile < DepthwiseCubes(extent, tile);
end;

// PTO-PROOF: {"id":"depthwise.lemma.wrap","requirements":["PTO-DEPTHWISE-OWNER-001"],"summary":"Sums and products wrap at 2^64, and not before"}
func ArithmeticWrapsAt64Bits(low: ElemSize, carry: integer)
begin
    assert DepthwiseWrapped(carry * 2^64 + low) == low;
end;
