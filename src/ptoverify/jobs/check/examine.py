"""One function alone: at which of some places can a call of it fail? This runs in a worker."""

from __future__ import annotations

import contextlib
from collections import deque
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field, replace

from ptoverify.asl.declarations import Function
from ptoverify.asl.errors import LimitError
from ptoverify.asl.source import Span
from ptoverify.encode.calls import SUMMARISED
from ptoverify.encode.entry import Encoding, each_case, finished, run
from ptoverify.encode.events import Event, Place, Role, Test, arrives, every, first_met, recast
from ptoverify.encode.flow import NoRunsError, Plan
from ptoverify.encode.loops import LOOP_SUMMARY
from ptoverify.encode.statements import Encoder
from ptoverify.engine.runs import MisfitError, Runner, witness_of
from ptoverify.execute.machine import Machine
from ptoverify.results import Witness
from ptoverify.smt.rewrite import Model
from ptoverify.smt.shrink import shrink
from ptoverify.smt.strategy import Solver, UndecidedError
from ptoverify.smt.terms import FALSE, Term, and_
from ptoverify.spec.proofs import Invariant
from ptoverify.tasks.workers import time_limit

# Loops of up to 16 unknown or 300 known iterations are unrolled, and longer ones summarised.
_SUMMARY = Plan(unroll=16, summarise_above=300)
_HUNTS = (2, 8)
OUT_OF_TIME = "the solver ran out of time"
_FIRST_SECONDS = 1.0
_RUN_SECONDS = 0.5
_SHRINK_SECONDS = 0.15


@dataclass
class Task:
    """`asked` has the callees' places that are still in question, the most pressing first.

    With `own`, any place in these functions is in question too.
    """

    function: Function
    asked: Sequence[Place]
    # Those of them that a callee had no time for, which get one short try.
    hard: Collection[Place]
    own: Collection[Function]
    summarised: frozenset[Function]
    invariants: Sequence[Invariant]


@dataclass
class Findings:
    """Any place in question that is in none of these cannot fail, but for those of `passed_over`.

    With a `gap`, the encoding did not follow every run, and nothing is proved.
    """

    witnesses: dict[Place, Witness] = field(default_factory=dict)
    undecided: dict[Place, str] = field(default_factory=dict)
    # The summarised functions that a run may call.
    passed_over: set[Span] = field(default_factory=set)
    gap: str | None = None


