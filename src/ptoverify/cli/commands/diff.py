from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import click

from ptoverify.cli import options as shared


@click.command("diff")
@click.argument("old")
@click.argument("new", required=False)
@shared.subject
@shared.proofs
@click.option(
    "--select", multiple=True, metavar="SELECTOR", help="Considers only these proofs [all]."
)
@click.option("--strict", is_flag=True, help="Exits 3 if a proof is not run for want of a decoder.")
@click.option(
    "--budget",
    type=click.FloatRange(min=0, max=1e9),
    default=90,
    metavar="SECONDS",
    help="Functions that are not decided this long after the start are unknown [90].",
)
@shared.budget
@shared.seed
@shared.reports
def command(
    old: str, new: str | None, select: tuple[str, ...], strict: bool, budget: float, **options: Any
) -> int:
    """Compares two directories, or two git revisions of --spec.

    Without NEW, the spec as it stands on disk. Only a newly broken proof exits 1.
    """
    from ptoverify.cli.session import Session
    from ptoverify.cli.settings import settings_from
    from ptoverify.jobs.diff.job import diff, diff_status
    from ptoverify.jobs.diff.revisions import open_revisions

    with TemporaryDirectory(prefix="ptoverify-") as scratch:
        before, after, on_disk = open_revisions(settings_from(options), old, new, Path(scratch))
        session = Session(options, workspace=after)
        session.terminal.subject(before.info(), "Against")
        stage = partial(session.terminal.progress, lambda _: False)
        report = diff(before, after, select, budget, stage)
        session.finish_diff(report, replayable=on_disk)
    return diff_status(report, strict)
