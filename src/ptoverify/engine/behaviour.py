"""What a function that changes nothing does, as data: its result, and when it fails where.

It is the strongest contract that the function has. Where an edit is proved to leave it as it was,
all that was proved of the function's callers still holds.
"""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from msgspec import Struct

from ptoverify.asl.declarations import Function, Global
from ptoverify.encode.state import Parameter
from ptoverify.encode.values import Value, parts
from ptoverify.smt import terms
from ptoverify.smt.arithmetic import equal
from ptoverify.smt.effort import Budget, ExhaustedError, units
from ptoverify.smt.rewrite import build
from ptoverify.smt.solver import Solver
from ptoverify.smt.terms import Symbol, Term, and_, any_of, not_, or_, walk

_MOST_TERMS = 3000
_EFFORT = units(3)


class Node(Struct, array_like=True, frozen=True):
    """A term. `args` are earlier nodes; `numbers` its constants, or an unknown's ranges."""

    op: str
    sort: int
    args: tuple[int, ...]
    numbers: tuple[str, ...] = ()
    unknown: str = ""


class Behaviour(Struct, frozen=True):
    """`failures` has, for each place that can fail, the node of its being the first that does."""

    nodes: tuple[Node, ...]
    results: tuple[int, ...]
    failures: tuple[int, ...]


def record(function: Function, result: Value, failures: Sequence[Term]) -> Behaviour | None:
    """None unless the result is made of scalars, and depends on the arguments and state alone."""
    results = list(parts(result))
    if not all(isinstance(part, Term) for part in results):
        return None
    if len(order := walk([*results, *failures])) > _MOST_TERMS:
        return None
    inputs = function.signature.inputs
    position: dict[Term, int] = {}
    nodes: list[Node] = []
    for term in order:
        args, data, unknown = tuple(position[arg] for arg in term.args), term.data, ""
        if term.op == "leaf":
            owner = data.owner
            if isinstance(owner, Parameter):
                unknown = f"{owner.position}{data.path.removeprefix(inputs[owner.position].name)}"
            elif isinstance(owner, Global):
                unknown = f"{owner.label}{data.path.removeprefix(owner.name)}"
            else:
                return None
            data = tuple(end for ends in data.ranges or () for end in ends)
        position[term] = len(nodes)
        nodes.append(Node(term.op, term.sort, args, _numbers(data), unknown))
    at = position.__getitem__
    return Behaviour(tuple(nodes), tuple(map(at, results)), tuple(map(at, failures)))


def _numbers(data: Any) -> tuple[str, ...]:
    """A term's constants as text. Adding zero turns a Boolean into a number."""
    if data is None:
        return ()
    return tuple(str(n + 0) for n in (data if isinstance(data, tuple) else (data,)))


def is_same(old: Behaviour, new: Behaviour) -> bool:
    """Whether two behaviours of one signature are proved alike for every input."""
    if old == new:
        return True
    was, now = _terms(old), _terms(new)
    results = [(was[a], now[b]) for a, b in zip(old.results, new.results, strict=True)]
    failures = [(was[a], now[b]) for a, b in zip(old.failures, new.failures, strict=True)]
    returns = not_(any_of(before for before, _ in failures))
    differs = or_(_any_unequal(failures), and_(returns, _any_unequal(results)))
    try:
        return Solver().decide(differs, Budget(_EFFORT)) is None
    except (ExhaustedError, MemoryError):
        return False


def _any_unequal(pairs: list[tuple[Term, Term]]) -> Term:
    return any_of(not_(equal(a, b)) for a, b in pairs)


def _terms(behaviour: Behaviour) -> list[Term]:
    built: list[Term] = []
    for node in behaviour.nodes:
        args = tuple(built[at] for at in node.args)
        numbers = [Fraction(n) if node.sort == terms.REAL else int(n) for n in node.numbers]
        if node.op == "leaf":
            ends = [int(n) for n in numbers]
            ranges = tuple(zip(ends[::2], ends[1::2], strict=True)) or None
            built.append(terms.leaf(Symbol(None, "input", node.unknown, node.sort, ranges), args))
        elif node.op == "const":
            built.append(terms.const(node.sort, numbers[0]))
        else:
            data = tuple(numbers) if node.op == "sum" else next(iter(numbers), None)
            built.append(build(node.op, node.sort, data, args))
    return built
