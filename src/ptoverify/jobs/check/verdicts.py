"""From the summaries of functions to a verdict for each, and the ranked alarms."""

from __future__ import annotations

import contextlib
import time
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from ptoverify.asl.declarations import Function
from ptoverify.asl.errors import InputError
from ptoverify.encode.events import Place
from ptoverify.engine.runs import Runner
from ptoverify.execute.machine import Machine
from ptoverify.jobs.check.alarms import NEEDS_STATE, Alarm, ranked, replay_alarms
from ptoverify.jobs.check.baseline import Known, identify
from ptoverify.jobs.check.graph import Graph, closure
from ptoverify.jobs.check.invariants import applicable, state_after_reset
from ptoverify.jobs.check.sweep import Sweep
from ptoverify.jobs.workspace import Progress, Workspace, quiet
from ptoverify.results import Counterexample, Result, Witness, location
from ptoverify.tasks.workers import run_tasks

# The default budget of one function.
FUNCTION_SECONDS = 6.0


@dataclass
class Checked:
    """`results` has the alarms first, in their order. `alarms` names each failing place."""

    results: list[Result]
    alarms: list[Known]


def check(
    workspace: Workspace,
    selectors: Sequence[str],
    baseline: Collection[Known] = (),
    strict: bool = False,
    progress: Progress = quiet,
) -> Checked:
    """An alarm is `ok` if the baseline has all its places, and an unknown unless `strict`."""
    checker = _Checker(workspace, workspace.settings.timeout)
    chosen = checker.graph.select(selectors)
    return checker.run(
        workspace.share(chosen, checker.graph.names.__getitem__), baseline, strict, progress
    )


def new_alarms(
    old: Workspace, new: Workspace, names: Collection[str], seconds: float
) -> list[Result]:
    """The alarms in the functions so named whose runs do not fail alike in the old revision.

    What is not examined within about that many seconds is left out, or counts as no guard.
    """
    checker = _Checker(new, min(new.settings.timeout, seconds / 4, FUNCTION_SECONDS))
    checker.sweep.deadline = time.monotonic() + seconds
    chosen = [function for function in checker.graph.functions if function.name in names]
    alarms = [
        result
        for result in checker.run(chosen, (), False, quiet).results
        if result.verdict == "alarm"
    ]

    def only_new(result: Result, _: object) -> Result:
        pairs = zip(result.counterexamples, result.details["alarms"], strict=True)
        kept = [pair for pair in pairs if not _fails_alike(old, pair[0])]
        result.counterexamples, result.details["alarms"] = (
            [a for a, _ in kept],
            [b for _, b in kept],
        )
        return result

    sifted = (
        finished.value
        for finished in run_tasks(alarms, only_new, new.settings.jobs, FUNCTION_SECONDS)
    )
    return ranked([result for result in sifted if result and result.counterexamples])


def _fails_alike(workspace: Workspace, example: Counterexample) -> bool:
    for function in workspace.subject.program.functions(example.stack[0].function):
        with contextlib.suppress(InputError):
            failure = Runner(function, machine=Machine()).run(example).failure
            owner = failure and failure.stack[-1].function
            if (
                failure
                and owner
                and (failure.kind, owner.name) == (example.failure.kind, example.failure.function)
            ):
                return True
    return False


