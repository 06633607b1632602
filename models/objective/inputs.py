"""Inputs that are binary64 values, with the special ones, and sets small enough to go through."""

import math
import sys
from fractions import Fraction
from typing import Any

from hypothesis import strategies as st

from ..grids import ANY, grid
from .binding import binary64
from .model import ALL, SLOTS, Weighted, Work

_MAGNITUDES = (
    0.0,
    5e-324,
    sys.float_info.min,
    0.1,
    0.5,
    1.0,
    2.5,
    2.0**53,
    2.0**128,
    sys.float_info.max,
    math.inf,
)
_SPECIAL = [binary64(x) for x in (math.nan, *_MAGNITUDES, *(-x for x in _MAGNITUDES))]
_floats = (st.floats() | st.floats(0, 1000) | st.integers(-2, 9).map(float)).map(binary64)
_weights = st.fixed_dictionaries(dict.fromkeys(Weighted._fields, _floats))
_rate = st.fixed_dictionaries({"known": st.booleans(), "per_cycle": _floats})
_rates = st.fixed_dictionaries(dict.fromkeys(("dram", "engine", "arithmetic"), _rate))


def _between(x: float, eighths: int) -> Fraction:
    """A number on the way from one value to the next; at 4 eighths it is a tie."""
    return Fraction(x) + Fraction(math.ulp(x)) * eighths / 8


_exact = st.builds(_between, st.floats(0, allow_infinity=False), st.integers(0, 7))
_EDGES = [_between(x, eighths) for x in _MAGNITUDES[:-1] for eighths in range(13)]
# One tie in each binade, to an even and to an odd neighbour by turns.
_TIES = [_between(2.0**e, 4 + e % 2 * 8) for e in range(-1074, 1024)]


def _work(counts: list[int]) -> dict[str, int]:
    return dict(zip(Work._fields, counts, strict=True))


def _with_one(count: int) -> list[dict[str, int]]:
    """Each work that has 1 for all its counts but one."""
    return [dict.fromkeys(Work._fields, 1) | {field: count} for field in Work._fields]


@st.composite
def _plans(draw: st.DrawFn) -> dict[str, Any]:
    def plan(level: int) -> dict[str, Any]:
        counts = dict.fromkeys(Work._fields, level) | {
            draw(st.sampled_from(Work._fields)): draw(st.integers(0, 3))
        }
        return {"ragged": draw(st.booleans()), "work": counts}

    levels = draw(st.lists(st.integers(0, 2), max_size=6))
    return {
        "plans.count": draw(st.integers(0, len(levels))),
        **{f"plans.plan[[{n}]]": plan(level) for n, level in enumerate(levels)},
        "plan": plan(2),
    }


_PAIRS = [grid({"a": _SPECIAL, "b": _SPECIAL}), st.fixed_dictionaries({"a": _floats, "b": _floats})]
_KEYS = [
    [0] * slot + [n] + [1 - n % 2] * (SLOTS - 1 - slot) for slot in range(SLOTS) for n in (0, 1, 2)
]
_kinds = st.sampled_from([f"Objective_{name}" for name in (*ALL, "Weighted", "Roofline")])
_objectives = st.fixed_dictionaries({"kind": _kinds, "weights": _weights, "rates": _rates})
_sides = st.integers(1, 6)

INPUTS: dict[str, list[Any]] = {
    "Binary64NearestWhole": [grid({"x": [Fraction(n, 4) for n in range(-12, 13)]}), ANY],
    "Binary64Round": [
        grid({"magnitude": _EDGES + _TIES}),
        st.fixed_dictionaries({"magnitude": _exact}),
    ],
    "Binary64Nearest": [grid({"negative": (False, True), "magnitude": _EDGES}), ANY],
    "Binary64Add": _PAIRS,
    "Binary64Multiply": _PAIRS,
    "Binary64Divide": _PAIRS,
    "Binary64ToSlot": [
        grid({"x": _SPECIAL, "up": (False, True)}),
        st.fixed_dictionaries({"x": _floats}),
    ],
    "ObjectiveScore": [st.fixed_dictionaries({"weights": _weights})],
    "ObjectiveCycles": [st.fixed_dictionaries({"rates": _rates})],
    "ObjectiveKey": [st.fixed_dictionaries({"objective": _objectives})],
    "ObjectiveCompare": [grid({"a": _KEYS, "b": _KEYS}), ANY],
    "ObjectiveMatmulBytes": [st.fixed_dictionaries({"down": _sides, "across": _sides})],
    "ObjectiveBeats": [
        grid({"a": [_work([0] * 9), *_with_one(2)], "b": [_work([2] * 9), *_with_one(0)]})
    ],
    "ObjectiveAdmit": [_plans()],
}
