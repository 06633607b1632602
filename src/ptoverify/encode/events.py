"""What happens in the runs of some code, in order, and the formulas that follow from it."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple, TypeAlias

from ptoverify.asl.source import Span
from ptoverify.smt.terms import FALSE, Term, and_, not_, or_


class Role(Enum):
    FAIL = auto()  # A dynamic error.
    DOUBT = auto()  # A step of the proof's own reasoning, such as an induction, does not hold.
    CUT = auto()  # The encoding does not follow the run any further.
    DISCARD = auto()  # An assumption is false.
    ABSURD = auto()  # A lemma or an induction says that no such run needs to be followed.
    REACH = auto()  # The run arrives at an assertion or cover, and goes on.


class Place(NamedTuple):
    """`what` is a failure's kind, or says in words why the encoding stops."""

    what: str
    span: Span


class Event(NamedTuple):
    role: Role
    when: Term
    place: Place


@dataclass(eq=False, slots=True)
class Nested:
    """The events of a call. Several calls may share one list."""

    when: Term
    events: Events


Events: TypeAlias = "list[Event | Nested]"
Test: TypeAlias = Callable[[Event], bool]


def having(*roles: Role) -> Test:
    return lambda event: event.role in roles


def arrives(events: Events, wanted: Test, stops: Test) -> Term:
    """Whether a run meets a wanted event before any that stops it."""
    known: dict[int, tuple[Term, Term]] = {}

    def outcome(block: Events) -> tuple[Term, Term]:
        if id(block) not in known:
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


def every(events: Events, seen: set[int] | None = None) -> Iterator[Event]:
    """Each event once, in order."""
    seen = set() if seen is None else seen
    for event in events:
        if isinstance(event, Event):
            yield event
        elif id(event.events) not in seen:
            seen.add(id(event.events))
            yield from every(event.events, seen)


def first_met(events: Events, wanted: Test, holds: Callable[[Term], bool]) -> Event | None:
    """The first wanted event of the one run in which exactly the terms that `holds` are true."""
    for event in events:
        if isinstance(event, Nested):
            if holds(event.when) and (found := first_met(event.events, wanted, holds)):
                return found
        elif wanted(event) and holds(event.when):
            return event
    return None


def recast(events: Events, change: Callable[[Event], Event | None]) -> Events:
    """The same events, each changed or dropped."""
    known: dict[int, Events] = {}

    def block(old: Events) -> Events:
        if id(old) not in known:
            new = (
                Nested(e.when, block(e.events)) if isinstance(e, Nested) else change(e) for e in old
            )
            known[id(old)] = [event for event in new if event is not None]
        return known[id(old)]

    return block(events)
