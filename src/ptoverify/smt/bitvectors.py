"""Bit-vector terms. Slices of concatenations and masks come apart, so known bits stay known."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable

from ptoverify.smt.arithmetic import integer, plus
from ptoverify.smt.terms import (
    BOOL,
    FALSE,
    INT,
    Term,
    choose,
    const,
    make,
    ordered,
    same,
    truth,
)

# A constant mask with up to this many runs of equal bits is applied by slicing.
_MOST_RUNS = 16


def mask(width: int) -> int:
    return (1 << width) - 1


def bits(width: int, value: int) -> Term:
    return const(width, value & mask(width))


def _opaque(op: str, width: int, *args: Term) -> Term:
    return make(op, width, args, None, 0, mask(width))


def extract(a: Term, low: int, width: int) -> Term:
    if width == a.sort:
        return a
    must, may = (a.low >> low) & mask(width), (a.high >> low) & mask(width)
    if must == may:
        return const(width, must)
    if a.op == "extract":
        return extract(a.args[0], a.data + low, width)
    if a.op == "concat":
        top, bottom = a.args
        below = min(max(bottom.sort - low, 0), width)
        if below == width:
            return extract(bottom, low, width)
        upper = extract(top, max(low - bottom.sort, 0), width - below)
        return concat(upper, extract(bottom, low, below)) if below else upper
    if a.op == "ite" and "const" in (a.args[1].op, a.args[2].op):
        return choose(a.args[0], *(extract(side, low, width) for side in a.args[1:]))
    if a.op == "from_int" and low == 0:
        return from_integer(a.args[0], width)
    return make("extract", width, (a,), low, must, may)


def concat(top: Term, bottom: Term) -> Term:
    if not top.sort or not bottom.sort:
        return top if top.sort else bottom
    width = top.sort + bottom.sort
    if top.op == bottom.op == "extract" and top.args == bottom.args:
        if top.data == bottom.data + bottom.sort:
            return extract(top.args[0], bottom.data, width)
    if top.op == "const" and bottom.op == "concat" and bottom.args[0].op == "const":
        return concat(concat(top, bottom.args[0]), bottom.args[1])
    must, may = top.low << bottom.sort | bottom.low, top.high << bottom.sort | bottom.high
    return make("concat", width, (top, bottom), None, must, may)


def join(parts: Iterable[Term]) -> Term:
    """A concatenation, from the lowest part up."""
    whole = const(0, 0)
    for part in parts:
        whole = concat(part, whole)
    return whole


def top_bit(a: Term) -> Term:
    """Whether the sign bit is set."""
    return same(extract(a, a.sort - 1, 1), const(1, 1))


def resize(a: Term, width: int, signed: bool = False) -> Term:
    if width <= a.sort:
        return extract(a, 0, width)
    more = width - a.sort
    return concat(choose(top_bit(a) if signed else FALSE, bits(more, -1), bits(more, 0)), a)


def invert(a: Term) -> Term:
    if a.op == "bvnot":
        return a.args[0]
    return make("bvnot", a.sort, (a,), None, a.high ^ mask(a.sort), a.low ^ mask(a.sort))


def runs(value: int, width: int) -> list[tuple[int, int, bool]]:
    """The start, length and bit of each run of equal bits, from the lowest up."""
    found, low = [], 0
    while low < width:
        bit = bool(value >> low & 1)
        rest = (~value if bit else value) >> low
        length = min((rest & -rest).bit_length() - 1 if rest else width, width - low)
        found.append((low, length, bit))
        low += length
    return found


def bitwise(op: str, a: Term, b: Term) -> Term:
    """`bvand`, `bvor` or `bvxor`."""
    if a is b:
        return const(a.sort, 0) if op == "bvxor" else a
    if op == "bvxor":
        must = (a.low & ~b.high) | (b.low & ~a.high)
        may = (a.high | b.high) & ~(a.low & b.low)
    else:
        combine = operator.and_ if op == "bvand" else operator.or_
        must, may = combine(a.low, b.low), combine(a.high, b.high)
    if must == may:
        return const(a.sort, must)
    for fixed, other in ((a, b), (b, a)):
        if fixed.op == "const" and (fixed.data ^ fixed.data >> 1).bit_count() < _MOST_RUNS:
            parts = ((extract(other, low, n), bit) for low, n, bit in runs(fixed.data, a.sort))
            return join(_against(op, part, bit) for part, bit in parts)
    return make(op, a.sort, ordered(a, b), None, must, may)


def _against(op: str, part: Term, bit: bool) -> Term:
    """The operator on a part and a constant that has this bit throughout."""
    if op == "bvxor":
        return invert(part) if bit else part
    return part if bit == (op == "bvand") else bits(part.sort, -bit)


_MODULAR: dict[str, Callable[[int, int], int]] = {
    "bvadd": operator.add,
    "bvsub": operator.sub,
    "bvmul": operator.mul,
    "bvudiv": lambda a, b: a // b if b else -1,
    "bvurem": lambda a, b: a % b if b else a,
}


def modular(op: str, a: Term, b: Term) -> Term:
    """`bvadd`, `bvsub`, `bvmul`, `bvudiv` or `bvurem`, as SMT-LIB defines them."""
    if a.op == b.op == "const":
        return bits(a.sort, _MODULAR[op](a.data, b.data))
    if op in ("bvadd", "bvmul"):
        if a.op == "const":
            a, b = b, a
        elif b.op != "const":
            a, b = ordered(a, b)
    if b.op == "const":
        if b.data == 0 and op in ("bvadd", "bvsub", "bvmul"):
            return b if op == "bvmul" else a
        if op == "bvsub":
            return modular("bvadd", a, bits(a.sort, -b.data))
        if op == "bvadd" and a.op == "bvadd" and a.args[1].op == "const":
            return modular(op, a.args[0], modular(op, a.args[1], b))
        if op != "bvadd" and b.data.bit_count() == 1:
            power = b.data.bit_length() - 1
            if op == "bvurem":
                return resize(extract(a, 0, power), a.sort)
            return shift("bvshl" if op == "bvmul" else "bvlshr", a, bits(a.sort, power))
    return const(a.sort, 0) if op == "bvsub" and a is b else _opaque(op, a.sort, a, b)


def shift(op: str, a: Term, amount: Term) -> Term:
    """`bvshl`, `bvlshr` or `bvashr`, by an amount of the same width."""
    if amount.op != "const":
        return a if a.high == 0 else _opaque(op, a.sort, a, amount)
    count = min(amount.data, a.sort)
    if op == "bvshl":
        return concat(extract(a, 0, a.sort - count), const(count, 0))
    if op == "bvashr" and a.sort:
        count = min(count, a.sort - 1)
    return resize(extract(a, count, a.sort - count), a.sort, op == "bvashr")


def unsigned_at_most(a: Term, b: Term) -> Term:
    if a is b or a.high <= b.low or a.low > b.high:
        return truth(a is b or a.high <= b.low)
    return make("bvule", BOOL, (a, b))


def unsigned(a: Term) -> Term:
    if a.op == "concat" and a.args[0].high == 0:
        return unsigned(a.args[1])
    if a.op == "from_int" and a.args[0].low >= 0 and a.args[0].high <= mask(a.sort):
        return a.args[0]
    if a.op == "ite" and a.args[1].op == a.args[2].op == "const":
        return choose(a.args[0], integer(a.args[1].data), integer(a.args[2].data))
    if a.sort == 1:
        return choose(same(a, const(1, 1)), integer(1), integer(0))
    return make("uint", INT, (a,), None, a.low, a.high)


def signed(a: Term) -> Term:
    if not a.sort or not a.high >> (a.sort - 1):
        return unsigned(a)
    half = 1 << (a.sort - 1)
    return plus(unsigned(bitwise("bvxor", a, const(a.sort, half))), -half)


def from_integer(a: Term, width: int) -> Term:
    """The integer's lowest bits."""
    if a.op == "const" or not width:
        return bits(width, a.data if width else 0)
    if a.op == "uint":
        return resize(a.args[0], width)
    if a.op == "ite" and a.args[1].op == a.args[2].op == "const":
        return choose(a.args[0], bits(width, a.args[1].data), bits(width, a.args[2].data))
    if a.low >= 0 and a.high < 1 << (width - 1):
        return resize(from_integer(a, a.high.bit_length()), width)
    return _opaque("from_int", width, a)
