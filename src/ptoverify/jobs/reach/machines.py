"""Which functions are the machine's reset and step, and which invariants are about it."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from ptoverify.asl import ir
from ptoverify.asl.declarations import Function, reach, resolve_all
from ptoverify.asl.errors import AslError, InputError, UndefinedError
from ptoverify.asl.graph import effects
from ptoverify.asl.program import Program
from ptoverify.engine.reach.slices import frames_hold
from ptoverify.engine.reach.system import Player, System
from ptoverify.execute.machine import Failure, Machine
from ptoverify.jobs.workspace import Settings, Workspace
from ptoverify.smt.effort import Budget
from ptoverify.spec.files import bundled, digest
from ptoverify.spec.forms import Form
from ptoverify.spec.generated import REMEDY
from ptoverify.spec.proofs import Invariant
from ptoverify.spec.subject import nearest
from ptoverify.tasks.scheduler import run_tasks

# What a pto-spec checkout calls them.
_RESET, _STEP = "ResetProfileState", "ExecutePTOInstruction"
_MOST_STEPS = 50_000_000


def machine_of(workspace: Workspace) -> System:
    """The one that the settings name, or else the invariants' headers, or else the checkout."""
    settings = workspace.settings
    headers = [invariant.header for invariant in workspace.catalogue.book.invariants]
    step = settings.step or _agreed("step", (header.step for header in headers))
    resets = (header.reset for header in headers if header.step in (None, step))
    reset = settings.reset or _agreed("reset", resets)
    if workspace.subject.kind == "checkout":
        reset, step = reset or _RESET, step or _STEP
    if step is None:
        raise InputError("name the function that executes one word, with --step or in the settings")
    return named_machine(workspace, reset, step)


def machine_keeping(workspace: Workspace, invariant: Invariant) -> System | None:
    """None if no step is named for it, and the subject has none to offer."""
    settings, subject, header = workspace.settings, workspace.subject, invariant.header
    reset, step = header.reset or settings.reset, header.step or settings.step
    if step is None and subject.kind == "checkout" and not subject.lacks_decoder:
        if subject.program.declares(_STEP) and subject.program.declares(_RESET):
            reset, step = reset or _RESET, _STEP
    try:
        return named_machine(workspace, reset, step) if step else None
    except AslError:
        raise
    except InputError as error:
        raise AslError(invariant.function.span, str(error)) from None


def named_machine(workspace: Workspace, reset: str | None, step: str) -> System:
    subject, proofs = workspace.subject, workspace.catalogue.program
    functions = [_function(proofs, name) for name in (step, *filter(None, [reset]))]
    try:
        resolve_all(functions)
    except UndefinedError as error:
        if subject.needs_decoder(error) is None:
            raise
        raise InputError(f"{error.span}: `{step}` needs the generated decoder: {REMEDY}") from None
    in_spec = all(function.program is subject.program for function in functions)
    system = System(
        subject.program if in_spec else proofs,
        functions[1] if reset else None,
        functions[0],
        _forms(workspace),
    )
    system.validate()
    return system


def applicable(invariants: Sequence[Invariant]) -> list[Invariant]:
    """Leaves out a bundled invariant that does not fit this revision."""
    kept = []
    for invariant in invariants:
        function = invariant.function
        try:
            reach([function])
        except AslError:
            path = function.span.source.path
            if path and path.is_relative_to(bundled("proofs")):
                continue
            raise
        total, signature = effects(function), function.signature
        if signature.inputs or signature.result is not ir.BOOLEAN or total.writes or total.traits:
            raise AslError(
                function.span, "an invariant takes nothing, changes nothing and returns a boolean"
            )
        kept.append(invariant)
    return kept


def started(system: System) -> Player:
    """A player after the reset, which must not fail."""
    player = Player(system, Machine(metered=True, most_steps=_MOST_STEPS))
    try:
        player.restart()
    except Failure as failure:
        raise AslError(failure.stack[-1].span, f"the reset fails: {failure.message}") from None
    return player


def is_framed(workspace: Workspace, system: System) -> bool:
    """Whether each function that a step may call is proved to write no more than its text shows."""
    key = workspace.key("frames", workspace.texts.of([system.step]))
    if (framed := workspace.cache.get(key, bool)) is None:
        usual = Settings()
        (finished,) = run_tasks(
            [system.functions],
            lambda functions, _: frames_hold(functions, Budget(usual.effort)),
            1,
            usual.timeout,
        )
        framed = bool(finished.value)
        if finished.status == "done":
            workspace.cache.put(key, framed)
    return framed


def machine_key(workspace: Workspace, system: System) -> str:
    """A hash of the machine's names, and of all the text that there is."""
    sources = (*workspace.subject.sources, *workspace.catalogue.book.sources)
    texts = sorted(f"{source.name}\n{source.text}" for source in sources)
    return digest([system.reset.name if system.reset else "", system.step.name, *texts])


def _forms(workspace: Workspace) -> tuple[Form, ...]:
    """No verdict rests on them, so a fault in a record only costs the words their assembly."""
    try:
        return tuple(form for form in workspace.subject.forms if form.patterns)
    except AslError:
        return ()


def _agreed(key: str, names: Iterable[str | None]) -> str | None:
    if len(distinct := sorted({*filter(None, names)})) > 1:
        raise InputError(f"the invariants name both `{'` and `'.join(distinct[:2])}`: pass --{key}")
    return distinct[0] if distinct else None


def _function(program: Program, name: str) -> Function:
    if not any(layer.functions(name) for layer in program.layers()):
        names = (name for layer in program.layers() for name in layer.names())
        raise InputError(f"there is no function `{name}`{nearest(name, names)}")
    return program.function(name)
