"""Counterexamples that execution finds, where the solver's are false or it has none."""

import pytest

from ptoverify.engine import proving
from ptoverify.smt.effort import ExhaustedError
from ptoverify.smt.solver import Solver

from support import cli, contract, header, prove_text

# Both contracts say only that a call returns, so the solver knows neither what is legal nor which
# elements differ.
COPY = f"""
type Data of array [[2048]] of bits(8);
type Count of integer {{0..2000}};
func Needed(count: Count) => integer begin return 32 * ((count + 31) DIVRM 32); end;
func Mixed(byte: bits(8)) => bits(8) begin return byte XOR '01010101'; end;
func Copy(source: Data, count: Count) => Data
begin
    var result: Data;
    for n = 0 to count - 1 do result[[n]] = Mixed(source[[n MOD PERIOD]]); end;
    return result;
end;
{contract("Needed", "count: Count", "let r = Needed(count);")}
{contract("Mixed", "byte: bits(8)", "let r = Mixed(byte);")}
{header("copy")}func Copies(source: Data, count: Count, size: Count, at: Count)
begin
    Assume(size == Needed(count) && at < count);
    assert Copy(source, count)[[at]] == Mixed(source[[at]]);
end;
"""


@pytest.fixture
def no_bodies(monkeypatch, shallow):
    monkeypatch.setattr(proving, "_BODIES", 0)


def test_a_false_model_leads_to_a_real_failure_at_the_same_position(no_bodies):
    ran = prove_text(COPY.replace("PERIOD", "1100"))
    (example,) = ran.results["copy"]["counterexamples"]
    inputs = example["inputs"]
    assert (inputs["at"], inputs["count"], inputs["size"]) == ("1100", "1101", "1120")
    assert len(inputs) <= 5
    replayed = cli("replay", "report.json", "copy", "--proofs", "proofs.asl", report=False)
    assert replayed.status == 1


def test_the_solver_alone_does_not_find_that_failure(no_bodies, monkeypatch):
    monkeypatch.setattr(proving, "look_near", lambda *_: None)
    assert prove_text(COPY.replace("PERIOD", "1100")).verdicts["copy"] == "unknown"


def test_the_true_twin_is_proved(no_bodies):
    assert prove_text(COPY.replace("PERIOD", "2048")).verdicts["copy"] == "proved"


@pytest.mark.parametrize(
    ("claim", "verdict"),
    [
        ("rows < 20 || bytes < 100", "refuted"),
        ("bytes >= rows", "unknown"),
        ("bytes > 4", "unknown"),
    ],
)
def test_with_no_solver_runs_that_meet_the_assumptions_are_tried(monkeypatch, claim, verdict):
    def give_up(*_):
        raise ExhaustedError

    monkeypatch.setattr(Solver, "decide", give_up)
    formals = "rows: integer {0..999}, bytes: integer {0..9999}"
    body = f"Assume(rows > 0 && bytes == 5 * rows); assert {claim};"
    ran = prove_text(f"{header('p')}func P({formals}) begin {body} end;")
    assert ran.verdicts == {"p": verdict}
