"""One input executed in two revisions: the evidence that a function has changed."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

from msgspec.structs import asdict

from ptoverify.asl import ir, types
from ptoverify.asl.declarations import Function, Global
from ptoverify.engine.runs import Runner, account
from ptoverify.execute import notation
from ptoverify.execute.machine import Machine
from ptoverify.execute.values import Value, base_value, differences, part
from ptoverify.results import Counterexample, Ending, Failure, Witness, location

_MOST_SHOWN = 8


class _Held(NamedTuple):
    """A result or a variable at the end of a run, and what it is told apart from."""

    value: Value
    start: Value
    type: ir.Type

    def changes(self, name: str) -> Iterator[str]:
        paths = [()] if self.start is None else differences(self.value, self.start)
        return (notation.spell(name, self.type, path)[0] for path in paths)

    def scalar(self, text: str) -> tuple[Value, ir.Type] | None:
        try:
            path, leaf = notation.follow(text.removeprefix(notation.root(text)), self.type)
        except ValueError:
            return None
        return (part(self.value, path), leaf) if types.is_scalar(leaf) else None


def failure_class(kind: str) -> str:
    """A constraint is the same check whether a cast or an assignment makes it."""
    return "cast" if kind == "constraint" else kind


class Execution:
    """A run of one revision. `variables` are the globals that either revision touches."""

    def __init__(
        self,
        function: Function,
        witness: Witness,
        variables: Mapping[str, Global],
        machine: Machine,
    ):
        runner = Runner(function, machine=machine)
        run, result = runner.run(witness), function.signature.result
        self.ending = Ending()
        self.result: _Held | None = None
        self.state: dict[str, _Held] = {}
        if run.failure:
            self.ending.failure = account(run.failure)[0]
            return
        if result is not ir.NOTHING:
            self.ending.result = notation.brief(run.result, result)
            start = None if types.is_scalar(result) else base_value(result)
            self.result = _Held(run.result, start, result)
        for name, variable in variables.items():
            start = notation.unflatten(name, witness.state, variable.type)
            self.state[name] = _Held(runner.machine.get(variable), start, variable.type)


def ends_differently(old: Execution, new: Execution) -> bool:
    """Also gives each ending the state in which it differs from the other."""
    if old.ending.failure or new.ending.failure:
        return _how(old.ending.failure) != _how(new.ending.failure)
    found = [
        (name, path)
        for name in sorted({*old.state, *new.state})
        for path in islice(_unequal(name, old.state.get(name), new.state.get(name)), _MOST_SHOWN)
    ]
    for run in (old, new):
        for name, path in found[:_MOST_SHOWN]:
            if name in run.state and (scalar := run.state[name].scalar(path)):
                run.ending.state[path] = notation.brief(*scalar)
    path = next(_unequal("result", old.result, new.result), "")
    if path and old.ending.result == new.ending.result:
        for run in (old, new):
            if run.result and (scalar := run.result.scalar(path)):
                run.ending.result = f"{{{path.removeprefix('result')}={notation.brief(*scalar)}}}"
    sizes = [size_of(run.result.type) if run.result else None for run in (old, new)]
    return bool(found or path) or sizes[0] != sizes[1]


def difference(function: Function, witness: Witness, old: Ending, new: Ending) -> Counterexample:
    place = location(function.name, function.span)
    failure = Failure(kind="difference", message=f"old: {old}; new: {new}", **asdict(place))
    return Counterexample(**asdict(witness), failure=failure, outcomes={"old": old, "new": new})


def refused(functions: Sequence[Function], position: int, number: int) -> Counterexample:
    """A call with an argument that fails its constraint in one revision, and runs in the other."""
    endings, taken = [], Witness()
    for function in functions:
        inputs = function.signature.inputs
        formal = inputs[position]
        try:
            notation.read(str(number), formal.type)
        except ValueError as error:
            place = asdict(location(function.name, function.span))
            failure = Failure(kind="constraint", message=f"{formal.name}: {error}", **place)
            endings.append(Ending(failure=failure))
            continue
        for other in inputs:
            value = number if other is formal else base_value(other.type)
            taken.inputs |= notation.flatten(other.name, value, other.type)
        endings.append(Execution(function, taken, {}, Machine(metered=True)).ending)
    return difference(functions[1], taken, *endings)


def _how(failure: Failure | None) -> str | None:
    if failure is None:
        return None
    return failure.message if failure.kind == "exception" else failure_class(failure.kind)


def size_of(type_: ir.Type) -> ir.Size | None:
    match type_:
        case ir.Bits(size) | ir.Array(size):
            return size
    return None


def _unequal(name: str, a: _Held | None, b: _Held | None) -> Iterator[str]:
    def meaning(side: _Held | None, path: str) -> Value:
        if not side or not (scalar := side.scalar(path)):
            return None
        return scalar[0] if isinstance(scalar[1], ir.Bits) else notation.write(*scalar)

    seen = set()
    for path in (path for side in (a, b) if side for path in side.changes(name)):
        if path not in seen and meaning(a, path) != meaning(b, path):
            seen.add(path)
            yield path
