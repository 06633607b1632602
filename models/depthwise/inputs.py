"""Inputs at the thresholds, and launches small enough for a piece of work to lie inside them."""

from typing import Any

from hypothesis import strategies as st

from ..grids import ANY, around, grid

_AXES = ("row", "column", "channel")
_counts, _places = st.integers(1, 4), st.sampled_from((0, 0, 0, 1, 1, 2, 3))
_small_work = st.fixed_dictionaries(
    {
        "launch": st.fixed_dictionaries(
            {
                "tiling": st.fixed_dictionaries(
                    dict.fromkeys(("rows", "cols", "chans", "lines"), _counts)
                ),
                "lanes": _counts,
                "width": _counts,
                "output": st.fixed_dictionaries(dict.fromkeys(_AXES, st.integers(1, 17))),
            }
        ),
        "work": st.fixed_dictionaries(
            {
                "cube": st.fixed_dictionaries(dict.fromkeys(_AXES, _places)),
                **dict.fromkeys(("plane", "step", "round", "lane", "slot"), _places),
            }
        ),
    }
)
_WORK = [_small_work, ANY]
_AXIS = [grid({"extent": range(13), "tile": range(7)}), ANY]
_BUFFERS = {f"{name}.divides": (0, 2, 8) for name in ("input", "filter", "output")}

INPUTS: dict[str, list[Any]] = {
    "DepthwiseForProblem": [
        grid({"channels": around(0, 8, 256), "taps": around(0, 25), "lanes": (1, 32, 1 << 61)}),
        ANY,
    ],
    "DepthwiseServedWidth": [
        grid({"lines": (1, 3, 4, 9), "filter.exact": (False, True), **_BUFFERS}),
        ANY,
    ],
    "DepthwiseCubes": _AXIS,
    "DepthwiseIsGuarded": _AXIS,
    "DepthwiseIsLaunched": _WORK,
    "DepthwiseLineStart": _WORK,
    "DepthwiseElement": _WORK,
    "DepthwisePassesGuards": _WORK,
}
