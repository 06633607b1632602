import subprocess
import sys

import pytest

from ptoverify.api import DynamicError, InputError, Spec, load_report

from support import cli, header, write

SPEC = """type Mode of enumeration { Up, Down };
type Point of record { x: integer, flags: bits(4) };
config STEP: integer = 1;
var total: integer = 10;
func Move(p: Point, m: Mode) => Point
begin
    total = total + STEP;
    return Point { x = if m == Up then p.x + total else 1 DIVRM p.x, flags = NOT p.flags };
end;
func Digit(n: integer {0..9}) => integer begin return n; end;
"""
PROOFS = "".join(
    f"{header(id_, **keys)}func {id_}(n: integer {{0..9}}) begin assert Digit(n) < {most}; end;\n"
    for id_, most, keys in [("holds", 10, {}), ("fails", 7, {}), ("waits", 0, {"when": "PTO-X"})]
)


@pytest.fixture
def spec():
    return Spec(write("spec.asl", SPEC), proofs=write("p.asl", PROOFS), config={"STEP": "2"})


def test_calls_share_the_state_until_a_reset(spec):
    first = spec.call("Move", {"x": 1, "flags": 3}, "Up")
    assert (first.x, first.flags) == (13, 12)
    assert spec.call("Move", first, "Up").x == 27
    spec.reset()
    assert spec.call("Move", first, "Up").x == 25


def test_a_dynamic_error_has_its_place(spec):
    with pytest.raises(DynamicError) as caught:
        spec.call("Move", {"x": 0, "flags": 0}, "Down")
    assert (caught.value.failure.kind, caught.value.failure.line) == ("division", 8)


@pytest.mark.parametrize(
    "call",
    [("Digit", 10), ("Digit",), ("Digit", True), ("Digit", "1"), ("Digt", 1), ("Move", {}, "Up"),
     ("Move", {"x": 0, "flags": 16}, "Up"), ("Move", {"x": 0, "flags": 0}, "Left")],
)  # fmt: skip
def test_a_call_that_does_not_fit_is_refused(spec, call):
    with pytest.raises(InputError):
        spec.call(*call)


def test_results_are_those_of_the_command_line(spec):
    report = spec.prove()
    assert [r.verdict for r in report.results] == ["proved", "refuted", "skipped"]
    assert report.results[1].counterexamples[0].inputs == {"n": "7"}
    cli("prove", "all", "--spec", "spec.asl", "--proofs", "p.asl")
    assert (
        load_report("report.json").results[1].counterexamples == report.results[1].counterexamples
    )


def test_proofs_run_as_pytest_cases(spec):
    text = """from ptoverify.api import Spec, pytest_cases
test_proofs = pytest_cases(Spec("spec.asl", proofs="p.asl"))"""
    command = [sys.executable, "-m", "pytest", "-q", write("test_mine.py", text)]
    out = subprocess.run(command, capture_output=True, text=True, check=False).stdout
    assert "1 failed, 1 passed, 1 skipped" in out
    assert "{'n': '7'}" in out


def test_an_invariant_is_listed_and_proved_once_it_has_a_step():
    machine = write("m.asl", "var _N: integer; func Step(w: bits(2)) begin _N = _N + UInt(w); end;")
    claim = "readonly func Grows() => boolean begin return _N >= 0; end;\n"
    text = f'{header("p")}func P() begin assert TRUE; end;\n// PTO-INVARIANT: {{"id":"n"}}\n{claim}'
    proofs = write("p.asl", text)
    assert Spec(machine, proofs=proofs).proof_ids() == ["p"]
    stepped = Spec(machine, proofs=proofs, step="Step")
    assert stepped.proof_ids() == ["p", "n"]
    assert [(r.id, r.verdict) for r in stepped.prove("n").results] == [("n", "proved")]
    listed = cli("list", "--spec", machine, "--proofs", proofs, "--step", "Step")
    assert list(listed.results) == ["p", "n"]
