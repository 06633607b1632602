"""ASL values as plain Python ones, and back."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from types import SimpleNamespace
from typing import Any

from ptoverify.asl import ir, types
from ptoverify.asl.declarations import Declaration, Signature
from ptoverify.execute import notation
from ptoverify.execute.values import Array, Value, base_value

_SCALARS: dict[object, tuple[type, ...]] = {
    ir.BOOLEAN: (bool,),
    ir.REAL: (Fraction, int),
    ir.STRING: (str,),
    ir.Enumeration: (str,),
    ir.Integer: (int,),
    ir.Bits: (int,),
}


class _Elements(Sequence[Any]):
    def __init__(self, array: Array, element: ir.Type) -> None:
        self.array, self._element = array, element

    def has_type(self, type_: ir.Array) -> bool:
        return (self.array.length, self._element) == (type_.length, type_.element)

    def __len__(self) -> int:
        return self.array.length

    def __getitem__(self, index: Any) -> Any:
        return plain(self.array[index], self._element)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and len(other) == len(self) and list(self) == list(other)

    __hash__ = None  # type: ignore[assignment]


def plain(value: Value, type_: ir.Type) -> Any:
    """A label is its name, a record has attributes, and an array is a sequence."""
    match type_:
        case ir.Enumeration():
            return type_.labels[value]
        case ir.Record():
            return SimpleNamespace(
                **dict(zip(type_.names, map(plain, value, type_.items), strict=True))
            )
        case ir.Tuple():
            return tuple(map(plain, value, type_.items))
        case ir.Array():
            return _Elements(value, type_.element)
    return value


def from_plain(given: Any, type_: ir.Type) -> Value:
    """The reverse of `plain`; a record may also be a mapping. Raises ValueError."""
    if isinstance(type_, ir.Record):
        fields = given if isinstance(given, Mapping) else getattr(given, "__dict__", {})
        if set(fields) == set(type_.names):
            return tuple(map(from_plain, (fields[name] for name in type_.names), type_.items))
    elif isinstance(given, _Elements) and isinstance(type_, ir.Array) and given.has_type(type_):
        return given.array
    elif isinstance(given, Sequence) and not isinstance(given, str):
        if isinstance(type_, ir.Tuple) and len(given) == len(type_.items):
            return tuple(map(from_plain, given, type_.items))
        if isinstance(type_, ir.Array) and len(given) == type_.length:
            array = base_value(type_)
            for index, element in enumerate(given):
                array = array.updated(index, from_plain(element, type_.element))
            return array
    elif type(given) in _SCALARS.get(type_ if isinstance(type_, ir.Simple) else type(type_), ()):
        text = given if isinstance(type_, ir.Enumeration) else notation.write(given, type_)
        return notation.read(text, type_)
    raise ValueError(f"{given!r:.60} is not a value of {types.describe(type_)}")


def arguments_of(given: Sequence[Any], signature: Signature) -> list[Value]:
    """Plain arguments as those of a function. Raises ValueError."""
    if signature.parameters:
        raise ValueError("it has parameters in braces, so it needs a wrapper in ASL")
    if len(given) != len(signature.arguments):
        raise ValueError(f"it takes {len(signature.arguments)} arguments, not {len(given)}")
    return [
        from_plain(value, formal.type)
        for value, formal in zip(given, signature.arguments, strict=True)
    ]


def numbers_in(declarations: Iterable[Declaration]) -> list[int]:
    """The whole numbers that are written in some code, near which its behaviour tends to change."""
    written = (re.findall(r"\b\d{1,20}\b", declaration.text) for declaration in declarations)
    return sorted({0, 1, *(int(text) for texts in written for text in texts)})
