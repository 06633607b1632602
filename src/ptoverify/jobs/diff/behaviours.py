"""What each instruction does in two revisions, from any state and for any of its words."""

from __future__ import annotations

import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from fnmatch import fnmatchcase
from itertools import product

from ptoverify.asl.declarations import Function, resolve_all
from ptoverify.asl.errors import AslError
from ptoverify.asl.graph import component
from ptoverify.asl.source import Source
from ptoverify.engine.equivalence import Comparison, compare
from ptoverify.engine.equivalence.meeting import Meetings
from ptoverify.engine.equivalence.moments import Moment
from ptoverify.engine.equivalence.trials import Trials
from ptoverify.jobs.diff.functions import FunctionDiff
from ptoverify.jobs.diff.targets import met_by, parting_places
from ptoverify.jobs.workspace import Progress
from ptoverify.results import Witness
from ptoverify.smt.effort import units
from ptoverify.spec.forms import Form
from ptoverify.spec.steps import COMMITS, STEP, STOP, Step, steps_of
from ptoverify.tasks.scheduler import schedule

# The seconds of each try, for the solver and for execution. The first only repeats known runs.
_TRIES = (0.0, 0.5, 2.5, 12.0)
_OVERRUN, _GRACE_SECONDS = 6, 5.0
# A known run is repeated for every word of an instruction that has no more bits to choose.
_FEW_BITS = 5
_MOST_SEEDS, _MOST_STEPS = 6, 2_000_000
_WORST_FIRST = ("error", "different", "unknown", "equivalent")
_BY_CALLEES = "all that it calls is equivalent"
_OUT_OF_BUDGET = "the --budget ran out"


