"""The places in a function's own text at which a run can stop with an error."""

from __future__ import annotations

from functools import cache

from ptoverify.asl import ir, traversal
from ptoverify.asl.declarations import Function
from ptoverify.asl.graph import reachable
from ptoverify.asl.source import Span

_OPERATORS = {
    "div": "division", "divrm": "division", "mod": "division", "real_div": "division",
    "pow": "exponent", "real_pow": "exponent", "slice": "slice", "splice": "slice",
    "Zeros": "slice", "shl": "shift", "shr": "shift", "LSL": "shift", "LSR": "shift",
    "ASR": "shift",
}  # fmt: skip


def places_in(function: Function) -> dict[Span, str]:
    """Each with its kind. A failure in the library, or of a recursion's limit, is at the call."""
    found: dict[Span, str] = {}
    for statement in function.body.flat:
        found |= places_of(statement)
    if isinstance(limit := function.body.recursion_limit, ir.Expr):
        found |= places_of(ir.Evaluate(function.span, limit))
    return found


def places_of(statement: ir.Stmt) -> dict[Span, str]:
    """Those of a statement, without its blocks."""
    found: dict[Span, str] = {}
    for node in traversal.expressions(traversal.operands(statement)):
        match node:
            case ir.Call() if node.function.body.recursion_limit is not None:
                found[node.span] = "recursion-limit"
            case ir.Call() if node.function.in_library and _can_fail(node.function):
                found[node.span] = "call"
            case ir.Narrow():
                found[node.span] = node.kind
            case ir.Op() if traversal.is_partial(node):
                found[node.span] = _OPERATORS.get(node.name, "assert")
            case ir.Index() | ir.Fill() | ir.Arbitrary() if traversal.is_partial(node):
                found[node.span] = "cast" if isinstance(node, ir.Arbitrary) else "index"
    match statement:
        case ir.Check():
            found[statement.span] = statement.kind
        case ir.Throw():
            found[statement.span] = "exception"
        case ir.Loop() if statement.limit is not None:
            found[statement.span] = "loop-limit"
    return found


@cache
def _can_fail(function: Function) -> bool:
    return any(traversal.can_fail(below.body.flat) for below in reachable([function]))
