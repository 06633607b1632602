"""Building a term again from other arguments: substitution and evaluation."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import partial
from typing import Any

from ptoverify.smt import arithmetic, bitvectors, effort, terms
from ptoverify.smt.terms import Symbol, Term, all_of, conjuncts, const, learn, walk

_REBUILD_EFFORT = 3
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


@effort.remembered(1 << 17)
def _rebuilt(term: Term, args: tuple[Term, ...]) -> Term:
    """The cases of a goal, and the goals of related proofs, have most of their terms in common."""
    return build(term.op, term.sort, term.data, args)


def build(op: str, sort: int, data: Any, args: tuple[Term, ...]) -> Term:
    """Any term but a constant, simplified as it is built."""
    match op:
        case "leaf":
            return terms.leaf(data, args)
        case "sum":
            return arithmetic.weighted(sort, data[0], zip(data[1:], args, strict=True))
        case "extract":
            return bitvectors.extract(args[0], data, sort)
        case "from_int":
            return bitvectors.from_integer(args[0], sort)
    return _BUILDERS[op](*args)


def rewrite(root: Term, done: dict[Term, Term], step: Callable[[Term, list[Term]], Term]) -> Term:
    """Applies `step` to each term and its new arguments. `done` has, and gains, the results."""
    order = walk([root], done)
    effort.charge(_REBUILD_EFFORT * len(order))
    for term in order:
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
        effort.charge(_REBUILD_EFFORT * len(affected))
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


def propagate(goal: Term) -> Term:
    """An equivalent goal, in which each conjunct is simplified by those before it.

    Lone Booleans come first. One that says that a run has left a loop removes the loop's body.
    """
    done: dict[Term, Term] = {}
    known: dict[Term, Term] = {}

    def step(term: Term, args: list[Term]) -> Term:
        new = rebuild(term, args)
        return known.get(new, new)

    parts, given = [], conjuncts(goal)
    for part in sorted(given, key=lambda part: not _is_flag(part)):
        new = rewrite(part, done, step)
        parts.append(new)
        learned = learn(new)
        known |= learned
        done |= learn(part) | learned
    result = all_of(parts)
    more = sum(map(_is_flag, conjuncts(result))) > sum(map(_is_flag, given))
    return propagate(result) if more else result


def _is_flag(part: Term) -> bool:
    return (part.args[0] if part.op == "not" else part).op == "leaf"


def model_of(values: Mapping[Term, Any]) -> Model:
    """The model that gives these values, once the indices of the unknowns are evaluated."""
    done = {leaf: const(leaf.sort, value) for leaf, value in values.items()}

    def evaluated(index: Term) -> Any:
        term = rewrite(index, done, rebuild)
        return Model({}).value(term) if term.op != "const" else term.data

    return Model({(leaf.data, tuple(map(evaluated, leaf.args))): v for leaf, v in values.items()})
