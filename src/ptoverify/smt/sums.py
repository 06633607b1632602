"""Simpler forms of a goal that sums over the elements of an array, such as all tile registers."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence

from ptoverify.smt import effort
from ptoverify.smt.arithmetic import ZERO, linear, scale, weighted
from ptoverify.smt.rewrite import base_value, rebuild, rewrite, substitute
from ptoverify.smt.terms import (
    FALSE,
    INT,
    KEY,
    TRUE,
    Symbol,
    Term,
    any_of,
    choose,
    const,
    havoc,
    walk,
)

# A sum is long with more elements than this, and more than a few alike are its bulk.
LONG = 32
FEW = 8

_Weighted = tuple[int, Term]


def _is_element(term: Term) -> bool:
    return term.op == "leaf" and bool(term.args)


def _with_elements(order: list[Term]) -> set[Term]:
    found: set[Term] = set()
    for term in order:
        if _is_element(term) or not found.isdisjoint(term.args):
            found.add(term)
    return found


def long_sums(order: list[Term]) -> list[Term]:
    """Those among the terms of a goal, which come in the order of `walk`."""
    sums = [
        term for term in order if term.op == "sum" and term.sort == INT and len(term.args) > LONG
    ]
    marked = _with_elements(order) if sums else set()
    return [total for total in sums if sum(part in marked for part in total.args) > LONG]


def with_selections(goal: Term, sums: list[Term]) -> Term:
    """An equivalent goal. A sum in which an unknown index singles out one element, to write it or
    to leave it out, becomes the plain sum, less that element's part, plus what replaces it."""
    return substitute(goal, {total: _peeled(total, tuple(sums)) for total in sums})


@effort.remembered(256)
def _peeled(total: Term, sums: tuple[Term, ...]) -> Term:
    constant, factors = linear(total)
    if not (chosen := _selector_tests(list(factors), sums)):
        return total
    inner = {other: other for other in sums}
    sides: dict[Term, tuple[list[_Weighted], list[_Weighted]]] = defaultdict(lambda: ([], []))
    for part, test in chosen.items():
        factor = factors.pop(part)
        for side, truth in zip(sides[test], (TRUE, FALSE), strict=True):
            side.append((factor, substitute(part, {**inner, test: truth})))
    order = sorted(sides, key=lambda test: test.args[1].data)
    plain = [pair for test in order for pair in sides[test][1]]
    # The same choice, with the opposite sign, must be the same term.
    sign = 1 if plain[0][0] > 0 else -1
    new, old = (
        _choice({test: scale(sign, weighted(INT, 0, sides[test][side])) for test in order})
        for side in (0, 1)
    )
    rest = ((factor, part) for part, factor in factors.items())
    return weighted(INT, constant, [(sign, new), (-sign, old), *rest, *plain])


def _selector_tests(parts: list[Term], sums: Sequence[Term]) -> dict[Term, Term]:
    """For the index that most parts depend on: each part, and its one test `index == constant`."""
    below: dict[Term, frozenset[Term]] = dict.fromkeys(sums, frozenset())
    for term in walk(parts, below):
        # What an index is computed from is no test of that index.
        is_test = term.op == "eq" and term.args[0].sort == INT and term.args[1].op == "const"
        inner = (below[arg] for arg in term.args)
        below[term] = frozenset([term]) if is_test else frozenset().union(*inner)
    tests: dict[Term, dict[Term, list[Term]]] = defaultdict(lambda: defaultdict(list))
    for part in parts:
        for test in below[part]:
            tests[test.args[0]][part].append(test)
    own = (
        {part: found[0] for part, found in tests[index].items() if len(found) == 1}
        for index in sorted(tests, key=KEY)
    )
    chosen = max(own, key=lambda found: len(set(found.values())), default={})
    return chosen if len(set(chosen.values())) > FEW else {}


def _choice(values: dict[Term, Term]) -> Term:
    """The value of the test that holds, or zero. No two of the tests can hold."""
    alike: dict[Term, list[Term]] = defaultdict(list)
    for test, value in values.items():
        alike[value].append(test)
    chosen = ZERO
    for value, tests in alike.items():
        chosen = choose(any_of(tests), value, chosen)
    return chosen


def _bulk(sums: Sequence[Term]) -> set[Term]:
    """The parts that are one of many over the same arrays, or that read much of an array."""
    families: dict[frozenset[Symbol], list[Term]] = defaultdict(list)
    found = set()
    for part in dict.fromkeys(part for total in sums for part in total.args):
        if elements := [term for term in walk([part], sums) if _is_element(term)]:
            families[frozenset(element.data for element in elements)].append(part)
            if len(elements) > 2 * LONG:
                found.add(part)
    return found.union(*(parts for parts in families.values() if len(parts) > FEW))


@effort.remembered(256)
def _groups(sums: tuple[Term, ...]) -> list[list[Term]]:
    """The bulk of the parts, grouped by the sums and factors that they stand with."""
    marked = _bulk(sums)
    uses: dict[Term, list[tuple[int, int]]] = defaultdict(list)
    for number, total in enumerate(sums):
        for part, factor in zip(total.args, total.data[1:], strict=True):
            if part in marked:
                uses[part].append((number, factor))
    groups: dict[tuple[tuple[int, int], ...], list[Term]] = defaultdict(list)
    for part, use in uses.items():
        groups[tuple(use)].append(part)
    return [groups[use] for use in sorted(groups)]


def without_elements(goal: Term, sums: list[Term]) -> Term:
    """A weaker goal: parts that stand in the same sums with the same factors are one unknown."""
    # The first part of a group stands for all of it, and the others for nothing.
    replaced: dict[Term, Term] = {}
    for parts in _groups(tuple(sums)):
        whole = weighted(INT, 0, ((1, part) for part in parts))
        replaced |= dict.fromkeys(parts, ZERO)
        replaced[parts[0]] = havoc(whole)

    def step(term: Term, args: list[Term]) -> Term:
        if term in sums:
            args = [replaced.get(old, new) for old, new in zip(term.args, args, strict=True)]
        return rebuild(term, args)

    return rewrite(goal, {}, step)


def candidate_equalities(sums: list[Term]) -> Iterator[tuple[Term, Term]]:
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


def with_few_elements(goal: Term, sums: list[Term]) -> Term:
    """A goal to find models in: of the elements in each group of parts, only those at the lowest
    two and the highest index of each array may leave their base value."""
    idle: set[Term] = set()
    kept: set[Term] = set()
    for parts in _groups(tuple(sums)):
        arrays: dict[Symbol, list[Term]] = defaultdict(list)
        for term in walk(parts):
            if _is_element(term) and all(index.op == "const" for index in term.args):
                arrays[term.data].append(term)
        for elements in arrays.values():
            elements.sort(key=lambda element: [index.data for index in element.args])
            idle.update(elements)
            kept.update(elements[:2], elements[-1:])
    return substitute(goal, {term: const(term.sort, base_value(term.data)) for term in idle - kept})
