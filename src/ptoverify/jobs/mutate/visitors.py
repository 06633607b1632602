"""Which of many wide proofs can notice an edit, and which of those are the likeliest to."""

from __future__ import annotations

import math
import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from itertools import chain, zip_longest

from ptoverify.engine.harness import Harness
from ptoverify.jobs.mutate.edits import Edit
from ptoverify.jobs.prove import Proving
from ptoverify.results import Witness
from ptoverify.spec.proofs import Proof


class Visitors:
    """`proving` has been run."""

    def __init__(self, proving: Proving) -> None:
        self._outcomes, self._exercise = proving.outcomes, cache(proving.exercise)

    def runs(self, proof: Proof) -> list[Witness]:
        """Some runs that meet its assumptions."""
        exercise = self._exercise(proof)
        return exercise.runs if exercise else []

    def effort(self, proof: Proof) -> int:
        """What it took without any edit."""
        return self._outcomes[proof].units

    def of(self, edit: Edit, openers: Sequence[Harness]) -> list[Harness]:
        """Those of the proofs that opened its function whose encoding has the edited statement.

        First come those about an instruction that the edited code names.
        """
        statement, position = _statement_of(edit), edit.span.start - edit.function.span.start
        words = set(re.findall("[A-Z0-9]+", f"{edit.function.name} {edit.span.text}"))
        ranks: dict[tuple[bool, bool, float], list[Harness]] = defaultdict(list)
        for harness in sorted(openers, key=lambda harness: self.effort(harness.proof)):
            exercise = self._exercise(harness.proof)
            offsets = exercise.statements.get(edit.function.label, []) if exercise else []
            if exercise and statement is not None and statement not in offsets:
                continue
            # Every proof meets the tests of a `case`. Those that take the next arm come first.
            following = [offset for offset in offsets if offset >= position]
            header = harness.proof.header
            is_unrelated = header.expect is not None or words.isdisjoint(header.instructions)
            claims_little = header.partial or header.expect is not None
            ranks[is_unrelated, claims_little, min(following, default=math.inf)].append(harness)
        return [harness for rank in sorted(ranks) for harness in _varied(ranks[rank])]


def _statement_of(edit: Edit) -> int | None:
    """The offset of the innermost statement around the start of an edit."""
    spans = (statement.span for statement in edit.function.body.flat)
    starts = [span.start for span in spans if span.start <= edit.span.start < span.end]
    return max(starts) - edit.function.span.start if starts else None


def _varied(harnesses: Sequence[Harness]) -> list[Harness]:
    """The families take turns, since the members of one mostly notice the same edits."""
    groups: dict[str, list[Harness]] = defaultdict(list)
    for harness in harnesses:
        groups[(harness.proof.family or harness.proof).id].append(harness)
    return [*filter(None, chain.from_iterable(zip_longest(*groups.values())))]
