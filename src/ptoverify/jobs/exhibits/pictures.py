"""The values that a proof's `picture` asks for, from executing a counterexample."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field, replace
from typing import TypeAlias

from ptoverify.asl import ir, types
from ptoverify.asl.declarations import Declaration, Function
from ptoverify.asl.errors import AslError, InputError
from ptoverify.asl.parser import parse_expression
from ptoverify.asl.source import Source, Span
from ptoverify.engine.runs import Runner
from ptoverify.execute import notation
from ptoverify.execute.machine import Machine
from ptoverify.execute.values import Value
from ptoverify.jobs.exhibits.entries import offset_of
from ptoverify.results import Counterexample
from ptoverify.spec.pictures import BytesRequest, GridRequest, KeysRequest
from ptoverify.spec.proofs import Proof
from ptoverify.tasks.scheduler import run_tasks

_SECONDS = 10.0
_MOST_SLOTS = 64
_LARGEST = 1 << 256
Numbers: TypeAlias = tuple[int, ...]


@dataclass
class Grid:
    """Extents are rows and columns. A mark is a row, a column, and perhaps an index."""

    cell: Numbers
    valid: Numbers
    storage: Numbers
    room: int | None
    down_first: bool
    marks: dict[str, Numbers]


@dataclass
class Bytes:
    """A region or mark is an address and a length."""

    size: int
    line: int
    origin: int
    regions: dict[str, Numbers]
    marks: dict[str, Numbers]


@dataclass
class Keys:
    slots: list[str]
    keys: dict[str, Numbers]


@dataclass
class Picture:
    """`left_out` says why an expression has no value in this run."""

    figure: Grid | Bytes | Keys | None = None
    left_out: list[str] = field(default_factory=list)


def pictures(runs: Sequence[tuple[Proof, Counterexample]], jobs: int) -> list[Picture]:
    """Each proof must ask for one."""

    def work(number: int, _: Callable[[Picture], None]) -> Picture:
        scope = _Scope(*runs[number])
        return Picture(_figure(scope), scope.left_out)

    found = {}
    for done in run_tasks(range(len(runs)), work, jobs, _SECONDS):
        found[done.task] = done.value or Picture(None, [done.detail or "it takes too long"])
    return [found[number] for number in range(len(runs))]


class _Scope:
    """A proof's variables and the state, just before its top-level statement that fails."""

    def __init__(self, proof: Proof, example: Counterexample) -> None:
        self.request, self.function, self.example = proof.header.picture, proof.function, example
        body, at = self.function.body, offset_of(example.stack[0], self.function) or 0
        self.before = [statement for statement in body.statements if statement.span.end <= at]
        assigned = [s.place for s in self.before if isinstance(s, ir.Assign)]
        known = {*self.function.signature.inputs, *assigned}
        self.variables = {
            name: v for name, v in body.scope.items() if v in known or isinstance(v, ir.Const)
        }
        self.machine = Machine()
        self.left_out: list[str] = []

    def value(self, text: str) -> tuple[Value, ir.Type] | None:
        span = Span(Source("picture", text), 0, len(text))
        program = self.function.program
        resolver = program.resolver(Declaration(program, "picture", span))
        resolver.scope = dict(self.variables)
        try:
            expression = resolver.expression(parse_expression(span.source))
            probe = self._returning(expression, span)
            run = Runner(probe, machine=self.machine).run(self.example)
        except InputError as error:
            why = error.message if isinstance(error, AslError) else str(error)
            if getattr(error, "name", None) in self.function.body.scope:
                why = "the run fails before it has a value"
        else:
            if not run.failure and not run.discarded:
                return run.result, expression.type
            why = run.failure.message if run.failure else "an assumption is false"
        self.left_out.append(f"`{text}`: {why}")
        return None

    def _returning(self, expression: ir.Expr, span: Span) -> Function:
        probe, body = copy(self.function), self.function.body
        probe.signature = replace(self.function.signature, result=expression.type)
        probe.body = replace(body, statements=[*self.before, ir.Return(span, expression)])
        return probe

    def numbers(self, text: str | None, *counts: int) -> Numbers | None:
        """The integers in a value, if there are as many as one of the counts."""
        if text is None or (found := self.value(text)) is None:
            return None
        numbers = [number for _, number in _scalars("", *found)]
        if len(numbers) in counts and all(n is not None and abs(n) < _LARGEST for n in numbers):
            return tuple(int(number or 0) for number in numbers)
        wanted = " or ".join(map(str, counts)) if len(counts) < 3 else f"at most {max(counts)}"
        self.left_out.append(f"`{text}`: expected {wanted} numbers, found {notation.brief(*found)}")
        return None

    def number(self, text: str | None) -> int | None:
        numbers = self.numbers(text, 1)
        return numbers[0] if numbers else None

    def table(self, texts: Mapping[str, str], *counts: int) -> dict[str, Numbers]:
        return {name: n for name, text in texts.items() if (n := self.numbers(text, *counts))}


