"""No output is lost, none replaces an input, and the terminal leads with what to act on."""

import json
import os
import resource
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from cli.samples import AUDIT, PROVE, audited, expect, function, proof, write

from support import cli, contract

STEERING = "\x1b[31m \x9b \u202e \u200f"


def start(line, before=lambda: None, stdout=subprocess.PIPE):
    def prepare():
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        before()

    words = [sys.executable, "-m", "ptoverify", *line.split()]
    return subprocess.Popen(
        words, stdout=stdout, stderr=subprocess.PIPE, text=True, preexec_fn=prepare
    )


def finish(process):
    """The exit status, and standard error."""
    try:
        said = process.communicate(timeout=120)[1]
    finally:
        process.kill()
    return process.returncode, said


def contents(folder="."):
    files = (path for path in Path(folder).rglob("*") if ".cache" not in path.parts)
    return {path: path.read_bytes() for path in files if path.is_file()}


def test_a_closed_pipe_costs_neither_report_nor_verdict():
    write("proofs/p.asl", proof("bad", "x < 3"))
    reader, writer = os.pipe()
    os.close(reader)
    assert finish(start(f"{PROVE} --json r.json", stdout=writer)) == (1, "")
    os.close(writer)
    assert "demo.bad" in Path("r.json").read_text()


def test_a_full_standard_output_is_an_error_after_the_report():
    write("proofs/p.asl", proof("good"))
    with open("/dev/full", "w") as full:
        status, said = finish(start(f"{PROVE} --json r.json", stdout=full))
    assert (status, "standard output" in said) == (2, True)
    assert "demo.good" in Path("r.json").read_text()


@pytest.mark.parametrize(
    "line",
    [
        f"{PROVE} --json proofs/p.asl",
        f"{PROVE} --html link",
        f"{PROVE} --junit ptoverify.toml",
        f"{PROVE} --shard 1/1 --costs r.json --sarif r.json",
        f"{PROVE} --json twice --markdown ./twice",
        f"{AUDIT} --csv proofs/coverage.toml",
        "check all --spec spec --write-baseline spec/unit.asl",
        "merge r.json --json r.json",
        "replay r.json --html r.json",
        "list --json claims.txt",
    ],
)
def test_an_output_does_not_replace_an_input(line):
    audited()
    write("claims.txt", proof("good"))
    write("ptoverify.toml", 'proofs = "claims.txt"')
    Path("link").symlink_to("proofs/p.asl")
    expect(0, "prove all --shard 1/1 --json r.json")
    before = contents()
    assert "would write" in expect(2, line)
    assert contents() == before


def test_a_report_does_not_replace_a_part_of_the_evidence():
    audited()
    expect(0, f"{AUDIT} --evidence evidence")
    assert "would write" in expect(2, "recheck evidence --json evidence/audit.json")


def test_a_new_report_may_lie_beside_new_evidence():
    audited()
    expect(0, f"{AUDIT} --evidence evidence --json evidence/mine.json")
    assert {"SHA256SUMS", "mine.json"} <= {path.name for path in Path("evidence").iterdir()}


def test_one_output_that_fails_costs_no_other():
    audited()
    write("file", "")
    said = expect(2, f"{AUDIT} --json file/r.json --csv m.csv --evidence evidence")
    assert "1 clause: 1 partial" in said and "file/r.json" in said
    assert Path("m.csv").exists() and Path("evidence/SHA256SUMS").exists()


@pytest.mark.parametrize("line", [PROVE, "check all --spec spec"])
def test_a_baseline_that_cannot_be_written_costs_neither_report_nor_results(line):
    write("spec/unit.asl", function("Same", "x"))
    write("proofs/p.asl", proof("good"))
    write("file", "")
    said = expect(2, f"{line} --write-baseline file/known.json --json r.json")
    assert ("1 proved" in said or "1 trivial" in said) and "file/known.json" in said
    assert Path("r.json").exists()


@pytest.mark.parametrize("earlier", [False, True])
def test_a_failed_write_of_evidence_keeps_the_old_and_does_not_block_the_next(earlier):
    line = f"{AUDIT} --no-cache --evidence evidence"
    audited()
    if earlier:
        expect(0, line)
    before = contents("evidence")
    audited("It MUST hold. " * 2000)
    small = start(line, lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (9000, 9000)))
    assert (finish(small)[0], contents("evidence")) == (2, before)
    expect(0, line)


def test_evidence_that_a_killed_run_left_does_not_block_the_next():
    audited()
    write("evidence/.unfinished/proofs.json", "{")
    write("evidence/audit.json", "{}")
    expect(0, f"{AUDIT} --evidence evidence")
    assert not Path("evidence/.unfinished").exists()


