// The order of floating elements, in each of the eight types. Which encodings are NaNs is `pto.numeric.class`.

type Ranked of record {rank: integer, negative: boolean, is_nan: boolean, signals: boolean};

// Numbers are in the order of their signed magnitudes, in which both zeros are equal.
func RankOf(data_type: TileDataType, carrier: Word) => Ranked
begin
    Split(data_type);
    Assume(IsFloatType(data_type) && IsValidEncoding(carrier, data_type) && carrier == ElementBits(carrier, data_type));
    let (class, sign) = (TileNumericValueClass(data_type, carrier), 2 ^ (TypeWidth(data_type) - 1));
    let (magnitude, negative) = (UInt(carrier AND (sign - 1)[63:0]), carrier[TypeWidth(data_type) - 1] == '1');
    return Ranked {
        rank = if negative then -magnitude else magnitude, negative = negative,
        is_nan = class IN {NumericValue_QuietNaN, NumericValue_SignalingNaN}, signals = class == NumericValue_SignalingNaN
    };
end;

// PTO-PROOF: {"id":"pto.element.float-order","instructions":["TCMP","TCMPS"],"requirements":["PTO-TCMP-CONTRACT-001","PTO-TCMPS-CONTRACT-001"],"contracts":[],"bounds":["a floating carrier has zeros above its element"],"summary":"In each floating type, numbers are compared by value, and a NaN is unequal to all"}
func FloatsAreComparedByValue(relation: TileComparison, data_type: TileDataType, a: Word, b: Word)
begin
    let (x, y) = (RankOf(data_type, a), RankOf(data_type, b));
    let (predicate, flags) = TileCompareElement(relation, data_type, a, b);
    assert predicate == (if x.is_nan || y.is_nan then relation == TileComparison_NE else IsRelated(relation, x.rank, y.rank));
    assert flags == (if x.signals || y.signals then INVALID_FLAG else NO_FLAG);
end;

// PTO-PROOF: {"id":"pto.element.extreme","instructions":["TMAX","TMIN"],"requirements":["PTO-TMAX-CONTRACT-001","PTO-TMIN-CONTRACT-001"],"contracts":[],"bounds":["a floating carrier has zeros above its element"],"summary":"The extreme of two floating elements is a number if either is, minus zero is the lesser zero, and only a signaling NaN is invalid"}
func ExtremeIsByValue(maximum: boolean, data_type: TileDataType, a: Word, b: Word)
begin
    let (x, y) = (RankOf(data_type, a), RankOf(data_type, b));
    let (chosen, flags) = FloatingExtreme(maximum, data_type, a, b);
    assert flags == (if x.signals || y.signals then INVALID_FLAG else NO_FLAG);
    if x.is_nan && y.is_nan then
        assert TileNumericValueClass(data_type, chosen) == NumericValue_QuietNaN;
    elsif x.is_nan || y.is_nan then
        assert chosen == (if x.is_nan then b else a);
    else
        let is_less = x.rank < y.rank || (x.rank == y.rank && x.negative);
        assert chosen == (if is_less == maximum then b else a);
    end;
end;
