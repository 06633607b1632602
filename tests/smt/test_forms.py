"""Terms, and every form that the solver is given, against plain enumeration."""

import operator
import random
from itertools import product

import pytest

from ptoverify.smt import arithmetic as a
from ptoverify.smt import bitvectors as bv
from ptoverify.smt import terms
from ptoverify.smt.backend import Session
from ptoverify.smt.effort import Budget, units
from ptoverify.smt.linearise import Linearised, without_products
from ptoverify.smt.lowering import ToBits, ToIntegers
from ptoverify.smt.rewrite import Model, propagate
from ptoverify.smt.smtlib import query
from ptoverify.smt.solver import Solver
from ptoverify.smt.sums import long_sums, with_selections, without_elements
from ptoverify.smt.terms import INT, Symbol

SYMBOLS = [
    Symbol("x", "input", "x", INT, ((-4, 6),)),
    Symbol("y", "input", "y", INT, ((0, 9),)),
    Symbol("w", "input", "w", 3),
]
POINTS = list(product(range(-4, 7), range(10), range(8)))
NUMBERS = [
    (a.add, operator.add),
    (a.subtract, operator.sub),
    (a.multiply, operator.mul),
    (a.divide, lambda x, y: x // y if y > 0 else 0),
    (a.modulo, lambda x, y: x % y if y > 0 else 0),
    (lambda x, y: a.add(a.scale(16, x), y), lambda x, y: 16 * x + y),
    (
        lambda x, y: bv.signed(bv.bitwise("bvxor", bv.from_integer(x, 3), bv.from_integer(y, 3))),
        lambda x, y: ((x ^ y) + 4) % 8 - 4,
    ),
    (
        lambda x, y: bv.unsigned(bv.modular("bvsub", bv.from_integer(x, 4), bv.from_integer(y, 4))),
        lambda x, y: (x - y) % 16,
    ),
]
TESTS = [(a.equal, operator.eq), (a.at_most, operator.le), (a.less, operator.lt)]


def decide(goal):
    return Solver().decide(goal, Budget(units(30)))


def sums_in(goal):
    return long_sums(terms.walk([goal]))


def combined(operators, rng, depth):
    build, compute = rng.choice(operators)
    (x, xs), (y, ys) = number(rng, depth), number(rng, depth)
    return build(x, y), list(map(compute, xs, ys))


def number(rng, depth):
    """A term, and its value at each point."""
    if depth and rng.random() < 0.25:
        test, holds = combined(TESTS, rng, depth - 1)
        (x, xs), (y, ys) = number(rng, depth - 1), number(rng, 0)
        return a.pick(test, x, y), [p if h else q for h, p, q in zip(holds, xs, ys, strict=True)]
    if depth:
        return combined(NUMBERS, rng, rng.randrange(depth))
    if (which := rng.randrange(4)) == 3:
        return a.integer(value := rng.randrange(-2, 9)), [value] * len(POINTS)
    leaf = terms.leaf(SYMBOLS[which])
    return bv.unsigned(leaf) if which == 2 else leaf, [point[which] for point in POINTS]


def at(point):
    return Model({(symbol, ()): value for symbol, value in zip(SYMBOLS, point, strict=True)})


@pytest.mark.parametrize("seed", range(4))
def test_a_term_has_its_value_within_its_bounds(seed):
    rng = random.Random(seed)
    for _ in range(100):
        term, values = number(rng, 3)
        assert term.low <= min(values) <= max(values) <= term.high
        assert term.values is None or set(values) <= term.values
        for index in rng.sample(range(len(POINTS)), 5):
            assert at(POINTS[index]).value(term) == values[index]


@pytest.mark.parametrize("seed", range(4))
def test_no_form_loses_a_model_and_the_exact_ones_gain_none(seed):
    rng, seen = random.Random(seed), set()
    for _ in range(15):
        parts = [combined(TESTS, rng, 2) for _ in range(rng.choice([2, 3, 4]))]
        goal = terms.all_of(term for term, _ in parts)
        possible = any(map(all, zip(*(holds for _, holds in parts), strict=True)))
        seen.add(possible)
        for exact in (goal, propagate(goal), ToIntegers(goal).goal, ToBits(goal).goal):
            assert Session(query(exact)).check(units(30)) == possible
        for weaker in (without_products(goal), Linearised(goal).goal) if possible else ():
            assert Session(query(weaker)).check(units(30))
        assert (decide(goal) is not None) == possible
    assert seen == {True, False}


SIZES = Symbol("sizes[[]]", "state", "sizes[[]]", INT, ((0, 9),))
INDICES = [Symbol(name, "input", name, INT, ((0, 45),)) for name in "ij"]


def total_after(writes, factor=1):
    """The sum of 40 elements, after each write of a value at an index."""
    parts = []
    for position in map(a.integer, range(40)):
        element = terms.leaf(SIZES, (position,))
        for index, value in writes:
            element = a.pick(a.equal(index, position), value, element)
        parts.append((factor, a.pick(a.less(element, a.integer(8)), element, a.ZERO)))
    return a.weighted(INT, 3, parts)


@pytest.mark.parametrize("factor", [1, -2])
def test_taking_the_selected_elements_out_of_a_sum_keeps_its_value(factor):
    (i, j), rng = map(terms.leaf, INDICES), random.Random(0)
    total = total_after([(i, a.ZERO), (j, terms.leaf(SYMBOLS[1]))], factor)
    once = with_selections(total, sums_in(total))
    twice = with_selections(once, sums_in(once))
    assert len({total, once, twice}) == 3
    for _ in range(200):
        first = rng.randrange(46)
        entries = {(SIZES, (n,)): rng.randrange(10) for n in range(40)}
        entries |= {(s, ()): rng.choice([first, rng.randrange(46)]) for s in INDICES}
        model = Model(entries | {(SYMBOLS[1], ()): rng.randrange(10)})
        assert model.value(total) == model.value(once) == model.value(twice)


@pytest.mark.parametrize(("growth", "possible"), [(5, True), (6, False)])
def test_one_write_changes_a_long_sum_by_no_more_than_its_value(growth, possible):
    after = total_after([(terms.leaf(INDICES[0]), a.integer(5))])
    goal = a.at_most(a.plus(total_after([]), growth), after)
    assert (decide(goal) is not None) == possible


@pytest.mark.parametrize(("broken", "possible"), [(None, False), (0, True), (69, True)])
def test_both_sides_of_a_wide_branch_are_searched(broken, possible):
    flag = terms.leaf(Symbol("flag", "input", "flag", terms.BOOL))
    elements = [terms.leaf(SIZES, (a.integer(n),)) for n in range(70)]
    changed = [
        a.less(terms.choose(flag, *[x, a.plus(x, -1 if n == broken else 1)][:: 1 if n else -1]), x)
        for n, x in enumerate(elements)
    ]
    assert (decide(terms.any_of(changed)) is not None) == possible


@pytest.mark.parametrize(("writes", "possible"), [([], False), ([(a.ZERO, a.ZERO)], True)])
def test_a_stand_in_that_the_goal_already_has_stands_for_the_same_sum_alone(writes, possible):
    total = total_after(writes)
    earlier = without_elements(total, sums_in(total))
    goal = a.less(earlier, total_after([]))
    assert (decide(without_elements(goal, sums_in(goal))) is not None) == possible
