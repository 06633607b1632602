"""Loops: unrolled, or replaced by one arbitrary iteration under an invariant."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import partial

from ptoverify.asl import ir, types
from ptoverify.asl.declarations import Function
from ptoverify.asl.effects import with_callees
from ptoverify.encode.calls import CallEncoder
from ptoverify.encode.counters import growth
from ptoverify.encode.events import Role
from ptoverify.encode.flow import Flow, Plan
from ptoverify.encode.values import UnsupportedError, Value
from ptoverify.smt import terms
from ptoverify.smt.arithmetic import (
    ZERO,
    add,
    at_most,
    between,
    integer,
    less,
    multiply,
    plus,
    scale,
    subtract,
    weighted,
)
from ptoverify.smt.terms import FALSE, TRUE, Term, and_, not_

LOOP_SUMMARY = "a loop is summarised"


class LoopEncoder(CallEncoder):
    def __init__(self, plan: Plan, decisions: Iterable[int] = ()) -> None:
        super().__init__(plan, decisions)
        # The harness's own variables, as they were at its current statement.
        self.ghosts: dict[str, tuple[Value, ir.Type]] = {}
        self.measure: Term | None = None

    def loop(self, node: ir.Loop) -> None:
        function = self.frame.function
        assert function is not None
        annotation = None if self.mode else self.plan.invariants.get((function, node.number))
        if isinstance(node, ir.For):
            self._for(node, annotation)
        else:
            assert isinstance(node, ir.While)
            self._while(node, annotation)

    def _unroll(
        self, node: ir.Loop, goes_on: Callable[[int], Term], step: Callable[[int], None], most: int
    ) -> None:
        """Follows a loop through `most` iterations that may not happen, and any that must."""
        exits: list[tuple[Term, Flow, Value]] = []
        start, pending = self.flow, (len(self.frame.returns), len(self.frame.throws))

        def run() -> None:
            count = 0
            while (condition := self.simplify(goes_on(count))) is not FALSE:
                if condition is not TRUE:
                    leaving = self.narrowed(self.flow, not_(condition))
                    exits.append((not_(condition), leaving, None))
                    self.flow = self.narrowed(self.flow, condition)
                unsure = len(exits) + (
                    count
                    if isinstance(node, ir.While) and self.flow.guard is not start.guard
                    else 0
                )
                if unsure > (2 * most if isinstance(node, ir.While) else most):
                    self.stop(Role.CUT, f"a loop that may run more than {count} times", node.span)
                step(count)
                count += 1

        if last := self.attempt(start, run):
            exits.append((TRUE, *last))
        self.join(exits, start.known)
        if pending == (len(self.frame.returns), len(self.frame.throws)):
            self.flow = self.flow._replace(guard=start.guard)

    def _for(self, node: ir.For, annotation: Function | None) -> None:
        first, last = self.expression(node.first), self.expression(node.last)
        limit = None if node.limit is None else self.bound(node.limit)
        sign = -1 if node.down else 1
        total = plus(scale(sign, subtract(last, first)), 1)
        low, high = types.hull(node.variable.type)
        most = min(total.high, high - low + 1)

        def position(count: Term) -> Term:
            return weighted(terms.INT, 0, ((1, first), (sign, count)))

        def step(count: Term, index: Term) -> None:
            self.bind(node.variable, index)
            self.block(node.body)
            if limit is not None:
                self.require(less(count, limit), "loop-limit", node.span)

        threshold = self.plan.summarise_above
        long = threshold is not None and most > (
            threshold if total.op == "const" else self.plan.unroll
        )
        if not annotation and not long:
            self._unroll(
                node,
                lambda count: less(integer(count), total) if count < most else FALSE,
                lambda count: step(integer(count), position(integer(count))),
                self.plan.unroll,
            )
            return

        def summary() -> None:
            self._annotate(node, annotation, "check", first, "on entry")
            before = self.flow.locals
            self._forget(node)

            def at_head(count: Term, index: Term) -> None:
                self._bound_counters(node, before, count)
                self._annotate(node, annotation, "assume", index)

            def iteration() -> None:
                bottom, top = (last, first) if node.down else (first, last)
                index = self.unknown(types.between(max(low, bottom.low), min(high, top.high)))
                self.require(between(bottom, index, top), "", node.span, Role.ABSURD)
                count = scale(sign, subtract(index, first))
                at_head(count, index)
                step(count, index)
                self._annotate(node, annotation, "check", plus(index, sign), "after an iteration")
                self.stop(Role.ABSURD, "", node.span)

            self.either(
                self.unknown(ir.BOOLEAN), iteration, lambda: at_head(total, plus(last, sign))
            )

        self._summarised(partial(self.either, less(ZERO, total), summary, lambda: None))

    def _while(self, node: ir.While, annotation: Function | None) -> None:
        limit = None if node.limit is None else self.bound(node.limit)

        def goes_on(count: int) -> Term:
            return TRUE if node.repeat and count == 0 else self.expression(node.condition)

        def step(count: int) -> None:
            if limit is not None:
                self.require(less(integer(count), limit), "loop-limit", node.span)
            self.block(node.body)

        if not annotation:
            self._unroll(node, goes_on, step, self.plan.unroll)
            return
        if node.repeat:
            step(0)
        measure = self._annotate(node, annotation, "check", None, "on entry")
        if measure is None:
            self.stop(
                Role.CUT,
                f"a `while` loop whose annotation {annotation.name} has no `Decreases`",
                node.span,
            )
        if limit is not None:
            enough = at_most(plus(measure, node.repeat), limit)
            self.require(
                enough, "the measure may start above the loop's limit", node.span, Role.DOUBT
            )

        def iteration(before: Term) -> None:
            self.block(node.body)
            after = self._annotate(node, annotation, "check", None, "after an iteration")
            falls = FALSE if after is None else and_(less(ZERO, before), less(after, before))
            self.require(falls, "the measure may not be positive and fall", node.span, Role.DOUBT)
            self.stop(Role.ABSURD, "", node.span)

        def summary() -> None:
            self._forget(node)
            before = self._annotate(node, annotation, "assume", None) or ZERO
            self.either(self.expression(node.condition), partial(iteration, before), lambda: None)

        self._summarised(summary)

    def _summarised(self, summary: Callable[[], object]) -> None:
        """Runs a summary. The runs that it discards are gone, so the guard need not name them."""
        guard, pending = self.flow.guard, (len(self.frame.returns), len(self.frame.throws))
        summary()
        if pending == (len(self.frame.returns), len(self.frame.throws)):
            self.flow = self.flow._replace(guard=guard)

    def _forget(self, node: ir.Loop) -> None:
        """Gives any value to all that the loop may write."""
        self.approximate(LOOP_SUMMARY, node.span)
        self.forget(with_callees(node.footprint), node.span)

    def _bound_counters(self, node: ir.For, before: dict[ir.Local, Value], count: Term) -> None:
        for variable, start in before.items():
            if isinstance(variable.type, ir.Integer) and (variable, ()) in node.footprint.writes:
                if step := growth(node.body, variable, self._steady):
                    most = add(start, multiply(count, step))
                    self.require(
                        between(start, self.flow.locals[variable], most), "", node.span, Role.ABSURD
                    )

    def _steady(self, node: ir.Expr) -> Value:
        """The value of an expression over what cannot change, and cannot fail; else None."""
        match node:
            case ir.Const() | ir.Local(mutable=False):
                return (
                    self.expression(node)
                    if isinstance(node, ir.Const)
                    else self.flow.locals.get(node)
                )
            case ir.Item():
                return (whole := self._steady(node.base)) and whole[node.position]
            case ir.Op(name="add" | "sub"):
                operands = [self._steady(operand) for operand in node.operands]
                return self.operator(node, operands) if all(operands) else None
        return None

    def _annotate(
        self,
        node: ir.Loop,
        annotation: Function | None,
        mode: str,
        index: Term | None,
        when: str = "",
    ) -> Term | None:
        """Runs the annotation on the variables that its parameters name. Gives its measure."""
        if annotation is None:
            return None
        arguments = []
        for formal in annotation.signature.inputs:
            variable = node.scope.get(formal.name)
            value, type_ = self.ghosts.get(formal.name, (None, ir.NOTHING))
            if isinstance(node, ir.For) and variable is node.variable:
                value, type_ = index, ir.INTEGER
            elif variable is not None:
                value, type_ = self.expression(variable), variable.type
            if not types.same_shape(type_, formal.type):
                raise UnsupportedError(
                    f"{annotation.name}: neither the loop nor the proof has "
                    f"a `{formal.name}` of its type"
                )
            what = f"`{formal.name}` may not have the type that {annotation.name} gives it"
            self.require(self.has_type(value, formal.type), what, annotation.span, Role.DOUBT)
            arguments.append(value)
        self.measure = None
        with self.in_mode(f"{mode} {when}".strip()):
            self.apply(self.enter(annotation, arguments, annotation.span, self.flow.known), False)
        return self.measure
