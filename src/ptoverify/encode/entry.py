"""The encoding of one entry function, over all its arguments and every state."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TypeVar

from ptoverify.asl.declarations import Function
from ptoverify.encode import values
from ptoverify.encode.events import Event, Events, Place, Role
from ptoverify.encode.expressions import Choice
from ptoverify.encode.flow import NoRunsError, Plan
from ptoverify.encode.statements import Encoder
from ptoverify.encode.values import UnsupportedError, Value
from ptoverify.smt.terms import TRUE, Term

T = TypeVar("T")


@dataclass
class Encoding:
    """The runs that meet `hypothesis`, which is one case of the splits. A run that returns ends
    with a REACH event whose place is the function's own."""

    hypothesis: Term
    events: Events
    choices: list[Choice]
    approximations: list[Place]


def each_case(plan: Plan, build: Callable[[Encoder], T]) -> Iterator[T]:
    """Calls `build` with a new encoder for each combination of the cases that it meets."""
    decisions: list[int] = []
    while True:
        encoder = Encoder(plan, decisions)
        yield build(encoder)
        decisions = encoder.decisions
        while decisions and decisions[-1] + 1 == encoder.case_counts[len(decisions) - 1]:
            decisions.pop()
        if not decisions:
            return
        decisions[-1] += 1


def run(encoder: Encoder, function: Function, arguments: list[Value] | None = None) -> Value:
    """Calls a function from the encoder's present state, by default with any arguments.

    Gives None if no run returns. An exception that leaves the function is a failure.
    """
    frame, span = encoder.frame, function.span
    try:
        if arguments is None:
            inputs = function.signature.inputs
            arguments = [values.fresh("input", formal.name, formal.type) for formal in inputs]
        return encoder.apply(encoder.enter(function, arguments, span, {}), True)
    except UnsupportedError as error:
        encoder.note(Role.CUT, TRUE, f"unsupported: {error}", span)
    except NoRunsError:
        pass
    finally:
        frame.events += [
            Event(Role.FAIL, t.flow.guard, Place("exception", t.span)) for t in frame.throws
        ]
        frame.throws.clear()
    return None


def finished(encoder: Encoder) -> Encoding:
    return Encoding(
        encoder.hypothesis, encoder.frame.events, encoder.choices, encoder.approximations
    )


def encode(function: Function, plan: Plan) -> Iterator[Encoding]:
    def build(encoder: Encoder) -> Encoding:
        if run(encoder, function) is not None:
            encoder.note(Role.REACH, TRUE, "end", function.span)
        return finished(encoder)

    return each_case(plan, build)
