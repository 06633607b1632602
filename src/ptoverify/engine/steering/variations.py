"""Variations of a run that does real work, such as a legal block: other options, sizes and data.

A loop compares nothing as it goes, and arithmetic takes no branch. So turning branches does not
find a fault that needs a later iteration, or elements that are not all zero.
"""

from __future__ import annotations

import operator
from collections import Counter
from collections.abc import Container, Hashable, Iterator, Sequence
from functools import cached_property
from itertools import chain, islice, takewhile
from random import Random

from ptoverify.asl import ir
from ptoverify.engine.steering.data import NARROWEST, data_in, elements
from ptoverify.engine.steering.search import fewest
from ptoverify.engine.steering.trails import Point, Trail, Watcher
from ptoverify.engine.steering.turns import Turn, fits, turns
from ptoverify.engine.steering.watched import Branch, Source, Watched, plain, sources
from ptoverify.execute import notation
from ptoverify.smt.effort import Budget

# A long loop has so many iterations. A power of two suits most rules about shapes.
_LONG, _LONGER = 16, 32
# A size is repeated in many places, each of which needs a repair. An option needs few.
_SIZE_REPAIRS, _OPTION_REPAIRS = 40, 4
# Of the elements that one loop asks about, only the first few are tried as options.
_PER_SITE = 3
_MOST_SKIPPED = 0.2
_ORDERS = (operator.lt, operator.le, operator.gt, operator.ge)
_FILLED, _MOST_BRANCHES, _LEAST_RUNS = 32, 40_000, 16
_COSTLY = _MOST_BRANCHES // 4


class _Run:
    def __init__(self, point: Point, trail: Trail) -> None:
        self.point, self.trail = point, trail

    @property
    def returns(self) -> bool:
        return self.trail.ended and not self.trail.failure

    def cost(self) -> int:
        return len(self.trail.branches)

    def ends_as(self, other: _Run) -> bool:
        return self.returns and self.trail.result == other.trail.result

    @cached_property
    def branches(self) -> dict[Hashable, Branch]:
        """Each is known by its site, its first source, and how often those have come before."""
        seen = Counter[Hashable]()
        found: dict[Hashable, Branch] = {}
        for branch in self.trail.branches:
            key = branch.site, branch.left.lead
            seen[key] += 1
            found[key, seen[key]] = branch
        return found

    @cached_property
    def questions(self) -> dict[tuple[Hashable, str], Branch]:
        """One branch for each site and first source."""
        return {(branch.site, branch.left.lead): branch for branch in self.trail.branches}

    @cached_property
    def compared(self) -> dict[str, Source]:
        operands = (side for b in self.questions.values() for side in (b.left, b.right))
        return {source.path: source for source in sources(*operands)}

    def opened(self, parent: _Run) -> set[str]:
        """The inputs that it asks something new about."""
        return {lead for _, lead in self.questions.keys() - parent.questions.keys()}


