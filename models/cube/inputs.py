"""Inputs that the layout functions accept. They refuse most values of their types."""

from typing import Any

from hypothesis import strategies as st

from ..grids import ANY, around, grid
from .model import CELL_BYTES, CELLS, ELEMENT_BITS, MAX_BYTES, Revision, Shape

_LAYOUTS = [f"TileLayout_{name}" for name in CELLS]
_WIDTHS = ("S4X2", "S8", "FP16", "FP32")
_CAPACITY = "_SystemRegisters.tile_capacity"
_KINDS = {"layout": _LAYOUTS, "data_type": [f"TileDataType_{name}" for name in _WIDTHS]}

_extents = st.integers(1, 40) | st.sampled_from(around(64, 256, 1024, 4096))
_shapes = st.builds(
    Shape, st.sampled_from(list(CELLS)), st.sampled_from(list(ELEMENT_BITS)), _extents, _extents
)


def _kind(shape: Shape) -> dict[str, Any]:
    return {"layout": f"TileLayout_{shape.layout}", "data_type": f"TileDataType_{shape.data_type}"}


def _named(shape: Shape, prefix: str = "") -> dict[str, Any]:
    fields = {**_kind(shape), "valid_rows": shape.valid_rows, "valid_columns": shape.valid_columns}
    return {prefix + name: value for name, value in fields.items()}


@st.composite
def _request(draw: st.DrawFn) -> dict[str, Any]:
    """A capacity near what the shape needs, under a limit near that or far above it."""
    shape = draw(_shapes)
    spare = draw(st.sampled_from((0, CELL_BYTES, -CELL_BYTES, 1, 4096)))
    capacity = min(max(shape.required_bytes + spare, 0), MAX_BYTES)
    limit = draw(st.sampled_from((MAX_BYTES, capacity, max(capacity - 1, 0))))
    return {**_named(shape), "capacity_bytes": capacity, _CAPACITY: limit}


@st.composite
def _allocation(draw: st.DrawFn) -> dict[str, Any]:
    """A request beside one local and one shared tile, with the limit near what all three take."""
    masks, sizes = st.integers(0, 15), st.integers(1, 8).map(lambda cells: cells * CELL_BYTES)
    local, shared = draw(st.sampled_from((0, 1, 63))), draw(st.sampled_from((0, 255)))
    given: dict[str, Any] = draw(_request()) | {
        "index": draw(st.sampled_from((1, 63))),
        "location": "TileLocation_Matrix",
        "allocation_mask": draw(masks),
        f"_Tiles[[{local}]].allocated": True,
        f"_SharedTiles[[{shared}]].descriptor_valid": True,
    }
    taken = given["capacity_bytes"] * given["allocation_mask"].bit_count()
    for mask, size in (
        (f"_TileAllocationMasks[[{local}]]", f"_Tiles[[{local}]].capacity_bytes"),
        (
            f"_SharedTiles[[{shared}]].allocation_mask",
            f"_SharedTiles[[{shared}]].tile.capacity_bytes",
        ),
    ):
        given[mask], given[size] = draw(masks), draw(sizes)
        taken += given[mask].bit_count() * given[size]
    return given | {_CAPACITY: min(max(taken - draw(st.integers(0, 1)), 0), MAX_BYTES)}


@st.composite
def _element(draw: st.DrawFn) -> dict[str, Any]:
    """A tile as allocation describes it, and a place in its storage."""
    shape = draw(_shapes.filter(lambda shape: shape.rows and shape.elements))
    return _named(shape, "tile.") | {
        "tile.rows": shape.rows,
        "tile.columns": shape.columns,
        "tile.cube_k_repeat": shape.repeats[0],
        "tile.cube_n_repeat": shape.repeats[1],
        "tile.cube_cell_count": shape.cells,
        "row": draw(st.integers(0, shape.rows - 1)),
        "column": draw(st.integers(0, shape.columns - 1)),
    }


_EDGES = [*around(0, 16, 32), 65_504, 65_535]
# Columns at which one row block reaches the limit on elements, on bytes or on cells.
_LONG = around(*(Revision().max_elements // n for n in (64, 32, 16, 8, 2)))
_SIZES = [
    grid({**_KINDS, "valid_rows": (1, 16, 17, 33), "valid_columns": (0, 9, *_LONG)}),
    _shapes.map(_named),
    ANY,
]
_PLACES = [
    {**_kind(shape), "inner_row": row, "inner_column": column}
    for shape in (Shape(layout, kind) for layout in CELLS for kind in _WIDTHS)
    for row in range(shape.cell[0])
    for column in range(shape.cell[1])
]

INPUTS: dict[str, list[Any]] = {
    "TileCubeStorageRows": [grid({**_KINDS, "valid_rows": _EDGES}), ANY],
    "TileCubeStorageColumns": [grid({**_KINDS, "valid_columns": _EDGES}), ANY],
    "TileCubeKRepeat": _SIZES[1:],
    "TileCubeNRepeat": _SIZES[1:],
    "TileCubeCellCount": _SIZES,
    "TileCubeStorageElements": _SIZES,
    "TileCubeRequiredBytes": _SIZES,
    "TileCubeDescriptorShapeLegal": [_request(), ANY],
    "TileCubeCellElementIndex": [_PLACES, ANY],
    "TileCubePayloadIndex": [_element()],
    "ConfigureCubeTileForMask": [_allocation()],
}
