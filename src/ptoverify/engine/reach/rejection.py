"""Why a word was rejected: the decisions that the step's result goes back to."""

from __future__ import annotations

from typing import NamedTuple

from ptoverify.asl import ir
from ptoverify.asl.declarations import Function
from ptoverify.asl.source import Span
from ptoverify.execute import notation
from ptoverify.execute.decisions import Call, Decision
from ptoverify.execute.operands import text_of

# So many are shown of a record or an array.
_MOST_SCALARS = 4


class Check(NamedTuple):
    """A decision, with the values that tell why it went as it did, each under its text."""

    function: Function
    span: Span
    values: dict[str, str]


def checks_behind(step: Call) -> list[Check]:
    """The outermost first. One that only passes on a status written elsewhere is left out."""
    chain: list[Decision] = []
    link: Decision | Call | None = step
    while link is not None:
        if isinstance(link, Call):
            link = link.last
            continue
        chain.append(link)
        link = link.source
        if isinstance(link, Decision):
            chain.clear()
    return [*map(_check, chain)]


def _check(decision: Decision) -> Check:
    site, node, values = decision.site, decision.site.node, {}
    if decision.operands and isinstance(node, ir.Op):
        for operand, value in zip(node.operands, decision.operands, strict=True):
            if not isinstance(operand, ir.Const) and (text := _text(operand)):
                values[text] = notation.brief(value, operand.type)
    elif text := _text(node):
        values[text] = notation.write(decision.outcome, ir.BOOLEAN)
    inputs = zip(site.function.signature.inputs, decision.inside.arguments, strict=True)
    values |= {v.name: notation.brief(value, v.type, _MOST_SCALARS) for v, value in inputs}
    written = getattr(node, "span", site.statement.span)
    return Check(site.function, written, values)


def _text(node: ir.Expr) -> str:
    node = ir.unchecked(node)
    return " ".join((node.span.text if isinstance(node, ir.Op) else text_of(node)).split())
