"""What `diff` has to tell of instructions, in the order and the words that all formats share."""

from __future__ import annotations

from collections.abc import Iterable

from ptoverify.report.findings import Finding, Run, account, no_proof, some
from ptoverify.results import Edit, Report, Result

_CHANGED = ("different", "added", "removed")
_STILL = {"unknown": "may have changed", "equivalent": "equivalent", "error": "error"}


def changed(report: Report) -> list[Result]:
    """Those that are shown to have changed. Those that no proof covers come first."""
    found = [result for result in report.instructions if result.verdict in _CHANGED]
    uncovered = set(report.details.get("uncovered", ()))
    return (
        sorted(found, key=lambda result: result.id not in uncovered) if report.old_subject else []
    )


def in_brief(report: Report, in_full: int) -> dict[str, list[str]]:
    """The names of all but the first few that changed, under what is to be said of them."""
    shown = {result.id for result in changed(report)[:in_full]}
    uncovered = set(report.details.get("uncovered", ()))
    groups: dict[str, list[str]] = {}
    nothing = no_proof(report)
    order = (*_CHANGED, *_STILL)
    listed = report.instructions if report.old_subject else []
    # Of those that are undecided, these are the ones that the author is likely to have meant.
    reworded = {
        r.id for r in listed if r.verdict == "unknown" and rewordings(report, r.requirements)
    }

    def rank(result: Result) -> tuple[int, bool, bool]:
        return order.index(result.verdict), result.id not in reworded, result.id not in uncovered

    for result in sorted(listed, key=rank):
        if result.id not in shown:
            label = _STILL.get(result.verdict, f"also {result.verdict}")
            if result.id in reworded:
                label += " with their clauses"
            if result.id in uncovered:
                label += f", and {nothing} covers them"
            groups.setdefault(label, []).append(result.id)
    return groups


def rewordings(report: Report, clauses: Iterable[str]) -> list[Edit]:
    """What the same change did to some clauses."""
    wanted = set(clauses)
    return [edit for edit in report.edits if edit.what == "clause" and edit.name in wanted]


def described(report: Report, result: Result, most_state: int = 8) -> list[tuple[str, list[str]]]:
    """An instruction as named groups of lines, without the groups that are empty."""
    groups = [("note", [result.reason] if result.reason else [])]
    for word in result.details["words"]:
        was, now = (" and also ".join(word[side]) or "not assigned" for side in ("old", "new"))
        groups.append(("word", [word["word"], f"was {was}", f"is {now}"]))
    groups.append(("program", result.details["program"]))
    for example in result.counterexamples:
        for name, lines in account(example):
            if name == "state":
                lines = some(
                    [f"{path} = {text}" for path, text in example.state.items()], most_state
                )
            if name != "inputs":
                groups.append((name, lines))
    verbs = {edit.name: edit.verb for edit in rewordings(report, result.requirements)}
    clauses = [f"{id_} ({verbs.get(id_, 'not reworded')})" for id_ in result.requirements]
    groups += [("clauses", clauses), ("proofs", _coverage(report, result))]
    return [(name, lines) for name, lines in groups if lines]


def _coverage(report: Report, result: Result) -> list[str]:
    def standing(id_: str) -> str:
        if (proof := proofs.get(id_)) is None:
            return "not selected"
        if proof.change == "unaffected":
            return "still holds" if proof.verdict == "proved" else "does not reach the change"
        return str(proof.change)

    proofs = {proof.id: proof for proof in report.results}
    named = some([f"{id_} ({standing(id_)})" for id_ in result.proofs], 6)
    if result.id not in report.details.get("uncovered", ()):
        return named
    nothing = "no proof that was run" if named else "no proof"
    return [f"{nothing} covers this change", *named]


def as_findings(report: Report) -> list[Finding]:
    """For a format that marks lines: each that changed, or that --require-proofs objects to."""
    wanting = [r for r in report.instructions if not r.ok and r.verdict == "unknown"]
    return [
        Finding(
            "warning" if result.ok else "doubt",
            result.verdict,
            "instruction",
            f"{result.id} {'may have changed' if result.verdict == 'unknown' else 'changed'}",
            result.location,
            [result],
            [Run(result, example) for example in result.counterexamples],
        )
        for result in (*changed(report), *(wanting if report.old_subject else ()))
    ]


def cautions(report: Report) -> list[str]:
    """What a reader must know before trusting the rest."""
    unseen = (f"Not compared: {what}." for what in some(report.details.get("not_compared", []), 8))
    return [*report.details.get("warnings", ()), *unseen]
