"""Examining functions from the callees up, asking each only what its callees left open."""

from __future__ import annotations

import math
import time
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field

from msgspec import Struct

from ptoverify.asl import ir
from ptoverify.asl.declarations import Function
from ptoverify.asl.effects import effects
from ptoverify.asl.source import Span
from ptoverify.encode.entry import run
from ptoverify.encode.events import Place
from ptoverify.encode.flow import Plan
from ptoverify.encode.statements import Encoder
from ptoverify.execute.machine import Machine
from ptoverify.jobs.check.examine import OUT_OF_TIME, Examination, Findings, Task
from ptoverify.jobs.check.graph import Graph, closure
from ptoverify.jobs.workspace import Workspace
from ptoverify.results import Witness
from ptoverify.spec.proofs import Invariant
from ptoverify.tasks.workers import run_tasks

# Callees are followed, the nearest first, up to this many statements; the others are summarised.
_STATEMENTS = 2500
# A function that only computes is encoded once for its arguments, so it counts as at most this.
_TABLE = 60
_GRACE_SECONDS = 1.5
GAP = "gap"


@dataclass
class Summary:
    """The places at which a call may fail, and why they are not ruled out. Some have a witness.

    A place of kind GAP stands for whatever an examination did not get to.
    """

    live: dict[Place, str] = field(default_factory=dict)
    witnesses: dict[Place, Witness] = field(default_factory=dict)
    invariants: list[Invariant] = field(default_factory=list)
    # In a recursion: it may reach places that had not been listed yet, so it rules nothing out.
    blind: bool = False
    seconds: float = 0.0
    cached: bool = False
    error: str | None = None


class _Spot(Struct, frozen=True):
    """A place by its offsets in a function, which an edit elsewhere does not move."""

    function: str
    what: str
    start: int
    end: int


class _Stored(Struct):
    witnesses: list[tuple[_Spot, Witness]]
    undecided: list[tuple[_Spot, str]]
    passed_over: list[str]
    gap: str | None


