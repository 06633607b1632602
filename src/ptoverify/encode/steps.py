"""The encoding of a machine's steps, one after another in one state."""

from __future__ import annotations

from typing import NamedTuple

from ptoverify.asl.declarations import Function
from ptoverify.encode import values
from ptoverify.encode.encoder import Encoder
from ptoverify.encode.entry import run_aside
from ptoverify.encode.events import Role, arrives, having
from ptoverify.smt.terms import TRUE, Symbol, Term, not_, or_


class Argument(NamedTuple):
    """What owns the unknowns of one argument of the step with this number."""

    step: int
    position: int


def any_word(step: Function, number: int) -> list[Term]:
    return [
        values.fresh(Symbol(Argument(number, at), "input", f"{formal.name}{number}"), formal.type)
        for at, formal in enumerate(step.signature.inputs)
    ]


def may_be_false(encoder: Encoder, claim: Function) -> Term:
    """Whether a function of the encoder's present state may do anything but return TRUE.

    Where its encoding is not exact, this may also be true in other states.
    """
    result, events = run_aside(encoder, claim)
    stops = arrives(events, having(Role.FAIL, Role.CUT, Role.DOUBT))
    return TRUE if result is None else or_(stops, not_(result))
