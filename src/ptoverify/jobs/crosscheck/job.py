"""Every function and contract of the chosen systems, in workers."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from fnmatch import fnmatchcase
from functools import partial
from typing import NamedTuple

from ptoverify.asl.declarations import Function, reach
from ptoverify.asl.errors import InputError, LimitError, UndefinedError
from ptoverify.engine.models import System, systems
from ptoverify.jobs.crosscheck.calls import Caller, DifferenceError
from ptoverify.jobs.crosscheck.contracts import check_contract
from ptoverify.jobs.crosscheck.inputs import try_inputs
from ptoverify.jobs.workspace import Progress, Workspace, quiet, unfinished
from ptoverify.results import Result, location
from ptoverify.spec.subject import nearest
from ptoverify.tasks.scheduler import run_tasks

_CONTRACT_SECONDS = 2.0


class _Check(NamedTuple):
    """`run` may hand in a result early, which stands if the time runs out."""

    id: str
    run: Callable[[Callable[[Result], None]], Result]


def crosscheck(
    workspace: Workspace, selectors: Sequence[str], examples: int, progress: Progress = quiet
) -> list[Result]:
    """A selector is `all`, a system, an id or a glob."""
    workspace.subject.check_config()
    settings, checks = workspace.settings, list(_checks(workspace, examples))
    if not checks:
        raise InputError(f"{workspace.subject.name} has no function that a Python model knows")
    chosen = set()
    for selector in selectors:
        patterns = ("*",) if selector == "all" else (selector, f"{selector}.*", f"*.{selector}")
        if not (ids := {c.id for c in checks if any(fnmatchcase(c.id, p) for p in patterns)}):
            names = {name for check in checks for name in (check.id, *check.id.split("."))}
            raise InputError(f"nothing matches `{selector}`{nearest(selector, names)}")
        chosen |= ids
    checks = workspace.share([check for check in checks if check.id in chosen], lambda c: c.id)
    results = {}
    for finished in run_tasks(checks, _run, settings.jobs, settings.timeout):
        result = finished.value or unfinished(finished.task.id, finished)
        result.seconds = round(finished.seconds, 3)
        results[result.id] = result
        progress(result, len(checks))
    return [results[check.id] for check in checks]


def _run(check: _Check, interim: Callable[[Result], None]) -> Result:
    return check.run(interim)


def _checks(workspace: Workspace, examples: int) -> Iterator[_Check]:
    """A system takes part if the subject has any of its functions. Contracts need no subject."""
    program, bundled = workspace.subject.program, workspace.subject.kind == "bundled"
    present = [system for system in systems() if any(map(program.functions, system.calls))]
    for system in present:
        for name in system.calls:
            id_ = f"{system.name}.{name}"
            yield _Check(id_, partial(_compare, workspace, system, name, examples, id_))
    seconds = min(_CONTRACT_SECONDS, workspace.settings.timeout / 2)
    if not bundled:
        return
    for system in present:
        for name, contract in system.contracts.items():
            id_ = f"{system.name}.contract.{name}"
            yield _Check(id_, partial(_contract, id_, contract, seconds))


def _contract(id_: str, contract: Callable[..., object], seconds: float, _: object) -> Result:
    return check_contract(id_, contract, seconds)


def _compare(
    workspace: Workspace,
    system: System,
    name: str,
    examples: int,
    id_: str,
    interim: Callable[[Result], None],
) -> Result:
    subject = workspace.subject
    found, strict = subject.program.functions(name), subject.kind == "bundled"
    if len(found) != 1:
        reason = f"`{name}` is overloaded" if found else f"this revision lacks `{name}`"
        absent = not found and not strict
        return Result(id=id_, verdict="skipped" if absent else "stale", ok=absent, reason=reason)
    function = found[0]
    try:
        reach([function])
        caller = Caller(system, subject, function)
        caller.on_difference = lambda error: interim(_differing(id_, function, error))
        exhaustive = try_inputs(caller, examples, workspace.settings.seed)
    except DifferenceError as error:
        return _differing(id_, function, error)
    except LimitError as error:
        return _result(id_, function, "unknown", str(error))
    except UndefinedError as error:
        if needed := subject.needs_decoder(error):
            return _result(id_, function, "unknown", needed)
        raise
    result = _result(id_, function, "agreed")
    if not caller.modelled or not caller.encoded:
        silent = "the encoding" if caller.modelled else "the Python model"
        result = _result(id_, function, "vacuous", f"{silent} covers none of the inputs tried")
    inputs = f"all {caller.calls} inputs" if exhaustive else f"{caller.calls} inputs"
    result.summary = (
        f"{inputs}: {caller.modelled} in the Python model, {caller.encoded} in the encoding"
    )
    result.details = {
        "exhaustive": exhaustive,
        "inputs": caller.calls,
        "modelled": caller.modelled,
        "encoded": caller.encoded,
    }
    return result


def _result(id_: str, function: Function, verdict: str, reason: str | None = None) -> Result:
    place = location(function.name, function.span)
    return Result(id=id_, verdict=verdict, ok=verdict == "agreed", reason=reason, location=place)


def _differing(id_: str, function: Function, error: DifferenceError) -> Result:
    result = _result(id_, function, "disagreed" if error.side == "python" else "error")
    result.counterexamples = [error.example]
    return result
