"""Which parts of a value some code changes, found by comparing the terms before and after.

A part counts as unchanged only if it is the very same term, so no solver is needed.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import reduce
from typing import TypeAlias

from ptoverify.asl import ir
from ptoverify.encode.values import Array, Cells, Merged, Stored, Value, as_array
from ptoverify.smt.arithmetic import integer
from ptoverify.smt.terms import Symbol, Term, leaf

# With more written indices than this, an array counts as written anywhere.
_MOST_LISTED = 8


@dataclass(frozen=True)
class Whole:
    """A scalar or a wide bit-vector."""


@dataclass(frozen=True)
class Fields:
    fields: tuple[Change, ...]


@dataclass(frozen=True)
class Elements:
    """The same change to the elements at these indices, or with None at any."""

    indices: tuple[Term, ...] | None
    element: Change


Change: TypeAlias = Whole | Fields | Elements | None


def any_index(depth: int) -> Term:
    """Stands for every index of an array that lies within `depth` others."""
    return leaf(Symbol(any_index, "hidden", f"index{depth}"))


@dataclass(frozen=True)
class Comparison:
    """`is_steady` tells whether an index is the same each time that the code runs, and only then
    is it listed. `simplify` puts in what is known of the runs that get through the code."""

    is_steady: Callable[[Term], bool]
    simplify: Callable[[Term], Term]

    def changes(self, old: Value, new: Value, type_: ir.Type, depth: int = 0) -> Change:
        if old is new:
            return None
        if isinstance(type_, ir.Record | ir.Tuple):
            parts = zip(old, new, type_.items, strict=True)
            fields = tuple(self.changes(*part, depth) for part in parts)
            return Fields(fields) if any(fields) else None
        if isinstance(type_, ir.Array):
            return self._elements(old, new, type_.element, depth)
        if isinstance(old, Array) or isinstance(new, Array):
            old, new = (as_array(bits).at(any_index(depth)) for bits in (old, new))
        return None if self.simplify(old) is self.simplify(new) else Whole()

    def _elements(self, old: Array, new: Array, type_: ir.Type, depth: int) -> Change:
        def at(index: Term) -> Change:
            return self.changes(old.at(index), new.at(index), type_, depth + 1)

        written = _written_between(old, new)
        if written is not None and all(map(self.is_steady, written)):
            listed: dict[Term, Change] = {k: change for k in written if (change := at(k))}
            if len(listed) <= _MOST_LISTED:
                return Elements(tuple(listed), reduce(union, listed.values())) if listed else None
        element = at(any_index(depth))
        return Elements(None, element) if element else None


def union(a: Change, b: Change) -> Change:
    if isinstance(a, Fields) and isinstance(b, Fields):
        return Fields(tuple(map(union, a.fields, b.fields)))
    if isinstance(a, Elements) and isinstance(b, Elements):
        indices = None
        if a.indices is not None and b.indices is not None:
            indices = tuple(dict.fromkeys(a.indices + b.indices))
        few = indices is not None and len(indices) <= _MOST_LISTED
        return Elements(indices if few else None, union(a.element, b.element))
    return a or b


def _written_between(old: Array, new: Array) -> list[Term] | None:
    """Indices outside which the two agree, if both come by writes from one array."""
    history = [old]
    while isinstance(latest := history[-1], Stored | Cells):
        history.append(latest.base)
    written: dict[Term, None] = {}
    pending, seen, oldest = [new], set(), 0
    while pending:
        if (array := pending.pop()) in seen:
            continue
        seen.add(array)
        if array in history:
            oldest = max(oldest, history.index(array))
        elif isinstance(array, Merged):
            pending += [array.then, array.otherwise]
        elif isinstance(array, Stored | Cells):
            written |= dict.fromkeys(_indices(array))
            pending.append(array.base)
        else:
            return None
    for array in history[:oldest]:
        written |= dict.fromkeys(_indices(array))
    return list(written)


def _indices(array: Array) -> Iterator[Term]:
    if isinstance(array, Stored):
        yield array.index
    elif isinstance(array, Cells):
        yield from (integer(position) for position, _ in array.items())
