import json
from pathlib import Path

import pytest

from ptoverify.engine import examining
from ptoverify.jobs.check import sweep

from support import cli, header, write

SPEC = """
var level: integer {0..99};
var table: array [[100]] of integer;
func Reset() begin level = 3; end;
pure func Plain(x: integer) => integer begin return x + 1; end;
pure func Careful(x: integer) => integer begin return if x > 0 then 9 DIVRM x else 0; end;
pure func Helper(x: integer) => integer begin assert x > 0; return x; end;
pure func Middle(x: integer) => integer begin return Helper(x + 1); end;
pure func Top(x: integer {0..9}) => integer begin return Middle(x); end;
pure func Leaky(x: integer) => integer {0..9} begin return x as integer {0..9}; end;
pure func Inner(x: integer {0..99}) => integer begin return Leaky(x DIVRM 2); end;
pure func Outer(x: integer {0..9}) => integer begin return Inner(x * 3); end;
readonly func Gauge() => integer begin assert level < 10; return level; end;
func Fill(n: integer {0..99}, m: integer {0..65535})
begin for i = 0 to n do for j = 0 to m do table[[i]] = 9 DIVRM ((m + 1) - j);
end; end; end;
func Count(n: integer {0..65535}) => integer {0..65535}
begin
    var count: integer {0..65535} = 0;
    for i = 1 to n do
        if table[[i MOD 100]] > 0 then count = (count + 1) as integer {0..65535}; end;
    end;
    return count;
end;
func Late(n: integer {0..9999})
begin var t: integer = 0; while t < n do t = t + 1; end; assert t < 5000; end;
"""
INVARIANT = """// PTO-INVARIANT: {"id":"level","summary":"The level is low","reset":"Reset"}
readonly func LevelIsLow() => boolean begin return level IN {1..%d}; end;"""


def check(*arguments, spec=SPEC):
    return cli("check", *arguments, "--spec", write("spec.asl", spec), "--jobs", 1)


def test_verdicts():
    ran = check("all")
    assert ran.verdicts == {
        **dict.fromkeys(("Reset", "Plain"), "trivial"),
        **dict.fromkeys(("Careful", "Top", "Fill", "Count"), "safe"),
        **dict.fromkeys(("Helper", "Middle"), "guarded"),
        **dict.fromkeys(("Leaky", "Inner", "Outer", "Gauge"), "alarm"),
        "Late": "unknown",
    }
    assert ran.status == 1
    assert list(ran.results)[:2] == ["Leaky", "Gauge"]
    assert ran.out.count("cast fails in Leaky") == 1


def test_an_alarm_is_shown_from_the_outermost_caller_and_replays():
    ran = check("Leaky")
    (example,) = ran.results["Leaky"]["counterexamples"]
    assert [frame["function"] for frame in example["stack"]] == ["Outer", "Inner", "Leaky"]
    assert example["inputs"] == {"x": "7"}
    assert cli("replay", Path("report.json").rename("stored.json")).verdicts == {"Leaky": "refuted"}


def test_one_careless_caller_undoes_a_guard():
    assert check("Helper").verdicts == {"Helper": "guarded"}
    careless = SPEC + "func Other(x: integer {-1..9}) begin - = Middle(x); end;"
    assert check("Helper", spec=careless).verdicts == {"Helper": "alarm"}


def test_a_caller_that_is_not_understood_is_no_guard():
    vague = (
        SPEC
        + """func Other(n: integer {0..9999})
    begin var t: integer = 0; while t < n do t = t + 1; end; - = Middle(5000 - t); end;"""
    )
    assert check("Helper", spec=vague).verdicts == {"Helper": "alarm"}


@pytest.mark.parametrize("selector", ["all", "Helper"])
def test_a_recursion_is_no_guard_by_itself(selector):
    cycle = (
        SPEC
        + """func Ping(n: integer {0..3})
    begin if n > 0 then Pong((n - 1) as integer {0..3}); end; end;
    func Pong(n: integer {0..3}) begin - = Helper(n); Ping(n); end;"""
    )
    assert check(selector, spec=cycle).verdicts["Helper"] == "alarm"


def test_a_witness_that_needs_a_state_says_so():
    ran = check("Gauge", "Leaky")
    assert [r["details"]["alarms"][0]["from_reset"] for r in ran.results.values()] == [True, False]
    assert ran.out.count("may never produce") == 1


def test_an_invariant_is_assumed_and_listed():
    ran = check("Gauge", "--proofs", write("i.asl", INVARIANT % 9))
    assert (ran.status, ran.verdicts) == (0, {"Gauge": "safe"})
    assert ran.results["Gauge"]["assumptions"] == ["invariant level: The level is low"]


