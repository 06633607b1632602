"""The forms of a catalogue: which words each has, and where their fields lie."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Any, Literal, NamedTuple

import msgspec
from msgspec import Meta, Struct

from ptoverify.asl.errors import AslError
from ptoverify.asl.source import Span
from ptoverify.spec.instructions import Instruction

# The longest word, and the most fields in one, that a record may have.
WORD_BITS, MOST_FIELDS = 64, 32
_Hex = Annotated[str, Meta(pattern=r"^0[xX][0-9a-fA-F]{1,16}\Z")]
_Position = Annotated[int, Meta(ge=0, lt=WORD_BITS)]
_Width = Annotated[int, Meta(ge=1, le=WORD_BITS)]


class Piece(Struct):
    instruction_lsb: _Position
    value_lsb: _Position
    width: _Width


class Field(Struct):
    name: str
    width: _Width
    pieces: list[Piece]
    signedness: str = ""

    @property
    def is_signed(self) -> bool:
        return self.signedness == "signed"

    @property
    def positions(self) -> dict[int, int]:
        """For each of its bits in the word, which bit of the field that is."""
        return {
            piece.instruction_lsb + n: piece.value_lsb + n
            for piece in self.pieces
            for n in range(piece.width)
        }

    def read(self, word: int) -> int:
        return sum((word >> at & 1) << bit for at, bit in self.positions.items())

    def placed(self, value: int) -> int:
        return sum((value >> bit & 1) << at for at, bit in self.positions.items())


class Constraint(Struct):
    field: str
    operator: Literal["one-of", "not-equal"]
    values: list[int] = []
    value: int = 0

    def allows(self, value: int) -> bool:
        return value in self.values if self.operator == "one-of" else value != self.value


class _Part(Struct):
    mask: _Hex
    match: _Hex
    width_bits: _Width = 32


class _Variant(Struct):
    encoding: list[_Part]


class _Record(Struct):
    encoding: list[_Part] = []
    encoding_variants: list[_Variant] = []
    form_id: str = ""
    asm: str = ""
    fields: Annotated[list[Field], Meta(max_length=MOST_FIELDS)] = []
    constraints: list[Constraint] = []


class Pattern(NamedTuple):
    """The words that have the bits of `match` wherever `mask` is set."""

    mask: int
    match: int


@dataclass(eq=False)
class Form:
    """One record of an instruction. A tile operation's has no `patterns`: no one word is it."""

    id: str
    instruction: Instruction
    # Its place in its own surface's catalogue.
    index: int
    assembly: str
    length: int
    patterns: list[Pattern]
    fields: list[Field]
    constraints: list[Constraint]
    record: Mapping[str, Any]

    @property
    def mnemonic(self) -> str:
        return self.instruction.header.mnemonic

    @property
    def span(self) -> Span:
        return self.instruction.span

    @cached_property
    def by_name(self) -> dict[str, Field]:
        return {field.name: field for field in self.fields}

    def matches(self, word: int) -> bool:
        return any(word & mask == match for mask, match in self.patterns)

    def assigns(self, word: int) -> bool:
        """Whether the word matches, and no field has a reserved value."""
        allowed = (rule.allows(self.by_name[rule.field].read(word)) for rule in self.constraints)
        return self.matches(word) and all(allowed)


def identifier(name: str) -> str:
    return re.sub(r"[^A-Za-z0-9]", "_", name)


def read_forms(instructions: Iterable[Instruction]) -> list[Form]:
    found: dict[str, Form] = {}
    for instruction in instructions:
        for position in range(len(instruction.header.catalog_records)):
            form = _form(instruction, position)
            if (first := found.setdefault(identifier(form.id), form)) is not form:
                raise AslError(form.span, f"the form `{form.id}` is already at {first.span}")
    return list(found.values())


def _form(instruction: Instruction, position: int) -> Form:
    header, span = instruction
    keys = header.catalog_records[position]
    try:
        record = msgspec.convert(keys, _Record)
    except msgspec.ValidationError as error:
        raise AslError(span, f"in a record of {header.mnemonic}: {error}") from None
    encodings = [record.encoding, *(variant.encoding for variant in record.encoding_variants)]
    numbered = f".{position + 1}" if len(header.catalog_records) > 1 else ""
    form = Form(
        id=record.form_id or header.mnemonic + numbered,
        instruction=instruction,
        index=header.catalog_indices[position] if position < len(header.catalog_indices) else 0,
        assembly=record.asm,
        length=sum(part.width_bits for part in record.encoding),
        patterns=[_pattern(parts) for parts in encodings if parts],
        fields=record.fields,
        constraints=record.constraints,
        record=keys,
    )
    if fault := _fault_in(form):
        raise AslError(span, f"in a record of {header.mnemonic}: {fault}")
    return form


def _pattern(parts: list[_Part]) -> Pattern:
    mask = match = 0
    for part in reversed(parts):
        mask = mask << part.width_bits | int(part.mask, 16)
        match = match << part.width_bits | int(part.match, 16)
    return Pattern(mask, match)


def _fault_in(form: Form) -> str | None:
    if form.length > WORD_BITS:
        return f"a word has at most {WORD_BITS} bits"
    if any(mask >> form.length or match & ~mask for mask, match in form.patterns):
        return "its mask is longer than the word, or does not cover its match"
    if len({identifier(field.name) for field in form.fields}) < len(form.fields):
        return "two fields have one name"
    for field in form.fields:
        for piece in field.pieces:
            in_word = piece.instruction_lsb + piece.width <= form.length
            if not in_word or piece.value_lsb + piece.width > field.width:
                return f"a piece of {field.name} lies outside the word or the field"
    for rule in form.constraints:
        if rule.field not in form.by_name:
            return f"a constraint is on {rule.field}, which is no field"
    return None
