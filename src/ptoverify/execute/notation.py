"""Values as text, and back: the form that reports and stored counterexamples use.

A record or array is written as the scalars in which it differs from its type's base value, each
under its path: `{"tile.rows": "3", "bank[[7]]": "0x01"}`.
"""

from __future__ import annotations

import json
import re
from collections.abc import Mapping
from fractions import Fraction
from itertools import islice, repeat

from ptoverify.asl import ir, types
from ptoverify.execute.values import Path, Value, base_value, differences, part, with_part

# Past this width a bit-vector is written without its leading zeros.
_PADDED_WIDTH = 256
_LONGEST = 10_000
_STEP = re.compile(r"\.(\w+)|\[\[(\d+)\]\]")


def write(value: Value, type_: ir.Type) -> str:
    """A scalar as text."""
    match type_:
        case ir.BOOLEAN:
            return "TRUE" if value else "FALSE"
        case ir.STRING:
            return json.dumps(value)
        case ir.Enumeration():
            return type_.labels[value]
        case ir.Bits(width):
            digits = (width + 3) // 4 if isinstance(width, int) and width <= _PADDED_WIDTH else 1
            return f"0x{value:0{digits}x}"
    return str(value)


def read(text: str, type_: ir.Type) -> Value:
    """The scalar that the text stands for. Raises ValueError unless it is of the type."""
    value: Value = None
    try:
        match type_:
            case ir.BOOLEAN:
                value = {"TRUE": True, "FALSE": False}.get(text)
            case ir.REAL:
                value = Fraction(text) if re.fullmatch(r"-?\d+([./]\d+)?", text) else None
            case ir.STRING:
                value = json.loads(text) if text.startswith('"') else None
            case ir.Enumeration():
                value = type_.labels.index(text)
            case ir.Bits(int(width)) if 0 <= int(text, 0) < 1 << width:
                value = int(text, 0)
            case ir.Integer():
                number, ranges = int(text, 0), types.fixed_ranges(type_)
                if ranges is None or any(low <= number <= high for low, high in ranges):
                    value = number
    except (ValueError, ZeroDivisionError):
        value = None
    if value is None:
        raise ValueError(f"{text[:60]} is not a value of {types.describe(type_)}")
    return value


def spell(name: str, type_: ir.Type, path: Path) -> tuple[str, ir.Type]:
    """A path as ASL writes it, and the type of what it leads to."""
    for step in path:
        if isinstance(type_, ir.Array):
            name, type_ = f"{name}[[{step}]]", type_.element
        else:
            assert isinstance(type_, ir.Record | ir.Tuple)
            name, type_ = f"{name}.{type_.names[step]}", type_.items[step]
    return name, type_


def flatten(name: str, value: Value, type_: ir.Type, most: int | None = None) -> dict[str, str]:
    if types.is_scalar(type_):
        return {name: write(value, type_)}
    entries = {}
    for path in islice(differences(value, base_value(type_)), most):
        text, leaf = spell(name, type_, path)
        entries[text] = write(part(value, path), leaf)
    return entries


def brief(value: Value, type_: ir.Type, most: int | None = 12) -> str:
    """Any value on one line; a record or array shows its first scalars that are not base values."""
    if isinstance(type_, ir.Tuple):
        return f"({', '.join(map(brief, value, type_.items, repeat(most)))})"
    if types.is_scalar(type_):
        text = write(value, type_)
        if most is None or len(text) <= 200:
            return text
        return f"{text[:40]}... ({len(text)} characters)"
    if type_ is ir.NOTHING:
        return ""
    if type_ is ir.SNAPSHOT or types.open_sizes(type_):
        return "{...}"
    most = most or _LONGEST
    entries = flatten("", value, type_, most + 1).items()
    parts = [f"{path.lstrip('.')}={text[:40]}" for path, text in entries]
    if len(parts) > most:
        parts[most:] = ["..."]
    return "{" + ", ".join(parts) + "}"


def root(path: str) -> str:
    """The variable that a written path starts at."""
    return re.split(r"[.\[]", path, maxsplit=1)[0]


def unflatten(name: str, entries: Mapping[str, str], type_: ir.Type) -> Value:
    """The value of `name`, from those entries that are about it. Raises ValueError."""
    value = base_value(type_)
    for text, scalar in entries.items():
        if root(text) == name:
            try:
                path, leaf = follow(text[len(name) :], type_)
                value = with_part(value, path, read(scalar, leaf))
            except ValueError as error:
                raise ValueError(f"{text}: {error}") from error
    return value


def follow(text: str, type_: ir.Type) -> tuple[Path, ir.Type]:
    """The path that text such as `.a[[3]]` spells, and the type at its end. Raises ValueError."""
    if _STEP.sub("", text):
        raise ValueError("not a path of fields and elements")
    path = []
    for field, index in _STEP.findall(text):
        if isinstance(type_, ir.Record | ir.Tuple) and field in type_.names:
            path.append(type_.names.index(field))
            type_ = type_.items[path[-1]]
        elif (
            isinstance(type_, ir.Array) and index and int(index) < types.size_hull(type_.length)[0]
        ):
            path.append(int(index))
            type_ = type_.element
        else:
            raise ValueError(f"{types.describe(type_)} has no part {field or index}")
    return tuple(path), type_