def test_an_invariant_must_hold_after_reset():
    ran = check("Gauge", "--proofs", write("i.asl", INVARIANT % 2))
    assert ran.status == 2
    assert "i.asl:2" in ran.err


def test_a_caller_that_breaks_an_invariant_cannot_rely_on_it():
    spec = SPEC + "func Spoil() begin level = 50; - = Gauge(); end;"
    assert check("Spoil", "--proofs", write("i.asl", INVARIANT % 9), spec=spec).verdicts == {
        "Spoil": "alarm"
    }


def test_undecided_functions_fail_only_a_strict_run():
    assert (check("Late").status, check("Late", "--strict").status) == (0, 3)


def test_a_baseline_survives_moved_lines_and_misses_no_new_alarm():
    assert check("all", "--write-baseline", "known.json").status == 0
    moved = "\n\n// A comment.\n" + SPEC.replace("begin return x as", "begin\n  return x   as")
    assert check("all", "--baseline", "known.json", spec=moved).status == 0
    ran = check(
        "all", "--baseline", "known.json", spec=moved.replace("x > 0 then 9", "x >= 0 then 9")
    )
    assert [id_ for id_, result in ran.results.items() if not result["ok"]] == ["Careful"]


def test_a_rerun_examines_only_what_an_edit_reaches():
    check("all")
    ran = check("all", spec="\n" + SPEC.replace("Helper(x + 1)", "Helper(x + 2)"))
    fresh = {
        i
        for i, result in ran.results.items()
        if not result["cached"] and result["verdict"] != "trivial"
    }
    assert fresh == {"Middle", "Top"}
    assert ran.results["Leaky"]["counterexamples"][0]["failure"]["line"] == 11


def shards(*command):
    for number in (1, 2):
        cli(*command, "--shard", f"{number}/2", "--json", f"{number}.json", report=False)


def test_shards_merge_into_the_whole():
    whole = check("all")
    shards("check", "all", "--spec", "spec.asl")
    merged = cli("merge", "2.json", "1.json")
    assert (merged.status, merged.verdicts) == (1, whole.verdicts)
    assert list(merged.results)[:2] == ["Leaky", "Gauge"]


def test_merge_refuses_what_is_not_one_whole_run():
    write("p.asl", "".join(f"{header(n)}func {n}() begin assert TRUE; end;\n" for n in "ABC"))
    shards("prove", "all", "--proofs", "p.asl")
    assert cli("merge", "1.json", "2.json").verdicts == dict.fromkeys("ABC", "proved")
    other = json.loads(Path("2.json").read_text())
    other["subject"]["commit"] = "abc"
    write("other.json", json.dumps(other))
    for files, complaint in (("1", "missing: 2/2"), ("1 1 2", "also in"), ("1 other", "commit")):
        ran = cli("merge", *(f"{name}.json" for name in files.split()))
        assert ran.status == 2
        assert complaint in ran.err


def test_execution_finds_a_failure_that_is_out_of_the_solvers_reach(monkeypatch):
    spec = """func Mixed(x: integer, y: integer) begin
        var t = 0 as integer; var n = 0 as integer;
        if y < 2000 then return; end;
        while n < y do n = n + 1; t = (t * 7 + n) MOD 1000; end;
        assert x != 2 * t + 5000;
    end;"""
    (example,) = check("all", "--no-cache", spec=spec).results["Mixed"]["counterexamples"]
    assert example["failure"]["kind"] == "assert"
    monkeypatch.setattr(examining, "failing_runs", lambda *_: ())
    assert check("all", "--no-cache", spec=spec).verdicts == {"Mixed": "unknown"}


@pytest.mark.parametrize(("least", "verdict"), [(1, "guarded"), (0, "alarm")])
def test_a_function_that_fails_still_has_effort_to_guard_a_helper(monkeypatch, least, verdict):
    spec = f"""func Helper(x: integer) begin assert x > 0; end;
    func Caller(x: integer) begin assert x != 0; Helper(if x > 5 then x - 6 + {least} else 1); end;
    """
    monkeypatch.setattr(examining, "_AFTER_FAILURE", 0)
    assert check("all", "--no-cache", spec=spec).verdicts == {"Caller": "alarm", "Helper": verdict}
    monkeypatch.setattr(sweep, "_FEW_PLACES", 0)
    assert check("all", "--no-cache", spec=spec).verdicts["Helper"] == "alarm"
