"""Every command, flag, setting, exit status, bundled proof and action input of the release."""

import json
import signal
import subprocess
import sys
from pathlib import Path

import pytest
import yaml
from release.record import HERE, flags_in

from support import ROOT, cli, header, write

RELEASED = json.loads((HERE / "written/interface.json").read_text())
SETTINGS = """spec = "old"
proofs = ["proofs"]
config = { STEP = 2 }
generate = false
jobs = 1
timeout = 60.0
cache = false
seed = 1
"""
ACTION_DEFAULTS = {
    "spec": None,
    "base": "",
    "proofs": "",
    "generate": "false",
    "arguments": "",
    "output": "ptoverify-report",
}


@pytest.mark.parametrize("command", RELEASED["flags"])
def test_a_command_keeps_its_flags(command):
    ran = cli(command, "-h", report=False)
    assert ran.status == 0
    assert set(RELEASED["flags"][command].split()) - set(flags_in(ran.out)) == set()


def test_the_program_tells_its_version():
    assert cli("--version", report=False).out.startswith("ptoverify, version ")


def test_the_bundled_proofs_keep_their_ids():
    assert set(RELEASED["proofs"]) - set(cli("list", "all", "pto").results) == set()


@pytest.mark.parametrize(
    ("name", "table"), [("ptoverify.toml", ""), ("pyproject.toml", "[tool.ptoverify]\n")]
)
def test_every_setting_is_taken(name, table):
    Path("ptoverify.toml").unlink()
    write(name, table + SETTINGS)
    cli("prove", "demo.half")
    ran = cli("prove", "demo.half")
    subject = ran.report["subject"]
    assert (ran.status, ran.results["demo.half"]["cached"]) == (0, False)
    assert (subject["path"], subject["proofs"]) == ("old", ["proofs"])
    assert subject["config"] == {"STEP": "2"}


def test_the_environment_places_the_cache(monkeypatch):
    Path("ptoverify.toml").unlink()
    cached = []
    for folder in ("here", "here", "there"):
        monkeypatch.setenv("PTOVERIFY_CACHE", folder)
        ran = cli("prove", "demo.half", "--spec", "old", "--proofs", "proofs")
        cached.append(ran.results["demo.half"]["cached"])
    assert cached == [False, True, False]


@pytest.mark.parametrize(
    ("body", "status"),
    [("assert n < 4;", 0), ("assert n < 3;", 1), ("assert ;", 2), ("Assume(n > 3);", 3)],
)
def test_a_proof_exits_as_it_did(body, status):
    path = write("p.asl", f"{header('p')}func P(n: integer {{0..3}}) begin {body} end;")
    assert cli("prove", "all", "--proofs", path).status == status


def test_a_fault_of_ptoverify_exits_4():
    shard = Path("written/shard-1.json")
    write(shard, shard.read_text().replace('"refuted"', '"error"'))
    assert cli("merge", shard, "written/shard-2.json").status == 4


def test_an_interrupt_exits_130():
    path = write("loop.asl", "func main() => integer begin while TRUE do pass; end; return 0; end;")
    command = [sys.executable, "-m", "ptoverify", "run", path, "--spec", "old", "--timeout", "20"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        assert process.stderr.readline().startswith("Subject")
        process.send_signal(signal.SIGTERM)
        assert process.wait() == 130


def test_the_action_keeps_its_inputs_and_outputs():
    action = yaml.safe_load((ROOT / "action.yml").read_text())
    inputs = action["inputs"]
    assert {name: inputs[name].get("default") for name in ACTION_DEFAULTS} == ACTION_DEFAULTS
    assert [name for name, keys in inputs.items() if keys.get("required")] == ["spec"]
    assert "status" in action["outputs"]
