"""The baseline of `prove`: the failures that are accepted, named so that lines may move."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from pathlib import Path

from msgspec import Struct

from ptoverify.asl.outline import Outline
from ptoverify.jobs.workspace import Workspace
from ptoverify.results import Failure, Result
from ptoverify.spec.files import save
from ptoverify.stored import json_bytes, read_json

VERSION = 1
# The verdict of a proof that fails at its known places, and is undecided at some other.
_INCOMPLETE = "unknown"


class Accepted(Struct, frozen=True, order=True, forbid_unknown_fields=True, omit_defaults=True):
    """A proof's failing place, or else its verdict alone. `occurrence` counts the `code` in the
    function, from 1."""

    proof: str
    verdict: str
    function: str = ""
    kind: str = ""
    code: str = ""
    occurrence: int = 1

    def __str__(self) -> str:
        if self.kind:
            return f"{self.proof}: {self.kind} in {self.function}"
        return f"{self.proof}: {self.verdict}"


class _File(Struct, forbid_unknown_fields=True):
    version: int
    accepted: list[Accepted]


def read_baseline(path: Path) -> set[Accepted]:
    return set(read_json(path, _File, "a baseline of `prove`", VERSION).accepted)


def write_baseline(path: Path, entries: Iterable[Accepted]) -> None:
    save(path, json_bytes(_File(VERSION, sorted(set(entries)))))


class Baseline:
    """What some results would need a baseline to accept."""

    def __init__(self, workspace: Workspace, results: Sequence[Result]) -> None:
        self.results, catalogue = results, workspace.catalogue
        self._proofs = {proof.id: proof for proof in (*catalogue.others, *catalogue.default)}
        self._invariants = {i.header.id for i in (*catalogue.invariants, *catalogue.inductive)}
        layers = (layer for p in self._proofs.values() for layer in p.book.program.layers())
        self._files: dict[str, Outline] = {
            file.source.name: file for layer in dict.fromkeys(layers) for file in layer.outlines
        }
        self._needed = {r.id: self._entries(r) for r in results if not r.ok and _has_run(r)}

    def _entries(self, result: Result) -> list[Accepted]:
        """One for each counterexample, in their order, and then one for what is undecided."""
        places = [self._place(result.id, example.failure) for example in result.counterexamples]
        if not places:
            return [Accepted(result.id, result.verdict)]
        proof = self._proofs.get(result.id)
        is_expected = proof is not None and proof.header.expect
        if result.reason and not is_expected:
            places.append(Accepted(result.id, _INCOMPLETE))
        return places

    def _place(self, proof: str, failure: Failure) -> Accepted:
        code = " ".join(failure.source[failure.column - 1 :][: failure.length].split())
        before = ""
        if file := self._files.get(failure.file):
            at = file.source.line_start(failure.line) + failure.column - 1
            start = next(
                (p.span.start for p in file.subprograms if p.span.start <= at < p.span.end), at
            )
            before = " ".join(file.source.text[start:at].split())
        occurrence = before.count(code) + 1 if code else 1
        return Accepted(proof, "refuted", failure.function, failure.kind, code, occurrence)

    def updated(self, earlier: Collection[Accepted]) -> set[Accepted]:
        """Today's entries, with the earlier ones of the proofs that were not run."""
        ran = {result.id for result in self.results if _has_run(result)}
        others = (self._proofs.keys() | self._invariants) - ran
        kept = {entry for entry in earlier if entry.proof in others}
        return kept.union(*self._needed.values())

    def accept(self, known: Collection[Accepted]) -> None:
        """Makes ok each result that fails in no new way."""
        for result in self.results:
            if (needed := self._needed.get(result.id)) is None:
                continue
            marks = [entry in known for entry in needed[: len(result.counterexamples)]]
            result.details["alarms"] = [{"known": mark} for mark in marks]
            if all(entry in known for entry in needed):
                result.ok, result.details["baseline"] = True, True
            elif marks and all(marks):
                result.verdict = _INCOMPLETE

    def unused(self, known: Collection[Accepted]) -> list[Accepted]:
        """The entries that no longer fail, and those of proofs that no longer exist."""
        undecided = {entries[-1].proof for entries in self._needed.values() if not entries[-1].kind}
        gone = set(known) - self.updated(known)
        # A place that was not reached this time may still fail.
        return sorted(entry for entry in gone if not (entry.kind and entry.proof in undecided))


def _has_run(result: Result) -> bool:
    """Neither a crash nor a missing decoder says anything of the specification."""
    return result.verdict != "error" and not result.details.get("needs_decoder")
