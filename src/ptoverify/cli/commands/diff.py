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
@click.option(
    "--base-generator",
    is_flag=True,
    help="Makes both decoders with OLD's generator, so that no code of NEW is run.",
)
@click.option("--strict", is_flag=True, help="Exits 3 if something could not be run or compared.")
@click.option(
    "--require-proofs",
    is_flag=True,
    help="Exits 3 if an instruction may have changed and no proof covers it.",
)
@click.option(
    "--budget",
    type=click.FloatRange(min=0, max=1e9),
    default=90,
    metavar="SECONDS",
    help="What is not compared this long after the start is unknown [90].",
)
@shared.budget
@shared.seed
@shared.reports
def command(
    old: str,
    new: str | None,
    select: tuple[str, ...],
    base_generator: bool,
    strict: bool,
    require_proofs: bool,
    budget: float,
    **options: Any,
) -> int:
    """Compares two directories, or two git revisions of --spec.

    Without NEW, the spec as it stands on disk. A...B compares B with the merge base of the two.
    Only a newly broken proof exits 1.
    """
    from ptoverify.cli.session import Session
    from ptoverify.cli.settings import settings_from
    from ptoverify.jobs.diff.job import diff, diff_status
    from ptoverify.jobs.diff.revisions import open_revisions

    with TemporaryDirectory(prefix="ptoverify-") as scratch:
        revisions = open_revisions(settings_from(options), old, new, Path(scratch), base_generator)
        session = Session(options, workspace=revisions.new)
        session.terminal.subject(revisions.old.info(), "Against")
        stage = partial(session.terminal.progress, lambda _: False)
        report = diff(revisions, select, budget, stage, require_proofs)
        session.finish_diff(report, replayable=revisions.on_disk)
    return diff_status(report, strict)
