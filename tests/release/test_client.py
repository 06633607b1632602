"""A user's program, written for the release, that uses all of `ptoverify.api`."""

from pathlib import Path

import pytest

from ptoverify import api

NAMES = {
    "Counterexample", "DynamicError", "Failure", "InputError", "Report", "Result", "Spec",
    "load_report", "pytest_cases",
}  # fmt: skip


def opened(spec):
    return api.Spec(
        spec=spec,
        proofs=[Path("proofs")],
        config={"STEP": "2"},
        generate=False,
        jobs=1,
        timeout=60.0,
        cache=False,
    )


def test_every_name_is_still_public():
    assert NAMES - set(api.__all__) == set()


def test_it_calls_functions_and_catches_their_errors():
    spec = opened("old")
    assert (spec.call("Half", 7), spec.call("Bump")) == (3, None)
    with pytest.raises(api.DynamicError) as caught:
        spec.call("Bump")
    failure = caught.value.failure
    assert isinstance(failure, api.Failure)
    assert (failure.kind, failure.function) == ("cast", "Bump")
    assert (failure.file, failure.line) == ("spec.asl", 16)
    spec.reset()
    assert spec.call("Bump") is None
    with pytest.raises(api.InputError):
        spec.call("Half", 100)


def test_it_proves_and_keeps_the_report():
    spec = opened("new")
    assert spec.proof_ids() == ["demo.half", "demo.bump"]
    assert spec.proof_ids("PTO-DEMO-HALF-001") == ["demo.half"]
    report = spec.prove("demo.half")
    (result,) = report.results
    (example,) = result.counterexamples
    assert isinstance(report, api.Report)
    assert isinstance(result, api.Result)
    assert isinstance(example, api.Counterexample)
    assert (report.command, report.subject.config) == ("prove", {"STEP": "2"})
    assert (result.id, result.verdict, result.ok) == ("demo.half", "refuted", False)
    assert (example.inputs, example.state, example.arbitrary) == ({"n": "1"}, {}, [])
    assert example.failure.title.startswith("assert fails in HalfRoundsDown")
    Path("kept.json").write_bytes(report.to_json())
    assert api.load_report(path="kept.json") == report


def test_it_makes_a_pytest_case_of_each_proof():
    holding, broken = (api.pytest_cases(opened(spec), "demo") for spec in ("old", "new"))
    (mark,) = holding.pytestmark
    assert mark.args == ("proof", ["demo.half", "demo.bump"])
    holding("demo.half")
    with pytest.raises(pytest.fail.Exception, match="refuted"):
        broken("demo.half")
