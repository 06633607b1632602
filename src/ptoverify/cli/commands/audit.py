from functools import partial
from pathlib import Path
from typing import Any

import click

from ptoverify.cli import options as shared
from ptoverify.spec.clauses import LAYERS, STATUSES


@click.command("audit")
@click.argument("clauses", nargs=-1, metavar="[CLAUSE...]")
@shared.subject
@shared.proofs
@click.option("--layer", type=click.Choice(LAYERS), multiple=True, help="Only this layer.")
@click.option("--status", type=click.Choice(STATUSES), multiple=True, help="Only this status.")
@click.option(
    "--check", is_flag=True, help="Fails if a covered clause is reworded, removed or has fallen."
)
@click.option("--run-tests", is_flag=True, help="Also runs the tests that cite the clauses.")
@click.option("--mutants", type=shared.PATH, metavar="FILE", help="Scores from `mutate --json`.")
@click.option(
    "--evidence", type=shared.PATH, metavar="DIR", help="Writes hashes and queries for `recheck`."
)
@shared.reached
@shared.budget
@shared.seed
@shared.json
@shared.summaries
@click.option(
    "--csv", "table", type=shared.OUTPUT, metavar="FILE", help="Writes the matrix as CSV."
)
@click.option(
    "--html", "matrix", type=shared.OUTPUT, metavar="FILE", help="Writes a searchable matrix."
)
def command(
    clauses: tuple[str, ...],
    check: bool,
    evidence: Path | None,
    table: Path | None,
    matrix: Path | None,
    **options: Any,
) -> int:
    """Gives each NDF clause a status, and shows the evidence for it.

    A CLAUSE is an id or a glob. Clauses that are named are shown in full.
    """
    from ptoverify.cli.outputs import Writer
    from ptoverify.cli.session import Session
    from ptoverify.jobs.audit.evidence import replaceable, write_evidence
    from ptoverify.jobs.audit.job import Request, audit
    from ptoverify.report.audit import show_clauses, show_summary
    from ptoverify.report.matrix import as_csv, as_html
    from ptoverify.spec.files import save

    session = Session(options)
    workspace, terminal = session.workspace, session.terminal
    if evidence:
        replaceable(evidence)
    request = Request(
        patterns=() if "all" in clauses else clauses,
        layers=options["layer"],
        statuses=options["status"],
        check=check,
        run_tests=options["run_tests"],
        evidence=evidence is not None,
        mutants=options["mutants"],
        reach=options["reach"],
    )
    with terminal.progress(lambda result: not result.ok) as progress:
        done = audit(workspace, request, progress)

    def write_sealed(folder: Path) -> list[str]:
        seal = write_evidence(folder, workspace, done.report, done.proofs, done.sources)
        return [f"The evidence in {folder} has the fingerprint {seal}"]

    more: list[Writer] = [partial(write_sealed, evidence)] if evidence else []
    for path, render in ((table, as_csv), (matrix, as_html)):
        if path:
            more.append(partial(save, path, render(done.report)))
    with session.writing(done.report, more=more):
        terminal.details([proof for proof in done.proofs if not proof.ok])
        show_clauses(terminal, done.report, in_full=bool(request.patterns))
        show_summary(terminal, done.report, check)
    return done.exit_status
