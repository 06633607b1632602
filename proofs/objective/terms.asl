// The words in which the proofs speak of numbers and plans.

pure func IsNaN(x: Binary64) => boolean
begin
    return x.kind == Binary64_NaN;
end;

pure func IsInfinite(x: Binary64) => boolean
begin
    return x.kind == Binary64_Infinite;
end;

pure func IsFinite(x: Binary64) => boolean
begin
    return x.kind == Binary64_Finite;
end;

pure func IsNought(x: Binary64) => boolean
begin
    return IsFinite(x) && x.magnitude == 0.0;
end;

pure func ValueOf(x: Binary64) => real
begin
    return if x.negative == (x.magnitude < 0.0) then x.magnitude else -x.magnitude;
end;

// Zero of either sign, a positive number, or plus infinity.
pure func IsNotNegative(x: Binary64) => boolean
begin
    return IsNought(x) || !(IsNaN(x) || x.negative);
end;

// 0 <= a <= b.
pure func AreInOrder(a: Binary64, b: Binary64) => boolean
begin
    return IsNotNegative(a) && IsNotNegative(b)
        && (IsInfinite(b) || (IsFinite(a) && ValueOf(a) <= ValueOf(b)));
end;

pure func IsNoWorse(a: ObjectiveWork, b: ObjectiveWork) => boolean
begin
    return a.dram_bytes <= b.dram_bytes && a.payload_bytes <= b.payload_bytes
        && a.noc_bytes <= b.noc_bytes && a.transactions <= b.transactions
        && a.instructions <= b.instructions && a.matrix_calls <= b.matrix_calls
        && a.operand_tiles <= b.operand_tiles && a.site_arithmetic <= b.site_arithmetic
        && a.engine_bytes <= b.engine_bytes;
end;

// The objective of this kind, with whatever weights and rates the other has.
pure func OfKind(kind: ObjectiveKind, other: Objective) => Objective
begin
    return Objective { kind = kind, weights = other.weights, rates = other.rates };
end;

// -1 if plan `a` wins, 1 if `b` does, and 0 for a tie.
pure func Ranking(objective: Objective, a: ObjectiveWork, b: ObjectiveWork) => integer
begin
    return ObjectiveCompare(ObjectiveKey(objective, a), ObjectiveKey(objective, b));
end;

// The lower count wins, and `tie` is the ranking if they are equal.
pure func ByLower(a: integer, b: integer, tie: integer) => integer
begin
    return if a < b then -1 else if a > b then 1 else tie;
end;
