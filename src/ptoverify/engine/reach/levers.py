"""Changes to the levers of a program: the fields that have been seen to move a check's margin."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from ptoverify.engine.reach.drafts import Draft, Drafter, Line
from ptoverify.spec.forms import Field

# A field counts as if it had been changed so many more times, and had moved a margin once.
_PRIOR = 20
# A field of so few bits is taken for a code, and a wider one for a number.
_CODE_WIDTH = 6


class Levers:
    """Fields count by name, since a size or a type tends to do the same in every form."""

    def __init__(self, drafter: Drafter) -> None:
        self.drafter, self.random = drafter, drafter.random
        self._tries, self._moves = Counter[str](), Counter[str]()

    def note(self, before: Sequence[Line], after: Sequence[Line], moved: bool) -> None:
        """A change tells of a field only if it left all else as it was."""
        if [line.form for line in before] != [line.form for line in after]:
            return
        names = {
            field.name
            for at, field in _fields(before)
            if before[at].read(field) != after[at].read(field)
        }
        if len(names) == 1:
            self._tries.update(names)
            if moved:
                self._moves.update(names)

    def changed(self, program: Sequence[Line]) -> Draft | None:
        """None if no word of the program has a field."""
        if not _fields(program):
            return None
        draft = list(program)
        for _ in range(self.random.choice((1, 1, 2, 2, 3))):
            at, field = self._lever(draft)
            if self.random.random() < 0.6:
                self._enlarge(draft, at, field)
            else:
                self.drafter.put(draft, at, field, self.drafter.value(draft[at], field))
        return draft

    def _lever(self, draft: Draft) -> tuple[int, Field]:
        fields = _fields(draft)
        weights = [
            (self._moves[field.name] + 1) / (self._tries[field.name] + _PRIOR)
            for _, field in fields
        ]
        return self.random.choices(fields, weights)[0]

    def _enlarge(self, draft: Draft, chosen: int, field: Field) -> None:
        """Sizes often have to grow together, as a source's and a destination's do. So the field
        goes up a step in the chosen word, and in most others that set it."""
        for at, own in _fields(draft):
            if own.name != field.name:
                continue
            if at == chosen or (draft[at].read(own) and self.random.random() < 0.7):
                draft[at] = _enlarged(draft[at], own)
        # An earlier part of the program may have left that number at its default.
        if chosen and field.width > _CODE_WIDTH and self.random.random() < 0.4:
            draft.insert(self.random.randint(1, chosen), draft[chosen])


def _fields(program: Sequence[Line]) -> list[tuple[int, Field]]:
    """Each field of each word, with the word's position."""
    return [
        (at, field) for at, line in enumerate(program) if line.form for field in line.form.fields
    ]


def _enlarged(line: Line, field: Field) -> Line:
    """With the next code, or twice the number, if the field has room for it."""
    old = line.read(field)
    value = old + 1 if field.width <= _CODE_WIDTH else max(2 * old, 1)
    return line if value >> field.width else line.having(field, value)
