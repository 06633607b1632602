"""The proofs that a change can reach, run in both revisions and sorted by what became of them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager

from msgspec.structs import replace

from ptoverify.asl.declarations import ClauseQuestion, Declaration
from ptoverify.asl.errors import AslError, InputError
from ptoverify.engine.harness import Harness
from ptoverify.engine.runs import account
from ptoverify.jobs.diff.edits import Edits
from ptoverify.jobs.diff.places import same_code, same_place
from ptoverify.jobs.exhibits.entries import proofs_by_id
from ptoverify.jobs.obligations import Obligations, described, resolve
from ptoverify.jobs.prove import Proving, prove
from ptoverify.jobs.workspace import Progress, Workspace
from ptoverify.results import (
    INCONCLUSIVE,
    Change,
    Counterexample,
    Failure,
    Location,
    Result,
)
from ptoverify.spec.proofs import Proof
from ptoverify.tasks.scheduler import run_tasks

# Gives the progress display for the part of the work that it is told the name of.
Stage = Callable[[str], AbstractContextManager[Progress]]


class ProofDiff:
    def __init__(self, old: Workspace, new: Workspace, edits: Edits) -> None:
        self.old, self.new, self.edits = old, new, edits
        self.earlier, self.later = map(proofs_by_id, (old, new))
        was, now = (side.subject.clauses.by_id for side in (old, new))
        self.flipped = {id_: c for id_, c in (was | now).items() if (id_ in was) != (id_ in now)}

    def run(self, proofs: Sequence[Proof], stage: Stage) -> list[Result]:
        reached = [*filter(self._is_reached, proofs)]
        wanted = [
            self.earlier[proof.id]
            for proof in Obligations(self.new, reached).order
            if not (isinstance(new := resolve(self.new, proof), Result) and _needs_decoder(new))
        ]
        unusable = {p.id: r for p in wanted if isinstance(r := self._before(p), Result)}
        usable = [proof for proof in wanted if proof.id not in unusable]
        with stage("proofs in the old revision") as progress:
            before = prove(self.old, usable, progress)
        was = {result.id: result for result in before} | unusable
        # Where a proof had no failing place, the first shows that it is newly broken. The search
        # for others would take most of the time.
        clean = {id_ for id_, result in was.items() if result.verdict in ("proved", "stale")}
        first_only = {p for p in reached if p.id in clean and not p.header.expect}
        with stage("proofs in the new revision") as progress:
            after = Proving(self.new, reached, progress, first_only=first_only).run().values()
        results = {proof.id: _untouched(proof) for proof in proofs}
        for result in after:
            old = was.get(result.id, result)
            result.before = old.verdict
            result.counterexamples = [self._judged(c, old) for c in result.counterexamples]
            result.change = _change(old, result)
            results[result.id] = result
        return list(results.values())

    def _before(self, proof: Proof) -> Harness | Result:
        """A fault in the old revision must not stop the change that mends it."""
        try:
            return resolve(self.old, proof)
        except AslError as error:
            return described(proof, "stale", str(error))

    def _is_reached(self, proof: Proof) -> bool:
        new = resolve(self.new, proof)
        if isinstance(new, Result) and _needs_decoder(new):
            return True
        if not self.edits.any_text:
            return False
        old = self._before(self.earlier[proof.id])
        if isinstance(old, Result) or isinstance(new, Result):
            return True
        try:
            harnesses = _with_lemmas(self.old, old) + _with_lemmas(self.new, new)
        except AslError:
            return True
        tied = {
            id_ for h in harnesses for p in h.lemmas for id_ in (p.header.when, p.header.unless)
        }
        # An annotation takes a loop's variables by name, so for it even a renaming counts.
        annotated = (owner.name for h in harnesses for owner, _ in h.loops)
        return (
            not tied.isdisjoint(self.flipped)
            or any(self.edits.old.text(name) != self.edits.new.text(name) for name in annotated)
            or any(self._has_changed(d) for harness in harnesses for d in harness.declarations)
        )

    def _has_changed(self, declaration: Declaration) -> bool:
        changed = self.flipped if isinstance(declaration, ClauseQuestion) else self.edits.edited
        return declaration.name in changed

    def _judged(self, example: Counterexample, old: Result) -> Counterexample:
        new = example.failure
        known = any(
            same_code(other.failure, new) and same_place(self.edits, other.failure, new)
            for other in old.counterexamples
        )
        if not known and old.verdict not in ("proved", "skipped", "stale"):
            failure = self._fails_before(old.id, example)
            known = failure is not None and same_place(self.edits, failure, new)
        if known:
            return example
        return replace(example, new_place=True, blamed=self._blamed(old.id, example))

    def _blamed(self, id_: str, example: Counterexample) -> list[Location]:
        """The changes on a run's way, from the failing place outwards."""
        harness = resolve(self.new, self.later[id_])
        assert isinstance(harness, Harness)
        stack = (frame.function for frame in reversed(example.stack))
        entered = dict.fromkeys((*stack, *example.functions))
        own = [d for d in harness.declarations if d.program.proofs and d.name in entered]
        found = self.edits.passed_through(entered, {d.name: d.text for d in own})
        asked = {u.name for d in own for u in d.uses if isinstance(u, ClauseQuestion)}
        for name, clause in self.flipped.items():
            if name in (*asked, harness.proof.header.when, harness.proof.header.unless):
                found.append(Location(function=name, file=clause.file, line=clause.line))
        return found

    def _fails_before(self, id_: str, example: Counterexample) -> Failure | None:
        """How the same input fails in the old revision, if it does."""

        def work(harness: Harness, _: Callable[[Failure | None], None]) -> Failure | None:
            try:
                failure = harness.runner().run(example).failure
            except InputError:
                return None
            return account(failure)[0] if failure else None

        if not isinstance(harness := self._before(self.earlier[id_]), Harness):
            return None
        (finished,) = run_tasks([harness], work, 1, self.old.settings.timeout)
        return finished.value


def _with_lemmas(side: Workspace, harness: Harness) -> list[Harness]:
    """A lemma's hints are no part of the proof that uses it, but its verdict depends on them."""
    found, lemmas = [harness], list(harness.lemmas)
    for lemma in lemmas:
        if isinstance(inner := resolve(side, lemma), Harness):
            found.append(inner)
            lemmas += [other for other in inner.lemmas if other not in lemmas]
    return found


def _needs_decoder(result: Result) -> bool:
    return bool(result.details.get("needs_decoder"))


def _untouched(proof: Proof) -> Result:
    same = "unaffected"
    return replace(described(proof, same), ok=True, before=same, change=same)


def _change(old: Result, new: Result) -> Change:
    if _needs_decoder(new):
        return "not run"
    if new.verdict == "skipped":
        return "unaffected" if old.verdict == "skipped" else "newly skipped"
    if new.ok:
        return "unaffected" if old.ok else "fixed"
    fresh = any(example.new_place for example in new.counterexamples)
    if new.verdict in (*INCONCLUSIVE, "error"):
        doubted = old.verdict in INCONCLUSIVE and not fresh
        return "still inconclusive" if doubted else "newly inconclusive"
    # A proof that is `proved` and not ok was expected to be refuted.
    if old.ok or fresh or new.verdict == "proved" != old.verdict:
        return "newly broken"
    # A search for further places that was cut short may have missed a new one.
    return "newly inconclusive" if new.reason and not old.reason else "still failing"
