"""Random changes to a program, in terms of the forms of its words and their fields."""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Callable, Sequence
from enum import IntEnum
from functools import cache
from random import Random
from typing import NamedTuple

from ptoverify.asl import traversal
from ptoverify.asl.declarations import Function, Global
from ptoverify.asl.graph import effects, with_callees
from ptoverify.engine.reach.system import State, System, Word
from ptoverify.execute.probes import Operands, Site
from ptoverify.spec.forms import Field, Form, Piece

_LONGEST = 1024
# So many programs are kept that write a variable, none of them much longer than need be.
_PRODUCERS, _SLACK = 64, 4


class Line(NamedTuple):
    """A word, and the form that it was made from if the machine has a catalogue."""

    word: Word
    form: Form | None

    def read(self, field: Field) -> int:
        value = self.word.value
        return sum(
            (value >> p.instruction_lsb & (1 << p.width) - 1) << p.value_lsb for p in field.pieces
        )

    def having(self, field: Field, value: int) -> Line:
        word = self.word.value
        for piece in field.pieces:
            mask, at = (1 << piece.width) - 1, piece.instruction_lsb
            word = word & ~(mask << at) | (value >> piece.value_lsb & mask) << at
        return Line(Word(word, self.word.length), self.form)


class Mix(IntEnum):
    """What is changed most."""

    ANY = 0
    WORDS = 1
    FIELDS = 2


Draft = list[Line]
Source = Callable[[], Sequence[Line]]


@cache
def bit_field(low: int, width: int) -> Field:
    return Field(f"{low}+:{width}", width, [Piece(low, 0, width)])


@cache
def _allowed(form: Form, name: str) -> list[int]:
    """Empty unless the catalogue lists the field's values."""
    return next((rule.values for rule in form.constraints if rule.field == name), [])


