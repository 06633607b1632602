"""The ranking keys in plain Python, on the machine's own binary64."""

import math
from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

SLOTS = 7
LARGEST_SLOT = 2**128 - 1
ALL = ("Balanced", "Traffic", "Transactions", "Issue")


class Work(NamedTuple):
    """Seven totals, and then the counts of the busiest site and the busiest engine."""

    dram_bytes: int
    payload_bytes: int
    noc_bytes: int
    transactions: int
    instructions: int
    matrix_calls: int
    operand_tiles: int
    site_arithmetic: int
    engine_bytes: int


class Weighted(NamedTuple):
    per_byte: float
    per_txn: float
    per_inst: float


class Roofline(NamedTuple):
    dram: float | None
    engine: float | None
    arithmetic: float | None


class Plan(NamedTuple):
    ragged: bool
    work: Work


def divide(a: float, b: float) -> float:
    """Python raises where IEEE 754 gives an infinity or NaN."""
    return a / b if b else a * math.copysign(math.inf, b)


def to_slot(x: float, up: bool) -> int:
    """`ceil` or `round`, and then a saturating cast."""
    if not x > 0:
        return 0
    if x >= 2.0**128:
        return LARGEST_SLOT
    fraction, whole = math.modf(x)
    return int(whole) + (fraction > 0 if up else fraction >= 0.5)


def score(weights: Weighted, work: Work) -> int:
    total = (
        weights.per_byte * float(work.noc_bytes)
        + weights.per_txn * float(work.transactions)
        + weights.per_inst * float(work.instructions)
    )
    return to_slot(total * 1e6, up=False)


def cycles(rates: Roofline, work: Work) -> int:
    slowest = 0.0
    counts = work.dram_bytes, work.engine_bytes, work.site_arithmetic
    for count, rate in zip(counts, rates, strict=True):
        if rate is not None and divide(float(count), rate) > slowest:
            slowest = divide(float(count), rate)
    return to_slot(slowest, up=True)


def key(objective: str | Weighted | Roofline, w: Work) -> tuple[int, ...]:
    """Python compares tuples as keys are compared."""
    slots: tuple[int, ...]
    if isinstance(objective, Weighted):
        slots = score(objective, w), w.site_arithmetic
    elif isinstance(objective, Roofline):
        slots = cycles(objective, w), *key("Balanced", w)[:-1]
    else:
        spread = w.site_arithmetic, w.engine_bytes
        slots = {
            "Balanced": (w.dram_bytes, *spread, w.matrix_calls, w.operand_tiles, w.transactions),
            "Traffic": (w.payload_bytes, w.dram_bytes, w.transactions, w.site_arithmetic),
            "Transactions": (w.transactions, w.payload_bytes, *spread),
            "Issue": (w.matrix_calls, w.payload_bytes, *spread),
        }[objective]
    return slots + (0,) * (SLOTS - len(slots))


def blocks(extent: int, sites: int) -> list[int]:
    """How much of an axis each site gets."""
    return [end - start for start, end in pairwise(n * extent // sites for n in range(sites + 1))]


def matmul_bytes(m: int, n: int, k: int, element_bytes: int, down: int, across: int) -> int:
    sites = [(rows, columns) for rows in blocks(m, down) for columns in blocks(n, across)]
    return element_bytes * sum((rows + columns) * k + rows * columns for rows, columns in sites)


def beats(a: Work, b: Work) -> bool:
    return all(ours < theirs for ours, theirs in zip(a[:7], b[:7], strict=True))


def rivals(plans: Iterable[Plan], plan: Plan) -> list[int]:
    """The places of the plans that keep this one from being admissible."""
    even = {n: other.work for n, other in enumerate(plans) if not other.ragged}
    return [n for n, work in even.items() if plan.ragged and beats(work, plan.work)]
