"""Telling a file in an older ASL from one with a slip in it."""

from __future__ import annotations

import re

_ASL0, _DRAFT = "ASL0", "an earlier draft of ASL1"
_TYPE = r"(?:integer|boolean|real|bit|bits\s*\([^()\n]*\))"
# None of these is valid today.
_SIGNS = [
    (_ASL0, rf"^[ \t]*(?:constant[ \t]+)?{_TYPE}[ \t]+(?!begin\b|recurselimit\b|of\b)\w+"),
    (_ASL0, r"^(?:enumeration[ \t]+\w+|type[ \t]+\w+[ \t]+is\b|array[ \t]+\w+|__\w+)"),
    (_ASL0, r"\A(?![\s\S]*\bfunc\b)[\s\S]*?^(?P<sign>(?:\w+[ \t]+)?[\w.]+\([^()\n]*\))[ \t]*$"),
    (_DRAFT, r"^(?:getter|setter)[ \t]+(?!return\b)\w+"),
    (_DRAFT, r"\A(?![\s\S]*\bend\s*;)[\s\S]*?^(?P<sign>end)[ \t]*$"),
    (_DRAFT, r"\barray[ \t]*\[(?!\[)|\bUNKNOWN[ \t]*:|-->|<->|@(?:loop|recurse)limit"),
    (_DRAFT, r"(?<=[\w)\]'] )EOR(?= [\w('])|\btype[ \t]+\w+[^;\n]*\bsubtypes\b"),
]


def older_dialect(code: str) -> str:
    """The end of a syntax error's message. `code` is the file without comments and strings."""
    for dialect, pattern in _SIGNS:
        if match := re.search(pattern, code, re.MULTILINE):
            group = match.lastgroup or 0
            line = code.count("\n", 0, match.start(group)) + 1
            return (
                f"; `{match[group].strip()[:40]}` at line {line} looks like {dialect}, "
                "and only today's ASL1 is read"
            )
    return ""
