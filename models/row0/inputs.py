"""Inputs for the transfers: few tiles, with data where they will look."""

from random import Random
from typing import Any

from hypothesis import strategies as st

from ..grids import ANY, around, grid
from .model import TILE_BYTES, U32_MAX

_WRAP = (U32_MAX + 1) // TILE_BYTES
_addresses = st.builds(
    lambda line, offset: 64 * line + offset,
    st.integers(0, U32_MAX // 64),
    st.sampled_from((0, 0, 0, 16, 32, 8, 1)),
)


def _noise(array: str, places: list[int] | range, seed: int) -> dict[str, int]:
    source = Random(seed)
    return {f"{array}[[{place}]]": source.getrandbits(8) for place in places}


def _strip(base: int, tiles: int, seed: int) -> dict[str, Any]:
    """The buffer, and the first two rows of each upper face, are not zero."""
    near = [
        base + TILE_BYTES * t + face + i
        for t in range(tiles)
        for face in (0, 512)
        for i in range(64)
    ]
    return {
        "base_address": base,
        "tile_count": tiles,
        **_noise("_Row0Bank", near, seed),
        **_noise("_Row0Buffer", range(64 * tiles), seed + 1),
    }


@st.composite
def _transfer(draw: st.DrawFn) -> dict[str, Any]:
    mostly = st.sampled_from((True, True, True, True, False))
    return _strip(draw(_addresses), draw(st.integers(0, 2)), draw(st.integers(0, 255))) | {
        "has_accessor": draw(mostly),
        "has_buffer": draw(mostly),
        "_Row0TransfersLeft": draw(st.sampled_from((9, 4, 3, 2, 1, 0))),
    }


@st.composite
def _packet(draw: st.DrawFn) -> dict[str, Any]:
    address = draw(_addresses)
    return _noise("_Row0Bank", range(address, address + 65), address) | {
        "address": address,
        "length": draw(st.sampled_from((64, 32, 16, 8, 0))),
    }


_SENT = {"first": 5, **_noise("_Row0Buffer", range(70), 0)}
_SPANS = {
    "direction": ("Row0_Read", "Row0_Write"),
    "address": range(0, 129, 8),
    "length": range(0, 65, 8),
}

INPUTS: dict[str, list[Any]] = {
    "Row0ChunkOffset": [grid({"tile_index": around(0, _WRAP), "chunk": (0, 1)}), ANY],
    "Row0IsAligned": [grid(_SPANS), ANY],
    "Row0StartTransfer": [grid({**_SPANS, "_Row0TransfersLeft": (0, 1)}), ANY],
    "Row0BankRead": [_packet()],
    "Row0BankWrite": [_packet().map(lambda given: given | _SENT)],
    "Row0Read": [_transfer()],
    "Row0Write": [_transfer()],
    "Row0Tilize": [[_strip(0, 0, 0), _strip(U32_MAX, 2, 1)]],
}