class Examination:
    def __init__(
        self,
        task: Task,
        machine: Machine,
        seconds: float,
        seed: int,
        interim: Callable[[Findings], None],
    ) -> None:
        self.task, self.seconds, self.interim = task, seconds, interim
        self.solver = Solver(seconds, seed)
        self.runner = Runner(task.function, machine=machine)
        self.findings = Findings(gap=f"{task.function.span}: the time ran out in the encoding")
        self._rank = {place: rank for rank, place in enumerate(task.asked)}
        # For each case of the encoding, why each place is not yet ruled out in it.
        self._open: list[dict[Place, str]] = []

    def run(self) -> Findings:
        with contextlib.suppress(TimeoutError, RecursionError), time_limit(self.seconds):
            self._try(Witness())
            plan = replace(_SUMMARY, summarised=self.task.summarised)
            if not self._prove(list(each_case(plan, self._encode))):
                self._hunt(plan)
        return self._so_far()

    def _so_far(self) -> Findings:
        return replace(self.findings, undecided=self._undecided())

    def _undecided(self) -> dict[Place, str]:
        found = self.findings.witnesses
        return {
            place: why for case in self._open for place, why in case.items() if place not in found
        }

    def _encode(self, encoder: Encoder) -> Encoding:
        with contextlib.suppress(NoRunsError):
            for invariant in self.task.invariants:
                holds = run(encoder, invariant.function, []) or FALSE
                encoder.frame.events[:] = recast(encoder.frame.events, _as_assumption)
                encoder.discard_unless(holds, invariant.function.span)
            run(encoder, self.task.function)
        return finished(encoder)

    def _in_question(self, place: Place) -> bool:
        source, start, _ = place.span
        spans = (function.span for function in self.task.own)
        return place in self._rank or any(
            s.source is source and s.start <= start < s.end for s in spans
        )

    def _places(self, encoding: Encoding) -> dict[Place, str]:
        failing = {event.place: None for event in every(encoding.events) if event.role is Role.FAIL}
        asked = sorted(filter(self._in_question, failing), key=lambda p: self._rank.get(p, -1))
        return dict.fromkeys(asked, OUT_OF_TIME)

    def _prove(self, encodings: list[Encoding]) -> bool:
        """True if unrolling instead of summarising loops would show no more."""
        findings = self.findings
        events = [event for encoding in encodings for event in every(encoding.events)]
        findings.passed_over = {e.place.span for e in events if e.place.what == SUMMARISED}
        self._open = [self._places(encoding) for encoding in encodings]
        findings.gap = next(filter(None, map(self._gap, encodings)), None)
        for encoding, places in zip(encodings, self._open, strict=True):
            self._settle(encoding, places)
        return not any(a.what == LOOP_SUMMARY for e in encodings for a in e.approximations)

    def _gap(self, encoding: Encoding) -> str | None:
        def is_cut(event: Event) -> bool:
            return event.role is Role.CUT

        cut = next(filter(is_cut, every(encoding.events)), None)
        with contextlib.suppress(UndecidedError):
            model = cut and self.solver.decide(
                self._goal(encoding, is_cut), self.solver.remaining() / 3
            )
            cut = first_met(encoding.events, is_cut, model.value) if model else None
        return f"{cut.place.span}: {cut.place.what}" if cut else None

    def _hunt(self, plan: Plan) -> None:
        """Looks for real runs with few iterations, at the places that a summary left open."""
        for depth in _HUNTS:
            exact = replace(plan, unroll=depth, summarise_above=None)
            for encoding in each_case(exact, self._encode) if self._undecided() else ():
                self._settle(encoding, self._undecided())

    def _goal(self, encoding: Encoding, wanted: Test) -> Term:
        def stops(event: Event) -> bool:
            # A failure that is not in question cannot happen, so it need not be ruled out again.
            if event.role is Role.FAIL:
                return any(event.place in case for case in self._open) or event.place in found
            return event.role is not Role.REACH

        found = self.findings.witnesses
        return and_(encoding.hypothesis, arrives(encoding.events, wanted, stops))

    def _settle(self, encoding: Encoding, places: dict[Place, str]) -> None:
        """Takes out of `places` those that cannot fail. A group that is too hard is halved."""
        hard = [place for place in places if place in self.task.hard]
        groups = deque(
            [([p for p in places if p not in hard], _FIRST_SECONDS), (hard, _FIRST_SECONDS / 2)]
        )
        while groups and self.solver.remaining() > 0:
            group, seconds = groups.popleft()
            if not (asked := {place for place in group if place not in self.findings.witnesses}):
                continue

            def wanted(event: Event, asked: set[Place] = asked) -> bool:
                return event.role is Role.FAIL and event.place in asked

            self.interim(self._so_far())
            try:
                model = self.solver.decide(self._goal(encoding, wanted), seconds)
            except UndecidedError:
                if group is hard:
                    continue
                halves = [group[: len(group) // 2], group[len(group) // 2 :]]
                groups.extend((half, seconds * (1 if len(group) > 1 else 3)) for half in halves)
                continue
            if model is None:
                for place in asked:
                    del places[place]
            elif event := first_met(encoding.events, wanted, model.value):
                places[event.place] = self._confirm(encoding, event.place, model)
                groups.appendleft(([place for place in group if place != event.place], seconds))

    def _confirm(self, encoding: Encoding, place: Place, model: Model) -> str:
        """Executes the model. Gives the reason to report if that does not fail at the place."""
        function = self.task.function
        goal = self._goal(encoding, lambda event: event.role is Role.FAIL and event.place == place)
        order = [formal.name for formal in function.signature.inputs]
        small = shrink(goal, model, order, _SHRINK_SECONDS)
        self._try(witness_of(small, function, encoding.choices))
        causes = (f" ({cause.what} at {cause.span})" for cause in encoding.approximations)
        return f"it is not proved safe, and no run confirms a failure{next(causes, '')}"

    def _try(self, witness: Witness) -> None:
        with contextlib.suppress(TimeoutError, LimitError, MisfitError), time_limit(_RUN_SECONDS):
            for invariant in self.task.invariants:
                holds = Runner(invariant.function, machine=self.runner.machine).run(
                    Witness(state=witness.state)
                )
                if not holds.result:
                    return
            if place := self.runner.run(witness).place:
                self.findings.witnesses.setdefault(place, witness)


def _as_assumption(event: Event) -> Event:
    return event._replace(role=Role.DISCARD) if event.role is Role.FAIL else event
