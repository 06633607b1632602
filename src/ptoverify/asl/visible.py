"""Spelling out the characters that could steer a terminal, or turn text around for its reader."""

from __future__ import annotations

import re

from ptoverify.asl.source import PROSE

_PAST_ASCII_CONTROLS = (
    r"\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff"
)
_IN_JSON = re.compile(f"[{_PAST_ASCII_CONTROLS}]")
_IN_LINES = re.compile(rf"[\x00-\x08\x0b-\x1f{_PAST_ASCII_CONTROLS}]")
# A CI runner takes `##[` and `##name[` for commands.
_IN_A_LINE = re.compile(rf"{_IN_LINES.pattern}|\n|(?<=#)#(?=[\w.-]*\[)")


def _escaped(match: re.Match[str]) -> str:
    code = ord(match[0])
    return f"\\x{code:02x}" if code < 256 else f"\\u{code:04x}"


def inert(text: str) -> str:
    """Text from a specification as one line, unable to steer a terminal or a CI log."""
    return _IN_A_LINE.sub(_escaped, text)


def inert_lines(text: str) -> str:
    return _IN_LINES.sub(_escaped, text)


def inert_json(data: bytes) -> bytes:
    """The same JSON value. An encoder escapes ASCII's controls, but leaves the others raw."""
    return _IN_JSON.sub(lambda match: f"\\u{ord(match[0]):04x}", data.decode()).encode()


def inert_asl(code: str) -> str:
    """ASL has no escape for such a character, so a string that has one changes its value."""

    def spelt(prose: re.Match[str]) -> str:
        backslash = "" if prose[1] else "\\"
        return _IN_LINES.sub(lambda match: backslash + _escaped(match), prose[0])

    return PROSE.sub(spelt, code).replace("\f", " ")
