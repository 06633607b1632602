"""Plans that open only the part of a machine that bears on a question.

Every other call is replaced by its frame, which gives more runs and never fewer. So once the frames
are proved, what is opened decides only what can be proved.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable
from functools import cache

from ptoverify.asl import ir, traversal
from ptoverify.asl.declarations import Function
from ptoverify.asl.graph import callees, effects
from ptoverify.encode.plan import Fact, Plan
from ptoverify.engine.examining import LONGEST_LOOP, UNROLL
from ptoverify.engine.frames import frame_of, prove_frames
from ptoverify.smt.effort import Budget

# A function with a loop counts as so many times its statements.
_LOOP = 6


def frames_hold(functions: Iterable[Function], budget: Budget) -> bool:
    """Whether each frame that `plan_opening` may put in place of one of these is proved."""
    writers = [f for f in functions if effects(f).writes and not f.signature.parameters]
    return not prove_frames(writers, budget).open


def plan_opening(opened: Collection[Function]) -> Plan:
    def in_place_of(function: Function) -> Fact | None:
        # A function with width parameters has its frame proved only at the widths of its calls.
        is_unproved = function.signature.parameters and effects(function).writes
        return None if function in opened or is_unproved else frame_of(function)

    return Plan(UNROLL, LONGEST_LOOP, counters=False, in_place_of=in_place_of)


@cache
def weight(function: Function) -> int:
    flat = function.body.flat
    return len(flat) * (_LOOP if any(isinstance(s, ir.Loop) for s in flat) else 1)


def sliced(
    needed: Iterable[Function], matters: Callable[[ir.Stmt], bool], room: int
) -> frozenset[Function]:
    """The needed functions, and `room` statements of those that they ask before a statement that
    `matters` or that calls one of them. The nearest come first."""
    opened = dict.fromkeys(needed)

    def is_target(statement: ir.Stmt) -> bool:
        return matters(statement) or any(callee in opened for callee in _calls(statement))

    asked = [c for function in opened for c in _asked(function.body.statements, is_target) or ()]
    pending = list(dict.fromkeys(asked))
    for function in pending:
        if function in opened or function.in_library or weight(function) > room // 2:
            continue
        room -= weight(function)
        opened[function] = None
        pending += callees(function)
    return frozenset(opened)


@cache
def _calls(statement: ir.Stmt) -> list[Function]:
    return list(traversal.footprint([statement]).calls)


def _asked(block: ir.Block, is_target: Callable[[ir.Stmt], bool]) -> list[Function] | None:
    """The callees on the ways to the block's targets, the latest first; None if it has none."""
    found: list[Function] | None = None
    for statement in reversed(block):
        arms = [_asked(arm, is_target) for arm in traversal.blocks(statement)]
        if found is None and not is_target(statement) and all(arm is None for arm in arms):
            continue
        is_passed, found = found is not None, found or []
        for asked, arm in zip(arms, traversal.blocks(statement), strict=True):
            found += asked or []
            if is_passed and not (arm and isinstance(arm[-1], ir.Return)):
                found += [c for inner in traversal.statements(arm) for c in _calls(inner)]
        found += _calls(statement)
    return found
