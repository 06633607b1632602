"""Source files and places in them."""

from __future__ import annotations

import codecs
import re
from bisect import bisect_right
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from ptoverify.asl.errors import InputError
from ptoverify.asl.limits import MAX_FILE_BYTES

COMMENT = r"//[^\n]*+|/\*[\s\S]*?\*/"
# Repeated groups are atomic, not possessive: Python 3.11.2 skips text when a possessive one fails.
STRING = r'"(?>(?:[^"\\]++|\\[\s\S])*)"'
# Either can hold what would start the other, so they are found together. Group 1 is a comment.
PROSE = re.compile(f"({COMMENT})|{STRING}")


def decode(data: bytes) -> str:
    """Text as people save it: any line ending, a byte-order mark, UTF-8, UTF-16 or Latin-1."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        text = data.decode("utf-16", errors="replace")
    else:
        data = data.removeprefix(codecs.BOM_UTF8)
        try:
            text = data.decode("utf-8")
        except UnicodeDecodeError:
            text = data.decode("latin-1")
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def read_text(path: Path) -> str:
    """The one way that a user's file is read."""
    try:
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}") from error
    if len(data) > MAX_FILE_BYTES:
        raise InputError(f"{path}: larger than the limit of {MAX_FILE_BYTES >> 20} MiB")
    return decode(data)


def legible(name: str) -> str:
    """A file's name or an argument, with the bytes in it that are not UTF-8 spelt out."""
    return name.encode(errors="backslashreplace").decode()


class Source:
    """One file's text, under the name that reports give it."""

    def __init__(self, name: str, text: str, path: Path | None = None) -> None:
        self.name = name
        self.text = text
        self.path = path

    @classmethod
    def read(cls, path: Path, name: str | None = None) -> Source:
        return cls(legible(name or path.as_posix()), read_text(path), path)

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(match.end() for match in re.finditer("\n", self.text))]

    def line_of(self, offset: int) -> int:
        return bisect_right(self._line_starts, offset)

    def line_start(self, line: int) -> int:
        return self._line_starts[line - 1]

    def line_text(self, line: int) -> str:
        start = self.line_start(line)
        end = self.text.find("\n", start)
        return self.text[start : end if end >= 0 else None]


class Span(NamedTuple):
    """A stretch of a source file."""

    source: Source
    start: int
    end: int

    @property
    def line(self) -> int:
        return self.source.line_of(self.start)

    @property
    def column(self) -> int:
        return self.start - self.source.line_start(self.line) + 1

    @property
    def text(self) -> str:
        """The spanned code on one line, without its comments."""
        text = self.source.text[self.start : self.end]
        code = PROSE.sub(lambda prose: " " if prose[1] else prose[0], text)
        return " ".join(code.split())

    def __str__(self) -> str:
        return f"{self.source.name}:{self.line}"
