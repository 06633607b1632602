"""DepthwiseTiling in plain Python. Sums and products wrap at 64 bits, as in a release build."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import product
from typing import NamedTuple

from ..alignment.model import USIZE_MAX, ElemAlignment

DEEP_WINDOW_TAPS = 25
WIDE_BLOCK_PLANES = 8


def _add(a: int, b: int) -> int:
    return (a + b) % (USIZE_MAX + 1)


def _mul(a: int, b: int) -> int:
    return a * b % (USIZE_MAX + 1)


@dataclass(frozen=True)
class Tiling:
    rows: int = 4
    cols: int = 4
    chans: int = 1
    lines: int = 1


def for_problem(channels: int, taps: int, lanes: int) -> Tiling:
    if taps < DEEP_WINDOW_TAPS or channels < _mul(WIDE_BLOCK_PLANES, lanes):
        return Tiling()
    return replace(Tiling(), lines=4)


def served_width(lines: int, buffers: Iterable[ElemAlignment]) -> int:
    widths = {1 << power for power in range(lines.bit_length())}
    for buffer in buffers:
        widths = set(filter(buffer.admits, widths))
    return max(widths)


def cubes(extent: int, tile: int) -> int:
    return -(-extent // tile)


def is_guarded(extent: int, tile: int) -> bool:
    return cubes(extent, tile) * tile > extent


class Point(NamedTuple):
    row: int
    column: int
    channel: int


class Work(NamedTuple):
    """`step` counts a lane's columns, and `slot` the channels of a line."""

    cube: Point
    plane: int
    step: int
    round: int
    lane: int
    slot: int


@dataclass(frozen=True)
class Launch:
    """`output` has the extents. A channel tile that wraps to 0 is a division by zero."""

    tiling: Tiling
    lanes: int
    width: int
    output: Point

    @property
    def tile(self) -> Point:
        channels = _mul(_mul(self.lanes, self.width), self.tiling.chans)
        return Point(self.tiling.rows, self.tiling.cols, channels)

    @property
    def _counts(self) -> tuple[int, ...]:
        """How many values each number of a `Work` takes."""
        grid = map(cubes, self.output, self.tile)
        return *grid, self.tiling.rows, self.tiling.cols, self.tiling.chans, self.lanes, self.width

    def is_launched(self, work: Work) -> bool:
        return all(
            n < count for n, count in zip((*work.cube, *work[1:]), self._counts, strict=True)
        )

    def line_start(self, work: Work) -> Point:
        line = _add(_mul(work.round, self.lanes), work.lane)
        within = work.plane, work.step, _mul(line, self.width)
        return Point(*map(_add, map(_mul, work.cube, self.tile), within))

    def element(self, work: Work) -> Point:
        start = self.line_start(work)
        return start._replace(channel=_add(start.channel, work.slot))

    def passes_guards(self, work: Work) -> bool:
        axes = zip(self.line_start(work), self.output, self.tile, strict=True)
        return not any(at >= extent for at, extent, tile in axes if is_guarded(extent, tile))

    def writes(self) -> Iterator[Point]:
        """Runs the whole launch."""
        for numbers in product(*map(range, self._counts)):
            if self.passes_guards(work := Work(Point(*numbers[:3]), *numbers[3:])):
                yield self.element(work)
