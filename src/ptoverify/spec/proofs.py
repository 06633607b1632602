"""Finding the proofs for a subject, and choosing among them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from functools import cached_property
from pathlib import Path

from ptoverify.asl import syntax
from ptoverify.asl.declarations import Function
from ptoverify.asl.errors import AslError, InputError
from ptoverify.asl.outline import Subprogram, outline
from ptoverify.asl.program import Program
from ptoverify.asl.resolve_statements import PROOF_WORDS
from ptoverify.asl.source import Source, Span
from ptoverify.spec.catalogue import catalogue_source
from ptoverify.spec.families import Members, members_of
from ptoverify.spec.files import asl_files, bundled
from ptoverify.spec.forms import Form
from ptoverify.spec.headers import (
    AxiomHeader,
    ContractHeader,
    Headed,
    InvariantHeader,
    LoopHeader,
    ProofHeader,
    read_headers,
)
from ptoverify.spec.subject import Subject, nearest, parse_fully
from ptoverify.spec.suites import copy_among, suite_sources

# The bundled suites that are about upstream. `pto` has no bundled model.
CHECKOUT_SUITES = ("cube", "pto")
# The helpers and contracts that every proof about upstream can use.
LIBRARY = "proofs/pto/library/"


@dataclass(eq=False)
class Proof:
    header: ProofHeader
    span: Span
    subprogram: Subprogram
    folder: str
    book: ProofBook

    @property
    def id(self) -> str:
        return self.header.id

    @property
    def function(self) -> Function:
        return self.book.function(self.subprogram)

    @property
    def family(self) -> Members | None:
        return self.span.source if isinstance(self.span.source, Members) else None

    @property
    def written(self) -> Subprogram:
        """The function that its author wrote, which for a member of a family is the family's."""
        return self.family.head.subprogram if self.family else self.subprogram

    @property
    def is_skipped(self) -> bool:
        when, unless, clauses = self.header.when, self.header.unless, self.book.program.clauses
        return (when is not None and when not in clauses) or unless in clauses

    def answers_for(self, span: Span) -> bool:
        """Whether a failure there refutes it. A partial proof leaves out the spec's own."""
        return not self.header.partial or span.source in self.book.sources

    def in_suite(self, name: str) -> bool:
        if self.family and name == self.family.id:
            return True
        return name in (self.folder, self.id.partition(".")[0])


@dataclass(eq=False)
class Invariant:
    header: InvariantHeader
    function: Function
    folder: str


@dataclass(eq=False)
class ProofBook:
    """Proof files that see one another: the user's, the library's, or the other bundled ones.

    `headed` has the library's functions too.
    """

    program: Program
    library: ProofBook | None = None
    headed: dict[Subprogram, Headed] = field(default_factory=dict)
    proofs: dict[Subprogram, Proof] = field(default_factory=dict)
    invariants: list[Invariant] = field(default_factory=list)
    is_library: bool = False

    def is_lemma(self, function: Function) -> bool:
        headed = self.headed.get(function.subprogram)
        return headed is not None and isinstance(headed.header, ProofHeader | AxiomHeader)

    @cached_property
    def sources(self) -> set[Source]:
        """Its proof files, and the library's."""
        layers = (layer for layer in self.program.layers() if layer.proofs)
        return {file.source for layer in layers for file in layer.outlines}

    @cached_property
    def contracts(self) -> list[Proof]:
        return [proof for proof in self.proofs.values() if isinstance(proof.header, ContractHeader)]

    def proof_of(self, function: Function) -> Proof | None:
        own = self.proofs.get(function.subprogram)
        return own or (self.library.proof_of(function) if self.library else None)

    def function(self, subprogram: Subprogram) -> Function:
        overloads = self.program.functions(subprogram.name)
        return next(function for function in overloads if function.subprogram is subprogram)


