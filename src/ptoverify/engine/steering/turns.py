"""The changes to one input that would turn a comparison the other way."""

from __future__ import annotations

import operator
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ptoverify.asl import ir, types
from ptoverify.engine.steering.watched import Branch, Source, Watched, plain
from ptoverify.execute import notation

# No value is shifted further than this, since the amount may itself have been changed.
_WIDEST_SHIFT = 1 << 20


class Turn(NamedTuple):
    """A source, and the value that sends a branch the other way."""

    branch: Branch
    source: Source
    value: int

    @property
    def entry(self) -> dict[str, str]:
        return {self.source.path: notation.write(self.value, self.source.type)}


def turns(branch: Branch, earlier: Sequence[Turn] = ()) -> Iterator[Turn]:
    """At most one for each source, the plainest side first. None undoes an `earlier` one."""
    sides = [(branch.left, branch.right)]
    if isinstance(branch.right, Watched):
        sides.append((branch.right, branch.left))
        sides.sort(key=lambda pair: pair[0].size)
    done: set[str] = set()
    for side, other in sides:
        for target in (plain(other), plain(other) + 1, plain(other) - 1):
            for source, value in _solutions(side, target):
                if source.path in done or not fits(value, source.type):
                    continue
                kept = (turn.branch for turn in earlier if turn.source.path == source.path)
                if all(_is_turned(each, source.path, value) for each in (branch, *kept)):
                    done.add(source.path)
                    yield Turn(branch, source, value)


def _solutions(term: int, target: int) -> Iterator[tuple[Source, int]]:
    """Values of single sources that bring the term to the target, or near it."""
    if not isinstance(term, Watched):
        return
    if term.source:
        yield term.source, target
        return
    lefts, rights = _operands(term, target)
    for operand, targets in ((term.left, lefts), (term.right, rights)):
        for wanted in targets:
            yield from _solutions(operand, wanted)


def _operands(term: Watched, target: int) -> tuple[list[int], list[int]]:
    """What the left operand might be for the term to be the target; and what the right one."""
    left, right = plain(term.left), plain(term.right)
    match term.operate:
        case operator.add:
            return [target - right], [target - left]
        case operator.sub:
            return [target + right], [left - target]
        case operator.mul:
            return _quotients(target, right), _quotients(target, left)
        case operator.floordiv:
            return [target * right], _quotients(left, target)
        case operator.mod:
            return [left - left % right + target, left - left % right + target + right], []
        case operator.and_:
            return [left & ~right | target, left | right], [right & ~left | target]
        case operator.or_ | operator.xor:
            change = plain(term) ^ target
            return [left ^ change], [right ^ change]
        case operator.lshift:
            return [target >> right], []
        case operator.rshift if right <= _WIDEST_SHIFT:
            return [target << right | left & ((1 << right) - 1)], []
    return [], []


def _quotients(whole: int, part: int) -> list[int]:
    return list({whole // part: None, -(-whole // part): None}) if part else []


def fits(value: int, type_: ir.Type) -> bool:
    match type_:
        case ir.Enumeration():
            return 0 <= value < len(type_.labels)
        case ir.Bits(int(width)):
            return value >= 0 and value.bit_length() <= width
        case ir.Integer():
            ranges = types.fixed_ranges(type_)
            return ranges is None or any(low <= value <= high for low, high in ranges)
    return value in (0, 1)


def _is_turned(branch: Branch, path: str, value: int) -> bool:
    def again(term: int) -> int:
        if not isinstance(term, Watched):
            return term
        if term.source:
            return value if term.source.path == path else plain(term)
        right = again(term.right)
        if term.operate is operator.lshift and right > _WIDEST_SHIFT:
            raise ValueError
        return int(term.operate(again(term.left), right))

    try:
        return bool(branch.test(again(branch.left), again(branch.right)) != branch.outcome)
    except (ValueError, ZeroDivisionError):
        return False
