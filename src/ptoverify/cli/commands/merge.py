from pathlib import Path
from typing import Any

import click

from ptoverify.cli import options as shared


@click.command("merge")
@click.argument("shards", nargs=-1, required=True, type=shared.PATH, metavar="SHARD.json...")
@shared.json
def command(shards: tuple[Path, ...], **options: Any) -> int:
    """Joins the JSON files of a sharded run, and exits as the whole run would."""
    from ptoverify.report.alarms import show_check
    from ptoverify.report.terminal import Terminal
    from ptoverify.spec.files import save
    from ptoverify.verify.merge import merge
    from ptoverify.verify.results import exit_status

    report, terminal = merge(shards), Terminal()
    terminal.subject(report.subject)
    if report.command == "check":
        show_check(terminal, report)
    else:
        terminal.details(report.results)
    terminal.tally(report.results, sum(result.seconds for result in report.results))
    if options["json"]:
        save(options["json"], report.to_json())
    return exit_status(report.results)
