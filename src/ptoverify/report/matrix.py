"""An audit as a table: CSV, or one HTML file that can be searched."""

from __future__ import annotations

import csv
import io
from collections.abc import Iterable
from importlib.resources import files

from ptoverify.asl.visible import inert_lines
from ptoverify.jobs.audit.records import findings_of, record_of
from ptoverify.report.audit import evidence_in_brief, labels_note, totals
from ptoverify.results import Report, Result
from ptoverify.spec.clauses import STATUSES

_COLUMNS = (
    "id", "status", "layer", "kind", "file", "line", "hash", "text", "reason", "proofs",
    "assumptions", "bounds", "sources", "functions", "tests", "coverage", "reading", "lacks",
    "mutants_killed",
)  # fmt: skip


def as_csv(report: Report) -> str:
    out = io.StringIO()
    writer = csv.DictWriter(out, _COLUMNS)
    writer.writeheader()
    for result in report.results:
        row = _row(result)
        writer.writerow({name: _no_formula(inert_lines(text)) for name, text in row.items()})
    return out.getvalue()


def _no_formula(text: str) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def _joined(items: Iterable[str]) -> str:
    return "; ".join(items)


def _row(result: Result) -> dict[str, str]:
    record = record_of(result)
    places = (proof.location for proof in record.proofs)
    row = {
        "id": result.id,
        "status": result.verdict,
        "layer": record.layer,
        "kind": record.kind,
        "hash": record.hash,
        "text": result.summary,
        "reason": result.reason or "",
        "proofs": _joined(f"{proof.id} ({proof.outcome})" for proof in record.proofs),
        "assumptions": _joined(result.assumptions),
        "bounds": _joined(result.bounds),
        "sources": _joined(f"{place.file}:{place.line}" for place in places if place),
        "functions": _joined(sorted({name for p in record.proofs for name in p.functions})),
        "tests": _joined(f"{test.id} ({test.outcome})" for test in record.tests),
        "mutants_killed": record.mutation.fraction if record.mutation else "",
    }
    if place := result.location:
        row |= {"file": place.file, "line": str(place.line)}
    if entry := record.coverage:
        row |= {"coverage": entry.label, "reading": entry.reading, "lacks": entry.lacks}
    return row


def as_html(report: Report) -> str:
    import jinja2

    environment = jinja2.Environment(
        autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    rows = [(result, record_of(result)) for result in report.results]
    template = (files(__package__) / "matrix.html").read_text(encoding="utf-8")
    page = environment.from_string(template).render(
        subject=report.subject,
        rows=rows,
        statuses=STATUSES,
        layers=sorted({record.layer for _, record in rows} - {""}),
        findings=findings_of(report),
        totals=totals(report),
        note=labels_note(report),
        brief=evidence_in_brief,
    )
    return inert_lines(page)
