"""ASL1 tokens."""

from __future__ import annotations

import re
from typing import NamedTuple

from ptoverify.asl.errors import AslError
from ptoverify.asl.source import COMMENT, STRING, Source, Span

KEYWORDS = frozenset(
    """AND ARBITRARY DIV DIVRM FALSE IN MOD NOT OR TRUE XOR accessor array as assert begin bit bits
    boolean case catch collection config constant do downto else elsif end enumeration exception
    for func getter if impdef implementation integer let looplimit noreturn of otherwise pass
    pragma print println pure readonly real record recurselimit repeat return setter string then
    throw to try type unreachable until var when where while""".split()  # noqa: SIM905
)

# `]]` is two tokens, so that `a[[b[0]]]` reads as it looks.
_SYMBOLS = "==> <=> >> << && || .. != [[ <= >= == => ++ :: +: *:".split()  # noqa: SIM905
_SINGLES = "!,<>[]()={}-.^*/+:;"
_FIXED = {text: text for text in (*KEYWORDS, *_SYMBOLS, *_SINGLES)}

# Repeated groups are atomic for the same reason as in `STRING`.
_TOKEN = re.compile(
    rf"(?>(?:[ \t\n\f]++|{COMMENT})*)"
    rf"([A-Za-z_]\w*+|\d\w*+(?:\.\d\w*+)?|'[^'\n]*+'|{STRING}|/\*"
    rf"|{'|'.join(map(re.escape, _SYMBOLS))}|[\s\S]|\Z)",
    re.ASCII,
)
_LITERAL = re.compile(
    r"(?P<INT>\d[\d_]*|0x[\da-fA-F][\da-fA-F_]*)|(?P<REAL>\d[\d_]*\.\d[\d_]*)"
    r"|(?P<BITS>'[01 ]*')|(?P<MASK>'(?:[01x ]|\([01 ]+\))*')"
    r'|(?P<STRING>"(?>(?:[^"\\]++|\\[nt"\\])*)")',
    re.ASCII,
)


class Tokens(NamedTuple):
    """Parallel lists. A keyword or symbol is its own kind; the last kind is `EOF`."""

    kinds: list[str]
    texts: list[str]
    starts: list[int]


def tokenize(source: Source, start: int = 0, end: int | None = None) -> Tokens:
    kinds: list[str] = []
    texts: list[str] = []
    starts: list[int] = []
    known = {**_FIXED, "": "EOF"}
    for match in _TOKEN.finditer(source.text, start, len(source.text) if end is None else end):
        text = match[1]
        kind = known.get(text)
        if kind is None:
            kind = known[text] = _classify(text, Span(source, *match.span(1)))
        kinds.append(kind)
        texts.append(text)
        starts.append(match.start(1))
        if not text:
            break
    return Tokens(kinds, texts, starts)


def _classify(text: str, span: Span) -> str:
    if text.isascii() and text.isidentifier():
        if text.startswith("__"):
            raise AslError(span, f"names that start with two underscores are reserved: {text}")
        return "NAME"
    if (literal := _LITERAL.fullmatch(text)) and literal.lastgroup:
        return literal.lastgroup
    if text == "/*":
        raise AslError(span, "this comment is never closed")
    if text[0] == '"':
        raise AslError(span, "this string is never closed, or has an unknown escape")
    what = "character" if len(text) == 1 else "literal"
    raise AslError(span, f"not a valid {what}: {text[:40]!a}")
