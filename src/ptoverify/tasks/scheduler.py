"""The one scheduler: it starts each task in a worker once the tasks that it needs have ended."""

from __future__ import annotations

import heapq
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from multiprocessing.connection import wait
from typing import Any, TypeVar

from ptoverify.tasks.workers import PATIENCE, Finished, Worker, collect

T = TypeVar("T")
R = TypeVar("R")
M = TypeVar("M")


def run_tasks(
    tasks: Sequence[T], work: Callable[[T, Callable[[R], None]], R], jobs: int, timeout: float
) -> Iterator[Finished[T, R]]:
    """Runs `work(task, report_interim)` for tasks that need nothing of one another."""
    return schedule(
        tasks, lambda _: (), lambda _: True, lambda task, _, tell: work(task, tell), jobs, timeout
    )


def schedule(
    tasks: Sequence[T],
    needs: Callable[[int], Iterable[int]],
    start: Callable[[T], M | None],
    work: Callable[[T, M, Callable[[R], None]], R],
    jobs: int,
    timeout: float,
    eager: bool = False,
) -> Iterator[Finished[T, R]]:
    """Yields each task as it ends. Of the tasks that are ready, the earliest starts first.

    `needs` has the positions of the tasks that one must wait for, and no cycle. `start` runs here,
    after those have been yielded. It gives the plain data that the worker needs to know of them;
    or None if it has settled the task itself, say from the cache. With `eager` it does not wait
    for a free worker, so that a slow task holds up no cached one.

    An InputError in a worker is raised here. No worker outlives the iteration.
    """
    order = _Order(len(tasks), needs)
    busy: list[Worker] = []
    idle: list[Worker] = []
    # The tasks that `start` has seen and that wait for a worker, with their messages.
    queued: list[tuple[int, M]] = []

    def start_next() -> None:
        position = heapq.heappop(order.ready)
        if (message := start(tasks[position])) is None:
            order.end(position)
        else:
            heapq.heappush(queued, (position, message))

    def begin(position: int, message: M) -> None:
        while True:
            busy.append(idle.pop() if idle else Worker(tasks, work, timeout))
            try:
                return busy[-1].begin(position, message)
            except OSError:
                busy.pop().kill()

    try:
        while order.ready or queued or busy:
            while (order.ready or queued) and len(busy) < jobs:
                if queued and not (order.ready and order.ready[0] < queued[0][0]):
                    begin(*heapq.heappop(queued))
                else:
                    start_next()
            if eager and order.ready:
                start_next()
            elif busy:
                soonest = min(worker.started for worker in busy) + PATIENCE * timeout
                wait([worker.pipe for worker in busy], min(max(soonest - time.monotonic(), 0), 60))
            for worker in list(busy):
                finished: Finished[T, Any] | None = collect(worker, tasks[worker.position], timeout)
                if finished:
                    busy.remove(worker)
                    if worker.reusable:
                        idle.append(worker)
                    else:
                        worker.kill()
                    yield finished
                    order.end(worker.position)
        assert not any(order.waiting), "the tasks wait for one another"
    finally:
        for worker in busy + idle:
            worker.kill()


class _Order:
    def __init__(self, count: int, needs: Callable[[int], Iterable[int]]) -> None:
        self.waiting = [0] * count
        self._needed_by: dict[int, list[int]] = defaultdict(list)
        for position in range(count):
            for other in set(needs(position)):
                self.waiting[position] += 1
                self._needed_by[other].append(position)
        self.ready = [position for position in range(count) if not self.waiting[position]]

    def end(self, position: int) -> None:
        for other in self._needed_by.pop(position, ()):
            self.waiting[other] -= 1
            if not self.waiting[other]:
                heapq.heappush(self.ready, other)
