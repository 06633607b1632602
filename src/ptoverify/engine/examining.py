"""One function alone: where can a call of it fail, and what else is there to say of it?"""

from __future__ import annotations

import contextlib
from collections import deque
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import product

from ptoverify.asl import ir, types
from ptoverify.asl.declarations import Function
from ptoverify.asl.errors import LimitError
from ptoverify.asl.graph import callees, closure, effects
from ptoverify.encode.events import Cause, Event, Place, Role, arrives, every
from ptoverify.encode.plan import Fact, Kind, Plan
from ptoverify.engine.behaviour import Behaviour, record
from ptoverify.engine.obligation import Obligation, Open
from ptoverify.engine.runs import MisfitError, Run, Runner
from ptoverify.engine.search import Case, Pass, Search
from ptoverify.engine.seeds import failing_runs, lifted, through_call
from ptoverify.execute.machine import Machine
from ptoverify.results import Witness
from ptoverify.smt.arithmetic import ZERO, less
from ptoverify.smt.effort import Budget, ExhaustedError, units
from ptoverify.smt.solver import Solver
from ptoverify.smt.terms import Term, and_

# Loops of up to so many unknown or known iterations are unrolled, and longer ones summarised.
UNROLL, LONGEST_LOOP = 16, 300
MOST_STEPS = 1_500_000
# How far loops are unrolled to find a real run where a summary leaves a place open.
_HUNTS = (1, 2, 8)
_FIRST_ROUND, _FIRST_QUESTION, _SHRINKING = units(0.15), units(0.3), units(0.05)
# An encoding that took less than this is asked about all at once; others start with so many places.
_SMALL, _FIRST_GROUP = units(0.03), 4
# A function that is seen to fail has its verdict. It gets this much more for its other places, and
# again after each of its own that is found.
_AFTER_FAILURE = units(0.7)
# Execution that has found a first failure gets this much to find others.
_FURTHER_STEERING = units(0.15)
# The causes that opening the bodies behind the facts may remove.
_OF_FACTS = (Cause.WEAK_FACT, Cause.PRECONDITION)


@dataclass
class Task:
    """Each of the `stages` has the facts to put in place of bodies; the later ones open more."""

    obligation: Obligation
    stages: Sequence[Mapping[Function, Fact]]
    # Its callees, each with a run in which it fails.
    seeds: Sequence[tuple[Function, Witness]] = ()
    # The places that a callee's own examination had no time for.
    hard: Collection[Place] = ()
    # For each callee that it may be able to guard, the places to rule out. None of them lies behind
    # a fact of the last stage.
    wanted: Sequence[Collection[Place]] = ()


@dataclass
class Coverage:
    """What one stage shows: no run fails at an asked place, unless that is `open`, has a witness,
    or lies behind a call that is `passed_over`."""

    open: dict[Place, Open]
    passed_over: list[Function]
    contracts: list[str]
    opened: list[Function]


@dataclass
class Findings:
    """Without any `coverage`, nothing is proved, for the reason in `gap`."""

    witnesses: dict[Place, Witness] = field(default_factory=dict)
    coverage: list[Coverage] = field(default_factory=list)
    gap: Open | None = None
    # The assumptions about the state that any of it depends on.
    needed: list[Fact] = field(default_factory=list)
    # Bounds on an integer result.
    result: tuple[int | None, int | None] = (None, None)
    # The effort of encoding it in the first stage.
    cost: int = 0
    # With the places that its failures stand for, in order.
    behaviour: tuple[Behaviour, list[Place]] | None = None


