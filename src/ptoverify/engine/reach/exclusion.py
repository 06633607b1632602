"""Proofs that no program fails at a place: every chain of calls from the step to it passes through
a function in which it cannot fail."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cache

from ptoverify.asl import ir
from ptoverify.asl.declarations import Function
from ptoverify.asl.graph import callees, closure, component, effects, reachable
from ptoverify.asl.source import Span
from ptoverify.encode.entry import Encoding, each_case, encode_case
from ptoverify.encode.events import Event, Role, ends_run, first_met
from ptoverify.engine.reach.induction import is_small, state_fact
from ptoverify.engine.reach.places import places_of
from ptoverify.engine.reach.slices import plan_opening, sliced
from ptoverify.engine.reach.system import System
from ptoverify.smt.effort import Budget, ExhaustedError, units
from ptoverify.smt.solver import Solver

# The statements that are opened beside the way to the places, in each try at one function, and
# the share of the effort that it may take.
_TRIES = ((250, 1 / 2), (2500, 1 / 4))
_FIRST_ROUND = units(0.1)


@dataclass
class Excluded:
    """The functions that rule a place out, and the invariants that they were given."""

    guards: list[Function]
    invariants: list[Function]


class Exclusion:
    """The `invariants` are proved. Those that are steady hold at every call, and the others only
    between two words. Calls are sliced away only if the machine's frames are proved: `framed`."""

    def __init__(
        self, system: System, invariants: Mapping[Function, bool], seed: int, framed: bool
    ) -> None:
        self.system, self.invariants, self.seed = system, invariants, seed
        self.callers: dict[Function, list[Function]] = defaultdict(list)
        for function in system.functions:
            for callee in callees(function):
                self.callers[callee].append(function)
        # A start that chooses has runs that no execution has shown to be safe.
        self.starting = set() if system.has_one_start else set(reachable(system.start.calls))
        self.opens_all = is_small(system) or not framed
        self.places_of = cache(places_of)
        self._size = cache(lambda function: len(reachable([function])))

    def of(self, owner: Function, places: Collection[Span], budget: Budget) -> dict[Span, Excluded]:
        """Those of a function's own places that it proves unreachable."""
        return {} if owner in self.starting else _Climb(self, owner, places, budget).run()

    def is_near_step(self, function: Function) -> bool:
        """Whether it calls most of a large machine, so that its callers add little to it."""
        return not self.opens_all and 2 * self._size(function) > len(self.system.functions)


class _Climb:
    """From a function up through its callers, until each place is ruled out or open in the step."""

    def __init__(
        self, exclusion: Exclusion, owner: Function, places: Collection[Span], budget: Budget
    ) -> None:
        self.exclusion, self.owner, self.budget = exclusion, owner, budget
        self.solver = Solver(exclusion.seed, _FIRST_ROUND)
        self.above = set(closure([owner], exclusion.callers.__getitem__))
        self.hopeful = {place: Excluded([], []) for place in places}
        self._asked: dict[Function, set[Span]] = defaultdict(set)

    def run(self) -> dict[Span, Excluded]:
        self._visit(self.owner, list(self.hopeful))
        return self.hopeful

    def _visit(self, function: Function, places: list[Span]) -> None:
        """Afterwards, each place that is still hopeful is ruled out on every way up from here, or
        will be by a visit that is under way. To rule it out in the step covers all ways."""
        exclusion, step = self.exclusion, self.exclusion.system.step
        left = [p for p in places if p in self.hopeful and p not in self._asked[function]]
        self._asked[function].update(left)
        tries = _TRIES[:1] if exclusion.opens_all else _TRIES
        for room, share in tries:
            if left and self.budget.left:
                budget = self.budget.part(1 if function is step else share)
                closed, needed = self._closed_in(function, left, room, budget)
                for excluded in map(self.hopeful.__getitem__, closed):
                    excluded.guards.append(function)
                    excluded.invariants += [i for i in needed if i not in excluded.invariants]
                left = [place for place in left if place not in closed]
        if function is step:
            # Any call of the step by itself was inside the encoding of the outermost one.
            self.hopeful = {p: excluded for p, excluded in self.hopeful.items() if p not in left}
        elif left:
            callers = [step] if exclusion.is_near_step(function) else exclusion.callers[function]
            for caller in callers:
                self._visit(caller, left)

    def _closed_in(
        self, entry: Function, places: Collection[Span], room: int, budget: Budget
    ) -> tuple[set[Span], list[Function]]:
        """The places at which no call of the entry fails, and the invariants that this needed."""
        exclusion, reads = self.exclusion, effects(entry).reads
        outermost = entry is exclusion.system.step
        if component(entry).limited and not outermost:
            return set(), []
        given = [
            invariant
            for invariant, steady in exclusion.invariants.items()
            if outermost or (steady and not reads.isdisjoint(effects(invariant).reads))
        ]

        def matters(statement: ir.Stmt) -> bool:
            return not exclusion.places_of(statement).keys().isdisjoint(places)

        way = closure([entry], lambda f: [c for c in callees(f) if c in self.above])
        opened = reachable([entry]) if exclusion.opens_all else sliced(way[::-1], matters, room)
        plan, facts = plan_opening({*opened, *reachable(given)}), [*map(state_fact, given)]
        closed, needed = set(places), dict[Function, None]()
        with suppress(ExhaustedError, MemoryError, RecursionError):
            for case in each_case(plan, lambda e: encode_case(e, entry, facts), budget):
                closed = _closed(case, closed, self.solver, budget)
                if not closed:
                    break
                needed |= dict.fromkeys(fact.function for fact in case.needed())
            return closed, list(needed)
        return set(), []


def _closed(case: Encoding, places: set[Span], solver: Solver, budget: Budget) -> set[Span]:
    """Empty unless the encoding follows every run to its end."""

    def meeting(asked: Collection[Span], gaps: bool) -> Event | None:
        def wanted(event: Event) -> bool:
            if event.role is Role.FAIL:
                return event.place.span in asked
            return gaps and event.role in (Role.CUT, Role.DOUBT)

        model = solver.decide(case.goal(wanted, ends_run, lemmas=False), budget)
        met = first_met(case.events, wanted, model.value) if model else None
        assert (met is None) == (model is None)
        return met.event if met else None

    if meeting((), gaps=True):
        return set()
    closed = set()
    for place in sorted(places, key=lambda span: (span.start, span.end)):
        with suppress(ExhaustedError):
            if meeting([place], gaps=False) is None:
                closed.add(place)
    return closed
