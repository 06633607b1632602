"""The largest set of some invariants that every word keeps, if they all hold before it."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache

from ptoverify.asl import ir, traversal
from ptoverify.asl.declarations import Function, Global
from ptoverify.asl.graph import effects, reachable
from ptoverify.encode.encoder import Encoder
from ptoverify.encode.entry import each_case, holds_of_state, keeps, run
from ptoverify.encode.events import Role, arrives, having
from ptoverify.encode.plan import Fact, Kind, Plan
from ptoverify.encode.state import Choice
from ptoverify.encode.steps import may_be_false
from ptoverify.engine.examining import LONGEST_LOOP, UNROLL
from ptoverify.engine.reach.slices import plan_opening, sliced, weight
from ptoverify.engine.reach.system import System
from ptoverify.engine.runs import witness_of
from ptoverify.results import Witness
from ptoverify.smt.effort import Budget, ExhaustedError, units
from ptoverify.smt.rewrite import Model
from ptoverify.smt.shrink import shrink
from ptoverify.smt.solver import Solver
from ptoverify.smt.terms import FALSE, TRUE, Term, all_of, and_, any_of, or_

# A machine with no more statements than this is opened whole. Of a larger one, the writers of an
# invariant's variables are opened, with so many statements more.
SMALL = 3000
_ROOMS = (0, 1500, 8000)
_SHRINKING, _FEWER = units(0.5), units(2.5)
NO_EFFORT = "the effort ran out"
UNFOLLOWED = "a step may run a loop or a construct that the encoding does not follow"
NOT_INDUCTIVE = "a step may break it, from a state in which the invariants hold"


def is_small(system: System) -> bool:
    return sum(map(weight, system.functions)) <= SMALL


def state_fact(invariant: Function) -> Fact:
    return Fact(Kind.STATE, invariant)


@dataclass
class Kept:
    """`steady` if nothing that a step may call writes what it reads."""

    leans_on: list[Function] = field(default_factory=list)
    steady: bool = False


@dataclass
class Dropped:
    """`step` is the solver's guess at a state and a word that break it."""

    reason: str
    step: Witness | None = None


@dataclass
class _Case:
    hypothesis: Term
    before: dict[Function, Term]
    # The runs that the encoding gives up, and those that return in a state that breaks each.
    gap: Term
    broken: dict[Function, Term]
    choices: list[Choice]


