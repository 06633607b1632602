from typing import Any

import click

from ptoverify.cli import options as shared

_SECONDS = 40.0


@click.command("mutate")
@click.argument("selectors", nargs=-1, metavar="[all | SELECTOR...]")
@click.option(
    "--sample", type=click.IntRange(min=1), metavar="N", help="Try N edits, drawn by the seed."
)
@click.option("--below", metavar="FUNCTION", help="Edits only the code that this function reaches.")
@shared.subject
@shared.proofs
@shared.budget
@shared.seed
@shared.shard
@shared.formats
def command(
    selectors: tuple[str, ...], sample: int | None, below: str | None, **options: Any
) -> int:
    """Edits the functions that proofs reach, and shows the edits that no proof notices.

    The selectors choose proofs, as in `prove`. --timeout is the budget of one mutant [40].
    """
    from ptoverify.cli.session import Session
    from ptoverify.jobs.mutate.job import NO_MUTANT, mutate
    from ptoverify.jobs.prove import prove
    from ptoverify.report.mutants import show_mutants
    from ptoverify.results import exit_status

    session = Session({**options, "timeout": None})
    workspace, terminal = session.workspace, session.terminal
    proofs = workspace.catalogue.select(selectors or ["all"])
    entry = workspace.subject.program.function(below) if below else None
    terminal.line("Proving the specification as it stands")
    with session.running("prove", lambda result: not result.ok) as progress:
        baseline = prove(workspace, proofs, progress)
    if exit_status(baseline):
        terminal.line("No mutant was tried, since the proofs must pass without one.")
        return session.finish(workspace.report("prove", baseline))
    terminal.line("Trying the mutants")
    with session.running(
        "mutate", lambda r: not r.ok, lambda r: r.verdict != NO_MUTANT
    ) as progress:
        seconds = options["timeout"] or _SECONDS
        results = mutate(workspace, proofs, baseline, seconds, progress, sample, entry)
    report = workspace.report("mutate", results)
    with session.writing(report):
        show_mutants(terminal, results)
        session.tally(report)
    return exit_status(results)
