"""The rules that give a clause its status."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ptoverify.jobs.audit.musts import musts_of
from ptoverify.jobs.audit.records import CitingTest, Finding
from ptoverify.results import Result
from ptoverify.spec.clauses import Clause
from ptoverify.spec.coverage import Claim, Entry
from ptoverify.spec.proofs import Proof


class Standing(NamedTuple):
    """`claim` is the coverage entry for today's wording; `fallen` has those that do not hold."""

    status: str
    reason: str | None
    claim: Claim | None
    fallen: list[Finding]
    # Whether it is refuted by recorded findings alone, which fails no run.
    is_known: bool = False


def standing(
    clause: Clause,
    proofs: Mapping[Proof, Result],
    tests: Sequence[CitingTest],
    claims: Sequence[Claim],
    doubled: bool,
) -> Standing:
    """`proofs` and `tests` cite the clause; `doubled` says that its id stands twice."""
    status, reason = _by_evidence(list(proofs.values()), tests)
    current = [claim for claim in claims if claim.entry.hash == clause.hash]
    fallen, holding = [], []
    for claim in current:
        gap = reason if status == "refuted" else _gap(clause, claim.entry, proofs)
        if not gap and doubled:
            gap = "two clauses have this id"
        if gap:
            fallen.append((claim, gap))
        else:
            holding.append(claim)
    best = min(holding, key=lambda claim: claim.entry.status != "proved", default=None)
    if best:
        status, reason = best.entry.status, None
    elif fallen:
        reason = fallen[0][1]
    findings = [
        Finding(
            file=claim.file,
            line=claim.line,
            message=f"{clause.id} has fallen from {claim.entry.status} to {status}: {gap}"
            if status != claim.entry.status
            else f"{clause.id} has lost evidence: {gap}",
        )
        for claim, gap in fallen
    ]
    if claims and not current:
        message = f"{clause.id} is reworded: its text now has the hash {clause.hash}"
        findings.append(Finding(file=claims[0].file, line=claims[0].line, message=message))
        if status == "partial":
            reason = "its coverage entry is for another wording"
    shown = best or next(iter(current), None)
    if status != "refuted" and (against := _recorded_findings(proofs, current)):
        reason = f"the finding {', '.join(against)} contradicts it"
        return Standing("refuted", reason, shown, findings, is_known=True)
    return Standing(status, reason, shown, findings)


def _recorded_findings(proofs: Mapping[Proof, Result], claims: Sequence[Claim]) -> list[str]:
    """One that a `proved` entry lists is no finding: it shows that a stronger claim is false."""
    twins = {id_ for c in claims if c.entry.status == "proved" for id_ in c.entry.proofs}
    expected = (result.id for result in proofs.values() if result.verdict == "refuted")
    return [id_ for id_ in expected if id_ not in twins]


def _by_evidence(proofs: list[Result], tests: Sequence[CitingTest]) -> tuple[str, str | None]:
    if broken := [p.id for p in proofs if p.verdict == "refuted" and not p.ok]:
        return "refuted", f"a counterexample breaks {', '.join(broken)}"
    if failed := [test.id for test in tests if test.verdict == "failed"]:
        return "refuted", f"the test {failed[0]} fails"
    if any(proof.verdict == "proved" and proof.ok for proof in proofs):
        return "partial", "no coverage entry says how much of it the proofs cover"
    if real := [test for test in tests if test.asserts]:
        passed = sum(test.verdict == "passed" for test in real)
        ran = any(test.verdict for test in real)
        return "tested", f"{passed} of {len(real)} tests passed" if ran else "no test was run"
    if proofs:
        return "uncovered", "no proof that cites it is proved"
    return "uncovered", "the tests that cite it assert nothing" if tests else None


def _gap(clause: Clause, entry: Entry, proofs: Mapping[Proof, Result]) -> str | None:
    """Why the proofs that an entry lists do not bear it out."""
    if entry.musts is not None and len(entry.musts) != (count := len(musts_of(clause))):
        return f"its entry has {len(entry.musts)} `musts`, and the clause has {count}"
    listed = {proof: result for proof, result in proofs.items() if proof.id in entry.proofs}
    for id_ in entry.proofs:
        if all(proof.id != id_ for proof in listed):
            return f"there is no proof {id_} that cites it"
    ran = [proof.header for proof, result in listed.items() if result.verdict != "skipped"]
    for proof, result in listed.items():
        header = proof.header
        if result.verdict == "skipped":
            replaced = any(
                (header.when and header.when == other.unless)
                or (header.unless and header.unless == other.when)
                for other in ran
            )
            if not replaced and not header.expect:
                return f"{proof.id} is skipped, since {result.reason}"
        elif not result.ok:
            return f"{proof.id} is {result.verdict}: {result.reason}"
    if all(result.verdict != "proved" for result in listed.values()):
        return "none of the proofs that its entry lists is proved"
    proved = {result.id for result in listed.values() if result.verdict == "proved"}
    for number, ids in enumerate(entry.musts or (), 1):
        if ids and proved.isdisjoint(ids):
            return f"none of the proofs for its MUST number {number} is proved"
    return None
