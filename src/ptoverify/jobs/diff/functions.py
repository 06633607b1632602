"""The functions that a change can reach, compared from the edits outwards while time lasts."""

from __future__ import annotations

import time
from collections import defaultdict
from collections.abc import Callable
from typing import NamedTuple

from ptoverify.asl import ir, types
from ptoverify.asl.declarations import Function, reach, resolve_all
from ptoverify.asl.errors import AslError, UndefinedError
from ptoverify.asl.graph import closure, cycles
from ptoverify.engine.equivalence import Comparison, compare
from ptoverify.engine.equivalence.pair import SHARED_VALUES, changed_types
from ptoverify.engine.equivalence.structure import same_steps
from ptoverify.engine.seeds import lifted
from ptoverify.jobs.diff.edits import Edits
from ptoverify.jobs.prove import proved_contracts
from ptoverify.jobs.workspace import Progress, Workspace
from ptoverify.results import NOT_TYPE_CHECKED, Result, Witness, witness_in
from ptoverify.smt.effort import units
from ptoverify.tasks.scheduler import schedule

_WITNESSES = 4
# The seconds of a function's first tries. The last one has the whole --timeout.
_TRIES = (0.1, 0.5, 2.5, 12.0)
# Execution gets this many times as long as the solver, up to so many seconds.
_STEERING, _MOST_STEERING = 3, 2.5
# The witnesses of an edited function are improved on once, in a try that is at least this long.
_FOR_WITNESSES = 2.5
_MOST_SEEDS = 12
# A worker is stopped once it has taken this many times as long as its effort should.
_OVERRUN = 3
_GRACE_SECONDS = 1.0
_WORST_FIRST = ("error", "different", "unknown", "equivalent")
_BY_CALLEES = "all that it calls is equivalent"
_OUT_OF_BUDGET = "the --budget ran out"


class _Brief(NamedTuple):
    """One try's effort for the solver and for execution, and the runs to start with, each with
    the callee that it is of."""

    seconds: float
    steering: float
    seeds: list[tuple[str, Witness]]


