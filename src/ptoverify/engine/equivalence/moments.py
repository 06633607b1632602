"""The states in which a proof's run called on the specification: places to compare from."""

from __future__ import annotations

from typing import NamedTuple

from ptoverify.asl.declarations import Function
from ptoverify.asl.errors import InputError
from ptoverify.asl.graph import effects
from ptoverify.engine.harness import Harness
from ptoverify.execute import notation
from ptoverify.execute.machine import Machine, TracedCall
from ptoverify.execute.values import base_value
from ptoverify.results import Witness

_MOST = 3


class Moment(NamedTuple):
    """`word` is the first argument, if the call was of the step function."""

    state: dict[str, str]
    word: int | None = None


def moments(harness: Harness, run: Witness, step: str) -> list[Moment]:
    """Those of the calls that can change most, the latest first."""
    runner = harness.runner(Machine(traced=True, metered=True))
    try:
        runner.run(run)
    except InputError:
        return []
    callers: dict[int, Function] = {}
    calls = []
    for call in runner.machine.trace.calls:
        callers[call.depth] = call.function
        caller = callers.get(call.depth - 1)
        if caller and caller.program.proofs and not call.function.program.proofs:
            calls += [call] if effects(call.function).writes else []
    calls.reverse()
    calls.sort(key=lambda call: -len(effects(call.function).writes))
    return [_moment(call, step) for call in calls[:_MOST]]


def _moment(call: TracedCall, step: str) -> Moment:
    state: dict[str, str] = {}
    for variable, value in call.state.items():
        if variable.mutable and not variable.program.proofs and value != base_value(variable.type):
            state |= notation.flatten(variable.name, value, variable.type)
    return Moment(state, call.arguments[0] if call.function.name == step else None)
