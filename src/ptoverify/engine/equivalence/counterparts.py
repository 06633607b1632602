"""One value in two revisions whose types may differ. Fields and labels are matched by name."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import count
from typing import Any, NamedTuple

from ptoverify.asl import ir, types
from ptoverify.encode import values
from ptoverify.encode.values import WIDE, Computed, UnsupportedError, Value
from ptoverify.execute import notation
from ptoverify.execute import values as concrete
from ptoverify.smt import bitvectors, terms
from ptoverify.smt.arithmetic import ZERO, between, equal, integer, pick
from ptoverify.smt.rewrite import Model, base_value
from ptoverify.smt.terms import FALSE, TRUE, Symbol, Term, and_, not_, or_

_Fields = ir.Record | ir.Tuple


def alike(a: ir.Type, b: ir.Type) -> bool:
    """Whether two types have the same values, held in the same way."""
    if isinstance(a, _Fields) and isinstance(b, _Fields):
        return a.names == b.names and all(map(alike, a.items, b.items))
    if isinstance(a, ir.Enumeration) and isinstance(b, ir.Enumeration):
        return a.labels == b.labels
    if isinstance(a, ir.Array) and isinstance(b, ir.Array):
        return a.length == b.length and alike(a.element, b.element)
    if isinstance(a, ir.Bits) and isinstance(b, ir.Bits):
        return a.width == b.width
    if isinstance(a, ir.Integer) and isinstance(b, ir.Integer) and not types.open_sizes(a):
        return a == b or (_joined(a) is not None and _joined(a) == _joined(b))
    return a == b


def interchangeable(a: ir.Type, b: ir.Type) -> bool:
    """Whether other code resolves alike with either: it also sees names and bit-fields."""

    def names(type_: ir.Type) -> object:
        match type_:
            case ir.Record():
                return type_.name, type_.keyword, [*map(names, type_.items)]
            case ir.Tuple():
                return [*map(names, type_.items)]
            case ir.Array():
                return names(type_.element)
            case ir.Enumeration():
                return type_.name
            case ir.Bits():
                return type_.fields
        return None

    return alike(a, b) and names(a) == names(b)


def _shared_scalars(a: ir.Type, b: ir.Type) -> list[tuple[ir.Type, ir.Type]]:
    """The old and the new type of each scalar part that two types both have."""
    if isinstance(a, _Fields) and isinstance(b, _Fields):
        theirs = dict(zip(b.names, b.items, strict=True))
        ours = [(name, item) for name, item in zip(a.names, a.items, strict=True) if name in theirs]
        return [pair for name, item in ours for pair in _shared_scalars(item, theirs[name])]
    if isinstance(a, ir.Array) and isinstance(b, ir.Array):
        return _shared_scalars(a.element, b.element)
    return [(a, b)]


def has_other_values(a: ir.Type, b: ir.Type) -> bool:
    """Whether a part that both types have takes a value in only one of them."""
    return any(not alike(x, y) and not isinstance(x, ir.Bits) for x, y in _shared_scalars(a, b))


def same_base(a: ir.Type, b: ir.Type) -> bool:
    """Whether the parts that two types both have start from the same base values."""
    return all(_same_scalar_base(x, y) for x, y in _shared_scalars(a, b))


def _same_scalar_base(a: ir.Type, b: ir.Type) -> bool:
    if isinstance(a, ir.Enumeration) and isinstance(b, ir.Enumeration):
        return a.labels[0] == b.labels[0]
    if isinstance(a, ir.Integer) and isinstance(b, ir.Integer):
        return bool(concrete.base_value(a) == concrete.base_value(b))
    return a == b or (isinstance(a, ir.Bits) and isinstance(b, ir.Bits))


def only_in_one(a: ir.Integer, b: ir.Integer) -> int | None:
    """The integer nearest to zero that just one of two types has."""
    ranges = [types.fixed_ranges(type_) for type_ in (a, b)]
    edges = {n for own in ranges for low, high in own or () for n in (low - 1, low, high, high + 1)}
    for number in sorted({0, *edges}, key=lambda n: (abs(n), -n)):
        has = {own is None or any(low <= number <= high for low, high in own) for own in ranges}
        if len(has) == 2:
            return number
    return None


def _joined(type_: ir.Integer) -> list[tuple[int, int]] | None:
    ranges: list[tuple[int, int]] = []
    for low, high in sorted(types.fixed_ranges(type_) or ()):
        if ranges and low <= ranges[-1][1] + 1:
            low, high = ranges[-1][0], max(high, ranges.pop()[1])
        ranges.append((low, high))
    return ranges or None


class Side(NamedTuple):
    """A value at the end of a run. `start` is the variable's first value; a result has none."""

    value: Value
    type: ir.Type
    start: Value = None

    def field(self, name: str) -> Side:
        assert isinstance(self.type, _Fields)
        at = self.type.names.index(name)
        start = None if self.start is None else self.start[at]
        return Side(self.value[at], self.type.items[at], start)

    def at(self, index: Term) -> Side:
        start = None if self.start is None else values.as_array(self.start).at(index)
        return Side(values.as_array(self.value).at(index), _sequence(self.type)[1], start)


