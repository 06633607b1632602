"""A weaker goal without products: each becomes an unknown, with true facts about it.

If the result has no model, the goal has none. A model of it may be spurious.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import combinations, permutations
from typing import Any, NamedTuple

from ptoverify.smt import arithmetic as a
from ptoverify.smt.arithmetic import at_most, equal, less
from ptoverify.smt.rewrite import Model, rebuild, rewrite
from ptoverify.smt.terms import (
    INT,
    KEY,
    Symbol,
    Term,
    all_of,
    and_,
    choose,
    const,
    havoc,
    implies,
    leaf,
    not_,
    or_,
    ordered,
    walk,
)

_MOST_MONOMIALS = 64
_SHORT = 256
# Products with a factor in common are always compared. Others are compared from the start if they
# are few, and otherwise where a model gets them wrong.
_ALL_PAIRS = 4
_MOST_PAIRED = 40
# With more comparisons than this, each is stated only once a model gets it wrong.
_MOST_FACTS = 600

Polynomial = dict[tuple[Term, ...], Any]


class Product(NamedTuple):
    left: Term
    right: Term
    value: Term


def is_nonlinear(term: Term) -> bool:
    return term.op in ("mul", "real_div") or (
        term.op in ("div", "mod") and term.args[1].op != "const"
    )


def without_products(goal: Term) -> Term:
    """A still weaker goal, in which each product is any number within its bounds."""

    def step(term: Term, args: list[Term]) -> Term:
        return havoc(term) if is_nonlinear(term) else rebuild(term, args)

    return rewrite(goal, {}, step)


def with_unknown_products(goal: Term) -> Term:
    """A weaker goal, in which multiplying and dividing are unknown functions.

    Only these are left of them: the bounds, that zero gives zero, and that factors commute.
    """
    facts = []

    def step(term: Term, args: list[Term]) -> Term:
        if not is_nonlinear(term):
            return rebuild(term, args)
        function = Symbol(with_unknown_products, "hidden", term.op, term.sort)
        value = leaf(function, tuple(args))
        if term.op == "mul":
            facts.append(equal(value, leaf(function, tuple(args[::-1]))))
            zero = const(term.sort, 0)
            facts.append(
                implies(or_(*(equal(factor, zero) for factor in args)), equal(value, zero))
            )
        facts.extend(_within_bounds(value, term))
        return value

    return and_(rewrite(goal, {}, step), all_of(facts))


def with_unit_factors(goal: Term) -> Term:
    """A stronger goal, in which the commoner factor of each product is 1 and the other is small.

    Most things that can happen to a grid can happen to a single short column.
    """
    uses = Counter(factor for term in walk([goal]) if term.op == "mul" for factor in term.args)
    facts = []

    def step(term: Term, args: list[Term]) -> Term:
        if term.op != "mul" or term.sort != INT:
            return rebuild(term, args)
        unit, other = args if uses[term.args[0]] > uses[term.args[1]] else args[::-1]
        facts.append(and_(equal(unit, a.ONE), at_most(other, a.integer(_SHORT))))
        return other

    return and_(rewrite(goal, {}, step), all_of(facts))


def _within_bounds(value: Term, like: Term) -> Iterator[Term]:
    if isinstance(like.low, int):
        yield at_most(a.integer(like.low), value)
    if isinstance(like.high, int):
        yield at_most(value, a.integer(like.high))


def _digits_of_factors(goal: Term) -> dict[Term, Term]:
    """Each factor that is tested to be a multiple of a constant, as quotient and remainder.

    A product of extents then has monomials in common with one that counts whole blocks.
    """
    order = walk([goal])
    operands = (arg for term in order if term.op == "mul" for arg in term.args)
    factors = {part for operand in operands for part in a.linear(operand)[1]}
    digits: dict[Term, Term] = {}
    if not any(part.op == "div" for part in factors):
        return digits
    for term in order:
        if term.op == "eq" and term.args[1] is a.ZERO and (remainder := term.args[0]).op == "mod":
            whole, radix = remainder.args
            if whole.op == "leaf" and whole in factors and radix.op == "const":
                blocks = a.scale(radix.data, a.divide(whole, radix))
                digits.setdefault(whole, a.add(blocks, remainder))
    return digits


class Linearised:
    """Incremental linearisation: `goal` is linear, and `refine` adds facts that a model breaks."""

    def __init__(self, goal: Term) -> None:
        self._facts: list[Term] = []
        self._products: dict[tuple[Term, Term], Product] = {}
        self._monomials: dict[tuple[Term, ...], Term] = {}
        self._factors: dict[Term, tuple[Term, ...]] = {}
        self._quotients: dict[tuple[Term, Term], Term] = {}
        self._held_back: list[Term] = []
        self._count = 0
        self._digits = _digits_of_factors(goal)
        weaker = rewrite(goal, {}, self._step)
        self._relate()
        self.goal = and_(weaker, all_of(self._facts))

    def refine(self, model: Model) -> bool:
        """Rules out a model's wrong products. False if it has none."""
        before = self.goal
        for left, right, value in self._products.values():
            x, y = model.value(left), model.value(right)
            if model.value(value) != x * y:
                self.goal = and_(self.goal, _tangent(left, right, value, x, y))
        if self.goal is not before:
            facts = list(self._held_back)
            if _ALL_PAIRS < len(self._products) <= _MOST_PAIRED:
                facts += self._comparisons()
            self.goal = and_(self.goal, all_of(fact for fact in facts if not model.value(fact)))
        return self.goal is not before

    def _comparisons(self) -> Iterator[Term]:
        """Facts about two products whose factors are different terms, and may yet be equal."""
        for p, q in permutations(self._products.values(), 2):
            if p.value.sort != q.value.sort:
                continue
            zero = const(p.value.sort, 0)
            for x, y in ((q.left, q.right), (q.right, q.left)):
                yield implies(and_(equal(p.left, x), equal(p.right, y)), equal(p.value, q.value))
                below = and_(a.between(zero, p.left, x), a.between(zero, p.right, y))
                grows = at_most(p.value, q.value)
                if x.sort == INT:
                    for small, large, other in ((p.left, x, y), (p.right, y, x)):
                        step = implies(less(small, large), at_most(a.add(p.value, other), q.value))
                        grows = and_(grows, step)
                yield implies(below, grows)

    def _unknown(self, sort: int) -> Term:
        self._count += 1
        return leaf(Symbol(object(), "hidden", f"linear{self._count}", sort))

    def _step(self, term: Term, args: list[Term]) -> Term:
        if not is_nonlinear(term):
            return rebuild(term, args)
        x, y = args
        if term.op == "mul":
            value = self._product(x, y)
        else:
            quotient = self._quotient(x, y)
            remainder = choose(
                less(const(y.sort, 0), y),
                a.subtract(x, self._product(quotient, y)),
                const(y.sort, 0),
            )
            value = remainder if term.op == "mod" else quotient
        self._facts += _within_bounds(value, term)
        return value

    def _quotient(self, x: Term, y: Term) -> Term:
        if (x, y) not in self._quotients:
            q = self._quotients[x, y] = self._unknown(x.sort)
            zero, rest = const(x.sort, 0), a.subtract(x, self._product(q, y))
            if x.sort == INT:
                self._facts.append(
                    choose(less(zero, y), and_(at_most(zero, rest), less(rest, y)), equal(q, zero))
                )
            else:
                self._facts.append(choose(equal(y, zero), equal(q, zero), equal(rest, zero)))
        return self._quotients[x, y]

    def _polynomial(self, term: Term) -> Polynomial:
        constant, factors = a.linear(term)
        if not self._digits.keys().isdisjoint(factors):
            parts = ((factor, self._digits.get(part, part)) for part, factor in factors.items())
            constant, factors = a.linear(a.weighted(term.sort, constant, parts))
        found: Polynomial = {self._factors.get(part, (part,)): f for part, f in factors.items()}
        return {(): constant, **found} if constant else found

    def _product(self, x: Term, y: Term) -> Term:
        """Multiplied out, so that the laws of a ring need no facts."""
        if "const" in (x.op, y.op):
            return a.multiply(x, y)
        if (key := ordered(x, y)) not in self._products:
            left, right = self._polynomial(x), self._polynomial(y)
            if len(left) * len(right) > _MOST_MONOMIALS:
                value = self._unknown(x.sort)
            else:
                parts = [
                    (f * g, self._monomial(m + n, x.sort))
                    for m, f in left.items()
                    for n, g in right.items()
                ]
                value = a.weighted(x.sort, 0, parts)
            self._products[key] = Product(*key, value)
        return self._products[key].value

    def _monomial(self, factors: tuple[Term, ...], sort: int) -> Term:
        if len(factors) < 2:
            return factors[0] if factors else const(sort, 1)
        factors = tuple(sorted(factors, key=KEY))
        choice = next((factor for factor in factors if factor.op == "ite"), None)
        if choice and factors not in self._monomials and len(self._products) < _MOST_PAIRED:
            # A choice between factors is a choice between products, which others may share.
            position = factors.index(choice)
            rest = self._monomial(factors[:position] + factors[position + 1 :], sort)
            self._monomials[factors] = choose(
                choice.args[0], *(self._product(x, rest) for x in choice.args[1:])
            )
        if factors not in self._monomials:
            value = self._monomials[factors] = self._unknown(sort)
            self._factors[value] = factors
            for position, factor in enumerate(factors):
                key = ordered(
                    factor, self._monomial(factors[:position] + factors[position + 1 :], sort)
                )
                self._products.setdefault(key, Product(*key, value))
        return self._monomials[factors]

    def _relate(self) -> None:
        sharing: dict[Term, list[tuple[Term, Term]]] = defaultdict(list)
        for left, right, value in self._products.values():
            self._facts += [_tangent(left, right, value, n, n) for n in (0, 1)]
            sharing[left].append((right, value))
            sharing[right].append((left, value))
        basic = len(self._facts)
        for factor, users in sharing.items():
            zero = const(factor.sort, 0)
            for (x, xk), (y, yk) in combinations(dict.fromkeys(users), 2):
                self._facts.append(implies(equal(x, y), equal(xk, yk)))
                for (small, less_k), (large, more_k) in (((x, xk), (y, yk)), ((y, yk), (x, xk))):
                    if factor.sort == INT:
                        grows = implies(
                            at_most(zero, factor), at_most(a.add(less_k, factor), more_k)
                        )
                    else:
                        grows = implies(less(zero, factor), less(less_k, more_k))
                    self._facts.append(implies(less(small, large), grows))
        if len(self._products) <= _ALL_PAIRS:
            self._facts += self._comparisons()
        for ((x, y), p1), ((u, v), p2) in combinations(self._quotients.items(), 2):
            if y is not v and x.sort == u.sort:
                rests = (a.subtract(n, self._product(k, d)) for n, d, k in ((x, y, p1), (u, v, p2)))
                self._facts.append(
                    implies(and_(equal(x, u), equal(y, v)), and_(equal(p1, p2), equal(*rests)))
                )
        if len(self._facts) - basic > _MOST_FACTS:
            self._facts, self._held_back = self._facts[:basic], self._facts[basic:]


def _tangent(left: Term, right: Term, value: Term, x: Any, y: Any) -> Term:
    """The sign of (left - x) * (right - y), which is linear in the product."""
    sort = value.sort
    zero, dx, dy = const(sort, 0), a.plus(left, -x), a.plus(right, -y)
    area = a.weighted(sort, x * y, ((1, value), (-y, left), (-x, right)))
    flat = or_(equal(dx, zero), equal(dy, zero))
    alike = equal(less(zero, dx), less(zero, dy))
    return choose(
        flat, equal(area, zero), choose(alike, less(zero, area), not_(at_most(zero, area)))
    )
