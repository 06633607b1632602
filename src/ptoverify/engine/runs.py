"""Concrete runs of a witness: the step that turns a solver's model into evidence."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from msgspec.structs import asdict

from ptoverify.asl import ir, types
from ptoverify.asl.declarations import Function, Global
from ptoverify.asl.errors import InputError
from ptoverify.asl.source import Span
from ptoverify.encode.events import Place
from ptoverify.encode.state import Choice, Parameter
from ptoverify.engine.models import second_opinion
from ptoverify.execute import machine as execution
from ptoverify.execute import notation
from ptoverify.execute.machine import Machine, TracedCall
from ptoverify.execute.values import Path, Value, base_value, part, with_part
from ptoverify.results import Call, Counterexample, Failure, Location, Witness, location
from ptoverify.smt.rewrite import Model
from ptoverify.smt.terms import BOOL, Symbol, Term
from ptoverify.spec.files import digest

_CHOICE = "value"
_CALLS_SHOWN = 200


class MisfitError(InputError):
    """A witness names a variable or value that this revision lacks."""


def witness_of(
    model: Model, function: Function, choices: Iterable[Choice], read: Iterable[Term] = ()
) -> Witness:
    """The run that a model stands for. It spells out the fields among `read`, even base values."""
    parts: dict[object, list[tuple[Symbol, tuple[Any, ...], Any]]] = defaultdict(list)
    for (symbol, indices), value in model.entries.items():
        parts[symbol.owner].append((symbol, indices, value))
    witness = Witness()
    inputs = function.signature.inputs
    for position, formal in enumerate(inputs):
        value = _value(parts[Parameter(position)], formal.type)
        witness.inputs |= notation.flatten(formal.name, value, formal.type)
    variables = {name_in(v, function): v for v in parts if isinstance(v, Global)}
    for name, variable in sorted(variables.items()):
        if (value := _value(parts[variable], variable.type)) != base_value(variable.type):
            witness.state |= notation.flatten(name, value, variable.type)
    for choice in choices:
        if model.value(choice.when):
            value = _value(parts[choice.root.owner], choice.type)
            witness.arbitrary.append(notation.flatten(_CHOICE, value, choice.type))
    for unknown in read:
        owner = unknown.data.owner
        owner = inputs[owner.position] if isinstance(owner, Parameter) else owner
        if isinstance(owner, Global | ir.Local) and "." in unknown.data.path:
            found = locate(unknown.data, tuple(map(model.value, unknown.args)), owner.type)
            if found and found.bit is None:
                if isinstance(owner, Global):
                    name, entries = name_in(owner, function), witness.state
                else:
                    name, entries = owner.name, witness.inputs
                path, leaf = notation.spell(name, owner.type, found.path)
                entries.setdefault(path, notation.write(model.value(unknown), leaf))
    return witness


def name_in(variable: Global, entry: Function) -> str:
    """A variable's name if that is what the name means in the entry, and else its number too."""
    namesakes = variable.program.declared(variable.name)
    own = variable.span.source is entry.span.source
    if len(namesakes) == 1 or own:
        return variable.name
    return f"{variable.name}#{namesakes.index(variable) + 1}"


def variable_named(name: str, entry: Function) -> Global:
    """The reverse of `name_in`. Raises MisfitError."""
    name, _, number = name.partition("#")
    found: list[object] = list(entry.program.declared(name))
    if number.isdecimal():
        found = found[int(number) - 1 :][:1]
    else:
        found = [entry.program.lookup(name, entry.span)]
    if not found or not isinstance(found[0], Global) or not found[0].mutable:
        raise MisfitError(f"there is no global variable `{name}`")
    return found[0]


def _value(parts: Iterable[tuple[Symbol, tuple[Any, ...], Any]], type_: ir.Type) -> Value:
    whole = base_value(type_)
    for symbol, indices, value in parts:
        if found := locate(symbol, indices, type_):
            if found.bit is not None:
                value = part(whole, found.path) | value << found.bit
            whole = with_part(whole, found.path, bool(value) if symbol.sort == BOOL else value)
    return whole


class Part(NamedTuple):
    path: Path
    bit: int | None


def locate(symbol: Symbol, indices: tuple[Any, ...], type_: ir.Type) -> Part | None:
    """The part of a variable that an unknown stands for.

    None if it lies outside an array, where only runs that had failed already can have read it.
    """
    template = symbol.path.removeprefix(notation.root(symbol.path))
    text = template.removesuffix("[]").replace("[[]]", "[[{}]]").format(*indices)
    try:
        path, leaf = notation.follow(text, type_)
    except ValueError:
        return None
    if not template.endswith("[]"):
        return Part(path, None)
    inside = 0 <= indices[-1] < types.size_hull(types.width(leaf))[0]
    return Part(path, indices[-1]) if inside else None


