"""What an encoding may lean on: the facts, and how far it follows loops."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto

from ptoverify.asl import ir
from ptoverify.asl.declarations import Function


class Kind(Enum):
    # A procedure that is a proof or an axiom: its assumptions are required, its assertions given.
    LEMMA = auto()
    # A procedure that calls the function once, and says what holds before and after.
    CONTRACT = auto()
    # The function's result depends on its arguments alone, and some lemmas describe it.
    ABSTRACTION = auto()
    # What the engine has found out about the function: its frame, and bounds on its result.
    SUMMARY = auto()
    # A procedure that states a loop's invariant and measure.
    LOOP = auto()
    # A function that is true of the state on entry.
    STATE = auto()


@dataclass(frozen=True)
class Fact:
    """Something known of `function`, whether a user wrote it or the engine inferred it.

    `statements` are the ASL functions that say it. The encoder only applies a fact: whoever puts
    one in a plan answers for its proof, apart from a loop's, which each encoding proves again.
    """

    kind: Kind
    function: Function
    statements: tuple[Function, ...] = ()
    id: str = ""
    # Which of the function's loops it is about, from 1.
    loop: int = 0
    # Bounds on an integer result; None is no bound.
    result: tuple[int | None, int | None] = (None, None)
    # Whether a call may still fail, somewhere that the fact does not tell.
    may_fail: bool = False


def _no_fact(_: Function) -> Fact | None:
    return None


@dataclass(frozen=True)
class Plan:
    """How to encode. The defaults are exact, but for runs that pass `unroll`."""

    # Loops and recursions whose end is not known are followed this far, and cut there.
    unroll: int = 64
    # A `for` loop that may run more often than `unroll`, or must run more often than this, is
    # replaced by one arbitrary iteration.
    summarise_above: int | None = None
    # Whether such a summary has candidate bounds on the loop's counters.
    counters: bool = True
    # Whether it keeps the iteration as a template, so that goals can have lemmas about the others.
    traces: bool = False
    # Whether a trace takes it for a candidate that a count of marked elements never stands still.
    likely_steps: bool = False
    # Whether `AssertUnchanged` can fail. Without that, the encoding has more runs than there are.
    compares_states: bool = True
    # The globals begin with their declared initial values, and not with any.
    from_start: bool = False
    # A statement at which every run is cut, for a question about what comes before it.
    cut_at: ir.Stmt | None = None
    # The fact that stands for a function's body, if there is one.
    in_place_of: Callable[[Function], Fact | None] = _no_fact
    # The annotation of each loop, by its function and number.
    loops: Mapping[tuple[Function, int], Fact] = field(default_factory=dict)
