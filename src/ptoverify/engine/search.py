"""The search for every place at which an entry function can fail."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from ptoverify.asl.errors import LimitError
from ptoverify.encode.entry import Encoding
from ptoverify.encode.events import Event, Place, Role, Test, arrives, every, first_met
from ptoverify.engine.runs import Run, Runner, witness_of
from ptoverify.results import Counterexample
from ptoverify.smt.rewrite import Model
from ptoverify.smt.shrink import shrink
from ptoverify.smt.strategy import Solver, UndecidedError
from ptoverify.smt.terms import Term, and_

_OPEN = (Role.FAIL, Role.DOUBT, Role.CUT)
_SHRINK_SECONDS = 4.0
_TOGETHER_SECONDS, _QUICK_SECONDS = 6.0, 2.5
_GROUP = 8
# After this many models that execution does not confirm, an encoding is given up.
_MOST_UNCONFIRMED = 3


class DisagreementError(Exception):
    """The solver and execution disagree about an exact encoding."""


@dataclass
class Pass:
    """A search of one plan's encodings. Without a `gap`, no run fails but at the places found."""

    encodings: list[Encoding] = field(default_factory=list)
    gap: str | None = None
    # Whether a plan that unrolls further could close the gap.
    deeper_may_help: bool = False
    out_of_time: bool = False


class Search:
    def __init__(
        self, runner: Runner, solver: Solver, on_found: Callable[[], None] = lambda: None
    ) -> None:
        self.runner, self.solver, self.on_found = runner, solver, on_found
        self.found: dict[Place, Counterexample] = {}
        # Places whose runs are left out, as if they had been found.
        self.ignored: set[Place] = set()

    def keep(self, run: Run, supplied: bool = False) -> None:
        """Records the runner's last run, if it failed at a new place."""
        if run.place and run.place not in self.found and run.place not in self.ignored:
            self.found[run.place] = self.runner.counterexample(run, supplied)
            self.on_found()

    def explore(self, encodings: Iterable[Encoding]) -> Pass:
        outcome = Pass()
        for encoding in encodings:
            outcome.encodings.append(encoding)
            _CaseSearch(self, encoding, outcome).run()
        return outcome

    def small_run(self, encoding: Encoding, goal: Term, model: Model) -> Run:
        order = [formal.name for formal in self.runner.function.signature.inputs]
        seconds = min(_SHRINK_SECONDS, self.solver.remaining() / 2)
        return self.execute(encoding, shrink(goal, model, order, seconds))

    def execute(self, encoding: Encoding, model: Model) -> Run:
        return self.runner.run(witness_of(model, self.runner.function, encoding.choices))


def goal_of(encoding: Encoding, wanted: Test) -> Term:
    """The runs that meet a wanted event before anything else has stopped them."""
    return and_(
        encoding.hypothesis, arrives(encoding.events, wanted, lambda e: e.role is not Role.REACH)
    )


class _CaseSearch:
    def __init__(self, search: Search, encoding: Encoding, outcome: Pass) -> None:
        self.search, self.encoding, self.outcome = search, encoding, outcome
        self.open = {
            event.place: event.role for event in every(encoding.events) if event.role in _OPEN
        }
        self.unconfirmed = 0

    def run(self) -> None:
        """Asks about all places at once; if that is too hard, in groups, and then about each."""
        solver = self.search.solver
        self._settle(self._remaining(), min(solver.remaining() / 2, _TOGETHER_SECONDS))
        for size in (_GROUP, 1) if len(self._remaining()) > _GROUP else (1,):
            places = self._remaining()
            for start in range(0, len(places), size):
                quick = min(_QUICK_SECONDS, solver.remaining() / 4)
                self._settle(places[start : start + size], quick)
        for number, place in enumerate(places := self._remaining()):
            self._settle([place], solver.remaining() / (len(places) - number))
        for place in self._remaining()[:1]:
            self.outcome.out_of_time = True
            self._note_gap(
                f"{place.span}: the solver ran out of time on this {_noun(place)}", False
            )

    def _settle(self, group: list[Place], seconds: float) -> None:
        with contextlib.suppress(UndecidedError):
            while places := [place for place in self._remaining() if place in group]:
                self._ask(places, seconds)

    def _remaining(self) -> list[Place]:
        if self.unconfirmed >= _MOST_UNCONFIRMED:
            return []
        return [p for p in self.open if p not in self.search.found and p not in self.search.ignored]

    def _ask(self, places: list[Place], seconds: float) -> None:
        """Closes all of the places, or the one that some run meets first."""
        asked = set(places)

        def wanted(event: Event) -> bool:
            return event.role in _OPEN and event.place in asked

        model = self.search.solver.decide(goal_of(self.encoding, wanted), seconds)
        if model is None:
            self.open = {place: role for place, role in self.open.items() if place not in asked}
            return
        event = first_met(self.encoding.events, wanted, model.value)
        assert event is not None
        del self.open[event.place]
        if event.role is Role.CUT:
            deeper = not event.place.what.startswith("unsupported")
            self._note_gap(f"{event.place.span}: {event.place.what}", deeper)
        else:
            self._confirm(event, model)

    def _confirm(self, event: Event, model: Model) -> None:
        search, encoding, place = self.search, self.encoding, event.place
        goal = goal_of(encoding, lambda other: other.role is event.role and other.place == place)
        try:
            run = search.small_run(encoding, goal, model)
        except LimitError as error:
            self._note_gap(f"a counterexample cannot be executed: {error}", False)
            return
        search.keep(run)
        if run.place == place:
            return
        self.unconfirmed += 1
        if event.role is Role.DOUBT:
            self._note_gap(f"{place.span}: {place.what}", True)
        elif encoding.approximations:
            why = encoding.approximations[0]
            cause = f"{why.what} at {why.span}"
            self._note_gap(
                f"{place.span}: this {_noun(place)} is not proved, "
                f"and no run confirms a failure ({cause})",
                True,
            )
        elif run.failure and any(
            function in search.runner.lemmas for function, _ in run.failure.stack[1:]
        ):
            self._note_gap(f"{run.failure.stack[-1].span}: a lemma is false", False)
        else:
            actual = (
                f"fails at {run.place.span} ({run.place.what})" if run.place else "does not fail"
            )
            inputs = run.witness.inputs | run.witness.state
            raise DisagreementError(
                f"the solver finds a failure at {place.span} ({place.what}) for {inputs}, "
                f"but execution {actual}"
            )

    def _note_gap(self, reason: str, deeper_may_help: bool) -> None:
        self.outcome.gap = self.outcome.gap or reason
        self.outcome.deeper_may_help |= deeper_may_help


def _noun(place: Place) -> str:
    if " " in place.what:
        return f"question: {place.what}"
    return {"assert": "assertion", "lemma": "use of a lemma"}.get(place.what, f"{place.what} check")
