"""Runs to try before any solving: those that already showed something in a callee."""

from __future__ import annotations

from ptoverify.asl import ir, traversal
from ptoverify.asl.declarations import Function
from ptoverify.execute import notation
from ptoverify.results import Witness


def lifted(caller: Function, callee: Function, run: Witness) -> Witness:
    """The callee's run from the same state, with the parameters that the caller passes on."""
    roots = (root for statement in caller.body.flat for root in traversal.operands(statement))
    calls = (node for node in traversal.expressions(roots) if isinstance(node, ir.Call))
    call = next((call for call in calls if call.function is callee), None)
    names = {}
    for formal, argument in zip(
        callee.signature.inputs, call.arguments if call else (), strict=False
    ):
        passed = ir.unchecked(argument)
        if isinstance(passed, ir.Local) and passed in caller.signature.inputs:
            names[formal.name] = passed.name
    inputs = {
        names[root] + path.removeprefix(root): text
        for path, text in run.inputs.items()
        if (root := notation.root(path)) in names
    }
    return Witness(inputs=inputs, state=run.state, arbitrary=run.arbitrary)
