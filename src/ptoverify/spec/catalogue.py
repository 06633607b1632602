"""The catalogue as ASL: for each form, a function that builds its words from their fields."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import combinations, groupby
from pathlib import Path

from ptoverify.asl.source import Source, read_text
from ptoverify.spec.forms import (
    MOST_FIELDS,
    WORD_BITS,
    Constraint,
    Field,
    Form,
    Pattern,
    identifier,
)

NAME = "<catalogue>"


def literal(text: str) -> str:
    """As an ASL string. What that cannot spell becomes a question mark."""
    return '"' + re.sub(r'["\\]|[^ -~]', "?", text) + '"'


def builder(form: Form) -> str:
    return f"Form_{identifier(form.id)}"


def inputs(form: Form) -> dict[str, str]:
    """The name and type of each of its builder's arguments."""
    fixed = _always_fixed(form)
    free = [f for f in form.fields if any(not fixed >> at & 1 for at in f.positions)]
    found = {_argument(field): f"bits({field.width})" for field in free}
    covered = fixed | sum({1 << at for field in form.fields for at in field.positions})
    if covered != (1 << form.length) - 1:
        found["other_bits"] = f"bits({form.length})"
    if len(form.patterns) > 1:
        found["variant"] = f"integer {{0..{len(form.patterns) - 1}}}"
    return found


def catalogue_source(forms: Sequence[Form]) -> Source:
    encoded = [form for form in forms if form.patterns]
    parts = [read_text(Path(__file__).with_suffix(".asl"))]
    parts += [_building(form, rivals) for form, rivals in _rivals(encoded).items()]
    parts += [_counting("FormsMatching", {form: _matches(form) for form in encoded})]
    parts += [_counting("FormsAssigning", {form: _assigns(form) for form in encoded})]
    return Source(NAME, "\n".join(parts))


def _always_fixed(form: Form) -> int:
    fixed = -1
    for pattern in form.patterns:
        fixed &= pattern.mask
    return fixed


def _argument(field: Field) -> str:
    return f"field_{identifier(field.name)}"


def _rivals(forms: list[Form]) -> dict[Form, list[Form]]:
    """The other forms that share a word with each."""
    found: dict[Form, list[Form]] = {form: [] for form in forms}
    patterns = [(form, *pattern) for form in forms for pattern in form.patterns]
    for (a, mask, match), (b, other_mask, other_match) in combinations(patterns, 2):
        if not (match ^ other_match) & mask & other_mask and a.length == b.length and a is not b:
            found[a].append(b)
            found[b].append(a)
    return found


def joined(bits: list[tuple[str, int]]) -> str:
    """Each bit, from the lowest up, is a place in a variable, or a constant under no name."""

    def run_of(entry: tuple[int, tuple[str, int]]) -> tuple[str, int]:
        position, (name, place) = entry
        return name, position - place if name else 0

    slices = []
    for (name, _), run in groupby(enumerate(bits), run_of):
        places = [place for _, (_, place) in run]
        if name:
            slices.append(f"{name}[{places[0]} +: {len(places)}]")
        else:
            slices.append(f"'{''.join(map(str, reversed(places)))}'")
    return " :: ".join(reversed(slices))


def word_bits(form: Form, pattern: Pattern) -> list[tuple[str, int]]:
    """Where each bit of the word comes from, as `joined` takes them."""
    bits = [("other_bits", at) for at in range(form.length)]
    for field in form.fields:
        for at, bit in field.positions.items():
            bits[at] = (_argument(field), bit)
    mask, match = pattern
    return [("", match >> at & 1) if mask >> at & 1 else bit for at, bit in enumerate(bits)]


def _value(field: Field) -> str:
    bits = [("", 0)] * field.width
    for at, bit in field.positions.items():
        bits[bit] = ("word", at)
    return joined(bits)


def _holds(form: Form, rule: Constraint) -> str:
    value = f"UInt({_value(form.by_name[rule.field])})"
    if rule.operator == "not-equal":
        return f"{value} != {rule.value}"
    return f"{value} IN {{{', '.join(map(str, rule.values))}}}" if rule.values else "FALSE"


def _is_allowed(form: Form) -> str:
    return " && ".join(f"({_holds(form, rule)})" for rule in form.constraints) or "TRUE"


def _matches(form: Form) -> str:
    def spelled(mask: int, match: int) -> str:
        bits = (str(match >> at & 1) if mask >> at & 1 else "x" for at in range(form.length))
        return "'" + "".join(bits)[::-1] + "'"

    return f"word[0 +: {form.length}] IN {{{', '.join(spelled(*p) for p in form.patterns)}}}"


def _assigns(form: Form) -> str:
    return f"({_matches(form)}) && {_is_allowed(form)}"


def _building(form: Form, rivals: list[Form]) -> str:
    *others, last = (joined(word_bits(form, pattern)) for pattern in form.patterns)
    word = "".join(f"if variant == {n} then {bits} else " for n, bits in enumerate(others)) + last
    formals = ", ".join(f"{name}: {type_}" for name, type_ in inputs(form).items())
    fields = "".join(
        f"    fields[[{n}]] = InstructionField {{name = {literal(identifier(field.name))}, "
        f"width = {field.width}, is_signed = {str(field.is_signed).upper()}, "
        f"value = ZeroExtend{{{WORD_BITS}}}({_value(field)})}};\n"
        for n, field in enumerate(form.fields)
    )
    rivalled = " || ".join(f"({_assigns(rival)})" for rival in rivals) or "FALSE"
    return f"""func {builder(form)}({formals}) => InstructionForm
begin
    {"Split(variant);" if others else ""}
    let word = ZeroExtend{{{WORD_BITS}}}({word});
    var fields: array [[{MOST_FIELDS}]] of InstructionField;
{fields}    return InstructionForm {{
        mnemonic = {literal(form.mnemonic)}, assembly = {literal(form.assembly)},
        surface = {literal(form.instruction.header.surface)}, index = {form.index},
        length = {form.length}, word = word, field_count = {len(form.fields)}, fields = fields,
        is_assigned = {_is_allowed(form)}, is_rivalled = {rivalled}
    }};
end;
"""


def _counting(name: str, tests: dict[Form, str]) -> str:
    steps = "".join(
        f"    if length == {form.length} && ({test}) then count = count + 1; end;\n"
        for form, test in tests.items()
    )
    return f"""pure func {name}(word: bits({WORD_BITS}), length: integer) => integer
begin
    var count: integer = 0;
{steps}    return count;
end;
"""
