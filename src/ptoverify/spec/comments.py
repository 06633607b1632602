"""Telling a header from a mistyped one, and both from a comment that only mentions one."""

from __future__ import annotations

import difflib
import re
from collections.abc import Iterator
from typing import NamedTuple, NoReturn

from ptoverify.asl.errors import AslError
from ptoverify.asl.source import PROSE, Source, Span

OUR_TAGS = ("PTO-PROOF", "PTO-CONTRACT", "PTO-AXIOM", "PTO-LOOP", "PTO-INVARIANT")
_TAGS = (*OUR_TAGS, "PTO-UNIT", "PTO-TEST", "PTO-STATE", "PTO-INSTRUCTION")

_EXACT = re.compile(rf"//[^\S\n]*+({'|'.join(_TAGS)})[^\S\n]*+:(.*)")
_WORD = r"[\w\-\u2010-\u2015]++"
_SEPARATOR = r"[:;=\uff1a]"
_QUOTE = r"[\"'\u2018\u2019\u201c\u201d]"
# What a header's JSON starts with, however it is quoted. `{0..3}` and `{x: x < 3}` do not.
_PAYLOAD = re.compile(
    rf"\{{\s*+{_QUOTE}[\w-]++{_QUOTE}\s*+{_SEPARATOR}"
    rf"|(?:\{{\s*+|(?={_QUOTE})){_QUOTE}?(?:id|function){_QUOTE}?\s*+{_SEPARATOR}"
)
_ID_FIRST = re.compile(rf"\{{\s*+{_QUOTE}id{_QUOTE}")
_WORDS_AFTER = re.compile(r"\}[^}\"]*\w[^}\"]*$")
_DECORATION = re.compile(r"[\W_]*+")
_FIRST_WORD = re.compile(rf"({_WORD})\s*+({_SEPARATOR}?)(.*)")


class Mark(NamedTuple):
    """A comment's line that is a header, or may be meant as one.

    `json` is None if it is mistyped. One that `opens` its comment can be nothing but a header;
    any other may be an example, or part of code that is commented out.
    """

    tag: str
    span: Span
    json: str | None
    opens: bool

    def refuse(self) -> NoReturn:
        message = f"this looks like a header, which is one line that starts with `// {self.tag}:`"
        raise AslError(self.span, message)


def marks(source: Source) -> Iterator[Mark]:
    for comment in PROSE.finditer(source.text):
        if not comment[1]:
            continue
        start = comment.start()
        for line in comment[1].split("\n"):
            span = Span(source, start, start + len(line))
            if mark := _mark(line, span, start == comment.start(), comment[1].startswith("//")):
                yield mark
            start = span.end + 1


def _mark(line: str, span: Span, is_first: bool, is_line_comment: bool) -> Mark | None:
    exact = _EXACT.search(line) if is_line_comment else None
    if exact and exact.start() == 0:
        # Specifications also start sentences of prose with `PTO-CONTRACT:`.
        has_json = exact[2].lstrip().startswith("{") or _PAYLOAD.search(exact[2])
        is_prose = exact[1] == "PTO-CONTRACT" and not has_json
        return None if is_prose else Mark(exact[1], span, exact[2], True)
    text = line.strip().removesuffix("*/").rstrip()
    payload = _PAYLOAD.search(text)
    before = text[: payload.start()] if payload else text
    words = re.findall(r"[^\W_]+", before.upper())
    opens = is_first and len(words) <= 2 and before.lstrip("/").count("//") == 0
    if payload is None:
        tag = _bare_tag(text)
        return Mark(tag, span, None, is_first and not exact) if tag else None
    # An example is quoted, or its sentence goes on after it.
    if not opens and ("`" in before or _WORDS_AFTER.search(text)):
        return None
    tag = _closest(words[-2:]) or _closest(words[-1:])
    if tag is None and len(words) <= 2 and _ID_FIRST.match(text, payload.start()):
        tag = OUR_TAGS[0]
    return Mark(tag, span, exact[2] if exact and not opens else None, opens) if tag else None


def _bare_tag(text: str) -> str | None:
    """A tag at the start of a line, with something other than JSON or a sentence after it."""
    decoration = _DECORATION.match(text)
    if decoration is None or "`" in decoration[0]:
        return None
    if not (match := _FIRST_WORD.match(text, decoration.end())):
        return None
    tag, separator, rest = re.sub(r"[\W_]+", "-", match[1].upper()), match[2], match[3].split()
    if tag not in _TAGS or tag == "PTO-CONTRACT":
        return None
    is_sentence = len(rest) > 1 and not rest[0].startswith(("{", "id="))
    return tag if (separator and match[1].isupper()) or not is_sentence else None


def _closest(words: list[str]) -> str | None:
    word = "-".join(words)
    return next(iter(difflib.get_close_matches(word, _TAGS, 1, 0.7)), None)


def refuse_mistyped(source: Source, tag: str) -> None:
    """For a file in which no such header was found."""
    for mark in marks(source):
        if mark.tag == tag:
            mark.refuse()
