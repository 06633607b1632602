"""NDF clauses: the regions of comments that state a specification's contracts."""

from __future__ import annotations

import difflib
import hashlib
import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from ptoverify.asl.source import Source

ID = r"PTO-[A-Z0-9]+(?:-[A-Z0-9]+)*"
# A word or two and an id, alone on a line, or else the very words of a marker and anything.
_MARKER_LIKE = re.compile(
    r"^[ \t/*!#]*+(?:(?P<exact>NDF-(?:BEGIN|END)):[ \t]*+(?P<any>.*?)"
    r"|(?P<words>[^\W\d_]++(?:[^\w\n:]{1,3}+[^\W\d_]++|_[^\W\d_]++)??)[^\w\n]++"
    r"(?P<id>(?i:PTO)[-_][\w-]++))[ \t*/]*$",
    re.MULTILINE,
)
_SPELLINGS = {"NDF-BEGIN": "BEGIN", "NDF-START": "BEGIN", "NDF-END": "END", "NDF-STOP": "END"}
_METADATA = re.compile(r"^[ \t/*]*+ndf\W++(?:kind|level|layer|status)=", re.MULTILINE | re.I)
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
        if "ndf" not in source.text.lower():
            continue
        for clause in _regions(source, found.problems):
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


class _Marker(NamedTuple):
    word: str
    id: str
    line: re.Match[str]


def _markers(text: str) -> Iterator[_Marker]:
    """A misspelt one counts too, so that its clause is not lost."""
    for line in _MARKER_LIKE.finditer(text):
        words = re.sub(r"[\W_]+", "-", (line["exact"] or line["words"]).upper())
        for spelling in difflib.get_close_matches(words, _SPELLINGS, 1, 0.8):
            yield _Marker(_SPELLINGS[spelling], line["id"] or line["any"], line)


def _regions(source: Source, problems: list[Problem]) -> Iterator[Clause]:
    text = source.text
    opened: _Marker | None = None
    strays = {match.start() for match in _METADATA.finditer(text)}

    def line_of(marker: _Marker) -> int:
        return source.line_of(marker.line.start())

    def complain(marker: _Marker, message: str) -> None:
        problems.append(Problem(source.name, line_of(marker), message))

    def close(begin: _Marker, end: _Marker) -> Clause:
        start, stop = begin.line.end(), end.line.start()
        strays.difference_update(m.start() for m in _METADATA.finditer(text, start, stop))
        lines = text[start:stop].split("\n")[1:-1]
        return _clause(begin.id, lines, source.name, line_of(begin), problems)

    before = len(problems)
    for marker in _markers(text):
        right = f"// NDF-{marker.word}: {marker.id}"
        if marker.line[0] != right and marker.id:
            unseen = ", with no space around it" if marker.line[0].strip() == right else ""
            complain(marker, f"the line must be exactly `{right}`{unseen}")
        if not re.fullmatch(ID, marker.id):
            complain(marker, f"{marker.id!r} is not a valid clause id")
        elif marker.word == "BEGIN":
            if opened:
                complain(marker, f"{marker.id} begins inside {opened.id}")
                yield close(opened, marker)
            opened = marker
        elif opened is None:
            complain(marker, f"{marker.id} ends without having begun")
        else:
            if marker.id != opened.id:
                complain(marker, f"{opened.id} is ended as {marker.id}")
            yield close(opened, marker)
            opened = None
    if opened:
        complain(opened, f"{opened.id} never ends")
        yield Clause(opened.id, "", {}, source.name, line_of(opened))
    # This finds a clause whose markers are past recognising.
    if len(problems) == before:
        message = "this `ndf:` line is not between `// NDF-BEGIN: ID` and `// NDF-END: ID`"
        problems += [Problem(source.name, source.line_of(at), message) for at in sorted(strays)]


def _clause(id_: str, lines: list[str], file: str, first: int, problems: list[Problem]) -> Clause:
    body: list[str] = []
    metadata: dict[str, str] | None = None
    for number, line in enumerate((line.strip() for line in lines), first + 1):
        faults = []
        if line.startswith("// ndf:"):
            if metadata is not None:
                faults.append("a second `ndf:` line")
            metadata = _metadata(line.removeprefix("// ndf:"), faults)
        elif line.startswith("//"):
            body.append(line[2:].removeprefix(" "))
        else:
            faults.append("a line that is not a comment")
        problems += [Problem(file, number, f"{id_} has {fault}") for fault in faults]
    text = "\n".join(body).strip()
    if metadata is None:
        problems.append(Problem(file, first, f"{id_} has no `ndf:` line"))
    if not text:
        problems.append(Problem(file, first, f"{id_} has no text"))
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
