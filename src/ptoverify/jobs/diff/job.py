"""The steps of a `diff`, within one budget."""

from __future__ import annotations

import time
from collections.abc import Sequence

from ptoverify.asl.errors import AslError
from ptoverify.jobs.check import new_alarms
from ptoverify.jobs.diff.edits import Edits
from ptoverify.jobs.diff.functions import FunctionDiff
from ptoverify.jobs.diff.proofs import ProofDiff, Stage
from ptoverify.jobs.workspace import Workspace
from ptoverify.results import Report, Result
from ptoverify.spec.generated import REMEDY

# However long the proofs take, the functions' first tries may have this part of the budget, since
# they decide most; the later tries this part; and the alarms this.
_FIRST_SHARE, _LATER_SHARE, _ALARMS_SHARE = 0.75, 0.15, 0.1
_UNSEEN = f"Functions that reach the change only through the decoder are not listed: {REMEDY}."


def diff(
    old: Workspace, new: Workspace, selectors: Sequence[str], budget: float, stage: Stage
) -> Report:
    """`budget` is the seconds, from now, after which undecided functions are `unknown`."""
    for_alarms = budget * _ALARMS_SHARE
    deadline = time.monotonic() + budget - for_alarms
    edits = Edits(old.subject, new.subject)
    proofs = new.catalogue.select(selectors) if selectors else new.catalogue.default
    results = ProofDiff(old, new, edits).run(proofs, stage)
    with stage("functions") as progress:
        comparer = FunctionDiff(old, new, edits, progress)
        functions = comparer.run(deadline, budget * _FIRST_SHARE, budget * _LATER_SHARE)
    cleared = comparer.cleared()
    for example in (example for result in results for example in result.counterexamples):
        example.blamed = [place for place in example.blamed if place.function not in cleared]
    alarms: list[Result] = []
    notes = [_UNSEEN] * (edits.any_text and new.subject.lacks_decoder)
    try:
        if for_alarms and (changed := comparer.landings()):
            alarms = new_alarms(old, new, set(changed), for_alarms)
    except AslError as error:
        # This search resolves the whole specification, and so meets faults that are not news.
        notes.append(f"New alarms were not looked for: {error}")
    return new.report(
        "diff",
        results,
        functions=functions,
        old_subject=old.info(),
        edits=edits.listed(),
        alarms=alarms,
        details={"notes": notes},
    )


def diff_status(report: Report, strict: bool) -> int:
    if any(result.verdict == "error" for result in (*report.results, *report.functions)):
        return 4
    changes = {result.change for result in report.results}
    if "newly broken" in changes:
        return 1
    doubts = {"newly inconclusive", "newly skipped", *["not run"] * strict}
    return 3 if changes & doubts else 0
