"""Deciding a goal: by cases, in several forms, with budgets that grow until time runs out.

"No model" is only ever concluded from forms that are equivalent to the goal or weaker than it.
Every model is checked against the goal itself by evaluation.
"""

from __future__ import annotations

import contextlib
import time
from collections import Counter, deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TypeAlias

from ptoverify.smt.arithmetic import equal
from ptoverify.smt.backend import Session, model_of
from ptoverify.smt.linearise import Linearised, is_nonlinear, without_products
from ptoverify.smt.lowering import Lowering, ToBits, ToIntegers
from ptoverify.smt.rewrite import Model, rebuild, rewrite, substitute, substituter
from ptoverify.smt.smtlib import query
from ptoverify.smt.sums import (
    long_sums,
    lookalikes,
    with_base_elements,
    with_few_elements,
    with_selections,
    without_elements,
)
from ptoverify.smt.terms import (
    FALSE,
    INT,
    TRUE,
    Term,
    all_of,
    and_,
    conjuncts,
    const,
    leaf,
    learn,
    not_,
    possible_values,
    stand_in,
    walk,
)

_FIRST_BUDGET = 0.6
_ROUGH_BUDGET = 0.1
_LARGE = 1000
_GROWTH = 3
_MOST_VALUES = 64
_MOST_REFINEMENTS = 12
_MOST_UNLIKE = 8
_SMALL = 15
# Products are taken apart by cases before any solving, as long as there are no more than this.
_EAGER_CASES = 256
# A condition that chooses this many values is split on, at most this many deep.
_WIDE_BRANCH, _MOST_BRANCHES = 60, 8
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


