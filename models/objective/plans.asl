// The plans that are ranked: what a blocked matmul moves, and which plans take part.

// NDF-BEGIN: PTO-OBJECTIVE-MATMUL-001
// ndf: kind=contract level=L1 layer=memory status=accepted
// In a blocked matmul, the sites of a grid MUST share out the rows and columns of the result. Each
// MUST fetch the operands of its own block and store that block. No grid then moves as few bytes as
// a single site, so Traffic MUST pick the single site.
// NDF-END: PTO-OBJECTIVE-MATMUL-001

// NDF-BEGIN: PTO-OBJECTIVE-ADMISSIBLE-001
// ndf: kind=contract level=L1 layer=architecture status=accepted
// A plan MUST be admissible unless it is ragged and an even plan of the set is lower on every
// total. A set of plans that is not empty MUST keep an admissible plan.
// NDF-END: PTO-OBJECTIVE-ADMISSIBLE-001

constant OBJECTIVE_MOST_PLANS = 2 ^ 32;

type ObjectiveExtent of integer {1..2 ^ 64 - 1};
type ObjectiveGridSide of integer {1..2 ^ 32 - 1};

// An m x k operand times a k x n one.
type ObjectiveMatmul of record {
    m: ObjectiveExtent, n: ObjectiveExtent, k: ObjectiveExtent, element_bytes: ObjectiveExtent
};

type ObjectivePlan of record { ragged: boolean, work: ObjectiveWork };
type ObjectivePlanIndex of integer {0..OBJECTIVE_MOST_PLANS - 1};

// The set is the first `count` plans.
type ObjectivePlans of record {
    count: integer {0..OBJECTIVE_MOST_PLANS},
    plan: array [[OBJECTIVE_MOST_PLANS]] of ObjectivePlan
};

type ObjectiveAdmission of record { admissible: boolean, rival: integer };

// Where the block of a site begins along one axis. The next site's begins where it ends.
pure func ObjectiveBlockStart(extent: ObjectiveExtent, sites: ObjectiveGridSide, site: integer) => integer
begin
    return (site * extent) DIVRM sites;
end;

// The elements that one row of sites moves, given its number of rows of the result.
pure func ObjectiveGridRowElements(matmul: ObjectiveMatmul, rows: integer, across: ObjectiveGridSide) => integer
begin
    var elements: integer = 0;
    for site = 0 to across - 1 do
        let columns = ObjectiveBlockStart(matmul.n, across, site + 1)
            - ObjectiveBlockStart(matmul.n, across, site);
        elements = elements + rows * matmul.k + matmul.k * columns + rows * columns;
    end;
    return elements;
end;

pure func ObjectiveMatmulBytes(matmul: ObjectiveMatmul, down: ObjectiveGridSide,
                               across: ObjectiveGridSide) => integer
begin
    var elements: integer = 0;
    for site = 0 to down - 1 do
        let rows = ObjectiveBlockStart(matmul.m, down, site + 1)
            - ObjectiveBlockStart(matmul.m, down, site);
        elements = elements + ObjectiveGridRowElements(matmul, rows, across);
    end;
    return elements * matmul.element_bytes;
end;

pure func ObjectiveBeats(a: ObjectiveWork, b: ObjectiveWork) => boolean
begin
    return a.dram_bytes < b.dram_bytes && a.payload_bytes < b.payload_bytes
        && a.noc_bytes < b.noc_bytes && a.transactions < b.transactions
        && a.instructions < b.instructions && a.matrix_calls < b.matrix_calls
        && a.operand_tiles < b.operand_tiles;
end;

// `rival` is the first even plan that beats a ragged one, or else the number of plans.
pure func ObjectiveAdmit(plans: ObjectivePlans, plan: ObjectivePlan) => ObjectiveAdmission
begin
    if plan.ragged then
        for rival = 0 to plans.count - 1 do
            let other = plans.plan[[rival]];
            if !other.ragged && ObjectiveBeats(other.work, plan.work) then
                return ObjectiveAdmission { admissible = FALSE, rival = rival };
            end;
        end;
    end;
    return ObjectiveAdmission { admissible = TRUE, rival = plans.count };
end;
