from functools import partial
from pathlib import Path
from typing import Any

import click

from ptoverify.cli import options as shared


@click.command("check")
@click.argument("selectors", nargs=-1, required=True, metavar="all | FUNCTION_OR_FILE...")
@click.option(
    "--baseline", type=shared.PATH, metavar="FILE", help="Alarms that do not fail the run."
)
@click.option(
    "--write-baseline", type=shared.OUTPUT, metavar="FILE", help="Records today's alarms as known."
)
@click.option("--strict", is_flag=True, help="Exits 3 if a function is undecided.")
@shared.reached
@shared.machine
@shared.subject
@shared.proofs
@shared.budget
@shared.seed
@shared.shard
@shared.reports
def command(
    selectors: tuple[str, ...],
    baseline: Path | None,
    write_baseline: Path | None,
    strict: bool,
    reach: Path | None,
    **options: Any,
) -> int:
    """Looks for run-time errors without a harness.

    --timeout scales the effort that each function gets. --proofs gives state invariants and
    contracts.
    """
    from ptoverify.cli.session import Session
    from ptoverify.cli.settings import settings_from
    from ptoverify.jobs.check import FUNCTION_SECONDS, check
    from ptoverify.jobs.check import baseline as baselines
    from ptoverify.jobs.check.alarms import with_reach
    from ptoverify.jobs.reach.reports import Reached
    from ptoverify.report.alarms import show_check
    from ptoverify.results import exit_status

    known = baselines.read_baseline(baseline) if baseline else set()
    reached = Reached(reach) if reach else None
    session = Session(options, settings_from(options, FUNCTION_SECONDS))
    with session.running("check", shown=lambda _: False) as progress:
        checked = check(session.workspace, selectors, known, strict, progress)
    if reached:
        checked.results = with_reach(checked.results, reached)

    def record(path: Path) -> None:
        is_whole = "all" in selectors and not options["shard"]
        kept = [] if is_whole else baselines.not_cleared(path, checked.cleared)
        baselines.write_baseline(path, [*kept, *checked.alarms])

    if write_baseline:
        for result in checked.results:
            if result.verdict == "alarm":
                result.ok = True
    report = session.workspace.report(
        "check", checked.results, details={"examined": checked.examined}
    )
    with session.writing(report, more=[partial(record, write_baseline)] if write_baseline else []):
        session.terminal.unused_contracts(checked.contracts)
        for result in checked.unproved:
            text = f"The invariant {result.id} is {result.verdict}, so it is not used."
            if result.verdict == "error":
                text += f" {result.reason}"
            session.terminal.line((text, "yellow"))
        for text in baselines.unmatched(known, checked.alarms):
            session.terminal.line((f"{baseline}: {text}", "yellow"))
        show_check(session.terminal, report)
        session.tally(report)
    crashed = [r for r in (*checked.contracts, *checked.unproved) if r.verdict == "error"]
    return exit_status([*report.results, *crashed])
