"""A loop's written annotation, run at the loop's head to show its invariant or to assume it."""

from __future__ import annotations

from ptoverify.asl import ir, types
from ptoverify.asl.source import Span
from ptoverify.encode.calls import Calls
from ptoverify.encode.events import Cause, Hidden, Role, Shown, shown_arguments
from ptoverify.encode.plan import Fact
from ptoverify.encode.state import Frame, Mode, State
from ptoverify.encode.values import UnsupportedError, Value
from ptoverify.smt.terms import TRUE, Term


class Annotations:
    """`ghosts` has the entry's own variables, as they are at its current statement."""

    def __init__(self, state: State, calls: Calls) -> None:
        self.state, self.calls = state, calls
        self.ghosts: dict[ir.Local, Value] = {}
        # The annotation whose body is being encoded.
        self.running: Annotation | None = None

    def of(self, node: ir.Loop) -> Annotation | None:
        state = self.state
        if state.mode is not Mode.PROGRAM or state.frame.function is None:
            return None
        fact = state.plan.loops.get((state.frame.function, node.number))
        return Annotation(self, node, fact) if fact else None

    def directive(self, node: ir.Directive, value: Term) -> None:
        """An `Invariant` or a `Decreases`."""
        if self.running is None or self.state.mode not in (Mode.SHOW, Mode.GIVEN):
            raise UnsupportedError(f"`{node.name}` outside a loop's annotation")
        if node.name == "Decreases":
            self.running.set_measure(value)
        elif self.state.mode is Mode.SHOW:
            what = f"the invariant may not hold {self.running.moment}"
            self.running.require(value, what, node.span)
        else:
            self.state.assume(value, node.span)


class Annotation:
    """One entry into an annotated loop."""

    def __init__(self, annotations: Annotations, node: ir.Loop, fact: Fact) -> None:
        self.annotations, self.state = annotations, annotations.state
        self.node, self.fact = node, fact
        (self.function,) = fact.statements
        # An induction is about one value of each ghost, so they are read once, here.
        self.ghosts = {v.name: (value, v.type) for v, value in annotations.ghosts.items()}
        self.moment = ""
        self.shown: tuple[Shown, ...] = ()
        self._measure: Term | None = None
        self._depth = len(self.state.frames)

    def about(self) -> Hidden:
        return Hidden(self.node.span, self.fact.function, self.fact, self.node, self.shown)

    def require(self, condition: Term, what: str, span: Span) -> None:
        self.state.require(condition, what, span, Role.DOUBT, Cause.INDUCTION, self.about())

    def show(self, index: Term | None, moment: str, shown: tuple[Shown, ...] = ()) -> Term | None:
        """Requires the invariant, and gives the measure."""
        self.moment, self.shown = moment, shown
        return self._run(Mode.SHOW, index)

    def assume(self, index: Term | None) -> Term | None:
        return self._run(Mode.GIVEN, index)

    def set_measure(self, value: Term) -> None:
        """Every run of the annotation must get here, in whichever helper it stands."""
        frames: list[Frame] = self.state.frames[self._depth :]
        always = self.state.flow.guard is TRUE and frames[-1].entered is frames[0].entered
        if not always or self._measure is not None:
            raise UnsupportedError("`Decreases` under a condition, or twice")
        self._measure = value

    def _run(self, mode: Mode, index: Term | None) -> Term | None:
        state, calls, function = self.state, self.annotations.calls, self.function
        formals = function.signature.inputs
        arguments = [self._argument(formal, index) for formal in formals]
        if not self.shown:
            self.shown = shown_arguments(function, arguments)
        for formal, value in zip(formals, arguments, strict=True):
            what = f"`{formal.name}` may not have the type that {function.name} gives it"
            self.require(state.has_type(value, formal.type), what, function.span)
        self._measure, self.annotations.running = None, self
        try:
            with state.in_mode(mode):
                outcome = calls.enter(function, arguments, function.span, state.flow.known)
                calls.apply(outcome, self.node.span, keep_state=True)
        finally:
            self.annotations.running = None
        return self._measure

    def _argument(self, formal: ir.Local, index: Term | None) -> Value:
        """The loop's variable of that name, or else the entry's."""
        variable = self.node.scope.get(formal.name)
        value, type_ = self.ghosts.get(formal.name, (None, ir.NOTHING))
        if isinstance(self.node, ir.For) and variable is self.node.variable:
            value, type_ = index, ir.INTEGER
        elif variable is not None:
            value, type_ = self.state.evaluate(variable), variable.type
        if not types.same_shape(type_, formal.type):
            raise UnsupportedError(
                f"{self.function.name}: neither the loop nor the proof has "
                f"a `{formal.name}` of its type"
            )
        return value
