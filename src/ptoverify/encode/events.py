"""What happens in the runs of some code, in order, and the formulas that follow from it."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any, NamedTuple, TypeAlias

from ptoverify.asl import ir
from ptoverify.asl.declarations import Function
from ptoverify.asl.source import Span
from ptoverify.encode.plan import Fact
from ptoverify.smt import effort
from ptoverify.smt.terms import FALSE, Term, and_, not_, or_

_EVENT_EFFORT = 5
INFERRED = "what was inferred of a loop may not hold"
GUESSED = "a counter may not grow in every iteration"


class Role(Enum):
    FAIL = auto()  # A dynamic error.
    DOUBT = auto()  # A step of the proof's own reasoning, such as an induction, does not hold.
    CUT = auto()  # The encoding does not follow the run any further.
    DISCARD = auto()  # An assumption is false.
    EXCLUDE = auto()  # A fact says that there is no such run.
    REACH = auto()  # The run arrives at an assertion or cover, and goes on.


class Cause(Enum):
    """Why a place is left open."""

    UNSUPPORTED = auto()  # A construct has no encoding.
    UNROLLING = auto()  # A loop or recursion may go on for longer than it was followed.
    INDUCTION = auto()  # A step of a loop's written annotation does not hold.
    INFERENCE = auto()  # A candidate bound or frame of a loop does not hold.
    PRECONDITION = auto()  # A call may not meet its contract's precondition.
    CALL = auto()  # A call whose body is hidden may fail.
    WEAK_FACT = auto()  # The facts in place of some bodies allow a failure that no run confirms.
    LOOP_SUMMARY = auto()  # So does the summary of a loop.
    FALSE_LEMMA = auto()  # A run fails inside a lemma.
    EXECUTION = auto()  # A model cannot be executed.
    EFFORT = auto()
    MEMORY = auto()


class Place(NamedTuple):
    """`what` is a failure's kind, or says in words why the encoding stops."""

    what: str
    span: Span


class Shown(NamedTuple):
    """A symbolic value for an explanation, such as `count` `before` an iteration."""

    name: str
    moment: str
    value: Any
    type: ir.Type


def shown_arguments(function: Function, arguments: Sequence[Any]) -> tuple[Shown, ...]:
    inputs = zip(function.signature.inputs, arguments, strict=True)
    return tuple(Shown(formal.name, "before", value, formal.type) for formal, value in inputs)


class Hidden(NamedTuple):
    """Some code that an encoding does not follow exactly: a call under a fact, or a loop."""

    span: Span
    owner: Function | None
    fact: Fact | None = None
    loop: ir.Loop | None = None
    shown: tuple[Shown, ...] = ()
    # The owners of the unknowns that stand for what it computes.
    unknowns: tuple[object, ...] = ()


class Event(NamedTuple):
    role: Role
    when: Term
    place: Place
    cause: Cause | None = None
    about: Hidden | None = None


@dataclass(eq=False, slots=True)
class Nested:
    """The events of a call, of `callee` at `span`. Several calls may share one list."""

    when: Term
    events: Events
    callee: Function
    span: Span


Events: TypeAlias = "list[Event | Nested]"
Test: TypeAlias = Callable[[Event], bool]


def having(*roles: Role) -> Test:
    return lambda event: event.role in roles


def ends_run(event: Event) -> bool:
    return event.role is not Role.REACH


def arrives(events: Events, wanted: Test, stops: Test = ends_run) -> Term:
    """Whether a run meets a wanted event before any that stops it."""
    known: dict[int, tuple[Term, Term]] = {}

    def outcome(block: Events) -> tuple[Term, Term]:
        """Whether a run meets a wanted event in the block, and whether another stops it there."""
        if id(block) not in known:
            effort.charge(_EVENT_EFFORT * len(block))
            met = stopped = FALSE
            for event in block:
                if isinstance(event, Nested):
                    meets, halts = (and_(event.when, term) for term in outcome(event.events))
                elif wanted(event):
                    meets, halts = event.when, FALSE
                else:
                    meets, halts = FALSE, event.when if stops(event) else FALSE
                met, stopped = or_(met, and_(not_(stopped), meets)), or_(stopped, halts)
            known[id(block)] = met, stopped
        return known[id(block)]

    return outcome(events)[0]


def every(events: Events) -> Iterator[Event]:
    """Each event once, in order."""
    seen: set[int] = set()
    pending = [iter(events)]
    while pending:
        for event in pending[-1]:
            if isinstance(event, Event):
                yield event
            elif id(event.events) not in seen:
                seen.add(id(event.events))
                pending.append(iter(event.events))
                break
        else:
            pending.pop()


def conditions(events: Events) -> Iterator[Term]:
    """Every term that the events depend on."""
    seen, pending = set(), [events]
    while pending:
        for event in pending.pop():
            yield event.when
            if isinstance(event, Nested) and id(event.events) not in seen:
                seen.add(id(event.events))
                pending.append(event.events)


class Met(NamedTuple):
    """An event, and the calls that lead to it, the outermost first."""

    event: Event
    calls: list[Nested]


def first_met(
    events: Events, wanted: Test, holds: Callable[[Term], bool] = lambda _: True
) -> Met | None:
    """The first wanted event of the one run in which exactly the terms that `holds` are true."""
    barren: set[int] = set()

    def search(block: Events) -> Met | None:
        for event in block:
            if isinstance(event, Event):
                if wanted(event) and holds(event.when):
                    return Met(event, [])
            elif id(event.events) not in barren and holds(event.when):
                if found := search(event.events):
                    found.calls.insert(0, event)
                    return found
                barren.add(id(event.events))
        return None

    return search(events)


def recast(events: Events, change: Callable[[Event], Event]) -> Events:
    """The same events, each changed."""
    known: dict[int, Events] = {}

    def block(old: Events) -> Events:
        if id(old) not in known:
            known[id(old)] = [
                Nested(e.when, block(e.events), e.callee, e.span)
                if isinstance(e, Nested)
                else change(e)
                for e in old
            ]
        return known[id(old)]

    return block(events)
