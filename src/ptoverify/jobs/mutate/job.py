"""All the mutants of the functions that some proofs reach, from the cache or from workers."""

from __future__ import annotations

import random
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence

from msgspec import Struct

from ptoverify.asl.declarations import Function, reach
from ptoverify.asl.errors import InputError
from ptoverify.engine.harness import Harness
from ptoverify.jobs.mutate import scores
from ptoverify.jobs.mutate.edits import Edit, edits_of
from ptoverify.jobs.mutate.judge import Judge, Trial, blank
from ptoverify.jobs.mutate.mutant import editable, labelled, named, specified
from ptoverify.jobs.mutate.pool import pool_for
from ptoverify.jobs.mutate.visitors import Visitors
from ptoverify.jobs.prove import Proving
from ptoverify.jobs.workspace import Progress, Workspace, quiet, unfinished
from ptoverify.results import Result, Witness, witness_in
from ptoverify.spec.files import digest
from ptoverify.spec.proofs import Proof
from ptoverify.tasks.scheduler import run_tasks

_MOST_STORED = 50
_POOL_SECONDS = 30.0
# A proof that names more declarations than this is wide.
_WIDE = 1000
# What `progress` is told of an edit that does not resolve. It is in no report.
NO_MUTANT = "no mutant"


class _Stored(Struct):
    proof: str
    witness: Witness


def mutate(
    workspace: Workspace,
    proofs: Sequence[Proof],
    baseline: Sequence[Result],
    seconds: float,
    progress: Progress = quiet,
    sample: int | None = None,
    below: Function | None = None,
) -> list[Result]:
    """`baseline` has the results of the proofs and their lemmas without any edit, all `ok`.

    `seconds` is the budget of one mutant. With `sample`, so many edits are drawn by the seed.
    With `below`, only that function and those that it reaches are edited.
    """
    verdicts = {result.id: result.verdict for result in baseline if result.verdict != "skipped"}
    proving = Proving(workspace, [proof for proof in proofs if proof.id in verdicts])
    obligations = proving.obligations
    is_wide = _is_wide(workspace, obligations.harnesses.values())
    is_whole = set(workspace.catalogue.default).issubset(proofs)
    reaching = _reaching(workspace, proving, is_wide, is_whole)
    if below:
        inside = set(reach([below]))
        reaching = {function: found for function, found in reaching.items() if function in inside}
    if not (every_edit := edits_of(reaching)):
        raise InputError("the chosen proofs reach no function that can be changed")
    if sample is not None and sample < len(every_edit):
        drawn = set(random.Random(workspace.settings.seed).sample(every_edit, sample))
        every_edit = [edit for edit in every_edit if edit in drawn]
    edits = workspace.share(every_edit, lambda edit: edit.id)
    cache, basis = workspace.cache, scores.basis(workspace)
    keys = _keys(workspace, edits, reaching)
    results = {e.id: result for e in edits if (result := cache.get(keys[e.id], Result))}
    for result in results.values():
        result.cached = True
        progress(result, len(edits))
    pending = [edit for edit in edits if edit.id not in results]
    functions = dict.fromkeys(edit.function for edit in pending)
    visitors = Visitors(proving) if is_wide else None
    meeting = {edit: reaching[edit.function] for edit in pending}
    if visitors:
        meeting = {edit: visitors.of(edit, openers) for edit, openers in meeting.items()}
        # A wide proof is proved sooner than a pool is made for it.
        pools = {h.proof: visitors.runs(h.proof) for found in meeting.values() for h in found}
    else:
        pools = _pools(workspace, (harness for f in functions for harness in reaching[f]))
    proved = [proof for proof in obligations.facts if verdicts.get(proof.id) == "proved"]
    contracts = [obligations.harnesses[proof] for proof in proved]
    judge = Judge(workspace, pools, seconds, contracts, visitors)
    stored = {f: cache.get(_store_key(f), list[_Stored]) or [] for f in functions}

    def work(edit: Edit, _: Callable[[Result], None]) -> Result:
        harnesses = meeting[edit]
        by_id = {harness.proof.id: harness.proof for harness in harnesses}
        trials = [
            Trial(by_id[s.proof], s.witness) for s in stored[edit.function] if s.proof in by_id
        ]
        return judge.decide(edit, harnesses, trials) or Result(
            id=edit.id, verdict=NO_MUTANT, ok=True
        )

    for finished in run_tasks(pending, work, workspace.settings.jobs, seconds):
        edit, lost = finished.task, unfinished(finished.task.id, finished)
        result = finished.value or blank(edit, meeting[edit], lost.verdict, lost.reason)
        if result.verdict not in ("unknown", "error"):
            cache.put(keys[edit.id], result)
        if result.details.get("how") == "solver":
            kept = stored[edit.function]
            kept.insert(0, _Stored(result.details["proof"], witness_in(result.counterexamples[0])))
            cache.put(_store_key(edit.function), kept[:_MOST_STORED])
        result.seconds = round(finished.seconds, 3)
        results[edit.id] = result
        progress(result, len(edits))
    mutants = [results[edit.id] for edit in edits if results[edit.id].verdict != NO_MUTANT]
    for result in mutants:
        result.details["basis"] = basis
    if workspace.settings.shard is None and sample is None and below is None:
        left_out = (proof for proof in workspace.catalogue.default if proof not in proofs)
        partly = {clause for proof in left_out for clause in proof.header.requirements}
        whole = {id_: score for id_, score in scores.scores(mutants).items() if id_ not in partly}
        scores.remember(workspace, whole)
    return mutants


