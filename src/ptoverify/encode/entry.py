"""The encoding of one entry function, over all its arguments and every state."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from typing import TypeVar

from ptoverify.asl import ir
from ptoverify.asl.declarations import Function
from ptoverify.asl.graph import effects
from ptoverify.encode import values
from ptoverify.encode.encoder import Encoder
from ptoverify.encode.events import (
    Cause,
    Event,
    Events,
    Hidden,
    Place,
    Role,
    Test,
    arrives,
    conditions,
    every,
    having,
)
from ptoverify.encode.lemmas import with_lemmas
from ptoverify.encode.plan import Fact, Plan
from ptoverify.encode.state import Choice, Flow, NoRunsError, State, input_symbols
from ptoverify.encode.values import UnsupportedError, Value
from ptoverify.smt.effort import Budget
from ptoverify.smt.terms import FALSE, TRUE, Symbol, Term, and_, not_, or_, walk

T = TypeVar("T")


@dataclass
class Encoding:
    """The runs that meet `hypothesis`, which is one case of the splits.

    A run that returns ends with a REACH event whose place is the function's own.
    """

    hypothesis: Term
    events: Events
    choices: list[Choice]
    # Where it has more runs than the program. It never has fewer.
    hidden: list[Hidden]
    opened: list[Function]
    visited: dict[ir.Stmt, Function | None]
    used: list[Fact]
    result: Value = None
    # The condition that each assumption about the state puts on the runs.
    assumed: dict[Fact, Term] = field(default_factory=dict)

    def goal(self, wanted: Test, stops: Test, lemmas: bool = True) -> Term:
        """The runs that meet a wanted event before any that stops them."""
        goal = and_(self.hypothesis, arrives(self.events, wanted, stops))
        has_loops = any(hidden.loop for hidden in self.hidden)
        return with_lemmas(goal) if lemmas and has_loops else goal

    def needed(self) -> list[Fact]:
        """The assumptions that can have any bearing on the entry: they share an unknown with it,
        or with another that does."""
        if not self.assumed:
            return []
        own = [self.hypothesis, *conditions(self.events[len(self.assumed) :])]
        if isinstance(self.result, Term):
            own.append(self.result)
        read = _symbols(own)
        about = {fact: _symbols([holds]) for fact, holds in self.assumed.items()}
        found: list[Fact] = []
        while more := [f for f in about if f not in found and not about[f].isdisjoint(read)]:
            found += more
            read.update(*(about[fact] for fact in more))
        return found


def _symbols(roots: list[Term]) -> set[Symbol]:
    return {term.data for term in walk(roots) if term.op == "leaf"}


def each_case(
    plan: Plan, build: Callable[[Encoder], T], budget: Budget | None = None
) -> Iterator[T]:
    """Calls `build` with a new encoder for each combination of the cases that it meets."""
    decisions: list[int] = []
    while True:
        encoder = Encoder(plan, decisions)
        with budget.enforced() if budget else nullcontext():
            built = build(encoder)
        yield built
        decisions, counts = encoder.state.decisions, encoder.state.case_counts
        while decisions and decisions[-1] + 1 == counts[len(decisions) - 1]:
            decisions.pop()
        if not decisions:
            return
        decisions[-1] += 1


def run(encoder: Encoder, function: Function, arguments: list[Value] | None = None) -> Value:
    """Opens a function's body in the encoder's present state, by default with any arguments.

    Gives None if no run returns. An exception that leaves the function is a failure.
    """
    state, calls, span = encoder.state, encoder.calls, function.span
    frame = state.frame
    try:
        if arguments is None:
            types_ = [formal.type for formal in function.signature.inputs]
            arguments = [*map(values.fresh, input_symbols(function), types_)]
        return calls.apply(calls.enter(function, arguments, span, {}), span)
    except UnsupportedError as error:
        state.note(Role.CUT, TRUE, f"unsupported: {error}", span, Cause.UNSUPPORTED)
    except NoRunsError:
        pass
    finally:
        frame.events += [
            Event(Role.FAIL, t.flow.guard, Place("exception", t.span)) for t in frame.throws
        ]
        frame.throws.clear()
    return None


def run_aside(encoder: Encoder, function: Function) -> tuple[Value, Events]:
    """Like `run` with no arguments, but the encoder's runs and events stay as they are."""
    state = encoder.state
    flow, events = state.flow, state.frame.events
    state.frame.events = []
    try:
        return run(encoder, function, []), state.frame.events
    finally:
        state.flow, state.frame.events = flow, events


def holds_of_state(encoder: Encoder, invariant: Fact) -> Term:
    """Whether an invariant returns TRUE in the encoder's present state, which stays as it is.

    Where its encoding is not exact, this may also be true in other states.
    """
    result, events = run_aside(encoder, invariant.function)
    fails = arrives(events, having(Role.FAIL))
    unfollowed = arrives(events, having(Role.CUT, Role.DOUBT))
    return or_(unfollowed, and_(not_(fails), FALSE if result is None else result))


def finished(encoder: Encoder, result: Value = None) -> Encoding:
    state = encoder.state
    return Encoding(
        state.hypothesis,
        state.frame.events,
        state.choices,
        state.hidden,
        list(encoder.calls.opened),
        encoder.calls.visited,
        list(encoder.contracts.used),
        result,
    )


def encode_case(
    encoder: Encoder, function: Function, invariants: Sequence[Fact] = (), framed: bool = False
) -> Encoding:
    """With `framed`, it is also in doubt whether the function writes only what its frame lists."""
    state, span = encoder.state, function.span
    assumed = {invariant: holds_of_state(encoder, invariant) for invariant in invariants}
    # The encoder does not simplify by these, so that the terms show whether they are needed.
    state.frame.events += [
        Event(Role.DISCARD, not_(holds), Place("assume", invariant.function.span))
        for invariant, holds in assumed.items()
    ]
    start = state.flow
    if (result := run(encoder, function)) is not None:
        if framed:
            _doubt_frame(state, function, start)
        state.note(Role.REACH, TRUE, "end", span)
    return replace(finished(encoder, result), assumed=assumed)


def _doubt_frame(state: State, function: Function, start: Flow) -> None:
    span = function.span
    try:
        strays = state.changed_outside(start, effects(function), span)
    except UnsupportedError as error:
        state.note(Role.CUT, TRUE, f"unsupported: {error}", span, Cause.UNSUPPORTED)
    else:
        state.note(Role.DOUBT, strays, "the frame may not hold", span, Cause.INFERENCE)


def encode(function: Function, plan: Plan, budget: Budget | None = None) -> Iterator[Encoding]:
    return each_case(plan, lambda encoder: encode_case(encoder, function), budget)


def keeps(total: ir.Footprint, invariant: Fact) -> bool:
    """Whether an invariant is the very same term, whatever some code writes."""
    read = effects(invariant.function).reads
    if not (writes := {write for write in total.writes if write[0] in read}):
        return True
    encoder = Encoder(Plan())
    before = run(encoder, invariant.function, [])
    first = list(conditions(encoder.state.frame.events))
    exact = not any(event.role is Role.CUT for event in every(encoder.state.frame.events))
    encoder.state.frame.events = []
    try:
        encoder.state.havoc(ir.Footprint(writes=writes), invariant.function.span)
    except UnsupportedError:
        return False
    after = run(encoder, invariant.function, [])
    same = after is before and list(conditions(encoder.state.frame.events)) == first
    return same and exact and not encoder.state.case_counts and not encoder.state.hidden
