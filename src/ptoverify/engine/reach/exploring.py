"""The search by execution: programs are changed, and kept if they come closer to some aim.

There are three kinds of aim: to turn a decision that has only gone one way, to use up the margin of
a check, and to get as far as possible with each thing that a decoder can give. All that the search
finds is a guess, which its caller executes in the ordinary way.
"""

from __future__ import annotations

import sys
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import cycle, islice
from random import Random

from ptoverify.asl import ir
from ptoverify.asl.declarations import Function
from ptoverify.asl.errors import LimitError
from ptoverify.asl.source import Span
from ptoverify.engine.reach.aims import Aim, Aims, Run
from ptoverify.engine.reach.drafts import Draft, Drafter, Line, Mix
from ptoverify.engine.reach.levers import Levers
from ptoverify.engine.reach.prospects import Prospects
from ptoverify.engine.reach.system import Player, State, System, Word
from ptoverify.execute.machine import Failure
from ptoverify.execute.margins import MarginMachine
from ptoverify.execute.probes import Operands
from ptoverify.smt import effort
from ptoverify.smt.effort import Budget
from ptoverify.spec.forms import Form

# A word that takes more calls and turns of loops than this is given up.
_MOST_STEPS = 10_000
# A skimmed run gets so many times that, and so does a whole one, of which a place may have a few.
_SKIMMED, _WHOLE, _MOST_WHOLE_RUNS = 3, 400, 3
_WORD_EFFORT, _STEP_EFFORT = 700, 5
# The changes that are tried for an aim in one turn, and after one that left less margin.
_TURN, _AFTER_GAIN = 4, 24
# One failure often lies near another, so a program that finds one is changed so many times.
_VARIED = 600
# The search ends after so many drafts without progress, and as many again as came before those.
_PATIENCE = 3000
_MOST_REJECTED, _MOST_TRIMMED = 3, 24
# What a word adds to a program's size, and one of a dispatcher's own decisions to its progress.
_WORD_SIZE, _DECISION = 256, 2000
# A program that leaves the same margin takes over even if it is larger by so much.
_DRIFT = _WORD_SIZE // 4
# A smaller margin than this counts as progress, and so many functions are much code.
_NEAR, _MUCH = 4096, 100
Found = Iterator[tuple[Span, list[Word]]]


