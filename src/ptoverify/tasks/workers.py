"""Worker processes. A task's time is enforced by killing its worker, since a solver may not stop.

Time is CPU time, so that a busy machine gives the same results as an idle one.
Workers are forked, so they share what the parent has loaded, and tasks are sent as positions.
"""

from __future__ import annotations

import multiprocessing
import os
import signal
import sys
import threading
import time
import traceback
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from multiprocessing.connection import Connection, wait
from typing import Any, Generic, Literal, TypeVar

from ptoverify.asl.errors import InputError

T = TypeVar("T")
R = TypeVar("R")
# An interruption is lost if it lands in a finaliser, so it is repeated this many seconds later.
_AGAIN = 0.2
# A worker that gets no CPU is given up after this many times its budget on the clock.
_PATIENCE = 10
Work = Callable[[T, Callable[[R], None]], R]


@dataclass
class Finished(Generic[T, R]):
    """`value` is the result, or else the last interim one. `detail` explains a crash."""

    task: T
    status: Literal["done", "timeout", "crashed"]
    value: R | None
    seconds: float
    detail: str = ""


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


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


class _Worker:
    def __init__(self, tasks: Sequence[Any], work: Work[Any, Any], timeout: float) -> None:
        context = multiprocessing.get_context("fork")
        self.pipe, theirs = context.Pipe()
        self.process = context.Process(
            target=_serve, args=(theirs, tasks, work, timeout, os.getpid()), daemon=True
        )
        self.process.start()
        theirs.close()
        self.position, self.started = 0, 0.0
        self.interim: Any = None

    def begin(self, position: int) -> None:
        self.position, self.started, self.interim = position, time.monotonic(), None
        self.pipe.send(position)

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

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    signal.signal(signal.SIGPROF, signal.SIG_DFL)
    sys.unraisablehook = lambda _: None
    threading.Thread(target=leave_with_parent, daemon=True).start()
    try:
        while True:
            task = tasks[pipe.recv()]
            # The system kills the process when this runs out, whatever it is doing.
            signal.setitimer(signal.ITIMER_PROF, min(max(timeout, 0.001), 1e8))
            try:
                value = work(task, lambda value: pipe.send(("interim", value)))
                signal.setitimer(signal.ITIMER_PROF, 0)
                pipe.send(("done", value))
            except InputError as error:
                pipe.send(("refused", str(error)))
            except Exception as error:
                place = traceback.extract_tb(error.__traceback__)[-1]
                where = f"{os.path.basename(place.filename)}:{place.lineno}"
                trace = traceback.format_exc() if os.environ.get("PTOVERIFY_DEBUG") else ""
                pipe.send(("crashed", f"ptoverify failed at {where}: {error!r}{trace}"))
    except (EOFError, OSError):
        os._exit(1)


def run_tasks(
    tasks: Sequence[T], work: Work[T, R], jobs: int, timeout: float
) -> Iterator[Finished[T, R]]:
    """Runs `work(task, report_interim)` for each task, and yields each as it ends.

    An InputError in a worker is raised here. No worker outlives the iteration.
    """
    waiting = deque(range(len(tasks)))
    busy: list[_Worker] = []
    idle: list[_Worker] = []
    try:
        while waiting or busy:
            while waiting and len(busy) < jobs:
                busy.append(idle.pop() if idle else _Worker(tasks, work, timeout))
                try:
                    busy[-1].begin(waiting[0])
                    waiting.popleft()
                except OSError:
                    busy.pop().kill()
            soonest = min((worker.started for worker in busy), default=0) + _PATIENCE * timeout
            wait([worker.pipe for worker in busy], min(max(soonest - time.monotonic(), 0), 60))
            for worker in list(busy):
                if finished := _collect(worker, tasks[worker.position], timeout):
                    busy.remove(worker)
                    if finished.status == "done":
                        idle.append(worker)
                    else:
                        worker.kill()
                    yield finished
    finally:
        for worker in busy + idle:
            worker.kill()


def _collect(worker: _Worker, task: T, timeout: float) -> Finished[T, Any] | None:
    seconds = time.monotonic() - worker.started
    try:
        while worker.pipe.poll():
            kind, value = worker.pipe.recv()
            if kind == "refused":
                raise InputError(value)
            if kind == "done":
                return Finished(task, "done", value, seconds)
            if kind == "crashed":
                return Finished(task, "crashed", worker.interim, seconds, value)
            worker.interim = value
    except (EOFError, OSError):
        worker.process.join(5)
        if worker.process.exitcode == -signal.SIGPROF:
            return Finished(task, "timeout", worker.interim, seconds)
        detail = f"the worker process died (exit status {worker.process.exitcode})"
        return Finished(task, "crashed", worker.interim, seconds, detail)
    stuck = seconds >= _PATIENCE * timeout
    return Finished(task, "timeout", worker.interim, seconds) if stuck else None
