"""Tests of one variable against constants, as a table: a known value takes no walk through them."""

from __future__ import annotations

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
    subject, blocks = None, dict[object, ir.Block]()
    for condition, block in statement.branches:
        either = isinstance(condition, ir.Logic) and condition.name == "or"
        for test in (
            condition.operands if isinstance(condition, ir.Logic) and either else [condition]
        ):
            match test:
                case ir.Op(name="eq", operands=[ir.Local() as variable, ir.Const(value=value)]):
                    if variable is not (subject := subject or variable):
                        return None
                    blocks.setdefault(value, block)
                case _:
                    return None
    counted = subject is not None and isinstance(subject.type, ir.Integer | ir.Enumeration)
    return Table(subject, blocks) if subject and counted else None


@lru_cache(maxsize=1 << 15)
def key_of(statement: ir.Stmt) -> tuple[ir.Local, object] | None:
    """For `if x == c && ... then ... end`: x and c. For any other x, the statement does nothing."""
    if not isinstance(statement, ir.If) or len(statement.branches) > 1 or statement.otherwise:
        return None
    test = statement.branches[0][0] if statement.branches else None
    while isinstance(test, ir.Logic) and test.name == "and":
        test = test.operands[0]
    match test:
        case ir.Op(name="eq", operands=[ir.Local() as variable, ir.Const(value=value)]):
            if isinstance(variable.type, ir.Integer | ir.Enumeration):
                return variable, value
    return None
