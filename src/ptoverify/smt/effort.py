"""Effort: work counted in Z3's resource units, so that no verdict depends on a clock.

Z3 counts its own. Our passes over terms charge what they cost at about the same rate, by the
size of the term alone, and never by what an earlier task left in a cache.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import TypeVar, TypeVarTuple

# About how many units one CPU second buys.
PER_SECOND = 4_000_000

# An enforced budget may be overdrawn by this much, to finish with an answer that it has.
_GRACE = PER_SECOND // 8

Ts = TypeVarTuple("Ts")
T = TypeVar("T")
_spent = 0
_ceiling: float = math.inf


class ExhaustedError(Exception):
    """A budget is used up."""


def units(seconds: float) -> int:
    return int(seconds * PER_SECOND)


def charge(amount: int) -> None:
    """Raises ExhaustedError past the end of an enforced budget."""
    global _spent
    _spent += amount
    if _spent > _ceiling:
        # Wherever in a cached computation this happens, the same has been spent.
        _spent = int(_ceiling)
        raise ExhaustedError


def spent() -> int:
    """All that this process has charged. Only differences mean anything."""
    return _spent


def in_turn(searches: Iterable[Iterator[T]]) -> Iterator[T]:
    """What some searches find. The one that has spent least goes on, so none holds up the rest."""
    costs = dict.fromkeys(searches, 0)
    while costs:
        search, started = min(costs, key=costs.__getitem__), _spent
        try:
            yield next(search)
            costs[search] += _spent - started
        except StopIteration:
            del costs[search]


def remembered(most: int) -> Callable[[Callable[[*Ts], T]], Callable[[*Ts], T]]:
    """Keeps so many results of a pure function. One that is known is charged for all the same."""

    def decorate(compute: Callable[[*Ts], T]) -> Callable[[*Ts], T]:
        known: dict[object, tuple[T, int]] = {}

        @wraps(compute)
        def lookup(*args: *Ts) -> T:
            if found := known.get(args):
                result, cost = found
                charge(cost)
                return result
            if len(known) > most:
                known.clear()
            started = _spent
            result = compute(*args)
            known[args] = result, _spent - started
            return result

        return lookup

    return decorate


class Budget:
    """So many units from now, whoever spends them."""

    def __init__(self, amount: int) -> None:
        self._end = _spent + amount

    @property
    def left(self) -> int:
        return max(self._end - _spent, 0)

    def part(self, share: float = 1.0, most: int | None = None) -> Budget:
        amount = int(self.left * share)
        return Budget(amount if most is None else min(amount, most))

    def limit(self, most: int) -> None:
        """Gives up all but so much of what is left."""
        self._end = min(self._end, _spent + most)

    @contextmanager
    def enforced(self) -> Iterator[None]:
        """Raises ExhaustedError if nothing is left, and from any work that goes well past that."""
        global _ceiling
        if not self.left:
            raise ExhaustedError
        outer, _ceiling = _ceiling, min(_ceiling, self._end + self.left // 4 + _GRACE)
        try:
            yield
        finally:
            _ceiling = outer
