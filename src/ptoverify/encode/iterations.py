"""Which iterations of a traced loop a goal is about: those that write or read what it reads."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence

from ptoverify.encode.changes import any_index
from ptoverify.encode.matching import Matcher
from ptoverify.encode.traces import Loop, Pass, Reading, Slot, entered, reading, readings
from ptoverify.encode.views import View, sides
from ptoverify.smt.arithmetic import linear, plus, solved_for
from ptoverify.smt.rewrite import substitute
from ptoverify.smt.terms import BOOL, INT, Symbol, Term, and_, walk

_MOST_WRITERS, _MOST_READERS = 3, 6
_MOST_READS = 24
# The scopes of the unknowns that a proof chooses, and of all that do not stand for hidden values.
_CHOSEN = ("input", "arbitrary")
_GIVEN = (*_CHOSEN, "state")

_Reads = dict[Symbol, dict[Term, None]]


class Iterations:
    def __init__(self) -> None:
        # The array elements that the goal and its lemmas read, and those that the goal itself does.
        self._reads: _Reads = defaultdict(dict)
        self._own_reads: _Reads = defaultdict(dict)
        # The proof's integers, and the iterations in which runs leave loops, each with its name.
        self._numbers: dict[Term, str] = {}

    def note(self, order: Sequence[Term], is_goal: bool) -> None:
        """Takes in the terms of the goal, or of a lemma."""
        _add_reads(order, self._reads)
        if not is_goal:
            return
        _add_reads(order, self._own_reads)
        for term in order:
            if within := entered(term):
                self._numbers[within.of(within.loop.index)] = within.loop.node.variable.name
            elif term.op == "leaf" and term.sort == INT and not term.args:
                if term.data.scope in _GIVEN:
                    self._numbers[term] = term.data.path.rpartition(".")[2]

    def writing(self, read: Reading, view: View) -> list[Term]:
        """The iterations that may give a carried value what the view shows of it."""
        slot, within, index, at = read
        if at:
            named = self._named(within)
            return solved_writers(read) or [n for n in named if n.data.scope in _GIVEN] or named
        if _is_overwritten(slot):
            return [plus(index, -within.loop.sign)]
        if view.term is view.hole:
            found = self._reading(within, slot.next, self._own_reads) if _may_stay(slot) else []
            return found[:_MOST_WRITERS]
        # A comparison is with the elements that it reads, if with any.
        compared: _Reads = defaultdict(dict)
        _add_reads(walk([view.term], [view.hole]), compared)
        return self._reading(within, slot.next, compared, by_name=False)

    def scanning(self, within: Pass) -> list[Term]:
        """The iterations whose running to their end may say something of use."""
        loop = within.loop
        if not _scans(loop):
            return []
        return self._reading(within, and_(loop.completes, loop.succeeds), self._reads)

    def _reading(
        self, within: Pass, template: Term, reads: _Reads, by_name: bool = True
    ) -> list[Term]:
        matcher = _matcher(within)
        patterns = [_in(within, element) for element in _elements_read(within.loop, template)]
        varying = [pattern for pattern in patterns if matcher.has_variable(pattern)]
        around = set(within.outer)
        if not varying and any(matcher.is_open(p) or around & set(walk([p])) for p in patterns):
            # The elements are chosen by another loop of the nest, so one iteration is like all.
            return [within.of(within.loop.first)]
        for pattern in varying:
            for read in _few(_beside(within.outer, _of_array(pattern, reads, matcher))):
                matcher.match(pattern, read)
        if matcher.found or not by_name:
            return _best(matcher, _MOST_READERS)
        return self._named(within)

    def _named(self, within: Pass) -> list[Term]:
        """Failing a match, the numbers that are named like the loop's index, or else any."""
        loop = within.loop
        own = within.of(loop.index)
        numbers = [n for n in self._numbers if n.op == "leaf" and n.data != own.data]
        alike = [n for n in numbers if self._numbers[n] == loop.node.variable.name]
        given = [n for n in numbers if n.data.scope in _CHOSEN and "." not in n.data.path]
        return (alike or given)[:_MOST_READERS]


def solved_writers(read: Reading) -> list[Term]:
    """The iterations that write an element, if its index can be solved for them."""
    matcher = _matcher(read.within)
    for depth, written in _written_indices(read.slot):
        matcher.match(_in(read.within, written), read.at[depth])
    return _best(matcher, _MOST_WRITERS)