class Drafter:
    """`donor` gives some program that has been of use, and `success` one that has done much."""

    def __init__(self, system: System, random: Random, donor: Source, success: Source) -> None:
        self.system, self.random, self.donor, self.success = system, random, donor, success
        self.forms = [
            form
            for form in system.forms
            if form.length in system.lengths and form.length <= system.width
        ]
        # The forms that have been seen to write each variable, and the variables that matter now.
        self._writers: dict[Global, list[Form]] = {}
        self._written: dict[Form | None, set[Global]] = defaultdict(set)
        self._producers: dict[Global, deque[Sequence[Line]]] = {}
        self._shortest: dict[Global, int] = {}
        self._relevant: list[Global] = []
        self._siblings = cache(self._siblings_of)
        # Each change, and how often it is made in each mix.
        self._changes, *self._weights = zip(
            (self._set_field, 18, 8, 22),
            (self._set_linked, 16, 8, 40),
            (self._change_form, 12, 6, 6),
            (self._insert, 28, 30, 16),
            (self._insert_linked, 4, 4, 12),
            (self._feed, 5, 1, 3),
            (self._append, 4, 0, 2),
            (self._delete, 4, 3, 2),
            (self._repeat, 5, 3, 10),
            (self._prepend, 8, 16, 4),
            (self._graft, 2, 1, 1),
            (self._transplant, 8, 25, 2),
            strict=True,
        )

    def note(self, program: Sequence[Line], start: State, before: State, after: State) -> None:
        """Learns what a program's last word wrote, unless that is a variable's first value."""
        form = program[-1].form
        for variable, value in after.items():
            old = before.get(variable)
            if form and value is not old and value != old and value != start.get(variable):
                if variable not in self._written[form]:
                    self._written[form].add(variable)
                    self._writers.setdefault(variable, []).append(form)
                producers = self._producers.setdefault(variable, deque(maxlen=_PRODUCERS))
                least = min(self._shortest.get(variable, _LONGEST), len(program))
                self._shortest[variable] = least
                if len(program) <= least + _SLACK:
                    producers.append(program)

    def attend_to(self, function: Function, site: Site | None) -> None:
        """What matters is mostly what the decision reads, or else the code around it."""
        scopes = [effects(function).reads]
        if site and self.random.random() < 0.75:
            own = with_callees(traversal.footprint((), [site.node])).reads
            scopes[:0] = own, effects(site.function).reads
        found = ([variable for variable in self._writers if variable in reads] for reads in scopes)
        self._relevant = next(filter(None, found), [])

    def changed(self, program: Sequence[Line], operands: Operands, mix: Mix) -> Draft:
        """`operands` are those of a comparison that is wanted to go the other way."""
        draft, random = list(program), self.random
        if operands and random.random() < 0.2 and self._equate(draft, operands):
            return draft
        count = random.choice((1, 1, 1, 2, 2, 3))
        is_far = self._relevant and min(map(self._shortest.__getitem__, self._relevant)) > 2
        if is_far and mix is Mix.WORDS and random.random() < 0.4:
            self._prepend(draft)
            count -= 1
        for change in random.choices(self._changes, self._weights[mix], k=count):
            if draft:
                change(draft)
            else:
                self._append(draft)
        return draft[:_LONGEST]

    def new_line(self, form: Form | None = None) -> Line:
        random = self.random
        if not self.forms:
            length = random.choice(self.system.lengths)
            bits = length if 0 < length < self.system.width else self.system.width
            return Line(Word(random.getrandbits(bits), length), None)
        form = form or random.choice(self.forms)
        line = Line(Word(random.choice(form.patterns).match, form.length), form)
        plainness = random.choice((0.2, 0.8))
        for field in form.fields:
            is_plain = random.random() < plainness and 0 in (_allowed(form, field.name) or [0])
            line = line.having(field, 0 if is_plain else self.value(line, field))
        return line

    # Choices

    def value(self, line: Line, field: Field) -> int:
        random, old, width = self.random, line.read(field), field.width
        allowed = _allowed(line.form, field.name) if line.form else []
        if allowed and random.random() < 0.97:
            return random.choice((*allowed, allowed[0], allowed[-1], allowed[-1]))
        if width <= 2:
            return random.getrandbits(width) if random.random() < 0.5 else old ^ 1
        power = 1 << random.randrange(width)
        values = (
            *(0, 1, 2, random.randrange(8), power, power, power, power + 1, power - 1, -1),
            *(old + 1, old - 1, old * 2, old * 2, old // 2, old ^ power),
            *(random.getrandbits(width) for _ in range(3 if width > 6 else 12)),
        )
        return random.choice(values) % (1 << width)

    def _position(self, count: int) -> int:
        """The last few are the likeliest."""
        random = self.random
        return random.randrange(max(count - 6, 0) if random.random() < 0.5 else 0, count)

    def _matters(self, line: Line) -> bool:
        return not self._written[line.form].isdisjoint(self._relevant)

    def _field(self, draft: Draft) -> tuple[int, Field] | None:
        telling = [at for at, line in enumerate(draft) if self._matters(line)]
        for _ in range(4):
            is_aimed = telling and self.random.random() < 0.4
            at = self.random.choice(telling) if is_aimed else self._position(len(draft))
            form = draft[at].form
            if form is None:
                width = min(self.random.choice((1, 2, 3, 4, 4, 8, 8, 16)), self.system.width)
                return at, bit_field(self.random.randint(0, self.system.width - width), width)
            if form.fields:
                weights = [min(field.width, 8) for field in form.fields]
                return at, self.random.choices(form.fields, weights)[0]
        return None

    def _some_line(self) -> Line:
        random = self.random
        if random.random() < 0.3 and (inner := self.success()[1:-1]):
            return random.choice(inner)
        if self._writers and random.random() < 0.7:
            variables = self._relevant if random.random() < 0.7 else []
            # Of a few variables, the one that fewest forms write tells most.
            few = random.choices(variables or list(self._writers), k=2)
            return self.new_line(random.choice(min(map(self._writers.__getitem__, few), key=len)))
        if random.random() < 0.15 or not (donor := self.donor()):
            return self.new_line()
        line = self.random.choice(donor)
        if line.form and self.random.random() < 0.5:
            form = line.form
            return self.new_line(self.random.choice((form, self._sibling(form))))
        return line

    def _siblings_of(self, form: Form) -> list[Form]:
        """The forms whose fixed bits are most like its own."""

        def distance(other: Form) -> int:
            a, b = form.patterns[0], other.patterns[0]
            return ((a.match ^ b.match) & a.mask & b.mask).bit_count()

        surface = form.instruction.header.surface
        alike = [
            other
            for other in self.forms
            if other.instruction.header.surface == surface and other.length == form.length
        ]
        return sorted(
            alike, key=lambda f: (form.by_name.keys().isdisjoint(f.by_name), distance(f))
        )[:32]

    def _sibling(self, form: Form) -> Form:
        siblings = self._siblings(form)
        written = self._written[form]
        writers = [f for v in self._writers if v in written for f in self._writers[v][:8]]
        alike = [f for f in writers if self._written[f] == written]
        if alike and self.random.random() < 0.3:
            return self.random.choice(alike)
        sharing = [f for f in siblings if not form.by_name.keys().isdisjoint(f.by_name)]
        return self.random.choice(sharing if sharing and self.random.random() < 0.7 else siblings)

    # Changes

    def _set_field(self, draft: Draft) -> None:
        if found := self._field(draft):
            at, field = found
            draft[at] = draft[at].having(field, self.value(draft[at], field))

    def _set_linked(self, draft: Draft) -> None:
        if found := self._field(draft):
            at, field = found
            self._set_alike(draft, draft[at], field, self.value(draft[at], field))

    def put(self, draft: Draft, at: int, field: Field, value: int) -> None:
        """Sets a word's field, and half of the time the fields that may have to agree with it."""
        if self.random.random() < 0.5:
            self._set_alike(draft, draft[at], field, value)
        draft[at] = draft[at].having(field, value)

    def _set_alike(self, draft: Draft, model: Line, field: Field, value: int) -> None:
        """Fields of one name may have to agree. So it changes wherever it has the same value; and
        half of the time also in every word of that form, or of any."""
        old, reach = model.read(field), self.random.randrange(4) if model.form else 0
        for at, line in enumerate(draft):
            own = line.form.by_name.get(field.name) if line.form else field
            if own:
                is_alike = line.read(own) == old or (reach == 2 and line.form is model.form)
                if is_alike or reach == 3:
                    draft[at] = line.having(own, value)

    def _equate(self, draft: Draft, operands: tuple[int, int]) -> bool:
        """Looks for one side of a comparison in the words, and puts the other there."""
        random = self.random
        have, want = operands if random.random() < 0.7 else operands[::-1]
        want += random.choice((0, 0, 0, 1, -1))
        width = max(have.bit_length(), want.bit_length(), 1)
        windows = [bit_field(low, width) for low in range(self.system.width - width + 1)]
        found = [
            (at, field)
            for at, line in list(enumerate(draft))[-16:]
            for field in (line.form.fields if line.form else windows)
            if line.read(field) == have and not want >> field.width
        ]
        if not found:
            return False
        telling = [(at, field) for at, field in found if self._matters(draft[at])]
        at, field = random.choice(telling or found)
        self.put(draft, at, field, want)
        return True

    def _change_form(self, draft: Draft) -> None:
        at = self._position(len(draft))
        old = draft[at]
        if old.form and self.random.random() < 0.8:
            draft[at] = _agreeing(self.new_line(self._sibling(old.form)), old)
        else:
            draft[at] = _agreeing(self._some_line(), old)

    def _insert(self, draft: Draft) -> None:
        own = self.random.random() < (0.3 if len(draft) > 6 else 0.05)
        line = self.random.choice(draft) if own else self._some_line()
        # An aim is about the last word, so the place just before that matters most.
        at = len(draft) - 1 if self.random.random() < 0.5 else self._position(len(draft))
        draft.insert(at, line)

    def _insert_linked(self, draft: Draft) -> None:
        """Puts one word before every use of some instruction, or in place of a word's copies."""
        anchor = self.random.choice(draft)
        if anchor.form and self.random.random() < 0.5:
            line = _agreeing(self.new_line(self._sibling(anchor.form)), anchor)
        else:
            line = self._some_line()
        if self.random.random() < 0.2:
            draft[:] = [line if old == anchor else old for old in draft]
            return
        name = anchor.form.mnemonic if anchor.form else None
        for at in reversed(range(len(draft))):
            form = draft[at].form
            if draft[at] == anchor or (form and form.mnemonic == name):
                draft.insert(at, line)

    def _feed(self, draft: Draft) -> None:
        """Puts a word before another, and names in it what a field of that one names. The two may
        then run several times."""
        if (found := self._field(draft)) and (line := self.new_line()).form:
            at, field = found
            for own in line.form.fields:
                if own.width == field.width and self.random.random() < 0.8:
                    line = line.having(own, draft[at].read(field))
            draft[at : at + 1] = [line, draft[at]] * self.random.choice((1, 1, 2, 5))

    def _append(self, draft: Draft) -> None:
        draft.append(self._some_line())

    def _delete(self, draft: Draft) -> None:
        at = self.random.randrange(len(draft))
        del draft[at : at + self.random.choice((1, 1, 1, 2, 4, 6))]

    def _repeat(self, draft: Draft) -> None:
        """Runs some words again. One of the copies may differ."""
        random = self.random
        end = random.choice((len(draft), len(draft) - 1 or 1, random.randint(1, len(draft))))
        copy = draft[0 if random.random() < 0.4 else self._position(end) : end]
        if len(copy) <= 3 and random.random() < 0.3:
            copy *= 1 << random.randrange(3 if self.forms else 8)
        for _ in range(random.randrange(3)):
            random.choice((self._change_form, self._change_form, self._set_field))(copy)
        draft[end:end] = copy

    def _prepend(self, draft: Draft) -> None:
        """Runs another program first, whose results this one may use."""
        random, donor = self.random, list(self.donor())
        if self._relevant and random.random() < 0.8:
            # What takes several words to write is least likely to come about by other changes.
            weights = [self._shortest[variable] ** 4 for variable in self._relevant]
            producers = self._producers[random.choices(self._relevant, weights)[0]]
            donor = list(min(random.choices(producers, k=3), key=_fields_set))
        if random.random() < 0.5:
            # This program's first word may do what the last of that one did.
            del donor[-1:]
        if random.random() < 0.8:
            draft[:] = self._matched(draft, donor[-8:])
        draft[:0] = donor

    def _matched(self, draft: Draft, models: Sequence[Line]) -> Draft:
        """The draft with the models' values, and perhaps with those models whose forms it lacks."""
        for model in reversed(models):
            agreeing = (_agreeing(line, model, draft) for line in draft)
            # Of one instruction's many fields, some say what it does, and those should stay.
            draft = [
                self._partly(new, old) if old.form is model.form else new
                for old, new in zip(draft, agreeing, strict=True)
            ]
        forms = {line.form for line in draft}
        if self.random.random() < 0.5:
            lacking = [model for model in models[1:-1] if model.form not in forms]
            draft[1:1] = [model for model in lacking if self.random.random() < 0.8]
        return draft

    def _partly(self, new: Line, old: Line) -> Line:
        fields = old.form.fields if old.form else []
        if len(fields) <= 2:
            return new
        field = self.random.choice(fields)
        return old.having(field, new.read(field))

    def _transplant(self, draft: Draft) -> None:
        """Puts one word into a program that has done much, in place of one with the same part."""
        host, random = list(self.success()), self.random
        own = draft[-8:-1] or draft
        line = random.choices(own, [1 + len(self._written[line.form]) for line in own])[0]
        written = self._written[line.form]

        def likeness(at: int) -> float:
            other = self._written[host[at].form]
            return len(written & other) / (len(written | other) or 1) + random.random() / 3

        if len(host) > 1:
            at = max(range(max(len(host) - 8, 0), len(host) - 1), key=likeness)
            fields = line.form.fields if line.form else []
            for field in random.sample(fields, min(len(fields), random.choice((0, 1, 1, 1)))):
                line = line.having(field, _agreeing(line, host[at]).read(field))
            draft[:] = [*host[:at], line, *host[at + 1 :]]

    def _graft(self, draft: Draft) -> None:
        """Ends as another program does."""
        if donor := self.donor():
            tail = list(donor[self._position(len(donor)) :])
            if self.random.random() < 0.7:
                for model in draft[-8:]:
                    tail = [_agreeing(line, model, tail) for line in tail]
            if self.random.random() < 0.5:
                del draft[self._position(len(draft)) :]
            draft += tail


def _fields_set(program: Sequence[Line]) -> int:
    return sum(bool(line.read(f)) for line in program if line.form for f in line.form.fields)


def _agreeing(line: Line, model: Line, others: Sequence[Line] = ()) -> Line:
    """The line with the model's values in the fields that both have. If one of the `others` has
    the model's form, only such a line changes."""
    if not line.form or not model.form:
        return line
    if line.form is not model.form and any(other.form is model.form for other in others):
        return line
    for field in line.form.fields:
        if own := model.form.by_name.get(field.name):
            line = line.having(field, model.read(own))
    return line