def read_book(
    subject: Subject, sources: Sequence[Source], library: ProofBook | None = None
) -> ProofBook:
    book = ProofBook(subject.layer(sources, True, library.program if library else None), library)
    if library:
        book.headed |= library.headed
    ids: dict[str, Span] = {}
    families = {source.id for source in sources if isinstance(source, Members)}
    for file in book.program.outlines:
        for headed in read_headers(file):
            header, span, subprogram = headed
            _refuse_unsuitable(book.program, headed)
            if not isinstance(header, LoopHeader):
                _claim_id(ids, header.id, span)
                if _is_family(headed) and header.id in families:
                    continue
            book.headed[subprogram] = headed
            home = _home(file.source)
            folder = (home.path or Path(home.name)).absolute().parent.name
            if isinstance(header, ProofHeader):
                book.proofs[subprogram] = Proof(header, span, subprogram, folder, book)
            elif isinstance(header, InvariantHeader):
                book.invariants.append(Invariant(header, book.function(subprogram), folder))
    return book


def _refuse_unsuitable(program: Program, headed: Headed) -> None:
    """Not every function can have a header."""
    _, span, subprogram = headed
    signature = subprogram.signatures[0]
    if signature.role != "func" or signature.parameters:
        raise AslError(span, "a header needs a function without parameters in braces")
    if "impdef" in signature.qualifiers:
        overloads = program.functions(subprogram.name)
        if all(function.subprogram is not subprogram for function in overloads):
            message = "this `impdef` is replaced: put the header over its implementation"
            raise AslError(span, message)


def _claim_id(places: dict[str, Span], id_: str, span: Span) -> None:
    if places.setdefault(id_, span) != span:
        raise AslError(span, f"the id `{id_}` is already used at {places[id_]}")


def _is_family(headed: Headed) -> bool:
    return isinstance(headed.header, ProofHeader) and headed.header.forms is not None


def _home(source: Source) -> Source:
    return source.head.span.source if isinstance(source, Members) else source


def _with_members(subject: Subject, forms: Sequence[Form], sources: list[Source]) -> list[Source]:
    files = (outline(source) for source in sources if '"forms"' in source.text)
    families = (headed for file in files for headed in read_headers(file) if _is_family(headed))
    return [*sources, *members_of(families, forms, subject.clauses.by_id.values())]


def _readable_forms(subject: Subject) -> list[Form]:
    """A fault in a record stops the families, which report it, and no other proof."""
    try:
        return subject.forms
    except AslError:
        return []


def _refuse_redefinitions(program: Program, spec: Program) -> None:
    names = [(p.name, p.span) for file in program.outlines for p in file.subprograms]
    for declaration in program.data:
        type_ = declaration.node.type
        labels = type_.labels if isinstance(type_, syntax.EnumerationType) else []
        names += [(name, declaration.span) for name in (declaration.name, *labels)]
    for name, span in names:
        if spec.declares(name):
            raise AslError(
                span, f"a proof file may not redefine, overload or implement the spec's `{name}`"
            )
        if name in PROOF_WORDS:
            raise AslError(span, f"`{name}` belongs to the proof language, and cannot be declared")


def _refuse_proofs_in(subject: Subject) -> None:
    for file in subject.outlines:
        for header, span, _ in read_headers(file):
            if isinstance(header, ProofHeader):
                raise AslError(span, "this proof is part of the spec: pass its file with --proofs")


@dataclass
class Catalogue:
    """`default` is what `all` means. `others` are the bundled proofs that run only when named."""

    default: list[Proof]
    others: list[Proof]
    # The user's files, over the subject.
    book: ProofBook
    # The state invariants that apply to the subject.
    invariants: list[Invariant] = field(default_factory=list)
    # Those of `proofs/pto/state`, which are never assumed.
    inductive: list[Invariant] = field(default_factory=list)

    @property
    def program(self) -> Program:
        return self.book.program

    def select(self, selectors: Sequence[str]) -> list[Proof]:
        chosen: dict[Proof, None] = {}
        for selector in selectors:
            if not (found := self._matching(selector)):
                raise InputError(self._no_match(selector))
            chosen |= dict.fromkeys(found)
        places: dict[str, Span] = {}
        for proof in chosen:
            _claim_id(places, proof.id, proof.span)
        return list(chosen)

    def _matching(self, selector: str) -> list[Proof]:
        def matches(proof: Proof) -> bool:
            names = (proof.id, *proof.header.requirements)
            return proof.in_suite(selector) or any(fnmatchcase(name, selector) for name in names)

        if selector == "all":
            return self.default
        return [*filter(matches, self.default)] or [*filter(matches, self.others)]

    def _no_match(self, selector: str) -> str:
        if selector == "all":
            return "there are no proofs for this subject: give some with --proofs, or name a suite"
        proofs = (*self.default, *self.others)
        names = [name for p in proofs for name in (p.id, p.folder, *p.header.requirements)]
        return f"no suite, proof or clause matches `{selector}`{nearest(selector, ['all', *names])}"