class Variations:
    """Each ends with the same result as the run that it was made from."""

    def __init__(self, watcher: Watcher, budget: Budget, seed: int) -> None:
        self.watcher, self.budget, self.random = watcher, budget, Random(seed)
        self._one_run = budget.left // _LEAST_RUNS

    def of(self, starts: Sequence[Point]) -> Iterator[Point]:
        """Of the starts, the one that does most is varied."""
        runs = [run for run in map(self._run, starts) if run.returns]
        if not runs:
            return
        first = max(runs, key=_Run.cost)
        yield from self._with_data(first, first)
        first = self._shortened(first)
        longer = list(self._resized(first, _LONG))
        for run in chain(longer, self._resized(first, 1)):
            yield from self._with_data(run, first)
        bare = self._tidied(min([first, *longer], key=_Run.cost))
        full = self._with_options(bare)
        yield from self._with_data(full, bare)
        # An option that is absent hides the inputs that it would give, such as a size.
        opened = _unset(full, full.opened(bare))
        given = filter(None, (self._with_input(full, source) for source in opened))
        for run in chain(given, self._resized(full, _LONG)):
            yield from self._with_data(run, full)
        for run in self._resized(first, _LONGER):
            yield from self._with_data(run, first)

    def _shortened(self, run: _Run) -> _Run:
        """With so many of its loops cut to one iteration that another can be made long."""
        while run.cost() > _COSTLY:
            shorter = (each for each in self._resized(run, 1) if each.cost() < run.cost())
            if not (found := next(shorter, None)):
                break
            run = found
        return run

    def _tidied(self, run: _Run) -> _Run:
        """Without the entries that it has no use for: an option would bring them into play."""
        used = {path: text for path, text in run.point.items() if path in run.compared}
        others = {path: text for path, text in run.point.items() if path not in used}

        def suffice(fewer: Point) -> bool:
            again = self._run(used | fewer)
            return again.ends_as(run) and again.compared.keys() == run.compared.keys()

        return self._run(used | fewest(others, suffice, self.budget))

    def _resized(self, parent: _Run, length: int) -> Iterator[_Run]:
        """Runs in which one of the parent's loops has this length."""
        for count in reversed(parent.trail.counts.values()):
            wish = Branch(("", 0, 0), operator.eq, count, length, False)
            turn = next(turns(wish), None) if plain(count) != length else None
            if turn and (run := self._with_size(parent, turn)):
                yield run

    def _with_size(self, parent: _Run, turn: Turn) -> _Run | None:
        """Each repair turns back the first branch that strayed from the parent's way."""
        made, point, known = [turn], parent.point | turn.entry, parent.branches
        while self.budget.left and len(made) <= _SIZE_REPAIRS:
            run = self._run(point)
            if run.ends_as(parent):
                return run
            met = ((known.get(key), branch) for key, branch in run.branches.items())
            strayed = [now for was, now in met if was and was.outcome != now.outcome]
            repairs = (each for branch in strayed for each in turns(branch, made))
            rows = _next_row(run, strayed[-1]) if strayed else ()
            if not (repair := next(chain(repairs, rows), None)):
                break
            made, point = [*made, repair], point | repair.entry
        return None

    def _with_options(self, run: _Run) -> _Run:
        """With each boolean set that makes it ask something new, and skip hardly any input."""
        options = [source for source in _unset(run, run.compared) if source.type == ir.BOOLEAN]
        for option in options:
            if found := self._with_input(run, option):
                skipped = run.compared.keys() - found.compared.keys()
                if found.opened(run) and len(skipped) < len(run.compared) * _MOST_SKIPPED:
                    run = found
        return run

    def _with_input(self, parent: _Run, source: Source) -> _Run | None:
        """With an input set to one, and if need be one of those that this opens."""
        if not self.budget.left:
            return None
        run = self._run(parent.point | _one(source))
        opened = islice(_unset(run, run.opened(parent)), _OPTION_REPAIRS)
        repaired = (self._run(run.point | _one(other)) for other in opened)
        return next((each for each in chain([run], repaired) if each.ends_as(parent)), None)

    def _run(self, point: Point) -> _Run:
        return _Run(point, self.watcher.run(point, self._one_run, _MOST_BRANCHES))

    def _with_data(self, run: _Run, parent: _Run) -> Iterator[Point]:
        """With small elements and then with any, also in the words that only this run reads."""
        arrays = data_in(self.watcher.types, run.point)
        new = (s for path, s in run.compared.items() if path not in parent.compared)
        widths = {s.path: s.type.width for s in new if isinstance(s.type, ir.Bits)}
        for widest in (NARROWEST, None):
            words = {
                path: hex(self.random.getrandbits(widest or width))
                for path, width in widths.items()
                if isinstance(width, int) and width >= NARROWEST
            }
            if self.budget.left:
                yield words | elements(arrays, _FILLED, widest, self.random) | run.point


def _next_row(run: _Run, limit: Branch) -> Iterator[Turn]:
    """A limit that no input gives may come from a table, as bytes do from a size's code. So the
    last integer that selected a `case` before it selects the next."""
    if limit.test not in _ORDERS or isinstance(limit.right, Watched) or limit.left.source:
        return
    earlier = takewhile(lambda branch: branch is not limit, run.trail.branches)
    for branch in reversed([*earlier]):
        source, value = branch.left.source, plain(branch.left) + 1
        selects = branch.test is operator.eq and branch.outcome and type(branch.right) is int
        if source and selects and isinstance(source.type, ir.Integer) and fits(value, source.type):
            yield Turn(branch, source, value)


def _unset(run: _Run, among: Container[str]) -> Iterator[Source]:
    """Those of these inputs that the run found to be zero or FALSE, and that can be one."""
    places = {branch.left.lead: branch.site[:2] for branch in reversed(run.trail.branches)}
    seen = Counter[Hashable]()
    for path, source in run.compared.items():
        if path in among and path in places and path not in run.point and fits(1, source.type):
            seen[places[path]] += 1
            if seen[places[path]] <= _PER_SITE:
                yield source


def _one(source: Source) -> Point:
    return {source.path: notation.write(1, source.type)}
