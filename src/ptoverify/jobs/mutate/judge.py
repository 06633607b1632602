"""Deciding one mutant, by the cheapest means first. This runs in a worker."""

from __future__ import annotations

import contextlib
import time
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice, zip_longest
from typing import NamedTuple

from ptoverify.asl.declarations import Declaration, Function
from ptoverify.asl.errors import AslError, InputError
from ptoverify.encode.plan import Fact
from ptoverify.engine.contracts import contract_of
from ptoverify.engine.equivalence import Comparison, compare
from ptoverify.engine.harness import Harness, prepare
from ptoverify.engine.proving import Outcome, Prover
from ptoverify.engine.runs import Runner
from ptoverify.engine.testing import failing_around
from ptoverify.execute.machine import Machine
from ptoverify.jobs.mutate.edits import Edit
from ptoverify.jobs.mutate.mutant import Mutant, specified
from ptoverify.jobs.mutate.visitors import Visitors
from ptoverify.jobs.prove import as_expected
from ptoverify.jobs.workspace import Workspace
from ptoverify.results import (
    NOT_TYPE_CHECKED,
    Counterexample,
    Result,
    Witness,
    location,
    witness_in,
)
from ptoverify.smt.effort import PER_SECOND, Budget, units
from ptoverify.spec.headers import ContractHeader
from ptoverify.spec.proofs import Proof, may_use
from ptoverify.tasks.workers import time_limit

_RUN_SECONDS = 1.0
_MOST_OVERRUNS = 3
_COMPARE_SECONDS = 3.0
_FIRST_PROOF_SECONDS = 3.0
_MOST_CALLERS = 12
# Of the first few wide proofs, those that are slower than this are tested for as long before any
# is proved. Execution gets the last number to tell a function of a large specification apart.
_MOST_WALKS, _WALK_SECONDS, _STEERING_SECONDS = 3, 1.5, 0.5
# How many runs of each proof come before the comparison, and are spent on another clause.
_EARLY_RUNS = 40
_RECENT = 60
_HIDDEN = "all that calls it is proved to behave as before"
_NESTED = "it is so when called alone, but it takes part in a recursion with a limit"


class Trial(NamedTuple):
    proof: Proof
    witness: Witness


class Kill(NamedTuple):
    """`how` is `execution`, `solver`, `vacuous` or `expectation`."""

    proof: Proof
    how: str
    example: Counterexample | None = None
    reason: str | None = None


def blank(edit: Edit, harnesses: Sequence[Harness], verdict: str, reason: str | None) -> Result:
    clauses = (clause for harness in harnesses for clause in harness.proof.header.requirements)
    return Result(
        id=edit.id,
        verdict=verdict,
        ok=verdict in ("killed", "equivalent"),
        summary=edit.summary,
        requirements=sorted(set(clauses)),
        reason=reason,
        notes=[NOT_TYPE_CHECKED] * (verdict == "equivalent"),
        location=location(edit.function.name, edit.span),
        details={"before": edit.span.text, "after": edit.after},
    )


class Judge:
    """It learns as it goes: a run or proof that killed one mutant is tried early on the next.

    `contracts` are proved of the specification as it stands. With `visitors` the proofs are wide:
    a mutant comes with just those that encoded its statement, the likeliest to notice it first.
    """

    def __init__(
        self,
        workspace: Workspace,
        pools: Mapping[Proof, list[Witness]],
        seconds: float,
        contracts: Sequence[Harness],
        visitors: Visitors | None,
    ) -> None:
        self.workspace, self.pools, self.seconds = workspace, pools, seconds
        self.contracts, self.visitors = contracts, visitors
        self.recent: list[Trial] = []
        self.kills: Counter[tuple[Function, Proof]] = Counter()
        self.costs: dict[Proof, float] = {}
        self._users: dict[Function, list[Declaration] | None] = {}

    def decide(
        self, edit: Edit, harnesses: Sequence[Harness], stored: Sequence[Trial]
    ) -> Result | None:
        """None if the edit does not resolve. `stored` killed this function's mutants before."""
        # A contract that does not reach the edit holds of the mutant too.
        touched = {harness.proof for harness in harnesses}
        intact = [other for other in self.contracts if touched and other.proof not in touched]
        try:
            mutant = Mutant(self.workspace.subject, edit, [*harnesses, *intact])
        except AslError:
            return None
        return _Case(self, mutant, harnesses, [other.proof for other in intact]).decide(stored)

    def users(self, function: Function) -> list[Declaration] | None:
        """All that names a function in its own layer; None if some of that does not resolve."""
        if function not in self._users:
            program, name = function.program, function.name
            names = dict.fromkeys(
                subprogram.name
                for file in program.outlines
                if name in file.source.text
                for subprogram in file.subprograms
                if file.source.text.find(name, subprogram.span.start, subprogram.span.end) >= 0
            )
            candidates: list[Declaration] = [d for d in program.data if name in d.text]
            self._users[function] = None
            with contextlib.suppress(InputError):
                candidates += [other for name in names for other in program.functions(name)]
                for candidate in candidates:
                    candidate.resolve()
                self._users[function] = [
                    d for d in candidates if function in d.uses and d is not function
                ]
        return self._users[function]


