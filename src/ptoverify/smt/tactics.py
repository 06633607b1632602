"""The tactics: each way to turn a goal into others, as a row of one table.

A row only makes forms, and says how they stand to the goal. What may be concluded from them is
the business of `solver.py` alone.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from typing import Any, TypeAlias

from ptoverify.smt import sums
from ptoverify.smt.arithmetic import equal, linear
from ptoverify.smt.effort import units
from ptoverify.smt.linearise import (
    Linearised,
    is_nonlinear,
    with_unit_factors,
    with_unknown_products,
    without_products,
)
from ptoverify.smt.lowering import Lowering, ToBits, ToIntegers
from ptoverify.smt.rewrite import Model, model_of, substitute, substituter
from ptoverify.smt.terms import (
    FALSE,
    INT,
    TRUE,
    Term,
    all_of,
    and_,
    any_of,
    conjuncts,
    const,
    havoc,
    leaf,
    not_,
    possible_values,
    walk,
)

# A goal of more terms than this is large.
LARGE = 1000
# A condition that chooses this many values is split on, at most this many deep.
WIDE_BRANCH, _MOST_BRANCHES = 60, 8
# An unknown with up to this many values is split on, until there are this many cases.
_MOST_VALUES, _MOST_CASES = 64, 256
# A factor that is compared with at least this many numbers is split on.
LISTED = 6
# The range of an unknown that is compared with more numbers than this is halved.
LONG_CASE = 100
_MOST_UNLIKE = 8
_SMALL = 15
_SIMPLEX = {"arith.solver": 2}

Values: TypeAlias = dict[Term, Any]


class Direction(Enum):
    """How a tactic's forms, taken together, stand to the goal."""

    EQUIVALENT = auto()
    WEAKER = auto()  # They have a model if the goal has one.
    STRONGER = auto()  # They have a model only if the goal has one.


@dataclass(eq=False)
class Form:
    """`lift` turns the values of its unknowns into those of the goal's.

    `refine` gives a stronger goal, still of the tactic's direction, that rules these values out.
    """

    goal: Term
    lift: Callable[[Values], Values] = dict
    refine: Callable[[Values], Term | None] | None = None


@dataclass
class Problem:
    """A goal, and what the tactics ask about it. `is_valid` asks the solver about another."""

    goal: Term
    is_valid: Callable[[Term], bool]
    # How many branches were taken to get here, and how many cases there are beside this one.
    branches: int = 0
    cases: int = 1
    # The last model of a weaker form, which turned out not to be one of the goal.
    near: Model | None = None

    @cached_property
    def order(self) -> list[Term]:
        return walk([self.goal])

    @cached_property
    def sums(self) -> list[Term]:
        return sums.long_sums(self.order)

    @cached_property
    def wide_condition(self) -> Term | None:
        uses = Counter(term.args[0] for term in self.order if term.op == "ite")
        return next((term for term, count in uses.most_common(1) if count >= WIDE_BRANCH), None)

    @cached_property
    def nonlinear(self) -> bool:
        return any(map(is_nonlinear, self.order))

    @cached_property
    def indexes_by_products(self) -> bool:
        indices = (arg for term in self.order if term.op == "leaf" for arg in term.args)
        return self.nonlinear and any(t.op == "mul" and t.sort == INT for t in walk(indices))

    @cached_property
    def compares_indices(self) -> bool:
        """Whether it asks if two such indices are one."""
        equations = (term for term in self.order if term.op == "eq" and term.args[0].sort == INT)
        return self.indexes_by_products and any(_products_in(e.args[0]) > 1 for e in equations)

    @cached_property
    def aliases(self) -> list[Term]:
        """The equations between two indices on which some factor depends."""
        under = walk(filter(is_nonlinear, self.order)) if self.indexes_by_products else []
        tests = dict.fromkeys(term.args[0] for term in under if term.op == "ite")
        return [test for test in tests if test.op == "eq" and test.args[0].op == "sum"]

    @cached_property
    def suits_bits(self) -> bool:
        """Words are computed with, or it is a decoder's table: comparisons of small numbers."""
        order = self.order
        bitwise = any(term.op.startswith("bv") and term.args[0].sort > 8 for term in order)
        small = all(term.high - term.low < 1000 for term in order if term.sort == INT)
        return (bitwise or (small and len(order) > LARGE)) and not self.nonlinear

    @cached_property
    def in_integers(self) -> Lowering:
        return ToIntegers(self.goal)


