"""The proofs of state invariants: each holds after reset, and every word keeps it."""

from __future__ import annotations

import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from enum import Enum, auto
from fnmatch import fnmatchcase

from msgspec import Struct

from ptoverify.asl import ir
from ptoverify.asl.declarations import Function
from ptoverify.asl.errors import AslError, InputError, LimitError
from ptoverify.asl.graph import effects, with_callees
from ptoverify.engine.reach.induction import (
    Dropped,
    Induction,
    holds_at_every_start,
    is_small,
)
from ptoverify.engine.reach.searching import Searcher
from ptoverify.engine.reach.system import Player, Program, System
from ptoverify.engine.runs import MisfitError
from ptoverify.execute.machine import Failure
from ptoverify.jobs.reach.examples import program_example, step_example, word_in
from ptoverify.jobs.reach.guesses import candidate_functions, candidate_texts, state_assumptions
from ptoverify.jobs.reach.machines import (
    applicable,
    is_framed,
    machine_keeping,
    machine_key,
    started,
)
from ptoverify.jobs.workspace import Progress, Settings, Workspace, quiet, unfinished
from ptoverify.results import NOT_TYPE_CHECKED, Result, location
from ptoverify.smt.effort import Budget
from ptoverify.spec.proofs import Invariant, Proof
from ptoverify.tasks.fingerprints import Bodies, place_of, text_of
from ptoverify.tasks.scheduler import run_tasks

_MISFIT = "it does not fit this revision"
_NO_STEP = "this revision has no step to prove it of, or lacks its generated decoder"
_ASSUMED = "assumed, and not proved: no step is named that should keep it"
_UNSTARTED = "it is not proved of every state that the reset may choose"


class Purpose(Enum):
    # An invariant that is not proved is searched for a program that refutes it.
    PROVE = auto()
    # Every candidate is asked about.
    REACH = auto()
    # An invariant that is not proved is only left unused.
    CHECK = auto()


class _Stored(Struct):
    """A result for each invariant that was asked or leant on. `guessed` are proved candidates."""

    results: list[Result]
    guessed: list[str] = []
    # The `label` of each function whose body the induction opened.
    opened: list[str] = []


@dataclass
class Proved:
    """`facts` has a name for each invariant that holds in every reachable state, and `steady` those
    that also hold in the middle of a step."""

    results: list[Result]
    facts: dict[Function, str]
    steady: set[Function]


def all_invariants(workspace: Workspace) -> list[Invariant]:
    """A user's invariant or proof keeps its id from a bundled invariant."""
    catalogue = workspace.catalogue
    own = catalogue.book.invariants
    taken = {*(i.header.id for i in own), *(proof.id for proof in catalogue.book.proofs.values())}
    every = (*catalogue.invariants, *catalogue.inductive)
    return [
        invariant for invariant in every if invariant in own or invariant.header.id not in taken
    ]


def selected(workspace: Workspace, selectors: Sequence[str]) -> tuple[list[Proof], list[Invariant]]:
    """What `prove` is asked for. A selector must match something of either kind."""
    catalogue, invariants = workspace.catalogue, all_invariants(workspace)

    def matches(invariant: Invariant, selector: str) -> bool:
        id_ = invariant.header.id
        return selector in ("all", id_.partition(".")[0]) or fnmatchcase(id_, selector)

    def names_a_proof(selector: str) -> bool:
        try:
            return bool(catalogue.select([selector]))
        except InputError as error:
            return isinstance(error, AslError)

    of_proofs = [
        selector
        for selector in selectors
        if not any(matches(i, selector) for i in invariants) or names_a_proof(selector)
    ]
    chosen = [i for i in invariants if any(matches(i, selector) for selector in selectors)]
    return catalogue.select(of_proofs), chosen


def with_a_step(workspace: Workspace, invariants: Sequence[Invariant]) -> list[Invariant]:
    """Those that can be proved, and not only assumed."""
    return [i for i in applicable(invariants) if machine_keeping(workspace, i)]


def prove_invariants(
    workspace: Workspace,
    wanted: Sequence[Invariant],
    progress: Progress = quiet,
    purpose: Purpose = Purpose.PROVE,
) -> list[Result]:
    """Each is proved of its own machine, and may lean on the other invariants of that machine.
    The results of those that were leant on come last."""
    if not wanted:
        return []
    machines: dict[System | None, list[Invariant]] = {}
    fitting = applicable(all_invariants(workspace))
    for invariant in fitting:
        machines.setdefault(machine_keeping(workspace, invariant), []).append(invariant)
    results = [described_invariant(i, "skipped", _MISFIT) for i in wanted if i not in fitting]
    for system, group in machines.items():
        asked = [invariant for invariant in group if invariant in wanted]
        if system is None:
            results += (_stepless(workspace, invariant) for invariant in asked)
        elif asked:
            results += induct(workspace, system, group, asked, purpose).results
    for result in results:
        progress(result, len(results))
    return results


