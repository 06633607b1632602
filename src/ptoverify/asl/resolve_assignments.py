"""Assignments to anything, as assignments to variables, fields and elements."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple, TypeAlias

from ptoverify.asl import ir, sizes, types
from ptoverify.asl import syntax as s
from ptoverify.asl.declarations import Declaration
from ptoverify.asl.resolve_expressions import ExpressionResolver, retype
from ptoverify.asl.resolve_operators import logic
from ptoverify.asl.types import as_expression

Bounds = list[tuple[ir.Size, ir.Size]]
_Part: TypeAlias = s.Field | s.Fields | s.Index | s.Slice


class _Target(NamedTuple):
    """Something that can be read any number of times, and written."""

    read: ir.Expr
    write: Callable[[ir.Expr], None]


class AssignmentResolver(ExpressionResolver):
    def __init__(self, declaration: Declaration) -> None:
        super().__init__(declaration)
        self.out: ir.Block = []

    def hold(self, value: ir.Expr, node: s.Node) -> ir.Expr:
        """Evaluates the value now, for use later in the same statement."""
        if isinstance(value, ir.Const) or (isinstance(value, ir.Local) and not value.mutable):
            return value
        held = ir.Local(value.type, "")
        self.out.append(ir.Assign(self.span(node), held, value))
        return held

    def name_choices(self, value: ir.Expr, taker: str) -> None:
        if isinstance(choice := ir.unchecked(value), ir.Arbitrary):
            choice.taker = taker

    def assignment(self, node: s.Assign) -> None:
        root = node.target
        while isinstance(root, _Part):
            root = root.base
        if not isinstance(root, s.Call):
            value = self.expression(node.value)
            self.name_choices(value, self.span(node.target).text)
            self._assign(node.target, value, node, None)
        elif root is node.target:
            self._set(root, self.expression(node.value))
        else:
            # A part of an accessor: get the whole, change the part, set the whole.
            value = self.expression(root)
            whole = ir.Local(value.type, "", mutable=True)
            self.out.append(ir.Assign(self.span(node), whole, value))
            self._assign(node.target, self.expression(node.value), node, whole)
            self._set(root, whole)

    def _set(self, node: s.Call, value: ir.Expr) -> None:
        call = self.call(node, [value, *map(self.expression, node.arguments)], setter=True)
        self.out.append(ir.Evaluate(self.span(node), call))

    def _assign(self, target: s.Expr, value: ir.Expr, node: s.Node, root: ir.Local | None) -> None:
        if isinstance(target, s.Discard):
            self.out.append(ir.Evaluate(self.span(node), value))
        elif isinstance(target, s.Tuple):
            parts = self.unpack(value, len(target.items), node)
            for item, part in zip(target.items, parts, strict=True):
                self._assign(item, part, node, root)
        else:
            value = self.hold(value, node)
            if self._has_effects(target):
                self._write_back(target, value, node, root)
            else:
                self._target(target, node, root).write(value)

    def _has_effects(self, target: s.Expr) -> bool:
        """Whether it may matter when, or how often, the indices of a target are evaluated."""
        indices: list[s.Expr] = []
        while isinstance(target, _Part):
            if isinstance(target, s.Index):
                indices.append(target.index)
            elif isinstance(target, s.Slice):
                indices += [bounds.first for bounds in target.ranges]
            target = target.base
        for index in indices:
            if not isinstance(index, s.Name | s.Literal):
                total = self.known_effects(self.expression(index))
                if total is None or total.writes or total.traits:
                    return True
        return False

    def _write_back(
        self, target: s.Expr, value: ir.Expr, node: s.Node, root: ir.Local | None
    ) -> None:
        """ASLRef's own steps: read what holds the part, change that copy, and assign it in turn."""
        while isinstance(target, _Part):
            whole = self._read(target.base, root)
            copy = ir.Local(whole.type, "", mutable=True)
            self.out.append(ir.Assign(self.span(node), copy, whole))
            self._part(self._place(copy, node), target, node).write(value)
            target, value = target.base, copy
        self._target(target, node, root).write(value)

    def _read(self, target: s.Expr, root: ir.Local | None) -> ir.Expr:
        if not isinstance(target, _Part):
            return root or self.expression(target)
        whole = self._read(target.base, root)
        if isinstance(target, s.Index):
            return self.index(whole, target)
        if not isinstance(target, s.Field):
            self.refuse(target, "a slice can stand only at the end of a target")
        return self.field(whole, target.name, target)

    def unpack(self, value: ir.Expr, count: int, node: s.Node) -> list[ir.Expr]:
        items = self.kind(value.type, ir.Tuple, node).items
        if len(items) != count:
            self.refuse(node, f"expected a tuple of {count} items, found {len(items)}")
        whole = self.hold(value, node)
        return [ir.Item(type_, whole, position) for position, type_ in enumerate(items)]

    def _target(self, node: s.Expr, statement: s.Node, root: ir.Local | None) -> _Target:
        if isinstance(node, s.Name | s.Call):
            if isinstance(node, s.Call) and root is None:
                self.refuse(node, "an accessor cannot stand in a tuple")
            return self._place(root or self.expression(node), statement)
        assert isinstance(node, _Part)
        return self._part(self._target(node.base, statement, root), node, statement)

    def _part(self, base: _Target, node: _Part, statement: s.Node) -> _Target:
        if isinstance(node, s.Index):
            element = self.index(base.read, node)
            element.index = self.hold(element.index, node)
            return self._place(element, statement)
        if isinstance(node, s.Slice):
            bounds = [*map(self.slice_bounds, node.ranges)]
            return self._slices(base, [(self.hold(low, node), n) for low, n in bounds], node)
        if isinstance(node, s.Field):
            return self._field(base, node.name, statement)
        return self._together([self._field(base, name, statement) for name in node.names], node)

    def _field(self, base: _Target, name: str, node: s.Node) -> _Target:
        if isinstance(base.read.type, ir.Bits):
            field = self.bit_field(base.read.type, name, node)
            target = self._slices(base, list(field.slices), node)
            return _Target(retype(target.read, field.type), target.write)
        return self._place(self.field(base.read, name, node), node)

    def _place(self, place: ir.Expr, node: s.Node) -> _Target:
        root, _ = ir.steps(place)
        variable = root.variable if isinstance(root, ir.Read) else root
        if isinstance(variable, ir.Expr) and not isinstance(variable, ir.Local):
            self.refuse(node, "only a `var` can be assigned")
        if not variable.mutable:
            self.refuse(node, f"`{variable.name}` is not a `var`, so it cannot be assigned")

        def write(value: ir.Expr) -> None:
            self.out.append(ir.Assign(self.span(node), place, self.fit(value, place.type, node)))

        return _Target(place, write)

    def _slices(self, base: _Target, bounds: Bounds, node: s.Node) -> _Target:
        type_ = self.kind(base.read.type, ir.Bits, node)
        for position, later in enumerate(bounds):
            for earlier in bounds[:position]:
                apart = [self._below(earlier, later, node), self._below(later, earlier, node)]
                self.out.append(ir.Check(self.span(node), "slice", logic("or", apart)))

        def one(low: ir.Size, length: ir.Size) -> _Target:
            def write(value: ir.Expr) -> None:
                value = self.fit(value, ir.Bits(length), node)
                base.write(self.op(type_, "splice", node, base.read, as_expression(low), value))

            return _Target(self.slice(base.read, low, length, node), write)

        return self._together([one(*bound) for bound in bounds], node)

    def _below(
        self, lower: tuple[ir.Size, ir.Size], upper: tuple[ir.Size, ir.Size], node: s.Node
    ) -> ir.Expr:
        end = self.apply("+", as_expression(lower[0]), as_expression(lower[1]), node)
        return self.apply("<=", end, as_expression(upper[0]), node)

    def _together(self, parts: list[_Target], node: s.Node) -> _Target:
        """Several bit-vectors as one, the first of them highest."""
        if len(parts) == 1:
            return parts[0]
        whole = self.concatenate([part.read for part in parts], node)

        def write(value: ir.Expr) -> None:
            value = self.hold(self.fit(value, whole.type, node), node)
            low: ir.Size = 0
            for part in reversed(parts):
                length = types.width(part.read.type)
                part.write(self.slice(value, low, length, node))
                low = sizes.combine(self.span(node), (1, low), (1, length))

        return _Target(whole, write)
