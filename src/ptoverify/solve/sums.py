"""Simpler forms of a goal that sums over the elements of an array, such as all tile registers."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator

from ptoverify.encode.arithmetic import ZERO, weighted
from ptoverify.encode.rewrite import base_value, rebuild, rewrite, substitute
from ptoverify.encode.terms import INT, Term, const, stand_in, walk

_LONG = 32


def _is_element(term: Term) -> bool:
    return term.op == "leaf" and bool(term.args)


def _containing(order: list[Term], wanted: Callable[[Term], bool]) -> set[Term]:
    found: set[Term] = set()
    for term in order:
        if wanted(term) or not found.isdisjoint(term.args):
            found.add(term)
    return found


def long_sums(goal: Term) -> list[Term]:
    order = walk([goal])
    sums = [
        term for term in order if term.op == "sum" and term.sort == INT and len(term.args) > _LONG
    ]
    marked = _containing(order, _is_element) if sums else set()
    return [total for total in sums if sum(part in marked for part in total.args) > _LONG]


def without_elements(goal: Term, sums: list[Term], apart_from: Term | None = None) -> Term:
    """A weaker goal: parts that stand in the same sums with the same factors are one unknown.

    The parts that depend on `apart_from` stay as they are.
    """
    order = walk(sums)
    marked = _containing(order, _is_element)
    marked -= _containing(order, lambda term: term is apart_from) if apart_from else set()
    uses: dict[Term, list[tuple[int, int]]] = defaultdict(list)
    for number, total in enumerate(sums):
        for part, factor in zip(total.args, total.data[1:], strict=True):
            uses[part] += [(number, factor)] * (part in marked)
    groups: dict[tuple[tuple[int, int], ...], list[Term]] = defaultdict(list)
    for part, use in uses.items():
        groups[tuple(use)] += [part] * bool(use)
    # The first part of a group stands for all of it, and the others for nothing.
    stand_ins: dict[Term, Term] = {}
    level = f" without {apart_from.data.scope} {apart_from.data.path}" if apart_from else ""
    for number, parts in enumerate(groups[use] for use in sorted(groups) if use):
        whole = weighted(INT, 0, ((1, part) for part in parts))
        stand_ins |= dict.fromkeys(parts, ZERO)
        stand_ins[parts[0]] = stand_in(whole, f"sum{number}{level}")

    def step(term: Term, args: list[Term]) -> Term:
        if term in sums:
            args = [stand_ins.get(old, new) for old, new in zip(term.args, args, strict=True)]
        return rebuild(term, args)

    return rewrite(goal, {}, step)


def lookalikes(sums: list[Term]) -> Iterator[tuple[Term, Term]]:
    """Pairs of parts over the same unknowns: often one quantity, computed in two ways."""
    first: dict[frozenset[Term], Term] = {}
    for part in dict.fromkeys(part for total in sums for part in total.args):
        unknowns = frozenset(term for term in walk([part]) if term.op == "leaf")
        if (other := first.setdefault(unknowns, part)) is not part:
            yield part, other


def with_base_elements(goal: Term) -> Term:
    """A stronger goal, in which every element of every array has its base value."""
    elements = filter(_is_element, walk([goal]))
    return substitute(goal, {term: const(term.sort, base_value(term.data)) for term in elements})