class FunctionDiff:
    def __init__(self, old: Workspace, new: Workspace, edits: Edits, progress: Progress) -> None:
        self.old, self.new, self.edits, self.progress = old, new, edits, progress
        either = edits.old.functions | edits.new.functions
        self.names = [name for name in edits.causes if name in either]
        self.decided: dict[str, Comparison] = {}
        self.seconds: dict[str, float] = defaultdict(float)
        self.callees: dict[str, list[str]] = {name: [] for name in self.names}
        for name in self.names:
            for user in edits.users([name]):
                self.callees.get(user, []).append(name)
        self.order = [
            n for members in cycles(self.names, self.callees.__getitem__) for n in members
        ]
        # The states from which some function was seen to differ, the latest first.
        self.states: list[dict[str, str]] = []
        both = edits.old.functions & edits.new.functions
        below = closure(self.names, lambda name: edits.new.mentions(edits.new.text(name)) & both)
        (was, _), (now, _) = (proved_contracts(w, both.intersection(below)) for w in (old, new))
        self.contracts = was, now
        timeout = new.settings.timeout
        self.allowances = [*(seconds for seconds in _TRIES if seconds < timeout), timeout]
        for name in self.names:
            if name not in edits.old.functions or name not in edits.new.functions:
                verdict = "added" if name in edits.new.functions else "removed"
                self.decided[name] = Comparison(verdict)

    def run(self, deadline: float, first: float, later: float) -> list[Result]:
        """Each function gets a short try, and those that need more get longer and longer ones.

        The `first` tries and the `later` ones may take so many seconds, even past the deadline.
        """
        self._round(self.allowances[0], max(deadline, time.monotonic() + first))
        deadline = max(deadline, time.monotonic() + later)
        for allowance in self.allowances[1:]:
            self._round(allowance, deadline)
        suspects = self._suspects()
        for name in self.order:
            if name in suspects:
                self.decided.setdefault(name, Comparison("unknown", _OUT_OF_BUDGET))
            elif not self._is_settled(name):
                self.decided[name] = self._by_callees(name)
        return [*map(self._result, self.names)]

    def _by_callees(self, name: str) -> Comparison:
        """An unedited function over settled callees, unless a missing decoder hides some."""
        try:
            if self.new.subject.lacks_decoder:
                reach(self.new.subject.program.functions(name))
        except AslError as error:
            return Comparison("unknown", self._unresolved(error))
        below = [self.decided[callee] for callee in self.callees[name] if callee in self.decided]
        contracts = list({id_: None for found in below for id_ in found.contracts})
        return Comparison("equivalent", _BY_CALLEES, agrees=True, contracts=contracts)

    def landings(self) -> list[str]:
        """After `run`: where a change lands, and may have changed what the function does."""
        return [
            n for n in self.edits.roots if self.decided[n].verdict not in ("equivalent", "removed")
        ]

    def cleared(self) -> set[str]:
        """After `run`: the functions that cannot be to blame for anything."""
        return {*filter(self._is_settled, self.names)}

    def frontier(self) -> dict[str, Comparison]:
        """After `run`: the roots, and the functions that are proved to hide a change below them."""
        hiding = filter(self._is_settled, sorted(self._suspects()))
        return {name: self.decided[name] for name in (*self.edits.roots, *hiding)}

    def _is_settled(self, name: str) -> bool:
        """Whether a caller cannot tell the function's two versions apart."""
        found = self.decided.get(name)
        return found is not None and found.hides_edit

    def _suspects(self) -> set[str]:
        """The roots, and the callers of any suspect that is not settled."""

        def callers(name: str) -> list[str]:
            users = [] if self._is_settled(name) else self.edits.users([name])
            return [user for user in users if user in self.callees]

        return set(closure(self.edits.roots, callers))

    def _round(self, seconds: float, deadline: float) -> None:
        """Tries what is undecided, each function after the callees whose findings it uses."""
        roots, suspects = set(self.edits.roots), self._suspects()
        waiting = [n for n in self.order if n in suspects and self._may_change(n)]
        first, last = (seconds == self.allowances[end] for end in (0, -1))
        if early := seconds < _FOR_WITNESSES and not last:
            waiting = [*filter(self._is_undecided, waiting)]
        if not first:
            waiting = self._by_urgency(waiting)
        steering = min(_STEERING * seconds, _MOST_STEERING)
        position = {name: at for at, name in enumerate(waiting)}
        rank = {name: at for at, name in enumerate(self.order)}

        def needs(at: int) -> list[int]:
            name = waiting[at]
            below = (n for n in self.callees[name] if n in position and rank[n] < rank[name])
            return [position[n] for n in below if self._is_undecided(n)]

        def start(name: str) -> _Brief | None:
            callees = self.callees[name]
            unsettled = [n for n in callees if n in suspects and not self._is_settled(n)]
            if time.monotonic() > deadline:
                return None
            if name not in roots and not unsettled:
                # It waited in vain: no caller can tell its callees' versions apart.
                self._record(name, self._by_callees(name), 0)
                return None
            if found := self._by_structure(name):
                self._record(name, found, 0)
                return None
            # What calls a hard function is no easier, so it is only executed.
            stuck = any(map(self._may_change if first else self._is_undecided, unsettled))
            patient = not stuck or (name in self.edits.edited and not first)
            if not self._is_undecided(name):
                return _Brief(seconds, 0, [])
            if patient or last:
                return _Brief(seconds, steering, self._seeds(name))
            return _Brief(0, min(seconds, steering), self._seeds(name))

        def work(name: str, brief: _Brief, _: Callable[[Comparison], None]) -> Comparison:
            return self._overloads(name, brief)

        usual = seconds + steering
        limit = min(_OVERRUN * usual, max(deadline - time.monotonic(), 0)) + _GRACE_SECONDS
        for finished in schedule(waiting, needs, start, work, self.new.settings.jobs, limit):
            found = finished.value or (
                Comparison("error", finished.detail)
                if finished.status == "crashed"
                else Comparison("unknown", finished.why_stopped, out_of_time=True)
            )
            self._record(finished.task, found, finished.seconds, early or first)
            if time.monotonic() > deadline:
                break

    def _by_urgency(self, names: list[str]) -> list[str]:
        """First those that most others wait for, and last those that only want more witnesses."""
        undecided = set(filter(self._is_undecided, names))

        def callers(name: str) -> list[str]:
            return [user for user in self.edits.users([name]) if user in undecided]

        return sorted(names, key=lambda n: -len(closure([n], callers)) * (n in undecided))

    def _is_undecided(self, name: str) -> bool:
        found = self.decided.get(name)
        return found is None or (found.out_of_time and found.verdict == "unknown")

    def _may_change(self, name: str) -> bool:
        return name not in self.decided or self.decided[name].out_of_time

    def _record(self, name: str, found: Comparison, seconds: float, early: bool = False) -> None:
        first, earlier = name not in self.decided, self.decided.get(name)
        if earlier and earlier.counterexamples and not found.counterexamples:
            found = earlier
        # An edited function is worth another try for more witnesses, and smaller ones.
        found.out_of_time &= found.verdict == "unknown" or (early and name in self.edits.edited)
        self.decided[name] = found
        self.seconds[name] += seconds
        for state in (example.state for example in found.counterexamples):
            self.states = [state, *(other for other in self.states if other != state)]
        if first:
            self.progress(self._result(name), len(self.names))

    def _seeds(self, name: str) -> list[tuple[str, Witness]]:
        """The runs that told its callees apart, and then the states that told others apart."""
        below = ((n, self.decided[n]) for n in self.callees[name] if n in self.decided)
        own = [(n, witness_in(c)) for n, found in below for c in found.counterexamples]
        return [*own[:_MOST_SEEDS], *(("", Witness(state=s)) for s in self.states[:_MOST_SEEDS])]

    def _by_structure(self, name: str) -> Comparison | None:
        """For a function that takes the same steps in both revisions, over callees that agree."""
        used: list[Comparison] = []

        def agree(old: Function, new: Function) -> bool:
            if old.name != new.name or _kinds(old) != _kinds(new):
                return False
            if new.name not in self.callees:
                return True
            found = self.decided.get(new.name)
            used.extend([found] if found else [])
            return found is not None and found.agrees and not found.nested

        try:
            pairs = self._paired(name)
            for old, new in pairs or ():
                resolve_all([old, new])
            if not pairs or not all(same_steps(old, new, agree) for old, new in pairs):
                return None
        except AslError:
            return None
        touched = [changed_types(old, new) for old, new in pairs]
        narrowed = any(narrow for _, narrow in touched) or any(found.bounds for found in used)
        return Comparison(
            "equivalent",
            bounds=[SHARED_VALUES] * narrowed,
            retyped=any(retyped for retyped, _ in touched),
            agrees=True,
            contracts=list({id_: None for found in used for id_ in found.contracts}),
        )

    def _paired(self, name: str) -> list[tuple[Function, Function]] | None:
        """Each overload and half of an accessor with its counterpart; None if one has none."""
        old, new = (side.subject.program.functions(name) for side in (self.old, self.new))
        if len(old) > 1 or len(new) > 1:
            old, new = sorted(old, key=_kinds), sorted(new, key=_kinds)
            if [*map(_kinds, old)] != [*map(_kinds, new)]:
                return None
        return list(zip(old, new, strict=True))

    def _overloads(self, name: str, brief: _Brief) -> Comparison:
        """The worst verdict among the overloads, and the halves of an accessor."""
        try:
            if (pairs := self._paired(name)) is None:
                return Comparison("different", "an overload was added or removed")
            found = [self._pair(old, new, brief, 1 / len(pairs)) for old, new in pairs]
        except AslError as error:
            return Comparison("unknown", self._unresolved(error))
        worst = min(found, key=lambda comparison: _WORST_FIRST.index(comparison.verdict))
        worst.retyped = any(comparison.retyped for comparison in found)
        worst.agrees = all(comparison.agrees for comparison in found)
        worst.nested = any(comparison.nested for comparison in found)
        worst.contracts = list({id_: None for comparison in found for id_ in comparison.contracts})
        worst.bounds = list({text: None for comparison in found for text in comparison.bounds})
        return worst

    def _unresolved(self, error: AslError) -> str:
        """A fault that the change brought is the user's to mend; an older one is no news."""
        side = self.old if error.span.source in self.old.subject.sources else self.new
        if isinstance(error, UndefinedError) and (reason := side.subject.needs_decoder(error)):
            return reason
        if side is self.new and self.edits.is_news(error.span):
            raise error
        if side is self.new:
            return str(error)
        return f"in the old revision: {error}"

    def _pair(self, old: Function, new: Function, brief: _Brief, share: float) -> Comparison:
        before, after = (
            side.placed([function, *(s for fact in held.values() for s in fact.statements)])
            for side, function, held in zip(
                (self.old, self.new), (old, new), self.contracts, strict=True
            )
        )
        key = self.new.key("diff", new.node.role, before, after)
        if (comparison := self.new.cache.get(key, Comparison)) is None:
            seed = self.new.settings.seed
            runs = [
                lifted(new, callee, run)
                for name, run in brief.seeds
                for callee in new.program.functions(name) or [new]
            ]
            most = _WITNESSES if new.name in self.edits.edited else 1
            allowed, steering = units(brief.seconds * share), units(brief.steering * share)
            comparison = compare(old, new, allowed, seed, most, self.contracts, runs, steering)
            if not comparison.out_of_time:
                self.new.cache.put(key, comparison)
        return comparison

    def _result(self, name: str) -> Result:
        found = self.decided[name]
        return Result(
            id=name,
            verdict=found.verdict,
            ok=found.verdict != "error",
            seconds=round(self.seconds[name], 3),
            bounds=found.bounds,
            contracts=found.contracts,
            notes=[NOT_TYPE_CHECKED] * (found.verdict == "equivalent"),
            counterexamples=found.counterexamples,
            reason=found.reason,
            location=self.edits.place(name),
            details={"edited": name in self.edits.edited, "through": self.edits.causes[name]},
        )


def _kinds(function: Function) -> list[str]:
    """What tells overloads apart."""
    return [function.node.role, *(_kind(formal.type) for formal in function.signature.arguments)]


def _kind(type_: ir.Type) -> str:
    match type_:
        case ir.Array():
            return f"array of {_kind(type_.element)}"
        case ir.Tuple():
            return f"({', '.join(map(_kind, type_.items))})"
        case ir.Integer() | ir.Bits():
            return type(type_).__name__.lower()
    return types.describe(type_)
