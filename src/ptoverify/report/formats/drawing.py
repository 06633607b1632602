"""Pictures as shapes, which the HTML template turns into SVG."""

from __future__ import annotations

from dataclasses import dataclass, field
from itertools import combinations
from math import ceil, log2

from ptoverify.jobs.exhibits.pictures import Bytes, Grid, Keys
from ptoverify.report.findings import counting

_WIDTH, _HEIGHT = 500, 220
_LEFT, _TOP = 46, 22
# Lines closer than this many pixels would only be grey.
_CLOSEST = 6
_TINTS = 4
_MOST_LINES = 256


@dataclass
class Drawing:
    """A shape is an SVG element's name, its attributes and its text. `legend` has CSS classes."""

    width: float
    height: float
    shapes: list[tuple[str, dict[str, str], str]] = field(default_factory=list)
    legend: list[tuple[str, str]] = field(default_factory=list)
    captions: list[str] = field(default_factory=list)

    def add(self, tag: str, style: str, text: object = "", **numbers: float) -> None:
        attributes = {name: f"{number:.1f}" for name, number in numbers.items()}
        self.shapes.append((tag, {"class": style, **attributes}, str(text)))

    def box(self, style: str, x: float, y: float, width: float, height: float) -> None:
        if width > 0 and height > 0:
            self.add("rect", style, x=x, y=y, width=max(width, 1.5), height=max(height, 1.5))


