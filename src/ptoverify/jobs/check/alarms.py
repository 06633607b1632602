"""Alarms: one for each failing place, from its outermost caller, and their order."""

from __future__ import annotations

import contextlib
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import chain
from typing import Any

import msgspec

from ptoverify.asl.declarations import Function
from ptoverify.asl.errors import LimitError
from ptoverify.encode.events import Place
from ptoverify.engine.runs import MisfitError, Runner
from ptoverify.execute.machine import Machine
from ptoverify.jobs.check.invariants import State
from ptoverify.jobs.reach.reports import NOTES, Reached
from ptoverify.jobs.workspace import Settings
from ptoverify.results import Counterexample, Result, Witness, place_of
from ptoverify.tasks.scheduler import run_tasks

# These usually state a precondition, which a caller was never meant to break.
_STATED = ("assert", "unreachable", "case")
NEEDS_STATE = "this needs a state that reset and the instructions may never produce"
_WEIGHTS = {"reached": 2, "unreachable": 0}
_OWNER, _CALLER, _NO_ALARM = range(3)


@dataclass
class Alarm:
    """`functions` have a witness of their own for the place, the outermost first."""

    place: Place
    functions: list[Function]
    example: Counterexample
    # Whether the same inputs also fail there from the state after reset.
    from_reset: bool

    def weight(self, is_entry: bool) -> list[int]:
        """The greater list ranks first. `is_entry`: nothing calls the outermost function."""
        stack = self.example.stack
        files = len({frame.file for frame in stack})
        return [
            int(self.place.what not in _STATED),
            int(self.from_reset),
            files,
            int(is_entry),
            len(stack),
        ]


class AlarmRecord(msgspec.Struct):
    """What a result of `check` says of each of its counterexamples."""

    rank: int
    known: bool
    entry: str
    note: str | None


def records_of(result: Result) -> list[AlarmRecord] | None:
    """One for each counterexample of a stored result. None if it lacks some, or is damaged."""
    try:
        records = msgspec.convert(result.details.get("alarms", []), list[AlarmRecord])
    except msgspec.ValidationError:
        return None
    return records if len(records) == len(result.counterexamples) else None


def ranked(results: list[Result]) -> list[Result]:
    """Numbers the failing places, and orders the results: first the function of each place, by
    rank; then their callers; then the rest, as they were."""

    def order(
        pair: tuple[Counterexample, dict[str, Any]],
    ) -> tuple[list[int], tuple[str, int, int, str]]:
        example, alarm = pair
        return [-n for n in alarm["weight"]], place_of(example)

    pairs = [
        sorted(zip(r.counterexamples, r.details.get("alarms", ()), strict=True), key=order)
        for r in results
    ]
    ranks: dict[object, int] = {}
    for example, alarm in sorted(chain.from_iterable(pairs), key=order):
        alarm["rank"] = ranks.setdefault(place_of(example), len(ranks) + 1)
    first = {}
    for result, own in zip(results, pairs, strict=True):
        if own:
            result.counterexamples = [example for example, _ in own]
            result.details["alarms"] = [alarm for _, alarm in own]
        name = result.id.partition("#")[0]
        standings = (
            (_OWNER if example.failure.function == name else _CALLER, alarm["rank"])
            for example, alarm in own
        )
        first[result.id] = min(standings, default=(_NO_ALARM, 0))
    return sorted(results, key=lambda result: first[result.id])


def with_reach(results: list[Result], reached: Reached) -> list[Result]:
    """Ranks first the alarms that `reach` has a program for, and last those that it rules out."""
    for result in results:
        alarms = result.details.get("alarms", ())
        for example, alarm in zip(result.counterexamples, alarms, strict=True):
            alarm["reach"] = verdict = reached.verdict_at(example.failure)
            alarm["weight"] = [_WEIGHTS.get(verdict, 1), *alarm["weight"]]
            alarm["note"] = NOTES.get(verdict, alarm["note"])
    return ranked(results)


def replay_alarms(
    witnesses: Mapping[Place, dict[Function, Witness]], reset: State, settings: Settings
) -> tuple[dict[Place, Alarm], dict[Place, str]]:
    """Executes the witnesses of each place, the outermost first, against today's text.

    Gives the alarms, and the reason for each place at which ptoverify itself failed.
    """
    machine = Machine(traced=True)

    def work(place: Place, _: object) -> tuple[int, Counterexample, bool] | None:
        best = None
        for number, (function, witness) in enumerate(witnesses[place].items()):
            runner = Runner(function, machine=machine)
            # From reset a run may take another way, on which its choices do not fit.
            with contextlib.suppress(LimitError, MisfitError):
                if (run := runner.run(witness)).place == place:
                    example = runner.counterexample(run)
                    best = best or (number, example, False)
                    if runner.run(witness, reset).place == place:
                        return number, example, True
        return best

    alarms, crashes = {}, {}
    for finished in run_tasks(list(witnesses), work, settings.jobs, settings.timeout + 30):
        if finished.status == "crashed":
            crashes[finished.task] = finished.detail
        elif finished.value:
            number, example, from_reset = finished.value
            functions = list(witnesses[finished.task])
            functions.insert(0, functions.pop(number))
            alarms[finished.task] = Alarm(finished.task, functions, example, from_reset)
    return alarms, crashes
