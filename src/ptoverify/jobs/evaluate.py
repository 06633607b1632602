"""`eval`: one expression, from the specification's initial state."""

from __future__ import annotations

from collections.abc import Callable

from ptoverify.asl.errors import UndefinedError
from ptoverify.asl.source import Source
from ptoverify.engine.runs import account
from ptoverify.execute import notation
from ptoverify.execute.machine import Failure, Machine
from ptoverify.jobs.workspace import Workspace, unfinished
from ptoverify.results import Counterexample, Result
from ptoverify.spec.files import asl_files
from ptoverify.tasks.scheduler import run_tasks


def evaluate(workspace: Workspace, text: str) -> Result:
    """`passed` with the value in `details["value"]`, or `failed` with the dynamic error."""
    subject, settings = workspace.subject, workspace.settings
    program = subject.layer(
        [Source.read(f) for path in settings.proofs for f in asl_files(path)], proofs=True
    )
    subject.check_config(program)

    def work(_: str, __: Callable[[Result], None]) -> Result:
        machine, printed = Machine(late_limits=True), list[str]()
        machine.output = printed.append
        try:
            expression, span = program.expression(text)
            machine.start(program)
            value = notation.brief(machine.evaluate(expression, span), expression.type, None)
        except UndefinedError as error:
            if (reason := subject.needs_decoder(error)) is None:
                raise
            return Result(id=text, verdict="unknown", ok=False, reason=reason)
        except Failure as failure:
            where, stack = account(failure)
            return Result(
                id=text,
                verdict="failed",
                ok=False,
                counterexamples=[Counterexample(failure=where, stack=stack)],
                details={"output": "".join(printed)},
            )
        return Result(
            id=text, verdict="passed", ok=True, details={"value": value, "output": "".join(printed)}
        )

    (finished,) = run_tasks([text], work, 1, settings.timeout)
    return finished.value or unfinished(text, finished)