Forms: TypeAlias = "list[Form] | None"


@dataclass(frozen=True, eq=False)
class Tactic:
    """`forms` gives None where the tactic does not apply.

    Its forms go to Z3, with these `options`, unless they go back to the row named `resume`.
    A row is tried in every round, with that round's effort times its `weight`. A row with `once`
    is tried a single time, with the effort that `once` takes from what is left. A row that
    `splits` replaces the goal for good.
    """

    name: str
    direction: Direction
    forms: Callable[[Problem], Forms]
    resume: str | None = None
    options: Mapping[str, int] | None = None
    weight: float = 1.0
    once: Callable[[Problem, int], float] | None = None
    splits: bool = False


def _products_in(term: Term) -> int:
    if term.op == "mul":
        return 1
    return sum(map(_products_in, term.args)) if term.op in ("sum", "div", "mod") else 0


def _changed(problem: Problem, goal: Term) -> Forms:
    return None if goal is problem.goal else [Form(goal)]


# Sums over the elements of an array


def _opaque_sums(problem: Problem) -> Forms:
    """A wide branch may write into a sum. That only matters if the sum does."""
    if not problem.sums or not problem.wide_condition:
        return None
    return _changed(problem, substitute(problem.goal, {s: havoc(s) for s in problem.sums}))


def _of_sums(change: Callable[[Term, list[Term]], Term]) -> Callable[[Problem], Forms]:
    return lambda p: _changed(p, change(p.goal, p.sums)) if p.sums else None


def _idle_elements(problem: Problem) -> Forms:
    """Idle arrays, with the same small choices as a model that nearly fits."""
    if not problem.sums or (near := problem.near) is None:
        return None
    plain = sums.with_base_elements(problem.goal)
    choices = [term for term in walk([plain]) if term.op == "leaf" and term.values]
    pinned = all_of(equal(term, const(term.sort, near.value(term))) for term in choices)
    return _changed(problem, and_(pinned, plain))


def _equal_summands(problem: Problem) -> Forms:
    twins, unlike = {}, 0
    for a, b in sums.candidate_equalities(problem.sums):
        if problem.is_valid(equal(a, b)):
            twins[a] = b
            continue
        unlike += 1
        if unlike > _MOST_UNLIKE:
            break
    return _changed(problem, substitute(problem.goal, twins)) if twins else None


# Cases


def _wide_branch(problem: Problem) -> Forms:
    """A branch that decides much of the state, as a trap does, is taken one way at a time."""
    if problem.branches >= _MOST_BRANCHES or (condition := problem.wide_condition) is None:
        return None
    return [
        Form(and_(side, substitute(problem.goal, {condition: value})))
        for side, value in ((condition, TRUE), (not_(condition), FALSE))
    ]


def _apart(problem: Problem) -> Forms:
    """A read after a write is seldom of the element that was written. Without that choice, the
    products before and after the write are the same terms."""
    if not problem.aliases:
        return None
    some = any_of(problem.aliases)
    none = substitute(problem.goal, dict.fromkeys(problem.aliases, FALSE))
    return [Form(and_(not_(some), none)), Form(and_(some, problem.goal))]


