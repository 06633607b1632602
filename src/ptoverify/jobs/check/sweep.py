"""Examining functions from the callees up, asking each only what its callees left open."""

from __future__ import annotations

import math
import time
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cache
from itertools import chain, islice, zip_longest

from ptoverify.asl.declarations import Function
from ptoverify.asl.graph import closure, effects
from ptoverify.encode.entry import keeps
from ptoverify.encode.events import Place
from ptoverify.encode.plan import Fact
from ptoverify.engine.examining import MOST_STEPS, Examination, Findings
from ptoverify.execute.machine import Machine
from ptoverify.jobs.check.briefs import Brief, Hide, stored_of, task_of
from ptoverify.jobs.check.functions import Functions
from ptoverify.jobs.check.memory import Memory
from ptoverify.jobs.check.summaries import GAP, Coverage, Spot, Spots, Stored, Summary
from ptoverify.jobs.workspace import Workspace
from ptoverify.smt.effort import units
from ptoverify.tasks.scheduler import schedule

# A callee that takes more to encode than this, or has a longer chain of calls, is summarised first.
HEAVY, TALL = units(0.1), 12
# What a statement is taken to cost in a function that was not examined.
_STATEMENT_EFFORT = 300
_MOST_SEEDS = 16
# A function with no more open places and callers than this is worth some effort to guard, from
# its callers or through functions that have at most twice as many places.
_FEW_PLACES, _FEW_CALLERS = 3, 3


