"""Integer and real terms. Sums are kept flat and in one order, so equal sums are one term."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from functools import partial
from itertools import compress
from typing import Any, TypeAlias

from ptoverify.smt import effort
from ptoverify.smt.terms import (
    BOOL,
    FALSE,
    INT,
    KEY,
    REAL,
    TRUE,
    Bound,
    Term,
    and_,
    any_of,
    choose,
    const,
    make,
    not_,
    or_,
    ordered,
    possible_values,
    same,
    truth,
    walk,
)

# A product or quotient by a term with this few values becomes one linear case for each.
_FEW = 8
_PART_EFFORT = {INT: 4, REAL: 40}

Factors: TypeAlias = dict[Term, Any]


def integer(value: int) -> Term:
    return const(INT, value)


ZERO, ONE = integer(0), integer(1)


def linear(term: Term) -> tuple[Any, Factors]:
    """A number as a constant, and the factor of each of its other parts."""
    if term.op == "const":
        return term.data, {}
    if term.op == "sum":
        return term.data[0], dict(zip(term.args, term.data[1:], strict=True))
    return 0, {term: 1}


def _times(a: Bound, b: Bound) -> Bound:
    if a == 0 or b == 0:
        return 0
    if isinstance(a, float) or isinstance(b, float):
        return math.inf if (a > 0) == (b > 0) else -math.inf
    return a * b


def _sum(sort: int, constant: Any, factors: Factors) -> Term:
    effort.charge(_PART_EFFORT[sort] * (len(factors) + 2))
    parts = sorted(compress(factors, factors.values()), key=KEY)
    if not parts:
        return const(sort, constant)
    if len(parts) == 1 and constant == 0 and factors[parts[0]] == 1:
        return parts[0]
    scales = [*map(factors.__getitem__, parts)]
    if sort == REAL:
        return make("sum", REAL, tuple(parts), tuple(map(Fraction, (constant, *scales))))
    values = None
    if len(parts) == 1 and parts[0].values:
        values = frozenset(constant + scales[0] * value for value in parts[0].values)
    low, high = _extreme(constant, parts, scales, 1), _extreme(constant, parts, scales, -1)
    return make("sum", INT, tuple(parts), (constant, *scales), low, high, values)


def _extreme(constant: int, parts: list[Term], scales: list[int], side: int) -> Bound:
    """A sum's least value, or with `side` -1 its greatest."""
    ends = [p.low if s * side > 0 else p.high for p, s in zip(parts, scales, strict=True)]
    if float in map(type, ends):
        return -side * math.inf
    total: int = sum(map(operator.mul, scales, ends), constant)
    return total


def weighted(sort: int, constant: Any, parts: Iterable[tuple[Any, Term]]) -> Term:
    """constant + factor * term + ..."""
    factors: Factors = {}
    for scale, term in parts:
        offset, inner = linear(term)
        constant += scale * offset
        if scale == 1 and not factors:
            factors = inner
            continue
        for part, factor in inner.items():
            factors[part] = factors.get(part, 0) + scale * factor
    return _sum(sort, constant, factors)


def add(a: Term, b: Term) -> Term:
    if a.op == b.op == "const":
        return const(a.sort, a.data + b.data)
    return weighted(a.sort, 0, ((1, a), (1, b)))


def subtract(a: Term, b: Term) -> Term:
    return weighted(a.sort, 0, ((1, a), (-1, b)))


def plus(a: Term, constant: int) -> Term:
    return weighted(a.sort, constant, ((1, a),))


def scale(factor: Any, a: Term) -> Term:
    return weighted(a.sort, 0, ((factor, a),))


def pick(condition: Term, a: Term, b: Term) -> Term:
    """If-then-else of any sort. `if c then t + x else t` becomes `t + (if c then x else 0)`."""
    if a is not b and condition.op != "const" and "sum" in (a.op, b.op):
        (p, left), (q, right) = linear(a), linear(b)
        if shared := dict(left.items() & right.items()):
            sides = (
                _sum(a.sort, constant, {part: own[part] for part in own.keys() - shared.keys()})
                for constant, own in ((p, left), (q, right))
            )
            constant, chosen = linear(choose(condition, *sides))
            for part, factor in chosen.items():
                shared[part] = shared.get(part, 0) + factor
            rest = _sum(a.sort, constant, shared)
            if rest.low >= min(a.low, b.low) and rest.high <= max(a.high, b.high):
                return rest
    return choose(condition, a, b)


def by_cases(term: Term, values: list[int], case: Callable[[int], Term]) -> Term:
    """`case(term)`, wherever the term has one of the values."""
    result = case(values[-1])
    for value in values[-2::-1]:
        result = choose(equal(term, integer(value)), case(value), result)
    return result


def _guarded(term: Term) -> bool:
    """Whether a number is a constant in some case, as in `if too_large then 0 else n`.

    Operators go inside such a term, so that what they say about `n` is said of `n` itself.
    """
    return (
        term.op == "ite" and term.values is None and "const" in (term.args[1].op, term.args[2].op)
    )


