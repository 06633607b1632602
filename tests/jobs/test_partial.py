"""Partial proofs, which leave out the runs that fail in the specification itself."""

import pytest

from ptoverify.asl.graph import effects
from ptoverify.engine.frames import prove_frames
from ptoverify.smt.effort import Budget, units

from support import cli, contract, failures, header, program_of, write

SPEC = """
var _Count: integer {0..9};
func Bump(n: integer {0..100000}) => boolean
begin
    if n == 3 then return FALSE; end;
    for i = 1 to n do assert i != 70000; end;
    _Count = (_Count + 1) as integer {0..9};
    return TRUE;
end;
"""


def claim(condition, name="claim", **keys):
    body = f"let count = _Count; let done = Bump(n); assert {condition};"
    return f"{header(name, **keys)}func Claim(n: integer {{0..100000}}) begin {body} end;\n"


def proved(proofs):
    files = ["--spec", write("spec.asl", SPEC), "--proofs", write("proofs.asl", proofs)]
    return cli("prove", "all", *files)


def test_it_is_proved_beside_failures_of_the_spec_and_says_so():
    result = proved(claim("done || _Count == count", partial=True)).results["claim"]
    assert result["verdict"] == "proved"
    assert result["bounds"] == ["only the runs in which the specification itself does not fail"]


def test_without_the_key_those_failures_refute_it():
    result = proved(claim("done || _Count == count")).results["claim"]
    assert ("cast", "Bump") in failures(result)


def test_its_own_assertion_refutes_it():
    result = proved(claim("_Count == count + 1", partial=True)).results["claim"]
    assert failures(result) == [("assert", "Claim")]


def test_it_is_vacuous_if_the_spec_fails_in_every_run():
    body = "Assume(_Count == 9); assert Bump(1);"
    text = f"{header('claim', partial=True)}func Claim() begin {body} end;"
    assert proved(text).verdicts == {"claim": "vacuous"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            f"{header('lemma', partial=True)}func Lemma() begin assert TRUE; end;\n"
            f"{header('user')}func User() begin Lemma(); end;",
            "lemma is partial, so it cannot be a lemma",
        ),
        (
            contract("Bump", "n: integer {0..100000}", "let r = Bump(n);", partial=True),
            "a contract cannot be partial",
        ),
    ],
)
def test_nothing_can_rest_on_it(text, message):
    ran = proved(text)
    assert ran.status == 2
    assert message in ran.err and "proofs.asl:" in ran.err


OTHER = "var _Other: integer;\n"


@pytest.mark.parametrize(
    ("condition", "verdict"),
    [("_Other == other", "proved"), ("_Count == count", "refuted"), ("_Count >= count", "unknown")],
)
def test_of_a_hidden_function_only_the_frame_is_known(condition, verdict):
    body = f"let (count, other) = (_Count, _Other); - = Bump(n); assert {condition};"
    keys = header("claim", partial=True, hidden=["B*"])
    text = f"{OTHER}{keys}func Claim(n: integer {{0..9}}) begin {body} end;"
    assert proved(text).verdicts == {"claim": verdict}


def test_only_a_partial_proof_hides_functions():
    ran = proved(claim("TRUE", hidden=["Bump"]))
    assert ran.status == 2 and "only a partial proof" in ran.err


def test_hiding_a_function_that_is_gone_makes_the_proof_stale():
    assert proved(claim("TRUE", partial=True, hidden=["Gone"])).verdicts == {"claim": "stale"}


@pytest.mark.parametrize("forgets", [False, True])
def test_a_frame_is_proved_of_each_body_below_the_hidden_one(forgets):
    program = program_of(
        "var _A: integer; var _B: integer;\n"
        "func Inner() begin _A = 1; _B = 2; end;\n"
        "func Outer(n: integer) begin if n > 0 then Inner(); end; end;"
    )
    functions = [program.function(name) for name in ("Outer", "Inner")]
    for total in [*map(effects, functions)] if forgets else ():
        total.writes = {write for write in total.writes if write[0].name != "_B"}
    frames = prove_frames(functions[:1], Budget(units(5)))
    assert [goal.place.span for goal in frames.open] == [functions[1].span] * forgets
    assert set(frames.opened) == set(functions)
