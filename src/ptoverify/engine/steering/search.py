"""Which branch to turn next, and how to keep a run on its way there."""

from __future__ import annotations

import heapq
from collections import Counter, deque
from collections.abc import Callable, Generator, Hashable, Iterable, Iterator, Sequence
from itertools import chain, count, islice

from ptoverify.engine.steering.trails import Point, Trail, Watcher
from ptoverify.engine.steering.turns import Turn, turns
from ptoverify.engine.steering.watched import Branch, plain
from ptoverify.smt import effort
from ptoverify.smt.effort import Budget

# A branch is turned in so many ways, for so many inputs at one site, and with so many repairs.
_WAYS, _PER_SITE, _REPAIRS = 2, 3, 8
# The last few branches of a run are most likely to be why it ended.
_LAST_FEW = 3
# No run may take so much of the budget that there is no room for this many.
_LEAST_RUNS = 16
_PER_INPUT = 4
_TURN_EFFORT = 150
# A branch's watcher, its site and its first source.
_Key = tuple[int, Hashable, str]


class Attempt:
    """A point, and its trail under each watcher."""

    def __init__(self, point: Point, trails: list[Trail]) -> None:
        self.point, self.trails = point, trails
        # The first branch under each key, in the order of the runs.
        self.branches: dict[_Key, Branch] = {}
        for side, trail in enumerate(trails):
            seen = Counter[Hashable]()
            for branch in trail.branches:
                if seen[branch.site] < _PER_SITE:
                    key = side, branch.site, branch.left.lead
                    if key not in self.branches:
                        seen[branch.site] += 1
                        self.branches[key] = branch
        # A long `case` is no progress, so only the first few questions about an input count.
        depths = [0] * len(trails)
        for (side, _), asked in Counter((side, lead) for side, _, lead in self.branches).items():
            depths[side] += min(asked, _PER_INPUT)
        self.depth = max(depths)
        # Two runs may be as deep although only one passed its last test: that one has more entries.
        self.progress = self.depth, len(point)


class Steering:
    """The watchers run the same points: there is one for each version of a function."""

    def __init__(self, watchers: Sequence[Watcher], budget: Budget) -> None:
        self.watchers, self.budget = watchers, budget
        self._one_run = budget.left // _LEAST_RUNS
        self._tried: set[frozenset[tuple[str, str]]] = set()
        # The ways of the branches that runs took; and the deepest run that took each or meant to.
        self._seen: set[tuple[_Key, bool]] = set()
        self._taken: dict[tuple[_Key, bool], tuple[int, int]] = {}
        self._pending: list[tuple[tuple[int, ...], Attempt, Iterator[_Key]]] = []
        self._numbers = count()

    def attempts(self, seeds: Iterable[Point]) -> Iterator[Attempt]:
        """The seeds' runs, and then others. Those that broke new ground are pushed on from where
        they ended. After that, it is the turn of the deepest run that has a branch left."""
        for seed in seeds:
            if self.budget.left and (attempt := self._attempt(seed)):
                yield attempt
        while self._pending and self.budget.left:
            _, parent, keys = self._pending[0]
            if (key := next(keys, None)) is None:
                heapq.heappop(self._pending)
                continue
            branch = parent.branches[key]
            self._note((key, not branch.outcome), parent)
            effort.charge(_TURN_EFFORT)
            for turn in islice(turns(branch), _WAYS):
                if (yield from self._turn(parent, key, turn)):
                    break

    def shrunk(self, point: Point, shows: Callable[[list[Trail]], bool]) -> Point:
        """The point without the entries that it does not need to show something."""

        def suffices(fewer: Point) -> bool:
            again = self.run(fewer)
            return again is not None and shows(again.trails)

        return fewest(point, suffices, self.budget)

    def run(self, point: Point) -> Attempt | None:
        """None if some version has no such values."""
        try:
            return Attempt(point, [watcher.run(point, self._one_run) for watcher in self.watchers])
        except ValueError:
            return None

    def _attempt(self, point: Point) -> Attempt | None:
        if (entries := frozenset(point.items())) in self._tried:
            return None
        self._tried.add(entries)
        if (attempt := self.run(point)) is None:
            return None
        ways = [(key, branch.outcome) for key, branch in attempt.branches.items()]
        for way in ways:
            self._note(way, attempt)
        if not self._seen.issuperset(ways):
            self._seen.update(ways)
            self._push(0, attempt, _last_few(attempt))
        self._push(1, attempt, self._untaken(attempt))
        return attempt

    def _note(self, way: tuple[_Key, bool], attempt: Attempt) -> None:
        self._taken[way] = max(self._taken.get(way, (0, 0)), attempt.progress)

    def _push(self, rank: int, attempt: Attempt, keys: Iterator[_Key]) -> None:
        heapq.heappush(self._pending, ((rank, -attempt.depth, next(self._numbers)), attempt, keys))

    def _untaken(self, attempt: Attempt) -> Iterator[_Key]:
        """The branches whose other way no run as deep as this one has taken."""
        for key in _in_turn(attempt):
            other_way = key, not attempt.branches[key].outcome
            if self._taken.get(other_way, (0, 0)) < attempt.progress:
                yield key

    def _turn(self, parent: Attempt, key: _Key, turn: Turn) -> Generator[Attempt, None, bool]:
        """A change may turn other branches too, so more inputs are changed to turn those back.

        Tells whether a run got to the branch, and went the other way.
        """
        made, point, turned = [turn], parent.point | turn.entry, False
        for _ in range(_REPAIRS + 1):
            if not self.budget.left or not (attempt := self._attempt(point)):
                break
            yield attempt
            strayed = [
                other
                for other, branch in attempt.branches.items()
                if other in parent.branches and parent.branches[other].outcome != branch.outcome
            ]
            turned |= key in strayed
            if key in strayed and attempt.depth >= parent.depth:
                break
            # The same question about the same input is meant to go the other way wherever it is.
            meant = _question(key, parent)
            unmeant = (attempt.branches[k] for k in strayed if _question(k, parent) != meant)
            effort.charge(_TURN_EFFORT)
            if not (repair := next((t for branch in unmeant for t in turns(branch, made)), None)):
                break
            made, point = [*made, repair], point | repair.entry
        return turned


def fewest(point: Point, suffices: Callable[[Point], bool], budget: Budget) -> Point:
    """Drops entries in ever smaller groups, while the rest suffice."""
    groups = deque([list(point)])
    while groups and budget.left:
        group = groups.popleft()
        dropped = set(group)
        fewer = {path: text for path, text in point.items() if path not in dropped}
        if suffices(fewer):
            point = fewer
        elif len(group) > 1:
            groups += [group[: len(group) // 2], group[len(group) // 2 :]]
    return point


def _latest_first(attempt: Attempt) -> list[list[_Key]]:
    sides = range(len(attempt.trails))
    return [[key for key in reversed(attempt.branches) if key[0] == side] for side in sides]


def _last_few(attempt: Attempt) -> Iterator[_Key]:
    for keys in _latest_first(attempt):
        yield from keys[:_LAST_FEW]


def _in_turn(attempt: Attempt) -> Iterator[_Key]:
    """The branches that only one version has, and then the rest."""
    keys = _latest_first(attempt)
    asked = Counter(q for own in keys for q in {_question(key, attempt) for key in own})
    yield from sorted(chain(*keys), key=lambda key: asked[_question(key, attempt)])


def _question(key: _Key, attempt: Attempt) -> Hashable:
    branch = attempt.branches[key]
    return key[2], branch.test, plain(branch.left), plain(branch.right)
