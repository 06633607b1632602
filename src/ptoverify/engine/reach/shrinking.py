"""A program that fails at the same place, with fewer words and plainer fields."""

from __future__ import annotations

from collections.abc import Iterator

from ptoverify.asl.errors import LimitError
from ptoverify.asl.source import Span
from ptoverify.engine.reach.drafts import Line, bit_field
from ptoverify.engine.reach.system import Player, Program, System, Word
from ptoverify.engine.runs import MisfitError
from ptoverify.smt import effort
from ptoverify.smt.effort import Budget

_RUN_EFFORT, _WORD_EFFORT = 1000, 500


def failing_part(player: Player, program: Program) -> tuple[Span, Program] | None:
    """Where a program fails, and its words up to there."""
    try:
        failure = player.run(program)
    except (LimitError, MisfitError):
        return None
    finally:
        effort.charge(_RUN_EFFORT + _WORD_EFFORT * player.played + player.machine.steps_taken)
    if failure is None:
        return None
    return failure.stack[-1].span, program._replace(words=program.words[: player.played])


def shrunk(player: Player, place: Span, program: Program, budget: Budget) -> Program:
    def adopts(candidate: Program) -> bool:
        nonlocal program
        found = failing_part(player, candidate) if budget.left else None
        if found is None or found[0] != place:
            return False
        program = found[1]
        return True

    def adopts_plainer(at: int) -> bool:
        words = program.words
        return at < len(words) and any(
            adopts(program._replace(words=[*words[:at], plainer, *words[at + 1 :]]))
            for plainer in _plainer(player.system, words[at])
        )

    adopts(program._replace(choices=[]))
    for word in dict.fromkeys(program.words):
        adopts(program._replace(words=[other for other in program.words if other != word]))
    for _ in range(2):
        for size in (64, 16, 8, 6, 5, 4, 3, 2, 1):
            for at in reversed(range(0, len(program.words) - size + 1, max(size // 8, 1))):
                words = program.words
                if at + size <= len(words):
                    adopts(program._replace(words=[*words[:at], *words[at + size :]]))
        for at in range(len(program.words)):
            while adopts_plainer(at):
                pass
    return program


def _plainer(system: System, word: Word) -> Iterator[Word]:
    """Each has fewer bits set."""
    line = Line(word, system.form_of(word))
    bits = [bit_field(at, 1) for at in range(word.value.bit_length())]
    for field in line.form.fields if line.form else [bit_field(0, system.width), *bits[::-1]]:
        for value in (0, 1):
            if value.bit_count() < line.read(field).bit_count():
                yield line.having(field, value).word
