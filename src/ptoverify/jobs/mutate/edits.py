"""The edits that make mutants of a function. Types and assertions are claims, and stay."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, fields
from fractions import Fraction
from itertools import pairwise
from typing import TypeAlias

from ptoverify.asl import ir
from ptoverify.asl import syntax as s
from ptoverify.asl.declarations import Function, Global, TypeDefinition
from ptoverify.asl.source import Source, Span

_OPERATORS = {
    "+": "-", "-": "+", "*": "+", "/": "*", "^": "*", "DIV": "*", "DIVRM": "MOD", "MOD": "DIVRM",
    "<<": ">>", ">>": "<<", "AND": "OR", "OR": "AND", "XOR": "OR",
    "<": "<=", "<=": "<", ">": ">=", ">=": ">", "==": "!=", "!=": "==",
    "&&": "||", "||": "&&", "==>": "<=>", "<=>": "==>",
}  # fmt: skip
_PAIRS = (("Min", "Max"), ("UInt", "SInt"), ("ZeroExtend", "SignExtend"), ("Zeros", "Ones"))
_OPPOSITES = {a: b for pair in _PAIRS for a, b in (pair, pair[::-1])}
_DROPPED = (s.Assign, s.Invoke, s.For, s.While, s.Throw)

# The kind of an edit, the offsets of the text that it replaces, and the new text.
_Change: TypeAlias = tuple[str, int, int, str]


@dataclass(frozen=True)
class Edit:
    """`id` is the function, the kind of edit and a count, so it outlasts changes elsewhere."""

    id: str
    function: Function
    span: Span
    replacement: str

    def applied(self) -> Source:
        source, start, end = self.span
        text = source.text[:start] + self.replacement + source.text[end:]
        return Source(source.name, text, source.path)

    @property
    def after(self) -> str:
        return Span(Source("", self.replacement), 0, len(self.replacement)).text

    @property
    def summary(self) -> str:
        before, after = (
            t if len(t) <= 120 else f"{t[:117]}..." for t in (self.span.text, self.after)
        )
        return f"`{before}` becomes `{after}`"


def edits_of(functions: Iterable[Function]) -> list[Edit]:
    """Some of these do not resolve, and so make no mutant."""
    found, counts = [], Counter[str]()
    for function in functions:
        body = function.subprogram.parse()[function.node.role]
        changes = dict.fromkeys(_Editor(function).block(body))
        for kind, start, end, text in sorted(changes, key=lambda change: change[1]):
            counts[name := f"{function.name}.{kind}"] += 1
            span = Span(function.span.source, start, end)
            found.append(Edit(f"{name}.{counts[name]}", function, span, text))
    return found


class _Editor:
    def __init__(self, function: Function) -> None:
        self.function, self.source = function, function.span.source.text

    def text(self, node: s.Node) -> str:
        return self.source[node.start : node.end]

    def block(self, statements: list[s.Stmt]) -> Iterator[_Change]:
        for statement in statements:
            yield from self.node(statement)
        for first, second in pairwise(statements):
            if _order_may_matter(first, second):
                swapped = self.text(second) + self.source[first.end : second.start]
                yield "swap", first.start, second.end, swapped + self.text(first)

    def node(self, node: object) -> Iterator[_Change]:
        if isinstance(node, list) and node and isinstance(node[0], s.Stmt):
            yield from self.block(node)
        elif isinstance(node, list | tuple):
            for item in node:
                yield from self.node(item)
        elif isinstance(node, s.Node) and not isinstance(node, s.Type | s.Assert | s.Print):
            for kind, text in self.replacements(node):
                yield kind, node.start, node.end, text
            for condition in _conditions(node):
                for truth in ("FALSE",) if isinstance(node, s.While) else ("TRUE", "FALSE"):
                    truth = "TRUE" if isinstance(node, s.While) and node.repeat else truth
                    yield "condition", condition.start, condition.end, truth
            for field in fields(node):
                if field.name not in ("limit", "parameters"):
                    yield from self.node(getattr(node, field.name))

    def operand(self, node: s.Expr) -> str:
        compound = isinstance(node, s.Binary | s.Conditional | s.Cast | s.Matches | s.Unary)
        return f"({self.text(node)})" if compound else self.text(node)

    def replacements(self, node: s.Node) -> Iterator[tuple[str, str]]:
        match node:
            case s.Binary(op=op, left=left, right=right):
                if op in _OPERATORS:
                    yield (
                        "operator",
                        f"({self.operand(left)} {_OPERATORS[op]} {self.operand(right)})",
                    )
                if op in ("&&", "||"):
                    yield from (("condition", self.operand(side)) for side in (left, right))
                if op == "::":
                    yield "operator", f"({self.operand(right)} :: {self.operand(left)})"
            case s.Unary():
                yield "operator", self.operand(node.operand)
            case s.Call() if node.name in _OPPOSITES:
                yield "operator", _OPPOSITES[node.name] + self.text(node).removeprefix(node.name)
            case s.Literal(value=bool(value)):
                yield "constant", "FALSE" if value else "TRUE"
            case s.Literal(value=int(value)):
                yield "constant", str(value + 1)
                yield "constant", str(value - 1) if value else "(-1)"
            case s.Literal(value=Fraction()):
                yield from (("constant", f"({self.text(node)} {op} 1.0)") for op in "+-")
            case s.BitsLiteral() if node.width:
                yield "constant", f"'{node.value ^ 1:0{node.width}b}'"
            case s.Name():
                yield from (("constant", text) for text in self.neighbours(node.name))
            case _ if isinstance(node, _DROPPED) or (isinstance(node, s.Return) and not node.value):
                yield "drop", "pass;"

    def neighbours(self, name: str) -> list[str]:
        """For a named number, one more and one less; for a label, the next one."""
        found = self.function.program.lookup(name, self.function.span)
        if isinstance(found, Global) and not found.mutable and isinstance(found.type, ir.Integer):
            return [f"({name} + 1)", f"({name} - 1)"]
        if isinstance(found, TypeDefinition) and isinstance(found.node.type, s.EnumerationType):
            labels = found.node.type.labels
            if name in labels and len(labels) > 1:
                return [labels[(labels.index(name) + 1) % len(labels)]]
        return []


def _conditions(node: s.Node) -> list[s.Expr]:
    match node:
        case s.If():
            found = [condition for condition, _ in node.branches]
        case s.Conditional() | s.While():
            found = [node.condition]
        case s.When(where=s.Expr() as where):
            found = [where]
        case _:
            found = []
    return [condition for condition in found if not isinstance(condition, s.Literal)]


def _order_may_matter(first: s.Stmt, second: s.Stmt) -> bool:
    idle = (s.Assert, s.Pass, s.Print)
    if isinstance(first, idle) or isinstance(second, (*idle, s.Return)):
        return False
    return not (isinstance(first, s.Declare) and isinstance(second, s.Declare))
