"""Recursive-descent parsing of expressions, patterns and types."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable
from fractions import Fraction
from typing import NoReturn, TypeVar

from ptoverify.asl import syntax as s
from ptoverify.asl.errors import AslError
from ptoverify.asl.lexer import tokenize
from ptoverify.asl.limits import MAX_DIGITS, MAX_NESTING, MAX_OPERANDS
from ptoverify.asl.source import Source, Span

T = TypeVar("T")

# How tightly each operator binds. The prefix operators have a level of their own.
_UNARY = 7
_LEVELS = {
    operator: level
    for level, operators in {
        1: "|| && ==> <=> as",
        2: "== !=",
        3: "< <= > >=",
        4: "+ - OR XOR AND :: ++",
        5: "* / DIV DIVRM MOD << >>",
        6: "^",
        8: "IN",
        9: ". [ [[",
    }.items()
    for operator in operators.split()
}
# Operators that may follow one another without parentheses, since everyone reads them from left
# to right. ASLRef is stricter: it wants parentheses in `a + b - c` too.
_CHAINS = {
    **{operator: operator for operator in ("||", "&&", "<=>", "OR", "XOR", "AND", "::", "++")},
    **dict.fromkeys(("+", "-"), "+"),
    **dict.fromkeys(("*", "/", "DIV", "DIVRM", "MOD"), "*"),
}
_ESCAPES = {"n": "\n", "t": "\t"}
_DESCRIPTIONS = {"NAME": "a name", "EOF": "the end of the text"}


def _may_chain(first: str, second: str) -> bool:
    return first in _CHAINS and _CHAINS[first] == _CHAINS.get(second)


class ExpressionParser:
    def __init__(self, source: Source, start: int = 0, end: int | None = None) -> None:
        self.source = source
        self.kinds, self.texts, self.starts = tokenize(source, start, end)
        self.at = 0
        self.depths: Counter[str] = Counter()

    # Tokens

    def end(self) -> int:
        """Where the last token that was taken ends."""
        return self.starts[self.at - 1] + len(self.texts[self.at - 1])

    def accept(self, kind: str) -> bool:
        if self.kinds[self.at] == kind:
            self.at += 1
            return True
        return False

    def expect(self, kind: str) -> str:
        if self.kinds[self.at] != kind:
            self.unexpected(_DESCRIPTIONS.get(kind, f"`{kind}`"))
        self.at += 1
        return self.texts[self.at - 1]

    def unexpected(self, wanted: str) -> NoReturn:
        text = self.texts[self.at]
        found = f"`{text[:40]}`" if text else "nothing more"
        self.refuse(f"expected {wanted}, found {found}")

    def refuse(self, message: str) -> NoReturn:
        start = self.starts[self.at]
        raise AslError(Span(self.source, start, start + len(self.texts[self.at])), message)

    def descend(self, kind: str) -> None:
        """Each kind nests by itself, and the outermost one is inside none."""
        if self.depths[kind] > MAX_NESTING:
            self.refuse(f"{kind} are nested deeper than the limit of {MAX_NESTING}")
        self.depths[kind] += 1

    def name(self) -> str:
        return self.expect("NAME")

    def listed(self, item: Callable[[], T], close: str, trailing: bool = False) -> list[T]:
        """One or more items between commas, and the closing token."""
        items = [item()]
        while self.accept(",") and not (trailing and self.kinds[self.at] == close):
            items.append(item())
        self.expect(close)
        return items

    def parenthesised(self, item: Callable[[], T]) -> list[T]:
        self.expect("(")
        return [] if self.accept(")") else self.listed(item, ")")

    # Expressions

    def expression(self) -> s.Expr:
        return self._nested(1)

    def _nested(self, floor: int) -> s.Expr:
        self.descend("expressions")
        result = self._operators(floor)
        self.depths["expressions"] -= 1
        return result

    def _inside(self, start: int, floor: int = 1) -> s.Expr:
        """A part of the `if` or the prefix operator at `start`."""
        # With the parenthesis before it, it is one level to the reader.
        opening = bisect_left(self.starts, start) - 1
        if opening >= 0 and self.kinds[opening] == "(":
            return self._operators(floor)
        if floor == _UNARY and self.kinds[self.at] == "(":
            return self._operators(floor)
        return self._nested(floor)

    def _operators(self, floor: int) -> s.Expr:
        start = self.starts[self.at]
        left = self._operand(start)
        previous, count = "", 0
        while _LEVELS.get(op := self.kinds[self.at], 0) >= floor:
            level = _LEVELS[op]
            count += 1
            if count > MAX_OPERANDS:
                self.refuse(f"more operators in a row than the limit of {MAX_OPERANDS}")
            if level > _UNARY or op == "as":
                left, previous = self._suffix(start, left), ""
                continue
            if _LEVELS.get(previous) == level and not _may_chain(previous, op):
                self.refuse(f"`{previous}` and `{op}` have the same priority: add parentheses")
            self.at += 1
            previous = op
            if level == _LEVELS["=="] and self.kinds[self.at] == "MASK":
                mask = self._pattern()
                patterns = s.Patterns(mask.start, mask.end, [mask], op == "!=")
                left = s.Matches(start, mask.end, left, patterns)
            else:
                right = self._operators(level + 1)
                left = s.Binary(start, self.end(), op, left, right)
        return left

    def _operand(self, start: int) -> s.Expr:
        kind, text = self.kinds[self.at], self.texts[self.at]
        end = start + len(text)
        self.at += 1
        match kind:
            case "NAME":
                return self._named(start, text)
            case "INT" | "REAL":
                if len(text) > MAX_DIGITS:
                    message = f"this number is longer than the limit of {MAX_DIGITS} characters"
                    raise AslError(Span(self.source, start, end), message)
                digits = text.replace("_", "")
                if kind == "REAL":
                    return s.Literal(start, end, Fraction(digits))
                return s.Literal(start, end, int(digits, 16 if "x" in digits else 10))
            case "BITS":
                digits = text[1:-1].replace(" ", "")
                return s.BitsLiteral(start, end, int(digits or "0", 2), len(digits))
            case "TRUE" | "FALSE":
                return s.Literal(start, end, kind == "TRUE")
            case "STRING":
                value = re.sub(r"\\(.)", lambda m: _ESCAPES.get(m[1], m[1]), text[1:-1])
                return s.Literal(start, end, value)
            case "(":
                items = self.listed(self.expression, ")")
                return items[0] if len(items) == 1 else s.Tuple(start, self.end(), items)
            case "!" | "-" | "NOT":
                operand = self._inside(start, _UNARY)
                return s.Unary(start, self.end(), kind, operand)
            case "if":
                condition = self._inside(start)
                self.expect("then")
                then = self._inside(start)
                self.expect("else")
                otherwise = self._inside(start)
                return s.Conditional(start, self.end(), condition, then, otherwise)
            case "ARBITRARY":
                self.expect(":")
                type_ = self.type()
                return s.Arbitrary(start, self.end(), type_)
        self.at -= 1
        self.unexpected("an expression")

    def _named(self, start: int, name: str) -> s.Expr:
        parameters: list[s.Expr] = []
        if self.accept("{"):
            if self.kinds[self.at : self.at + 2] == ["-", "}"]:
                self.at += 2
                return s.Record(start, self.end(), name, [])
            if self.kinds[self.at : self.at + 2] == ["NAME", "="]:
                fields = self.listed(self._field_value, "}")
                return s.Record(start, self.end(), name, fields)
            parameters = self.listed(self.expression, "}")
        elif self.kinds[self.at] != "(":
            return s.Name(start, start + len(name), name)
        arguments = self.parenthesised(self.expression) if self.kinds[self.at] == "(" else []
        return s.Call(start, self.end(), name, parameters, arguments)

    def _field_value(self) -> tuple[str, s.Expr]:
        name = self.name()
        self.expect("=")
        return name, self.expression()

    def _suffix(self, start: int, base: s.Expr) -> s.Expr:
        if self.accept("as"):
            type_ = self._integer(self.end()) if self.kinds[self.at] == "{" else self.type()
            return s.Cast(start, self.end(), base, type_)
        if self.accept("IN"):
            patterns = self.pattern_set()
            return s.Matches(start, self.end(), base, patterns)
        return self.selector(start, base)

    def selector(self, start: int, base: s.Expr) -> s.Expr:
        """One of `[[index]]`, `[ranges]`, `.field` and `.[fields]`."""
        if self.accept("[["):
            index = self.expression()
            self.expect("]")
            self.expect("]")
            return s.Index(start, self.end(), base, index)
        if self.accept("["):
            ranges = self.listed(self._range, "]")
            return s.Slice(start, self.end(), base, ranges)
        self.expect(".")
        if self.accept("["):
            names = self.listed(self.name, "]")
            return s.Fields(start, self.end(), base, names)
        name = self.name()
        return s.Field(start, self.end(), base, name)

    def _range(self) -> s.Range:
        start = self.starts[self.at]
        first = second = self.expression()
        op = ""
        if self.kinds[self.at] in (":", "+:"):
            op = self.expect(self.kinds[self.at])
            second = self.expression()
        return s.Range(start, self.end(), op, first, second)

    # Patterns

    def pattern_set(self) -> s.Patterns:
        start = self.starts[self.at]
        negated = self.accept("!")
        self.expect("{")
        items = self.listed(self._pattern, "}")
        return s.Patterns(start, self.end(), items, negated)

    def case_patterns(self) -> s.Patterns:
        if self.kinds[self.at] == "{" or self.kinds[self.at : self.at + 2] == ["!", "{"]:
            return self.pattern_set()
        items = [self._pattern()]
        while self.accept(","):
            items.append(self._pattern())
        return s.Patterns(items[0].start, self.end(), items, False)

    def _pattern(self) -> s.Expr | s.Mask | s.Between:
        start, kind = self.starts[self.at], self.kinds[self.at]
        if kind == "MASK":
            text = self.expect(kind)[1:-1].replace(" ", "")
            text = re.sub(r"\((\d*)\)", lambda m: "x" * len(m[1]), text)
            care = int("0" + text.replace("0", "1").replace("x", "0"), 2)
            return s.Mask(start, self.end(), care, int("0" + text.replace("x", "0"), 2), len(text))
        if kind == "-" and self.kinds[self.at + 1] in (",", "}", "=>", "where"):
            self.at += 1
            return s.Between(start, self.end(), None, None)
        if self.accept("<=") or self.accept(">="):
            bound = self.expression()
            low, high = (None, bound) if kind == "<=" else (bound, None)
            return s.Between(start, self.end(), low, high)
        low, high = self._interval()
        return low if low is high else s.Between(start, self.end(), low, high)

    def _interval(self) -> tuple[s.Expr, s.Expr]:
        low = self.expression()
        return low, self.expression() if self.accept("..") else low

    # Types

    def type(self) -> s.Type:
        self.descend("types")
        result = self._type(self.starts[self.at])
        self.depths["types"] -= 1
        return result

    def _type(self, start: int) -> s.Type:
        kind = self.kinds[self.at]
        self.at += 1
        match kind:
            case "NAME":
                return s.NamedType(start, self.end(), self.texts[self.at - 1])
            case "integer":
                return self._integer(start)
            case "boolean" | "real" | "string":
                return s.SimpleType(start, self.end(), kind)
            case "bit":
                return s.BitsType(start, self.end(), s.Literal(start, self.end(), 1), [])
            case "bits":
                self.expect("(")
                width = self.expression()
                self.expect(")")
                fields = self._bit_fields()
                return s.BitsType(start, self.end(), width, fields)
            case "(":
                items = self.listed(self.type, ")")
                return items[0] if len(items) == 1 else s.TupleType(start, self.end(), items)
            case "array":
                self.expect("[[")
                length = self.expression()
                for token in ("]", "]", "of"):
                    self.expect(token)
                element = self.type()
                return s.ArrayType(start, self.end(), length, element)
        self.at -= 1
        self.unexpected("a type")

    def _integer(self, start: int) -> s.Type:
        ranges = None
        if self.accept("{"):
            ranges = [] if self.accept("}") else self.listed(self._interval, "}")
        return s.IntegerType(start, self.end(), ranges)

    def _bit_fields(self) -> list[s.BitField]:
        if not self.accept("{") or self.accept("}"):
            return []
        self.descend("types")
        fields = self.listed(self._bit_field, "}", trailing=True)
        self.depths["types"] -= 1
        return fields

    def _bit_field(self) -> s.BitField:
        start = self.starts[self.at]
        self.expect("[")
        ranges = self.listed(self._range, "]")
        name = self.name()
        type_ = self.type() if self.accept(":") else None
        fields = [] if type_ else self._bit_fields()
        return s.BitField(start, self.end(), name, ranges, fields, type_)

    def typed_name(self) -> tuple[str, s.Type]:
        name = self.name()
        self.expect(":")
        return name, self.type()
