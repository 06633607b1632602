"""The results of `check` on a terminal."""

from __future__ import annotations

from collections import Counter

from msgspec.structs import replace

from ptoverify.report.defects import Defect
from ptoverify.report.terminal import Terminal
from ptoverify.results import Report, Result

_IN_FULL = 20
_UNKNOWN_SHOWN = 20


def show_check(terminal: Terminal, report: Report) -> None:
    """The alarms in their order, the first ones in full; then what is undecided, and assumed."""
    alarms: dict[int, tuple[Defect, dict[str, object]]] = {}
    for result in report.results:
        for example, alarm in zip(
            result.counterexamples, result.details.get("alarms", ()), strict=True
        ):
            if not alarm["known"]:
                defect, _ = alarms.setdefault(alarm["rank"], (Defect(example, result, []), alarm))
                defect.results.append(result)
    for number, rank in enumerate(sorted(alarms), 1):
        defect, alarm = alarms[rank]
        failure = defect.example.failure
        if number <= _IN_FULL:
            terminal.line()
            terminal.line((f"Alarm {number}", "bold"), f", from {alarm['entry']}")
            terminal.defect(defect)
            if alarm["note"]:
                terminal.field("note", [str(alarm["note"])])
        else:
            if number == _IN_FULL + 1:
                terminal.line()
            place = f"{failure.file}:{failure.line}"
            terminal.line(
                (f"Alarm {number}", "bold"),
                f": {failure.kind} in {failure.function}  ",
                (place, "cyan"),
            )
    undecided = [result for result in report.results if result.verdict in ("unknown", "error")]
    undecided.sort(key=lambda result: result.verdict)
    terminal.reasons(undecided[:_UNKNOWN_SHOWN])
    terminal.limits([replace(result, assumptions=[]) for result in report.results])
    terminal.line()
    if len(undecided) > _UNKNOWN_SHOWN:
        terminal.line(
            f"{len(undecided) - _UNKNOWN_SHOWN} more are undecided; --json has every reason."
        )
    for text, count in Counter(t for result in report.results for t in result.assumptions).items():
        terminal.line(f"Assumed for {count} functions: {text}")
    for id_, count in Counter(id_ for result in report.results for id_ in result.lemmas).items():
        terminal.line(f"Proved, and used for {count} functions: invariant {id_}")
    known = {a["rank"] for r in report.results for a in r.details.get("alarms", ()) if a["known"]}
    baseline = f", and {len(known)} in the baseline" if known else ""
    terminal.line(f"{len(alarms)} failing places{baseline}.")
    _share(terminal, "Pure and readonly", [r for r in report.results if r.details.get("qualifier")])
    _share(terminal, "Other", [r for r in report.results if not r.details.get("qualifier")])


def _share(terminal: Terminal, kind: str, results: list[Result]) -> None:
    if hard := [result for result in results if result.verdict != "trivial"]:
        decided = sum(result.verdict not in ("unknown", "error") for result in hard)
        terminal.line(f"{kind} functions that are not trivial: {decided} of {len(hard)} decided.")
