"""Runs that meet a proof's assumptions, to be executed against a mutant before any solving.

The solver gives the first runs. The others are small random changes of runs already in the pool,
spread over the different ways in which the code was seen to go.
"""

from __future__ import annotations

import contextlib
import random
import re
import time
from collections.abc import Hashable
from fractions import Fraction
from itertools import chain, islice, zip_longest

from ptoverify.asl import ir, types
from ptoverify.asl.declarations import Global
from ptoverify.asl.errors import InputError
from ptoverify.engine.harness import Harness
from ptoverify.engine.plain import numbers_in
from ptoverify.engine.samples import reaching_runs
from ptoverify.execute import notation
from ptoverify.execute.machine import Machine
from ptoverify.execute.values import Value
from ptoverify.results import Witness
from ptoverify.smt.effort import units
from ptoverify.tasks.workers import time_limit

_TRIES = 500
_MOST_RUNS = 150
_SECONDS = 8.0
_CHANGING_SECONDS = 1.5
_RUN_SECONDS = 0.2
_STRETCH = 64


def pool_for(harness: Harness, seed: int) -> list[Witness]:
    """Runs that pass. An empty pool only makes the work slower."""
    runner = harness.runner()
    changer = _Changer(harness, random.Random(seed))
    kinds: dict[Hashable, list[Witness]] = {}

    def offer(witness: Witness) -> None:
        with contextlib.suppress(InputError, TimeoutError), time_limit(_RUN_SECONDS):
            run = runner.run(witness)
            if not run.failure and not run.discarded:
                alike = kinds.setdefault(_course(runner.machine), [])
                alike += [witness] * (witness not in alike)

    with contextlib.suppress(TimeoutError, InputError), time_limit(_SECONDS):
        for witness in reaching_runs(harness, seed, units(_SECONDS)):
            offer(witness)
    end = time.process_time() + _CHANGING_SECONDS
    for _ in range(_TRIES):
        if time.process_time() < end:
            alike = changer.random.choice([*kinds.values()] or [[Witness()]])
            offer(changer.changed(changer.random.choice(alike)))
    for alike in kinds.values():
        alike.reverse()
    mixed = chain.from_iterable(zip_longest(*kinds.values()))
    return list(islice(filter(None, mixed), _MOST_RUNS))


def _course(machine: Machine) -> Hashable:
    """A rough picture of the last run: its calls, and the magnitudes of their results."""
    calls = machine.trace.calls
    return frozenset(
        (call.function, call.result.bit_length() // 2 + bool(call.result))
        if isinstance(call.result, int)
        else call.function
        for call in calls
    )


def _stored(text: str) -> int:
    return int(text, 0) if re.fullmatch(r"-?\d+|0x\w+", text) else 0


class _Changer:
    def __init__(self, harness: Harness, source: random.Random) -> None:
        self.random = source
        self.inputs = [(formal.name, formal.type) for formal in harness.function.signature.inputs]
        variables = (d for d in harness.declarations if isinstance(d, Global) and d.mutable)
        self.state = [(variable.name, variable.type) for variable in variables]
        self.numbers = numbers_in(harness.declarations)

    def changed(self, old: Witness) -> Witness:
        new = Witness(inputs=dict(old.inputs), state=dict(old.state), arbitrary=old.arbitrary)
        for _ in range(self.random.choice((1, 1, 2, 3, 5))):
            if self.state and (not self.inputs or self.random.random() < 0.25):
                self.change_state(new, *self.random.choice(self.state))
            elif self.inputs:
                self.change(new.inputs, *self.random.choice(self.inputs))
        return new

    def change_state(self, run: Witness, name: str, type_: ir.Type) -> None:
        """A long array gets a stretch of new elements, where an input may point."""
        length = int(types.size_hull(type_.length)[0]) if isinstance(type_, ir.Array) else 0
        if (
            not isinstance(type_, ir.Array)
            or length <= _STRETCH
            or not types.is_scalar(type_.element)
        ):
            self.change(run.state, name, type_)
            return
        start = self.random.choice([0, *map(_stored, run.inputs.values())])
        start += self.random.choice((0, self.random.choice(self.numbers)))
        for index in range(max(start, 0), min(start + _STRETCH, length)):
            self.change(run.state, *notation.spell(name, type_, (index,)))

    def change(self, entries: dict[str, str], path: str, type_: ir.Type) -> None:
        pick = self.random
        while not types.is_scalar(type_):
            if isinstance(type_, ir.Array) and (length := types.size_hull(type_.length)[0]):
                step = pick.choice((0, length - 1, pick.randrange(min(int(length), 8))))
            elif isinstance(type_, ir.Record | ir.Tuple) and type_.items:
                step = pick.randrange(len(type_.items))
            else:
                return
            path, type_ = notation.spell(path, type_, (int(step),))
        value: Value
        match type_:
            case ir.BOOLEAN:
                value = pick.randrange(2)
            case ir.Enumeration():
                value = pick.randrange(len(type_.labels))
            case ir.Bits(int(width)):
                value = self.number(0, (1 << min(width, 256)) - 1, entries, path)
            case ir.Integer():
                ranges = types.fixed_ranges(type_) or [(-(1 << 32), 1 << 32)]
                value = self.number(*pick.choice(ranges), entries, path)
            case ir.REAL:
                value = Fraction(
                    self.number(-1 << 64, 1 << 64, entries, path), pick.choice((1, 2, 8))
                )
            case _:
                return
        entries[path] = notation.write(value, type_)

    def number(self, low: int, high: int, entries: dict[str, str], path: str) -> int:
        pick = self.random

        old, other = _stored(entries.get(path, "0")), _stored(pick.choice([*entries.values(), "0"]))
        bits = pick.randint(0, max(high.bit_length(), low.bit_length()))
        near = (low, high, old, other, 1 << bits, pick.choice(self.numbers))
        candidates = (
            *(number + pick.choice((-1, 0, 0, 1)) for number in near),
            *(old * 2, old // 2, -old, pick.getrandbits(bits), pick.randint(0, 40)),
            pick.randint(low, max(low, high)),
        )
        return pick.choice([n for n in candidates if low <= n <= high] or [low])
