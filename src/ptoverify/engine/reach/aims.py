"""What the search by execution is after, and whose turn it is."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from random import Random
from typing import NamedTuple

from ptoverify.asl.declarations import Function
from ptoverify.engine.reach.drafts import Line
from ptoverify.engine.reach.system import State
from ptoverify.execute.probes import Operands, Site

# So many turns are drawn at once; and after so many in vain, an aim counts half.
_ROUND, _STAMINA = 32, 8


class Run(NamedTuple):
    """A program, with the state before each of its words and after the last."""

    lines: tuple[Line, ...]
    states: tuple[State, ...]
    # Its words count most, and then their fields.
    size: int = 0
    ends_rejected: bool = False
    # How many different decisions the last word took.
    depth: int = 0
    # Whether the last word failed or was only skimmed, so that the last state is not its own.
    unfinished: bool = False


@dataclass(slots=True)
class Aim:
    """The run that came closest, and by how far it missed. `function` is where it is decided."""

    run: Run
    miss: int
    operands: Operands
    function: Function
    site: Site | None = None
    turns: int = 0
    # Its turns, of which an improvement takes most back.
    spent: float = 0.0
    has_gained: bool = False
    # By how far the last run that got there missed, and whether any has missed by another amount.
    latest: int = 0
    has_moved: bool = False


class Aims:
    """Each aim gets turns by its `worth`, and fewer the more it has had in vain. With `grouped`,
    the aims of one function together count about as much as the best of them."""

    def __init__(self, worth: Callable[[Aim], float], random: Random, grouped: bool) -> None:
        self.worth, self.random, self.grouped = worth, random, grouped
        self.by_key: dict[Hashable, Aim] = {}
        self._round: list[Aim] = []

    def offer(self, key: Hashable, run: Run, miss: int, operands: Operands, slack: int = 0) -> bool:
        """Tells whether the run is closer. One that is as close and no larger takes over too, so
        that the search drifts. It may be larger by `slack`."""
        aim = self.by_key[key]
        aim.latest = miss
        aim.has_moved |= miss != aim.miss
        closer = miss < aim.miss
        if closer:
            aim.spent, aim.has_gained = aim.spent / 2, True
        if closer or (miss == aim.miss and run.size <= aim.run.size + slack):
            aim.run, aim.miss, aim.operands = run, miss, operands
        return closer

    def next(self) -> Aim | None:
        self._round = self._round or self._drawn()
        if not self._round:
            return None
        aim = self._round.pop()
        aim.spent, aim.turns = aim.spent + 1, aim.turns + 1
        return aim

    def _drawn(self) -> list[Aim]:
        aims = [aim for aim in self.by_key.values() if self.worth(aim)]
        weights = [self.worth(aim) / (1 + aim.spent / _STAMINA) for aim in aims]
        if self.grouped:
            sizes = Counter(aim.function for aim in aims)
            weights = [w / sizes[aim.function] ** 0.7 for w, aim in zip(weights, aims, strict=True)]
        return self.random.choices(aims, weights, k=min(len(aims), _ROUND)) if aims else []
