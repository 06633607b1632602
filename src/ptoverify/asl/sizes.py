"""Arithmetic on widths, lengths and bounds, which may mention parameters."""

from __future__ import annotations

from collections.abc import Hashable, Mapping
from dataclasses import fields, replace
from typing import Any

from ptoverify.asl import ir, traversal
from ptoverify.asl.source import Span
from ptoverify.asl.types import as_expression, between, hull, number

_Sum = dict[Hashable, tuple[int, ir.Expr | None]]


def key(size: ir.Size) -> Hashable:
    """Equal for two sizes that are the same sum of the same parts."""
    if isinstance(size, int):
        return size
    return frozenset((part, factor) for part, (factor, _) in _terms(size).items() if factor)


def _shape(expression: ir.Expr) -> Hashable:
    match expression:
        case ir.Const():
            return expression.type, expression.value
        case ir.Read():
            return expression.variable
        case ir.Op() | ir.Logic():
            label: Hashable = expression.name
        case ir.Call():
            label = expression.function
        case ir.Item():
            label = expression.position
        case ir.Choice() | ir.Index() | ir.Narrow() | ir.Retype():
            label = type(expression).__name__
        case _:
            return expression
    width = key(expression.type.width) if isinstance(expression.type, ir.Bits) else None
    return label, width, *map(_shape, traversal.children(expression))


def _terms(size: ir.Size) -> _Sum:
    """The size as factors of its parts. The constant stands under None."""
    if isinstance(size, int):
        return {None: (size, None)}
    if isinstance(size, ir.Const):
        return _terms(int(size.value))
    if isinstance(size, ir.Op) and size.name in ("add", "sub", "mul"):
        left, right = map(_terms, size.operands)
        if size.name != "mul":
            return _plus(left, right, 1 if size.name == "add" else -1)
        for constant, other in ((left, right), (right, left)):
            if list(constant) == [None]:
                return _plus({}, other, constant[None][0])
    return {_shape(size): (1, size)}


def _plus(left: _Sum, right: _Sum, scale: int) -> _Sum:
    total = dict(left)
    for part, (factor, expression) in right.items():
        total[part] = (total.get(part, (0, None))[0] + scale * factor, expression)
    return total


def combine(span: Span, *parts: tuple[int, ir.Size]) -> ir.Size:
    """The sum of factor * size, with what cancels left out: `(i + 3) - i + 1` is 4."""
    total: _Sum = {}
    for scale, size in parts:
        total = _plus(total, _terms(size), scale)
    result: ir.Size = total.pop(None, (0, None))[0]
    for factor, part in total.values():
        if factor and part is not None:
            term = part if factor == 1 else arithmetic("mul", number(factor), part, span)
            result = term if result == 0 else arithmetic("add", term, as_expression(result), span)
    return result


def drops_a_failure(size: ir.Expr) -> bool:
    """Whether `combine` would cancel a part that can fail, as in `0 * (8 DIVRM n)`."""
    parts = _terms(size).values()
    return any(part and not factor and traversal.may_fail(part) for factor, part in parts)


def arithmetic(name: str, left: ir.Expr, right: ir.Expr, span: Span) -> ir.Expr:
    """An integer `add`, `sub` or `mul`, typed by the bounds of its operands."""
    (a, b), (c, d) = hull(left.type), hull(right.type)
    type_ = ir.INTEGER
    if isinstance(a, int) and isinstance(b, int) and isinstance(c, int) and isinstance(d, int):
        if name == "mul":
            corners = [a * c, a * d, b * c, b * d]
            low, high = min(corners), max(corners)
        else:
            low, high = (a + c, b + d) if name == "add" else (a - d, b - c)
        type_ = between(low, high)
        if type_.ranges and isinstance(left, ir.Const) and isinstance(right, ir.Const):
            return number(low)
    return ir.Op(type_, name, [left, right], span)


def variables(expression: ir.Expr) -> list[ir.Expr]:
    """The locals, globals and arbitrary values that an expression or its widths mention."""
    if isinstance(expression, ir.Local | ir.Read | ir.Arbitrary):
        return [expression]
    inner = list(traversal.children(expression))
    if isinstance(expression.type, ir.Bits) and isinstance(expression.type.width, ir.Expr):
        inner.append(expression.type.width)
    found = [variable for child in inner for variable in variables(child)]
    if isinstance(expression, ir.Let):
        return [variable for variable in found if variable is not expression.variable]
    return found


def substitute(node: Any, values: Mapping[ir.Local, ir.Expr]) -> Any:
    """A copy of a type or expression in which parameters have their values."""
    if isinstance(node, ir.Local):
        return values.get(node, node)
    if type(node) in (list, tuple):
        return type(node)(substitute(item, values) for item in node)
    if isinstance(node, ir.Const | ir.Record | ir.Enumeration | ir.Simple):
        return node
    if isinstance(node, ir.Type | ir.Expr | ir.BitField):
        names = [field.name for field in fields(node)]  # type: ignore[arg-type]
        changes = {name: substitute(getattr(node, name), values) for name in names}
        return replace(node, **changes)  # type: ignore[type-var]
    return node
