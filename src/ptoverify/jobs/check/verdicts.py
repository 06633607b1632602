"""From the summaries of functions to a verdict for each, and the ranked alarms."""

from __future__ import annotations

import contextlib
import math
import time
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from ptoverify.asl.declarations import Function
from ptoverify.asl.errors import InputError
from ptoverify.asl.graph import closure
from ptoverify.encode.events import Place
from ptoverify.encode.plan import Fact, Kind
from ptoverify.engine.runs import Runner
from ptoverify.execute.machine import Machine
from ptoverify.jobs.check.alarms import NEEDS_STATE, Alarm, ranked, replay_alarms
from ptoverify.jobs.check.baseline import Known, identify
from ptoverify.jobs.check.functions import Functions
from ptoverify.jobs.check.guards import Guards
from ptoverify.jobs.check.invariants import state_after_reset
from ptoverify.jobs.check.sweep import Sweep
from ptoverify.jobs.prove import proved_contracts
from ptoverify.jobs.reach.invariants import Purpose, all_invariants, prove_invariants
from ptoverify.jobs.reach.machines import applicable
from ptoverify.jobs.workspace import Progress, Workspace, quiet
from ptoverify.results import NOT_TYPE_CHECKED, Counterexample, Result, Witness, location
from ptoverify.smt.effort import units
from ptoverify.tasks.scheduler import run_tasks

# The default --timeout. A function's effort is a small part of it, so that the verdict does not
# depend on the machine; of a short --timeout it is a greater part.
FUNCTION_SECONDS = 30.0
_UNFINISHED = "the run ended before its callers were examined"
_CLEAR = ("trivial", "safe", "guarded")
_USUAL_EFFORT, _LEAST_SHARE, _MOST_SHARE = 3.6, 0.12, 0.6


@dataclass
class Checked:
    """`results` has the alarms first, in their order. `alarms` names each failing place."""

    results: list[Result]
    alarms: list[Known]
    # How many functions were examined, and the results of the subject's contracts.
    examined: int
    contracts: list[Result]
    # The results of the invariants that have a step, and are not proved. Those are not used.
    unproved: list[Result]
    # The names under which no function can have an alarm. A baseline does not tell overloads apart.
    cleared: set[str]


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
    checker.prove_invariants()
    part = workspace.share(chosen, checker.graph.names.__getitem__)
    return checker.run(part, baseline, strict, progress)


def new_alarms(
    old: Workspace, new: Workspace, names: Collection[str], seconds: float
) -> list[Result]:
    """The alarms in the functions so named whose runs do not fail alike in the old revision.

    What is not examined within about that many seconds is left out, or counts as no guard.
    """
    checker = _Checker(new, min(new.settings.timeout, seconds / 4, FUNCTION_SECONDS))
    checker.deadline = time.monotonic() + seconds
    chosen = [function for function in checker.graph.all if function.name in names]
    alarms = [
        result
        for result in checker.run(chosen, (), False, quiet).results
        if result.verdict == "alarm"
    ]

    def only_new(result: Result, _: object) -> Result:
        pairs = zip(result.counterexamples, result.details["alarms"], strict=True)
        kept = [(example, alarm) for example, alarm in pairs if not _fails_alike(old, example)]
        result.counterexamples = [example for example, _ in kept]
        result.details["alarms"] = [alarm for _, alarm in kept]
        return result

    # An alarm whose old run did not end is not known to fail alike, so it stays.
    runs = run_tasks(alarms, only_new, new.settings.jobs, FUNCTION_SECONDS)
    sifted = [finished.value or finished.task for finished in runs]
    return ranked([result for result in sifted if result.counterexamples])


def _fails_alike(workspace: Workspace, example: Counterexample) -> bool:
    for function in workspace.subject.program.functions(example.stack[0].function):
        with contextlib.suppress(InputError):
            failure = Runner(function, machine=Machine()).run(example).failure
            if failure is None or failure.kind != example.failure.kind:
                continue
            owner = failure.stack[-1].function
            if owner and owner.name == example.failure.function:
                return True
    return False


