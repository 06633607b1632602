"""Symbolic values: a term, a tuple of values for a record, or an array.

An array is a recipe that is followed when an element is read, so state that nothing reads costs
nothing, and the solver needs no theory of arrays. A very wide bit-vector is an array of its bits.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeAlias

from ptoverify.asl import ir, types
from ptoverify.smt import arithmetic, bitvectors, effort, terms
from ptoverify.smt.arithmetic import between, equal, integer, pick
from ptoverify.smt.terms import FALSE, TRUE, Symbol, Term

Value: TypeAlias = Any
# Field positions from a variable down, with the indices of arrays left out.
Paths: TypeAlias = set[tuple[int, ...]]

WIDE = 2048
_FEW_OFFSETS = 8
_CHUNK = 64
_VALUE_EFFORT = 12
# Up to this length, arrays from different origins are compared element by element.
_LISTED = 64


class UnsupportedError(Exception):
    """The construct, named in the message, has no exact encoding."""


class Array:
    def __init__(self) -> None:
        self._read: dict[Term, Value] = {}

    def at(self, index: Term) -> Value:
        if (value := self._read.get(index)) is None:
            value = self._read[index] = self._element(index)
        return value

    def _element(self, index: Term) -> Value:
        raise NotImplementedError

    def updated(self, index: Term, value: Value) -> Array:
        if index.op == "const":
            return Cells(self, {}).updated(index, value)
        return Stored(self, index, value)


class Computed(Array):
    def __init__(self, element: Callable[[Term], Value]) -> None:
        super().__init__()
        self.compute = element

    def _element(self, index: Term) -> Value:
        return self.compute(index)


class Filled(Array):
    def __init__(self, value: Value) -> None:
        super().__init__()
        self.value = value

    def at(self, index: Term) -> Value:
        return self.value


class Stored(Array):
    """An array after a write at an index that is not known."""

    def __init__(self, base: Array, index: Term, value: Value) -> None:
        super().__init__()
        self.base, self.index, self.value = base, index, value

    def _element(self, index: Term) -> Value:
        hit = equal(index, self.index)
        if hit is TRUE or hit is FALSE:
            return self.value if hit is TRUE else self.base.at(index)

        def chosen(new: Value, old: Value, other: Value) -> Value:
            # A field that the write left as it was reads as if there had been no write.
            if isinstance(new, tuple) and new is not old:
                return tuple(map(chosen, new, old, other))
            return other if new is old else merge(hit, new, other)

        return chosen(self.value, self.base.at(self.index), self.base.at(index))

    def updated(self, index: Term, value: Value) -> Array:
        if index is self.index:
            return Stored(self.base, index, value)
        return super().updated(index, value)


class Cells(Array):
    """An array after writes at known indices, kept in chunks so that one more is cheap."""

    def __init__(self, base: Array, chunks: dict[int, dict[int, Value]]) -> None:
        super().__init__()
        self.base, self.chunks = base, chunks

    def items(self) -> list[tuple[int, Value]]:
        cells = [cell for chunk in self.chunks.values() for cell in chunk.items()]
        return sorted(cells, key=lambda cell: cell[0])

    def _element(self, index: Term) -> Value:
        if index.op == "const":
            value = self.chunks.get(index.data // _CHUNK, {}).get(index.data)
            return self.base.at(index) if value is None else value
        # Neighbours with one value are tested together, as [first, last, value].
        runs: list[list[Any]] = []
        for position, value in self.items():
            if runs and runs[-1][1] == position - 1 and runs[-1][2] == value:
                runs[-1][1] = position
            elif index.low <= position <= index.high:
                runs.append([position, position, value])
        covered = sum(min(last, index.high) - first + 1 for first, last, _ in runs)
        result = runs.pop()[2] if covered > index.high - index.low else self.base.at(index)
        for first, last, value in reversed(runs):
            result = merge(between(integer(first), index, integer(last)), value, result)
        return result

    def updated(self, index: Term, value: Value) -> Array:
        if index.op != "const":
            return Stored(self, index, value)
        effort.charge(_VALUE_EFFORT + len(self.chunks) // 4)
        number = index.data // _CHUNK
        chunk = {**self.chunks.get(number, {}), index.data: value}
        return Cells(self.base, {**self.chunks, number: chunk})


class Merged(Array):
    def __init__(self, condition: Term, then: Array, otherwise: Array) -> None:
        super().__init__()
        self.condition, self.then, self.otherwise = condition, then, otherwise

    def _element(self, index: Term) -> Value:
        return merge(self.condition, self.then.at(index), self.otherwise.at(index))


def merge(condition: Term, a: Value, b: Value) -> Value:
    if a is b or condition is TRUE:
        return a
    if condition is FALSE:
        return b
    effort.charge(_VALUE_EFFORT)
    if isinstance(a, tuple):
        return tuple([merge(condition, x, y) for x, y in zip(a, b, strict=True)])
    if isinstance(a, Term) and isinstance(b, Term) and a.sort <= WIDE:
        if a.sort != b.sort:
            raise UnsupportedError("a value whose width depends on a branch")
        return pick(condition, a, b)
    if isinstance(a, dict):
        raise UnsupportedError("a snapshot that depends on a branch")
    a, b = as_array(a), as_array(b)
    left, right = (x if isinstance(x, Cells) else Cells(x, {}) for x in (a, b))
    if left.base is not right.base:
        return Merged(condition, a, b)
    merged: Array = left
    for number in sorted(left.chunks.keys() | right.chunks.keys()):
        ours, theirs = left.chunks.get(number, {}), right.chunks.get(number, {})
        if ours is theirs:
            continue
        for position in sorted(ours.keys() | theirs.keys()):
            if ours.get(position) is not theirs.get(position):
                index = integer(position)
                merged = merged.updated(index, merge(condition, a.at(index), b.at(index)))
    return merged


def as_array(value: Term | Array) -> Array:
    """An array, or a bit-vector as the array of its bits."""
    if isinstance(value, Array):
        return value
    if value.op == "const" and value.data.bit_count() <= WIDE:
        array: Array = Filled(bitvectors.bits(1, 0))
        for low, length, bit in bitvectors.runs(value.data, value.sort):
            if bit:
                for position in range(low, low + length):
                    array = array.updated(integer(position), bitvectors.bits(1, 1))
        return array
    if value.low == bitvectors.mask(value.sort):
        return Filled(bitvectors.bits(1, 1))
    return Computed(lambda index: window(value, index, 1))


def _has_few_offsets(low: Term) -> bool:
    return bool(low.high - low.low < _FEW_OFFSETS)


def _by_offset(low: Term, case: Callable[[Term], Term]) -> Term:
    """A choice among fixed slices, which spares the solver turning an integer into a word."""
    *others, last = map(integer, range(low.low, low.high + 1))
    chosen = case(last)
    for offset in reversed(others):
        chosen = terms.choose(equal(low, offset), case(offset), chosen)
    return chosen


def window(value: Term | Array, low: Term, length: int) -> Term:
    """`length` bits from `low`, wherever those lie inside the vector."""
    if isinstance(value, Term) and low.op == "const":
        return bitvectors.extract(value, min(max(low.data, 0), value.sort - length), length)
    if isinstance(value, Term) and _has_few_offsets(low):
        return _by_offset(low, lambda offset: window(value, offset, length))
    if isinstance(value, Term):
        moved = bitvectors.shift("bvlshr", value, bitvectors.from_integer(low, value.sort))
        return bitvectors.extract(moved, 0, length)
    if length > WIDE:
        raise UnsupportedError(f"this operation on more than {WIDE} bits")
    return bitvectors.join(value.at(arithmetic.plus(low, bit)) for bit in range(length))


def spliced(value: Term, low: Term, new: Term) -> Term:
    """`value` with `new` in its bits from `low`, wherever those lie inside it."""
    if low.op == "const":
        start = min(max(low.data, 0), value.sort - new.sort)
        top = start + new.sort
        parts = (
            bitvectors.extract(value, 0, start),
            new,
            bitvectors.extract(value, top, value.sort - top),
        )
        return bitvectors.join(parts)
    if _has_few_offsets(low):
        return _by_offset(low, lambda offset: spliced(value, offset, new))
    amount = bitvectors.from_integer(low, value.sort)
    hole, moved = (
        bitvectors.shift("bvshl", bitvectors.resize(part, value.sort), amount)
        for part in (bitvectors.bits(new.sort, -1), new)
    )
    kept = bitvectors.bitwise("bvand", value, bitvectors.invert(hole))
    return bitvectors.bitwise("bvor", kept, moved)


def fresh(root: Symbol, type_: ir.Type, indices: tuple[Term, ...] = ()) -> Value:
    """Any value of a type in which every size is a number. Its unknowns are parts of `root`."""
    if types.open_sizes(type_):
        raise UnsupportedError(f"any value of {types.describe(type_)}, whose size is not constant")
    if types.is_empty(type_):
        raise UnsupportedError(f"a value of {types.describe(type_)}, which has none")
    return _unknown(root, type_, indices)


def below(root: Symbol, step: str) -> Symbol:
    return Symbol(root.owner, root.scope, root.path + step)


def _unknown(root: Symbol, type_: ir.Type, indices: tuple[Term, ...]) -> Value:
    effort.charge(_VALUE_EFFORT)
    sort = terms.INT
    ranges: tuple[tuple[int, int], ...] | None = None
    match type_:
        case ir.Record() | ir.Tuple():
            fields = zip(type_.names, type_.items, strict=True)
            return tuple(_unknown(below(root, f".{name}"), item, indices) for name, item in fields)
        case ir.Array():
            return Computed(lambda i: _unknown(below(root, "[[]]"), type_.element, (*indices, i)))
        case ir.Bits(int(sort)) if sort > WIDE:
            bit = below(root, "[]")._replace(sort=1)
            return Computed(lambda i: terms.leaf(bit, (*indices, i)))
        case ir.Bits(int(sort)):
            pass
        case ir.Enumeration():
            ranges = ((0, len(type_.labels) - 1),)
        case ir.Integer():
            ranges = tuple(types.fixed_ranges(type_) or ()) or None
        case ir.BOOLEAN | ir.REAL:
            sort = terms.BOOL if type_ is ir.BOOLEAN else terms.REAL
        case _:
            raise UnsupportedError(f"any value of type {types.describe(type_)}")
    return terms.leaf(Symbol(root.owner, root.scope, root.path, sort, ranges), indices)


def havoc(old: Value, new: Value, paths: Paths) -> Value:
    """`old`, with the fields at the paths taken from `new`, in every element of any array."""
    if () in paths:
        return new
    if not paths:
        return old
    if isinstance(old, Array):
        return Computed(lambda index: havoc(old.at(index), new.at(index), paths))
    return tuple(map(havoc, old, new, _by_field(paths, len(old))))


def _by_field(paths: Paths, count: int) -> Iterator[Paths]:
    return ({path[1:] for path in paths if path[0] == field} for field in range(count))


def differ_outside(
    a: Value, b: Value, type_: ir.Type, paths: Paths, witness: Callable[[], Term]
) -> Term:
    """Like `differ`, but for the fields at the paths."""
    if a is b or () in paths:
        return FALSE
    if not paths:
        return differ(a, b, type_, witness)
    if isinstance(type_, ir.Array):
        index = witness()
        return differ_outside(a.at(index), b.at(index), type_.element, paths, witness)
    assert isinstance(type_, ir.Record | ir.Tuple)
    fields = zip(a, b, type_.items, _by_field(paths, len(a)), strict=True)
    return terms.any_of(differ_outside(*field, witness) for field in fields)


def differ(a: Value, b: Value, type_: ir.Type, witness: Callable[[], Term]) -> Term:
    """Whether two values differ.

    Where long arrays have no common origin, `witness` gives a new unknown index, and they are
    compared there. Some choice of it makes the answer right, so no run is lost.
    """
    if a is b:
        return FALSE
    if isinstance(type_, ir.Record | ir.Tuple):
        return terms.any_of(
            differ(x, y, t, witness) for x, y, t in zip(a, b, type_.items, strict=True)
        )
    if isinstance(a, Term) and isinstance(b, Term):
        return terms.not_(equal(a, b))
    length, element = as_sequence(type_)
    if not isinstance(length, int):
        raise UnsupportedError("a comparison of arrays whose length is not constant")
    a, b = as_array(a), as_array(b)
    indices: dict[Term, None] = {}
    origins = list(_origins([a, b], indices))
    if any(not _same_origin(origins[0], other) for other in origins[1:]):
        everywhere = map(integer, range(length)) if length <= _LISTED else [witness()]
        indices = dict.fromkeys(everywhere)
    last = integer(length - 1)
    return terms.any_of(
        terms.and_(between(arithmetic.ZERO, i, last), differ(a.at(i), b.at(i), element, witness))
        for i in indices
    )


def as_sequence(type_: ir.Type) -> tuple[ir.Size, ir.Type]:
    """The length and element type of an array, or of a bit-vector as the array of its bits."""
    if isinstance(type_, ir.Array):
        return type_.length, type_.element
    return types.width(type_), ir.Bits(1)


def _same_origin(a: Array, b: Array) -> bool:
    return isinstance(a, Filled) and isinstance(b, Filled) and a.value == b.value


def _origins(pending: list[Array], written: dict[Term, None]) -> Iterator[Array]:
    """The arrays that these were made from. `written` gains the indices written on the way."""
    seen = set()
    while pending:
        if (array := pending.pop()) in seen:
            continue
        seen.add(array)
        if isinstance(array, Merged):
            pending += [array.then, array.otherwise]
        elif isinstance(array, Stored):
            written[array.index] = None
            pending.append(array.base)
        elif isinstance(array, Cells):
            written.update(dict.fromkeys(integer(position) for position, _ in array.items()))
            pending.append(array.base)
        else:
            yield array


def part(whole: Value, path: Sequence[int | Term]) -> Value:
    for step in path:
        whole = whole[step] if isinstance(step, int) else whole.at(step)
    return whole


def with_part(whole: Value, path: Sequence[int | Term], value: Value) -> Value:
    step, *rest = path
    if rest:
        value = with_part(part(whole, [step]), rest, value)
    if isinstance(step, int):
        return (*whole[:step], value, *whole[step + 1 :])
    return whole.updated(step, value)


def parts(value: Value) -> Iterator[Value]:
    """The scalars and arrays in a value."""
    if isinstance(value, tuple):
        for item in value:
            yield from parts(item)
    else:
        yield value
