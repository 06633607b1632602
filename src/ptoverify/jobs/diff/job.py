"""The steps of a `diff`, within one budget."""

from __future__ import annotations

import time
from collections.abc import Sequence

from ptoverify.asl.errors import AslError
from ptoverify.jobs.check import new_alarms
from ptoverify.jobs.diff.edits import Edits
from ptoverify.jobs.diff.functions import FunctionDiff
from ptoverify.jobs.diff.instructions import InstructionDiff
from ptoverify.jobs.diff.proofs import DECODER_REMEDY, ProofDiff, Stage
from ptoverify.jobs.diff.revisions import Revisions
from ptoverify.results import Report, Result

# However long the proofs take, the functions' first tries may have this part of the budget, since
# they decide most; the later tries this part; and the alarms this.
_FIRST_SHARE, _LATER_SHARE, _ALARMS_SHARE = 0.75, 0.15, 0.1
# Where instructions are compared, the functions have this much of their usual time.
_BESIDE_INSTRUCTIONS = 0.25
_UNSEEN = "Functions that reach the change only through the decoder are not listed"


def diff(
    revisions: Revisions,
    selectors: Sequence[str],
    budget: float,
    stage: Stage,
    require_proofs: bool = False,
) -> Report:
    """`budget` is the seconds, from now, after which what is undecided is `unknown`."""
    old, new, started = revisions.old, revisions.new, time.monotonic()
    edits = Edits(old.subject, new.subject)
    instructions = InstructionDiff(old, new, edits)
    proofs = ProofDiff(old, new, edits, started + budget)
    results = proofs.run(selectors, stage)
    own = budget * (_BESIDE_INSTRUCTIONS if instructions.has_behaviours else 1)
    with stage("functions") as progress:
        comparer = FunctionDiff(old, new, edits, progress)
        deadline = started + own * (1 - _ALARMS_SHARE)
        functions = comparer.run(deadline, own * _FIRST_SHARE, own * _LATER_SHARE)
    cleared = comparer.cleared()
    for example in (example for result in results for example in result.counterexamples):
        example.blamed = [place for place in example.blamed if place.function not in cleared]
    reached = instructions.run(comparer, results, proofs.passing_runs, budget, started, stage)
    alarms: list[Result] = []
    notes = [f"{_UNSEEN}: {DECODER_REMEDY}."] * (edits.any_text and new.subject.lacks_decoder)
    is_late = time.monotonic() > started + budget
    try:
        if is_late and any(result.change == "newly broken" for result in results):
            notes.append("New alarms were not looked for: the --budget ran out.")
        elif budget and (changed := comparer.landings()):
            alarms = new_alarms(old, new, set(changed), budget * _ALARMS_SHARE)
    except AslError as error:
        # This search resolves the whole specification, and so meets faults that are not news.
        notes.append(f"New alarms were not looked for: {error}")
    uncovered = _uncovered(reached, results)
    for result in uncovered:
        result.ok &= not require_proofs
    return new.report(
        "diff",
        results,
        functions=functions,
        instructions=reached,
        old_subject=old.info(),
        edits=edits.listed(),
        alarms=alarms,
        details={
            "notes": notes,
            "warnings": revisions.warnings,
            "not_compared": [*revisions.not_compared, *instructions.not_compared],
            "uncovered": [result.id for result in uncovered],
            "lacks_proofs": require_proofs and (bool(uncovered) or instructions.is_blind),
        },
    )


def _uncovered(instructions: Sequence[Result], proofs: Sequence[Result]) -> list[Result]:
    """Those that may have changed, with no proof that holds of the change or objects to it."""
    decided = {
        proof.id
        for proof in proofs
        if proof.verdict == "proved" or proof.change in ("newly broken", "newly inconclusive")
    }
    return [
        result
        for result in instructions
        if result.verdict not in ("equivalent", "removed") and decided.isdisjoint(result.proofs)
    ]


def diff_status(report: Report, strict: bool) -> int:
    if any(
        r.verdict == "error" for r in (*report.results, *report.functions, *report.instructions)
    ):
        return 4
    changes = {result.change for result in report.results}
    if "newly broken" in changes:
        return 1
    if changes & {"newly inconclusive", "newly skipped", "removed", "weakened"}:
        return 3
    incomplete = "not run" in changes or report.details["not_compared"]
    return 3 if report.details["lacks_proofs"] or (strict and incomplete) else 0
