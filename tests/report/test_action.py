import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from support import ROOT, header, write

ACTION = yaml.safe_load((ROOT / "action.yml").read_text())
(WORKFLOW,) = re.findall(r"```yaml\n(.*?)```", (ROOT / "docs" / "ci.md").read_text(), re.DOTALL)
UNIT = "func F(x: integer {{0..9}}) => integer begin return x + {}; end;\n"


def git(*arguments):
    command = ["git", "-c", "user.name=A", "-c", "user.email=a@example.org", *arguments]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout.strip()


def step(**given):
    """Runs the action's last step as a runner would, and gives its status and job summary."""
    last = ACTION["runs"]["steps"][-1]
    inputs = {name: about.get("default", "") for name, about in ACTION["inputs"].items()} | given
    env = {key: inputs[re.search(r"inputs\.(\w+)", text)[1]] for key, text in last["env"].items()}
    write(
        "temp/ptoverify/bin/ptoverify", f'#!/bin/sh\nexec "{sys.executable}" -m ptoverify "$@"'
    ).chmod(0o755)
    summary, output = write("summary", ""), write("output", "")
    env |= {
        "RUNNER_TEMP": "temp",
        "GITHUB_OUTPUT": str(output),
        "GITHUB_STEP_SUMMARY": str(summary),
    }
    command = ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", last["run"]]
    status = subprocess.run(
        command, env=os.environ | env, capture_output=True, check=False
    ).returncode
    return status, summary.read_text()


def test_the_action_proves_or_compares_in_a_shallow_clone():
    git("init", "-q", "origin")
    for number in (1, 2):
        write("origin/f.asl", UNIT.format(number))
        git("-C", "origin", "add", ".")
        git("-C", "origin", "commit", "-qm", "A change")
    git("clone", "-q", "--depth=1", Path("origin").resolve().as_uri(), "my spec")
    write("my proofs/p.asl", header("p") + "func P(x: integer {0..9}) begin assert F(x) < 11; end;")
    inputs = {"spec": "my spec", "proofs": "my proofs\n", "arguments": "--jobs 1\n--timeout 60"}
    status, summary = step(**inputs, base=git("-C", "origin", "rev-parse", "HEAD^"))
    assert status == 1 and "The change breaks 1 proof." in summary
    written = {path.name for path in Path("ptoverify-report").iterdir()}
    assert written == {
        "tests",
        *(f"report.{end}" for end in ("json", "html", "xml", "sarif", "md")),
    }
    assert step(**inputs, base="HEAD")[0] == 0
    assert Path("output").read_text() == "status=0\n"
    status, summary = step(**inputs)
    assert status == 1 and "1 of 1 proof failed." in summary
    assert step(spec="missing") == (2, "")


def test_the_action_never_runs_without_a_spec():
    assert step(spec="") == (2, "")
    uses = [s for s in yaml.safe_load(WORKFLOW)["jobs"]["verify"]["steps"] if s["uses"][0] == "."]
    assert len(uses) == 2 and all(s["with"]["spec"] for s in uses)
    assert not [s for s in ACTION["runs"]["steps"] if "${{" in s.get("run", "")]


@pytest.mark.parametrize(("key", "accepted"), [("base:", True), ("basis:", False)])
def test_actionlint_accepts_the_documented_workflow(key, accepted):
    if not shutil.which("actionlint"):
        pytest.skip("actionlint is not installed")
    git("init", "-q")
    write(".ptoverify/action.yml", (ROOT / "action.yml").read_text())
    write(".github/workflows/ptoverify.yml", WORKFLOW.replace("base:", key))
    done = subprocess.run(["actionlint"], capture_output=True, text=True, check=False)
    assert (done.returncode == 0) == accepted, done.stdout + done.stderr
