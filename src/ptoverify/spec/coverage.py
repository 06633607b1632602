"""Coverage files: someone's judgement of how much of a clause its proofs cover."""

from __future__ import annotations

import os
import re
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

from ptoverify.asl.errors import InputError
from ptoverify.asl.source import Source
from ptoverify.spec.clauses import ID
from ptoverify.spec.files import files_under, named
from ptoverify.stored import complaint, other_version

NAME = "coverage.toml"
VERSIONS = (1, 2)
_Words = Annotated[str, Meta(pattern=r"\S")]


class Entry(Struct, forbid_unknown_fields=True):
    """`docs/auditing.md` describes each key."""

    id: Annotated[str, Meta(pattern=rf"^{ID}\Z")]
    hash: Annotated[str, Meta(pattern=r"^[0-9a-f]{16}\Z")]
    status: Literal["proved", "partial"]
    proofs: list[str] = []
    musts: list[list[str]] | None = None
    reading: str = ""
    lacks: str = ""
    labelled_by: _Words | None = None
    optional: bool = False

    def __post_init__(self) -> None:
        self.proofs = list(dict.fromkeys(chain(self.proofs, *self.musts or ())))
        if not self.proofs:
            raise ValueError("an entry names at least one proof, in `proofs` or `musts`")
        if self.status == "proved" and not all(self.musts or ()):
            raise ValueError("a `proved` entry names a proof for each of its `musts`")
        if bool(self.lacks.strip()) != (self.status == "partial"):
            raise ValueError("a `partial` entry says what it `lacks`, and a `proved` one does not")


class _File(Struct, forbid_unknown_fields=True):
    version: int
    labelled_by: _Words
    clause: list[dict[str, Any]] = []


@dataclass(frozen=True)
class Claim:
    """An entry in its place. `label` says whose judgement it is."""

    entry: Entry
    label: str
    file: str
    line: int


def coverage_files(paths: Iterable[Path]) -> list[Path]:
    """Those under each directory of proofs, and beside each file of them."""
    found: dict[Path, Path] = {}
    for path in paths:
        files = files_under(path, NAME.__eq__) if path.is_dir() else [named(path.parent, NAME)]
        for file in files:
            if os.path.lexists(file):
                found.setdefault(Path(os.path.realpath(file)), file)
    return list(found.values())


def read_coverage(source: Source) -> list[Claim]:
    try:
        table = tomllib.loads(source.text)
        if table.get("version", 1) not in VERSIONS:
            raise other_version(source.name, source.text, table["version"])
        file = msgspec.convert(table, _File)
    except (tomllib.TOMLDecodeError, msgspec.ValidationError, RecursionError) as error:
        raise complaint(source.name, source.text, str(error)) from None
    heads = re.finditer(r"^[ \t]*\[\[[ \t]*clause[ \t]*\]\]", source.text, re.MULTILINE)
    lines = (source.line_of(head.start()) for head in heads)
    claims: dict[tuple[str, str], Claim] = {}
    for keys in file.clause:
        line = next(lines, 1)
        try:
            entry = msgspec.convert(keys, Entry)
        except msgspec.ValidationError as error:
            raise InputError(f"{source.name}:{line}: {error}") from None
        if file.version > 1 and entry.status == "proved" and entry.musts is None:
            raise InputError(f"{source.name}:{line}: a `proved` entry needs `musts`")
        who = entry.labelled_by or file.labelled_by
        label = "model-labelled" if who == "model" else f"labelled by {who}"
        claim = Claim(entry, label, source.name, line)
        if (first := claims.setdefault((entry.id, entry.hash), claim)) is not claim:
            raise InputError(
                f"{source.name}:{line}: this wording of {entry.id} "
                f"has an entry at line {first.line}"
            )
    return list(claims.values())
