from pathlib import Path
from typing import Any

import click

from ptoverify.cli import options as shared


@click.command("merge")
@click.argument("shards", nargs=-1, required=True, type=shared.PATH, metavar="SHARD.json...")
@shared.formats
def command(shards: tuple[Path, ...], **options: Any) -> int:
    """Joins the JSON files of a sharded run, and exits as the whole run would."""
    from ptoverify.cli.outputs import write_outputs
    from ptoverify.jobs.merge import merge
    from ptoverify.report.alarms import show_check
    from ptoverify.report.terminal import Terminal
    from ptoverify.results import exit_status

    report, terminal = merge(shards), Terminal()
    terminal.subject(report.subject)
    if report.command == "check":
        show_check(terminal, report)
    else:
        terminal.details(report.results)
    terminal.tally(report.results, sum(result.seconds for result in report.results))
    write_outputs(report, options, terminal)
    return exit_status(report.results)
