"""Small false claims, each aimed at a seam of the verifier. Their comments say what is at stake."""

import shutil
from pathlib import Path

import pytest

from support import cli, failures

CASES = Path(__file__).parent / "cases"
# The proofs of each case: where each fails, and some of the inputs; None for one that is true.
PROOFS = {
    "01-counter-stale-index.asl": {"stale.index": ("assert", "Claim", {"n": "2"})},
    "05-same-name": {
        "names.same": ("assert", "Same", {}),
        "names.control": ("assert", "Control", {}),
    },
    "06-whole-stand-in.asl": {"sums.whole": ("assert", "Claim", {"x": "1"})},
    "07-ghost-rebound.asl": {"ghost.rebound": ("assert", "Claim", {"n": "1"})},
    "08-global-type.asl": {"types.pending": ("assert", "Claim", {})},
    "09-pattern-short-circuit.asl": {"patterns.all": ("division", "Claim", {"n": "0"})},
    "10-lemma-recursion-depth.asl": {
        "depth.lemma": None,
        "depth.claim": ("assert", "Claim", {"x": "3"}),
    },
    "11-decreases-in-helper.asl": {"measure.helper": ("loop-limit", "Drain", {"n": "11"})},
    "12-target-evaluated-twice.asl": {"order.twice": ("assert", "Claim", {})},
    "16-error-executor-skips-bounds.asl": {
        "bounds.cast": ("division", "Cast", {"n": "0"}),
        "bounds.limit": ("division", "Limit", {"n": "0"}),
    },
    "18-limit-then-return.asl": {"limit.return": ("loop-limit", "FirstSquareOver", {"bound": "4"})},
}
# What `check all` is given, a function that has an alarm, and the failure.
INVARIANT = "04-invariant/spec.asl --proofs 04-invariant/invariant.asl"
ALARMS = [
    ("02-trivial-size.asl", "Widen", ("cast", "Widen")),
    ("02-trivial-size.asl", "main", ("cast", "Widen")),
    ("03-recurselimit.asl", "Down", ("recursion-limit", "Step")),
    ("03-recurselimit.asl", "Entry", ("recursion-limit", "Step")),
    (INVARIANT, "SetAndRead", ("index", "Entry")),
    (INVARIANT, "Entry", ("index", "Entry")),
]


@pytest.fixture(autouse=True)
def _cases(_isolated):
    shutil.copytree(CASES, ".", dirs_exist_ok=True)


@pytest.mark.parametrize("case", PROOFS)
def test_a_false_claim_is_refuted(case):
    ran = cli("prove", "all", "--proofs", case, "--timeout", 10)
    assert ran.status == 1
    assert ran.verdicts == {
        id_: "refuted" if how else "proved" for id_, how in PROOFS[case].items()
    }
    for id_, how in PROOFS[case].items():
        if how:
            assert failures(ran.results[id_]) == [how[:2]]
            assert how[2].items() <= ran.results[id_]["counterexamples"][0]["inputs"].items()


@pytest.mark.parametrize(("files", "function", "failure"), ALARMS)
@pytest.mark.parametrize("alone", [False, True])
def test_a_function_that_can_fail_has_an_alarm(files, function, failure, alone):
    ran = cli("check", function if alone else "all", "--spec", *files.split())
    assert (ran.status, ran.verdicts[function]) == (1, "alarm")
    assert failures(ran.results[function]) == [failure]


def compared(case):
    (result,) = cli("diff", f"{case}/old", f"{case}/new").report["functions"]
    return result


def test_overloads_are_matched_by_signature():
    result = compared("13-overloads")
    outcomes = result["counterexamples"][0]["outcomes"]
    assert result["verdict"] == "different"
    assert {outcome["result"] for outcome in outcomes.values()} == {"0", "1"}


def test_choices_from_other_ranges_are_not_one_choice():
    case = "14-arbitrary-ranges"
    for side, verdict in (("old", "proved"), ("new", "refuted")):
        ran = cli("prove", "all", "--spec", f"{case}/{side}", "--proofs", f"{case}/claim.asl")
        assert ran.verdicts == {"pick.small": verdict}
    # No one run shows that the old revision could not have chosen alike.
    result = compared(case)
    assert (result["verdict"], result["counterexamples"]) == ("unknown", [])
    assert "they may differ" in result["reason"]


def test_a_mutant_that_passes_a_recursion_limit_is_killed():
    case = "15-mutate-recurselimit"
    ran = cli("mutate", "all", "--spec", f"{case}/spec.asl", "--proofs", f"{case}/proof.asl")
    result = ran.results["G.operator.1"]
    assert (result["details"]["after"], result["verdict"]) == ("(n < 1)", "killed")
    assert failures(result) == [("recursion-limit", "G")]


def test_an_argument_type_that_names_another_argument_is_refused():
    file = "17-crash-dependent-argument.asl"
    ran, proved = cli("run", file), cli("prove", "all", "--proofs", file)
    assert (ran.status, proved.status, proved.verdicts) == (2, 3, {"cr.dependent": "stale"})
    assert f"{file}:2" in ran.err
    assert f"{file}:2" in proved.results["cr.dependent"]["reason"]
