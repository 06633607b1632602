"""Row-0 transfers in plain Python, with the C original's 32-bit offsets."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum
from typing import Protocol

U32_MAX = 0xFFFF_FFFF
TILE_BYTES = 2048
FACE_BYTES = 512
READ_ALIGNMENT = 64
WRITE_ALIGNMENT = 16
CHUNK_BYTES = 32

# The elements of a tile, as (row, column), in the order in which they are stored.
STORAGE_ORDER = tuple(
    (top + row, left + column)
    for top in (0, 16)
    for left in (0, 16)
    for row in range(16)
    for column in range(16)
)


class Status(Enum):
    OK = "OK"
    EINVAL = "EINVAL"
    MISALIGNED = "Misaligned"
    LINK_FAILED = "LinkFailed"


class Memory(Protocol):
    """Bytes, in the bank or on the host. A bytearray or a defaultdict will do."""

    def __getitem__(self, index: int, /) -> int: ...
    def __setitem__(self, index: int, value: int, /) -> None: ...


def face_index(row: int, column: int) -> int:
    return STORAGE_ORDER.index((row, column))


def chunk_offset(tile_index: int, chunk: int) -> int:
    return (tile_index * TILE_BYTES + chunk * FACE_BYTES) % (U32_MAX + 1)


def is_aligned(alignment: int, address: int, length: int) -> bool:
    return not (address | length) & (alignment - 1)


@dataclass
class Accessor:
    """A link to one bank, which fails once it has no transfers left."""

    bank: Memory
    transfers_left: int = 1 << 63
    traffic: int = 0

    def start(self, alignment: int, address: int, length: int) -> Status:
        if not is_aligned(alignment, address, length):
            return Status.MISALIGNED
        if not self.transfers_left:
            return Status.LINK_FAILED
        self.transfers_left -= 1
        self.traffic += length
        return Status.OK

    def read(self, address: int, length: int) -> tuple[Status, bytes]:
        if (status := self.start(READ_ALIGNMENT, address, length)) is not Status.OK:
            return status, b""
        return status, _load(self.bank, address, length)

    def write(self, address: int, data: bytes) -> Status:
        if (status := self.start(WRITE_ALIGNMENT, address, len(data))) is Status.OK:
            _store(self.bank, address, data)
        return status


def _load(memory: Memory, start: int, length: int) -> bytes:
    return bytes(memory[index] for index in range(start, start + length))


def _store(memory: Memory, start: int, values: bytes) -> None:
    for index, value in enumerate(values, start):
        memory[index] = value


def _each_chunk(base_address: int, tile_count: int, move: Callable[[int, int], Status]) -> Status:
    """Calls `move` with each chunk's address and its place in the row, until one is refused."""
    for number in range(2 * tile_count):
        status = move(base_address + chunk_offset(*divmod(number, 2)), CHUNK_BYTES * number)
        if status is not Status.OK:
            return status
    return Status.OK


def read(noc: Accessor | None, base_address: int, tile_count: int, row: Memory | None) -> Status:
    if noc is None or row is None:
        return Status.EINVAL

    def move(address: int, first: int) -> Status:
        status, data = noc.read(address, READ_ALIGNMENT)
        if status is Status.OK:
            _store(row, first, data[:CHUNK_BYTES])
        return status

    return _each_chunk(base_address, tile_count, move)


def write(noc: Accessor | None, base_address: int, tile_count: int, row: Memory | None) -> Status:
    if noc is None or row is None:
        return Status.EINVAL

    def move(address: int, first: int) -> Status:
        return noc.write(address, _load(row, first, CHUNK_BYTES))

    return _each_chunk(base_address, tile_count, move)


def tilize(bank: Memory, base_address: int, tile_count: int, row: Memory) -> None:
    """Stores whole tiles that have the row on top and zeros below."""
    for tile in range(tile_count):
        elements = (bytes(2) if y else _load(row, 64 * tile + 2 * x, 2) for y, x in STORAGE_ORDER)
        _store(bank, base_address + tile * TILE_BYTES, b"".join(elements))
