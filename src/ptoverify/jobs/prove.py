"""`prove`: the chosen proofs and their lemmas, from the cache or from workers."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence

import msgspec

from ptoverify.asl.declarations import Declaration
from ptoverify.asl.errors import UndefinedError
from ptoverify.jobs.harness import Harness, prepare
from ptoverify.jobs.prover import Outcome, Prover
from ptoverify.jobs.workspace import Progress, Workspace, quiet
from ptoverify.results import Counterexample, Result, location
from ptoverify.spec.proofs import Proof
from ptoverify.tasks.workers import Finished, run_tasks


def prove(
    workspace: Workspace,
    proofs: Sequence[Proof],
    progress: Progress = quiet,
    evidence: bool = False,
) -> list[Result]:
    """The results of the proofs, then those of the lemmas that they use and that were not chosen.

    With `evidence` nothing comes from the cache, and `details["queries"]` has each proof's SMT-LIB.
    """
    settings, order = workspace.settings, list(proofs)
    harnesses: dict[Proof, Harness] = {}
    results: dict[Proof, Result] = {}
    for proof in order:
        if isinstance(ready := resolve(workspace, proof), Harness):
            harnesses[proof] = ready
            order += [lemma for lemma in ready.lemmas if lemma not in order]
        else:
            results[proof] = ready
    keys = {proof: _keys(workspace, harness) for proof, harness in harnesses.items()}
    for proof in () if evidence else harnesses:
        if stored := workspace.cache.get(keys[proof][0], Outcome) or workspace.cache.get(
            keys[proof][1], Outcome
        ):
            results[proof] = _result(harnesses[proof], stored)
            results[proof].cached = True
    for result in results.values():
        progress(result, len(order))

    def work(harness: Harness, interim: Callable[[Outcome], None]) -> Outcome:
        # The solver stops a little early, so that the reason can name a place.
        return Prover(
            harness, settings.timeout * 0.9, settings.seed, interim, evidence=evidence
        ).decide()

    pending = [harness for proof, harness in harnesses.items() if proof not in results]
    # Those that reach most are likely to take longest, and should not be the last to start.
    pending.sort(key=lambda harness: (not harness.plan.invariants, -len(harness.declarations)))
    for finished in run_tasks(pending, work, settings.jobs, settings.timeout):
        proof, outcome = finished.task.proof, _outcome(finished, settings.timeout)
        if outcome.verdict == "vacuous" or outcome.reason is None:
            stored = msgspec.structs.replace(outcome, queries=[])
            workspace.cache.put(keys[proof][outcome.verdict != "proved"], stored)
        result = results[proof] = _result(finished.task, outcome)
        result.seconds = round(finished.seconds, 3)
        result.details |= {"queries": outcome.queries} if evidence else {}
        progress(result, len(order))
    _account_for_lemmas(harnesses, results)
    return [results[proof] for proof in order]


def resolve(workspace: Workspace, proof: Proof) -> Harness | Result:
    """The proof ready to run, or the result that says why it cannot be."""
    header, clauses = proof.header, proof.book.program.clauses
    if header.when is not None and header.when not in clauses:
        return described(proof, "skipped", f"this revision lacks {header.when}")
    if header.unless is not None and header.unless in clauses:
        return described(proof, "skipped", f"this revision has {header.unless}")
    try:
        return prepare(proof)
    except UndefinedError as error:
        if reason := workspace.subject.needs_decoder(error):
            result = described(proof, "unknown", reason)
            result.details["needs_decoder"] = True
            return result
        if error.span.source in workspace.subject.sources:
            raise
        return described(proof, "stale", f"{error.span}: {error.message}")


def described(proof: Proof, verdict: str, reason: str | None = None) -> Result:
    header = proof.header
    return Result(
        id=header.id,
        verdict=verdict,
        ok=verdict in ("skipped", "listed", "passed"),
        summary=header.summary,
        requirements=header.requirements,
        bounds=list(header.bounds),
        reason=reason,
        location=location(proof.subprogram.name, proof.subprogram.span),
    )


def dependency_keys(
    workspace: Workspace, declarations: Sequence[Declaration], options: Iterable[str]
) -> tuple[str, str]:
    """Two cache keys: for a result that names no place, and for one that does."""
    config = (f"{name}={value}" for name, value in sorted(workspace.subject.config.items()))
    meaning = workspace.cache.key(
        [*options, *config, *(f"{d.name}\n{d.text}" for d in declarations)]
    )
    places = (
        f"{d.span}:{d.span.column}:{d.span.source.line_text(d.span.line)}" for d in declarations
    )
    return meaning, workspace.cache.key(
        [meaning, *places, *sorted(workspace.subject.clauses.by_id)]
    )


def _keys(workspace: Workspace, harness: Harness) -> tuple[str, str]:
    book = harness.proof.book
    headed = (book.headed.get(getattr(d, "subprogram", None)) for d in harness.declarations)  # type: ignore[arg-type]
    headers = (f"{h.subprogram.name}{h.header!r}" for h in headed if h)
    return dependency_keys(
        workspace, harness.declarations, ["prove", str(workspace.settings.seed), *headers]
    )


def _outcome(finished: Finished[Harness, Outcome], timeout: float) -> Outcome:
    if finished.status == "crashed":
        return Outcome(
            "error", finished.value.counterexamples if finished.value else [], finished.detail
        )
    return finished.value or Outcome(
        "unknown", reason=f"{finished.task.function.span}: the time ran out after {timeout:g} s"
    )


def as_expected(proof: Proof, counterexamples: Sequence[Counterexample]) -> bool:
    expect = proof.header.expect
    places = [(c.failure.kind, c.failure.function) for c in counterexamples]
    return expect is not None and places == [(expect.kind, expect.function)]


def _result(harness: Harness, outcome: Outcome) -> Result:
    proof, expect = harness.proof, harness.proof.header.expect
    result = described(proof, outcome.verdict, outcome.reason)
    result.assumptions = list(harness.assumptions)
    result.lemmas = [lemma.id for lemma in harness.lemmas]
    result.counterexamples = outcome.counterexamples
    result.ok = outcome.verdict == "proved" and expect is None
    if outcome.verdict == "refuted" and outcome.reason:
        result.reason = f"it may fail at other places too: {outcome.reason}"
    if expect and outcome.verdict == "refuted" and as_expected(proof, outcome.counterexamples):
        result.ok = outcome.reason is None
        result.verdict = "refuted" if result.ok else "unknown"
    elif expect and outcome.verdict in ("proved", "refuted"):
        result.reason = f"expected one failure, of kind {expect.kind} in {expect.function}"
    return result


def _account_for_lemmas(harnesses: dict[Proof, Harness], results: dict[Proof, Result]) -> None:
    """A verdict stands only if all the lemmas under it are proved, and none leans on itself."""
    own = {proof: result.verdict for proof, result in results.items()}

    def under(proof: Proof) -> list[Proof]:
        found = list(harnesses[proof].lemmas) if proof in harnesses else []
        for lemma in found:
            found += (
                [p for p in harnesses[lemma].lemmas if p not in found] if lemma in harnesses else []
            )
        return found

    for proof in harnesses:
        result, faults = results[proof], []
        for lemma in under(proof):
            if lemma in under(lemma):
                faults.append(f"{lemma.span}: the lemma {lemma.id} leans on itself")
            elif own[lemma] != "proved":
                faults.append(
                    f"{lemma.span}: it rests on the lemma {lemma.id}, which is {own[lemma]}"
                )
            axioms = (text for text in results[lemma].assumptions if text.startswith("axiom "))
            result.assumptions += [text for text in axioms if text not in result.assumptions]
            result.bounds += [text for text in lemma.header.bounds if text not in result.bounds]
        if faults and (result.ok or result.verdict in ("proved", "vacuous")):
            result.verdict, result.ok, result.reason = "unknown", False, faults[0]
