"""The function at which a counterexample's run begins."""

from __future__ import annotations

from ptoverify.asl.declarations import Function
from ptoverify.jobs.workspace import Workspace
from ptoverify.results import Counterexample, Location
from ptoverify.spec.proofs import Proof


def proofs_by_id(workspace: Workspace) -> dict[str, Proof]:
    catalogue = workspace.catalogue
    return {proof.id: proof for proof in (*catalogue.others, *catalogue.default)}


def offset_of(place: Location, function: Function) -> int | None:
    """Where a place stands in a function's file, if it is inside the function."""
    source, start, end = function.span
    if source.name != place.file or not function.span.line <= place.line <= source.line_of(end):
        return None
    offset = source.line_start(place.line) + place.column - 1
    return offset if start <= offset < end else None


class Entries:
    def __init__(self, workspace: Workspace) -> None:
        self.proofs = proofs_by_id(workspace)
        self._layers = workspace.catalogue.program.layers()

    def proof(self, id_: str, example: Counterexample) -> Proof | None:
        proof = self.proofs.get(id_)
        begins = example.stack[0].function if example.stack else None
        return proof if proof and proof.subprogram.name == begins else None

    def function(self, id_: str, example: Counterexample) -> Function | None:
        """A proof's harness, or the outermost caller of an alarm."""
        if proof := self.proof(id_, example):
            return proof.function
        for first in example.stack[:1]:
            overloads = (f for layer in self._layers for f in layer.functions(first.function))
            for function in overloads:
                at = offset_of(first, function)
                # The two halves of an accessor share one text.
                if at is not None and any(
                    s.span.start <= at < s.span.end for s in function.body.statements
                ):
                    return function
        return None
