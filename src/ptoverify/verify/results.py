"""The one result model: every command fills it, and every report format is drawn from it."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from ptoverify.asl.errors import InputError
from ptoverify.asl.source import Span, read_text

SCHEMA = 1
INCONCLUSIVE = ("unknown", "vacuous", "stale")


class Location(Struct, kw_only=True):
    """A line of ASL. `source` is its text, and `length` how much of it from `column` is meant."""

    function: str
    file: str
    line: int
    column: int = 1
    length: int = 0
    source: str = ""


class Failure(Location, kw_only=True):
    """A dynamic error."""

    kind: str
    message: str = ""


class Call(Struct, kw_only=True):
    """A call of a run. `result` is null if it did not return."""

    function: str
    depth: int
    arguments: dict[str, str]
    result: str | None


class Witness(Struct, kw_only=True):
    """All that decides a run. Each value stands under its path; a part left out has its base value."""

    inputs: dict[str, str] = {}
    state: dict[str, str] = {}
    arbitrary: list[dict[str, str]] = []


class Counterexample(Witness, kw_only=True):
    """A run that fails. `supplied` marks one that the proof gave, and the solver did not find."""

    failure: Failure
    replayed: bool = True
    supplied: bool = False
    stack: list[Location] = []
    calls: list[Call] = []
    functions: list[str] = []
    model: str | None = None


class Result(Struct, kw_only=True):
    """One proof, test, function, clause or mutant. `details` has what only one command reports."""

    id: str
    verdict: str
    ok: bool
    seconds: float = 0.0
    summary: str = ""
    requirements: list[str] = []
    assumptions: list[str] = []
    bounds: list[str] = []
    counterexamples: list[Counterexample] = []
    reason: str | None = None
    location: Location | None = None
    lemmas: list[str] = []
    cached: bool = False
    before: str | None = None
    details: dict[str, Any] = {}


class SubjectInfo(Struct, kw_only=True):
    """What was examined. `path` and `proofs` are as the command was given them."""

    spec: str
    commit: str | None = None
    config: dict[str, str] = {}
    ptoverify: str = ""
    path: str | None = None
    proofs: list[str] = []


class Shard(Struct, kw_only=True):
    """One part of a run. `work` is a hash of the whole run's items and of the spec's text."""

    number: int
    count: int
    work: str


class Report(Struct, kw_only=True):
    """What a command writes with --json. More keys may be added without a new `schema`."""

    schema: int = SCHEMA
    command: str
    subject: SubjectInfo
    results: list[Result]
    functions: list[Result] = []
    shard: Shard | None = None
    details: dict[str, Any] = {}

    def to_json(self) -> bytes:
        return msgspec.json.format(msgspec.json.encode(self), indent=1) + b"\n"


class _Versioned(Struct):
    schema: int


def read_report(path: Path) -> Report:
    text = read_text(path)
    try:
        if (schema := msgspec.json.decode(text, type=_Versioned).schema) != SCHEMA:
            raise InputError(f"{path}: schema {schema} is not one that this ptoverify reads")
        return msgspec.json.decode(text, type=Report)
    except (msgspec.DecodeError, RecursionError) as error:
        raise InputError(f"{path}: not a ptoverify report: {error}") from None


def location(function: str, span: Span) -> Location:
    text = span.source.line_text(span.line)
    length = min(span.end - span.start, len(text) - span.column + 1)
    return Location(
        function=function,
        file=span.source.name,
        line=span.line,
        column=span.column,
        length=length,
        source=text,
    )


def exit_status(results: Iterable[Result]) -> int:
    """4 for an error, else 1 for a failure, else 3 for anything inconclusive, else 0."""
    results = list(results)
    bad = {result.verdict for result in results if not result.ok}
    if "error" in bad:
        return 4
    if bad - set(INCONCLUSIVE):
        return 1
    return 3 if bad or (results and all(result.verdict == "skipped" for result in results)) else 0
