"""The lemmas about traced loops that a goal needs.

Each is true of every loop, whatever its body does, so none has a side condition:

- An iteration before the one in which the run leaves has run to its end.
- A value is what it was on entry, or what the last iteration that changed it made it.
- Two accumulators that start equal end equal, or some step first sets them apart.

They hold for all iterations, and are stated for the few that the goal seems to be about. So the
goal stays free of quantifiers, and a wrong guess can lose a proof but never make one.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Container, Hashable, Iterable, Iterator
from enum import IntEnum
from itertools import combinations, islice

from ptoverify.encode.iterations import Iterations, solved_writers
from ptoverify.encode.traces import Loop, Pass, Reading, Slot, entered, reading, readings
from ptoverify.encode.views import Uses, View, sides
from ptoverify.smt import bitvectors
from ptoverify.smt.arithmetic import ZERO, add, at_most, equal, less, pick, scale
from ptoverify.smt.rewrite import substitute
from ptoverify.smt.terms import (
    BOOL,
    INT,
    TRUE,
    Symbol,
    Term,
    all_of,
    and_,
    implies,
    leaf,
    not_,
    or_,
    walk,
)

_MOST_LEMMAS = 400
_MOST_VIEWS = 8
_MOST_FOLDS = 24
# Anything narrower is a set of flags, and not the low bits of a wider accumulator.
_BYTE = 8
_WRITES_IN_PART = ("concat", "bvor", "bvand")


class _Depth(IntEnum):
    """How much is said of a value. A loop's template reads its own trace, so this must run out."""

    NOTHING = 0
    LAST_CHANGE = 1
    MATCHED = 2


_Depths = dict[Loop, _Depth]


def with_lemmas(goal: Term) -> Term:
    """A goal that has a model if the loops' real traces give one of `goal`."""
    return and_(goal, all_of(_Lemmas(goal).stated))


