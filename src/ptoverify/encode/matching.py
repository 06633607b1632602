"""Guessing the iteration that a goal is about, by matching a template's terms with its own.

A guess only picks the instance of a lemma that holds of every iteration, so it may be wrong.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable, Iterator

from ptoverify.smt.arithmetic import ZERO, divide, integer, linear, weighted
from ptoverify.smt.terms import INT, Term, walk

# Conversions between an integer and its bits, which matching looks through.
_CONVERSIONS = ("from_int", "uint")


class Matcher:
    """Finds values of `variable` at which a pattern is some term. `others` may have any value."""

    def __init__(self, variable: Term, others: Collection[Term] = ()) -> None:
        self.variable = variable
        self._has = {variable: True, **dict.fromkeys(others, False)}
        self._is_open = dict.fromkeys(self._has, True)
        self._seen: set[tuple[Term, Term]] = set()
        self.found = Counter[Term]()

    def has_variable(self, term: Term) -> bool:
        for part in walk([term], self._has):
            self._has[part] = any(self._has[arg] for arg in part.args)
            self._is_open[part] = any(self._is_open[arg] for arg in part.args)
        return self._has[term]

    def is_open(self, term: Term) -> bool:
        """Whether it has the variable or one of the others."""
        self.has_variable(term)
        return self._is_open[term]

    def match(self, pattern: Term, term: Term) -> None:
        if pattern is self.variable:
            self.found[term] += 1 if term.sort == INT else 0
        elif (pattern, term) not in self._seen and self.has_variable(pattern):
            self._seen.add((pattern, term))
            for pair in self._parts(pattern, term):
                self.match(*pair)

    def _parts(self, pattern: Term, term: Term) -> Iterable[tuple[Term, Term]]:
        if pattern.op == term.op == "ite" and _alike(pattern.args[0], term.args[0]):
            return zip(pattern.args[1:], term.args[1:], strict=True)
        if pattern.op == "ite":
            return [(side, term) for side in pattern.args[1:]]
        if term.op == "ite" and not term.values:
            return [(pattern, side) for side in term.args[1:]]
        if pattern.op == "sum" or (term.op == "sum" and pattern.sort == INT):
            return self._summands(pattern, term)
        if pattern.op == "mul":
            return self._factors(pattern, term)
        if _alike(pattern, term):
            return zip(pattern.args, term.args, strict=True)
        return [(pattern.args[0], term)] if pattern.op in _CONVERSIONS else []

    def _factors(self, pattern: Term, term: Term) -> list[tuple[Term, Term]]:
        own, other = pattern.args if self.has_variable(pattern.args[0]) else pattern.args[::-1]
        if term.op != "mul":
            # A number that is no larger than the other factor lies in the first row.
            row = ZERO if term.high <= other.high else divide(term, other)
            return [] if self.is_open(other) else [(own, row)]
        orders = (term.args, term.args[::-1])
        rest = [a for a, b in orders if b is other] or [a for a, b in orders if _alike(b, other)]
        return [(own, factor) for factor in rest[:1] or term.args]

    def _summands(self, pattern: Term, term: Term) -> Iterator[tuple[Term, Term]]:
        """Parts with one factor and one form go together. What is left goes with what is left."""
        (constant, wanted), (offset, left) = linear(pattern), linear(term)
        unpaired = {}
        for part, factor in sorted(wanted.items(), key=lambda pair: pair[0] not in left):
            partners = [p for p, f in left.items() if f == factor and self._goes_with(part, p)]
            if partners:
                partner = max(partners, key=lambda p: (p is part, len({*p.args} & {*part.args})))
                del left[partner]
                yield part, partner
            else:
                unpaired[part] = factor
        fixed = [(-factor, part) for part, factor in unpaired.items() if not self.is_open(part)]
        open_ = {part: factor for part, factor in unpaired.items() if self.is_open(part)}
        for part, factor in open_.items():
            # Beside other open parts this is a digit, and those with a smaller factor lie below it.
            own = {p: f for p, f in left.items() if abs(f) == abs(factor)}
            apart = len(open_) > 1 and 0 < len(own) < len(left)
            parts = [(f, p) for p, f in (own if apart else left).items()]
            rest = weighted(INT, offset - constant, [*parts, *([] if apart else fixed)])
            if part is not pattern or (rest is not term and rest.op != "sum"):
                sign = 1 if factor > 0 else -1
                whole = weighted(INT, 0, [(sign, rest)])
                yield part, divide(whole, integer(abs(factor))) if abs(factor) > 1 else whole
            elif part.op == "mul":
                yield from self._factors(part, rest)

    def _goes_with(self, part: Term, other: Term) -> bool:
        if part is other:
            return not self.is_open(part)
        if not part.args or part.op == "leaf" or not _alike(part, other):
            return False
        return self.is_open(part) or not {*part.args}.isdisjoint(other.args)


def _alike(a: Term, b: Term) -> bool:
    same_data = a.data == b.data or a.op in ("sum", "const")
    return a.op == b.op and a.sort == b.sort and len(a.args) == len(b.args) and same_data
