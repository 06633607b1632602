// The order of keys, and the four objectives that only compare counts.

// PTO-PROOF: {"id":"objective.order.total","requirements":["PTO-OBJECTIVE-ORDER-001"],"summary":"Any two keys are ordered one way, and only equal keys tie","picture":{"kind":"keys","keys":{"a":"a","b":"b"}}}
func KeysAreOrdered(a: ObjectiveRankKey, b: ObjectiveRankKey)
begin
    assert ObjectiveCompare(a, b) == -ObjectiveCompare(b, a);
    var equal = TRUE;
    for slot = 0 to 6 do equal = equal && a[[slot]] == b[[slot]]; end;
    assert (ObjectiveCompare(a, b) == 0) == equal;
end;

// PTO-PROOF: {"id":"objective.order.transitive","requirements":["PTO-OBJECTIVE-ORDER-001"],"summary":"The order of keys is transitive","picture":{"kind":"keys","keys":{"a":"a","c":"c"}}}
func KeyOrderIsTransitive(a: ObjectiveRankKey, b: ObjectiveRankKey, c: ObjectiveRankKey)
begin
    Assume(ObjectiveCompare(a, b) <= 0 && ObjectiveCompare(b, c) <= 0);
    assert ObjectiveCompare(a, c) <= 0;
end;

// PTO-PROOF: {"id":"objective.order.slots","requirements":["PTO-OBJECTIVE-ORDER-001"],"summary":"The first slot that differs decides, and the lower wins","picture":{"kind":"keys","keys":{"a":"a","b":"b"}}}
func FirstDifferentSlotDecides(a: ObjectiveRankKey, b: ObjectiveRankKey, slot: integer {0..6})
begin
    for earlier = 0 to slot - 1 do Assume(a[[earlier]] == b[[earlier]]); end;
    Assume(a[[slot]] < b[[slot]]);
    assert ObjectiveCompare(a, b) == -1;
end;

// PTO-PROOF: {"id":"objective.order.ties","requirements":["PTO-OBJECTIVE-ORDER-001"],"summary":"Except under Weighted, plans tie exactly when their keyed counts are equal","abstract":{"ObjectiveResourceCycles":["ResourceCyclesAreDefined"]},"picture":{"kind":"keys","keys":{"a":"ObjectiveKey(objective, a)","b":"ObjectiveKey(objective, b)"}}}
func OnlyEqualCountsTie(objective: Objective, a: ObjectiveWork, b: ObjectiveWork)
begin
    Split(objective.kind);
    Assume(objective.kind != Objective_Weighted);
    let (dram, payload) = (a.dram_bytes == b.dram_bytes, a.payload_bytes == b.payload_bytes);
    let (calls, tiles) = (a.matrix_calls == b.matrix_calls, a.operand_tiles == b.operand_tiles);
    let (engine, transactions) = (a.engine_bytes == b.engine_bytes, a.transactions == b.transactions);
    var equal = a.site_arithmetic == b.site_arithmetic;
    case objective.kind of
        when Objective_Traffic => equal = equal && payload && dram && transactions;
        when Objective_Transactions => equal = equal && transactions && payload && engine;
        when Objective_Issue => equal = equal && calls && payload && engine;
        otherwise => equal = equal && dram && engine && calls && tiles && transactions;
    end;
    assert (Ranking(objective, a, b) == 0) == equal;
end;

// PTO-PROOF: {"id":"objective.order.unused-slots","requirements":["PTO-OBJECTIVE-ORDER-001"],"summary":"Every slot past an objective's last term is zero","abstract":{"ObjectiveScore":["ScoreIsDefined"],"ObjectiveCycles":["CyclesAreDefined"]}}
func UnusedSlotsAreZero(objective: Objective, work: ObjectiveWork, slot: integer {0..6})
begin
    Split(objective.kind);
    let used = if objective.kind == Objective_Roofline then 7
        else if objective.kind == Objective_Balanced then 6
        else if objective.kind == Objective_Weighted then 2
        else 4;
    Assume(slot >= used);
    let key = ObjectiveKey(objective, work);
    assert key[[slot]] == 0;
end;

// PTO-PROOF: {"id":"objective.balanced.terms","requirements":["PTO-OBJECTIVE-BALANCED-001","PTO-OBJECTIVE-ORDER-001"],"summary":"Under Balanced each count decides when those before it tie, whatever follows","picture":{"kind":"keys","keys":{"a":"ObjectiveKey(OfKind(Objective_Balanced, any), a)","b":"ObjectiveKey(OfKind(Objective_Balanced, any), b)"},"slots":["DRAM bytes","site arithmetic","engine bytes","matrix calls","operand tiles","transactions","unused"]}}
func BalancedTermsDecideInOrder(any: Objective, a: ObjectiveWork, b: ObjectiveWork)
begin
    assert Ranking(OfKind(Objective_Balanced, any), a, b) ==
        ByLower(a.dram_bytes, b.dram_bytes,
        ByLower(a.site_arithmetic, b.site_arithmetic,
        ByLower(a.engine_bytes, b.engine_bytes,
        ByLower(a.matrix_calls, b.matrix_calls,
        ByLower(a.operand_tiles, b.operand_tiles,
        ByLower(a.transactions, b.transactions, 0))))));
