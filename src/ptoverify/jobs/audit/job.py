"""An audit: the proofs and tests that cite each clause are run, and the clause gets a status."""

from __future__ import annotations

import contextlib
import glob
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import msgspec

from ptoverify.asl.declarations import reach
from ptoverify.asl.errors import InputError
from ptoverify.asl.source import Source
from ptoverify.engine.harness import Harness
from ptoverify.jobs.audit.instructions import audited
from ptoverify.jobs.audit.musts import musts_of
from ptoverify.jobs.audit.records import (
    CitingTest,
    ClauseRecord,
    CoverageRecord,
    Finding,
    Must,
    ProofRecord,
)
from ptoverify.jobs.audit.scope import Scope
from ptoverify.jobs.audit.status import Standing, standing
from ptoverify.jobs.mutate import scores
from ptoverify.jobs.mutate.mutant import reached
from ptoverify.jobs.obligations import resolve
from ptoverify.jobs.prove import Proving
from ptoverify.jobs.reach.reports import Reached
from ptoverify.jobs.suite import run_tests
from ptoverify.jobs.workspace import Progress, Workspace, quiet
from ptoverify.results import Location, Report, Result, read_report
from ptoverify.spec.clauses import Clause
from ptoverify.spec.proofs import Proof
from ptoverify.spec.tests import Suite


@dataclass(frozen=True)
class Request:
    """Empty filters let everything through. `mutants` and `reach` are those commands' reports."""

    patterns: Sequence[str] = ()
    layers: Sequence[str] = ()
    statuses: Sequence[str] = ()
    check: bool = False
    run_tests: bool = False
    evidence: bool = False
    mutants: Path | None = None
    reach: Path | None = None


@dataclass
class Audit:
    """`proofs` are the results behind the report, and `sources` the proof and coverage files."""

    report: Report
    proofs: list[Result]
    sources: list[Source]
    exit_status: int


def audit(workspace: Workspace, request: Request, progress: Progress = quiet) -> Audit:
    scope = Scope(workspace)
    clauses = scope.select(request.patterns, request.layers)
    ids = {clause.id for clause in clauses}
    mutation = _scores(workspace, request.mutants)
    never_retiring = _never_retiring(workspace, request.reach)
    tests = _tests(workspace, ids, request.run_tests, progress)
    is_whole = not request.patterns and not request.layers
    chosen = [
        proof
        for proof in scope.proofs
        if not ids.isdisjoint(proof.header.requirements) or (is_whole and proof.header.instructions)
    ]
    proving = Proving(workspace, chosen, progress, evidence=request.evidence)
    with_lemmas = proving.run()
    ran = list(with_lemmas.values())
    outcomes = {proof: with_lemmas[proof] for proof in chosen}
    harnesses = {p: ready for p in scope.proofs if (ready := _harness(workspace, p))}
    records = {p: _proof_record(proving, p, outcomes[p], harnesses.get(p)) for p in chosen}
    lemmas = {lemma.id for harness in harnesses.values() for lemma in harness.lemmas}
    lemmas |= {p.id for p in scope.proofs if p.book.is_library or p.family or p.header.instructions}
    findings = list(scope.findings(request.patterns, lemmas))
    by_clause: dict[str, dict[Proof, Result]] = defaultdict(dict)
    for proof, outcome in outcomes.items():
        for id_ in proof.header.requirements:
            by_clause[id_][proof] = outcome
    results = []
    for clause in clauses:
        citing = by_clause[clause.id]
        claims = scope.claims.get(clause.id, [])
        found = standing(clause, citing, tests[clause.id], claims, clause.id in scope.doubled)
        record = ClauseRecord(
            text=clause.text,
            hash=clause.hash,
            layer=clause.metadata.get("layer", ""),
            kind=clause.metadata.get("kind", ""),
            proofs=[records[proof] for proof in citing],
            tests=tests[clause.id],
            coverage=_coverage(clause, found),
            mutation=mutation.get(clause.id),
            never_retires=never_retiring[clause.file],
        )
        results.append(_result(clause, found, list(citing.values()), record, request.check))
        findings += found.fallen
    shown = [r for r in results if not request.statuses or r.verdict in request.statuses]
    details = {
        "problems": msgspec.to_builtins(findings),
        "coverage_files": len(scope.coverage_sources),
    }
    used = reach(root for p in chosen if p in harnesses for root in harnesses[p].roots)
    sources = dict.fromkeys(d.span.source for d in used if d.program.proofs)
    units = None if is_whole else {clause.file for clause in clauses}
    instructions = audited(workspace.subject.instructions, results, outcomes, units)
    status = _exit_status(results if request.check else shown, findings if request.check else [])
    verdicts = [
        *(proof.verdict for proof in ran),
        *(t.verdict for ts in tests.values() for t in ts),
    ]
    return Audit(
        workspace.report("audit", shown, details=details, instructions=instructions),
        ran,
        [*sources, *scope.coverage_sources],
        4 if "error" in verdicts else status,
    )


