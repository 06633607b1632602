"""Building a term again from other arguments: substitution and evaluation."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache, partial
from typing import Any

from ptoverify.smt import arithmetic, bitvectors, terms
from ptoverify.smt.terms import Symbol, Term, walk

_BUILDERS: dict[str, Callable[..., Term]] = {
    "not": terms.not_,
    "and": terms.and_,
    "ite": arithmetic.pick,
    "eq": arithmetic.equal,
    "le": arithmetic.at_most,
    "mul": arithmetic.multiply,
    "div": arithmetic.divide,
    "mod": arithmetic.modulo,
    "real_div": arithmetic.real_divide,
    "to_real": arithmetic.to_real,
    "floor": arithmetic.round_down,
    "uint": bitvectors.unsigned,
    "concat": bitvectors.concat,
    "bvnot": bitvectors.invert,
    "bvule": bitvectors.unsigned_at_most,
    **{op: partial(bitvectors.bitwise, op) for op in ("bvand", "bvor", "bvxor")},
    **{op: partial(bitvectors.shift, op) for op in ("bvshl", "bvlshr", "bvashr")},
    **{
        op: partial(bitvectors.modular, op)
        for op in ("bvadd", "bvsub", "bvmul", "bvudiv", "bvurem")
    },
}


def rebuild(term: Term, args: Sequence[Term]) -> Term:
    new = tuple(args)
    return term if new == term.args else _rebuilt(term, new)


@lru_cache(maxsize=1 << 16)
def _rebuilt(term: Term, args: tuple[Term, ...]) -> Term:
    """The cases of a goal, and the goals of related proofs, have most of their terms in common."""
    match term.op:
        case "leaf":
            return terms.leaf(term.data, args)
        case "sum":
            return arithmetic.weighted(
                term.sort, term.data[0], zip(term.data[1:], args, strict=True)
            )
        case "extract":
            return bitvectors.extract(args[0], term.data, term.sort)
        case "from_int":
            return bitvectors.from_integer(args[0], term.sort)
    return _BUILDERS[term.op](*args)


def rewrite(root: Term, done: dict[Term, Term], step: Callable[[Term, list[Term]], Term]) -> Term:
    """Applies `step` to each term and its new arguments. `done` has, and gains, the results."""
    for term in walk([root], done):
        done[term] = step(term, [done[arg] for arg in term.args])
    return done[root]


def substitute(root: Term, replacements: Mapping[Term, Term]) -> Term:
    return rewrite(root, dict(replacements), rebuild)


def substituter(root: Term, unknown: Term) -> Callable[[Term], Term]:
    """Like `substitute` for one unknown and many values, visiting only what depends on it."""
    affected = {unknown: None}
    for term in walk([root]):
        if not affected.keys().isdisjoint(term.args):
            affected[term] = None

    def apply(value: Term) -> Term:
        done = {unknown: value}
        for term in list(affected)[1:]:
            done[term] = rebuild(term, [done.get(arg, arg) for arg in term.args])
        return done.get(root, root)

    return apply


def base_value(symbol: Symbol) -> Any:
    if symbol.sort == terms.REAL:
        return Fraction(0)
    nearest = (min(max(0, low), high) for low, high in symbol.ranges or ())
    return min(nearest, key=lambda value: (abs(value), -value), default=0)


class Model:
    """Values of unknowns, by symbol and index values. Any other has its base value."""

    def __init__(self, entries: dict[tuple[Symbol, tuple[Any, ...]], Any]) -> None:
        self.entries = entries
        self._done: dict[Term, Term] = {}

    def value(self, term: Term) -> Any:
        return rewrite(term, self._done, self._step).data

    def entry(self, symbol: Symbol, indices: tuple[Any, ...]) -> Any:
        return self.entries.get((symbol, indices), base_value(symbol))

    def _step(self, term: Term, args: list[Term]) -> Term:
        if term.op != "leaf":
            return rebuild(term, args)
        return terms.const(term.sort, self.entry(term.data, tuple(arg.data for arg in args)))