def _inside(term: Term, operation: Callable[[Term], Term]) -> Term:
    return choose(term.args[0], operation(term.args[1]), operation(term.args[2]))


def _content(term: Term) -> tuple[Any, Term]:
    """A term as its constant factor and the rest."""
    if term.op == "sum" and len(term.args) == 1 and term.data[0] == 0:
        return term.data[1], term.args[0]
    return 1, term


def multiply(a: Term, b: Term) -> Term:
    a, b = ordered(a, b)
    for x, y in ((a, b), (b, a)):
        if x.op == "const":
            return scale(x.data, y)
    listed_first = ((a, b), (b, a)) if a.values else ((b, a), (a, b))
    for x, y in listed_first:
        if x.sort == INT and (values := possible_values(x, _FEW)):
            return by_cases(x, values, lambda value: scale(value, y))  # noqa: B023
    (p, a), (q, b) = _content(a), _content(b)
    for x, y in ((a, b), (b, a)):
        if _guarded(x):
            return scale(p * q, _inside(x, partial(multiply, y)))
    if a.sort == REAL:
        return scale(p * q, make("mul", REAL, ordered(a, b)))
    ends = [_times(x, y) for x in (a.low, a.high) for y in (b.low, b.high)]
    return scale(p * q, make("mul", INT, ordered(a, b), None, min(ends), max(ends)))


