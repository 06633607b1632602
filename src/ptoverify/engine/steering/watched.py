"""Integers that remember how they came from the inputs, and note each comparison made of them.

Compiled code cannot tell one from an `int`, so the executor needs no mode for them.
"""

from __future__ import annotations

import operator
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count
from typing import Any, NamedTuple

from ptoverify.asl import ir
from ptoverify.execute.machine import LINKING_STUB

# A value that took more operations than this is forgotten.
_LARGEST = 24
_Operator = Callable[[Any, Any], Any]


class Source(NamedTuple):
    """A scalar part of an argument or of the state, under its path in a witness."""

    path: str
    type: ir.Type


class Watched(int):
    """The value of a `source`, or else `operate(left, right)`. `lead` names its first source."""

    source: Source | None = None
    operate: _Operator
    left: int
    right: int
    lead: str
    size = 1

    def __hash__(self) -> int:
        # The executor keeps the answers of table-like functions, and a kept one notes nothing.
        return next(_hashes)

    def __bool__(self) -> bool:
        outcome = int.__bool__(self)
        _note(operator.ne, self, 0, outcome)
        return outcome


class Branch(NamedTuple):
    """`site` tells the comparison's place in the code, and its caller's."""

    site: tuple[str, int, int]
    test: _Operator
    left: Watched
    right: int
    outcome: bool


_hashes = count()
_branches: list[Branch] = []
_counts: dict[str, Watched] = {}
_room = 0


def watched(value: int, source: Source) -> Watched:
    made = Watched(value)
    made.source, made.lead = source, source.path
    return made


plain: Callable[[int], int] = int.__int__


def sources(*values: int) -> Iterator[Source]:
    for value in values:
        if not isinstance(value, Watched):
            continue
        if value.source:
            yield value.source
        else:
            yield from sources(value.left, value.right)


@contextmanager
def noting(branches: list[Branch], counts: dict[str, Watched], most: int) -> Iterator[None]:
    """`counts` gains the last value of each lead from which one is taken, as for a loop's bound."""
    global _branches, _counts, _room
    _branches, _counts, _room = branches, counts, most
    try:
        yield
    finally:
        _room = 0


def _note(test: _Operator, left: Watched, right: int, outcome: bool) -> None:
    global _room
    if _room:
        _room -= 1
        frame: Any = sys._getframe(2)
        caller = frame.f_back
        if caller.f_code.co_name == LINKING_STUB:
            caller = caller.f_back
        site = frame.f_code.co_filename, frame.f_lasti, caller.f_lasti
        _branches.append(Branch(site, test, left, right, outcome))


def _comparison(name: str) -> _Operator:
    compare, test = getattr(int, f"__{name}__"), getattr(operator, name)

    def method(self: Watched, other: Any) -> Any:
        if (outcome := compare(self, other)) is not NotImplemented:
            _note(test, self, other, outcome)
        return outcome

    return method


def _arithmetic(name: str, reflected: bool) -> _Operator:
    compute = getattr(int, f"__r{name}__" if reflected else f"__{name}__")
    operate = getattr(operator, f"__{name}__")

    def method(self: Watched, other: Any) -> Any:
        value = compute(self, other)
        size = self.size + (other.size if type(other) is Watched else 1)
        if not _room or size > _LARGEST or value is NotImplemented:
            return value
        if self.source and not plain(self):
            # A loop takes its bound without comparing it, so a zero in a sum counts as a branch.
            _note(operator.eq, self, 0, True)
        if operate is operator.sub and not reflected and type(other) is int and other == 1:
            _counts[self.lead] = self
        made = Watched(value)
        made.operate, made.lead, made.size = operate, self.lead, size
        made.left, made.right = (other, self) if reflected else (self, other)
        return made

    return method


for _name in ("eq", "ne", "lt", "le", "gt", "ge"):
    setattr(Watched, f"__{_name}__", _comparison(_name))
for _name in ("add", "sub", "mul", "floordiv", "mod", "and", "or", "xor", "lshift", "rshift"):
    setattr(Watched, f"__{_name}__", _arithmetic(_name, reflected=False))
    setattr(Watched, f"__r{_name}__", _arithmetic(_name, reflected=True))