def _exit_status(results: list[Result], findings: list[Finding]) -> int:
    fails = any(not result.ok for result in results) or any(f.fails for f in findings)
    return 1 if fails else 0


def _harness(workspace: Workspace, proof: Proof) -> Harness | None:
    """A fault in a proof is reported when it is run, and concerns no other clause."""
    with contextlib.suppress(InputError):
        if isinstance(ready := resolve(workspace, proof), Harness):
            return ready
    return None


def _scores(workspace: Workspace, path: Path | None) -> dict[str, scores.Score]:
    if path is None:
        return scores.remembered(workspace)
    report, bases = read_report(path), scores.bases(workspace)
    if report.command != "mutate":
        raise InputError(f"{path}: a report of `{report.command}`, not of `mutate`")
    if report.shard and report.shard.count > 1:
        raise InputError(f"{path}: only one shard of the mutants; join them with `merge`")
    if any(result.details.get("basis") not in bases for result in report.results):
        raise InputError(f"{path}: the spec or the proofs have changed since; run `mutate` again")
    return scores.scores(report.results)


def _never_retiring(workspace: Workspace, path: Path | None) -> dict[str, list[str]]:
    """The instructions of each unit that no program can execute."""
    mnemonics = Reached(path).never_retiring(workspace.subject) if path else set()
    by_file = defaultdict(list)
    for header, span in workspace.subject.instructions:
        if header.mnemonic in mnemonics:
            by_file[span.source.name].append(header.mnemonic)
    return by_file


def _tests(
    workspace: Workspace, ids: set[str], run: bool, progress: Progress
) -> dict[str, list[CitingTest]]:
    citing = [
        t for t in Suite(workspace.subject).tests if not ids.isdisjoint(t.header.requirements)
    ]
    real = [test.id for test in citing if test.asserts]
    ran = run_tests(workspace, [*map(glob.escape, real)], progress) if run and real else []
    verdicts = {result.id: result.verdict for result in ran}
    found = defaultdict(list)
    for test in citing:
        record = CitingTest(
            id=test.id,
            file=test.source.name,
            asserts=test.id in real,
            verdict=verdicts.get(test.id),
        )
        for id_ in dict.fromkeys(test.header.requirements):
            found[id_].append(record)
    return found


def _proof_record(
    proving: Proving, proof: Proof, result: Result, harness: Harness | None
) -> ProofRecord:
    (source, start, end), subject = proof.written.span, proving.workspace.subject
    functions = reached(harness, subject, proving.opened(proof)) if harness else []
    return ProofRecord(
        id=proof.id,
        verdict=result.verdict,
        ok=result.ok,
        summary=result.summary,
        reason=result.reason,
        assumptions=result.assumptions,
        bounds=result.bounds,
        location=result.location,
        source=source.text[start:end],
        functions=sorted({function.name for function in functions}),
    )


def _coverage(clause: Clause, found: Standing) -> CoverageRecord | None:
    if (claim := found.claim) is None:
        return None
    return CoverageRecord(
        status=claim.entry.status,
        label=claim.label,
        proofs=claim.entry.proofs,
        reading=" ".join(claim.entry.reading.split()),
        lacks=" ".join(claim.entry.lacks.split()),
        file=claim.file,
        line=claim.line,
        musts=[*map(Must, musts_of(clause), claim.entry.musts or ())],
    )


def _result(
    clause: Clause, found: Standing, proofs: list[Result], record: ClauseRecord, check: bool
) -> Result:
    ran = [proof for proof in proofs if proof.verdict != "skipped"]
    return Result(
        id=clause.id,
        verdict=found.status,
        ok=(found.status != "refuted" or found.is_known) and not (check and found.fallen),
        seconds=round(sum(proof.seconds for proof in proofs), 3),
        summary=" ".join(clause.text.split()),
        requirements=[clause.id],
        assumptions=list(dict.fromkeys(text for proof in ran for text in proof.assumptions)),
        bounds=list(dict.fromkeys(text for proof in ran for text in proof.bounds)),
        counterexamples=[example for p in proofs if not p.ok for example in p.counterexamples],
        reason=found.reason,
        location=Location(
            function="", file=clause.file, line=clause.line, source=f"// NDF-BEGIN: {clause.id}"
        ),
        details=msgspec.to_builtins(record),
    )
