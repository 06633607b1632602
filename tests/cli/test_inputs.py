"""No work vanishes from a green run, and bad input exits 2."""

import json
import os
import subprocess
from pathlib import Path

import pytest
from cli.samples import AUDIT, PROVE, audited, clause, expect, function, proof, write

from ptoverify.asl.limits import MAX_DIGITS, MAX_NESTING, MAX_OPERANDS

from support import cli

MISTYPED = [
    "/*\n * PTO-PROOF: %s\n */",
    "/*\n// PTO-PROOF: %s\n*/",
    "/** PTO-PROOF: %s */",
    "/* Tight.\n   PTO-PROOF: %s */",
    "// PTO-PROOF = %s",
    "// PTO-PROOF - %s",
    "// PTO-PROOF(%s)",
    "// PTO-PROOF:: %s",
    "// PTO\u2013PROOF\uff1a %s",
    "// @PTO-PROOF: %s",
    "// # PTO-PROOF: %s",
    "// [PTO-PROOF] %s",
    "// PTO - PROOF: %s",
    "// PTOPROOF: %s",
    "// PTO-LEMMA: %s",
    "// %s",
    "// PTO-PROOF\n// %s",
    "// PTO proof:\n// %s",
    "// The bound is tight. PTO-PROOF: %s",
    "// TODO: PTO-PROOF: %s.",
    "// pto-proof: demo.bad %.0s",
    "// pto-proof: {id: demo.bad} %.0s",
    "constant A = 1; // see PTO-PROOF: %s",
]


@pytest.mark.parametrize("form", MISTYPED)
def test_a_mistyped_header_is_refused_at_its_line(form):
    write("proofs/p.asl", proof("good"), proof("bad", "x < 3", form))
    assert any(f"p.asl:{line}:" in expect(2, PROVE) for line in (7, 8))


@pytest.mark.parametrize("tag", ["PTO-CONTRACT", "PTO-AXIOM", "PTO-LOOP", "PTO-INVARIANT"])
@pytest.mark.parametrize("form", ["/*\n * TAG: %s\n */", "// TAG = %s", "// It is so. TAG: %s"])
def test_so_is_every_other_header(tag, form):
    write("proofs/p.asl", proof("good"), proof("bad", form=form.replace("TAG", tag)))
    assert f"`// {tag}:`" in expect(2, PROVE)


@pytest.mark.parametrize("form", ["  //PTO-PROOF :%s", "// Tight. // PTO-PROOF: %s"])
def test_a_header_with_other_spacing_is_read(form):
    write("proofs/p.asl", proof("bad", "x < 3", form))
    assert "demo.bad" in expect(1, PROVE)


@pytest.mark.parametrize(
    "comment",
    [
        "// PTO proof: by cases.",
        "// PTO proofs",
        "// PTO-CONTRACT: x stays in {0..3}.",
        "// Invariant: {0..3} holds x.",
        "// Invariant: {x: x < 4} holds it.",
        "// PTO loop: the one over the rows.",
        "// PTO-PROOF headers stand over each claim.",
        "// Each claim has a PTO-PROOF: header.",
        "// This helper needs no PTO-PROOF",
        '// Write `// PTO-PROOF: {"id":"x"}` over a claim.',
        '// `// PTO-PROOF: {"id":"x"}` starts a claim.',
        '// A line such as PTO-PROOF: {"id":"x"} starts a claim.',
        '// // PTO-PROOF: {"id":"x"}\n// func Old() begin assert FALSE; end;',
        '/*\n// PTO-PROOF: {"id":"x"}\nfunc Old() begin assert FALSE; end;\n*/',
        'constant TEXT = "// PTO-PROOF: {}";',
    ],
)
@pytest.mark.parametrize("below", ["constant MOST = 3;", function("Helper", "x")])
def test_a_comment_that_mentions_a_header_is_a_comment(comment, below):
    write("proofs/p.asl", comment, below, proof("good"))
    assert cli(*PROVE.split()).verdicts == {"demo.good": "proved"}


@pytest.mark.parametrize(
    "form", ["// PTO_TEST: %s", "/*\n * PTO-TEST: %s\n */", "// PTO-TEST = %s"]
)
def test_a_mistyped_test_header(form):
    main = "func main() => integer begin return 0; end;"
    write("spec/good.asl", '// PTO-TEST: {"id":"good"}', main)
    write("spec/bad.asl", form % '{"id":"bad"}', main)
    assert "bad.asl:" in expect(2, "test all --spec spec")


@pytest.mark.parametrize("tag", ["// PTO_INSTRUCTION:", "  // PTO-INSTRUCTION:"])
def test_a_mistyped_instruction_header(tag):
    audited()
    write("spec/halt.asl", f'{tag} {{"mnemonic":"HALT"}}')
    assert "halt.asl:1" in expect(2, AUDIT)