class Sweep:
    def __init__(
        self, workspace: Workspace, graph: Graph, invariants: Sequence[Invariant], seconds: float
    ) -> None:
        self.workspace, self.graph, self.invariants, self.seconds = (
            workspace,
            graph,
            invariants,
            seconds,
        )
        self.summaries: dict[Function, Summary] = {}
        self._by_name = {name: function for function, name in graph.names.items()}
        self._by_file: dict[object, list[Function]] = {}
        for function in graph.functions:
            self._by_file.setdefault(function.span.source, []).append(function)
        self._machine = Machine()
        self._pending: set[Function] = set()
        # On the monotonic clock; after it, no more functions are examined.
        self.deadline = math.inf

    def owner(self, span: Span) -> Function | None:
        """The function in whose text a place stands."""
        functions = self._by_file.get(span.source, ())
        return next((f for f in functions if f.span.start <= span.start < f.span.end), None)

    def examine(
        self,
        functions: Sequence[Function],
        done: Callable[[Function], None],
        focus: Collection[Place] | None = None,
    ) -> None:
        """Adds their summaries. With `focus`, these tell of those places alone."""
        settings, cache = self.workspace.settings, self.workspace.cache

        def work(
            job: tuple[Task, str], interim: Callable[[_Stored | None], None]
        ) -> _Stored | None:
            if time.monotonic() > self.deadline:
                return None
            examination = Examination(
                job[0], self._machine, self.seconds, settings.seed, lambda f: interim(self._pack(f))
            )
            return self._pack(examination.run())

        self._pending = set(functions)
        for wave in self.graph.waves(functions):
            jobs = []
            for function in wave:
                if time.monotonic() > self.deadline:
                    return
                if isinstance(task := self._task(function, focus), Summary):
                    self.summaries[function] = task
                elif stored := cache.get(key := self._key(task), _Stored):
                    self.summaries[function] = self._summary(task, self._unpack(stored), focus)
                    self.summaries[function].cached = True
                else:
                    jobs.append((task, key))
                    continue
                done(function)
            jobs.sort(key=lambda job: -len(job[0].asked))
            for finished in run_tasks(jobs, work, settings.jobs, self.seconds + _GRACE_SECONDS):
                task, key = finished.task
                stored = finished.value or _Stored(
                    [], [], [], f"{task.function.span}: the time ran out"
                )
                summary = self.summaries[task.function] = self._summary(
                    task, self._unpack(stored), focus
                )
                summary.seconds = round(finished.seconds, 3)
                if finished.status == "crashed":
                    summary.error = finished.detail
                elif finished.value or finished.status == "timeout":
                    cache.put(key, stored)
                done(task.function)

    def _inherited(self, function: Function, focus: Collection[Place] | None) -> dict[Place, str]:
        """What the callees leave open, from those that leave least."""
        summaries = [self.summaries[c] for c in self.graph.callees[function] if c in self.summaries]
        places = (
            item for s in sorted(summaries, key=lambda s: len(s.live)) for item in s.live.items()
        )
        return {place: why for place, why in places if focus is None or place in focus}

    def _task(self, function: Function, focus: Collection[Place] | None) -> Task | Summary:
        graph, inherited = self.graph, self._inherited(function, focus)
        asked, hard = (
            list(inherited),
            [p for p, why in inherited.items() if why.endswith(OUT_OF_TIME)],
        )
        if function in graph.blocked:
            return Summary(
                dict.fromkeys([Place(GAP, function.span), *asked], graph.blocked[function])
            )
        if graph.is_trivial(function):
            return Summary()
        below, total = (
            closure(graph.callees[function], graph.callees.__getitem__),
            effects(function),
        )
        invariants = [i for i in self.invariants if effects(i.function).reads & total.reads]
        # All places are in question in a callee that has no summary yet, or only a partial one.
        gaps = (self.owner(place.span) for place in asked if place.what == GAP)
        own = closure(filter(None, gaps), graph.callees.__getitem__)
        own += [
            callee for callee in below if callee in self._pending and callee not in self.summaries
        ]
        if focus is None:
            # Likewise in one that was examined under an invariant which this caller may break.
            broken = {i for i in invariants if not _keeps(total, i.function)}
            own += [function, *(c for c in below if broken & {*self._known(c).invariants})]
        elif own:
            asked = list(dict.fromkeys([*asked, *focus]))
        elif not asked:
            return Summary()
        return Task(
            function, asked, hard, dict.fromkeys(own), self._beyond_budget(function), invariants
        )

    def _known(self, function: Function) -> Summary:
        return self.summaries.get(function) or Summary()

    def _beyond_budget(self, function: Function) -> frozenset[Function]:
        graph, left = self.graph, _STATEMENTS
        followed, summarised = [function], set()
        for caller in followed:
            for callee in graph.callees[caller]:
                if callee in followed or callee in summarised:
                    continue
                own = callee.body.footprint
                cost = (
                    graph.size(callee)
                    if own.calls or own.writes
                    else min(graph.size(callee), _TABLE)
                )
                if cost <= left or "throw" in effects(callee).traits:
                    followed.append(callee)
                    left -= cost
                else:
                    summarised.add(callee)
        return frozenset(summarised)

    def _summary(self, task: Task, findings: Findings, focus: Collection[Place] | None) -> Summary:
        function, live = task.function, {}
        inherited = self._inherited(function, focus)
        if findings.gap:
            live = {
                Place(GAP, function.span): findings.gap,
                **dict.fromkeys(inherited, findings.gap),
            }
        for callee in sorted(task.summarised, key=self.graph.names.__getitem__):
            if callee.span in findings.passed_over:
                why = f"`{callee.name}` is too far down to be followed from `{function.name}`"
                below = self._known(callee).live
                live |= {place: why for place in below if focus is None or place in focus}
                if callee in task.own:
                    live[Place(GAP, callee.span)] = why
        live |= {place: f"{place.span}: {why}" for place, why in findings.undecided.items()}
        live |= dict.fromkeys(findings.witnesses, "")
        if any(
            self.owner(place.span) in task.own
            for place in live
            if self.owner(place.span) is not function
        ):
            # What fails further down may be just what a callee's own examination did not get to.
            live = {**{place: why for place, why in inherited.items() if place.what == GAP}, **live}
        partial = any(place.what == GAP for place in live)
        blind = partial and any(
            f is not function and f not in self.summaries for f in task.own if f in self._pending
        )
        return Summary(live, findings.witnesses, list(task.invariants), blind)

    # The cache

    def _key(self, task: Task) -> str:
        names = self.graph.names
        roots = [task.function, *(invariant.function for invariant in task.invariants)]
        return self.workspace.cache.key(
            [
                f"check {self.seconds} {self.workspace.settings.seed}",
                repr(sorted(self.workspace.subject.config.items())),
                self.graph.fingerprint(roots),
                repr([(self._spot(place), place in task.hard) for place in task.asked]),
                repr([names[function] for function in (task.function, *task.own)]),
            ]
        )

    def _spot(self, place: Place) -> _Spot:
        owner = self.owner(place.span)
        if owner is None:
            return _Spot(place.span.source.name, place.what, place.span.start, place.span.end)
        origin = owner.span.start
        return _Spot(
            self.graph.names[owner], place.what, place.span.start - origin, place.span.end - origin
        )

    def _place(self, spot: _Spot) -> Place:
        if (owner := self._by_name.get(spot.function)) is None:
            source = next(
                f.source for f in self.graph.program.outlines if f.source.name == spot.function
            )
            return Place(spot.what, Span(source, spot.start, spot.end))
        source, origin, _ = owner.span
        return Place(spot.what, Span(source, origin + spot.start, origin + spot.end))

    def _pack(self, findings: Findings) -> _Stored:
        return _Stored(
            [(self._spot(place), witness) for place, witness in findings.witnesses.items()],
            [(self._spot(place), why) for place, why in findings.undecided.items()],
            [self.graph.names[owner] for owner in map(self.owner, findings.passed_over) if owner],
            findings.gap,
        )

    def _unpack(self, stored: _Stored) -> Findings:
        return Findings(
            {self._place(spot): witness for spot, witness in stored.witnesses},
            {self._place(spot): why for spot, why in stored.undecided},
            {self._by_name[name].span for name in stored.passed_over},
            stored.gap,
        )


def _keeps(total: ir.Footprint, invariant: Function) -> bool:
    """Whether an invariant reads the same term whatever some code writes."""
    read = effects(invariant).reads
    writes = {write for write in total.writes if write[0] in read}
    if not writes:
        return True
    encoder = Encoder(Plan())
    before = run(encoder, invariant, [])
    encoder.forget(ir.Footprint(writes=writes), invariant.span)
    return before is not None and run(encoder, invariant, []) is before
