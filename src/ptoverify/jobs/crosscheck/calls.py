"""One call of a function, made three ways: in the Python model, executed and encoded."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Any, TypeAlias

from msgspec.structs import asdict

from ptoverify.asl.declarations import Function, Global
from ptoverify.asl.graph import effects
from ptoverify.asl.ir import Type
from ptoverify.encode.events import Place
from ptoverify.engine.models import MISFITS, SpecView, System
from ptoverify.engine.pinned import Encoded, OpenEncoding, encode_pinned
from ptoverify.engine.plain import from_plain, plain
from ptoverify.engine.runs import account
from ptoverify.execute import machine as execution
from ptoverify.execute import notation
from ptoverify.execute.machine import Machine
from ptoverify.execute.values import Value, differences, part, with_part
from ptoverify.results import Counterexample, Ending, Failure, location
from ptoverify.spec.subject import Subject

# The value of each argument and of each global that the function uses, by name.
Point: TypeAlias = dict[str, Value]
State: TypeAlias = dict[Global, Value]

_UNROLL = 4
_MOST_SHOWN = 8


class DifferenceError(Exception):
    """`side` is the one that parts from execution: `python` or `encoding`."""

    def __init__(self, side: str, example: Counterexample) -> None:
        super().__init__(example.failure.message)
        self.side, self.example = side, example


@dataclass
class _Run:
    """`result` is plain."""

    result: Any
    state: State
    failure: execution.Failure | None = None


class Caller:
    """Only the bundled models are held to every name: a revision may have others."""

    def __init__(self, system: System, subject: Subject, function: Function) -> None:
        self.system, self.subject, self.function = system, subject, function
        self.strict = subject.kind == "bundled"
        self.machine = Machine()
        self.machine.output = lambda _: None
        # The functions that have effects share one state.
        sharing = system.effects if function.name in system.effects else ()
        others = (other for name in sharing for other in subject.program.functions(name))
        totals = [effects(each) for each in (function, *others)]
        used = {v for total in totals for v in (*total.reads, *(v for v, _ in total.writes))}
        variables = (v for v in used if isinstance(v, Global) and v.mutable)
        self.globals = sorted(variables, key=lambda variable: variable.name)
        self.formals = function.signature.inputs
        self.types: dict[str, Type] = {f.name: f.type for f in self.formals}
        self.types |= {variable.name: variable.type for variable in self.globals}
        # How many calls were made, and how many of those the model and the encoding answered.
        self.calls = self.modelled = self.encoded = 0
        self.on_difference: Callable[[DifferenceError], None] = lambda _: None

    def overlaid(self, point: Point, given: Mapping[str, Any]) -> Point:
        """The point with a plain value at each of these paths."""
        point = dict(point)
        for text, value in given.items():
            name = notation.root(text)
            try:
                path, type_ = notation.follow(text[len(name) :], self.types[name])
                point[name] = with_part(point[name], path, from_plain(value, type_))
            except (KeyError, ValueError):
                if self.strict:
                    raise
        return point

    def compare(self, point: Point) -> None:
        """Raises DifferenceError."""
        arguments = [point[formal.name] for formal in self.formals]
        before = {variable: point[variable.name] for variable in self.globals}
        self.calls += 1
        executed = self._execute(arguments, before)
        self._compare_encoding(point, self._encode(arguments, before), before, executed)
        try:
            modelled = self._model(point, arguments, before)
        except Exception as error:
            if not self.strict and isinstance(error, MISFITS):
                return
            raised = self._failure("exception", repr(error))
            raise self._difference("python", point, executed, Ending(failure=raised)) from None
        if modelled:
            self.modelled += 1
            self._expect("python", point, executed, modelled)

    def _execute(self, arguments: list[Value], before: State) -> _Run:
        for variable, value in before.items():
            self.machine.put(variable, value)
        try:
            result = self.machine.call(self.function, arguments)
        except execution.Failure as failure:
            return _Run(None, {}, failure)
        return _Run(self._plain(result), {v: self.machine.get(v) for v in self.globals})

    def _plain(self, result: Value) -> Any:
        return () if result is None else plain(result, self.function.signature.result)

    def _model(self, point: Point, arguments: list[Value], before: State) -> _Run | None:
        """The state is compared only where the binding says what a function does to it."""
        name = self.function.name
        view = SpecView(self.machine, self.function.program, before, self.subject.clauses.by_id)
        given = [plain(value, f.type) for value, f in zip(arguments, self.formals, strict=True)]
        if (result := self.system.calls[name](view, *given)) is NotImplemented:
            return None
        effect = self.system.effects.get(name)
        if effect is None or (changes := effect(view, *given)) is NotImplemented:
            return _Run(result, {})
        after = self.overlaid(point, changes)
        return _Run(result, {variable: after[variable.name] for variable in self.globals})

    @cached_property
    def _open(self) -> OpenEncoding | None:
        """The encoding that proofs use. What it writes to a long array cannot be read out of it."""
        return None if effects(self.function).writes else OpenEncoding(self.function, _UNROLL)

    def _encode(self, arguments: list[Value], before: State) -> Encoded:
        if self._open and not (encoded := self._open.at(arguments, before)).cut:
            return encoded
        return encode_pinned(self.function, arguments, before)

    def _compare_encoding(self, point: Point, encoded: Encoded, before: State, run: _Run) -> None:
        if encoded.cut:
            return
        self.encoded += 1
        if place := encoded.failure:
            if not run.failure or place != Place(run.failure.kind, run.failure.stack[-1].span):
                failure = Failure(kind=place.what, **asdict(location("", place.span)))
                raise self._difference("encoding", point, run, Ending(failure=failure))
        else:
            state = {v: encoded.state.get(v, value) for v, value in before.items()}
            self._expect("encoding", point, run, _Run(self._plain(encoded.result), state))

    def _expect(self, side: str, point: Point, executed: _Run, other: _Run) -> None:
        ours, theirs = {}, {}
        for variable, value in () if executed.failure else other.state.items():
            for path in islice(differences(executed.state[variable], value), _MOST_SHOWN):
                text, type_ = notation.spell(variable.name, variable.type, path)
                ours[text] = notation.brief(part(executed.state[variable], path), type_)
                theirs[text] = notation.brief(part(value, path), type_)
        if executed.failure or ours or executed.result != other.result:
            ending = Ending(result=self._shown(other.result), state=theirs)
            raise self._difference(side, point, executed, ending, ours)

    def _shown(self, result: Any) -> str:
        type_ = self.function.signature.result
        try:
            return notation.brief(from_plain(result, type_), type_, None)
        except ValueError:
            return "" if result == () else repr(result)[:400]

    def _failure(self, kind: str, message: str) -> Failure:
        place = location(self.function.name, self.function.span)
        return Failure(kind=kind, message=message, **asdict(place))

    def _difference(
        self,
        side: str,
        point: Point,
        run: _Run,
        theirs: Ending,
        state: dict[str, str] | None = None,
    ) -> DifferenceError:
        def written(names: list[str]) -> dict[str, str]:
            tables = (notation.flatten(name, point[name], self.types[name]) for name in names)
            return {path: text for table in tables for path, text in table.items()}

        ours = (
            Ending(failure=account(run.failure)[0])
            if run.failure
            else Ending(result=self._shown(run.result), state=state or {})
        )
        who = "the Python model" if side == "python" else "the encoding"
        example = Counterexample(
            inputs=written([formal.name for formal in self.formals]),
            state=written([variable.name for variable in self.globals]),
            failure=self._failure("difference", f"{who} and the executed ASL disagree"),
            outcomes={"executed": ours, side: theirs},
        )
        error = DifferenceError(side, example)
        self.on_difference(error)
        return error