class Solver:
    """All times are CPU seconds. `refuted` gains each query that had no model."""

    def __init__(self, seconds: float, seed: int = 0) -> None:
        self.deadline, self.seed = time.process_time() + seconds, seed
        self.refuted: dict[str, None] = {}
        self._impossible: set[Term] = set()

    def remaining(self) -> float:
        return self.deadline - time.process_time()

    def decide(self, goal: Term, seconds: float | None = None) -> Model | None:
        """A model of the goal, or None if it has none. Raises UndecidedError."""
        end = (
            self.deadline if seconds is None else min(self.deadline, time.process_time() + seconds)
        )
        if goal is not FALSE and time.process_time() >= end:
            raise UndecidedError
        goal = propagate(goal)
        if goal is FALSE or goal in self._impossible:
            return None
        model = self._past_sums(goal, end)
        if model is None:
            self._impossible.add(goal)
        return model

    def _past_sums(self, goal: Term, end: float) -> Model | None:
        """A wide branch may write into a sum. That only matters if the sum does."""
        if (sums := long_sums(goal)) and _main_condition(goal):
            opaque = {total: stand_in(total, f"whole{n}") for n, total in enumerate(sums)}
            with contextlib.suppress(UndecidedError):
                model = self.decide(substitute(goal, opaque), (end - time.process_time()) * 0.5)
                if model is None or model.value(goal):
                    return model
        return self._by_branches(goal, end)

    def _around_sums(self, goal: Term, sums: list[Term], end: float) -> Model | None:
        """Most goals do not depend on what a sum over a whole register file is made of."""
        if (peeled := with_selections(goal, sums)) is not goal:
            return self.decide(peeled, end - time.process_time())
        with contextlib.suppress(UndecidedError):
            model = self.decide(without_elements(goal, sums), (end - time.process_time()) * 0.7)
            if model is None or model.value(goal):
                return model
            if model := self._with_base_elements(goal, model):
                return model
        twins, unlike = {}, 0
        for a, b in lookalikes(sums):
            if self.decide(not_(equal(a, b)), end - time.process_time()) is None:
                twins[a] = b
            elif (unlike := unlike + 1) > _MOST_UNLIKE:
                break
        if twins:
            return self.decide(substitute(goal, twins), end - time.process_time())
        with contextlib.suppress(UndecidedError):
            if (sparse := with_few_elements(goal, sums)) is not goal:
                model = self.decide(sparse, (end - time.process_time()) / 2)
                if model and model.value(goal):
                    return model
        return self._by_cases(goal, end)

    def _with_base_elements(self, goal: Term, near: Model) -> Model | None:
        """A model with idle arrays that makes the same small choices as one that nearly fits."""
        plain = with_base_elements(goal)
        choices = [term for term in walk([plain]) if term.op == "leaf" and term.values]
        pinned = all_of(equal(term, const(term.sort, near.value(term))) for term in choices)
        model = self.decide(and_(pinned, plain), _FIRST_BUDGET * _GROWTH)
        return model if model and model.value(goal) else None

    def _by_branches(self, goal: Term, end: float, depth: int = 0) -> Model | None:
        """A branch that decides much of the state, as a trap does, is taken one way at a time."""
        condition = _main_condition(goal) if depth < _MOST_BRANCHES else None
        if condition is None:
            sums = long_sums(goal)
            return self._around_sums(goal, sums, end) if sums else self._by_cases(goal, end)
        undecided = False
        for side, value, share in ((condition, TRUE, 0.7), (not_(condition), FALSE, 1)):
            if (now := time.process_time()) >= end:
                raise UndecidedError
            if (case := propagate(and_(side, substitute(goal, {condition: value})))) is not FALSE:
                try:
                    if model := self._by_branches(case, now + (end - now) * share, depth + 1):
                        return model
                except UndecidedError:
                    undecided = True
        if undecided:
            raise UndecidedError
        return None

    def _by_cases(self, goal: Term, end: float) -> Model | None:
        if (rough := without_products(goal)) is not goal:
            # Many goals have products in them, and few depend on those.
            order = walk([rough])
            budget = _ROUGH_BUDGET * (1 + len(order) / 2000)
            if len(order) > _LARGE:
                # Going through the cases of a large goal would take longer still.
                budget = max(budget, min((end - time.process_time()) / 2, len(order) / _LARGE))
            if (answer := next(self._attempts(rough, order))(budget)) is False:
                return None
            if isinstance(answer, dict) and (model := model_of(answer)).value(goal):
                return model
        pending, seen = deque([_Case(goal)]), {goal}
        while pending:
            if time.process_time() >= end:
                raise UndecidedError
            case = pending.popleft()
            current = case.goal = propagate(case.goal)
            if current is FALSE:
                continue
            order = walk([current])
            pivot = _product_pivot(order) if case.siblings < _EAGER_CASES else None
            if pivot is None:
                for attempt in self._attempts(current, order):
                    if (left := end - time.process_time()) <= 0:
                        raise UndecidedError
                    if (answer := attempt(min(case.budget, left))) is False:
                        break
                    if isinstance(answer, dict) and (model := model_of(answer | case.fixed)).value(
                        goal
                    ):
                        return model
                else:
                    pivot = _pivot(order) if case.siblings < _EAGER_CASES else None
                    if pivot is None:
                        case.budget *= _GROWTH
                        pending.append(case)
            if pivot is not None:
                cases = _cases(case, pivot, seen)
                pending.extendleft(reversed(cases))
        return None

    def _attempts(self, goal: Term, order: list[Term]) -> Iterator[Callable[[float], Answer]]:
        nonlinear = any(map(is_nonlinear, order))
        bitwise = any(term.op.startswith("bv") and term.args[0].sort > 8 for term in order)
        # The tables of a decoder are comparisons of small numbers, which bits settle fastest.
        tabular = len(order) > _LARGE and all(
            t.high - t.low < _LARGE for t in order if t.sort == INT
        )
        first = self._linearised if nonlinear else partial(self._direct, options=_SIMPLEX)
        forms = [partial(self._lowered, ToIntegers, solve, goal) for solve in (first, self._direct)]
        blasted = partial(self._lowered, ToBits, self._direct, goal)
        if (bitwise or tabular) and not nonlinear:
            # Even so, words are often only moved about, which a short try at equalities settles.
            yield lambda seconds: forms[0](seconds / 6)
            yield from (blasted, *forms)
        else:
            yield forms[0]
            if nonlinear:
                yield partial(self._among_small_numbers, goal, order)
            yield from (forms[1], blasted)

    def _among_small_numbers(self, goal: Term, order: list[Term], seconds: float) -> Answer:
        """Most claims that are false are so for small numbers. This never says "no model"."""
        small = {}
        for term in order:
            if term.op == "leaf" and term.sort == INT and not term.args:
                ranges = term.data.ranges or ((0, _SMALL),)
                if len(ranges) == 1 and ranges[0][0] >= 0:
                    low, high = ranges[0]
                    small[term] = leaf(term.data._replace(ranges=((low, min(high, low + _SMALL)),)))
        known = len(self.refuted)
        answer = self._lowered(ToBits, self._direct, substitute(goal, small), seconds / 2)
        if len(self.refuted) > known:
            self.refuted.popitem()
        originals = {new: old for old, new in small.items()}
        return (
            {originals.get(u, u): v for u, v in answer.items()}
            if isinstance(answer, dict)
            else None
        )

    def _direct(self, goal: Term, seconds: float, options: dict[str, int] | None = None) -> Answer:
        if goal.op == "const":
            return {} if goal.data else False
        if (problem := query(goal)).text in self.refuted:
            return False
        session = Session(problem, self.seed, options)
        answer = session.check(seconds)
        if answer is False:
            self.refuted[problem.text] = None
        return session.values() if answer else answer

    def _lowered(
        self,
        form: type[Lowering],
        solve: Callable[[Term, float], Answer],
        goal: Term,
        seconds: float,
    ) -> Answer:
        lowering = form(goal)
        answer = solve(lowering.goal, seconds)
        return lowering.values(answer) if isinstance(answer, dict) else answer

    def _linearised(self, goal: Term, seconds: float) -> Answer:
        linear, end = Linearised(goal), time.process_time() + seconds
        for _ in range(_MOST_REFINEMENTS):
            answer = self._direct(linear.goal, end - time.process_time(), _SIMPLEX)
            if not isinstance(answer, dict):
                return answer
            model = model_of(answer)
            if model.value(goal) or not linear.refine(model):
                return answer
        return None


