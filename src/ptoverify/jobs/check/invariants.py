"""State invariants: what `check` may assume of the state, and the state after reset."""

from __future__ import annotations

from collections.abc import Sequence

from ptoverify.asl import ir
from ptoverify.asl.declarations import Function, Global, reach
from ptoverify.asl.errors import AslError, UndefinedError
from ptoverify.asl.graph import effects
from ptoverify.asl.program import Program
from ptoverify.execute.machine import Failure, Machine
from ptoverify.execute.values import Value
from ptoverify.spec.files import bundled
from ptoverify.spec.proofs import Invariant

State = dict[Global, Value]


def applicable(invariants: Sequence[Invariant]) -> list[Invariant]:
    """Leaves out a bundled invariant that this revision has no names for."""
    kept = []
    for invariant in invariants:
        function = invariant.function
        try:
            reach([function])
        except UndefinedError:
            if function.span.source.path and function.span.source.path.is_relative_to(
                bundled("proofs")
            ):
                continue
            raise
        total, signature = effects(function), function.signature
        if signature.inputs or signature.result is not ir.BOOLEAN or total.writes or total.traits:
            raise AslError(
                function.span, "an invariant takes nothing, changes nothing and returns a boolean"
            )
        kept.append(invariant)
    return kept


def state_after_reset(program: Program, invariants: Sequence[Invariant]) -> State:
    """The initial state after each reset that an invariant names. All must hold in it."""
    machine = Machine()
    machine.output = lambda _: None
    resets: dict[Function, None] = {}
    for invariant in invariants:
        if name := invariant.header.reset:
            found = [
                f for layer in invariant.function.program.layers() for f in layer.functions(name)
            ]
            if len(found) != 1 or found[0].signature.inputs:
                raise AslError(
                    invariant.function.span, f"there is no one procedure `{name}()` to reset with"
                )
            resets[found[0]] = None
    try:
        machine.start(program)
        for reset in resets:
            machine.call(reset)
        for invariant in invariants:
            if not machine.call(invariant.function):
                raise AslError(
                    invariant.function.span,
                    f"the invariant {invariant.header.id} is false after reset",
                )
    except Failure as failure:
        raise AslError(
            failure.stack[-1].span, f"the reset or an invariant fails: {failure.message}"
        ) from None
    written = {v: machine.get(v) for v in program.globals() if v.mutable and v.node.value}
    return written | machine.state()
