"""Where a proof's outcome is kept, and when one that was kept still stands."""

from __future__ import annotations

import contextlib
from collections.abc import Iterable
from functools import lru_cache

from msgspec.structs import replace

from ptoverify.asl.declarations import Declaration, Function
from ptoverify.asl.errors import AslError, LimitError
from ptoverify.encode.plan import Fact
from ptoverify.engine.exercise import Exercise
from ptoverify.engine.harness import Harness
from ptoverify.engine.proving import Outcome
from ptoverify.engine.runs import MisfitError
from ptoverify.engine.search import STEP_EFFORT
from ptoverify.execute.machine import Machine
from ptoverify.jobs.workspace import Workspace
from ptoverify.spec.proofs import ProofBook
from ptoverify.tasks.fingerprints import Bodies, Fingerprints, place_of, text_of


class Hashes:
    """The hashes of one book's declarations, in which a header counts as text."""

    def __init__(self, book: ProofBook) -> None:
        def describe(declaration: Declaration) -> str:
            headed = isinstance(declaration, Function) and book.headed.get(declaration.subprogram)
            return text_of(declaration) + (repr(headed.header) if headed else "")

        self.whole, self.bodies = Fingerprints(describe), Bodies(book.program, describe)
        self._placed = Bodies(book.program, lambda d: describe(d) + place_of(d))
        self._layers = book.program.layers()

    def executed(self, outcome: Outcome) -> str:
        """Of the functions that its runs entered, and of where they stand. Raises AslError."""
        names = {name for example in outcome.counterexamples for name in example.functions}
        functions = (f for name in names for layer in self._layers for f in layer.functions(name))
        return self._placed.of(sorted({function.label for function in functions}))


class Entry:
    """One proof's place in the cache, given the contracts that it may use.

    What the solver showed rests only on the bodies that were opened, and is kept under those. An
    account of a run also rests on the bodies that it entered, and on where those stand.
    """

    def __init__(
        self, workspace: Workspace, harness: Harness, facts: Iterable[Fact], hashes: Hashes
    ) -> None:
        self._workspace, self._cache, self._hashes = workspace, workspace.cache, hashes
        used = sorted(facts, key=lambda fact: fact.id)
        roots = [*harness.roots, *(fact.statements[0] for fact in used)]
        self._own = workspace.key("prove", hashes.bodies.of(root.label for root in roots))
        self._text = workspace.key("prove", hashes.whole.of(roots))
        self._placed = workspace.key(self._text, workspace.placed(roots))
        self._first = workspace.key(self._placed, "the first failing place")

    def get(self, first_only: bool) -> Outcome | None:
        """The outcome for today's text. With `first_only`, it may lack some failing places."""
        if (earlier := self.of_same_bodies()) and earlier.verdict == "proved":
            return earlier
        whole = self._cache.get(self._placed, Outcome)
        if earlier and not whole:
            with contextlib.suppress(AslError):
                whole = self._cache.get(self._executing(earlier), Outcome)
        return whole or (self._cache.get(self._first, Outcome) if first_only else None)

    def of_same_bodies(self) -> Outcome | None:
        """The outcome for this text, or for one that differs only in bodies that were not opened.

        If it is a refutation, it stands only once `refuted_again` has confirmed it.
        """
        cache = self._cache
        labels = cache.get(self._text, list[str]) or cache.get(self._own, list[str])
        with contextlib.suppress(AslError):
            return cache.get(self._opening(labels), Outcome) if labels else None
        return None

    def put(self, outcome: Outcome, first_only: bool) -> None:
        stored = replace(outcome, queries=[], costs=[], exercise=None)
        is_whole = outcome.reason is None
        if is_whole and outcome.verdict in ("proved", "refuted"):
            self._cache.put(self._opening(outcome.opened), stored)
            if outcome.exercise:
                self._cache.put(self._exercising(outcome.opened), outcome.exercise)
            self._cache.put(self._text, outcome.opened)
            self._cache.put(self._own, outcome.opened)
        if is_whole and outcome.verdict == "refuted":
            self._cache.put(self._executing(outcome), stored)
        if outcome.verdict == "vacuous" or (is_whole and outcome.verdict != "proved"):
            self._cache.put(self._placed, stored)
        elif outcome.verdict == "refuted" and first_only:
            self._cache.put(self._first, stored)

    def exercise(self, outcome: Outcome) -> Exercise | None:
        """It is kept apart from the outcome, since it is large and `prove` never reads it."""
        return outcome.exercise or self._cache.get(self._exercising(outcome.opened), Exercise)

    def _exercising(self, labels: list[str]) -> str:
        return self._workspace.key(self._opening(labels), "exercise")

    def _opening(self, labels: list[str]) -> str:
        return self._workspace.key(self._own, self._hashes.bodies.of(labels))

    def _executing(self, outcome: Outcome) -> str:
        return self._workspace.key(self._opening(outcome.opened), self._hashes.executed(outcome))


def refuted_again(harness: Harness, earlier: Outcome, allowed: int) -> Outcome | None:
    """A refutation of the same opened bodies, if each of its runs still fails where it did.

    That no other place fails was shown of those bodies, so the solver is not needed.
    """
    runner = harness.runner(_traced_machine(allowed // STEP_EFFORT))
    examples = []
    for example, landmark in zip(earlier.counterexamples, earlier.landmarks, strict=True):
        try:
            run = runner.run(example)
        except (MisfitError, LimitError):
            return None
        if run.landmark != landmark:
            return None
        examples.append(runner.counterexample(run, example.supplied))
    return replace(earlier, counterexamples=examples)


@lru_cache(maxsize=1)
def _traced_machine(most_steps: int) -> Machine:
    """The proofs of one process share it, so that a decoder is compiled once."""
    return Machine(traced=True, metered=True, most_steps=most_steps)