def propagate(goal: Term) -> Term:
    """An equivalent goal, in which each conjunct is simplified by those before it.

    Lone Booleans come first. One that says that a run has left a loop removes the loop's body.
    """
    done: dict[Term, Term] = {}
    known: dict[Term, Term] = {}

    def step(term: Term, args: list[Term]) -> Term:
        new = rebuild(term, args)
        return known.get(new, new)

    parts, given = [], conjuncts(goal)
    for part in sorted(given, key=lambda part: not _is_flag(part)):
        new = rewrite(part, done, step)
        parts.append(new)
        known |= (learned := learn(new))
        done |= learn(part) | learned
    result = all_of(parts)
    more = sum(map(_is_flag, conjuncts(result))) > sum(map(_is_flag, given))
    return propagate(result) if more else result


def _is_flag(part: Term) -> bool:
    return (part.args[0] if part.op == "not" else part).op == "leaf"


def _main_condition(goal: Term) -> Term | None:
    uses = Counter(term.args[0] for term in walk([goal]) if term.op == "ite")
    return next((term for term, count in uses.most_common(1) if count >= _WIDE_BRANCH), None)


def _product_pivot(order: list[Term]) -> Term | None:
    """An unknown that selects a factor, or is one. Splitting on a summand would leave a product."""
    under = walk(filter(is_nonlinear, order))
    return _pivot([term for term in under if term.op in ("eq", "le") or is_nonlinear(term)])


def _pivot(order: list[Term]) -> Term | None:
    """The unknown with few values that the most of these terms use."""
    operands = (arg for term in order if term.op != "leaf" for arg in term.args)
    uses = Counter(arg for arg in operands if arg.op == "leaf" and arg.sort == INT)
    few = (
        term
        for term, count in uses.most_common()
        if count > 1 and not term.args and possible_values(term, _MOST_VALUES)
    )
    return next(few, None)


def _cases(case: _Case, pivot: Term, seen: set[Term]) -> list[_Case]:
    """One case for each value of the pivot. Many values often give one and the same goal."""
    goals = {}
    specialise = substituter(case.goal, pivot)
    for value in possible_values(pivot, _MOST_VALUES) or ():
        goal = specialise(const(pivot.sort, value))
        if goal is not FALSE and goal not in seen:
            seen.add(goal)
            goals[value] = goal
    siblings = case.siblings * len(goals)
    return [
        _Case(goal, {**case.fixed, pivot: value}, case.budget, siblings)
        for value, goal in goals.items()
    ]
