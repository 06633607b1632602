"""Statements, and whole declarations."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from ptoverify.asl import ir, traversal, types
from ptoverify.asl import syntax as s
from ptoverify.asl.declarations import Body, Declaration, Function, Global, Signature
from ptoverify.asl.errors import AslError
from ptoverify.asl.resolve_assignments import AssignmentResolver
from ptoverify.asl.resolve_expressions import retype
from ptoverify.asl.resolve_operators import logic
from ptoverify.asl.types import describe, hull, truth

_DIRECTIVES: dict[str, ir.Type | None] = {
    "Assume": ir.BOOLEAN,
    "Cover": ir.BOOLEAN,
    "Invariant": ir.BOOLEAN,
    "Decreases": ir.INTEGER,
    "Restore": ir.SNAPSHOT,
    "Split": None,
}
PROOF_WORDS = frozenset((*_DIRECTIVES, "AssertUnchanged", "Snapshot", "HasClause"))


class Resolver(AssignmentResolver):
    def __init__(self, declaration: Declaration) -> None:
        super().__init__(declaration)
        self._result: ir.Type = ir.NOTHING
        self._loops = 0

    # Declarations

    def global_(self, variable: Global) -> tuple[ir.Type, ir.Expr]:
        node = variable.node
        if node.keyword == "config" and node.name in self.program.config:
            text = self.program.config[node.name]
            value, span = self.program.expression(text, f"--config {node.name}")
            assert node.type is not None
            type_ = self.type(node.type)
            self.source = span.source
            fitted = self.fit(value, type_, s.Node(span.start, span.end))
            if not isinstance(fitted, ir.Const):
                self.refuse(s.Node(0, 0), f"{text} is not a literal of {describe(type_)}")
            return type_, fitted
        if node.value is None or not _is_inferred(node.type):
            return self._typed_value(node.type, node.value, node)
        # ASLRef infers from the declared types of the constants, and not from their values.
        self.inline_constants, self.inferring_state = False, variable.mutable
        type_, _ = self._typed_value(node.type, node.value, node)
        self.inline_constants, self.inferring_state = True, False
        return type_, self._typed_value(node.type, node.value, node)[1]

    def _typed_value(
        self, declared: s.Type | None, given: s.Expr | None, node: s.Node, widen: bool = False
    ) -> tuple[ir.Type, ir.Expr]:
        """With `widen`, what is inferred from the value has no integer constraints."""
        if given is None:
            assert declared is not None
            type_ = self.type(declared)
            return type_, self.base_value(type_, node)
        value = self.expression(given)
        inferred = types.widened(value.type) if widen else value.type
        type_ = self.type(declared, inferred) if declared else inferred
        value = self.fit(value, type_, node)
        if isinstance(value, ir.Const) and isinstance(type_, ir.Bits):
            value = ir.Const(type_, value.value)
        return type_, value

    def signature(self, node: s.Signature) -> Signature:
        parameters = []
        for name, given in node.parameters:
            type_ = self.kind(self.type(given), ir.Integer, given) if given else ir.INTEGER
            parameters.append(self._declare(name, type_, node))
        # As in ASLRef, these types see the parameters, and no argument.
        written = [(name, self.type(type_)) for name, type_ in node.arguments]
        result = self.type(node.result) if node.result else ir.NOTHING
        arguments = [self._declare(name, type_, node) for name, type_ in written]
        return Signature(parameters, arguments, result)

    def body(self, function: Function) -> Body:
        node, signature = function.node, function.signature
        self.scope = {variable.name: variable for variable in signature.inputs}
        self._result = signature.result
        limit = self.size(node.recursion_limit) if node.recursion_limit else None
        for statement in function.subprogram.parse()[node.role]:
            self._statement(statement)
        if not _leaves(self.out):
            if self._result is not ir.NOTHING:
                self.refuse(node, f"`{node.name}` can reach its end without returning a value")
            if "noreturn" in node.qualifiers:
                self.refuse(node, f"`{node.name}` is `noreturn`, but can reach its end")
        body = Body(self.out, limit, self.scope)
        if "noreturn" in node.qualifiers:
            for inner in body.flat:
                if isinstance(inner, ir.Return):
                    raise AslError(inner.span, f"`{node.name}` is `noreturn`, but returns here")
        return body

    def _declare(self, name: str, type_: ir.Type, node: s.Node, mutable: bool = False) -> ir.Local:
        if name in self.scope:
            self.refuse(node, f"`{name}` is already declared")
        self.scope[name] = variable = ir.Local(type_, name, mutable)
        return variable

    # Statements

    @contextmanager
    def _nested(self) -> Iterator[None]:
        outer = len(self.scope)
        yield
        while len(self.scope) > outer:
            self.scope.popitem()

    def _block(self, nodes: list[s.Stmt]) -> ir.Block:
        outer, self.out = self.out, []
        with self._nested():
            for node in nodes:
                self._statement(node)
        block, self.out = self.out, outer
        return block

    def _statement(self, node: s.Stmt) -> None:
        span = self.span(node)
        result: ir.Stmt | None = None
        match node:
            case s.Assert():
                result = ir.Check(span, "assert", self.boolean(node.condition))
            case s.Invoke():
                result = self._invoke(node)
            case s.Assign():
                self.assignment(node)
            case s.Declare():
                self._variables(node)
            case s.If():
                branches = [(self.boolean(test), self._block(body)) for test, body in node.branches]
                result = ir.If(span, branches, self._block(node.otherwise))
            case s.Return():
                result = self._return(node)
            case s.Case():
                result = self._case(node)
            case s.For() | s.While():
                result = self._loop(node)
            case s.Unreachable():
                result = ir.Check(span, "unreachable", truth(False))
            case s.Throw():
                value = self.expression(node.value)
                self._exception(value.type, node)
                result = ir.Throw(span, value)
            case s.Try():
                result = self._try(node)
            case s.Print():
                result = ir.Print(span, [*map(self._scalar, node.arguments)], node.newline)
        if result is not None:
            self.out.append(result)

    def _scalar(self, node: s.Expr) -> ir.Expr:
        value = self.expression(node)
        if not types.is_scalar(value.type):
            self.refuse(node, f"expected a single value, found {describe(value.type)}")
        return value

    def _variables(self, node: s.Declare) -> None:
        # The constraints that ASLRef infers may be wider than ours, and it checks assignments to
        # them statically. So checking ours could only fail a program that is right.
        type_, value = self._typed_value(node.type, node.value, node, widen=node.mutable)
        self.name_choices(value, ", ".join(name or "-" for name in node.names))
        values = [value] * len(node.names)
        if node.unpack:
            values = self.unpack(retype(value, type_), len(node.names), node)
        for name, part in zip(node.names, values, strict=True):
            if name is not None:
                variable = self._declare(
                    name, part.type if node.unpack else type_, node, node.mutable
                )
                self.out.append(ir.Assign(self.span(node), variable, part))
                if isinstance(part, ir.Const) and not node.mutable:
                    self.known[variable] = part
                    self.scope[name] = variable if node.type else part

    def _return(self, node: s.Return) -> ir.Stmt:
        if (node.value is None) != (self._result is ir.NOTHING):
            self.refuse(node, f"`{self.declaration.name}` returns {describe(self._result)}")
        value = self.fit(self.expression(node.value), self._result, node) if node.value else None
        return ir.Return(self.span(node), value)

    def _invoke(self, node: s.Invoke) -> ir.Stmt:
        call = node.call
        if self.program.proofs and call.name in (*_DIRECTIVES, "AssertUnchanged"):
            return self._directive(node)
        value = self.call(call, [self.expression(argument) for argument in call.arguments])
        if value.type is not ir.NOTHING:
            self.undefined(node, call.name, f"`{call.name}` returns a value, which is not used")
        return ir.Evaluate(self.span(node), value)

    def _directive(self, node: s.Invoke) -> ir.Stmt:
        name, arguments = node.call.name, node.call.arguments
        if name == "AssertUnchanged" and arguments:
            snapshot, *places = map(self.expression, arguments)
            for place, written in zip(places, arguments[1:], strict=True):
                root, _ = ir.steps(place)
                if not isinstance(root, ir.Read) or not root.variable.mutable:
                    self.refuse(written, "expected a global variable, or a field or element of one")
            return ir.Unchanged(self.span(node), self.fit(snapshot, ir.SNAPSHOT, node), places)
        if len(arguments) != 1:
            self.refuse(node, f"`{name}` takes one argument")
        if (type_ := _DIRECTIVES[name]) is None:
            return ir.Directive(self.span(node), name, self._scalar(arguments[0]))
        return ir.Directive(
            self.span(node), name, self.fit(self.expression(arguments[0]), type_, node)
        )

    def _case(self, node: s.Case) -> ir.Stmt:
        value = self.expression(node.value)
        # ASLRef reads a bare variable again for each alternative, which a `where` may have changed.
        bare = (
            isinstance(node.value, s.Name)
            and "(" not in self.span(s.Node(node.start, node.value.start)).text
        )
        if not bare or not any(when.where for when in node.alternatives):
            value = self.hold(value, node)
        branches = []
        for when in node.alternatives:
            tests = [self.matches(value, when.patterns)]
            if when.where:
                tests.append(self.boolean(when.where))
            branches.append((logic("and", tests), self._block(when.body)))
        unmatched: ir.Block = [ir.Check(self.span(node.value), "case", truth(False))]
        otherwise = self._block(node.otherwise) if node.otherwise else unmatched
        return ir.If(self.span(node), branches, otherwise)

    def _loop(self, node: s.For | s.While) -> ir.Stmt:
        self._loops += 1
        span, number = self.span(node), self._loops
        limit = self.size(node.limit) if node.limit else None
        if isinstance(node, s.While):
            condition, body = self.boolean(node.condition), self._block(node.body)
            condition = self.negation(condition, node) if node.repeat else condition
            return ir.While(span, limit, body, number, dict(self.scope), condition, node.repeat)
        first, last = self.integer(node.first), self.integer(node.last)
        low, high = (last, first) if node.down else (first, last)
        with self._nested():
            type_ = types.between(hull(low.type)[0], hull(high.type)[1])
            variable = self._declare(node.name, type_, node)
            body, scope = self._block(node.body), dict(self.scope)
        return ir.For(span, limit, body, number, scope, variable, first, last, node.down)

    def _exception(self, type_: ir.Type, node: s.Node) -> ir.Record:
        if not isinstance(type_, ir.Record) or type_.keyword != "exception":
            self.refuse(node, f"expected an exception, found {describe(type_)}")
        return type_

    def _try(self, node: s.Try) -> ir.Stmt:
        body, catchers = self._block(node.body), []
        for catcher in node.catchers:
            type_ = self._exception(self.type(catcher.type), catcher)
            with self._nested():
                variable = self._declare(catcher.name, type_, catcher) if catcher.name else None
                catchers.append(ir.Catcher(type_, variable, self._block(catcher.body)))
        if node.otherwise:
            catchers.append(ir.Catcher(None, None, self._block(node.otherwise)))
        return ir.Try(self.span(node), body, catchers)


def _leaves(block: ir.Block) -> bool:
    """Whether no run of the block reaches its end."""
    for statement in reversed(block):
        match statement:
            case ir.Return() | ir.Throw() | ir.Check(kind="unreachable" | "case"):
                return True
            case ir.Evaluate(value=ir.Call(function=function)):
                if "noreturn" in function.node.qualifiers:
                    return True
            case ir.If() | ir.Try() | ir.While(repeat=True):
                if all(map(_leaves, traversal.blocks(statement))):
                    return True
    return False


def _is_inferred(written: s.Type | None) -> bool:
    """Whether a declaration takes some of its type from its initial value."""
    if isinstance(written, s.TupleType):
        return any(map(_is_inferred, written.items))
    return written is None or (isinstance(written, s.IntegerType) and written.ranges == [])
