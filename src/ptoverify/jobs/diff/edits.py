"""What the text of a specification changed, and which declarations that can reach.

Nothing here resolves a name, so it works where the decoder is missing. It goes by names alone, and
may therefore find more than a change can reach, never less.
"""

from __future__ import annotations

import dataclasses
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Literal, NamedTuple, TypeAlias

from ptoverify.asl import syntax
from ptoverify.asl.lexer import tokenize
from ptoverify.asl.outline import Subprogram
from ptoverify.asl.source import COMMENT, STRING, Span
from ptoverify.results import Edit, Location, location
from ptoverify.spec.subject import Subject

_WORD = re.compile(rf"{COMMENT}|{STRING}|\b([A-Za-z_]\w*)", re.ASCII)
_Node: TypeAlias = Subprogram | syntax.TypeDeclaration | syntax.GlobalDeclaration


class Written(NamedTuple):
    """One declaration. A name has several if it is overloaded."""

    node: _Node
    span: Span

    @property
    def text(self) -> str:
        return self.span.source.text[self.span.start : self.span.end]


class Index:
    """A revision's declarations by name."""

    def __init__(self, subject: Subject) -> None:
        self.by_name: dict[str, list[Written]] = {}
        self.functions: set[str] = set()
        self._owners: dict[str, str] = {}
        for file in subject.outlines:
            for subprogram in file.subprograms:
                self._add(subprogram, subprogram.span)
                self.functions.add(subprogram.name)
            for node in file.data:
                self._add(node, Span(file.source, node.start, node.end))
                if isinstance(node.type, syntax.EnumerationType):
                    self._owners |= dict.fromkeys(node.type.labels, node.name)
        self.data = {node.name for file in subject.outlines for node in file.data}

    def _add(self, node: _Node, span: Span) -> None:
        self.by_name.setdefault(node.name, []).append(Written(node, span))

    def text(self, name: str) -> str:
        return "\n".join(sorted(written.text for written in self.by_name.get(name, ())))

    def mentions(self, text: str) -> set[str]:
        """The words in some code. A label also stands for its enumeration."""
        words = set(_WORD.findall(text))
        return words | {self._owners[word] for word in words if word in self._owners}


