"""The baseline: the alarms that are known, named so that they survive the moving of lines."""

from __future__ import annotations

from collections.abc import Container, Iterable, Sequence
from pathlib import Path

from msgspec import Struct

from ptoverify.asl.lexer import tokenize
from ptoverify.asl.source import Span
from ptoverify.spec.files import save
from ptoverify.stored import has_content, json_bytes, read_json

VERSION = 1


class Known(Struct, frozen=True, order=True, forbid_unknown_fields=True):
    """`code` is the failing text's tokens; `occurrence` counts it in the function, from 1."""

    function: str
    kind: str
    code: str
    occurrence: int = 1


class _File(Struct, forbid_unknown_fields=True):
    version: int
    alarms: list[Known]


def identify(function: str, body: Span, kind: str, span: Span) -> Known:
    code = " ".join(tokenize(*span).texts[:-1])
    before = " ".join(["", *tokenize(span.source, body.start, span.start).texts])
    return Known(function, kind, code, before.count(f" {code} ") + 1)


def read_baseline(path: Path) -> set[Known]:
    return set(read_json(path, _File, "a baseline", VERSION).alarms)


def write_baseline(path: Path, alarms: Iterable[Known]) -> None:
    save(path, json_bytes(_File(VERSION, sorted(set(alarms)))))


def unmatched(known: set[Known], alarms: Sequence[Known]) -> list[str]:
    """The entries that a new alarm in the same function may have been meant to match."""
    failing = {alarm.function for alarm in alarms if alarm not in known}
    return [
        f"no alarm matches the {entry.kind} `{entry.code}` in {entry.function}"
        for entry in sorted(known.difference(alarms))
        if entry.function in failing
    ]


def not_cleared(path: Path, cleared: Container[str]) -> list[Known]:
    """The alarms in an earlier baseline that a run of only some functions has not ruled out."""
    earlier = read_baseline(path) if has_content(path) else set()
    return [known for known in earlier if known.function not in cleared]
