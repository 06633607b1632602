"""A program: the declarations of some files, as a layer over another program.

The standard library is the lowest layer, a specification lies on it, and proofs or a test lie on
that. Code sees its own layer and those below, so nothing above can change what a spec means.
"""

from __future__ import annotations

import sys
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path

from ptoverify.asl import ir, syntax
from ptoverify.asl.declarations import Declaration, Function, Global, TypeDefinition
from ptoverify.asl.errors import AslError, InputError
from ptoverify.asl.limits import PYTHON_FRAMES
from ptoverify.asl.outline import Outline, Subprogram, outline
from ptoverify.asl.parser import parse_expression
from ptoverify.asl.resolve_statements import Resolver
from ptoverify.asl.source import Source, Span

Evaluator = Callable[[ir.Expr, Span], object]


class Program:
    """`evaluate` computes the constant expressions in types; `proofs` enables the proof language.

    In a layer of proofs, two files may use one name for their own helpers. It also sees the layer
    `helpers`, but last of all, so that no name there displaces one of its own or of the spec.
    """

    def __init__(
        self,
        outlines: Iterable[Outline],
        parent: Program | None,
        evaluate: Evaluator,
        *,
        config: Mapping[str, str] | None = None,
        clauses: Collection[str] = (),
        proofs: bool = False,
        helpers: Program | None = None,
    ) -> None:
        sys.setrecursionlimit(max(sys.getrecursionlimit(), PYTHON_FRAMES))
        sys.set_int_max_str_digits(0)
        self.outlines = list(outlines)
        self.parent = parent
        self.evaluate = evaluate
        self.config = config or {}
        self.clauses = clauses
        self.proofs, self.helpers = proofs, helpers
        self.data: list[TypeDefinition | Global] = []
        self._data: dict[str, list[TypeDefinition | Global]] = defaultdict(list)
        self._subprograms: dict[str, list[Subprogram]] = defaultdict(list)
        self._functions: dict[str, list[Function]] = {}
        for file in self.outlines:
            for subprogram in file.subprograms:
                self._subprograms[subprogram.name].append(subprogram)
            for node in file.data:
                self._declare(node, Span(file.source, node.start, node.end))

    def _declare(self, node: syntax.TypeDeclaration | syntax.GlobalDeclaration, span: Span) -> None:
        names = [node.name]
        declaration: TypeDefinition | Global
        if isinstance(node, syntax.TypeDeclaration):
            declaration = TypeDefinition(self, node, span)
            if isinstance(node.type, syntax.EnumerationType):
                names += node.type.labels
        else:
            declaration = Global(self, node, span)
        self.data.append(declaration)
        for name in names:
            for other in self._data[name]:
                self._refuse_twice(name, other, declaration)
            self._data[name].append(declaration)

    def _refuse_twice(self, name: str, first: Declaration, second: Declaration) -> None:
        if not self.proofs or first.span.source is second.span.source:
            raise AslError(second.span, f"`{name}` is already declared at {first.span}")

    def layers(self) -> list[Program]:
        """This program and those that it sees, in the order in which a name is looked for."""
        below = self.parent.layers() if self.parent else []
        helpers = [self.helpers] if self.helpers else []
        return [self, *below, *helpers]

    def names(self) -> list[str]:
        """The names of this layer's own functions, types, globals and labels."""
        return [*self._subprograms, *self._data]

    def declares(self, name: str) -> bool:
        """Whether this layer itself has the name."""
        return name in self._subprograms or name in self._data

    def declared(self, name: str) -> list[TypeDefinition | Global]:
        """This layer's types and globals of that name: several only among proof files."""
        return self._data.get(name, [])

    def lookup(self, name: str, span: Span | None = None) -> TypeDefinition | Global | None:
        """The type or global of that name, or the enumeration with that label."""
        if found := self._data.get(name):
            if len(found) > 1 and span is not None:
                found = [d for d in found if d.span.source is span.source] or found
                if len(found) > 1:
                    places = " and ".join(str(declaration.span) for declaration in found)
                    raise AslError(span, f"`{name}` is declared at both {places}")
            return found[0]
        for layer in (self.parent, self.helpers):
            if layer and (declaration := layer.lookup(name, span)):
                return declaration
        return None

    def functions(self, name: str) -> list[Function]:
        """This layer's overloads of a name, with each `impdef` that is implemented left out."""
        if name not in self._functions:
            found = [
                Function(self, subprogram, node)
                for subprogram in self._subprograms.get(name, ())
                for node in subprogram.signatures
            ]
            self._functions[name] = self._distinct(found) if len(found) > 1 else found
        return self._functions[name]

    def _distinct(self, functions: list[Function]) -> list[Function]:
        replaced: set[Function] = set()
        for position, second in enumerate(functions):
            for first in functions[:position]:
                if not _clash(first, second):
                    continue
                if _implements(second, first):
                    replaced.add(first)
                elif _implements(first, second):
                    replaced.add(second)
                else:
                    self._refuse_twice(second.name, first, second)
        return [function for function in functions if function not in replaced]

    def all_functions(self) -> list[Function]:
        return [function for name in self._subprograms for function in self.functions(name)]

    def function(self, name: str) -> Function:
        """The one function of that name, in this layer or below."""
        for layer in self.layers():
            if len(found := layer.functions(name)) == 1:
                return found[0]
            if found:
                raise InputError(f"{found[0].span}: `{name}` is overloaded")
        raise InputError(f"there is no function `{name}`")

    def globals(self) -> list[Global]:
        """The globals of every layer, from the lowest up."""
        data = (declaration for layer in self.layers()[::-1] for declaration in layer.data)
        return [declaration for declaration in data if isinstance(declaration, Global)]

    def check(self, files: Sequence[Outline] | None = None) -> None:
        """Resolves all of this layer, or of some of its files, raising AslError at a fault."""
        files = self.outlines if files is None else files
        sources = {file.source for file in files}
        names = dict.fromkeys(subprogram.name for file in files for subprogram in file.subprograms)
        for declaration in (*self.data, *(f for name in names for f in self.functions(name))):
            if declaration.span.source in sources:
                declaration.resolve()

    def resolver(self, declaration: Declaration) -> Resolver:
        return Resolver(declaration)

    def expression(self, text: str, name: str = "<expression>") -> tuple[ir.Expr, Span]:
        """An expression over this program's names."""
        span = Span(Source(name, text), 0, len(text))
        node = parse_expression(span.source)
        return Resolver(Declaration(self, name, span)).expression(node), span


def _implements(chosen: Function, default: Function) -> bool:
    return "implementation" in chosen.node.qualifiers and "impdef" in default.node.qualifiers


def _clash(a: Function, b: Function) -> bool:
    """Whether no call could tell two functions of one name apart."""
    return a.is_setter == b.is_setter and b.takes(a.signature.arguments)


@cache
def library(evaluate: Evaluator) -> Program:
    """The standard library: the parent of every other program."""
    folder = Path(__file__).parent
    sources = [
        Source.read(folder / name, f"<{name}>") for name in ("primitives.asl", "library.asl")
    ]
    return Program(map(outline, sources), None, evaluate)
