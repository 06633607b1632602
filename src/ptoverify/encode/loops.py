"""Loops: unrolled, traced, or replaced by one arbitrary iteration under an invariant."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from ptoverify.asl import ir, types
from ptoverify.asl.traversal import statements
from ptoverify.encode.annotations import Annotation, Annotations
from ptoverify.encode.control import attempt, either, join, narrowed, skip
from ptoverify.encode.events import Cause, Hidden
from ptoverify.encode.heads import havoc_head
from ptoverify.encode.state import Flow, State
from ptoverify.encode.tracing import Tracing
from ptoverify.encode.values import Value
from ptoverify.smt import effort, terms
from ptoverify.smt.arithmetic import (
    ZERO,
    at_most,
    between,
    integer,
    less,
    plus,
    scale,
    subtract,
    weighted,
)
from ptoverify.smt.terms import FALSE, TRUE, Term, and_, not_


class Loops:
    """`block` encodes statements."""

    def __init__(
        self, state: State, annotations: Annotations, block: Callable[[ir.Block], None]
    ) -> None:
        self.state, self.annotations, self.block = state, annotations, block

    def loop(self, node: ir.Loop) -> None:
        state, started = self.state, effort.spent()
        outer = state.flow.locals
        try:
            if isinstance(node, ir.For):
                self._for(node, self.annotations.of(node))
            else:
                assert isinstance(node, ir.While)
                self._while(node, self.annotations.of(node))
        finally:
            state.profile[node] += effort.spent() - started
        state.keep_locals(outer)

    def _unroll(
        self, node: ir.Loop, goes_on: Callable[[int], Term], step: Callable[[int], None]
    ) -> None:
        """Follows a loop through so many iterations that may not happen, and any that must."""
        state, most = self.state, self.state.plan.unroll
        exits: list[tuple[Term, Flow, Value]] = []
        start, pending = state.flow, state.frame.exits
        unbounded = isinstance(node, ir.While)

        def run() -> None:
            count = 0
            while (condition := state.simplify(goes_on(count))) is not FALSE:
                if condition is not TRUE:
                    exits.append((not_(condition), narrowed(state.flow, not_(condition)), None))
                    state.flow = narrowed(state.flow, condition)
                unsure = len(exits)
                if unbounded and state.flow.guard is not start.guard:
                    # Some runs have left, perhaps from the body, so no iteration is sure.
                    unsure += count
                if unsure > (2 * most if unbounded else most):
                    what = f"a loop that may run more than {count} times"
                    about = Hidden(node.span, state.frame.function, loop=node)
                    state.cut(what, node.span, Cause.UNROLLING, about)
                step(count)
                count += 1

        if last := attempt(state, start, run):
            exits.append((TRUE, *last))
        join(state, exits, start.known)
        if pending == state.frame.exits:
            state.flow = state.flow._replace(guard=start.guard)

    def _for(self, node: ir.For, annotation: Annotation | None) -> None:
        state = self.state
        first, last = state.evaluate(node.first), state.evaluate(node.last)
        limit = None if node.limit is None else state.bound(node.limit)
        sign = -1 if node.down else 1
        total = plus(scale(sign, subtract(last, first)), 1)
        low, high = types.hull(node.variable.type)
        most = min(total.high, high - low + 1)

        def step(count: Term, index: Term) -> None:
            if limit is not None:
                state.require(less(count, limit), "loop-limit", node.span)
            state.bind(node.variable, index)
            self.block(node.body)

        def unrolled_step(count: int) -> None:
            step(integer(count), weighted(terms.INT, sign * count, [(1, first)]))

        if not annotation and not self._is_long(node, total, most):
            self._unroll(
                node, lambda n: less(integer(n), total) if n < most else FALSE, unrolled_step
            )
            return

        def summary() -> None:
            head = havoc_head(state, node, annotation)

            def iteration() -> None:
                bottom, top = (last, first) if node.down else (first, last)
                index = state.unknown(types.between(max(low, bottom.low), min(high, top.high)))
                state.assume(between(bottom, index, top), node.span)
                count = scale(sign, subtract(index, first))
                head.assume(count, index)
                step(count, index)
                head.show_again(index, plus(index, sign))
                head.end_iteration()

            finished = partial(head.assume, total, plus(last, sign))
            either(state, state.unknown(ir.BOOLEAN), iteration, finished)

        def summarise() -> None:
            if annotation:
                either(state, less(ZERO, total), partial(annotation.show, first, "on entry"), skip)
            if state.plan.traces and Tracing(state, node, annotation, step).run(first, last):
                return
            either(state, less(ZERO, total), summary, skip)

        self._summarised(summarise)

    def _is_long(self, node: ir.For, total: Term, most: float) -> bool:
        plan = self.state.plan
        if plan.summarise_above is None:
            return False
        # The counts of a nest multiply.
        inner = (isinstance(statement, ir.Loop) for statement in statements(node.body))
        nested = plan.traces and (bool(self.state.loops) or any(inner))
        return most > (plan.summarise_above if total.op == "const" and not nested else plan.unroll)

    def _while(self, node: ir.While, annotation: Annotation | None) -> None:
        state = self.state
        limit = None if node.limit is None else state.bound(node.limit)

        def goes_on(count: int) -> Term:
            return TRUE if node.repeat and count == 0 else state.evaluate(node.condition)

        def step(count: int) -> None:
            if limit is not None:
                state.require(less(integer(count), limit), "loop-limit", node.span)
            self.block(node.body)

        if not annotation:
            self._unroll(node, goes_on, step)
            return
        if node.repeat:
            step(0)
        if (measure := annotation.show(None, "on entry")) is None:
            what = f"a `while` loop whose annotation {annotation.function.name} has no `Decreases`"
            state.cut(what, node.span, Cause.INDUCTION, annotation.about())
        if limit is not None:
            enough = at_most(plus(measure, 1 if node.repeat else 0), limit)
            annotation.require(enough, "the measure may start above the loop's limit", node.span)

        def summary() -> None:
            head = havoc_head(state, node, annotation)
            before = head.assume(ZERO, None)

            def iteration() -> None:
                self.block(node.body)
                after = head.show_again(None, None)
                falls = and_(less(ZERO, before), less(after, before)) if before and after else FALSE
                annotation.require(falls, "the measure may not be positive and fall", node.span)
                head.end_iteration()

            either(state, state.evaluate(node.condition), iteration, skip)

        self._summarised(summary)

    def _summarised(self, summary: Callable[[], object]) -> None:
        """Runs a summary. The runs that it discards are gone, so the guard need not name them."""
        state = self.state
        guard, pending = state.flow.guard, state.frame.exits
        summary()
        if pending == state.frame.exits:
            state.flow = state.flow._replace(guard=guard)
