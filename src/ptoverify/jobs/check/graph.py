"""The call graph of a specification, and what can be told of each function without a solver."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path
from typing import TypeVar

from ptoverify.asl import ir, types
from ptoverify.asl.declarations import Declaration, Function
from ptoverify.asl.errors import InputError, UndefinedError
from ptoverify.asl.program import Program
from ptoverify.asl.types import hull, size_hull
from ptoverify.spec.files import digest
from ptoverify.spec.subject import Subject, nearest

T = TypeVar("T")
_PARTIAL = frozenset(("div", "real_div", "real_pow", "FloorLog2", "ILog2", "Zeros"))


class Graph:
    """`blocked` has the reason for each function that reaches the missing decoder."""

    def __init__(self, subject: Subject, program: Program) -> None:
        self.program = program
        self.functions = program.all_functions()
        self.callees: dict[Function, list[Function]] = {}
        self.callers: dict[Function, list[Function]] = defaultdict(list)
        self.blocked: dict[Function, str] = {}
        self.names: dict[Function, str] = {}
        for function in self.functions:
            overloads = program.functions(function.name)
            number = overloads.index(function)
            self.names[function] = function.name + f"#{number + 1}" * bool(number)
            self.callees[function] = self._callees(subject, program, function)
            for callee in self.callees[function]:
                self.callers[callee].append(function)
        for function in list(self.blocked):
            for caller in closure([function], self.callers.__getitem__):
                self.blocked.setdefault(caller, self.blocked[function])
        self.size = cache(lambda function: len(ir.statements(function.body.statements)))
        self._own_fingerprint = cache(
            lambda declaration: digest([declaration.name, declaration.text])
        )
        self._can_fail_itself = cache(_can_fail_itself)

    def _callees(self, subject: Subject, program: Program, function: Function) -> list[Function]:
        try:
            return [callee for callee in function.body.footprint.calls if callee.program is program]
        except UndefinedError as error:
            if (reason := subject.needs_decoder(error)) is None:
                raise
            self.blocked[function] = reason
        # It still counts as a caller, of everything that its text names.
        names = dict.fromkeys(re.findall(r"\w+", function.text))
        return [f for name in names for f in program.functions(name) if f is not function]

    def is_trivial(self, function: Function) -> bool:
        reached = closure([function], lambda caller: caller.body.footprint.calls)
        return not any(map(self._can_fail_itself, reached))

    def fingerprint(self, roots: Iterable[Declaration]) -> str:
        """A hash of the text of all that the roots reach, wherever it stands."""

        def used(declaration: Declaration) -> Iterable[Declaration]:
            declaration.resolve()
            return declaration.uses

        return digest(map(self._own_fingerprint, closure(roots, used)))

    def waves(self, functions: Iterable[Function]) -> list[list[Function]]:
        """The functions in groups, each after the groups of its callees but for a recursion."""
        levels: dict[Function, int] = {}

        def level(function: Function) -> int:
            if function not in levels:
                levels[function] = -1
                levels[function] = 1 + max(map(level, self.callees[function]), default=-1)
            return levels[function]

        for function in self.functions:
            level(function)
        groups: dict[int, list[Function]] = defaultdict(list)
        for function in functions:
            groups[levels[function]].append(function)
        return [groups[number] for number in sorted(groups)]

    def select(self, selectors: Sequence[str]) -> list[Function]:
        chosen: dict[Function, None] = {}
        for selector in selectors:
            if not (found := [*filter(_matcher(selector), self.functions)]):
                names = (*self.names.values(), *(f.span.source.name for f in self.functions))
                hint = nearest(selector, ["all", *names])
                raise InputError(f"no function or file matches `{selector}`{hint}")
            chosen |= dict.fromkeys(found)
        return list(chosen)


def closure(roots: Iterable[T], step: Callable[[T], Iterable[T]]) -> list[T]:
    """The roots and all that steps lead to, the nearest first."""
    found = dict.fromkeys(roots)
    order = list(found)
    for item in order:
        fresh = {other: None for other in step(item) if other not in found}
        found |= fresh
        order += fresh
    return order


def _matcher(selector: str) -> Callable[[Function], bool]:
    place, inside = Path(selector).resolve(), f"/{Path(selector).as_posix()}/"

    @cache
    def in_files(name: str, path: Path | None) -> bool:
        on_disk = path is not None and selector != "" and path.resolve().is_relative_to(place)
        return on_disk or inside in f"/{name}/" or fnmatchcase(name, selector)

    return lambda function: (
        selector == "all"
        or fnmatchcase(function.name, selector)
        or in_files(function.span.source.name, function.span.source.path)
    )


def _can_fail_itself(function: Function) -> bool:
    if function.body.recursion_limit is not None:
        return True
    for statement in ir.statements(function.body.statements):
        if (
            isinstance(statement, ir.Check | ir.Throw)
            or getattr(statement, "limit", None) is not None
        ):
            return True
        if any(
            _is_partial(node)
            for root in _operands(statement)
            for node in closure([root], ir.children)
        ):
            return True
    return False


def _operands(statement: ir.Stmt) -> Iterator[ir.Expr]:
    for name in ("place", "value", "condition", "first", "last"):
        if (expression := getattr(statement, name, None)) is not None:
            yield expression
    yield from getattr(statement, "values", ())
    yield from (condition for condition, _ in getattr(statement, "branches", ()))


def _is_partial(node: ir.Expr) -> bool:
    """Whether a node can fail, going by the types of its operands."""
    match node:
        case ir.Narrow():
            return True
        case ir.Arbitrary() | ir.Fill():
            return bool(types.open_sizes(node.type)) or types.is_empty(node.type)
        case ir.Read():
            return any(map(_is_partial, closure([node.variable.initial], ir.children)))
        case ir.Index(base=ir.Expr(type=ir.Array(length))):
            low, high = hull(node.index.type)
            return low < 0 or high >= size_hull(length)[0]
        case ir.Op(name="divrm" | "mod"):
            return hull(node.operands[1].type)[0] < 1
        case ir.Op(name="pow" | "shl" | "shr" | "LSL" | "LSR" | "ASR"):
            empty = node.name == "ASR" and size_hull(types.width(node.type))[0] < 1
            return empty or hull(node.operands[1].type)[0] < 0
        case ir.Op(name="ZeroExtend" | "SignExtend"):
            low, high = size_hull(types.width(node.operands[0].type))
            return low < 1 or high > size_hull(types.width(node.type))[0]
        case ir.Op(name="slice" | "splice", operands=[whole, start, *new]):
            (low, high), (least, most) = (
                hull(start.type),
                size_hull(types.width((new or [node])[0].type)),
            )
            room = (
                size_hull(whole.type.width)[0] if isinstance(whole.type, ir.Bits) else high + most
            )
            return low < 0 or least < 1 or high + most > room
    return isinstance(node, ir.Op) and node.name in _PARTIAL
