"""The generated `Validate...` functions that a checkout's tests call.

They are many times the size of the specification, and a test needs one or two. So they are cached
behind an index, and only those that are called are read.
"""

from __future__ import annotations

import contextlib
import re
from collections.abc import Iterable, Mapping
from pathlib import Path

import msgspec
from msgspec import Struct

from ptoverify.asl.outline import without_prose
from ptoverify.asl.source import Source
from ptoverify.spec.files import digest, write_atomically
from ptoverify.spec.subject import Subject

_FILE = "validators-1"
_DEFINITION = re.compile(r"^func (Validate\w+)\(\)\n(?:.*\n)*?end;\n", re.MULTILINE | re.ASCII)
_MENTION = re.compile(r"(func\s+)?\b(Validate\w+)\s*\(\s*\)", re.ASCII)


def validators_called(code: str) -> set[str]:
    """The names of that form that some code calls and does not define."""
    mentions = _MENTION.findall(code) if "Validate" in code else []
    return {name for _, name in mentions} - {name for defined, name in mentions if defined}


class _Entry(Struct, array_like=True):
    start: int
    length: int
    seal: str


class Validators:
    """What some files need of the generated functions. `available` is false if there are none."""

    def __init__(self, subject: Subject, callers: Iterable[Source]) -> None:
        self._subject = subject
        self._texts: dict[str, str] = {}
        self.available = True
        wanted = {name for source in callers for name in self._calls(source.text)}
        if not wanted or (generator := subject.generator) is None:
            return
        path = generator.folder() / _FILE
        if (texts := _load(path, wanted)) is not None:
            self._texts = texts
        elif generator.allowed:
            self._texts = {m[1]: m[0] for m in _DEFINITION.finditer(generator.run("monolithic"))}
            _store(path, self._texts)
        else:
            self.available = False

    def _calls(self, text: str) -> list[str]:
        called = validators_called(without_prose(text)) if "Validate" in text else ()
        return sorted(name for name in called if not self._subject.program.declares(name))

    def lacking(self, source: Source) -> list[str]:
        """The functions that a file calls, and that only the generator could give."""
        return [] if self.available else self._calls(source.text)

    def sources(self, callers: Iterable[Source]) -> list[Source]:
        """One file for each function that the callers reach."""
        names = list(dict.fromkeys(name for s in callers for name in self._calls(s.text)))
        found = []
        for name in names:
            if text := self._texts.get(name):
                found.append(Source(f"<generated>/{name}.asl", text))
                names += sorted(validators_called(text).difference(names))
        return found


def _store(path: Path, texts: Mapping[str, str]) -> None:
    """A line with the index, a line with its hash, and then the texts."""
    index, chunks, start = {}, [], 0
    for name, text in texts.items():
        chunks.append(text.encode())
        index[name] = _Entry(start, len(chunks[-1]), digest([text]))
        start += len(chunks[-1])
    head = msgspec.json.encode(index).decode()
    with contextlib.suppress(OSError):
        write_atomically(path, b"".join([f"{head}\n{digest([head])}\n".encode(), *chunks]))


def _load(path: Path, wanted: Iterable[str]) -> dict[str, str] | None:
    """The wanted functions and those that they call, unless the file is missing or damaged."""
    texts, pending = dict[str, str](), list(wanted)
    try:
        with path.open("rb") as file:
            head, seal = (file.readline().decode().strip() for _ in range(2))
            if seal != digest([head]):
                return None
            index, base = msgspec.json.decode(head, type=dict[str, _Entry]), file.tell()
            while pending:
                if (name := pending.pop()) in texts or name not in index:
                    continue
                file.seek(base + index[name].start)
                texts[name] = file.read(index[name].length).decode()
                if digest([texts[name]]) != index[name].seal:
                    return None
                pending += validators_called(texts[name])
    except (OSError, ValueError):
        return None
    return texts
