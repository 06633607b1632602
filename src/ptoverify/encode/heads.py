"""A loop's head after any number of iterations, and the invariants that hold there."""

from __future__ import annotations

from ptoverify.asl import ir
from ptoverify.asl.declarations import Global
from ptoverify.asl.graph import with_callees
from ptoverify.asl.traversal import carried
from ptoverify.encode.annotations import Annotation
from ptoverify.encode.counters import growth
from ptoverify.encode.events import INFERRED, Cause, Hidden, Role, Shown
from ptoverify.encode.state import Flow, NoRunsError, State
from ptoverify.smt import terms
from ptoverify.smt.arithmetic import ZERO, add, between, multiply, subtract
from ptoverify.smt.terms import TRUE, Term, not_


class Head:
    """The state's runs, in which `written` have lost the values that they had on `entry`.

    The counters' growth is a candidate, and so is `frame` if one is given. `show_again` proves
    them of the arbitrary iteration, along with the written invariant.
    """

    def __init__(
        self,
        state: State,
        node: ir.Loop,
        annotation: Annotation | None,
        entry: Flow,
        written: list[ir.Local | Global],
        unknowns: tuple[object, ...],
        frame: ir.Footprint | None = None,
    ) -> None:
        self.state, self.node, self.annotation = state, node, annotation
        self.entry, self.flow, self.written, self.frame = entry, state.flow, written, frame
        shown = self._shown("before", entry) + self._shown("after", state.flow)
        fact = annotation.fact if annotation else None
        self.about = Hidden(node.span, state.frame.function, fact, node, shown, unknowns)
        state.hide(self.about)
        self.growth: dict[ir.Local, Term] = {}
        if state.plan.counters and isinstance(node, ir.For):
            for variable in written:
                if isinstance(variable, ir.Local) and isinstance(variable.type, ir.Integer):
                    if step := growth(node.body, variable, entry.locals):
                        self.growth[variable] = step

    @property
    def has_invariants(self) -> bool:
        return bool(self.annotation or self.growth)

    def _shown(self, moment: str, flow: Flow) -> tuple[Shown, ...]:
        state = self.state
        return tuple(Shown(v.name, moment, state.value_of(v, flow), v.type) for v in self.written)

    def assume(self, count: Term, index: Term | None) -> Term | None:
        """Takes the invariants as given after `count` iterations. Gives the measure."""
        for variable, step in self.growth.items():
            start = self.entry.locals[variable]
            most = add(start, multiply(count, step))
            self.state.assume(between(start, self.flow.locals[variable], most), self.node.span)
        return self.annotation.assume(index) if self.annotation else None

    def show_again(self, index: Term | None, following: Term | None) -> Term | None:
        """Requires the invariants after an iteration. Gives the measure."""
        state, span = self.state, self.node.span
        candidates = []
        if self.frame:
            candidates.append(not_(state.changed_outside(self.flow, self.frame, span)))
        for variable, step in self.growth.items():
            grown = subtract(state.flow.locals[variable], self.flow.locals[variable])
            candidates.append(between(ZERO, grown, step))
        state.require(
            terms.all_of(candidates), INFERRED, span, Role.DOUBT, Cause.INFERENCE, self.about
        )
        if not self.annotation:
            return None
        shown = self._shown("before", self.flow) + self._shown("after", state.flow)
        if isinstance(self.node, ir.For):
            shown = (Shown(self.node.variable.name, "before", index, ir.INTEGER), *shown)
        return self.annotation.show(following, "after an iteration", shown)

    def end_iteration(self) -> None:
        """By induction, the runs that go on from here are among those at the head."""
        self.state.note(Role.EXCLUDE, TRUE, "", self.node.span)
        raise NoRunsError


def havoc_head(state: State, node: ir.Loop, annotation: Annotation | None) -> Head:
    """A head at which all that the loop's text assigns has any value."""
    entry, frame, first = state.flow, with_callees(carried(node)), len(state.unknowns)
    written = state.havoc(frame, node.span)
    return Head(state, node, annotation, entry, written, tuple(state.unknowns[first:]), frame)
