"""Tests of one variable against constants, as a table: a known value takes no walk through them."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from ptoverify.asl import ir

# A shorter chain of tests is as quick to walk.
LONG = 8


class Table(NamedTuple):
    subject: ir.Local
    blocks: dict[object, ir.Block]


@lru_cache(maxsize=1 << 12)
def table_of(statement: ir.If) -> Table | None:
    """None unless every test compares one and the same integer or label with constants."""
    subject: ir.Local | None = None
    blocks: dict[object, ir.Block] = {}
    for condition, block in statement.branches:
        tests: Sequence[ir.Expr] = [condition]
        if isinstance(condition, ir.Logic) and condition.name == "or":
            tests = condition.operands
        for test in tests:
            if (compared := _compared(test)) is None:
                return None
            variable, value = compared
            if subject is not None and variable is not subject:
                return None
            subject = variable
            blocks.setdefault(value, block)
    return None if subject is None else Table(subject, blocks)


@lru_cache(maxsize=1 << 15)
def key_of(statement: ir.Stmt) -> tuple[ir.Local, object] | None:
    """For `if x == c && ... then ... end`: x and c. For any other x, the statement does nothing."""
    if not isinstance(statement, ir.If) or len(statement.branches) > 1 or statement.otherwise:
        return None
    test = statement.branches[0][0] if statement.branches else None
    while isinstance(test, ir.Logic) and test.name == "and":
        test = test.operands[0]
    return _compared(test)


def _compared(test: ir.Expr | None) -> tuple[ir.Local, object] | None:
    """For `x == c`, where x is a local integer or label: x and c."""
    match test:
        case ir.Op(name="eq", operands=[ir.Local() as variable, ir.Const(value=value)]):
            if isinstance(variable.type, ir.Integer | ir.Enumeration):
                return variable, value
    return None
