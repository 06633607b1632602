"""Deciding a goal: by cases, in several forms, with budgets that grow until time runs out.

"No model" is only ever concluded from forms that are equivalent to the goal or weaker than it.
Every model is checked against the goal itself by evaluation.
"""

from __future__ import annotations

import time
from collections import Counter, deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TypeAlias

from ptoverify.encode.flow import learn
from ptoverify.encode.rewrite import Model, rebuild, rewrite, substitute
from ptoverify.encode.terms import FALSE, INT, Symbol, Term, all_of, conjuncts, const, leaf, possible_values, walk
from ptoverify.solve.backend import Session, model_of
from ptoverify.solve.linearise import Linearised, is_nonlinear
from ptoverify.solve.lowering import Lowering, ToBits, ToIntegers

_FIRST_BUDGET = 0.6
_GROWTH = 3
_LONG_SUM = 32
_MOST_VALUES = 64
_MOST_REFINEMENTS = 12
# Products are taken apart by cases before any solving, as long as there are no more than this.
_EAGER_CASES = 256
_SIMPLEX = {"arith.solver": 2}

# The values of a goal's unknowns; False if it has none; None if that is not known.
Answer: TypeAlias = "dict[Term, Any] | bool | None"


class UndecidedError(Exception):
    """The time ran out."""


@dataclass
class _Case:
    goal: Term
    fixed: dict[Term, Any] = field(default_factory=dict)
    budget: float = _FIRST_BUDGET
    siblings: int = 1


@dataclass
class Solver:
    """`deadline` is on the monotonic clock. `refuted` gains each query that had no model."""

    deadline: float
    seed: int = 0
    refuted: list[str] | None = None

    def remaining(self) -> float:
        return self.deadline - time.monotonic()

    def decide(self, goal: Term, seconds: float | None = None) -> Model | None:
        """A model of the goal, or None if it has none. Raises UndecidedError."""
        end = self.deadline if seconds is None else min(self.deadline, time.monotonic() + seconds)
        pending, seen = deque([_Case(goal)]), {goal}
        while pending:
            case = pending.popleft()
            current = case.goal = propagate(case.goal)
            if current is FALSE:
                continue
            order = walk([current])
            pivot = _pivot(order, only_products=True) if case.siblings < _EAGER_CASES else None
            if pivot is None:
                for attempt in self._attempts(current, order):
                    if (left := end - time.monotonic()) <= 0:
                        raise UndecidedError
                    if (answer := attempt(min(case.budget, left))) is False:
                        break
                    if isinstance(answer, dict) and (model := model_of(answer | case.fixed)).value(goal):
                        return model
                else:
                    pivot = _pivot(order, only_products=False) if case.siblings < _EAGER_CASES else None
                    if pivot is None:
                        case.budget *= _GROWTH
                        pending.append(case)
            if pivot is not None:
                cases = _cases(case, pivot, seen)
                pending.extendleft(reversed(cases))
        return None

    def _attempts(self, goal: Term, order: list[Term]) -> Iterator[Callable[[float], Answer]]:
        if any(term.op == "sum" and len(term.args) > _LONG_SUM for term in order):
            brief = _without_long_sums(goal)
            yield next(self._attempts(brief, walk([brief])))
        ops = {term.op for term in order}
        nonlinear = any(map(is_nonlinear, order))
        mixed = not ops.isdisjoint(("uint", "from_int"))
        bitwise = any(op.startswith("bv") or op in ("extract", "concat") for op in ops)
        numeric = self._linearised if nonlinear else self._direct
        forms: list[Callable[[float], Answer]] = [partial(numeric, goal)]
        if mixed:
            forms = [partial(self._lowered, ToIntegers, numeric, goal)]
        if nonlinear or not mixed:
            other = partial(self._direct, options=None if nonlinear else _SIMPLEX)
            forms.append(partial(self._lowered, ToIntegers, other, goal))
        blasted = partial(self._lowered, ToBits, self._direct, goal)
        yield from [blasted, *forms] if mixed and bitwise and not nonlinear else [*forms, blasted]

    def _direct(self, goal: Term, seconds: float, options: dict[str, int] | None = None) -> Answer:
        if goal.op == "const":
            return {} if goal.data else False
        session = Session(goal, self.seed, options)
        answer = session.check(seconds)
        if answer is False and self.refuted is not None:
            self.refuted.append(session.query.text)
        return session.values() if answer else answer

    def _lowered(
        self, form: type[Lowering], solve: Callable[[Term, float], Answer], goal: Term, seconds: float
    ) -> Answer:
        lowering = form(goal)
        answer = solve(lowering.goal, seconds)
        return lowering.values(answer) if isinstance(answer, dict) else answer

    def _linearised(self, goal: Term, seconds: float) -> Answer:
        linear, end = Linearised(goal), time.monotonic() + seconds
        for _ in range(_MOST_REFINEMENTS):
            answer = self._direct(linear.goal, end - time.monotonic(), _SIMPLEX)
            if not isinstance(answer, dict):
                return answer
            model = model_of(answer)
            if model.value(goal) or not linear.refine(model):
                return answer
        return None


def propagate(goal: Term) -> Term:
    """An equivalent goal, in which each conjunct is simplified by those before it."""
    done: dict[Term, Term] = {}
    known: dict[Term, Term] = {}

    def step(term: Term, args: list[Term]) -> Term:
        new = rebuild(term, args)
        return known.get(new, new)

    parts = []
    for part in conjuncts(goal):
        new = rewrite(part, done, step)
        parts.append(new)
        known |= (learned := learn(new))
        done |= learn(part) | learned
    return all_of(parts)


def _without_long_sums(goal: Term) -> Term:
    """A weaker goal, in which the sum over a whole register file is any number in its bounds."""

    def step(term: Term, args: list[Term]) -> Term:
        if term.op != "sum" or len(args) <= _LONG_SUM:
            return rebuild(term, args)
        bounded = term.sort == INT and max(-term.low, term.high) < 1 << 500
        return leaf(Symbol("hidden", f"sum{len(done)}", term.sort, ((term.low, term.high),) if bounded else None))

    done: dict[Term, Term] = {}
    return rewrite(goal, done, step)


def _pivot(order: list[Term], only_products: bool) -> Term | None:
    """The unknown with few values that the most terms test, of those under a product if so asked."""
    if only_products:
        order = walk(term for term in order if is_nonlinear(term))
    uses = Counter(arg for term in order for arg in term.args if arg.op == "leaf" and arg.sort == INT)
    few = (term for term, count in uses.most_common() if count > 1 and not term.args and possible_values(term, _MOST_VALUES))
    return next(few, None)


def _cases(case: _Case, pivot: Term, seen: set[Term]) -> list[_Case]:
    """One case for each value of the pivot. Many values often give one and the same goal."""
    goals = {}
    for value in possible_values(pivot, _MOST_VALUES) or ():
        goal = substitute(case.goal, {pivot: const(pivot.sort, value)})
        if goal is not FALSE and goal not in seen:
            seen.add(goal)
            goals[value] = goal
    siblings = case.siblings * len(goals)
    return [_Case(goal, {**case.fixed, pivot: value}, case.budget, siblings) for value, goal in goals.items()]
