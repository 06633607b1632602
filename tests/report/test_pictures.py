import html
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from support import header, prove_text

GRID = {
    "kind": "grid",
    "cell": "(2, 2)",
    "valid": "(3, width)",
    "room": "3",
    "marks": {"one": "(0, column, Slot(0, column))", "other": "(1, 0, Slot(1, 0))"},
}
SLOTS = """func Distinct(column: integer {0..3})
begin
    let width = 4;
    assert Slot(0, column) != Slot(1, 0);
    let later = column;
end;
func Slot(row: integer, column: integer) => integer begin return 3 * row + column; end;
"""


def drawn(picture, proof=SLOTS):
    assert prove_text(header("p", picture=picture) + proof, "--html", "r.html").status == 1
    return html.unescape(Path("r.html").read_text(encoding="utf-8"))


def boxes(page, style):
    figure = page[page.index("<figure>") : page.index("<figcaption>")]
    found = re.findall(rf'<rect class="{style}"([^>]*)>', figure)
    return [[float(number) for number in re.findall(r'"(.*?)"', box)] for box in found]


def test_a_grid_shows_the_valid_region_the_tail_and_a_collision():
    page = drawn(GRID)
    assert "Valid 3 \xd7 4, stored as 4 \xd7 4 = 16 elements in 4 cells" in page
    assert "one (0, 3), index 3" in page and "Collision: one and other both have index 3." in page
    ((x, y, width, height),) = boxes(page, "tail")
    assert boxes(page, "valid") == [[x, y, width, height * 3 / 4]]
    assert boxes(page, "over") == [[x + width / 2, y + height / 2, width / 2, height / 2]]


@pytest.mark.parametrize(("index", "overrun"), [(15, False), (16, True)])
def test_an_index_past_the_storage_is_an_overrun(index, overrun):
    page = drawn({**GRID, "marks": {"last": f"(3, 3, {index})"}})
    assert ("Overrun: last has index" in page) == overrun and "Collision" not in page


def test_a_huge_grid_is_a_small_drawing():
    page = drawn({**GRID, "valid": "(2 ^ 200, 2 ^ 40)"})
    assert "cells apart" in page and len(page) < 40_000


def test_an_expression_without_a_value_is_listed_and_the_rest_is_drawn():
    marks = {"a": "(later, 0)", "b": "(1 DIVRM (column - 3), 0)", "c": "Missing()", "d": "1"}
    page = drawn({**GRID, "marks": marks})
    assert "Not drawn (4)" in page and "the run fails before it has a value" in page
    assert boxes(page, "valid")
    assert "<figure>" not in drawn({**GRID, "cell": "(0, 2)"})


def test_expressions_see_the_state_before_the_failing_statement():
    proof = """func P(n: integer {0..9}) begin Rows = 5; Change(); end;
    var Rows: integer; func Change() begin Rows = 7; assert FALSE; end;"""
    assert "Valid 5 \xd7 1" in drawn(
        {"kind": "grid", "cell": "(1, 1)", "valid": "(Rows, 1)"}, proof
    )


def test_a_byte_map_wraps_a_region_and_names_a_mark_outside_it():
    marks = {"read": "(256 + column, 2)", "lost": "200"}
    picture = {"kind": "bytes", "size": "64", "line": "16", "origin": "256", "marks": marks}
    page = drawn({**picture, "regions": {"row": "(256 + 12, 8)"}})
    first, second = boxes(page, "region r0")
    assert first[2:] == second[2:] and first[0] > second[0] and first[1] < second[1]
    assert "read: 2 bytes at 0x103" in page and "lost starts 56 bytes before" in page


def test_two_keys_stand_side_by_side():
    keys = {"left": "(1, column, 0)", "right": "(1, 2, 9)"}
    page = drawn({"kind": "keys", "keys": keys, "slots": ["bytes", "calls"]})
    assert '<tr class="decisive"><th>calls</th><td>3</td><td>2</td>' in page
    assert "Slot calls decides: right is the lower key." in page


@pytest.mark.parametrize(
    "picture", [{**GRID, "cell": "(2,"}, {**GRID, "size": "1"}, {"kind": "keys", "keys": {}}]
)
def test_a_wrong_request_is_refused_at_its_header(picture):
    ran = prove_text(header("p", picture=picture) + SLOTS)
    assert ran.status == 2 and "proofs.asl:1" in ran.err


@pytest.mark.parametrize("width", [1200, 400])
def test_in_a_browser_the_picture_is_visible_and_nothing_overflows(width):
    if not (browser := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("Chromium is not installed")
    drawn(GRID)
    # The page allows no script, so one in a frame around it does the measuring.
    Path("frame.html").write_text(
        f"""<iframe src="r.html" width="{width}" onload="
        const page = this.contentDocument, root = page.documentElement;
        const valid = page.querySelector('rect.valid');
        document.title = [root.scrollWidth <= root.clientWidth, valid.getBBox().width > 50,
            this.contentWindow.getComputedStyle(valid).fill]"></iframe>"""
    )
    flags = "headless no-sandbox disable-gpu disable-background-networking disable-component-update"
    flags += " no-first-run allow-file-access-from-files user-data-dir=profile dump-dom"
    command = [
        browser,
        *(f"--{flag}" for flag in flags.split()),
        Path("frame.html").resolve().as_uri(),
    ]
    dom = subprocess.run(command, capture_output=True, text=True, timeout=120, check=True).stdout
    assert "<title>true,true,rgb(90, 159, 245)</title>" in dom
