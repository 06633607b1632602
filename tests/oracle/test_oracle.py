"""A seeded minute of the oracle, and tests that it can tell a wrong verdict."""

import random

import pytest
from hypothesis import HealthCheck, Phase, given, seed, settings

from oracle import product
from oracle.cases import Case, batches
from oracle.claims import headed
from oracle.parsers import fuzz, fuzz_with_damage
from oracle.thresholds import counting
from oracle.trial import Tally, trial

BOTH_WAYS = {
    "prove": {"proved", "refuted"},
    "check": {"trivial", "safe", "alarm"},
    "diff": {"equivalent", "different"},
    "mutate": {"killed", "equivalent"},
}


@pytest.mark.parametrize(
    ("job", "examples", "number"),
    [("prove", 7, 0), ("prove", 7, 1), ("check", 7, 0), ("diff", 8, 0), ("mutate", 8, 0)]
    + [pytest.param(job, 7, n, marks=pytest.mark.slow) for job, n in (("prove", 2), ("check", 1))],
)
def test_no_verdict_is_wrong(job, examples, number):
    total, rng = Tally(), random.Random(number)

    @seed(number)
    @settings(
        max_examples=examples,
        phases=[Phase.generate],
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )
    @given(batches(job))
    def run(cases):
        with counting(rng) as counts:
            total.add(trial(cases))
        total.fired.update(counts.read())

    run()
    assert not total.wrong, "\n".join(map(str, total.wrong))
    assert len(total.refusals) <= total.programs / 10, str(total.refusals[0])
    assert total.decided > 0.7
    assert total.fired["summary of a loop"] or job in ("diff", "mutate")
    assert BOTH_WAYS[job] <= set(total.verdicts)


def test_the_parsers_read_their_texts_before_the_damage():
    assert set(fuzz(lambda text: text).verdicts) == {"read"}


def test_the_parsers_refuse_damage_without_a_traceback():
    total, rng = Tally(), random.Random(0)
    for _ in range(15):
        total.add(fuzz_with_damage(rng))
    assert not total.wrong, "\n".join(map(str, total.wrong))
    assert total.verdicts["rejected"] > 50


def spec(divisor):
    return (
        f"func Share_0(n: integer {{0..3}}) => integer begin return 6 DIVRM ({divisor}); end;\n"
        "func Outer_0(n: integer {0..3}) => integer begin return Share_0(n); end;\n"
    )


TOTAL, PARTIAL = spec("n + 1"), spec("3 - n")
CLAIM = headed("PROOF", {"id": "p"}, "func P_0(n: integer {0..3})", ["assert Share_0(n) > 0;"])


@pytest.mark.parametrize(
    ("job", "text", "old", "lie"),
    [
        ("prove", PARTIAL, None, {"verdict": "proved"}),
        ("prove", TOTAL, None, {"verdict": "vacuous"}),
        ("prove", TOTAL, None, {"verdict": "error"}),
        (
            "prove",
            PARTIAL,
            None,
            {"counterexamples": [{"inputs": {"n": "2"}, "state": {}, "arbitrary": []}]},
        ),
        ("check", PARTIAL, None, {"verdict": "safe"}),
        ("check", PARTIAL, None, {"verdict": "guarded"}),
        ("diff", PARTIAL, TOTAL, {"verdict": "equivalent"}),
        ("diff", spec("1 + n"), TOTAL, {"verdict": "different"}),
        ("mutate", TOTAL, None, {"verdict": "survived"}),
        ("mutate", TOTAL, None, {"verdict": "equivalent", "reason": ""}),
    ],
)
def test_a_falsified_report_is_caught(monkeypatch, job, text, old, lie):
    case, honest = Case(job, "_0", text, {"proofs_0.asl": CLAIM}, old), product.ptoverify

    def lying(arguments, files):
        answer = honest(arguments, files)
        for result in answer.report["functions" if job == "diff" else "results"]:
            result |= lie
        return answer

    assert trial([case]).wrong == []
    monkeypatch.setattr(product, "ptoverify", lying)
    assert trial([case]).wrong != []
