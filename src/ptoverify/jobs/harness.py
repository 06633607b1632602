"""A proof, resolved against its subject: what it reaches, leans on and must cover."""

from __future__ import annotations

from dataclasses import dataclass

from ptoverify.asl import ir, types
from ptoverify.asl.declarations import Declaration, Function, reach
from ptoverify.asl.effects import effects, is_constant
from ptoverify.asl.errors import AslError, UndefinedError
from ptoverify.asl.source import Span
from ptoverify.encode.flow import Plan
from ptoverify.spec.headers import AxiomHeader, LoopHeader, ProofHeader
from ptoverify.spec.proofs import Proof

# A loop with constant bounds is unrolled up to this many iterations before a summary is tried.
_LONGEST_LOOP = 4096


@dataclass
class Harness:
    proof: Proof
    plan: Plan
    declarations: list[Declaration]
    lemmas: list[Proof]
    # The text of each assumption and axiom.
    assumptions: list[str]
    # The assertions and covers that some run must reach.
    targets: list[Span]

    @property
    def function(self) -> Function:
        return self.proof.function

    @property
    def has_hints(self) -> bool:
        return bool(self.plan.invariants or self.plan.abstract)


def prepare(proof: Proof) -> Harness:
    """Raises UndefinedError where the subject lacks something that the proof needs."""
    book, function = proof.book, proof.function
    invariants = dict(_annotation(proof, name) for name in proof.header.invariants)
    if len(invariants) < len(proof.header.invariants):
        raise AslError(proof.span, "two invariants are about one loop")
    abstract = dict(
        _abstraction(proof, name, lemmas) for name, lemmas in proof.header.abstract.items()
    )
    properties = [lemma for lemmas in abstract.values() for lemma in lemmas]
    declarations = reach([function, *invariants.values(), *properties])
    # The proof's own code ends where a lemma begins.
    own, used = [function, *invariants.values()], dict.fromkeys(properties)
    for caller in own:
        for callee in caller.body.footprint.calls:
            if _is_lemma(proof, callee):
                used[callee] = None
            elif callee.program.proofs and callee not in own:
                own.append(callee)
    for hint in (*used, *invariants.values()):
        _check_hint(hint)
    lemmas = frozenset(d for d in declarations if isinstance(d, Function) and _is_lemma(proof, d))
    directives = [
        s for f in own for s in ir.statements(f.body.statements) if isinstance(s, ir.Directive)
    ]
    axioms = (book.headed[lemma.subprogram].header for lemma in used)
    assumptions = [
        *(
            s.span.text.removeprefix("Assume").removesuffix(";").strip()[1:-1].strip()
            for s in directives
            if s.name == "Assume"
        ),
        *(
            f"axiom {axiom.id}: {axiom.summary}"
            for axiom in axioms
            if isinstance(axiom, AxiomHeader)
        ),
    ]
    assertions = [
        statement.span
        for statement in ir.statements(function.body.statements)
        if isinstance(statement, ir.Unchanged)
        or (isinstance(statement, ir.Check) and statement.kind == "assert")
    ]
    return Harness(
        proof,
        Plan(
            summarise_above=_LONGEST_LOOP, lemmas=lemmas, invariants=invariants, abstract=abstract
        ),
        declarations,
        [book.proofs[lemma.subprogram] for lemma in used if lemma.subprogram in book.proofs],
        assumptions,
        [*(assertions or [function.span]), *(s.span for s in directives if s.name == "Cover")],
    )


def _is_lemma(proof: Proof, function: Function) -> bool:
    headed = proof.book.headed.get(function.subprogram)
    return headed is not None and isinstance(headed.header, ProofHeader | AxiomHeader)


def _check_hint(function: Function) -> None:
    total = effects(function)
    if (
        total.writes
        or total.traits & {"throw", "restore", "arbitrary"}
        or function.signature.result is not ir.NOTHING
    ):
        message = "a lemma or annotation must be a procedure with no write, throw or ARBITRARY"
        raise AslError(function.span, f"{message}, and `{function.name}` is not")


def _named(proof: Proof, name: str) -> Function:
    for layer in proof.book.program.layers():
        found = layer.functions(name)
        found = [f for f in found if f.span.source is proof.span.source] or found
        if len(found) > 1:
            raise AslError(proof.span, f"`{name}` is overloaded, so a header cannot name it")
        if found:
            return found[0]
    raise UndefinedError(proof.span, name, f"there is no function `{name}`")


def _annotation(proof: Proof, name: str) -> tuple[tuple[Function, int], Function]:
    annotation = _named(proof, name)
    headed = proof.book.headed.get(annotation.subprogram)
    if headed is None or not isinstance(header := headed.header, LoopHeader):
        raise AslError(proof.span, f"`{name}` has no PTO-LOOP header")
    owner = _named(proof, header.function)
    if header.loop > sum(isinstance(s, ir.Loop) for s in ir.statements(owner.body.statements)):
        raise UndefinedError(headed.span, owner.name, f"`{owner.name}` has no loop {header.loop}")
    return (owner, header.loop), annotation


def _abstraction(
    proof: Proof, name: str, names: list[str]
) -> tuple[Function, tuple[Function, ...]]:
    function, lemmas = _named(proof, name), tuple(_named(proof, lemma) for lemma in names)
    formals = [formal.type for formal in function.signature.inputs]
    if (
        not formals
        or function.signature.parameters
        or not is_constant(ir.Footprint(calls={function: None}))
    ):
        raise AslError(
            proof.span,
            f"`{name}` cannot be abstract: its result must depend on its arguments alone",
        )
    for lemma in lemmas:
        given = [formal.type for formal in lemma.signature.inputs]
        repeated = formals * (len(given) // len(formals))
        if not _is_lemma(proof, lemma):
            raise AslError(proof.span, f"`{lemma.name}` is neither a proof nor an axiom")
        if (
            not given
            or len(given) != len(repeated)
            or not all(map(types.same_shape, given, repeated))
        ):
            message = (
                f"`{lemma.name}` must take the arguments of `{name}`, once or several times over"
            )
            raise UndefinedError(proof.span, name, message)
    return function, lemmas