end;

// PTO-PROOF: {"id":"objective.balanced.spread","requirements":["PTO-OBJECTIVE-BALANCED-001"],"summary":"At equal DRAM bytes, the plan whose busiest site does less arithmetic wins","picture":{"kind":"keys","keys":{"a":"ObjectiveKey(OfKind(Objective_Balanced, any), a)","b":"ObjectiveKey(OfKind(Objective_Balanced, any), b)"},"slots":["DRAM bytes","site arithmetic","engine bytes","matrix calls","operand tiles","transactions","unused"]}}
func BalancedSpreadsTheArithmetic(any: Objective, a: ObjectiveWork, b: ObjectiveWork)
begin
    Assume(a.dram_bytes == b.dram_bytes && a.site_arithmetic < b.site_arithmetic);
    assert Ranking(OfKind(Objective_Balanced, any), a, b) == -1;
end;

// PTO-PROOF: {"id":"objective.traffic.terms","requirements":["PTO-OBJECTIVE-FRONTIER-001","PTO-OBJECTIVE-ORDER-001"],"summary":"Under Traffic each count decides when those before it tie, whatever follows","picture":{"kind":"keys","keys":{"a":"ObjectiveKey(OfKind(Objective_Traffic, any), a)","b":"ObjectiveKey(OfKind(Objective_Traffic, any), b)"},"slots":["payload bytes","DRAM bytes","transactions","site arithmetic","unused","unused","unused"]}}
func TrafficTermsDecideInOrder(any: Objective, a: ObjectiveWork, b: ObjectiveWork)
begin
    assert Ranking(OfKind(Objective_Traffic, any), a, b) ==
        ByLower(a.payload_bytes, b.payload_bytes,
        ByLower(a.dram_bytes, b.dram_bytes,
        ByLower(a.transactions, b.transactions,
        ByLower(a.site_arithmetic, b.site_arithmetic, 0))));
end;

// PTO-PROOF: {"id":"objective.transactions.terms","requirements":["PTO-OBJECTIVE-FRONTIER-001","PTO-OBJECTIVE-ORDER-001"],"summary":"Under Transactions each count decides when those before it tie, whatever follows","picture":{"kind":"keys","keys":{"a":"ObjectiveKey(OfKind(Objective_Transactions, any), a)","b":"ObjectiveKey(OfKind(Objective_Transactions, any), b)"},"slots":["transactions","payload bytes","site arithmetic","engine bytes","unused","unused","unused"]}}
func TransactionsTermsDecideInOrder(any: Objective, a: ObjectiveWork, b: ObjectiveWork)
begin
    assert Ranking(OfKind(Objective_Transactions, any), a, b) ==
        ByLower(a.transactions, b.transactions,
        ByLower(a.payload_bytes, b.payload_bytes,
        ByLower(a.site_arithmetic, b.site_arithmetic,
        ByLower(a.engine_bytes, b.engine_bytes, 0))));
end;

// PTO-PROOF: {"id":"objective.issue.terms","requirements":["PTO-OBJECTIVE-FRONTIER-001","PTO-OBJECTIVE-ORDER-001"],"summary":"Under Issue each count decides when those before it tie, whatever follows","picture":{"kind":"keys","keys":{"a":"ObjectiveKey(OfKind(Objective_Issue, any), a)","b":"ObjectiveKey(OfKind(Objective_Issue, any), b)"},"slots":["matrix calls","payload bytes","site arithmetic","engine bytes","unused","unused","unused"]}}
func IssueTermsDecideInOrder(any: Objective, a: ObjectiveWork, b: ObjectiveWork)
begin
    assert Ranking(OfKind(Objective_Issue, any), a, b) ==
        ByLower(a.matrix_calls, b.matrix_calls,
        ByLower(a.payload_bytes, b.payload_bytes,
        ByLower(a.site_arithmetic, b.site_arithmetic,
        ByLower(a.engine_bytes, b.engine_bytes, 0))));
end;

// PTO-PROOF: {"id":"objective.counts.monotone","requirements":["PTO-OBJECTIVE-BALANCED-001","PTO-OBJECTIVE-FRONTIER-001"],"summary":"Under Balanced, Traffic, Transactions and Issue, a plan no worse on any count never gets a greater key","picture":{"kind":"keys","keys":{"a":"ObjectiveKey(objective, a)","b":"ObjectiveKey(objective, b)"}}}
func CountsAreMonotone(objective: Objective, a: ObjectiveWork, b: ObjectiveWork)
begin
    Split(objective.kind);
    Assume(objective.kind IN {Objective_Balanced, Objective_Traffic, Objective_Transactions, Objective_Issue});
    Assume(IsNoWorse(a, b));
    assert Ranking(objective, a, b) <= 0;
end;

// PTO-PROOF: {"id":"objective.counts.all","requirements":["PTO-OBJECTIVE-FRONTIER-001"],"summary":"The list of all objectives is Balanced, Traffic, Transactions and Issue"}
func AllIsTheFirstFour()
begin
    let (first, second, third, fourth) = ObjectiveAll();
    assert first == Objective_Balanced && second == Objective_Traffic
        && third == Objective_Transactions && fourth == Objective_Issue;
end;
