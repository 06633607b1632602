"""Guesses at the invariants of a small machine, as ASL: what its types allow one to say, and no
executed state has contradicted. A guess is never used unless induction proves it."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterator, Sequence
from itertools import combinations, islice, permutations
from typing import NamedTuple

from ptoverify.asl import ir, traversal
from ptoverify.asl.graph import effects
from ptoverify.engine.reach.system import State, System
from ptoverify.execute import notation
from ptoverify.execute.values import Path, Value, part

_MOST_GUESSES, _MOST_LEAVES, _LONGEST_ARRAY = 240, 40, 16
_BOUNDS, _FEW_VALUES, _FEW_STATES = 4, 16, 200
_MODULI = (2, 4, 8)


class _Leaf(NamedTuple):
    """A scalar of the state, and its value in each sample. `text` is a number unless `type` is a
    Boolean or an enumeration."""

    text: str
    type: ir.Type
    values: tuple[int, ...]

    @property
    def is_number(self) -> bool:
        return isinstance(self.type, ir.Integer | ir.Bits)

    def literal(self, value: int) -> str:
        return str(value) if self.is_number else notation.write(value, self.type)


class _Atom(NamedTuple):
    """`true_in` has a bit for each sample."""

    text: str
    true_in: int
    about: tuple[_Leaf, ...]


def guesses(system: System, samples: Sequence[State]) -> list[str]:
    """Boolean expressions. Each sample has a value for every variable that a step reads."""
    leaves = list(islice(_leaves(system, samples), _MOST_LEAVES))
    everywhere, constants = (1 << len(samples)) - 1, _constants(system)
    atoms = [atom for leaf in leaves for atom in _about_one(leaf, constants)]
    atoms += [atom for pair in permutations(leaves, 2) for atom in _about_two(*pair)]
    found = [*_enumerated(leaves), *(atom.text for atom in atoms if atom.true_in == everywhere)]
    modes = [_is(leaf, v) for leaf in leaves if not leaf.is_number for v in sorted({*leaf.values})]
    for mode in (mode for mode in modes if mode.true_in != everywhere):
        told = {mode.about}
        for atom in atoms:
            holds = atom.true_in != everywhere and not mode.true_in & ~atom.true_in
            if holds and (atom.about not in told or " < " in atom.text):
                told.add(atom.about)
                found.append(f"!({mode.text}) || {atom.text}")
    return list(dict.fromkeys(found))[:_MOST_GUESSES]


def _leaves(system: System, samples: Sequence[State]) -> Iterator[_Leaf]:
    read = [variable for variable in effects(system.step).reads if variable.mutable]
    for variable in sorted(read, key=lambda v: (isinstance(v.type, ir.Array), v.label)):
        for path in _paths(variable.type):
            text, type_ = notation.spell(variable.name, variable.type, path)
            values = tuple(part(sample[variable], path) for sample in samples)
            yield _Leaf(f"UInt({text})" if isinstance(type_, ir.Bits) else text, type_, values)


def _paths(type_: ir.Type) -> Iterator[Path]:
    match type_:
        case ir.Record():
            yield from ((at, *path) for at, item in enumerate(type_.items) for path in _paths(item))
        case ir.Array(int(length)) if length <= _LONGEST_ARRAY:
            yield from ((at, *path) for at in range(length) for path in _paths(type_.element))
        case ir.Bits(int(width)) if 0 < width <= 64:
            yield ()
        case ir.Integer() | ir.Enumeration() | ir.BOOLEAN:
            yield ()


def _constants(system: System) -> list[int]:
    """The numbers in the machine's text, and their neighbours."""
    code = (s for function in system.functions for s in function.body.flat)
    nodes = traversal.expressions(node for s in code for node in traversal.operands(s))
    written = {n.value for n in nodes if isinstance(n, ir.Const) and type(n.value) is int}
    return sorted({value + step for value in written for step in (-1, 0, 1)})


def _atom(text: str, test: Callable[..., Value], *about: _Leaf) -> _Atom:
    outcomes = map(test, *(leaf.values for leaf in about))
    return _Atom(f"({text})", sum(1 << n for n, true in enumerate(outcomes) if true), about)


def _is(leaf: _Leaf, value: int) -> _Atom:
    return _atom(f"{leaf.text} == {leaf.literal(value)}", lambda own: own == value, leaf)


def _about_one(leaf: _Leaf, constants: Sequence[int]) -> Iterator[_Atom]:
    seen, text = sorted({*leaf.values}), leaf.text
    if len(seen) <= _FEW_VALUES:
        yield from (_is(leaf, value) for value in seen)
    if isinstance(leaf.type, ir.Enumeration):
        for label, name in enumerate(leaf.type.labels[:_FEW_VALUES]):
            yield _atom(f"{text} != {name}", label.__ne__, leaf)
    if not leaf.is_number:
        return
    if 1 < len(seen) <= _FEW_VALUES:
        yield _atom(f"{text} IN {{{', '.join(map(str, seen))}}}", seen.__contains__, leaf)
    for bound in [seen[-1], *[c for c in constants if c > seen[-1]][:_BOUNDS]]:
        if not isinstance(leaf.type, ir.Bits) or (bound + 1).bit_length() <= leaf.type.width:  # type: ignore[operator]
            yield _atom(f"{text} <= {bound}", bound.__ge__, leaf)
    for bound in dict.fromkeys([seen[0], min(seen[0], 0), min(seen[0], 1)]):
        if bound or not isinstance(leaf.type, ir.Bits):
            yield _atom(f"{text} >= {bound}", bound.__le__, leaf)
    yield _atom(f"{text} > {seen[0]}", seen[0].__lt__, leaf)
    yield _atom(f"{text} < {seen[-1]}", seen[-1].__gt__, leaf)
    for modulus in _MODULI:
        rest = seen[0] % modulus
        if len(seen) > 1 and all(value % modulus == rest for value in seen):
            yield _atom(f"{text} MOD {modulus} == {rest}", lambda _: True, leaf)


def _about_two(a: _Leaf, b: _Leaf) -> Iterator[_Atom]:
    varies = len({*a.values}) > 1 and len({*b.values}) > 1
    if a.is_number and b.is_number and varies:
        yield _atom(f"{a.text} < {b.text}", operator.lt, a, b)
        yield _atom(f"{a.text} <= {b.text}", operator.le, a, b)
        if a.text < b.text and len(sums := {*map(operator.add, a.values, b.values)}) == 1:
            yield _atom(f"{a.text} + {b.text} == {sums.pop()}", lambda *_: True, a, b)


def _enumerated(leaves: Sequence[_Leaf]) -> Iterator[str]:
    """Where all the leaves, or two of them, have few values together: that they have no others."""
    narrow = [leaf for leaf in leaves if len({*leaf.values}) <= _FEW_VALUES]
    varying = [leaf for leaf in narrow if len({*leaf.values}) > 1]
    for group in dict.fromkeys((tuple(narrow), *islice(combinations(varying, 2), _MOST_LEAVES))):
        rows = sorted({*zip(*(leaf.values for leaf in group), strict=True)})
        counts = [len({*leaf.values}) for leaf in group]
        is_product = len(group) == 2 and len(rows) == counts[0] * counts[1]
        if len(group) > 1 and len(rows) <= _FEW_STATES and not is_product:
            yield " || ".join(_all_are(group, row) for row in rows)


def _all_are(leaves: Sequence[_Leaf], values: Sequence[int]) -> str:
    pairs = zip(leaves, values, strict=True)
    return "(" + " && ".join(f"{leaf.text} == {leaf.literal(v)}" for leaf, v in pairs) + ")"
