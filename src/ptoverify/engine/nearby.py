"""From a model that breaks a proof's real assumptions, to a like one that meets them.

A contract can hide from the solver what an assumption means, such as which shapes are legal. The
model of a failure then has the sizes and the position of a real one, but no run has its inputs.
"""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace

from ptoverify.asl import ir
from ptoverify.encode.events import Place, Role, ends_run, every, first_met
from ptoverify.encode.plan import Plan
from ptoverify.engine.search import Case, Pass
from ptoverify.smt.arithmetic import at_most, equal, integer
from ptoverify.smt.effort import Budget, ExhaustedError
from ptoverify.smt.rewrite import Model
from ptoverify.smt.terms import BOOL, INT, Term, all_of, and_, const, walk


def meeting_assumptions(origin: Case, model: Model, bodies: Plan, budget: Budget) -> Model | None:
    """`model` is of `origin`, and `bodies` is a plan with no contracts. Raises ExhaustedError."""
    search = origin.search
    cases = search.cases(replace(bodies, cut_at=_after_assumptions(origin)), budget, Pass())
    case = next((case for case in cases if model.value(case.encoding.hypothesis)), None)
    if case is None:
        return None
    end = Place("end", search.obligation.entry.span)
    with budget.enforced():
        goal = case.encoding.goal(lambda e: e.role is Role.CUT or e.place == end, ends_run)
    inputs = [term for term in walk([goal]) if term.op == "leaf" and term.data.scope != "hidden"]
    groups, found = _likenesses(inputs, model), None
    with suppress(ExhaustedError):
        while groups:
            group = groups.pop()
            narrower = and_(all_of(group), goal)
            if nearer := search.solver.decide(narrower, budget):
                goal, found = narrower, nearer
            elif len(group) > 1:
                groups += [group[len(group) // 2 :], group[: len(group) // 2]]
    if found is None:
        return None
    read = {term.data for term in inputs}
    unread = {place: value for place, value in model.entries.items() if place[0] not in read}
    return Model(unread | case.small_model(goal, found).entries)


def _after_assumptions(case: Case) -> ir.Stmt | None:
    """The entry's first statement after those that lead to an assumption."""
    events = case.encoding.events
    last = [event for event in every(events) if event.role is Role.DISCARD][-1:]
    met = first_met(events, lambda event: event in last)
    end = case.stack_of(met)[0][1].end if met else 0
    statements = case.search.obligation.entry.body.statements
    return next((statement for statement in statements if statement.span.start >= end), None)


def _likenesses(inputs: list[Term], model: Model) -> list[list[Term]]:
    """What to keep of the model, the most wanted last: that each number is the same; that each
    setting, such as a type or a flag, is; and that no number is smaller."""
    numbers, settings, sizes = [], [], []
    for term in inputs:
        if term.sort == BOOL or term.values:
            settings.append(equal(term, const(term.sort, model.value(term))))
        elif term.sort == INT:
            value = integer(model.value(term))
            numbers.append(equal(term, value))
            sizes += [at_most(value, term)] if value.data > 0 else []
    return [numbers, settings, sizes]
