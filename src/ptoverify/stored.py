"""The JSON and TOML files that users keep, and the line at which one is wrong."""

from __future__ import annotations

import re
from pathlib import Path
from typing import TypeVar

import msgspec

from ptoverify.asl.errors import InputError
from ptoverify.asl.source import read_text
from ptoverify.asl.visible import inert_json

T = TypeVar("T")


def has_content(path: Path) -> bool:
    """False also for an empty file or a device, which a baseline may be written over."""
    return path.is_file() and path.stat().st_size > 0


def json_bytes(value: object) -> bytes:
    """The text of a file, with every character that could steer a terminal escaped."""
    return inert_json(msgspec.json.format(msgspec.json.encode(value), indent=1)) + b"\n"


def read_json(path: Path, type_: type[T], what: str, version: int, key: str = "version") -> T:
    """`key` has the version of the format, which is checked first: the rest may differ with it."""
    text, versioned = read_text(path), msgspec.defstruct("Versioned", [(key, int)])
    try:
        if (found := getattr(msgspec.json.decode(text, type=versioned), key)) != version:
            raise other_version(path, text, found, key)
        return msgspec.json.decode(text, type=type_)
    except (msgspec.DecodeError, RecursionError) as error:
        raise complaint(path, text, f"not {what}: {error}") from None


def complaint(name: object, text: str, message: str, start: int = 0) -> InputError:
    """`start` is the offset of the table that was being read, if that is not the whole file."""
    if stated := re.search(r"at line (\d+)", message):
        return InputError(f"{name}:{stated[1]}: {message}")
    line = text.count("\n", 0, _offset(text, message, start)) + 1
    return InputError(f"{name}:{line}: {message}")


def other_version(name: object, text: str, found: object, key: str = "version") -> InputError:
    message = f"{key} {found!r} is not one that this ptoverify reads"
    return complaint(name, text, message, _offset(text, f"the field `{key}`", 0))


def _offset(text: str, message: str, start: int) -> int:
    if byte := re.search(r"\(byte (\d+)\)", message):
        return len(text.encode()[: int(byte[1])].decode(errors="ignore"))
    if re.search("truncated|end of document", message):
        return len(text.rstrip())
    path = re.search(r"at `\$([^`]*)`", message)
    steps = re.findall(r"\.([\w-]+)|\[(\d+)\]", path[1] if path else "")
    steps += [(key, "") for key in re.findall(r"(?:unknown|the) field `([\w-]+)`", message)]
    for key, index in steps:
        # The lists of these files hold objects, one deep.
        pattern = rf"^[^#\n=]*\b{key}\b" if key else r"^[ \t]*\{|(?<=[\[,])[ \t]*\{"
        found = [*re.compile(pattern, re.MULTILINE).finditer(text, start)][int(index or 0) :]
        start = found[0].start() if found else start
    return start
