"""The search for programs that fail: by execution, and on a small machine by the solver too."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Sequence
from random import Random

from ptoverify.asl.declarations import Function
from ptoverify.asl.errors import LimitError
from ptoverify.asl.graph import effects
from ptoverify.asl.source import Span
from ptoverify.engine.reach.exploring import Explorer
from ptoverify.engine.reach.induction import is_small
from ptoverify.engine.reach.shrinking import failing_part, shrunk
from ptoverify.engine.reach.system import Player, Program, State, System, Word
from ptoverify.engine.reach.unrolling import Unroller
from ptoverify.execute.machine import Failure, Machine
from ptoverify.smt.effort import Budget, units

# The solver chooses so many words from reset, and so many after a program that execution has kept.
_DEPTHS, _FURTHER = (1, 2, 3, 4, 6, 8, 12, 16, 24, 32), (1, 2, 4)
_SHRINKING, _ONE_QUESTION, _SHORT = units(3), units(4), units(0.15)
_MOST_STEPS, _MOST_PREFIXES = 20_000_000, 12
_WALKS, _WALK = 12, 100


class Searcher:
    """`found` has a shrunk program that was seen to fail at each place, be it `wanted` or not.
    `on_found` is told of each."""

    def __init__(
        self,
        system: System,
        wanted: Collection[Span],
        claims: Sequence[Function],
        seed: int,
        on_found: Callable[[], None] = lambda: None,
    ) -> None:
        self.system, self.on_found = system, on_found
        self.found: dict[Span, Program] = {}
        self.player = Player(system, Machine(metered=True, most_steps=_MOST_STEPS), claims)
        self.explorer = Explorer(system, wanted, seed, claims)
        self.unroller = Unroller(system, claims, seed)
        self.wanted = self.explorer.wanted

    def run(self, budget: Budget, seeds: Sequence[Sequence[Word]] = ()) -> None:
        if is_small(self.system):
            self._unroll((), _DEPTHS[:4], budget.part(1 / 8))
            self._explore(budget.part(1 / 2), seeds)
            self._extend(budget.part(1 / 2))
            self._unroll((), _DEPTHS[4:], budget)
        else:
            self._explore(budget, seeds)

    def _keep(self, programs: Iterable[Program]) -> None:
        for program in programs:
            failing = failing_part(self.player, program)
            if failing is None:
                continue
            place, prefix = failing
            if place not in self.found:
                self.wanted.discard(place)
                self.found[place] = prefix
                self.on_found()
                self.found[place] = shrunk(self.player, place, prefix, Budget(_SHRINKING))
                self.on_found()

    def _explore(self, budget: Budget, seeds: Sequence[Sequence[Word]]) -> None:
        self._keep(Program(words) for _, words in self.explorer.failures(budget, seeds))

    def _unroll(self, prefix: Sequence[Word], depths: Sequence[int], budget: Budget) -> None:
        """Goes deeper until one depth takes all the effort that it may."""
        for depth in depths:
            part = budget.part(most=_ONE_QUESTION)
            if self.wanted and part.left:
                self._keep(self.unroller.failures(self.wanted, prefix, depth, part))
            if not part.left:
                return

    def _extend(self, budget: Budget) -> None:
        """The solver goes on from the longest programs, which it would not get to by itself."""
        programs = {tuple(words): None for words, _ in self.explorer.runs() if len(words) > 1}
        for words in sorted(programs, key=len, reverse=True)[:_MOST_PREFIXES]:
            self._unroll(words, _FURTHER, budget.part(1 / 4))


def sampled_states(system: System, seed: int) -> list[State]:
    """Some states that programs reach, each with all the variables that a step reads."""
    explorer, random = Explorer(system, [system.step.span], seed), Random(seed)
    list(explorer.failures(Budget(_SHORT * 4)))
    player, machine = explorer.player, explorer.machine
    variables = [variable for variable in effects(system.step).reads if variable.mutable]
    runs, samples = explorer.runs(), []
    known = [word for words, _ in runs for word in words]
    player.restart()
    starts = [machine.state()] * _WALKS + [state for _, state in runs][: 4 * _WALKS]
    for number, state in enumerate(starts):
        machine.restore(state)
        for _ in range(_WALK if number < _WALKS else _WALK // 8):
            samples.append({variable: machine.get(variable) for variable in variables})
            before, reuses = machine.state(), known and random.random() < 0.5
            try:
                player.play(random.choice(known) if reuses else explorer.drafter.new_line().word)
            except (Failure, LimitError):
                machine.restore(before)
    return samples
