// Weighted: what the score is, that it is monotone, and three claims about it that are false.

// PTO-PROOF: {"id":"objective.weighted.defined","requirements":["PTO-OBJECTIVE-WEIGHTED-001"],"summary":"There is a score for any weights, NaN and the infinities included","abstract":{"Binary64Round":["Binary64RoundKeepsSign"]}}
func ScoreIsDefined(weights: ObjectiveWeights, work: ObjectiveWork)
begin
    - = ObjectiveScore(weights, work);
end;

// PTO-PROOF: {"id":"objective.weighted.terms","requirements":["PTO-OBJECTIVE-WEIGHTED-001"],"summary":"Under Weighted the score decides, and then the busiest site's arithmetic","abstract":{"ObjectiveScore":["ScoreIsDefined"]},"picture":{"kind":"keys","keys":{"a":"ObjectiveKey(OfKind(Objective_Weighted, any), a)","b":"ObjectiveKey(OfKind(Objective_Weighted, any), b)"},"slots":["score","site arithmetic","unused","unused","unused","unused","unused"]}}
func WeightedTermsDecideInOrder(any: Objective, a: ObjectiveWork, b: ObjectiveWork)
begin
    assert Ranking(OfKind(Objective_Weighted, any), a, b) ==
        ByLower(ObjectiveScore(any.weights, a), ObjectiveScore(any.weights, b),
        ByLower(a.site_arithmetic, b.site_arithmetic, 0));
end;

// PTO-PROOF: {"id":"objective.weighted.formula","requirements":["PTO-OBJECTIVE-WEIGHTED-001","PTO-OBJECTIVE-BINARY64-001"],"summary":"The score is the weighted sum, added from the left, times 10^6, rounded to the nearest","abstract":{"Binary64Round":["Binary64RoundKeepsSign"]}}
func ScoreIsTheWeightedSum(weights: ObjectiveWeights, work: ObjectiveWork)
begin
    let bytes = Binary64Multiply(weights.per_byte, Binary64FromInteger(work.noc_bytes));
    let transactions = Binary64Multiply(weights.per_txn, Binary64FromInteger(work.transactions));
    let instructions = Binary64Multiply(weights.per_inst, Binary64FromInteger(work.instructions));
    let sum = Binary64Add(Binary64Add(bytes, transactions), instructions);
    let million = Binary64 { kind = Binary64_Finite, negative = FALSE, magnitude = 10.0 ^ 6 };
    assert ObjectiveScore(weights, work) == Binary64ToSlot(Binary64Multiply(sum, million), FALSE);
end;

// PTO-PROOF: {"id":"objective.weighted.example","requirements":["PTO-OBJECTIVE-WEIGHTED-001"],"summary":"With weights (2, 3, 5), 100 bytes, 10 transactions and 1 instruction score 235,000,000"}
func ScoreExample()
begin
    var work: ObjectiveWork;
    work.(noc_bytes, transactions, instructions) = (100, 10, 1);
    assert ObjectiveScore(WeightedBy(Whole(2), Whole(3), Whole(5)).weights, work) == 235000000;
end;

// PTO-PROOF: {"id":"objective.weighted.monotone","requirements":["PTO-OBJECTIVE-WEIGHTED-001"],"summary":"With finite weights that are not negative, a plan no worse on any count never gets a greater key","abstract":{"ObjectivePrice":[],"Binary64Add":[],"ObjectiveMillionths":[]},"picture":{"kind":"keys","keys":{"a":"ObjectiveKey(OfKind(Objective_Weighted, any), a)","b":"ObjectiveKey(OfKind(Objective_Weighted, any), b)"},"slots":["score","site arithmetic","unused","unused","unused","unused","unused"]}}
func WeightedIsMonotone(any: Objective, a: ObjectiveWork, b: ObjectiveWork)
begin
    let w = any.weights;
    Assume(IsWeight(w.per_byte) && IsWeight(w.per_txn) && IsWeight(w.per_inst));
    Assume(IsNoWorse(a, b));
    PriceIsMonotone(w.per_byte, a.noc_bytes, b.noc_bytes);
    PriceIsMonotone(w.per_txn, a.transactions, b.transactions);
    PriceIsMonotone(w.per_inst, a.instructions, b.instructions);
    let (moving_a, moving_b) = SumsInOrder(
        ObjectivePrice(w.per_byte, a.noc_bytes), ObjectivePrice(w.per_txn, a.transactions),
        ObjectivePrice(w.per_byte, b.noc_bytes), ObjectivePrice(w.per_txn, b.transactions));
    let (total_a, total_b) = SumsInOrder(moving_a, ObjectivePrice(w.per_inst, a.instructions),
                                         moving_b, ObjectivePrice(w.per_inst, b.instructions));
    MillionthsAreMonotone(total_a, total_b);
    assert ObjectiveScore(w, a) <= ObjectiveScore(w, b);
    assert Ranking(OfKind(Objective_Weighted, any), a, b) <= 0;
end;

// PTO-PROOF: {"id":"objective.weighted.price","requirements":["PTO-OBJECTIVE-WEIGHTED-001"],"summary":"A finite weight that is not negative never prices a greater count lower","abstract":{"Binary64Round":["Binary64RoundKeepsSign","Binary64RoundIsMonotone"]}}
func PriceIsMonotone(weight: Binary64, a: ObjectiveCount, b: ObjectiveCount)
begin
    Assume(IsWeight(weight) && a <= b);
    assert AreInOrder(ObjectivePrice(weight, a), ObjectivePrice(weight, b));
