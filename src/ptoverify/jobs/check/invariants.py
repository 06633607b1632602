"""State invariants: what `check` may assume of the state, and the state after reset."""

from __future__ import annotations

from collections.abc import Sequence

from ptoverify.asl.declarations import Function, Global
from ptoverify.asl.errors import AslError
from ptoverify.asl.program import Program
from ptoverify.execute.machine import Failure, Machine
from ptoverify.execute.values import Value
from ptoverify.spec.proofs import Invariant

State = dict[Global, Value]


def state_after_reset(
    program: Program, invariants: Sequence[Invariant], default: str | None
) -> State:
    """The initial state after each invariant's reset, or the `default`. All must hold in it."""
    machine = Machine()
    machine.output = lambda _: None
    resets: dict[Function, None] = {}
    for invariant in invariants:
        if name := invariant.header.reset or default:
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
