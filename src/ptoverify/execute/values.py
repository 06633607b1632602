"""Concrete values. All are immutable, so a copy costs nothing and a write copies one path.

An integer, a bit-vector (unsigned) and a label (its position) are `int`; a real is a `Fraction`;
a record or tuple is a `tuple`.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, TypeAlias

from ptoverify.asl import ir, types

Value: TypeAlias = Any
# Field positions and array indices, from a variable down to a part of it.
Path: TypeAlias = tuple[int, ...]

_STEP = 6
FAN = 1 << _STEP


class Array:
    """A tree of tuples with FAN children each. Equal parts of it are usually one object."""

    __slots__ = ("length", "root", "shift")

    def __init__(self, length: int, shift: int, root: tuple[Value, ...]) -> None:
        self.length = length
        self.shift = shift
        self.root = root

    @classmethod
    def filled(cls, length: int, value: Value) -> Array:
        shift = 0
        while FAN << shift < length:
            value = (value,) * FAN
            shift += _STEP
        return cls(length, shift, (value,) * (-(-length >> shift)))

    def __len__(self) -> int:
        return self.length

    def __getitem__(self, index: int) -> Value:
        if not 0 <= index < self.length:
            raise IndexError(index)
        node, shift = self.root, self.shift
        while shift:
            node = node[(index >> shift) % FAN]
            shift -= _STEP
        return node[index % FAN]

    def updated(self, index: int, value: Value) -> Array:
        root = _updated(self.root, self.shift, index, value)
        return self if root is self.root else Array(self.length, self.shift, root)

    def changed_from(self, other: Array) -> Iterator[int]:
        """The indices at which the two differ, in order."""

        def walk(a: Value, b: Value, shift: int, start: int) -> Iterator[int]:
            if (id(a), id(b)) in equal:
                return
            clean = True
            for position, (x, y) in enumerate(zip(a, b, strict=True)):
                index = start + (position << shift)
                if x is y or index >= self.length:
                    continue
                if shift:
                    for found in walk(x, y, shift - _STEP, index):
                        clean = False
                        yield found
                elif x != y:
                    clean = False
                    yield index
            if clean and start + (FAN << shift) <= self.length:
                equal.add((id(a), id(b)))

        # Subtrees are shared, so a pair that was found equal is not compared again.
        equal: set[tuple[int, int]] = set()
        return walk(self.root, other.root, self.shift, 0)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Array) or self.length != other.length:
            return False
        return next(self.changed_from(other), None) is None

    __hash__ = None  # type: ignore[assignment]


def _updated(node: tuple[Value, ...], shift: int, index: int, value: Value) -> tuple[Value, ...]:
    position = (index >> shift) % FAN
    if shift:
        value = _updated(node[position], shift - _STEP, index, value)
    return with_item(node, position, value)


def with_item(items: tuple[Value, ...], position: int, value: Value) -> tuple[Value, ...]:
    if items[position] is value:
        return items
    changed = list(items)
    changed[position] = value
    return tuple(changed)


def part(value: Value, path: Path) -> Value:
    for step in path:
        value = value[step]
    return value


def with_part(value: Value, path: Path, new: Value) -> Value:
    if not path:
        return new
    inner = with_part(value[path[0]], path[1:], new)
    if isinstance(value, Array):
        return value.updated(path[0], inner)
    return with_item(value, path[0], inner)


def differences(a: Value, b: Value, path: Path = ()) -> Iterator[Path]:
    """The paths of the scalars in which two values of one type differ."""
    if a is b:
        return
    if isinstance(a, Array | tuple):
        for step in a.changed_from(b) if isinstance(a, Array) else range(len(a)):
            yield from differences(a[step], b[step], (*path, step))
    elif a != b:
        yield path


def base_value(type_: ir.Type, lowest: bool = False) -> Value:
    """The value nearest to zero; with `lowest`, the one that ASLRef takes for ARBITRARY."""
    match type_:
        case ir.Integer() if ranges := types.fixed_ranges(type_):
            return ranges[0][0] if lowest else types.nearest_zero(ranges)
        case ir.Record() | ir.Tuple():
            return tuple(base_value(item, lowest) for item in type_.items)
        case ir.Array(int(length)):
            return Array.filled(length, base_value(type_.element, lowest))
    return types.BASE_VALUES.get(type_, 0)