def note_discharged(workspace: Workspace, proofs: Sequence[Proof], results: list[Result]) -> None:
    """Notes where a proof assumes of its first state just what a proved invariant says."""
    by_id = {result.id: result for result in results}
    invariants = (i for i in all_invariants(workspace) if i.header.id in by_id)
    proved = {i.function: i.header.id for i in invariants if by_id[i.header.id].verdict == "proved"}
    for proof in proofs:
        if not proved or proof.id not in by_id:
            continue
        with suppress(AslError):
            for assumption in state_assumptions(proof.function):
                for call in _conjuncts(assumption.value):
                    if isinstance(call, ir.Call) and call.function in proved:
                        note = f"the assumption `{call.span.text}` is discharged by the invariant"
                        by_id[proof.id].notes.append(f"{note} {proved[call.function]}")


def _conjuncts(condition: ir.Expr) -> Sequence[ir.Expr]:
    if isinstance(condition, ir.Logic) and condition.name == "and":
        return condition.operands
    return [condition]


def induct(
    workspace: Workspace,
    system: System,
    invariants: Sequence[Invariant],
    wanted: Sequence[Invariant],
    purpose: Purpose,
) -> Proved:
    settings = workspace.settings
    if purpose is not Purpose.PROVE:
        # Their --timeout is about other work.
        settings = replace(settings, timeout=Settings.timeout)
    framed = is_framed(workspace, system)
    entry = _Entry(workspace, system, invariants, wanted, purpose, settings.effort, framed)
    if stored := entry.get():
        for result in stored.results:
            result.cached = True
    else:

        def work(_: None, __: Callable[[_Stored], None]) -> _Stored:
            return _Prover(workspace, settings, system, invariants, purpose, framed).run(wanted)

        (finished,) = run_tasks([None], work, 1, settings.timeout * (2 + len(invariants)))
        stored = finished.value or _Stored([unfinished(i.header.id, finished) for i in wanted])
        if finished.status == "done":
            entry.put(stored)
    functions = {invariant.header.id: invariant.function for invariant in invariants}
    proved = {functions[r.id]: r for r in stored.results if r.verdict == "proved"}
    return Proved(
        stored.results,
        {f: r.id for f, r in proved.items()} | candidate_functions(workspace, stored.guessed),
        {function for function, result in proved.items() if result.details["steady"]},
    )


class _Entry:
    """Where the results of one induction are cached.

    If all are proved, they rest on the reset, the invariants and the bodies that were opened,
    whatever the effort was. Any others are kept under the effort and all the text that there is.
    """

    def __init__(
        self,
        workspace: Workspace,
        system: System,
        invariants: Sequence[Invariant],
        wanted: Sequence[Invariant],
        purpose: Purpose,
        effort: int,
        framed: bool,
    ) -> None:
        self._workspace, self._bodies = workspace, Bodies(system.layer, text_of)
        stated = [invariant.function for invariant in invariants]
        guesses = purpose is Purpose.REACH and is_small(system)
        self._own = workspace.key(
            "invariants",
            repr((system.step.label, guesses, framed, [i.header.id for i in wanted])),
            workspace.texts.of([*filter(None, [system.reset]), *stated]),
            *(f"{i.header!r} {place_of(i.function)}" for i in invariants),
        )
        whole = machine_key(workspace, system), workspace.placed(stated)
        self._exact = workspace.key(self._own, *whole, repr((effort, purpose)))

    def get(self) -> _Stored | None:
        cache = self._workspace.cache
        if labels := cache.get(self._own, list[str]):
            with suppress(AslError):
                if proved := cache.get(self._opening(labels), _Stored):
                    return proved
        return cache.get(self._exact, _Stored)

    def put(self, stored: _Stored) -> None:
        cache = self._workspace.cache
        cache.put(self._exact, stored)
        if not stored.guessed and all(result.verdict == "proved" for result in stored.results):
            cache.put(self._own, stored.opened)
            cache.put(self._opening(stored.opened), stored)

    def _opening(self, labels: list[str]) -> str:
        return self._workspace.key(self._own, self._bodies.of(labels))


def described_invariant(invariant: Invariant, verdict: str, reason: str | None = None) -> Result:
    function = invariant.function
    return Result(
        id=invariant.header.id,
        verdict=verdict,
        ok=verdict in ("proved", "skipped", "listed"),
        summary=invariant.header.summary,
        reason=f"{function.span}: {reason}" if reason else None,
        location=location(function.name, function.span),
        details={"invariant": True},
    )


