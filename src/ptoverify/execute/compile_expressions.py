"""Expressions as Python source.

No text of the program reaches that source: variables and functions get numbered names, and strings
stand in a table. Whatever can fail starts a line of its own, so a traceback gives its place.
"""

from __future__ import annotations

from typing import Protocol

from ptoverify.asl import ir, types
from ptoverify.asl.declarations import Function, Global, Layer
from ptoverify.asl.source import Span
from ptoverify.asl.types import hull, size_hull
from ptoverify.execute.values import FAN

# Stands on both sides of a span's number in the source, until the lines are counted.
MARK = "\0"
COMPARISONS = {"eq": "==", "ne": "!=", "lt": "<", "le": "<=", "gt": ">", "ge": ">="}
_INFIX = {
    **COMPARISONS,
    "add": "+", "sub": "-", "mul": "*",
    "bits_and": "&", "bits_or": "|", "bits_xor": "^",
}  # fmt: skip
_HELPERS = {
    "div": "div", "divrm": "divrm", "mod": "mod", "pow": "power", "shl": "shl", "shr": "shr",
    "real_div": "real_div", "real_pow": "real_pow", "join": "join",
    "FloorLog2": "floor_log2", "ILog2": "real_log2", "Real": "Fraction",
}  # fmt: skip
# Python refuses deep parentheses, so a longer chain of operators goes through a variable.
_LONGEST_NESTED_CHAIN = 8


class Linker(Protocol):
    """Gives the Python names of what compiled code shares."""

    # Whether each call and each turn of a loop must call `step`.
    metered: bool
    # Whether a `for` loop meets its limit after the body, and not before it.
    late_limits: bool
    # Whether a failed assertion must tell the values in it.
    traced: bool

    def function(self, function: Function) -> str: ...
    def variable(self, variable: Global) -> str: ...
    def constant(self, value: object, owner: Layer | None) -> str: ...


