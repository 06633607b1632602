from pathlib import Path
from typing import Any

import click

from ptoverify.cli import options as shared


@click.command("trace")
@click.argument("file", type=shared.PATH, metavar="FILE")
@shared.machine
@shared.subject
@shared.proofs
@shared.budget
@shared.json
def command(file: Path, **options: Any) -> int:
    """Runs the words in a file from reset, and says why a word was rejected.

    The file has one word in hexadecimal on each line.
    """
    from ptoverify.cli.session import Session
    from ptoverify.jobs.reach.trace import trace
    from ptoverify.report.programs import show_trace
    from ptoverify.results import exit_status

    session = Session(options)
    report = session.workspace.report("trace", trace(session.workspace, file))
    with session.writing(report):
        show_trace(session.terminal, report)
        session.tally(report)
    return exit_status(report.results)
