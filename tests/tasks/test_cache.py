import errno
import random
import subprocess
import sys
from pathlib import Path

import pytest

from ptoverify.engine.proving import Prover
from ptoverify.engine.reach import induction
from ptoverify.jobs.prove import prove
from ptoverify.jobs.workspace import Settings, Workspace
from ptoverify.tasks import cache

from support import cli, contract, header, write

SPEC = """{lines}{clause}
config MOST: integer = {most};
constant STEP = {step};
type Small of integer {{0..{top}}};
type Mode of enumeration {{ {modes} }};
var base: integer {{0..{base}}};
func Twice(x: integer) => integer begin return x * {factor}; end;
{overload}
{indent}func Next(x: Small) => integer
begin {lines}return (Twice(x) + STEP) as integer {{0..{cast}}}; end;
impdef func Slack() => integer begin return 0; end;
{implementation}
func Pick(m: Mode) => integer begin case m of when Up => return 1; when Down => return 2; end; end;
func Unused() => integer begin return {unused}; end;
"""
PROOFS = """{proof_lines}// PTO-PROOF: {{"id":"next"{expect}}}
func NextIsSmall(x: Small) begin assert Next(x) + Slack() <= MOST; end;
// PTO-PROOF: {{"id":"lemma"}}
func TwiceIsEven(x: integer) begin assert Twice(x) MOD 2 == 0; end;
// PTO-PROOF: {{"id":"user"}}
func User(x: Small) begin TwiceIsEven(x); assert Twice(x) != 7; end;
// PTO-PROOF: {{"id":"mode"}}
func ModeIsKnown(m: Mode) begin assert Pick(m) + base < 6; end;
// PTO-PROOF: {{"id":"clause"}}
func Clause() begin assert HasClause("PTO-A"); end;
"""
CLAUSE = """// NDF-BEGIN: PTO-A
// ndf: kind=contract level=L1 layer=tile status=accepted
// It MUST be.
// NDF-END: PTO-A"""
CHOICES = {
    "lines": ["", "\n\n"],
    "proof_lines": ["", "\n"],
    "indent": ["", "  "],
    "clause": [CLAUSE, ""],
    "most": [30, 12],
    "step": [1, 9],
    "top": [9, 14],
    "modes": ["Up, Down", "Down, Up, Level"],
    "base": [3, 4],
    "factor": [2, 3],
    "cast": [40, 20],
    "unused": [0, 1],
    "overload": ["", "func Twice(x: boolean) => integer begin return 7; end;"],
    "implementation": ["", "implementation func Slack() => integer begin return 25; end;"],
    "expect": ["", ',"expect":{"kind":"assert","function":"NextIsSmall"}'],
}
FIRST = {name: options[0] for name, options in CHOICES.items()}
COMMAND = ("prove", "all", "--spec", "spec.asl", "--proofs", "p.asl")


def save(**choices):
    write("spec.asl", SPEC.format(**FIRST | choices))
    write("p.asl", PROOFS.format(**FIRST | choices))


def outcome(*options):
    ran = cli(*COMMAND, *options)
    cached = {id_ for id_, result in ran.results.items() if result.pop("cached")}
    return [{**result, "seconds": 0} for result in ran.results.values()], cached


@pytest.mark.parametrize("seed", [0, pytest.param(1, marks=pytest.mark.slow)])
def test_cached_and_cold_runs_agree_over_random_edits(seed):
    rng, choices, hits = random.Random(seed), dict(FIRST), 0
    for name in rng.sample(list(CHOICES) * 2, 20):
        choices[name] = next(option for option in CHOICES[name] if option != choices[name])
        save(**choices)
        options = rng.choice([(), (), ("--config", "MOST=15")])
        results, cached = outcome(*options)
        assert outcome(*options, "--no-cache") == (results, set())
        hits += len(cached)
    assert hits > 20


def test_an_edit_elsewhere_leaves_the_queries_identical():
    def queries(**choices):
        save(**choices)
        workspace = Workspace(Settings(Path("spec.asl"), [Path("p.asl")]))
        results = prove(workspace, workspace.catalogue.select(["next"]), evidence=True)
        return results[0].details["queries"]

    hard = {"factor": "((9 - x) MOD 10)", "most": 26, "cast": 99}
    assert queries(**hard) == queries(**hard, lines="\n", unused=5, modes="Down, Up") != []
    assert queries(**hard) != queries(**hard | {"most": 27})


def test_the_report_marks_what_came_from_the_cache(monkeypatch):
    save()
    assert "cached" not in cli(*COMMAND).out
    assert "cached" in cli(*COMMAND).out
    assert outcome("--seed", 1)[1] == set()
    monkeypatch.setattr(cache, "engine_version", lambda: "another")
    assert outcome()[1] == set()


@pytest.mark.parametrize(
    "damage",
    [lambda _: b"", lambda data: data[:-9], lambda data: data.replace(b"refuted", b"proved")],
)
def test_a_damaged_entry_is_not_believed(damage):
    save(most=12)
    before, _ = outcome()
    for path in Path(".cache/results").glob("*/*"):
        path.write_bytes(damage(path.read_bytes()))
    after, cached = outcome()
    assert (after, "next" in cached) == (before, False)


def test_a_cache_that_cannot_be_written_only_costs_time():
    save(most=12)
    write(".cache", "a file, where the folder should be")
    assert outcome() == outcome("--no-cache")


