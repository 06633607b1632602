"""An audit on a terminal."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from ptoverify.jobs.audit.records import ClauseRecord, findings_of, record_of
from ptoverify.report.findings import counting
from ptoverify.report.terminal import Terminal
from ptoverify.results import Location, Report, Result
from ptoverify.spec.clauses import STATUSES

_STYLES = {"proved": "green", "partial": "cyan", "tested": "yellow", "refuted": "bold red"}


def show_clauses(terminal: Terminal, report: Report, in_full: bool) -> None:
    width = min(max((len(result.id) for result in report.results), default=0), 48)
    terminal.line()
    for result in report.results:
        record = record_of(result)
        status = (f"{result.verdict:<10}", _STYLES.get(result.verdict, "dim"))
        rest = f"  {record.layer:<13}{evidence_in_brief(record)}".rstrip()
        terminal.line(status, (f"{result.id:<{width}}", "bold" if in_full else ""), rest)
        if in_full:
            _show_in_full(terminal, result, record)


def evidence_in_brief(record: ClauseRecord) -> str:
    proofs = Counter(proof.outcome for proof in record.proofs)
    tests = Counter(test.outcome for test in record.tests)
    parts = [
        f"{noun}: " + ", ".join(f"{count} {outcome}" for outcome, count in counts.items())
        for noun, counts in (("proofs", proofs), ("tests", tests))
        if counts
    ]
    if any(proof.bounds for proof in record.proofs if proof.verdict == "proved"):
        parts.append("bounded")
    if record.mutation:
        parts.append(f"mutants killed: {record.mutation.fraction}")
    parts += [f"{mnemonic} never retires" for mnemonic in record.never_retires]
    if record.coverage:
        parts.append(record.coverage.label)
    return "; ".join(parts)


def _show_in_full(terminal: Terminal, result: Result, record: ClauseRecord) -> None:
    def field(name: str, lines: Sequence[str | None], indent: int = 2) -> None:
        terminal.field(name, filter(None, lines), indent)

    field("text", record.text.splitlines())
    field("at", [_place(result.location)])
    field("hash", [record.hash])
    field("because", [result.reason])
    if entry := record.coverage:
        field("coverage", [f"claimed {entry.status} at {entry.file}:{entry.line}, {entry.label}"])
        for must in entry.musts:
            field("must", [must.text, "  by " + (", ".join(must.proofs) or "no proof")])
        field("reading", [entry.reading])
        field("lacks", [entry.lacks])
    field("mutants", [str(record.mutation or "")])
    for proof in record.proofs:
        field("proof", [f"{proof.id}: {proof.outcome}", proof.summary, proof.reason])
        field("source", [_place(proof.location)], indent=12)
        field("assumes", proof.assumptions, indent=12)
        field("bounds", proof.bounds, indent=12)
    field("reaches", [", ".join(sorted({name for p in record.proofs for name in p.functions}))])
    field("tests", [f"{test.id}: {test.outcome}" for test in record.tests])
    terminal.line()


def _place(place: Location | None) -> str | None:
    return f"{place.file}:{place.line}" if place else None


def show_summary(terminal: Terminal, report: Report, check: bool) -> None:
    if findings := findings_of(report):
        terminal.line()
    for finding in findings:
        label = ("problem: ", "bold red") if finding.fails else ("note: ", "yellow")
        terminal.line(label, f"{finding.file}:{finding.line}: {finding.message}")
    terminal.line()
    if check and not report.details["coverage_files"]:
        terminal.line(("note: ", "yellow"), "there is no coverage.toml, so no status can fall")
    proved = (record_of(result) for result in report.results if result.verdict == "proved")
    if count := sum(bool(record.never_retires) for record in proved):
        terminal.line(
            f"Proved of an instruction that no program can retire: {count} of the clauses."
        )
    if note := labels_note(report):
        terminal.line(note)
    if report.instructions:
        terminal.line(f"Instructions: {_by_status(report.instructions)}")
    terminal.line((totals(report), "bold"))


def totals(report: Report) -> str:
    clauses = counting(len(report.results), "clause")
    return f"{clauses}: {_by_status(report.results)}" if report.results else clauses


def _by_status(results: Sequence[Result]) -> str:
    counts = Counter(result.verdict for result in results)
    return ", ".join(f"{counts[status]} {status}" for status in STATUSES if counts[status])


def labels_note(report: Report) -> str:
    entries = (record_of(result).coverage for result in report.results)
    counts = Counter(entry.label for entry in entries if entry)
    if not counts:
        return ""
    parts = ", ".join(f"{count} {label}" for label, count in counts.items())
    return f"Whether proofs cover a clause is a judgement. Coverage entries: {parts}."
