"""Names, calls and the other expressions."""

from __future__ import annotations

from fractions import Fraction

from ptoverify.asl import ir, traversal, types
from ptoverify.asl import syntax as s
from ptoverify.asl.declarations import ClauseQuestion, Function, Global
from ptoverify.asl.resolve_operators import OperatorResolver
from ptoverify.asl.resolve_types import range_keys
from ptoverify.asl.types import as_expression, describe, number, truth

_PRIMITIVES = "<primitives.asl>"


class ExpressionResolver(OperatorResolver):
    def expression(self, node: s.Expr) -> ir.Expr:
        match node:
            case s.Name():
                return self.scope.get(node.name) or self._global(node)
            case s.Binary():
                return self.binary(node)
            case s.Literal():
                return _literal(node.value)
            case s.Call():
                return self._call_for_value(node)
            case s.BitsLiteral():
                return ir.Const(self.bits(node.width, node), node.value)
            case s.Field():
                return self.field(self.expression(node.base), node.name, node)
            case s.Index():
                return self.index(self.expression(node.base), node)
            case s.Slice():
                base = self.expression(node.base)
                return self.slices(base, [*map(self.slice_bounds, node.ranges)], node)
            case s.Unary():
                return self.unary(node)
            case s.Cast():
                return self._cast(node)
            case s.Conditional():
                return self._conditional(node)
            case s.Matches():
                value = self.expression(node.value)
                held = ir.Local(value.type, "")
                return ir.Let(ir.BOOLEAN, held, value, self.matches(held, node.patterns))
            case s.Fields():
                value = self.expression(node.base)
                held = ir.Local(value.type, "")
                whole = self.concatenate(
                    [self.field(held, name, node) for name in node.names], node
                )
                return ir.Let(whole.type, held, value, whole)
            case s.Tuple():
                items = [self.expression(item) for item in node.items]
                type_ = self.bounded(ir.Tuple(tuple(item.type for item in items)), node)
                return ir.Build(type_, items)
            case s.Record():
                return self._record(node)
            case s.Arbitrary():
                return ir.Arbitrary(self.type(node.type), self.span(node))
        self.refuse(node, "this is not a value")

    def _cast(self, node: s.Cast) -> ir.Expr:
        value, target = self.expression(node.value), self.type(node.type)
        fitted = self.fit(value, target, node, "cast")
        # ASLRef evaluates the bounds unless its own types show that the value fits. Ours may be
        # narrower than its, other than for a literal or a value of the very same type.
        if (
            fitted is value
            and isinstance(target, ir.Integer)
            and not isinstance(node.value, s.Literal)
            and range_keys(value.type) != range_keys(target)
            and any(map(traversal.may_fail, types.open_sizes(target)))
        ):
            return ir.Narrow(target, value, "cast", self.span(node))
        return retype(fitted, target)

    def _global(self, node: s.Name) -> ir.Expr:
        found = self.program.lookup(node.name, self.span(node))
        if found is None:
            self.undefined(node, node.name, f"there is no variable or constant `{node.name}`")
        self.use(found)
        if isinstance(found, Global):
            if self.inline_constants and not found.mutable and isinstance(found.initial, ir.Const):
                return found.initial
            return ir.Read(found.type, found)
        if found.name == node.name or not isinstance(found.type, ir.Enumeration):
            self.refuse(node, f"`{node.name}` is a type, not a value")
        return ir.Const(found.type, found.type.labels.index(node.name))

    def field(self, base: ir.Expr, name: str, node: s.Node) -> ir.Expr:
        type_ = base.type
        if isinstance(type_, ir.Bits):
            field = self.bit_field(type_, name, node)
            return retype(self.slices(base, list(field.slices), node), field.type)
        if not isinstance(type_, ir.Record | ir.Tuple) or name not in type_.names:
            self.undefined(node, name, f"{describe(type_)} has no field `{name}`")
        position = type_.names.index(name)
        return ir.Item(type_.items[position], base, position)

    def index(self, base: ir.Expr, node: s.Index) -> ir.Index:
        element = self.kind(base.type, ir.Array, node).element
        return ir.Index(element, base, self.integer(node.index), self.span(node))

    def _conditional(self, node: s.Conditional) -> ir.Expr:
        condition = self.boolean(node.condition)
        then, otherwise = self.expression(node.then), self.expression(node.otherwise)
        type_ = _either(then.type, otherwise.type)
        return ir.Choice(type_, condition, then, self.fit(otherwise, type_, node.otherwise))

    def _record(self, node: s.Record) -> ir.Expr:
        type_ = self.kind(self.named_type(node.type_name, node), ir.Record, node)
        given = self.distinct([name for name, _ in node.fields], node)
        for name in (*given, *type_.names):
            if name not in given:
                self.undefined(node, name, f"the field `{name}` of {type_.name} has no value")
            if name not in type_.names:
                self.undefined(node, name, f"{type_.name} has no field `{name}`")
        fields = dict(zip(type_.names, type_.items, strict=True))
        values = {n: self.fit(self.expression(v), fields[n], v) for n, v in node.fields}
        if given == type_.names:
            return ir.Build(type_, list(values.values()))
        held = {name: ir.Local(fields[name], "") for name in given}
        whole: ir.Expr = ir.Build(type_, [held[name] for name in type_.names])
        for name in reversed(given):
            whole = ir.Let(type_, held[name], values[name], whole)
        return whole

    # Calls

    def _call_for_value(self, node: s.Call) -> ir.Expr:
        if self.program.proofs and node.name == "Snapshot" and not node.arguments:
            return ir.Snapshot(ir.SNAPSHOT)
        if self.program.proofs and node.name == "HasClause":
            match node.arguments:
                case [s.Literal(value=str(clause))]:
                    self.use(ClauseQuestion(self.program, clause, self.span(node)))
                    return truth(clause in self.program.clauses)
            self.refuse(node, "`HasClause` takes one clause id, in quotes")
        value = self.call(node, [self.expression(argument) for argument in node.arguments])
        if value.type is ir.NOTHING:
            self.undefined(node, node.name, f"`{node.name}` returns no value")
        return value

    def call(self, node: s.Call, arguments: list[ir.Expr], setter: bool = False) -> ir.Expr:
        function = self._overload(node, arguments, setter)
        signature = function.signature
        given = [self.size(parameter) for parameter in node.parameters]
        if function.in_library and len(given) + 1 == len(signature.parameters) and arguments:
            # The library lets a call leave out the parameter that is its first argument's width.
            first = signature.arguments[0].type
            if isinstance(first, ir.Bits) and first.width is signature.parameters[-1]:
                given.append(types.width(arguments[0].type))
        if len(given) != len(signature.parameters):
            count = len(signature.parameters)
            self.undefined(node, node.name, f"`{node.name}` takes {count} parameters in braces")
        values = dict(zip(signature.parameters, map(as_expression, given), strict=True))

        def actual(type_: ir.Type) -> ir.Type:
            return self.instantiate(type_, values, node) if values else type_

        inputs = [
            self._argument(value, actual(formal.type), node)
            for value, formal in zip([*values.values(), *arguments], signature.inputs, strict=True)
        ]
        result = actual(signature.result)
        if function.span.source.name == _PRIMITIVES:
            if node.name == "Zeros" and isinstance(given[0], int) and given[0] >= 0:
                return ir.Const(result, 0)
            return self.op(result, node.name, node, *inputs[len(given) :])
        self.use(function)
        return ir.Call(result, function, inputs, self.span(node))

    def _argument(self, value: ir.Expr, formal: ir.Type, node: s.Call) -> ir.Expr:
        if isinstance(value.type, ir.Bits) and isinstance(formal, ir.Bits):
            have, want = value.type.width, formal.width
            if isinstance(have, int) and isinstance(want, int) and have != want:
                self.undefined(
                    node, node.name, f"`{node.name}` takes bits({want}), not bits({have})"
                )
        return self.fit(value, formal, node)

    def _overload(self, node: s.Call, arguments: list[ir.Expr], setter: bool) -> Function:
        named = False
        for layer in self.program.layers():
            candidates = layer.functions(node.name)
            named = named or bool(candidates)
            fitting = [f for f in candidates if f.is_setter == setter and f.takes(arguments)]
            if len(fitting) > 1:
                fitting = [f for f in fitting if f.span.source is self.source] or fitting
            if len(fitting) > 1:
                places = " and ".join(str(function.span) for function in fitting)
                self.refuse(node, f"`{node.name}` is declared at both {places}")
            if fitting:
                return fitting[0]
        if not named:
            self.undefined(node, node.name, f"there is no function `{node.name}`")
        kinds = ", ".join(describe(types.widened(argument.type)) for argument in arguments)
        wanted = f"setter `{node.name}`" if setter else f"`{node.name}`"
        self.undefined(node, node.name, f"no {wanted} takes ({kinds})")


def retype(value: ir.Expr, type_: ir.Type) -> ir.Expr:
    return value if value.type is type_ else ir.Retype(type_, value)


def _literal(value: int | bool | Fraction | str) -> ir.Expr:
    if isinstance(value, bool):
        return truth(value)
    if isinstance(value, int):
        return number(value)
    return ir.Const(ir.STRING if isinstance(value, str) else ir.REAL, value)


def _either(a: ir.Type, b: ir.Type) -> ir.Type:
    if isinstance(a, ir.Integer) and isinstance(b, ir.Integer):
        return ir.Integer(a.ranges + b.ranges) if a.ranges and b.ranges else ir.INTEGER
    if isinstance(a, ir.Tuple) and isinstance(b, ir.Tuple) and len(a.items) == len(b.items):
        return ir.Tuple(tuple(map(_either, a.items, b.items)))
    if isinstance(a, ir.Array) and isinstance(b, ir.Array) and a != b:
        return ir.Array(a.length, _either(a.element, b.element))
    return a