class _Lemmas:
    def __init__(self, goal: Term) -> None:
        self.stated: dict[Term, None] = {}
        self.iterations = Iterations()
        self._passes: dict[Pass, None] = {}
        self._observed: dict[tuple[Term, Term], tuple[View, _Depth]] = {}
        self._completed: set[tuple[Pass, Term]] = set()
        self._accumulators: dict[Pass, dict[Slot, None]] = defaultdict(dict)
        self._folded: set[tuple[Pass, Pass]] = set()
        self._is_scanning = False
        self._follow(goal, {}, is_goal=True)
        self._match_folds()
        # What one scan's lemma reads is no reason to state another's, or they would multiply.
        self._is_scanning = True
        self._scan(list(self._passes))

    @property
    def _is_full(self) -> bool:
        return len(self.stated) > _MOST_LEMMAS

    def _follow(
        self, term: Term, depths: _Depths, but: Container[Term] = (), is_goal: bool = False
    ) -> None:
        """States the lemmas about the carried values that a term reads."""
        order = walk([term])
        if not self._is_scanning:
            self.iterations.note(order, is_goal)
        self._passes |= dict.fromkeys(filter(None, map(entered, order)))
        carried = [(part, read) for part in order if (read := reading(part)) and part not in but]
        if not carried:
            return
        uses = Uses(order)
        for value, read in carried:
            for view in islice(dict.fromkeys(_views(value, read, uses, is_goal)), _MOST_VIEWS):
                self._observe(value, view, depths)

    def _observe(self, value: Term, view: View, depths: _Depths) -> None:
        """The lemma of the last change, for what `view` shows of a value."""
        if (read := reading(value)) is None or self._is_full:
            return
        slot, within, index, at = read
        loop, seen = within.loop, view.of(value)
        depth = depths.get(loop, _Depth.MATCHED)
        view, so_far = self._observed.get((value, seen), (view, _Depth.NOTHING))
        if depth <= so_far:
            return
        self._observed[value, seen] = view, depth
        changed = _some((value, view), f"changed{seen.key}", BOOL)
        last = _some((value, view), f"last{seen.key}", INT, loop.index)
        reached = _reaches(within, index)

        def after(iteration: Term) -> Term:
            return within.of(slot.next, iteration, at)

        if so_far is _Depth.NOTHING:
            entry, before = within.of(slot.entry, None, at), slot.at(within.outer, last, at)
            changes = [
                within.has(last),
                within.before(last, index),
                within.of(loop.completes, last),
                equal(seen, view.of(after(last))),
                not_(equal(seen, view.of(before))),
            ]
            self._state(reached, pick(changed, all_of(changes), equal(seen, view.of(entry))))
            self._pass_on(entry, slot, view, depths)
            self._follow_change(after(last), view, loop)
            if at and not self._is_scanning and not solved_writers(read):
                # Of a scatter, a scan can only speak by what the last change read.
                self.iterations.note(walk([after(last)]), is_goal=False)
        if depth is _Depth.MATCHED:
            if not at and index is within.of(loop.end):
                self._accumulators[within][slot] = None
            for iteration in self.iterations.writing(read, view):
                earlier = and_(within.has(iteration), within.before(iteration, index))
                no_later_change = not_(and_(changed, within.before(iteration, last)))
                given = all_of([reached, earlier, no_later_change])
                self._state(given, equal(seen, view.of(after(iteration))))
                self._complete(within, iteration, depths)
                self._pass_on(after(iteration), slot, view, depths | {loop: _Depth.LAST_CHANGE})

    def _pass_on(self, value: Term, slot: Slot, view: View, depths: _Depths) -> None:
        """What is observed of a value is observed of those that it was copied from."""
        copied = _copied(value, slot)
        for source in copied:
            self._observe(source, view, depths)
        self._follow(view.of(value), depths, copied)

    def _follow_change(self, value: Term, view: View, loop: Loop) -> None:
        """If an iteration changed something, so did an iteration of a loop within it."""
        for side in sides(value):
            if (read := reading(side)) and loop in read.within.loop.enclosing:
                inner = read.within.loop
                depths = dict.fromkeys(inner.enclosing, _Depth.NOTHING)
                self._observe(side, view, depths | {inner: _Depth.LAST_CHANGE})

    def _state(self, given: Term, conclusion: Term) -> None:
        self.stated[implies(given, conclusion)] = None

    # Scans

    def _scan(self, passes: list[Pass]) -> None:
        for within in passes:
            for iteration in self.iterations.scanning(within):
                known = len(self._passes)
                self._complete(within, iteration, {})
                self._scan(list(self._passes)[known:])

    def _complete(self, within: Pass, iteration: Term, depths: _Depths) -> None:
        """The lemma that an iteration has run to its end."""
        is_last = iteration is within.of(within.loop.index)
        if is_last or (within, iteration) in self._completed or self._is_full:
            return
        self._completed.add((within, iteration))
        loop = within.loop
        early, leaving = within.of(loop.early), within.of(loop.index)
        left_later = or_(not_(early), within.before(iteration, leaving))
        given = all_of([within.of(loop.entered), within.has(iteration), left_later])
        completes = within.of(and_(loop.completes, loop.succeeds), iteration)
        self._state(given, completes)
        self._follow(completes, depths | {loop: _Depth.LAST_CHANGE})

    # Folds

    def _match_folds(self) -> None:
        """Pairs each fold that a proof states with every other."""
        for a, b in list(combinations(self._accumulators, 2)):
            related = a.loop in b.loop.enclosing or b.loop in a.loop.enclosing
            if (a.loop.in_proof or b.loop.in_proof) and a.loop is not b.loop and not related:
                self._fold(a, b, [*_paired(self._accumulators[a], self._accumulators[b])])

    def _fold(self, a: Pass, b: Pass, pairs: list[tuple[Slot, Slot]]) -> None:
        """The lemma of the first difference, for two loops that take as many steps."""
        if not pairs or (a, b) in self._folded or len(self._folded) >= _MOST_FOLDS:
            return
        self._folded.add((a, b))
        name = "step" + "".join(str(p.of(p.loop.entered).key) for p in (a, b))
        step = _some((a, b, *pairs), name, INT)
        i, j = (add(p.of(p.loop.first), scale(p.loop.sign, step)) for p in (a, b))
        end_a, end_b, count = a.of(a.loop.end), b.of(b.loop.end), a.of(a.loop.count)
        heads = [(x.at(a.outer, i), y.at(b.outer, j)) for x, y in pairs]
        # With one name for both accumulators, equal steps are often the same term.
        alike = {y: x for x, y in heads if x.sort == y.sort}
        nexts = [(a.of(x.next, i), substitute(b.of(y.next, j), alike)) for x, y in pairs]
        entries = [(a.of(x.entry), b.of(y.entry)) for x, y in pairs]
        ends = [(x.at(a.outer, end_a), y.at(b.outer, end_b)) for x, y in pairs]
        parting = [at_most(ZERO, step), less(step, count), _agree(heads), not_(_agree(nexts))]
        given = [_reaches(a, end_a), _reaches(b, end_b), equal(count, b.of(b.loop.count))]
        self._state(all_of([*given, _agree(entries)]), or_(_agree(ends), all_of(parting)))
        silent = dict.fromkeys((a.loop, b.loop), _Depth.NOTHING)
        for within, iteration in ((a, i), (b, j)):
            self._complete(within, iteration, {})
        self._follow(_agree(nexts), silent)
        self._match_folds()


