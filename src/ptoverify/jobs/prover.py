"""Deciding one proof. This runs in a worker."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator
from dataclasses import replace

from msgspec import Struct

from ptoverify.asl.errors import AslError, LimitError
from ptoverify.asl.source import Span
from ptoverify.encode.entry import Encoding, encode
from ptoverify.encode.events import Event, Role, arrives, having
from ptoverify.encode.flow import Plan
from ptoverify.encode.loops import LOOP_SUMMARY
from ptoverify.engine.runs import MisfitError, Runner
from ptoverify.engine.search import DisagreementError, Pass, Search
from ptoverify.jobs.harness import Harness
from ptoverify.results import Counterexample, Witness
from ptoverify.smt.rewrite import Model
from ptoverify.smt.strategy import Solver, UndecidedError
from ptoverify.smt.terms import Term, and_

_DEPTHS = (1, 2, 4, 16, 64, 256, 1024)
# With invariants or abstractions, unrolling only looks for real runs, and gets this long for it.
_HUNT_SECONDS = 12.0
# After a counterexample, this share of the budget goes to other failing places; less in a hunt.
_FURTHER_SHARE = 1 / 6
_FURTHER_HUNT_SECONDS = 2.0


class Outcome(Struct):
    """A proof's verdict, taking its lemmas as true. Refuted with a `reason`, it may lack places."""

    verdict: str
    counterexamples: list[Counterexample] = []
    reason: str | None = None
    queries: list[str] = []


