"""The exit status tells of the right function, and of the worst that happened."""

import json
from pathlib import Path

import pytest
from cli.samples import PROVE, expect, proof, write

from support import cli

OVERLOADS = {
    "count": """
func F(x: integer {0..3}) => integer begin return x; end;
func F(x: integer {0..3}, y: boolean) => integer begin return 6 DIVRM x; end;
""",
    "type": """
func F(x: bits(2)) => integer begin return 1; end;
func F(x: integer {0..3}) => integer begin return 6 DIVRM x; end;
""",
    "accessor": """
accessor F(x: integer {0..3}) <=> v: integer {0..3}
begin getter return x; end; setter - = 6 DIVRM x; end; end;
""",
}


@pytest.mark.parametrize("kind", OVERLOADS)
def test_an_alarm_is_replayed_on_its_own_overload(kind):
    write("s.asl", OVERLOADS[kind])
    expect(1, "check all --spec s.asl --jobs 1 --json r.json")
    assert cli("replay", "r.json").verdicts == {"F#2": "refuted"}
    write("s.asl", OVERLOADS[kind].replace("DIVRM", "+"))
    assert cli("replay", "r.json").verdicts == {"F#2": "passed"}


def test_a_shard_keeps_the_known_alarm_of_an_overload_in_another():
    line = "check all --spec s.asl --jobs 1"
    write("s.asl", OVERLOADS["count"])
    expect(0, f"{line} --write-baseline known.json")
    expect(0, f"{line} --write-baseline known.json --shard 1/2")
    expect(0, f"{line} --baseline known.json")
    write("s.asl", OVERLOADS["count"].replace("DIVRM", "+"))
    expect(0, "check F --spec s.asl --jobs 1 --write-baseline known.json")
    assert json.loads(Path("known.json").read_text())["alarms"] == []


@pytest.mark.parametrize(("verdict", "status"), [("refuted", 1), ("error", 4)])
@pytest.mark.parametrize("worse", [1, 2])
def test_merge_keeps_the_worst_verdict_of_a_shared_lemma(verdict, status, worse):
    write("proofs/p.asl", proof("good"))
    report = cli(*PROVE.split(), "--shard", "1/2").report
    for number in (1, 2):
        report["shard"]["number"] = number
        report["results"][0] |= {"ok": False, "verdict": verdict if number == worse else "unknown"}
        write(f"{number}.json", json.dumps(report))
    expect(status, "merge 1.json 2.json")


def crash(*_):
    raise RuntimeError("planted")


def test_a_crash_while_an_alarm_is_replayed_is_an_error(monkeypatch):
    monkeypatch.setattr("ptoverify.jobs.check.alarms.Runner.counterexample", crash)
    write("s.asl", OVERLOADS["count"])
    assert "planted" in expect(4, "check all --spec s.asl --jobs 1")


def test_a_crash_while_a_form_is_examined_is_an_error(monkeypatch):
    monkeypatch.setattr("ptoverify.jobs.reach.job.never_retires", crash)
    form = {"form_id": "stop", "asm": "stop", "length_bits": 8, "fields": []}
    form["encoding"] = [{"mask": "0xff", "match": "0x01", "width_bits": 8, "index": 0}]
    header = json.dumps({"mnemonic": "STOP", "catalog_records": [form]})
    write(
        "s.asl",
        f"// PTO-INSTRUCTION: {header}",
        "type Status of enumeration {Done, Rejected};",
        "func Step(word: bits(8)) => Status begin return Rejected; end;",
    )
    assert "planted" in expect(4, "reach all --spec s.asl --step Step --jobs 1 --timeout 2")


COUNTER = "var _N: integer {0..9}; func Step(word: bits(1)) begin _N = 6 DIVRM (1 + _N); end;"
INVARIANT = """// PTO-INVARIANT: {"id":"low","step":"Step"}
readonly func IsLow() => boolean begin return _N <= 6; end;
"""


@pytest.mark.parametrize("command", ["check all", "reach all --timeout 2"])
def test_a_crash_while_an_invariant_is_proved_is_an_error(monkeypatch, command):
    monkeypatch.setattr("ptoverify.engine.reach.induction.plan_opening", crash)
    write("s.asl", COUNTER)
    write("p.asl", INVARIANT)
    assert "planted" in expect(4, f"{command} --spec s.asl --proofs p.asl --step Step --jobs 1")


def test_a_crash_in_a_test_that_an_audit_runs_is_an_error(monkeypatch):
    monkeypatch.setattr("ptoverify.execute.machine.Machine.start", crash)
    write(
        "spec/s.asl",
        "// NDF-BEGIN: PTO-DEMO-001",
        "// ndf: kind=contract level=L1 layer=scalar status=accepted",
        "// It MUST hold.",
        "// NDF-END: PTO-DEMO-001",
    )
    write("spec/specification.toml", "")
    Path("spec/asl").mkdir()
    Path("spec/s.asl").rename("spec/asl/s.asl")
    header = {"id": "PTO-AVS-DEMO-001", "requirements": ["PTO-DEMO-001"]}
    write(
        "spec/tests/asl/t.asl",
        f"// PTO-TEST: {json.dumps(header)}",
        "func main() => integer begin assert 1 < 2; return 0; end;",
    )
    expect(0, "audit --spec spec --jobs 1")
    expect(4, "audit --spec spec --run-tests --jobs 1")
