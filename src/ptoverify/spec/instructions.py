"""The instructions that a specification's units declare in their `PTO-INSTRUCTION` headers."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import Any, NamedTuple

from msgspec import Struct

from ptoverify.asl.source import Source, Span
from ptoverify.spec.headers import decode_json

# At the start of a line. Looking back afterwards, in place of `^`, lets `re` skip ahead fast.
_HEADER = re.compile(r"// PTO-INSTRUCTION:(?<!.// PTO-INSTRUCTION:)(.*)")


class InstructionHeader(Struct):
    """The keys that are read. Upstream has many more."""

    mnemonic: str = ""
    surface: str = ""
    summary: str = ""
    catalog_records: list[dict[str, Any]] = []
    catalog_indices: list[int] = []


class Instruction(NamedTuple):
    header: InstructionHeader
    span: Span


def read_instructions(sources: Iterable[Source]) -> list[Instruction]:
    found = []
    for source in sources:
        for match in _HEADER.finditer(source.text):
            span = Span(source, *match.span())
            header = decode_json(match[1], InstructionHeader, span, "PTO-INSTRUCTION header")
            if header.mnemonic:
                found.append(Instruction(header, span))
    return found
