"""The meaning of each operator as a term, and the conditions under which it fails."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction

from ptoverify.asl import ir, types
from ptoverify.asl.limits import MAX_INTEGER_BITS, MAX_REAL_BITS, MAX_WIDTH
from ptoverify.encode import values
from ptoverify.encode.events import Cause, Hidden, Role
from ptoverify.encode.state import State
from ptoverify.encode.values import Array, UnsupportedError, Value
from ptoverify.smt import arithmetic, bitvectors, terms
from ptoverify.smt.arithmetic import ONE, ZERO, at_most, equal, integer, less, plus
from ptoverify.smt.terms import FALSE, REAL, Term, and_, const, not_, truth

# Exponents and logarithms that are not known are tabulated this far from zero.
_POWERS = 256

_TOTAL: dict[str, Callable[..., Term]] = {
    "not": not_,
    "add": arithmetic.add,
    "sub": arithmetic.subtract,
    "mul": arithmetic.multiply,
    "lt": less,
    "le": at_most,
    "gt": lambda a, b: less(b, a),
    "ge": lambda a, b: at_most(b, a),
    "Real": arithmetic.to_real,
    "RoundDown": arithmetic.round_down,
    "UInt": bitvectors.unsigned,
    "SInt": bitvectors.signed,
    "concat": bitvectors.concat,
    "bits_not": bitvectors.invert,
    "bits_and": lambda a, b: bitvectors.bitwise("bvand", a, b),
    "bits_or": lambda a, b: bitvectors.bitwise("bvor", a, b),
    "bits_xor": lambda a, b: bitvectors.bitwise("bvxor", a, b),
    "bits_add": lambda a, b: bitvectors.modular("bvadd", a, b),
    "bits_sub": lambda a, b: bitvectors.modular("bvsub", a, b),
}
_SHIFTS = {"LSL": "bvshl", "LSR": "bvlshr", "ASR": "bvashr"}


def string(text: str) -> Term:
    """A string is the integer that spells it."""
    return integer(int.from_bytes(b"\1" + text.encode(errors="surrogatepass")))


def spelled(code: int) -> str:
    return code.to_bytes((code.bit_length() + 7) // 8)[1:].decode(errors="surrogatepass")


class Operators:
    def __init__(self, state: State) -> None:
        self.state = state

    def apply(self, node: ir.Op, operands: list[Value]) -> Value:
        name = node.name
        if name in ("eq", "ne"):
            differs = self.differ(operands[0], operands[1], node.operands[0].type, node)
            return differs if name == "ne" else not_(differs)
        if name == "slice":
            return self._slice(node, *operands)
        if name == "splice":
            return self._splice(node, *operands)
        if any(isinstance(operand, Array) for operand in operands):
            return self._wide(name, operands)
        if name in _TOTAL:
            result = _TOTAL[name](*operands)
            if name == "mul" and result.op == "const":
                size = sum(part.bit_length() for part in result.data.as_integer_ratio())
                self._refuse_huge(size, MAX_REAL_BITS if result.sort == REAL else MAX_INTEGER_BITS)
            return result
        if name in ("div", "divrm", "mod", "real_div"):
            return self._division(node, *operands)
        if name in ("pow", "real_pow", "shl", "shr"):
            return self._power(node, *operands)
        if name in ("FloorLog2", "ILog2"):
            return self._logarithm(node, *operands)
        if name in ("show", "join"):
            return self._text(node, operands)
        return self._resized(node, operands)

    def differ(self, a: Value, b: Value, type_: ir.Type, node: ir.Op | ir.Unchanged) -> Term:
        def witness() -> Term:
            self.state.hidden.append(Hidden(node.span, self.state.frame.function))
            index: Term = self.state.unknown(ir.INTEGER)
            return index

        if isinstance(a, Array) or isinstance(b, Array):
            type_ = self.state.sized(type_, node.span)
        return values.differ(a, b, type_, witness)

    def width(self, node: ir.Op) -> int:
        width = self.state.size(types.width(node.type), node.span)
        self.state.require(truth(width >= 0), "slice", node.span)
        if width > MAX_WIDTH:
            raise UnsupportedError(f"a bit-vector wider than the limit of {MAX_WIDTH}")
        return width

    @staticmethod
    def _refuse_huge(bits: int, most: int = MAX_INTEGER_BITS) -> None:
        if bits > most:
            raise UnsupportedError(f"a value larger than the limit of {most} bits")

    def _wide(self, name: str, operands: list[Value]) -> Array:
        if name not in ("bits_not", "bits_and", "bits_or", "bits_xor"):
            raise UnsupportedError(f"this operation on more than {values.WIDE} bits")
        arrays = [values.as_array(operand) for operand in operands]
        return values.Computed(lambda index: _TOTAL[name](*(array.at(index) for array in arrays)))

    # Numbers

    def _division(self, node: ir.Op, a: Term, b: Term) -> Term:
        if node.name == "real_div":
            self.state.require(not_(equal(b, const(REAL, 0))), "division", node.span)
            return arithmetic.real_divide(a, b)
        self.state.require(at_most(ONE, b), "division", node.span)
        if node.name == "div":
            self.state.require(equal(arithmetic.modulo(a, b), ZERO), "division", node.span)
        return arithmetic.modulo(a, b) if node.name == "mod" else arithmetic.divide(a, b)

    def _tabulate(
        self, node: ir.Op, amount: Term, case: Callable[[int], Term], least: int = 0
    ) -> Term:
        """`case(amount)` for the last operand, cutting the runs where that is very large."""
        if amount.op == "const":
            return case(amount.data)
        low, high = types.hull(node.operands[-1].type)
        low, high = int(max(low, amount.low, least)), int(min(high, amount.high, _POWERS))
        inside = arithmetic.between(integer(low), amount, integer(high)) if low <= high else FALSE
        self.state.require(
            inside, f"an unknown exponent past {_POWERS}", node.span, Role.CUT, Cause.UNSUPPORTED
        )
        options = [n for n in range(low, high + 1) if not amount.values or n in amount.values]
        return arithmetic.by_cases(amount, options or [low], case)

    def _power(self, node: ir.Op, a: Term, b: Term) -> Term:
        name = node.name
        allowed = at_most(ZERO, b)
        if name == "real_pow":
            allowed = terms.or_(allowed, not_(equal(a, const(REAL, 0))))
        self.state.require(allowed, "shift" if name in ("shl", "shr") else "exponent", node.span)

        def case(n: int) -> Term:
            if name in ("shl", "shr"):
                self._refuse_huge(n)
                if name == "shl":
                    return arithmetic.scale(1 << n, a)
                return arithmetic.divide(a, integer(1 << n))
            if a.op == "const":
                largest = max(map(abs, a.data.as_integer_ratio()))
                self._refuse_huge((largest.bit_length() - 1) * abs(n))
                return const(a.sort, a.data**n if a.data or n >= 0 else 0)
            if abs(n) > _POWERS:
                raise UnsupportedError(f"an unknown raised to more than {_POWERS}")
            product = const(a.sort, 1)
            for _ in range(abs(n)):
                product = arithmetic.multiply(product, a)
            return product if n >= 0 else arithmetic.real_divide(const(REAL, 1), product)

        return self._tabulate(node, b, case, -_POWERS if name == "real_pow" else 0)

    def _logarithm(self, node: ir.Op, a: Term) -> Term:
        zero = const(a.sort, 0)
        if a.sort == REAL:
            a = arithmetic.pick(less(a, zero), arithmetic.subtract(zero, a), a)
        self.state.require(less(zero, a), "assert", node.span)
        if a.op == "const":
            top, bottom = a.data.as_integer_ratio()
            near = top.bit_length() - bottom.bit_length()
            return integer(near - 1 if a.data < Fraction(2) ** near else near)

        def reaches(n: int) -> Term:
            return at_most(const(a.sort, Fraction(2) ** n if a.sort == REAL else 1 << n), a)

        least = -_POWERS if a.sort == REAL else 0
        inside = and_(reaches(least), not_(reaches(_POWERS + 1)))
        self.state.require(
            inside, f"an unknown logarithm past {_POWERS}", node.span, Role.CUT, Cause.UNSUPPORTED
        )
        result = integer(least)
        for n in range(least + 1, _POWERS + 1):
            result = terms.choose(reaches(n), integer(n), result)
        return result

    def _text(self, node: ir.Op, operands: list[Term]) -> Term:
        if isinstance(labelled := node.operands[0].type, ir.Enumeration):
            names = labelled.labels
            return arithmetic.by_cases(
                operands[0], list(range(len(names))), lambda n: string(names[n])
            )
        if node.name == "join" and operands[0] is string(""):
            return operands[1]
        first, *others = (
            self.state.split(v, e.type, node.span)
            for v, e in zip(operands, node.operands, strict=True)
        )
        match node.operands[0].type:
            case ir.STRING:
                self._refuse_huge(sum(part.data.bit_length() for part in (first, *others)))
                return string("".join(spelled(part.data) for part in (first, *others)))
            case ir.Bits():
                digits = f"{first.data:x}".zfill((first.sort + 3) // 4) if first.sort else ""
                return string(f"0x{digits}")
        return string(str(first.data).upper())

    # Bit-vectors

    def _inside(self, node: ir.Op, low: Term, length: int) -> None:
        condition = at_most(ZERO, low)
        if isinstance(whole := node.operands[0].type, ir.Bits):
            room = self.state.size(whole.width, node.span) - max(length, 1)
            condition = and_(condition, at_most(low, integer(room))) if room >= 0 else FALSE
        self.state.require(condition, "slice", node.span)

    def _slice(self, node: ir.Op, value: Value, low: Term) -> Term:
        length = self.width(node)
        self._inside(node, low, length)
        if isinstance(value, Array) or value.sort != terms.INT:
            wide = isinstance(value, Term) and value.sort > values.WIDE and low.op != "const"
            return values.window(values.as_array(value) if wide else value, low, length)

        def case(n: int) -> Term:
            self._refuse_huge(n)
            return bitvectors.extract(bitvectors.from_integer(value, n + length), n, length)

        return self._tabulate(node, low, case)

    def _splice(self, node: ir.Op, value: Value, low: Term, new: Value) -> Value:
        if isinstance(new, Array):
            raise UnsupportedError(f"this operation on more than {values.WIDE} bits")
        self._inside(node, low, new.sort)
        fixed = isinstance(value, Term) and value.op == low.op == new.op == "const"
        if isinstance(value, Array) or (value.sort > values.WIDE and not fixed):
            array = values.as_array(value)
            for bit in range(new.sort):
                array = array.updated(plus(low, bit), bitvectors.extract(new, bit, 1))
            return array
        return values.spliced(value, low, new)

    def _resized(self, node: ir.Op, operands: list[Term]) -> Term:
        if node.name == "Zeros":
            return const(self.width(node), 0)
        value = operands[0]
        if node.name in _SHIFTS:
            amount, full = operands[1], integer(value.sort)
            self.state.require(at_most(ZERO, amount), "shift", node.span)
            self.state.require(truth(value.sort > 0 or node.name != "ASR"), "slice", node.span)
            capped = terms.choose(at_most(amount, full), amount, full)
            count = bitvectors.from_integer(capped, value.sort)
            return bitvectors.shift(_SHIFTS[node.name], value, count)
        signed = node.name == "SignExtend"
        fits = self.state.size(types.width(node.type), node.span) >= value.sort
        lacks_sign = signed and value.sort == 0
        self.state.require(truth(fits and not lacks_sign), "assert", node.span)
        return bitvectors.resize(value, self.width(node), signed)
