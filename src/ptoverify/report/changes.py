"""The results of `diff` on a terminal."""

from __future__ import annotations

from msgspec.structs import replace

from ptoverify.report import instructions
from ptoverify.report.defects import Defect
from ptoverify.report.findings import (
    Replay,
    as_before,
    findings,
    headline,
    notable_functions,
    some,
    tallies,
)
from ptoverify.report.terminal import Terminal
from ptoverify.results import Edit, Report

_IN_FULL = 12
_STYLES = {"failure": "bold red", "doubt": "yellow", "known": "dim", "warning": "yellow"}


def show_diff(terminal: Terminal, report: Report, replay: Replay | None) -> None:
    """It opens with the instructions, and what fails comes last, where a log ends."""
    _instructions(terminal, report)
    _functions(terminal, report)
    _edits(terminal, report.edits)
    found = findings(report)
    if not terminal.verbose:
        for how, ids in as_before(found).items():
            terminal.line()
            terminal.line((f"{how}: ", _STYLES["known"]), ", ".join(some(ids)))
        found = [finding for finding in found if not finding.is_as_before]
    for finding in sorted(found, key=lambda finding: finding.level == "failure"):
        terminal.line()
        ids = some([result.id for result in finding.results])
        if not finding.runs or finding.level == "known":
            terminal.line((f"{finding.label}: ", _STYLES[finding.level]), finding.title)
            if finding.runs and finding.place:
                terminal.field("at", [f"{finding.place.file}:{finding.place.line}"])
            terminal.field("for", ids)
            continue
        owner, example = finding.runs[0]
        terminal.line((f"{finding.label.capitalize()}:", _STYLES[finding.level]))
        hint = replay(owner) if replay and finding.level == "failure" else None
        terminal.defect(Defect(example, owner, finding.results), hint, apart=False)
        for edit in instructions.rewordings(report, finding.requirements):
            terminal.field("clause", [f"{edit.name} was {edit.verb} in the same change"])
            _wordings(terminal, edit)
    if fixed := [result.id for result in report.results if result.change == "fixed"]:
        terminal.line()
        terminal.field("fixed", some(fixed))
    ran = [result for result in report.results if result.verdict != "unaffected"]
    terminal.limits([*ran, *(replace(result, bounds=[]) for result in report.functions)])
    terminal.line()
    terminal.notes(report)
    for caution in instructions.cautions(report):
        terminal.line((caution, "yellow"))
    for name, counts in tallies(report).items():
        terminal.line((f"{name}: ", "bold"), ", ".join(f"{n} {what}" for what, n in counts.items()))
    terminal.line((headline(report), "bold"))


def _instructions(terminal: Terminal, report: Report) -> None:
    for result in instructions.changed(report)[:_IN_FULL]:
        terminal.line()
        place = f"{result.location.file}:{result.location.line}" if result.location else ""
        terminal.line((f"{result.verdict} instruction ", "bold"), f"{result.id}  ", (place, "cyan"))
        for name, lines in instructions.described(report, result):
            terminal.field(name, lines)
    for label, names in instructions.in_brief(report, _IN_FULL).items():
        terminal.line()
        terminal.line((f"Instructions, {label}: ", "bold"), ", ".join(some(names)))


def _edits(terminal: Terminal, edits: list[Edit]) -> None:
    for edit in edits:
        terminal.line()
        place = f"{edit.file}:{edit.line}"
        terminal.line((f"{edit.verb} {edit.what} ", "bold"), f"{edit.name}  ", (place, "cyan"))
        _wordings(terminal, edit)


def _wordings(terminal: Terminal, edit: Edit) -> None:
    for side, text in zip(("old", "new"), edit.in_brief(), strict=True):
        if text:
            terminal.field(side, [text])


def _functions(terminal: Terminal, report: Report) -> None:
    """Each edited function, and the first of the others. The rest are named by their verdicts."""
    shown, rest = notable_functions(report, _IN_FULL)
    for result in shown:
        terminal.line()
        place = f"{result.location.file}:{result.location.line}" if result.location else ""
        terminal.line((f"{result.verdict} ", "bold"), f"{result.id}  ", (place, "cyan"))
        if not result.details["edited"]:
            terminal.field("through", [", ".join(some(result.details["through"], 6))])
        terminal.field("note", filter(None, [result.reason, *result.bounds]))
        for example in result.counterexamples:
            terminal.run(example)
    for verdict, names in rest.items():
        terminal.line()
        terminal.line((f"{verdict}, through a change elsewhere: ", "bold"), ", ".join(some(names)))