def _stepless(workspace: Workspace, invariant: Invariant) -> Result:
    if invariant in workspace.catalogue.inductive:
        return described_invariant(invariant, "skipped", _NO_STEP)
    result = described_invariant(invariant, "skipped", _ASSUMED)
    result.assumptions = [f"invariant {invariant.header.id}: {invariant.header.summary}"]
    return result


class _Prover:
    def __init__(
        self,
        workspace: Workspace,
        settings: Settings,
        system: System,
        invariants: Sequence[Invariant],
        purpose: Purpose,
        framed: bool,
    ) -> None:
        self.workspace, self.system, self.purpose = workspace, system, purpose
        self.settings, self.framed = settings, framed
        self.written = {invariant.function: invariant for invariant in invariants}
        self.player = started(system)
        self.seconds: dict[Function, float] = {}

    def run(self, wanted: Sequence[Invariant]) -> _Stored:
        asked = [invariant.function for invariant in wanted]
        starting = [function for function in self.written if self._holds_at_start(function)]
        induction, guessed = self._settled(starting, {}, asked), {}
        if self.purpose is Purpose.REACH or induction.dropped:
            texts = candidate_texts(self.workspace, self.system)
            guessed = candidate_functions(self.workspace, texts)
            guessed = {f: text for f, text in guessed.items() if self._holds_at_start(f)}
        if guessed:
            induction = self._settled(starting, guessed, [*asked, *guessed])
        leant_on = [function for function in self.written if function in induction.kept]
        results = [self._result(f, induction) for f in dict.fromkeys([*asked, *leant_on])]
        kept = [text for function, text in guessed.items() if function in induction.kept]
        return _Stored(results, kept, sorted(function.label for function in induction.opened))

    def _holds_at_start(self, function: Function) -> bool:
        """The player is just after reset."""
        try:
            Player(self.system, self.player.machine, [function]).check_claims()
        except (Failure, LimitError):
            return False
        read = (with_callees(variable.footprint) for variable in effects(function).reads)
        if self.system.has_one_start and not any("arbitrary" in own.traits for own in read):
            return True
        return holds_at_every_start(self.system, function, Budget(self.settings.effort // 8))

    def _settled(
        self, written: list[Function], guessed: dict[Function, str], asked: list[Function]
    ) -> Induction:
        every, settings = [*written, *guessed], self.settings
        induction = Induction(
            self.system, every, list(guessed), settings.effort, settings.seed, self.framed
        )
        for function in asked:
            if function not in written:
                continue
            began = time.process_time()
            induction.settle([function])
            self.seconds[function] = self.seconds.get(function, 0) + time.process_time() - began
        induction.settle([function for function in asked if function in every])
        return induction

    def _result(self, function: Function, induction: Induction) -> Result:
        invariant = self.written[function]
        if kept := induction.kept.get(function):
            result = described_invariant(invariant, "proved")
            result.lemmas = [self.written[f].header.id for f in kept.leans_on if f in self.written]
            result.details["steady"], result.notes = kept.steady, [NOT_TYPE_CHECKED]
        else:
            dropped = induction.dropped.get(function, Dropped(_UNSTARTED))
            result = self._unproved(invariant, dropped, list(induction.kept))
        result.seconds = round(self.seconds.get(function, 0.0), 3)
        return result

    def _unproved(self, invariant: Invariant, dropped: Dropped, kept: list[Function]) -> Result:
        """Only a program from reset refutes it, since a failed step's state may be unreachable."""
        system, claim, step = self.system, invariant.function, None
        if dropped.step:
            with suppress(LimitError, MisfitError):
                step = step_example(system, dropped.step, claim, kept)
        example = program_example(system, Program(()), [claim])
        if example is None and self.purpose is Purpose.PROVE:
            searcher = Searcher(system, [claim.span], [claim], self.settings.seed)
            seeds = [[word_in(system, dropped.step)]] if dropped.step else []
            searcher.run(Budget(self.settings.effort // (4 if is_small(system) else 2)), seeds)
            if program := searcher.found.get(claim.span):
                example = program_example(system, program, [claim])
        if example:
            result = described_invariant(invariant, "refuted")
        elif step:
            why = "the step shown breaks it, but no program is known to reach that step's state"
            result = described_invariant(invariant, "unknown", why)
        else:
            result = described_invariant(invariant, "unknown", dropped.reason)
        if shown := example or step:
            result.counterexamples = [shown]
        return result
