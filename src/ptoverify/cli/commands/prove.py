from functools import partial
from pathlib import Path
from typing import Any

import click

from ptoverify.cli import options as shared


@click.command("prove")
@click.argument("selectors", nargs=-1, required=True, metavar="all | SELECTOR...")
@click.option(
    "--baseline", type=shared.PATH, metavar="FILE", help="Failures that do not fail the run."
)
@click.option(
    "--write-baseline",
    type=shared.OUTPUT,
    metavar="FILE",
    help="Records today's failures as known.",
)
@shared.reached
@shared.machine
@shared.subject
@shared.proofs
@shared.budget
@shared.seed
@shared.shard
@shared.reports
def command(
    selectors: tuple[str, ...],
    baseline: Path | None,
    write_baseline: Path | None,
    reach: Path | None,
    **options: Any,
) -> int:
    """Proves contracts for every input.

    A selector is a suite, the id of a proof or an invariant, a glob or a clause id.
    """
    from ptoverify.cli.session import Session
    from ptoverify.jobs import baseline as baselines
    from ptoverify.jobs.prove import prove
    from ptoverify.jobs.reach.invariants import note_discharged, prove_invariants, selected
    from ptoverify.jobs.reach.reports import Reached
    from ptoverify.report.terminal import Terminal
    from ptoverify.stored import has_content

    reached = Reached(reach) if reach else None
    known = baselines.read_baseline(baseline) if baseline else set()
    earlier = set()
    if write_baseline and has_content(write_baseline):
        earlier = baselines.read_baseline(write_baseline)
    session = Session(options)
    chosen, invariants = selected(session.workspace, selectors)
    proofs = session.workspace.share(chosen, lambda proof: proof.id)
    with session.running("prove") as progress:
        results = prove(session.workspace, proofs, progress)
    # The invariants lean on one another, so the first shard has them all.
    shard = session.workspace.settings.shard
    if invariants and (shard is None or shard[0] == 1):
        with session.interruptible("prove", results), session.terminal.progress() as progress:
            results += prove_invariants(session.workspace, invariants, progress)
        note_discharged(session.workspace, proofs, results)
    if reached:
        reached.annotate(results)
    report = session.workspace.report("prove", results)
    if not baseline and not write_baseline:
        return session.finish(report)
    today, more = baselines.Baseline(session.workspace, results), []
    if write_baseline:
        known = today.updated(earlier)
        more.append(partial(baselines.write_baseline, write_baseline, known))
    today.accept(known)
    report.details["notes"] = [
        f"No longer fails, and can leave the baseline: {entry}" for entry in today.unused(known)
    ]
    return session.finish(report, more=more, preface=Terminal.notes)