class _Case:
    def __init__(
        self, judge: Judge, mutant: Mutant, harnesses: Sequence[Harness], intact: Sequence[Proof]
    ) -> None:
        self.judge, self.mutant, self.harnesses = judge, mutant, harnesses
        self.intact = intact
        self.settings, self.edited = judge.workspace.settings, mutant.edit.function
        self.proofs = [harness.proof for harness in harnesses]
        self.deadline = time.process_time() + judge.seconds * 0.9
        self.machine, self.overruns = Machine(), 0
        self.doubts: dict[Proof, str] = {}
        self.contracts: dict[Proof, Fact] = {}

    def left(self) -> float:
        return max(self.deadline - time.process_time(), 0.001)

    def decide(self, stored: Sequence[Trial]) -> Result:
        known = (trial for trial in (*self.judge.recent, *stored) if trial.proof in self.proofs)
        if kill := self.execute(chain(known, self.pooled(self.proofs, 0, _EARLY_RUNS))):
            return self.killed(kill)
        own = self.compare(self.edited, _COMPARE_SECONDS)
        if own.verdict == "equivalent" and not own.nested:
            return self.result("equivalent", "the function is proved to behave as before")
        if kill := self.execute(self.pooled(self.proofs, _EARLY_RUNS, None)):
            return self.killed(kill)
        if visitors := self.judge.visitors:
            # Comparing the callers of a large specification costs more than most of its proofs do.
            if kill := self.walk(visitors) or self.prove(self.proofs):
                return self.killed(kill)
            if self.callers_hide_edit():
                return self.result("equivalent", _HIDDEN)
        else:
            exposed, hidden = self.exposed()
            if hidden and not exposed:
                return self.result("equivalent", _HIDDEN)
            if kill := self.prove(exposed):
                return self.killed(kill)
        if self.doubts:
            proof, why = next(iter(self.doubts.items()))
            return self.result("unknown", f"{proof.id} is neither proved nor refuted: {why}")
        if own.out_of_time:
            # A longer comparison seldom gets through a large specification's loops.
            own = self.compare(self.edited, 2 * _COMPARE_SECONDS if visitors else self.left())
        if own.verdict == "equivalent" and not own.nested:
            return self.result("equivalent", "the function is proved to behave as before")
        if not own.counterexamples:
            reason = (
                f"every proof holds, and it may or may not be equivalent: {own.reason or _NESTED}"
            )
            return self.result("unknown", reason)
        result = self.result("survived", None if self.proofs else "no proof reaches this statement")
        result.counterexamples = own.counterexamples
        return result

    def result(self, verdict: str, reason: str | None) -> Result:
        return blank(self.mutant.edit, self.harnesses, verdict, reason)

    def killed(self, kill: Kill) -> Result:
        result = self.result("killed", kill.reason)
        if example := kill.example:
            example.calls, example.functions, example.model = [], [], None
            result.counterexamples = [example]
            trial = Trial(kill.proof, witness_in(example))
            others = (old for old in self.judge.recent if old != trial)
            self.judge.recent = [trial, *islice(others, _RECENT)]
        noticed = set(kill.proof.header.requirements)
        for clause in result.requirements:
            citing = [proof for proof in self.proofs if clause in proof.header.requirements]
            if clause not in noticed and (
                also := self.execute(self.pooled(citing, 0, _EARLY_RUNS))
            ):
                noticed.update(also.proof.header.requirements)
        result.details |= {"proof": kill.proof.id, "how": kill.how, "noticed_by": sorted(noticed)}
        return result

    # Execution

    def pooled(self, proofs: Sequence[Proof], start: int, stop: int | None) -> Iterator[Trial]:
        """The proofs take turns."""
        pools = self.judge.pools
        each = ([Trial(proof, run) for run in pools.get(proof, [])[start:stop]] for proof in proofs)
        return filter(None, chain.from_iterable(zip_longest(*each)))

    def execute(self, trials: Iterable[Trial]) -> Kill | None:
        """A run that never ends, or that meets one of ptoverify's limits, kills nothing."""
        end = time.process_time() + self.left() / 4
        for proof, run in trials:
            if time.process_time() > end or self.overruns >= _MOST_OVERRUNS:
                break
            with contextlib.suppress(InputError):
                mutated = self.mutant.proof(proof)
                function = mutated.function
                runner = Runner(function, machine=self.machine, answers_for=mutated.answers_for)
                try:
                    with time_limit(_RUN_SECONDS):
                        failed = runner.run(run).failure
                except TimeoutError:
                    self.machine, self.overruns, failed = Machine(), self.overruns + 1, None
                if failed:
                    traced = Runner(function)
                    example = traced.counterexample(traced.run(run))
                    if not as_expected(proof, [example]):
                        return Kill(proof, "execution", example)
        return None

    def fails_as_before(self, proof: Proof) -> bool:
        """Of an expected refutation that takes no input, whose one program is slow to encode."""
        mutated = self.mutant.proof(proof)
        if mutated.function.signature.inputs:
            return False
        runner = Runner(mutated.function, machine=self.machine)
        with contextlib.suppress(InputError, TimeoutError), time_limit(_FIRST_PROOF_SECONDS):
            run = runner.run(Witness())
            return run.failure is not None and as_expected(proof, [runner.counterexample(run)])
        return False

    def walk(self, visitors: Visitors) -> Kill | None:
        for proof in self.proofs[:_MOST_WALKS]:
            starts = self.judge.pools.get(proof)
            if not starts or visitors.effort(proof) < units(_WALK_SECONDS):
                continue
            entry, budget = self.mutant.proof(proof).function, Budget(units(_WALK_SECONDS))
            with contextlib.suppress(InputError, TimeoutError), time_limit(self.left() / 3):
                for run in failing_around(entry, starts[-1], budget, self.settings.seed):
                    if kill := self.execute([Trial(proof, run)]):
                        return kill
        return None

    # Equivalence

    def compare(self, function: Function, seconds: float) -> Comparison:
        try:
            new = self.mutant.function(function)
            seconds = min(seconds, self.left())
            with time_limit(seconds + 1):
                steering = units(_STEERING_SECONDS) if self.judge.visitors else 0
                found = compare(
                    function, new, units(seconds), self.settings.seed, steering=steering
                )
        except TimeoutError:
            return Comparison("unknown", "the time ran out", out_of_time=True)
        except InputError as error:
            return Comparison("unknown", str(error))
        return Comparison("unknown", found.bounds[0]) if found.bounds else found

    def callers_hide_edit(self) -> bool:
        """Whether each caller is proved equivalent, and no proof calls the function itself."""
        users = self.judge.users(self.edited) or []
        callers = [user for user in users if isinstance(user, Function)]
        own = (d for h in self.harnesses for d in h.declarations if d.program.proofs)
        if not 0 < len(callers) == len(users) <= _MOST_CALLERS:
            return False
        if any(self.edited in declaration.uses for declaration in own):
            return False
        return all(self.compare(caller, _COMPARE_SECONDS).hides_edit for caller in callers)

    def exposed(self) -> tuple[list[Proof], bool]:
        """The proofs that may see the edit, and whether it is hidden from the spec's entry points.

        Going up from the edit, a caller that is proved equivalent hides it from all above.
        """
        workspace = self.judge.workspace
        subject = workspace.subject
        book = self.proofs[0].book if self.proofs else workspace.catalogue.book
        differing, seen, hidden = [self.edited], {self.edited}, True
        for function in differing:
            users = self.judge.users(function)
            if users is None or not all(isinstance(user, Function) for user in users):
                return self.proofs, False
            callers = [u for u in users if isinstance(u, Function) and specified(u, subject, book)]
            hidden &= bool(callers)
            for caller in callers:
                if caller not in seen:
                    seen.add(caller)
                    if len(seen) > _MOST_CALLERS:
                        return self.proofs, False
                    if not self.compare(caller, _COMPARE_SECONDS).hides_edit:
                        differing.append(caller)

        def sees(harness: Harness) -> bool:
            own = (d for d in harness.declarations if not specified(d, subject, harness.proof.book))
            return any(function in d.uses for d in own for function in differing)

        return [harness.proof for harness in self.harnesses if sees(harness)], hidden

    # Proof

    def prove(self, proofs: Sequence[Proof]) -> Kill | None:
        """Gives each proof a short time, and then the undecided ones what is left."""
        kills, costs = self.judge.kills, {} if self.judge.visitors else self.judge.costs
        pending = sorted(
            proofs,
            key=lambda p: (p not in p.book.contracts, -kills[self.edited, p], costs.get(p, 0.0)),
        )
        for patient in (False, True):
            for number, proof in enumerate(pending):
                if time.process_time() > self.deadline:
                    self.doubts.setdefault(proof, "the time ran out")
                    return None
                share = self.left() / (len(pending) - number)
                started = time.process_time()
                kill = self.attempt(proof, share if patient else self.first_try(proof))
                costs[proof] = time.process_time() - started
                if kill:
                    kills[self.edited, proof] += 1
                    return kill
            pending = list(self.doubts)
        return None

    def first_try(self, proof: Proof) -> float:
        """The seconds that a proof gets at first. A wide one gets more than it took unedited."""
        visitors = self.judge.visitors
        usual = visitors.effort(proof) / PER_SECOND if visitors else 0.0
        return min(_FIRST_PROOF_SECONDS + 2 * usual, self.left())

    def attempt(self, proof: Proof, seconds: float) -> Kill | None:
        expect = proof.header.expect
        if expect and self.judge.visitors and self.fails_as_before(proof):
            return None
        try:
            with time_limit(seconds + 1):
                harness = prepare(self.mutant.proof(proof))
                prover = Prover(
                    harness,
                    self.held(harness),
                    units(seconds),
                    self.settings.seed,
                    first_only=not expect,
                )
                outcome = prover.decide()
        except (TimeoutError, InputError) as error:
            outcome = Outcome("unknown", reason=str(error) or "the time ran out")
        self.doubts.pop(proof, None)
        if outcome.verdict == "error":
            raise RuntimeError(f"in {proof.id}: {outcome.reason}")
        examples = outcome.counterexamples
        if examples and not as_expected(proof, examples):
            unexpected = (example for example in examples if not as_expected(proof, [example]))
            return Kill(proof, "solver", next(unexpected, examples[-1]))
        if outcome.verdict == "vacuous":
            return Kill(proof, "vacuous", reason=f"{proof.id} is vacuous: {outcome.reason}")
        if outcome.verdict == "proved" and expect:
            return Kill(proof, "expectation", reason=f"{proof.id} no longer fails as it expects")
        if outcome.reason:
            self.doubts[proof] = outcome.reason
        elif isinstance(proof.header, ContractHeader) and not harness.lemmas:
            self.contracts[harness.proof] = contract_of(harness.proof)
        return None

    def held(self, harness: Harness) -> dict[Function, Fact]:
        """The contracts that the edit leaves alone, and those proved again of this mutant."""
        for proof in map(self.mutant.proof, self.intact):
            if proof not in self.contracts:
                self.contracts[proof] = contract_of(proof)
        user, books = harness.proof, (harness.proof.book, harness.proof.book.library)
        usable = (f for c, f in self.contracts.items() if c.book in books and may_use(user, c))
        return {fact.function: fact for fact in usable}
