"""What each instruction does in two revisions, from any state and for any of its words."""

from __future__ import annotations

import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from fnmatch import fnmatchcase

from ptoverify.asl.declarations import Function, resolve_all
from ptoverify.asl.errors import AslError
from ptoverify.asl.graph import component
from ptoverify.asl.source import Source
from ptoverify.engine.equivalence import Comparison, compare
from ptoverify.engine.equivalence.meeting import Meetings
from ptoverify.engine.equivalence.moments import Moment
from ptoverify.engine.equivalence.trials import Trials
from ptoverify.jobs.diff.functions import FunctionDiff
from ptoverify.jobs.diff.seeds import Seeds
from ptoverify.jobs.diff.targets import met_by, parting_places
from ptoverify.jobs.workspace import Progress
from ptoverify.results import Witness
from ptoverify.smt.effort import Budget, units
from ptoverify.spec.forms import Form
from ptoverify.spec.steps import COMMITS, STEP, STOP, steps_of
from ptoverify.tasks.scheduler import schedule

# The seconds of each try, for the solver and for execution. The first only repeats known runs.
_TRIES = (0.0, 0.5, 2.5, 12.0)
# In a shorter try, a tile operation is only executed.
_FOR_OPERATIONS = 2.5
# The seconds for which each kind of legal block is varied.
_SHORT_VARIATIONS, _LONG_VARIATIONS = 1.5, 7.5
# If a change reaches no more steps than this, each is likely to differ.
_FEW = 8
# A worker is stopped once it has taken this many times as long as its try should.
_OVERRUN = 6
_FOR_HARMLESS = 0.1
# Past the deadline, the runs that told some instructions apart are tried on others for so long.
_FOR_NEIGHBOURS = 2.0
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
        # The run that tells each instruction apart.
        self._shown: dict[str, Moment] = {}

    def entries(self, at: int) -> tuple[Function, Function]:
        """Raises AslError."""
        old, new = (layer.function(_name(at)) for layer in self._layers)
        resolve_all([old, new])
        for function in (old, new):
            component(function)
        return old, new

    def find_reached(self, progress: Progress, seconds: float) -> None:
        """A word that ends a block is not followed into the block's tile operation, which is an
        instruction of its own. A step not looked at in so many seconds counts as reached."""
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
        # Where every change is proved harmless, this only shortens the list of instructions.
        seconds *= _FOR_HARMLESS if self._hidden(targets) else 1
        answers = met_by([*asked.values()], self.settings, progress, seconds)
        for at, answer in zip(asked, answers, strict=True):
            if met := sorted(targets) if answer is None else answer:
                self.through[at] = met
                if found := self._hidden(met):
                    self.decided[at] = found

    def _hidden(self, names: Iterable[str]) -> Comparison | None:
        """The verdict of a step that calls these changed functions, if no caller can tell."""
        below = [self.functions.decided.get(name) for name in names]
        if not all(found and found.hides_edit for found in below):
            return None
        contracts = {id_: None for found in below if found for id_ in found.contracts}
        return Comparison("equivalent", _BY_CALLEES, contracts=[*contracts])

    def compare(self, seeds: Seeds, deadline: float) -> None:
        """Gives the undecided steps longer and longer tries. First come those that a broken proof
        is about, or executed."""
        known = seeds.of_broken_proofs

        def urgency(at: int) -> tuple[bool, bool]:
            step = self.steps[at]
            executed = any(seed.word is not None and step.has(seed.word) for seed in known)
            return step.form.mnemonic not in seeds.suspects, not executed

        order = sorted(self.through, key=urgency)
        for seconds in _TRIES:
            waiting = [at for at in order if self._is_open(at)]
            if seconds:
                self._round(waiting, seconds, seeds, deadline)
            else:
                # The known runs may show nothing, so half of the time is kept for new ones.
                halfway = (time.monotonic() + deadline) / 2
                self._round([at for at in waiting if self._fitting(at, known)], 0, seeds, halfway)
        if self._shown:
            waiting = [at for at in order if self._is_open(at)]
            self._round(waiting, 0, seeds, time.monotonic() + _FOR_NEIGHBOURS)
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

    def _fitting(self, at: int, seeds: Sequence[Moment]) -> list[Moment]:
        step = self.steps[at]
        return [s for s in seeds if (step.stop if s.word is None else step.has(s.word))]

    def _round(self, waiting: list[int], seconds: float, seeds: Seeds, deadline: float) -> None:
        def start(at: int) -> list[Moment] | None:
            if time.monotonic() > deadline or self.steps[at].form.mnemonic in self._shown:
                return None
            # What told one instruction apart may tell its neighbours apart too.
            return [*self._shown.values()][-2:]

        def work(at: int, learnt: list[Moment], _: Callable[[Comparison], None]) -> Comparison:
            step = self.steps[at]
            if learnt and (found := self._repeat(at, learnt)).verdict == "different":
                return found
            if not seconds:
                return self._repeat(at, self._fitting(at, seeds.of_broken_proofs))
            if step.stop and (typical := seeds.typical(step.form.mnemonic)):
                is_likely = step.form.mnemonic in seeds.suspects or len(self.through) <= _FEW
                found = self._vary(at, _for_variations(seconds, is_likely), typical)
                if found.verdict == "different" or seconds < _FOR_OPERATIONS:
                    return found
                alike = seeds.alike(step.form.mnemonic)
                if (found := self._repeat(at, alike)).verdict == "different":
                    return found
                return self._try(at, seconds, [*(alike or typical[0]), *learnt])
            states = map(Moment, self.functions.states[:_MOST_SEEDS])
            return self._try(at, seconds, [*learnt, *seeds.of_broken_proofs, *states])

        left = max(deadline - time.monotonic(), 0)
        has_operations = seconds and any(self.steps[at].stop for at in waiting)
        usual = max(seconds, _LONG_VARIATIONS if has_operations else 1)
        limit = min(_OVERRUN * usual, max(left, _OVERRUN * _FOR_OPERATIONS))
        for finished in schedule(waiting, lambda _: (), start, work, self.settings.jobs, limit):
            at, step = finished.task, self.steps[finished.task]
            self.decided[at] = found = finished.value or (
                Comparison("error", finished.detail)
                if finished.status == "crashed"
                else Comparison("unknown", finished.why_stopped, out_of_time=True)
            )
            self.seconds[at] += finished.seconds
            for run in found.counterexamples:
                state = step.state(run.inputs, run.state)
                self._shown[step.form.mnemonic] = Moment(state, step.word(run.inputs))
            if time.monotonic() > deadline:
                break

    def _runs(self, at: int, seeds: Sequence[Moment]) -> list[Witness]:
        step = self.steps[at]
        return [
            Witness(inputs=step.inputs(seed.word, seed.state), state=seed.state) for seed in seeds
        ]

    def _repeat(self, at: int, seeds: Sequence[Moment]) -> Comparison:
        trials = Trials(*self.entries(at))
        for run in self._runs(at, seeds) if trials.can_guess else ():
            if trials.tells_apart(run, _MOST_STEPS):
                # Steering from there finds the same difference with less state.
                if trials.can_steer:
                    trials.steer([run], Budget(units(_FOR_OPERATIONS)))
                return Comparison("different", None, trials.found[-1:])
        return Comparison("unknown", _OUT_OF_BUDGET, out_of_time=True)

    def _vary(self, at: int, seconds: float, kinds: Sequence[Sequence[Moment]]) -> Comparison:
        trials, budget = Trials(*self.entries(at)), Budget(units(seconds * len(kinds)))
        runs = [self._runs(at, blocks) for blocks in kinds]
        if seconds and trials.can_steer and trials.vary(runs, budget, self.settings.seed):
            return Comparison("different", None, trials.found)
        return Comparison("unknown", _OUT_OF_BUDGET, out_of_time=True)

    def _try(self, at: int, seconds: float, seeds: Sequence[Moment]) -> Comparison:
        # The solver seldom gets through a whole block, so there execution has most of the time.
        solving, steering = (0.25, 1.5) if self.steps[at].stop else (1.0, 0.5)
        return compare(
            *self.entries(at),
            units(seconds * solving),
            self.settings.seed,
            contracts=self.functions.contracts,
            seeds=self._runs(at, seeds),
            steering=units(seconds * steering),
        )


def _for_variations(seconds: float, is_likely: bool) -> float:
    """The seconds of the variations in a try. The longer search repeats the shorter, so an
    instruction that is likely to differ has only the longer."""
    if seconds < _FOR_OPERATIONS:
        return _LONG_VARIATIONS if is_likely else _SHORT_VARIATIONS
    return _LONG_VARIATIONS if seconds == _FOR_OPERATIONS and not is_likely else 0


def _name(at: int) -> str:
    return f"ComparedInstruction{at}"