@dataclass
class Run:
    """How a run ended: with a failure, discarded by an assumption, or by returning `result`."""

    witness: Witness
    failure: execution.Failure | None = None
    discarded: bool = False
    result: Value = None

    @property
    def place(self) -> Place | None:
        return Place(self.failure.kind, self.failure.stack[-1].span) if self.failure else None

    @property
    def landmark(self) -> str | None:
        """The failing place, in a form that outlasts edits to other functions of its file."""
        if self.failure is None:
            return None
        function, span = self.failure.stack[-1]
        within = f"{function.label} {digest([function.text])}" if function else span.source.name
        offset = span.start - (function.span.start if function else 0)
        return f"{self.failure.kind} {within} {offset} {span.text}"


class Runner:
    """Executes one entry function. In a lemma that it uses, a false assumption is a failure.

    A run that fails at a place that the entry does not answer for is discarded.
    """

    def __init__(
        self,
        function: Function,
        is_lemma: Callable[[Function], bool] = lambda _: False,
        machine: Machine | None = None,
        answers_for: Callable[[Span], bool] = lambda _: True,
    ) -> None:
        self.function, self.is_lemma, self.answers_for = function, is_lemma, answers_for
        self.machine = machine or Machine(traced=True)
        self.machine.output = lambda _: None

    def run(self, witness: Witness, state: Mapping[Global, Value] | None = None) -> Run:
        """With `state`, the run starts there and not in the witness's. Raises MisfitError."""
        machine, pending = self.machine, iter(witness.arbitrary)
        machine.reset()
        machine.choose = lambda type_: _parse(_CHOICE, next(pending, {}), type_)
        inputs = self.function.signature.inputs
        if strange := {*map(notation.root, witness.inputs)} - {formal.name for formal in inputs}:
            raise MisfitError(f"`{self.function.name}` has no parameter `{min(strange)}`")
        arguments = [_parse(formal.name, witness.inputs, formal.type) for formal in inputs]
        if state is None:
            self._set_state(witness)
        else:
            for variable, value in state.items():
                machine.put(variable, value)
        try:
            return Run(witness, result=machine.call(self.function, arguments))
        except execution.Failure as failure:
            if not self.answers_for(failure.stack[-1].span):
                return Run(witness, discarded=True)
            if failure.kind != "assume":
                return Run(witness, failure)
            for depth, (function, _) in enumerate(failure.stack):
                if depth and function and self.is_lemma(function):
                    message = f"the lemma's assumption `{failure.stack[-1].span.text}` is false"
                    return Run(witness, execution.Failure("lemma", message, failure.stack[:depth]))
            return Run(witness, discarded=True)

    def _set_state(self, witness: Witness) -> None:
        """Every variable starts at its base value, whatever its declaration says."""
        for variable in self._initialised:
            self.machine.put(variable, base_value(variable.type))
        for name in sorted({*map(notation.root, witness.state)}):
            variable = variable_named(name, self.function)
            self.machine.put(variable, _parse(name, witness.state, variable.type))

    @cached_property
    def _initialised(self) -> list[Global]:
        return [v for v in self.function.program.globals() if v.mutable and v.node.value]

    def counterexample(self, run: Run, supplied: bool = False) -> Counterexample:
        """The account of the last run, which failed."""
        assert run.failure is not None
        failure, stack = account(run.failure)
        trace = self.machine.trace
        return Counterexample(
            inputs=run.witness.inputs,
            state=run.witness.state,
            arbitrary=run.witness.arbitrary,
            failure=failure,
            supplied=supplied,
            stack=stack,
            calls=[*map(_call, _telling(trace.calls))],
            functions=[function.name for function in trace.entered],
            model=second_opinion(self.machine, self.function.program),
            values=run.failure.values,
            chosen=[node.taker or f"ARBITRARY at {node.span}" for node in trace.choices],
        )


def account(failure: execution.Failure) -> tuple[Failure, list[Location]]:
    """A dynamic error and its stack, as a report has them."""
    frames = failure.stack[:1] + failure.stack[1:][-_CALLS_SHOWN:]
    stack = [location(function.name if function else "", span) for function, span in frames]
    return Failure(kind=failure.kind, message=failure.message, **asdict(stack[-1])), stack


def _parse(name: str, entries: dict[str, str], type_: ir.Type) -> Value:
    try:
        return notation.unflatten(name, entries, type_)
    except ValueError as error:
        raise MisfitError(str(error)) from None


def _telling(calls: list[TracedCall]) -> list[TracedCall]:
    """The calls that were under way at the end, and the others down to a depth that stays short."""
    shown = [call for call in calls if not call.returned][-_CALLS_SHOWN:]
    for depth in range(1, 12):
        deeper = [call for call in calls if not call.returned or call.depth <= depth]
        if len(deeper) > _CALLS_SHOWN:
            break
        shown = deeper
    return shown


def _call(call: TracedCall) -> Call:
    signature = call.function.signature
    pairs = zip(signature.inputs, call.arguments, strict=True)
    return Call(
        function=call.function.name,
        depth=call.depth,
        arguments={formal.name: notation.brief(value, formal.type) for formal, value in pairs},
        result=notation.brief(call.result, signature.result) if call.returned else None,
    )
