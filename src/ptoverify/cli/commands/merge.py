from pathlib import Path
from typing import Any

import click

from ptoverify.cli import options as shared


@click.command("merge")
@click.argument("shards", nargs=-1, required=True, type=shared.PATH, metavar="SHARD.json...")
@shared.verbose
@shared.formats
def command(shards: tuple[Path, ...], **options: Any) -> int:
    """Joins the JSON files of a sharded run, and exits as the whole run would."""
    from ptoverify.cli.outputs import outputs_first
    from ptoverify.jobs.merge import merge
    from ptoverify.report.alarms import show_check
    from ptoverify.report.terminal import Terminal
    from ptoverify.results import exit_status

    report, terminal = merge(shards), Terminal(verbose=options["verbose"])
    with outputs_first(report, options, terminal):
        terminal.subject(report.subject)
        if report.command == "check":
            show_check(terminal, report)
        else:
            terminal.details(report.results)
        terminal.tally(report.results, sum(result.seconds for result in report.results))
    return exit_status(report.results)
