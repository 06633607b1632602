"""What a proof exercised of the specification. It guides searches, and no proof rests on it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable

from msgspec import Struct

from ptoverify.encode.entry import Encoding
from ptoverify.results import Witness


class Exercise(Struct):
    # By each function's `label`, the offsets in its text of the statements that were encoded.
    statements: dict[str, list[int]] = {}
    # The runs that showed its assertions and covers to be reached.
    runs: list[Witness] = []


def exercise_of(encodings: Iterable[Encoding], runs: list[Witness]) -> Exercise:
    offsets = defaultdict(set)
    for encoding in encodings:
        for statement, function in encoding.visited.items():
            if function and not function.in_library:
                offsets[function].add(statement.span.start - function.span.start)
    statements: dict[str, list[int]] = defaultdict(list)
    for function, found in offsets.items():
        statements[function.label] += sorted(found)
    return Exercise(dict(statements), runs)