def _halves(problem: Problem) -> Forms:
    """By the range of an unknown that a long `case` tests. Each half has half of the tests."""
    tested: dict[Term, list[int]] = defaultdict(list)
    for term in problem.order:
        if term.op == "eq" and term.args[1].op == "const":
            subject = term.args[0]
            if subject.op == "leaf" and subject.data.ranges and not subject.args:
                tested[subject].append(term.args[1].data)
    pivot = max(tested, key=lambda unknown: len(tested[unknown]), default=None)
    if pivot is None or len(values := sorted(tested[pivot])) <= LONG_CASE:
        return None
    middle = values[len(values) // 2]
    return [
        _within(problem, pivot, *ends) for ends in ((pivot.low, middle - 1), (middle, pivot.high))
    ]


def _within(problem: Problem, pivot: Term, low: int, high: int) -> Form:
    parts = ((max(a, low), min(b, high)) for a, b in pivot.data.ranges)
    narrower = leaf(pivot.data.recast(INT, tuple((a, b) for a, b in parts if a <= b)))

    def lift(values: Values) -> Values:
        return values | {pivot: model_of(values).value(narrower)}

    return Form(substitute(problem.goal, {pivot: narrower}), lift)


def _tested_factor(problem: Problem) -> Forms:
    """By a factor that the goal compares with a list of numbers, such as the powers of two.

    There is a case for each of them, and one for all other values.
    """
    factors = Counter(
        part
        for term in filter(is_nonlinear, problem.order)
        for operand in (term.args if term.op == "mul" else term.args[1:])
        for part in linear(operand)[1]
        if part.op == "leaf"
    )
    if not factors or problem.cases >= _MOST_CASES:
        return None
    settled = {part.args[0] for part in conjuncts(problem.goal) if part.op == "not"}
    tested: dict[Term, list[Term]] = defaultdict(list)
    for term in problem.order:
        if term.op == "eq" and term.args[1].op == "const" and term not in settled:
            tested[term.args[0]].append(term)
    for pivot, _ in factors.most_common():
        if LISTED <= len(tests := tested[pivot]) <= _MOST_VALUES:
            others = substitute(problem.goal, dict.fromkeys(tests, FALSE))
            values = sorted(test.args[1].data for test in tests)
            return [*_by_value(problem, pivot, values), Form(and_(not_(any_of(tests)), others))]
    return None


def _factor_cases(problem: Problem) -> Forms:
    """By an unknown that selects a factor, or is one. A summand would leave the product."""
    under = walk(filter(is_nonlinear, problem.order))
    return _cases(problem, (t for t in under if t.op in ("eq", "le") or is_nonlinear(t)))


def _value_cases(problem: Problem) -> Forms:
    return _cases(problem, problem.order)


def _cases(problem: Problem, users: Iterable[Term]) -> Forms:
    """One form for each value of the unknown with few values that most of these terms use."""
    if problem.cases >= _MOST_CASES:
        return None
    operands = (arg for term in users if term.op != "leaf" for arg in term.args)
    uses = Counter(arg for arg in operands if arg.op == "leaf" and arg.sort == INT)
    for pivot, count in uses.most_common():
        if count > 1 and not pivot.args and (values := possible_values(pivot, _MOST_VALUES)):
            return _by_value(problem, pivot, values)
    return None


def _by_value(problem: Problem, pivot: Term, values: list[Any]) -> list[Form]:
    specialise = substituter(problem.goal, pivot)
    # Many values often give one and the same goal.
    goals: dict[Term, list[Term]] = defaultdict(list)
    for value in values:
        goals[specialise(const(pivot.sort, value))].append(const(pivot.sort, value))
    goals.pop(FALSE, None)
    if pivot.args:
        # Another element may be the same one, so the form must still say what this one is.
        return [
            Form(and_(any_of(equal(pivot, value) for value in alike), goal))
            for goal, alike in goals.items()
        ]
    return [_case(goal, pivot, alike[0].data) for goal, alike in goals.items()]


def _case(goal: Term, pivot: Term, value: Any) -> Form:
    return Form(goal, lambda values: values | {pivot: value})


# Theories


def _lowered(lowering: Lowering) -> Forms:
    return [Form(lowering.goal, lowering.values)]


def _opaque_products(problem: Problem) -> Forms:
    """Many goals have products in them, and few depend on those."""
    if not problem.nonlinear or problem.compares_indices:
        return None
    # Unknown functions agree on equal arguments, so beside them equal products must agree too.
    calls = (t for t in problem.order if t.op == "leaf" and t.args and t.data.scope == "hidden")
    weakened = (
        with_unknown_products if problem.indexes_by_products or any(calls) else without_products
    )
    return _lowered(ToIntegers(weakened(problem.goal)))


def _rough_effort(problem: Problem, left: int) -> float:
    size = len(problem.order)
    quick = units(0.1 * (1 + size / 2000))
    # Going through the cases of a large goal would take longer still.
    return max(quick, min(left / 2, units(size / 1000))) if size > LARGE else quick


def _integers(applies: Callable[[Problem], bool]) -> Callable[[Problem], Forms]:
    return lambda problem: _lowered(problem.in_integers) if applies(problem) else None


def _bits(applies: Callable[[Problem], bool]) -> Callable[[Problem], Forms]:
    return lambda problem: _lowered(ToBits(problem.goal)) if applies(problem) else None


def _linearised(problem: Problem) -> Forms:
    if not problem.nonlinear:
        return None
    linear = Linearised(problem.in_integers.goal)

    def refine(values: Values) -> Term | None:
        return linear.goal if linear.refine(model_of(values)) else None

    return [Form(linear.goal, problem.in_integers.values, refine)]


def _linearised_indices(problem: Problem) -> Forms:
    """That `row * columns + column` tells elements apart follows from how products grow."""
    return _linearised(problem) if problem.indexes_by_products else None


def _unit_factors(problem: Problem) -> Forms:
    if not problem.indexes_by_products:
        return None
    return _lowered(ToIntegers(with_unit_factors(problem.goal)))


def _small_numbers(problem: Problem) -> Forms:
    """Most claims that are false are so for small numbers."""
    if not problem.nonlinear:
        return None
    small = {}
    for term in problem.order:
        if term.op == "leaf" and term.sort == INT and not term.args:
            (low, high), *others = term.data.ranges or ((0, _SMALL),)
            if not others and low >= 0:
                small[term] = leaf(term.data.recast(INT, ((low, min(high, low + _SMALL)),)))
    lowering = ToBits(substitute(problem.goal, small))
    originals = {new: old for old, new in small.items()}

    def lift(values: Values) -> Values:
        return {originals.get(u, u): value for u, value in lowering.values(values).items()}

    return [Form(lowering.goal, lift)]


def _share(share: float) -> Callable[[Problem, int], float]:
    return lambda _, left: left * share


EQUIVALENT, WEAKER, STRONGER = Direction
_START, BY_BRANCH, BY_CASES = "opaque sums", "wide branch", "factor cases"
_PRODUCTS = "opaque products"

# fmt: off
TACTICS: tuple[Tactic, ...] = (
    Tactic(_START, WEAKER, _opaque_sums, _START, once=_share(0.5)),
    Tactic("halves", EQUIVALENT, _halves, "halves", splits=True),
    Tactic(BY_BRANCH, EQUIVALENT, _wide_branch, BY_BRANCH, splits=True),
    Tactic("selected elements", EQUIVALENT, _of_sums(sums.with_selections), _START, splits=True),
    Tactic("grouped elements", WEAKER, _of_sums(sums.without_elements), _START, once=_share(0.7)),
    Tactic("idle elements", STRONGER, _idle_elements, _START, once=lambda *_: units(1.8)),
    Tactic("equal summands", EQUIVALENT, _equal_summands, _START, splits=True),
    Tactic("few elements", STRONGER, _of_sums(sums.with_few_elements), _START, once=_share(0.5)),
    Tactic("apart", EQUIVALENT, _apart, _PRODUCTS, splits=True),
    Tactic(_PRODUCTS, WEAKER, _opaque_products, options=_SIMPLEX, once=_rough_effort),
    Tactic("linearised indices", WEAKER, _linearised_indices, options=_SIMPLEX, once=_share(0.6)),
    Tactic("unit factors", STRONGER, _unit_factors, options=_SIMPLEX, once=_share(0.5)),
    Tactic(BY_CASES, EQUIVALENT, _factor_cases, BY_CASES, splits=True),
    Tactic("products, briefly", EQUIVALENT, _integers(lambda p: p.nonlinear), options={},
           weight=1 / 6),
    # Words are often only moved about, which a short try at equalities settles.
    Tactic("integers, briefly", EQUIVALENT, _integers(lambda p: p.suits_bits), options=_SIMPLEX,
           weight=1 / 6),
    Tactic("bits, first", EQUIVALENT, _bits(lambda p: p.suits_bits)),
    Tactic("linear integers", EQUIVALENT, _integers(lambda p: not p.nonlinear), options=_SIMPLEX),
    Tactic("linearised products", WEAKER, _linearised, options=_SIMPLEX),
    Tactic("small numbers", STRONGER, _small_numbers, weight=1 / 2),
    Tactic("integers", EQUIVALENT, _integers(lambda _: True)),
    Tactic("bits", EQUIVALENT, _bits(lambda p: not p.suits_bits)),
    Tactic("listed factor", EQUIVALENT, _tested_factor, BY_CASES, splits=True),
    Tactic("value cases", EQUIVALENT, _value_cases, BY_CASES, splits=True),
)
# fmt: on
