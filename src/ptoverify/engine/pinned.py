"""The encoder on known inputs, so that it can be compared with execution."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from ptoverify.asl import ir, types
from ptoverify.asl.declarations import Function, Global
from ptoverify.encode import values as symbolic
from ptoverify.encode.encoder import Encoder
from ptoverify.encode.entry import each_case, run
from ptoverify.encode.events import Place, Role, ends_run, first_met
from ptoverify.encode.expressions import constant
from ptoverify.encode.operators import spelled
from ptoverify.encode.plan import Plan
from ptoverify.encode.state import Parameter
from ptoverify.engine.runs import locate
from ptoverify.execute.values import Array, Value, base_value, part
from ptoverify.smt.arithmetic import integer
from ptoverify.smt.rewrite import Model
from ptoverify.smt.terms import Symbol, Term


@dataclass
class Encoded:
    """What the encoding says of one run. Each ARBITRARY has its type's base value.

    `state` has the globals that were written. With `cut`, the encoding gave up before the end.
    """

    result: Value = None
    state: dict[Global, Value] = field(default_factory=dict)
    failure: Place | None = None
    cut: Place | None = None
    discarded: bool = False


def encode_pinned(
    function: Function, arguments: Sequence[Value] = (), state: Mapping[Global, Value] | None = None
) -> Encoded:
    """Encodes one run with its inputs as constants. Other globals have their initial values."""
    inputs = zip(arguments, function.signature.inputs, strict=True)
    lifted = [_lift(value, formal.type) for value, formal in inputs]

    def build(encoder: Encoder) -> tuple[Encoder, symbolic.Value]:
        for variable, value in (state or {}).items():
            encoder.state.bind(variable, _lift(value, variable.type))
        return encoder, run(encoder, function, lifted)

    return _outcome(function, each_case(Plan(from_start=True), build), Model({}))


class OpenEncoding:
    """A function encoded once for all inputs, as a proof encodes it, and then evaluated."""

    def __init__(self, function: Function, unroll: int = 64) -> None:
        self.function = function
        self._cases = list(
            each_case(Plan(unroll), lambda encoder: (encoder, run(encoder, function)))
        )

    def at(
        self, arguments: Sequence[Value], state: Mapping[Global, Value] | None = None
    ) -> Encoded:
        """Globals that `state` leaves out have their types' base values."""
        inputs = zip(self.function.signature.inputs, arguments, strict=True)
        roots: dict[object, tuple[Value, ir.Type]] = {
            variable: (value, variable.type) for variable, value in (state or {}).items()
        }
        roots |= {Parameter(n): (value, formal.type) for n, (formal, value) in enumerate(inputs)}
        return _outcome(self.function, self._cases, _Given(roots))


class _Given(Model):
    def __init__(self, roots: dict[object, tuple[Value, ir.Type]]) -> None:
        super().__init__({})
        self._roots = roots

    def entry(self, symbol: Symbol, indices: tuple[Any, ...]) -> Any:
        if symbol.owner in self._roots:
            whole, type_ = self._roots[symbol.owner]
            if found := locate(symbol, indices, type_):
                value = part(whole, found.path)
                return value if found.bit is None else value >> found.bit & 1
        return super().entry(symbol, indices)


def _outcome(
    function: Function, cases: Iterable[tuple[Encoder, symbolic.Value]], model: Model
) -> Encoded:
    encoder, result = next(case for case in cases if model.value(case[0].state.hypothesis))
    met = first_met(encoder.state.frame.events, ends_run, model.value)
    if met is None:
        written = encoder.state.flow.state.items()
        state = {variable: _lower(value, variable.type, model) for variable, value in written}
        type_ = function.signature.result
        return Encoded(None if type_ is ir.NOTHING else _lower(result, type_, model), state)
    event = met.event
    if event.role is Role.FAIL:
        return Encoded(failure=event.place)
    return Encoded(discarded=True) if event.role is Role.DISCARD else Encoded(cut=event.place)


def _lift(value: Value, type_: ir.Type) -> symbolic.Value:
    if isinstance(type_, ir.Record | ir.Tuple):
        return tuple(map(_lift, value, type_.items))
    if not isinstance(type_, ir.Array):
        return constant(value, type_)
    array: symbolic.Array = symbolic.Filled(_lift(base_value(type_.element), type_.element))
    for index in value.changed_from(base_value(type_)):
        array = array.updated(integer(index), _lift(value[index], type_.element))
    return array


def _lower(value: symbolic.Value, type_: ir.Type, model: Model) -> Value:
    if isinstance(type_, ir.Record | ir.Tuple):
        return tuple(
            _lower(item, kind, model) for item, kind in zip(value, type_.items, strict=True)
        )
    if isinstance(value, Term):
        return spelled(model.value(value)) if type_ is ir.STRING else model.value(value)
    if isinstance(type_, ir.Array):
        return _lower_array(value, int(types.size_hull(type_.length)[0]), type_.element, model)
    width = int(types.size_hull(types.width(type_))[0])
    ones = _lower_array(value, width, ir.Bits(1), model).changed_from(Array.filled(width, 0))
    return sum(1 << position for position in ones)


def _lower_array(array: symbolic.Array, length: int, element: ir.Type, model: Model) -> Array:
    if isinstance(array, symbolic.Filled):
        return Array.filled(length, _lower(array.value, element, model))
    if isinstance(array, symbolic.Merged):
        side = array.then if model.value(array.condition) else array.otherwise
        return _lower_array(side, length, element, model)
    if isinstance(array, symbolic.Cells | symbolic.Stored):
        result = _lower_array(array.base, length, element, model)
        cells = (
            array.items()
            if isinstance(array, symbolic.Cells)
            else [(model.value(array.index), array.value)]
        )
    else:
        result = Array.filled(length, None)
        cells = [(index, array.at(integer(index))) for index in range(length)]
    for index, value in cells:
        if 0 <= index < length:
            result = result.updated(index, _lower(value, element, model))
    return result
