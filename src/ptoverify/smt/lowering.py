"""Equivalent goals in one theory. Solvers are slow wherever integers and bit-vectors meet."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping
from functools import cached_property
from typing import Any

from ptoverify.smt import arithmetic as a
from ptoverify.smt import bitvectors as bv
from ptoverify.smt.rewrite import rebuild, rewrite
from ptoverify.smt.terms import (
    INT,
    TRUE,
    Bound,
    Symbol,
    Term,
    all_of,
    and_,
    any_of,
    choose,
    const,
    leaf,
    not_,
    same,
    walk,
)

# An integer that can be this far from zero stays an integer.
_LARGEST = 1 << 500


class Lowering(ABC):
    """`goal` has a model exactly when the original has one."""

    def __init__(self, goal: Term) -> None:
        self._conditions: list[Term] = []
        # Each original unknown, as a term over the new ones.
        self._origins: dict[Term, Term] = {}
        self._done: dict[Term, Term] = {}
        lowered = rewrite(goal, self._done, self._step)
        self.goal = and_(lowered, all_of(self._conditions))

    @abstractmethod
    def _step(self, term: Term, args: list[Term]) -> Term: ...

    def values(self, lowered: Mapping[Term, Any]) -> dict[Term, Any]:
        """The values of the original unknowns. Those that the new goal lost are left out."""
        done = {unknown: const(unknown.sort, value) for unknown, value in lowered.items()}
        found = {old: rewrite(new, done, rebuild) for old, new in self._origins.items()}
        return {old: value.data for old, value in found.items() if value.op == "const"}


class ToIntegers(Lowering):
    """Bit-vectors that are used as numbers become integers. The others stay as they are."""

    def __init__(self, goal: Term) -> None:
        self._numbers = _used_as_numbers(goal)
        # A function takes an integer wherever one of its applications does, and else the word.
        self._numeric_arguments = {
            (term.data, position)
            for term in walk([goal])
            for position, arg in enumerate(term.args if term.op == "leaf" else ())
            if arg in self._numbers
        }
        super().__init__(goal)

    def _step(self, term: Term, args: list[Term]) -> Term:
        if term.op == "leaf":
            return self._leaf(term, args)
        if term.op == "uint":
            return bv.unsigned(args[0]) if args[0].sort >= 0 else args[0]
        if term.sort >= 0:
            numeric = term in self._numbers
        else:
            numeric = any(arg in self._numbers for arg in term.args)
        if term.op == "const" or not numeric:
            return rebuild(term, args)
        args = [a.integer(new.data) if new.op == "const" and new.sort >= 0 else new for new in args]
        size = a.integer(1 << max(term.sort, 0))
        match term.op:
            case "eq" | "ite":
                return rebuild(term, args)
            case "bvule":
                return a.at_most(*args)
            case "from_int":
                return a.modulo(args[0], size)
            case "extract":
                return a.modulo(a.divide(args[0], a.integer(1 << term.data)), size)
            case "concat":
                return a.add(a.scale(1 << term.args[1].sort, args[0]), args[1])
            case "bvnot":
                return a.subtract(a.plus(size, -1), args[0])
            # These wrap at most once, and a choice is much easier for Z3 than a remainder.
            case "bvadd":
                total = a.add(*args)
                return choose(a.less(total, size), total, a.subtract(total, size))
            case "bvsub":
                total = a.subtract(*args)
                return choose(a.less(total, a.ZERO), a.add(total, size), total)
        return bv.unsigned(rebuild(term, [bv.from_integer(arg, term.sort) for arg in args]))

    def original(self, unknown: Term) -> Term:
        """The unknown that one of the new goal stands for. It has the same value."""
        return self._originals[unknown]

    @cached_property
    def _originals(self) -> dict[Term, Term]:
        return {new: old for old, new in self._origins.items()}

    def _leaf(self, term: Term, args: list[Term]) -> Term:
        symbol, numeric = term.data, self._numeric_arguments
        indices = tuple(
            bv.unsigned(arg) if arg.sort >= 0 and (symbol, position) in numeric else arg
            for position, arg in enumerate(args)
        )
        if term in self._numbers:
            symbol = symbol.recast(INT, ((0, bv.mask(term.sort)),))
        self._origins[term] = leaf(symbol, indices)
        return self._origins[term]


def _used_as_numbers(goal: Term) -> set[Term]:
    """The bit-vectors that are connected, through operators, to a conversion."""
    neighbours: dict[object, list[object]] = {}
    pending: list[object] = []
    for term in walk([goal]):
        group: list[object] = [x for x in (term, *term.args) if x.sort >= 0 and x.op != "const"]
        if term.op == "leaf":
            group = [term, term.data] if term.sort >= 0 else []
        for member in group:
            neighbours.setdefault(member, []).extend(group)
        if term.op in ("uint", "from_int"):
            pending += group
    found = set()
    while pending:
        if (member := pending.pop()) not in found:
            found.add(member)
            pending += neighbours[member]
    return {member for member in found if isinstance(member, Term)}


def _width(low: Bound, high: Bound) -> int | None:
    """The bits that hold these bounds: unsigned unless `low` is negative."""
    if isinstance(low, float) or isinstance(high, float):
        return None
    if low <= -_LARGEST or high >= _LARGEST:
        return None
    if low >= 0:
        return max(high.bit_length(), 1)
    return max((-low - 1).bit_length(), max(high, 0).bit_length()) + 1


class ToBits(Lowering):
    """Every integer with finite bounds becomes a bit-vector that is just wide enough."""

    def __init__(self, goal: Term) -> None:
        # The width of each index of a function, which must hold it in every application.
        self._indices: dict[Symbol, list[int | None]] = {}
        for term in walk([goal]):
            if term.op == "leaf":
                widths = [
                    _width(min(x.low, -1), x.high) if x.sort == INT else None for x in term.args
                ]
                known = self._indices.setdefault(term.data, widths)
                known[:] = [
                    max(v, w) if v and w else None for v, w in zip(known, widths, strict=True)
                ]
        super().__init__(goal)

    def _bits(self, term: Term, width: int) -> Term:
        """An integer's lowest bits."""
        new = self._done[term]
        if new.sort == INT:
            return bv.from_integer(new, width)
        return bv.resize(new, width, term.low < 0)

    def _own(self, term: Term) -> Term:
        """The lowered term, in the sort of the original."""
        new = self._done[term]
        if term.sort != INT or new.sort == INT:
            return new
        return bv.signed(new) if term.low < 0 else bv.unsigned(new)

    def _step(self, term: Term, args: list[Term]) -> Term:
        width = _width(term.low, term.high) if term.sort == INT else None
        if term.op == "const":
            return term
        if term.op == "leaf":
            return self._leaf(term, width)
        if term.op == "from_int":
            return self._bits(term.args[0], term.sort)
        if term.op in ("eq", "le") and term.args[0].sort == INT:
            x, y = term.args
            if both := _width(min(x.low, y.low), max(x.high, y.high)):
                left, right = self._bits(x, both), self._bits(y, both)
                if term.op == "eq":
                    return same(left, right)
                return _at_most(left, right, min(x.low, y.low) < 0)
        if width and (lowered := self._integer(term, args, width)):
            return lowered
        return rebuild(term, [self._own(arg) for arg in term.args])

    def _integer(self, term: Term, args: list[Term], width: int) -> Term | None:
        if term.op == "uint":
            return bv.resize(args[0], width)
        if term.op == "ite":
            return choose(args[0], *(self._bits(side, width) for side in term.args[1:]))
        if term.op == "mul":
            return bv.modular("bvmul", *(self._bits(arg, width) for arg in term.args))
        if term.op == "sum":
            total = bv.bits(width, 0)
            for factor, arg in zip(term.data[1:], term.args, strict=True):
                part = bv.modular("bvmul", self._bits(arg, width), bv.bits(width, abs(factor)))
                total = bv.modular("bvadd" if factor > 0 else "bvsub", total, part)
            return bv.modular("bvadd", total, bv.bits(width, term.data[0]))
        return self._division(term, width) if term.op in ("div", "mod") else None

    def _division(self, term: Term, width: int) -> Term | None:
        x, y = term.args
        if not (both := _width(min(x.low, y.low, -1), max(x.high, y.high))):
            return None
        top, bottom = self._bits(x, both), self._bits(y, both)
        # For a negative x, x div y is NOT ((NOT x) div y), and the remainder counts from the top.
        negative = bv.top_bit(top)
        dividend = choose(negative, bv.invert(top), top)
        if term.op == "div":
            result = bv.modular("bvudiv", dividend, bottom)
            flipped = bv.invert(result)
        else:
            result = bv.modular("bvurem", dividend, bottom)
            flipped = bv.modular("bvadd", bottom, bv.invert(result))
        positive = not_(_at_most(bottom, bv.bits(both, 0), True)) if y.low < 1 else TRUE
        return bv.resize(
            choose(positive, choose(negative, flipped, result), bv.bits(both, 0)), width, True
        )

    def _leaf(self, term: Term, width: int | None) -> Term:
        pairs = zip(term.args, self._indices[term.data], strict=True)
        indices = tuple(self._bits(arg, bits) if bits else self._own(arg) for arg, bits in pairs)
        if width is None:
            self._origins[term] = leaf(term.data, indices)
            return self._origins[term]
        new, signed = leaf(term.data.recast(width), indices), term.low < 0
        self._origins[term] = bv.signed(new) if signed else bv.unsigned(new)
        self._conditions.append(
            any_of(
                and_(
                    _at_most(bv.bits(width, low), new, signed),
                    _at_most(new, bv.bits(width, high), signed),
                )
                for low, high in term.data.ranges
            )
        )
        return new


def _at_most(x: Term, y: Term, signed: bool) -> Term:
    if signed:
        sign = const(x.sort, 1 << (x.sort - 1))
        x, y = bv.bitwise("bvxor", x, sign), bv.bitwise("bvxor", y, sign)
    return bv.unsigned_at_most(x, y)
