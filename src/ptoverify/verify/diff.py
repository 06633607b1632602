"""`diff`: what a change did to the proofs, the functions and the clauses."""

from __future__ import annotations

import time
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager

from ptoverify.verify.diff_functions import FunctionDiff
from ptoverify.verify.diff_proofs import ProofDiff
from ptoverify.verify.edits import Edits
from ptoverify.verify.results import Report
from ptoverify.verify.workspace import Progress, Workspace

# However long the proofs take, the functions get this part of the budget.
_LEAST_SHARE = 0.15


def diff(
    old: Workspace,
    new: Workspace,
    selectors: Sequence[str],
    budget: float,
    strict: bool,
    stage: Callable[[], AbstractContextManager[Progress]],
) -> Report:
    """`budget` is the seconds, from now, after which undecided functions are `unknown`."""
    deadline = time.monotonic() + budget
    edits = Edits(old.subject, new.subject)
    proofs = new.catalogue.select(selectors) if selectors else new.catalogue.default
    with stage() as progress:
        results = ProofDiff(old, new, edits).run(proofs, progress, strict)
    deadline = max(deadline, time.monotonic() + budget * _LEAST_SHARE)
    with stage() as progress:
        functions = FunctionDiff(old, new, edits, progress).run(deadline)
    return new.report(
        "diff", results, functions=functions, old_subject=old.info(), edits=edits.listed()
    )


def diff_status(report: Report, strict: bool) -> int:
    if any(result.verdict == "error" for result in (*report.results, *report.functions)):
        return 4
    changes = {result.change for result in report.results}
    if "newly broken" in changes:
        return 1
    doubts = {"newly inconclusive", "newly skipped", *["not run"] * strict}
    return 3 if changes & doubts else 0
