"""Limits and invariants are not forgotten behind a summary, in any job."""

import pytest

from support import cli, failures, header, write

CYCLE = """func Ping(n: integer {0..3}) => integer recurselimit %d begin return Pong(n); end;
func Pong(n: integer {0..3}) => integer
begin
    if n <= 1 then return 0; end;
    return Ping((n - 1) as integer {0..3});
end;
func Entry(n: integer {0..3}) => integer begin return Ping(n); end;
"""


@pytest.mark.parametrize(("limit", "verdict"), [(3, "safe"), (2, "alarm")])
@pytest.mark.parametrize("selector", ["all", "Ping", "Entry"])
def test_check_counts_the_calls_of_a_mutual_recursion(selector, limit, verdict):
    ran = cli("check", selector, "--spec", write("s.asl", CYCLE % limit))
    for name in {"Ping", "Entry"} & ran.results.keys():
        assert ran.verdicts[name] == verdict
        assert [kind for kind, _ in failures(ran.results[name])] == ["recursion-limit"] * (
            verdict == "alarm"
        )


@pytest.mark.parametrize(("test", "verdict"), [("n < 2", "equivalent"), ("n < 1", "different")])
def test_diff_counts_the_calls_of_a_mutual_recursion(test, verdict):
    write("old/s.asl", CYCLE % 3)
    write("new/s.asl", (CYCLE % 3).replace("n <= 1", test))
    found = {r["id"]: r["verdict"] for r in cli("diff", "old", "new").report["functions"]}
    assert (found["Ping"], found["Entry"]) == (verdict, verdict)


@pytest.mark.parametrize(("limit", "verdict"), [(3, "killed"), (4, "equivalent")])
def test_mutate_counts_the_calls_of_a_mutual_recursion(limit, verdict):
    proof = header("p") + "func P(n: integer {0..3}) begin assert Entry(n) == 0; end;"
    files = "--spec", write("s.asl", CYCLE % limit), "--proofs", write("p.asl", proof)
    results = cli("mutate", "all", *files).results.values()
    (found,) = (r["verdict"] for r in results if r["details"]["after"] == "(n < 1)")
    assert (found == "killed") == (verdict == "killed")


LONG_INVARIANT = """// PTO-INVARIANT: {"id":"low","summary":"The level is at most 500"}
readonly func IsLow() => boolean
begin var t: integer = 0; while t < Level do t = t + 1; end; return t <= 500; end;"""
LEVELS = """var Level: integer {0..999};
readonly func Gauge() begin assert Level <= 500; end;
func Set() begin Level = %d; Gauge(); Level = 0; end;"""


@pytest.mark.parametrize(("level", "verdict"), [(5, "safe"), (501, "alarm")])
def test_an_invariant_whose_loop_is_cut_short_is_not_assumed_after_a_write(level, verdict):
    files = "--spec", write("s.asl", LEVELS % level), "--proofs", write("i.asl", LONG_INVARIANT)
    assert cli("check", "Set", *files).verdicts == {"Set": verdict}
