// The keys by which a planner ranks plans. Lower is better.

// NDF-BEGIN: PTO-OBJECTIVE-ORDER-001
// ndf: kind=contract level=L1 layer=architecture status=accepted
// A key MUST be seven 128-bit slots, compared in order, so that any two keys are ordered and only
// equal keys tie. Under every objective but Weighted, two plans MUST tie exactly when the counts
// in their keys are equal. A slot that an objective does not use MUST be zero.
// NDF-END: PTO-OBJECTIVE-ORDER-001

// NDF-BEGIN: PTO-OBJECTIVE-BALANCED-001
// ndf: kind=contract level=L1 layer=architecture status=accepted
// Balanced MUST rank by DRAM bytes, the busiest site's arithmetic, the busiest engine's bytes,
// matrix calls, operand tiles and transactions. Each count MUST decide when those before it tie,
// whatever follows, so a plan that is no worse on any count never gets a greater key.
// NDF-END: PTO-OBJECTIVE-BALANCED-001

// NDF-BEGIN: PTO-OBJECTIVE-FRONTIER-001
// ndf: kind=contract level=L1 layer=architecture status=accepted
// Traffic MUST rank in the same way by payload bytes, DRAM bytes, transactions and the busiest
// site's arithmetic. Transactions MUST rank by transactions, and Issue by matrix calls, and both then
// by payload bytes, the busiest site's arithmetic and the busiest engine's bytes. The list of all
// objectives MUST be Balanced and these three.
// NDF-END: PTO-OBJECTIVE-FRONTIER-001

// NDF-BEGIN: PTO-OBJECTIVE-WEIGHTED-001
// ndf: kind=contract level=L1 layer=architecture status=accepted
// Weighted MUST rank by a score, and then by the busiest site's arithmetic. The score MUST be the
// weighted sum of NOC bytes, transactions and instructions, in that order, in millionths, with
// halves rounded up. With finite weights that are not negative, it MUST NOT fall as a count rises.
// NDF-END: PTO-OBJECTIVE-WEIGHTED-001

// NDF-BEGIN: PTO-OBJECTIVE-ROOFLINE-001
// ndf: kind=contract level=L1 layer=architecture status=accepted
// Roofline MUST rank by the cycles of the slowest resource, which are its count over its rate,
// rounded up, and then exactly as Balanced does. A resource with no rate MUST NOT be priced. With
// positive rates, a plan that is no worse on any count MUST NOT get a greater key.
// NDF-END: PTO-OBJECTIVE-ROOFLINE-001

constant OBJECTIVE_LARGEST_SLOT = 2 ^ 128 - 1;

type ObjectiveCount of integer {0..2 ^ 64 - 1};
type ObjectiveSlot of integer {0..OBJECTIVE_LARGEST_SLOT};
type ObjectiveRankKey of array [[7]] of ObjectiveSlot;

// What a plan is predicted to cost.
type ObjectiveWork of record {
    // Totals over the device.
    dram_bytes: ObjectiveCount,
    payload_bytes: ObjectiveCount,
    noc_bytes: ObjectiveCount,
    transactions: ObjectiveCount,
    instructions: ObjectiveCount,
    matrix_calls: ObjectiveCount,
    operand_tiles: ObjectiveCount,
    // Of the busiest site, and of the busiest movement engine.
    site_arithmetic: ObjectiveCount,
    engine_bytes: ObjectiveCount
};

type ObjectiveKind of enumeration {
    Objective_Balanced, Objective_Traffic, Objective_Transactions, Objective_Issue,
    Objective_Weighted, Objective_Roofline
};

type ObjectiveWeights of record { per_byte: Binary64, per_txn: Binary64, per_inst: Binary64 };
type ObjectiveRate of record { known: boolean, per_cycle: Binary64 };
type ObjectiveRates of record { dram: ObjectiveRate, engine: ObjectiveRate, arithmetic: ObjectiveRate };

// Only Weighted reads `weights`, and only Roofline `rates`.
type Objective of record { kind: ObjectiveKind, weights: ObjectiveWeights, rates: ObjectiveRates };

pure func ObjectiveAll() => (ObjectiveKind, ObjectiveKind, ObjectiveKind, ObjectiveKind)
begin
    return (Objective_Balanced, Objective_Traffic, Objective_Transactions, Objective_Issue);
end;

pure func ObjectivePrice(weight: Binary64, count: ObjectiveCount) => Binary64
begin
    return Binary64Multiply(weight, Binary64FromInteger(count));
end;

pure func ObjectiveMillionths(total: Binary64) => ObjectiveSlot
begin
    let million = Binary64 { kind = Binary64_Finite, negative = FALSE, magnitude = 1000000.0 };
    return Binary64ToSlot(Binary64Multiply(total, million), FALSE);
end;

pure func ObjectiveScore(weights: ObjectiveWeights, work: ObjectiveWork) => ObjectiveSlot
begin
    let moving = Binary64Add(ObjectivePrice(weights.per_byte, work.noc_bytes),
                             ObjectivePrice(weights.per_txn, work.transactions));
    return ObjectiveMillionths(Binary64Add(moving, ObjectivePrice(weights.per_inst, work.instructions)));
end;

pure func ObjectiveResourceCycles(rate: ObjectiveRate, count: ObjectiveCount) => ObjectiveSlot
begin
    if !rate.known then return 0; end;
    return Binary64ToSlot(Binary64Divide(Binary64FromInteger(count), rate.per_cycle), TRUE);
end;

pure func ObjectiveCycles(rates: ObjectiveRates, work: ObjectiveWork) => ObjectiveSlot
begin
    let moving = Max(ObjectiveResourceCycles(rates.dram, work.dram_bytes),
                     ObjectiveResourceCycles(rates.engine, work.engine_bytes));
    return Max(moving, ObjectiveResourceCycles(rates.arithmetic, work.site_arithmetic)) as ObjectiveSlot;
end;

pure func ObjectiveKey(objective: Objective, work: ObjectiveWork) => ObjectiveRankKey
begin
    var key: ObjectiveRankKey;
    case objective.kind of
        when Objective_Balanced, Objective_Roofline =>
            let first = if objective.kind == Objective_Roofline then 1 else 0;
            if first == 1 then key[[0]] = ObjectiveCycles(objective.rates, work); end;
            key[[first]] = work.dram_bytes;
            key[[first + 1]] = work.site_arithmetic;
            key[[first + 2]] = work.engine_bytes;
            key[[first + 3]] = work.matrix_calls;
            key[[first + 4]] = work.operand_tiles;
            key[[first + 5]] = work.transactions;
        when Objective_Traffic =>
            key[[0]] = work.payload_bytes;
            key[[1]] = work.dram_bytes;
            key[[2]] = work.transactions;
            key[[3]] = work.site_arithmetic;
        when Objective_Transactions, Objective_Issue =>
            key[[0]] = if objective.kind == Objective_Issue then work.matrix_calls else work.transactions;
            key[[1]] = work.payload_bytes;
            key[[2]] = work.site_arithmetic;
            key[[3]] = work.engine_bytes;
        when Objective_Weighted =>
            key[[0]] = ObjectiveScore(objective.weights, work);
            key[[1]] = work.site_arithmetic;
    end;
    return key;
end;

// -1 if the first key is the lower, 1 if the second is, and 0 for a tie.
pure func ObjectiveCompare(a: ObjectiveRankKey, b: ObjectiveRankKey) => integer {-1..1}
begin
    for slot = 0 to 6 do
        if a[[slot]] < b[[slot]] then return -1; end;
        if a[[slot]] > b[[slot]] then return 1; end;
    end;
    return 0;
end;
