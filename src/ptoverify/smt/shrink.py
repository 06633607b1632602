"""Making a model small: as little state as possible, and each number as near to zero."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import Any

from ptoverify.smt.backend import Session
from ptoverify.smt.effort import Budget, units
from ptoverify.smt.lowering import ToIntegers
from ptoverify.smt.rewrite import Model, base_value, model_of, propagate, substitute
from ptoverify.smt.smtlib import query
from ptoverify.smt.terms import REAL, Term, const, walk

_ONE_CHECK = units(0.5)
# Of an array that is read at more indices than this, only the elements in the model are shrunk.
_LONG = 32


def shrink(goal: Term, model: Model, order: Sequence[object], budget: Budget) -> Model:
    """A model of the goal that is no larger. The unknowns of the owners in `order` shrink first."""
    allowed = budget.left
    model = _fewer_entries(goal, model, budget)
    # State that can have its base value keeps it, which leaves the solver a much smaller goal.
    unknowns = [term for term in walk([goal]) if term.op == "leaf"]
    used = {symbol for symbol, _ in model.entries}
    long = {symbol for symbol, count in Counter(u.data for u in unknowns).items() if count > _LONG}

    def is_idle(unknown: Term) -> bool:
        if unknown.data in long and all(index.op == "const" for index in unknown.args):
            return (unknown.data, tuple(index.data for index in unknown.args)) not in model.entries
        return unknown.data not in used

    idle = {
        unknown: const(unknown.sort, base_value(unknown.data))
        for unknown in unknowns
        if unknown.data.scope == "state" and is_idle(unknown)
    }
    rest = propagate(substitute(goal, idle))
    if rest.op == "const" or not budget.left:
        return model
    lowering = ToIntegers(rest)
    session = Session(query(lowering.goal), options={})

    def rank(unknown: Term) -> int:
        owner = lowering.original(unknown).data.owner
        return order.index(owner) if owner in order else len(order)

    best = model
    for unknown in sorted(session.query.names, key=rank):
        if unknown.data.scope != "hidden" and unknown.sort != REAL and budget.left:
            values = _minimise(
                session, unknown, abs(best.value(lowering.original(unknown))), budget
            )
            if values and (smaller := model_of(lowering.values(values))).value(goal):
                best = smaller
    return _fewer_entries(goal, best, Budget(budget.left + min(_ONE_CHECK, allowed)))


def _minimise(session: Session, unknown: Term, size: int, budget: Budget) -> dict[Term, Any] | None:
    """Searches upwards from zero in growing steps, and then by halves."""
    found, low, step = None, max(min(unknown.low, size), 0), 1
    while low < size and budget.left:
        probe = min(low + step - 1, (low + size - 1) // 2)
        if values := session.try_within(unknown, probe, min(_ONE_CHECK, budget.left)):
            found, size = values, abs(values[unknown])
        else:
            low, step = probe + 1, min(max(step * 2, step * step // 4), size)
    return found or session.try_within(unknown, size, min(_ONE_CHECK, budget.left))


def _fewer_entries(goal: Term, model: Model, budget: Budget) -> Model:
    """Returns values to their base, in ever smaller groups, while the goal still holds."""
    entries = {place: v for place, v in model.entries.items() if v != base_value(place[0])}
    groups = [[place for place in entries if place[0].scope != "hidden"]]
    while groups and budget.left:
        group = groups.pop()
        dropped = set(group)
        fewer = {place: value for place, value in entries.items() if place not in dropped}
        if Model(fewer).value(goal):
            entries = fewer
        elif len(group) > 1:
            groups += [group[: len(group) // 2], group[len(group) // 2 :]]
    return Model(entries)
