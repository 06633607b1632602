"""What every job starts from: the settings, the subject and its proofs."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from ptoverify import __version__
from ptoverify.execute.machine import evaluate_constant
from ptoverify.solve.cache import Cache
from ptoverify.solve.workers import Finished, available_cores
from ptoverify.spec.proofs import Catalogue, load_proofs
from ptoverify.spec.subject import Subject, load_subject
from ptoverify.verify.results import Report, Result, SubjectInfo

# Told of each result as it arrives, and of how many there will be.
Progress = Callable[[Result, int], None]


def quiet(result: Result, total: int) -> None:
    """The Progress that shows nothing."""


def unfinished(id_: str, finished: Finished[Any, Any]) -> Result:
    """The result of a task that gave none."""
    if finished.status == "crashed":
        return Result(id=id_, verdict="error", ok=False, reason=finished.detail)
    reason = f"the time ran out after {finished.seconds:.3g} s"
    return Result(id=id_, verdict="unknown", ok=False, reason=reason)


@dataclass(frozen=True)
class Settings:
    spec: Path | None = None
    proofs: Sequence[Path] = ()
    config: Mapping[str, str] = field(default_factory=dict)
    generate: bool = False
    jobs: int = field(default_factory=available_cores)
    timeout: float = 120.0
    cache: bool = True
    seed: int = 0


class Workspace:
    """Loads the subject that the settings name, unless it is given one."""

    def __init__(self, settings: Settings, subject: Subject | None = None) -> None:
        self.settings = settings
        self.subject = subject or load_subject(
            settings.spec,
            evaluate_constant,
            proofs=settings.proofs,
            config=settings.config,
            generate=settings.generate,
        )
        self.cache = Cache(settings.cache)

    @cached_property
    def catalogue(self) -> Catalogue:
        return load_proofs(self.subject, self.settings.proofs)

    def info(self) -> SubjectInfo:
        subject = self.subject
        return SubjectInfo(
            spec=subject.name,
            commit=subject.commit,
            config=dict(subject.config),
            ptoverify=__version__,
            path=str(subject.path) if subject.path else None,
            proofs=[str(path) for path in self.settings.proofs],
        )

    def report(self, command: str, results: list[Result], **more: Any) -> Report:
        return Report(command=command, subject=self.info(), results=results, **more)
