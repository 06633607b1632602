"""Terms: shared, immutable and simplified as they are built. This file has the Boolean ones.

Every operator is total, and what a term records about its value holds for all inputs.
"""

from __future__ import annotations

import math
import zlib
from collections.abc import Container, Iterable, Iterator
from fractions import Fraction
from operator import attrgetter
from typing import Any, NamedTuple, TypeAlias
from weakref import WeakValueDictionary

from ptoverify.smt import effort

# A sort is one of these, or a bit-vector's width.
BOOL, INT, REAL = -1, -2, -3
_MOST_VALUES = 1024
_HUGE = 1 << 512
_LEAST = -_HUGE
_VISIT_EFFORT, _CONSTANT_EFFORT, _TERM_EFFORT = 3, 4, 20

Bound: TypeAlias = int | float


class Symbol(NamedTuple):
    """An unknown, or an unknown function.

    `owner` is its identity: the variable, choice, term or other symbol that it stands for. `path`
    is the owner's name, for printing, and then the way to this part of it, with `[[]]` or, for a
    bit, `[]` at each index.
    """

    owner: object
    scope: str
    path: str
    sort: int = INT
    ranges: tuple[tuple[int, int], ...] | None = None

    def recast(self, sort: int, ranges: tuple[tuple[int, int], ...] | None = None) -> Symbol:
        """The symbol that stands for this one, and no other, in another form of a goal."""
        return Symbol(self, self.scope, self.path, sort, ranges)


class Term:
    """`low` and `high` bound a number. In a bit-vector they are the bits that must and may be 1.

    `values` lists an integer's few possible values. `key` orders terms by structure alone, so that
    a query's text does not depend on what else was built before it.
    """

    __slots__ = ("__weakref__", "args", "data", "high", "key", "low", "op", "sort", "values")
    op: str
    sort: int
    args: tuple[Term, ...]
    data: Any
    key: int
    low: Any
    high: Any
    values: frozenset[int] | None

    def __repr__(self) -> str:
        return f"<{self.op} {'' if self.data is None else self.data}>"


KEY = attrgetter("key")
_table: WeakValueDictionary[tuple[object, ...], Term] = WeakValueDictionary()


def make(
    op: str,
    sort: int,
    args: tuple[Term, ...],
    data: Any = None,
    low: Bound = -math.inf,
    high: Bound = math.inf,
    values: frozenset[int] | None = None,
) -> Term:
    """The one term of this structure; or a constant, if the bounds leave a single value."""
    if low == high and op not in ("const", "leaf"):
        return const(sort, low)
    effort.charge(_CONSTANT_EFFORT if op == "const" else _TERM_EFFORT)
    identity = (op, sort, data, *args)
    term = _table.get(identity)
    if term is None:
        term = Term()
        term.op, term.sort, term.args, term.data, term.values = op, sort, args, data, values
        if sort == INT:
            low, high = _loosened(low), -_loosened(-high)
        term.low, term.high = low, high
        seed = zlib.crc32((repr(data[1:]) if op == "leaf" else op).encode())
        payload = 0 if data is None or op == "leaf" else data
        term.key = hash((seed, sort, payload, *map(KEY, args)))
        _table[identity] = term
    return term


def _loosened(bound: Bound) -> Bound:
    """A lower bound, loosened until Python can mix it with an infinity."""
    if bound < _LEAST:
        return -math.inf
    return _HUGE if bound > _HUGE else bound


def const(sort: int, value: Any) -> Term:
    if (known := _table.get(("const", sort, value))) is not None:
        effort.charge(_CONSTANT_EFFORT)
        return known
    if sort == REAL:
        return make("const", sort, (), Fraction(value))
    if sort == BOOL:
        return make("const", sort, (), bool(value))
    return make(
        "const", sort, (), value, value, value, frozenset((value,)) if sort == INT else None
    )


TRUE, FALSE = const(BOOL, True), const(BOOL, False)


def truth(value: bool) -> Term:
    return TRUE if value else FALSE


def leaf(symbol: Symbol, indices: tuple[Term, ...] = ()) -> Term:
    if symbol.sort == 0:
        return const(0, 0)
    if symbol.sort > 0:
        return make("leaf", symbol.sort, indices, symbol, 0, (1 << symbol.sort) - 1)
    if not (ranges := symbol.ranges):
        return make("leaf", symbol.sort, indices, symbol)
    values = None
    if sum(high - low + 1 for low, high in ranges) <= 64:
        values = frozenset(n for low, high in ranges for n in range(low, high + 1))
    low, high = min(low for low, _ in ranges), max(high for _, high in ranges)
    return const(INT, low) if low == high else make("leaf", INT, indices, symbol, low, high, values)


def havoc(term: Term) -> Term:
    """An unknown in place of this number and no other, with any value within its bounds."""
    bounded = term.sort == INT and max(-term.low, term.high) < _HUGE
    ranges = ((term.low, term.high),) if bounded else None
    return leaf(Symbol(term, "hidden", f"term{term.key}", term.sort, ranges))


def possible_values(term: Term, most: int) -> list[int] | None:
    """Every value that a scalar may have, if there are no more than `most`."""
    if term.sort == BOOL:
        return [0, 1]
    if term.values is not None:
        return sorted(term.values) if len(term.values) <= most else None
    if term.sort >= 0:
        free = term.high & ~term.low
        if 1 << min(free.bit_count(), 64) > most:
            return None
        # Counts through the subsets of the free bits.
        found, subset = [term.low], 0
        while subset := (subset - free) & free:
            found.append(term.low | subset)
        return found
    return list(range(term.low, term.high + 1)) if term.high - term.low < most else None


