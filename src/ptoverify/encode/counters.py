"""A guess at how much an iteration adds to a counter, read off the loop's text.

It is only a candidate: the loop's summary has to prove it.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import TypeAlias

from ptoverify.asl import ir, traversal, types
from ptoverify.encode.values import Value
from ptoverify.smt.arithmetic import ZERO, add, at_most, integer, multiply, pick, plus, subtract
from ptoverify.smt.terms import Term

Locals: TypeAlias = Mapping[ir.Local, Value]


def growth(block: ir.Block, counter: ir.Local, outer: Locals) -> Term | None:
    """The most that one run of the block adds to the counter. None unless it only ever adds.

    `outer` has the variables that are declared outside the block.
    """
    total, previous = ZERO, None
    for statement in block:
        if isinstance(statement, ir.Assign) and statement.place is counter:
            inner = [_increment(statement.value, previous, counter)]
        else:
            inner = [growth(body, counter, outer) for body in traversal.blocks(statement)]
        for part in inner:
            if part is not None and part is not ZERO and isinstance(statement, ir.Loop):
                trips = _trips(statement, outer)
                part = None if trips is None else multiply(trips, part)
            if part is None:
                return None
            total = add(total, part)
        previous = statement
    return total


def _increment(value: ir.Expr, previous: ir.Stmt | None, counter: ir.Local) -> Term | None:
    """`previous` may have put the value into a temporary."""
    match value:
        case ir.Narrow() | ir.Retype():
            return _increment(value.value, previous, counter)
        case ir.Local() if isinstance(previous, ir.Assign) and previous.place is value:
            return _increment(previous.value, None, counter)
        case ir.Op(name="add", operands=operands) if counter in operands:
            added = operands[1] if operands[0] is counter else operands[0]
            low, high = types.hull(added.type)
            return integer(high) if low >= 0 and isinstance(high, int) else None
    return None


def _trips(loop: ir.Loop, outer: Locals) -> Term | None:
    if not isinstance(loop, ir.For):
        return None
    first, last = _steady(loop.first, outer), _steady(loop.last, outer)
    if first and last:
        count = plus(subtract(first, last) if loop.down else subtract(last, first), 1)
        return pick(at_most(ZERO, count), count, ZERO)
    low, high = types.hull(loop.variable.type)
    if isinstance(low, int) and isinstance(high, int):
        return integer(max(high - low + 1, 0))
    return None


def _steady(node: ir.Expr, outer: Locals) -> Value:
    """The value that an expression has in every iteration; None if that is not plain to see."""
    match node:
        case ir.Const(type=ir.Integer()):
            return integer(int(node.value))
        case ir.Local(mutable=False):
            return outer.get(node)
        case ir.Item():
            whole = _steady(node.base, outer)
            return None if whole is None else whole[node.position]
        case ir.Op(name="add" | "sub", type=ir.Integer()):
            left, right = (_steady(operand, outer) for operand in node.operands)
            if left is not None and right is not None:
                return add(left, right) if node.name == "add" else subtract(left, right)
    return None
