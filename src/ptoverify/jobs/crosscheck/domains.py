"""The values of an ASL type: all of them where they are few, and else as a Hypothesis strategy."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import chain, product

from hypothesis import strategies as st

from ptoverify.asl import ir, types
from ptoverify.asl.errors import LimitError
from ptoverify.execute.values import Array, Value, base_value

# Bit-vectors and open integers are drawn no wider than this.
_WIDEST = 130
# A longer array has its base value in all but a few elements.
_DENSE = 64
_FEW = 4


def _ranges(type_: ir.Type) -> list[tuple[int, int]] | None:
    match type_:
        case ir.Enumeration():
            return [(0, len(type_.labels) - 1)]
        case ir.Bits(int(width)):
            return [(0, (1 << min(width, _WIDEST)) - 1)]
        case ir.Integer():
            return types.fixed_ranges(type_) or [(-1 << _WIDEST, 1 << _WIDEST)]
    return None


def size(type_: ir.Type) -> float:
    """How many values `every` would give; infinite for a type that it does not list."""
    if isinstance(type_, ir.Record | ir.Tuple):
        return math.prod(map(size, type_.items))
    if ranges := _ranges(type_):
        return float(sum(high - low + 1 for low, high in ranges))
    return 2 if type_ is ir.BOOLEAN else math.inf


def every(type_: ir.Type) -> Iterator[Value]:
    if isinstance(type_, ir.Record | ir.Tuple):
        return product(*map(every, type_.items))
    if ranges := _ranges(type_):
        return chain.from_iterable(range(low, high + 1) for low, high in ranges)
    return iter((False, True))


def some(type_: ir.Type, numbers: Sequence[int]) -> st.SearchStrategy[Value]:
    """Integers are often small, or beside a power of two, a bound or one of `numbers`."""
    match type_:
        case ir.BOOLEAN:
            return st.booleans()
        case ir.REAL:
            whole = some(ir.INTEGER, numbers)
            return st.builds(Fraction, whole, whole.map(lambda n: abs(n) + 1))
        case ir.STRING:
            return st.text(max_size=_FEW)
        case ir.Enumeration():
            return st.sampled_from(range(len(type_.labels)))
        case ir.Record() | ir.Tuple():
            return st.tuples(*(some(item, numbers) for item in type_.items))
        case ir.Array(int(length)):
            element, base = some(type_.element, numbers), base_value(type_)
            if length <= _DENSE and types.is_scalar(type_.element):
                elements = st.lists(element, min_size=length, max_size=length)
                return elements.map(lambda values: _updated(base, enumerate(values)))
            cells = st.tuples(_integers(0, length - 1, numbers), element)
            return st.lists(cells, max_size=_FEW).map(lambda given: _updated(base, given))
    if ranges := _ranges(type_):
        return st.one_of([_integers(low, high, numbers) for low, high in ranges])
    raise LimitError(f"no value of {types.describe(type_)} can be drawn")


def _integers(low: int, high: int, numbers: Sequence[int]) -> st.SearchStrategy[int]:
    if high - low <= _DENSE:
        return st.integers(low, high)
    powers = (1 << bits for bits in range(max(high, -low).bit_length() + 1))
    edges = (
        sorted({n + step for n in group for step in (-1, 0, 1) if low <= n + step <= high})
        for group in ([low, high, *numbers], [low, *powers])
    )
    start = min(max(low, 0), high - _DENSE)
    small = st.integers(start, start + _DENSE // 4)
    return st.one_of(small, st.integers(low, high), *map(st.sampled_from, edges))


def _updated(array: Array, cells: Iterable[tuple[int, Value]]) -> Array:
    for index, value in cells:
        array = array.updated(index, value)
    return array