class _Checker:
    def __init__(self, workspace: Workspace, seconds: float) -> None:
        self.workspace, subject = workspace, workspace.subject
        catalogue = workspace.catalogue
        self.program = catalogue.program if subject.kind == "none" else subject.program
        self.graph = Functions(subject, self.program)
        self.invariants = applicable(
            [i for i in all_invariants(workspace) if i in catalogue.invariants]
        )
        self.reset = state_after_reset(self.program, self.invariants, workspace.settings.reset)
        self.proved: set[str] = set()
        self.unproved: list[Result] = []
        self.seconds, self.deadline = seconds, math.inf
        effort = min(max(_USUAL_EFFORT, seconds * _LEAST_SHARE), seconds * _MOST_SHARE)
        self.allowed = units(effort)

    def prove_invariants(self) -> None:
        """Afterwards only those without a step are assumed."""
        results = prove_invariants(self.workspace, self.invariants, purpose=Purpose.CHECK)
        self.proved = {result.id for result in results if result.verdict == "proved"}
        self.unproved = [result for result in results if not result.ok]
        dropped = {result.id for result in self.unproved}
        self.invariants = [i for i in self.invariants if i.header.id not in dropped]

    def run(
        self, chosen: list[Function], baseline: Collection[Known], strict: bool, progress: Progress
    ) -> Checked:
        graph = self.graph
        # A shard examines its functions' callers as the whole run would, so that the two agree.
        sharded = self.workspace.settings.shard is not None
        outer = closure(chosen, graph.callers.__getitem__) if sharded else chosen
        below = closure(outer, graph.callees.__getitem__)
        contracts, contract_results = proved_contracts(self.workspace, {f.name for f in below})
        facts = [Fact(Kind.STATE, i.function, id=i.header.id) for i in self.invariants]
        self.sweep = Sweep(self.workspace, graph, facts, contracts, self.allowed, self.seconds)
        self.sweep.deadline, summaries = self.deadline, self.sweep.summaries
        self.guards = Guards(self.sweep)

        def done(function: Function) -> None:
            """Its verdict as far as it is known, in case the run is interrupted."""
            result = self._result(function, [*summaries[function].live], [], ())
            if result.verdict == "unknown" or function not in self.sweep.whole:
                result.verdict, result.ok, result.reason = "unknown", False, _UNFINISHED
            progress(result, max(len(below), len(summaries)))

        self.sweep.examine(below, done)
        # Only a deadline leaves any of them out.
        chosen = [function for function in chosen if function in summaries]
        self.guards.settle(chosen, done)
        exposed = {
            f: [p for p in summaries[f].live if not self.guards.is_guarded(f, p)] for f in chosen
        }
        places = {
            place: None for f in chosen for place in exposed[f] if place in summaries[f].witnesses
        }
        alarms, crashes = replay_alarms(
            {place: self._witnesses(place) for place in places}, self.reset, self.workspace.settings
        )
        results = []
        for function in chosen:
            summary = summaries[function]
            witnessed = [place for place in exposed[function] if place in summary.witnesses]
            for place in witnessed:
                summary.error = summary.error or crashes.get(place)
            own = [alarms[place] for place in witnessed if place in alarms]
            result = self._result(function, exposed[function], own, baseline)
            if result.verdict == "unknown" and not strict:
                result.ok = True
            results.append(result)
        clear = {result.id for result in results if result.verdict in _CLEAR}
        doubtful = {f.name for f in graph.all if graph.names[f] not in clear}
        return Checked(
            ranked(results),
            [*map(self._identify, alarms)],
            len(summaries),
            contract_results,
            self.unproved,
            {function.name for function in chosen} - doubtful,
        )

    def _witnesses(self, place: Place) -> dict[Function, Witness]:
        """Of the functions that nothing guards, the outermost first."""
        summaries = self.sweep.summaries
        having = [
            f
            for f, s in summaries.items()
            if place in s.witnesses and not self.guards.is_guarded(f, place)
        ]
        having.sort(key=lambda function: (-summaries[function].height, self.graph.rank[function]))
        return {function: summaries[function].witnesses[place] for function in having}

    def _identify(self, place: Place) -> Known:
        owner = self.graph.owner(place.span)
        return identify(owner.name if owner else "", owner.span if owner else place.span, *place)

    def _result(
        self,
        function: Function,
        exposed: list[Place],
        alarms: list[Alarm],
        baseline: Collection[Known],
    ) -> Result:
        summary = self.sweep.summaries[function]
        needed = {fact.function for fact in summary.invariants}
        used = [i.header for i in self.invariants if i.function in needed]
        result = Result(
            id=self.graph.names[function],
            verdict="safe",
            ok=not exposed and not summary.error,
            seconds=summary.seconds,
            cached=summary.cached,
            location=location(function.name, function.span),
            assumptions=[f"invariant {i.id}: {i.summary}" for i in used if i.id not in self.proved],
            lemmas=[i.id for i in used if i.id in self.proved],
            contracts=summary.contracts,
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
        result.notes = [NOT_TYPE_CHECKED] if result.verdict in _CLEAR else []
        return result
