import re
from typing import Any

import click

from ptoverify.cli import options as shared

_PLACEHOLDER = "OWNER/ptoverify@main"


@click.command("init")
@click.option(
    "--action",
    default=_PLACEHOLDER,
    metavar="OWNER/REPOSITORY@REF",
    help="Where the workflow finds your copy of ptoverify.",
)
@shared.subject
@shared.proofs
@shared.budget
@shared.json
def command(action: str, **options: Any) -> int:
    """Sets a specification's repository up: settings, a workflow, the proofs and a baseline.

    It proves everything once, for the baseline, and overwrites no file.
    """
    import time

    from ptoverify.cli.outputs import outputs_first
    from ptoverify.cli.settings import settings_from
    from ptoverify.jobs.init.job import BASELINE, WORKFLOW, Setup
    from ptoverify.report.findings import counting
    from ptoverify.report.terminal import Terminal

    if not re.fullmatch(r"[\w.][\w./-]*(@[\w./-]+)?", action, re.ASCII):
        raise click.BadParameter("it must be OWNER/REPOSITORY@REF", param_hint="--action")
    started, terminal, setup = time.monotonic(), Terminal(), Setup(settings_from(options))
    setup.write_files(action)
    with terminal.progress(lambda result: result.verdict == "refuted", "proofs") as progress:
        report = setup.write_baseline(progress)
    results = report.results
    crashed = [result for result in results if result.verdict == "error"]
    with outputs_first(report, options, terminal):
        if results:
            terminal.tally(results, time.monotonic() - started)
        for name in setup.written:
            terminal.line(f"Wrote {setup.root / name}")
        for name in setup.kept:
            terminal.line(f"Kept {setup.root / name}, which was there already")
        if action == _PLACEHOLDER and WORKFLOW in setup.written:
            terminal.line(f"In {WORKFLOW}, put your copy of ptoverify in place of {_PLACEHOLDER}.")
        if waiting := sum(bool(result.details.get("needs_decoder")) for result in results):
            terminal.line(
                f"The baseline leaves out {counting(waiting, 'proof')} for want of the decoder. "
                f"To complete it, run: ptoverify prove all --generate --write-baseline {BASELINE}"
            )
        terminal.reasons(crashed)
    return 4 if crashed else 0
