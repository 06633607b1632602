// Roofline: the cycles of the slowest resource, and then Balanced.

// PTO-PROOF: {"id":"objective.roofline.defined","requirements":["PTO-OBJECTIVE-ROOFLINE-001"],"summary":"There are cycles for any rate, and none without one","abstract":{"Binary64Round":["Binary64RoundKeepsSign"]}}
func ResourceCyclesAreDefined(rate: ObjectiveRate, count: ObjectiveCount)
begin
    let cycles = ObjectiveResourceCycles(rate, count);
    assert rate.known || cycles == 0;
end;

// PTO-PROOF: {"id":"objective.roofline.quotient","requirements":["PTO-OBJECTIVE-ROOFLINE-001","PTO-OBJECTIVE-BINARY64-001"],"summary":"A resource with a rate takes its count over that rate, rounded up","abstract":{"Binary64Round":["Binary64RoundKeepsSign"]}}
func ResourceCyclesAreTheQuotient(rate: ObjectiveRate, count: ObjectiveCount)
begin
    Assume(rate.known);
    let quotient = Binary64Divide(Binary64FromInteger(count), rate.per_cycle);
    assert ObjectiveResourceCycles(rate, count) == Binary64ToSlot(quotient, TRUE);
end;

// PTO-PROOF: {"id":"objective.roofline.slowest","requirements":["PTO-OBJECTIVE-ROOFLINE-001"],"summary":"The cycles are those of the slowest resource","abstract":{"ObjectiveResourceCycles":["ResourceCyclesAreDefined"]}}
func CyclesAreDefined(rates: ObjectiveRates, work: ObjectiveWork)
begin
    let cycles = ObjectiveCycles(rates, work);
    let dram = ObjectiveResourceCycles(rates.dram, work.dram_bytes);
    let engine = ObjectiveResourceCycles(rates.engine, work.engine_bytes);
    let arithmetic = ObjectiveResourceCycles(rates.arithmetic, work.site_arithmetic);
    assert cycles >= dram && cycles >= engine && cycles >= arithmetic;
    assert cycles == dram || cycles == engine || cycles == arithmetic;
end;

// PTO-PROOF: {"id":"objective.roofline.fallback","requirements":["PTO-OBJECTIVE-ROOFLINE-001"],"summary":"The cycles decide, and where they tie Roofline ranks exactly as Balanced does","abstract":{"ObjectiveResourceCycles":["ResourceCyclesAreDefined"]},"picture":{"kind":"keys","keys":{"a":"ObjectiveKey(OfKind(Objective_Roofline, any), a)","b":"ObjectiveKey(OfKind(Objective_Roofline, any), b)"},"slots":["cycles","DRAM bytes","site arithmetic","engine bytes","matrix calls","operand tiles","transactions"]}}
func RooflineFallsBackOnBalanced(any: Objective, a: ObjectiveWork, b: ObjectiveWork)
begin
    assert Ranking(OfKind(Objective_Roofline, any), a, b) ==
        ByLower(ObjectiveCycles(any.rates, a), ObjectiveCycles(any.rates, b),
                Ranking(OfKind(Objective_Balanced, any), a, b));
end;

// PTO-PROOF: {"id":"objective.roofline.example","requirements":["PTO-OBJECTIVE-ROOFLINE-001"],"summary":"At 4 bytes a cycle, the key of 10 DRAM bytes begins with 3 cycles and then those bytes"}
func TenBytesTakeThreeCycles()
begin
    var objective: Objective;
    var work: ObjectiveWork;
    (objective.kind, objective.rates.dram.known) = (Objective_Roofline, TRUE);
    (objective.rates.dram.per_cycle, work.dram_bytes) = (Binary64FromInteger(4), 10);
    let key = ObjectiveKey(objective, work);
    assert key[[0]] == 3 && key[[1]] == 10;
end;

// PTO-PROOF: {"id":"objective.roofline.unrated","requirements":["PTO-OBJECTIVE-ROOFLINE-001"],"summary":"Plans that differ only on resources with no rate take the same cycles","abstract":{"ObjectiveResourceCycles":["ResourceCyclesAreDefined"]},"picture":{"kind":"keys","keys":{"a":"ObjectiveKey(OfKind(Objective_Roofline, any), a)","b":"ObjectiveKey(OfKind(Objective_Roofline, any), b)"},"slots":["cycles","DRAM bytes","site arithmetic","engine bytes","matrix calls","operand tiles","transactions"]}}
func RooflineIgnoresUnratedResources(any: Objective, a: ObjectiveWork, b: ObjectiveWork)
begin
    let rates = any.rates;
    Assume(rates.dram.known ==> a.dram_bytes == b.dram_bytes);
    Assume(rates.engine.known ==> a.engine_bytes == b.engine_bytes);
    Assume(rates.arithmetic.known ==> a.site_arithmetic == b.site_arithmetic);
    assert ObjectiveCycles(rates, a) == ObjectiveCycles(rates, b);
