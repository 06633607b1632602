"""A `for` loop as its trace: what it carries is an unknown function of the loop's index.

The body is encoded once, at any index, and that encoding is kept as the template of every
iteration. By itself this says no more than a havoc. `lemmas.py` draws facts from the template.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import NamedTuple, TypeAlias

from ptoverify.asl import ir
from ptoverify.asl.declarations import Global
from ptoverify.encode import values
from ptoverify.encode.changes import Change, Elements, Fields, any_index
from ptoverify.encode.values import Computed, UnsupportedError, Value
from ptoverify.smt import bitvectors
from ptoverify.smt.arithmetic import (
    ZERO,
    add,
    at_most,
    equal,
    less,
    multiply,
    pick,
    plus,
    scale,
    subtract,
)
from ptoverify.smt.rewrite import substitute
from ptoverify.smt.terms import BOOL, INT, TRUE, Symbol, Term, and_, const, leaf, walk

Variable: TypeAlias = ir.Local | Global
# A field's position, an index that every iteration shares, or None for every index.
Step: TypeAlias = int | Term | None
Location: TypeAlias = tuple[Variable, tuple[Step, ...]]


@dataclass(eq=False)
class Loop:
    """One entry into a loop. Each of its unknowns takes the indices of the `enclosing` loops.

    A run leaves `early`, in the iteration `index`, or else gets to `end`. `entered` is true of the
    runs that get to the loop at all: the template was simplified for those.

    A term that does not mention `index` or `early` is taken to be the same in every iteration. So
    each unknown that the body makes must take `index`, unless what it stands for cannot vary.
    """

    node: ir.For
    enclosing: tuple[Loop, ...]
    first: Term
    last: Term
    index: Term
    early: Term
    name: str
    # Whether it stands in a proof file.
    in_proof: bool
    # What is true of every iteration that runs to its end.
    completes: Term = TRUE
    # The part of that which says that nothing failed on the way, where that may be of use.
    succeeds: Term = TRUE
    # Whether an iteration may return, throw or meet an assumption.
    can_leave: bool = False

    @property
    def sign(self) -> int:
        return -1 if self.node.down else 1

    @property
    def outer(self) -> tuple[Term, ...]:
        return tuple(loop.index for loop in self.enclosing)

    @cached_property
    def entered(self) -> Term:
        return leaf(Symbol(self, "hidden", f"{self.name} entered", BOOL), self.outer)

    @cached_property
    def count(self) -> Term:
        total = plus(self.steps_to(self.last), 1)
        return pick(less(ZERO, total), total, ZERO)

    @cached_property
    def end(self) -> Term:
        return add(self.first, scale(self.sign, self.count))

    def steps_to(self, index: Term) -> Term:
        return scale(self.sign, subtract(index, self.first))

    def varies(self, term: Term) -> bool:
        """Whether a term may differ from one iteration to the next."""
        return any(part is self.index or part is self.early for part in walk([term]))

    def value_varies(self, value: Value, depth: int = 0) -> bool:
        """The same for any value. It lies within `depth` arrays."""
        if isinstance(value, Term):
            return self.varies(value)
        if isinstance(value, tuple):
            return any(self.value_varies(item, depth) for item in value)
        try:
            element = value.at(any_index(depth))
        except UnsupportedError:
            return True
        return self.value_varies(element, depth + 1)


class Pass(NamedTuple):
    """The loop as it runs in one iteration of those around it."""

    loop: Loop
    outer: tuple[Term, ...]

    def of(self, template: Term, index: Term | None = None, at: Sequence[Term] = ()) -> Term:
        """A template's term in this pass, in the iteration `index`, with array indices `at`."""
        loop = self.loop
        given = dict(zip(loop.outer, self.outer, strict=True))
        given |= {around.early: TRUE for around in loop.enclosing}
        if index is not None:
            given |= {loop.index: index, loop.early: TRUE}
        given |= {any_index(depth): term for depth, term in enumerate(at)}
        return substitute(template, given)

    def before(self, a: Term, b: Term) -> Term:
        return less(b, a) if self.loop.node.down else less(a, b)

    def has(self, index: Term) -> Term:
        """Whether that is the index of an iteration."""
        first, last = self.of(self.loop.first), self.of(self.loop.last)
        low, high = (last, first) if self.loop.node.down else (first, last)
        return and_(at_most(low, index), at_most(index, high))


