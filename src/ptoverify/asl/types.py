"""Questions about resolved types."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import TypeAlias

from ptoverify.asl import ir

# Inclusive bounds; a float is an infinity.
Hull: TypeAlias = tuple[int | float, int | float]
EVERYTHING: Hull = (-math.inf, math.inf)
# The base value of any other scalar without a constraint is 0.
BASE_VALUES: dict[ir.Type, Fraction | str | bool] = {
    ir.BOOLEAN: False,
    ir.REAL: Fraction(0),
    ir.STRING: "",
}


def number(value: int) -> ir.Const:
    return ir.Const(ir.Integer(((value, value),)), value)


def truth(value: bool) -> ir.Const:
    return ir.Const(ir.BOOLEAN, value)


def as_expression(size: ir.Size) -> ir.Expr:
    return number(size) if isinstance(size, int) else size


def hull(type_: ir.Type) -> Hull:
    """Bounds on the values of an integer type that are known without running anything."""
    if not isinstance(type_, ir.Integer) or not type_.ranges:
        return EVERYTHING
    if len(type_.ranges) == 1:
        low, high = type_.ranges[0]
        return size_hull(low)[0], size_hull(high)[1]
    return (
        min(size_hull(low)[0] for low, _ in type_.ranges),
        max(size_hull(high)[1] for _, high in type_.ranges),
    )


def size_hull(size: ir.Size) -> Hull:
    return (size, size) if isinstance(size, int) else hull(size.type)


def between(low: int | float, high: int | float) -> ir.Integer:
    if isinstance(low, int) and isinstance(high, int) and max(-low, high).bit_length() <= 256:
        return ir.Integer(((low, high),))
    return ir.INTEGER


def fixed_ranges(type_: ir.Integer) -> list[tuple[int, int]] | None:
    """The ranges that are not empty, if the type has ranges and all of them are numbers."""
    if type_.ranges is None:
        return None
    fixed = [(a, b) for a, b in type_.ranges if isinstance(a, int) and isinstance(b, int)]
    return [(a, b) for a, b in fixed if a <= b] if len(fixed) == len(type_.ranges) else None


def nearest_zero(ranges: Sequence[tuple[int, int]]) -> int:
    """An integer type's base value. Of two that are equally near, it is the positive one."""
    nearest = (min(max(0, low), high) for low, high in ranges)
    return min(nearest, key=lambda value: (abs(value), -value))


def within(inner: ir.Integer, outer: ir.Integer) -> bool:
    """Whether every value of `inner` is known to be one of `outer`."""
    if outer.ranges is None or inner == outer:
        return True
    allowed = [(size_hull(low)[1], size_hull(high)[0]) for low, high in outer.ranges]
    return inner.ranges is not None and all(
        any(a <= size_hull(low)[0] and size_hull(high)[1] <= b for a, b in allowed)
        for low, high in inner.ranges
    )


def same_kind(a: ir.Type, b: ir.Type) -> bool:
    """Whether two types differ in constraints, widths and lengths only: ASL's type clash."""
    if type(a) is not type(b):
        return False
    if isinstance(a, ir.Integer | ir.Bits):
        return True
    if isinstance(a, ir.Array) and isinstance(b, ir.Array):
        return same_kind(a.element, b.element)
    if isinstance(a, ir.Tuple) and isinstance(b, ir.Tuple):
        return len(a.items) == len(b.items) and all(map(same_kind, a.items, b.items))
    return a == b


def same_shape(a: ir.Type, b: ir.Type) -> bool:
    """Whether two types differ in integer constraints only, and in none inside an array."""
    if isinstance(a, ir.Integer):
        return isinstance(b, ir.Integer)
    if isinstance(a, ir.Bits) and isinstance(b, ir.Bits):
        return a.width == b.width
    if isinstance(a, ir.Tuple) and isinstance(b, ir.Tuple):
        return len(a.items) == len(b.items) and all(map(same_shape, a.items, b.items))
    return a == b


def is_empty(type_: ir.Type) -> bool:
    """Whether a type is known to have no value."""
    match type_:
        case ir.Integer():
            return fixed_ranges(type_) == []
        case ir.Bits(int(width)):
            return width < 0
        case ir.Array(int(length)):
            return length < 0 or (length > 0 and is_empty(type_.element))
        case ir.Record() | ir.Tuple():
            return any(map(is_empty, type_.items))
    return False


def is_scalar(type_: ir.Type) -> bool:
    if isinstance(type_, ir.Array | ir.Record | ir.Tuple):
        return False
    return type_ not in (ir.SNAPSHOT, ir.NOTHING)


def width(type_: ir.Type) -> ir.Size:
    assert isinstance(type_, ir.Bits)
    return type_.width


def map_sizes(type_: ir.Type, change: Callable[[ir.Size], ir.Size]) -> ir.Type:
    """The type with each of its bounds, widths and lengths changed. A record's are fixed."""
    match type_:
        case ir.Integer(ranges) if ranges:
            return ir.Integer(tuple((change(low), change(high)) for low, high in ranges))
        case ir.Bits():
            return ir.Bits(change(type_.width), type_.fields)
        case ir.Array():
            return ir.Array(change(type_.length), map_sizes(type_.element, change))
        case ir.Tuple():
            return ir.Tuple(tuple(map_sizes(item, change) for item in type_.items))
    return type_


def open_sizes(type_: ir.Type) -> list[ir.Expr]:
    """The sizes of a type that only a run can tell, in the order of `map_sizes`."""
    found: list[ir.Expr] = []

    def note(size: ir.Size) -> ir.Size:
        if not isinstance(size, int):
            found.append(size)
        return size

    map_sizes(type_, note)
    return found


def widened(type_: ir.Type) -> ir.Type:
    """The type of a local variable that takes its type from its first value."""
    if isinstance(type_, ir.Tuple):
        return ir.Tuple(tuple(map(widened, type_.items)))
    return ir.INTEGER if isinstance(type_, ir.Integer) else type_


def describe(type_: ir.Type) -> str:
    """The type as ASL writes it; a size that is neither a number nor a local is `?`."""

    def size(value: ir.Size) -> str:
        if isinstance(value, int):
            return str(value)
        return value.name if isinstance(value, ir.Local) and value.name else "?"

    match type_:
        case ir.Integer(None):
            return "integer"
        case ir.Integer(ranges) if ranges is not None:
            parts = (size(a) if a == b else f"{size(a)}..{size(b)}" for a, b in ranges)
            return f"integer {{{', '.join(parts)}}}"
        case ir.Bits():
            return f"bits({size(type_.width)})"
        case ir.Array():
            return f"array [[{size(type_.length)}]] of {describe(type_.element)}"
        case ir.Tuple():
            return f"({', '.join(map(describe, type_.items))})"
    assert isinstance(type_, ir.Simple | ir.Enumeration | ir.Record)
    return type_.name


def with_fixed_bounds(type_: ir.Type) -> ir.Type:
    """The type, with each constraint that only a run can tell widened to one that is known."""
    match type_:
        case ir.Integer() if open_sizes(type_):
            return between(*hull(type_))
        case ir.Tuple():
            return ir.Tuple(tuple(map(with_fixed_bounds, type_.items)))
        case ir.Array():
            return ir.Array(type_.length, with_fixed_bounds(type_.element))
    return type_
