import json
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator

from ptoverify.cli.program import program
from ptoverify.report.schema import schema

from support import ROOT, cli, header, write

PUBLISHED = json.loads((ROOT / "docs" / "report.schema.json").read_text())
SPEC = """// NDF-BEGIN: PTO-X
// ndf: kind=contract level=L1 layer=tile status=accepted
// It MUST fit.
// NDF-END: PTO-X
func F(x: integer {0..3}) => integer begin return (x + 1) as integer {0..4}; end;
"""
PROOFS = ["--proofs", "p.asl"]
# The lines to run; the last one's report is examined.
COMMANDS = {
    "prove": [["prove", "all", "--spec", "new", *PROOFS]],
    "explain": [["explain", "p", "--spec", "new", *PROOFS]],
    "init": [["init", "--spec", "new", "--proofs", "new/p.asl"]],
    "list": [["list", *PROOFS]],
    "replay": [
        ["prove", "all", "--spec", "new", *PROOFS, "--json", "a.json"],
        ["replay", "a.json"],
    ],
    "diff": [["diff", "old", "new", *PROOFS]],
    "check": [["check", "all", "--spec", "new"]],
    "reach": [["reach", "all", "--spec", "m.asl", "--step", "S"]],
    "trace": [["trace", "words.txt", "--spec", "m.asl", "--step", "S"]],
    "eval": [["eval", "F(3)", "--spec", "new"]],
    "run": [["run", "t.asl", "--spec", "new"]],
    "test": [["test", "t.asl", "--spec", "new"]],
    "audit": [["audit", "--spec", "new", *PROOFS]],
    "mutate": [["mutate", "--spec", "old", *PROOFS]],
    "crosscheck": [["crosscheck", "Row0StripBytes"]],
    "recheck": [["audit", "--spec", "old", *PROOFS, "--evidence", "kept"], ["recheck", "kept"]],
    "merge": [
        ["prove", "all", "--spec", "new", *PROOFS, "--shard", "1/1", "--json", "a.json"],
        ["merge", "a.json"],
    ],
}


def report_of(command):
    write("old/spec.asl", SPEC)
    write("new/spec.asl", SPEC.replace("x + 1", "x + 2").replace("MUST", "MAY"))
    write(
        "p.asl",
        header("p", requirements=["PTO-X"])
        + "func P(x: integer {0..3}) begin assert F(x) * x != 3; end;",
    )
    write("t.asl", '// PTO-TEST: {"id":"T"}\nfunc main() => integer begin return F(3); end;')
    if command == "init":
        Path("p.asl").rename("new/p.asl")
    write("m.asl", "func S(word: bits(2)) begin assert word != '11'; end;")
    write("words.txt", "1\n3\n")
    *earlier, last = COMMANDS[command]
    for line in earlier:
        cli(*line, report=False)
    ran = cli(*last)
    assert ran.report, ran.err
    return ran.report


def test_the_published_schema_is_that_of_the_model():
    Draft202012Validator.check_schema(PUBLISHED)
    assert schema() == PUBLISHED, "python -m ptoverify.report.schema > docs/report.schema.json"


@pytest.mark.parametrize("command", program.list_commands(None))
def test_each_command_writes_what_the_schema_describes(command):
    report = report_of(command)
    assert report["results"]
    Draft202012Validator(PUBLISHED).validate(report)


def test_the_schema_refuses_a_wrong_report():
    report, is_valid = report_of("prove"), Draft202012Validator(PUBLISHED).is_valid
    result = report["results"][0]
    number = {**result["counterexamples"][0], "inputs": {"x": 3}}
    for wrong in ({"verdict": "killed"}, {"ok": "no"}, {"counterexamples": [number]}):
        assert not is_valid({**report, "results": [{**result, **wrong}]})
    assert not is_valid({**report, "schema": 2})
