"""`explain`: one proof, run again to see where its effort goes and what stays open."""

from __future__ import annotations

import msgspec

from ptoverify.asl.errors import InputError
from ptoverify.jobs.prove import Proving
from ptoverify.jobs.workspace import Progress, Workspace, quiet
from ptoverify.results import Result


def explain(workspace: Workspace, selector: str, progress: Progress = quiet) -> list[Result]:
    """The proof's result, then those of its lemmas and contracts that are not proved."""
    matching = workspace.catalogue.select([selector])
    chosen = [proof for proof in matching if proof.id == selector] or matching
    if len(chosen) > 1:
        raise InputError(f"`{selector}` matches {len(chosen)} proofs, and `explain` takes one")
    proving = Proving(workspace, chosen, progress, afresh=chosen)
    results = proving.run()
    for proof, outcome in proving.outcomes.items():
        if costs := msgspec.to_builtins(outcome.costs):
            results[proof].details |= {"units": outcome.units, "costs": costs}
    return [r for proof, r in results.items() if proof in chosen or r.verdict != "proved"]
