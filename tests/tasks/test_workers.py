import json
import os
import re
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from ptoverify.tasks.scheduler import run_tasks

from support import cli, header, write

ENDLESS = f"{header('spin')}func Spin() begin while TRUE do pass; end; end;\n"
QUICK = f"{header('quick')}func Quick() begin assert TRUE; end;\n"


def test_a_task_that_overruns_or_dies_costs_only_itself():
    def work(task, interim):
        interim("begun")
        return {
            "ok": lambda: "done",
            "spins": lambda: sum(range(10**12)),
            "waits": signal.pause,
            "dies": lambda: os._exit(7),
        }[task]()

    ended = [(f.status, f.value) for f in run_tasks(["spins", "waits", "dies", "ok"], work, 1, 0.3)]
    assert ended == [*[("timeout", "begun")] * 2, ("crashed", "begun"), ("done", "done")]


def eventually(probe):
    deadline = time.monotonic() + 60
    while not (found := probe()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return found


def is_gone(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().split()[2] == "Z"
    except OSError:
        return True


@pytest.fixture
def running():
    """A run in a process group of its own, and its one worker."""
    if not Path("/proc/self/stat").exists():
        pytest.skip("needs /proc")
    command = [sys.executable, "-m", "ptoverify", "prove", "all", "--jobs", "1", "--json", "r.json"]
    with subprocess.Popen(
        [*command, "--proofs", write("p.asl", ENDLESS + QUICK)],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as run:
        children = Path(f"/proc/{run.pid}/task/{run.pid}/children")
        worker = int(eventually(children.read_text))
        time.sleep(0.5)
        yield run, worker
        run.kill()


def test_ctrl_c_leaves_no_worker_and_the_results_so_far(running):
    run, worker = running
    os.killpg(run.pid, signal.SIGINT)
    assert (run.wait(), run.stderr.read().strip()) == (130, b"interrupted")
    assert is_gone(worker)
    report = json.loads(Path("r.json").read_text())
    assert (report["results"], report["details"]) == ([], {"interrupted": True})


def test_an_interrupted_report_has_what_was_decided_and_is_no_shard():
    command = [sys.executable, "-m", "ptoverify", "prove", "all", "--jobs", "2", "--json", "r.json"]
    with subprocess.Popen(
        [*command, "--shard", "1/1", "--proofs", write("p.asl", QUICK + ENDLESS)],
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as run:
        assert any(b"proved" in line for line in run.stdout)
        run.send_signal(signal.SIGINT)
        assert b"1 proved" in run.communicate()[0]
    results = json.loads(Path("r.json").read_text())["results"]
    assert (run.returncode, [(r["id"], r["verdict"]) for r in results]) == (
        130,
        [("quick", "proved")],
    )
    assert cli("merge", "r.json").status == 2


def test_a_worker_does_not_outlive_a_killed_run(running):
    run, worker = running
    run.kill()
    assert eventually(lambda: is_gone(worker))


# SIGKILL is how the system ends a process for want of memory.
@pytest.mark.parametrize(
    ("how", "status", "verdict"), [(signal.SIGTERM, 4, "error"), (signal.SIGKILL, 3, "unknown")]
)
def test_a_killed_worker_costs_one_proof_and_the_rest_goes_on(running, how, status, verdict):
    run, worker = running
    os.kill(worker, how)
    assert run.wait() == status
    results = json.loads(Path("r.json").read_text())["results"]
    assert [result["verdict"] for result in results] == [verdict, "proved"]
    entries = [path.read_text() for path in Path(".cache/results").glob("*/*")]
    assert re.findall(r'"verdict":"(\w+)"', "".join(entries)) == ["proved"]
