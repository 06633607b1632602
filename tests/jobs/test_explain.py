"""A proof that is not decided says where, why, and what to write."""

import os
import signal

import pytest

from ptoverify.engine import proving

from support import cli, contract, header, write

pytestmark = pytest.mark.usefixtures("shallow")

SPEC = """type Pair of record {low: integer {0..9}, high: bits(4)};
var Total: integer; var Last: Pair;
func Settle(n: integer {0..1000000}, p: Pair) => integer
begin
    var x: integer = n;
    while x > 0 do x = x - 1; Total = Total + p.low; end;
    return x;
end;
func Outer(n: integer {0..1000000}) => integer begin return Settle(n, Last); end;
func Cube(x: integer) => integer begin return (x * x) * x; end;
func Tally(x: integer, p: Pair, bank: array [[3]] of bits(8)) => integer
begin Total = Total + 1; return Cube(x); end;
"""
FALLS = '// PTO-LOOP: {"function":"Settle"}\nfunc Falls(x: integer) begin %s Decreases(x); end;\n'


def claim(**keys):
    return (
        header("p", **keys) + "func P(n: integer {0..1000000}) begin assert Outer(n) == 0; end;\n"
    )


def run(command, proofs, *options):
    files = "--spec", write("spec.asl", SPEC), "--proofs", write("p.asl", proofs)
    return cli(command, "p", *files, *options)


def pasted(ran):
    """The declaration that the output ends with."""
    return ran.out[ran.out.rindex("// PTO-") : ran.out.rindex("\nend;")] + "\nend;\n"


def test_the_unknown_line_has_the_call_stack():
    ran = run("prove", claim())
    assert ran.verdicts == {"p": "unknown"}
    assert ran.results["p"]["reason"].endswith("(in P > Outer > Settle)")
    assert "(in P > Outer > Settle)" in ran.out
    assert "ptoverify explain p" in ran.out


def test_an_open_goal_has_its_stack_and_the_effort_is_accounted_for():
    ran = run("explain", claim())
    result = ran.results["p"]
    stacks = [[(f["function"], f["line"]) for f in g["stack"]] for g in result["open_goals"]]
    assert (ran.status, stacks[0]) == (3, [("P", 2), ("Outer", 9), ("Settle", 6)])
    costs = {(c["location"]["function"], c["loop"]): c["units"] for c in result["details"]["costs"]}
    assert 0 < costs["Settle", 1] <= costs["Outer", None] <= result["details"]["units"]
    assert "Open goal 1" in ran.out
    assert "loop 1 of Settle" in ran.out


def test_the_suggested_annotation_can_be_pasted_and_filled_in():
    advice, proof = pasted(run("explain", claim())), claim(invariants=["SettleLoop1"])
    filled = advice.replace("Invariant(TRUE)", "Invariant(x >= 0)").replace("(0)", "(x)")
    assert run("prove", advice + proof).verdicts == {"p": "unknown"}
    assert run("prove", filled + proof).verdicts == {"p": "proved"}


def test_the_suggested_contract_can_be_pasted():
    hard = header("p") + (
        "func P(x: integer, y: integer, z: integer, b: array [[3]] of bits(8))\n"
        "begin assert Tally(x, Last, b) + (y * y) * y + (z * z) * z != 33; end;\n"
    )
    ran = run("explain", hard, "--timeout", 1)
    assert ran.verdicts == {"p": "unknown"}
    write("p.asl", pasted(ran))
    again = cli("prove", "all", "--spec", "spec.asl", "--proofs", "p.asl")
    assert (again.status, [*again.verdicts.values()]) == (0, ["proved"])


def test_a_failed_induction_shows_the_values_around_the_iteration():
    ran = run(
        "explain", FALLS % "Invariant(x != -1 && x != 1000001);" + claim(invariants=["Falls"])
    )
    (goal,) = (g for g in ran.results["p"]["open_goals"] if "Invariant" in g["stack"][-1]["source"])
    assert (goal["before"]["x"], goal["after"]["x"]) == ("1000002", "1000001")
    assert "x = 1000002" in ran.out
    assert "Change `Falls`" in ran.out


@pytest.mark.parametrize(("post", "status"), [("r == 0", 0), ("r IN {0, 7}", 3)])
def test_a_weak_contract_shows_the_result_that_it_allows(post, status):
    formals, body = "n: integer {0..1000000}, p: Pair", f"let r = Settle(n, p); assert {post};"
    stated = FALLS % "Invariant(x >= 0);" + contract("Settle", formals, body, invariants=["Falls"])
    ran = run("explain", stated + claim())
    results = [goal["after"].get("result") for goal in ran.results["p"]["open_goals"]]
    assert (ran.status, results) == (status, ["7"] * bool(status))
    assert ("Strengthen on.Settle" in ran.out) == bool(status)


def test_a_worker_that_is_stopped_still_tells_its_goals_contracts_and_effort(monkeypatch):
    def stopped(*_):
        os.kill(os.getpid(), signal.SIGPROF)

    monkeypatch.setattr(proving.Prover, "_exact_plans", stopped)
    stated = contract("Cube", "x: integer", "- = Cube(x);")
    result = run("explain", stated + claim().replace("== 0", "== 0 * Cube(n)")).results["p"]
    assert (result["verdict"], result["contracts"]) == ("unknown", ["on.Cube"])
    assert result["open_goals"]
    assert result["details"]["costs"]


def test_explain_takes_one_proof():
    both = claim().replace('"p"', '"p.a"') + header("p.b") + "func Q() begin assert TRUE; end;"
    ran = run("explain", both)
    assert (ran.status, "matches 2 proofs" in ran.err) == (2, True)
