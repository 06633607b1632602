"""Markdown for a pull request comment or a job summary.

All text from a specification stands in code spans and blocks. Escaping would not do, since a code
host links `@name`, `#1` and addresses after it has rendered the Markdown.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from ptoverify.asl.visible import inert
from ptoverify.jobs.exhibits.material import Material
from ptoverify.report import instructions
from ptoverify.report.findings import (
    Finding,
    Replay,
    account,
    as_before,
    findings,
    headline,
    in_columns,
    limits,
    notable_functions,
    subject_name,
    tallies,
)
from ptoverify.results import Edit, Location, Report, Result

# A comment on GitHub may have 65,536 characters.
_LONGEST = 60_000
_LONGEST_LINE = 600
_FUNCTIONS_IN_FULL, _INSTRUCTIONS_IN_FULL = 6, 4
# So many names of each kind leave room for the other kinds on the first screen.
_MOST_NAMES = 12


def render(report: Report, material: Material, replay: Replay | None) -> str:
    blocks, room = [], _LONGEST
    for block in _blocks(report, material, replay):
        room -= len(block.encode()) + 2
        if room < 0:
            blocks.append("This summary is cut short here. The JSON and HTML reports have it all.")
            break
        blocks.append(block)
    return "\n\n".join(blocks) + "\n"


def _blocks(report: Report, material: Material, replay: Replay | None) -> Iterator[str]:
    yield f"## ptoverify {report.command}: {headline(report)}"
    against = f" against {_code(subject_name(report.old_subject))}" if report.old_subject else ""
    yield _code(subject_name(report.subject)) + against
    yield "\n".join(
        f"- **{name}:** {', '.join(f'{count} {what}' for what, count in counts.items())}"
        for name, counts in tallies(report).items()
    )
    yield from (f"> {_code(caution)}" for caution in instructions.cautions(report))
    if names := [*_names(report)]:
        yield "### What changed"
        yield "\n".join(f"- **{label}:** {_list(own, _MOST_NAMES)}" for label, own in names)
    yield from _instructions(report)
    if fixed := [result.id for result in report.results if result.change == "fixed"]:
        yield f"**Fixed:** {_list(fixed)}"
    found = findings(report)
    yield from (_finding(f, material, replay) for f in found if f.level != "known")
    yield from _functions(report)
    if report.edits:
        yield "### Declarations and clauses"
    for edit in report.edits:
        yield f"{edit.verb.capitalize()} {edit.what} {_code(edit.name)} in {_code(edit.file)}"
        yield _wordings(edit)
    known = (f for f in found if f.level == "known" and not f.is_as_before)
    yield from (_finding(finding, material, None) for finding in known)
    if standing := as_before(found):
        yield "### As before"
        yield "\n".join(f"- **{how.capitalize()}:** {_list(ids)}" for how, ids in standing.items())
    bounded = limits(result for result in report.results if result.verdict != "unaffected")
    if bounded:
        yield "### Bounds and axioms"
        yield "\n".join(f"- {_code(text)} for {_list(ids)}" for text, ids in bounded.items())
    yield from map(_code, report.details.get("notes", ()))


def _names(report: Report) -> Iterator[tuple[str, list[str]]]:
    """All that a change touched, so that the first screen has it before any detail."""
    for label, names in instructions.in_brief(report, 0).items():
        yield f"Instructions, {label.removeprefix('also ')}", names
    groups: dict[str, list[str]] = defaultdict(list)
    edited, _ = notable_functions(report, 0)
    for result in edited:
        groups[f"Edited functions, {result.verdict}"].append(result.id)
    for edit in report.edits:
        groups[f"{edit.what.capitalize()}s, {edit.verb}"].append(edit.name)
    yield from groups.items()


def _instructions(report: Report) -> Iterator[str]:
    if changed := instructions.changed(report)[:_INSTRUCTIONS_IN_FULL]:
        yield "### Instructions"
    for result in changed:
        yield f"**{result.verdict}** {_code(result.id)}"
        yield _block(in_columns(instructions.described(report, result)))


def _wordings(edit: Edit) -> str:
    sides = zip("-+", edit.in_brief(), strict=True)
    return _block((f"{sign} {text}" for sign, text in sides if text), "diff")


def _finding(finding: Finding, material: Material, replay: Replay | None) -> str:
    parts = [
        f"### {finding.label.capitalize()}",
        _code(finding.title),
        f"For {_list([result.id for result in finding.results])}",
    ]
    if finding.level != "known" and finding.requirements:
        parts.append(f"Clauses: {_list(finding.requirements)}")
        for edit in instructions.rewordings(material.report, finding.requirements)[:3]:
            parts += [f"{_code(edit.name)} was {edit.verb} in the same change:", _wordings(edit)]
    if finding.blamed:
        parts.append(f"Changed on its way: {_list([place.function for place in finding.blamed])}")
    if finding.place and finding.runs:
        parts.append(_source(finding.place, material))
    if finding.runs:
        result, example = finding.runs[0]
        groups = account(example)
        if replay and finding.level == "failure":
            groups.append(("replay", [replay(result)]))
        if groups:
            parts.append(_block(in_columns(groups)))
    return "\n\n".join(parts)


def _source(place: Location, material: Material) -> str:
    lines = (
        f"{'>' if number == place.line else ' '} {number:>5} | {text}"
        for number, text in material.excerpt(place, 2, 1)
    )
    return _block([f"at {place.file}:{place.line}", *lines])


def _functions(report: Report) -> Iterator[str]:
    shown, rest = notable_functions(report, _FUNCTIONS_IN_FULL)
    if report.functions:
        yield "### Functions"
    yield from map(_function, shown)
    for verdict, names in rest.items():
        yield f"**{verdict}**, through a change elsewhere: {_list(names)}"


def _function(result: Result) -> str:
    notes = [_code(text) for text in (result.reason, *result.bounds) if text]
    through = [] if result.details["edited"] else [f"through {_list(result.details['through'])}"]
    runs = (_block(in_columns(account(example))) for example in result.counterexamples)
    return "\n\n".join(
        [", ".join([f"**{result.verdict}** {_code(result.id)}", *through, *notes]), *runs]
    )


def _list(names: list[str], most: int = 24) -> str:
    more = [f"and {len(names) - most} more"] if len(names) > most else []
    return ", ".join([*map(_code, names[:most]), *more])


def _fence(text: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", text))])


def _line(text: str) -> str:
    return inert(text if len(text) <= _LONGEST_LINE else f"{text[:_LONGEST_LINE]}...")


def _code(text: str) -> str:
    text = _line(text).strip() or " "
    fence, pad = _fence(text, 1), " " if "`" in text else ""
    return f"{fence}{pad}{text}{pad}{fence}"


def _block(lines: Iterable[str], language: str = "text") -> str:
    text = "\n".join(map(_line, lines))
    return f"{_fence(text, 3)}{language}\n{text}\n{_fence(text, 3)}"
