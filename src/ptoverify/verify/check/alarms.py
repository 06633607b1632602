"""Alarms: one for each failing place, from its outermost caller, and their order."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from ptoverify.asl.declarations import Function
from ptoverify.asl.errors import LimitError
from ptoverify.encode.events import Place
from ptoverify.execute.machine import Machine
from ptoverify.solve.workers import run_tasks
from ptoverify.verify.check.invariants import State
from ptoverify.verify.results import Counterexample, Witness
from ptoverify.verify.runs import Runner
from ptoverify.verify.workspace import Settings

# These usually state a precondition, which a caller was never meant to break.
_STATED = ("assert", "unreachable", "case")
NEEDS_STATE = "this needs a state that reset and the instructions may never produce"


@dataclass
class Alarm:
    """`functions` have a witness of their own for the place, the outermost first."""

    place: Place
    functions: list[Function]
    example: Counterexample
    # Whether the same inputs also fail there from the state after reset.
    from_reset: bool

    def rank(self, is_entry: Callable[[Function], bool]) -> tuple[object, ...]:
        depth = len({frame.file for frame in self.example.stack})
        stated, entry = self.place.what in _STATED, is_entry(self.functions[0])
        return stated, not self.from_reset, -depth, not entry, -len(self.example.stack), str(self.place.span)


def replay_alarms(
    witnesses: Mapping[Place, dict[Function, Witness]], reset: State, settings: Settings
) -> dict[Place, Alarm]:
    """Executes the witnesses of each place, the outermost first, against today's text."""
    machine = Machine(traced=True)

    def work(place: Place, _: object) -> tuple[int, Counterexample, bool] | None:
        best = None
        for number, (function, witness) in enumerate(witnesses[place].items()):
            runner = Runner(function, machine=machine)
            with contextlib.suppress(LimitError):
                if (run := runner.run(witness)).place == place:
                    example = runner.counterexample(run)
                    if runner.run(witness, reset).place == place:
                        return number, example, True
                    best = best or (number, example, False)
        return best

    alarms = {}
    for finished in run_tasks(list(witnesses), work, settings.jobs, settings.timeout + 30):
        if finished.value:
            number, example, from_reset = finished.value
            functions = list(witnesses[finished.task])
            functions.insert(0, functions.pop(number))
            alarms[finished.task] = Alarm(finished.task, functions, example, from_reset)
    return alarms
