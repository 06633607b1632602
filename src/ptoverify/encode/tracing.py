"""Encoding a `for` loop as a trace: finding what it carries, and keeping its template."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial

from ptoverify.asl import ir, types
from ptoverify.asl.traversal import carried
from ptoverify.encode.annotations import Annotation
from ptoverify.encode.changes import Change, Comparison, Whole, union
from ptoverify.encode.control import attempt, either, join, narrowed, skip
from ptoverify.encode.events import GUESSED, Cause, Event, Role, arrives, ends_run, every
from ptoverify.encode.heads import Head
from ptoverify.encode.iterations import is_element
from ptoverify.encode.state import Flow, Mark, NoTemplateError, State
from ptoverify.encode.traces import Location, Loop, Pass, Trace, Variable
from ptoverify.encode.values import Value
from ptoverify.smt.arithmetic import ZERO, less, plus
from ptoverify.smt.rewrite import propagate
from ptoverify.smt.terms import FALSE, TRUE, Term, and_, not_, walk

# The body is encoded again each time that it turns out to change more.
_MOST_TRIES = 6


@dataclass
class Tracing:
    """`iterate` encodes the body, given how many iterations came before, and the index."""

    state: State
    node: ir.For
    annotation: Annotation | None
    iterate: Callable[[Term, Term], None]

    def run(self, first: Term, last: Term) -> bool:
        """False if the body is no template of every iteration. Nothing has then been encoded."""
        state, start, mark = self.state, self.state.flow, self.state.mark()
        with suppress(NoTemplateError):
            self._trace(self._loop(first, last))
            return True
        state.rewind(mark, start)
        return False

    def _trace(self, loop: Loop) -> None:
        """Encodes the body until it changes nothing outside the frame, which is then proved."""
        state, span = self.state, self.node.span
        state.assume(loop.entered, span)
        entry, begun = state.flow, state.mark()
        frame: dict[Variable, Change] = dict.fromkeys(self._assigned_scalars(), Whole())
        steps: dict[Location, Term] = {}
        guessed: dict[Location, Term] = {}
        for _ in range(_MOST_TRIES):
            kinds = {v: state.sized(types.with_fixed_bounds(v.type), span) for v in frame}
            values = {v: state.value_of(v, entry) for v in frame}
            trace = Trace(loop, frame, kinds, values, steps, guessed)
            head, after = self._iteration(trace, entry)
            wider = self._widened(trace, head, after) if after else frame
            if wider == frame:
                trace.after = {v: state.value_of(v, after or head) for v in frame}
                is_last_try = bool(steps) or not after
                if not is_last_try:
                    guessed = trace.likely_steps() if state.plan.likely_steps else {}
                    steps = trace.constant_steps() | guessed
                if is_last_try or not steps:
                    self._keep_template(loop, after, begun)
                    self._finish(trace, entry)
                    return
            frame = wider
            state.rewind(begun, entry)
        raise NoTemplateError

    def _loop(self, first: Term, last: Term) -> Loop:
        state, node = self.state, self.node
        low, high = types.hull(node.variable.type)
        bottom, top = (last, first) if node.down else (first, last)
        if (low := max(low, bottom.low)) >= (high := min(high, top.high)):
            raise NoTemplateError
        index, early = state.unknown(types.between(low, high)), state.unknown(ir.BOOLEAN)
        function = state.frame.function
        in_proof = function is not None and function.program.proofs
        return Loop(node, state.loops, first, last, index, early, index.data.path, in_proof)

    def _assigned_scalars(self) -> Iterator[Variable]:
        """A first guess at the frame, which spares most loops a second try."""
        assigned = {variable for variable, _ in carried(self.node).writes}
        for variable, value in self.state.flow.locals.items():
            if variable in assigned and isinstance(value, Term):
                yield variable

    @contextmanager
    def _inside(self, loop: Loop) -> Iterator[None]:
        self.state.loops = (*loop.enclosing, loop)
        try:
            yield
        finally:
            self.state.loops = loop.enclosing

    def _head(self, trace: Trace, entry: Flow, index: Term) -> Head:
        for variable, value in trace.values_at(index).items():
            self.state.bind(variable, value)
        return Head(self.state, self.node, self.annotation, entry, list(trace.frame), (trace,))

    def _iteration(self, trace: Trace, entry: Flow) -> tuple[Flow, Flow | None]:
        """The runs at the head of the iteration in which they leave, and at its end."""
        state, loop = self.state, trace.loop
        state.flow = narrowed(entry, loop.early)
        head = self._head(trace, entry, loop.index)

        def iteration() -> None:
            state.assume(Pass(loop, loop.outer).has(loop.index), self.node.span)
            count = loop.steps_to(loop.index)
            head.assume(count, loop.index)
            self.iterate(count, loop.index)
            for where in trace.guessed:
                stepped = trace.has_stepped(where, state.value_of(where[0], state.flow))
                about = head.about
                state.require(stepped, GUESSED, self.node.span, Role.DOUBT, Cause.INFERENCE, about)
            head.show_again(loop.index, plus(loop.index, loop.sign))

        with self._inside(loop):
            ended = attempt(state, head.flow, iteration)
        return head.flow, ended[0] if ended else None

    def _widened(self, trace: Trace, head: Flow, after: Flow) -> dict[Variable, Change]:
        state, frame = self.state, dict(trace.frame)
        state.flow = after
        comparison = Comparison(lambda index: not trace.loop.varies(index), state.simplify)
        variables: list[Variable] = [*head.locals, *(head.state | after.state)]
        for variable in variables:
            old, new = state.value_of(variable, head), state.value_of(variable, after)
            if change := comparison.changes(old, new, variable.type):
                frame[variable] = union(frame.get(variable), change)
        return frame

    def _keep_template(self, loop: Loop, after: Flow | None, begun: Mark) -> None:
        """No event stops an iteration that runs to its end.

        That its checks pass is of use where a loop exists to make them. Elsewhere it is left out,
        as it would only make each goal larger.
        """
        state, events = self.state, self.state.frame.events[begun.events :]
        assumes = any(event.role is Role.DISCARD for event in every(events))
        loop.can_leave = assumes or state.frame.exits != (begun.returns, begun.throws)
        own = {id(event) for event in events}

        def is_of_use(event: Event) -> bool:
            if event.role is not Role.FAIL:
                return False
            return loop.in_proof or (id(event) in own and _reads_an_element(loop, event.when))

        def never(wanted: Callable[[Event], bool]) -> Term:
            return not_(arrives(events, wanted, lambda _: False))

        goes_on = never(lambda event: ends_run(event) and event.role is not Role.FAIL)
        whole = and_(after.guard, goes_on) if after else FALSE
        loop.completes = propagate(Pass(loop, loop.outer).of(whole, loop.index))
        loop.succeeds = never(is_of_use)
        if after:
            # The runs that go on from here leave in a later iteration, or not at all.
            state.flow = after
            state.note(Role.EXCLUDE, TRUE, "", self.node.span)

    def _finish(self, trace: Trace, entry: Flow) -> None:
        state, loop = self.state, trace.loop

        def finished() -> Value:
            head = self._head(trace, entry, loop.end)
            if head.has_invariants:
                # An invariant need not hold of a loop that has no iteration.
                assume = partial(head.assume, loop.count, plus(loop.last, loop.sign))
                either(state, less(ZERO, loop.count), assume, skip)

        ended = attempt(state, narrowed(entry, not_(loop.early)), finished)
        join(state, [(TRUE, *ended)] if ended else [], entry.known)


def _reads_an_element(loop: Loop, condition: Term) -> bool:
    return any(is_element(term) and loop.varies(term) for term in walk([condition]))
