from pathlib import Path
from typing import Any

import click

from ptoverify.cli import options as shared


@click.command("test")
@click.argument("selectors", nargs=-1, required=True, metavar="all | ID_OR_PATH...")
@click.option(
    "--patch",
    type=shared.PATH,
    multiple=True,
    metavar="FILE",
    help="Declarations that replace the specification's own of the same names.",
)
@shared.subject
@shared.budget
@shared.shard
@shared.formats
def command(selectors: tuple[str, ...], patch: tuple[Path, ...], **options: Any) -> int:
    """Runs a specification's PTO-TEST programs.

    A selector is a test id, a clause id, a glob, or the path of tests or of units.
    """
    from ptoverify.cli.session import Session
    from ptoverify.jobs.suite import run_tests

    session = Session(options)
    with session.running("test") as progress:
        results = run_tests(session.workspace, selectors, progress, patch)
    return session.finish(session.workspace.report("test", results), replayable=False)
