"""Contracts of the Python model, for CrossHair."""

from .model import Status, chunk_offset, read


def offset_is_exact_below_the_wrap(tile: int, chunk: int) -> int:
    """Below tile 2,097,152, a chunk lies at the start of its face.

    pre: 0 <= tile < 2_097_152 and 0 <= chunk <= 1
    post: _ == 2048 * tile + 512 * chunk
    """
    return chunk_offset(tile, chunk)


def offset_is_aligned(tile: int, chunk: int) -> int:
    """Every offset is a 32-bit multiple of 64, past the wrap too.

    pre: 0 <= tile < 2**32 and 0 <= chunk <= 1
    post: _ % 64 == 0 and 0 <= _ < 2**32
    """
    return chunk_offset(tile, chunk)


def no_accessor_is_refused(base_address: int, tile_count: int) -> Status:
    """A read without an accessor gives EINVAL.

    post: _ is Status.EINVAL
    """
    return read(None, base_address, tile_count, [])
