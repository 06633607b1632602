"""Execution beside the encoding: evaluated directly, and through Z3 in each form of a goal."""

from dataclasses import dataclass, field

from ptoverify.asl import ir, types
from ptoverify.encode import values as symbolic
from ptoverify.encode.entry import each_case, run
from ptoverify.encode.events import Role, arrives
from ptoverify.encode.expressions import constant
from ptoverify.encode.plan import Plan
from ptoverify.encode.state import input_symbols, state_symbol
from ptoverify.execute.machine import Failure, Machine
from ptoverify.execute.values import base_value
from ptoverify.smt.arithmetic import equal, integer
from ptoverify.smt.backend import Session
from ptoverify.smt.effort import units
from ptoverify.smt.lowering import ToBits, ToIntegers
from ptoverify.smt.rewrite import model_of
from ptoverify.smt.smtlib import query
from ptoverify.smt.terms import all_of, and_, any_of, not_

UNROLL = 12


@dataclass
class Outcome:
    """A failure is its kind, file and line. `state` has every mutable global."""

    failure: tuple | None = None
    result: object = None
    state: dict = field(default_factory=dict)


def variables(program):
    return [variable for variable in program.globals() if variable.mutable]


def _place(kind, span):
    return kind, span.source.name, span.line


def executed(machine, function, arguments=(), state=None):
    machine.restore({})
    machine.choose, machine.output = base_value, len
    for variable, value in (state or {}).items():
        machine.put(variable, value)
    try:
        result = machine.call(function, arguments)
    except Failure as failure:
        return Outcome(_place(failure.kind, failure.stack[-1].span))
    return Outcome(None, result, {v.name: machine.get(v) for v in variables(function.program)})


def evaluated(encoded, machine, function, state=None):
    """An `Encoded` as an Outcome, or None if the encoding gave up."""
    if encoded.cut:
        return None
    if encoded.failure:
        return Outcome(_place(*encoded.failure))
    written = {**(state or {}), **encoded.state}
    final = {v.name: written.get(v, machine.initial(v)) for v in variables(function.program)}
    return Outcome(None, encoded.result, final)


def _is(value, concrete, type_):
    if isinstance(type_, ir.Record | ir.Tuple):
        return all_of(map(_is, value, concrete, type_.items))
    if isinstance(type_, ir.Array):
        cells = range(type_.length)
        return all_of(_is(value.at(integer(i)), concrete[i], type_.element) for i in cells)
    return equal(value, constant(concrete, type_))


def _pinned(function, arguments, state):
    pins = list(zip(input_symbols(function), function.signature.inputs, arguments, strict=True))
    pins += [(state_symbol(variable), variable, value) for variable, value in state.items()]
    return all_of(
        _is(symbolic.fresh(root, named.type), value, named.type) for root, named, value in pins
    )


class _Case:
    def __init__(self, encoder, function):
        self.encoder, self.function = encoder, function
        self.result = run(encoder, function)
        self._arrivals = {}
        self.cut = self._arrives(lambda event: event.role is Role.CUT)
        self._fails = self._arrives(lambda event: event.role is Role.FAIL)

    def _arrives(self, wanted):
        return arrives(self.encoder.state.frame.events, wanted, lambda e: e.role is not Role.REACH)

    def gives(self, outcome):
        if place := outcome.failure:
            if place not in self._arrivals:
                self._arrivals[place] = self._arrives(
                    lambda event: event.role is Role.FAIL and _place(*event.place) == place
                )
            return self._arrivals[place]
        if self.result is None:
            return any_of([])
        written = self.encoder.state.flow.state.items()
        return all_of(
            [
                not_(self._fails),
                _is(self.result, outcome.result, self.function.signature.result),
                *(_is(value, outcome.state[v.name], v.type) for v, value in written),
            ]
        )


def _solved(goal, form):
    """A model, or None if there is none."""
    lowering = form and form(goal)
    session = Session(query(lowering.goal if lowering else goal))
    answer = session.check(units(60))
    assert answer is not None, "the solver gave no answer"
    if answer:
        return model_of(lowering.values(session.values()) if lowering else session.values())
    return None


def check_with_solver(function, runs):
    """Each run is (arguments, state, outcome). No form may gain a model, nor lose one."""
    cases = list(each_case(Plan(UNROLL), lambda encoder: _Case(encoder, function)))
    wrong, right = [], []
    for arguments, state, outcome in runs:
        pinned = _pinned(function, arguments, state)
        agreeing = (
            and_(c.encoder.state.hypothesis, any_of([c.cut, c.gives(outcome)])) for c in cases
        )
        agrees = any_of(agreeing)
        wrong.append(and_(pinned, not_(agrees)))
        right.append(and_(pinned, agrees))
    for form in (None, ToIntegers, ToBits):
        if model := _solved(any_of(wrong), form):
            found = [run for run, goal in zip(runs, wrong, strict=True) if model.value(goal)]
            raise AssertionError(f"{form} has a model that execution lacks: {found}")
        for position in (0, -1):
            model = _solved(right[position], form)
            assert model and model.value(right[position]), f"{form} loses {runs[position]}"


def every_value(type_):
    match type_:
        case ir.Integer():
            return [n for low, high in types.fixed_ranges(type_) for n in range(low, high + 1)]
        case ir.Bits(width):
            return list(range(1 << width))
        case ir.Enumeration():
            return list(range(len(type_.labels)))
    return [False, True]


def started(program):
    machine = Machine()
    machine.start(program)
    return machine
