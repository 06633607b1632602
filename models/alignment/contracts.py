"""Contracts of the Python model, for CrossHair."""

from .model import ElemAlignment, at_start, new, stored_piece


def one_is_always_admitted(divides: int, exact: bool) -> bool:
    """Every alignment admits a width of 1.

    pre: 0 <= divides < 2**64
    post: _
    """
    return ElemAlignment(divides, exact).admits(1)


def piece_admits_itself_alone(read: int, width: int) -> bool:
    """A stored piece admits its own width and 1.

    pre: 0 <= read < 2**64 and 0 <= width < 2**64
    post: _ == (width == 1 or width == read)
    """
    return stored_piece(read).admits(width)


def start_counts_elements(start_bytes: int) -> int:
    """A start of 4-byte elements is aligned to their number, or else to 1.

    pre: 0 <= start_bytes < 2**64
    post: 4 * _ == start_bytes or (_ == 1 and start_bytes % 4 != 0)
    """
    return at_start(start_bytes, 4).divides


def width_divides_row_and_stride(rows: int, columns: int, stride: int) -> bool:
    """A matrix admits 4 exactly when 4 divides its columns and its row stride.

    pre: 2 <= rows < 2**64 and 0 <= columns < 2**64 and 0 <= stride < 2**64
    post: _ == (columns % 4 == 0 and stride % 4 == 0)
    """
    return new([rows, columns], [stride, 1]).admits(4)
