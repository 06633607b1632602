"""What the benchmarks share: the cost of one command, and ASLRef on one of upstream's tests."""

from __future__ import annotations

import os
import resource
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from ptoverify.jobs.workspace import Settings, Workspace
from ptoverify.spec.tests import SpecTest, Suite
from ptoverify.spec.validation import Validators

PTOVERIFY = (sys.executable, "-m", "ptoverify")
# A command that is told to stop has this long to end its workers.
_GRACE_SECONDS = 30


class Cost(NamedTuple):
    """The memory is that of the largest process. `stopped` says that it did not end by itself."""

    wall: float
    cpu: float
    megabytes: float
    status: int
    stopped: bool = False


def cost_of(
    command: Sequence[object],
    environment: Mapping[str, str] | None = None,
    output: Path = Path(os.devnull),
    patience: float | None = None,
) -> Cost:
    started = time.monotonic()
    with output.open("wb") as sink:
        process = subprocess.Popen([*map(str, command)], stdout=sink, stderr=sink, env=environment)
    signals = ((0, signal.SIGTERM), (_GRACE_SECONDS, signal.SIGKILL))
    timers = [
        threading.Timer(patience + delay, os.kill, (process.pid, number))
        for delay, number in signals
        if patience
    ]
    for timer in timers:
        timer.start()
    try:
        _, status, usage = os.wait4(process.pid, 0)
    finally:
        for timer in timers:
            timer.cancel()
    process.returncode = os.waitstatus_to_exitcode(status)
    wall, cpu = time.monotonic() - started, usage.ru_utime + usage.ru_stime
    stopped = bool(patience and wall >= patience)
    return Cost(wall, cpu, usage.ru_maxrss / 1024, process.returncode, stopped)


def suite_of(spec: Path, generate: bool) -> Suite:
    return Suite(Workspace(Settings(spec=spec, generate=generate)).subject)


def cube_test(suite: Suite) -> SpecTest:
    return next(t for t in suite.tests if "CUBE" in t.id and "Reset" in t.source.text)


def aslref_command(aslref: Path, suite: Suite, test: SpecTest, scratch: Path) -> list[object]:
    """As upstream runs a test: in one file with the spec, under strict type checking."""
    generated = Validators(suite.subject, [test.source]).sources([test.source])
    path = scratch / "whole.asl"
    sources = (*suite.subject.sources, *generated, test.source)
    path.write_text("\n".join(source.text for source in sources), encoding="utf-8")
    return [aslref, "--type-check-strict", path]


def deepen_stack() -> None:
    """ASLRef needs a deep stack for this specification."""
    resource.setrlimit(resource.RLIMIT_STACK, (resource.getrlimit(resource.RLIMIT_STACK)[1],) * 2)
