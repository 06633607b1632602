"""The states in which a proof's run called on the specification: places to compare from."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from ptoverify.asl.declarations import Function
from ptoverify.asl.errors import InputError, LimitError
from ptoverify.asl.graph import effects
from ptoverify.encode.events import Event, Place, Role, every, having
from ptoverify.encode.plan import Fact
from ptoverify.engine.equivalence.likeness import Call, likenesses, most_alike
from ptoverify.engine.filling import with_elements
from ptoverify.engine.harness import Harness
from ptoverify.engine.obligation import Obligation
from ptoverify.engine.runs import witness_of
from ptoverify.engine.search import Pass, Search
from ptoverify.execute import notation
from ptoverify.execute.machine import Machine, TracedCall
from ptoverify.execute.values import base_value
from ptoverify.results import Witness
from ptoverify.smt.effort import Budget, ExhaustedError
from ptoverify.smt.solver import Solver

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
            if effects(call.function).writes:
                calls.append(call)
    calls.reverse()
    calls.sort(key=lambda call: -len(effects(call.function).writes))
    return [_moment(call, step) for call in calls[:_MOST]]


def typical_moments(
    harness: Harness,
    contracts: Mapping[Function, Fact],
    step: str,
    allowed: int,
    seed: int,
    calls: Sequence[Call] = (),
) -> Iterator[Moment]:
    """Those of runs that get to the proof's covers, where an instruction does its work. They are
    only guesses, so the contracts need not hold.

    With `calls`, a run must make one of those through a contract, and makes it as alike as it can.
    """
    budget, entry = Budget(allowed), harness.function
    if calls:
        # A contract on a proof's own helper would hide the call, or where its arguments come from.
        contracts = {f: fact for f, fact in contracts.items() if not f.program.proofs}
    search = Search(Obligation(entry), harness.runner(), Solver(seed), allowed // 8)
    stops = having(Role.DISCARD, Role.CUT, Role.EXCLUDE)
    with suppress(ExhaustedError, LimitError, MemoryError):
        for case in search.cases(harness.plan(contracts), budget, Pass()):
            events = every(case.encoding.events)
            covers = [e.place for e in events if e.role is Role.REACH and e.place.what == "cover"]
            equations = likenesses(case.encoding.hidden, calls)
            if calls and not equations:
                continue
            most = 1 if calls else _MOST
            for place in list(dict.fromkeys(reversed(covers)))[:most]:
                goal = case.encoding.goal(partial(_is_at, place), stops)
                goal, model = most_alike(goal, equations, search.solver, budget)
                if model:
                    model = case.small_model(goal, model)
                    model = with_elements(model, case.encoding.hidden) or model
                    yield from moments(harness, witness_of(model, entry, ()), step)[:1]


def _is_at(place: Place, event: Event) -> bool:
    return event.role is Role.REACH and event.place == place


def _moment(call: TracedCall, step: str) -> Moment:
    state: dict[str, str] = {}
    for variable, value in call.state.items():
        if variable.mutable and not variable.program.proofs and value != base_value(variable.type):
            state |= notation.flatten(variable.name, value, variable.type)
    return Moment(state, call.arguments[0] if call.function.name == step else None)
