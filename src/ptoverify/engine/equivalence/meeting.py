"""Which of some functions the runs of an entry can call, as its encoding shows without a solver.

A run that calls none of the functions that changed takes the same steps in both revisions.
"""

from __future__ import annotations

from collections.abc import Callable, Container
from functools import cache

from ptoverify.asl import ir
from ptoverify.asl.declarations import Function
from ptoverify.asl.errors import LimitError
from ptoverify.asl.graph import Component, callees, closure, component, effects
from ptoverify.encode.entry import encode
from ptoverify.encode.events import Role, every
from ptoverify.encode.plan import Fact, Kind, Plan
from ptoverify.smt.effort import Budget, ExhaustedError, units

_EFFORT = units(5)


class Meetings:
    """`targets` has names. What lies behind a target or a `barrier` is not looked at.

    With `coarse`, it knows nothing of the results of other functions, which is faster where the
    entry's arguments would not decide them anyway.
    """

    def __init__(
        self,
        targets: Container[str],
        barrier: Callable[[str], bool] = lambda _: False,
        coarse: bool = False,
    ) -> None:
        self.targets, self.barrier, self.coarse = targets, barrier, coarse
        self._leads_to_target = cache(self._target_below)
        self._is_costly = cache(self._loop_below)
        self._plan = Plan(
            1, 1, counters=False, compares_states=False, in_place_of=cache(self._in_place_of)
        )

    def of(self, entry: Function) -> list[str]:
        """It may name a target that no run calls, but leaves none out. Raises AslError."""
        if not self._leads_to_target(component(entry)):
            return []
        called: list[Function] = []
        try:
            for encoding in encode(entry, self._plan, Budget(_EFFORT)):
                if any(event.role in (Role.CUT, Role.DOUBT) for event in every(encoding.events)):
                    return self._named_below(entry)
                called += [*encoding.opened, *(fact.function for fact in encoding.used)]
        except (ExhaustedError, LimitError, RecursionError):
            return self._named_below(entry)
        return sorted({function.name for function in called if function.name in self.targets})

    def _named_below(self, entry: Function) -> list[str]:
        below = closure([entry], lambda f: () if self.barrier(f.name) else callees(f))
        return sorted({function.name for function in below if function.name in self.targets})

    def _in_place_of(self, function: Function) -> Fact | None:
        """A function that does not matter here gives any result, and any value in its frame."""
        total, cycle = effects(function), component(function)
        if function.in_library or function.program.proofs or "throw" in total.traits:
            return None
        if function.name not in self.targets and not self.barrier(function.name):
            if self._leads_to_target(cycle):
                return None
            if not self.coarse and not total.writes and not self._is_costly(cycle):
                return None
        return Fact(Kind.SUMMARY, function, may_fail=True)

    def _target_below(self, cycle: Component) -> bool:
        own = any(member.name in self.targets for member in cycle.members)
        return own or any(map(self._leads_to_target, cycle.below))

    def _loop_below(self, cycle: Component) -> bool:
        members = [member for member in cycle.members if not member.in_library]
        loops = any(isinstance(s, ir.Loop) for member in members for s in member.body.flat)
        recurses = any(member in callees(other) for member in members for other in members)
        return loops or recurses or any(map(self._is_costly, cycle.below))
