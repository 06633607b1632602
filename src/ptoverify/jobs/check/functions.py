"""The functions of a specification: their ids, their callers, and which cannot fail at all."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Sequence
from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path

from ptoverify.asl import traversal
from ptoverify.asl.declarations import Function, Global
from ptoverify.asl.errors import InputError, UndefinedError
from ptoverify.asl.graph import Component, closure, component, cycles
from ptoverify.asl.program import Program
from ptoverify.asl.source import Source, Span
from ptoverify.spec.subject import Subject, nearest


def id_of(function: Function) -> str:
    """Its name, with `#2` and so on for each overload after the first."""
    number = function.program.functions(function.name).index(function) + 1
    return f"{function.name}#{number}" if number > 1 else function.name


class Functions:
    """`blocked` has the reason for each function that reaches the missing decoder."""

    def __init__(self, subject: Subject, program: Program) -> None:
        self.program = program
        self.all = program.all_functions()
        self.callees: dict[Function, list[Function]] = {}
        self.callers: dict[Function, list[Function]] = defaultdict(list)
        self.blocked: dict[Function, str] = {}
        self.names: dict[Function, str] = {}
        self._by_file: dict[Source, list[Function]] = defaultdict(list)
        for function in self.all:
            self.names[function] = id_of(function)
            self.callees[function] = self._callees(subject, program, function)
            for callee in self.callees[function]:
                self.callers[callee].append(function)
        for function in sorted(self.all, key=lambda function: function.node.start):
            self._by_file[function.span.source].append(function)
        for function in list(self.blocked):
            for caller in closure([function], self.callers.__getitem__):
                self.blocked.setdefault(caller, self.blocked[function])
        # The functions that recurse together, each group after those that it calls.
        self.cycles = cycles(self.all, self.callees.__getitem__)
        self.cycle = {function: members for members in self.cycles for function in members}
        self.rank = {function: position for position, function in enumerate(self.cycle)}
        self._can_fail = cache(self._component_can_fail)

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

    def owner(self, span: Span) -> Function | None:
        """The function in whose text a place stands; for an accessor, its setter."""
        functions = self._by_file.get(span.source, [])
        at = bisect_right(functions, span.start, key=lambda function: function.span.start)
        return functions[at - 1] if at and span.start < functions[at - 1].span.end else None

    def halves(self, function: Function) -> list[Function]:
        """The function, or both halves of its accessor."""
        overloads = self.program.functions(function.name)
        return [other for other in overloads if other.subprogram is function.subprogram]

    def is_trivial(self, function: Function) -> bool:
        return function not in self.blocked and not self._can_fail(component(function))

    def _component_can_fail(self, cycle: Component) -> bool:
        return any(map(_can_fail_itself, cycle.members)) or any(
            [self._can_fail(inner) for inner in cycle.below]  # noqa: C419
        )

    def select(self, selectors: Sequence[str]) -> list[Function]:
        chosen: dict[Function, None] = {}
        for selector in selectors:
            if not (found := [*filter(_matcher(selector), self.all)]):
                names = (*self.names.values(), *(f.span.source.name for f in self.all))
                hint = nearest(selector, ["all", *names])
                raise InputError(f"no function or file matches `{selector}`{hint}")
            chosen |= dict.fromkeys(found)
        return list(chosen)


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
    body = function.body
    constants = [variable for variable in body.footprint.reads if not variable.mutable]
    return (
        body.recursion_limit is not None
        or traversal.can_fail(body.flat)
        or any(map(_initial_may_fail, constants))
    )


def _initial_may_fail(constant: Global) -> bool:
    inner = (read for read in constant.footprint.reads if not read.mutable)
    return traversal.may_fail(constant.initial) or any(map(_initial_may_fail, inner))
