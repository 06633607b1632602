from typing import Any

import click

from ptoverify.cli import options as shared


@click.command("list")
@click.argument("selectors", nargs=-1, metavar="[SELECTOR]...")
@shared.subject
@shared.proofs
@shared.json
def command(selectors: tuple[str, ...], **options: Any) -> int:
    """Lists the proofs."""
    from ptoverify.cli.session import Session
    from ptoverify.jobs.obligations import described

    session = Session(options)
    proofs = session.workspace.catalogue.select(selectors or ["all"])
    width = max(len(proof.id) for proof in proofs)
    for proof in proofs:
        notes = [
            *proof.header.requirements,
            *["expected to be refuted"] * bool(proof.header.expect),
        ]
        note = f"  ({', '.join(notes)})" * bool(notes)
        session.terminal.line(
            (f"{proof.id:<{width}}  ", "bold"), proof.header.summary, (note, "dim")
        )
    session.write(
        session.workspace.report("list", [described(proof, "listed") for proof in proofs])
    )
    return 0
