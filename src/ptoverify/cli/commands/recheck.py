from pathlib import Path
from typing import Any

import click

from ptoverify.cli import options as shared


@click.command("recheck")
@click.argument("folder", type=shared.PATH, metavar="DIR")
@click.option("--spec", type=shared.PATH, help="Also checks that this is the spec that was proved.")
@click.option("--fingerprint", metavar="HASH", help="The one that `audit --evidence` printed.")
@shared.budget
@shared.json
@shared.summaries
def command(folder: Path, **options: Any) -> int:
    """Verifies the hashes of `audit --evidence`, and solves its queries again with cvc5.

    --timeout is the budget of one query.
    """
    import time

    from ptoverify.cli.outputs import outputs_first
    from ptoverify.cli.settings import settings_from
    from ptoverify.jobs.audit.recheck import Recheck
    from ptoverify.report.terminal import Terminal
    from ptoverify.results import exit_status

    started, terminal = time.monotonic(), Terminal()
    job = Recheck(folder, options["spec"], options["fingerprint"])
    terminal.subject(job.subject)
    terminal.line(f"The evidence in {folder} has the fingerprint {job.fingerprint}")
    with terminal.progress(lambda result: not result.ok) as progress:
        report = job.run(settings_from(options), progress)
    with outputs_first(report, options, terminal):
        terminal.details(report.results)
        terminal.line()
        terminal.notes(report)
        terminal.tally(report.results, time.monotonic() - started)
    if not report.results:
        terminal.line("Nothing is confirmed, since the evidence holds no query.")
        return 3
    return exit_status(report.results)
