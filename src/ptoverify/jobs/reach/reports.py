"""What a stored report of `reach` tells the other jobs."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from ptoverify.asl.errors import InputError
from ptoverify.results import Location, Result, read_report
from ptoverify.spec.files import digest
from ptoverify.spec.subject import Subject

NOTES = {
    "reached": "the report of `reach` has a program that fails here",
    "unreachable": "the report of `reach` has a proof that no program fails here",
}


def basis(subject: Subject) -> str:
    """A hash of the specification's text and configs."""
    configs = (f"{name}={value}" for name, value in sorted(subject.config.items()))
    return digest([*sorted(source.text for source in subject.sources), *configs])[:16]


class Reached:
    def __init__(self, path: Path) -> None:
        self.path, self.report = path, read_report(path)
        if self.report.command != "reach":
            raise InputError(f"{path}: a report of `{self.report.command}`, and not of `reach`")
        results = self.report.results
        self._verdicts = {_identity(r.location): r.verdict for r in results if r.location}

    def verdict_at(self, place: Location) -> str:
        """A place counts only if its line still has the same text."""
        return self._verdicts.get(_identity(place), "unknown")

    def annotate(self, results: Iterable[Result]) -> None:
        """Says of each counterexample whether a program fails where it does."""
        for result in results:
            if not result.counterexamples:
                continue
            failures = [example.failure for example in result.counterexamples]
            result.details["reach"] = verdicts = [*map(self.verdict_at, failures)]
            for failure, verdict in zip(failures, verdicts, strict=True):
                if verdict in NOTES:
                    result.notes.append(f"{failure.file}:{failure.line}: {NOTES[verdict]}")

    def never_retiring(self, subject: Subject) -> set[str]:
        """The mnemonics of which no form ever retires."""
        if self.report.details.get("basis") != basis(subject):
            raise InputError(f"{self.path}: the spec has changed since; run `reach all` again")
        if subject.forms and "forms" not in self.report.details:
            raise InputError(f"{self.path}: it says nothing of the forms; run `reach all`")
        verdicts = defaultdict(set)
        for form in self.report.details.get("forms", ()):
            verdicts[form["mnemonic"]].add(form["verdict"])
        return {mnemonic for mnemonic, own in verdicts.items() if own == {"never"}}


def _identity(place: Location) -> tuple[str, int, int, int, str]:
    return place.file, place.line, place.column, place.length, place.source
