"""One HTML file that needs no other, and no script."""

from __future__ import annotations

from importlib.resources import files

import jinja2
from markupsafe import Markup

from ptoverify.asl.visible import inert
from ptoverify.jobs.exhibits.material import Material
from ptoverify.jobs.exhibits.pictures import Bytes, Grid, Keys, Picture
from ptoverify.report import findings as telling
from ptoverify.report import instructions
from ptoverify.report.findings import Finding, Replay
from ptoverify.report.formats.drawing import Drawing, KeyTable, draw_bytes, draw_grid, key_table
from ptoverify.results import Call, Location, Report

_RUNS_OF_A_FINDING = 25
_MOST_PICTURES = 200
_FUNCTIONS_OPEN = 12


def render(report: Report, material: Material, replay: Replay | None) -> str:
    found = telling.findings(report)
    for finding in found:
        del finding.runs[_RUNS_OF_A_FINDING:]
    runs = [(result.id, example) for finding in found for result, example in finding.runs]
    pictures = material.pictures(runs[:_MOST_PICTURES])
    for finding in found:
        finding.runs.sort(key=lambda run: not pictures.get(id(run.example), Picture()).figure)
    environment = jinja2.Environment(
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=_visible,
    )
    folder = files(__package__)
    template = environment.from_string((folder / "page.html").read_text(encoding="utf-8"))
    shown, _ = telling.notable_functions(report, _FUNCTIONS_OPEN)
    return template.render(
        style=Markup((folder / "page.css").read_text(encoding="utf-8")),
        report=report,
        findings=found,
        telling=telling,
        instructions=instructions,
        material=material,
        replay=replay,
        picture_of=lambda example: pictures.get(id(example)),
        drawn=_drawn,
        marked=_marked,
        nearest=_nearest,
        anchors=_anchors(found),
        notable=shown,
        others=[result for result in report.functions if not any(result is r for r in shown)],
        bounded=telling.limits(r for r in report.results if r.verdict != "unaffected"),
    ).lstrip()


def _visible(value: object) -> object:
    """Control and direction characters are spelt out, so that code reads as it runs."""
    return inert(value) if isinstance(value, str) and not isinstance(value, Markup) else value


def _drawn(figure: Grid | Bytes | Keys) -> Drawing | KeyTable:
    if isinstance(figure, Keys):
        return key_table(figure)
    return draw_grid(figure) if isinstance(figure, Grid) else draw_bytes(figure)


def _marked(place: Location) -> tuple[str, str, str]:
    """A line before, in and after the code that is meant."""
    start, end = place.column - 1, place.column - 1 + max(place.length, 0)
    return place.source[:start], place.source[start:end], place.source[end:]


def _nearest(calls: list[Call]) -> list[Call]:
    """The calls under way at the failure, and those that they made themselves."""
    shown, depth = [], -1
    for call in calls:
        if call.result is None or call.depth == depth + 1:
            shown.append(call)
        if call.result is None:
            depth = call.depth
    return shown


def _anchors(found: list[Finding]) -> dict[str, int]:
    """The number of each result's first finding."""
    numbered = reversed(list(enumerate(found, 1)))
    return {result.id: number for number, finding in numbered for result in finding.results}
