"""Random testing of a proof: a walk over the runs that meet its assumptions.

Few inputs drawn at random would meet them. So each step changes one input of a run that does, and
then repairs the others, by turning the comparisons that led to the false assumption.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from itertools import islice
from random import Random

from ptoverify.asl import ir, types
from ptoverify.engine.steering.data import NARROWEST, data_in, elements
from ptoverify.engine.steering.trails import Point, Trail, Watcher
from ptoverify.engine.steering.turns import Turn, turns
from ptoverify.engine.steering.watched import Source, sources
from ptoverify.execute import notation
from ptoverify.smt import effort
from ptoverify.smt.effort import Budget

_MOST_TRIES, _MOST_STEPS, _MOST_REPAIRS, _MOST_BRANCHES = 16, 1000, 64, 40_000
# A repair turns one of the last few comparisons. It passes over each way to do so with one of
# these chances, so that not every step ends in the same repairs.
_LAST_FEW, _CHANCES = 6, (0.0, 0.1, 0.3, 0.5)
# No run may take so much of the budget that there is no room for this many.
_LEAST_RUNS = 8
# Most faults show in numbers this small, and larger ones make long runs.
_SMALL_BITS = 7
# So many of an array's elements are filled.
_FILLED = (16, 128, 1024, 32768)
_ENTRY_EFFORT, _TURN_EFFORT = 40, 150


class Walk:
    def __init__(self, watcher: Watcher, budget: Budget, seed: int) -> None:
        self.watcher, self.budget, self.random = watcher, budget, Random(seed)
        self._one_run = budget.left // _LEAST_RUNS

    def near(self, start: Point) -> Iterator[tuple[Point, Trail]]:
        """Runs that meet the assumptions. Each is `start`, after repairs if it needs them."""
        for step in range(_MOST_TRIES):
            if not self.budget.left:
                return
            chance = _CHANCES[step % len(_CHANCES)]
            if found := self._repaired(start, [], chance):
                yield from self._with_data(*found, _FILLED)

    def onward(self, start: Point) -> Iterator[tuple[Point, Trail]]:
        """Runs that meet the assumptions, as `start` does. Each is one change from an earlier one
        that did something new, and most often from one of the latest."""
        first = self.run(start)
        yield start, first
        parents, seen = [(start, first)], _coverage(first)
        for _ in range(_MOST_STEPS):
            point, trail = self.random.choices(parents, range(1, len(parents) + 1))[0]
            if not self.budget.left or not trail.branches:
                return
            entry, made = self._change(trail)
            if found := self._repaired(point | entry, made, self.random.choice(_CHANCES)):
                yield from self._with_data(*found, self.random.sample(_FILLED[:2], 1))
                covered = _coverage(found[1])
                if not seen.issuperset(covered):
                    seen |= covered
                    parents.append(found)

    def run(self, point: Point) -> Trail:
        effort.charge(_ENTRY_EFFORT * len(point))
        return self.watcher.run(point, self._one_run, _MOST_BRANCHES)

    def _repaired(
        self, point: Point, made: list[Turn], chance: float
    ) -> tuple[Point, Trail] | None:
        tried: set[tuple[str, str]] = set()
        for _ in range(_MOST_REPAIRS):
            trail = self.run(point)
            if not trail.is_discarded:
                return (point, trail) if trail.ended else None
            effort.charge(_TURN_EFFORT)
            for entry, turn in self._repairs(trail, made):
                if tried.isdisjoint(entry.items()) and self.random.random() >= chance:
                    tried.update(entry.items())
                    point = point | entry
                    if turn:
                        made = [*made, turn]
                    break
            else:
                return None
            if not self.budget.left:
                break
        return None

    def _repairs(self, trail: Trail, made: list[Turn]) -> Iterator[tuple[Point, Turn | None]]:
        """The ways to send the last comparisons the other way. A word in one may also become small:
        in a loop over addresses, a turn would mend only one iteration."""
        for branch in reversed(trail.branches[-_LAST_FEW:]):
            for turn in islice(turns(branch, made), 2):
                yield turn.entry, turn
            for source in sources(branch.left, branch.right):
                if isinstance(source.type, ir.Bits) and source.type.width:
                    yield {source.path: hex(self._value_for(source) % 16)}, None

    def _change(self, trail: Trail) -> tuple[Point, list[Turn]]:
        """Turns any one comparison, or gives new values to a few inputs that were compared."""
        branch = self.random.choice(trail.branches)
        if self.random.random() < 0.3 and (ways := list(turns(branch))):
            turn = self.random.choice(ways)
            return turn.entry, [turn]
        compared = {s.path: s for b in trail.branches for s in sources(b.left, b.right)}
        # There are few arguments beside the state, and the claim is most likely about them.
        weights = [4 if path in self.watcher.names else 1 for path in compared]
        chosen = self.random.choices(list(compared.values()), weights, k=self.random.randint(1, 3))
        return {s.path: notation.write(self._value_for(s), s.type) for s in chosen}, []

    def _value_for(self, source: Source) -> int:
        random = self.random
        small = random.getrandbits(random.randint(1, _SMALL_BITS))
        match source.type:
            case ir.Enumeration(labels=labels):
                return random.randrange(len(labels))
            case ir.Bits(int(width)):
                shifts = (0, random.randrange(_SMALL_BITS), random.randrange(max(width, 1)))
                return (small << random.choice(shifts)) % (1 << width)
            case ir.Integer():
                low, high = random.choice(types.fixed_ranges(source.type) or [(-small, small)])
                least = min(max(low, -small), high)
                return min(max(low, random.choice((least, small, small))), high)
        return random.getrandbits(1)

    def _with_data(
        self, point: Point, trail: Trail, counts: Sequence[int]
    ) -> Iterator[tuple[Point, Trail]]:
        """The run as it is, and with distinct elements."""
        yield point, trail
        arrays = data_in(self.watcher.types, point)
        widest = self.random.choice((NARROWEST, None))
        if not arrays:
            return
        for count in counts:
            filled = point | elements(arrays, count, widest, self.random)
            if self.budget.left:
                yield filled, self.run(filled)


def _coverage(trail: Trail) -> set[Hashable]:
    """Which way each comparison went, and roughly how often."""
    counts = Counter((branch.site, branch.outcome) for branch in trail.branches)
    return {(way, count.bit_length()) for way, count in counts.items()}
