"""The words of each instruction, and a word that two revisions' records read differently."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import product

from ptoverify.spec.forms import Constraint, Field, Form, Pattern

_MOST_STEPS = 200_000
# What a test says of all the words that have some bits: true, false, or else a bit to fix next.
_Answer = bool | int
_Test = Callable[[Pattern], _Answer]


class TooManyWordsError(Exception):
    """The search for a word was given up, though there may be one."""


def forms_by_mnemonic(forms: Sequence[Form]) -> dict[str, list[Form]]:
    """A tile operation has the words of the command that starts its block, with its selector."""
    found: dict[str, list[Form]] = {}
    for form in forms:
        own = found.setdefault(form.mnemonic, [])
        if form.patterns:
            own.append(form)
    for form in forms:
        if not form.patterns:
            carriers = found.get(str(form.record.get("command_mnemonic")), ())
            found[form.mnemonic] += [_selecting(form, carrier) for carrier in carriers]
    return found


def is_operation(form: Form) -> bool:
    return not form.record.get("encoding")


def _selecting(operation: Form, carrier: Form) -> Form:
    mask = match = 0
    for field in carrier.fields:
        if isinstance(value := operation.record.get(field.name.lower()), int):
            mask, match = mask | field.placed(-1), match | field.placed(value)
    return replace(
        operation,
        length=carrier.length,
        patterns=[Pattern(p.mask | mask, p.match & ~mask | match) for p in carrier.patterns],
        fields=carrier.fields,
        constraints=carrier.constraints,
        assembly=carrier.assembly,
    )


def layout(forms: Sequence[Form]) -> list[object]:
    """All that decides how words are read."""
    return [(form.length, form.patterns, form.fields, form.constraints) for form in forms]


def reading(form: Form, word: int) -> dict[str, int]:
    return {field.name: _value(field, word) for field in form.fields}


def _value(field: Field, word: int) -> int:
    value = field.read(word)
    is_negative = field.is_signed and value >> (field.width - 1)
    return value - (1 << field.width) if is_negative else value


def differing_words(old: Sequence[Form], new: Sequence[Form]) -> list[tuple[int, int]]:
    """A word that only the new forms assign, one that only the old do, and one whose fields are
    read differently, as far as there are such. Each comes with its length.

    Raises TooManyWordsError.
    """
    found = []
    for ours, theirs in ((new, old), (old, new)):
        for form in ours:
            others = [partial(_assigned, o) for o in theirs if o.length == form.length]
            if (word := _find([partial(_assigned, form)], others)) is not None:
                found.append((word, form.length))
                break
    for was, now in product(old, new):
        if was.length == now.length and (word := _misread(was, now)) is not None:
            return [*found, (word, now.length)]
    return found


def _find(true: Sequence[_Test], false: Sequence[_Test]) -> int | None:
    """A word that passes some tests and fails others, by fixing one bit after another."""
    pending = [Pattern(0, 0)]
    for _ in range(_MOST_STEPS):
        if not pending:
            return None
        known = pending.pop()
        answers = [*(test(known) for test in true), *(_negated(test(known)) for test in false)]
        if (answer := _all(answers)) is True:
            return known.match
        if answer is not False:
            pending += [Pattern(known.mask | answer, known.match | bit) for bit in (answer, 0)]
    raise TooManyWordsError


def _all(answers: Sequence[_Answer]) -> _Answer:
    if any(answer is False for answer in answers):
        return False
    return next((answer for answer in answers if answer is not True), True)


def _negated(answer: _Answer) -> _Answer:
    return not answer if isinstance(answer, bool) else answer


def _any(answers: Sequence[_Answer]) -> _Answer:
    return _negated(_all([*map(_negated, answers)]))


def _has(pattern: Pattern, known: Pattern) -> _Answer:
    if (pattern.match ^ known.match) & pattern.mask & known.mask:
        return False
    open_ = pattern.mask & ~known.mask
    return _lowest_bit(open_) if open_ else True


def _lowest_bit(mask: int) -> int:
    return mask & -mask


def _assigned(form: Form, known: Pattern) -> _Answer:
    rules = (_allowed(form.by_name[rule.field], rule, known) for rule in form.constraints)
    return _all([_any([_has(pattern, known) for pattern in form.patterns]), *rules])


def _allowed(field: Field, rule: Constraint, known: Pattern) -> _Answer:
    values = rule.values if rule.operator == "one-of" else [rule.value]
    possible = (value for value in values if field.read(field.placed(value)) == value)
    listed = _any([_has(Pattern(field.placed(-1), field.placed(v)), known) for v in possible])
    return listed if rule.operator == "one-of" else _negated(listed)


def _misread(old: Form, new: Form) -> int | None:
    """A word that both assign, and in which a field has two values. Fields are matched by name."""
    both = [partial(_assigned, old), partial(_assigned, new)]
    if old.by_name.keys() != new.by_name.keys():
        return _find(both, [])
    weights = [(_weights(was), _weights(new.by_name[was.name])) for was in old.fields]
    moved = sum({1 << at for a, b in weights for at in a | b if a.get(at) != b.get(at)})

    def differs(known: Pattern) -> _Answer:
        if open_ := moved & ~known.mask:
            return _lowest_bit(open_)
        return reading(old, known.match) != reading(new, known.match)

    return _find([*both, differs], []) if moved else None


def _weights(field: Field) -> dict[int, int]:
    """What each bit of the word adds to the field's value."""
    return {at: _value(field, 1 << at) for at in field.positions}