def test_a_full_disk_leaves_the_old_report_and_no_part_of_a_file(monkeypatch):
    def write_half(path, data):
        path.write_text(data[: len(data) // 2].decode(errors="replace"))
        raise OSError(errno.ENOSPC, "No space left on device")

    save()
    old = write("old.json", "the old report")
    monkeypatch.setattr(Path, "write_bytes", write_half)
    ran = cli(*COMMAND, "--json", old, report=False)
    assert (ran.status, old.read_text()) == (2, "the old report")
    assert "old.json: cannot be written: No space left" in ran.err
    assert {p.name for p in Path().rglob("*") if p.is_file()} == {"spec.asl", "p.asl", "old.json"}


def test_two_runs_at_once():
    write(
        "p.asl",
        "".join(f"{header(f'p{n}')}func P{n}() begin assert {n} != 7; end;\n" for n in range(12)),
    )
    command = [sys.executable, "-m", "ptoverify", "prove", "all", "--proofs", "p.asl"]
    runs = [subprocess.Popen(command, stdout=subprocess.DEVNULL) for _ in range(2)]
    assert [run.wait() for run in runs] == [1, 1]
    results = cli(*command[3:]).results
    assert all(result["cached"] for result in results.values())
    assert [id_ for id_, result in results.items() if not result["ok"]] == ["p7"]


BEHIND_A_CONTRACT = """{lines}func Size(x: integer {{0..9}}) => integer begin return {size}; end;
func Fit(x: integer {{0..9}})
begin
    assert Size(x) != 4;
    assert x < 10 && Size(x) <= 9;
end;
"""
ABOUT_IT = contract("Size", "x: integer {0..9}", "let s = Size(x); assert 0 <= s && s <= 9;")


def fit(size, lines=""):
    write("spec.asl", BEHIND_A_CONTRACT.format(size=size, lines=lines))
    proof = header("fit") + "func Fits(x: integer {0..9}) begin Fit(x); end;"
    write("p.asl", f"{ABOUT_IT}\n{proof}")
    return cli("prove", "fit", *COMMAND[2:]).results["fit"]


def test_a_refutation_is_executed_again_and_not_searched_for_after_an_edit_elsewhere(monkeypatch):
    assert fit("4")["counterexamples"][0]["failure"]["line"] == 4
    decide = Prover.decide
    monkeypatch.setattr(
        Prover, "decide", lambda p: decide(p) if p.harness.proof.id != "fit" else 1 / 0
    )
    (example,) = fit("2 + 2", lines="\n\n")["counterexamples"]
    assert (example["failure"]["line"], example["replayed"]) == (6, True)


@pytest.mark.parametrize(("edited", "cached"), [("Other", True), ("Size", False)])
def test_a_refutation_is_not_executed_again_unless_its_run_met_the_edit(edited, cached):
    text = """func Other(x: integer {0..9}) => integer begin return 0; end;
func Size(x: integer {0..9}) => integer begin return 4; end;
func Fit(x: integer {0..9}) begin assert Size(x) != 4; if x == 9 then - = Other(x); end; end;
"""
    proof = header("fit") + "func Fits(x: integer {0..9}) begin Fit(x); end;"
    hidden = contract("Other", "x: integer {0..9}", "let s = Other(x); assert s == 0;")
    write("p.asl", f"{ABOUT_IT}\n{hidden}\n{proof}")
    head = f"func {edited}(x: integer {{0..9}}) => integer begin"
    for spec in (text, text.replace(head, f"{head} pass;")):
        write("spec.asl", spec)
        result = cli("prove", "fit", *COMMAND[2:]).results["fit"]
    assert (result["verdict"], result["cached"]) == ("refuted", cached)


def test_a_refutation_whose_run_no_longer_fails_is_not_kept():
    assert fit("4")["verdict"] == "refuted"
    assert fit("5")["verdict"] == "proved"
    assert fit("x")["counterexamples"][0]["inputs"] == {"x": "4"}


MACHINE = """var _Depth: integer;
var _Sum: bits(8);
func Reset() begin _Depth = {start}; end;
func Push() begin if _Depth < {most} then _Depth = _Depth + 1; end; end;
func Add(word: bits(8)) begin {add} end;
func Step(word: bits(8)) begin if word[0] == '1' then Push(); else Add(word); end; end;
{padding}
"""
DEPTH = """// PTO-INVARIANT: {"id":"depth","reset":"Reset","step":"Step"}
readonly func DepthIsInRange() => boolean begin return _Depth <= 4; end;
"""


@pytest.mark.parametrize(
    ("edit", "verdict", "cached"),
    [
        ({"add": "_Sum = _Sum - word;"}, "proved", True),
        ({"padding": "func Unused() begin pass; end;"}, "proved", True),
        ({"most": 3}, "proved", False),
        ({"most": 5}, "refuted", False),
        ({"start": 5}, "refuted", False),
        ({"add": "_Sum = _Sum + word; _Depth = _Depth + 1;"}, "refuted", False),
    ],
)
def test_a_proved_invariant_rests_on_the_reset_and_the_bodies_opened(
    monkeypatch, edit, verdict, cached
):
    def depth(**changes):
        parts = {"start": 0, "most": 4, "add": "_Sum = _Sum + word;", "padding": ""}
        write("spec.asl", MACHINE.format(**parts | changes))
        result = cli(*COMMAND).results["depth"]
        return result["verdict"], result["cached"]

    monkeypatch.setattr(induction, "SMALL", 0)
    monkeypatch.setattr(induction, "_ROOMS", (0,))
    write("p.asl", DEPTH)
    assert depth() == ("proved", False)
    assert depth(**edit) == (verdict, cached)