def _may_stay(slot: Slot) -> bool:
    """Whether it is a flag, or is assigned under a condition. Any other scalar is a fold's."""
    options = sides(slot.next)
    inner = (read.slot for read in readings(options) if read.slot is not slot)
    within = (other for other in inner if slot.trace.loop in other.trace.loop.enclosing)
    return slot.head.sort == BOOL or slot.head in options or any(map(_may_stay, within))


def _is_overwritten(slot: Slot) -> bool:
    """Whether every iteration gives it a value that owes nothing to the one before."""
    if (read := reading(slot.next)) and slot.trace.loop in read.within.loop.enclosing:
        return not read.at and _is_overwritten(read.slot)
    return all(read.at and read.slot is not slot for read in readings(walk([slot.next])))


def is_element(term: Term) -> bool:
    read = reading(term)
    return bool(read.at) if read else term.op == "leaf" and "[]" in term.data.path


def _add_reads(terms: Iterable[Term], reads: _Reads) -> None:
    for term in terms:
        if is_element(term):
            reads[term.data][term] = None


def _of_array(pattern: Term, reads: _Reads, matcher: Matcher) -> Collection[Term]:
    """In an array of arrays, the reads of the same inner one, if there are any."""
    fixed = [(at, index) for at, index in enumerate(pattern.args) if not matcher.is_open(index)]
    all_reads = reads[pattern.data]
    return [r for r in all_reads if all(r.args[at] is index for at, index in fixed)] or all_reads


def _beside(outer: tuple[Term, ...], reads: Collection[Term]) -> Collection[Term]:
    """The reads that led to these iterations of the enclosing loops, if that can be told."""
    unknown = {part for index in outer for part in linear(index)[1]}
    return [read for read in reads if unknown.issubset(walk([read]))] or reads


def _few(reads: Collection[Term]) -> list[Term]:
    """The reads at indices that are not known, or failing those, the first of the others."""
    unknown = [read for read in reads if any(arg.op != "const" for arg in read.args)]
    return unknown[:_MOST_READS] or list(reads)[:_MOST_READERS]


def _variable(loop: Loop) -> Term:
    """Stands for a loop's index in a pattern, where the index itself is a term of the goal."""
    return any_index(-1 - len(loop.enclosing))


def _matcher(within: Pass) -> Matcher:
    depth = len(within.loop.enclosing)
    return Matcher(_variable(within.loop), [any_index(-2 - depth - n) for n in range(4)])


def _in(within: Pass, pattern: Term) -> Term:
    return within.of(pattern, _variable(within.loop))


def _best(matcher: Matcher, most: int) -> list[Term]:
    found = matcher.found.most_common()
    return [term for term, count in found if count and not matcher.is_open(term)][:most]


def _inner(loop: Loop, template: Term) -> Iterator[Loop]:
    """The loops directly within a loop that a template mentions."""
    for term in walk([template]):
        read = reading(term)
        within = read.within if read else entered(term)
        if within and within.loop.enclosing[-1:] == (loop,):
            yield within.loop


def _opened(loop: Loop, pattern: Term) -> Term:
    """A pattern from an inner loop, in which its index may have any value."""
    return substitute(pattern, {loop.index: _variable(loop)})


def _written_indices(slot: Slot) -> Iterator[tuple[int, Term]]:
    """The indices at which an iteration writes, each with the depth of its array."""
    holes = [any_index(depth) for depth in range(slot.rank)]
    for term in walk([slot.next]):
        for depth, hole in enumerate(holes):
            if (index := solved_for(hole, term)) is not None:
                yield depth, index
    for read in readings(sides(slot.next)):
        inner = read.within.loop
        if slot.trace.loop in inner.enclosing:
            for depth, written in _written_indices(read.slot):
                if read.at[depth] in holes:
                    yield holes.index(read.at[depth]), _opened(inner, written)


def _elements_read(loop: Loop, template: Term) -> Iterator[Term]:
    for term in walk([template]):
        read = reading(term)
        if read and loop in (read.within.loop, *read.within.loop.enclosing):
            if not read.at and read.within.loop is not loop:
                inner = read.within.loop
                yield from (_opened(inner, e) for e in _elements_read(inner, read.slot.next))
        elif is_element(term):
            yield term
    for inner in dict.fromkeys(_inner(loop, template)):
        reads = _elements_read(inner, and_(inner.completes, inner.succeeds))
        yield from (_opened(inner, element) for element in reads)


def _scans(loop: Loop) -> bool:
    """Whether an iteration's running to its end depends on more than the loops within it."""
    own = loop.can_leave or loop.succeeds.op != "const"
    return own or any(map(_scans, _inner(loop, loop.completes)))
