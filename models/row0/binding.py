"""Which call of the ASL is which question to the Python model, and what state the call leaves."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from . import model

_ALIGNMENTS = {"Row0_Read": model.READ_ALIGNMENT, "Row0_Write": model.WRITE_ALIGNMENT}
_PACKET_BYTES = 64


class _Written(dict[int, int]):
    """The writes to an array of the spec, through which the rest of it shows."""

    def __init__(self, original: Sequence[int]) -> None:
        super().__init__()
        self.original = original

    def __missing__(self, index: int) -> int:
        return self.original[index]

    def holds(self, start: int, length: int) -> bool:
        return 0 <= start <= len(self.original) - length


class _State:
    def __init__(self, spec: Any) -> None:
        self.bank, self.buffer = _Written(spec["_Row0Bank"]), _Written(spec["_Row0Buffer"])
        self.noc = model.Accessor(self.bank, spec["_Row0TransfersLeft"], spec["_Row0Traffic"])

    def changes(self) -> dict[str, int]:
        return {
            "_Row0TransfersLeft": self.noc.transfers_left,
            "_Row0Traffic": self.noc.traffic,
            **{f"_Row0Bank[[{address}]]": byte for address, byte in self.bank.items()},
            **{f"_Row0Buffer[[{index}]]": byte for index, byte in self.buffer.items()},
        }


def _label(status: model.Status) -> str:
    return f"Row0_{status.value}"


def _start(state: _State, direction: str, address: int, length: int) -> str:
    return _label(state.noc.start(_ALIGNMENTS[direction], address, length))


def _bank_read(state: _State, address: int, length: int) -> Any:
    if not state.bank.holds(address, length):
        return NotImplemented
    status, data = state.noc.read(address, length)
    return _label(status), list(data.ljust(_PACKET_BYTES, b"\0"))


def _bank_write(state: _State, address: int, length: int, first: int) -> Any:
    if not (state.bank.holds(address, length) and state.buffer.holds(first, length)):
        return NotImplemented
    return _label(state.noc.write(address, bytes(state.buffer[first + i] for i in range(length))))


def _transfer(
    move: Callable[..., model.Status],
    state: _State,
    has_accessor: bool,
    base_address: int,
    tile_count: int,
    has_buffer: bool,
) -> str:
    noc, row = state.noc if has_accessor else None, state.buffer if has_buffer else None
    return _label(move(noc, base_address, tile_count, row))


def _tilize(state: _State, base_address: int, tile_count: int) -> Any:
    if not state.bank.holds(base_address, tile_count * model.TILE_BYTES):
        return NotImplemented
    model.tilize(state.bank, base_address, tile_count, state.buffer)
    return ()


_ON_STATE: dict[str, Callable[..., Any]] = {
    "Row0StartTransfer": _start,
    "Row0BankRead": _bank_read,
    "Row0BankWrite": _bank_write,
    "Row0Read": partial(_transfer, model.read),
    "Row0Write": partial(_transfer, model.write),
    "Row0Tilize": _tilize,
}


def _result(call: Callable[..., Any], spec: Any, *arguments: Any) -> Any:
    return call(_State(spec), *arguments)


def _effects(call: Callable[..., Any], spec: Any, *arguments: Any) -> Any:
    state = _State(spec)
    return NotImplemented if call(state, *arguments) is NotImplemented else state.changes()


CALLS: dict[str, Callable[..., Any]] = {
    "Row0FaceIndex": lambda _, row, column: model.face_index(row, column),
    "Row0ChunkOffset": lambda _, tile, chunk: model.chunk_offset(tile, chunk),
    "Row0ChunkAddress": lambda _, base, tile, chunk: base + model.chunk_offset(tile, chunk),
    "Row0StripBytes": lambda _, count: count * model.TILE_BYTES,
    "Row0IsAligned": lambda _, direction, *span: model.is_aligned(_ALIGNMENTS[direction], *span),
    **{name: partial(_result, call) for name, call in _ON_STATE.items()},
}
EFFECTS: dict[str, Callable[..., Any]] = {
    name: partial(_effects, call) for name, call in _ON_STATE.items()
}
