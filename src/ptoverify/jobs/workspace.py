"""What every job starts from: the settings, the subject and its proofs."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

from ptoverify import __version__
from ptoverify.asl.declarations import Declaration
from ptoverify.asl.source import legible
from ptoverify.execute.machine import evaluate_constant
from ptoverify.results import Report, Result, Shard, SubjectInfo
from ptoverify.smt.effort import units
from ptoverify.spec.files import bundled, digest, read_sources
from ptoverify.spec.proofs import Catalogue, load_proofs
from ptoverify.spec.subject import Subject, load_subject
from ptoverify.tasks.cache import Cache
from ptoverify.tasks.fingerprints import Fingerprints, place_of, text_of
from ptoverify.tasks.shards import divide
from ptoverify.tasks.workers import Finished, available_cores

T = TypeVar("T")
_EFFORT_SHARE = 0.75
# Told of each result as it arrives, and of how many there will be.
Progress = Callable[[Result, int], None]


def quiet(result: Result, total: int) -> None:
    """The Progress that shows nothing."""


def unfinished(id_: str, finished: Finished[Any, Any]) -> Result:
    """The result of a task that gave none."""
    if finished.status == "crashed":
        return Result(id=id_, verdict="error", ok=False, reason=finished.detail)
    reason = f"{finished.why_stopped} after {finished.seconds:.3g} s"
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
    # Which part to run, counted from 1, and of how many.
    shard: tuple[int, int] | None = None
    # The seconds that each item took in an earlier run, to balance the shards by.
    costs: Mapping[str, float] = field(default_factory=dict)
    # The machine's reset, and the function that executes one word.
    reset: str | None = None
    step: str | None = None

    @property
    def effort(self) -> int:
        """What one task may spend. It is meant to run out well before `timeout` does."""
        return units(self.timeout * _EFFORT_SHARE)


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
        self.texts, self._places = Fingerprints(text_of), Fingerprints(place_of)
        self._shard: Shard | None = None

    @cached_property
    def catalogue(self) -> Catalogue:
        return load_proofs(self.subject, self.settings.proofs)

    def share(
        self, items: Sequence[T], name: Callable[[T], str], texts: Iterable[str] = ()
    ) -> list[T]:
        """This shard's part of the work, or all of it. The report will say which part it has.

        `texts` are what the work depends on beside the spec and the proofs.
        """
        if self.settings.shard is None:
            return list(items)
        number, count = self.settings.shard
        names = [name(item) for item in items]
        shards = divide(names, count, self.settings.costs)
        spec = (text for source in self.subject.sources for text in (source.name, source.text))
        # The proofs may stand at another path on each machine.
        paths = (*self.settings.proofs, bundled("proofs"))
        proofs = sorted(source.text for path in paths for source in read_sources(path))
        # Shards that were balanced by other costs do not add up to the whole.
        division = [repr(shards)] if self.settings.costs else []
        work = digest([*names, *spec, *proofs, *texts, *division])
        self._shard = Shard(number=number, count=count, work=work)
        return [item for item, shard in zip(items, shards, strict=True) if shard == number - 1]

    def key(self, *parts: str) -> str:
        """The one form of a cache key: what the job says, with the configs and the seed."""
        config = (f"{name}={value}" for name, value in sorted(self.subject.config.items()))
        return self.cache.key([*parts, str(self.settings.seed), *config])

    def placed(self, roots: Iterable[Declaration]) -> str:
        """A hash of the text that the roots reach, and of where it all stands."""
        roots = list(roots)
        return digest([self.texts.of(roots), self._places.of(roots), self._clause_ids])

    @cached_property
    def _clause_ids(self) -> str:
        return digest(sorted(self.subject.clauses.by_id))

    def info(self) -> SubjectInfo:
        subject = self.subject
        return SubjectInfo(
            spec=legible(subject.name),
            commit=subject.commit,
            modified=subject.modified,
            config=dict(subject.config),
            ptoverify=__version__,
            path=legible(str(subject.path)) if subject.path else None,
            proofs=[legible(str(path)) for path in self.settings.proofs],
        )

    def report(self, command: str, results: list[Result], **more: Any) -> Report:
        return Report(
            command=command, subject=self.info(), results=results, shard=self._shard, **more
        )
