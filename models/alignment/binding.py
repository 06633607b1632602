"""Which call of the ASL is which question to the Python model."""

import math
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

from . import model


def alignment_of(record: Any) -> model.ElemAlignment:
    return model.ElemAlignment(record.divides, record.exact)


def _record(alignment: model.ElemAlignment) -> SimpleNamespace:
    return SimpleNamespace(**vars(alignment))


def _dims(geometry: Any) -> tuple[list[int], list[int]]:
    return list(geometry.shape)[: geometry.rank], list(geometry.strides)[: geometry.rank]


def _sorted(_: Any, geometry: Any) -> SimpleNamespace:
    """The entries past the rank stay where they are."""
    order = [*model.stride_order(_dims(geometry)[1]), *range(geometry.rank, len(geometry.shape))]
    return SimpleNamespace(
        rank=geometry.rank,
        shape=[geometry.shape[dim] for dim in order],
        strides=[geometry.strides[dim] for dim in order],
    )


def _of_operand(_: Any, operand: Any) -> SimpleNamespace:
    tiled = operand.storage != "ElemStorage_Strided"
    piece = operand.finest_tile if operand.storage == "ElemStorage_AlongColumns" else None
    return _record(model.of_operand(*_dims(operand.geometry), tiled, piece))


CALLS: dict[str, Callable[..., Any]] = {
    "ElemIsMultiple": lambda _, size, factor: model.is_multiple(size, factor),
    "ElemGcd": lambda _, a, b: math.gcd(a, b),
    "ElemOne": lambda _: _record(model.ONE),
    "ElemNew": lambda _, geometry: _record(model.new(*_dims(geometry))),
    "ElemSortedByStride": _sorted,
    "ElemInStrideOrder": lambda _, geometry: _record(model.in_stride_order(*_dims(geometry))),
    "ElemDenseRows": lambda _, columns: _record(model.dense_rows(columns)),
    "ElemAtStart": lambda _, start, size: _record(model.at_start(start, size)),
    "ElemStoredPiece": lambda _, read: _record(model.stored_piece(read)),
    "ElemOfOperand": _of_operand,
    "ElemIsStoredPiece": lambda _, alignment: alignment_of(alignment).is_stored_piece(),
    "ElemAdmits": lambda _, alignment, width: alignment_of(alignment).admits(width),
}
