"""A run of a proof in which a hidden call is like one that told two revisions apart.

A function's counterexample seldom has a legal instruction around it. The instruction's proof says
which are legal, so the solver is asked for one of those that makes much the same call.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from ptoverify.asl import ir, types
from ptoverify.encode import values
from ptoverify.encode.events import Hidden, Shown
from ptoverify.encode.expressions import constant
from ptoverify.execute import notation
from ptoverify.smt.arithmetic import equal, integer
from ptoverify.smt.effort import Budget, ExhaustedError
from ptoverify.smt.rewrite import Model
from ptoverify.smt.solver import Solver
from ptoverify.smt.terms import FALSE, Term, all_of, and_


class Call(NamedTuple):
    """A function by its name, with the entries of each argument and of the state."""

    function: str
    arguments: list[dict[str, str]]
    state: dict[str, str]


def call_of(
    function: str, names: Sequence[str], inputs: Mapping[str, str], state: dict[str, str]
) -> Call:
    """`names` are those that the `inputs` have for the arguments. The paths lose them."""
    arguments = [
        {
            path.removeprefix(name): text
            for path, text in inputs.items()
            if notation.root(path) == name
        }
        for name in names
    ]
    return Call(function, arguments, state)


def likenesses(hidden: Iterable[Hidden], calls: Sequence[Call]) -> list[Term]:
    """The equations that would make each hidden call like the first given one of its function."""
    by_name = {call.function: call for call in reversed(calls)}
    found: dict[Term, None] = {}
    for own in hidden:
        if own.fact and not own.loop and (call := by_name.get(own.fact.function.name)):
            before = [shown for shown in own.shown if shown.moment == "before"]
            found |= dict.fromkeys(_equations(before, call))
    return [term for term in found if term is not FALSE]


def _equations(before: list[Shown], call: Call) -> Iterator[Term]:
    """An argument that is an index into the state only names a place, such as a register. So it
    may differ, and the element that it selects is made alike."""
    count = len(call.arguments)
    variables = {shown.name: shown for shown in before[count:]}
    indices: dict[int, Term] = {}
    for shown, entries in zip(before, call.arguments, strict=False):
        text = entries.get("", "")
        if isinstance(shown.type, ir.Integer) and any(f"[[{text}]]." in p for p in call.state):
            indices.setdefault(int(text), shown.value)
        else:
            for path, text in entries.items():
                yield _equation(shown, path, text, {})
    for path, text in call.state.items():
        if variable := variables.get(notation.root(path)):
            yield _equation(variable, path.removeprefix(variable.name), text, indices)


def _equation(shown: Shown, path: str, text: str, indices: Mapping[int, Term]) -> Term:
    """FALSE if the part is not one scalar of this revision. Only a first index is renamed."""
    try:
        steps, leaf = notation.follow(path, shown.type)
        wanted = notation.read(text, leaf)
    except ValueError:
        return FALSE
    value, type_ = shown.value, shown.type
    for depth, step in enumerate(steps):
        if isinstance(type_, ir.Array):
            renamed = indices.get(step) if depth == 0 else None
            try:
                value, type_ = value.at(renamed or integer(step)), type_.element
            except values.UnsupportedError:
                return FALSE
        else:
            assert isinstance(type_, ir.Record | ir.Tuple)
            value, type_ = value[step], type_.items[step]
    if not isinstance(value, Term) or value.sort > values.WIDE or types.open_sizes(leaf):
        return FALSE
    return equal(value, constant(wanted, leaf))


def most_alike(
    goal: Term, equations: list[Term], solver: Solver, budget: Budget
) -> tuple[Term, Model | None]:
    """The goal with those equations that it is found to allow, and a model of that.

    They are all tried first, since known types and sizes make the goal easier. Raises
    ExhaustedError.
    """
    groups, model = [equations] if equations else [], None
    while groups and budget.left:
        group = groups.pop()
        narrower, nearer = and_(all_of(group), goal), None
        with suppress(ExhaustedError):
            if model and model.value(narrower):
                nearer = model
            else:
                nearer = solver.decide(narrower, budget.part(1 / 2))
        if nearer:
            goal, model = narrower, nearer
        elif len(group) > 1:
            groups += [group[len(group) // 2 :], group[: len(group) // 2]]
    return goal, model or solver.find(goal, budget)