def _whole_part(a: Term, divisor: int) -> tuple[Term, Term]:
    """q and r with a = divisor * q + r, where q has the parts that divide evenly."""
    constant, factors = linear(a)
    even = {part: factor // divisor for part, factor in factors.items() if factor % divisor == 0}
    quotient = _sum(INT, constant // divisor if constant % divisor == 0 else 0, even)
    return quotient, weighted(INT, 0, ((1, a), (-divisor, quotient)))


def divide(a: Term, b: Term) -> Term:
    """The quotient rounded down; 0 unless b is positive."""
    if b.high <= 0:
        return ZERO
    if b.op == "const":
        if a.op == "const":
            return integer(a.data // b.data)
        if _guarded(a):
            return _inside(a, lambda side: divide(side, b))
        whole, rest = _whole_part(a, b.data)
        if rest.op == "const":
            return plus(whole, rest.data // b.data)
        low, high = (x // b.data if isinstance(x, int) else x for x in (rest.low, rest.high))
        return add(whole, make("div", INT, (rest, b), None, low, high))
    if values := possible_values(b, _FEW):
        return by_cases(b, values, lambda value: divide(a, integer(value)))
    least = min(value for value in b.values if value > 0) if b.values else max(b.low, 1)
    high = a.high // least if isinstance(a.high, int) else a.high
    return make("div", INT, (a, b), None, min(a.low, 0), max(high, 0))


def modulo(a: Term, b: Term) -> Term:
    """The remainder of `divide`; 0 unless b is positive."""
    if b.high <= 0:
        return ZERO
    if b.op == "const":
        a = _whole_part(a, b.data)[1]
        if (quotient := divide(a, b)).op == "const":
            return plus(a, -quotient.data * b.data)
        return make("mod", INT, (a, b), None, 0, b.data - 1)
    if values := possible_values(b, _FEW):
        return by_cases(b, values, lambda value: modulo(a, integer(value)))
    return make("mod", INT, (a, b), None, 0, min(b.high - 1, a.high if a.low >= 0 else math.inf))


def real_divide(a: Term, b: Term) -> Term:
    """0 where b is 0."""
    if b.op == "const":
        return scale(1 / b.data if b.data else 0, a)
    return make("real_div", REAL, (a, b))


def to_real(a: Term) -> Term:
    return const(REAL, a.data) if a.op == "const" else make("to_real", REAL, (a,))


def round_down(a: Term) -> Term:
    if a.op == "const":
        return integer(math.floor(a.data))
    return a.args[0] if a.op == "to_real" else make("floor", INT, (a,))


def _compared(a: Term, b: Term) -> tuple[Term, Any, Any]:
    """`left`, `unit` and `bound` with a - b = unit * left - bound, and `left` in lowest terms."""
    if a.op != "sum" and b.op == "const":
        return a, 1, b.data
    if b.op != "sum" and a.op == "const":
        return b, -1, -a.data
    constant, factors = linear(subtract(a, b))
    if not factors:
        return const(a.sort, 0), 1, -constant
    first = next(iter(factors.values()))
    if a.sort == REAL:
        unit = first
        reduced = {part: Fraction(factor) / unit for part, factor in factors.items()}
    else:
        unit = math.gcd(*factors.values()) * (1 if first > 0 else -1)
        reduced = {part: factor // unit for part, factor in factors.items()}
    return _sum(a.sort, 0, reduced), unit, -constant


def _digits(total: Term) -> Iterator[tuple[int, Term, Term]]:
    """Ways to write a short sum as radix * upper + lower, with bounds on `lower`.

    Comparing an index such as `64 * cell + offset` digit by digit spares the solver a search for
    whole numbers, in which its time varies wildly.
    """
    if total.op != "sum" or len(total.args) > _FEW * 2:
        return
    parts = sorted(linear(total)[1].items(), key=lambda part: -abs(part[1]))
    radix = 0
    for count, (_, factor) in enumerate(parts[:-1], 1):
        radix = math.gcd(radix, factor)
        if radix == 1:
            return
        if parts[count][1] % radix:
            lower = _sum(INT, 0, dict(parts[count:]))
            if lower.high - lower.low < 2 * radix:
                yield radix, _sum(INT, 0, {p: f // radix for p, f in parts[:count]}), lower


def _no_more_than(left: Term, limit: int) -> Term:
    if left.high <= limit or left.low > limit:
        return truth(left.high <= limit)
    if limit == left.low:
        return equal(left, integer(limit))
    if limit == left.high - 1:
        return not_(equal(left, integer(left.high)))
    for radix, upper, lower in _digits(left):
        most = (limit - lower.low) // radix
        if most == (limit - lower.high) // radix:
            return at_most(upper, integer(most))
    return make("le", BOOL, (left, integer(limit)))


def at_most(a: Term, b: Term) -> Term:
    if a.op == b.op == "const":
        return truth(a.data <= b.data)
    if a.high <= b.low or a.low > b.high:
        return truth(a.high <= b.low)
    left, unit, bound = _compared(a, b)
    if left.op == "const":
        return truth(bound >= 0)
    if a.sort == REAL:
        pair = left, const(REAL, Fraction(bound) / unit)
        return make("le", BOOL, pair if unit > 0 else pair[::-1])
    if unit > 0:
        return _no_more_than(left, bound // unit)
    # With a negative unit this says left >= ceiling(bound / unit).
    return not_(_no_more_than(left, -(-bound // unit) - 1))


def less(a: Term, b: Term) -> Term:
    return not_(at_most(b, a))


def equal(a: Term, b: Term) -> Term:
    if a.op == b.op == "ite" and a.args[1:] == b.args[1:] and a is not b:
        return or_(same(a.args[0], b.args[0]), equal(*a.args[1:]))
    if a.sort not in (INT, REAL):
        return same(a, b)
    if a is b:
        return TRUE
    if a.op == b.op == "const" or a.high < b.low or b.high < a.low:
        return FALSE
    left, unit, bound = _compared(a, b)
    if left.op == "const":
        return truth(bound == 0)
    if a.sort == REAL:
        return make("eq", BOOL, (left, const(REAL, Fraction(bound) / unit)))
    value = bound // unit
    if bound % unit or not left.low <= value <= left.high:
        return FALSE
    if left.values is not None and value not in left.values:
        return FALSE
    if left.op == "uint":
        (bits,) = left.args
        return same(bits, const(bits.sort, value)) if not value >> bits.sort else FALSE
    if left.op == "ite" and left.args[1].op == left.args[2].op == "const":
        return left.args[0] if left.args[1].data == value else not_(left.args[0])
    for radix, upper, lower in _digits(left):
        # The greatest `upper` that can give the value, if it is no more than the least.
        digit = (value - lower.low) // radix
        if digit <= -((lower.high - value) // radix):
            return and_(equal(upper, integer(digit)), equal(lower, integer(value - radix * digit)))
    if left.op == "ite" and any(
        side.op == "const" and (side.data == value or 0 < len(left.values or ()) <= _FEW)
        for side in left.args[1:]
    ):
        return _inside(left, partial(equal, integer(value)))
    return make("eq", BOOL, (left, integer(value)))


def between(low: Term, value: Term, high: Term) -> Term:
    return equal(value, low) if low is high else and_(at_most(low, value), at_most(value, high))


def in_ranges(value: Term, ranges: Iterable[tuple[int, int]]) -> Term:
    ranges = list(ranges)
    if value.values and all(any(a <= n <= b for a, b in ranges) for n in value.values):
        return TRUE
    return any_of(between(integer(low), value, integer(high)) for low, high in ranges)


def equated_unknowns(condition: Term) -> tuple[Term, Term] | None:
    """The two integer unknowns that a condition says are equal, the one with fewer values first."""
    if condition.op != "eq" or condition.args[1] is not ZERO:
        return None
    constant, factors = linear(condition.args[0])
    if constant or sorted(factors.values()) != [-1, 1] or any(p.op != "leaf" for p in factors):
        return None
    first, second = sorted(factors, key=lambda unknown: unknown.high - unknown.low)
    return first, second


def solved_for(unknown: Term, condition: Term) -> Term | None:
    """What an equation says that the unknown is, in terms of other things."""
    if unknown.sort == BOOL and condition in (unknown, not_(unknown)):
        return truth(condition is unknown)
    if condition.op != "eq":
        return None
    left, right = condition.args
    if left.sort == INT and abs(factor := linear(left)[1].get(unknown, 0)) == 1:
        value = weighted(INT, 0, ((1, unknown), (-factor, left), (factor, right)))
    elif unknown in (left, right):
        value = right if left is unknown else left
    else:
        return None
    return None if unknown in walk([value]) else value