class Explorer:
    """`places` are where failures are wanted. `retired` gains a program for each form that did."""

    def __init__(
        self, system: System, places: Collection[Span], seed: int, claims: Sequence[Function] = ()
    ) -> None:
        self.system, self.wanted, self.random = system, set(places), Random(seed)
        # Whether it goes on for the sake of forms that have not retired.
        self.asks_forms = False
        self.retired: dict[Form, list[Word]] = {}
        self.machine = MarginMachine(self.wanted.__contains__)
        self.player = Player(system, self.machine, claims)
        self.machine.most_steps = sys.maxsize
        self.player.restart()
        self._start = Run((), (self.machine.state(),))
        self._decisions = Aims(self._worth_of_decision, self.random, grouped=True)
        self._margins = Aims(self._worth_of_margin, self.random, grouped=True)
        self._depths = Aims(self._worth_of_depth, self.random, grouped=False)
        self._successes: list[Aim] = []
        self._kept: list[Aim] = []
        self._seen: set[int] = set()
        self._failed: set[Span] = set()
        self._to_vary: list[Run] = []
        self._trimmed: set[tuple[Word, ...]] = set()
        self._drafts = self._progressed = 0
        self._whole_runs = Counter[Span]()
        self._prospects = Prospects(self.machine)
        self.drafter = Drafter(system, self.random, self._donor, self._success)
        self._levers = Levers(self.drafter)
        # The aim whose levers were changed for the draft that is being tried.
        self._pulled: Aim | None = None

    def failures(self, budget: Budget, seeds: Sequence[Sequence[Word]] = ()) -> Found:
        """A program for each place at which one fails, be it wanted or not."""
        drafter, form_of = self.drafter, self.system.form_of
        firsts = [[Line(word, form_of(word)) for word in seed] for seed in seeds]
        for draft in (*firsts, *([drafter.new_line(form)] for form in drafter.forms * 2)):
            if budget.left:
                yield from self._try(self._start, draft)
        deepening = (self._depths, Mix.WORDS)
        turns = (
            (self._decisions, Mix.ANY),
            deepening,
            (self._margins, Mix.FIELDS),
            deepening,
            (self._margins, Mix.ANY),
            deepening,
        )
        for aims, mix in cycle(turns):
            if not budget.left or self._drafts > 2 * self._progressed + _PATIENCE:
                return
            if not self.wanted and not (self.asks_forms and len(self.retired) < len(drafter.forms)):
                return
            if self._to_vary:
                drafter.attend_to(self.system.step, None)
                failed = self._to_vary.pop()
                yield from self._try(failed, drafter.changed(failed.lines, None, Mix.FIELDS))
                continue
            if (aim := aims.next()) is None:
                yield from self._try(self._start, drafter.changed(self._donor(), None, mix))
                continue
            yield from self._trim(aim, plainer=aims is self._depths)
            drafter.attend_to(aim.function, aim.site)
            if mix is Mix.FIELDS:
                yield from self._climb(aim, budget)
                continue
            for _ in range(_TURN):
                yield from self._try(aim.run, drafter.changed(aim.run.lines, aim.operands, mix))

    def runs(self) -> list[tuple[list[Word], State]]:
        """The programs that it has kept, and the state after each."""
        kept = {id(aim.run): aim.run for aim in self._kept if not aim.run.unfinished}
        return [([line.word for line in run.lines], run.states[-1]) for run in kept.values()]

    def _climb(self, aim: Aim, budget: Budget) -> Found:
        """A turn at a margin's fields, which goes on for as long as the margin shrinks."""
        left = _TURN
        while left and budget.left:
            parent, margin = aim.run, aim.miss
            pulled = self._levers.changed(parent.lines) if self.random.random() < 0.6 else None
            draft = pulled or self.drafter.changed(parent.lines, aim.operands, Mix.FIELDS)
            self._pulled, aim.latest = aim if pulled else None, margin
            yield from self._try(parent, draft)
            self._pulled = None
            self._levers.note(parent.lines, draft, moved=aim.latest != margin)
            left = _AFTER_GAIN if aim.miss < margin else left - 1

    def _worth_of_decision(self, aim: Aim) -> float:
        if aim.site is None:
            return aim.run.depth**2 / 4
        if aim.site.place:
            return aim.run.depth**2 if aim.site.place in self.wanted else 0
        return aim.run.depth**2 * (1 + self._prospects.of(aim.site))

    def _worth_of_margin(self, aim: Aim) -> float:
        """One that has been seen to shrink is the likeliest to shrink further, and one that has
        never moved the least likely."""
        if aim.site is None or aim.site.place not in self.wanted:
            return 0
        if aim.has_gained:
            return 16
        return 10 if aim.has_moved else 1

    def _worth_of_depth(self, aim: Aim) -> float:
        """What is accepted has got as far as it can, and a small dispatcher has not far to go."""
        room = min(self._prospects.size(aim.function), _MUCH) ** 2
        return room * (1 if aim.run.ends_rejected else 0.1)

    def _success(self) -> Sequence[Line]:
        """A program whose last word got far. Of those with the same forms, the best counts."""
        if not self._successes:
            shapes: dict[object, Aim] = {}
            for aim in sorted(self._depths.by_key.values(), key=lambda aim: aim.miss):
                shapes.setdefault(frozenset(line.form for line in aim.run.lines[1:-1]), aim)
            aims = list(shapes.values())
            weights = [aim.run.depth**2 + 1 for aim in aims]
            self._successes = self.random.choices(aims, weights, k=64) if aims else []
        return self._successes.pop().run.lines if self._successes else self._donor()

    def _donor(self) -> Sequence[Line]:
        longest: Sequence[Line] = ()
        for aim in self.random.choices(self._kept, k=16) if self._kept else ():
            longest = max(longest, aim.run.lines, key=len)
            if len(longest) > self.random.randrange(6):
                break
        return longest

    # Runs

    def _try(self, parent: Run, draft: Draft) -> Found:
        """Executes a draft from where it first differs. A rejected word is mostly left out."""
        self._drafts += 1
        machine, same = self.machine, 0
        while same < min(len(draft), len(parent.lines)) and draft[same] == parent.lines[same]:
            same += 1
        if same == len(parent.lines):
            if parent.unfinished or (parent.ends_rejected and self.random.random() < 0.97):
                same -= 1
        lines = parent.lines[:same]
        run, rejections = Run(lines, parent.states[: same + 1], sum(map(_size, lines))), 0
        machine.restore(run.states[-1])
        effort.charge(_WORD_EFFORT)
        for line in draft[same:]:
            lines = (*run.lines, line)
            try:
                rejected = self._is_rejected(run, line)
            except Failure as failure:
                failed = _unfinished(run, line)
                self._learn_margins(failed)
                if (place := failure.stack[-1].span) not in self._failed:
                    self._to_vary += [failed] * _VARIED
                    self._failed.add(place)
                    self.wanted.discard(place)
                    yield place, [line.word for line in lines]
                return
            except LimitError:
                return
            states = (*run.states, machine.state())
            longer = Run(lines, states, run.size + _size(line), rejected, len(machine.ways))
            self._learn(longer)
            if not rejected or self.random.random() < 0.01:
                run = longer
                continue
            rejections += 1
            if rejections == _MOST_REJECTED:
                return
            machine.restore(run.states[-1])

    def _is_rejected(self, run: Run, line: Line) -> bool:
        """A long word is run again without the middles of its loops, for its margins. Only if that
        fails at a new place is it run to its end. Otherwise this raises LimitError."""
        machine, before = self.machine, run.states[-1]
        with suppress(LimitError):
            return self._play(line.word, _MOST_STEPS)
        machine.restore(before)
        try:
            with machine.skimming():
                self._play(line.word, _MOST_STEPS * _SKIMMED)
        except Failure as failure:
            place = failure.stack[-1].span
            if place not in self._failed and self._whole_runs[place] < _MOST_WHOLE_RUNS:
                self._whole_runs[place] += 1
                machine.restore(before)
                return self._play(line.word, _MOST_STEPS * _WHOLE)
        else:
            self._learn_margins(_unfinished(run, line))
        raise LimitError("the word takes too long")

    def _play(self, word: Word, most_steps: int) -> bool:
        machine = self.machine
        machine.begin_word(word.value)
        machine.most_steps = most_steps
        try:
            return self.system.rejects(self.player.play(word))
        finally:
            effort.charge(_WORD_EFFORT + _STEP_EFFORT * machine.steps_taken)

    def _trim(self, aim: Aim, plainer: bool) -> Found:
        """Now and then, an aim's program is tried without each word, and with each field zero."""
        words = tuple(line.word for line in aim.run.lines)
        if aim.turns % 8 == 1 and words not in self._trimmed:
            self._trimmed.add(words)
            for at in reversed(range(min(len(words) - 1, _MOST_TRIMMED))):
                lines = aim.run.lines
                yield from self._try(aim.run, [*lines[:at], *lines[at + 1 :]])
            if not plainer:
                return
            for at, line in list(enumerate(aim.run.lines))[-_MOST_TRIMMED:]:
                for field in filter(line.read, line.form.fields if line.form else ()):
                    # An earlier try may have given the aim another run.
                    lines = aim.run.lines
                    if at < len(lines) and lines[at].form is line.form:
                        draft = [*lines[:at], lines[at].having(field, 0), *lines[at + 1 :]]
                        yield from self._try(aim.run, draft)

    # What a run teaches

    def _learn(self, run: Run) -> None:
        self._learn_decisions(run)
        self._learn_margins(run)
        self._learn_depths(run)
        word, form = run.lines[-1]
        if form and not run.ends_rejected:
            self.drafter.note(run.lines, self._start.states[0], *run.states[-2:])
            if form not in self.retired and self.system.form_of(word) is form:
                self.retired[form] = [line.word for line in run.lines]

    def _add(self, aims: Aims, key: object, aim: Aim) -> None:
        aims.by_key[key] = aim
        self._kept.append(aim)
        self._progressed = self._drafts

    def _learn_decisions(self, run: Run) -> None:
        ways, aims = self.machine.ways, self._decisions
        for way in [way for way in ways if way not in self._seen]:
            self._seen.add(way)
            self._progressed, site = self._drafts, self.machine.sites[way >> 1]
            if way ^ 1 in self._seen:
                aims.by_key.pop(way ^ 1, None)
                # Whatever is new may be a step on the way, so some run that does it is kept.
                self._add(aims, ~way, Aim(run, 0, None, site.function))
            else:
                self._add(aims, way, Aim(run, _miss(ways[way]), ways[way], site.function, site))
        for way in filter(aims.by_key.__contains__, ways):
            operands = ways[way]
            miss = _miss(operands)
            if aims.offer(way, run, miss, operands) and miss < _NEAR:
                self._progressed = self._drafts

    def _learn_margins(self, run: Run) -> None:
        for key, (margin, operands) in self.machine.margins.items():
            if key not in self._margins.by_key:
                site = self.machine.sites[key[0]]
                self._add(self._margins, key, Aim(run, margin, operands, site.function, site))
                continue
            # A word that sets a lever may do nothing until another lever is changed too.
            slack = _DRIFT + _WORD_SIZE if self._margins.by_key[key] is self._pulled else _DRIFT
            is_closer = self._margins.offer(key, run, margin, operands, slack)
            if is_closer and margin < _NEAR:
                self._progressed = self._drafts

    def _learn_depths(self, run: Run) -> None:
        """Progress is the dispatcher's own decisions, and then those inside the one that it failed.
        What else a program makes the code do is beside the point."""
        sites, aims = self.machine.sites, self._depths
        for key, span in self.machine.decoded.items():
            ways = list(islice(self.machine.ways, *span))
            own = [at for at, way in enumerate(ways) if sites[way >> 1].function is key[0]]
            # What was decided on the way to the dispatcher's last decision, since the one before.
            begin = own[-2] + 1 if len(own) > 1 else 0
            inside = ways[begin : own[-1] + 1] if own else []
            depth = len({way >> 1 for way in inside}) if run.ends_rejected else _DECISION
            miss = len(run.lines) - _DECISION * len(own) - 2 * min(depth, _DECISION // 2)
            last = [way for way in inside if not isinstance(sites[way >> 1].node, ir.Call)][-1:]
            operands = self.machine.ways[last[0]] if last else None
            if key in aims.by_key:
                aims.offer(key, run, miss, operands)
            else:
                self._add(aims, key, Aim(run, miss, operands, key[0]))
            if aims.by_key[key].run is run:
                aims.by_key[key].site = sites[last[0] >> 1] if last else None


def _unfinished(run: Run, line: Line) -> Run:
    lines, states = (*run.lines, line), (*run.states, run.states[-1])
    return Run(lines, states, run.size + _size(line), unfinished=True)


def _miss(operands: Operands) -> int:
    return abs(operands[0] - operands[1]) if operands else 0


@lru_cache(maxsize=4096)
def _size(line: Line) -> int:
    """Fields that are zero tend to agree, so a word with fewer others is a better start."""
    if line.form is None:
        return _WORD_SIZE
    return _WORD_SIZE + sum(1 + 2 * bool(line.read(field)) for field in line.form.fields)
