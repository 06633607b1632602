"""How many of the mutants under each clause the proofs kill."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable

from msgspec import Struct

from ptoverify.asl.source import Source
from ptoverify.jobs.workspace import Workspace
from ptoverify.results import Result
from ptoverify.spec.files import digest
from ptoverify.spec.proofs import in_first_release


class Score(Struct, kw_only=True):
    """Of the mutants in what a clause's proofs reach. `own` were seen to fail one of those."""

    killed: int = 0
    own: int = 0
    survived: int = 0
    unknown: int = 0
    equivalent: int = 0

    @property
    def fraction(self) -> str:
        total = self.killed + self.survived + self.unknown
        # Rounded down, so that 100% means all.
        return f"{self.killed}/{total}" + (f" ({self.killed * 100 // total}%)" if total else "")

    def __str__(self) -> str:
        return (
            f"{self.fraction} killed, at least {self.own} by its own proofs;"
            f" {self.equivalent} more are equivalent"
        )


def score(results: Iterable[Result], clause: str | None = None) -> Score:
    counts: Counter[str] = Counter()
    for result in results:
        known = result.verdict in ("killed", "survived", "equivalent")
        counts[result.verdict if known else "unknown"] += 1
        counts["own"] += clause in result.details.get("noticed_by", ())
    return Score(**counts)


def scores(results: Iterable[Result]) -> dict[str, Score]:
    under = defaultdict(list)
    for result in results:
        for clause in result.requirements:
            under[clause].append(result)
    return {clause: score(under[clause], clause) for clause in sorted(under)}


def basis(workspace: Workspace, counts: Callable[[Source], bool] = lambda _: True) -> str:
    """A hash of the specification, the proofs and the configs: all that a score is about."""
    subject, catalogue = workspace.subject, workspace.catalogue
    books = dict.fromkeys(proof.book for proof in (*catalogue.default, *catalogue.others))
    files = (f for book in books for f in book.program.outlines if counts(f.source))
    texts = sorted(file.source.text for file in (*subject.outlines, *files))
    return digest([*texts, *(f"{k}={v}" for k, v in sorted(subject.config.items()))])[:16]


def bases(workspace: Workspace) -> set[str]:
    """The hashes under which this release and the earlier ones score the same text."""
    return {basis(workspace), basis(workspace, in_first_release)}


def remember(workspace: Workspace, found: dict[str, Score]) -> None:
    if found:
        workspace.cache.put(_key(workspace), remembered(workspace) | found)


def remembered(workspace: Workspace) -> dict[str, Score]:
    """The scores that `mutate` has left in the cache for exactly this text."""
    return workspace.cache.get(_key(workspace), dict[str, Score]) or {}


def _key(workspace: Workspace) -> str:
    return workspace.cache.key(["mutation scores", basis(workspace)])
