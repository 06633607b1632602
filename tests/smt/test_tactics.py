"""Every row of the table of tactics against enumeration, and what the driver makes of the rows."""

import random
from functools import cache
from itertools import product

import pytest

from ptoverify.smt import arithmetic as a
from ptoverify.smt import bitvectors as bv
from ptoverify.smt import sums, tactics, terms
from ptoverify.smt.backend import Session
from ptoverify.smt.effort import Budget, ExhaustedError, units
from ptoverify.smt.rewrite import Model, model_of
from ptoverify.smt.smtlib import query
from ptoverify.smt.solver import Solver
from ptoverify.smt.tactics import Direction, Form, Problem, Tactic
from ptoverify.smt.terms import INT, Symbol

CELLS = Symbol("cells[[]]", "state", "cells[[]]", INT, ((0, 1),))
ELEMENTS = [terms.leaf(CELLS, (a.integer(n),)) for n in range(4)]
X = terms.leaf(Symbol("x", "input", "x", INT, ((-1, 2),)))
Y = terms.leaf(Symbol("y", "input", "y", INT, ((0, 17),)))
Z = terms.leaf(Symbol("z", "input", "z", INT, ((-1, 8),)))
INDEX = terms.leaf(Symbol("i", "input", "i", INT, ((0, 4),)))
ONE = a.integer(1)
GOALS_OF_A_FAMILY, QUESTIONS = 8, 3


@pytest.fixture(autouse=True)
def _low_thresholds(monkeypatch):
    monkeypatch.setattr(sums, "LONG", 2)
    monkeypatch.setattr(sums, "FEW", 1)
    monkeypatch.setattr(tactics, "WIDE_BRANCH", 2)
    monkeypatch.setattr(tactics, "LISTED", 2)
    monkeypatch.setattr(tactics, "LONG_CASE", 2)


def compared(rng, term, low, high):
    test = rng.choice([a.equal, a.at_most, a.less])(term, a.integer(rng.randint(low, high)))
    return rng.choice([test, terms.not_(test)])


def weighted(rng, parts):
    factor = rng.choice([1, 2, -1])
    return a.weighted(INT, 0, [(rng.choice([factor, factor, 3]), part) for part in parts])


def about_a_sum(rng):
    total = weighted(rng, ELEMENTS)
    return [compared(rng, a.add(total, X), -2, 8), compared(rng, rng.choice(ELEMENTS), 0, 1)]


def about_a_write(rng):
    written = [a.pick(a.equal(INDEX, a.integer(n)), X, old) for n, old in enumerate(ELEMENTS)]
    return [compared(rng, weighted(rng, written), -2, 8), compared(rng, X, 0, 1)]


def about_a_branch(rng):
    test = a.less(X, a.integer(rng.randint(0, 2)))
    chosen = [terms.choose(test, old, a.plus(X, n)) for n, old in enumerate(ELEMENTS)]
    return [compared(rng, weighted(rng, chosen), 0, 12), compared(rng, chosen[0], 0, 1)]


def about_lookalikes(rng):
    """Two parts over the same elements, which are equal or only nearly so."""
    p, q = ELEMENTS[:2]
    greater = terms.choose(a.less(p, q), q, p)
    other = terms.choose(a.less(a.add(p, q), a.integer(rng.choice([1, 1, 2]))), a.ZERO, ONE)
    total = a.weighted(INT, 0, [(1, greater), (-1, other), *((1, e) for e in ELEMENTS[2:])])
    return [a.equal(total, a.integer(rng.choice([0, 1, -1, 3])))]


def about_products(rng):
    listed = terms.any_of(a.equal(Y, a.integer(n)) for n in rng.sample([1, 2, 4, 8, 16], 2))
    other = rng.choice([a.multiply, a.divide, a.modulo])(a.plus(Z, rng.randint(0, 9)), Y)
    return [
        compared(rng, a.multiply(Z, Y), -4, 30),
        terms.or_(listed, compared(rng, other, 0, 4)),
        compared(rng, Y, 0, 17),
    ]


def about_factors(rng):
    """The products that are possible need a large factor, and the others are primes."""
    return [a.equal(a.multiply(Z, Y), a.integer(rng.choice([34, 51, 85, 119, 37, 59])))]


def about_a_grid(rng):
    """An element at a product, whose factor may have been overwritten."""
    columns = terms.choose(a.equal(X, Z), a.integer(rng.randint(9, 11)), a.plus(Y, 1))
    place = a.modulo(a.multiply(Z, terms.choose(a.equal(X, Z), Y, columns)), a.integer(2))
    ends = [a.equal(ELEMENTS[0], ONE), a.equal(ELEMENTS[1], a.ZERO), a.less(Y, a.integer(3))]
    return [*ends, compared(rng, terms.leaf(CELLS, (place,)), 0, 1), compared(rng, Z, -1, 3)]


