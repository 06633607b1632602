"""Symbolic execution of statements, and of the proof language."""

from __future__ import annotations

from functools import partial

from ptoverify.asl import ir
from ptoverify.asl.source import Span
from ptoverify.encode.events import Role
from ptoverify.encode.expressions import part, with_part
from ptoverify.encode.flow import NoRunsError, Thrown
from ptoverify.encode.loops import LoopEncoder
from ptoverify.encode.values import UnsupportedError
from ptoverify.smt import terms
from ptoverify.smt.terms import TRUE, Term, learn, not_


class Encoder(LoopEncoder):
    def block(self, block: ir.Block) -> None:
        for statement in block:
            if self.plan.invariants and len(self.frames) == 2:
                self.ghosts = {v.name: (value, v.type) for v, value in self.flow.locals.items()}
            before = self.flow
            try:
                self._statement(statement)
            except UnsupportedError as error:
                self.flow = before
                self.stop(Role.CUT, f"unsupported: {error}", statement.span)

    def _statement(self, node: ir.Stmt) -> None:
        match node:
            case ir.Assign():
                self.assign(node.place, self.expression(node.value))
            case ir.If():
                cases = (
                    (partial(self.expression, c), partial(self.block, b)) for c, b in node.branches
                )
                self.branch(cases, partial(self.block, node.otherwise))
            case ir.Return():
                value = self.expression(node.value) if node.value else ()
                self.frame.returns.append((self.flow, value))
                raise NoRunsError
            case ir.Check():
                if node.kind == "assert":
                    self._reach(TRUE, "assert", node.span)
                self.require(self.expression(node.condition), node.kind, node.span)
            case ir.Evaluate():
                self.expression(node.value)
            case ir.Loop():
                self.loop(node)
            case ir.Throw():
                value = self.expression(node.value)
                self.frame.throws.append(Thrown(self.flow, value, node.value.type, node.span))
                raise NoRunsError
            case ir.Try():
                self._try(node)
            case ir.Print():
                for printed in node.values:
                    self.expression(printed)
            case ir.Directive():
                self._directive(node)
            case ir.Unchanged():
                self._unchanged(node)

    def _try(self, node: ir.Try) -> None:
        start, earlier = self.flow, len(self.frame.throws)
        ends = [self.attempt(start, partial(self.block, node.body))]
        thrown = self.frame.throws[earlier:]
        del self.frame.throws[earlier:]
        for catcher in node.catchers:
            caught = [throw for throw in thrown if catcher.type in (None, throw.type)]
            thrown = [throw for throw in thrown if catcher.type not in (None, throw.type)]
            if caught:
                sides = [
                    (t.flow.guard, t.flow, t.value if catcher.variable else None) for t in caught
                ]
                value = self.join(sides, start.known)
                if catcher.variable:
                    self.bind(catcher.variable, value)
                ends.append(self.attempt(self.flow, partial(self.block, catcher.body)))
        self.frame.throws += thrown
        self.join([(end[0].guard, *end) for end in ends if end], start.known)

    # The proof language

    def _reach(self, condition: Term, what: str, span: Span) -> None:
        function = self.frame.function
        if function and function.program.proofs and not self.mode:
            self.note(Role.REACH, condition, what, span)

    def discard_unless(self, condition: Term, span: Span) -> None:
        if self.mode not in ("", "lemma"):
            raise UnsupportedError("`Assume` in a loop's annotation")
        everywhere = self.flow.guard is TRUE and self.frame.entered is TRUE and not self.mode
        self.require(condition, "assume", span, Role.DISCARD)
        if everywhere:
            self.facts |= learn(condition)
            self.facts_changed()

    def _directive(self, node: ir.Directive) -> None:
        value = self.expression(node.value)
        mode, _, when = self.mode.partition(" ")
        if node.name == "Assume":
            self.discard_unless(value, node.span)
        elif node.name == "Cover":
            self._reach(value, "cover", node.span)
        elif node.name == "Restore":
            self.flow = self.flow._replace(state=value)
        elif node.name == "Split":
            if mode != "lemma":
                self.split(value, node.value.type, node.span)
        elif mode not in ("check", "assume"):
            raise UnsupportedError(f"`{node.name}` outside a loop's annotation")
        elif node.name == "Decreases":
            if self.flow.guard is not TRUE or self.measure is not None:
                raise UnsupportedError("`Decreases` under a condition, or twice")
            self.measure = value
        elif mode == "check":
            self.require(value, f"the invariant may not hold {when}", node.span, Role.DOUBT)
        else:
            self.require(value, "", node.span, Role.ABSURD)

    def _unchanged(self, node: ir.Unchanged) -> None:
        self._reach(TRUE, "assert", node.span)
        before = dict(self.expression(node.snapshot))
        for place in node.places:
            root, path = ir.steps(place)[0], self.path(place)
            assert isinstance(root, ir.Read)
            now, old = self.read(root.variable), self.read(root.variable, before)
            before[root.variable] = with_part(old, path, part(now, path)) if path else now
        changed = terms.any_of(
            self.differ(self.read(variable, before), self.read(variable), variable.type, node)
            for variable in before | self.flow.state
        )
        self.require(not_(changed), "assert", node.span)
