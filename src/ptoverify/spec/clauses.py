"""NDF clauses: the regions of comments that state a specification's contracts."""

from __future__ import annotations

import hashlib
import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from ptoverify.asl.source import Source

ID = r"PTO-[A-Z0-9]+(?:-[A-Z0-9]+)*"
_MARKER = re.compile(r"// NDF-(BEGIN|END):[ \t]*(.*?)[ \t]*$", re.MULTILINE)
_RECORD = re.compile(r"^// PTO-(INSTRUCTION|STATE): (.*)", re.MULTILINE)
_LEVELS = {"intent": "L0", "contract": "L1", "mechanism": "L2", "executable": "L3"}
LAYERS = ("architecture", "scalar", "block", "tile", "state", "memory", "concurrency")
# What an audit can say of a clause.
STATUSES = ("proved", "partial", "tested", "uncovered", "refuted")
_ALLOWED = {
    "kind": tuple(_LEVELS),
    "level": tuple(_LEVELS.values()),
    "layer": LAYERS,
    "status": ("open", "accepted"),
}


@dataclass(frozen=True)
class Clause:
    """`metadata` has kind, level, layer and status, as far as they were given."""

    id: str
    text: str
    metadata: dict[str, str]
    file: str
    line: int

    @property
    def references(self) -> list[str]:
        return re.findall(rf"\[\[({ID})\]\]", self.text)

    @property
    def hash(self) -> str:
        """Of the words alone, so that breaking the lines elsewhere is no rewording."""
        return hashlib.sha256(" ".join(self.text.split()).encode()).hexdigest()[:16]


class Problem(NamedTuple):
    file: str
    line: int
    message: str


@dataclass
class Clauses:
    """A malformed region is still a clause if it has an id, so that no proof is skipped for it."""

    by_id: dict[str, Clause] = field(default_factory=dict)
    problems: list[Problem] = field(default_factory=list)
    doubled: set[str] = field(default_factory=set)


def read_clauses(sources: Iterable[Source]) -> Clauses:
    found = Clauses()
    for source in sources:
        for clause in _regions(source, found.problems) if "NDF-" in source.text else ():
            first = found.by_id.setdefault(clause.id, clause)
            if first is not clause:
                message = f"{clause.id} is already defined at {first.file}:{first.line}"
                found.problems.append(Problem(clause.file, clause.line, message))
                found.doubled.add(clause.id)
    return found


def other_identities(sources: Iterable[Source]) -> set[str]:
    """The ids of instructions and state records, to which a clause may refer as to another."""
    found = set()
    for source in sources:
        for kind, text in _RECORD.findall(source.text):
            try:
                record = json.loads(text)
                if kind == "STATE":
                    found.add(record["id"])
                else:
                    name = f"{record['surface']} {record['mnemonic']}".upper()
                    found.add("-".join(["PTO-INST", *re.findall("[A-Z0-9]+", name)]))
            except (ValueError, KeyError, TypeError, RecursionError):
                continue
    return found


def _regions(source: Source, problems: list[Problem]) -> Iterator[Clause]:
    text = source.text
    opened: re.Match[str] | None = None

    def line_of(marker: re.Match[str]) -> int:
        return source.line_of(marker.start())

    def complain(marker: re.Match[str], message: str) -> None:
        problems.append(Problem(source.name, line_of(marker), message))

    def close(begin: re.Match[str], end: int) -> Clause:
        lines = text[begin.end() : end].split("\n")[1:-1]
        return _clause(begin[2], lines, source.name, line_of(begin), problems)

    for marker in _MARKER.finditer(text):
        indent = text[text.rfind("\n", 0, marker.start()) + 1 : marker.start()]
        if indent.strip():
            continue
        if indent + marker[0] != f"// NDF-{marker[1]}: {marker[2]}" and marker[2]:
            complain(marker, f"the line must be exactly `// NDF-{marker[1]}: {marker[2]}`")
        if not re.fullmatch(ID, marker[2]):
            complain(marker, f"{marker[2]!r} is not a valid clause id")
        elif marker[1] == "BEGIN":
            if opened:
                complain(marker, f"{marker[2]} begins inside {opened[2]}")
                yield close(opened, marker.start())
            opened = marker
        elif opened is None:
            complain(marker, f"{marker[2]} ends without having begun")
        else:
            if marker[2] != opened[2]:
                complain(marker, f"{opened[2]} is ended as {marker[2]}")
            yield close(opened, marker.start())
            opened = None
    if opened:
        complain(opened, f"{opened[2]} never ends")
        yield Clause(opened[2], "", {}, source.name, line_of(opened))


def _clause(id_: str, lines: list[str], file: str, first: int, problems: list[Problem]) -> Clause:
    body: list[str] = []
    metadata: dict[str, str] | None = None
    for number, line in enumerate((line.strip() for line in lines), first + 1):
        faults = []
        if line.startswith("// ndf:"):
            faults += ["a second `ndf:` line"] * (metadata is not None)
            metadata = _metadata(line.removeprefix("// ndf:"), faults)
        elif line.startswith("//"):
            body.append(line[2:].removeprefix(" "))
        else:
            faults.append("a line that is not a comment")
        problems += [Problem(file, number, f"{id_} has {fault}") for fault in faults]
    text = "\n".join(body).strip()
    for lacks, what in ((metadata is None, "`ndf:` line"), (not text, "text")):
        problems += [Problem(file, first, f"{id_} has no {what}")] * lacks
    return Clause(id_, text, metadata or {}, file, first)


def _metadata(line: str, faults: list[str]) -> dict[str, str]:
    values: dict[str, str] = {}
    for word in line.split():
        name, _, value = word.partition("=")
        if name in values:
            faults.append(f"`{name}` twice")
        elif value not in _ALLOWED.get(name, ()):
            faults.append(f"the unknown metadata `{word}`")
        values[name] = value
    faults += [f"no `{name}`" for name in _ALLOWED if name not in values]
    level = _LEVELS.get(values.get("kind", ""))
    if level and values.get("level", level) != level:
        faults.append(f"kind {values['kind']}, which needs level {level}")
    return values