class ExpressionCompiler:
    def __init__(self, linker: Linker, layer: Layer | None) -> None:
        self.linker = linker
        self.layer = layer
        self.spans: list[Span] = []
        self._names: dict[ir.Local, str] = {}
        # While an assertion is compiled: the list that gathers its values, and their texts.
        self.notes = ""
        self.noted: dict[ir.Expr, str] = {}

    def local(self, variable: ir.Local) -> str:
        return self._names.setdefault(variable, f"v{len(self._names)}")

    def temporary(self) -> str:
        return self.local(ir.Local(ir.NOTHING, ""))

    def mark(self, span: Span) -> str:
        self.spans.append(span)
        return f"{MARK}{len(self.spans) - 1}{MARK}"

    def at(self, span: Span, function: str, *arguments: object) -> str:
        """A call whose failure is reported at the span."""
        return f"(\n{self.mark(span)}{function}({', '.join(map(str, arguments))}))"

    def literal(self, value: object) -> str:
        if isinstance(value, int) and value.bit_length() <= 128:
            return f"({value})" if value < 0 else str(value)
        return self.linker.constant(value, self.layer)

    def size(self, size: ir.Size) -> str:
        return self.literal(size) if isinstance(size, int) else self.expression(size)

    def width(self, value: ir.Expr) -> str:
        return self.size(types.width(value.type))

    def expression(self, node: ir.Expr) -> str:
        code = self._expression(node)
        if node in self.noted:
            return f"note({self.notes}, {self.literal((self.noted[node], node.type))}, {code})"
        return code

    def condition(self, node: ir.Expr) -> str:
        """A Boolean expression that decides which way a run goes."""
        return self.expression(node)

    def _expression(self, node: ir.Expr) -> str:
        match node:
            case ir.Local():
                return self.local(node)
            case ir.Const():
                return self.literal(node.value)
            case ir.Op():
                return self._chain(node)
            case ir.Call():
                arguments = map(self.expression, node.arguments)
                return self.at(node.span, self.linker.function(node.function), *arguments)
            case ir.Read():
                return self.linker.variable(node.variable)
            case ir.Item():
                return f"{self.expression(node.base)}[{node.position}]"
            case ir.Index():
                return self.element(node, self.expression(node.base), self.expression(node.index))
            case ir.Logic():
                return f"({f' {node.name} '.join(map(self.condition, node.operands))})"
            case ir.Retype():
                return self.expression(node.value)
            case ir.Narrow():
                return self._narrow(node)
            case ir.Choice():
                then, test = self.expression(node.then), self.condition(node.condition)
                return f"({then} if {test} else {self.expression(node.otherwise)})"
            case ir.Let():
                name, value = self.local(node.variable), self.expression(node.value)
                return f"({name} := {value}, {self.expression(node.body)})[1]"
            case ir.Build():
                return f"({''.join(f'{self.expression(item)}, ' for item in node.items)})"
            case ir.Fill(ir.Array(length)):
                return self.at(node.span, "filled", self.expression(node.value), self.size(length))
            case ir.Arbitrary():
                sizes = map(self.expression, types.open_sizes(node.type))
                return self.at(node.span, "arbitrary", self.literal(node), *sizes)
        assert isinstance(node, ir.Snapshot)
        return "snapshot()"

    def element(self, node: ir.Index, array: str, index: str) -> str:
        assert isinstance(node.base.type, ir.Array)
        length, (low, high) = node.base.type.length, hull(node.index.type)
        if isinstance(length, int) and 0 <= low and high < length <= FAN:  # noqa: SIM300
            return f"{array}.root[{index}]"
        return self.at(node.span, "element", array, index)

    def _narrow(self, node: ir.Narrow) -> str:
        value, kind = self.expression(node.value), repr(node.kind)
        have, want = node.value.type, node.type
        if isinstance(have, ir.Array) and isinstance(want, ir.Array):
            lengths = self.size(have.length), self.size(want.length)
            return self.at(node.span, "sized", value, *lengths, kind)
        if not isinstance(want, ir.Integer):
            return self.at(
                node.span, "sized", value, self.width(node.value), self.width(node), kind
            )
        ranges = [(self.size(low), self.size(high)) for low, high in want.ranges or ()]
        pairs = [f"({low}, {high})" for low, high in ranges]
        if types.open_sizes(want):
            # A bound can fail, so each is evaluated, and after the value.
            return self.at(node.span, "within", kind, value, *pairs)
        name = self.temporary()
        failure = self.at(node.span, "outside", kind, name, *pairs)
        # The first test evaluates the value, and the others read it.
        tests, subject = [], f"({name} := {value})"
        for low, high in ranges:
            tests.append(f"{low} <= {subject} <= {high}")
            subject = name
        return f"({name} if {' or '.join(tests)} else {failure})"

    def _mask(self, node: ir.Op) -> str:
        width = types.width(node.type)
        if isinstance(width, int) and width >= 0:
            return self.literal((1 << width) - 1)
        return self.at(node.span, "mask", self.size(width))

    def _chain(self, node: ir.Op) -> str:
        chain = [node]
        while chain[-1].operands and isinstance(first := chain[-1].operands[0], ir.Op):
            chain.append(first)
        if len(chain) <= _LONGEST_NESTED_CHAIN:
            return self._operator(node, [*map(self.expression, node.operands)])
        name, steps = self.temporary(), [self._chain(chain.pop())]
        for op in reversed(chain):
            steps.append(self._operator(op, [name, *map(self.expression, op.operands[1:])]))
        return f"({', '.join(f'{name} := {step}' for step in steps)})[-1]"

    def _operator(self, node: ir.Op, operands: list[str]) -> str:
        name = node.name
        if name == "mul" and node.type == ir.INTEGER:
            return self.at(node.span, "mul", *operands)
        if name in _INFIX:
            text = f"({operands[0]} {_INFIX[name]} {operands[1]})"
            return self.at(node.span, "real", text) if node.type is ir.REAL else text
        if name in ("divrm", "mod") and hull(node.operands[1].type)[0] > 0:
            return f"({operands[0]} {'%' if name == 'mod' else '//'} {operands[1]})"
        if name in _HELPERS:
            return self.at(node.span, _HELPERS[name], *operands)
        if name == "not":
            return f"(not {operands[0]})"
        if name == "RoundDown":
            return f"({operands[0]} // 1)"
        if name == "show":
            (value,) = node.operands
            width = self.width(value) if isinstance(value.type, ir.Bits) else 0
            return f"show({operands[0]}, {self.literal(value.type)}, {width})"
        return self._bits_operator(node, operands)

    def _bits_operator(self, node: ir.Op, operands: list[str]) -> str:
        name, span = node.name, node.span
        if name == "Zeros":
            return f"(0 & {self._mask(node)})"
        first, value = node.operands[0], operands[0]
        match name:
            case "UInt":
                return value
            case "SInt":
                return f"signed({value}, {self.width(first)})"
            case "bits_not":
                return f"({value} ^ {self._mask(node)})"
            case "bits_add" | "bits_sub":
                sign = "+" if name == "bits_add" else "-"
                return f"({value} {sign} {operands[1]} & {self._mask(node)})"
            case "concat" if not isinstance(types.width(node.type), int):
                widths = self.width(node.operands[1]), self.width(node)
                return self.at(span, "concat", *operands, *widths)
            case "concat":
                return f"({value} << {self.width(node.operands[1])} | {operands[1]})"
            case "slice":
                whole = self.width(first) if isinstance(first.type, ir.Bits) else None
                if _slice_is_safe(node):
                    return f"({value} >> {operands[1]} & {self._mask(node)})"
                return self.at(span, "take", *operands, self.width(node), whole)
            case "splice":
                widths = self.width(node.operands[2]), self.width(node)
                return self.at(span, "splice", *operands, *widths)
            case "ZeroExtend" | "SignExtend":
                widths = self.width(first), self.width(node)
                return self.at(span, "extend", value, *widths, name == "SignExtend")
        assert name in ("LSL", "LSR", "ASR")
        return self.at(span, "shift_bits", *operands, self.width(node), repr(name))


def _slice_is_safe(node: ir.Op) -> bool:
    base, start = node.operands
    (low, high), length = hull(start.type), types.width(node.type)
    room = size_hull(base.type.width)[0] if isinstance(base.type, ir.Bits) else 1 << 32
    return isinstance(length, int) and length > 0 and low >= 0 and high + length <= room