@pytest.mark.parametrize(
    "marker",
    ["// NDF_%s:", "// ndf-%s:", "// NDF %s:", "//NDF-%s", "/// NDF-%s =", "// NFD-%s:", "// %s"],
)
def test_a_misspelt_pair_of_clause_markers(marker):
    audited()
    write("spec/more.asl", clause("PTO-DEMO-002", marker=marker))
    assert "more.asl:" in expect(1, f"{AUDIT} --check")


def test_a_comment_that_mentions_a_clause_is_a_comment():
    audited()
    write("spec/more.asl", "// See NDF PTO-DEMO-001", "// An NDF-BEGIN: line opens a clause.")
    expect(0, f"{AUDIT} --check")


def test_a_linked_folder_of_proofs_is_read_once():
    write("proofs/p.asl", proof("good"))
    write("elsewhere/q.asl", proof("bad", "x < 3"))
    for name, target in {"linked": "../elsewhere", "same": ".", "again.asl": "p.asl"}.items():
        Path("proofs", name).symlink_to(target)
    assert cli(*PROVE.split()).verdicts == {"demo.good": "proved", "demo.bad": "refuted"}


def test_a_linked_folder_of_a_spec_is_read():
    write("spec/unit.asl", function("Same", "x"))
    write("elsewhere/unit.asl", function("Divide", "6 DIVRM x"))
    Path("spec/linked").symlink_to("../elsewhere")
    assert "linked/unit.asl:3" in expect(1, "check all --spec spec")


@pytest.mark.parametrize(
    ("name", "target"), [("loop.asl", "loop.asl"), ("gone", "../gone"), ("up", "..")]
)
def test_a_link_that_cannot_be_followed(name, target):
    write("proofs/p.asl", proof("good"))
    Path("proofs", name).symlink_to(target)
    assert f"proofs/{name}: this link" in expect(2, PROVE)


@pytest.mark.parametrize("name", ["proofs/Coverage.toml", "elsewhere/COVERAGE.TOML"])
def test_a_coverage_file_in_another_letter_case_or_behind_a_link(name):
    audited()
    Path("elsewhere").mkdir()
    Path("proofs/linked").symlink_to("../elsewhere")
    entry = ['id = "PTO-DEMO-001"', f'hash = "{"0" * 16}"', 'status = "proved"']
    write(
        name, "version = 1", 'labelled_by = "A"', "[[clause]]", *entry, 'proofs = ["demo.square"]'
    )
    assert Path(name).name in expect(1, f"{AUDIT} --check")


@pytest.mark.parametrize("line", ["run loop", "check loop --spec spec", f"{AUDIT} --json loop"])
def test_an_argument_that_links_to_itself(line):
    audited()
    Path("loop").symlink_to("loop")
    assert "loop: this link" in expect(2, line)


def test_settings_in_another_letter_case():
    write("p.asl", proof("good"))
    write("PTOverify.toml", 'proofs = "p.asl"')
    assert list(cli("list").results) == ["demo.good"]


def test_shards_of_different_proofs_do_not_merge():
    write("proofs/p.asl", proof("one"), proof("two", "x < 3"))
    expect(0, f"{PROVE} --shard 1/2 --json one.json")
    write("proofs/p.asl", proof("one", "x < 3"), proof("two"))
    expect(0, f"{PROVE} --shard 2/2 --json two.json")
    assert "the proofs" in expect(2, "merge one.json two.json")


@pytest.mark.parametrize(("old", "new"), [('"rank"', '"rang"'), ('"count": 1', '"count": 0')])
def test_a_damaged_shard(old, new):
    write("unit.asl", function("First", "6 DIVRM x"))
    expect(1, "check all --spec unit.asl --shard 1/1 --json one.json")
    write("one.json", Path("one.json").read_text().replace(old, new))
    assert "one.json" in expect(2, "merge one.json")


def test_shards_of_different_tests_do_not_merge():
    write("specification.toml", "")
    write("asl/unit.asl", function("Same", "x"))
    for number in (1, 2):
        for name in "ab":
            main = f"func main() => integer begin return {number} - {number}; end;"
            write(f"tests/asl/{name}.asl", f'// PTO-TEST: {{"id":"{name}"}}', main)
        expect(0, f"test all --shard {number}/2 --json {number}.json")
    expect(2, "merge 1.json 2.json")


@pytest.mark.parametrize("part", ["First", "all --shard 1/2"])
def test_a_baseline_written_from_a_part_keeps_the_rest(part):
    write("unit.asl", function("First", "6 DIVRM x"), function("Second", "7 DIVRM x"))
    expect(0, "check all --spec unit.asl --write-baseline known.json")
    write("unit.asl", function("First", "6"), function("Second", "7 DIVRM x"))
    expect(0, f"check {part} --spec unit.asl --baseline known.json --write-baseline known.json")
    alarms = json.loads(Path("known.json").read_text())["alarms"]
    assert [alarm["function"] for alarm in alarms] == ["Second"]


