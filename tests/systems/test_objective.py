import math
from fractions import Fraction
from itertools import pairwise

import pytest

from ptoverify.engine.models import system_module

from support import assert_refuted_after_edit, assert_replays, cli

model = system_module("objective", "model")
IDLE = model.Work(*[0] * 9)
AXIOM = "axiom objective.rounding.monotone"


def test_the_suite_holds_and_lists_what_rests_on_the_rounding_axiom():
    ran = cli("prove", "objective")
    assert ran.status == 0
    assert {id_ for id_, verdict in ran.verdicts.items() if verdict != "proved"} == {
        f"objective.weighted.{name}" for name in ("negative-weight", "strict", "infinite-weight")
    }
    assert all(result["requirements"] for result in ran.results.values())
    resting = {
        id_.removeprefix("objective.")
        for id_, result in ran.results.items()
        if any(text.startswith(AXIOM) for text in result["assumptions"])
    }
    assert resting == {
        *(f"weighted.{name}" for name in ("monotone", "price", "sum", "millionths")),
        *(f"roofline.{name}" for name in ("monotone", "resource-monotone", "quotient-monotone")),
    }


@pytest.mark.parametrize(
    ("name", "weights", "supplied"),
    [
        ("negative-weight", (-1.0, 1.0, 0.0), True),
        ("strict", (1.0, 0.0, 0.0), True),
        ("infinite-weight", (1.0, 0.0, math.inf), False),
    ],
)
def test_each_false_claim_fails_in_pythons_floats_too(name, weights, supplied):
    id_ = f"objective.weighted.{name}"
    ran = cli("prove", id_)
    assert_replays(ran, id_)
    (example,) = ran.results[id_]["counterexamples"]
    assert example["supplied"] == supplied
    a, b = (
        model.Work(*(int(example["inputs"].get(f"{plan}.{f}", 0)) for f in model.Work._fields))
        for plan in "ab"
    )
    assert a.noc_bytes < b.noc_bytes
    fewer, more = (model.score(model.Weighted(*weights), work) for work in (a, b))
    assert fewer > more if name == "negative-weight" else fewer == more
    if name == "strict":
        assert (a.noc_bytes, b.noc_bytes) == (2**53, 2**53 + 1)


@pytest.mark.parametrize(
    ("file", "old", "new", "proof"),
    [
        ("keys", "+ 1]] = work.site_arithmetic", "+ 1]] = work.noc_bytes", "balanced.spread"),
        ("keys", "for slot = 0 to 6", "for slot = 0 to 5", "order.total"),
        ("keys", "key[[0]] = work.payload_bytes", "key[[0]] = work.noc_bytes", "traffic.terms"),
        ("keys", "key[[3]] = work.engine", "key[[4]] = work.engine", "order.unused-slots"),
        ("keys", "if !rate.known then return 0; end;", "", "roofline.defined"),
        ("keys", "return Max(moving,", "return Min(moving,", "roofline.examples"),
        ("plans", "!other.ragged && ", "", "admissible.exact"),
        ("plans", " + rows * columns;", ";", "matmul.figure"),
        ("binary64", "above - above MOD 2", "above", "rounding.edges"),
        ("binary64", "x.kind == Binary64_NaN || x.negative", "x.negative", "binary64.slot"),
    ],
)  # fmt: skip
def test_a_breaking_edit_is_refuted(file, old, new, proof):
    assert_refuted_after_edit(f"objective/{file}.asl", old, new, f"objective.{proof}")


@pytest.mark.parametrize(
    ("x", "nearest", "up"),
    [
        (0.49999999999999994, 0, 1),
        (0.5, 1, 1),
        (2.5, 3, 3),
        (-0.7, 0, 0),
        (math.nan, 0, 0),
        (2.0**52 + 1, 2**52 + 1, 2**52 + 1),
        (2.0**128, 2**128 - 1, 2**128 - 1),
        (math.inf, 2**128 - 1, 2**128 - 1),
    ],
)
def test_the_python_model_rounds_and_saturates_as_the_original(x, nearest, up):
    assert (model.to_slot(x, up=False), model.to_slot(x, up=True)) == (nearest, up)


def test_the_python_model_divides_by_zero_as_ieee_754_does():
    work = IDLE._replace(dram_bytes=5)
    cycles = [model.cycles(model.Roofline(rate, 0.0, None), work) for rate in (2.0, 0.0, -0.0)]
    assert cycles == [3, 2**128 - 1, 0]


def test_the_rounding_axiom_holds_in_execution_across_the_edges_of_binades():
    edges = [Fraction(2) ** e for e in (-1074, -1022, -1021, 0, 53, 1023, 1024, 1030)]
    points = sorted(edge + step * edge / 2**55 for edge in edges for step in range(-6, 7))
    tests = (
        f"Binary64Round({a.numerator}.0 / {a.denominator}.0) <= "
        f"Binary64Round({b.numerator}.0 / {b.denominator}.0)"
        for a, b in pairwise(points)
    )
    assert cli("eval", " && ".join(tests), report=False).out.split()[-1] == "TRUE"
