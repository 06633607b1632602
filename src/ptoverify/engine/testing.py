"""Counterexamples by execution, for a proof that the solver does not settle."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from ptoverify.asl.declarations import Function
from ptoverify.asl.errors import LimitError
from ptoverify.encode.events import Place
from ptoverify.encode.plan import Plan
from ptoverify.engine.nearby import failing_alike, meeting_assumptions
from ptoverify.engine.obligation import Open
from ptoverify.engine.runs import witness_of
from ptoverify.engine.search import Case, Pass, Search
from ptoverify.engine.seeds import watcher_of
from ptoverify.engine.steering import Point, Steering, Trail, Walk, can_watch, fewest
from ptoverify.results import Witness
from ptoverify.smt import effort
from ptoverify.smt.effort import Budget, ExhaustedError
from ptoverify.smt.rewrite import Model

_ENTRY_EFFORT = 40


def look_near(case: Case, model: Model, bodies: Plan, budget: Budget) -> None:
    """A failure that facts allow may not be real, and yet be near one that is.

    `bodies` is a plan with no contracts.
    """
    search, entry = case.search, case.search.obligation.entry
    if not can_watch(entry):
        return
    walk = Walk(watcher_of(entry), budget, search.solver.seed)
    start = walk.watcher.point(witness_of(model, entry, ()))
    if walk.run(start).is_discarded:
        with suppress(ExhaustedError, MemoryError):
            if mended := meeting_assumptions(case, model, bodies, budget.part(2 / 3)):
                start = walk.watcher.point(witness_of(mended, entry, ()))
    _keep_first_failure(search, walk, walk.near(start))


def look_behind_contracts(search: Search, hint: Open, bodies: Plan, budget: Budget) -> None:
    """Asks the solver for a failure like the hint's on the real bodies, which takes longer."""
    entry = search.obligation.entry
    for case in search.cases(bodies, budget, Pass()):
        with suppress(ExhaustedError, LimitError):
            if model := failing_alike(case, hint, budget):
                search.keep(case.execute(model))
                if not search.found and can_watch(entry):
                    walk = Walk(watcher_of(entry), budget, search.solver.seed)
                    start = walk.watcher.point(witness_of(model, entry, ()))
                    _keep_first_failure(search, walk, walk.near(start))
        if search.found:
            return


def look_at_random(search: Search, budget: Budget) -> None:
    """Steers a run past the assumptions, and walks on from there."""
    entry = search.obligation.entry
    if not can_watch(entry):
        return
    walk = Walk(watcher_of(entry), budget, search.solver.seed)
    for attempt in Steering([walk.watcher], budget).attempts([{}]):
        if attempt.trails[0].ended and not attempt.trails[0].is_discarded:
            _keep_first_failure(search, walk, walk.onward(attempt.point))
            return


def failing_around(entry: Function, start: Witness, budget: Budget, seed: int) -> Iterator[Witness]:
    """Runs that seem to fail, on a walk from one that meets the assumptions. None is confirmed."""
    if not can_watch(entry):
        return
    walk = Walk(watcher_of(entry), budget, seed)
    for point, trail in walk.onward(walk.watcher.point(start)):
        if trail.failure and not trail.is_discarded:
            yield walk.watcher.witness(point)


def _keep_first_failure(search: Search, walk: Walk, runs: Iterator[tuple[Point, Trail]]) -> None:
    """A trail is only a guess, so one that fails is executed again in the ordinary way."""

    def place_of(point: Point) -> Place | None:
        effort.charge(_ENTRY_EFFORT * len(point))
        try:
            return search.execute(walk.watcher.witness(point)).place
        except LimitError:
            return None

    def fails_at(place: Place, point: Point) -> bool:
        return place_of(point) == place

    for point, trail in runs:
        if trail.failure and not trail.is_discarded and (place := place_of(point)):
            point = fewest(point, partial(fails_at, place), Budget(search.shrinking))
            search.keep(search.execute(walk.watcher.witness(point)))
            return
