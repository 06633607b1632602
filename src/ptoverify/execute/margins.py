"""A machine that measures how close a run comes to failing, and what it decodes."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

from ptoverify.asl import ir, traversal, types
from ptoverify.asl.declarations import Function
from ptoverify.asl.graph import callees, is_constant
from ptoverify.asl.source import Span
from ptoverify.execute.compile_functions import Compiler
from ptoverify.execute.probes import Operands, ProbedMachine, ProbingCompiler
from ptoverify.execute.values import Value

# A function of so many statements in a row that only computes is taken for a decoder's table.
_LONG = 48
# In a function of so many, the decisions only pick an entry.
_VERY_LONG = 100
_LONG_LOOP = 64


class MarginMachine(ProbedMachine):
    """Since `begin_word`: `ways` has the decisions, in the order of their first times; `margins`
    the least room that each check at a `watched` place has left, by its site and its caller; and
    `decoded` each function that had a table turn some other bit-vector than the word into a number,
    with that number, and where the ways begin and end that the function went on to take.
    """

    def __init__(self, watched: Callable[[Span], bool]) -> None:
        self.ways: dict[int, Operands] = {}
        self.margins: dict[tuple[int, object], tuple[int, Operands]] = {}
        self.decoded: dict[tuple[Function, int], tuple[int, int]] = {}
        self._decoding: tuple[int, int] | None = None
        self._word = 0
        super().__init__(self.ways.__setitem__)
        self.watched = watched
        self._space |= {"compared": self._compared, "bounded": self._bounded}

    def begin_word(self, word: int) -> None:
        self.ways.clear()
        self.margins.clear()
        self.decoded.clear()
        self._word = word

    @contextmanager
    def skimming(self) -> Iterator[None]:
        """Long `for` loops run only their first and last turns. Such a run is not the program's,
        but it tends to meet the same bounds."""

        def ends(first: int, end: int, step: int) -> Iterable[int]:
            turns = range(first, end, step)
            return (first, turns[-1]) if abs(end - first) > _LONG_LOOP else turns

        self._space["range"] = ends
        try:
            yield
        finally:
            del self._space["range"]

    def _probing(self, function: Function) -> Compiler:
        if len(function.body.statements) >= _VERY_LONG:
            return Compiler(self, function.program)
        return _MarginCompiler(self, function)

    def _is_table(self, function: Function) -> bool:
        return super()._is_table(function) or (
            len(function.body.statements) >= _LONG
            and all(types.is_scalar(formal.type) for formal in function.signature.inputs)
            and is_constant(ir.Footprint(calls={function: None}))
        )

    def _is_decoder(self, function: Function) -> bool:
        signature = function.signature
        takes_bits = any(isinstance(formal.type, ir.Bits) for formal in signature.inputs)
        return takes_bits and isinstance(signature.result, ir.Integer) and self._is_table(function)

    def _link(self, function: Function) -> Callable[..., Value]:
        run = super()._link(function)

        def decoder(*arguments: Value) -> Value:
            result = run(*arguments)
            if self._word not in arguments:
                self._decoding = result, len(self.ways)
            return result

        def dispatcher(*arguments: Value) -> Value:
            outer, self._decoding = self._decoding, None
            result = run(*arguments)
            if self._decoding:
                number, earlier = self._decoding
                self.decoded.setdefault((function, number), (earlier, len(self.ways)))
            self._decoding = outer
            return result

        if self._is_decoder(function):
            return decoder
        return dispatcher if any(map(self._is_decoder, callees(function))) else run

    def _compared(self, way: int, operands: tuple[int, int]) -> None:
        self.ways[way] = operands
        key, margin = (way >> 1, sys._getframe(2).f_code), abs(operands[0] - operands[1])
        if (known := self.margins.get(key)) is None or margin < known[0]:
            self.margins[key] = margin, operands

    def _bounded(self, site: int, value: int, low: int | None, high: int | None) -> int:
        margins = self.margins
        if high is not None:
            key: tuple[int, object] = site, sys._getframe(2).f_code
            if (known := margins.get(key)) is None or high - value < known[0]:
                margins[key] = high - value, (value, high + 1)
        if low is not None:
            key = site, None
            if (known := margins.get(key)) is None or value - low < known[0]:
                margins[key] = value - low, (value, low - 1)
        return value


class _MarginCompiler(ProbingCompiler):
    def __init__(self, machine: MarginMachine, function: Function) -> None:
        super().__init__(machine, function)
        self.watched = machine.watched

    def reporter(self, place: Span | None, compares: bool) -> str:
        return "compared" if place and compares and self.watched(place) else "decided"

    def _narrow(self, node: ir.Narrow) -> str:
        if not isinstance(node.type, ir.Integer) or not self.watched(node.span):
            return super()._narrow(node)
        held = ir.Local(node.value.type, "")
        value = self._bounded(node.value, self.expression(node.value), node.type, node.span)
        rest = super()._narrow(ir.Narrow(node.type, held, node.kind, node.span))
        return f"({self.local(held)} := {value}, {rest})[1]"

    def element(self, node: ir.Index, array: str, index: str) -> str:
        assert isinstance(node.base.type, ir.Array)
        length = node.base.type.length
        if isinstance(length, int) and traversal.is_partial(node) and self.watched(node.span):
            index = self._bounded(node.index, index, types.between(0, length - 1), node.span)
        return super().element(node, array, index)

    def _bounded(self, node: ir.Expr, code: str, allowed: ir.Type, place: Span) -> str:
        """Leaves out a bound that the value's own type keeps."""
        (low, high), (least, most) = types.hull(allowed), types.hull(node.type)
        bounds = (low if least < low else None, high if most > high else None)
        listed = ", ".join(self.literal(bound) for bound in bounds)
        return f"bounded({self.site(node, place)}, {code}, {listed})"