def about_words(rng):
    operator = rng.choice(["bvxor", "bvand", "bvor"])
    word = bv.bitwise(operator, bv.from_integer(X, 9), bv.from_integer(Y, 9))
    return [compared(rng, bv.unsigned(word), 0, 18), compared(rng, a.add(X, Y), 0, 18)]


FAMILIES = [
    about_a_sum, about_a_write, about_a_branch, about_lookalikes, about_products, about_factors,
    about_words, about_a_grid,
]  # fmt: skip


@cache
def points(goal):
    """Each assignment to the goal's unknowns, with whether the goal holds there."""
    leaves = (term for term in terms.walk([goal]) if term.op == "leaf")
    unknowns = [leaf for leaf in leaves if all(index.op == "const" for index in leaf.args)]
    every = product(*(range(term.low, term.high + 1) for term in unknowns))
    assignments = (dict(zip(unknowns, values, strict=True)) for values in every)
    return [(values, bool(model_of(values).value(goal))) for values in assignments]


def pinned(values):
    return terms.all_of(a.equal(term, a.integer(value)) for term, value in values.items())


@cache
def goals():
    """Some as they are generated; some with just one model left, and their twins with none."""
    rng, found = random.Random(0), []
    for family, _ in product(FAMILIES, range(GOALS_OF_A_FAMILY)):
        goal = terms.all_of(family(rng))
        models = [values for values, holds in points(goal) if holds]
        found.append(goal)
        if 0 < len(models) <= 24:
            rng.shuffle(models)
            for excluded in (models[1:], models):
                found.append(terms.and_(goal, terms.not_(terms.any_of(map(pinned, excluded)))))
    return [goal for goal in found if goal.op != "const"]


def problem_of(goal):
    def is_valid(claim):
        return all(holds for _, holds in points(claim))

    return Problem(goal, is_valid, near=Model({(X.data, ()): 1}))


def values_for(goal):
    if goal.op == "const":
        return {} if goal.data else None
    session = Session(query(goal))
    answer = session.check(units(30))
    assert answer is not None
    return session.values() if answer else None


def models_of(form, goal):
    """The form's model, lifted, or None; and the same after each of a few refinements."""
    asked = form.goal
    for _ in range(QUESTIONS):
        values = values_for(asked)
        yield (model := None if values is None else model_of(form.lift(values)))
        if model is None or model.value(goal) or not form.refine:
            return
        if (asked := form.refine(values)) is None:
            return


@pytest.mark.parametrize("row", tactics.TACTICS, ids=lambda row: row.name)
def test_a_rows_forms_stand_to_the_goal_as_the_row_says(row):
    tried = {True: 0, False: 0}
    for goal in random.Random(row.name).sample(goals(), len(goals())):
        possible = any(holds for _, holds in points(goal))
        if tried[possible] >= 12 or (forms := row.forms(problem_of(goal))) is None:
            continue
        tried[possible] += 1
        answers = [list(models_of(form, goal)) for form in forms]
        if row.direction is not Direction.STRONGER:
            assert any(map(all, answers)) or not possible
        if row.direction is not Direction.WEAKER:
            assert all(model.value(goal) for models in answers for model in models if model)
    assert all(tried.values()), "no family of goals here makes this row give forms"


def test_the_driver_agrees_with_enumeration():
    for goal in goals()[::2]:
        model = Solver().decide(goal, Budget(units(30)))
        assert (model is not None) == any(holds for _, holds in points(goal))
        assert model is None or model.value(goal)


POSSIBLE = a.less(X, Y)
IMPOSSIBLE = terms.and_(a.less(a.integer(3), a.add(X, Y)), a.less(a.scale(2, Y), X))


def decide_by(monkeypatch, row, goal):
    monkeypatch.setattr(tactics, "TACTICS", (row, Tactic("z3", Direction.EQUIVALENT, only_false)))
    return Solver().decide(goal, Budget(units(5)))


def only_false(problem):
    return [Form(problem.goal)] if problem.goal is IMPOSSIBLE else None


@pytest.mark.parametrize("forms", [[], [terms.FALSE], [IMPOSSIBLE]])
@pytest.mark.parametrize(
    "how", [{}, {"resume": "z3"}, {"splits": True}, {"once": lambda _, left: left / 2}]
)
def test_no_model_is_never_concluded_from_a_stronger_row(monkeypatch, forms, how):
    def row(direction):
        return Tactic("row", direction, lambda _: [*map(Form, forms)], **how)

    assert decide_by(monkeypatch, row(Direction.WEAKER), POSSIBLE) is None
    with pytest.raises(ExhaustedError):
        decide_by(monkeypatch, row(Direction.STRONGER), POSSIBLE)


@pytest.mark.parametrize("direction", Direction)
def test_a_model_that_the_goal_lacks_is_never_given(monkeypatch, direction):
    row = Tactic("row", direction, lambda _: [Form(terms.not_(POSSIBLE))])
    with pytest.raises(ExhaustedError):
        decide_by(monkeypatch, row, POSSIBLE)
