"""Today's commands take the files that the release wrote or read, and act on what they say."""

import hashlib
import json
from pathlib import Path

import pytest

from support import cli, write

CLAUSE = "PTO-DEMO-HALF-001"


def failures(report):
    return {r["id"]: [c["failure"] for c in r["counterexamples"]] for r in report["results"]}


@pytest.mark.parametrize("name", ["prove", "merge", "check"])
def test_stored_counterexamples_fail_as_they_did(name):
    path = Path("written", f"{name}.json")
    stored = {id_: found for id_, found in failures(json.loads(path.read_text())).items() if found}
    ran = cli("replay", path)
    assert (ran.status, failures(ran.report)) == (1, stored)


@pytest.mark.parametrize("name", ["prove", "diff"])
def test_a_stored_counterexample_tells_the_broken_spec_from_the_mended(name):
    for spec, verdict in (("new", "refuted"), ("old", "passed")):
        ran = cli("replay", f"written/{name}.json", "demo.half", "--spec", spec)
        assert ran.verdicts == {"demo.half": verdict}


def test_shards_merge_into_the_same_results():
    ran = cli("merge", "written/shard-1.json", "written/shard-2.json")
    stored = json.loads(Path("written/merge.json").read_text())
    assert (ran.status, failures(ran.report)) == (1, failures(stored))


def test_the_baseline_excuses_its_alarm_and_no_other():
    check = ("check", "all", "--spec", "old")
    baseline = ("--baseline", "written/baseline.json")
    assert (cli(*check).status, cli(*check, *baseline).status) == (1, 0)
    write("old/more.asl", "func Share(n: integer) => integer begin return 6 DIVRM n; end;")
    assert cli(*check, *baseline).status == 1


def test_the_coverage_file_holds_until_its_clause_is_reworded():
    audit = ("audit", "--spec", "old", "--proofs", "proofs", "--check")
    ran = cli(*audit)
    assert (ran.status, ran.verdicts) == (0, {CLAUSE: "proved"})
    write("old/spec.asl", Path("old/spec.asl").read_text().replace("MUST NOT", "MAY"))
    ran = cli(*audit)
    assert (ran.status, ran.verdicts) == (1, {CLAUSE: "partial"})


def test_the_evidence_is_confirmed_for_its_spec_and_no_other():
    pytest.importorskip("cvc5")
    fingerprint = hashlib.sha256(Path("written/evidence/SHA256SUMS").read_bytes()).hexdigest()
    recheck = ("recheck", "written/evidence", "--fingerprint", fingerprint, "--spec")
    ran = cli(*recheck, "old")
    assert (ran.status, ran.verdicts) == (0, {"queries/001-demo.half-1.smt2": "confirmed"})
    ran = cli(*recheck, "new")
    assert (ran.status, ran.verdicts) == (1, {"spec.asl": "changed"})
