"""Elements for a point's arrays: with zeros, most operations look alike."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from random import Random
from typing import NamedTuple

from ptoverify.asl import ir, types
from ptoverify.engine.steering.trails import Point

# An array this long of such wide elements is data.
_LONG, NARROWEST = 64, 8


class Data(NamedTuple):
    path: str
    width: int
    length: int


def data_in(variables: Mapping[str, ir.Type], point: Point) -> list[Data]:
    """In an array of anything else, only the elements that the point speaks of are searched."""
    return [data for name, type_ in variables.items() for data in _data_in(name, type_, point)]


def elements(arrays: list[Data], count: int, widest: int | None, random: Random) -> Point:
    """Random values for the first elements of each array."""
    return {
        f"{path}[[{index}]]": hex(random.getrandbits(widest or width))
        for path, width, length in arrays
        for index in range(min(count, length))
    }


def _data_in(name: str, type_: ir.Type, point: Point) -> Iterator[Data]:
    if isinstance(type_, ir.Record | ir.Tuple):
        for field, item in zip(type_.names, type_.items, strict=True):
            yield from _data_in(f"{name}.{field}", item, point)
    elif isinstance(type_, ir.Array) and not types.open_sizes(type_):
        element, length = type_.element, int(types.size_hull(type_.length)[0])
        if isinstance(element, ir.Bits):
            if isinstance(element.width, int) and element.width >= NARROWEST and length >= _LONG:
                yield Data(name, element.width, length)
        else:
            inside = (path for path in point if path.startswith(f"{name}[["))
            for own in dict.fromkeys(path[: path.index("]]", len(name)) + 2] for path in inside):
                yield from _data_in(own, element, point)
