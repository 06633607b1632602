"""Inputs that may tell two versions of a function apart, found without the solver."""

from __future__ import annotations

import operator
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice

from ptoverify.asl import ir
from ptoverify.asl.declarations import Function, Global
from ptoverify.engine.equivalence.endings import failure_class
from ptoverify.engine.steering import Point, Steering, Trail, Variations, Watcher
from ptoverify.execute import notation
from ptoverify.execute.values import Value, base_value, differences, part
from ptoverify.results import Witness
from ptoverify.smt.effort import Budget, in_turn, units

_MOST_COMPARED = 64
_SHRINKING = units(3)


class Contrast:
    """Its guesses are in the new revision's names, as the seeds are."""

    def __init__(
        self, functions: Sequence[Function], variables: Sequence[Mapping[str, Global]]
    ) -> None:
        names = [formal.name for formal in functions[1].signature.inputs]
        self.functions = functions
        self.old, self.new = (
            Watcher(function, names, own)
            for function, own in zip(functions, variables, strict=True)
        )

    def steered(self, seeds: Sequence[Witness], budget: Budget) -> Iterator[Witness]:
        steering = Steering([self.old, self.new], budget)
        for attempt in steering.attempts(map(self.new.point, (*seeds, Witness()))):
            trails = attempt.trails
            if self._differ(trails):
                yield self.new.witness(steering.shrunk(attempt.point, self._differ))
            elif any(trail.failure for trail in trails) and not all(t.ended for t in trails):
                # One has failed while the other goes on.
                yield self.new.witness(attempt.point)

    def varied(
        self, kinds: Sequence[Sequence[Witness]], budget: Budget, seed: int
    ) -> Iterator[Witness]:
        """Each kind of seed does some real work in the old revision."""
        both, variations = (
            Steering([self.old, self.new], budget),
            Variations(self.old, budget, seed),
        )
        for point in in_turn(variations.of([*map(self.old.point, seeds)]) for seeds in kinds):
            if (attempt := both.run(point)) and self._differ(attempt.trails):
                yield self.new.witness(self._shrunk(point))

    def _shrunk(self, point: Point) -> Point:
        return Steering([self.old, self.new], Budget(_SHRINKING)).shrunk(point, self._differ)

    def _differ(self, trails: list[Trail]) -> bool:
        ended = all(trail.ended for trail in trails)
        return ended and operator.ne(*map(_ending, trails, self.functions))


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
