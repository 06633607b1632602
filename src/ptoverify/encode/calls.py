"""Calls: inlined, remembered when they change nothing, or replaced by what lemmas say."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from contextlib import contextmanager
from itertools import product
from typing import NamedTuple

from ptoverify.asl import ir, types
from ptoverify.asl.declarations import Function, Global
from ptoverify.asl.effects import effects
from ptoverify.asl.source import Span
from ptoverify.encode import values
from ptoverify.encode.events import Event, Events, Nested, Place, Role, arrives, recast
from ptoverify.encode.expressions import ExpressionEncoder
from ptoverify.encode.flow import Flow, Frame, NoRunsError, Plan, Thrown
from ptoverify.encode.values import UnsupportedError, Value
from ptoverify.smt import terms
from ptoverify.smt.arithmetic import integer, less
from ptoverify.smt.terms import FALSE, TRUE, Term, and_, not_

# A recursion on known arguments is followed this deep.
_DEEPEST = 1000
# What the REACH event of a summarised call says. Its span is the function's.
SUMMARISED = "summarised"


class Outcome(NamedTuple):
    """What a call does. `state` is None if it never returns."""

    events: Events
    throws: list[Thrown]
    state: dict[Global, Value] | None
    value: Value


# The calls that other encoders of this process can use again, the least recent first.
_SHARED: dict[Hashable, Outcome] = {}
_MOST_SHARED = 64


class CallEncoder(ExpressionEncoder):
    def __init__(self, plan: Plan, decisions: Iterable[int] = ()) -> None:
        super().__init__(plan, decisions)
        # "lemma" inside a lemma that is being used, "check" or "assume" inside a loop's annotation.
        self.mode = ""
        self._remembered: dict[Hashable, Outcome] = {}
        self._inputs: dict[Function, list[Global] | None] = {}
        self._abstract_calls: dict[Function, dict[tuple[Value, ...], None]] = {}
        self._describing = False
        self._summaries: dict[Hashable, Value] = {}

    def block(self, block: ir.Block) -> None:
        raise NotImplementedError

    def facts_changed(self) -> None:
        self._remembered.clear()

    @contextmanager
    def in_mode(self, mode: str) -> Iterator[None]:
        outer, self.mode = self.mode, mode
        try:
            yield
        finally:
            self.mode = outer

    def call(self, node: ir.Call, arguments: list[Value]) -> Value:
        function, span = node.function, node.span
        if function in self.plan.lemmas:
            return self._use_lemma(function, arguments, span)
        if function in self.plan.abstract:
            return self._abstract(node, arguments)
        if function in self.plan.summarised:
            return self._summarise(node, arguments)
        if (inputs := self._state_inputs(function)) is None:
            return self.apply(self.enter(function, arguments, span, self.flow.known), True)
        key = (function, *arguments, *(self.flow.state.get(variable) for variable in inputs))
        if (outcome := self._remembered.get(key)) is None:
            outcome = self._remembered[key] = self._shared(function, arguments, span, inputs)
        return self.apply(outcome, False)

    def _shared(
        self, function: Function, arguments: list[Value], span: Span, inputs: list[Global]
    ) -> Outcome:
        """A call that reads the untouched state, such as a sum over all registers, is the same in
        every encoding that has the same facts and has so far been exact and without cases."""
        if (
            not any(variable.mutable for variable in inputs)
            or not all(isinstance(argument, Term) for argument in arguments)
            or not self.flow.state.keys().isdisjoint(inputs)
            or not self._is_plain()
        ):
            return self.enter(function, arguments, span, {})
        plan = self.plan
        summarised = plan.summarised.intersection(effects(function).calls)
        setting = (plan.unroll, plan.summarise_above, plan.from_start, summarised, self.frame.site)
        key = (function, *arguments, setting, self.mode, frozenset(self.facts.items()))
        outcome = _SHARED.pop(key, None) or self.enter(function, arguments, span, {})
        if self._is_plain() and isinstance(outcome.value, Term):
            _SHARED[key] = outcome
            if len(_SHARED) > _MOST_SHARED:
                del _SHARED[next(iter(_SHARED))]
        return outcome

    def _is_plain(self) -> bool:
        return not (self._unknowns or self.approximations or self.case_counts)

    def _state_inputs(self, function: Function) -> list[Global] | None:
        """The globals that a call depends on, if it depends on no more and changes nothing."""
        if function not in self._inputs:
            total = effects(function)
            reached = (function, *total.calls)
            plain = not (
                function.in_library
                or total.writes
                or total.traits - {"print"}
                or any(f.node.recursion_limit or f in self.plan.lemmas for f in reached)
                or any(owner in reached for owner, _ in self.plan.invariants)
                or any(abstract in reached for abstract in self.plan.abstract)
            )
            self._inputs[function] = list(total.reads) if plain else None
        return self._inputs[function]

    def enter(
        self, function: Function, arguments: list[Value], span: Span, known: dict[Term, Term]
    ) -> Outcome:
        """Encodes a function's body, leaving the caller's runs as they are."""
        caller, body = self.flow, function.body
        inputs = dict(zip(function.signature.inputs, arguments, strict=True))
        depth = sum(frame.function is function for frame in self.frames)
        site = self.frame.site or (span if function.in_library else None)
        frame = Frame(function, and_(self.frame.entered, caller.guard), site)

        def run() -> None:
            if body.recursion_limit is not None:
                self.require(
                    less(integer(depth), self.bound(body.recursion_limit)), "recursion-limit", span
                )
            settled = depth == 0 or frame.entered is self._first_entry(function)
            if depth > (_DEEPEST if settled else self.plan.unroll):
                self.stop(Role.CUT, f"a recursion that may go deeper than {depth - 1}", span)
            self.block(body.statements)
            frame.returns.append((self.flow, ()))

        self.frames.append(frame)
        try:
            self.attempt(Flow(TRUE, inputs, caller.state, known), run)
            if not frame.returns:
                return Outcome(frame.events, frame.throws, None, None)
            exits = [
                (flow.guard, flow._replace(locals=inputs), value) for flow, value in frame.returns
            ]
            value = self.join(exits, known)
            return Outcome(frame.events, frame.throws, self.flow.state, value)
        finally:
            self.frames.pop()
            self.flow = caller

    def _first_entry(self, function: Function) -> Term:
        return next(frame.entered for frame in self.frames if frame.function is function)

    def apply(self, outcome: Outcome, with_state: bool) -> Value:
        caller = self.flow
        if outcome.events:
            self.frame.events.append(Nested(caller.guard, outcome.events))
        guard = caller.guard
        for thrown in outcome.throws:
            leaving = caller._replace(
                guard=and_(caller.guard, thrown.flow.guard), state=thrown.flow.state
            )
            self.frame.throws.append(thrown._replace(flow=leaving))
            guard = and_(guard, not_(thrown.flow.guard))
        if outcome.state is None or guard is FALSE:
            raise NoRunsError
        self.flow = caller._replace(
            guard=guard, state=outcome.state if with_state else caller.state
        )
        return outcome.value

    def forget(self, total: ir.Footprint, span: Span) -> None:
        """Gives any value to all that some code may write."""
        if "restore" in total.traits:
            raise UnsupportedError("`Restore` in code that is summarised")
        written: dict[ir.Local | Global, set[tuple[int, ...]]] = defaultdict(set)
        for variable, path in total.writes:
            written[variable].add(path)
        globals_ = sorted((v for v in written if isinstance(v, Global)), key=lambda v: v.name)
        variables: list[ir.Local | Global] = [v for v in self.flow.locals if v in written]
        for variable in variables + globals_:
            old = (
                self.read(variable) if isinstance(variable, Global) else self.flow.locals[variable]
            )
            type_ = variable.type
            if isinstance(type_, ir.Integer) and types.open_sizes(type_):
                type_ = types.between(*types.hull(type_))
            type_ = types.map_sizes(type_, lambda size: self.size(size, span))
            self.bind(variable, values.forget(old, self.unknown(type_), written[variable]))

    def _summarise(self, node: ir.Call, arguments: list[Value]) -> Value:
        """Any result and any writes. Whether the call fails is left to whoever made the plan."""
        function, total = node.function, effects(node.function)
        self.approximate(f"`{function.name}` is summarised", node.span)
        self.note(Role.REACH, TRUE, SUMMARISED, function.span)
        self.forget(total, node.span)
        type_ = types.map_sizes(node.type, lambda size: self.size(size, node.span))
        key: Hashable = object()
        if not total.writes and not total.traits:
            key = (function, *arguments, *map(self.flow.state.get, total.reads))
        if key not in self._summaries:
            self._summaries[key] = () if type_ is ir.NOTHING else self.unknown(type_)
        return self._summaries[key]

    # Lemmas

    def _lemma_events(self, lemma: Function, arguments: list[Value], span: Span) -> Events:
        with self.in_mode("lemma"):
            return self.enter(lemma, arguments, span, {}).events

    def _use_lemma(self, lemma: Function, arguments: list[Value], span: Span) -> Value:
        """The lemma's assumptions must hold here, and then none of its failures can happen."""

        def turn(event: Event) -> Event | None:
            if event.role is Role.DISCARD:
                return Event(Role.FAIL, event.when, Place("lemma", span))
            return event._replace(role=Role.ABSURD) if event.role is Role.FAIL else event

        # The lemmas that a lemma uses were steps of its own proof; they add nothing here.
        if self.mode != "lemma":
            events = recast(self._lemma_events(lemma, arguments, span), turn)
            self.frame.events.append(Nested(self.flow.guard, events))
        return ()

    def _abstract(self, node: ir.Call, arguments: list[Value]) -> Value:
        function = node.function
        self.approximate(f"`{function.name}` is abstract", node.span)
        indices = tuple(_scalars(tuple(arguments)))
        name = f"{function.name}@{list(self.plan.abstract).index(function)}"
        calls = self._abstract_calls.setdefault(function, {})
        if not self._describing:
            calls[tuple(arguments)] = None
            self._describe(function, tuple(arguments), node.span)
        fails = values.fresh("hidden", f"{name} fails", ir.BOOLEAN, indices)
        # In a lemma this turns into a fact: so a lemma also tells that a call returns.
        role = Role.FAIL if self.mode == "lemma" else Role.DOUBT
        self.note(role, fails, f"no lemma says that `{function.name}` returns here", node.span)
        return values.fresh("hidden", name, node.type, indices)

    def _describe(self, function: Function, latest: tuple[Value, ...], span: Span) -> None:
        """States each lemma about the function for this call, alone or with earlier ones."""
        self._describing = True
        try:
            for lemma in self.plan.abstract[function]:
                formals = lemma.signature.inputs
                for calls in product(
                    self._abstract_calls[function], repeat=len(formals) // len(latest)
                ):
                    if latest in calls:
                        arguments = [argument for call in calls for argument in call]
                        typed = terms.all_of(
                            map(self.has_type, arguments, (f.type for f in formals))
                        )
                        events = self._lemma_events(lemma, arguments, span)
                        fails = arrives(events, lambda e: e.role is Role.FAIL, lambda _: True)
                        self.note(Role.ABSURD, and_(typed, fails), lemma.name, span)
        finally:
            self._describing = False


def _scalars(value: Value) -> Iterator[Term]:
    if isinstance(value, tuple):
        for item in value:
            yield from _scalars(item)
    elif isinstance(value, Term):
        yield value
    else:
        raise UnsupportedError("an array as the argument of an abstract function")
