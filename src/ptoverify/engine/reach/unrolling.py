"""The search by the solver: some known words from reset, and then words that it chooses."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from ptoverify.asl.declarations import Function
from ptoverify.asl.source import Span
from ptoverify.encode.encoder import Encoder
from ptoverify.encode.entry import each_case, run
from ptoverify.encode.events import Event, Events, Role, arrives, first_met
from ptoverify.encode.plan import Plan
from ptoverify.encode.state import Choice
from ptoverify.encode.steps import any_word, may_be_false
from ptoverify.engine.reach.system import Program, System, Word
from ptoverify.engine.runs import witness_of
from ptoverify.smt.effort import Budget, ExhaustedError
from ptoverify.smt.rewrite import Model
from ptoverify.smt.solver import Solver
from ptoverify.smt.terms import Term, and_, const


class _Case(NamedTuple):
    hypothesis: Term
    events: Events
    words: list[list[Term]]
    choices: list[Choice]


class Unroller:
    """All that it gives is a guess. A place is a claim's span where the claim is false."""

    def __init__(self, system: System, claims: Sequence[Function], seed: int) -> None:
        self.system, self.claims, self.solver = system, claims, Solver(seed)

    def failures(
        self, places: Collection[Span], prefix: Sequence[Word], depth: int, budget: Budget
    ) -> Iterator[Program]:
        """Programs with up to `depth` more words, each of which should fail at another place."""
        left = set(places)

        def wanted(event: Event) -> bool:
            return event.role is Role.FAIL and event.place.span in left

        cases = each_case(Plan(from_start=True), lambda e: self._build(e, prefix, depth), budget)
        with suppress(ExhaustedError, MemoryError, RecursionError):
            for case in cases:
                while model := self.solver.decide(
                    and_(case.hypothesis, arrives(case.events, wanted)), budget
                ):
                    met = first_met(case.events, wanted, model.value)
                    assert met is not None
                    left.remove(met.event.place.span)
                    words = [self._word(model, arguments) for arguments in case.words]
                    choices = witness_of(model, self.system.step, case.choices).arbitrary
                    yield Program(words, choices)

    def _word(self, model: Model, arguments: list[Term]) -> Word:
        value, *length = map(model.value, arguments)
        return Word(value, length[0] if length else self.system.width)

    def _build(self, encoder: Encoder, prefix: Sequence[Word], depth: int) -> _Case:
        system, state = self.system, encoder.state
        words: list[list[Term]] = []
        goes_on = system.reset is None or run(encoder, system.reset, []) is not None
        while goes_on:
            for claim in self.claims:
                state.note(Role.FAIL, may_be_false(encoder, claim), "invariant", claim.span)
            if len(words) == len(prefix) + depth:
                break
            terms = any_word(system.step, len(words))
            if len(words) < len(prefix):
                terms = [const(t.sort, n) for t, n in zip(terms, prefix[len(words)], strict=False)]
            words.append(terms)
            goes_on = run(encoder, system.step, [*terms]) is not None
        return _Case(state.hypothesis, state.frame.events, words, state.choices)
