"""Finding a specification's `PTO-TEST` programs, and choosing among them."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from functools import cached_property
from pathlib import Path

from msgspec import Struct

from ptoverify.asl.errors import AslError, InputError
from ptoverify.asl.outline import without_prose
from ptoverify.asl.source import Source, Span
from ptoverify.spec.comments import marks, refuse_mistyped
from ptoverify.spec.files import asl_files, read_sources
from ptoverify.spec.headers import Id, decode_json
from ptoverify.spec.subject import Subject, nearest
from ptoverify.spec.validation import validators_called

FOLDER = "tests/asl"
_TAG = "PTO-TEST"
_MAIN = re.compile(r"\bfunc\s+main\b")
_CLAIM = re.compile(r"\bassert\b(?![\s(]*+TRUE[\s)]*+;)")


class SpecTestHeader(Struct):
    """The format is upstream's, so a key that is not known here is no error."""

    id: Id
    source: str = ""
    requirements: list[str] = []
    summary: str = ""


@dataclass(eq=False)
class SpecTest:
    """One file with a `main`. `span` is its header's."""

    header: SpecTestHeader
    span: Span

    @property
    def id(self) -> str:
        return self.header.id

    @property
    def source(self) -> Source:
        return self.span.source

    @property
    def asserts(self) -> bool:
        """Whether it asserts anything but TRUE, itself or through a generated validator."""
        code = without_prose(self.source.text)
        return bool(_CLAIM.search(code) or validators_called(code))


def read_test(source: Source) -> SpecTest | None:
    """None for a file without a header."""
    if not _MAIN.search(source.text) and _TAG not in source.text:
        return None
    exact = [mark for mark in marks(source) if mark.tag == _TAG and mark.json is not None]
    headers = [mark for mark in exact if mark.opens]
    if len(headers) > 1:
        raise AslError(headers[1].span, "a file has one PTO-TEST header")
    if not headers and not _MAIN.search(without_prose(source.text)):
        return None
    if not exact:
        refuse_mistyped(source, _TAG)
        return None
    mark = headers[0] if headers else exact[0]
    header = decode_json(mark.json or "", SpecTestHeader, mark.span, "PTO-TEST header")
    return SpecTest(header, mark.span)


def _headed(source: Source) -> SpecTest:
    if (test := read_test(source)) is None:
        raise AslError(Span(source, 0, 0), "a test needs a `// PTO-TEST:` header")
    return test


def _distinct(tests: Iterable[SpecTest]) -> list[SpecTest]:
    found: dict[str, SpecTest] = {}
    for test in tests:
        if (first := found.setdefault(test.id, test)).source.name != test.source.name:
            raise AslError(test.span, f"the id `{test.id}` is already used at {first.span}")
    return list(found.values())


class Suite:
    """A checkout's tests are under `tests/asl`; any other spec's are its files that have a header.

    `subject` is the specification without them.
    """

    def __init__(self, subject: Subject) -> None:
        self.subject = subject
        self._root = subject.path if subject.path and subject.path.is_dir() else None
        self._among_units: list[SpecTest] = []
        if subject.kind == "files":
            self._among_units = [*filter(None, map(read_test, subject.sources))]
            tests = {test.source for test in self._among_units}
            units = [file for file in subject.outlines if file.source not in tests]
            self.subject = replace(subject, outlines=units)

    @cached_property
    def tests(self) -> list[SpecTest]:
        if self.subject.kind == "checkout" and self._root and (self._root / FOLDER).is_dir():
            return _distinct(map(_headed, read_sources(self._root / FOLDER, self._root)))
        return _distinct(self._among_units)

    def select(self, selectors: Sequence[str]) -> list[SpecTest]:
        chosen: list[SpecTest] = []
        for selector in selectors:
            found = self.tests if selector == "all" else self._at(selector) or self._named(selector)
            if not found:
                raise InputError(self._no_match(selector))
            chosen += found
        return _distinct(chosen)

    def _named(self, selector: str) -> list[SpecTest]:
        def matches(test: SpecTest) -> bool:
            names = (test.id, test.source.name, *test.header.requirements)
            return any(fnmatchcase(name, selector) for name in names)

        return [*filter(matches, self.tests)]

    def _at(self, selector: str) -> list[SpecTest]:
        """The tests at a path, and those whose `source` is a unit at that path."""
        places = [Path(selector), *([self._root / selector] if self._root else [])]
        path = next((place for place in places if selector and os.path.exists(place)), None)
        if path is None:
            return []
        names = {file: self._name(file) for file in asl_files(path)}
        units = {source.name for source in self.subject.sources} & set(names.values())
        sources = [Source.read(file, name) for file, name in names.items() if name not in units]
        if path.is_dir():
            found = [_headed(s) if self._needs_header(s) else read_test(s) for s in sources]
        else:
            found = [
                read_test(s) or SpecTest(SpecTestHeader(s.name), Span(s, 0, 0)) for s in sources
            ]
        about = [test for test in self.tests if test.header.source in units] if units else []
        return [*filter(None, found), *about]

    def _needs_header(self, source: Source) -> bool:
        return self.subject.kind == "checkout" and source.name.startswith(f"{FOLDER}/")

    def _name(self, file: Path) -> str:
        if self._root:
            full, root = file.resolve(), self._root.resolve()
            if full.is_relative_to(root):
                return full.relative_to(root).as_posix()
        return file.as_posix()

    def _no_match(self, selector: str) -> str:
        if selector == "all":
            return f"{self.subject.name} has no PTO-TEST programs: name a checkout with --spec"
        names = [name for test in self.tests for name in (test.id, *test.header.requirements)]
        return f"no test, path or clause matches `{selector}`{nearest(selector, ['all', *names])}"
