"""The parts of an assertion whose values tell why it failed, each under the text that names it."""

from __future__ import annotations

from ptoverify.asl import ir, traversal, types
from ptoverify.execute.compile_expressions import COMPARISONS


def telling_parts(condition: ir.Expr) -> dict[ir.Expr, str]:
    """Its scalar variables, fields, elements and calls, and the operands of its comparisons."""
    found: dict[ir.Expr, str] = {}
    for node in traversal.expressions([condition]):
        if text := text_of(node):
            found[node] = text
        if isinstance(node, ir.Op) and node.name in COMPARISONS:
            # An operand with the comparison's own span was made by the resolver, for a pattern.
            written = (x for x in node.operands if isinstance(x, ir.Op) and x.span != node.span)
            found |= {operand: operand.span.text for operand in written}
    return {node: text for node, text in found.items() if types.is_scalar(node.type)}


def text_of(node: ir.Expr) -> str:
    match node:
        case ir.Local():
            return node.name
        case ir.Read():
            return node.variable.name
        case ir.Index() | ir.Call():
            return node.span.text
        case ir.Item(base=ir.Expr(type=ir.Record() | ir.Tuple() as whole)):
            base = text_of(node.base)
            return f"{base}.{whole.names[node.position]}" if base else ""
    return ""
