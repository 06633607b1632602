"""Candidate invariants as functions: from a small machine's types, and from proofs' assumptions."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import takewhile

from ptoverify.asl import ir, traversal
from ptoverify.asl.declarations import Function, resolve_all
from ptoverify.asl.errors import AslError
from ptoverify.asl.graph import effects, with_callees
from ptoverify.asl.outline import outline
from ptoverify.asl.program import Program
from ptoverify.asl.source import Source
from ptoverify.engine.reach.candidates import guesses
from ptoverify.engine.reach.induction import is_small
from ptoverify.engine.reach.searching import sampled_states
from ptoverify.engine.reach.system import System
from ptoverify.jobs.workspace import Workspace


def candidate_texts(workspace: Workspace, system: System) -> list[str]:
    if not is_small(system):
        return []
    assumed = []
    for proof in workspace.catalogue.book.proofs.values():
        try:
            assumed += [_condition(statement) for statement in state_assumptions(proof.function)]
        except AslError:
            continue
    samples = sampled_states(system, workspace.settings.seed)
    return list(dict.fromkeys([*assumed, *guesses(system, samples)]))


def candidate_functions(workspace: Workspace, texts: Sequence[str]) -> dict[Function, str]:
    """A text that is no question about the state alone, in the proofs' layer, is left out."""
    found = {}
    for text in texts:
        source = Source("<candidate>", f"func Candidate() => boolean begin return {text}\n; end;")
        try:
            layer = Program(
                [outline(source)], workspace.catalogue.program, workspace.subject.evaluate
            )
            functions = layer.functions("Candidate")
            resolve_all(functions)
        except AslError:
            continue
        if not effects(functions[0]).writes and not effects(functions[0]).traits:
            found[functions[0]] = text
    return found


def state_assumptions(proof: Function) -> Iterator[ir.Directive]:
    """Its assumptions about nothing but the state in which it begins."""

    def changes_nothing(statement: ir.Stmt) -> bool:
        total = with_callees(traversal.footprint(traversal.statements([statement])))
        changed = (variable for variable, _ in total.writes if not isinstance(variable, ir.Local))
        return not any(changed) and "restore" not in total.traits

    for statement in takewhile(changes_nothing, proof.body.statements):
        if isinstance(statement, ir.Directive) and statement.name == "Assume":
            nodes = traversal.expressions([statement.value])
            if not any(isinstance(node, ir.Local) and node.name for node in nodes):
                yield statement


def _condition(assumption: ir.Directive) -> str:
    return assumption.span.text.removeprefix("Assume").strip().removesuffix(";")