def ordered(a: Term, b: Term) -> tuple[Term, Term]:
    return (a, b) if a.key <= b.key else (b, a)


def walk(roots: Iterable[Term], skip: Container[Term] = ()) -> list[Term]:
    """The terms under the roots, each once and after its arguments."""
    order: list[Term] = []
    seen: set[Term] = set()
    stack: list[tuple[Term | None, Iterator[Term]]] = [(None, iter(roots))]
    while stack:
        for term in stack[-1][1]:
            if term not in seen and term not in skip:
                seen.add(term)
                if term.args:
                    stack.append((term, iter(term.args)))
                    break
                order.append(term)
        else:
            if parent := stack.pop()[0]:
                order.append(parent)
    effort.charge(_VISIT_EFFORT * len(order))
    return order


def not_(a: Term) -> Term:
    if a.op == "const":
        return FALSE if a is TRUE else TRUE
    return a.args[0] if a.op == "not" else make("not", BOOL, (a,))


def _opposed(a: Term, b: Term) -> bool:
    return (a.op == "not" and a.args[0] is b) or (b.op == "not" and b.args[0] is a)


def and_(a: Term, b: Term) -> Term:
    if a is TRUE or b is FALSE or a is b:
        return b
    if b is TRUE or a is FALSE:
        return a
    if _opposed(a, b):
        return FALSE
    for whole, part in ((a, b), (b, a)):
        if whole.op == "and" and part in whole.args:
            return whole
    return make("and", BOOL, (a, b))


def or_(a: Term, b: Term) -> Term:
    if a.op == b.op == "and" and a.args[0] is b.args[0]:
        return and_(a.args[0], or_(a.args[1], b.args[1]))
    return not_(and_(not_(a), not_(b)))


def implies(a: Term, b: Term) -> Term:
    return not_(and_(a, not_(b)))


def all_of(terms: Iterable[Term]) -> Term:
    whole = TRUE
    for term in terms:
        whole = and_(whole, term)
    return whole


def any_of(terms: Iterable[Term]) -> Term:
    return not_(all_of(map(not_, terms)))


def conjuncts(term: Term) -> list[Term]:
    found: dict[Term, None] = {}
    stack, seen = [term], set()
    while stack:
        if (part := stack.pop()).op != "and":
            found[part] = None
        elif part not in seen:
            seen.add(part)
            stack += reversed(part.args)
    return list(found)


def choose(condition: Term, a: Term, b: Term) -> Term:
    """If-then-else. `arithmetic.pick` is this with sums kept flat."""
    if condition.op == "not":
        condition, a, b = condition.args[0], b, a
    if a.op == "ite" and a.args[0] is condition:
        a = a.args[1]
    if b.op == "ite" and b.args[0] is condition:
        b = b.args[2]
    if condition is TRUE or a is b:
        return a
    if condition is FALSE or (condition.op == "eq" and {a, b} == {*condition.args}):
        return b
    args = (condition, a, b)
    if a.sort == BOOL:
        if a.op == "const":
            return or_(condition, b) if a is TRUE else and_(not_(condition), b)
        if b.op == "const":
            return implies(condition, a) if b is TRUE else and_(condition, a)
        return make("ite", BOOL, args)
    if a.sort >= 0:
        return make("ite", a.sort, args, None, a.low & b.low, a.high | b.high)
    values = None
    if a.values and b.values and len(a.values) + len(b.values) <= _MOST_VALUES:
        values = b.values if a.values <= b.values else a.values | b.values
    return make("ite", a.sort, args, None, min(a.low, b.low), max(a.high, b.high), values)


def same(a: Term, b: Term) -> Term:
    """Equality of Booleans or bit-vectors; `arithmetic.equal` takes every sort."""
    if a is b:
        return TRUE
    if a.op == "const" or (b.op != "const" and a.key > b.key):
        a, b = b, a
    if a.sort == BOOL:
        if b.op == "const":
            return a if b is TRUE else not_(a)
        return FALSE if _opposed(a, b) else make("eq", BOOL, (a, b))
    if a.low & ~b.high or b.low & ~a.high:
        return FALSE
    if b.op == "const":
        if a.op == "concat":
            top, bottom = a.args
            upper = same(top, const(top.sort, b.data >> bottom.sort))
            return and_(upper, same(bottom, const(bottom.sort, b.data % (1 << bottom.sort))))
        if a.op == "ite" and a.args[1].op == a.args[2].op == "const":
            return choose(a.args[0], truth(a.args[1] is b), truth(a.args[2] is b))
        if a.sort == 1 and not b.data:
            return not_(same(a, const(1, 1)))
    return make("eq", BOOL, (a, b))


def learn(condition: Term) -> dict[Term, Term]:
    """The values that terms have wherever the condition holds."""
    known = {}
    pending = [condition]
    while pending:
        if (part := pending.pop()).op == "and" and part not in known:
            pending += part.args
        if part.op == "not":
            known[part.args[0]] = FALSE
        elif part.op != "const":
            known[part] = TRUE
            if part.op == "eq" and part.args[1].op == "const":
                known[part.args[0]] = part.args[1]
    return known
