"""The induction over a machine's step."""

from pathlib import Path

import pytest
from reach.toys import MENDED, invariant, run

from ptoverify.asl import traversal
from ptoverify.engine.reach import induction

from support import cli, header, write

PAIR = """var _A: integer; var _B: integer; var _Fixed: integer = 3;
func Reset() begin _A = 0; _B = 0; end;
func Swap() begin let a = _A; _A = _B; _B = a; end;
func Use() begin assert _A >= 0; end;
func Step(word: bits(2)) begin
    if word == '00' then Swap(); elsif word == '01' then _B = _B + %d; else Use(); end;
end;
"""
BOTH = invariant("a", "_A >= 0") + invariant("b", "_B >= 0")


@pytest.fixture(params=["whole", "sliced"])
def size(request, monkeypatch):
    """A sliced machine is treated as a large one is, and gets no candidates."""
    if request.param == "sliced":
        monkeypatch.setattr(induction, "SMALL", 0)


def test_invariants_lean_on_one_another(size):
    ran = run("prove", "a", spec=PAIR % 1, proofs=BOTH)
    assert (ran.status, ran.verdicts) == (0, {"a": "proved", "b": "proved"})
    assert ran.results["a"]["lemmas"] == ["b"]


def test_what_leans_on_a_false_one_falls_with_it(size):
    ran = run("prove", "all", spec=PAIR % -1, proofs=BOTH)
    assert (ran.status, ran.verdicts) == (1, {"a": "refuted", "b": "refuted"})
    (example,) = ran.results["a"]["counterexamples"]
    assert example["program"] == ["0x1", "0x0"]
    assert example["outcomes"]["after"]["state"] == {"_A": "-1"}


def test_a_frame_that_is_misread_proves_nothing(size, monkeypatch):
    read = traversal.footprint

    def blind(*code):
        found = read(*code)
        found.writes = {write for write in found.writes if write[0].name != "_A"}
        return found

    monkeypatch.setattr(traversal, "footprint", blind)
    ran = run("prove", "a", spec=PAIR % -1, proofs=invariant("a", "_A >= 0"))
    assert ran.verdicts == {"a": "refuted"}
    assert "unreachable" not in run("reach", "Use", spec=PAIR % -1, proofs=BOTH).verdicts.values()


def test_a_candidate_supplies_what_is_missing():
    assert run("prove", "a", spec=PAIR % 1, proofs=invariant("a", "_A >= 0")).status == 0


@pytest.mark.slow
def test_a_failed_step_is_executed_and_refutes_nothing():
    proofs = invariant("far", "_Even < 1000000")
    ran = run("prove", "all", "--timeout", 1, spec=MENDED, proofs=proofs)
    assert (ran.status, ran.verdicts) == (3, {"far": "unknown"})
    (example,) = ran.results["far"]["counterexamples"]
    assert example["program"] is None
    assert int(example["state"]["_Even"]) + 2 == int(example["outcomes"]["after"]["state"]["_Even"])
    assert cli("replay", Path("report.json").rename("stored.json")).verdicts == {"far": "unknown"}


def test_one_that_is_false_after_reset_is_refuted_by_no_words():
    ran = run("prove", "all", spec=PAIR % 1, proofs=invariant("fixed", "_Fixed == 4"))
    assert ran.results["fixed"]["counterexamples"][0]["program"] == []


@pytest.mark.parametrize(("values", "verdict"), [("0..5", "proved"), ("0, 9", "refuted")])
def test_it_must_hold_whatever_the_reset_chooses(values, verdict):
    spec = (PAIR % 1).replace("_A = 0;", f"_A = 0; _Fixed = ARBITRARY: integer {{{values}}};")
    assert run("prove", "all", spec=spec, proofs=invariant("i", "_Fixed < 9")).verdicts == {
        "i": verdict
    }


def test_without_a_step_it_is_called_assumed():
    proofs = invariant("a", "_A >= 0", reset="Reset")
    ran = run("prove", "all", "--markdown", "out.md", spec=PAIR % -1, proofs=proofs, names=())
    assert ran.verdicts == {"a": "skipped"}
    assert "assumed" in ran.out
    assert "assumed" in Path("out.md").read_text()


@pytest.mark.parametrize(("change", "verdict", "used"), [(1, "safe", ["a"]), (-1, "alarm", [])])
def test_check_uses_one_with_a_step_only_if_it_is_proved(change, verdict, used):
    write("ptoverify.toml", 'reset = "Reset"\nstep = "Step"\n')
    result = run("check", "Use", spec=PAIR % change, proofs=BOTH, names=()).results["Use"]
    assert (result["verdict"], result["lemmas"], result["assumptions"]) == (verdict, used, [])


def test_a_proof_s_assumption_is_discharged_only_in_its_first_state():
    proofs = (
        invariant("fixed", "_Fixed == 3", reset="Reset", step="Step")
        + header("first")
        + "func First() begin Assume(Is_fixed()); assert _Fixed > 0; end;\n"
        + header("later")
        + "func Later() begin _Fixed = _A; Assume(Is_fixed()); assert _A > 0; end;\n"
    )
    results = run("prove", "all", spec=PAIR % 1, proofs=proofs, names=()).results
    assert any("discharged" in note for note in results["first"]["notes"])
    assert not any("discharged" in note for note in results["later"]["notes"])


def test_a_header_s_step_must_exist():
    ran = run("prove", "all", proofs=invariant("i", "TRUE", step="Nothing"), names=())
    assert ran.status == 2
    assert "proofs.asl:2" in ran.err
