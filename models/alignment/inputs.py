"""Inputs with common factors, and strides of 1, which sizes drawn at random seldom have."""

from typing import Any

from hypothesis import strategies as st

from ..grids import ANY, grid

_sizes = st.sampled_from((1, 1, 0, 2, 3, 4, 6, 8, 12, 36, 126, 3 << 62))


@st.composite
def _geometry(draw: st.DrawFn, name: str = "geometry") -> dict[str, Any]:
    dims = draw(st.lists(st.tuples(_sizes, _sizes), max_size=7))
    dims.append((draw(_sizes), draw(st.sampled_from((1, 1, 1, 2)))))
    extents, strides = zip(*dims, *[(5, 1)] * (8 - len(dims)), strict=True)
    return {name: {"rank": len(dims), "shape": extents, "strides": strides}}


_SMALL = grid(
    {
        "geometry.rank": range(3),
        **{
            f"geometry.{field}[[{dim}]]": range(4)
            for field in ("shape", "strides")
            for dim in (0, 1)
        },
    }
)
_GEOMETRIES = [_SMALL, _geometry()]

INPUTS: dict[str, list[Any]] = {
    "ElemIsMultiple": [grid({"size": range(25), "factor": range(25)}), ANY],
    "ElemGcd": [grid({"a": range(25), "b": range(25)}), ANY],
    "ElemNew": [*_GEOMETRIES, ANY],
    "ElemSortedByStride": _GEOMETRIES,
    "ElemInStrideOrder": _GEOMETRIES,
    "ElemAtStart": [grid({"start_bytes": range(25), "element_bytes": range(9)}), ANY],
    "ElemOfOperand": [_geometry("operand.geometry")],
    "ElemAdmits": [
        grid(
            {"alignment.divides": range(17), "alignment.exact": (False, True), "width": range(17)}
        ),
        ANY,
    ],
}
