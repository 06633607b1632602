"""Operators, slices and patterns, chosen by the types of their operands."""

from __future__ import annotations

from ptoverify.asl import ir, sizes, traversal, types
from ptoverify.asl import syntax as s
from ptoverify.asl.resolve_types import TypeResolver
from ptoverify.asl.types import as_expression, between, describe, hull, number, truth

_RING = {"+": "add", "-": "sub", "*": "mul"}
_PARTIAL = {"DIV": "div", "DIVRM": "divrm", "MOD": "mod", "^": "pow", "<<": "shl", ">>": "shr"}
_ORDER = {"<": "lt", "<=": "le", ">": "gt", ">=": "ge"}
_EQUALITY = {"==": "eq", "!=": "ne"}
_BITWISE = {"AND": "bits_and", "OR": "bits_or", "XOR": "bits_xor", "+": "bits_add", "-": "bits_sub"}


class OperatorResolver(TypeResolver):
    def op(self, type_: ir.Type, name: str, node: s.Node, *operands: ir.Expr) -> ir.Expr:
        return ir.Op(type_, name, list(operands), self.span(node))

    def negation(self, value: ir.Expr, node: s.Node) -> ir.Expr:
        return self.op(ir.BOOLEAN, "not", node, value)

    def unary(self, node: s.Unary) -> ir.Expr:
        value = self.expression(node.operand)
        match node.op, value.type:
            case "!", ir.BOOLEAN:
                return self.negation(value, node)
            case "-", ir.Integer():
                return sizes.arithmetic("sub", number(0), value, self.span(node))
            case "-", ir.REAL:
                return self.op(ir.REAL, "sub", node, self.base_value(ir.REAL, node), value)
            case "NOT", ir.Bits():
                return self.op(value.type, "bits_not", node, value)
        self.refuse(node, f"`{node.op}` does not apply to {describe(value.type)}")

    def binary(self, node: s.Binary) -> ir.Expr:
        if node.op in ("&&", "||", "==>"):
            left, right = self.boolean(node.left), self.boolean(node.right)
            if node.op == "==>":
                left = self.negation(left, node)
            return logic("and" if node.op == "&&" else "or", [left, right])
        return self.apply(node.op, self.expression(node.left), self.expression(node.right), node)

    def apply(self, op: str, left: ir.Expr, right: ir.Expr, node: s.Node) -> ir.Expr:
        a, b = left.type, right.type
        if op in _EQUALITY and types.is_scalar(a) and types.same_kind(a, b):
            right = self.fit(right, a, node) if isinstance(a, ir.Bits) else right
            return self.op(ir.BOOLEAN, _EQUALITY[op], node, left, right)
        if op == "++" and types.is_scalar(a) and types.is_scalar(b):
            return self.op(ir.STRING, "join", node, self.show(left, node), self.show(right, node))
        match a, b:
            case (ir.Integer(), ir.Integer()) | (ir.REAL, ir.REAL) if op in _ORDER:
                return self.op(ir.BOOLEAN, _ORDER[op], node, left, right)
            case ir.Integer(), ir.Integer() if op in _RING:
                return sizes.arithmetic(_RING[op], left, right, self.span(node))
            case ir.Integer(), ir.Integer() if op in _PARTIAL:
                return self._partial(_PARTIAL[op], left, right, node)
            case ir.REAL, ir.REAL if op in _RING or op == "/":
                return self.op(ir.REAL, _RING.get(op, "real_div"), node, left, right)
            case ir.REAL, ir.Integer() if op == "^":
                return self.op(ir.REAL, "real_pow", node, left, right)
            case (ir.REAL, ir.Integer()) | (ir.Integer(), ir.REAL) if op == "*":
                reals = (
                    v if v.type is ir.REAL else self.op(ir.REAL, "Real", node, v)
                    for v in (left, right)
                )
                return self.op(ir.REAL, "mul", node, *reals)
            case ir.BOOLEAN, ir.BOOLEAN if op == "<=>":
                return self.op(ir.BOOLEAN, "eq", node, left, right)
            case ir.Bits(), ir.Bits() if op == "::":
                return self.concatenate([left, right], node)
            case ir.Bits(), ir.Bits() if op in _BITWISE:
                return self.op(a, _BITWISE[op], node, left, self.fit(right, a, node))
            case ir.Bits(width), ir.Integer() if op in ("+", "-"):
                return self.op(a, _BITWISE[op], node, left, self.slice(right, 0, width, node))
        self.refuse(node, f"`{op}` does not apply to {describe(a)} and {describe(b)}")

    def _partial(self, name: str, left: ir.Expr, right: ir.Expr, node: s.Node) -> ir.Expr:
        (a, b), (c, d) = hull(left.type), hull(right.type)
        type_ = ir.INTEGER
        if name in ("pow", "shl") and self.inferring_state and (a != b or c != d):
            self.refuse(node, "the variable's type cannot be inferred from this: write it out")
        if name == "mod" and d >= 1:
            type_ = between(0, d - 1)
        elif isinstance(a, int) and isinstance(b, int):
            if name in ("div", "divrm") and isinstance(c, int) and c == d and c > 0:
                type_ = between(a // c, b // c)
            elif name in ("div", "divrm", "shr"):
                type_ = between(min(a, 0), max(b, 0))
            elif name in ("pow", "shl") and 1 <= a <= b < 1 << 256 and 0 <= d <= 256:
                assert isinstance(d, int)
                least = max(c, 0) if isinstance(c, int) and c <= d else 0
                bounds = (a**least, b**d) if name == "pow" else (a << least, b << d)
                type_ = between(*bounds)
                if isinstance(left, ir.Const) and isinstance(right, ir.Const):
                    return number(bounds[0])
        return self.op(type_, name, node, left, right)

    def show(self, value: ir.Expr, node: s.Node) -> ir.Expr:
        return value if value.type is ir.STRING else self.op(ir.STRING, "show", node, value)

    # Bit-vectors

    def concatenate(self, parts: list[ir.Expr], node: s.Node) -> ir.Expr:
        whole = parts[0]
        for part in parts[1:]:
            widths = (self.kind(value.type, ir.Bits, node).width for value in (whole, part))
            width = sizes.combine(self.span(node), *((1, width) for width in widths))
            whole = self.op(self.bits(width, node), "concat", node, whole, part)
        return whole

    def slice(self, base: ir.Expr, low: ir.Size, length: ir.Size, node: s.Node) -> ir.Expr:
        if not isinstance(base.type, ir.Integer):
            self.kind(base.type, ir.Bits, node)
        type_ = self.bits(length, node)
        if isinstance(base, ir.Const) and isinstance(base.type, ir.Integer):
            if low == 0 and isinstance(length, int) and length >= 0:
                return ir.Const(type_, int(base.value) % (1 << length))
        return self.op(type_, "slice", node, base, as_expression(low))

    def slices(self, base: ir.Expr, bounds: list[tuple[ir.Size, ir.Size]], node: s.Node) -> ir.Expr:
        if len(bounds) == 1:
            return self.slice(base, *bounds[0], node)
        held = ir.Local(base.type, "")
        whole = self.concatenate([self.slice(held, *bound, node) for bound in bounds], node)
        return ir.Let(whole.type, held, base, whole)

    def bit_field(self, type_: ir.Bits, name: str, node: s.Node) -> ir.BitField:
        for field in type_.fields:
            if field.name == name:
                return field
        self.undefined(node, name, f"{describe(type_)} has no field `{name}`")

    # Patterns

    def matches(self, value: ir.Expr, node: s.Patterns) -> ir.Expr:
        """`value` is evaluated once for each pattern."""
        test = _strictly("or", [self._pattern(value, item) for item in node.items])
        return self.negation(test, node) if node.negated else test

    def _pattern(self, value: ir.Expr, node: s.Expr | s.Mask | s.Between) -> ir.Expr:
        if isinstance(node, s.Mask):
            type_ = ir.Bits(node.width)
            masked = self.apply("AND", value, ir.Const(type_, node.care), node)
            return self.apply("==", masked, ir.Const(type_, node.value), node)
        if isinstance(node, s.Between):
            bounds = ((">=", node.low), ("<=", node.high))
            tests = [self.apply(op, value, self.expression(e), node) for op, e in bounds if e]
            return _strictly("and", tests) if tests else truth(True)
        return self.apply("==", value, self.expression(node), node)


def logic(name: str, operands: list[ir.Expr]) -> ir.Expr:
    flat: list[ir.Expr] = []
    for operand in operands:
        if isinstance(operand, ir.Logic) and operand.name == name:
            flat += operand.operands
        else:
            flat.append(operand)
    return flat[0] if len(flat) == 1 else ir.Logic(ir.BOOLEAN, name, flat)


def _strictly(name: str, operands: list[ir.Expr]) -> ir.Expr:
    """`and` or `or` with every operand evaluated, as ASLRef evaluates every pattern."""
    if not any(map(traversal.may_fail, operands[1:])):
        return logic(name, operands)
    held = [ir.Local(ir.BOOLEAN, "") for _ in operands]
    whole = logic(name, list(held))
    for variable, operand in reversed(list(zip(held, operands, strict=True))):
        whole = ir.Let(ir.BOOLEAN, variable, operand, whole)
    return whole
