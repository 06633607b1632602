"""What compiled code calls: the partial operators, and the ways that a run can stop."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from typing import Any, NoReturn, TypeVar

from ptoverify.asl import ir, types
from ptoverify.asl.errors import LimitError
from ptoverify.asl.limits import (
    MAX_ARRAY_LENGTH,
    MAX_INTEGER_BITS,
    MAX_REAL_BITS,
    MAX_STRING_LENGTH,
    MAX_WIDTH,
)
from ptoverify.execute import notation
from ptoverify.execute.values import Array, Value, with_item

F = TypeVar("F", bound=Callable[..., Any])


class Stop(Exception):  # noqa: N818
    """A dynamic error, or with kind `assume` a false assumption. The traceback says where."""

    def __init__(self, kind: str, message: str, values: dict[str, str] | None = None) -> None:
        self.kind = kind
        self.message = message
        self.values = values or {}


class Thrown(Stop):
    def __init__(self, type_: ir.Record, value: Value) -> None:
        super().__init__("exception", f"uncaught exception {type_.name}")
        self.type = type_
        self.value = value


_MESSAGES = {
    "assert": "the assertion is false",
    "assume": "the assumption is false",
    "unreachable": "`unreachable` was reached",
    "case": "no alternative matches",
    "slice": "the slices overlap",
    "loop-limit": "the loop ran past its limit",
    "recursion-limit": "the recursion ran past its limit",
}

HELPERS: dict[str, object] = {"Thrown": Thrown, "Fraction": Fraction, "with_item": with_item}


def _helper(function: F) -> F:
    HELPERS[function.__name__] = function
    return function


@_helper
def fail(kind: str, message: str = "") -> NoReturn:
    raise Stop(kind, message or _MESSAGES[kind])


_Notes = list[tuple[tuple[str, ir.Type], Value]]


@_helper
def note(notes: _Notes, part: tuple[str, ir.Type], value: Value) -> Value:
    notes.append((part, value))
    return value


@_helper
def fail_assertion(notes: _Notes) -> NoReturn:
    values = {text: notation.brief(value, type_) for (text, type_), value in notes}
    raise Stop("assert", _MESSAGES["assert"], values)


def _short(value: int) -> str:
    return str(value) if value.bit_length() <= 256 else f"a number of {value.bit_length()} bits"


def _limit(what: str, size: int, most: int) -> None:
    if size > most:
        raise LimitError(f"{what} is past the limit of {most}")


@_helper
def outside(kind: str, value: int, *ranges: tuple[int, int]) -> NoReturn:
    raise Stop(kind, f"{_short(value)} is not in {types.describe(ir.Integer(ranges))}")


@_helper
def within(kind: str, value: int, *ranges: tuple[int, int]) -> int:
    if not any(low <= value <= high for low, high in ranges):
        outside(kind, value, *ranges)
    return value


@_helper
def sized(value: Value, have: int, want: int, kind: str) -> Value:
    if have != want:
        raise Stop(kind, f"the size is {have} where {want} is needed")
    return value


@_helper
def mask(width: int) -> int:
    if width < 0:
        raise Stop("slice", f"a width of {width}")
    _limit("a bit-vector's width", width, MAX_WIDTH)
    return (1 << width) - 1


@_helper
def filled(value: Value, length: int) -> Array:
    if length < 0:
        raise Stop("index", f"an array of length {length}")
    _limit("an array's length", length, MAX_ARRAY_LENGTH)
    return Array.filled(length, value)


def _bad_index(array: Array, index: int) -> Stop:
    return Stop("index", f"index {_short(index)} is outside an array of {array.length}")


@_helper
def element(array: Array, index: int) -> Value:
    try:
        return array[index]
    except IndexError:
        raise _bad_index(array, index) from None


@_helper
def with_element(array: Array, index: int, value: Value) -> Array:
    if not 0 <= index < array.length:
        raise _bad_index(array, index)
    return array.updated(index, value)


@_helper
def mul(a: int, b: int) -> int:
    _limit("an integer's size in bits", a.bit_length() + b.bit_length(), MAX_INTEGER_BITS)
    return a * b


@_helper
def join(a: str, b: str) -> str:
    _limit("a string's length", len(a) + len(b), MAX_STRING_LENGTH)
    return a + b


@_helper
def concat(high: int, low: int, low_width: int, width: int) -> int:
    _limit("a bit-vector's width", width, MAX_WIDTH)
    return high << low_width | low


@_helper
def real(value: Fraction) -> Fraction:
    size = value.numerator.bit_length() + value.denominator.bit_length()
    _limit("a real's size in bits", size, MAX_REAL_BITS)
    return value


@_helper
def divrm(a: int, b: int) -> int:
    if b <= 0:
        raise Stop("division", f"the divisor {_short(b)} is not positive")
    return a // b


@_helper
def mod(a: int, b: int) -> int:
    return a - divrm(a, b) * b


@_helper
def div(a: int, b: int) -> int:
    if mod(a, b):
        raise Stop("division", f"{_short(a)} is not a multiple of {_short(b)}")
    return a // b


@_helper
def real_div(a: Fraction, b: Fraction) -> Fraction:
    if not b:
        raise Stop("division", "division by zero")
    return real(a / b)


@_helper
def power(a: int, b: int) -> int:
    if b < 0:
        raise Stop("exponent", f"the exponent {_short(b)} is negative")
    _limit("an integer's size in bits", (abs(a).bit_length() - 1) * b, MAX_INTEGER_BITS)
    return int(a**b)


@_helper
def real_pow(a: Fraction, b: int) -> Fraction:
    if not a and b < 0:
        raise Stop("exponent", "zero has no negative power")
    size = max(abs(a.numerator), a.denominator).bit_length() - 1
    _limit("a real's size in bits", size * abs(b), MAX_REAL_BITS)
    return real(a**b)


def _amount(amount: int) -> int:
    if amount < 0:
        raise Stop("shift", f"the shift {_short(amount)} is negative")
    return amount


@_helper
def shl(a: int, b: int) -> int:
    amount = _amount(b)
    if not a:
        return 0
    _limit("an integer's size in bits", a.bit_length() + amount, MAX_INTEGER_BITS)
    return a << amount


@_helper
def shr(a: int, b: int) -> int:
    return a >> min(_amount(b), a.bit_length())


def _check_slice(low: int, length: int, width: int | None) -> None:
    # Like ASLRef, this wants even an empty slice to start inside the vector.
    if low < 0 or length < 0 or (width is not None and low + max(length, 1) > width):
        whole = "an integer" if width is None else f"bits({width})"
        raise Stop("slice", f"[{_short(low)} +: {_short(length)}] is not a slice of {whole}")


@_helper
def take(value: int, low: int, length: int, width: int | None) -> int:
    _check_slice(low, length, width)
    return shr(value, low) & mask(length)


@_helper
def splice(value: int, low: int, new: int, length: int, width: int) -> int:
    _check_slice(low, length, width)
    change = ((value >> low) & ((1 << length) - 1)) ^ new
    return value ^ (change << low) if change else value


@_helper
def signed(value: int, width: int) -> int:
    return value - (1 << width) if width and value >> (width - 1) else value


@_helper
def extend(value: int, have: int, want: int, sign: bool) -> int:
    if want < have or (sign and not have):
        raise Stop("assert", f"bits({have}) cannot be extended to bits({want})")
    return (signed(value, have) if sign else value) & mask(want)


@_helper
def shift_bits(value: int, amount: int, width: int, name: str) -> int:
    _amount(amount)
    if name == "ASR" and not width:
        raise Stop("slice", "bits(0) has no sign bit")
    if name == "LSL":
        return (value << min(amount, width)) & ((1 << width) - 1)
    return shr(signed(value, width) if name == "ASR" else value, amount) & ((1 << width) - 1)


@_helper
def floor_log2(value: int) -> int:
    if value <= 0:
        raise Stop("assert", f"{_short(value)} has no logarithm")
    return value.bit_length() - 1


@_helper
def real_log2(value: Fraction) -> int:
    top, bottom = abs(value.numerator), value.denominator
    guess = floor_log2(top) - floor_log2(bottom)
    return guess if top << max(-guess, 0) >= bottom << max(guess, 0) else guess - 1


@_helper
def show(value: Value, type_: ir.Type, width: int) -> str:
    """A scalar as `print` writes it."""
    if isinstance(type_, ir.Bits):
        return f"0x{value:0{(width + 3) // 4}x}" if width else "0x"
    return str(value) if type_ is ir.STRING else notation.write(value, type_)
