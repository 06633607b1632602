"""The status of each instruction, from the clauses in its unit and the proofs that name it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Container, Iterable, Mapping, Sequence

from ptoverify.results import Location, Result
from ptoverify.spec.instructions import Instruction
from ptoverify.spec.proofs import Proof


def audited(
    instructions: Iterable[Instruction],
    clauses: Sequence[Result],
    proofs: Mapping[Proof, Result],
    files: Container[str] | None,
) -> list[Result]:
    """With `files`, only the instructions whose units those are."""
    by_file: dict[str, list[Result]] = defaultdict(list)
    for clause in clauses:
        by_file[clause.location.file if clause.location else ""].append(clause)
    naming: dict[str, list[Result]] = defaultdict(list)
    for proof, result in proofs.items():
        if result.verdict == "skipped":
            continue
        for mnemonic in proof.header.instructions:
            naming[mnemonic].append(result)
    results = []
    for header, span in instructions:
        if files is not None and span.source.name not in files:
            continue
        own, named = by_file[span.source.name], naming[header.mnemonic]
        verdict, reason = _status(own, named)
        results.append(
            Result(
                id=header.mnemonic,
                verdict=verdict,
                ok=all(result.ok or result.verdict != "refuted" for result in (*own, *named)),
                summary=header.summary,
                requirements=[clause.id for clause in own],
                bounds=list(dict.fromkeys(bound for result in named for bound in result.bounds)),
                reason=reason,
                location=Location(function="", file=span.source.name, line=span.line, source=""),
                layer=header.surface,
                details={"proofs": [result.id for result in named]},
            )
        )
    return results


def _status(clauses: list[Result], proofs: list[Result]) -> tuple[str, str | None]:
    """A recorded finding refutes an instruction too, though it fails no run."""
    if false := [result.id for result in (*proofs, *clauses) if result.verdict == "refuted"]:
        return "refuted", f"{', '.join(false)} {'is' if len(false) == 1 else 'are'} refuted"
    verdicts = {result.verdict for result in (*proofs, *clauses)}
    if proofs and verdicts == {"proved"}:
        return "proved", None
    return "partial" if verdicts & {"proved", "partial"} else "uncovered", None