class Edits:
    """`edited` are the names whose own declarations differ, apart from layout and local names."""

    def __init__(self, old: Subject, new: Subject) -> None:
        self.subjects = old, new
        self.any_text = [(s.name, s.text) for s in old.sources] != [
            (s.name, s.text) for s in new.sources
        ]
        self.old, self.new = Index(old), Index(new)
        names = dict.fromkeys((*self.new.by_name, *self.old.by_name))
        self.edited = dict.fromkeys(filter(self._differs, names))

    def _differs(self, name: str) -> bool:
        if self.old.text(name) == self.new.text(name):
            return False
        old, new = (index.by_name.get(name, []) for index in (self.old, self.new))
        return len(old) != len(new) or sorted(map(_meaning, old)) != sorted(map(_meaning, new))

    @cached_property
    def _users(self) -> dict[str, list[str]]:
        users = defaultdict(list)
        for name in self.new.by_name if self.edited else ():
            for word in self.new.mentions(self.new.text(name)) - {name}:
                users[word].append(name)
        return users

    def users(self, names: Iterable[str]) -> list[str]:
        """The declarations of the new revision that name any of these."""
        return list(dict.fromkeys(user for name in names for user in self._users.get(name, ())))

    def above(self, names: Iterable[str]) -> list[str]:
        """The declarations that name any of these, directly or not, nearest first."""
        found = dict.fromkeys(self.users(names))
        order = list(found)
        for name in order:
            fresh = [user for user in self._users.get(name, ()) if user not in found]
            found |= dict.fromkeys(fresh)
            order += fresh
        return order

    @cached_property
    def causes(self) -> dict[str, list[str]]:
        """Each name whose meaning may have changed, with the edited names that it depends on."""
        causes: dict[str, list[str]] = {name: [] for name in self.edited}
        for cause in self.edited:
            for name in dict.fromkeys([cause, *self.above([cause])]):
                causes.setdefault(name, []).append(cause)
        return causes

    @cached_property
    def roots(self) -> list[str]:
        """The functions that may have changed, whatever becomes of their callees."""
        data = (name for name in self.causes if name in self.old.data or name in self.new.data)
        # A limit counts the calls under way, which a callee's own comparison does not see.
        limited = (name for name in self.users(["recurselimit"]) if name in self.causes)
        found = dict.fromkeys((*self.edited, *self.users(data), *limited))
        return [name for name in found if name in self.old.functions or name in self.new.functions]

    def passed_through(self, functions: Iterable[str], others: Mapping[str, str]) -> list[Location]:
        """The edits among these functions, and among the constants, types and state they name.

        `others` has the text of the functions that are no part of the specification.
        """
        found: dict[str, None] = {}
        for function in functions:
            found |= {function: None} if function in self.edited else {}
            text = self.new.text(function) or others.get(function, "")
            for word in sorted(self.new.mentions(text) & self.new.data):
                found |= dict.fromkeys(self.causes.get(word, ()))
        return [self.first_change(name) for name in found]

    def is_news(self, span: Span) -> bool:
        """Whether some code of the new revision is in an edited declaration, or names one."""
        return any(
            written.span.source is span.source
            and written.span.start <= span.start < written.span.end
            for name in (*self.edited, *self.users(self.edited))
            for written in self.new.by_name.get(name, ())
        )

    def place(self, name: str) -> Location:
        return location(name, (self.new.by_name.get(name) or self.old.by_name[name])[0].span)

    def first_change(self, name: str) -> Location:
        """The first line of a declaration whose code is not as it was."""
        old, new = (index.by_name.get(name, []) for index in (self.old, self.new))
        if len(old) == len(new) == 1:
            was, now = tokenize(*old[0].span), tokenize(*new[0].span)
            for before, text, start in zip(was.texts, now.texts, now.starts, strict=False):
                if before != text:
                    return location(name, Span(new[0].span.source, start, start + len(text)))
        return self.place(name)

    def listed(self) -> list[Edit]:
        """The changed constants, types and variables, the changed signatures, and the clauses."""
        found = []
        for name in self.edited:
            old, new = (index.by_name.get(name, []) for index in (self.old, self.new))
            what: Literal["declaration", "signature"] = "declaration"
            if name in self.old.data or name in self.new.data:
                was, now = (" ".join(w.span.text for w in side) or None for side in (old, new))
            elif old and new and sorted(map(_interface, old)) != sorted(map(_interface, new)):
                what = "signature"
                was, now = ("; ".join(map(_heading, side)) for side in (old, new))
            else:
                continue
            at = self.place(name)
            found.append(Edit(what=what, name=name, file=at.file, line=at.line, old=was, new=now))
        return found + self._clause_edits()

    def _clause_edits(self) -> list[Edit]:
        def wording(subject: Subject, id_: str) -> str | None:
            if (clause := subject.clauses.by_id.get(id_)) is None:
                return None
            metadata = " ".join(map("=".join, sorted(clause.metadata.items())))
            return f"{' '.join(clause.text.split())} ({metadata})"

        found, (old, new) = [], self.subjects
        for id_, clause in (old.clauses.by_id | new.clauses.by_id).items():
            if (was := wording(old, id_)) != (now := wording(new, id_)):
                file, line = clause.file, clause.line
                found.append(Edit(what="clause", name=id_, file=file, line=line, old=was, new=now))
        return found


def _heading(written: Written) -> str:
    assert isinstance(written.node, Subprogram)
    return written.span._replace(end=written.node.body_start - len("begin")).text


def _interface(written: Written) -> str:
    assert isinstance(written.node, Subprogram)
    return repr([_canonical(signature, {}) for signature in written.node.signatures])


def _meaning(written: Written) -> str:
    if not isinstance(node := written.node, Subprogram):
        return repr(_canonical(node, {}))
    bodies, parts = node.parse(), []
    for signature in node.signatures:
        scope: dict[str, int] = {}
        parts += [_canonical(signature, scope), _canonical(bodies[signature.role], scope)]
    return repr(parts)


def _canonical(node: object, scope: dict[str, int]) -> object:
    """A tree without its positions, and with each local's number in place of its name."""

    def declare(name: str | None, into: dict[str, int]) -> int | None:
        """Null for a discarded value, and 0 for a name that is declared twice."""
        if name is None or name in into:
            return None if name is None else 0
        into[name] = len(into) + 1
        return into[name]

    def fields(*without: str) -> list[object]:
        names = (f.name for f in dataclasses.fields(node))  # type: ignore[arg-type]
        kept = (name for name in names if name not in ("start", "end", *without))
        return [type(node).__name__, *(_canonical(getattr(node, name), scope) for name in kept)]

    match node:
        case list() | tuple():
            inner = dict(scope)
            return [_canonical(item, inner) for item in node]
        case frozenset():
            return sorted(node)
        case syntax.Name():
            return "Name", scope.get(node.name, node.name)
        case syntax.Declare():
            return fields("names"), [declare(name, scope) for name in node.names]
        case syntax.For() | syntax.Catcher():
            inner = dict(scope)
            return fields("name", "body"), declare(node.name, inner), _canonical(node.body, inner)
        case syntax.Signature():
            formals = (*node.parameters, *node.arguments)
            declared = [(_canonical(type_, scope), declare(name, scope)) for name, type_ in formals]
            return len(node.parameters), declared, fields("parameters", "arguments")
        case syntax.Node():
            return fields()
    return node
