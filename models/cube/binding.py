"""Which call of the ASL is which question to the Python model."""

from collections.abc import Callable
from typing import Any

from .model import ELEMENT_BITS, MAX_BYTES, Revision, Shape, can_allocate


def _name(label: str) -> str:
    return label.partition("_")[2]


def _shape(spec: Any, layout: str, rows: int, columns: int, data_type: str) -> Shape:
    revision = Revision(
        "PTO-CUBE-MATRIX-SCALE-CELL-001" in spec.clauses,
        spec["PTO_MODEL_TILE_ELEMENTS"],
        spec["PTO_TILE_MAX_ALLOCATION_BYTES"],
    )
    return Shape(_name(layout), _name(data_type), rows, columns, revision)


def _n_repeat(spec: Any, layout: str, *rest: Any) -> int:
    """Earlier revisions do not pass the rows."""
    return _shape(spec, layout, rest[0] if len(rest) == 3 else 1, *rest[-2:]).repeats[1]


def _legal(spec: Any, capacity: int, rows: int, columns: int, data_type: str, layout: str) -> Any:
    limit = spec["_SystemRegisters"].tile_capacity
    shape = _shape(spec, layout, rows, columns, data_type)
    return shape.is_legal(capacity, limit) if limit <= MAX_BYTES else NotImplemented


def _index_in_cell(spec: Any, layout: str, data_type: str, row: int, column: int) -> Any:
    shape = _shape(spec, layout, 1, 1, data_type)
    inside = row < shape.cell[0] and column < shape.cell[1]
    return shape.index_in_cell(row, column) if inside else NotImplemented


def _index(spec: Any, tile: Any, row: int, column: int) -> Any:
    shape = _shape(spec, tile.layout, tile.valid_rows, tile.valid_columns, tile.data_type)
    inside = row < min(shape.rows, tile.rows) and column < min(shape.columns, tile.columns)
    return shape.index(row, column) if inside and shape.elements else NotImplemented


def _allocate(
    spec: Any,
    index: int,
    capacity: int,
    rows: int,
    columns: int,
    data_type: str,
    layout: str,
    location: str,
    mask: int,
) -> Any:
    limit = spec["_SystemRegisters"].tile_capacity
    if limit > MAX_BYTES:
        return NotImplemented
    local = enumerate(zip(spec["_TileAllocationMasks"], spec["_Tiles"], strict=True))
    others = [
        (pes, tile.capacity_bytes) for n, (pes, tile) in local if tile.allocated and n != index
    ]
    others += [
        (s.allocation_mask, s.tile.capacity_bytes)
        for s in spec["_SharedTiles"]
        if s.descriptor_valid
    ]
    shape = _shape(spec, layout, rows, columns, data_type)
    return can_allocate(shape, capacity, mask, _name(location), others, limit)


CALLS: dict[str, Callable[..., Any]] = {
    "TileElementBits": lambda _, kind: ELEMENT_BITS[_name(kind)],
    "TileCubeCellRows": lambda spec, layout, kind: _shape(spec, layout, 1, 1, kind).cell[0],
    "TileCubeCellColumns": lambda spec, layout, kind: _shape(spec, layout, 1, 1, kind).cell[1],
    "TileCubeStorageRows": lambda spec, layout, n, kind: _shape(spec, layout, n, 1, kind).rows,
    "TileCubeStorageColumns": lambda spec, layout, n, kind: (
        _shape(spec, layout, 1, n, kind).columns
    ),
    "TileCubeKRepeat": lambda *call: _shape(*call).repeats[0],
    "TileCubeNRepeat": _n_repeat,
    "TileCubeCellCount": lambda *call: _shape(*call).cells,
    "TileCubeStorageElements": lambda *call: _shape(*call).elements,
    "TileCubeRequiredBytes": lambda *call: _shape(*call).required_bytes,
    "TileCubeDescriptorShapeLegal": _legal,
    "TileCubeCellElementIndex": _index_in_cell,
    "TileCubePayloadIndex": _index,
    "ConfigureCubeTileForMask": _allocate,
}