def _reaches(within: Pass, index: Term) -> Term:
    """Whether a run gets to the head of that iteration, or with `end` out of the loop."""
    loop = within.loop
    early = within.of(loop.early)
    if index is within.of(loop.end):
        return and_(within.of(loop.entered), not_(early))
    not_past = or_(not_(early), not_(within.before(within.of(loop.index), index)))
    return all_of([within.of(loop.entered), within.has(index), not_past])


def _views(value: Term, read: Reading, uses: Uses, is_goal: bool) -> Iterator[View]:
    if read.at and value.sort > 1 and _is_written_in_part(read.slot):
        yield from uses.lanes(value)
        return
    yield View(value, value)
    if is_goal and not read.at and value.sort != BOOL:
        yield from uses.comparisons(value)


def _is_written_in_part(slot: Slot) -> bool:
    """Whether an iteration may keep some bits of an element, and replace others."""
    for side in sides(slot.next):
        read = reading(side)
        if read and read.slot is not slot and slot.trace.loop in read.within.loop.enclosing:
            if _is_written_in_part(read.slot):
                return True
        elif side.op in _WRITES_IN_PART:
            if any(part.op == "leaf" and part.data == slot.head.data for part in walk([side])):
                return True
    return False


def _copied(value: Term, slot: Slot) -> list[Term]:
    """The carried values that a slot's value may be, or may be an update of."""
    options = sides(value)
    updates = walk(side for side in options if side.op in _WRITES_IN_PART or not slot.rank)
    kept = (part for part in updates if part.op == "leaf" and part.data == slot.head.data)
    return [*filter(reading, options), *kept]


def _some(about: Hashable, name: str, sort: int, like: Term | None = None) -> Term:
    """An unknown that a lemma says to exist. Other goals that have the lemma share it."""
    return leaf(Symbol(about, "hidden", name, sort, like.data.ranges if like else None))


def _paired(left: Iterable[Slot], right: Iterable[Slot]) -> Iterator[tuple[Slot, Slot]]:
    """Accumulators go together by name, or else by type. Each brings those that its step reads."""
    ours, theirs = _with_partners(left), _with_partners(right)
    tests: tuple[Callable[[Slot, Slot], bool], ...] = (
        lambda x, y: x.where[0].name == y.where[0].name and _comparable(x.head, y.head),
        lambda x, y: x.head.sort == y.head.sort,
        lambda x, y: _comparable(x.head, y.head),
    )
    for test in tests:
        for x in list(ours):
            if (y := next((y for y in theirs if test(x, y)), None)) is not None:
                ours.remove(x)
                theirs.remove(y)
                yield x, y


def _with_partners(slots: Iterable[Slot]) -> list[Slot]:
    found = list(slots)
    for slot in found:
        for read in readings(walk([slot.next])):
            if read.slot.trace is slot.trace and not read.at and read.slot not in found:
                found.append(read.slot)
    return found


def _comparable(x: Term, y: Term) -> bool:
    return x.sort == y.sort or min(x.sort, y.sort) >= _BYTE


def _agree(pairs: Iterable[tuple[Term, Term]]) -> Term:
    """Words of two widths agree in the bits that both have."""
    whole = TRUE
    for x, y in pairs:
        if x.sort != y.sort:
            x, y = (bitvectors.resize(word, min(x.sort, y.sort)) for word in (x, y))
        whole = and_(whole, equal(x, y))
    return whole
