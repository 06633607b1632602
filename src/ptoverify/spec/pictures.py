"""What a proof's header may ask the HTML report to draw. `docs/reports.md` describes each key."""

from __future__ import annotations

from typing import TypeAlias

from msgspec import Struct

from ptoverify.asl.errors import AslError
from ptoverify.asl.parser import parse_expression
from ptoverify.asl.source import Source


class _Request(Struct, tag_field="kind", forbid_unknown_fields=True):
    """Each string, alone or in a table of labels, is an ASL expression."""

    def __post_init__(self) -> None:
        for key in self.__struct_fields__:
            value = getattr(self, key)
            for text in value.values() if isinstance(value, dict) else [value]:
                try:
                    if isinstance(text, str):
                        parse_expression(Source(key, text))
                except AslError as error:
                    raise ValueError(f"`{text}` is no expression: {error.message}") from None


class GridRequest(_Request, tag="grid"):
    cell: str
    valid: str
    storage: str | None = None
    room: str | None = None
    down_first: str | None = None
    marks: dict[str, str] = {}


class BytesRequest(_Request, tag="bytes"):
    size: str
    line: str = "32"
    origin: str = "0"
    regions: dict[str, str] = {}
    marks: dict[str, str] = {}


class KeysRequest(_Request, tag="keys"):
    keys: dict[str, str]
    slots: list[str] = []

    def __post_init__(self) -> None:
        if len(self.keys) != 2:
            raise ValueError("`keys` must have two entries")
        super().__post_init__()


PictureRequest: TypeAlias = GridRequest | BytesRequest | KeysRequest
