"""Calls whose bodies are opened. One that changes nothing is encoded once for its inputs."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from typing import NamedTuple, cast

from ptoverify.asl import ir
from ptoverify.asl.declarations import Function, Global
from ptoverify.asl.graph import Component, component
from ptoverify.asl.source import Span
from ptoverify.encode.control import attempt, join
from ptoverify.encode.events import Cause, Events, Nested
from ptoverify.encode.plan import Kind
from ptoverify.encode.state import Flow, Frame, Mode, NoRunsError, State, Thrown
from ptoverify.encode.values import Value
from ptoverify.smt import effort
from ptoverify.smt.arithmetic import integer, less
from ptoverify.smt.terms import FALSE, TRUE, Term, and_, not_

# A recursion on known arguments is followed this deep.
_DEEPEST = 1000
_CALL_EFFORT = 200


class Outcome(NamedTuple):
    """What a call does. `state` is None if it never returns."""

    function: Function
    events: Events
    throws: list[Thrown]
    state: dict[Global, Value] | None
    value: Value


class _Shared(NamedTuple):
    outcome: Outcome
    opened: list[Function]
    effort: int


# The calls that other encoders of this process can use again, the least recent first.
_SHARED: dict[Hashable, _Shared] = {}
_MOST_SHARED = 64
# What these facts say of a call depends on more than the call's own inputs.
_CONTEXTUAL = (Kind.LEMMA, Kind.ABSTRACTION, Kind.LOOP)


class Calls:
    """`block` encodes statements. `opened` gains each function whose body is encoded."""

    def __init__(self, state: State, block: Callable[[ir.Block], None]) -> None:
        self.state, self.block = state, block
        self.opened: dict[Function, None] = {}
        # Each statement that is encoded, with its function.
        self.visited: dict[ir.Stmt, Function | None] = {}
        self._under_way = Counter[Function]()
        self._recursions = Counter[Component]()
        # Encoded again under more facts, these would have other unknowns than the first time.
        self._traced: dict[Hashable, object] = {}
        self._kinds: dict[Component, frozenset[Kind]] = {}

    def within_limited_recursion(self, function: Function) -> bool:
        """Whether calls under way count towards a limit that this call may meet.

        Every fact is proved of a call that starts with none, and so does not hold of this one.
        """
        cycle = component(function)
        return cycle.limited and self._recursions[cycle] > 0

    @contextmanager
    def as_if_outermost(self) -> Iterator[None]:
        """For a lemma that the run does not call: the calls under way are none of its own."""
        outer = self._under_way, self._recursions
        self._under_way, self._recursions = Counter(), Counter()
        try:
            yield
        finally:
            self._under_way, self._recursions = outer

    def inline(self, function: Function, arguments: list[Value], span: Span) -> Value:
        state, cycle = self.state, component(function)
        total = cycle.effects
        if (
            function.in_library
            or total.writes
            or total.traits - {"print"}
            or cycle.limited
            or function.node.recursion_limit
            or not self._facts_below(cycle).isdisjoint(_CONTEXTUAL)
        ):
            return self.apply(self.enter(function, arguments, span, state.flow.known), span)
        # The spec's own code means the same in a fact as in the program.
        is_plain = state.mode is Mode.FACT and not function.program.proofs
        mode = Mode.PROGRAM if is_plain else state.mode
        key: Hashable = (function, mode, *arguments, *map(state.flow.state.get, total.reads))
        if (known := state.remembered.get(key) or self._traced.get(key)) is None:
            enter = self._shared if self._may_share(function, arguments) else self.enter
            earlier = len(state.hidden)
            known = state.remembered[key] = enter(function, arguments, span, {})
            if state.plan.traces and any(hidden.loop for hidden in state.hidden[earlier:]):
                self._traced[key] = known
        return self.apply(cast(Outcome, known), span, keep_state=True)

    def _facts_below(self, cycle: Component) -> frozenset[Kind]:
        """The kinds of the facts that a call may meet."""
        if cycle not in self._kinds:
            plan = self.state.plan
            facts = [*map(plan.in_place_of, cycle.members)]
            facts += [fact for (owner, _), fact in plan.loops.items() if owner in cycle.members]
            own = frozenset(fact.kind for fact in facts if fact)
            self._kinds[cycle] = own.union(*[self._facts_below(inner) for inner in cycle.below])
        return self._kinds[cycle]

    def _may_share(self, function: Function, arguments: list[Value]) -> bool:
        """Whether it is a loop over the untouched state, such as a sum over all registers."""
        cycle = component(function)
        reads = cycle.effects.reads
        return (
            any(variable.mutable for variable in reads)
            and self.state.flow.state.keys().isdisjoint(reads)
            and all(isinstance(argument, Term) for argument in arguments)
            and any(isinstance(statement, ir.Loop) for statement in function.body.flat)
            and not self._facts_below(cycle)
        )

    def _shared(
        self, function: Function, arguments: list[Value], span: Span, known: dict[Term, Term]
    ) -> Outcome:
        """A call as other encodings of this process have it, at the effort that it took them."""
        state, plan = self.state, self.state.plan
        setting = (plan.unroll, plan.summarise_above, plan.traces, plan.likely_steps)
        facts = frozenset(state.facts.items())
        key = (function, *arguments, setting, plan.from_start, state.mode, facts)
        if (shared := _SHARED.pop(key, None)) is None:
            inexact = len(state.hidden), len(state.case_counts), len(state.unknowns)
            outer, self.opened, started = self.opened, {}, effort.spent()
            try:
                with state.afresh():
                    outcome = self.enter(function, arguments, span, known)
            finally:
                opened, self.opened = list(self.opened), outer | self.opened
            exact = inexact == (len(state.hidden), len(state.case_counts), len(state.unknowns))
            if not exact or not isinstance(outcome.value, Term):
                return outcome
            shared = _Shared(outcome, opened, effort.spent() - started)
        else:
            effort.charge(shared.effort)
            state.profile[function] += shared.effort
            self.opened |= dict.fromkeys(shared.opened)
            for callee in shared.opened:
                self.visited |= dict.fromkeys(callee.body.flat, callee)
        _SHARED[key] = shared
        if len(_SHARED) > _MOST_SHARED:
            del _SHARED[next(iter(_SHARED))]
        return shared.outcome

    def enter(
        self, function: Function, arguments: list[Value], span: Span, known: dict[Term, Term]
    ) -> Outcome:
        """Encodes a function's body, leaving the caller's runs as they are."""
        state, cycle = self.state, component(function)
        caller, body, depth = state.flow, function.body, self._under_way[function]
        inputs = dict(zip(function.signature.inputs, arguments, strict=True))
        site = state.frame.site or (span if function.in_library else None)
        frame = Frame(function, and_(state.frame.entered, caller.guard), site, span)

        def run() -> None:
            if body.recursion_limit is not None:
                room = less(integer(depth), state.bound(body.recursion_limit))
                state.require(room, "recursion-limit", span)
            settled = depth == 0 or frame.entered is self._first_entry(function)
            if depth > (_DEEPEST if settled else state.plan.unroll):
                state.cut(f"a recursion that may go deeper than {depth - 1}", span, Cause.UNROLLING)
            self.block(body.statements)
            frame.returns.append((state.flow, ()))

        started = effort.spent()
        effort.charge(_CALL_EFFORT)
        self.opened[function] = None
        self._under_way[function] += 1
        self._recursions[cycle] += 1
        state.frames.append(frame)
        try:
            attempt(state, Flow(TRUE, inputs, caller.state, known), run)
            if not frame.returns:
                return Outcome(function, frame.events, frame.throws, None, None)
            exits = [
                (flow.guard, flow._replace(locals=inputs), value) for flow, value in frame.returns
            ]
            value = join(state, exits, known)
            return Outcome(function, frame.events, frame.throws, state.flow.state, value)
        finally:
            state.frames.pop()
            state.flow = caller
            self._under_way[function] -= 1
            self._recursions[cycle] -= 1
            state.profile[function] += 0 if depth else effort.spent() - started

    def _first_entry(self, function: Function) -> Term:
        return next(frame.entered for frame in self.state.frames if frame.function is function)

    def apply(self, outcome: Outcome, span: Span, keep_state: bool = False) -> Value:
        """Lets the caller's runs go through a call."""
        state = self.state
        caller, frame = state.flow, state.frame
        if outcome.events:
            frame.events.append(Nested(caller.guard, outcome.events, outcome.function, span))
        guard = caller.guard
        for thrown in outcome.throws:
            leaving = caller._replace(
                guard=and_(caller.guard, thrown.flow.guard), state=thrown.flow.state
            )
            frame.throws.append(thrown._replace(flow=leaving))
            guard = and_(guard, not_(thrown.flow.guard))
        if outcome.state is None or guard is FALSE:
            raise NoRunsError
        state.flow = caller._replace(
            guard=guard, state=caller.state if keep_state else outcome.state
        )
        return outcome.value