def draw_grid(grid: Grid) -> Drawing:
    (height, width), (rows, columns) = grid.cell, grid.storage
    tall, wide = (max(pair) or 1 for pair in zip(grid.storage, grid.valid, strict=True))
    dx, dy = min(_WIDTH / wide, 22), min(_HEIGHT / tall, 22)
    if 1 / 3 < dx / dy < 3:
        dx = dy = min(dx, dy)
    drawing = Drawing(_LEFT + wide * dx + 40, _TOP + tall * dy + 16)

    def area(style: str, row: int, column: int, down: int, across: int) -> None:
        drawing.box(style, _LEFT + column * dx, _TOP + row * dy, across * dx, down * dy)

    area("tail", 0, 0, rows, columns)
    drawing.legend += [("valid", "valid region"), ("tail", "padding tail")]
    down, across = -(-rows // height), -(-columns // width)
    if grid.room is not None and (room := max(grid.room, 0)) < down * across:
        # The cells past the capacity are the rest of one run of cells, and all the later runs.
        run, into = divmod(room, down if grid.down_first else across)
        if grid.down_first:
            area("over", into * height, run * width, rows - into * height, width)
            area("over", 0, (run + 1) * width, rows, columns - (run + 1) * width)
        else:
            area("over", run * height, into * width, height, columns - into * width)
            area("over", (run + 1) * height, 0, rows - (run + 1) * height, columns)
        drawing.legend.append(("over", "past the capacity"))
    area("valid", 0, 0, *grid.valid)
    # Where cells are too small to be told apart, a line stands at every few of them.
    few = [1 << max(ceil(log2(_CLOSEST / side)), 0) for side in (height * dy, width * dx)]
    for style, step_down, step_across in (
        ("fine", 1, 1),
        ("rule", height * few[0], width * few[1]),
    ):
        right, bottom = _LEFT + columns * dx, _TOP + rows * dy
        if step_down * dy >= _CLOSEST:
            for row in range(0, rows, step_down):
                y = _TOP + row * dy
                drawing.add("line", style, x1=_LEFT, x2=right, y1=y, y2=y)
        if step_across * dx >= _CLOSEST:
            for column in range(0, columns, step_across):
                x = _LEFT + column * dx
                drawing.add("line", style, x1=x, x2=x, y1=_TOP, y2=bottom)
    area("frame", 0, 0, rows, columns)
    # A cell has its number where there is room for it.
    if width * dx >= 22 and height * dy >= 16:
        for cell in range(down * across):
            row, column = divmod(cell, down)[::-1] if grid.down_first else divmod(cell, across)
            x, y = _LEFT + (column + 1) * width * dx - 3, _TOP + (row + 1) * height * dy - 4
            drawing.add("text", "number end", cell, x=x, y=y)
    drawing.add("text", "axis", 0, x=_LEFT, y=_TOP - 8)
    drawing.add("text", "axis end", 0, x=_LEFT - 8, y=_TOP + 9)
    if wide > 1:
        drawing.add("text", "axis end", wide - 1, x=_LEFT + max(wide * dx, 30), y=_TOP - 8)
    if tall * dy > 24:
        drawing.add("text", "axis end", tall - 1, x=_LEFT - 8, y=_TOP + tall * dy - 1)
    fits = "" if grid.room is None else f"; the capacity holds {grid.room}"
    drawing.captions.append(
        f"Valid {grid.valid[0]} \xd7 {grid.valid[1]}, stored as {rows} \xd7 {columns} = "
        f"{rows * columns} elements in {counting(down * across, 'cell')} "
        f"of {height} \xd7 {width}{fits}."
    )
    if max(few) > 1:
        drawing.captions[0] += f" The lines are {few[0]} \xd7 {few[1]} cells apart."
    _mark_elements(drawing, grid, (dy, dx), (tall, wide))
    return drawing


def _mark_elements(
    drawing: Drawing, grid: Grid, scale: tuple[float, float], extent: tuple[int, int]
) -> None:
    def centre(mark: tuple[int, ...]) -> tuple[float, float]:
        row, column = (min(max(n, -1), most) for n, most in zip(mark[:2], extent, strict=True))
        return _LEFT + (column + 0.5) * scale[1], _TOP + (row + 0.5) * scale[0]

    (rows, columns), notes = grid.storage, []
    for (name, mark), (other_name, other) in combinations(grid.marks.items(), 2):
        if mark[2:] and mark[2:] == other[2:] and mark != other:
            (x1, y1), (x2, y2) = centre(mark), centre(other)
            drawing.add("line", "link", x1=x1, y1=y1, x2=x2, y2=y2)
            notes.append(f"Collision: {name} and {other_name} both have index {mark[2]}.")
    for number, (name, mark) in enumerate(grid.marks.items()):
        x, y = centre(mark)
        drawing.add(
            "circle", f"mark m{number % _TINTS}", cx=x, cy=y, r=min(max(min(scale) / 2, 5), 8)
        )
        index = f", index {mark[2]}" if mark[2:] else ""
        drawing.legend.append((f"mark m{number % _TINTS}", f"{name} ({mark[0]}, {mark[1]}){index}"))
        if not (0 <= mark[0] < rows and 0 <= mark[1] < columns):
            notes.append(f"Overrun: {name} lies outside the storage.")
        elif mark[2:] and not 0 <= mark[2] < rows * columns:
            notes.append(f"Overrun: {name} has index {mark[2]}, of {rows * columns} elements.")
    drawing.captions += notes


def draw_bytes(picture: Bytes) -> Drawing:
    line, origin = min(picture.line, picture.size), picture.origin
    size = min(picture.size, line * _MOST_LINES)
    lines = -(-size // line)
    left = 14 + 7 * len(f"{origin + size:#x}")
    dx, dy = min(_WIDTH / line, 13), min(max(1.5 * _HEIGHT / lines, 2), 13)
    drawing = Drawing(left + line * dx + 10, _TOP + lines * dy + 8)

    def stretch(style: str, start: int, end: int) -> None:
        if start >= end:
            return
        for row in range(start // line, -(-end // line)):
            first, last = max(start - row * line, 0), min(end - row * line, line)
            drawing.box(style, left + first * dx, _TOP + row * dy, (last - first) * dx, dy)

    stretch("blank", 0, size)
    shown = f", of which the first {size} are drawn" if size < picture.size else ""
    drawing.captions.append(f"{picture.size} bytes from {origin:#x}{shown}, {line} to a line.")
    for kind, table in (("region r", picture.regions), ("outline m", picture.marks)):
        for number, (name, (address, length)) in enumerate(table.items()):
            style, start = f"{kind}{number % _TINTS}", address - origin
            stretch(style, max(start, 0), min(start + length, size))
            drawing.legend.append((style, f"{name}: {counting(length, 'byte')} at {address:#x}"))
            if start < 0:
                drawing.captions.append(f"Outside: {name} starts {-start} bytes before these.")
            elif (over := start + length - size) > 0:
                drawing.captions.append(f"Outside: {name} ends {over} bytes after these.")
    every = next(step for step in (1, 2, 4, 8, 16) if step * dy >= 20)
    for row in range(0, lines, every):
        label = f"{origin + row * line:#x}"
        drawing.add("text", "axis end", label, x=left - 6, y=_TOP + row * dy + dy / 2 + 4)
    drawing.add("text", "axis", "+0", x=left, y=_TOP - 8)
    drawing.add("text", "axis end", f"+{line - 1}", x=left + max(line * dx, 50), y=_TOP - 8)
    return drawing


@dataclass
class KeyTable:
    """`decisive` is the position of the first row in which the keys differ."""

    names: list[str]
    rows: list[tuple[str, ...]]
    decisive: int | None
    caption: str


def key_table(picture: Keys) -> KeyTable:
    (name, one), (other_name, other) = picture.keys.items()
    rows = [
        (slot, *("".join(map(str, key[n : n + 1])) for key in (one, other)))
        for n, slot in enumerate(picture.slots)
    ]
    decisive = next((n for n, (_, a, b) in enumerate(rows) if a != b), None)
    caption = "The keys are equal."
    if decisive is not None:
        lower = name if one < other else other_name
        caption = f"Slot {rows[decisive][0]} decides: {lower} is the lower key."
    return KeyTable([name, other_name], rows, decisive, caption)