class Induction:
    """Each of the `invariants` must be known to hold after reset. `guesses` are those of them that
    nobody asked about. One invariant may spend `allowed` units in a round. Unless the machine is
    `framed`, which says that its functions' frames are proved, all of it is opened."""

    def __init__(
        self,
        system: System,
        invariants: Sequence[Function],
        guesses: Sequence[Function],
        allowed: int,
        seed: int,
        framed: bool,
    ) -> None:
        self.system, self.allowed, self.solver = system, allowed, Solver(seed)
        self.framed = framed
        self.invariants, self.guesses = list(invariants), set(guesses)
        self.kept: dict[Function, Kept] = {}
        self.dropped: dict[Function, Dropped] = {}
        # The functions whose bodies some encoding has opened. Of others, only the frames count.
        self.opened = {system.step}
        self._encodings: dict[object, list[_Case]] = {}
        self._whole = frozenset([*reachable(invariants), *system.functions])
        self._keeps, self._opens_all = cache(_keeps), is_small(system) or not framed

    def settle(self, wanted: Sequence[Function]) -> None:
        """Afterwards each of these is in `kept` or in `dropped`, and all that the kept lean on are
        kept. Dropping one takes back what was shown with its help."""
        pending = list(wanted)
        while pending:
            invariant = pending.pop(0)
            if invariant in self.kept or invariant in self.dropped:
                continue
            is_guess = invariant in self.guesses
            outcomes = self._sift() if is_guess else {invariant: self._step(invariant)}
            for settled, outcome in outcomes.items():
                if isinstance(outcome, Kept):
                    self.kept[settled] = outcome
                    pending = [*dict.fromkeys([*pending, *outcome.leans_on])]
                else:
                    self.dropped[settled] = outcome
            for other, kept in list(self.kept.items()):
                if not self.dropped.keys().isdisjoint(kept.leans_on):
                    del self.kept[other]
                    pending.append(other)

    def _sift(self) -> dict[Function, Kept | Dropped]:
        """Asks about all the guesses at once. Each model drops those that it breaks."""
        alive = [invariant for invariant in self.invariants if invariant not in self.dropped]
        asked = [invariant for invariant in alive if invariant in self.guesses]
        outcomes: dict[Function, Kept | Dropped] = dict.fromkeys(asked, Dropped(NOT_INDUCTIVE))
        budget = Budget(self.allowed // 4)

        def broken_in(case: _Case) -> list[Function]:
            given = and_(case.hypothesis, all_of(case.before[i] for i in alive))
            goal = and_(given, or_(case.gap, any_of(case.broken[i] for i in asked)))
            model = self.solver.decide(goal, budget)
            return [i for i in asked if model and model.value(or_(case.gap, case.broken[i]))]

        with suppress(ExhaustedError, MemoryError, RecursionError):
            cases = self._encoded(self._whole, tuple(self.invariants), budget)
            while asked and (broken := next(filter(None, map(broken_in, cases)), None)):
                alive = [i for i in alive if i not in broken]
                asked = [i for i in asked if i not in broken]
            outcomes |= dict.fromkeys(asked, Kept(alive))
        return outcomes

    def _step(self, invariant: Function) -> Kept | Dropped:
        if self.framed and self._is_kept_by(effects(self.system.step), invariant):
            return Kept(steady=True)
        others = [i for i in self.invariants if i not in self.dropped and i is not invariant]
        written = [other for other in others if other not in self.guesses]
        helps = [[], written, others]
        budget, outcome = Budget(self.allowed), Dropped(NO_EFFORT)
        # A machine that is opened whole has one encoding for all.
        shown = tuple(self.invariants) if self._opens_all else (invariant,)
        for opened in self._slices(invariant):
            try:
                cases = self._encoded(opened, shown, budget)
                for leans_on in dict.fromkeys(map(tuple, helps)):
                    last = len(leans_on) == len(others)
                    found = self._broken(cases, invariant, leans_on, budget, last)
                    if found is None:
                        return Kept(self._fewer(cases, invariant, list(leans_on), budget))
                outcome = found or outcome
            except (ExhaustedError, MemoryError, RecursionError):
                return Dropped(NO_EFFORT, outcome.step)
        return outcome

    def _is_kept_by(self, total: ir.Footprint, invariant: Function) -> bool:
        reads = effects(invariant).reads
        return self._keeps(frozenset(w for w in total.writes if w[0] in reads), invariant)

    def _slices(self, invariant: Function) -> list[frozenset[Function]]:
        system, stating = self.system, frozenset(reachable(self.invariants))
        if self._opens_all:
            return [self._whole]
        writers = [f for f in system.functions if not self._is_kept_by(effects(f), invariant)]

        def writes(statement: ir.Stmt) -> bool:
            return isinstance(statement, ir.Assign) and not self._is_kept_by(
                traversal.footprint([statement]), invariant
            )

        return [*dict.fromkeys(stating | sliced(writers[::-1], writes, room) for room in _ROOMS)]

    def _encoded(
        self, opened: frozenset[Function], shown: tuple[Function, ...], budget: Budget
    ) -> list[_Case]:
        def build(encoder: Encoder) -> _Case:
            state = encoder.state
            before = {i: holds_of_state(encoder, state_fact(i)) for i in self.invariants}
            broken = dict.fromkeys(shown, FALSE)
            if run(encoder, self.system.step) is not None:
                state.note(Role.REACH, TRUE, "end", self.system.step.span)
                ends = arrives(state.frame.events, lambda event: event.place.what == "end")
                broken = {i: and_(ends, may_be_false(encoder, i)) for i in shown}
            gap = arrives(state.frame.events, having(Role.CUT, Role.DOUBT))
            self.opened.update(encoder.calls.opened)
            return _Case(state.hypothesis, before, gap, broken, state.choices)

        key = opened, shown
        if key not in self._encodings:
            self._encodings[key] = list(each_case(plan_opening(opened), build, budget))
        return self._encodings[key]

    def _broken(
        self,
        cases: list[_Case],
        invariant: Function,
        leans_on: Sequence[Function],
        budget: Budget,
        explained: bool = False,
    ) -> Dropped | None:
        """None if no word breaks it. Raises ExhaustedError."""
        for case in cases:
            given = and_(case.hypothesis, all_of(case.before[i] for i in (invariant, *leans_on)))
            goal = and_(given, or_(case.gap, case.broken[invariant]))
            if (model := self.solver.decide(goal, budget)) is None:
                continue
            if model.value(case.gap):
                return Dropped(UNFOLLOWED)
            if not explained:
                return Dropped(NOT_INDUCTIVE)
            return Dropped(NOT_INDUCTIVE, self._witness(goal, model, case))
        return None

    def _witness(self, goal: Term, model: Model, case: _Case) -> Witness:
        model = shrink(goal, model, (), Budget(_SHRINKING))
        return witness_of(model, self.system.step, case.choices)

    def _fewer(
        self, cases: list[_Case], invariant: Function, leans_on: list[Function], budget: Budget
    ) -> list[Function]:
        """Leaves out the written invariants that it is seen to do without."""
        if not self.guesses.isdisjoint(leans_on):
            return leans_on
        part = budget.part(1 / 4, _FEWER)
        for other in leans_on[::-1]:
            fewer = [i for i in leans_on if i is not other]
            try:
                if self._broken(cases, invariant, fewer, part) is None:
                    leans_on = fewer
            except ExhaustedError:
                break
        return leans_on


def _keeps(writes: frozenset[tuple[ir.Local | Global, tuple[int, ...]]], claim: Function) -> bool:
    return keeps(ir.Footprint(writes=set(writes)), state_fact(claim))


def holds_at_every_start(system: System, invariant: Function, budget: Budget) -> bool:
    """For a machine whose reset chooses: whether it is proved of each state that reset may give."""

    def build(encoder: Encoder) -> Term:
        state = encoder.state
        returns = system.reset is None or run(encoder, system.reset, []) is not None
        gap = arrives(state.frame.events, having(Role.CUT, Role.DOUBT, Role.FAIL))
        broken = may_be_false(encoder, invariant) if returns else FALSE
        return and_(state.hypothesis, or_(gap, broken))

    plan, solver = Plan(UNROLL, LONGEST_LOOP, counters=False, from_start=True), Solver()
    try:
        return all(solver.decide(goal, budget) is None for goal in each_case(plan, build, budget))
    except (ExhaustedError, MemoryError, RecursionError):
        return False
