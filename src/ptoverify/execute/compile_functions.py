"""Statements and functions as Python source."""

from __future__ import annotations

from typing import NamedTuple

from ptoverify.asl import ir
from ptoverify.asl.declarations import Function, Layer
from ptoverify.asl.source import Span
from ptoverify.asl.types import as_expression, truth
from ptoverify.execute.compile_expressions import MARK, ExpressionCompiler, Linker
from ptoverify.execute.operands import telling_parts

# Python nests each `elif` in the one before, and refuses to go deep.
_LONGEST_ELIF_CHAIN = 100


class Compiled(NamedTuple):
    """The source of `def run`, and the place of each of its lines that can fail."""

    source: str
    places: dict[int, Span]


def compile_function(function: Function, compiler: Compiler) -> Compiled:
    inputs = [compiler.local(variable) for variable in function.signature.inputs]
    body = function.body
    # Only calls and loops can make a run long.
    if body.footprint.calls:
        compiler.step(1)
    if body.recursion_limit is None:
        compiler.block(body.statements, 1)
    else:
        # The limit belongs to the call that passes it, so the failure has no line of its own.
        depth, limit = compiler.literal([0]), compiler.size(body.recursion_limit)
        compiler.emit(1, f"if {depth}[0] >= {limit}: fail('recursion-limit')")
        compiler.emit(1, f"{depth}[0] += 1", "try:")
        compiler.block(body.statements, 2)
        compiler.emit(1, f"finally: {depth}[0] -= 1")
    return compiler.finish(inputs)


def compile_expression(expression: ir.Expr, linker: Linker) -> Compiled:
    compiler = Compiler(linker, None)
    compiler.emit(1, f"return {compiler.expression(expression)}")
    return compiler.finish([])


