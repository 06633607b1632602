"""`prove`: the chosen proofs, with their lemmas and contracts, from the cache or from workers."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Collection, Container, Sequence
from functools import cache
from typing import NamedTuple

from ptoverify.asl.declarations import Function
from ptoverify.asl.graph import effects
from ptoverify.encode.plan import Fact
from ptoverify.engine.exercise import Exercise
from ptoverify.engine.harness import Harness
from ptoverify.engine.proving import Outcome, Prover
from ptoverify.jobs.obligations import Obligations, described
from ptoverify.jobs.proof_cache import Entry, Hashes, refuted_again
from ptoverify.jobs.workspace import Progress, Workspace, quiet
from ptoverify.results import NOT_TYPE_CHECKED, Counterexample, Result
from ptoverify.spec.headers import ContractHeader
from ptoverify.spec.proofs import Proof
from ptoverify.tasks.scheduler import schedule
from ptoverify.tasks.workers import Finished


def prove(
    workspace: Workspace,
    proofs: Sequence[Proof],
    progress: Progress = quiet,
    evidence: bool = False,
) -> list[Result]:
    """The results of the proofs, then those of the lemmas and contracts that were not chosen.

    With `evidence` nothing comes from the cache, and `details["queries"]` has each proof's SMT-LIB.
    """
    return list(Proving(workspace, proofs, progress, evidence).run().values())


def proved_contracts(
    workspace: Workspace, names: Container[str]
) -> tuple[dict[Function, Fact], list[Result]]:
    """For another job to use: the contracts on these functions that hold, and every result."""
    chosen = [
        proof
        for proof in workspace.catalogue.default
        if isinstance(proof.header, ContractHeader)
        and proof.header.function in names
        and not proof.book.is_library
    ]
    proving = Proving(workspace, chosen)
    results, facts = proving.run(), proving.obligations.facts
    held = [facts[proof] for proof in chosen if results[proof].verdict == "proved"]
    # A user's contract comes first, and replaces a bundled one.
    return {fact.function: fact for fact in reversed(held)}, [results[proof] for proof in chosen]


class _Brief(NamedTuple):
    """What a worker is told: the positions of the contracts that hold, and a refutation to try."""

    held: list[int]
    earlier: Outcome | None


class Proving:
    def __init__(
        self,
        workspace: Workspace,
        proofs: Sequence[Proof],
        progress: Progress = quiet,
        evidence: bool = False,
        afresh: Collection[Proof] = (),
        first_only: Collection[Proof] = (),
    ) -> None:
        """The proofs in `afresh` do not come from the cache. For those in `first_only`, one failing
        place will do."""
        self.afresh, self.first_only = afresh, first_only
        self.workspace, self.progress, self.evidence = workspace, progress, evidence
        self.obligations = Obligations(workspace, proofs)
        self.outcomes: dict[Proof, Outcome] = {}
        # A result is final once those of all its lemmas are. Until then it waits in `_held`.
        self.results: dict[Proof, Result] = {}
        self._held: dict[Proof, Result] = {}
        self._users: dict[Proof, list[Proof]] = defaultdict(list)
        for proof in self.obligations.order:
            for lemma in self.obligations.lemmas(proof):
                self._users[lemma].append(proof)
        self._entries: dict[Proof, Entry] = {}
        self._hashes = cache(Hashes)

    def run(self, enough: Callable[[], bool] = lambda: False) -> dict[Proof, Result]:
        """Once there are `enough` results, the other proofs get none."""
        obligations, settings = self.obligations, self.workspace.settings
        for proof, result in obligations.settled.items():
            self._release(proof, result)
        # Those that reach most are likely to take longest, and should not be the last to start.
        tasks = sorted(
            obligations.harnesses.values(),
            key=lambda h: (not h.loops, -len(effects(h.function).reads), -len(h.function.text)),
        )
        position = {harness.proof: at for at, harness in enumerate(tasks)}

        def needs(at: int) -> list[int]:
            """A contract must be final before it is used, and so must the lemmas under it."""
            proof = tasks[at].proof
            waits = proof in obligations.facts or self._is_under_contract(proof)
            needed = obligations.leans_on(proof) if waits else obligations.contracts[proof]
            return [position[p] for p in needed if p in position and p not in obligations.circular]

        def work(harness: Harness, brief: _Brief, tell: Callable[[Outcome], None]) -> Outcome:
            if brief.earlier and (again := refuted_again(harness, brief.earlier, settings.effort)):
                return again
            facts = (obligations.facts[tasks[at].proof] for at in brief.held)
            contracts = {fact.function: fact for fact in facts}
            return Prover(
                harness,
                contracts,
                settings.effort,
                settings.seed,
                tell,
                evidence=self.evidence,
                first_only=harness.proof in self.first_only,
            ).decide()

        def start(harness: Harness) -> _Brief | None:
            held = self._usable(harness.proof)
            if self._lacks_a_contract(harness, held) or self._from_cache(harness, held):
                return None
            entry = self._entries[harness.proof]
            earlier = None if self._is_fresh(harness.proof) else entry.of_same_bodies()
            refutation = earlier if earlier and earlier.verdict == "refuted" else None
            return _Brief([position[p] for p in held], refutation)

        jobs, timeout = settings.jobs, settings.timeout
        for finished in schedule(tasks, needs, start, work, jobs, timeout, eager=True):
            self._finish(finished)
            if enough():
                return {p: self.results[p] for p in obligations.order if p in self.results}
        return {proof: self.results[proof] for proof in obligations.order}

    def opened(self, proof: Proof) -> set[str]:
        """After `run`, the labels of the functions whose bodies its verdict rests on."""
        return set(self.outcomes[proof].opened if proof in self.outcomes else ())

    def exercise(self, proof: Proof) -> Exercise | None:
        """After `run`, what the proof exercised, if that is known."""
        entry = self._entries.get(proof)
        return entry.exercise(self.outcomes[proof]) if entry else None

    def _is_under_contract(self, proof: Proof) -> bool:
        return bool(self.obligations.facts and self._users.get(proof))

    def _usable(self, proof: Proof) -> list[Proof]:
        results = self.results
        contracts = self.obligations.contracts[proof]
        return [c for c in contracts if c in results and results[c].verdict == "proved"]

    def _lacks_a_contract(self, harness: Harness, held: list[Proof]) -> bool:
        """A proof that names its contracts is written for them, and is not tried without one."""
        proof = harness.proof
        lacking = [c for c in self.obligations.contracts[proof] if c not in held]
        if proof.header.contracts is None or not lacking:
            return False
        contract, verdict = lacking[0], self.results.get(lacking[0])
        state = verdict.verdict if verdict else "not proved"
        reason = f"{contract.span}: it rests on the contract {contract.id}, which is {state}"
        self._release(proof, self._result(harness, Outcome("unknown", reason=reason)))
        return True

    def _from_cache(self, harness: Harness, held: list[Proof]) -> bool:
        facts = [self.obligations.facts[contract] for contract in held]
        hashes = self._hashes(harness.proof.book)
        entry = self._entries[harness.proof] = Entry(self.workspace, harness, facts, hashes)
        if self._is_fresh(harness.proof):
            return False
        if stored := entry.get(harness.proof in self.first_only):
            result = self._result(harness, stored)
            result.cached = True
            self._release(harness.proof, result)
        return stored is not None

    def _is_fresh(self, proof: Proof) -> bool:
        return self.evidence or proof in self.afresh

    def _finish(self, finished: Finished[Harness, Outcome]) -> None:
        harness, outcome = finished.task, _outcome(finished, self.workspace.settings.timeout)
        self._entries[harness.proof].put(outcome, harness.proof in self.first_only)
        result = self._result(harness, outcome)
        result.seconds = round(finished.seconds, 3)
        result.details |= {"queries": outcome.queries} if self.evidence else {}
        self._release(harness.proof, result)

    def _result(self, harness: Harness, outcome: Outcome) -> Result:
        proof, expect = harness.proof, harness.proof.header.expect
        self.outcomes[proof] = outcome
        result = described(proof, outcome.verdict, outcome.reason)
        result.assumptions = list(harness.assumptions)
        result.lemmas = [lemma.id for lemma in harness.lemmas]
        result.contracts, result.open_goals = outcome.contracts, outcome.open_goals
        result.counterexamples = outcome.counterexamples
        result.ok = outcome.verdict == "proved" and expect is None
        result.notes = [NOT_TYPE_CHECKED] * (outcome.verdict == "proved") + [
            f"the contract {id_} is too weak for it, so it was proved on the function's body"
            for id_ in outcome.too_weak
        ]
        if outcome.verdict == "refuted" and outcome.reason:
            result.reason = f"it may fail at other places too: {outcome.reason}"
        if expect and outcome.verdict == "refuted" and as_expected(proof, outcome.counterexamples):
            result.ok = outcome.reason is None
            result.verdict = "refuted" if result.ok else "unknown"
        elif expect and outcome.verdict in ("proved", "refuted"):
            result.reason = f"expected one failure, of kind {expect.kind} in {expect.function}"
        return result

    def _release(self, proof: Proof, result: Result) -> None:
        """Makes final each result whose lemmas now are."""
        obligations, pending = self.obligations, [proof]
        self._held[proof] = result
        while pending:
            proof = pending.pop()
            final = all(lemma in self.results for lemma in obligations.lemmas(proof))
            if proof in self._held and (final or proof in obligations.circular):
                self.results[proof] = self._with_premises(proof, self._held.pop(proof))
                self.progress(self.results[proof], len(obligations.order))
                pending += self._users[proof]

    def _with_premises(self, proof: Proof, result: Result) -> Result:
        """A verdict stands only if all the lemmas under it are proved, and none leans on itself."""
        obligations, fault = self.obligations, None
        if proof in obligations.circular:
            fault = f"{proof.span}: the lemma {proof.id} leans on itself"
        used = [c for c in obligations.contracts.get(proof, ()) if c.id in result.contracts]
        for premise in used if fault else (*obligations.lemmas(proof), *used):
            under = self.results[premise]
            if under.verdict != "proved" and not fault:
                fault = (
                    f"{premise.span}: it rests on the lemma {under.id}, which is {under.verdict}"
                )
            axioms = (text for text in under.assumptions if text.startswith("axiom "))
            result.assumptions = list(dict.fromkeys([*result.assumptions, *axioms]))
            result.bounds = list(dict.fromkeys([*result.bounds, *under.bounds]))
        if fault and (result.ok or result.verdict in ("proved", "vacuous")):
            result.verdict, result.ok, result.reason, result.notes = "unknown", False, fault, []
        return result


def _outcome(finished: Finished[Harness, Outcome], timeout: float) -> Outcome:
    if finished.status == "crashed":
        examples = finished.value.counterexamples if finished.value else []
        return Outcome("error", examples, finished.detail)
    if finished.value:
        return finished.value
    after = f" after {timeout:g} s" * (finished.status == "timeout")
    return Outcome(
        "unknown", reason=f"{finished.task.function.span}: {finished.why_stopped}{after}"
    )


def as_expected(proof: Proof, counterexamples: Sequence[Counterexample]) -> bool:
    expect = proof.header.expect
    places = [(c.failure.kind, c.failure.function) for c in counterexamples]
    return expect is not None and places == [(expect.kind, expect.function)]
