from typing import Any

import click

from ptoverify.cli import options as shared


@click.command("list")
@click.argument("selectors", nargs=-1, metavar="[SELECTOR]...")
@shared.machine
@shared.subject
@shared.proofs
@shared.json
def command(selectors: tuple[str, ...], **options: Any) -> int:
    """Lists the proofs, and the invariants that `prove` would prove."""
    from ptoverify.cli.session import Session
    from ptoverify.jobs.obligations import described
    from ptoverify.jobs.reach.invariants import described_invariant, selected, with_a_step

    session = Session(options)
    workspace = session.workspace
    proofs, invariants = selected(workspace, selectors or ["all"])
    results = [described(proof, "listed") for proof in proofs]
    results += (described_invariant(i, "listed") for i in with_a_step(workspace, invariants))
    refuted = {proof.id for proof in proofs if proof.header.expect}
    width = max((len(result.id) for result in results), default=0)
    with session.writing(workspace.report("list", results)):
        for result in results:
            notes = list(result.requirements)
            if result.id in refuted:
                notes.append("expected to be refuted")
            if result.details.get("invariant"):
                notes.append("invariant")
            note = f"  ({', '.join(notes)})" if notes else ""
            name = f"{result.id:<{width}}  "
            session.terminal.line((name, "bold"), result.summary, (note, "dim"))
    return 0
