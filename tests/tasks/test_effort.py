"""A proof's effort does not depend on what its worker did before, and ends with its budget."""

from pathlib import Path

from ptoverify.encode.plan import Plan
from ptoverify.engine.obligation import Obligation
from ptoverify.engine.runs import Runner
from ptoverify.engine.search import Pass, Search
from ptoverify.jobs.prove import Proving
from ptoverify.jobs.workspace import Settings, Workspace
from ptoverify.smt import effort
from ptoverify.smt.solver import Solver

from support import header, program_of, write

SHARED = """var Bank: array [[40]] of integer {0..9};
constant STEP = Twice(2);
pure func Twice(x: integer) => integer begin return 2 * x; end;
func Sum() => integer
begin var t: integer = 0; for i = 0 to 39 do t = t + Bank[[i]]; end; return t; end;
"""
BODIES = [
    "assert x * y <= 99 * y + STEP;",
    "assert x * y != 91 + STEP;",
    "let old = Sum(); Bank[[x MOD 40]] = 0; assert Sum() <= old;",
    "let old = Sum(); Bank[[x MOD 40]] = 1; assert Sum() <= old;",
    "assert UInt(x[15:0] AND y[15:0]) <= Twice(x);",
]


def efforts(*chosen):
    workspace = Workspace(Settings(proofs=[Path("p.asl")], jobs=1, cache=False))
    proving = Proving(workspace, workspace.catalogue.select(chosen))
    proving.run()
    return {proof.id: (o.verdict, o.units) for proof, o in proving.outcomes.items()}


def test_a_proof_takes_the_same_effort_alone_and_after_others():
    formals = "x: integer {0..99}, y: integer {0..999}"
    proofs = (
        f"{header(f'p{n}')}func P{n}({formals}) begin {b} end;\n" for n, b in enumerate(BODIES)
    )
    write("p.asl", SHARED + "".join(proofs))
    together = efforts("all")
    assert {verdict for verdict, _ in together.values()} == {"proved", "refuted"}
    assert together == {id_: efforts(id_)[id_] for id_ in together}


def test_nothing_is_spent_on_a_question_once_the_budget_is_gone():
    entry = program_of(f"{SHARED}func P() begin assert Sum() != 100; end;").function("P")
    search = Search(Obligation(entry), Runner(entry), Solver(0), 0)
    (case,) = search.cases(Plan(64), effort.Budget(effort.units(5)), Pass())
    before = effort.spent()
    assert not case.ask(case.unanswered, effort.Budget(0))
    assert case.unanswered and effort.spent() == before
