"""Proving that the functions which a proof hides keep to their frames."""

from __future__ import annotations

from dataclasses import replace

from ptoverify.asl.declarations import Function
from ptoverify.asl.graph import effects
from ptoverify.encode.plan import Kind, Plan
from ptoverify.engine.obligation import Obligation
from ptoverify.engine.runs import Runner
from ptoverify.engine.search import Pass, Search
from ptoverify.smt.effort import Budget
from ptoverify.smt.solver import Solver

# No value matters here, so all but the shortest loops are summarised.
_SHORT = 8


def prove_frames(proved: Pass, plan: Plan, solver: Solver, budget: Budget) -> Pass:
    """Of each hidden function that writes, and of those hidden in it. Nothing is open if all hold.

    The text of a function that assigns no global shows its frame by itself.
    """
    plan = replace(plan, unroll=_SHORT, summarise_above=_SHORT, traces=False, counters=False)
    done, pending = Pass(), _writers(proved)
    for function in pending:
        obligation = Obligation(function, asked=lambda _: False, rest_is_safe=True, framed=True)
        for case in Search(obligation, Runner(function), solver, 0).cases(plan, budget, done):
            while case.unanswered and case.ask(case.unanswered, budget):
                pass
        pending += [other for other in _writers(done) if other not in pending]
    return done


def _writers(done: Pass) -> list[Function]:
    used = (fact for case in done.cases for fact in case.encoding.used)
    hidden = dict.fromkeys(fact.function for fact in used if fact.kind is Kind.SUMMARY)
    return [function for function in hidden if effects(function).writes]
