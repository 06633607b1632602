"""The source, clauses and pictures around a report's results."""

from __future__ import annotations

import os
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path

from ptoverify.asl.errors import InputError
from ptoverify.asl.source import Source
from ptoverify.jobs.exhibits.entries import Entries
from ptoverify.jobs.exhibits.pictures import Picture, pictures
from ptoverify.jobs.workspace import Workspace
from ptoverify.results import Counterexample, Location, Report
from ptoverify.spec.clauses import Clause, read_clauses


class Material:
    """Without a workspace, as for a stored report, there is only what the results hold."""

    def __init__(self, report: Report, workspace: Workspace | None = None) -> None:
        self.report, self.workspace = report, workspace
        self._entries = Entries(workspace) if workspace and report.command != "test" else None

    @cached_property
    def _proof_sources(self) -> list[Source]:
        proofs = self._entries.proofs.values() if self._entries else ()
        books = dict.fromkeys(proof.book for proof in proofs)
        return [file.source for book in books for file in book.program.outlines]

    @cached_property
    def _sources(self) -> dict[str, Source]:
        own = self.workspace.subject.sources if self.workspace else []
        return {source.name: source for source in (*own, *self._proof_sources)}

    @cached_property
    def clauses(self) -> dict[str, Clause]:
        own = self.workspace.subject.clauses.by_id if self.workspace else {}
        return read_clauses(self._proof_sources).by_id | own

    def path(self, file: str) -> Path:
        """Where a file that the report names is, or would be in a checkout of its revision."""
        if path := next((s.path for s in self._proof_sources if s.name == file), None):
            return path
        if (given := self.report.subject.path) is None:
            source = self._sources.get(file)
            return source.path if source and source.path else Path(file)
        spec = Path(given)
        inside = spec if os.path.isfile(spec) and spec.name == file else spec / file
        return Path(file) if os.path.isfile(file) and not os.path.isfile(inside) else inside

    def excerpt(self, place: Location, before: int, after: int) -> list[tuple[int, str]]:
        """Numbered lines around a place, as far as its file still has that line there."""
        source = self._sources.get(place.file)
        try:
            lines = (source or Source.read(self.path(place.file))).text.split("\n")
        except InputError:
            lines = []
        if lines[place.line - 1 : place.line] != [place.source]:
            return [(place.line, place.source)] if place.source else []
        first = max(place.line - before, 1)
        shown = list(enumerate(lines[first - 1 : place.line + after], first))
        # A header is one long line of JSON, and what follows a function is another's.
        heads = [n for n, text in shown if n < place.line and text.startswith(("// PTO-", "end;"))]
        tails = [n for n, text in shown if n >= place.line and text.startswith("end;")]
        low, high = max(heads, default=0), min(tails, default=len(lines))
        return [(number, text) for number, text in shown if low < number <= high]

    def pictures(self, runs: Iterable[tuple[str, Counterexample]]) -> dict[int, Picture]:
        """For each run whose proof asks for one, under the `id` of its counterexample."""
        if not self._entries or not self.workspace:
            return {}
        proofs = ((self._entries.proof(id_, example), example) for id_, example in runs)
        wanted = [(proof, example) for proof, example in proofs if proof and proof.header.picture]
        drawn = pictures(wanted, self.workspace.settings.jobs)
        return {id(example): picture for (_, example), picture in zip(wanted, drawn, strict=True)}
