"""Worker processes. A task's time is enforced by killing its worker, since a solver may not stop.

Time is CPU time, so that a busy machine gives the same results as an idle one.
Workers are forked, so they share what the parent has loaded, and tasks are sent as positions.
"""

from __future__ import annotations

import math
import multiprocessing
import os
import resource
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any, Generic, Literal, TypeVar

from ptoverify.asl.errors import InputError

T = TypeVar("T")
R = TypeVar("R")
# An interruption is lost if it lands in a finaliser, so it is repeated this many seconds later.
_AGAIN = 0.2
# A worker that gets no CPU is given up after this many times its budget on the clock.
PATIENCE = 10
# A worker that has grown past this many kilobytes is replaced, since the memory never comes back.
_LARGEST = 900_000
# Z3 exits with this status where it cannot raise for want of memory; the system kills outright.
_OUT_OF_MEMORY = (101, -signal.SIGKILL)
_INTERRUPTS = (signal.SIGINT, signal.SIGTERM)
# Where control groups of version 2 and 1 have the CPU quota and its period.
_GROUP = Path("/sys/fs/cgroup")
_QUOTAS = (
    [_GROUP / "cpu.max"],
    [_GROUP / "cpu/cpu.cfs_quota_us", _GROUP / "cpu/cpu.cfs_period_us"],
)
# Takes a task, the message that it was started with, and where to report an interim result.
Work = Callable[[T, Any, Callable[[R], None]], R]


@dataclass
class Finished(Generic[T, R]):
    """`value` is the result, or else the last interim one. `detail` explains a crash."""

    task: T
    status: Literal["done", "timeout", "memory", "crashed"]
    value: R | None
    seconds: float
    detail: str = ""

    @property
    def why_stopped(self) -> str:
        return "the memory ran out" if self.status == "memory" else "the time ran out"


def available_cores() -> int:
    """The CPUs that this process may use: those it may run on, within its control group's quota."""
    count = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    for files in _QUOTAS:
        with suppress(OSError, ValueError):
            quota, period = map(int, " ".join(path.read_text() for path in files).split())
            if quota > 0:
                return min(count or 1, math.ceil(quota / period))
    return count or 1


_retiring = False


def retire() -> None:
    """Has this worker replaced after its task, as one that ran out of memory must be."""
    global _retiring
    _retiring = True


class _OverrunError(BaseException):
    """The time of a `time_limit` is up. No ordinary handler catches it on its way there."""


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    """Interrupts Python code in a worker, keeping what it has done. Raises TimeoutError."""

    def interrupt(*_: object) -> None:
        raise _OverrunError

    started, outer_left = time.process_time(), signal.getitimer(signal.ITIMER_VIRTUAL)[0]
    if 0 < outer_left <= seconds:
        yield
        return
    outer = signal.signal(signal.SIGVTALRM, interrupt)
    try:
        try:
            signal.setitimer(signal.ITIMER_VIRTUAL, max(seconds, 0.001), _AGAIN)
            yield
        finally:
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    except _OverrunError:
        raise TimeoutError from None
    finally:
        signal.signal(signal.SIGVTALRM, outer)
        if outer_left:
            signal.setitimer(
                signal.ITIMER_VIRTUAL,
                max(outer_left - (time.process_time() - started), 0.001),
                _AGAIN,
            )


class Worker:
    def __init__(self, tasks: Sequence[Any], work: Work[Any, Any], timeout: float) -> None:
        context = multiprocessing.get_context("fork")
        self.pipe, theirs = context.Pipe()
        self.process = context.Process(
            target=_serve, args=(theirs, tasks, work, timeout, os.getpid()), daemon=True
        )
        # An interrupt waits until the worker has set itself to ignore it.
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, _INTERRUPTS)
        try:
            self.process.start()
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)
        theirs.close()
        self.position, self.started = 0, 0.0
        self.interim: Any = None
        self.reusable = False

    def begin(self, position: int, message: object) -> None:
        self.position, self.started, self.interim = position, time.monotonic(), None
        self.reusable = False
        self.pipe.send((position, message))

    def kill(self) -> None:
        self.process.kill()
        self.process.join()
        self.pipe.close()


def _serve(
    pipe: Connection, tasks: Sequence[Any], work: Work[Any, Any], timeout: float, parent: int
) -> None:
    def leave_with_parent() -> None:
        while os.getppid() == parent:
            time.sleep(0.2)
        os._exit(1)

    global _retiring
    _retiring = False
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    signal.signal(signal.SIGPROF, signal.SIG_DFL)
    signal.pthread_sigmask(signal.SIG_UNBLOCK, _INTERRUPTS)
    sys.unraisablehook = lambda _: None
    threading.Thread(target=leave_with_parent, daemon=True).start()
    try:
        while True:
            position, message = pipe.recv()
            # The system kills the process when this runs out, whatever it is doing.
            signal.setitimer(signal.ITIMER_PROF, min(max(timeout, 0.001), 1e8))
            try:
                value = work(tasks[position], message, lambda value: pipe.send(("interim", value)))
                signal.setitimer(signal.ITIMER_PROF, 0)
                grown = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss > _LARGEST
                pipe.send(("last" if grown or _retiring else "done", value))
            except MemoryError:
                os._exit(_OUT_OF_MEMORY[0])
            except InputError as error:
                pipe.send(("refused", str(error)))
            except Exception as error:
                place = traceback.extract_tb(error.__traceback__)[-1]
                where = f"{os.path.basename(place.filename)}:{place.lineno}"
                trace = traceback.format_exc() if os.environ.get("PTOVERIFY_DEBUG") else ""
                pipe.send(("crashed", f"ptoverify failed at {where}: {error!r}{trace}"))
    except (EOFError, OSError):
        os._exit(1)


def collect(worker: Worker, task: T, timeout: float) -> Finished[T, Any] | None:
    seconds = time.monotonic() - worker.started
    try:
        while worker.pipe.poll():
            kind, value = worker.pipe.recv()
            if kind == "refused":
                raise InputError(value)
            if kind in ("done", "last"):
                worker.reusable = kind == "done"
                return Finished(task, "done", value, seconds)
            if kind == "crashed":
                return Finished(task, "crashed", worker.interim, seconds, value)
            worker.interim = value
    except (EOFError, OSError):
        worker.process.join(5)
        if worker.process.exitcode == -signal.SIGPROF:
            return Finished(task, "timeout", worker.interim, seconds)
        if worker.process.exitcode in _OUT_OF_MEMORY:
            return Finished(task, "memory", worker.interim, seconds)
        detail = f"the worker process died (exit status {worker.process.exitcode})"
        return Finished(task, "crashed", worker.interim, seconds, detail)
    stuck = seconds >= PATIENCE * timeout
    return Finished(task, "timeout", worker.interim, seconds) if stuck else None