class Counterparts:
    """Makes unknowns that two revisions share, and compares what comes of them."""

    def __init__(self) -> None:
        # Whether the unknowns leave out values that only one revision has.
        self.narrowed = False
        # Whether a result has a field or element that the other revision's lacks.
        self.lopsided = False
        # The unknowns of changed types, each with the type in which its value is written.
        self.changed: dict[tuple[object, str], ir.Type] = {}
        self._indices = count()

    def any_value(
        self, root: Symbol, a: ir.Type, b: ir.Type, indices: tuple[Term, ...] = ()
    ) -> tuple[Value, Value]:
        """Any value that both types have, as each of them holds it. Raises UnsupportedError."""

        def fresh(type_: ir.Type, below: str = "") -> Value:
            return values.fresh(values.below(root, below), type_, indices)

        if alike(a, b) or types.open_sizes(a) or types.open_sizes(b):
            old, new = fresh(a), fresh(b)
            return old, old if alike(a, b) else new
        if isinstance(a, _Fields) and isinstance(b, _Fields):
            ours, theirs = (dict(zip(t.names, t.items, strict=True)) for t in (a, b))
            both = {
                name: self.any_value(values.below(root, f".{name}"), type_, theirs[name], indices)
                for name, type_ in ours.items()
                if name in theirs
            }
            return (
                tuple(both[n][0] if n in both else fresh(t, f".{n}") for n, t in ours.items()),
                tuple(both[n][1] if n in both else fresh(t, f".{n}") for n, t in theirs.items()),
            )
        if isinstance(a, ir.Array) and isinstance(b, ir.Array):
            first, second = a.element, b.element

            def element(index: Term) -> tuple[Value, Value]:
                return self.any_value(values.below(root, "[[]]"), first, second, (*indices, index))

            element(ZERO)
            return Computed(lambda i: element(i)[0]), Computed(lambda i: element(i)[1])
        if isinstance(a, ir.Bits) and isinstance(b, ir.Bits):
            widths = _sequence(a)[0], _sequence(b)[0]
            whole = fresh(ir.Bits(max(widths)))
            old, new = (whole if w > WIDE else values.window(whole, ZERO, w) for w in widths)
            return old, new
        shared = _shared_values(a, b)
        self.changed[root.owner, root.path] = a
        value = fresh(shared)
        if isinstance(a, ir.Enumeration) and isinstance(b, ir.Enumeration):
            self.narrowed |= set(a.labels) != set(b.labels)
            return value, _relabelled(value, a, b)
        self.narrowed = True
        return value, value

    def differ(self, a: Side, b: Side) -> Term:
        """Whether two values differ. State that only one revision has differs if it was changed."""
        if a.value is a.start and b.value is b.start:
            return FALSE
        if alike(a.type, b.type):
            return values.differ(a.value, b.value, a.type, self._index)
        if isinstance(a.type, _Fields) and isinstance(b.type, _Fields):
            ours, theirs = a.type.names, b.type.names
            return terms.any_of(
                self.differ(a.field(name), b.field(name))
                if name in ours and name in theirs
                else self.was_changed((a if name in ours else b).field(name))
                for name in dict.fromkeys(ours + theirs)
            )
        if type(a.type) is not type(b.type) or isinstance(a.type, ir.Simple):
            return TRUE
        if isinstance(a.type, ir.Enumeration) and isinstance(b.type, ir.Enumeration):
            return not_(equal(_relabelled(a.value, a.type, b.type), b.value))
        if isinstance(a.type, ir.Integer):
            return not_(equal(a.value, b.value))
        short, long = sorted((_sequence(a.type)[0], _sequence(b.type)[0]))
        index, longer = self._index(), a if _sequence(a.type)[0] == long else b
        inside = and_(
            between(ZERO, index, integer(short - 1)), self.differ(a.at(index), b.at(index))
        )
        if short == long:
            return inside
        beyond = between(integer(short), index, integer(long - 1))
        return or_(inside, and_(beyond, self.was_changed(longer.at(index))))

    def was_changed(self, side: Side) -> Term:
        if side.start is None:
            self.lopsided = True
            return FALSE
        return values.differ(side.value, side.start, side.type, self._index)

    def _index(self) -> Term:
        return terms.leaf(Symbol(object(), "hidden", f"compared{next(self._indices)}"))

    def spelt_out(self, model: Model, unknowns: Iterable[Term]) -> Model:
        """The model with an entry for each unknown whose base value is not the same in both."""
        entries = {place: v for place, v in model.entries.items() if v != base_value(place[0])}
        for term in unknowns:
            if (term.data.owner, term.data.path) in self.changed:
                entries[term.data, tuple(map(model.value, term.args))] = model.value(term)
        return Model(entries)

    def written(self, symbol: Symbol, value: Any, type_: ir.Type) -> str:
        """The text of an unknown's value, at a place of this type."""
        if isinstance(type_, ir.Bits):
            value &= bitvectors.mask(_sequence(type_)[0])
        return notation.write(value, self.changed.get((symbol.owner, symbol.path), type_))


