import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from ptoverify.tasks.scheduler import run_tasks

from support import header, write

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


def test_ctrl_c_leaves_nothing_behind(running):
    run, worker = running
    os.killpg(run.pid, signal.SIGINT)
    assert (run.wait(), run.stderr.read().strip()) == (130, b"interrupted")
    assert is_gone(worker)
    assert not Path("r.json").exists()


def test_a_worker_does_not_outlive_a_killed_run(running):
    run, worker = running
    run.kill()
    assert eventually(lambda: is_gone(worker))


def test_a_killed_worker_is_an_error_and_the_rest_goes_on(running):
    run, worker = running
    os.kill(worker, signal.SIGKILL)
    assert run.wait() == 4
    results = json.loads(Path("r.json").read_text())["results"]
    assert [result["verdict"] for result in results] == ["error", "proved"]
    assert len(list(Path(".cache/results").glob("*/*"))) == 1
