"""Values for the array elements that only a hidden function reads.

A model says nothing of those, so they would all be zero, and with zeros most operations look alike.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from ptoverify.encode.events import Hidden
from ptoverify.encode.plan import Kind
from ptoverify.encode.values import Array, UnsupportedError, parts
from ptoverify.smt.arithmetic import integer
from ptoverify.smt.rewrite import Model
from ptoverify.smt.terms import Symbol, Term, walk

# A shrunk model has few elements in play, and they come first.
_FIRST_ELEMENTS = 4
_NARROWEST = 8
# Odd, so that no two neighbours are equal, and none is zero in its low bits.
_START, _STRIDE = 0x45, 0x3A


def with_elements(model: Model, hidden: Iterable[Hidden]) -> Model | None:
    """The model with distinct words at the start of each array that a contract is given."""
    given = (s.value for h in hidden if h.fact and h.fact.kind is Kind.CONTRACT for s in h.shown)
    arrays = dict.fromkeys(p for value in given for p in parts(value) if isinstance(p, Array))
    words = filter(_is_word, walk(term for array in arrays for term in _first_scalars(array)))
    return _filled(model, ((word.data, tuple(map(model.value, word.args))) for word in words))


def _first_scalars(array: Array) -> list[Term]:
    try:
        elements = [array.at(integer(index)) for index in range(_FIRST_ELEMENTS)]
    except UnsupportedError:
        return []
    return [element for element in elements if isinstance(element, Term)]


def _is_word(term: Term) -> bool:
    return term.op == "leaf" and term.sort >= _NARROWEST and term.data.scope != "hidden"


def _filled(model: Model, places: Iterable[tuple[Symbol, tuple[Any, ...]]]) -> Model | None:
    entries = dict(model.entries)
    for place in places:
        entries.setdefault(place, (_START + _STRIDE * (len(entries) - len(model.entries))) % 256)
    return Model(entries) if len(entries) > len(model.entries) else None
