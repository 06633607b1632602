import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml
from machines import checkout, commit, edit

from support import ROOT, cli, header, write

ACTION = yaml.safe_load((ROOT / "action.yml").read_text())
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
    assert step(**inputs, base="nowhere")[0] == 2


@pytest.mark.slow
def test_the_tests_that_a_step_emits_are_not_the_next_one_s_spec():
    write("f.asl", UNIT.format(2))
    proof = "func {}(x: integer {{0..9}}) begin assert F(x) < 11; end;"
    write("p/p.asl", header("p") + proof.format("P") + header("q") + proof.format("Q"))
    mine = write("ptoverify-report/tests/mine.asl", "")
    assert [step(spec=".", proofs="p")[0] for _ in range(2)] == [1, 1] and mine.exists()
    assert len(list(mine.parent.iterdir())) == 3


def workflow():
    checkout(".")
    assert cli("init", "--generate", "--action", "./.ptoverify", report=False).status == 0
    return yaml.safe_load(Path(".github/workflows/ptoverify.yml").read_text())["jobs"]


def job(jobs, name, shard=1):
    """Runs the action as one of the workflow's jobs does, and gives its status."""
    (given,) = (s["with"] for s in jobs[name]["steps"] if s["uses"] == "./.ptoverify")
    values = {"matrix.shard": shard, "strategy.job-total": 2}
    inputs = {
        key: re.sub(r"\$\{\{ (\S+) }}", lambda match: str(values[match[1]]), str(text))
        for key, text in given.items()
    }
    return step(**inputs | ({"generate": "true"} if given.get("generate") is True else {}))[0]


@pytest.mark.slow
def test_the_workflow_of_init_is_green_until_a_fault_is_planted(monkeypatch):
    monkeypatch.chdir(write("origin/.gitignore", "ran").parent)
    write("proofs/sum/false.asl", header("false") + "func False() begin assert FALSE; end;")
    jobs = workflow()
    commit()
    write("notes.txt", "Harmless.")
    commit()
    for number, status in enumerate((0, 1)):
        git("clone", "-q", "--depth=1", Path.cwd().as_uri(), f"../{number}")
        with monkeypatch.context() as inside:
            inside.chdir(f"../{number}")
            assert job(jobs, "compare") == status
            assert max(job(jobs, "prove", shard) for shard in (1, 2)) == status
            assert job(jobs, "merge") == status
        edit("asl/model.asl", "_Sum = _Sum + ", "_Sum = _Sum + 1 + " if not number else "")
        commit()


def test_the_action_never_runs_without_a_spec():
    assert step(spec="") == (2, "")
    assert not [s for s in ACTION["runs"]["steps"] if "${{" in s.get("run", "")]


def test_only_a_job_that_runs_nothing_of_the_tree_may_write():
    jobs = workflow()
    uses = {n: [s["with"] for s in j["steps"] if s["uses"][0] == "."] for n, j in jobs.items()}
    assert [uses[name] for name, job in jobs.items() if "permissions" in job] == [[]]
    assert [inputs["generate"] for inputs in uses["compare"]] == ["base"]
    assert all(i["spec"] and i.keys() <= ACTION["inputs"].keys() for u in uses.values() for i in u)


@pytest.mark.parametrize(("key", "accepted"), [("base:", True), ("basis:", False)])
def test_actionlint_accepts_the_workflow(key, accepted):
    if not shutil.which("actionlint"):
        pytest.skip("actionlint is not installed")
    git("init", "-q")
    write(".ptoverify/action.yml", (ROOT / "action.yml").read_text())
    workflow()
    edit(".github/workflows/ptoverify.yml", " base:", f" {key}")
    done = subprocess.run(["actionlint"], capture_output=True, text=True, check=False)
    assert (done.returncode == 0) == accepted, done.stdout + done.stderr
