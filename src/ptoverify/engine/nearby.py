"""From the model of a failure that contracts only allow, to models that the real bodies have.

Such a model often has the types, the sizes and the position of a real failure. But a contract has
hidden something else that the run needs, such as which shapes are legal, or that there is room.
"""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace

from ptoverify.asl import ir
from ptoverify.encode.events import Place, Role, ends_run, every, first_met
from ptoverify.encode.plan import Plan
from ptoverify.engine.obligation import Open
from ptoverify.engine.search import Case, Pass
from ptoverify.smt.arithmetic import at_most, equal, integer
from ptoverify.smt.effort import Budget, ExhaustedError
from ptoverify.smt.rewrite import Model, propagate
from ptoverify.smt.terms import BOOL, FALSE, INT, Term, all_of, and_, const, walk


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
            if value.data > 0:
                sizes.append(at_most(value, term))
    return [numbers, settings, sizes]


def failing_alike(case: Case, hint: Open, budget: Budget) -> Model | None:
    """A failure of `case`, whose plan has no contracts, with the same numbers wherever the hint's
    read them. The settings stay too, and with those fixed little is hard. Raises ExhaustedError."""
    assert hint.model is not None
    places = {place for place in case.unanswered if case.role(place) is Role.FAIL}
    with budget.enforced():
        goal = case.goal(lambda event: event.role is Role.FAIL and event.place in places)
        given = [term for term in hint.read if term.sort == INT and _is_given(term)]
        for unknown in dict.fromkeys([*_settings(goal), *given]):
            narrower = propagate(and_(equal(unknown, integer(hint.model.value(unknown))), goal))
            if narrower is not FALSE:
                goal = narrower
    model = case.search.solver.decide(goal, budget)
    return None if model is None else case.small_model(goal, model)


def _settings(goal: Term) -> list[Term]:
    """The given integers with few values, such as enumerations, whose indices are such too."""
    found: dict[Term, None] = {}
    for term in walk([goal]):
        if term.op == "leaf" and term.sort == INT and term.data.scope != "hidden" and term.values:
            if all(index.op == "const" or index in found for index in term.args):
                found[term] = None
    return list(found)


def _is_given(unknown: Term) -> bool:
    return all(part.data.scope != "hidden" for part in walk([unknown]) if part.op == "leaf")
