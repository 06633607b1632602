from pathlib import Path

import pytest

from support import cli, header, write

SPEC = (
    "var g: integer {0..9};\nfunc F(x: integer {0..9}) => integer {0..%d}\nbegin return x + g; end;"
)
PROOF = header("p") + "func P(x: integer {0..9}) begin - = F(x); end;"


@pytest.fixture
def stored():
    ran = cli(
        "prove", "all", "--spec", write("spec.asl", SPEC % 17), "--proofs", write("p.asl", PROOF)
    )
    assert ran.status == 1
    return Path("report.json").rename("stored.json")


def test_a_stored_run_fails_again_without_the_solver(stored, monkeypatch):
    monkeypatch.delattr("ptoverify.smt.backend.Session.__init__")
    ran = cli("replay", stored, "p")
    (example,) = ran.results["p"]["counterexamples"]
    assert (ran.status, example["inputs"], example["state"]) == (1, {"x": "9"}, {"g": "9"})


def test_it_passes_once_the_spec_is_mended(stored):
    ran = cli("replay", stored, "--spec", write("mended.asl", SPEC % 18))
    assert (ran.status, ran.verdicts) == (0, {"p": "passed"})


@pytest.mark.parametrize(("old", "new"), [("g: integer {0..9}", "g: integer {0..8}"), (" g", " h")])
def test_a_run_that_no_longer_fits_is_stale(stored, old, new):
    ran = cli("replay", stored, "--spec", write("later.asl", (SPEC % 17).replace(old, new)))
    assert (ran.status, ran.verdicts) == (3, {"p": "stale"})


@pytest.mark.parametrize("text", ["", "[]", '{"schema": 2}', '{"schema": 1, "results": 3}'])
def test_a_file_that_is_no_report_is_refused(text):
    ran = cli("replay", write("bad.json", text))
    assert ran.status == 2
    assert "bad.json" in ran.err


def test_a_misspelt_id_is_refused(stored):
    ran = cli("replay", stored, "pp")
    assert ran.status == 2
    assert "did you mean `p`" in ran.err


def test_a_report_of_schema_1_with_only_the_first_keys_still_opens(stored):
    old = """{"schema": 1, "command": "prove", "subject": {"spec": "s"}, "results": [
      {"id": "p", "verdict": "refuted", "ok": false, "counterexamples": [{"inputs": {"x": "9"},
       "state": {"g": "9"},
       "failure": {"kind": "cast", "function": "F", "file": "s", "line": 1}}]}]}"""
    assert (
        cli("replay", write("old.json", old), "--spec", "spec.asl", "--proofs", "p.asl").status == 1
    )
