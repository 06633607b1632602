"""The functions that a change can reach, compared from the edits outwards while time lasts."""

from __future__ import annotations

import contextlib
import time
from collections import Counter, defaultdict
from collections.abc import Callable
from itertools import product

from ptoverify.asl import ir, types
from ptoverify.asl.declarations import Function, reach
from ptoverify.asl.errors import AslError, UndefinedError
from ptoverify.engine.equivalence import Comparison, compare
from ptoverify.jobs.diff.edits import Edits
from ptoverify.jobs.prove import proved_contracts
from ptoverify.jobs.workspace import Progress, Workspace
from ptoverify.results import Result
from ptoverify.smt.effort import units
from ptoverify.tasks.scheduler import run_tasks

_WITNESSES = 4
# The seconds of a function's first tries. The last one has the whole --timeout.
_TRIES = (0.5, 2.5, 12.0)
_WITNESS_SECONDS = 8.0
_GRACE_SECONDS = 1.0
_WORST_FIRST = ("error", "different", "unknown", "equivalent")
_OUT_OF_BUDGET = "the --budget ran out"


class FunctionDiff:
    def __init__(self, old: Workspace, new: Workspace, edits: Edits, progress: Progress) -> None:
        self.old, self.new, self.edits, self.progress = old, new, edits, progress
        either = edits.old.functions | edits.new.functions
        self.names = [name for name in edits.causes if name in either]
        self.decided: dict[str, Comparison] = {}
        self.seconds: dict[str, float] = defaultdict(float)
        self.tries = Counter[str]()
        self.contracts = proved_contracts(old)[0], proved_contracts(new)[0]
        timeout = new.settings.timeout
        self.allowances = [*(seconds for seconds in _TRIES if seconds < timeout), timeout]
        for name in self.names:
            if name not in edits.old.functions or name not in edits.new.functions:
                verdict = "added" if name in edits.new.functions else "removed"
                self.decided[name] = Comparison(verdict)

    def run(self, deadline: float) -> list[Result]:
        """Each function gets a short try, and those that need more get longer and longer ones."""
        while time.monotonic() < deadline and (wave := self._next_wave()):
            self._compare(wave, deadline)
        for name in self._suspects():
            self.decided.setdefault(name, Comparison("unknown", _OUT_OF_BUDGET))
        suspects = set(self._suspects())
        for name in self.names:
            if name not in suspects and not self._is_settled(name):
                self.decided[name] = self._by_callees(name)
        return [*map(self._result, self.names)]

    def _by_callees(self, name: str) -> Comparison:
        """An unedited function over settled callees, unless a missing decoder hides some."""
        try:
            if self.new.subject.lacks_decoder:
                reach(self.new.subject.program.functions(name))
        except AslError as error:
            return Comparison("unknown", self._unresolved(error))
        return Comparison("equivalent", "all that it calls is equivalent")

    def landings(self) -> list[str]:
        """After `run`: where a change lands, and may have changed what the function does."""
        return [
            n for n in self._roots() if self.decided[n].verdict not in ("equivalent", "removed")
        ]

    def cleared(self) -> set[str]:
        """After `run`: the functions that cannot be to blame for anything."""
        return {*filter(self._is_settled, self.names)}

    def _is_settled(self, name: str) -> bool:
        """Whether a caller cannot tell the function's two versions apart."""
        found = self.decided.get(name)
        return found is not None and found.hides_edit

    def _roots(self) -> list[str]:
        """The functions that need the solver, whatever becomes of their callees."""
        edits = self.edits
        data = (name for name in edits.causes if name in edits.old.data or name in edits.new.data)
        # A limit counts the calls under way, which a callee's own comparison does not see.
        limited = (name for name in edits.users(["recurselimit"]) if name in edits.causes)
        functions = set(self.names)
        found = dict.fromkeys((*edits.edited, *edits.users(data), *limited))
        return [name for name in found if name in functions]

    def _suspects(self, through_undecided: bool = True) -> list[str]:
        """The roots, and the callers of any suspect that is not settled, nearest first."""
        found = self._roots()
        unseen = set(self.names).difference(found)
        for name in found:
            if not self._is_settled(name) and (through_undecided or name in self.decided):
                callers = [user for user in self.edits.users([name]) if user in unseen]
                unseen.difference_update(callers)
                found += callers
        return found

    def _next_wave(self) -> list[str]:
        """The edits first, then callees before callers. What calls a hard function waits a turn."""
        tries = self.tries
        hard = {name for name, found in self.decided.items() if found.out_of_time}
        suspects = self._suspects(through_undecided=False)
        waiting = [
            name
            for name in suspects
            if name not in self.decided or (name in hard and tries[name] < len(self.allowances))
        ]
        if untried := [n for n in waiting if n in self.edits.edited and not tries[n]]:
            return untried
        burden: dict[str, int] = {}
        for count in sorted({tries[name] for name in hard}):
            burden |= dict.fromkeys(self.edits.above(n for n in hard if tries[n] == count), count)
        turns = {name: tries[name] + (burden.get(name, 0) > tries[name]) for name in waiting}
        first = min(turns.values(), default=0)
        due = [name for name in waiting if turns[name] == first]
        later = self.edits.above(due)
        return [name for name in due if name not in later] or due

    def _compare(self, names: list[str], deadline: float) -> None:
        allowances = {name: self.allowances[self.tries[name]] for name in names}
        thorough = min(_WITNESS_SECONDS, self.allowances[-1])

        def work(name: str, interim: Callable[[Comparison], None]) -> Comparison:
            seconds = allowances[name]
            found = self._overloads(name, seconds)
            if found.counterexamples and found.out_of_time and seconds < thorough:
                # There was no time to make the witnesses small.
                interim(found)
                found = max(self._overloads(name, thorough), found, key=_has_witness)
            return found

        # What is resolved here, no worker has to resolve again.
        for side, name in product((self.old, self.new), names):
            with contextlib.suppress(AslError):
                reach(side.subject.program.functions(name))
        left = max(deadline - time.monotonic(), 0)
        longest = min(max(allowances.values()) + thorough, left) + _GRACE_SECONDS
        for finished in run_tasks(names, work, self.new.settings.jobs, longest):
            name = finished.task
            found = self.decided[name] = finished.value or (
                Comparison("error", finished.detail)
                if finished.status == "crashed"
                else Comparison("unknown", "the time ran out", out_of_time=True)
            )
            found.out_of_time &= found.verdict == "unknown"
            self.tries[name] += 1
            self.seconds[name] += finished.seconds
            if self.tries[name] == 1:
                self.progress(self._result(name), len(self.names))
            if time.monotonic() > deadline:
                break

    def _overloads(self, name: str, seconds: float) -> Comparison:
        """The worst verdict among the overloads, and the halves of an accessor."""
        try:
            old, new = (side.subject.program.functions(name) for side in (self.old, self.new))
            if len(old) != len(new):
                return Comparison("different", "an overload was added or removed")
            if len(old) > 1:
                old, new = sorted(old, key=_kinds), sorted(new, key=_kinds)
                if [*map(_kinds, old)] != [*map(_kinds, new)]:
                    return Comparison("different", "the signature of an overload changed")
            found = [self._pair(a, b, seconds / len(old)) for a, b in zip(old, new, strict=True)]
        except AslError as error:
            return Comparison("unknown", self._unresolved(error))
        worst = min(found, key=lambda comparison: _WORST_FIRST.index(comparison.verdict))
        worst.retyped = any(comparison.retyped for comparison in found)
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

    def _pair(self, old: Function, new: Function, seconds: float) -> Comparison:
        before, after = (
            side.placed([function, *(s for fact in held.values() for s in fact.statements)])
            for side, function, held in zip(
                (self.old, self.new), (old, new), self.contracts, strict=True
            )
        )
        key = self.new.key("diff", new.node.role, before, after)
        if (comparison := self.new.cache.get(key, Comparison)) is None:
            seed = self.new.settings.seed
            comparison = compare(old, new, units(seconds), seed, _WITNESSES, self.contracts)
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
            counterexamples=found.counterexamples,
            reason=found.reason,
            location=self.edits.place(name),
            details={"edited": name in self.edits.edited, "through": self.edits.causes[name]},
        )


def _has_witness(comparison: Comparison) -> bool:
    return bool(comparison.counterexamples)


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
