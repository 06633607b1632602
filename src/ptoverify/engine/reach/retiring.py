"""Proofs that no word of a form is ever accepted."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from ptoverify.asl import ir
from ptoverify.asl.declarations import Function
from ptoverify.encode.encoder import Encoder
from ptoverify.encode.entry import each_case, holds_of_state, run
from ptoverify.encode.events import Role, arrives, having
from ptoverify.encode.plan import Plan
from ptoverify.encode.state import NoRunsError
from ptoverify.encode.steps import any_word
from ptoverify.engine.examining import LONGEST_LOOP, UNROLL
from ptoverify.engine.reach.induction import state_fact
from ptoverify.engine.reach.system import System
from ptoverify.smt import bitvectors
from ptoverify.smt.arithmetic import equal, integer
from ptoverify.smt.effort import Budget, ExhaustedError
from ptoverify.smt.solver import Solver
from ptoverify.smt.terms import FALSE, TRUE, Term, and_, any_of, or_
from ptoverify.spec.forms import Form, Pattern

_PLAN = Plan(UNROLL, LONGEST_LOOP, counters=False)


def never_retires(
    system: System, form: Form, invariants: Sequence[Function], budget: Budget
) -> bool:
    """Whether it is proved that none of its words is accepted where the invariants hold."""
    solver, step = Solver(), system.step

    def accepted(pattern: Pattern, encoder: Encoder) -> Term:
        state = encoder.state
        try:
            for invariant in invariants:
                state.discard_unless(holds_of_state(encoder, state_fact(invariant)), step.span)
        except NoRunsError:
            # An invariant is false throughout this case of its splits.
            return FALSE
        free = bitvectors.bitwise(
            "bvand", any_word(step, 0)[0], bitvectors.bits(system.width, ~pattern.mask)
        )
        word = bitvectors.bitwise("bvor", free, bitvectors.bits(system.width, pattern.match))
        arguments = [word, integer(form.length)][: len(step.signature.inputs)]
        if (result := run(encoder, step, arguments)) is not None:
            state.note(Role.REACH, _accepts(system, result), "end", step.span)
        ends = arrives(state.frame.events, lambda event: event.place.what == "end")
        gap = arrives(state.frame.events, having(Role.CUT, Role.DOUBT))
        return and_(state.hypothesis, or_(gap, ends))

    try:
        return all(
            solver.decide(goal, budget) is None
            for pattern in form.patterns
            for goal in each_case(_PLAN, partial(accepted, pattern), budget)
        )
    except (ExhaustedError, MemoryError, RecursionError):
        return False


def _accepts(system: System, result: Term) -> Term:
    type_ = system.step.signature.result
    if isinstance(type_, ir.Enumeration):
        labels = (n for n in range(len(type_.labels)) if not system.rejects(n))
        return any_of(equal(result, integer(label)) for label in labels)
    return result if type_ is ir.BOOLEAN else TRUE
