"""What an audit knows of a clause. It stands in the `details` of the clause's result."""

from __future__ import annotations

import msgspec
from msgspec import Struct

from ptoverify.jobs.mutate.scores import Score
from ptoverify.results import Location, Report, Result


class ProofRecord(Struct, kw_only=True):
    """`functions` are those of the specification that the proof reaches."""

    id: str
    verdict: str
    ok: bool
    summary: str
    reason: str | None
    assumptions: list[str]
    bounds: list[str]
    location: Location | None
    source: str
    functions: list[str]

    @property
    def outcome(self) -> str:
        return "refuted as expected" if self.ok and self.verdict == "refuted" else self.verdict


class CitingTest(Struct, kw_only=True):
    """`verdict` is null if the test was not run."""

    id: str
    file: str
    asserts: bool
    verdict: str | None = None

    @property
    def outcome(self) -> str:
        return (self.verdict or "not run") if self.asserts else "asserts nothing"


class Must(Struct):
    text: str
    proofs: list[str]


class CoverageRecord(Struct, kw_only=True):
    status: str
    label: str
    proofs: list[str]
    reading: str
    lacks: str
    file: str
    line: int
    musts: list[Must] = []


class ClauseRecord(Struct, kw_only=True):
    text: str
    hash: str
    layer: str
    kind: str
    proofs: list[ProofRecord]
    tests: list[CitingTest]
    coverage: CoverageRecord | None = None
    mutation: Score | None = None
    # The instructions of its unit that `reach` has proved never to retire.
    never_retires: list[str] = []


class Finding(Struct, kw_only=True):
    """Something wrong with the clauses or the claims on them. With `fails`, it fails `--check`."""

    file: str
    line: int
    message: str
    fails: bool = True


def record_of(result: Result) -> ClauseRecord:
    return msgspec.convert(result.details, ClauseRecord)


def findings_of(report: Report) -> list[Finding]:
    return msgspec.convert(report.details["problems"], list[Finding])
