"""`replay`: stored counterexamples, executed against today's specification without the solver."""

from __future__ import annotations

from collections.abc import Callable

from msgspec.structs import replace

from ptoverify.asl.declarations import Function
from ptoverify.asl.errors import AslError, InputError, LimitError
from ptoverify.asl.program import Program
from ptoverify.engine.harness import Harness
from ptoverify.engine.runs import MisfitError, Runner
from ptoverify.execute import notation
from ptoverify.jobs.check.alarms import records_of
from ptoverify.jobs.check.functions import id_of
from ptoverify.jobs.exhibits.entries import proofs_by_id
from ptoverify.jobs.obligations import described, resolve
from ptoverify.jobs.prove import as_expected
from ptoverify.jobs.reach.examples import program_example, program_in, step_example
from ptoverify.jobs.reach.invariants import all_invariants
from ptoverify.jobs.reach.machines import applicable, named_machine
from ptoverify.jobs.workspace import Progress, Workspace, quiet, unfinished
from ptoverify.results import Counterexample, Report, Result
from ptoverify.spec.subject import nearest
from ptoverify.tasks.scheduler import run_tasks

_MENDED = "the stored run no longer fails"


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
    proofs = proofs_by_id(workspace)

    def work(old: Result, _: Callable[[Result], None]) -> Result:
        if old.counterexamples[0].step:
            return _replay_machine(workspace, old)
        if report.command == "check":
            return _replay_alarm(catalogue.program, old)
        if old.id not in proofs:
            return _stale(old, "there is no such proof; is --proofs missing?")
        harness = resolve(workspace, proofs[old.id])
        return _replay(harness, old) if isinstance(harness, Harness) else harness

    results = {}
    for finished in run_tasks(chosen, work, workspace.settings.jobs, workspace.settings.timeout):
        result = finished.value or unfinished(finished.task.id, finished)
        results[finished.task.id] = result
        result.seconds = round(finished.seconds, 3)
        progress(result, len(chosen))
    return [results[result.id] for result in chosen]


def _replay(harness: Harness, old: Result) -> Result:
    runner = harness.runner()
    result = _rerun(described(harness.proof, "passed"), [(runner, c) for c in old.counterexamples])
    result.ok |= as_expected(harness.proof, result.counterexamples)
    return result


def _replay_alarm(program: Program, old: Result) -> Result:
    """An alarm's run starts at the function at the bottom of its stack."""
    runs, records = [], records_of(old)
    for number, example in enumerate(old.counterexamples):
        name = example.stack[0].function if example.stack else old.id
        entry = _entry(program, name, records[number].entry if records else name, example)
        if entry is None:
            return _stale(old, f"no `{name}` takes the stored inputs")
        runs.append((Runner(entry), example))
    return _rerun(Result(id=old.id, verdict="passed", ok=True), runs)


def _entry(program: Program, name: str, id_: str, example: Counterexample) -> Function | None:
    """The overload that has this id in `check`, or else the first that takes the run's inputs.

    The inputs alone cannot tell: a run leaves out those that have their base values.
    """
    given = {*map(notation.root, example.inputs)}
    overloads = [function for layer in program.layers() for function in layer.functions(name)]
    fitting = [f for f in overloads if given <= {formal.name for formal in f.signature.inputs}]
    return min(fitting, key=lambda function: id_of(function) != id_, default=None)


def _stale(old: Result, reason: str) -> Result:
    return Result(id=old.id, verdict="stale", ok=False, reason=reason)


def _replay_machine(workspace: Workspace, old: Result) -> Result:
    """A program from reset, or the one step that broke an invariant."""
    stored, settings = old.counterexamples[0], workspace.settings
    passed = Result(id=old.id, verdict="passed", ok=True, reason=_MENDED)
    invariants = all_invariants(workspace) if stored.failure.kind == "invariant" else []
    claims = [i.function for i in applicable([i for i in invariants if i.header.id == old.id])]
    if stored.failure.kind == "invariant" and not claims:
        return _stale(old, "there is no such invariant; is --proofs missing?")
    try:
        step = settings.step or stored.step or ""
        system = named_machine(workspace, settings.reset or stored.reset, step)
        if stored.program is None and claims:
            example = step_example(system, stored, claims[0])
        else:
            example = program_example(system, program_in(system, stored), claims)
    except LimitError as error:
        return replace(passed, verdict="unknown", ok=False, reason=str(error))
    except AslError:
        raise
    except InputError as error:
        return _stale(old, f"the stored run no longer fits: {error}")
    if example is None:
        return passed
    # A step from some state shows only that the invariant is not inductive.
    verdict = "unknown" if example.program is None else "refuted"
    return Result(id=old.id, verdict=verdict, ok=False, counterexamples=[example])


def _rerun(passed: Result, runs: list[tuple[Runner, Counterexample]]) -> Result:
    failing, discarded = {}, False
    for runner, stored in runs:
        try:
            run = runner.run(stored)
        except MisfitError as error:
            return replace(
                passed, verdict="stale", ok=False, reason=f"the stored run no longer fits: {error}"
            )
        except LimitError as error:
            return replace(passed, verdict="unknown", ok=False, reason=str(error))
        discarded |= run.discarded
        if run.place and run.place not in failing:
            failing[run.place] = runner.counterexample(run, stored.supplied)
    if failing:
        return replace(passed, verdict="refuted", ok=False, counterexamples=list(failing.values()))
    if discarded:
        return replace(passed, reason="an assumption now rules the stored run out")
    return replace(passed, reason=_MENDED)