end;

// PTO-PROOF: {"id":"objective.weighted.sum","requirements":["PTO-OBJECTIVE-WEIGHTED-001"],"summary":"A sum of prices never falls as they rise","abstract":{"Binary64Round":["Binary64RoundKeepsSign","Binary64RoundIsMonotone"]}}
func SumIsMonotone(a: Binary64, b: Binary64, greater_a: Binary64, greater_b: Binary64)
begin
    Assume(AreInOrder(a, greater_a) && AreInOrder(b, greater_b));
    assert AreInOrder(Binary64Add(a, b), Binary64Add(greater_a, greater_b));
end;

// PTO-PROOF: {"id":"objective.weighted.millionths","requirements":["PTO-OBJECTIVE-WEIGHTED-001"],"summary":"Scaling, rounding and saturating a total keeps the order","abstract":{"Binary64Round":["Binary64RoundKeepsSign","Binary64RoundIsMonotone"]}}
func MillionthsAreMonotone(a: Binary64, b: Binary64)
begin
    Assume(AreInOrder(a, b));
    assert ObjectiveMillionths(a) <= ObjectiveMillionths(b);
end;

// PTO-PROOF: {"id":"objective.weighted.negative-weight","requirements":["PTO-OBJECTIVE-WEIGHTED-001"],"summary":"False: with any finite weights, a plan no worse on any count never gets a greater key","expect":{"kind":"assert","function":"WeightedIsMonotoneForAnySign"},"witness":{"per_byte":"-1","per_txn":"1","a.transactions":"1","b.transactions":"1","b.noc_bytes":"1"},"abstract":{"ObjectiveScore":["ScoreIsDefined"]},"picture":{"kind":"keys","keys":{"a":"ObjectiveKey(objective, a)","b":"ObjectiveKey(objective, b)"},"slots":["score","site arithmetic","unused","unused","unused","unused","unused"]}}
func WeightedIsMonotoneForAnySign(per_byte: integer {-1000..1000}, per_txn: integer {-1000..1000},
                                  a: ObjectiveWork, b: ObjectiveWork)
begin
    let objective = WeightedBy(Whole(per_byte), Whole(per_txn), Whole(0));
    Assume(IsNoWorse(a, b));
    assert Ranking(objective, a, b) <= 0;
end;

// PTO-PROOF: {"id":"objective.weighted.strict","requirements":["PTO-OBJECTIVE-WEIGHTED-001"],"summary":"False: with weights (1, 0, 0), more bytes give a greater score; 2^53 and 2^53 + 1 tie","expect":{"kind":"assert","function":"ScoreRisesWithBytes"},"witness":{"a.noc_bytes":"9007199254740992","b.noc_bytes":"9007199254740993"},"abstract":{"ObjectiveScore":["ScoreIsDefined"]},"picture":{"kind":"keys","keys":{"a":"ObjectiveKey(objective, a)","b":"ObjectiveKey(objective, b)"},"slots":["score","site arithmetic","unused","unused","unused","unused","unused"]}}
func ScoreRisesWithBytes(a: ObjectiveWork, b: ObjectiveWork)
begin
    let objective = WeightedBy(Whole(1), Whole(0), Whole(0));
    Assume(IsNoWorse(a, b) && a.noc_bytes < b.noc_bytes);
    assert Ranking(objective, a, b) == -1;
end;

// PTO-PROOF: {"id":"objective.weighted.infinite-weight","requirements":["PTO-OBJECTIVE-WEIGHTED-001"],"summary":"False: with weights (1, 0, infinity), more bytes give a greater score, at least below 1000","expect":{"kind":"assert","function":"ScoreRisesBesideAnInfiniteWeight"},"abstract":{"ObjectiveScore":["ScoreIsDefined"]},"picture":{"kind":"keys","keys":{"a":"ObjectiveKey(objective, a)","b":"ObjectiveKey(objective, b)"},"slots":["score","site arithmetic","unused","unused","unused","unused","unused"]}}
func ScoreRisesBesideAnInfiniteWeight(a: ObjectiveWork, b: ObjectiveWork)
begin
    let objective = WeightedBy(Whole(1), Whole(0), Binary64Infinity(FALSE));
    Assume(IsNoWorse(a, b) && a.noc_bytes < b.noc_bytes && b.noc_bytes < 1000);
    assert Ranking(objective, a, b) == -1;
end;

pure func IsWeight(x: Binary64) => boolean
begin
    return IsFinite(x) && IsNotNegative(x);
end;

func SumsInOrder(a: Binary64, b: Binary64, greater_a: Binary64, greater_b: Binary64) => (Binary64, Binary64)
begin
    SumIsMonotone(a, b, greater_a, greater_b);
    return (Binary64Add(a, b), Binary64Add(greater_a, greater_b));
end;

pure func Whole(n: integer {-1000..1000}) => Binary64
begin
    return Binary64 { kind = Binary64_Finite, negative = n < 0, magnitude = Real(Abs(n)) };
end;

pure func WeightedBy(per_byte: Binary64, per_txn: Binary64, per_inst: Binary64) => Objective
begin
    var objective: Objective;
    objective.kind = Objective_Weighted;
    objective.weights = ObjectiveWeights { per_byte = per_byte, per_txn = per_txn, per_inst = per_inst };
    return objective;
end;