class Sweep:
    """Each function gets `allowed` units, and `seconds` of CPU at the most."""

    def __init__(
        self,
        workspace: Workspace,
        functions: Functions,
        invariants: Sequence[Fact],
        contracts: Mapping[Function, Fact],
        allowed: int,
        seconds: float,
    ) -> None:
        self.workspace, self.functions = workspace, functions
        self.invariants, self.contracts = invariants, contracts
        self.allowed, self.seconds = allowed, seconds
        self.summaries: dict[Function, Summary] = {}
        # Those whose summaries tell of every place.
        self.whole: set[Function] = set()
        self.spots = Spots(functions)
        self.memory = Memory(workspace, self.spots, allowed, invariants, contracts)
        # On the monotonic clock; after it, no more functions are examined.
        self.deadline = math.inf
        self.breaks = cache(lambda function, fact: not keeps(effects(function), fact))
        self._estimate = cache(self._estimated)

    def examine(
        self,
        chosen: Sequence[Function],
        done: Callable[[Function], None],
        focus: Collection[Place] | None = None,
    ) -> None:
        """Adds their summaries. With `focus`, these tell of those places alone."""
        settings, machine = self.workspace.settings, Machine(metered=True, most_steps=MOST_STEPS)
        tasks = sorted(chosen, key=self.functions.rank.__getitem__)
        position = {function: at for at, function in enumerate(tasks)}
        under_way: dict[Function, tuple[Brief, list[str]]] = {}

        def needs(at: int) -> list[int]:
            return [position[callee] for callee in self._callees(tasks[at]) if callee in position]

        def start(function: Function) -> Brief | None:
            if time.monotonic() > self.deadline:
                return None
            if isinstance(brief := self._brief(function, focus), Summary):
                self.summaries[function] = brief
                if focus is None:
                    self.whole.add(function)
            else:
                plain = self._inherited(function, focus, but=self.contracts)
                keys = self.memory.keys(function, brief, [*map(self.spots.spot, plain)])
                if (stored := self.memory.get(keys)) is None:
                    under_way[function] = brief, keys
                    return brief
                self._conclude(function, brief, stored, focus).cached = True
            done(function)
            return None

        def work(function: Function, brief: Brief, tell: Callable[[Stored], None]) -> Stored:
            def packed(findings: Findings) -> Stored:
                return stored_of(findings, self.spots, self.contracts)

            task = task_of(function, brief, self.spots, self.invariants, self.contracts)
            examination = Examination(
                task, machine, self.allowed, settings.seed, lambda so_far: tell(packed(so_far))
            )
            return packed(examination.run())

        for finished in schedule(tasks, needs, start, work, settings.jobs, self.seconds):
            function, stored = finished.task, finished.value or Stored()
            brief, keys = under_way.pop(function)
            stored.gap = stored.gap or f"{function.span}: {finished.why_stopped}"
            for coverage in stored.coverage:
                coverage.open = [o for o in coverage.open if not self._is_safe(o[0])]
            if finished.status == "done":
                self.memory.put(keys, stored)
            summary = self._conclude(function, brief, stored, focus)
            summary.seconds = round(finished.seconds, 3)
            summary.error = finished.detail if finished.status == "crashed" else None
            done(function)

    def _callees(self, function: Function) -> list[Function]:
        """Those of its whole recursion, outside that."""
        functions, members = self.functions, self.functions.cycle[function]
        called = (callee for member in members for callee in functions.callees[member])
        return list({callee: None for callee in called if functions.cycle[callee] is not members})

    def _known(self, function: Function) -> Summary:
        return self.summaries.get(function) or Summary()

    def _is_safe(self, spot: Spot) -> bool:
        """Whether the place's own function has ruled it out for every call, in every state."""
        place = self.spots.place(spot)
        owner = self.functions.owner(place.span)
        if (
            owner is None
            or owner not in self.whole
            or place.span.start < owner.subprogram.body_start
        ):
            return False
        summary = self.summaries[owner]
        alone = len(self.functions.halves(owner)) == len(self.functions.cycle[owner]) == 1
        return alone and not (summary.invariants or summary.is_partial or place in summary.live)

    # What to ask

    def _inherited(
        self, function: Function, focus: Collection[Place] | None, but: Collection[Function] = ()
    ) -> dict[Place, str]:
        """What the callees leave open, from those that leave least."""
        known = (self._known(callee) for callee in self._callees(function) if callee not in but)
        return {
            place: why
            for summary in sorted(known, key=lambda summary: len(summary.live))
            for place, why in summary.live.items()
            if focus is None or place in focus or place.what == GAP
        }

    def _tainted(self, function: Function, callee: Function) -> bool:
        """Whether the callee's summary rests on an invariant that the function may break."""
        return any(self.breaks(function, fact) for fact in self._known(callee).invariants)

    def _brief(self, function: Function, focus: Collection[Place] | None) -> Brief | Summary:
        functions, inherited = self.functions, self._inherited(function, focus)
        callees, spot = self._callees(function), self.spots.spot
        if function in functions.blocked:
            places = [Place(GAP, function.span), *inherited]
            recursive = len(functions.cycle[function]) > 1
            return Summary(dict.fromkeys(places, functions.blocked[function]), blind=recursive)
        if functions.is_trivial(function):
            return Summary(height=self._height(function))
        gaps = [place for place in inherited if place.what == GAP]
        tainted = [callee for callee in callees if self._tainted(function, callee)]
        asked = [place for place in inherited if place.what != GAP]
        reopened: list[Function] = []
        if focus is None:
            reopened = [*self._owners(gaps), *tainted]
        elif gaps or tainted or len(functions.cycle[function]) > 1:
            asked = [place for place in focus if place.what != GAP]
            reopened = self._owners([place for place in focus if place.what == GAP])
        invariants = list({f: None for c in callees for f in self._known(c).invariants})
        if focus is not None and not asked and not reopened:
            return Summary(invariants=invariants, cost=self._estimate(function))
        known = [self._known(callee) for callee in callees]
        runs = (
            [(functions.names[c], w) for w in self._known(c).witnesses.values()] for c in callees
        )
        read, stages = effects(function).reads, self._stages(function)
        return Brief(
            [*map(spot, asked)],
            [spot(place) for place in asked if any(place in summary.hard for summary in known)],
            [functions.names[callee] for callee in reopened],
            stages,
            [n for n, fact in enumerate(self.invariants) if effects(fact.function).reads & read],
            list(islice(filter(None, chain.from_iterable(zip_longest(*runs))), _MOST_SEEDS)),
            focus is not None,
            [[*map(spot, group)] for group in self._wanted(function, asked, stages[-1])],
        )

    def _wanted(
        self, function: Function, asked: list[Place], hidden: list[Hide]
    ) -> list[list[Place]]:
        """The asked places of each function below it that it has a fair chance to guard."""

        def helpers(caller: Function) -> list[Function]:
            return [
                callee
                for callee in self._callees(caller)
                if len(self.functions.callers[callee]) <= _FEW_CALLERS
                and 0 < len(self._known(callee).live) <= 2 * _FEW_PLACES
            ]

        in_question = set(asked)
        behind = {p for hide in hidden for p in self._known(self.spots.by_name[hide.function]).live}
        lives = (self._known(helper).live for helper in closure([function], helpers)[1:])
        groups = (
            [p for p in live if p in in_question] for live in lives if len(live) <= _FEW_PLACES
        )
        return [group for group in groups if group and behind.isdisjoint(group)]

    def _owners(self, gaps: list[Place]) -> list[Function]:
        owners = filter(None, (self.functions.owner(gap.span) for gap in gaps))
        return [half for owner in owners for half in self.functions.halves(owner)]

    def _height(self, function: Function) -> int:
        return 1 + max((self._known(c).height for c in self._callees(function)), default=0)

    def _cost(self, function: Function) -> int:
        known = self.summaries.get(function)
        return known.cost if known else self._estimate(function)

    def _estimated(self, function: Function) -> int:
        if function in self.functions.blocked or self.functions.is_trivial(function):
            return 0
        below = [self._cost(callee) for callee in self._callees(function)]
        return _STATEMENT_EFFORT * len(function.body.flat) + sum(below)

    def _stages(self, function: Function) -> list[list[Hide]]:
        """With every heavy callee summarised; then with as many opened as there is room for."""
        first, second = self._hidden(function, 0), self._hidden(function, self.allowed // 2)
        return [first] if first == second else [first, second]

    def _hidden(self, function: Function, room: int) -> list[Hide]:
        """Heavy callees are opened, the nearest first, until they have taken up the room."""
        hidden: list[Hide] = []

        def opened_by(caller: Function) -> list[Function]:
            nonlocal room
            summary, cost = self._known(caller), self._cost(caller)
            heavy = cost > HEAVY or (summary.height > TALL and not room)
            if caller in members:
                return self.functions.callees[caller]
            if not heavy:
                return []
            own = cost - sum(c for c in map(self._cost, self._callees(caller)) if c > HEAVY)
            if own < room or effects(caller).traits & {"throw", "directive", "restore"}:
                room = max(room - max(own, 0), min(room, 1))
                return self.functions.callees[caller]
            may_fail = bool(summary.live) or self._tainted(function, caller)
            hidden.append(Hide(self.functions.names[caller], summary.result, may_fail))
            return []

        members = self.functions.cycle[function]
        closure([function], opened_by)
        return hidden

    # What follows

    def _conclude(
        self, function: Function, brief: Brief, stored: Stored, focus: Collection[Place] | None
    ) -> Summary:
        place, callees = self.spots.place, self._callees(function)
        needed = [fact for fact in self.invariants if fact.id in stored.needed]
        hidden = (self.spots.by_name[hide.function] for hide in brief.stages[0])
        summary = self.summaries[function] = Summary(
            witnesses={place(spot): witness for spot, witness in stored.witnesses},
            invariants=list(
                dict.fromkeys(chain(needed, *(self._known(c).invariants for c in callees)))
            ),
            result=stored.result,
            cost=stored.cost + sum(map(self._cost, hidden)),
            height=self._height(function),
        )
        each = [self._left_by(function, coverage) for coverage in stored.coverage]
        # Each stage is right by itself, so a place is live only if they all leave it.
        whole = [live for live in each if not any(p.what == GAP for p in live)]
        if whole:
            summary.live = {p: why for p, why in whole[-1].items() if all(p in o for o in whole)}
        elif each:
            summary.live = each[-1]
        else:
            places = [Place(GAP, function.span), *self._inherited(function, focus)]
            summary.live = dict.fromkeys(places, stored.gap or "")
        summary.live |= dict.fromkeys(summary.witnesses, "")
        recursive = len(self.functions.cycle[function]) > 1
        if any(recursive or self.functions.owner(p.span) is not function for p in summary.live):
            # What fails further down may be just what a callee's own examination did not get to.
            inherited = self._inherited(function, focus).items()
            summary.live |= {p: why for p, why in inherited if p.what == GAP} | summary.live
        if focus is not None:
            summary.live = {
                p: why for p, why in summary.live.items() if p in focus or p.what == GAP
            }
        summary.hard = {place(s) for c in stored.coverage for s, _, hard in c.open if hard}
        summary.hard |= {p for c in callees for p in self._known(c).hard}
        summary.hard &= summary.live.keys() - summary.witnesses.keys()
        own = (id_ for coverage in stored.coverage for id_ in coverage.contracts)
        summary.contracts = list(
            dict.fromkeys(chain(own, *(self._known(c).contracts for c in callees)))
        )
        summary.blind = recursive and summary.is_partial
        if focus is None:
            self.whole.add(function)
            if not summary.invariants and not summary.contracts and not brief.reopened:
                self.memory.learn(function, stored)
        return summary

    def _left_by(self, function: Function, coverage: Coverage) -> dict[Place, str]:
        live: dict[Place, str] = {}
        for callee in map(self.spots.by_name.__getitem__, coverage.passed_over):
            why = f"`{callee.name}` is too far down to be followed from `{function.name}`"
            live |= dict.fromkeys(self._known(callee).live, why)
            if self._tainted(function, callee):
                live[Place(GAP, callee.span)] = why
        for spot, why, _ in coverage.open:
            place = self.spots.place(spot)
            live[place] = f"{place.span}: {why}"
        return live
