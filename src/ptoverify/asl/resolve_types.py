"""The base of the resolver: scopes, types, and fitting a value to a type."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Hashable, Mapping
from typing import NoReturn, TypeVar

from ptoverify.asl import ir, sizes, traversal, types
from ptoverify.asl import syntax as s
from ptoverify.asl.declarations import Declaration, Global, TypeDefinition
from ptoverify.asl.errors import AslError, UndefinedError
from ptoverify.asl.graph import is_constant, with_callees
from ptoverify.asl.limits import MAX_ARRAY_LENGTH, MAX_TYPE_PARTS, MAX_WIDTH
from ptoverify.asl.source import Span
from ptoverify.asl.types import describe

K = TypeVar("K", bound=ir.Type)
_KINDS = {
    ir.Integer: "an integer",
    ir.Bits: "a bit-vector",
    ir.Array: "an array",
    ir.Tuple: "a tuple",
    ir.Record: "a record",
}
_SIMPLE = {"boolean": ir.BOOLEAN, "real": ir.REAL, "string": ir.STRING}


class TypeResolver(ABC):
    def __init__(self, declaration: Declaration) -> None:
        self.declaration = declaration
        self.program = declaration.program
        self.source = declaration.span.source
        self.scope: dict[str, ir.Expr] = {}
        # Off where a constant's declared type matters, and not only its value.
        self.inline_constants = True
        # Whether the type being inferred says which states there are.
        self.inferring_state = False
        # The `let` variables whose values are known, which sizes use in their place.
        self.known: dict[ir.Local, ir.Expr] = {}

    @abstractmethod
    def expression(self, node: s.Expr) -> ir.Expr: ...

    def span(self, node: s.Node) -> Span:
        return Span(self.source, node.start, node.end)

    def refuse(self, node: s.Node, message: str) -> NoReturn:
        raise AslError(self.span(node), message)

    def undefined(self, node: s.Node, name: str, message: str) -> NoReturn:
        raise UndefinedError(self.span(node), name, message)

    def use(self, declaration: Declaration) -> None:
        self.declaration.uses[declaration] = None

    def kind(self, type_: ir.Type, kind: type[K], node: s.Node) -> K:
        if not isinstance(type_, kind):
            self.refuse(node, f"expected {_KINDS[kind]}, found {describe(type_)}")
        return type_

    def integer(self, node: s.Expr) -> ir.Expr:
        value = self.expression(node)
        self.kind(value.type, ir.Integer, node)
        return value

    def boolean(self, node: s.Expr) -> ir.Expr:
        value = self.expression(node)
        if value.type is not ir.BOOLEAN:
            self.refuse(node, f"expected a boolean, found {describe(value.type)}")
        return value

    # Sizes

    def size(self, node: s.Expr) -> ir.Size:
        return self.settle(self.integer(node), node)

    def settle(self, size: ir.Size, node: s.Node) -> ir.Size:
        """A size in its simplest form: a number, unless it depends on a run."""
        if isinstance(size, ir.Const):
            return int(size.value)
        if isinstance(size, ir.Expr) and not sizes.drops_a_failure(size):
            size = sizes.combine(self.span(node), (1, size))
        if isinstance(size, int):
            return size
        mentioned = sizes.variables(size)
        if not self.known.keys().isdisjoint(mentioned):
            return self.settle(sizes.substitute(size, self.known), node)
        for variable in mentioned:
            held = variable.variable if isinstance(variable, ir.Read) else variable
            if not isinstance(held, ir.Local | Global) or held.mutable:
                self.refuse(node, "a width, length or bound cannot depend on a value that changes")
        own = traversal.footprint((), [size])
        if all(isinstance(variable, ir.Read) for variable in mentioned) and is_constant(own):
            value = self.program.evaluate(size, self.span(node))
            self.declaration.computed.append(value)
            return value if isinstance(value, int) else size
        total = self.known_effects(size)
        if total and (total.writes or total.traits or any(read.mutable for read in total.reads)):
            self.refuse(node, "a width, length or bound cannot call code that uses the state")
        return size

    def known_effects(self, value: ir.Expr) -> ir.Footprint | None:
        """None if a callee cannot be resolved now, as one that is being resolved cannot."""
        try:
            return with_callees(traversal.footprint((), [value]))
        except AslError:
            return None

    def bits(self, width: ir.Size, node: s.Node, fields: tuple[ir.BitField, ...] = ()) -> ir.Bits:
        if isinstance(width, int) and width > MAX_WIDTH:
            self.refuse(node, f"wider than the limit of {MAX_WIDTH} bits")
        return ir.Bits(width, fields)

    def slice_bounds(self, node: s.Range) -> tuple[ir.Expr, ir.Size]:
        """The lowest bit and the length."""
        first = self.integer(node.first)
        if not node.op:
            return first, 1
        if node.op == "+:":
            return first, self.size(node.second)
        low = self.integer(node.second)
        span = self.span(node)
        if sizes.drops_a_failure(first):
            difference = sizes.arithmetic("sub", first, low, span)
            return low, self.settle(
                sizes.arithmetic("add", difference, types.number(1), span), node
            )
        length = sizes.combine(span, (1, first), (-1, low), (1, 1))
        return low, self.settle(length, node)

    # Types

    def type(self, node: s.Type, value: ir.Type | None = None) -> ir.Type:
        """`value` is the type of the initial value, from which `integer{}` takes its ranges."""
        match node:
            case s.NamedType():
                return self.named_type(node.name, node)
            case s.SimpleType():
                return _SIMPLE[node.keyword]
            case s.IntegerType(ranges=ranges):
                if ranges == []:
                    if value is None:
                        self.refuse(node, "`integer{}` needs an initial value")
                    return self.kind(value, ir.Integer, node)
                return ir.Integer(tuple(map(self._range, ranges)) if ranges else None)
            case s.BitsType():
                return self._bits(self.size(node.width), node.fields, node)
            case s.TupleType():
                known = value.items if isinstance(value, ir.Tuple) else ()
                hints = [*known, *[None] * len(node.items)]
                return self.bounded(ir.Tuple(tuple(map(self.type, node.items, hints))), node)
            case s.ArrayType():
                length = self.size(node.length)
                if isinstance(length, int) and length > MAX_ARRAY_LENGTH:
                    self.refuse(node, f"longer than the limit of {MAX_ARRAY_LENGTH} elements")
                return self.bounded(ir.Array(length, self.type(node.element)), node)
            case s.EnumerationType():
                return ir.Enumeration(self.declaration.name, tuple(node.labels))
        assert isinstance(node, s.RecordType)
        names = self.distinct([name for name, _ in node.fields], node)
        items = tuple(self.type(field) for _, field in node.fields)
        return self.bounded(ir.Record(self.declaration.name, node.keyword, names, items), node)

    def bounded(self, type_: ir.Type, node: s.Node) -> ir.Type:
        """The type, unless it is too large: a few lines can double one many times over."""
        parts = [type_]
        for part in parts:
            if isinstance(part, ir.Array):
                parts.append(part.element)
            elif isinstance(part, ir.Record | ir.Tuple):
                parts += part.items
            if len(parts) > MAX_TYPE_PARTS:
                self.refuse(node, f"a type with more parts than the limit of {MAX_TYPE_PARTS}")
        return type_

    def distinct(self, names: list[str], node: s.Node) -> tuple[str, ...]:
        for name, count in Counter(names).items():
            if count > 1:
                self.refuse(node, f"`{name}` stands twice")
        return tuple(names)

    def named_type(self, name: str, node: s.Node) -> ir.Type:
        found = self.program.lookup(name, self.span(node))
        if not isinstance(found, TypeDefinition) or found.name != name:
            self.undefined(node, name, f"there is no type `{name}`")
        self.use(found)
        return found.type

    def _range(self, bounds: tuple[s.Expr, s.Expr]) -> tuple[ir.Size, ir.Size]:
        low = self.size(bounds[0])
        return low, low if bounds[1] is bounds[0] else self.size(bounds[1])

    def _bits(self, width: ir.Size, nodes: list[s.BitField], node: s.Node) -> ir.Bits:
        if isinstance(width, int) and width < 0:
            self.refuse(node, f"a width cannot be {width}")
        self.distinct([field.name for field in nodes], node)
        fields = []
        for field in nodes:
            bounds = map(self.slice_bounds, field.ranges)
            slices = tuple((self.settle(low, field), length) for low, length in bounds)
            total = sizes.combine(self.span(field), *((1, length) for _, length in slices))
            type_ = self._bits(total, field.fields, field)
            if field.type:
                type_ = self.kind(self.type(field.type), ir.Bits, field)
                if sizes.key(type_.width) != sizes.key(total):
                    self.refuse(field, f"`{field.name}` is not as wide as its type")
            fields.append(ir.BitField(field.name, slices, type_))
        return self.bits(width, node, tuple(fields))

    def instantiate(
        self, type_: ir.Type, values: Mapping[ir.Local, ir.Expr], node: s.Node
    ) -> ir.Type:
        """A type from a signature, with the parameters of one call."""

        def size(value: ir.Size) -> ir.Size:
            if isinstance(value, int):
                return value
            actual = values.get(value) if isinstance(value, ir.Local) else None
            return self.settle(actual or sizes.substitute(value, values), node)

        actual = types.map_sizes(type_, size)
        if isinstance(actual, ir.Bits):
            return self.bits(actual.width, node, sizes.substitute(actual.fields, values))
        return actual

    # Values

    def fit(self, value: ir.Expr, target: ir.Type, node: s.Node, kind: str = "") -> ir.Expr:
        """The value, checked at run time wherever it is not known to have the target type."""
        actual = value.type
        if actual is target:
            return value
        if not types.same_kind(actual, target):
            self._mismatch(actual, target, node)
        if isinstance(actual, ir.Integer) and isinstance(target, ir.Integer):
            if types.within(actual, target):
                return value
            return ir.Narrow(target, value, kind or "constraint", self.span(node))
        if isinstance(actual, ir.Tuple) and isinstance(target, ir.Tuple):
            whole = ir.Local(actual, "")
            parts: list[ir.Expr] = [ir.Item(t, whole, n) for n, t in enumerate(actual.items)]
            fitted = [self.fit(p, t, node, kind) for p, t in zip(parts, target.items, strict=True)]
            if fitted == parts:
                return value
            return ir.Let(target, whole, value, ir.Build(target, fitted))
        if isinstance(actual, ir.Array) and isinstance(target, ir.Array):
            if not _same_elements(actual.element, target.element):
                self._mismatch(actual, target, node)
            have, want = actual.length, target.length
        elif isinstance(actual, ir.Bits) and isinstance(target, ir.Bits):
            have, want = actual.width, target.width
        else:
            return value
        if sizes.key(have) == sizes.key(want):
            return value
        if isinstance(have, int) and isinstance(want, int) and not kind:
            self._mismatch(actual, target, node)
        return ir.Narrow(target, value, kind or "width", self.span(node))

    def _mismatch(self, actual: ir.Type, target: ir.Type, node: s.Node) -> NoReturn:
        self.refuse(node, f"expected {describe(target)}, found {describe(actual)}")

    def base_value(self, type_: ir.Type, node: s.Node) -> ir.Expr:
        """The value of a variable that is declared without one."""
        match type_:
            case ir.Integer():
                ranges = types.fixed_ranges(type_) if type_.ranges else [(0, 0)]
                if not ranges:
                    self.refuse(node, f"{describe(type_)} has no base value")
                return types.number(types.nearest_zero(ranges))
            case ir.Bits() if not isinstance(type_.width, int):
                return ir.Op(type_, "Zeros", [], self.span(node))
            case ir.Record() | ir.Tuple():
                return ir.Build(type_, [self.base_value(item, node) for item in type_.items])
            case ir.Array():
                return ir.Fill(type_, self.base_value(type_.element, node), self.span(node))
        return ir.Const(type_, types.BASE_VALUES.get(type_, 0))


def _same_elements(actual: ir.Type, target: ir.Type) -> bool:
    """Elements are not checked one by one, so their types must be known to fit."""
    if isinstance(actual, ir.Integer) and isinstance(target, ir.Integer):
        return types.within(actual, target) or range_keys(actual) == range_keys(target)
    if isinstance(actual, ir.Bits) and isinstance(target, ir.Bits):
        return sizes.key(actual.width) == sizes.key(target.width)
    if isinstance(actual, ir.Array) and isinstance(target, ir.Array):
        same_length = sizes.key(actual.length) == sizes.key(target.length)
        return same_length and _same_elements(actual.element, target.element)
    if isinstance(actual, ir.Tuple) and isinstance(target, ir.Tuple):
        return all(map(_same_elements, actual.items, target.items))
    return True


def range_keys(type_: ir.Type) -> set[tuple[Hashable, Hashable]] | None:
    """Equal for two integer types with the same constraint."""
    assert isinstance(type_, ir.Integer)
    if type_.ranges is None:
        return None
    return {(sizes.key(low), sizes.key(high)) for low, high in type_.ranges}
