import sys
from pathlib import Path
from typing import Any

import click

from ptoverify.cli import options as shared


@click.command("run")
@click.argument("files", nargs=-1, required=True, type=shared.PATH, metavar="FILE...")
@shared.subject
@shared.budget
@shared.json
def command(files: tuple[Path, ...], **options: Any) -> int:
    """Executes `main` and exits with its result, as ASLRef does.

    What the program prints goes to standard output, and all else to standard error.
    """
    from ptoverify.cli.outputs import outputs_first
    from ptoverify.cli.settings import settings_from
    from ptoverify.jobs.programs import Run
    from ptoverify.report.terminal import Terminal
    from ptoverify.results import exit_status

    run = Run(settings_from(options), files, with_spec=options["spec"] is not None)
    terminal = Terminal(stderr=True)
    if run.workspace.subject.kind != "none":
        terminal.subject(run.workspace.info())
    result = run.execute(sys.stdout.write)
    sys.stdout.flush()
    with outputs_first(run.workspace.report("run", [result]), options, terminal):
        terminal.details([result])
    return int(result.details.get("status", exit_status([result])))
