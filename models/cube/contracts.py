"""Contracts of the Python model, for CrossHair."""

from .model import Shape, can_allocate


def rows_are_tight(valid_rows: int) -> int:
    """An FP16 N8 tile stores its rows rounded up to a multiple of 8.

    pre: 1 <= valid_rows <= 65_528
    post: _ % 8 == 0 and valid_rows <= _ < valid_rows + 8
    """
    return Shape("CUBE_N8", "FP16", valid_rows).rows


def index_is_in_the_storage(row: int, column: int) -> int:
    """Each element of a 64 x 48 S8 M32 tile has an index below their number.

    pre: 0 <= row < 64 and 0 <= column < 48
    post: 0 <= _ < 64 * 48
    """
    return Shape("CUBE_M32", "S8", 64, 48).index(row, column)


def no_pe_is_refused(capacity: int, tile_capacity: int) -> bool:
    """A tile with an empty PE mask is never allocated.

    post: not _
    """
    return can_allocate(Shape("CUBE_M16", "FP16"), capacity, 0, "Matrix", [], tile_capacity)
