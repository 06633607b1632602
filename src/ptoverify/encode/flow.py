"""The base of the encoder: the runs under way, and how they part and join."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple, NoReturn, cast

from ptoverify.asl import ir, types
from ptoverify.asl.declarations import Function, Global
from ptoverify.asl.effects import is_constant
from ptoverify.asl.source import Span
from ptoverify.encode import values
from ptoverify.encode.events import Event, Events, Place, Role
from ptoverify.encode.values import UnsupportedError, Value, merge
from ptoverify.smt import terms
from ptoverify.smt.arithmetic import equal, integer
from ptoverify.smt.terms import FALSE, TRUE, Term, and_, learn, not_

_MOST_CASES = 1024


@dataclass(frozen=True)
class Plan:
    """How to encode. The defaults are exact, but for runs that pass `unroll`."""

    # Loops and recursions whose end is not known are followed this far, and cut there.
    unroll: int = 64
    # A `for` loop that may run more often than `unroll`, or must run more often than this, is
    # replaced by one arbitrary iteration.
    summarise_above: int | None = None
    # The globals begin with their declared initial values, and not with any.
    from_start: bool = False
    # Functions that give any result and write anything in their reach. None of them may throw.
    summarised: frozenset[Function] = frozenset()
    lemmas: frozenset[Function] = frozenset()
    # The annotation of each loop, by its function and number.
    invariants: Mapping[tuple[Function, int], Function] = field(default_factory=dict)
    # The functions to treat as unknown, each with the lemmas that describe it.
    abstract: Mapping[Function, tuple[Function, ...]] = field(default_factory=dict)


class Flow(NamedTuple):
    """The runs at one point. `guard` tells them from the others that entered the function.

    `state` has the globals that were written, and `known` the terms with one value in these runs.
    The dictionaries are shared, and never changed.
    """

    guard: Term
    locals: dict[ir.Local, Value]
    state: dict[Global, Value]
    known: dict[Term, Term]


class Thrown(NamedTuple):
    flow: Flow
    value: Value
    type: ir.Type
    span: Span


@dataclass
class Frame:
    """One call. `site` is the call that entered the library, to which its failures belong."""

    function: Function | None
    entered: Term = TRUE
    site: Span | None = None
    events: Events = field(default_factory=list)
    returns: list[tuple[Flow, Value]] = field(default_factory=list)
    throws: list[Thrown] = field(default_factory=list)


class NoRunsError(Exception):
    """No run goes on from here."""


class FlowEncoder:
    def __init__(self, plan: Plan, decisions: Iterable[int] = ()) -> None:
        self.plan = plan
        self.flow = Flow(TRUE, {}, {}, {})
        self.frames = [Frame(None)]
        # Like `Flow.known`, for every run that is still going.
        self.facts: dict[Term, Term] = {}
        # Why a model of this encoding may not be a real run.
        self.approximations: list[Place] = []
        # The case of each split that this encoding is about, and how many cases the split has.
        self.decisions = list(decisions)
        self.case_counts: list[int] = []
        self.hypothesis = TRUE
        self._initial: dict[Global, Value] = {}
        self._unknowns = 0

    def expression(self, node: ir.Expr) -> Value:
        raise NotImplementedError

    def facts_changed(self) -> None:
        """Called when what was computed earlier could now be simpler."""

    @property
    def frame(self) -> Frame:
        return self.frames[-1]

    # Variables

    def bind(self, variable: ir.Local | Global, value: Value) -> None:
        guard, locals_, state, known = self.flow
        if isinstance(variable, ir.Local):
            self.flow = Flow(guard, {**locals_, variable: value}, state, known)
        else:
            self.flow = Flow(guard, locals_, {**state, variable: value}, known)

    def read(self, variable: Global, state: Mapping[Global, Value] | None = None) -> Value:
        if (value := (self.flow.state if state is None else state).get(variable)) is not None:
            return value
        if variable not in self._initial:
            self._initial[variable] = self._initial_value(variable)
        return self._initial[variable]

    def _initial_value(self, variable: Global) -> Value:
        if variable.mutable and not self.plan.from_start:
            return values.fresh("state", variable.name, variable.type)
        if not is_constant(variable.footprint):
            raise UnsupportedError(f"`{variable.name}`, whose value depends on how the run began")
        outer, self.flow = self.flow, Flow(TRUE, {}, {}, {})
        self.frames.append(frame := Frame(None))
        try:
            value = self.expression(variable.initial)
        except NoRunsError:
            value = None
        finally:
            self.frames.pop()
            self.flow = outer
        if frame.events:
            raise UnsupportedError(f"`{variable.name}`, whose value cannot be computed")
        return value

    def unknown(self, type_: ir.Type, scope: str = "hidden") -> Value:
        self._unknowns += 1
        return values.fresh(scope, f"n{self._unknowns}", type_)

    def approximate(self, what: str, span: Span) -> None:
        self.approximations.append(Place(what, self.frame.site or span))

    # Knowledge

    def simplify(self, value: Value) -> Value:
        """The value, with what is known about these runs put in at its top."""
        if isinstance(value, tuple):
            return tuple([self.simplify(item) for item in value])
        known, facts = self.flow.known, self.facts
        while isinstance(value, Term) and value.op != "const":
            if (found := known.get(value) or facts.get(value)) is not None:
                return found
            if value.op == "not":
                inner = known.get(value.args[0]) or facts.get(value.args[0])
                return not_(inner) if inner else value
            if value.op != "ite" or not (
                side := known.get(value.args[0]) or facts.get(value.args[0])
            ):
                break
            value = value.args[1 if side is TRUE else 2]
        return value

    def narrowed(self, flow: Flow, condition: Term) -> Flow:
        known = {**flow.known, **learn(condition)}
        return Flow(and_(flow.guard, condition), flow.locals, flow.state, known)

    # Events

    def note(self, role: Role, when: Term, what: str, span: Span) -> None:
        if (when := and_(self.flow.guard, when)) is not FALSE:
            self.frame.events.append(Event(role, when, Place(what, self.frame.site or span)))

    def require(self, condition: Term, what: str, span: Span, role: Role = Role.FAIL) -> None:
        """Stops the runs in which the condition is false."""
        if (condition := self.simplify(condition)) is TRUE:
            return
        self.note(role, not_(condition), what, span)
        if condition is FALSE:
            raise NoRunsError
        self.flow = self.flow._replace(known={**self.flow.known, **learn(condition)})

    def stop(self, role: Role, what: str, span: Span) -> NoReturn:
        self.note(role, TRUE, what, span)
        raise NoRunsError

    # Branches

    def attempt(self, flow: Flow, action: Callable[[], Value]) -> tuple[Flow, Value] | None:
        """The runs that come out of an action, if any do, and its value."""
        if flow.guard is FALSE:
            return None
        self.flow = flow
        try:
            value = action()
        except NoRunsError:
            return None
        return self.flow, value

    def branch(
        self,
        cases: Iterable[tuple[Callable[[], Term], Callable[[], Value]]],
        otherwise: Callable[[], Value],
    ) -> Value:
        """Runs the action of the first test that holds. Only the sides that go on are joined."""
        sides: list[tuple[Term, Flow, Value]] = []
        start, whole = None, True
        rest: Flow | None = self.flow
        for test, action in cases:
            assert rest is not None
            if start is None:
                condition = self.simplify(test())
            elif tested := self.attempt(rest, lambda: self.simplify(test())):  # noqa: B023
                condition, whole = tested[1], whole and self.flow.guard is rest.guard
            else:
                rest, whole = None, False
                break
            rest = self.flow
            if condition is TRUE:
                otherwise = action
                break
            if condition is not FALSE:
                start, taken = start or rest, self.narrowed(rest, condition)
                side = self.attempt(taken, action)
                sides += [(condition, *side)] if side else []
                whole = whole and side is not None and side[0].guard is taken.guard
                rest = self.narrowed(rest, not_(condition))
        if start is None:
            return otherwise()
        last = rest and self.attempt(rest, otherwise)
        sides += [(TRUE, *last)] if last else []
        whole = whole and last is not None and rest is not None and last[0].guard is rest.guard
        value = self.join(sides, start.known)
        if whole:
            self.flow = self.flow._replace(guard=start.guard)
        return value

    def either(
        self, test: Term, then: Callable[[], Value], otherwise: Callable[[], Value]
    ) -> Value:
        return self.branch([(lambda: test, then)], otherwise)

    def join(self, sides: list[tuple[Term, Flow, Value]], known: dict[Term, Term]) -> Value:
        """Makes one flow of several. A run is in the first of them whose condition it meets."""
        if not sides:
            raise NoRunsError
        _, flow, value = sides[-1]
        for condition, other, other_value in sides[-2::-1]:
            locals_, state = flow.locals, flow.state
            if other.locals is not locals_:
                shared = (v for v in locals_ if v in other.locals)
                locals_ = {v: merge(condition, other.locals[v], locals_[v]) for v in shared}
            if other.state is not state:
                state = {
                    v: merge(condition, self.read(v, other.state), self.read(v, state))
                    for v in state | other.state
                }
            flow = Flow(terms.or_(other.guard, flow.guard), locals_, state, known)
            value = merge(condition, other_value, value)
        self.flow = flow
        return value

    # Case splits

    def split(self, term: Term, type_: ir.Type, span: Span) -> Term:
        """Gives the term one value in this encoding; other encodings take its other values.

        Where the values come from the type, a last case has all others, and is cut if a run gets
        here in it.
        """
        term = cast(Term, self.simplify(term))
        if term.op == "const":
            return term
        options = terms.possible_values(term, _MOST_CASES)
        complete = options is not None
        low, high = types.hull(type_)
        low, high = (
            (max(low, term.low), min(high, term.high)) if term.sort == terms.INT else (low, high)
        )
        if (
            options is None
            and isinstance(low, int)
            and isinstance(high, int)
            and high - low < _MOST_CASES
        ):
            options = list(range(low, high + 1))
        if options is None:
            raise UnsupportedError(
                f"a value needed as a constant that has over {_MOST_CASES} cases"
            )
        cases: list[Term] = [terms.const(term.sort, option) for option in options]
        if len(self.case_counts) == len(self.decisions):
            self.decisions.append(0)
        decision = self.decisions[len(self.case_counts)]
        self.case_counts.append(len(cases) + (not complete))
        if decision == len(cases):
            others = terms.all_of(not_(equal(term, case)) for case in cases)
            self.hypothesis = and_(self.hypothesis, others)
            if self.hypothesis is FALSE:
                raise NoRunsError
            self.stop(Role.CUT, "a case split that leaves out some values", span)
        self.hypothesis = and_(self.hypothesis, equal(term, cases[decision]))
        self.facts |= {**learn(equal(term, cases[decision])), term: cases[decision]}
        self.facts_changed()
        return cases[decision]

    def size(self, size: ir.Size, span: Span) -> int:
        """A width or length as a number, by cases if need be."""
        if isinstance(size, int):
            return size
        return int(self.split(self.expression(size), size.type, span).data)

    def bound(self, size: ir.Size) -> Term:
        return integer(size) if isinstance(size, int) else self.expression(size)
