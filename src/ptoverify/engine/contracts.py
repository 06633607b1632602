"""A written contract as a fact: the shape that it must have to stand for a function's body."""

from __future__ import annotations

from collections.abc import Iterable

from ptoverify.asl import ir, traversal, types
from ptoverify.asl.declarations import Function, Global, resolve_all
from ptoverify.asl.errors import AslError, UndefinedError
from ptoverify.asl.graph import effects, with_callees
from ptoverify.encode.plan import Fact, Kind
from ptoverify.engine.harness import named
from ptoverify.spec.headers import ContractHeader
from ptoverify.spec.proofs import Proof


def contract_of(proof: Proof) -> Fact:
    """Raises AslError for a contract of the wrong shape; UndefinedError if it no longer fits."""
    header, statement = proof.header, proof.function
    assert isinstance(header, ContractHeader)
    resolve_all([statement])
    function = named(proof, header.function, statement.body.footprint.calls)
    resolve_all([function])
    if header.expect:
        raise AslError(proof.span, "a contract cannot be expected to fail")
    if header.partial:
        raise AslError(proof.span, "a contract cannot be partial")
    if function.signature.parameters or proof.book.is_lemma(function):
        message = "a proof, or a function with parameters in braces, cannot have a contract"
        raise AslError(proof.span, message)
    if effects(function).traits & {"throw", "directive", "restore"}:
        message = (
            f"`{function.name}` may throw or uses the proof language, so it can have no contract"
        )
        raise AslError(proof.span, message)
    ours, theirs = (f.signature.inputs for f in (statement, function))
    if len(ours) != len(theirs) or not all(
        types.same_shape(a.type, b.type) for a, b in zip(ours, theirs, strict=True)
    ):
        formals = ", ".join(f"{formal.name}: {types.describe(formal.type)}" for formal in theirs)
        message = f"a contract on `{function.name}` must take its arguments: ({formals})"
        raise UndefinedError(proof.span, function.name, message)
    _check_call(statement, function)
    _check_effects(statement, function)
    return Fact(Kind.CONTRACT, function, (statement,), header.id)


def by_function(contracts: Iterable[Fact]) -> dict[Function, Fact]:
    found: dict[Function, Fact] = {}
    for fact in contracts:
        if (other := found.setdefault(fact.function, fact)) is not fact:
            message = f"`{fact.function.name}` already has the contract {other.id}"
            raise AslError(fact.statements[0].span, message)
    return found


def _check_call(statement: Function, function: Function) -> None:
    """Every run that its assumptions let through must make the call, once."""
    body = statement.body
    roots = (root for inner in body.flat for root in traversal.operands(inner))
    calls = [
        node
        for node in traversal.expressions(roots)
        if isinstance(node, ir.Call) and node.function is function
    ]
    whole = [
        ir.unchecked(s.value) for s in body.statements if isinstance(s, ir.Assign | ir.Evaluate)
    ]
    if (
        len(calls) != 1
        or calls[0] not in whole
        or [*map(ir.unchecked, calls[0].arguments)] != statement.signature.inputs
    ):
        raise AslError(
            calls[-1].span if calls else statement.span,
            f"a contract calls `{function.name}` once, with its own arguments in order, "
            "as a statement or the whole value of a `let`, and under no condition",
        )
    for inner in body.flat:
        if isinstance(inner, ir.Return):
            raise AslError(inner.span, "a contract cannot return early")


def _check_effects(statement: Function, function: Function) -> None:
    own = statement.body.footprint
    others = {callee: None for callee in own.calls if callee is not function}
    total = with_callees(ir.Footprint(own.reads, own.writes, others, own.traits))
    writes = any(isinstance(variable, Global) for variable, _ in total.writes)
    if writes or total.traits & {"throw", "restore", "arbitrary"}:
        message = "apart from its one call, a contract has no write, throw or ARBITRARY"
        raise AslError(statement.span, f"{message}, and `{statement.name}` has")