@dataclass(eq=False)
class Trace:
    """The values of what a loop carries. It owns their unknowns.

    `steps` has the scalars to which every iteration adds the same, and which need no unknown.
    Each iteration has to show that of those that are `guessed`.
    """

    loop: Loop
    frame: Mapping[Variable, Change]
    types: Mapping[Variable, ir.Type]
    entry: Mapping[Variable, Value]
    steps: Mapping[Location, Term]
    guessed: Collection[Location]
    # The variables after the iteration `loop.index`.
    after: Mapping[Variable, Value] = field(default_factory=dict)
    slots: dict[str, Slot] = field(default_factory=dict)
    _located: dict[Location, Slot] = field(default_factory=dict)

    def values_at(self, index: Term) -> dict[Variable, Value]:
        """The variables just before the iteration with that index."""
        return {
            v: self._value(self.entry[v], change, self.types[v], (v, ()), index)
            for v, change in self.frame.items()
        }

    def _value(
        self,
        old: Value,
        change: Change,
        type_: ir.Type,
        where: Location,
        index: Term,
        at: tuple[Term, ...] = (),
    ) -> Value:
        def part(old: Value, change: Change, type_: ir.Type, step: Step, *more: Term) -> Value:
            return self._value(old, change, type_, (where[0], (*where[1], step)), index, at + more)

        if change is None:
            return old
        if isinstance(change, Fields):
            assert isinstance(type_, ir.Record | ir.Tuple)
            return tuple(map(part, old, change.fields, type_.items, range(len(old))))
        if isinstance(change, Elements):
            assert isinstance(type_, ir.Array)
            inner, element = change.element, type_.element
            if change.indices is None:
                return Computed(lambda k: part(old.at(k), inner, element, None, k))
            new = old
            for k in change.indices:
                new = new.updated(k, part(old.at(k), inner, element, k))
            return new
        if isinstance(type_, ir.Bits) and isinstance(type_.width, int):
            if type_.width > values.WIDE:
                return Computed(lambda k: part(None, change, ir.Bits(1), None, k))
        if (step := self.steps.get(where)) is not None:
            return _stepped(old, step, self.loop.steps_to(index))
        if where not in self._located:
            name = f"{self.loop.name}.{where[0].name}.{len(self.slots)}"
            self.slots[name] = self._located[where] = Slot(self, where, type_, name)
        return self._located[where].at(self.loop.outer, index, at)

    def _added(self) -> Iterator[tuple[Location, Term]]:
        """The scalars to which the template adds something, each with that."""
        for where, slot in list(self._located.items()):
            if None not in where[1] and (step := _step(slot.head, slot.next)) is not None:
                yield where, step

    def constant_steps(self) -> dict[Location, Term]:
        return {where: step for where, step in self._added() if not self.loop.varies(step)}

    def likely_steps(self) -> dict[Location, Term]:
        """A guess: a loop that counts the elements that it finds unmarked finds each one so."""
        found = {}
        for where, step in self._added():
            if step.op == "ite" and step.sort == INT and ZERO in step.args[1:]:
                test, then, otherwise = step.args
                taken = otherwise if then is ZERO else then
                tests_element = any(r.at and r.slot.trace is self for r in readings(walk([test])))
                if tests_element and not self.loop.varies(taken):
                    found[where] = taken
        return found

    def has_stepped(self, where: Location, after: Value) -> Term:
        """Whether the iteration, which left the variable at `after`, has added its step."""
        count = plus(self.loop.steps_to(self.loop.index), 1)
        expected = _stepped(_part(self.entry[where[0]], where), self.steps[where], count)
        return equal(_part(after, where), expected)


