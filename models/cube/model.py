"""The CUBE layouts in plain Python, written from the table of cell shapes. 0 means "none"."""

from collections.abc import Iterable
from dataclasses import dataclass

CELL_BYTES = 128
MAX_EXTENT = 65_535
MAX_CELLS = 16_384
MAX_BYTES = 262_144

ELEMENT_BITS = {
    name: bits
    for bits, names in {
        4: "E2M1X2 E1M2X2 HiF4X2 S4X2 U4X2",
        8: "S8 U8 HiF8 E4M3 E5M2 E3M2 E2M3 E8M0",
        16: "S16 U16 FP16 BF16",
        32: "S32 U32 FP32 TF32 HF32",
        64: "S64 U64 FP64",
    }.items()
    for name in names.split()
}

# The rows and columns of a cell, by layout and element bits.
CELLS = {
    "CUBE_M16": {4: (16, 16), 8: (16, 8), 16: (16, 4), 32: (16, 2)},
    "CUBE_M32": {4: (32, 8), 8: (32, 4), 16: (32, 2), 32: (32, 1)},
    "CUBE_N8": {4: (32, 8), 8: (16, 8), 16: (8, 8), 32: (4, 8)},
}
M16_NIBBLE_COLUMNS = (0, 1, 2, 3, 8, 9, 10, 11, 4, 5, 6, 7, 12, 13, 14, 15)


@dataclass(frozen=True)
class Revision:
    """What differs between revisions. `scale` admits HiF4X2, and M32 past 32 rows."""

    scale: bool = True
    max_elements: int = 32_768
    max_allocation: int = 65_536


def _or_none(value: int, most: int) -> int:
    return value if value <= most else 0


@dataclass(frozen=True)
class Shape:
    layout: str
    data_type: str
    valid_rows: int = 1
    valid_columns: int = 1
    revision: Revision = Revision()

    @property
    def cell(self) -> tuple[int, int]:
        if self.data_type == "HiF4X2" and not self.revision.scale:
            return 0, 0
        return CELLS.get(self.layout, {}).get(ELEMENT_BITS[self.data_type], (0, 0))

    @property
    def one_block(self) -> bool:
        return self.layout == "CUBE_M16" or (self.layout == "CUBE_M32" and not self.revision.scale)

    @property
    def rows(self) -> int:
        height = self.cell[0]
        most = height if self.one_block else MAX_EXTENT
        return height and _or_none(self.valid_rows + -self.valid_rows % height, most)

    @property
    def columns(self) -> int:
        width = self.cell[1]
        return width and _or_none(self.valid_columns + -self.valid_columns % width, MAX_EXTENT)

    @property
    def repeats(self) -> tuple[int, int]:
        """The cells along the fast axis, and along the slow one."""
        height, width = self.cell
        if not height:
            return 0, 0
        down, across = self.rows // height, self.columns // width
        if self.layout == "CUBE_N8":
            return down, across
        return across, self.valid_columns and (1 if self.one_block else down)

    @property
    def cells(self) -> int:
        return _or_none(self.repeats[0] * self.repeats[1], MAX_CELLS)

    @property
    def elements(self) -> int:
        return _or_none(self.cells * self.cell[0] * self.cell[1], self.revision.max_elements)

    @property
    def required_bytes(self) -> int:
        return _or_none(self.cells * CELL_BYTES, MAX_BYTES)

    def is_legal(self, capacity: int, tile_capacity: int) -> bool:
        largest = min(self.revision.max_allocation, tile_capacity)
        stored = self.rows and self.columns and self.elements and self.required_bytes
        return bool(stored) and capacity in range(self.required_bytes, largest + 1, CELL_BYTES)

    def index_in_cell(self, row: int, column: int) -> int:
        height, width = self.cell
        if self.layout == "CUBE_N8":
            return column * height + row
        if self.layout == "CUBE_M16" and ELEMENT_BITS[self.data_type] == 4:
            column = M16_NIBBLE_COLUMNS[column]
        return row * width + column

    def index(self, row: int, column: int) -> int:
        """Where an element of the storage lies in the payload."""
        height, width = self.cell
        (down, inner_row), (across, inner_column) = divmod(row, height), divmod(column, width)
        slow, fast = (across, down) if self.layout == "CUBE_N8" else (down, across)
        return (slow * self.repeats[0] + fast) * height * width + self.index_in_cell(
            inner_row, inner_column
        )


def can_allocate(
    shape: Shape,
    capacity: int,
    mask: int,
    location: str,
    others: Iterable[tuple[int, int]],
    tile_capacity: int,
) -> bool:
    """`others` has the PE mask and the capacity of every other tile that is allocated."""
    in_use = sum(pes.bit_count() * size for pes, size in (*others, (mask, capacity)))
    return (
        mask != 0
        and location == "Matrix"
        and shape.is_legal(capacity, tile_capacity)
        and in_use <= tile_capacity
    )
