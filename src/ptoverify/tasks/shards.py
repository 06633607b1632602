"""Dividing a run's work among machines."""

from __future__ import annotations

import heapq
from collections.abc import Mapping, Sequence
from statistics import median

# Results are timed to the millisecond, and none is free.
_LEAST_SECONDS = 0.001


def divide(names: Sequence[str], count: int, costs: Mapping[str, float]) -> list[int]:
    """The shard of each item, from 0: the costliest first, each to the shard that has least.

    An item with no recorded cost counts as a typical one, so without costs they take turns.
    """
    known = [costs[name] for name in names if name in costs]
    typical = median(known) if known else 1.0
    weights = [max(costs.get(name, typical), _LEAST_SECONDS) for name in names]
    loads = [(0.0, shard) for shard in range(min(count, len(names)))]
    shards = [0] * len(names)
    for position in sorted(range(len(names)), key=lambda at: -weights[at]):
        load, shards[position] = loads[0]
        heapq.heapreplace(loads, (load + weights[position], shards[position]))
    return shards
