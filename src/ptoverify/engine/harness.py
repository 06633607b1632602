"""A proof, resolved against its subject: what it leans on, and what it must cover."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cached_property

from ptoverify.asl import ir, types
from ptoverify.asl.declarations import Declaration, Function, reach, resolve_all
from ptoverify.asl.errors import AslError, UndefinedError
from ptoverify.asl.graph import effects, is_constant
from ptoverify.asl.source import Span
from ptoverify.encode.plan import Fact, Kind, Plan
from ptoverify.engine.runs import Runner
from ptoverify.execute.machine import Machine
from ptoverify.spec.headers import AxiomHeader, LoopHeader
from ptoverify.spec.proofs import Proof

# A loop that may run more often than the first number, or must run more often than the second, is
# summarised before it is unrolled.
UNROLL, LONGEST_LOOP = 64, 4096


@dataclass
class Harness:
    proof: Proof
    loops: dict[tuple[Function, int], Fact]
    abstract: dict[Function, Fact]
    hidden: dict[Function, Fact]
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
        return bool(self.loops or self.abstract or self.hidden)

    @property
    def roots(self) -> list[Function]:
        """The proof's function, and those that its header names."""
        hints = (*self.loops.values(), *self.abstract.values())
        return [self.function, *(statement for fact in hints for statement in fact.statements)]

    @cached_property
    def declarations(self) -> list[Declaration]:
        return reach(self.roots)

    def plan(self, contracts: Mapping[Function, Fact] = {}, hinted: bool = True) -> Plan:
        """Its lemmas always stand in for their bodies; so do the `contracts`, which are proved."""
        book = self.proof.book
        abstract, hidden = (self.abstract, self.hidden) if hinted else ({}, {})

        def in_place_of(function: Function) -> Fact | None:
            if book.is_lemma(function):
                return Fact(Kind.LEMMA, function, (function,))
            return abstract.get(function) or contracts.get(function) or hidden.get(function)

        loops = self.loops if hinted else {}
        # A proof with annotations was written for the plain summary, whose goals are smaller.
        return Plan(
            UNROLL,
            LONGEST_LOOP,
            traces=not loops,
            likely_steps=not loops,
            in_place_of=in_place_of,
            loops=loops,
        )

    def runner(self, machine: Machine | None = None) -> Runner:
        return Runner(self.function, self.proof.book.is_lemma, machine, self.proof.answers_for)


def prepare(proof: Proof) -> Harness:
    """Raises UndefinedError where the subject lacks something that the proof needs."""
    book, function, header = proof.book, proof.function, proof.header
    annotations = [_annotation(proof, name) for name in header.invariants]
    loops = {(fact.function, fact.loop): fact for fact in annotations}
    if len(loops) < len(annotations):
        raise AslError(proof.span, "two invariants are about one loop")
    abstractions = [_abstraction(proof, name, lemmas) for name, lemmas in header.abstract.items()]
    properties, hints = _statements(abstractions), _statements(annotations)
    resolve_all([function, *hints, *properties])
    # The proof's own code ends where a lemma begins.
    own, used = [function, *hints], dict.fromkeys(properties)
    seen = set(own)
    for caller in own:
        for callee in caller.body.footprint.calls:
            if book.is_lemma(callee):
                used[callee] = None
            elif callee.program.proofs and callee not in seen:
                seen.add(callee)
                own.append(callee)
    for hint in (*used, *hints):
        _check_hint(hint)
    lemmas = [*filter(None, map(book.proof_of, used))]
    if partial := next((lemma for lemma in lemmas if lemma.header.partial), None):
        raise AslError(proof.span, f"{partial.id} is partial, so it cannot be a lemma")
    directives = [s for f in own for s in f.body.flat if isinstance(s, ir.Directive)]
    axioms = (book.headed[lemma.subprogram].header for lemma in used)
    assumptions = [
        *(_assumed(statement) for statement in directives if statement.name == "Assume"),
        *(f"axiom {a.id}: {a.summary}" for a in axioms if isinstance(a, AxiomHeader)),
    ]
    assertions = [
        statement.span
        for statement in function.body.flat
        if isinstance(statement, ir.Unchanged)
        or (isinstance(statement, ir.Check) and statement.kind == "assert")
    ]
    # A partial proof's run may yet be left out while an assertion is evaluated.
    if header.partial or not assertions:
        assertions.append(function.span)
    return Harness(
        proof,
        loops,
        {fact.function: fact for fact in abstractions},
        _hidden(proof),
        lemmas,
        assumptions,
        [*assertions, *(s.span for s in directives if s.name == "Cover")],
    )


def _statements(facts: Iterable[Fact]) -> list[Function]:
    return [statement for fact in facts for statement in fact.statements]


def _assumed(statement: ir.Directive) -> str:
    return statement.span.text.removeprefix("Assume").removesuffix(";").strip()[1:-1].strip()


def _check_hint(function: Function) -> None:
    total = effects(function)
    if (
        total.writes
        or total.traits & {"throw", "restore", "arbitrary"}
        or function.signature.result is not ir.NOTHING
    ):
        message = "a lemma or annotation must be a procedure with no write, throw or ARBITRARY"
        raise AslError(function.span, f"{message}, and `{function.name}` is not")


def named(proof: Proof, name: str, preferred: Collection[Function] = ()) -> Function:
    """Of several overloads, the one that is `preferred`."""
    for layer in proof.book.program.layers():
        found = layer.functions(name)
        found = [f for f in found if f in preferred] or found
        found = [f for f in found if f.span.source is proof.span.source] or found
        if len(found) > 1:
            raise AslError(proof.span, f"`{name}` is overloaded, so a header cannot name it")
        if found:
            return found[0]
    raise UndefinedError(proof.span, name, f"there is no function `{name}`")


def _annotation(proof: Proof, name: str) -> Fact:
    annotation = named(proof, name)
    headed = proof.book.headed.get(annotation.subprogram)
    if headed is None or not isinstance(header := headed.header, LoopHeader):
        raise AslError(proof.span, f"`{name}` has no PTO-LOOP header")
    owner = named(proof, header.function)
    if header.loop > sum(isinstance(s, ir.Loop) for s in owner.body.flat):
        raise UndefinedError(headed.span, owner.name, f"`{owner.name}` has no loop {header.loop}")
    return Fact(Kind.LOOP, owner, (annotation,), loop=header.loop)


def _hidden(proof: Proof) -> dict[Function, Fact]:
    """The spec's functions that a partial proof knows only by their frames."""
    if proof.header.hidden and not proof.header.partial:
        raise AslError(proof.span, "only a partial proof can have `hidden` functions")
    found: dict[Function, Fact] = {}
    reached = reach([proof.function]) if proof.header.hidden else []
    functions = [f for f in reached if isinstance(f, Function) and not f.program.proofs]
    for pattern in proof.header.hidden:
        matches = [f for f in functions if fnmatchcase(f.name, pattern) and not f.in_library]
        if not matches:
            raise UndefinedError(proof.span, pattern, f"it calls no function `{pattern}` to hide")
        for function in matches:
            if "throw" in effects(function).traits:
                raise AslError(proof.span, f"`{function.name}` may throw, so it cannot be hidden")
            found[function] = Fact(Kind.SUMMARY, function, may_fail=True)
    return found


def _abstraction(proof: Proof, name: str, names: list[str]) -> Fact:
    function, lemmas = named(proof, name), tuple(named(proof, lemma) for lemma in names)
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
        if not proof.book.is_lemma(lemma):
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
    return Fact(Kind.ABSTRACTION, function, lemmas)