def test_control_characters_are_spelt_out_in_every_format():
    audited(f"It {STEERING} MUST hold.")
    claim = f'x < /* {STEERING} */ 3 || "{STEERING}" == ""'
    write("proofs/q.asl", proof("bad", claim, summary=STEERING, requirements=["PTO-DEMO-001"]))
    write("spec/more.asl", function("Divide", f'6 DIVRM (if "{STEERING}" == "" then 1 else x)'))
    formats = (
        "--json out/{0}1 --html out/{0}2 --junit out/{0}3 --sarif out/{0}4 --markdown out/{0}5"
    )
    said = expect(1, f"{AUDIT} {formats.format('a')} --csv out/csv --evidence out/evidence")
    said += expect(1, f"{PROVE} --spec spec {formats.format('p')} --emit-tests out/tests")
    said += expect(0, "check all --spec spec --write-baseline out/known")
    said += expect(0, f"{PROVE} --spec spec --write-baseline out/accepted")
    (test,) = Path("out/tests").iterdir()
    expect(1, f"run {test}")
    for path, data in {**contents("out"), "terminal": said.encode()}.items():
        assert not set("\x1b\x9b\u202e\u200f") & set(data.decode()), path
    assert STEERING in [r["summary"] for r in json.loads(Path("out/p1").read_text())["results"]]


@pytest.mark.parametrize(
    "line",
    [
        f"{PROVE} --spec spec --json",
        f"{AUDIT} --sarif",
        "check all --spec spec --write-baseline",
        "eval 1 --spec spec --json",
    ],
)
def test_a_dash_is_standard_output_and_has_it_alone(line):
    audited()
    ran = cli(*line.split(), "-", report=False)
    assert (ran.status, Path("-").exists()) == (0, False)
    assert json.loads(ran.out) and ran.err.startswith("Subject")


@pytest.mark.parametrize(
    "line", [f"{PROVE} --json - --html -", f"{PROVE} --emit-tests -", f"{AUDIT} --evidence -"]
)
def test_what_a_dash_cannot_be(line):
    audited()
    expect(2, line)
    assert not Path("-").exists()


INTERRUPT_AT_IMPORT = """
import os, signal, sys
def hook(event, arguments, sent=[]):
    if event == "import" and arguments[0] == %r and not sent:
        sent.append(True)
        os.kill(os.getpid(), signal.SIGINT)
sys.addaudithook(hook)
"""


@pytest.mark.parametrize("module", ["ptoverify.cli.streams", "click", "msgspec._core", "rich"])
def test_an_interrupt_during_start_up(module, monkeypatch):
    write("proofs/p.asl", proof("good"))
    write("site/sitecustomize.py", INTERRUPT_AT_IMPORT % module)
    monkeypatch.setenv("PYTHONPATH", os.path.abspath("site"), prepend=os.pathsep)
    status, said = finish(start(PROVE))
    assert status == 130 and "Traceback" not in said


def test_an_interrupt_writes_a_cached_result_that_stood_behind_slow_ones():
    # Not any large number will do: Z3 factors (2**61 - 1) * (2**64 - 59) at once.
    product = 0xD5BB_B96D_3008_6EC5 * 0xC2B2_AE3D_27D4_EB4F + 2**64
    claim, inputs = f"UInt(a) * UInt(b) != {product}", "a: bits(64), b: bits(64)"
    write("proofs/p.asl", proof("quick"), *(proof(name, claim, inputs=inputs) for name in "ab"))
    expect(0, "prove demo.quick --proofs proofs")
    process = start(f"{PROVE} --timeout 60 --json r.json")
    assert any("demo.quick" in line for line in process.stdout)
    time.sleep(0.5)
    process.send_signal(signal.SIGINT)
    assert finish(process)[0] == 130
    results = json.loads(Path("r.json").read_text())["results"]
    assert {result["id"]: result["verdict"] for result in results} == {"demo.quick": "proved"}


def test_an_interrupt_among_the_invariants_writes_the_results_of_the_proofs(monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr("ptoverify.jobs.reach.invariants.prove_invariants", interrupt)
    invariant = '// PTO-INVARIANT: {"id": "holds"}\nfunc Holds() => boolean begin return TRUE; end;'
    write("proofs/p.asl", proof("quick"), invariant)
    ran = cli(*PROVE.split())
    assert (ran.status, ran.verdicts) == (130, {"demo.quick": "proved"})
    assert ran.report["details"] == {"interrupted": True}


def test_eval_shows_what_was_printed_before_a_failure():
    write("s.asl", 'func F() => integer begin println "so far"; assert FALSE; return 1; end;')
    ran = cli("eval", "F()", "--spec", "s.asl")
    assert (ran.status, ran.out) == (1, "so far\n")


def test_a_long_run_counts_what_passes_and_lists_it_on_request():
    passing = [proof(f"p{n}", "Same(x) < 4", bounds=[f"rank {n}"]) for n in range(21)]
    same = contract("Same", "x: integer {0..3}", "let y = Same(x); assert y == x;")
    write("proofs/p.asl", function("Same", "x"), same, *passing, proof("bad", "x < 3"))
    said = expect(1, PROVE)
    assert "demo.bad" in said.splitlines()[1]
    assert "22 proved" in said and "21 bounds, 1 contract" in said
    assert "demo.p" not in said and len(said.splitlines()) < 20
    said = expect(1, f"{PROVE} --verbose")
    assert all(
        text in said for text in ("proved   demo.p20", "bound: rank 20", "contract: on.Same")
    )
