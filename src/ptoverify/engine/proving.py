"""Deciding one proof: every failing place, and whether runs reach its assertions."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import lru_cache

from msgspec import Struct

from ptoverify.asl.declarations import Function
from ptoverify.asl.errors import AslError, LimitError
from ptoverify.asl.source import Span
from ptoverify.encode.events import GUESSED, Cause, Event, Place, Role, having
from ptoverify.encode.plan import Fact, Kind, Plan
from ptoverify.engine.advice import costs, described
from ptoverify.engine.exercise import Exercise, exercise_of
from ptoverify.engine.filling import with_elements
from ptoverify.engine.frames import Frames, framed_in, prove_frames
from ptoverify.engine.harness import LONGEST_LOOP, Harness
from ptoverify.engine.obligation import Obligation, Open
from ptoverify.engine.runs import MisfitError, Run
from ptoverify.engine.search import STEP_EFFORT, Case, DisagreementError, Pass, Search
from ptoverify.engine.testing import look_at_random, look_behind_contracts, look_near
from ptoverify.execute import notation
from ptoverify.execute.machine import Machine
from ptoverify.results import Cost, Counterexample, OpenGoal, Witness
from ptoverify.smt import effort
from ptoverify.smt.effort import Budget, ExhaustedError, units
from ptoverify.smt.rewrite import Model
from ptoverify.smt.solver import Solver
from ptoverify.smt.terms import INT, Term
from ptoverify.spec.headers import ContractHeader
from ptoverify.spec.proofs import ProofBook
from ptoverify.tasks.workers import retire

# How far loops are unrolled in each of the exact plans.
_DEPTHS = (1, 2, 4, 16, 64, 256, 1024)
# With hints, unrolling only looks for real runs, and gets this much for it; less once it has one.
_HUNT, _FURTHER_HUNT = units(12), units(2)
# Where contracts do not settle a proof, the bodies behind them get this much.
_BODIES = units(24)
# After a counterexample, this share of the budget goes to other failing places.
_FURTHER_SHARE = 1 / 6
_SHRINKING = units(4)
# The effort for all places at once, and for a quick try at a group; and the size of a group.
_TOGETHER, _QUICK, _GROUP = units(6), units(2.5), 8
# After this many models that execution does not confirm, an encoding is given up.
_MOST_UNCONFIRMED = 3
_MOST_GOALS = 12
# Testing gets this much near a false model with one of these causes, and this much with no model.
_NEAR, _AT_RANDOM = units(12), units(4)
_TESTED = (Cause.WEAK_FACT, Cause.LOOP_SUMMARY, Cause.PRECONDITION)


class Outcome(Struct):
    """A proof's verdict, taking its lemmas as true. Refuted with a `reason`, it may lack places.

    `contracts` are those that it rests on, and `too_weak` those that it had to look behind.
    """

    verdict: str
    counterexamples: list[Counterexample] = []
    reason: str | None = None
    queries: list[str] = []
    open_goals: list[OpenGoal] = []
    contracts: list[str] = []
    too_weak: list[str] = []
    # The `label` of each function whose body it rests on.
    opened: list[str] = []
    # The `Run.landmark` of each counterexample.
    landmarks: list[str | None] = []
    costs: list[Cost] = []
    units: int = 0
    exercise: Exercise | None = None


class Prover:
    """`contracts` are proved. `evidence` keeps the queries; with `first_only`, one failure will do.

    `interim` is told what to report if the process is stopped before the end.
    """

    def __init__(
        self,
        harness: Harness,
        contracts: Mapping[Function, Fact],
        allowed: int,
        seed: int = 0,
        interim: Callable[[Outcome], None] = lambda _: None,
        *,
        evidence: bool = False,
        first_only: bool = False,
    ) -> None:
        self.harness, self.contracts, self.interim = harness, contracts, interim
        self.evidence, self.first_only = evidence, first_only
        self.allowed, self.started = allowed, effort.spent()
        # The whole budget, and the part of it that the search is in.
        self.total = self.budget = Budget(allowed)
        self.hunting = self.supplied = self.past_first_plan = self.rests_on_facts = False
        self.examples: list[Counterexample] = []
        self._tested: list[Model] = []
        self._passing: list[Witness] = []
        self._has_walked = False
        steps = allowed // STEP_EFFORT
        self.solver = Solver(seed)
        self.runner = harness.runner(Machine(traced=True, metered=True, most_steps=steps))
        self.shallow = harness.runner(_shallow_machine(harness.proof.book, steps))
        is_contract = isinstance(harness.proof.header, ContractHeader)
        obligation = Obligation(
            harness.function,
            asked=lambda place: harness.proof.answers_for(place.span),
            framed=is_contract,
            partial=harness.proof.header.partial,
        )
        shrinking = min(_SHRINKING, allowed // 8)
        self.search = Search(obligation, self.runner, self.solver, shrinking, self._on_found)

    def decide(self) -> Outcome:
        try:
            outcome = self._decide()
        except _EnoughError:
            outcome = self._refuted("other failing places were not looked for")
        except DisagreementError as error:
            outcome = Outcome("error", self.examples, str(error))
        except (LimitError, RecursionError, MemoryError) as error:
            retire()
            large = f"{self.harness.function.span}: the encoding is too large"
            reason = str(error) if isinstance(error, LimitError) else large
            outcome = self._refuted(reason) if self.examples else Outcome("unknown", reason=reason)
        return self._with_effort(outcome)

    def _with_effort(self, outcome: Outcome) -> Outcome:
        outcome.costs, outcome.units = costs(self.search.profile), effort.spent() - self.started
        return outcome

    def _on_found(self, run: Run) -> None:
        self.examples.append(self.runner.counterexample(run, self.supplied))
        if self.first_only:
            raise _EnoughError
        if not self.harness.proof.header.expect:
            self.total.limit(int(self.allowed * _FURTHER_SHARE))
            self.budget.limit(
                min(self.total.left, _FURTHER_HUNT) if self.hunting else self.total.left
            )
        self.interim(self._refuted("the time ran out in the search for other failing places"))

    def _refuted(self, gap: str | None) -> Outcome:
        landmarks = [run.landmark for run in self.search.found.values()]
        return Outcome("refuted", list(self.examples), gap, landmarks=landmarks)

    def _decide(self) -> Outcome:
        self._try_supplied()
        best = self._attempt(self.contracts, self.total)
        too_weak: list[str] = []
        if best.open and (rests_on := _contracts_in(best)):
            # What is seen through a contract is for the real bodies to confirm, or to deny.
            blamed = [g.about.fact for g in best.open if g.about and g.about.fact]
            weak = [fact.id for fact in blamed if fact.kind is Kind.CONTRACT]
            bodies = self._attempt({}, self.total.part(most=_BODIES))
            if not bodies.open:
                best, too_weak = bodies, list(dict.fromkeys(weak or rests_on))
        goals, frames = self._goals(best), Frames()
        if not goals and not self.examples and self.harness.hidden:
            frames = prove_frames(framed_in(best), self.total)
            profile = self.search.profile
            goals = [described(goal, self.harness, profile) for goal in frames.open[:_MOST_GOALS]]
        if self.examples:
            outcome = self._refuted(str(goals[0]) if goals else None)
        elif goals:
            outcome = Outcome("unknown", reason=str(goals[0]))
        else:
            queries = list(self.solver.refuted) if self.evidence else []
            outcome = self._check_reached(best)
            outcome.queries = queries
        outcome.open_goals, outcome.contracts = goals, _contracts_in(best)
        outcome.exercise = exercise_of((case.encoding for case in best.cases), self._passing)
        opened = (*self.harness.roots, *best.opened, *frames.opened)
        outcome.opened = sorted({function.label for function in opened})
        outcome.too_weak = too_weak if outcome.verdict == "proved" else []
        return outcome

    def _tell(self, done: Pass) -> None:
        """Reports what the first plan leaves open so far, in case the process is stopped."""
        if done.open and not self.examples and not self.past_first_plan:
            goals, used = self._goals(done), _contracts_in(done)
            so_far = Outcome("unknown", reason=str(goals[0]), open_goals=goals, contracts=used)
            self.interim(self._with_effort(so_far))

    def _goals(self, done: Pass) -> list[OpenGoal]:
        """The open places, with those that were answered first."""
        pairs = [(case, goal) for case in done.cases for goal in case.open]
        pairs.sort(key=lambda pair: pair[1].cause is Cause.EFFORT)
        first: dict[Place, tuple[Case, Open]] = {}
        for case, goal in pairs:
            first.setdefault(goal.place, (case, goal))
        goals = [case.with_stack(goal) for case, goal in list(first.values())[:_MOST_GOALS]]
        if done.stopped:
            goals.append(done.stopped)
        return [described(goal, self.harness, self.search.profile) for goal in goals]

    def _attempt(self, contracts: Mapping[Function, Fact], budget: Budget) -> Pass:
        """With the proof's hints and summaries of long loops, and then with loops unrolled."""
        hinted, plan = self.harness.has_hints, self.harness.plan(contracts)
        reserve = min(_HUNT, budget.left // 3) if hinted else 0
        self.budget, self.hunting = Budget(budget.left - reserve), False
        best = self._explore(plan)
        if any(goal.place.what == GUESSED for goal in best.open):
            plan = replace(plan, likely_steps=False)
            best = self._explore(plan)
        if any(goal.cause is Cause.INFERENCE for goal in best.open):
            best = self._explore(replace(plan, counters=False))
        unannotated = (
            g.about and not g.about.fact for g in best.open if g.cause is Cause.LOOP_SUMMARY
        )
        if not plan.traces and any(unannotated):
            traced = self._explore(replace(plan, traces=True))
            if not traced.open:
                best = traced
        goals = best.open
        self._tell(best)
        self.past_first_plan = True
        hint = next((goal for goal in goals if goal.model), None)
        if hint and _contracts_in(best) and not self.examples:
            bodies = self.harness.plan(hinted=False)
            look_behind_contracts(self.search, hint, bodies, budget.part(1 / 3, _BODIES))
        loops = any(hidden.loop or not hidden.fact for hidden in best.hidden)
        deeper = any(g.cause is Cause.UNROLLING or (loops and g.deeper_may_help) for g in goals)
        if not goals or not (hinted or deeper):
            return best
        for exact in self._exact_plans(contracts, budget):
            known = len(self.examples)
            latest = self._explore(exact)
            causes = {goal.cause for goal in latest.open}
            # Where the author's hints fail, unrolling may find a run but does not make up for them.
            if not hinted and not causes & {Cause.EFFORT, Cause.MEMORY, Cause.UNROLLING}:
                best = latest
            if (
                Cause.UNROLLING not in causes
                or causes & {Cause.EFFORT, Cause.MEMORY}
                or (hinted and len(self.examples) > known)
            ):
                break
        return best

    def _exact_plans(self, contracts: Mapping[Function, Fact], budget: Budget) -> Iterator[Plan]:
        self.hunting = self.harness.has_hints
        hunt = _FURTHER_HUNT if self.examples else _HUNT
        left = min(budget.left, self.total.left)
        self.budget = Budget(min(left, hunt) if self.hunting else left)
        plan = replace(self.harness.plan(contracts, hinted=False), summarise_above=None)
        for depth in _DEPTHS:
            if self.budget.left:
                yield replace(plan, unroll=depth)

    def _explore(self, plan: Plan) -> Pass:
        done = Pass()
        for case in self.search.cases(plan, self.budget, done):
            self._settle(case)
        return done

    def _settle(self, case: Case) -> None:
        """Asks about all places at once; if that is too hard, in groups, and then about each."""
        budget = self.budget

        def remaining() -> list[Place]:
            doubts = sum(goal.model is not None for goal in case.unconfirmed.values())
            return case.unanswered if doubts < _MOST_UNCONFIRMED else []

        def ask(group: list[Place], share: float, most: int | None = None) -> None:
            members, allowed = set(group), budget.part(share, most).left
            while places := [place for place in remaining() if place in members]:
                answered = case.ask(places, budget.part(most=allowed))
                self._test(case, answered)
                if not answered:
                    return

        ask(remaining(), 1 / 2, _TOGETHER)
        self._tell(Pass([case]))
        for size in (_GROUP, 1) if len(remaining()) > _GROUP else (1,):
            places = remaining()
            for start in range(0, len(places), size):
                ask(places[start : start + size], 1 / 4, _QUICK)
        places = remaining()
        for number, place in enumerate(places):
            ask([place], 1 / (len(places) - number))

    def _test(self, case: Case, answered: bool) -> None:
        """Executes runs near the first few false models, and any at all once the solver is slow."""
        for goal in case.unconfirmed.values():
            is_due = not self.examples and len(self._tested) < _MOST_UNCONFIRMED
            if is_due and goal.model and goal.model not in self._tested and goal.cause in _TESTED:
                self._tested.append(goal.model)
                bodies = self.harness.plan(hinted=False)
                look_near(case, goal.model, bodies, self.budget.part(1 / 4, _NEAR))
        if not (answered or self.examples or self._has_walked):
            self._has_walked = True
            look_at_random(self.search, self.budget.part(1 / 8, _AT_RANDOM))

    def _try_supplied(self) -> None:
        proof = self.harness.proof
        if (given := proof.header.witness) is None:
            return
        names = {formal.name for formal in proof.function.signature.inputs}
        inputs = {path: text for path, text in given.items() if notation.root(path) in names}
        state = {path: text for path, text in given.items() if path not in inputs}
        self.supplied = True
        try:
            self.search.keep(self.runner.run(Witness(inputs=inputs, state=state)))
        except MisfitError as error:
            raise AslError(proof.span, f"in the witness: {error}") from None
        self.supplied = False

    # Vacuity

    def _check_reached(self, proved: Pass) -> Outcome:
        """Executes runs until each assertion and cover has been reached."""
        missing = list(self.harness.targets)
        self.budget = self.total
        self.rests_on_facts = bool(proved.used)
        try:
            possible = self._reach(proved.cases, missing)
            if possible and missing:
                for plan in self._exact_plans({}, self.total):
                    self._reach(list(self.search.cases(plan, self.budget, Pass())), missing)
                    if not missing:
                        break
        except ExhaustedError:
            possible = True
        if self.examples:
            return self._refuted("an axiom or lemma that the proof rests on is false")
        if not missing:
            return Outcome("proved")
        span = missing[0]
        what = "the end of the proof" if span == self.harness.function.span else f"`{span.text}`"
        if possible:
            return Outcome("unknown", reason=f"{span}: no run was found that reaches {what}")
        return Outcome("vacuous", reason=f"{span}: no run reaches {what}")

    def _reach(self, cases: list[Case], missing: list[Span]) -> bool:
        """Takes what runs reach out of `missing`. True if the encodings may reach more."""

        def wanted(event: Event) -> bool:
            return event.role is Role.REACH and not event.about and event.place.span in missing

        possible = False
        for case in cases:
            encoding = case.encoding
            # No run fails, unless the proof is partial, so only assumptions and cuts can stop one.
            # True facts help where the encoding is inexact.
            stops = [Role.DISCARD, Role.CUT]
            if encoding.hidden:
                stops.append(Role.EXCLUDE)
            if self.harness.proof.header.partial:
                stops.append(Role.FAIL)
            while missing:
                goal = encoding.goal(wanted, having(*stops))
                if (model := self.solver.find(goal, self.budget)) is None:
                    break
                if not self._executes(case, goal, model, missing):
                    possible = True
                    break
        return possible

    def _reached(self, run: Run) -> set[Span]:
        """The assertions and covers that the last run got to."""
        reached = set(self.shallow.machine.reached)
        if not run.failure and not run.discarded:
            reached.add(self.harness.function.span)
        return reached

    def _executes(self, case: Case, goal: Term, model: Model, missing: list[Span]) -> bool:
        hidden = case.encoding.hidden
        # A summarised loop may take any time to execute, unless its count is made small.
        may_be_long = any(h.loop or h.fact for h in hidden) and _has_large_numbers(model)
        run = None if may_be_long else case.execute(model, runner=self.shallow)
        if run is None or (hidden and (run.failure or self._reached(run).isdisjoint(missing))):
            model = case.small_model(goal, model)
            run = case.execute(model, runner=self.shallow)
        is_lost = not run.failure and self._reached(run).isdisjoint(missing)
        if is_lost and (filled := with_elements(model, hidden)):
            run = case.execute(filled, runner=self.shallow)
        reached = self._reached(run)
        progress = not reached.isdisjoint(missing)
        missing[:] = [span for span in missing if span not in reached]
        if progress and not run.failure:
            self._passing.append(run.witness)
        if run.failure and self.rests_on_facts:
            self.search.keep(self.search.execute(run.witness))
        elif run.failure:
            raise DisagreementError(
                f"the solver finds no failure, but execution does: {run.failure}"
            )
        elif not hidden and not progress:
            raise DisagreementError(
                f"the solver finds a run that reaches {missing[0]}, "
                "but execution does not get there"
            )
        return progress


@lru_cache(maxsize=2)
def _shallow_machine(book: ProofBook, most_steps: int) -> Machine:
    """To show that an assertion is reached, a run need not go through the proofs of its lemmas.

    The proofs of one process share it, since compiling a decoder takes longer than proving a form.
    """
    machine = Machine(metered=True, most_steps=most_steps)
    machine.is_lemma = book.is_lemma
    return machine


def _has_large_numbers(model: Model) -> bool:
    return any(
        symbol.scope != "hidden" and symbol.sort == INT and abs(value) > LONGEST_LOOP
        for (symbol, _), value in model.entries.items()
    )


def _contracts_in(done: Pass) -> list[str]:
    return list({fact.id: None for fact in done.used if fact.kind is Kind.CONTRACT})


class _EnoughError(Exception):
    """Ends a search at its first counterexample."""
