"""A machine that remembers what each value of a run's control came from."""

from __future__ import annotations

import sys
from collections.abc import Callable
from dataclasses import dataclass, field

from ptoverify.asl import ir
from ptoverify.asl.declarations import Function, Global
from ptoverify.execute.compile_functions import Compiler
from ptoverify.execute.probes import Operands, ProbedMachine, ProbingCompiler, Site
from ptoverify.execute.values import Value


@dataclass(slots=True, eq=False)
class Call:
    """`last` is its latest decision, or the call whose result it returns."""

    function: Function | None
    arguments: tuple[Value, ...] = ()
    result: Value = None
    last: Decision | Call | None = None
    # The latest call of each function that it made, and the call that each variable came from.
    calls: dict[Function, Call] = field(default_factory=dict)
    origins: dict[ir.Local, Call] = field(default_factory=dict)


@dataclass(slots=True, eq=False)
class Decision:
    """`source` is the call that gave the value which it tested, or else the decision under which
    the run wrote that value to a global."""

    site: Site
    outcome: bool
    operands: Operands
    inside: Call
    source: Decision | Call | None


class DecisionMachine(ProbedMachine):
    """`outermost.calls` has the calls that were made from outside since `forget_decisions`."""

    def __init__(self) -> None:
        super().__init__(self._decided)
        self.most_steps = sys.maxsize
        self._space |= {"arm": self._arm, "end_arm": self._end_arm, "did": self._did}
        self.forget_decisions()

    def forget_decisions(self) -> None:
        self.outermost = self._call = Call(None)
        self._arms: list[Decision | Call | None] = []
        self._writes: dict[Global, Decision | Call | None] = {}

    def _probing(self, function: Function) -> Compiler:
        return _DecisionCompiler(self, function)

    def _link(self, function: Function) -> Callable[..., Value]:
        run = super()._link(function)

        def noted(*arguments: Value) -> Value:
            caller, depth = self._call, len(self._arms)
            self._call = caller.calls[function] = call = Call(function, arguments)
            try:
                call.result = run(*arguments)
            finally:
                self._call = caller
                del self._arms[depth:]
                call.calls, call.origins = {}, {}
            return call.result

        return run if function.in_library else noted

    def _decided(self, way: int, operands: Operands) -> None:
        site, call = self.sites[way >> 1], self._call
        if site.place is None:
            tested = site.node
            if operands and isinstance(tested, ir.Op):
                tested = _against_constant(*tested.operands) or tested
            call.last = Decision(site, bool(way & 1), operands, call, self._source(tested))

    def _source(self, value: ir.Expr) -> Decision | Call | None:
        match ir.unchecked(value):
            case ir.Call(function=function):
                return self._call.calls.get(function)
            case ir.Local() as variable:
                return self._call.origins.get(variable)
            case ir.Item(base=base) if isinstance(base.type, ir.Tuple):
                return self._source(base)
            case ir.Read(variable=variable):
                return self._writes.get(variable)
        return None

    def _arm(self) -> None:
        self._arms.append(self._call.last)

    def _end_arm(self) -> None:
        self._arms.pop()

    def _did(self, statement: ir.Assign | ir.Return, value: Value = None) -> Value:
        assert statement.value is not None
        source = self._source(statement.value)
        if isinstance(statement, ir.Return):
            self._call.last = source or self._call.last
        elif isinstance(place := statement.place, ir.Read):
            self._writes[place.variable] = self._arms[-1] if self._arms else None
        elif isinstance(place, ir.Local) and isinstance(source, Call):
            self._call.origins[place] = source
        elif isinstance(place, ir.Local):
            self._call.origins.pop(place, None)
        return value


def _against_constant(left: ir.Expr, right: ir.Expr) -> ir.Expr | None:
    """The side of a comparison that is a status: a label, which is compared with a fixed one."""
    for side, other in ((left, right), (right, left)):
        if isinstance(side.type, ir.Enumeration) and isinstance(other, ir.Const):
            return side
    return None


class _DecisionCompiler(ProbingCompiler):
    def arm(self, block: ir.Block, depth: int) -> None:
        self.emit(depth, "arm()")
        super().arm(block, depth)
        self.emit(depth, "end_arm()")

    def _statement(self, node: ir.Stmt, depth: int) -> None:
        if isinstance(node, ir.Return) and node.value and node.value.type is not ir.BOOLEAN:
            self.emit(depth, f"return did({self.literal(node)}, {self.expression(node.value)})")
            return
        super()._statement(node, depth)
        if isinstance(node, ir.Assign):
            self.emit(depth, f"did({self.literal(node)})")
