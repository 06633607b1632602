"""The bundled proofs' headers and coverage entries, as far as they can be checked with no spec."""

import fnmatch
import re
from collections import Counter
from functools import cache

import pytest

from ptoverify.asl.outline import outline
from ptoverify.asl.source import Source
from ptoverify.spec.clauses import ID
from ptoverify.spec.coverage import read_coverage
from ptoverify.spec.headers import (
    AxiomHeader,
    ContractHeader,
    LoopHeader,
    ProofHeader,
    read_headers,
)

from support import ROOT

FOLDER = ROOT / "proofs"
each_suite = pytest.mark.parametrize("suite", sorted(path.name for path in FOLDER.iterdir()))


@cache
def files(suite):
    return [outline(Source.read(path)) for path in sorted(FOLDER.glob(f"{suite}/**/*.asl"))]


def headers(suite, *kinds):
    """The headers of those kinds, under the names of their functions."""
    found = (headed for file in files(suite) for headed in read_headers(file))
    return {h.subprogram.name: h.header for h in found if isinstance(h.header, kinds)}


def entries(suite):
    return [claim.entry for claim in read_coverage(Source.read(FOLDER / suite / "coverage.toml"))]


@each_suite
def test_every_function_parses(suite):
    parsed = [subprogram.parse() for file in files(suite) for subprogram in file.subprograms]
    assert parsed and all(parsed)


def test_no_id_stands_twice():
    found = (headed.header for file in files("*") for headed in read_headers(file))
    ids = Counter(header.id for header in found if not isinstance(header, LoopHeader))
    assert [id_ for id_, count in ids.items() if count > 1] == []


@each_suite
def test_a_proof_has_its_suites_prefix_a_summary_and_clauses(suite):
    for proof in headers(suite, ProofHeader).values():
        assert proof.id.startswith(f"{suite}.") and proof.summary, proof.id
        assert all(re.fullmatch(ID, clause) for clause in proof.requirements), proof.id


@each_suite
def test_the_annotations_and_lemmas_that_are_named_exist_and_no_annotation_is_idle(suite):
    proofs = headers(suite, ProofHeader).values()
    annotations = {name for proof in proofs for name in proof.invariants}
    assert annotations - set(headers("*", LoopHeader)) == set()
    assert set(headers(suite, LoopHeader)) - annotations == set()
    lemmas = {name for proof in proofs for names in proof.abstract.values() for name in names}
    assert lemmas - set(headers("*", ProofHeader, AxiomHeader)) == set()


@each_suite
def test_an_entry_lists_only_proofs_that_cite_its_clause(suite):
    proofs = headers("*", ProofHeader).values()
    cited = {(clause, proof.id) for proof in proofs for clause in proof.requirements}
    listed = {(entry.id, id_) for entry in entries(suite) for id_ in entry.proofs}
    # Which clauses a family's members cite depends on the specification.
    families = tuple(f"{proof.id}." for proof in proofs if proof.covers)
    assert listed and {pair for pair in listed - cited if not pair[1].startswith(families)} == set()


@each_suite
def test_a_clause_that_is_cited_has_an_entry(suite):
    proofs = headers(suite, ProofHeader).values()
    cited = {clause for proof in proofs for clause in proof.requirements if not proof.expect}
    covered = {entry.id for path in FOLDER.iterdir() for entry in entries(path.name)}
    assert cited - covered == set()


def test_the_contracts_that_are_named_exist():
    contracts = [contract.id for contract in headers("*", ContractHeader).values()]
    named = {p for proof in headers("*", ProofHeader).values() for p in proof.contracts or ()}
    assert named and [pattern for pattern in named if not fnmatch.filter(contracts, pattern)] == []


def test_no_name_of_the_library_or_the_tile_proofs_stands_in_another_file():
    """These files use one another's helpers, and a second declaration would hide or blur one."""
    declared = [
        (file, {each.name for each in (*file.subprograms, *file.data)}) for file in files("*")
    ]
    counts = Counter(name for _, names in declared for name in names)
    shared = (names for file, names in declared if file.source.path.parent.parent.name == "pto")
    assert [name for names in shared for name in names if counts[name] > 1] == []
