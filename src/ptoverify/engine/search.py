"""The search for the places at which an obligation's entry can fail.

It asks the solver about the places of an encoding, and executes each model. What to ask in which
order, and under which plans, is up to its drivers, such as `proving` and `examining`.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field

from ptoverify.asl import ir
from ptoverify.asl.declarations import Function
from ptoverify.asl.errors import LimitError
from ptoverify.asl.source import Span
from ptoverify.encode.encoder import Encoder, EncodingExhaustedError
from ptoverify.encode.entry import Encoding, each_case, encode_case
from ptoverify.encode.events import (
    Cause,
    Event,
    Hidden,
    Met,
    Place,
    Role,
    Test,
    ends_run,
    every,
    first_met,
)
from ptoverify.encode.plan import Fact, Kind, Plan
from ptoverify.encode.state import input_symbols
from ptoverify.engine.filling import with_elements
from ptoverify.engine.obligation import Obligation, Open
from ptoverify.engine.runs import MisfitError, Run, Runner, witness_of
from ptoverify.results import Witness
from ptoverify.smt import effort
from ptoverify.smt.effort import Budget, ExhaustedError
from ptoverify.smt.rewrite import Model
from ptoverify.smt.shrink import shrink
from ptoverify.smt.solver import Solver
from ptoverify.smt.terms import Term
from ptoverify.tasks.workers import retire

_ASKED = (Role.FAIL, Role.DOUBT, Role.CUT)
STEP_EFFORT = 4
_MOST_READ = 24


class DisagreementError(Exception):
    """The solver and execution disagree about an exact encoding."""


@dataclass
class Pass:
    """The encodings of one plan. `stopped` says why there are not all of them."""

    cases: list[Case] = field(default_factory=list)
    stopped: Open | None = None

    @property
    def open(self) -> list[Open]:
        """Empty if no run fails but at the places found."""
        goals = [goal for case in self.cases for goal in case.open]
        return [self.stopped, *goals] if self.stopped else goals

    @property
    def hidden(self) -> list[Hidden]:
        return [hidden for case in self.cases for hidden in case.encoding.hidden]

    @property
    def used(self) -> list[Fact]:
        """The facts that were applied, each once."""
        return list(dict.fromkeys(fact for case in self.cases for fact in case.encoding.used))

    @property
    def opened(self) -> list[Function]:
        return [function for case in self.cases for function in case.encoding.opened]


class Search:
    """`found` has an executed run for each failing place. `on_found` sees each while it is the
    runner's last. Shrinking a model may take `shrinking` units."""

    def __init__(
        self,
        obligation: Obligation,
        runner: Runner,
        solver: Solver,
        shrinking: int,
        on_found: Callable[[Run], None] = lambda _: None,
    ) -> None:
        self.obligation, self.runner, self.solver = obligation, runner, solver
        self.shrinking, self.on_found = shrinking, on_found
        self.found: dict[Place, Run] = {}
        self.profile = Counter[Function | ir.Loop]()

    def cases(self, plan: Plan, budget: Budget, into: Pass) -> Iterator[Case]:
        """Encodes each case of a plan when it is asked for, and adds it to the pass."""
        entry = self.obligation.entry

        def build(encoder: Encoder) -> Encoding:
            try:
                return encode_case(
                    encoder, entry, self.obligation.assumptions, self.obligation.framed
                )
            finally:
                self.profile.update(encoder.state.profile)

        encodings = each_case(plan, build, budget)
        while True:
            try:
                encoding = next(encodings, None)
            except ExhaustedError as error:
                inside = error.stack if isinstance(error, EncodingExhaustedError) else []
                stack = inside or [(entry, entry.span)]
                into.stopped = Open(Cause.EFFORT, Place("", stack[-1][1]), stack)
                return
            except (RecursionError, MemoryError):
                into.stopped = Open(Cause.MEMORY, Place("", entry.span), [(entry, entry.span)])
                return
            if encoding is None:
                return
            into.cases.append(Case(self, encoding))
            yield into.cases[-1]

    def execute(self, witness: Witness, runner: Runner | None = None) -> Run:
        """A run from a state that does not meet the assumptions counts as discarded."""
        runner = runner or self.runner
        machine = runner.machine
        try:
            for assumption in self.obligation.assumptions:
                state = Witness(state=witness.state)
                if not Runner(assumption.function, machine=machine).run(state).result:
                    return Run(witness, discarded=True)
            return runner.run(witness)
        except MisfitError:
            # A hidden call made choices of its own, so the witness's went to other places.
            return Run(witness, discarded=True)
        finally:
            effort.charge(STEP_EFFORT * machine.steps_taken)

    def keep(self, run: Run) -> None:
        """Records the runner's last run, if it failed at a new place."""
        if run.place and run.place not in self.found:
            self.found[run.place] = run
            self.on_found(run)


