"""The encoder: statements and the proof language, over the parts that do the rest."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import partial

from ptoverify.asl import ir
from ptoverify.asl.source import Span
from ptoverify.encode import tables
from ptoverify.encode.annotations import Annotations
from ptoverify.encode.calls import Calls
from ptoverify.encode.contracts import Contracts
from ptoverify.encode.control import attempt, branch, join
from ptoverify.encode.events import Cause, Role
from ptoverify.encode.expressions import Expressions
from ptoverify.encode.loops import Loops
from ptoverify.encode.plan import Plan
from ptoverify.encode.state import Frame, Mode, NoRunsError, State, Thrown
from ptoverify.encode.values import UnsupportedError, Value, part, with_part
from ptoverify.smt import effort, terms
from ptoverify.smt.effort import ExhaustedError
from ptoverify.smt.terms import TRUE, Term, not_

_BLOCK_EFFORT = 40


class EncodingExhaustedError(ExhaustedError):
    """`stack` has each function under way, and the place in it."""

    def __init__(self, frames: list[Frame], span: Span) -> None:
        own = [f for f in frames if f.function and not f.function.in_library and f.called_at]
        places = [*(frame.called_at or span for frame in own[1:]), frames[-1].site or span]
        self.stack = list(zip((frame.function for frame in own), places, strict=False))


class Encoder:
    """`decisions` picks the case of each split."""

    def __init__(self, plan: Plan, decisions: Iterable[int] = ()) -> None:
        self.state = state = State(plan, self.expression, decisions)
        self.calls = Calls(state, self.block)
        self.contracts = Contracts(state, self.calls)
        self.expressions = Expressions(state, self.contracts.call)
        self.annotations = Annotations(state, self.calls)
        self.loops = Loops(state, self.annotations, self.block)
        self._previous: ir.Stmt | None = None

    def expression(self, node: ir.Expr) -> Value:
        return self.expressions.expression(node)

    def block(self, block: ir.Block) -> None:
        state = self.state
        outer = state.flow.locals
        effort.charge(_BLOCK_EFFORT)
        for statement in self._not_skipped(block) if len(block) > tables.LONG else block:
            before = state.flow
            self.calls.visited[statement] = state.frame.function
            # The first frame is no function's, and the second is the entry's.
            if len(state.frames) == 2:
                self.annotations.ghosts = before.locals
            if statement is state.plan.cut_at:
                state.cut("the plan ends here", statement.span, Cause.UNSUPPORTED)
            try:
                self._statement(statement)
                self._previous = statement
            except UnsupportedError as error:
                state.flow = before
                state.cut(f"unsupported: {error}", statement.span, Cause.UNSUPPORTED)
            except EncodingExhaustedError:
                raise
            except ExhaustedError:
                raise EncodingExhaustedError(state.frames, statement.span) from None
        state.keep_locals(outer)

    def _not_skipped(self, block: ir.Block) -> Iterator[ir.Stmt]:
        """A decoder is a long list of `if` statements, of which a known form meets a few."""
        effort.charge(len(block))
        for statement in block:
            if key := tables.key_of(statement):
                value = self.state.flow.locals.get(key[0])
                if isinstance(value, Term) and value.op == "const" and value.data != key[1]:
                    continue
            yield statement

    def _statement(self, node: ir.Stmt) -> None:
        state, evaluate = self.state, self.expressions.expression
        match node:
            case ir.Assign():
                self.expressions.assign(node.place, evaluate(node.value))
            case ir.If():
                self._if(node)
            case ir.Return():
                value = evaluate(node.value) if node.value else ()
                state.frame.returns.append((state.flow, value))
                raise NoRunsError
            case ir.Check():
                self._check(node)
            case ir.Evaluate():
                evaluate(node.value)
            case ir.Loop():
                self.loops.loop(node)
            case ir.Throw():
                value = evaluate(node.value)
                state.frame.throws.append(Thrown(state.flow, value, node.value.type, node.span))
                raise NoRunsError
            case ir.Try():
                self._try(node)
            case ir.Print():
                for printed in node.values:
                    evaluate(printed)
            case ir.Directive():
                self._directive(node)
            case ir.Unchanged():
                self._unchanged(node)

    def _check(self, node: ir.Check) -> None:
        if node.kind == "assert":
            self._reach(TRUE, "assert", node.span)
        is_unread = self.contracts.is_hidden_call(self._previous)
        condition = self.expression(node.condition)
        if self.state.mode is Mode.FACT:
            condition = self.contracts.define_result(condition, is_unread)
        self.state.require(condition, node.kind, node.span)

    def _if(self, node: ir.If) -> None:
        evaluate = self.expressions.expression
        table = tables.table_of(node) if len(node.branches) > tables.LONG else None
        if table and (subject := evaluate(table.subject)).op == "const":
            self.block(table.blocks.get(subject.data, node.otherwise))
        else:
            cases = ((partial(evaluate, c), partial(self.block, b)) for c, b in node.branches)
            branch(self.state, cases, partial(self.block, node.otherwise))

    def _try(self, node: ir.Try) -> None:
        state = self.state
        start, earlier = state.flow, len(state.frame.throws)
        ends = [attempt(state, start, partial(self.block, node.body))]
        thrown = state.frame.throws[earlier:]
        del state.frame.throws[earlier:]
        for catcher in node.catchers:
            caught = [throw for throw in thrown if catcher.type in (None, throw.type)]
            thrown = [throw for throw in thrown if catcher.type not in (None, throw.type)]
            if caught:
                sides = [
                    (t.flow.guard, t.flow, t.value if catcher.variable else None) for t in caught
                ]
                value = join(state, sides, start.known)
                state.keep_locals(start.locals)
                if catcher.variable:
                    state.bind(catcher.variable, value)
                ends.append(attempt(state, state.flow, partial(self.block, catcher.body)))
        state.frame.throws += thrown
        join(state, [(end[0].guard, *end) for end in ends if end], start.known)
        state.keep_locals(start.locals)

    # The proof language

    def _reach(self, condition: Term, what: str, span: Span) -> None:
        function = self.state.frame.function
        if function and function.program.proofs and self.state.mode is Mode.PROGRAM:
            self.state.note(Role.REACH, condition, what, span)

    def _directive(self, node: ir.Directive) -> None:
        state, value = self.state, self.expression(node.value)
        if node.name == "Assume":
            state.discard_unless(value, node.span)
        elif node.name == "Cover":
            self._reach(value, "cover", node.span)
        elif node.name == "Restore":
            state.flow = state.flow._replace(state=value)
        elif node.name != "Split":
            self.annotations.directive(node, value)
        elif state.mode is not Mode.FACT:
            state.split(value, node.value.type, node.span)

    def _unchanged(self, node: ir.Unchanged) -> None:
        state, differ = self.state, self.expressions.operators.differ
        self._reach(TRUE, "assert", node.span)
        unread = state.mode is Mode.FACT and self.contracts.is_hidden_call(self._previous)
        expected = dict(self.expression(node.snapshot))
        for place in node.places:
            root, path = ir.steps(place)[0], self.expressions.path(place)
            assert isinstance(root, ir.Read)
            now, old = state.read(root.variable), state.read(root.variable, expected)
            expected[root.variable] = with_part(old, path, part(now, path)) if path else now
        # Where nothing has read what a hidden call wrote, it is enough to put the old state back.
        compared = expected | state.flow.state if state.plan.compares_states and not unread else {}
        changed = terms.any_of(
            differ(state.read(variable, expected), state.read(variable), variable.type, node)
            for variable in compared
        )
        state.require(not_(changed), "assert", node.span)
        if state.mode is Mode.FACT:
            # The solver could not use a fact about every element of an array, but this can.
            state.flow = state.flow._replace(state=expected)