class _Checker:
    def __init__(self, workspace: Workspace, seconds: float) -> None:
        self.workspace, subject = workspace, workspace.subject
        catalogue = workspace.catalogue
        self.program = catalogue.program if subject.kind == "none" else subject.program
        self.graph = Graph(subject, self.program)
        invariants = applicable(catalogue.invariants)
        self.reset = state_after_reset(self.program, invariants)
        self.sweep = Sweep(workspace, self.graph, invariants, seconds)
        self._guarded: dict[tuple[Function, Place], bool] = {}

    def run(
        self, chosen: list[Function], baseline: Collection[Known], strict: bool, progress: Progress
    ) -> Checked:
        graph, summaries = self.graph, self.sweep.summaries
        below = closure(chosen, graph.callees.__getitem__)
        outer = closure(chosen, graph.callers.__getitem__)
        above = list(dict.fromkeys(below + outer))[len(below) :]

        def done(function: Function) -> None:
            progress(
                Result(id=graph.names[function], verdict="examined", ok=True),
                len(below) + len(above),
            )

        self.sweep.examine(below, done)
        # Only a deadline leaves any of them out.
        chosen = [function for function in chosen if function in summaries]
        if focus := {place: None for f in chosen for place in summaries[f].live}:
            self.sweep.examine(above, done, focus)
        exposed = {f: [p for p in summaries[f].live if not self._is_guarded(f, p)] for f in chosen}
        places = {
            place: None for f in chosen for place in exposed[f] if place in summaries[f].witnesses
        }
        alarms = replay_alarms(
            {place: self._witnesses(place) for place in places}, self.reset, self.workspace.settings
        )
        results = []
        for function in chosen:
            own = [
                alarms[p]
                for p in exposed[function]
                if p in alarms and p in summaries[function].witnesses
            ]
            result = self._result(function, exposed[function], own, baseline)
            result.ok |= result.verdict == "unknown" and not strict
            results.append(result)
        return Checked(ranked(results), [*map(self._identify, alarms)])

    def _is_guarded(self, function: Function, place: Place) -> bool:
        """Whether the function has callers, and each rules the place out or is guarded in turn."""
        if (function, place) not in self._guarded:
            self._guarded[function, place] = False
            callers = [caller for caller in self.graph.callers[function] if caller is not function]
            summaries = self.sweep.summaries
            self._guarded[function, place] = bool(callers) and all(
                caller in summaries
                and not summaries[caller].blind
                and (place not in summaries[caller].live or self._is_guarded(caller, place))
                for caller in callers
            )
        return self._guarded[function, place]

    def _witnesses(self, place: Place) -> dict[Function, Witness]:
        """Of the functions that nothing guards, the outermost first."""
        summaries = self.sweep.summaries
        having = [
            f
            for f, s in summaries.items()
            if place in s.witnesses and not self._is_guarded(f, place)
        ]
        return {
            f: summaries[f].witnesses[place]
            for wave in self.graph.waves(having)[::-1]
            for f in wave
        }

    def _identify(self, place: Place) -> Known:
        owner = self.sweep.owner(place.span)
        return identify(owner.name if owner else "", owner.span if owner else place.span, *place)

    def _result(
        self,
        function: Function,
        exposed: list[Place],
        alarms: list[Alarm],
        baseline: Collection[Known],
    ) -> Result:
        summary = self.sweep.summaries[function]
        result = Result(
            id=self.graph.names[function],
            verdict="safe",
            ok=not exposed and not summary.error,
            seconds=summary.seconds,
            cached=summary.cached,
            location=location(function.name, function.span),
            assumptions=[
                f"invariant {i.header.id}: {i.header.summary}" for i in summary.invariants
            ],
            details={
                "qualifier": next(iter(function.node.qualifiers & {"pure", "readonly"}), None)
            },
        )
        if summary.error:
            result.verdict, result.reason = "error", summary.error
        elif alarms:
            result.verdict, result.counterexamples = "alarm", [alarm.example for alarm in alarms]
            result.details["alarms"] = [
                {
                    "weight": alarm.weight(is_entry=not self.graph.callers[alarm.functions[0]]),
                    "entry": self.graph.names[alarm.functions[0]],
                    "from_reset": alarm.from_reset,
                    "note": None if alarm.from_reset else NEEDS_STATE,
                    "known": self._identify(alarm.place) in baseline,
                }
                for alarm in alarms
            ]
            result.ok = all(alarm["known"] for alarm in result.details["alarms"])
        elif exposed:
            result.verdict = "unknown"
            result.reason = (
                summary.live[exposed[0]] or f"{exposed[0].span}: its witness could not be replayed"
            )
        elif summary.live:
            result.verdict = "guarded"
        elif self.graph.is_trivial(function):
            result.verdict = "trivial"
        return result
