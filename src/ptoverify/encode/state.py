"""The symbolic state: the runs under way, their variables, and what has happened in them."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import partial
from typing import NamedTuple, NoReturn, cast

from ptoverify.asl import ir, types
from ptoverify.asl.declarations import Function, Global
from ptoverify.asl.graph import is_constant
from ptoverify.asl.source import Span
from ptoverify.encode import values
from ptoverify.encode.events import Cause, Event, Events, Hidden, Place, Role
from ptoverify.encode.plan import Plan
from ptoverify.encode.traces import Loop
from ptoverify.encode.values import Paths, UnsupportedError, Value
from ptoverify.smt import arithmetic, terms
from ptoverify.smt.arithmetic import equal, integer
from ptoverify.smt.rewrite import rebuild, rewrite
from ptoverify.smt.terms import FALSE, TRUE, Symbol, Term, and_, learn, not_

_MOST_CASES = 1024


class Mode(Enum):
    """Whose code is being encoded."""

    PROGRAM = auto()
    # A constant's initial value, which needs no facts.
    CONSTANT = auto()
    # A lemma's or a contract's, which has been proved apart.
    FACT = auto()
    # A loop annotation's, whose invariant is to be shown, or may be taken as given.
    SHOW = auto()
    GIVEN = auto()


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
    called_at: Span | None = None
    events: Events = field(default_factory=list)
    returns: list[tuple[Flow, Value]] = field(default_factory=list)
    throws: list[Thrown] = field(default_factory=list)

    @property
    def exits(self) -> tuple[int, int]:
        return len(self.returns), len(self.throws)


class Choice(NamedTuple):
    """An ARBITRARY that is evaluated in the runs where `when` holds."""

    when: Term
    root: Symbol
    type: ir.Type
    span: Span


class Mark(NamedTuple):
    """How much a call had recorded at some point."""

    events: int
    returns: int
    throws: int


class NoRunsError(Exception):
    """No run goes on from here."""


class NoTemplateError(Exception):
    """What is being encoded is about one iteration of a traced loop alone."""


def state_symbol(variable: Global) -> Symbol:
    return Symbol(variable, "state", variable.name)


class Parameter(NamedTuple):
    """What owns the unknowns of an entry's input: its position in the signature.

    So the goals of proofs that start alike have most of their terms in common.
    """

    position: int


def input_symbols(function: Function) -> list[Symbol]:
    inputs = enumerate(function.signature.inputs)
    return [Symbol(Parameter(position), "input", formal.name) for position, formal in inputs]


def written_paths(total: ir.Footprint) -> dict[ir.Local | Global, Paths]:
    written: dict[ir.Local | Global, Paths] = defaultdict(set)
    for variable, path in total.writes:
        written[variable].add(path)
    return dict(written)


def _values_of_type(term: Term, type_: ir.Type) -> list[int]:
    """The cases of a split that the type's range and the term's bounds both allow."""
    low, high = types.hull(type_)
    if term.sort == terms.INT:
        low, high = max(low, term.low), min(high, term.high)
    if isinstance(low, int) and isinstance(high, int) and high - low < _MOST_CASES:
        return list(range(low, high + 1))
    raise UnsupportedError(f"a value needed as a constant that has over {_MOST_CASES} cases")


class State:
    """`evaluate` gives the value of a size or of a constant's initial value."""

    def __init__(
        self, plan: Plan, evaluate: Callable[[ir.Expr], Value], decisions: Iterable[int] = ()
    ) -> None:
        self.plan, self.evaluate = plan, evaluate
        self.flow = Flow(TRUE, {}, {}, {})
        self.frames = [Frame(None)]
        self.mode = Mode.PROGRAM
        # Like `Flow.known`, for every run that is still going.
        self.facts: dict[Term, Term] = {}
        # The outcomes of the calls that change nothing, under these facts.
        self.remembered: dict[Hashable, object] = {}
        # Why a model of this encoding may not be a real run.
        self.hidden: list[Hidden] = []
        self.choices: list[Choice] = []
        # The case of each split that this encoding is about, and how many cases the split has.
        self.decisions = list(decisions)
        self.case_counts: list[int] = []
        self.hypothesis = TRUE
        # The effort spent on each function and loop, with what it calls.
        self.profile = Counter[Function | ir.Loop]()
        # The owner of each unknown that stands for a hidden value.
        self.unknowns: list[object] = []
        # The traced loops under way, the outermost first.
        self.loops: tuple[Loop, ...] = ()
        self._initial: dict[Global, Value] = {}

    @property
    def frame(self) -> Frame:
        return self.frames[-1]

    @contextmanager
    def in_mode(self, mode: Mode) -> Iterator[None]:
        outer, self.mode = self.mode, mode
        try:
            yield
        finally:
            self.mode = outer

    @contextmanager
    def afresh(self) -> Iterator[None]:
        """Encodes as if nothing had been computed yet, and leaves nothing computed behind."""
        outer = self.remembered, self._initial
        self.remembered, self._initial = {}, {}
        try:
            yield
        finally:
            self.remembered, self._initial = outer

    def mark(self) -> Mark:
        return Mark(len(self.frame.events), *self.frame.exits)

    def rewind(self, mark: Mark, flow: Flow) -> None:
        """Takes back what the present call has recorded since the mark, to encode it again."""
        frame, self.flow = self.frame, flow
        del frame.events[mark.events :], frame.returns[mark.returns :]
        del frame.throws[mark.throws :]

    # Variables

    def bind(self, variable: ir.Local | Global, value: Value) -> None:
        guard, locals_, state, known = self.flow
        if isinstance(variable, ir.Local):
            self.flow = Flow(guard, {**locals_, variable: value}, state, known)
        else:
            self.flow = Flow(guard, locals_, {**state, variable: value}, known)

    def keep_locals(self, outer: Mapping[ir.Local, Value]) -> None:
        """Ends the scope of the variables declared since `outer` were all there was."""
        if len(inner := self.flow.locals) != len(outer):
            self.flow = self.flow._replace(locals={v: inner[v] for v in outer})

    def read(self, variable: Global, state: Mapping[Global, Value] | None = None) -> Value:
        if (value := (self.flow.state if state is None else state).get(variable)) is not None:
            return value
        if variable not in self._initial:
            self._initial[variable] = self._initial_value(variable)
        return self._initial[variable]

    def value_of(self, variable: ir.Local | Global, flow: Flow) -> Value:
        if isinstance(variable, Global):
            return self.read(variable, flow.state)
        return flow.locals[variable]

    def _initial_value(self, variable: Global) -> Value:
        if variable.mutable and not self.plan.from_start:
            return values.fresh(state_symbol(variable), variable.type)
        if not is_constant(variable.footprint):
            raise UnsupportedError(f"`{variable.name}`, whose value depends on how the run began")
        outer, self.flow = self.flow, Flow(TRUE, {}, {}, {})
        self.frames.append(frame := Frame(None))
        try:
            with self.in_mode(Mode.CONSTANT):
                value = self.evaluate(variable.initial)
        except NoRunsError:
            value = None
        finally:
            self.frames.pop()
            self.flow = outer
        if frame.events:
            raise UnsupportedError(f"`{variable.name}`, whose value cannot be computed")
        return value

    def unknown(self, type_: ir.Type) -> Value:
        """A new unknown, which may be another in each iteration of the traced loops."""
        self.unknowns.append(owner := object())
        indices = tuple(loop.index for loop in self.loops)
        return values.fresh(Symbol(owner, "hidden", f"n{len(self.unknowns)}"), type_, indices)

    def any_value(self, type_: ir.Type, span: Span) -> Value:
        """An unknown of a type whose sizes may depend on the run."""
        return self.unknown(self.sized(types.with_fixed_bounds(type_), span))

    def sized(self, type_: ir.Type, span: Span) -> ir.Type:
        return types.map_sizes(type_, lambda size: self.size(size, span))

    def havoc(self, total: ir.Footprint, span: Span) -> list[ir.Local | Global]:
        """Gives any value to all that some code may write, and returns those variables."""
        if "restore" in total.traits:
            raise UnsupportedError("`Restore` in code that is summarised")
        written = written_paths(total)
        variables: list[ir.Local | Global] = [v for v in self.flow.locals if v in written]
        variables += sorted((v for v in written if isinstance(v, Global)), key=lambda v: v.label)
        locals_, state = dict(self.flow.locals), dict(self.flow.state)
        for variable in variables:
            old, new = self.value_of(variable, self.flow), self.any_value(variable.type, span)
            if isinstance(variable, Global):
                state[variable] = values.havoc(old, new, written[variable])
            else:
                locals_[variable] = values.havoc(old, new, written[variable])
        if variables:
            self.flow = self.flow._replace(locals=locals_, state=state)
        return variables

    def changed_outside(self, before: Flow, frame: ir.Footprint, span: Span) -> Term:
        """Whether anything that the frame does not list has changed since `before`."""
        now, written = self.flow, written_paths(frame)
        variables: list[ir.Local | Global] = [*before.locals, *now.state]
        witness = partial(self.unknown, ir.INTEGER)
        changes = []
        for variable in variables:
            old, new = self.value_of(variable, before), self.value_of(variable, now)
            paths = written.get(variable, set())
            if old is not new and () not in paths:
                type_ = self.sized(types.with_fixed_bounds(variable.type), span)
                changes.append(values.differ_outside(old, new, type_, paths, witness))
        return terms.any_of(changes)

    def has_type(self, value: Value, type_: ir.Type) -> Term:
        """Whether an integer, or each in a record or tuple, meets its constraint."""
        if isinstance(type_, ir.Record | ir.Tuple):
            return terms.all_of(map(self.has_type, value, type_.items))
        if not isinstance(type_, ir.Integer) or type_.ranges is None:
            return TRUE
        if (fixed := types.fixed_ranges(type_)) is not None:
            return arithmetic.in_ranges(value, fixed)
        bounds = [(self.bound(low), self.bound(high)) for low, high in type_.ranges]
        return terms.any_of(arithmetic.between(low, value, high) for low, high in bounds)

    # Knowledge

    def simplify(self, value: Value) -> Value:
        """The value, with what is known about these runs put in at its top."""
        if isinstance(value, tuple):
            return tuple([self.simplify(item) for item in value])
        known, facts = self.flow.known, self.facts
        while isinstance(value, Term) and value.op != "const":
            if (found := known.get(value) or facts.get(value)) is not None:
                value = found
                continue
            if value.op == "not":
                inner = known.get(value.args[0]) or facts.get(value.args[0])
                return not_(inner) if inner else value
            if value.op != "ite":
                break
            side = known.get(value.args[0]) or facts.get(value.args[0])
            if side is None:
                break
            value = value.args[1 if side is TRUE else 2]
        return value

    def add_facts(self, facts: Mapping[Term, Term]) -> None:
        self.facts |= facts
        # What was computed earlier could now be simpler.
        self.remembered.clear()

    # Events

    def note(
        self,
        role: Role,
        when: Term,
        what: str,
        span: Span,
        cause: Cause | None = None,
        about: Hidden | None = None,
    ) -> None:
        if (when := and_(self.flow.guard, when)) is not FALSE:
            place = Place(what, self.frame.site or span)
            self.frame.events.append(Event(role, when, place, cause, about))

    def require(
        self,
        condition: Term,
        what: str,
        span: Span,
        role: Role = Role.FAIL,
        cause: Cause | None = None,
        about: Hidden | None = None,
    ) -> None:
        """Stops the runs in which the condition is false."""
        if (condition := self.simplify(condition)) is TRUE:
            return
        self.note(role, not_(condition), what, span, cause, about)
        if condition is FALSE:
            raise NoRunsError
        self.flow = self.flow._replace(known={**self.flow.known, **learn(condition)})

    def hide(self, hidden: Hidden) -> None:
        """Records that the encoding is not exact, and marks the runs that pass here."""
        self.hidden.append(hidden)
        self.note(Role.REACH, TRUE, "hidden", hidden.span, about=hidden)

    def assume(self, condition: Term, span: Span) -> None:
        """Takes as given what a fact says."""
        self.require(condition, "", span, Role.EXCLUDE)

    def discard_unless(self, condition: Term, span: Span) -> None:
        """An `Assume`. If every run gets to it, all later terms are simplified by it."""
        if self.mode in (Mode.SHOW, Mode.GIVEN):
            raise UnsupportedError("`Assume` in a loop's annotation")
        everywhere = self.flow.guard is TRUE and self.frame.entered is TRUE
        self.require(condition, "assume", span, Role.DISCARD)
        if everywhere and self.mode is Mode.PROGRAM:
            self.add_facts(learn(condition))
            self._unify(condition)

    def _unify(self, condition: Term) -> None:
        """Gives one name to inputs that are assumed equal, so that their uses are one term."""
        for pair in filter(None, map(arithmetic.equated_unknowns, terms.conjuncts(condition))):
            kept, dropped = map(self.simplify, pair)
            if dropped.op == "const":
                kept, dropped = dropped, kept
            is_hidden = any(unknown.data.scope == "hidden" for unknown in pair)
            if dropped.op != "const" and not is_hidden and dropped not in terms.walk([kept]):
                done = {dropped: kept}
                constants = [(t, value) for t, value in self.facts.items() if value.op == "const"]
                renamed = [(rewrite(t, done, rebuild), value) for t, value in constants]
                self.add_facts({t: value for t, value in renamed if t.op not in ("const", "not")})
                self.add_facts({dropped: kept})

    def cut(self, what: str, span: Span, cause: Cause, about: Hidden | None = None) -> NoReturn:
        self.note(Role.CUT, TRUE, what, span, cause, about)
        raise NoRunsError

    # Case splits

    def split(self, term: Term, type_: ir.Type, span: Span) -> Term:
        """Gives the term one value in this encoding; other encodings take its other values.

        Where the values come from the type, a last case has all others, and is cut if a run gets
        here in it.
        """
        term = cast(Term, self.simplify(term))
        if term.op == "const":
            return term
        if term.op == "sum" and (settled := rebuild(term, self.simplify(term.args))).op == "const":
            self.add_facts({term: settled})
            return settled
        if any(loop.varies(term) for loop in self.loops):
            raise NoTemplateError
        options = terms.possible_values(term, _MOST_CASES)
        complete = options is not None
        if options is None:
            options = _values_of_type(term, type_)
        cases: list[Term] = [terms.const(term.sort, option) for option in options]
        if len(self.case_counts) == len(self.decisions):
            self.decisions.append(0)
        decision = self.decisions[len(self.case_counts)]
        self.case_counts.append(len(cases) if complete else len(cases) + 1)
        if decision == len(cases):
            others = terms.all_of(not_(equal(term, case)) for case in cases)
            self.hypothesis = and_(self.hypothesis, others)
            if self.hypothesis is FALSE:
                raise NoRunsError
            self.cut("a case split that leaves out some values", span, Cause.UNSUPPORTED)
        self.hypothesis = and_(self.hypothesis, equal(term, cases[decision]))
        # Knowing some of a choice's conditions would only make it another term the next time.
        parts = {} if term.op == "ite" else learn(equal(term, cases[decision]))
        self.add_facts({**parts, term: cases[decision]})
        return cases[decision]

    def size(self, size: ir.Size, span: Span) -> int:
        """A width or length as a number, by cases if need be."""
        if isinstance(size, int):
            return size
        return int(self.split(self.evaluate(size), size.type, span).data)

    def bound(self, size: ir.Size) -> Term:
        return integer(size) if isinstance(size, int) else self.evaluate(size)
