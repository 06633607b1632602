"""The invariant of a counter, read off the loop's text: it never falls, and grows by little."""

from __future__ import annotations

from collections.abc import Callable

from ptoverify.asl import ir, types
from ptoverify.smt.arithmetic import ZERO, add, at_most, integer, multiply, pick, plus, subtract
from ptoverify.smt.terms import Term

# The value that an expression has in every iteration, if that is known.
Steady = Callable[[ir.Expr], Term | None]


def growth(block: ir.Block, counter: ir.Local, steady: Steady) -> Term | None:
    """The most that one run of the block adds to the counter. None unless it only ever adds."""
    total, previous = ZERO, None
    for statement in block:
        if isinstance(statement, ir.Assign) and statement.place is counter:
            inner = [_increment(statement.value, previous, counter)]
        else:
            inner = [growth(body, counter, steady) for body in ir.blocks(statement)]
        for part in inner:
            if part is not None and part is not ZERO and isinstance(statement, ir.Loop):
                trips = _trips(statement, steady)
                part = trips and multiply(trips, part)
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
            low, high = types.hull(operands[operands[0] is counter].type)
            return integer(high) if low >= 0 and isinstance(high, int) else None
    return None


def _trips(loop: ir.Loop, steady: Steady) -> Term | None:
    if not isinstance(loop, ir.For):
        return None
    first, last = steady(loop.first), steady(loop.last)
    if first and last:
        count = plus(subtract(first, last) if loop.down else subtract(last, first), 1)
        return pick(at_most(ZERO, count), count, ZERO)
    low, high = types.hull(loop.variable.type)
    return (
        integer(max(high - low + 1, 0)) if isinstance(low, int) and isinstance(high, int) else None
    )