class Prover:
    """`evidence` keeps the queries behind the outcome; with `first_only`, one failure will do."""

    def __init__(
        self,
        harness: Harness,
        seconds: float,
        seed: int = 0,
        interim: Callable[[Outcome], None] = lambda _: None,
        *,
        evidence: bool = False,
        first_only: bool = False,
    ) -> None:
        self.harness, self.interim = harness, interim
        self.evidence, self.first_only = evidence, first_only
        self.solver = Solver(seconds, seed)
        self.deadline, self.further = self.solver.deadline, seconds * _FURTHER_SHARE
        self.hunting = False
        self.runner = Runner(harness.function, harness.plan.lemmas)
        self.search = Search(self.runner, self.solver, self._on_found)

    def decide(self) -> Outcome:
        try:
            outcome = self._decide()
        except _EnoughError:
            outcome = self._refuted("other failing places were not looked for")
        except DisagreementError as error:
            outcome = Outcome("error", list(self.search.found.values()), str(error))
        except (LimitError, RecursionError, MemoryError) as error:
            large = f"{self.harness.function.span}: the encoding is too large"
            reason = str(error) if isinstance(error, LimitError) else large
            outcome = (
                self._refuted(reason) if self.search.found else Outcome("unknown", reason=reason)
            )
        return outcome

    def _on_found(self) -> None:
        if self.first_only:
            raise _EnoughError
        if not self.harness.proof.header.expect:
            now = time.process_time()
            self.deadline = min(self.deadline, now + self.further)
            hunt = now + _FURTHER_HUNT_SECONDS if self.hunting else self.deadline
            self.solver.deadline = min(self.solver.deadline, self.deadline, hunt)
        self.interim(self._refuted("the time ran out in the search for other failing places"))

    def _refuted(self, gap: str | None) -> Outcome:
        return Outcome("refuted", list(self.search.found.values()), gap)

    def _decide(self) -> Outcome:
        self._try_supplied()
        hinted = self.harness.has_hints
        self.solver.deadline -= min(_HUNT_SECONDS, self.solver.remaining() / 3) if hinted else 0
        best = self.search.explore(encode(self.harness.function, self.harness.plan))
        for plan in self._exact_plans() if best.gap and (hinted or best.deeper_may_help) else ():
            known = len(self.search.found)
            latest = self.search.explore(encode(self.harness.function, plan))
            # Where the author's hints fail, unrolling may find a run but does not make up for them.
            best = best if hinted or (latest.out_of_time and not latest.deeper_may_help) else latest
            if (
                not latest.deeper_may_help
                or latest.out_of_time
                or (hinted and len(self.search.found) > known)
            ):
                break
        self.solver.deadline, self.hunting = self.deadline, False
        if self.search.found:
            return self._refuted(self._gap_that_remains(best))
        if best.gap:
            return Outcome("unknown", reason=best.gap)
        queries = list(self.solver.refuted) if self.evidence else []
        outcome = self._check_reached(best)
        outcome.queries = queries
        return outcome

    def _gap_that_remains(self, best: Pass) -> str | None:
        """With its failing places known, the first plan may now cover all other runs."""
        if best.gap and self.harness.has_hints and not best.out_of_time:
            return self.search.explore(best.encodings).gap
        return best.gap

    def _try_supplied(self) -> None:
        proof = self.harness.proof
        if (given := proof.header.witness) is None:
            return
        names = {formal.name for formal in proof.function.signature.inputs}
        inputs = {
            path: text
            for path, text in given.items()
            if path.replace("[", ".").split(".")[0] in names
        }
        state = {path: text for path, text in given.items() if path not in inputs}
        try:
            self.search.keep(self.runner.run(Witness(inputs=inputs, state=state)), supplied=True)
        except MisfitError as error:
            raise AslError(proof.span, f"in the witness: {error}") from None

    def _exact_plans(self) -> Iterator[Plan]:
        self.hunting = self.harness.has_hints
        hunt = _FURTHER_HUNT_SECONDS if self.search.found else _HUNT_SECONDS
        limited = time.process_time() + hunt if self.hunting else self.deadline
        self.solver.deadline = min(self.deadline, limited)
        for depth in _DEPTHS:
            if self.solver.remaining() > 0:
                yield replace(
                    self.harness.plan,
                    unroll=depth,
                    summarise_above=None,
                    invariants={},
                    abstract={},
                )

    # Vacuity

    def _check_reached(self, proved: Pass) -> Outcome:
        """Executes runs until each assertion and cover has been reached."""
        missing = list(self.harness.targets)
        try:
            possible = self._reach(proved.encodings, missing)
            for plan in self._exact_plans() if possible and missing else ():
                self._reach(list(encode(self.harness.function, plan)), missing)
                if not missing:
                    break
        except UndecidedError:
            possible = True
        if self.search.found:
            return self._refuted("an axiom or lemma that the proof rests on is false")
        if not missing:
            return Outcome("proved")
        span = missing[0]
        what = "the end of the proof" if span == self.harness.function.span else f"`{span.text}`"
        if possible:
            return Outcome("unknown", reason=f"{span}: no run was found that reaches {what}")
        return Outcome("vacuous", reason=f"{span}: no run reaches {what}")

    def _reach(self, encodings: list[Encoding], missing: list[Span]) -> bool:
        """Takes what runs reach out of `missing`. True if the encodings may reach more."""

        def wanted(event: Event) -> bool:
            return event.role is Role.REACH and event.place.span in missing

        possible = False
        for encoding in encodings:
            # No run fails, so only assumptions and cuts can stop one. True facts help where the
            # encoding is inexact.
            stops = (Role.DISCARD, Role.CUT, *([Role.ABSURD] if encoding.approximations else []))
            while missing:
                goal = and_(encoding.hypothesis, arrives(encoding.events, wanted, having(*stops)))
                if (model := self.solver.decide(goal)) is None:
                    break
                if not self._executes(encoding, goal, model, missing):
                    possible = True
                    break
        return possible

    def _executes(self, encoding: Encoding, goal: Term, model: Model, missing: list[Span]) -> bool:
        exact = not encoding.approximations
        # A summarised loop may take any time to execute, unless its count is made small.
        if any(place.what == LOOP_SUMMARY for place in encoding.approximations):
            run = self.search.small_run(encoding, goal, model)
        else:
            run = self.search.execute(encoding, model)
            if not exact and (run.failure or run.discarded):
                run = self.search.small_run(encoding, goal, model)
        reached = set(self.runner.machine.reached)
        if not run.failure and not run.discarded:
            reached.add(self.harness.function.span)
        progress = not reached.isdisjoint(missing)
        missing[:] = [span for span in missing if span not in reached]
        if run.failure and self.harness.plan.lemmas - {self.harness.function}:
            self.search.keep(run)
        elif run.failure:
            raise DisagreementError(
                f"the solver finds no failure, but execution does: {run.failure}"
            )
        elif exact and not progress:
            raise DisagreementError(
                f"the solver finds a run that reaches {missing[0]}, "
                "but execution does not get there"
            )
        return progress


class _EnoughError(Exception):
    """Ends a search at its first counterexample."""
