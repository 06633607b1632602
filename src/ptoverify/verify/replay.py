"""`replay`: stored counterexamples, executed against today's specification without the solver."""

from __future__ import annotations

from collections.abc import Callable

from ptoverify.asl.errors import InputError, LimitError
from ptoverify.solve.workers import run_tasks
from ptoverify.spec.subject import nearest
from ptoverify.verify.harness import Harness
from ptoverify.verify.prove import as_expected, described, resolve
from ptoverify.verify.results import Report, Result
from ptoverify.verify.runs import MisfitError, Runner
from ptoverify.verify.workspace import Progress, Workspace, quiet, unfinished


def replay(
    workspace: Workspace, report: Report, only: str | None = None, progress: Progress = quiet
) -> list[Result]:
    """`refuted` where a stored run still fails, `passed` where none does."""
    stored = [result for result in report.results if result.counterexamples]
    chosen = [result for result in stored if only in (None, result.id)]
    if not chosen:
        which = f" for `{only}`{nearest(only, (result.id for result in stored))}" if only else ""
        raise InputError(f"the report has no counterexample{which}")
    catalogue = workspace.catalogue
    proofs = {proof.id: proof for proof in (*catalogue.others, *catalogue.default)}

    def work(old: Result, _: Callable[[Result], None]) -> Result:
        if old.id not in proofs:
            return Result(
                id=old.id,
                verdict="stale",
                ok=False,
                reason="there is no such proof; is --proofs missing?",
            )
        harness = resolve(workspace, proofs[old.id])
        return _replay(harness, old) if isinstance(harness, Harness) else harness

    results = {}
    for finished in run_tasks(chosen, work, workspace.settings.jobs, workspace.settings.timeout):
        result = results[finished.task.id] = finished.value or unfinished(
            finished.task.id, finished
        )
        result.seconds = round(finished.seconds, 3)
        progress(result, len(chosen))
    return [results[result.id] for result in chosen]


def _replay(harness: Harness, old: Result) -> Result:
    runner = Runner(harness.function, harness.plan.lemmas)
    failing, discarded = {}, False
    for stored in old.counterexamples:
        try:
            run = runner.run(stored)
        except MisfitError as error:
            return described(harness.proof, "stale", f"the stored run no longer fits: {error}")
        except LimitError as error:
            return described(harness.proof, "unknown", str(error))
        discarded |= run.discarded
        if run.place and run.place not in failing:
            failing[run.place] = runner.counterexample(run, stored.supplied)
    if not failing:
        how = (
            "an assumption now rules the stored run out"
            if discarded
            else "the stored run no longer fails"
        )
        return described(harness.proof, "passed", how)
    result = described(harness.proof, "refuted")
    result.counterexamples = list(failing.values())
    result.ok = as_expected(harness.proof, result.counterexamples)
    return result