@dataclass(eq=False)
class Slot:
    """A scalar that a loop carries, or one for each index of some arrays.

    `entry`, `head` and `next` are templates: its value before the loop, before the iteration
    and after it.
    """

    trace: Trace
    where: Location
    type: ir.Type
    name: str

    def at(self, outer: Sequence[Term], index: Term, at: Sequence[Term] = ()) -> Term:
        root = Symbol(self.trace, "hidden", self.name)
        value: Term = values.fresh(root, self.type, (*outer, index, *at))
        return value

    @property
    def rank(self) -> int:
        return self.where[1].count(None)

    @cached_property
    def entry(self) -> Term:
        return _part(self.trace.entry[self.where[0]], self.where)

    @cached_property
    def head(self) -> Term:
        loop = self.trace.loop
        return self.at(loop.outer, loop.index, [any_index(depth) for depth in range(self.rank)])

    @cached_property
    def next(self) -> Term:
        return _part(self.trace.after[self.where[0]], self.where)


def _part(value: Value, where: Location) -> Term:
    """The scalar at a location, in the value of its variable."""
    depth = 0
    for step in where[1]:
        if isinstance(step, int):
            value = value[step]
        elif step is None:
            value = values.as_array(value).at(any_index(depth))
            depth += 1
        else:
            value = values.as_array(value).at(step)
    assert isinstance(value, Term)
    return value


class Reading(NamedTuple):
    """What an unknown of a trace stands for: a slot, just before that `iteration`."""

    slot: Slot
    within: Pass
    iteration: Term
    at: tuple[Term, ...]


def reading(term: Term) -> Reading | None:
    if term.op != "leaf" or not isinstance(trace := term.data.owner, Trace):
        return None
    depth = len(trace.loop.enclosing)
    within = Pass(trace.loop, term.args[:depth])
    return Reading(trace.slots[term.data.path], within, term.args[depth], term.args[depth + 1 :])


def readings(terms: Iterable[Term]) -> Iterator[Reading]:
    """Of those terms that are unknowns of a trace."""
    return filter(None, map(reading, terms))


def entered(term: Term) -> Pass | None:
    """The pass of which this unknown says that a run gets to it."""
    is_flag = term.op == "leaf" and isinstance(term.data.owner, Loop)
    return Pass(term.data.owner, term.args) if is_flag else None


def _step(head: Term, end: Term) -> Term | None:
    """What is added to `head` to give `end`."""

    # The sides of a branch share most of their terms, so each is looked at once.
    @cache
    def step_to(after: Term) -> Term | None:
        if head.sort == INT and after.op != "ite":
            return subtract(after, head)
        if after is head:
            return const(head.sort, 0) if head.sort > 0 else None
        if after.op == "ite":
            then, otherwise = map(step_to, after.args[1:])
            if then is None or otherwise is None:
                return None
            return pick(after.args[0], then, otherwise)
        if after.op in ("bvadd", "bvsub"):
            orders = [after.args] if after.op == "bvsub" else [after.args, after.args[::-1]]
            for earlier, added in orders:
                if (step := step_to(earlier)) is not None:
                    return bitvectors.modular(after.op, step, added)
        return None

    return step_to(end)


def _stepped(start: Term, step: Term, count: Term) -> Term:
    if start.sort == INT:
        return add(start, multiply(count, step))
    # Counts are multiplied as integers where they can be, so that a nest's is the plain product.
    number = bitvectors.unsigned(step)
    if number.op == "uint" or step.op == "const":
        total = bitvectors.modular("bvmul", bitvectors.from_integer(count, step.sort), step)
    else:
        total = bitvectors.from_integer(multiply(count, number), step.sort)
    return bitvectors.modular("bvadd", start, total)
