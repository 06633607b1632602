"""Top-level declarations. Each is resolved when something first asks about it."""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol, TypeVar

from ptoverify.asl import ir, syntax, traversal, types
from ptoverify.asl.errors import AslError
from ptoverify.asl.limits import MAX_DEFINITION_DEPTH
from ptoverify.asl.outline import Outline, Subprogram
from ptoverify.asl.source import Span

T = TypeVar("T")
_depth = ContextVar("definitions being resolved", default=0)


class Resolving(Protocol):
    """Turns the syntax of one declaration into the resolved language."""

    scope: dict[str, ir.Expr]

    def type(self, node: syntax.Type) -> ir.Type: ...
    def expression(self, node: syntax.Expr) -> ir.Expr: ...
    def global_(self, variable: Global) -> tuple[ir.Type, ir.Expr]: ...
    def signature(self, node: syntax.Signature) -> Signature: ...
    def body(self, function: Function) -> Body: ...


class Layer(Hashable, Protocol):
    """A `Program`, as its declarations and their resolver see it: the names, and the settings."""

    outlines: list[Outline]
    data: list[TypeDefinition | Global]
    evaluate: Callable[[ir.Expr, Span], object]
    config: Mapping[str, str]
    clauses: Collection[str]
    proofs: bool

    @property
    def parent(self) -> Layer | None: ...
    def layers(self) -> Sequence[Layer]: ...
    def declared(self, name: str) -> list[TypeDefinition | Global]: ...
    def lookup(self, name: str, span: Span | None = None) -> TypeDefinition | Global | None: ...
    def functions(self, name: str) -> list[Function]: ...
    def globals(self) -> list[Global]: ...
    def resolver(self, declaration: Declaration) -> Resolving: ...
    def expression(self, text: str, name: str = ...) -> tuple[ir.Expr, Span]: ...


class Declaration:
    def __init__(self, program: Layer, name: str, span: Span) -> None:
        self.program = program
        self.name = name
        self.span = span
        # The declarations that this one's text names, complete once `resolve` has returned.
        self.uses: dict[Declaration, None] = {}
        # The sizes that were computed by running code while it was resolved.
        self.computed: list[object] = []
        self._resolving: set[str] = set()
        # Whether all that it reaches is known to resolve.
        self._all_resolved = False

    def __repr__(self) -> str:
        return f"<{self.name} at {self.span}>"

    @property
    def text(self) -> str:
        return self.span.source.text[self.span.start : self.span.end]

    def resolve(self) -> object:
        """Resolves all of the declaration, raising AslError for a fault in it."""
        return None

    def _once(self, part: str, compute: Callable[[], T]) -> T:
        if part in self._resolving:
            raise AslError(self.span, f"`{self.name}` is defined in terms of itself")
        if (depth := _depth.get()) >= MAX_DEFINITION_DEPTH:
            raise AslError(self.span, f"a chain of definitions passes the limit of {depth} here")
        self._resolving.add(part)
        try:
            _depth.set(depth + 1)
            return compute()
        finally:
            _depth.set(depth)
            self._resolving.discard(part)


class ClauseQuestion(Declaration):
    """A `HasClause` and its answer, so that a result depends on it like on any declaration."""

    @property
    def text(self) -> str:
        return str(self.name in self.program.clauses)


class TypeDefinition(Declaration):
    def __init__(self, program: Layer, node: syntax.TypeDeclaration, span: Span) -> None:
        super().__init__(program, node.name, span)
        self.node = node

    @cached_property
    def type(self) -> ir.Type:
        return self._once("type", lambda: self.program.resolver(self).type(self.node.type))

    def resolve(self) -> object:
        return self.type


class Global(Declaration):
    def __init__(self, program: Layer, node: syntax.GlobalDeclaration, span: Span) -> None:
        super().__init__(program, node.name, span)
        self.node = node
        self.mutable = node.keyword == "var"

    @cached_property
    def footprint(self) -> ir.Footprint:
        """What the initial value's expression does."""
        return traversal.footprint((), [self.initial])

    @cached_property
    def label(self) -> str:
        """The name, and a number if an earlier proof file has a variable of that name too."""
        position = self.program.declared(self.name).index(self)
        return f"{self.name}#{position + 1}" if position else self.name

    @cached_property
    def _resolved(self) -> tuple[ir.Type, ir.Expr]:
        return self._once("value", lambda: self.program.resolver(self).global_(self))

    @property
    def type(self) -> ir.Type:
        return self._resolved[0]

    @property
    def initial(self) -> ir.Expr:
        return self._resolved[1]

    def resolve(self) -> object:
        return self._resolved


@dataclass
class Signature:
    parameters: list[ir.Local]
    arguments: list[ir.Local]
    result: ir.Type

    @property
    def inputs(self) -> list[ir.Local]:
        return self.parameters + self.arguments


@dataclass
class Body:
    statements: ir.Block
    recursion_limit: ir.Size | None
    # The variables declared at the top level of the function, its inputs among them.
    scope: dict[str, ir.Expr]

    @cached_property
    def flat(self) -> list[ir.Stmt]:
        """Every statement, at any depth."""
        return traversal.statements(self.statements)

    @cached_property
    def footprint(self) -> ir.Footprint:
        limits = [self.recursion_limit] if isinstance(self.recursion_limit, ir.Expr) else []
        return traversal.footprint(self.flat, limits)


class Function(Declaration):
    """A function, a procedure, or one half of an accessor."""

    def __init__(self, program: Layer, subprogram: Subprogram, node: syntax.Signature) -> None:
        super().__init__(program, node.name, subprogram.span)
        self.subprogram = subprogram
        self.node = node
        # Its place in the call graph, which `graph.component` fills in.
        self.component: object = None

    @cached_property
    def signature(self) -> Signature:
        return self._once("signature", lambda: self.program.resolver(self).signature(self.node))

    @cached_property
    def body(self) -> Body:
        return self._once("body", lambda: self.program.resolver(self).body(self))

    @property
    def label(self) -> str:
        """Its name and its file's. Only overloads share one."""
        return f"{self.name} {self.span.source.name}"

    @property
    def in_library(self) -> bool:
        return self.program.parent is None

    @property
    def is_setter(self) -> bool:
        return self.node.role == "setter"

    def takes(self, arguments: Sequence[ir.Expr]) -> bool:
        """Whether it is the overload for arguments of these kinds."""
        formals = self.signature.arguments
        return len(formals) == len(arguments) and all(
            types.same_kind(formal.type, argument.type)
            for formal, argument in zip(formals, arguments, strict=True)
        )

    def resolve(self) -> object:
        return self.body


def reach(roots: Iterable[Declaration]) -> list[Declaration]:
    """The roots and all that they name, directly or not, each resolved."""
    found = list(dict.fromkeys(roots))
    seen = set(found)
    for declaration in found:
        declaration.resolve()
        fresh = [used for used in declaration.uses if used not in seen]
        seen.update(fresh)
        found += fresh
    return found


def resolve_all(roots: Iterable[Declaration]) -> None:
    """Raises what `reach` would, without going through anything a second time."""
    found = [root for root in dict.fromkeys(roots) if not root._all_resolved]
    seen = set(found)
    for declaration in found:
        declaration.resolve()
        fresh = [used for used in declaration.uses if not used._all_resolved and used not in seen]
        seen.update(fresh)
        found += fresh
    for declaration in found:
        declaration._all_resolved = True
