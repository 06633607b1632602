"""Proving that functions keep to their frames, one body at a time."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field

from ptoverify.asl.declarations import Function
from ptoverify.asl.graph import effects
from ptoverify.encode.events import Cause, Place
from ptoverify.encode.plan import Fact, Kind, Plan
from ptoverify.engine.obligation import Obligation, Open
from ptoverify.engine.runs import Runner
from ptoverify.engine.search import Pass, Search
from ptoverify.smt.effort import Budget, remembered, units
from ptoverify.smt.solver import Solver

# No value matters here, so all but the shortest loops are summarised.
_SHORT = 8
_ONE_BODY = units(10)


@dataclass
class Frames:
    """Nothing is `open` if all the frames hold. They rest on the bodies that were `opened`."""

    open: list[Open] = field(default_factory=list)
    opened: list[Function] = field(default_factory=list)


def frame_of(function: Function) -> Fact | None:
    """What can stand for a call whose result does not matter, unless its body must be opened."""
    # The call that passes a recursion's limit fails in the caller's text.
    is_limited = function.body.recursion_limit is not None
    if is_limited or function.in_library or "throw" in effects(function).traits:
        return None
    return Fact(Kind.SUMMARY, function, may_fail=True)


def framed_in(done: Pass) -> list[Function]:
    """The functions that write, and whose frames stood for their bodies."""
    hidden = dict.fromkeys(fact.function for fact in done.used if fact.kind is Kind.SUMMARY)
    return [function for function in hidden if effects(function).writes]


def prove_frames(functions: Iterable[Function], budget: Budget) -> Frames:
    """Each body is proved with its callees' frames in their place, and then so are those.

    The text of a function that assigns no global shows its frame by itself.
    """
    total, pending = Frames(), list(functions)
    seen = set(pending)
    for function in pending:
        if not budget.left:
            span = function.span
            return Frames([Open(Cause.EFFORT, Place("", span), [(function, span)])])
        own, callees = _prove_body(function)
        total.open += own.open
        total.opened += own.opened
        pending += [callee for callee in callees if callee not in seen]
        seen.update(callees)
    return total


@remembered(most=10_000)
def _prove_body(entry: Function) -> tuple[Frames, list[Function]]:
    def in_place_of(function: Function) -> Fact | None:
        # A function with width parameters is proved at the widths of its calls.
        return None if function.signature.parameters else frame_of(function)

    plan = Plan(_SHORT, _SHORT, counters=False, in_place_of=in_place_of)
    obligation = Obligation(entry, asked=lambda _: False, rest_is_safe=True, framed=True)
    done, budget = Pass(), Budget(_ONE_BODY)
    for case in Search(obligation, Runner(entry), Solver(), 0).cases(plan, budget, done):
        while case.unanswered and case.ask(case.unanswered, budget):
            pass
    goals = [case.with_stack(goal) for case in done.cases for goal in case.open]
    if done.stopped:
        goals.insert(0, done.stopped)
    return Frames(goals, [entry, *done.opened]), framed_in(done)