class Case:
    """One encoding, and what is known of its places."""

    def __init__(self, search: Search, encoding: Encoding) -> None:
        self.search, self.encoding = search, encoding
        asked = search.obligation.asked
        self._unanswered = {
            event.place: event
            for event in every(encoding.events)
            if event.role in _ASKED and (event.role is not Role.FAIL or asked(event.place))
        }
        self._in_question = set(self._unanswered)
        # The places of which the solver has a model that no run confirms.
        self.unconfirmed: dict[Place, Open] = {}
        self._out_of_memory = False

    @property
    def unanswered(self) -> list[Place]:
        return [place for place in self._unanswered if place not in self.search.found]

    def role(self, place: Place) -> Role:
        return self._unanswered[place].role

    @property
    def open(self) -> list[Open]:
        found = self.search.found
        cause = Cause.MEMORY if self._out_of_memory else Cause.EFFORT
        return [
            *(goal for place, goal in self.unconfirmed.items() if place not in found),
            *(Open(cause, place, [], self._unanswered[place].about) for place in self.unanswered),
        ]

    def with_stack(self, goal: Open) -> Open:
        """The goal, with some chain of calls that leads to it if no model gave one."""
        met = None if goal.stack else first_met(self.encoding.events, _at([goal.place]))
        if met:
            goal.stack = self.stack_of(met)
        return goal

    def goal(self, wanted: Test, rough: bool = False) -> Term:
        """The runs that meet a wanted event before anything else has stopped them.

        A `rough` goal has more runs: it goes past other failures, and has no lemmas about loops.
        """
        goes_past = rough or self.search.obligation.rest_is_safe

        def stops(event: Event) -> bool:
            # A failure that is not in question cannot happen, so it need not be ruled out again.
            if event.role is Role.FAIL and goes_past:
                return event.place in self._in_question
            return ends_run(event)

        return self.encoding.goal(wanted, stops, lemmas=not rough)

    def ask(self, places: Collection[Place], budget: Budget) -> bool:
        """Closes all of the places, or answers the one that some run meets first.

        False if the budget did not suffice for either.
        """
        # With loops' lemmas, stating a goal can take seconds.
        if not budget.left:
            return False
        asked = set(places)
        wanted = _at(asked)
        try:
            model = self._decide(wanted, budget)
        except ExhaustedError:
            return False
        except MemoryError:
            self._out_of_memory = True
            retire()
            return False
        if model is None:
            self._unanswered = {p: e for p, e in self._unanswered.items() if p not in asked}
            return True
        met = first_met(self.encoding.events, wanted, model.value)
        assert met is not None
        del self._unanswered[met.event.place]
        if goal := self._confirm(met, model):
            self.unconfirmed[met.event.place] = goal
        return True

    def _decide(self, wanted: Test, budget: Budget) -> Model | None:
        """A partial claim is about control, so the much smaller rough goal mostly settles it."""
        solver = self.search.solver
        if self.search.obligation.partial:
            if solver.decide(self.goal(wanted, rough=True), budget) is None:
                return None
        return solver.decide(self.goal(wanted), budget)

    def small_model(self, goal: Term, model: Model) -> Model:
        inputs = [symbol.owner for symbol in input_symbols(self.search.obligation.entry)]
        try:
            return shrink(goal, model, inputs, Budget(self.search.shrinking))
        except MemoryError:
            retire()
            return model

    def execute(
        self, model: Model, read: Collection[Term] = (), runner: Runner | None = None
    ) -> Run:
        entry = self.search.obligation.entry
        return self.search.execute(witness_of(model, entry, self.encoding.choices, read), runner)

    def _confirm(self, met: Met, model: Model) -> Open | None:
        """Executes a model. Says why the place stays open, unless the run fails there."""
        search, event, place = self.search, met.event, met.event.place
        if event.role is Role.CUT:
            return Open(event.cause or Cause.UNSUPPORTED, place, self.stack_of(met), event.about)
        model = self.small_model(self.goal(_at([place])), model)
        met = first_met(self.encoding.events, _at([place]), model.value) or met
        event, stack = met.event, self.stack_of(met)
        try:
            run = self.execute(model, _read_by(event.when, model))
            if not run.failure and (filled := with_elements(model, self.encoding.hidden)):
                run = self.execute(filled, _read_by(event.when, model))
        except LimitError as error:
            what = f"a counterexample cannot be executed: {error}"
            goal = Open(Cause.EXECUTION, Place(what, place.span), stack)
            return self._blamed(goal, place, model) if self.encoding.hidden else goal
        search.keep(run)
        if run.place == place:
            return None
        if event.role is Role.DOUBT:
            return Open(event.cause or Cause.INDUCTION, place, stack, event.about, model)
        goal = Open(Cause.FALSE_LEMMA, place, stack)
        if self.encoding.hidden:
            return self._blamed(goal, place, model)
        frames = run.failure.stack[1:] if run.failure else []
        if any(function and search.runner.is_lemma(function) for function, _ in frames):
            return goal
        actual = f"fails at {run.place.span} ({run.place.what})" if run.place else "does not fail"
        raise DisagreementError(
            f"the solver finds a failure at {place.span} ({place.what}) for "
            f"{run.witness.inputs | run.witness.state}, but execution {actual}"
        )

    def _blamed(self, goal: Open, place: Place, model: Model) -> Open:
        """Blames a hidden call or loop that the model's run goes through, and the place reads."""
        passed: list[Hidden] = []

        def watch(event: Event) -> bool:
            if event.role is Role.REACH and event.about and model.value(event.when):
                passed.append(event.about)
            return event.role in _ASKED and event.place == place

        met = first_met(self.encoding.events, watch, model.value)
        read = _read_by(met.event.when, model, None) if met else []
        owners = {unknown.data.owner for unknown in read}

        def suspicion(hidden: Hidden) -> tuple[bool, bool]:
            contract = hidden.fact is not None and hidden.fact.kind is Kind.CONTRACT
            return not owners.isdisjoint(hidden.unknowns), contract

        about = max(passed[::-1] or self.encoding.hidden, key=suspicion)
        cause = Cause.WEAK_FACT if about.fact and not about.loop else Cause.LOOP_SUMMARY
        return Open(cause, place, goal.stack, about, model, read)

    def stack_of(self, met: Met) -> list[tuple[Function | None, Span]]:
        entry, span = self.search.obligation.entry, met.event.place.span
        calls = [call for call in met.calls if not call.callee.in_library]
        functions = [call.callee for call in calls] or [entry]
        return list(zip(functions, [*(call.span for call in calls[1:]), span], strict=True))


def _at(places: Collection[Place]) -> Test:
    return lambda event: event.role in _ASKED and event.place in places


def _read_by(condition: Term, model: Model, most: int | None = _MOST_READ) -> list[Term]:
    """The unknowns that decide a condition in one run, those of its last conjunct first."""
    found, seen, pending = [], {condition}, [condition]
    while pending:
        term = pending.pop()
        parts = term.args
        if term.op == "leaf":
            found.append(term)
        elif term.op == "ite":
            parts = (parts[0], parts[1 if model.value(parts[0]) else 2])
        pending += [part for part in parts if part not in seen]
        seen.update(parts)
    return found[:most]
