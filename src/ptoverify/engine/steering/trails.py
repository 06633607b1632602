"""One run on watched values: the branches that it took, and how it ended."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import TypeAlias

from ptoverify.asl import ir, types
from ptoverify.asl.declarations import Function, Global, Layer
from ptoverify.asl.errors import LimitError
from ptoverify.asl.limits import MAX_CONSTANT_STEPS
from ptoverify.engine.steering.watched import Branch, Source, Watched, noting, watched
from ptoverify.execute import notation
from ptoverify.execute.machine import Failure, Machine
from ptoverify.execute.values import Path, Value, base_value, with_part
from ptoverify.results import Witness
from ptoverify.smt import effort

# The arguments and the state, as a witness writes them. All the rest has its base value.
Point: TypeAlias = dict[str, str]
# About so many elements of a variable are watched, and at least the first few of a long array.
_ELEMENTS, _FIRST_FEW = 1024, 4
_RUN_EFFORT, _STEP_EFFORT, _BRANCH_EFFORT = 400, 8, 16


@dataclass
class Trail:
    """Unless it has `ended`, it was given up as too long. `changes` has each written variable's
    name, with its type and its first and last values."""

    branches: list[Branch] = field(default_factory=list)
    counts: dict[str, Watched] = field(default_factory=dict)
    ended: bool = True
    failure: Failure | None = None
    result: Value = None
    changes: dict[str, tuple[ir.Type, Value, Value]] = field(default_factory=dict)

    @property
    def is_discarded(self) -> bool:
        return self.failure is not None and self.failure.kind == "assume"


def can_watch(function: Function) -> bool:
    """Whether its arguments and result have sizes that do not depend on one another."""
    signature = function.signature
    return not any(map(types.open_sizes, (signature.result, *(v.type for v in signature.inputs))))


class Watcher:
    """Runs a function. A point has its inputs and its `variables` under these names."""

    def __init__(
        self, function: Function, names: Sequence[str], variables: Mapping[str, Global]
    ) -> None:
        self.function, self.names, self.variables = function, names, variables
        self.machine = _machine_for(function.program)
        self.types = {name: variable.type for name, variable in variables.items()}
        self.types |= {n: v.type for n, v in zip(names, function.signature.inputs, strict=True)}
        self._start = {name: _base(name, type_) for name, type_ in self.types.items()}
        self._entries: dict[tuple[str, str], tuple[str, Path, Value] | None] = {}
        # This evaluates their initial values, which the last run's limit must not cut short.
        self.machine.steps_taken, self.machine.most_steps = 0, MAX_CONSTANT_STEPS
        for variable in variables.values():
            self.machine.variable(variable)

    def point(self, run: Witness) -> Point:
        """The part of a run that the function can see."""
        entries = (run.inputs | run.state).items()
        return {path: text for path, text in entries if notation.root(path) in self.types}

    def witness(self, point: Point) -> Witness:
        witness = Witness()
        for path, text in point.items():
            (witness.inputs if notation.root(path) in self.names else witness.state)[path] = text
        return witness

    def run(self, point: Point, allowed: int, most_branches: int = 4000) -> Trail:
        """Raises ValueError if a value is not of its type. A path that is not there is left out."""
        start, machine, trail = dict(self._start), self.machine, Trail()
        for name, path, value in filter(None, map(self._entry, point.items())):
            start[name] = with_part(start[name], path, value)
        machine.restore({variable: start[name] for name, variable in self.variables.items()})
        machine.steps_taken, machine.most_steps = 0, allowed // _STEP_EFFORT
        try:
            with noting(trail.branches, trail.counts, most_branches):
                trail.result = machine.call(self.function, [start[name] for name in self.names])
        except Failure as failure:
            trail.failure = failure
        except LimitError:
            trail.ended = False
        else:
            for name, variable in self.variables.items():
                if (last := machine.get(variable)) is not start[name]:
                    trail.changes[name] = variable.type, start[name], last
        work = _STEP_EFFORT * machine.steps_taken + _BRANCH_EFFORT * len(trail.branches)
        effort.charge(_RUN_EFFORT + work)
        return trail

    def _entry(self, entry: tuple[str, str]) -> tuple[str, Path, Value] | None:
        if entry not in self._entries:
            text, name = entry[0], notation.root(entry[0])
            try:
                path, leaf = notation.follow(text.removeprefix(name), self.types[name])
            except (KeyError, ValueError):
                self._entries[entry] = None
            else:
                value = _scalar(notation.read(entry[1], leaf), Source(text, leaf))
                self._entries[entry] = name, path, value
        return self._entries[entry]


@lru_cache(maxsize=4)
def _machine_for(_: Layer) -> Machine:
    """Not the machine of the runs that are reported, so that no watched value gets into those."""
    machine = Machine(metered=True)
    machine.output = lambda _: None
    return machine


@lru_cache(maxsize=1024)
def _base(name: str, type_: ir.Type) -> Value:
    return _watching(base_value(type_), name, type_, _ELEMENTS)


def _watching(value: Value, name: str, type_: ir.Type, room: int) -> Value:
    if isinstance(type_, ir.Record | ir.Tuple):
        parts = zip(value, type_.names, type_.items, strict=True)
        return tuple(_watching(item, f"{name}.{own}", kind, room) for item, own, kind in parts)
    if isinstance(type_, ir.Array) and not types.open_sizes(type_):
        count = len(value) if len(value) <= room else min(_FIRST_FEW, room)
        for index in range(count):
            item = _watching(value[index], f"{name}[[{index}]]", type_.element, room // count)
            value = value.updated(index, item)
        return value
    return _scalar(value, Source(name, type_))


def _scalar(value: Value, source: Source) -> Value:
    return watched(value, source) if isinstance(value, int) else value
