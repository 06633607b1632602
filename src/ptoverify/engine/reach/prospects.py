"""How much code that no run has entered lies behind a decision."""

from __future__ import annotations

import math
from functools import cache

from ptoverify.asl import ir, traversal
from ptoverify.asl.declarations import Function
from ptoverify.asl.graph import reachable
from ptoverify.execute.probes import ProbedMachine, Site

# So many statements after a way out count as behind it.
_AHEAD = 120


class Prospects:
    def __init__(self, machine: ProbedMachine) -> None:
        self.machine = machine
        self._behind, self.size = cache(_behind), cache(_size)

    def of(self, site: Site) -> float:
        """The logarithm of the most functions that one new callee brings with it."""
        callees = self._behind(site.function, site.statement)
        new = (callee for callee in callees if callee not in self.machine.entered)
        return math.log2(1 + max(map(self.size, new), default=0))


def _size(function: Function) -> int:
    return len(reachable([function]))


def _behind(function: Function, statement: ir.Stmt) -> list[Function]:
    """What the statement calls; and what comes after it, if it may be a way out."""
    code, flat = traversal.statements([statement]), function.body.flat
    calls = dict(traversal.footprint(code).calls)
    leaves = any(
        block and isinstance(block[-1], ir.Return) for block in traversal.blocks(statement)
    )
    if leaves:
        at = flat.index(statement) + len(code)
        calls |= traversal.footprint(flat[at : at + _AHEAD]).calls
    return [callee for callee in calls if not callee.in_library]
