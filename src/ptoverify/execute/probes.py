"""A machine whose compiled code reports each decision that it takes."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from ptoverify.asl import ir
from ptoverify.asl.declarations import Function
from ptoverify.asl.source import Span
from ptoverify.execute.compile_expressions import COMPARISONS
from ptoverify.execute.compile_functions import Compiler
from ptoverify.execute.machine import Machine

_NUMBERS = (ir.Integer, ir.Bits, ir.Enumeration)
# The two sides of a comparison of numbers; None for any other decision.
Operands = tuple[int, int] | None


@dataclass(frozen=True, slots=True)
class Site:
    """A Boolean expression with no `&&`, `||` or `!` at its top, or else a value with a bound.

    `place` is the span of the check that it is part of, if it is part of one.
    """

    function: Function
    statement: ir.Stmt
    node: ir.Expr
    place: Span | None


class ProbedMachine(Machine):
    """`decided` is told of each decision's way, which is twice its site's number, and one more if
    it was true. Tables and the library report nothing."""

    def __init__(self, decided: Callable[[int, Operands], None]) -> None:
        super().__init__(metered=True)
        self.sites: list[Site] = []
        self.entered: set[Function] = set()
        self._space["decided"] = decided

    def _compiler(self, function: Function) -> Compiler:
        self.entered.add(function)
        if function.in_library or self._is_table(function):
            return super()._compiler(function)
        return self._probing(function)

    def _probing(self, function: Function) -> Compiler:
        return ProbingCompiler(self, function)


class ProbingCompiler(Compiler):
    def __init__(self, machine: ProbedMachine, function: Function) -> None:
        super().__init__(machine, function.program)
        self.sites, self.function = machine.sites, function
        self.statement: ir.Stmt = ir.Stmt(function.span)

    def site(self, node: ir.Expr, place: Span | None) -> int:
        self.sites.append(Site(self.function, self.statement, node, place))
        return len(self.sites) - 1

    def _statement(self, node: ir.Stmt, depth: int) -> None:
        outer, self.statement = self.statement, node
        super()._statement(node, depth)
        self.statement = outer

    def condition(self, node: ir.Expr) -> str:
        match node:
            case ir.Logic() | ir.Const():
                return self.expression(node)
            case ir.Op(name="not"):
                return f"(not {self.condition(node.operands[0])})"
            case ir.Let():
                name, value = self.local(node.variable), self.expression(node.value)
                return f"({name} := {value}, {self.condition(node.body)})[1]"
            case ir.Op(name=name, operands=[left, right]) if name in COMPARISONS and isinstance(
                left.type, _NUMBERS
            ):
                a, b = self.temporary(), self.temporary()
                first, second = self.expression(left), self.expression(right)
                test = f"({a} := {first}) {COMPARISONS[name]} ({b} := {second})"
                return self._reported(node, test, f"({a}, {b})")
        return self._reported(node, self.expression(node), "None")

    def _reported(self, node: ir.Expr, test: str, operands: str) -> str:
        place = self.statement.span if isinstance(self.statement, ir.Check) else None
        way, report = 2 * self.site(node, place), self.reporter(place, operands != "None")
        true, false = f"{report}({way + 1}, {operands})", f"{report}({way}, {operands})"
        # A report gives None, so this has the value of the test.
        return f"({true} is None if {test} else {false} is not None)"

    def reporter(self, place: Span | None, compares: bool) -> str:
        return "decided"