def load_proofs(subject: Subject, paths: Sequence[Path] = ()) -> Catalogue:
    copy = copy_among(paths)
    files = {file.resolve(): file for path in paths if path != copy for file in _proof_files(path)}
    sources = [Source.read(file) for file in files.values()]
    shipped = [] if subject.kind == "none" else suite_sources(copy)
    forms = _readable_forms(subject)
    catalogued = [catalogue_source(forms)]
    library = read_book(subject, [*catalogued, *(s for s in shipped if s.name.startswith(LIBRARY))])
    library.is_library = True
    helpers = library if subject.kind == "checkout" else read_book(subject, catalogued)
    own = read_book(subject, _with_members(subject, forms, sources), helpers)
    parse_fully(own.program.outlines)
    _refuse_redefinitions(own.program, subject.program)
    subject.check_config(own.program)
    if subject.kind == "files":
        _refuse_proofs_in(subject)
    catalogue = Catalogue(list(own.proofs.values()), [], own, list(own.invariants))
    if subject.kind == "none":
        return catalogue
    given = {source.text for source in sources}
    others = [source for source in shipped if not source.name.startswith(LIBRARY)]
    book = read_book(subject, _with_members(subject, forms, others), library)
    wanted = [_suite_of(source) for source in shipped] if copy else _default_suites(subject)
    ids = {proof.id for proof in own.proofs.values()}
    for proof in (*book.proofs.values(), *library.proofs.values()):
        home = _home(proof.span.source)
        proof.folder = _suite_of(home)
        # A user's proof keeps an id that a later release gave to a bundled one.
        displaced = proof.id in ids and not in_first_release(home)
        if home.text in given or displaced:
            continue
        if proof.folder in wanted:
            catalogue.default.append(proof)
        else:
            catalogue.others.append(proof)
    catalogue.invariants += [
        invariant for invariant in book.invariants if invariant.folder in wanted
    ]
    if "pto" in wanted:
        catalogue.inductive += [i for i in book.invariants if i.folder == "state"]
    return catalogue


def _suite_of(shipped: Source) -> str:
    """A bundled file is named `proofs/SUITE/...`."""
    return shipped.name.split("/")[1]


def _default_suites(subject: Subject) -> Sequence[str]:
    if subject.kind == "bundled":
        return [path.name for path in bundled("models").iterdir()]
    return CHECKOUT_SUITES if subject.kind == "checkout" else ()


def in_first_release(source: Source) -> bool:
    """False of the bundled proof files that came later."""
    if source.name.removeprefix(LIBRARY) in ("instruction.asl", "registers.asl", "trap.asl"):
        return True
    later = ("library/", "tile/", "forms/", "state/", "indexing.asl")
    return not source.name.startswith(("<", *(f"proofs/pto/{name}" for name in later)))


def _proof_files(path: Path) -> list[Path]:
    if not (files := asl_files(path)):
        raise InputError(f"{path}: there is no `.asl` file in it")
    return files


def may_use(proof: Proof, contract: Proof) -> bool:
    """A header's `contracts` says which; without it, any but the library's."""
    if (patterns := proof.header.contracts) is not None:
        return any(fnmatchcase(contract.id, pattern) for pattern in patterns)
    return not contract.book.is_library
