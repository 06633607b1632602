from typing import Any

import click

from ptoverify.cli import options as shared


@click.command("crosscheck")
@click.argument("selectors", nargs=-1, metavar="[all | SELECTOR...]")
@shared.subject
@click.option(
    "--examples",
    type=click.IntRange(min=1),
    default=100,
    metavar="N",
    help="Inputs to draw from each strategy [100].",
)
@shared.budget
@shared.seed
@shared.shard
@shared.formats
def command(selectors: tuple[str, ...], examples: int, **options: Any) -> int:
    """Compares the Python models, the executed ASL and its encoding, and runs CrossHair.

    A selector is a system, a function, a contract or a glob. With --spec, the models are compared
    with that specification.
    """
    from ptoverify.cli.session import Session
    from ptoverify.jobs.crosscheck.job import crosscheck
    from ptoverify.report.crosscheck import show_extent

    session = Session(options)
    with session.terminal.progress() as progress:
        results = crosscheck(session.workspace, selectors or ["all"], examples, progress)
    report = session.workspace.report("crosscheck", results)
    return session.finish(report, replayable=False, preface=show_extent)
