"""Inputs that may tell two versions of a function apart, found without the solver."""

from __future__ import annotations

import operator
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice

from ptoverify.asl import ir
from ptoverify.asl.declarations import Function, Global
from ptoverify.engine.equivalence.endings import failure_class
from ptoverify.engine.steering import Steering, Trail, Watcher
from ptoverify.execute import notation
from ptoverify.execute.values import Value, base_value, differences, part
from ptoverify.results import Witness
from ptoverify.smt.effort import Budget

_MOST_COMPARED = 64


def contrasts(
    functions: Sequence[Function],
    variables: Sequence[Mapping[str, Global]],
    seeds: Sequence[Witness],
    budget: Budget,
) -> Iterator[Witness]:
    """Guesses, in the new revision's names, as the `seeds` are."""
    names = [formal.name for formal in functions[1].signature.inputs]
    watchers = [Watcher(f, names, own) for f, own in zip(functions, variables, strict=True)]
    steering, new = Steering(watchers, budget), watchers[1]

    def differ(trails: list[Trail]) -> bool:
        ended = all(trail.ended for trail in trails)
        return ended and operator.ne(*map(_ending, trails, functions))

    for attempt in steering.attempts(map(new.point, (*seeds, Witness()))):
        trails = attempt.trails
        if differ(trails):
            yield new.witness(steering.shrunk(attempt.point, differ))
        elif any(trail.failure for trail in trails) and not all(trail.ended for trail in trails):
            # One has failed while the other goes on.
            yield new.witness(attempt.point)


def _ending(trail: Trail, function: Function) -> object:
    if trail.failure:
        return failure_class(trail.failure.kind)
    type_ = function.signature.result
    ending = {}
    if type_ is not ir.NOTHING:
        ending = _changed("", type_, base_value(type_), trail.result)
    for name, change in trail.changes.items():
        ending |= _changed(name, *change)
    return ending


def _changed(name: str, type_: ir.Type, first: Value, last: Value) -> dict[str, Value]:
    """The first scalars that differ, by name, since a type may have changed."""
    changed = {}
    for path in islice(differences(last, first), _MOST_COMPARED):
        text, leaf = notation.spell(name, type_, path)
        value = part(last, path)
        changed[text] = leaf.labels[value] if isinstance(leaf, ir.Enumeration) else value
    return changed