def _scalars(name: str, value: Value, type_: ir.Type) -> Iterator[tuple[str, int | None]]:
    """Each scalar of a value under its path, and None for what is no whole number."""
    if isinstance(type_, ir.Record | ir.Tuple):
        for field_name, item, item_type in zip(type_.names, value, type_.items, strict=True):
            yield from _scalars(f"{name}.{field_name}".lstrip("."), item, item_type)
    elif isinstance(type_, ir.Array):
        for index in range(min(len(value), _MOST_SLOTS + 1)):
            yield from _scalars(f"{name}[[{index}]]", value[index], type_.element)
    else:
        yield name, value if isinstance(value, int) and types.is_scalar(type_) else None


def _figure(scope: _Scope) -> Grid | Bytes | Keys | None:
    match request := scope.request:
        case GridRequest():
            return _grid(scope, request)
        case BytesRequest():
            return _bytes(scope, request)
        case KeysRequest():
            return _keys(scope, request)
    return None


def _grid(scope: _Scope, request: GridRequest) -> Grid | None:
    cell, valid = scope.numbers(request.cell, 2), scope.numbers(request.valid, 2)
    if not cell or not valid:
        return None
    if min(cell) < 1 or min(valid) < 0:
        scope.left_out.append(f"a cell of {cell} and a valid region of {valid} cannot be drawn")
        return None
    rounded = tuple(-(-extent // side) * side for extent, side in zip(valid, cell, strict=True))
    storage = tuple(max(n, 0) for n in scope.numbers(request.storage, 2) or rounded)
    room, down_first = scope.number(request.room), bool(scope.number(request.down_first))
    return Grid(cell, valid, storage, room, down_first, scope.table(request.marks, 2, 3))


def _bytes(scope: _Scope, request: BytesRequest) -> Bytes | None:
    size, line, origin = map(scope.number, (request.size, request.line, request.origin))
    if size is None or line is None or origin is None:
        return None
    if size < 1 or line < 1:
        scope.left_out.append(f"{size} bytes in lines of {line} cannot be drawn")
        return None
    regions, marks = (
        {name: (*numbers, 1)[:2] for name, numbers in scope.table(texts, 1, 2).items()}
        for texts in (request.regions, request.marks)
    )
    return Bytes(size, line, origin, regions, marks)


def _keys(scope: _Scope, request: KeysRequest) -> Keys | None:
    keys = scope.table(request.keys, *range(1, _MOST_SLOTS + 1))
    if len(keys) < 2 or not (first := scope.value(next(iter(request.keys.values())))):
        return None
    paths = [path for path, _ in _scalars("", *first)]
    named = paths if isinstance(first[1], ir.Record) else []
    count = max(map(len, keys.values()))
    given = [*request.slots, *named[len(request.slots) :]][:count]
    return Keys([*given, *map(str, range(len(given), count))], keys)
