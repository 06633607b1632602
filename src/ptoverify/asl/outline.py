"""A cheap scan that finds a file's declarations without parsing any subprogram."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property

from ptoverify.asl import syntax as s
from ptoverify.asl.dialects import older_dialect
from ptoverify.asl.errors import AslError
from ptoverify.asl.parser import QUALIFIERS, Parser
from ptoverify.asl.source import PROSE, Source, Span

# Each starts with its literal text and looks back afterwards, which lets `re` skip ahead fast.
_HEADS = [re.compile(rf"{word}(?<!\w{word})\b\s*(\w*)", re.ASCII) for word in ("func", "accessor")]
_BEGIN = re.compile(r"\bbegin\b")
_END = re.compile(r"(?<!\w)end\s*;")


@dataclass(eq=False)
class Subprogram:
    """The text of a function or accessor, parsed when it is first needed."""

    name: str
    span: Span
    body_start: int

    @cached_property
    def signatures(self) -> list[s.Signature]:
        with _parsing(self.span.source):
            return Parser(self.span.source, self.span.start, self.body_start).signatures()

    def parse(self) -> dict[str, list[s.Stmt]]:
        with _parsing(self.span.source):
            return Parser(*self.span).bodies()


@dataclass
class Outline:
    source: Source
    subprograms: list[Subprogram] = field(default_factory=list)
    data: list[s.TypeDeclaration | s.GlobalDeclaration] = field(default_factory=list)


def without_prose(text: str) -> str:
    """The text with its comments and strings blanked, so that every offset stays."""
    return PROSE.sub(lambda match: " " * len(match[0]), text)


@contextmanager
def _parsing(source: Source) -> Iterator[None]:
    try:
        yield
    except AslError as error:
        hint = older_dialect(without_prose(source.text))
        raise AslError(error.span, error.message + hint) from None


def outline(source: Source) -> Outline:
    with _parsing(source):
        return _scan(source)


def _scan(source: Source) -> Outline:
    """`func` and `accessor` stand only at the top level, and `end` only inside subprograms.

    So a subprogram runs from its keyword to the last `end;` before the next one.
    """
    code = without_prose(source.text)
    heads = sorted((m.start(), m[1]) for pattern in _HEADS for m in pattern.finditer(code))
    result = Outline(source)

    def read_data(start: int, end: int) -> None:
        # A stray string is blank in `code`, and must still be refused.
        if source.text.find('"', start, end) >= 0 or code[start:end].strip():
            result.data += Parser(source, start, end).data_declarations()

    done = 0
    for number, (keyword, name) in enumerate(heads):
        start = _with_qualifiers(code, done, keyword)
        read_data(done, start)
        limit = heads[number + 1][0] if number + 1 < len(heads) else len(code)
        begin, done = _BEGIN.search(code, keyword, limit), _last_end(code, keyword, limit)
        if begin is None or done < begin.end():
            # The parser most often has a more exact complaint.
            Parser(source, start, limit).bodies()
            raise AslError(Span(source, start, limit), f"`{name}` has no body")
        result.subprograms.append(Subprogram(name, Span(source, start, done), begin.end()))
    read_data(done, len(code))
    return result


def _with_qualifiers(code: str, floor: int, start: int) -> int:
    while True:
        before = code[floor:start].rstrip()
        word = next((word for word in QUALIFIERS if before.endswith(word)), None)
        if word is None:
            return start
        start = floor + len(before) - len(word)


def _last_end(code: str, start: int, limit: int) -> int:
    at = limit
    while (at := code.rfind("end", start, at)) >= 0:
        if match := _END.match(code, at, limit):
            return match.end()
    return -1
