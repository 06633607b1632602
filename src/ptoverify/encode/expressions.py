"""Symbolic evaluation of expressions, and of assignments to places."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from ptoverify.asl import ir, types
from ptoverify.encode import values
from ptoverify.encode.control import branch, either
from ptoverify.encode.operators import Operators, string
from ptoverify.encode.state import Choice, NoTemplateError, State
from ptoverify.encode.values import Value, with_part
from ptoverify.smt import effort, terms
from ptoverify.smt.arithmetic import ZERO, at_most, equal, less
from ptoverify.smt.terms import FALSE, TRUE, Symbol, Term, and_, const, not_

_NODE_EFFORT = 16


class Expressions:
    def __init__(self, state: State, call: Callable[[ir.Call, list[Value]], Value]) -> None:
        self.state, self.call = state, call
        self.operators = Operators(state)

    def expression(self, node: ir.Expr) -> Value:
        effort.charge(_NODE_EFFORT)
        value = self._evaluate(node)
        return self.state.simplify(value) if isinstance(value, Term) else value

    def _evaluate(self, node: ir.Expr) -> Value:
        match node:
            case ir.Local():
                return self.state.flow.locals[node]
            case ir.Const():
                return constant(node.value, node.type)
            case ir.Op():
                operands = [self.expression(operand) for operand in node.operands]
                return self.operators.apply(node, operands)
            case ir.Item():
                return self._evaluate(node.base)[node.position]
            case ir.Call():
                arguments = [self.state.simplify(self.expression(a)) for a in node.arguments]
                return self.call(node, arguments)
            case ir.Read():
                return self.state.read(node.variable)
            case ir.Index():
                array = self._evaluate(node.base)
                return array.at(self._index(node))
            case ir.Logic():
                return self._logic(node)
            case ir.Retype():
                return self._evaluate(node.value)
            case ir.Narrow():
                value = self.expression(node.value)
                self.state.require(self._fits(node, value), node.kind, node.span)
                return value
            case ir.Choice():
                sides = (partial(self.expression, side) for side in (node.then, node.otherwise))
                return either(self.state, self.expression(node.condition), *sides)
            case ir.Let():
                self.state.bind(node.variable, self.expression(node.value))
                return self._evaluate(node.body)
            case ir.Build():
                return tuple([self.expression(item) for item in node.items])
            case ir.Fill(ir.Array(length)):
                value = self.expression(node.value)
                self.state.require(at_most(ZERO, self.state.bound(length)), "index", node.span)
                return values.Filled(value)
            case ir.Arbitrary():
                return self._arbitrary(node)
        assert isinstance(node, ir.Snapshot)
        return self.state.flow.state

    def _logic(self, node: ir.Logic) -> Term:
        def decides(operand: ir.Expr) -> Term:
            value: Term = self.expression(operand)
            return not_(value) if node.name == "and" else value

        decided = FALSE if node.name == "and" else TRUE
        cases = [(partial(decides, operand), lambda: decided) for operand in node.operands[:-1]]
        result: Term = branch(self.state, cases, partial(self.expression, node.operands[-1]))
        return result

    def _index(self, node: ir.Index) -> Term:
        assert isinstance(node.base.type, ir.Array)
        index: Term = self.expression(node.index)
        length, (low, high) = node.base.type.length, types.hull(node.index.type)
        if not (low >= 0 and high < types.size_hull(length)[0]):
            inside = and_(at_most(ZERO, index), less(index, self.state.bound(length)))
            self.state.require(inside, "index", node.span)
        return index

    def _fits(self, node: ir.Narrow, value: Value) -> Term:
        have, want = node.value.type, node.type
        if isinstance(have, ir.Array) and isinstance(want, ir.Array):
            return equal(self.state.bound(have.length), self.state.bound(want.length))
        if isinstance(want, ir.Bits):
            return equal(self.state.bound(types.width(have)), self.state.bound(want.width))
        return self.state.has_type(value, want)

    def _arbitrary(self, node: ir.Arbitrary) -> Value:
        state, type_ = self.state, node.type
        if state.loops:
            raise NoTemplateError
        ranges = type_.ranges if isinstance(type_, ir.Integer) and types.open_sizes(type_) else None
        if ranges:
            bounds = [(state.bound(low), state.bound(high)) for low, high in ranges]
            inhabited = terms.any_of(at_most(low, high) for low, high in bounds)
            type_ = types.with_fixed_bounds(type_)
        else:
            type_ = state.sized(type_, node.span)
            inhabited = terms.truth(not types.is_empty(type_))
        state.require(inhabited, "cast", node.span)
        # A choice is its position in the encoding. Two encodings that are compared share those
        # parts of it that have the same values, which pairs the runs of one with the other's.
        position = len(state.choices)
        root = Symbol(position, "arbitrary", f"choice{position}")
        state.choices.append(
            Choice(and_(state.frame.entered, state.flow.guard), root, type_, node.span)
        )
        value = values.fresh(root, type_)
        if ranges:
            state.discard_unless(state.has_type(value, node.type), node.span)
        return value

    # Places

    def path(self, place: ir.Expr) -> list[int | Term]:
        """The field positions and the checked indices that lead to a place."""
        selectors = ir.steps(place)[1]
        return [s.position if isinstance(s, ir.Item) else self._index(s) for s in selectors]

    def assign(self, place: ir.Expr, value: Value) -> None:
        root, path = ir.steps(place)[0], self.path(place)
        value = with_part(self._evaluate(root), path, value) if path else value
        assert isinstance(root, ir.Local | ir.Read)
        self.state.bind(root.variable if isinstance(root, ir.Read) else root, value)


def constant(value: object, type_: ir.Type) -> Term:
    match type_:
        case ir.Bits(int(width)):
            return const(width, value)
        case ir.BOOLEAN:
            return TRUE if value else FALSE
        case ir.STRING:
            return string(str(value))
    return const(terms.REAL if type_ is ir.REAL else terms.INT, value)