def _is_wide(workspace: Workspace, harnesses: Collection[Harness]) -> bool:
    """Whether some proof names most of a large specification, as one that runs a word does."""
    if workspace.subject.kind == "none":
        return False
    return any(h.proof.family or len(h.declarations) > _WIDE for h in harnesses)


def _reaching(
    workspace: Workspace, proving: Proving, is_wide: bool, is_whole: bool
) -> dict[Function, list[Harness]]:
    """The proofs, lemmas and contracts that an edit of each function can break, in the order of
    the text. Among wide proofs those are only the ones that opened it, and if the selection
    `is_whole` there may be none."""
    found: dict[Function, list[Harness]] = defaultdict(list)
    subject, harnesses = workspace.subject, proving.obligations.harnesses.values()
    if is_wide:
        proving.run()
    if is_wide and is_whole:
        every = reach(root for harness in harnesses for root in harness.roots)
        book = workspace.catalogue.book
        found |= {f: [] for f in every if isinstance(f, Function) and specified(f, subject, book)}
    for harness in harnesses:
        opened = proving.opened(harness.proof)
        for function in labelled(subject, opened) if is_wide else named(harness, subject):
            found[function].append(harness)
    ordered = sorted(filter(editable, found), key=lambda f: (f.span.source.name, f.span.start))
    return {function: found[function] for function in ordered}


def _keys(
    workspace: Workspace, edits: Sequence[Edit], reaching: dict[Function, list[Harness]]
) -> dict[str, str]:
    """Whether a mutant is equivalent can depend on callers that no proof reaches."""
    subject = workspace.subject
    texts = (text for source in subject.sources for text in (source.name, source.text))
    spec = digest([*sorted(subject.clauses.by_id), *texts])
    around = {}
    for function in dict.fromkeys(edit.function for edit in edits):
        harnesses = reaching[function]
        layers = (d for d in reach(r for h in harnesses for r in h.roots) if d.program.proofs)
        files = dict.fromkeys(d.span.source for d in layers)
        if function.program.proofs:
            files |= dict.fromkeys(file.source for file in function.program.outlines)
        texts = (text for source in files for text in (source.name, source.text))
        around[function] = digest([spec, *(harness.proof.id for harness in harnesses), *texts])
    return {e.id: workspace.key("mutant", around[e.function], e.id) for e in edits}


def _store_key(function: Function) -> str:
    """Any run is safe to try, so these outlast changes to the spec and to ptoverify."""
    return digest(["killing runs", function.name])


def _pools(workspace: Workspace, wanted: Iterable[Harness]) -> dict[Proof, list[Witness]]:
    settings, cache = workspace.settings, workspace.cache
    harnesses = {harness.proof: harness for harness in wanted}
    keys = {p: workspace.key("pool", workspace.texts.of(h.roots)) for p, h in harnesses.items()}
    pools = {proof: cache.get(key, list[Witness]) or [] for proof, key in keys.items()}

    def work(harness: Harness, _: Callable[[list[Witness]], None]) -> list[Witness]:
        return pool_for(harness, settings.seed)

    missing = [harness for proof, harness in harnesses.items() if not pools[proof]]
    for finished in run_tasks(missing, work, settings.jobs, _POOL_SECONDS):
        pools[finished.task.proof] = finished.value or []
        cache.put(keys[finished.task.proof], pools[finished.task.proof])
    return pools
