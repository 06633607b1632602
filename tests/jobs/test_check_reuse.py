"""`check` examines no more than it needs, and what it spares changes no verdict."""

import pytest

from support import cli, write

SPEC = """var Table: array [[20]] of integer;
pure func Slot(n: integer {0..9}) => integer begin assert n < 10; return %s; end;
readonly func Get(n: integer {0..9}) => integer begin return Table[[Slot(n)]]; end;
readonly func Both(n: integer {0..9}) => integer begin return Get(n) + Table[[Slot(n) + 1]]; end;
"""
TOWER = """pure func Helper(x: integer) => integer begin assert x > 0; return x; end;
pure func Level0(x: integer) => integer begin return Helper(%s); end;
""" + "".join(
    f"pure func Level{n + 1}(x: integer) => integer begin return Level{n}(x); end;\n"
    for n in range(8)
)


def check(spec, *arguments):
    return cli("check", *arguments, "--spec", write("spec.asl", spec), "--jobs", 1)


@pytest.mark.parametrize(
    ("slot", "verdicts", "cached"),
    [
        ("n + n", ["safe", "safe"], True),
        ("if n == 0 then 0 else 3 * n - n", ["safe", "safe"], True),
        ("n", ["safe", "safe"], False),
        ("if n == 7 then 19 else 2 * n", ["safe", "alarm"], False),
        ("2 * n + 2", ["alarm", "alarm"], False),
    ],
)
def test_only_a_respelling_of_a_callee_leaves_its_callers_cached(slot, verdicts, cached):
    check(SPEC % "2 * n", "all")
    results = check(SPEC % slot, "all").results
    assert [results[name]["verdict"] for name in ("Get", "Both")] == verdicts
    assert [results[name]["cached"] for name in ("Get", "Both")] == [cached] * 2


@pytest.mark.parametrize(
    ("selector", "argument", "verdict", "examined"),
    [
        ("Level0", "Abs(x) + 1", "safe", 2),
        ("Helper", "Abs(x) + 1", "guarded", 2),
        ("Helper", "Abs(x)", "alarm", 10),
    ],
)
def test_callers_are_examined_only_as_far_as_needed(selector, argument, verdict, examined):
    ran = check(TOWER % argument, selector)
    assert (ran.verdicts, ran.report["details"]["examined"]) == ({selector: verdict}, examined)


@pytest.mark.parametrize("argument", ["Abs(x) + 1", "Abs(x)"])
def test_cold_shards_agree_with_the_whole(argument):
    spec, found = TOWER % argument + SPEC % "2 * n + 1", {}
    for part in (1, 2, 3):
        found |= check(spec, "all", "--no-cache", "--shard", f"{part}/3").verdicts
    assert found == check(spec, "all", "--no-cache").verdicts
