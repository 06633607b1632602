"""The results of `reach` and `trace` on a terminal."""

from __future__ import annotations

from collections import Counter

from ptoverify.report.defects import Defect
from ptoverify.report.findings import counting, some
from ptoverify.report.terminal import Terminal, verdict_style
from ptoverify.results import Location, Report, Result

_CHANGES_SHOWN, _CHECKS_SHOWN = 12, 4


def show_reach(terminal: Terminal, report: Report) -> None:
    """What the verdicts rest on, and the forms that are not seen to retire."""
    for invariant in report.details["invariants"]:
        proved = invariant["verdict"] == "proved"
        state = "Proved" if proved else f"Not used, as it is {invariant['verdict']}"
        terminal.line(f"{state}: invariant {invariant['id']}: {invariant['summary']}")
    forms = report.details.get("forms", ())
    if counts := Counter(form["verdict"] for form in forms):
        terminal.line(
            f"Of {counting(len(forms), 'form')}, {counts['retires']} retire, "
            f"{counts['never']} never do, and {counts['unknown']} are undecided."
        )
    for verdict in ("never", "unknown"):
        if names := dict.fromkeys(f["mnemonic"] for f in forms if f["verdict"] == verdict):
            terminal.field(verdict, [" ".join(names)])


def show_trace(terminal: Terminal, report: Report) -> None:
    for result in report.results:
        terminal.line()
        terminal.line(
            (f"{result.id:>4}  ", "dim"),
            (f"{result.verdict:<9}", verdict_style(result)),
            f"{result.details.get('word', '')}  {result.summary}".rstrip(),
        )
        _show_checks(terminal, result)
        changes = result.details.get("changes", {}).items()
        lines = [f"{path}: {old} -> {new}" for path, (old, new) in changes]
        terminal.field("changed", some(lines, _CHANGES_SHOWN))
        for example in result.counterexamples:
            terminal.defect(Defect(example, result, []), apart=False)
        if result.reason:
            terminal.field("reason", [result.reason])


def _show_checks(terminal: Terminal, result: Result) -> None:
    """The innermost first, and of a long chain also the outermost."""
    checks = result.details.get("checks", [])
    for number, check in enumerate([*checks[:-1][: _CHECKS_SHOWN - 1], *checks[-1:]]):
        terminal.field("for" if number else "check", [f"in {check['function']}"])
        terminal.source(Location(**{key: v for key, v in check.items() if key != "values"}))
        terminal.field("where", [f"{text} = {value}" for text, value in check["values"].items()])
    if clause := result.details.get("clause"):
        terminal.field("clause", [clause["id"], clause["text"][:600]])
