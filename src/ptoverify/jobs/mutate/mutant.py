"""A mutant: the specification with one edit, and the proofs read again over it."""

from __future__ import annotations

from collections.abc import Collection, Sequence

from ptoverify.asl.declarations import Declaration, Function, Layer, reach
from ptoverify.asl.graph import effects
from ptoverify.asl.program import Program
from ptoverify.engine.harness import Harness
from ptoverify.jobs.mutate.edits import Edit
from ptoverify.spec.generated import DECODER
from ptoverify.spec.proofs import Proof, ProofBook, read_book
from ptoverify.spec.subject import Subject


def specified(declaration: Declaration, subject: Subject, book: ProofBook) -> bool:
    """Whether it is a function under proof. Without a spec, those stand among the proofs."""
    if not isinstance(declaration, Function) or declaration.in_library:
        return False
    if not declaration.program.proofs:
        return True
    return (
        subject.kind == "none"
        and declaration.subprogram not in book.headed
        and not effects(declaration).traits & {"directive", "snapshot", "restore"}
    )


def reached(harness: Harness, subject: Subject, opened: Collection[str]) -> list[Function]:
    """The specification's functions that a proof reaches. `opened` has the labels of its bodies.

    The proof of one form calls the whole specification, so only what it opened counts for it.
    """
    return labelled(subject, opened) if harness.proof.family else named(harness, subject)


def named(harness: Harness, subject: Subject) -> list[Function]:
    functions = (d for d in harness.declarations if isinstance(d, Function))
    return [function for function in functions if specified(function, subject, harness.proof.book)]


def labelled(subject: Subject, labels: Collection[str]) -> list[Function]:
    names = dict.fromkeys(label.partition(" ")[0] for label in sorted(labels))
    overloads = (function for name in names for function in subject.program.functions(name))
    return [function for function in overloads if function.label in labels]


def editable(function: Function) -> bool:
    return function.span.source.name != DECODER


class Mutant:
    """`harnesses` are the unedited proofs that reach the edit. AslError if it is no program."""

    def __init__(self, subject: Subject, edit: Edit, harnesses: Sequence[Harness]) -> None:
        self.edit = edit
        old, new = edit.span.source, edit.applied()
        self._subject = subject if edit.function.program.proofs else subject.edited(new)
        needed = {d.span.source for d in reach(root for h in harnesses for root in h.roots)}
        self._programs: dict[Layer, Program] = {subject.program: self._subject.program}
        self._proofs: dict[tuple[ProofBook, str], Proof] = {}
        books: dict[ProofBook | None, ProofBook] = {}
        own = [harness.proof.book for harness in harnesses]
        for book in dict.fromkeys([*filter(None, (book.library for book in own)), *own]):
            sources = [
                new if source is old else source
                for source in (file.source for file in book.program.outlines)
                if source in needed or subject.kind == "none"
            ]
            again = books[book] = read_book(self._subject, sources, books.get(book.library))
            again.is_library = book.is_library
            again.program.clauses = book.program.clauses
            self._programs[book.program] = again.program
            self._proofs |= {(book, proof.id): proof for proof in again.proofs.values()}
        self.function(edit.function).resolve()

    def function(self, original: Function) -> Function:
        position = original.program.functions(original.name).index(original)
        return self._programs[original.program].functions(original.name)[position]

    def proof(self, original: Proof) -> Proof:
        return self._proofs[original.book, original.id]