class Compiler(ExpressionCompiler):
    def __init__(self, linker: Linker, layer: Layer | None) -> None:
        super().__init__(linker, layer)
        self.in_proof = layer is not None and layer.proofs
        self.lines: list[str] = []
        self.assigned: dict[str, None] = {}

    def emit(self, depth: int, *lines: str) -> None:
        self.lines += [" " * depth + line for line in lines]

    def step(self, depth: int) -> None:
        if self.linker.metered:
            self.emit(depth, "step()")

    def finish(self, inputs: list[str]) -> Compiled:
        head = [f"def run({', '.join(inputs)}):", *(f" global {name}" for name in self.assigned)]
        pieces = "\n".join(head + self.lines).split(MARK)
        places, line = {}, 1
        for text, number in zip(pieces[::2], pieces[1::2], strict=False):
            line += text.count("\n")
            places[line] = self.spans[int(number)]
        return Compiled("".join(pieces[::2]), places)

    def block(self, block: ir.Block, depth: int) -> None:
        before = len(self.lines)
        for statement in block:
            self._statement(statement, depth)
        if len(self.lines) == before:
            self.emit(depth, "pass")

    def arm(self, block: ir.Block, depth: int) -> None:
        """One side of an `if`."""
        self.block(block, depth)

    def _fail(self, span: Span, kind: str) -> str:
        return self.at(span, "fail", repr(kind))

    def _statement(self, node: ir.Stmt, depth: int) -> None:
        match node:
            case ir.Assign():
                self._assign(node, depth)
            case ir.Check():
                if self.in_proof and node.kind == "assert":
                    self.emit(depth, f"reached({self.literal(node.span)})")
                self._check(node, depth)
            case ir.Evaluate():
                self.emit(depth, self.expression(node.value))
            case ir.Return(value=ir.Expr(type=ir.BOOLEAN) as value):
                self.emit(depth, f"return {self.condition(value)}")
            case ir.Return():
                self.emit(depth, f"return {self.expression(node.value) if node.value else ''}")
            case ir.If() if len(node.branches) > _LONGEST_ELIF_CHAIN:
                self._long_if(node, depth)
            case ir.If():
                self._if(node, depth)
            case ir.For():
                self._for(node, depth)
            case ir.While():
                self._while(node, depth)
            case ir.Throw():
                thrown = self.temporary()
                self.emit(depth, f"{thrown} = {self.expression(node.value)}")
                type_ = self.literal(node.value.type)
                self.emit(depth, f"{self.mark(node.span)}raise Thrown({type_}, {thrown})")
            case ir.Try():
                self._try(node, depth)
            case ir.Print():
                shown = (ir.Op(ir.STRING, "show", [value], node.span) for value in node.values)
                self.emit(
                    depth, f"output([{', '.join(map(self.expression, shown))}], {node.newline})"
                )
            case ir.Directive():
                self._directive(node, depth)
            case ir.Unchanged():
                arguments = [self.expression(node.snapshot), *map(self._place, node.places)]
                self.emit(depth, f"reached({self.literal(node.span)})")
                self.emit(depth, self.at(node.span, "unchanged", *arguments))

    def _check(self, node: ir.Check, depth: int) -> None:
        # The library's own variables would mean nothing at the call, where its failures belong.
        in_library = self.layer is not None and self.layer.parent is None
        if node.kind != "assert" or not self.linker.traced or in_library:
            failure = self._fail(node.span, node.kind)
            self.emit(depth, f"if not {self.condition(node.condition)}: {failure}")
            return
        self.notes, self.noted = self.temporary(), telling_parts(node.condition)
        test, self.noted = self.expression(node.condition), {}
        failure = self.at(node.span, "fail_assertion", self.notes)
        self.emit(depth, f"{self.notes} = []", f"if not {test}: {failure}")

    def _assign(self, node: ir.Assign, depth: int) -> None:
        root, selectors = ir.steps(node.place)
        name, value = self.expression(root), self.expression(node.value)
        if isinstance(root, ir.Read):
            self.assigned[name] = None
        if len(selectors) > 1 and not isinstance(node.value, ir.Const | ir.Local):
            held = self.temporary()
            self.emit(depth, f"{held} = {value}")
            value = held
        # The resolver holds the indices in variables, so each can be written twice.
        wholes = [name]
        for selector in selectors[:-1]:
            if isinstance(selector, ir.Item):
                inner = f"{wholes[-1]}[{selector.position}]"
            else:
                inner = self.element(selector, wholes[-1], self.expression(selector.index))
            wholes.append(self.temporary())
            self.emit(depth, f"{wholes[-1]} = {inner}")
        for selector, whole in reversed(list(zip(selectors, wholes, strict=False))):
            if isinstance(selector, ir.Item):
                value = f"with_item({whole}, {selector.position}, {value})"
            else:
                index = self.expression(selector.index)
                value = self.at(selector.span, "with_element", whole, index, value)
        self.emit(depth, f"{name} = {value}")

    def _if(self, node: ir.If, depth: int) -> None:
        for position, (condition, body) in enumerate(node.branches):
            self.emit(depth, f"{'elif' if position else 'if'} {self.condition(condition)}:")
            self.arm(body, depth + 1)
        if node.otherwise:
            self.emit(depth, "else:")
            self.arm(node.otherwise, depth + 1)

    def _long_if(self, node: ir.If, depth: int) -> None:
        undecided = self.temporary()
        self.emit(depth, f"{undecided} = True")
        for condition, body in (*node.branches, (truth(True), node.otherwise)):
            self.emit(depth, f"if {undecided} and {self.condition(condition)}:")
            self.emit(depth + 1, f"{undecided} = False")
            self.arm(body, depth + 1)

    def _for(self, node: ir.For, depth: int) -> None:
        name, first, last = self.local(node.variable), self.temporary(), self.temporary()
        self.emit(depth, f"{first} = {self.expression(node.first)}")
        self.emit(depth, f"{last} = {self.expression(node.last)}")
        test = []
        if node.limit is not None:
            limit = self.temporary()
            self.emit(depth, f"{limit} = {self.size(node.limit)}")
            test = [f"if abs({name} - {first}) >= {limit}: {self._fail(node.span, 'loop-limit')}"]
        before, after = ([], test) if self.linker.late_limits else (test, [])
        step = -1 if node.down else 1
        self.emit(depth, f"for {name} in range({first}, {last} + {step}, {step}):")
        self.step(depth + 1)
        self.emit(depth + 1, *before)
        self.block(node.body, depth + 1)
        self.emit(depth + 1, *after)

    def _while(self, node: ir.While, depth: int) -> None:
        left = self.temporary()
        if node.limit is not None:
            self.emit(depth, f"{left} = {self.expression(as_expression(node.limit))}")
        condition = self.condition(node.condition)
        self.emit(depth, f"while {'True' if node.repeat else condition}:")
        self.step(depth + 1)
        if node.limit is not None:
            failure = self._fail(node.span, "loop-limit")
            self.emit(depth + 1, f"if ({left} := {left} - 1) < 0: {failure}")
        self.block(node.body, depth + 1)
        if node.repeat:
            self.emit(depth + 1, f"if not {condition}: break")

    def _try(self, node: ir.Try, depth: int) -> None:
        thrown = self.temporary()
        self.emit(depth, "try:")
        self.block(node.body, depth + 1)
        self.emit(depth, f"except Thrown as {thrown}:")
        for position, catcher in enumerate(node.catchers):
            test = f"{thrown}.type is {self.literal(catcher.type)}" if catcher.type else "True"
            self.emit(depth + 1, f"{'elif' if position else 'if'} {test}:")
            if catcher.variable:
                self.emit(depth + 2, f"{self.local(catcher.variable)} = {thrown}.value")
            self.block(catcher.body, depth + 2)
        self.emit(depth + 1, "else: raise")

    def _directive(self, node: ir.Directive, depth: int) -> None:
        value = self.expression(node.value)
        if node.name == "Assume":
            self.emit(depth, f"if not {value}: {self._fail(node.span, 'assume')}")
        elif node.name == "Cover":
            self.emit(depth, f"if {value}: reached({self.literal(node.span)})")
        elif node.name == "Restore":
            self.emit(depth, f"restore({value})")
        else:
            self.emit(depth, value)

    def _place(self, place: ir.Expr) -> str:
        """A global and a path into it, after a read that checks the indices."""
        root, selectors = ir.steps(place)
        assert isinstance(root, ir.Read)
        whole, path = self.expression(root), []
        for selector in selectors:
            if isinstance(selector, ir.Item):
                path.append(str(selector.position))
                whole = f"{whole}[{selector.position}]"
            else:
                path.append(self.temporary())
                index = f"({path[-1]} := {self.expression(selector.index)})"
                whole = self.element(selector, whole, index)
        return f"({whole}, {self.literal(root.variable)}, {', '.join(path)})[1:]"
