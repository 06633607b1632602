"""What the systems' lists of inputs share."""

from collections.abc import Iterable, Mapping
from itertools import product
from typing import Any

from hypothesis import strategies as st

# Everything is drawn from its ASL type.
ANY: st.SearchStrategy[dict[str, Any]] = st.just({})


def grid(axes: Mapping[str, Iterable[Any]]) -> list[dict[str, Any]]:
    """Every combination of these values, each under its path."""
    return [dict(zip(axes, values, strict=True)) for values in product(*axes.values())]


def around(*numbers: int) -> list[int]:
    return sorted({number + step for number in numbers for step in (-1, 0, 1)} - {-1})
