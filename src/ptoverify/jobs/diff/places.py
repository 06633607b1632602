"""Whether two revisions fail at the same place, although lines move and code is respelled."""

from __future__ import annotations

from difflib import SequenceMatcher
from typing import NamedTuple

from ptoverify.asl.lexer import tokenize
from ptoverify.jobs.diff.edits import Edits, Index
from ptoverify.results import Failure


class _Spot(NamedTuple):
    """The tokens of a declaration, and the stretch of them that fails."""

    tokens: list[str]
    start: int
    end: int


def same_code(old: Failure, new: Failure) -> bool:
    old_code, new_code = ("".join(f.source[f.column - 1 :][: f.length].split()) for f in (old, new))
    return old_code == new_code


def same_place(edits: Edits, old: Failure, new: Failure) -> bool:
    """Code that still stands in its function has only moved. Else its neighbours tell."""
    if (old.kind, old.function) != (new.kind, new.function):
        return False
    was, now = _spot(edits.old, old), _spot(edits.new, new)
    if was is None or now is None:
        return (old.file, old.line, old.column) == (new.file, new.line, new.column)
    code = was.tokens[was.start : was.end]
    before, after = _occurrences(code, was.tokens), _occurrences(code, now.tokens)
    if len(before) == len(after):
        return after[before.index(was.start)] == now.start
    if len(after) > len(before) and now.start not in after:
        return False
    matcher = SequenceMatcher(None, was.tokens, now.tokens, autojunk=False)
    for tag, start, end, other_start, other_end in matcher.get_opcodes():
        if start <= was.start < end:
            moved = now.start - other_start == was.start - start
            return moved if tag == "equal" else other_start <= now.start < other_end
    return False


def _occurrences(code: list[str], tokens: list[str]) -> list[int]:
    return [at for at in range(len(tokens)) if tokens[at : at + len(code)] == code]


def _spot(index: Index, failure: Failure) -> _Spot | None:
    for _, span in index.by_name.get(failure.function, ()):
        source = span.source
        if source.name == failure.file and span.line <= failure.line <= source.line_of(span.end):
            tokens, offset = tokenize(*span), source.line_start(failure.line) + failure.column - 1
            start, end = (
                sum(s < at for s in tokens.starts) for at in (offset, offset + failure.length)
            )
            if span.start <= offset < span.end:
                return _Spot(tokens.texts, start, end)
    return None
