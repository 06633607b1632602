"""Contracts of the Python model, for CrossHair."""

from .model import Launch, Point, Tiling, cubes, for_problem


def only_lines_change(channels: int, taps: int, lanes: int) -> Tiling:
    """`for_problem` sets `lines` to 4 at exactly its thresholds, and changes nothing else.

    pre: 0 <= channels < 2**64 and 0 <= taps < 2**64 and 1 <= lanes < 2**61
    post: (_.rows, _.cols, _.chans) == (4, 4, 1)
    post: _.lines == (4 if taps >= 25 and channels >= 8 * lanes else 1)
    """
    return for_problem(channels, taps, lanes)


def cubes_cover_an_axis(extent: int) -> int:
    """Cubes of 4 rows cover an axis with less than one to spare.

    pre: 0 <= extent < 2**64
    post: extent <= 4 * _ < extent + 4
    """
    return cubes(extent, 4)


def launch_writes_each_element_once(rows: int, lines: int) -> list[tuple[int, ...]]:
    """A small launch whose width divides its channels writes each element of the output once.

    pre: 1 <= rows <= 2 and 1 <= lines <= 3
    post: _ == [(row, 0, channel) for row in range(rows) for channel in range(2 * lines)]
    """
    # Looking the numbers up makes them concrete, so that each launch is one path.
    rows, lines = (next(n for n in range(4) if n == given) for given in (rows, lines))
    launch = Launch(Tiling(rows=2, cols=1), 2, 2, Point(rows, 1, 2 * lines))
    return sorted(launch.writes())
