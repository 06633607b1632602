from typing import Any

import click

from ptoverify.cli import options as shared


@click.command("explain")
@click.argument("proof", metavar="ID")
@shared.subject
@shared.proofs
@shared.budget
@shared.seed
@shared.json
def command(proof: str, **options: Any) -> int:
    """Says why a proof is not decided, and what to write to get further.

    It exits as `prove ID` would.
    """
    from ptoverify.cli.session import Session
    from ptoverify.jobs.explain import explain
    from ptoverify.report.explanation import show_explanation
    from ptoverify.results import exit_status

    session = Session(options)
    with session.terminal.progress() as progress:
        results = explain(session.workspace, proof, progress)
    with session.writing(session.workspace.report("explain", results)):
        for result in reversed(results):
            show_explanation(session.terminal, result)
    return exit_status(results)
