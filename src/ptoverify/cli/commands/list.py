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
    report = session.workspace.report("list", [described(proof, "listed") for proof in proofs])
    with session.writing(report):
        for proof in proofs:
            notes = list(proof.header.requirements)
            if proof.header.expect:
                notes.append("expected to be refuted")
            note = f"  ({', '.join(notes)})" if notes else ""
            name = f"{proof.id:<{width}}  "
            session.terminal.line((name, "bold"), proof.header.summary, (note, "dim"))
    return 0