def test_a_baseline_entry_that_no_longer_matches_is_named():
    write("unit.asl", function("First", "6 DIVRM x"))
    expect(0, "check all --spec unit.asl --write-baseline known.json")
    write("known.json", Path("known.json").read_text().replace("DIVRM", "divrm"))
    assert "known.json: no alarm matches" in expect(
        1, "check all --spec unit.asl --baseline known.json"
    )


@pytest.mark.parametrize("change", ["edit", "add", "remove"])
def test_a_changed_tree_is_not_reported_as_its_commit(change):
    audited()
    write("spec/more.asl", function("Same", "x"))
    for line in ("init", "add -A", "-c user.name=A -c user.email=a@example.invalid commit -m a"):
        subprocess.run(["git", "-C", "spec", *line.split()], check=True, capture_output=True)
    write("spec/notes.txt", "No part of the spec.")
    assert "uncommitted" not in expect(0, "list --spec spec --proofs proofs")
    if change == "remove":
        Path("spec/more.asl").unlink()
    else:
        write("spec/more.asl" if change == "edit" else "spec/new.asl", function("Other", "x"))
    ran = cli("list", "--spec", "spec", "--proofs", "proofs")
    assert "with uncommitted changes" in ran.out.splitlines()[0]
    assert ran.report["subject"]["modified"]


NESTS = {
    "sums": lambda n: "(1 + " * n + "x" + ")" * n + " < 999",
    "levels": lambda n: "TRUE && 9 > 0 + 0 * " + "(0 + 1 * " * n + "x" + ")" * n,
    "calls": lambda n: "Abs(" * n + "x" + ")" * n + " < 4",
    "signs": lambda n: "-(" * n + "x" + ")" * n + " < 4",
    "conditionals": lambda n: "(if x > 1 then x else " * n + "x" + ")" * n + " < 4",
    "blocks": lambda n: "TRUE; " + "if x > 0 then " * n + "assert x < 4" + "; end" * n,
}


@pytest.mark.parametrize(
    ("claim", "limit"),
    [
        *(pytest.param(claim, MAX_NESTING, id=name) for name, claim in NESTS.items()),
        pytest.param(lambda n: "(x" + " + 0" * n + ") < 4", MAX_OPERANDS, id="operators"),
        pytest.param(lambda n: "x < 0x" + "4".zfill(n - 2), MAX_DIGITS, id="digits"),
    ],
)
def test_a_documented_limit_is_the_real_one(claim, limit):
    write("proofs/p.asl", proof("deep", claim(limit)))
    expect(0, PROVE)
    write("proofs/p.asl", proof("deep", claim(limit + 1)))
    assert f"limit of {limit}" in expect(2, PROVE)


@pytest.mark.parametrize("line", [f"{PROVE} --timeout", "diff proofs proofs --budget"])
def test_a_number_that_is_not_one(line):
    write("proofs/p.asl", proof("good"))
    assert line.split()[-1] in expect(2, f"{line} nan")


def test_a_lone_surrogate_in_a_header():
    write("proofs/p.asl", proof("good", summary="half of a pair: \ud83d"))
    assert "p.asl:1" in expect(2, f"{PROVE} --json r.json")


def test_names_and_arguments_that_are_not_utf_8():
    name = os.fsdecode(b"d\xe9j\xe0")
    write(f"{name}/p.asl", proof("bad", "x < 3"))
    assert cli("prove", "all", "--proofs", name, "--html", "r.html").status == 1
    assert "UTF-8" in cli("eval", f'"{name}"').err


@pytest.mark.parametrize(
    ("dialect", "text"),
    [
        ("ASL0", "integer Twice(integer x)\n    return 2 * x;\n"),
        ("ASL0", "Reset()\n    PC = 0;\n"),
        ("ASL0", "enumeration Colour {RED, GREEN};\n"),
        ("ASL0", "constant integer MOST = 3;\n"),
        ("draft of ASL1", "func Twice(x: integer) => integer\nbegin\n    return 2 * x;\nend\n"),
        ("draft of ASL1", "var Bank: array [4] of bits(8);\n"),
        ("draft of ASL1", "getter PC => integer\nbegin\n    return 0;\nend;\n"),
        ("draft of ASL1", "func F() begin let x = UNKNOWN: integer; end;\n"),
    ],
)
def test_an_older_dialect_is_told_so(dialect, text):
    write("old.asl", text)
    said = expect(2, "check all --spec old.asl")
    assert "old.asl:" in said and dialect in said


def test_a_slip_is_no_older_dialect():
    write("new.asl", function("First", "x").removesuffix(";\n"), function("Second", "x"))
    assert "looks like" not in expect(2, "check all --spec new.asl")
