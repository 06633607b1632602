"""Symbolic evaluation of expressions, and of assignments to places."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import partial
from typing import NamedTuple

from ptoverify.asl import ir, types
from ptoverify.asl.source import Span
from ptoverify.encode import values
from ptoverify.encode.flow import Plan
from ptoverify.encode.operators import OperatorEncoder, string
from ptoverify.encode.values import Value
from ptoverify.smt import arithmetic, terms
from ptoverify.smt.arithmetic import ZERO, at_most, between, equal, less
from ptoverify.smt.terms import FALSE, TRUE, Term, and_, const, not_


class Choice(NamedTuple):
    """An ARBITRARY that is evaluated in the runs where `when` holds. Its unknowns are `name`."""

    when: Term
    name: str
    type: ir.Type
    span: Span


class ExpressionEncoder(OperatorEncoder):
    def __init__(self, plan: Plan, decisions: Iterable[int] = ()) -> None:
        super().__init__(plan, decisions)
        self.choices: list[Choice] = []

    def call(self, node: ir.Call, arguments: list[Value]) -> Value:
        raise NotImplementedError

    def discard_unless(self, condition: Term, span: Span) -> None:
        raise NotImplementedError

    def expression(self, node: ir.Expr) -> Value:
        value = self._evaluate(node)
        return self.simplify(value) if isinstance(value, Term) else value

    def _evaluate(self, node: ir.Expr) -> Value:
        match node:
            case ir.Local():
                return self.flow.locals[node]
            case ir.Const():
                return constant(node.value, node.type)
            case ir.Op():
                return self.operator(node, [self.expression(operand) for operand in node.operands])
            case ir.Item():
                return self._evaluate(node.base)[node.position]
            case ir.Call():
                return self.call(node, [self.simplify(self.expression(a)) for a in node.arguments])
            case ir.Read():
                return self.read(node.variable)
            case ir.Index():
                array = self._evaluate(node.base)
                return array.at(self._index(node))
            case ir.Logic():
                return self._logic(node)
            case ir.Retype():
                return self._evaluate(node.value)
            case ir.Narrow():
                value = self.expression(node.value)
                self.require(self._fits(node, value), node.kind, node.span)
                return value
            case ir.Choice():
                sides = (partial(self.expression, side) for side in (node.then, node.otherwise))
                return self.either(self.expression(node.condition), *sides)
            case ir.Let():
                self.bind(node.variable, self.expression(node.value))
                return self._evaluate(node.body)
            case ir.Build():
                return tuple([self.expression(item) for item in node.items])
            case ir.Fill(ir.Array(length)):
                value = self.expression(node.value)
                self.require(at_most(ZERO, self.bound(length)), "index", node.span)
                return values.Filled(value)
            case ir.Arbitrary():
                return self._arbitrary(node)
        assert isinstance(node, ir.Snapshot)
        return self.flow.state

    def _logic(self, node: ir.Logic) -> Term:
        def decides(operand: ir.Expr) -> Term:
            value: Term = self.expression(operand)
            return not_(value) if node.name == "and" else value

        decided = FALSE if node.name == "and" else TRUE
        cases = [(partial(decides, operand), lambda: decided) for operand in node.operands[:-1]]
        result: Term = self.branch(cases, partial(self.expression, node.operands[-1]))
        return result

    def _index(self, node: ir.Index) -> Term:
        assert isinstance(node.base.type, ir.Array)
        index: Term = self.expression(node.index)
        length, (low, high) = node.base.type.length, types.hull(node.index.type)
        if not (low >= 0 and high < types.size_hull(length)[0]):
            self.require(
                and_(at_most(ZERO, index), less(index, self.bound(length))), "index", node.span
            )
        return index

    def _fits(self, node: ir.Narrow, value: Value) -> Term:
        have, want = node.value.type, node.type
        if isinstance(have, ir.Array) and isinstance(want, ir.Array):
            return equal(self.bound(have.length), self.bound(want.length))
        if isinstance(want, ir.Bits):
            return equal(self.bound(types.width(have)), self.bound(want.width))
        return self.has_type(value, want)

    def has_type(self, value: Value, type_: ir.Type) -> Term:
        """Whether an integer, or each in a record or tuple, meets its constraint."""
        if isinstance(type_, ir.Record | ir.Tuple):
            return terms.all_of(map(self.has_type, value, type_.items))
        if not isinstance(type_, ir.Integer) or type_.ranges is None:
            return TRUE
        if (fixed := types.fixed_ranges(type_)) is not None:
            return arithmetic.in_ranges(value, fixed)
        return terms.any_of(between(self.bound(a), value, self.bound(b)) for a, b in type_.ranges)

    def _arbitrary(self, node: ir.Arbitrary) -> Value:
        type_ = node.type
        ranges = type_.ranges if isinstance(type_, ir.Integer) and types.open_sizes(type_) else None
        if ranges:
            inhabited = terms.any_of(at_most(self.bound(a), self.bound(b)) for a, b in ranges)
            type_ = types.between(*types.hull(type_))
        else:
            type_ = types.map_sizes(type_, lambda size: self.size(size, node.span))
            inhabited = terms.truth(not types.is_empty(type_))
        self.require(inhabited, "cast", node.span)
        name = f"choice{len(self.choices)}"
        self.choices.append(
            Choice(and_(self.frame.entered, self.flow.guard), name, type_, node.span)
        )
        value = values.fresh("arbitrary", name, type_)
        if ranges:
            self.discard_unless(self.has_type(value, node.type), node.span)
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
        self.bind(root.variable if isinstance(root, ir.Read) else root, value)


def part(whole: Value, path: Sequence[int | Term]) -> Value:
    for step in path:
        whole = whole[step] if isinstance(step, int) else whole.at(step)
    return whole


def with_part(whole: Value, path: Sequence[int | Term], value: Value) -> Value:
    step, *rest = path
    if rest:
        value = with_part(part(whole, [step]), rest, value)
    if isinstance(step, int):
        return (*whole[:step], value, *whole[step + 1 :])
    return whole.updated(step, value)


def constant(value: object, type_: ir.Type) -> Term:
    match type_:
        case ir.Bits(int(width)):
            return const(width, value)
        case ir.BOOLEAN:
            return TRUE if value else FALSE
        case ir.STRING:
            return string(str(value))
    return const(terms.REAL if type_ is ir.REAL else terms.INT, value)
