"""Grouping counterexamples by the place at which they fail."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

from ptoverify.results import Counterexample, Result, place_of


@dataclass
class Defect:
    """One failing place: its plainest counterexample, whose that is, and all that it breaks."""

    example: Counterexample
    owner: Result
    results: list[Result]


def defects(results: Iterable[Result]) -> list[Defect]:
    """The failing places of the results that are not ok, in order of first appearance."""
    found: dict[tuple[str, int, int, str], Defect] = {}
    for result in results:
        if result.ok:
            continue
        for example in result.counterexamples:
            defect = found.setdefault(place_of(example), Defect(example, result, []))
            defect.results.append(result)
            if size_of(example) < size_of(defect.example):
                defect.example, defect.owner = example, result
    return list(found.values())


def size_of(example: Counterexample) -> tuple[int, int]:
    return len(example.inputs) + len(example.state) + len(example.arbitrary), len(example.stack)
