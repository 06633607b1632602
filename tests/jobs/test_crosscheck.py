import math

import pytest

from ptoverify.encode import operators
from ptoverify.engine.models import system_module, systems
from ptoverify.smt import arithmetic

from support import cli, edited_models

FEW = ("--examples", 10)


def only(ran):
    (result,) = ran.results.values()
    return result


def test_every_system_has_functions_and_contracts_and_inputs_only_for_its_functions():
    found = systems()
    assert [s.name for s in found] == ["alignment", "cube", "depthwise", "objective", "row0"]
    for system in found:
        assert system.calls and system.contracts
        assert {*system.inputs, *system.effects} <= set(system.calls)


def test_a_small_domain_is_gone_through_and_a_large_one_drawn_from():
    ran = cli("crosscheck", "Row0FaceIndex", "row0.Row0StripBytes", *FEW)
    assert (ran.status, set(ran.verdicts.values())) == (0, {"agreed"})
    small, large = (result["details"] for result in ran.results.values())
    assert small == {"exhaustive": True, "inputs": 1024, "modelled": 1024, "encoded": 1024}
    assert (large["exhaustive"], large["inputs"]) == (False, 10)


@pytest.mark.parametrize(
    ("system", "name", "planted", "function", "inputs"),
    [
        ("depthwise", "DEEP_WINDOW_TAPS", 26, "DepthwiseForProblem", {"taps": "25"}),
        ("row0", "U32_MAX", 2**64 - 1, "Row0ChunkOffset", {"tile_index": "2097152"}),
        ("cube", "M16_NIBBLE_COLUMNS", range(16), "*CellElementIndex", {"inner_column": "4"}),
        ("objective", "divide", lambda a, b: a / b if b else math.inf, "ObjectiveCycles", {}),
        ("alignment", "dense_rows", lambda n: 1 // (n < 70), "ElemDenseRows", {}),
    ],
)  # fmt: skip
def test_a_planted_disagreement_exits_1_with_the_input(
    monkeypatch, system, name, planted, function, inputs
):
    system_module(system, "inputs")
    monkeypatch.setattr(system_module(system, "model"), name, planted)
    ran = cli("crosscheck", function)
    result = only(ran)
    (example,) = result["counterexamples"]
    assert (ran.status, result["verdict"]) == (1, "disagreed")
    assert example["inputs"] and inputs.items() <= example["inputs"].items()
    assert example["outcomes"]["executed"] != example["outcomes"]["python"]
    assert all(f"{path} = {text}"[:100] in ran.out for path, text in example["inputs"].items())


def test_a_drawn_input_is_shrunk_and_the_seed_repeats_it(monkeypatch):
    model = system_module("alignment", "model")
    monkeypatch.setattr(model, "dense_rows", lambda n: model.ElemAlignment(min(n, 5)))
    first, again = (only(cli("crosscheck", "ElemDenseRows", "--seed", 3)) for _ in range(2))
    assert first["counterexamples"] == again["counterexamples"]
    assert first["counterexamples"][0]["inputs"] == {"columns": "6"}


def test_a_difference_in_the_state_alone_is_found():
    spec = edited_models("row0/bank.asl", "_Row0Traffic + length", "_Row0Traffic + 1")
    ran = cli("crosscheck", "Row0StartTransfer", "--spec", spec)
    outcomes = only(ran)["counterexamples"][0]["outcomes"]
    assert ran.status == 1
    assert outcomes["executed"]["result"] == outcomes["python"]["result"]
    assert outcomes["executed"]["state"] == {"_Row0Traffic": "1"}


def test_a_run_time_error_where_the_model_has_an_answer_is_a_disagreement():
    spec = edited_models("cube/layout.asl", "0) as integer {0..32768}", "0) as integer {0..16384}")
    ran = cli("crosscheck", "TileCubeStorageElements", "--spec", spec)
    assert ran.status == 1
    assert only(ran)["counterexamples"][0]["outcomes"]["executed"]["failure"]["kind"] == "cast"


def test_a_wrong_encoder_is_an_error(monkeypatch):
    monkeypatch.setitem(operators._TOTAL, "add", arithmetic.subtract)
    ran = cli("crosscheck", "Row0FaceIndex")
    assert (ran.status, set(only(ran)["counterexamples"][0]["outcomes"])) == (
        4,
        {"executed", "encoding"},
    )


def test_a_model_that_covers_no_input_does_not_agree(monkeypatch):
    calls = system_module("row0", "binding").CALLS
    monkeypatch.setitem(calls, "Row0StripBytes", lambda *_: NotImplemented)
    ran = cli("crosscheck", "Row0StripBytes", *FEW)
    assert (ran.status, only(ran)["verdict"]) == (3, "vacuous")


def test_confirmed_contracts_stand_apart_from_those_not_refuted():
    ran = cli("crosscheck", "offset_is_aligned", "score_is_monotone", "--jobs", 1)
    assert (ran.status, list(ran.verdicts.values())) == (0, ["not refuted", "confirmed"])
    assert "confirmed over all paths: offset_is_aligned" in ran.out
    assert "not refuted, which is no proof: score_is_monotone" in ran.out


def test_a_broken_contract_exits_1_with_the_call(monkeypatch):
    system_module("row0", "contracts")
    monkeypatch.setattr(system_module("row0", "model"), "U32_MAX", 2**31 - 1)
    ran = cli("crosscheck", "offset_is_exact_below_the_wrap")
    assert (ran.status, only(ran)["verdict"]) == (1, "refuted")
    assert "when calling offset_is_exact_below_the_wrap(" in ran.out


def test_a_function_that_a_revision_lacks_is_skipped(tmp_path):
    (tmp_path / "spec.asl").write_text(
        "func Row0StripBytes(n: integer {0..9}) => integer begin return 2048 * n; end;"
    )
    ran = cli("crosscheck", "--spec", "spec.asl")
    verdicts = ran.verdicts
    assert (ran.status, verdicts.pop("row0.Row0StripBytes")) == (0, "agreed")
    assert set(verdicts.values()) == {"skipped"}


def test_nothing_to_compare_is_bad_usage(tmp_path):
    (tmp_path / "spec.asl").write_text("func F() begin pass; end;")
    assert cli("crosscheck", "--spec", "spec.asl").status == 2
    ran = cli("crosscheck", "objectiv")
    assert (ran.status, "did you mean `objective`?" in ran.err) == (2, True)


def test_the_release_differs_from_the_cube_model_only_at_its_cast(pto_spec):
    ran = cli("crosscheck", "--spec", pto_spec, *FEW)
    assert ran.status == 1
    assert ran.verdicts["cube.TileCubePayloadIndex"] == "agreed"
    assert ran.verdicts["cube.TileCubeStorageElements"] == "disagreed"
    examples = (e for result in ran.results.values() for e in result["counterexamples"])
    failures = (example["outcomes"]["executed"]["failure"] for example in examples)
    assert {(f["kind"], f["function"]) for f in failures} == {("cast", "TileCubeStorageElements")}
