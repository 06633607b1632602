"""The proofs that a change can reach, run in both revisions and sorted by what became of them."""

from __future__ import annotations

import time
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, suppress
from functools import cached_property
from random import Random

from msgspec.structs import replace

from ptoverify.asl.declarations import ClauseQuestion, Declaration, Function, Global
from ptoverify.asl.errors import AslError, InputError
from ptoverify.asl.graph import reachable
from ptoverify.engine.equivalence.meeting import Meetings
from ptoverify.engine.harness import Harness
from ptoverify.engine.runs import account
from ptoverify.jobs.diff.edits import Edits
from ptoverify.jobs.diff.places import same_code, same_place
from ptoverify.jobs.diff.rewrites import (
    has_other_text,
    is_rewritten,
    own_code,
    was_removed,
    weakening,
)
from ptoverify.jobs.diff.targets import met_by, parting_places
from ptoverify.jobs.exhibits.entries import proofs_by_id
from ptoverify.jobs.obligations import Obligations, described, resolve
from ptoverify.jobs.prove import Proving, prove
from ptoverify.jobs.workspace import Progress, Workspace, quiet
from ptoverify.results import (
    INCONCLUSIVE,
    Change,
    Counterexample,
    Failure,
    Location,
    Result,
    Witness,
)
from ptoverify.spec.generated import REMEDY
from ptoverify.spec.proofs import Proof
from ptoverify.tasks.scheduler import run_tasks

# Gives the progress display for the part of the work that it is told the name of.
Stage = Callable[[str], AbstractContextManager[Progress]]
DECODER_REMEDY = "pass --generate, or --base-generator"
_MANY_BROKEN = 20
_CUT_SHORT = f"the --budget ran out, and at least {_MANY_BROKEN} other proofs are newly broken"
# It is wasted work to ask whether each proof is out of reach, if few are. So a sample of so many
# is looked at first, and the rest only if this share of it was spared.
_SAMPLE, _WORTH_NARROWING = 24, 0.25


class _Lookup(Proving):
    """Looks in the cache as a run would, and keeps no result."""

    def _release(self, proof: Proof, result: Result) -> None:
        return

    def is_cached(self, proof: Proof) -> bool:
        """Whether it would come from the cache, if all its contracts held."""
        obligations = self.obligations
        return self._from_cache(obligations.harnesses[proof], obligations.contracts[proof])


