// What a blocked matmul moves, summed site by site, and the rule that admits a plan.

// PTO-PROOF: {"id":"objective.matmul.block-ends","requirements":["PTO-OBJECTIVE-MATMUL-001"],"summary":"The blocks run from the start of an axis to its end"}
func BlocksSpanAnAxis(extent: ObjectiveExtent, sites: ObjectiveGridSide, site: integer)
begin
    let start = ObjectiveBlockStart(extent, sites, site);
    assert (site == 0 ==> start == 0) && (site == sites ==> start == extent);
end;

// PTO-PROOF: {"id":"objective.matmul.block-sizes","requirements":["PTO-OBJECTIVE-MATMUL-001"],"summary":"Each block is less than one away from an even share"}
func BlocksAreEvenShares(extent: ObjectiveExtent, sites: ObjectiveGridSide, site: integer)
begin
    let size = ObjectiveBlockStart(extent, sites, site + 1) - ObjectiveBlockStart(extent, sites, site);
    assert (size - 1) * sites < extent && extent < (size + 1) * sites;
end;

// PTO-LOOP: {"function":"ObjectiveGridRowElements","loop":1}
func GridRowSoFar(matmul: ObjectiveMatmul, rows: integer, across: ObjectiveGridSide, site: integer,
                  elements: integer)
begin
    let columns = ObjectiveBlockStart(matmul.n, across, site);
    Invariant(elements == site * rows * matmul.k + (matmul.k + rows) * columns);
end;

// PTO-PROOF: {"id":"objective.matmul.row","requirements":["PTO-OBJECTIVE-MATMUL-001"],"summary":"In a row of sites each fetches the same rows of A, and together they fetch B once","invariants":["GridRowSoFar"],"abstract":{"ObjectiveBlockStart":["BlocksSpanAnAxis"]}}
func GridRowElementsHaveAClosedForm(matmul: ObjectiveMatmul, rows: integer, across: ObjectiveGridSide)
begin
    assert ObjectiveGridRowElements(matmul, rows, across) == GridElements(matmul, rows, 1, across);
end;

// PTO-LOOP: {"function":"ObjectiveMatmulBytes","loop":1}
func GridSoFar(matmul: ObjectiveMatmul, down: ObjectiveGridSide, across: ObjectiveGridSide,
               site: integer, elements: integer)
begin
    Invariant(elements == GridElements(matmul, ObjectiveBlockStart(matmul.m, down, site), site, across));
end;

// PTO-PROOF: {"id":"objective.matmul.bytes","requirements":["PTO-OBJECTIVE-MATMUL-001"],"summary":"A grid fetches A once for each of its columns and B once for each of its rows, and stores the result once","invariants":["GridSoFar"],"abstract":{"ObjectiveBlockStart":["BlocksSpanAnAxis"],"ObjectiveGridRowElements":["GridRowElementsHaveAClosedForm"]}}
func MatmulBytesHaveAClosedForm(matmul: ObjectiveMatmul, down: ObjectiveGridSide, across: ObjectiveGridSide)
begin
    assert ObjectiveMatmulBytes(matmul, down, across)
        == matmul.element_bytes * GridElements(matmul, matmul.m, down, across);
end;

// PTO-PROOF: {"id":"objective.matmul.single-site","requirements":["PTO-OBJECTIVE-MATMUL-001"],"summary":"Every other grid moves more bytes than the single site","abstract":{"ObjectiveMatmulBytes":["MatmulBytesHaveAClosedForm"]}}
func SingleSiteMovesLeast(matmul: ObjectiveMatmul, down: ObjectiveGridSide, across: ObjectiveGridSide)
begin
    Assume(down > 1 || across > 1);
    assert ObjectiveMatmulBytes(matmul, 1, 1) < ObjectiveMatmulBytes(matmul, down, across);
end;

