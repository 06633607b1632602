"""Whether a function's callers keep it from failing at a place, examining them only as needed."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import cache

from ptoverify.asl.declarations import Function
from ptoverify.asl.graph import closure, component
from ptoverify.encode.events import Place
from ptoverify.jobs.check.summaries import GAP
from ptoverify.jobs.check.sweep import Sweep

_Question = tuple[Function, Place]


class Guards:
    def __init__(self, sweep: Sweep) -> None:
        self.sweep, self.functions = sweep, sweep.functions
        self._answers: dict[_Question, bool | Function] = {}
        self._sentries = cache(self._sentries_of)

    def settle(self, chosen: Sequence[Function], done: Callable[[Function], None]) -> None:
        """Examines callers, round by round, until it is known of each live place of the chosen."""
        sweep, functions = self.sweep, self.functions
        questions = [(f, place) for f in chosen for place in sweep.summaries[f].live]
        focus = dict.fromkeys(place for _, place in questions)
        owners = (functions.owner(place.span) for place in focus)
        starts = [*chosen, *(half for owner in owners if owner for half in functions.halves(owner))]
        above = set(closure(starts, functions.callers.__getitem__))

        def unexamined(function: Function) -> Iterable[Function]:
            return (
                f for f in functions.callees[function] if f in above and f not in sweep.summaries
            )

        tried: set[Function] = set()
        while True:
            self._answers.clear()
            answers = (self._answer(*question) for question in questions)
            wanted = {a: None for a in answers if isinstance(a, Function) and a not in tried}
            if not wanted:
                return
            tried.update(wanted)
            sweep.examine(closure(wanted, unexamined), done, focus)

    def is_guarded(self, function: Function, place: Place) -> bool:
        """Whether the function has callers, and each rules the place out or is guarded in turn."""
        return self._answer(function, place) is True

    def _answer(self, function: Function, place: Place) -> bool | Function:
        """True or False; or the caller to examine next, if that depends on it."""
        if (function, place) not in self._answers:
            # A recursion is no guard by itself.
            self._answers[function, place] = False
            self._answers[function, place] = self._by_callers(function, place)
        return self._answers[function, place]

    def _by_callers(self, function: Function, place: Place) -> bool | Function:
        summaries, pending = self.sweep.summaries, list(self._sentries(function))
        answer: bool | Function = bool(pending)
        direct, seen = set(pending), set(pending)
        for caller in pending:
            found: bool | Function = True
            if (summary := summaries.get(caller)) is None:
                found = caller
            elif summary.blind or (summary.is_partial and caller not in direct):
                found = False
            elif place in summary.live:
                found = self._answer(caller, place)
            elif place.what == GAP and summary.live and self._recurse(function, caller):
                # A function of the same recursion lists what fails, and no gap.
                found = False
            elif summary.invariants:
                # It rules the place out only in states that those above it may not leave it.
                others = [other for other in self._breakers(caller) if other not in seen]
                seen.update(others)
                pending += others
            if found is False:
                return False
            if answer is True:
                answer = found
        return answer

    def _recurse(self, function: Function, other: Function) -> bool:
        return self.functions.cycle[function] is self.functions.cycle[other]

    def _sentries_of(self, function: Function) -> list[Function]:
        """Its callers, the outermost and then the smallest first.

        Under a recursion's limit, what a caller does depends on the calls before it, so every
        function of that recursion counts as one.
        """
        functions = self.functions
        limited = function not in functions.blocked and component(function).limited
        callers = [*functions.callers[function], *(functions.cycle[function] if limited else ())]
        return sorted(
            dict.fromkeys(caller for caller in callers if caller is not function),
            key=lambda caller: (bool(functions.callers[caller]), functions.rank[caller]),
        )

    def _breakers(self, function: Function) -> list[Function]:
        """The functions above this one that may break an invariant that it rests on."""
        functions, invariants = self.functions, self.sweep.summaries[function].invariants

        def breaks(other: Function) -> bool:
            return other in functions.blocked or any(
                self.sweep.breaks(other, i) for i in invariants
            )

        above = closure([function], functions.callers.__getitem__)[1:]
        return [other for other in above if breaks(other)]