class Examination:
    """The `machine` counts its steps. `interim` is told of each new witness."""

    def __init__(
        self,
        task: Task,
        machine: Machine,
        allowed: int,
        seed: int,
        interim: Callable[[Findings], None],
    ) -> None:
        self.task, self.entry, self.interim = task, task.obligation.entry, interim
        self.total, self.budget = Budget(allowed), Budget(allowed)
        self.findings = Findings()
        self.seeds = [lifted(self.entry, callee, run) for callee, run in task.seeds]
        self.steered = self.guarding = False
        self.solver = Solver(seed, _FIRST_ROUND)
        runner = Runner(self.entry, machine=machine)
        self.search = Search(task.obligation, runner, self.solver, _SHRINKING, self._on_found)

    def run(self) -> Findings:
        for run in (Witness(), *self.seeds):
            self._try(run)
        for number, facts in enumerate(self.task.stages):
            if number and not self._worth_opening():
                break
            self._stage(Plan(UNROLL, LONGEST_LOOP, in_place_of=facts.get), number)
        if self.findings.witnesses and self.total.left and self._still_wanted():
            self._guard()
        return self.findings

    def _try(self, witness: Witness) -> None:
        with contextlib.suppress(LimitError, MisfitError):
            self.search.keep(self.search.execute(witness))

    def _on_found(self, run: Run) -> None:
        assert run.place is not None
        if not self.guarding and (not self.findings.witnesses or self._is_own(run.place)):
            self.budget = self.total.part(most=_AFTER_FAILURE)
        self.findings.witnesses[run.place] = run.witness
        self.interim(self.findings)

    def _is_own(self, place: Place) -> bool:
        source, start, end = self.entry.span
        return place.span.source is source and start <= place.span.start < end

    def _worth_opening(self) -> bool:
        """Whether looking behind the facts may change the verdict, or close a place."""
        last = self.findings.coverage[-1] if self.findings.coverage else None
        if last is None or any(goal.cause in _OF_FACTS for goal in last.open.values()):
            return self.budget.left > 0
        return bool(last.passed_over) and not self.findings.witnesses and self.budget.left > 0

    def _still_wanted(self) -> set[Place]:
        found = self.findings.witnesses.keys()
        left = {place for group in self.task.wanted if found.isdisjoint(group) for place in group}
        for coverage in self.findings.coverage:
            if all(callee in self.task.stages[-1] for callee in coverage.passed_over):
                left &= coverage.open.keys()
        return left

    def _guard(self) -> None:
        """Gives the effort that a failure has saved to the wanted places, and what they rest on."""
        self.guarding, self.budget = True, self.total
        plan, done = self._fitted(Plan(UNROLL, LONGEST_LOOP, in_place_of=self.task.stages[-1].get))
        holds = self._reasoning_holds(done)
        if any(goal.cause is Cause.INFERENCE for goal in done.open):
            done = self._encoded(replace(plan, counters=False), self.budget)
            holds = self._reasoning_holds(done)
        if holds:
            for case in done.cases:
                self._by_halves(case, lambda place: place in self._still_wanted())
        self._account(done)

    def _reasoning_holds(self, done: Pass) -> bool:
        """Asks about the places that are no failures. While one is open, a pass proves nothing."""
        if done.stopped:
            return False
        for case in done.cases:
            steps = {place for place in case.unanswered if case.role(place) is not Role.FAIL}
            self._by_halves(case, steps.__contains__)
            if any(goal.place in steps for goal in case.open):
                return False
        return True

    def _fitted(self, plan: Plan) -> tuple[Plan, Pass]:
        """The encodings of the plan; or if those are too large, of one that unrolls no loop."""
        loops = self._opens_a_loop(plan)
        done = self._encoded(plan, self.total.part(0.35 if loops else 0.8))
        if done.stopped and loops:
            if any(isinstance(what, ir.Loop) for what in self.search.profile):
                plan = replace(plan, unroll=1, summarise_above=1)
            done = self._encoded(plan, self.total.part(0.7))
        return plan, done

    def _stage(self, plan: Plan, number: int) -> None:
        findings = self.findings
        plan, done = self._fitted(plan)
        if number == 0:
            findings.cost = self.search.profile[self.entry]
        self._lift_seeds(done)
        for case in done.cases:
            self._in_order(case, [p for p in case.unanswered if p not in self.task.hard], 1 / 4)
        self._steer(done)
        for case in done.cases:
            self._together(case)
        if any(goal.cause is Cause.INFERENCE for goal in done.open):
            done = self._encoded(replace(plan, counters=False), self.budget)
        causes = {goal.cause for goal in done.open}
        too_weak = Cause.WEAK_FACT in causes and not findings.witnesses
        if Cause.PRECONDITION in causes or (too_weak and number + 1 < len(self.task.stages)):
            # Only the bodies can give a verdict, so the effort is kept for a stage that has them.
            self._account(done)
            return
        if any(hidden.loop for hidden in done.hidden):
            self._hunt(plan, done)
        for case in done.cases:
            self._by_halves(case)
        self._account(done)

    def _opens_a_loop(self, plan: Plan) -> bool:
        def opened(caller: Function) -> list[Function]:
            return [callee for callee in callees(caller) if not plan.in_place_of(callee)]

        bodies = (function.body for function in closure([self.entry], opened))
        return any(isinstance(statement, ir.Loop) for body in bodies for statement in body.flat)

    def _lift_seeds(self, done: Pass) -> None:
        """Until it is seen to fail, looks for ways to the calls at which hidden callees fail."""
        budget = self.budget.part(1 / 2)
        for case, (callee, run) in product(done.cases, self.task.seeds):
            if not self.findings.witnesses and budget.left:
                if found := through_call(case, callee, run, budget.part(most=2 * _FIRST_QUESTION)):
                    self._try(found)

    def _steer(self, done: Pass) -> None:
        """Once the solver has had its short tries, execution looks for a first failure."""
        if self.steered or self.findings.witnesses:
            return
        if done.open or any(fact.may_fail for fact in done.used):
            self.steered, budget = True, self.budget.part(1 / 3)
            for run in failing_runs(self.entry, self.seeds, self.search.found, budget):
                self._try(run)
                if self.findings.witnesses:
                    budget.limit(_FURTHER_STEERING)
            if self.findings.witnesses:
                self.budget = self.total.part(most=_AFTER_FAILURE)

    def _encoded(self, plan: Plan, budget: Budget) -> Pass:
        done = Pass()
        list(self.search.cases(plan, budget, done))
        return done

    def _hunt(self, plan: Plan, done: Pass) -> None:
        """Looks for real runs with few iterations, at the places that a summary left open."""
        for depth in _HUNTS:
            wanted = {goal.place for goal in done.open if goal.cause is not Cause.EFFORT}
            if not self.findings.witnesses and depth == _HUNTS[0]:
                wanted |= {goal.place for goal in done.open}
            if not wanted or not self.budget.left:
                return
            exact = replace(plan, unroll=depth, summarise_above=None)
            for case in self._encoded(exact, self.budget.part(1 / 3)).cases:
                failing = [p for p in case.unanswered if case.role(p) is Role.FAIL]
                self._in_order(case, [place for place in failing if place in wanted], 1 / 3)

    def _ask(self, case: Case, places: list[Place], most: int) -> bool:
        return case.ask(places, self.budget.part(most=most))

    def _in_order(self, case: Case, places: list[Place], share: float) -> None:
        """Gives each place a short try, in the order of the run, for a share of the budget.

        The goal for an early place leaves out all that follows, so groups start small where the
        encoding is large. They grow while they are easy, and one that is too hard is halved.
        """
        part = self.budget.part(share)
        size = len(places) if self.findings.cost < _SMALL else _FIRST_GROUP
        while (places := _unanswered(case, places)) and part.left and self.budget.left:
            group, before = places[:size], self.budget
            if self._ask(case, group, min(_FIRST_QUESTION, part.left)):
                if not _unanswered(case, group):
                    size *= 2
            elif len(group) > 1:
                size = len(group) // 2
            else:
                places = places[1:]
            # A new failure of its own renews the budget.
            if self.budget is not before:
                part = self.budget

    def _together(self, case: Case) -> None:
        """One longer try at all that is left, as a function that cannot fail often needs."""
        while case.unanswered and not (self.findings.witnesses or case.unconfirmed):
            if not self._ask(case, case.unanswered, self.budget.left * 2 // 3):
                return

    def _by_halves(self, case: Case, worth: Callable[[Place], bool] = lambda _: True) -> None:
        """Spends what is left. A group that is too hard is halved; one place gets more effort."""
        groups = deque([(case.unanswered, _FIRST_QUESTION)])
        while groups and self.budget.left:
            group, allowed = groups.popleft()
            group = [place for place in _unanswered(case, group) if worth(place)]
            if not group:
                continue
            if self._ask(case, group, allowed):
                groups.appendleft((group, allowed))
            elif middle := len(group) // 2:
                groups += [(group[:middle], allowed), (group[middle:], allowed)]
            else:
                groups.append((group, allowed * 3))

    # What a pass shows

    def _account(self, done: Pass) -> None:
        findings = self.findings
        encodings = [case.encoding for case in done.cases]
        failing = {e.place for c in encodings for e in every(c.events) if e.role is Role.FAIL}
        if gap := next((goal for goal in done.open if goal.place not in failing), None):
            findings.gap = findings.gap or gap
            return
        used = done.used
        findings.coverage.append(
            Coverage(
                {goal.place: goal for goal in reversed(done.open)},
                [fact.function for fact in used if fact.may_fail],
                [fact.id for fact in used if fact.kind is Kind.CONTRACT],
                done.opened,
            )
        )
        needed = (fact for encoding in encodings for fact in encoding.needed())
        findings.needed = list(dict.fromkeys([*findings.needed, *needed]))
        if len(done.cases) == 1 and not findings.needed and not findings.coverage[-1].contracts:
            findings.result = self._bounds(done.cases[0])
            findings.behaviour = self._behaviour(done.cases[0])

    def _bounds(self, case: Case) -> tuple[int | None, int | None]:
        """Those of the result's term; and that it is not negative, if that can be proved."""
        result, type_ = case.encoding.result, self.entry.signature.result
        if not isinstance(type_, ir.Integer) or not isinstance(result, Term):
            return None, None
        low, high = (n if isinstance(n, int) else None for n in (result.low, result.high))
        if max(result.low, types.hull(type_)[0]) < 0:
            returns = case.goal(lambda event: event.place == Place("end", self.entry.span))
            with contextlib.suppress(ExhaustedError, MemoryError):
                budget = self.total.part(most=_FIRST_ROUND)
                if self.solver.decide(and_(returns, less(result, ZERO)), budget) is None:
                    low = 0
        return low, high

    def _behaviour(self, case: Case) -> tuple[Behaviour, list[Place]] | None:
        encoding, total = case.encoding, effects(self.entry)
        events = list(every(encoding.events))
        exact = not encoding.hidden and not any(event.role is Role.CUT for event in events)
        if not exact or total.writes or total.traits or not self.task.obligation.rest_is_safe:
            return None
        live = {*self.findings.witnesses, *self.findings.coverage[-1].open}
        places = list({event.place: None for event in events if event.place in live})
        # A place that is not live has been proved not to fail, so it stops no run.
        failures = [
            arrives(encoding.events, partial(_is_at, [place]), partial(_is_at, live))
            for place in places
        ]
        behaviour = record(self.entry, encoding.result, failures)
        return (behaviour, places) if behaviour else None


def _unanswered(case: Case, places: list[Place]) -> list[Place]:
    left = set(case.unanswered)
    return [place for place in places if place in left]


def _is_at(places: Collection[Place], event: Event) -> bool:
    return event.role is Role.FAIL and event.place in places
