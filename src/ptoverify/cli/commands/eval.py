from typing import Any

import click

from ptoverify.cli import options as shared


@click.command("eval", context_settings={"ignore_unknown_options": True})
@click.argument("expression", metavar="EXPR")
@shared.subject
@shared.proofs
@shared.budget
@shared.json
def command(expression: str, **options: Any) -> int:
    """Evaluates an ASL expression in the spec's initial state.

    The value goes to standard output, and all else to standard error.
    """
    from ptoverify.cli.session import Session
    from ptoverify.jobs.evaluate import evaluate
    from ptoverify.report.terminal import Terminal
    from ptoverify.results import exit_status

    session = Session(options, stderr=True)
    result = evaluate(session.workspace, expression)
    with session.writing(session.workspace.report("eval", [result])):
        out = Terminal()
        for line in result.details.get("output", "").splitlines():
            out.line(line)
        if result.ok:
            out.line(result.details["value"])
        session.terminal.details([result])
    return exit_status([result])
