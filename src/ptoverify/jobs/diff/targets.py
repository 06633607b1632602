"""The functions at which a run of the old revision can first part from one of the new."""

from __future__ import annotations

import math
import time
from collections.abc import Callable, Sequence

from ptoverify.asl.declarations import Function
from ptoverify.asl.errors import AslError
from ptoverify.engine.equivalence.meeting import Meetings
from ptoverify.jobs.diff.edits import Edits
from ptoverify.jobs.workspace import Progress, Settings, quiet
from ptoverify.results import Result
from ptoverify.tasks.scheduler import run_tasks


def parting_places(edits: Edits) -> set[str]:
    """The roots, and the functions whose own code now resolves to something else."""
    both = edits.old.functions & edits.new.functions
    added = edits.new.functions - edits.old.functions
    resized = (name for name in edits.causes if name in both and _has_other_sizes(edits, name))
    return {*edits.roots, *edits.users(added), *resized}


def _has_other_sizes(edits: Edits, name: str) -> bool:
    """A width or a bound may call a function, which is then evaluated before any run."""
    sizes = []
    for subject in edits.subjects:
        try:
            functions = subject.program.functions(name)
            for function in functions:
                function.resolve()
        except AslError:
            return True
        sizes.append([function.computed for function in functions])
    return sizes[0] != sizes[1]


def met_by(
    entries: Sequence[tuple[Function, Meetings]],
    settings: Settings,
    progress: Progress = quiet,
    seconds: float = math.inf,
) -> list[list[str] | None]:
    """The targets that each entry can call, or None where that could not be worked out in so
    many seconds."""
    deadline = time.monotonic() + seconds

    def work(at: int, _: Callable[[list[str]], None]) -> list[str]:
        entry, meetings = entries[at]
        return meetings.of(entry)

    found: list[list[str] | None] = [None] * len(entries)
    for finished in run_tasks(range(len(entries)), work, settings.jobs, settings.timeout):
        found[finished.task] = finished.value
        progress(Result(id=entries[finished.task][0].name, verdict="listed", ok=True), len(entries))
        if time.monotonic() > deadline:
            break
    return found