end;

// PTO-PROOF: {"id":"objective.roofline.monotone","requirements":["PTO-OBJECTIVE-ROOFLINE-001"],"summary":"With positive rates, a plan no worse on any count never gets a greater key","abstract":{"ObjectiveResourceCycles":[]},"picture":{"kind":"keys","keys":{"a":"ObjectiveKey(OfKind(Objective_Roofline, any), a)","b":"ObjectiveKey(OfKind(Objective_Roofline, any), b)"},"slots":["cycles","DRAM bytes","site arithmetic","engine bytes","matrix calls","operand tiles","transactions"]}}
func RooflineIsMonotone(any: Objective, a: ObjectiveWork, b: ObjectiveWork)
begin
    let rates = any.rates;
    Assume(IsPositiveOrAbsent(rates.dram) && IsPositiveOrAbsent(rates.engine)
        && IsPositiveOrAbsent(rates.arithmetic));
    Assume(IsNoWorse(a, b));
    ResourceCyclesAreMonotone(rates.dram, a.dram_bytes, b.dram_bytes);
    ResourceCyclesAreMonotone(rates.engine, a.engine_bytes, b.engine_bytes);
    ResourceCyclesAreMonotone(rates.arithmetic, a.site_arithmetic, b.site_arithmetic);
    assert Ranking(OfKind(Objective_Roofline, any), a, b) <= 0;
end;

// PTO-PROOF: {"id":"objective.roofline.resource-monotone","requirements":["PTO-OBJECTIVE-ROOFLINE-001"],"summary":"At a positive rate, a greater count never takes fewer cycles","abstract":{"Binary64FromInteger":[],"Binary64Divide":[]}}
func ResourceCyclesAreMonotone(rate: ObjectiveRate, a: ObjectiveCount, b: ObjectiveCount)
begin
    Assume(IsPositiveOrAbsent(rate) && a <= b);
    if rate.known then QuotientIsMonotone(rate.per_cycle, a, b); end;
    assert ObjectiveResourceCycles(rate, a) <= ObjectiveResourceCycles(rate, b);
end;

// PTO-PROOF: {"id":"objective.roofline.quotient-monotone","requirements":["PTO-OBJECTIVE-ROOFLINE-001"],"summary":"A count over a positive rate never falls as the count rises","abstract":{"Binary64Round":["Binary64RoundKeepsSign","Binary64RoundIsMonotone"]}}
func QuotientIsMonotone(rate: Binary64, a: ObjectiveCount, b: ObjectiveCount)
begin
    Assume(IsNotNegative(rate) && !IsNought(rate) && a <= b);
    assert AreInOrder(Binary64Divide(Binary64FromInteger(a), rate), Binary64Divide(Binary64FromInteger(b), rate));
end;

pure func IsPositiveOrAbsent(rate: ObjectiveRate) => boolean
begin
    return !rate.known || (IsNotNegative(rate.per_cycle) && !IsNought(rate.per_cycle));
end;

// PTO-PROOF: {"id":"objective.roofline.examples","requirements":["PTO-OBJECTIVE-ROOFLINE-001"],"summary":"At 2, 3 and 5 a cycle, 31 of any one resource take 16, 11 and 7 cycles beside 1 of each other"}
func RooflineExamples()
begin
    let rates = ObjectiveRates { dram = RateOf(2), engine = RateOf(3), arithmetic = RateOf(5) };
    assert CyclesFor(rates, 31, 1, 1) == 16;
    assert CyclesFor(rates, 1, 31, 1) == 11;
    assert CyclesFor(rates, 1, 1, 31) == 7;
end;

pure func RateOf(per_cycle: integer {1..1000}) => ObjectiveRate
begin
    return ObjectiveRate { known = TRUE, per_cycle = Whole(per_cycle) };
end;

pure func CyclesFor(rates: ObjectiveRates, dram: ObjectiveCount, engine: ObjectiveCount,
                    arithmetic: ObjectiveCount) => integer
begin
    var work: ObjectiveWork;
    work.(dram_bytes, engine_bytes, site_arithmetic) = (dram, engine, arithmetic);
    return ObjectiveCycles(rates, work);
end;
