from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from ptoverify.cli import options as shared


@click.command("replay")
@click.argument("report", type=shared.PATH, metavar="REPORT.json")
@click.argument("only", required=False, metavar="[ID]")
@shared.machine
@shared.subject
@shared.proofs
@shared.budget
@shared.reports
def command(report: Path, only: str | None, **options: Any) -> int:
    """Executes stored counterexamples against today's spec, without the solver.

    The spec, proofs and configs that the report names apply where no others are given.
    """
    from ptoverify.cli.session import Session
    from ptoverify.cli.settings import settings_from
    from ptoverify.jobs.replay import replay
    from ptoverify.results import read_report
    from ptoverify.spec.subject import enclosing_checkout

    stored, settings = read_report(report), settings_from(options)
    old = stored.subject
    spec = settings.spec or enclosing_checkout() or (Path(old.path) if old.path else None)
    proofs = settings.proofs or [Path(path) for path in old.proofs]
    session = Session(
        options,
        replace(settings, spec=spec, proofs=proofs, config={**old.config, **settings.config}),
    )
    with session.terminal.progress() as progress:
        results = replay(session.workspace, stored, only, progress)
    return session.finish(session.workspace.report("replay", results), replayable=False)