def _sequence(type_: ir.Type) -> tuple[int, ir.Type]:
    """Like `values.as_sequence`, for a length that must be a number."""
    length, element = values.as_sequence(type_)
    if not isinstance(length, int):
        raise UnsupportedError(f"a value of {types.describe(type_)}, whose size is not constant")
    return length, element


def _shared_values(a: ir.Type, b: ir.Type) -> ir.Integer:
    ranges: list[tuple[int, int]] = []
    if isinstance(a, ir.Enumeration) and isinstance(b, ir.Enumeration):
        ranges = [(n, n) for n, label in enumerate(a.labels) if label in b.labels]
    elif isinstance(a, ir.Integer) and isinstance(b, ir.Integer):
        if a.ranges is None or b.ranges is None:
            return b if a.ranges is None else a
        ranges = [
            (max(low, other_low), min(high, other_high))
            for low, high in types.fixed_ranges(a) or ()
            for other_low, other_high in types.fixed_ranges(b) or ()
        ]
    if not (joined := _joined(ir.Integer(tuple(ranges)))):
        raise UnsupportedError(f"{types.describe(a)}, which became {types.describe(b)}")
    return ir.Integer(tuple(joined))


def _relabelled(value: Term, a: ir.Enumeration, b: ir.Enumeration) -> Term:
    """The position in `b` of a label of `a`, or -1."""
    result = value
    for position, label in enumerate(a.labels):
        moved = b.labels.index(label) if label in b.labels else -1
        if moved != position:
            result = pick(equal(value, integer(position)), integer(moved), result)
    return result