class Behaviours:
    """Each instruction is one or more steps, and a step is known by its position."""

    def __init__(self, functions: FunctionDiff, forms: Mapping[str, list[Form]]) -> None:
        self.functions, self.settings = functions, functions.new.settings
        self.steps = [s for own in forms.values() for s in steps_of(own, forms.get(STOP, ()))]
        self._layers = []
        for subject in functions.edits.subjects:
            step = subject.program.function(STEP).subprogram
            texts = (s.declaration(_name(at), step) for at, s in enumerate(self.steps))
            self._layers.append(subject.layer([Source("<instructions>", "\n".join(texts))]))
        # For each step that a change may reach: the changed functions that it can call first.
        self.through: dict[int, list[str]] = {}
        self.decided: dict[int, Comparison] = {}
        self.seconds: dict[int, float] = defaultdict(float)

    def entries(self, at: int) -> tuple[Function, Function]:
        """Raises AslError."""
        old, new = (layer.function(_name(at)) for layer in self._layers)
        resolve_all([old, new])
        for function in (old, new):
            component(function)
        return old, new

    def find_reached(self, progress: Progress) -> None:
        """A word that ends a block is not followed into the block's tile operation, which is an
        instruction of its own."""
        frontier = self.functions.frontier()
        targets = {*frontier, *parting_places(self.functions.edits)}

        def commits(name: str) -> bool:
            return fnmatchcase(name, COMMITS)

        of_words, of_operations = Meetings(targets, commits), Meetings(targets)
        whole = self.functions.old.subject.program.function(STEP)
        (by_any_word,) = met_by([(whole, Meetings(targets, commits, coarse=True))], self.settings)
        asked = {}
        for at, step in enumerate(self.steps):
            try:
                if step.stop or by_any_word != []:
                    asked[at] = self.entries(at)[0], of_operations if step.stop else of_words
            except AslError as error:
                self.through[at] = []
                self.decided[at] = Comparison("unknown", f"it cannot be executed: {error.message}")
        for at, met in zip(asked, met_by([*asked.values()], self.settings, progress), strict=True):
            if met != []:
                self.through[at] = met or []
            below = [self.functions.decided.get(name) for name in met or ()]
            if below and all(found and found.hides_edit for found in below):
                contracts = {id_: None for found in below if found for id_ in found.contracts}
                self.decided[at] = Comparison("equivalent", _BY_CALLEES, contracts=[*contracts])

    def compare(self, seeds: Sequence[Moment], first: Sequence[str], deadline: float) -> None:
        """Gives the undecided steps longer and longer tries. The `first` mnemonics go first."""
        self._seeds = [*seeds, *(Moment(state) for state in self.functions.states[:_MOST_SEEDS])]
        order = sorted(self.through, key=lambda at: self.steps[at].form.mnemonic not in first)
        for seconds in _TRIES:
            self._round([*filter(self._is_open, order)], seconds, deadline)
        for at in order:
            self.decided.setdefault(at, Comparison("unknown", _OUT_OF_BUDGET))

    def by_mnemonic(self) -> dict[str, list[int]]:
        """The steps that a change may reach, the one with the worst verdict first."""
        found = defaultdict(list)
        for at in sorted(self.through, key=lambda at: _WORST_FIRST.index(self.decided[at].verdict)):
            found[self.steps[at].form.mnemonic].append(at)
        return found

    def _is_open(self, at: int) -> bool:
        found = self.decided.get(at)
        return found is None or (found.verdict == "unknown" and found.out_of_time)

    def _round(self, waiting: list[int], seconds: float, deadline: float) -> None:
        shown = {
            self.steps[at].form.mnemonic for at, c in self.decided.items() if c.counterexamples
        }
        # What told one instruction apart is likely to tell its neighbours apart too.
        learnt = [seed for at, found in self.decided.items() for seed in self._learnt(at, found)]

        def start(at: int) -> list[Moment] | None:
            if time.monotonic() > deadline or self.steps[at].form.mnemonic in shown:
                return None
            return [*learnt[-2:], *self._seeds]

        def work(at: int, seeds: list[Moment], _: Callable[[Comparison], None]) -> Comparison:
            return self._try(at, seconds, seeds)

        left = max(deadline - time.monotonic(), 0)
        limit = min(_OVERRUN * seconds, left) + _GRACE_SECONDS
        for finished in schedule(waiting, lambda _: (), start, work, self.settings.jobs, limit):
            at = finished.task
            self.decided[at] = found = finished.value or (
                Comparison("error", finished.detail)
                if finished.status == "crashed"
                else Comparison("unknown", finished.why_stopped, out_of_time=True)
            )
            self.seconds[at] += finished.seconds
            learnt += self._learnt(at, found)
            shown |= {self.steps[at].form.mnemonic} if found.counterexamples else set()
            if time.monotonic() > deadline:
                break

    def _learnt(self, at: int, found: Comparison) -> list[Moment]:
        return [Moment(run.state, self.steps[at].word(run.inputs)) for run in found.counterexamples]

    def _try(self, at: int, seconds: float, seeds: list[Moment]) -> Comparison:
        step, (old, new) = self.steps[at], self.entries(at)
        runs = [Witness(inputs=step.inputs(seed.word or 0), state=seed.state) for seed in seeds]
        if seconds:
            # The solver cannot follow a block's loops, so it gets the time of words only.
            allowed, steering = units(seconds / 4 if step.stop else seconds), units(seconds)
            contracts = self.functions.contracts
            with suppress(AslError):
                return compare(old, new, allowed, self.settings.seed, 1, contracts, runs, steering)
        trials = Trials(old, new)
        repeated = (*runs, *(other for run in runs for other in _other_words(step, run)))
        if trials.can_guess and any(trials.tells_apart(run, _MOST_STEPS) for run in repeated):
            return Comparison("different", None, trials.found)
        return Comparison("unknown", _OUT_OF_BUDGET, out_of_time=True)


def _name(at: int) -> str:
    return f"ComparedInstruction{at}"


def _other_words(step: Step, run: Witness) -> Iterator[Witness]:
    widths = step.widths
    if widths and sum(widths.values()) <= _FEW_BITS:
        for values in product(*(range(1 << width) for width in widths.values())):
            yield Witness(inputs=dict(zip(widths, map(hex, values), strict=True)), state=run.state)
