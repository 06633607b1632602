"""What a goal observes of a carried value: all of it, a lane of its bits, or a comparison.

Any function of the value will do for a lemma. A loop that writes one lane at a time changes the
word again and again, but each lane once.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from ptoverify.smt.rewrite import substitute
from ptoverify.smt.terms import BOOL, Term

_COMPARISONS = ("eq", "le", "bvule")


class View(NamedTuple):
    """`term`, as a function of `hole`."""

    term: Term
    hole: Term

    def of(self, value: Term) -> Term:
        return substitute(self.term, {self.hole: value})


def sides(term: Term) -> list[Term]:
    """The terms among which a term chooses."""
    found, seen, pending = [], {term}, [term]
    while pending:
        if (part := pending.pop()).op != "ite":
            found.append(part)
            continue
        pending += [side for side in part.args[1:] if side not in seen]
        seen.update(part.args[1:])
    return found


class Uses:
    """How some terms use their parts. They come in the order of `walk`."""

    def __init__(self, order: list[Term]) -> None:
        self._users: dict[Term, list[Term]] = defaultdict(list)
        # The word of which a term is some bits.
        self._word: dict[Term, Term] = {}
        for term in order:
            for arg in term.args:
                self._users[arg].append(term)
            if term.sort > 0 and (word := self._selected_from(term)):
                self._word[term] = word

    def _selected_from(self, term: Term) -> Term | None:
        if term.op in ("extract", "bvlshr"):
            return self._word.get(term.args[0], term.args[0])
        if term.op == "concat" and term.args[0].op == "const":
            return self._word.get(term.args[1])
        if term.op == "ite":
            then, otherwise = (self._word.get(side, side) for side in term.args[1:])
            return then if then is otherwise else None
        return None

    def lanes(self, value: Term) -> Iterator[View]:
        """The bits that are taken of a word, or of a choice between it and others."""
        for word in self._chosen_in(value):
            pending, seen = [word], {word}
            while pending:
                term = pending.pop()
                users = self._users[term]
                wider = [u for u in users if self._word.get(u) is word and not _only_trims(u, term)]
                trimmed = [u for u in users if self._word.get(u) is word and u not in wider]
                others = [u for u in users if self._word.get(u) is not word]
                chooses = term is word and all(u.op == "ite" and u.sort > 0 for u in others)
                if trimmed or (others and not chooses) or not users:
                    yield View(term, word)
                pending += [user for user in wider if user not in seen]
                seen.update(wider)

    def _chosen_in(self, value: Term) -> list[Term]:
        found = [value]
        for term in found:
            choices = (u for u in self._users[term] if u.op == "ite" and term in u.args[1:])
            found += [u for u in choices if u not in found and self._word.get(u) is not term]
        return found

    def comparisons(self, value: Term) -> Iterator[View]:
        operands = [value]
        for term in operands:
            for user in self._users[term]:
                if user.op in _COMPARISONS:
                    yield View(user, value)
                elif user not in operands and user.op != "leaf" and user.sort != BOOL:
                    operands.append(user)


def _only_trims(user: Term, operand: Term) -> bool:
    """Whether it takes fixed bits of a lane that was chosen already."""
    return user.op == "extract" and operand.op == "ite"
