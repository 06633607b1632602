"""Some runs that meet a proof's assumptions, as the solver finds them."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from functools import partial
from itertools import islice

from ptoverify.encode.entry import encode
from ptoverify.encode.events import Event, Place, Role, arrives, every
from ptoverify.engine.harness import Harness
from ptoverify.engine.runs import witness_of
from ptoverify.results import Witness
from ptoverify.smt.effort import Budget, ExhaustedError
from ptoverify.smt.solver import Solver
from ptoverify.smt.terms import and_

_MOST_CASES = 8


def reaching_runs(harness: Harness, seed: int, allowed: int) -> Iterator[Witness]:
    """For each case of the proof, a run to its end and to each cover. None has been executed."""
    solver, budget = Solver(seed), Budget(allowed)
    covers = {span for span in harness.targets if span.text.startswith("Cover")}
    wanted = {harness.function.span, *covers}
    for encoding in islice(encode(harness.function, harness.plan()), _MOST_CASES):
        reached = (event.place for event in every(encoding.events) if event.role is Role.REACH)
        for place in dict.fromkeys(place for place in reached if place.span in wanted):
            goal = and_(encoding.hypothesis, arrives(encoding.events, partial(_reaches, place)))
            with contextlib.suppress(ExhaustedError):
                if model := solver.decide(goal, budget.part(most=allowed // 3)):
                    yield witness_of(model, harness.function, encoding.choices)


def _reaches(place: Place, event: Event) -> bool:
    return event.role is Role.REACH and event.place == place
