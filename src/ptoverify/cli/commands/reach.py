from typing import Any

import click

from ptoverify.cli import options as shared


@click.command("reach")
@click.argument("selectors", nargs=-1, required=True, metavar="all | FUNCTION_OR_FILE...")
@shared.machine
@shared.subject
@shared.proofs
@shared.budget
@shared.seed
@shared.reports
def command(selectors: tuple[str, ...], **options: Any) -> int:
    """Asks of each place that can fail whether instruction words get there from reset.

    --timeout is the budget of one search, 500 by default. --proofs gives state invariants.
    """
    from ptoverify.cli.session import Session
    from ptoverify.cli.settings import settings_from
    from ptoverify.jobs.reach.job import SEARCH_SECONDS, reach
    from ptoverify.report.programs import show_reach

    session = Session(options, settings_from(options, SEARCH_SECONDS))
    with session.running("reach", shown=lambda _: False) as progress:
        report = reach(session.workspace, selectors, progress)
    return session.finish(report, preface=show_reach)
