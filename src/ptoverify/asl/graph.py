"""The one call graph, and the one account of what code reads and writes through its callees.

Both are derived from the code, never from its qualifiers.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TypeVar, cast

from ptoverify.asl import ir
from ptoverify.asl.declarations import Function, Global

T = TypeVar("T")


def closure(roots: Iterable[T], step: Callable[[T], Iterable[T]]) -> list[T]:
    """The roots and all that steps lead to, the nearest first."""
    found = dict.fromkeys(roots)
    order = list(found)
    for item in order:
        fresh = {other: None for other in step(item) if other not in found}
        found |= fresh
        order += fresh
    return order


def cycles(roots: Iterable[T], step: Callable[[T], Iterable[T]]) -> list[list[T]]:
    """The strongly connected components that the roots lead to, each after those below it."""
    found: list[list[T]] = []
    stack: list[T] = []
    # The position of each node on the stack; None once its component is found.
    position: dict[T, int | None] = {}

    def visit(node: T) -> int:
        position[node] = own = lowest = len(stack)
        stack.append(node)
        for other in step(node):
            reached = position[other] if other in position else visit(other)
            lowest = lowest if reached is None else min(lowest, reached)
        if lowest == own:
            found.append(stack[own:])
            position.update(dict.fromkeys(stack[own:]))
            del stack[own:]
        return lowest

    for root in roots:
        if root not in position:
            visit(root)
    return found


def callees(function: Function) -> Iterable[Function]:
    return function.body.footprint.calls


def reachable(roots: Iterable[Function]) -> list[Function]:
    """The roots, and all that they call directly or not."""
    return closure(roots, callees)


@dataclass(eq=False)
class Component:
    """Functions that each reach all the others; most often just one."""

    members: list[Function]
    below: list[Component]
    # The globals that a call of any member may read and write, and its traits.
    effects: ir.Footprint
    # Whether the members recurse under a `recurselimit`. What a call of one of them does then
    # depends on the calls under way, so that nothing proved of it alone holds inside the recursion.
    limited: bool


def component(function: Function) -> Component:
    def unplaced(caller: Function) -> list[Function]:
        return [callee for callee in callees(caller) if callee.component is None]

    if function.component is not None:
        return cast(Component, function.component)
    for members in cycles([function], unplaced):
        called = dict.fromkeys(callee for member in members for callee in callees(member))
        below = {cast(Component, f.component): None for f in called if f.component is not None}
        parts = [*(member.body.footprint for member in members), *(c.effects for c in below)]
        total = _joined(parts)
        total.writes = {write for write in total.writes if isinstance(write[0], Global)}
        limited = members[0] in called and any(f.node.recursion_limit for f in members)
        placed = Component(members, list(below), total, limited)
        for member in members:
            member.component = placed
    return cast(Component, function.component)


def _joined(parts: Iterable[ir.Footprint]) -> ir.Footprint:
    total = ir.Footprint()
    for part in parts:
        total.reads |= part.reads
        total.writes |= part.writes
        total.traits |= part.traits
    return total


def effects(function: Function) -> ir.Footprint:
    """What a call may do to the globals. It lists no calls: see `reachable`."""
    return component(function).effects


def with_callees(own: ir.Footprint) -> ir.Footprint:
    return _joined([own, *map(effects, own.calls)])


def is_constant(own: ir.Footprint) -> bool:
    """Whether the code gives the same value whenever it runs, and does nothing else."""
    return _is_constant(own, {})


def _is_constant(own: ir.Footprint, known: dict[Global, bool]) -> bool:
    total = with_callees(own)
    if total.traits or any(isinstance(variable, Global) for variable, _ in total.writes):
        return False
    for read in total.reads:
        if read not in known:
            # A global whose initial value reads that same global has no value.
            known[read] = False
            known[read] = not read.mutable and _is_constant(read.footprint, known)
        if not known[read]:
            return False
    return True
