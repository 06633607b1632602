"""The one question that the engine answers, and the typed data of its answer."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from ptoverify.asl.declarations import Function
from ptoverify.asl.source import Span
from ptoverify.encode.events import Cause, Hidden, Place
from ptoverify.encode.plan import Fact, Kind
from ptoverify.smt.rewrite import Model
from ptoverify.smt.terms import Term


@dataclass(frozen=True)
class Obligation:
    """No call of `entry`, from a state that meets the `assumptions`, fails at an `asked` place.

    With `rest_is_safe`, no run fails at any other place, and whoever says so answers for it.
    """

    entry: Function
    assumptions: Sequence[Fact] = ()
    asked: Callable[[Place], bool] = lambda _: True
    rest_is_safe: bool = False
    # Whether the entry must also keep to its frame, for a summary that is to say so.
    framed: bool = False
    # Whether the runs that fail at other places are left out, and are seldom to the point.
    partial: bool = False


@dataclass
class Open:
    """A place that is neither closed nor seen to fail.

    `stack` has each function on the way and the place in it. `about` is the call or loop that is to
    blame, and `model` a run of the encoding that gets there, where it has `read` some unknowns.
    """

    cause: Cause
    place: Place
    stack: list[tuple[Function | None, Span]]
    about: Hidden | None = None
    model: Model | None = field(default=None, repr=False)
    read: Sequence[Term] = field(default=(), repr=False)

    @property
    def deeper_may_help(self) -> bool:
        """Whether following loops further, with no hints, could close it or show a real run."""
        return self.cause not in _FINAL

    @property
    def message(self) -> str:
        about, what = self.about, self.place.what
        noun = _NOUNS.get(what, f"question: {what}" if " " in what else f"{what} check")
        unconfirmed = f"this {noun} is not proved, and no run confirms a failure"
        match self.cause:
            case Cause.EFFORT:
                return f"the solver ran out of time on this {noun}" if what else _ENCODING
            case Cause.MEMORY:
                return "the solver ran out of memory" if what else "the encoding is too large"
            case Cause.LOOP_SUMMARY if about:
                inexact = "a loop is summarised" if about.loop else "long arrays are compared"
                return f"{unconfirmed} ({inexact} at {about.span})"
            case Cause.WEAK_FACT if about and about.fact:
                return f"{unconfirmed} ({_weak(about.fact)} at {about.span})"
            case Cause.FALSE_LEMMA:
                return "a lemma is false"
        return what


_FINAL = (Cause.UNSUPPORTED, Cause.EXECUTION, Cause.FALSE_LEMMA, Cause.EFFORT, Cause.MEMORY)
_NOUNS = {"assert": "assertion", "lemma": "use of a lemma"}
_ENCODING = "the time ran out in the encoding"


def _weak(fact: Fact) -> str:
    if fact.kind is Kind.CONTRACT:
        return f"the contract {fact.id} is too weak for the call"
    how = "abstract" if fact.kind is Kind.ABSTRACTION else "summarised"
    return f"`{fact.function.name}` is {how}"
