"""ElemAlignment in plain Python. Sizes are below 2^64, and nothing here can make a greater one."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

USIZE_MAX = (1 << 64) - 1


def is_multiple(size: int, factor: int) -> bool:
    return size % factor == 0 if factor else size == 0


@dataclass(frozen=True)
class ElemAlignment:
    divides: int
    exact: bool = False

    def is_stored_piece(self) -> bool:
        return self.exact

    def admits(self, width: int) -> bool:
        if self.exact:
            return width in (1, self.divides)
        return is_multiple(self.divides, width)


ONE = ElemAlignment(1)


def new(shape: Sequence[int], strides: Sequence[int]) -> ElemAlignment:
    if not strides or strides[-1] != 1:
        return ONE
    steps = (stride for extent, stride in zip(shape[:-1], strides[:-1], strict=True) if extent != 1)
    return ElemAlignment(math.gcd(shape[-1], *steps))


def stride_order(strides: Sequence[int]) -> list[int]:
    """The dims from the coarsest to the finest; equal strides keep their order."""
    return sorted(range(len(strides)), key=lambda dim: -strides[dim])


def in_stride_order(shape: Sequence[int], strides: Sequence[int]) -> ElemAlignment:
    order = stride_order(strides)
    return new([shape[dim] for dim in order], [strides[dim] for dim in order])


def dense_rows(columns: int) -> ElemAlignment:
    return ElemAlignment(columns)


def at_start(start_bytes: int, element_bytes: int) -> ElemAlignment:
    elements, rest = divmod(start_bytes, element_bytes or 1)
    return ONE if rest else ElemAlignment(elements)


def stored_piece(read: int) -> ElemAlignment:
    return ElemAlignment(read, exact=True)


def of_operand(
    shape: Sequence[int], strides: Sequence[int], tiled: bool, column_piece: int | None
) -> ElemAlignment:
    """`column_piece` is the finest piece along the columns, if the partitioning states one."""
    if not tiled:
        return new(shape, strides)
    return stored_piece(1 if column_piece is None else column_piece)