class ProofDiff:
    """Past the `deadline`, a change that has broken many proofs is not put to the others."""

    def __init__(self, old: Workspace, new: Workspace, edits: Edits, deadline: float) -> None:
        self.old, self.new, self.edits, self.deadline = old, new, edits, deadline
        self.earlier, self.later = map(proofs_by_id, (old, new))
        self._harnesses: dict[Proof, tuple[Harness, Harness] | None] = {}
        self._old_proving = Proving(old, [])
        was, now = (side.subject.clauses.by_id for side in (old, new))
        self.flipped = {id_: c for id_, c in (was | now).items() if (id_ in was) != (id_ in now)}

    def run(self, selectors: Sequence[str], stage: Stage) -> list[Result]:
        proofs, removed = self._chosen(selectors)
        reached = [*filter(self._is_reached, proofs)]
        lookup = _Lookup(self.new, reached)
        narrow = [*filter(self._may_narrow, reached)]
        cached = dict.fromkeys(filter(lookup.is_cached, narrow))
        with stage("proofs within reach") as progress:
            spared = self._spared([p for p in narrow if p not in cached], progress)
        results = {proof.id: _untouched(proof) for proof in proofs}
        results |= self._run([proof for proof in reached if proof not in spared], stage)
        # These name a contract that broke, which is no news of those that the change misses.
        doubted = [p for p in cached if results[p.id].change == "newly inconclusive"]
        doubted = [p for p in doubted if not self._used_a_broken_contract(p, results)]
        results |= {proof.id: _untouched(proof) for proof in self._out_of_reach(doubted, quiet)}
        self._judge_rewrites(results)
        results |= {proof.id: _removed(proof) for proof in removed}
        return list(results.values())

    def passing_runs(self, proof: Proof) -> list[Witness]:
        """After `run`: those that a proof of the old revision executed, if it was run."""
        exercise = self._old_proving.exercise(proof)
        return exercise.runs if exercise else []

    def _used_a_broken_contract(self, proof: Proof, results: dict[str, Result]) -> bool:
        before = self._old_proving.results.get(self.earlier[proof.id])
        used = (results[id_] for id_ in before.contracts if id_ in results) if before else ()
        return not all(result.ok for result in used)

    def _chosen(self, selectors: Sequence[str]) -> tuple[list[Proof], list[Proof]]:
        """The new revision's proofs, and those of the old that were removed."""
        was, now = self.old.catalogue, self.new.catalogue
        old, new = ([], []) if selectors else (was.default, now.default)
        for selector in selectors:
            with suppress(InputError):
                old += was.select([selector])
            try:
                new += now.select([selector])
            except InputError:
                was.select([selector])
        families = {p.family.id: p.family for p in self.later.values() if p.family}
        gone = (proof for proof in dict.fromkeys(old) if proof.id not in self.later)
        own = self.old.settings.proofs != self.new.settings.proofs
        return [*dict.fromkeys(new)], [p for p in gone if own and was_removed(p, families)]

    def _run(self, reached: list[Proof], stage: Stage) -> dict[str, Result]:
        wanted = [
            proof.id
            for proof in Obligations(self.new, reached).order
            if not (isinstance(new := resolve(self.new, proof), Result) and _needs_decoder(new))
        ]
        unusable = {id_: r for id_ in wanted if isinstance(r := self._before(id_), Result)}
        usable = [self.earlier[id_] for id_ in wanted if id_ not in unusable]
        with stage("proofs in the old revision") as progress:
            self._old_proving = Proving(self.old, usable, progress)
            before = self._old_proving.run().values()
        was = {result.id: result for result in before} | unusable
        # Where a proof had no failing place, the first shows that it is newly broken. The search
        # for others would take most of the time.
        clean = {id_ for id_, result in was.items() if result.verdict in ("proved", "stale")}
        first_only = {p for p in reached if p.id in clean and not p.header.expect}
        with stage("proofs in the new revision") as progress:
            proving = Proving(self.new, reached, progress, first_only=first_only)
            after = proving.run(lambda: self._is_enough(proving)).values()
        for result in after:
            old = was.get(result.id, result)
            result.before = old.verdict if result.id in self.earlier else None
            result.counterexamples = [self._judged(c, old) for c in result.counterexamples]
            result.change = _change(old, result)
            if result.reason and _needs_decoder(result):
                result.reason = result.reason.replace(REMEDY, DECODER_REMEDY)
        left = (proof for proof in reached if proof not in proving.results)
        return {result.id: result for result in (*after, *map(_cut_short, left))}

    def _is_enough(self, proving: Proving) -> bool:
        if time.monotonic() < self.deadline:
            return False
        results = (proving.results.get(proof) for proof in proving.first_only)
        return (
            sum(1 for result in results if result and result.verdict == "refuted") >= _MANY_BROKEN
        )

    def _before(self, id_: str) -> Harness | Result:
        """A fault in the old revision must not stop the change that mends it."""
        if id_ not in self.earlier:
            return described(self.later[id_], "skipped")
        try:
            return resolve(self.old, self.earlier[id_])
        except AslError as error:
            return described(self.earlier[id_], "stale", str(error))

    def _both(self, proof: Proof) -> tuple[Harness, Harness] | None:
        if proof not in self._harnesses:
            old, new = self._before(proof.id), resolve(self.new, proof)
            both = (old, new) if isinstance(old, Harness) and isinstance(new, Harness) else None
            self._harnesses[proof] = both
        return self._harnesses[proof]

    def _is_reached(self, proof: Proof) -> bool:
        if not self.edits.any_text and not self._proofs_differ:
            new = resolve(self.new, proof)
            return isinstance(new, Result) and _needs_decoder(new)
        if (both := self._both(proof)) is None or has_other_text(*both):
            return True
        try:
            harnesses = _with_lemmas(self.old, both[0]) + _with_lemmas(self.new, both[1])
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

    @cached_property
    def _proofs_differ(self) -> bool:
        was, now = (
            {s.name: s.text for book in {p.book for p in proofs.values()} for s in book.sources}
            for proofs in (self.earlier, self.later)
        )
        return was != now

    def _may_narrow(self, proof: Proof) -> bool:
        """A proof about an instruction names the whole specification, and runs little of it. It is
        enough to know which functions it calls, unless its own code has another meaning."""
        # A finding's program starts at reset, which takes longer to encode than to execute.
        if proof.header.expect or not (proof.family or proof.header.instructions):
            return False
        if not (both := self._both(proof)):
            return False
        if has_other_text(*both) or self.flipped or any(harness.loops for harness in both):
            return False
        was, now = map(own_code, both)
        named = (used for own in (*was, *now) for used in own.uses)
        computed = [d.computed for d in was] == [d.computed for d in now]
        initial = (d.footprint.calls for d in was if isinstance(d, Global))
        return (
            computed
            and not any(f.name in self.edits.causes for calls in initial for f in reachable(calls))
            and not any(d.name in self.edits.causes for d in named if not isinstance(d, Function))
        )

    def _spared(self, proofs: Sequence[Proof], progress: Progress) -> set[Proof]:
        sample = Random(0).sample(proofs, min(_SAMPLE, len(proofs)))
        spared = self._out_of_reach(sample, quiet)
        if len(spared) >= _WORTH_NARROWING * len(sample):
            spared |= self._out_of_reach([p for p in proofs if p not in sample], progress)
        return spared

    def _out_of_reach(self, proofs: Sequence[Proof], progress: Progress) -> set[Proof]:
        """Those whose runs call nothing that changed."""
        if not proofs:
            return set()
        meetings = Meetings(parting_places(self.edits))
        entries = [(self.earlier[proof.id].function, meetings) for proof in proofs]
        met = met_by(entries, self.new.settings, progress)
        return {proof for proof, names in zip(proofs, met, strict=True) if names == []}

    def _judge_rewrites(self, results: dict[str, Result]) -> None:
        """A proof that holds in both may do so because it was edited. Its old text is then proved
        of the new specification. A proof may follow a clause that was reworded with it."""
        passing = (r for r in results.values() if r.ok and r.verdict != "unaffected")
        pairs = (self._both(self.later[r.id]) for r in passing if self._proofs_differ)
        edited = {pair[1].proof.id: pair for pair in pairs if pair and is_rewritten(*pair)}
        signs = {id_: weakening(*pair) for id_, pair in edited.items()}
        held = [i for i in edited if not signs[i] and results[i].before == "proved"]
        if held and self.edits.edited:
            crossed = Workspace(self.old.settings, self.new.subject)
            texts = proofs_by_id(crossed)
            for result in prove(crossed, [texts[id_] for id_ in held if id_ in texts]):
                if result.id in held and result.verdict == "refuted":
                    signs[result.id] = "its old text fails in the new revision"
        reworded = {edit.name for edit in self.edits.listed() if edit.what == "clause"}
        for id_, sign in signs.items():
            follows = not reworded.isdisjoint(edited[id_][0].proof.header.requirements)
            results[id_].change = "weakened" if sign and not follows else "rewritten"
            results[id_].reason = sign or "its text changed"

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

        if not isinstance(harness := self._before(id_), Harness):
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


def _cut_short(proof: Proof) -> Result:
    return replace(described(proof, "unknown", _CUT_SHORT), change="not run")


def _removed(proof: Proof) -> Result:
    result = described(proof, "skipped", "the new revision does not have this proof")
    return replace(result, change="removed")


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
