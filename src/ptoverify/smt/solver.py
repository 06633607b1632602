"""Deciding a goal: the one driver of the tactics, in rounds of growing effort.

"No model" is concluded only from forms that are equivalent to the goal or weaker than it. A model
counts only once the goal itself has been evaluated under it.
"""

from __future__ import annotations

from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import TypeAlias

from ptoverify.smt import tactics
from ptoverify.smt.backend import Session
from ptoverify.smt.effort import Budget, ExhaustedError, units
from ptoverify.smt.linearise import with_unit_factors
from ptoverify.smt.rewrite import Model, model_of, propagate
from ptoverify.smt.smtlib import query
from ptoverify.smt.sums import with_base_elements
from ptoverify.smt.tactics import Direction, Form, Problem, Tactic, Values
from ptoverify.smt.terms import FALSE, TRUE, Term, not_

FIRST_ROUND = units(0.6)
_GROWTH = 3
_MOST_REFINEMENTS = 12


class _Status(Enum):
    UNSAT = auto()
    UNKNOWN = auto()


# A model, or why there is none to give.
_Answer: TypeAlias = Values | _Status


@dataclass
class _Node:
    """A goal, the rows that may still decide it, and their forms that are still open."""

    problem: Problem
    rows: list[Tactic]
    forms: dict[Tactic, list[Form] | None] = field(default_factory=dict)
    children: dict[Form, _Node] = field(default_factory=dict)


class Solver:
    """`refuted` gains each query that had no model, and `decided` counts each row's successes."""

    def __init__(self, seed: int = 0, first_round: int | None = None) -> None:
        self.seed, self.first_round = seed, first_round or FIRST_ROUND
        self.refuted: dict[str, None] = {}
        self.decided = Counter[str]()
        self._impossible: set[Term] = {FALSE}

    def decide(self, goal: Term, budget: Budget) -> Model | None:
        """A model of the goal, or None if it has none. Raises ExhaustedError or MemoryError."""
        if goal in self._impossible:
            return None
        with budget.enforced():
            answer = self._in_rounds(self._node(goal, budget), budget)
        if answer is _Status.UNKNOWN:
            raise ExhaustedError
        if isinstance(answer, dict):
            return model_of(answer)
        self._impossible.add(goal)
        return None

    def find(self, goal: Term, budget: Budget) -> Model | None:
        """Like `decide`, for a goal that is expected to have a model: most have one with every
        array at its base value, or with grids of one column, which are much smaller goals."""
        with suppress(ExhaustedError):
            plain = with_base_elements(goal)
            model = None if plain is goal else self.decide(plain, budget.part(1 / 4, FIRST_ROUND))
            if model and model.value(goal):
                return model
        with suppress(ExhaustedError):
            if Problem(goal, lambda _: False).indexes_by_products:
                if model := self.decide(with_unit_factors(goal), budget.part(1 / 4)):
                    return model
        return self.decide(goal, budget)

    def _node(self, goal: Term, budget: Budget, start: str | None = None) -> _Node:
        def is_valid(claim: Term) -> bool:
            return self._in_rounds(self._node(not_(claim), budget), budget) is _Status.UNSAT

        rows = list(tactics.TACTICS)
        first = [row.name for row in rows].index(start) if start else 0
        return _Node(Problem(propagate(goal), is_valid), self._winners_first(rows[first:]))

    def _winners_first(self, rows: list[Tactic]) -> list[Tactic]:
        """The cases of a goal are alike, so the theory that decided most gets the first try."""
        theories = [row for row in rows if row.resume is None and not row.once]
        ranked = iter(sorted(theories, key=lambda row: -self.decided[row.name]))
        return [next(ranked) if row in theories else row for row in rows]

    def _in_rounds(self, node: _Node, budget: Budget) -> _Answer:
        effort = self.first_round
        while (answer := self._round(node, effort, budget)) is _Status.UNKNOWN:
            if not budget.left or effort > _GROWTH * budget.left:
                break
            effort *= _GROWTH
        return answer

    def _round(self, node: _Node, effort: int, budget: Budget) -> _Answer:
        goal = node.problem.goal
        if goal in self._impossible:
            return _Status.UNSAT
        if goal is TRUE:
            return {}
        for row in list(node.rows):
            if not budget.left:
                break
            if row not in node.forms:
                node.forms[row] = row.forms(node.problem)
            answer = self._apply(node, row, effort, budget)
            if answer is _Status.UNSAT and row.direction is not Direction.STRONGER:
                self.decided[row.name] += 1
                self._impossible.add(goal)
                return answer
            if isinstance(answer, dict):
                self.decided[row.name] += 1
                return answer
            if row.once or not node.forms[row]:
                node.rows.remove(row)
            elif row.splits:
                node.rows = [row]
                break
        return _Status.UNKNOWN

    def _apply(self, node: _Node, row: Tactic, effort: int, budget: Budget) -> _Answer:
        """A model of the node's goal from some form of the row, or that no form has a model."""
        if (forms := node.forms[row]) is None:
            return _Status.UNKNOWN
        count = len(forms)
        if row.once:
            budget = budget.part(most=int(row.once(node.problem, budget.left)))
        for form in list(forms):
            if not budget.left:
                break
            if row.resume is None:
                allowed = budget if row.once else budget.part(most=int(effort * row.weight))
                answer = self._ask_z3(node.problem, row, form, allowed.left)
            elif row.once:
                answer = self._in_rounds(self._child(node, row, form, count, budget), budget)
            else:
                answer = self._round(self._child(node, row, form, count, budget), effort, budget)
            if answer is _Status.UNSAT:
                forms.remove(form)
                node.children.pop(form, None)
            elif isinstance(answer, dict):
                if (values := _confirmed(node.problem, form, answer)) is not None:
                    return values
                # A model that the goal lacks: asking again would only find another.
                node.forms[row] = None
                return _Status.UNKNOWN
        return _Status.UNKNOWN if forms else _Status.UNSAT

    def _child(self, node: _Node, row: Tactic, form: Form, count: int, budget: Budget) -> _Node:
        if form not in node.children:
            child = node.children[form] = self._node(form.goal, budget, row.resume)
            if row.resume == tactics.BY_BRANCH:
                child.problem.branches = node.problem.branches + 1
            elif row.splits and count > 1:
                child.problem.cases = node.problem.cases * count
        return node.children[form]

    def _ask_z3(self, problem: Problem, row: Tactic, form: Form, effort: int) -> _Answer:
        budget: Budget | None = None
        for _ in range(_MOST_REFINEMENTS):
            if form.goal.op == "const":
                return {} if form.goal.data else _Status.UNSAT
            asked = query(form.goal)
            if asked.text in self.refuted:
                return _Status.UNSAT
            session = Session(asked, self.seed, row.options)
            # Z3 gets the whole effort, however long the first query took to write.
            budget = budget or Budget(effort)
            if not budget.left or (found := session.check(budget.left)) is None:
                break
            if not found:
                self.refuted[asked.text] = None
                return _Status.UNSAT
            values = session.values()
            if form.refine is None or _confirmed(problem, form, values) is not None:
                return values
            if (refined := form.refine(values)) is None:
                return values
            form.goal = refined
        return _Status.UNKNOWN


def _confirmed(problem: Problem, form: Form, values: Values) -> Values | None:
    """The values for the goal, if it holds under them."""
    lifted = form.lift(values)
    model = model_of(lifted)
    if model.value(problem.goal):
        return lifted
    problem.near = model
    return None
