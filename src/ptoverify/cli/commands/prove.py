from typing import Any

import click

from ptoverify.cli import options as shared


@click.command("prove")
@click.argument("selectors", nargs=-1, required=True, metavar="all | SELECTOR...")
@shared.subject
@shared.proofs
@shared.budget
@shared.seed
@shared.shard
@shared.reports
def command(selectors: tuple[str, ...], **options: Any) -> int:
    """Proves contracts for every input.

    A selector is a suite, a proof id, a glob or a clause id.
    """
    from ptoverify.cli.session import Session
    from ptoverify.jobs.prove import prove

    session = Session(options)
    chosen = session.workspace.catalogue.select(selectors)
    proofs = session.workspace.share(chosen, lambda proof: proof.id)
    with session.running("prove") as progress:
        results = prove(session.workspace, proofs, progress)
    return session.finish(session.workspace.report("prove", results))