// PTO-PROOF: {"id":"objective.matmul.traffic","requirements":["PTO-OBJECTIVE-MATMUL-001","PTO-OBJECTIVE-FRONTIER-001"],"summary":"Traffic picks the single site over every other grid, whatever their other counts","abstract":{"ObjectiveMatmulBytes":["MatmulBytesHaveAClosedForm"]},"picture":{"kind":"keys","keys":{"single":"ObjectiveKey(OfKind(Objective_Traffic, any), single)","grid":"ObjectiveKey(OfKind(Objective_Traffic, any), grid)"},"slots":["payload bytes","DRAM bytes","transactions","site arithmetic","unused","unused","unused"]}}
func TrafficPicksTheSingleSite(any: Objective, matmul: ObjectiveMatmul, down: ObjectiveGridSide,
                               across: ObjectiveGridSide, single: ObjectiveWork, grid: ObjectiveWork)
begin
    Assume(down > 1 || across > 1);
    SingleSiteMovesLeast(matmul, down, across);
    Assume(single.payload_bytes == ObjectiveMatmulBytes(matmul, 1, 1));
    Assume(grid.payload_bytes == ObjectiveMatmulBytes(matmul, down, across));
    assert Ranking(OfKind(Objective_Traffic, any), single, grid) == -1;
end;

// PTO-PROOF: {"id":"objective.matmul.figure","requirements":["PTO-OBJECTIVE-MATMUL-001"],"summary":"At 512^3 in bf16, one site moves 1,572,864 bytes"}
func SingleSiteFigure()
begin
    assert ObjectiveMatmulBytes(ObjectiveMatmul { m = 512, n = 512, k = 512, element_bytes = 2 }, 1, 1) == 1572864;
end;

// PTO-LOOP: {"function":"ObjectiveAdmit","loop":1}
func NoRivalSoFar(plans: ObjectivePlans, plan: ObjectivePlan, rival: integer, earlier: ObjectivePlanIndex)
begin
    Invariant(earlier < rival ==> !IsRival(plans.plan[[earlier]], plan.work));
end;

// PTO-PROOF: {"id":"objective.admissible.exact","requirements":["PTO-OBJECTIVE-ADMISSIBLE-001"],"summary":"A plan is refused exactly when it is ragged and an even plan of the set is lower on every total","invariants":["NoRivalSoFar"],"bounds":["at most 2^32 plans"]}
func AdmissibleUnlessBeaten(plans: ObjectivePlans, plan: ObjectivePlan, earlier: ObjectivePlanIndex)
begin
    let (admissible, rival) = Admission(plans, plan);
    assert admissible == (rival == plans.count) && rival <= plans.count;
    assert admissible || (plan.ragged && IsRival(plans.plan[[rival]], plan.work));
    assert (plan.ragged && earlier < rival) ==> !IsRival(plans.plan[[earlier]], plan.work);
    Cover(rival == 1 && !admissible);
    Cover(rival == 2 && admissible && plan.ragged);
end;

// PTO-PROOF: {"id":"objective.admissible.never-empty","requirements":["PTO-OBJECTIVE-ADMISSIBLE-001"],"summary":"Any plan of a set is admissible, or else the plan that beats it is","bounds":["at most 2^32 plans"]}
func SomePlanIsAdmissible(plans: ObjectivePlans, member: ObjectivePlanIndex)
begin
    Assume(member < plans.count);
    let (admissible, rival) = Admission(plans, plans.plan[[member]]);
    assert admissible || (rival < plans.count && ObjectiveAdmit(plans, plans.plan[[rival]]).admissible);
end;

pure func Admission(plans: ObjectivePlans, plan: ObjectivePlan) => (boolean, integer)
begin
    let admission = ObjectiveAdmit(plans, plan);
    return (admission.admissible, admission.rival);
end;

pure func GridElements(matmul: ObjectiveMatmul, rows: integer, down: integer, across: integer) => integer
begin
    return across * rows * matmul.k + down * matmul.k * matmul.n + rows * matmul.n;
end;

pure func IsRival(plan: ObjectivePlan, work: ObjectiveWork) => boolean
begin
    let own = plan.work;
    return !(plan.ragged || own.dram_bytes >= work.dram_bytes || own.payload_bytes >= work.payload_bytes
        || own.noc_bytes >= work.noc_bytes || own.transactions >= work.transactions
        || own.instructions >= work.instructions || own.matrix_calls >= work.matrix_calls
        || own.operand_tiles >= work.operand_tiles);
end;
