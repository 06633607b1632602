"""The syntax tree, as written. Every node keeps the offsets of its text."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction


@dataclass(slots=True)
class Node:
    start: int
    end: int


class Expr(Node):
    __slots__ = ()


class Type(Node):
    __slots__ = ()


class Stmt(Node):
    __slots__ = ()


# Expressions


@dataclass(slots=True)
class Literal(Expr):
    value: int | bool | Fraction | str


@dataclass(slots=True)
class BitsLiteral(Expr):
    value: int
    width: int


@dataclass(slots=True)
class Name(Expr):
    name: str


@dataclass(slots=True)
class Discard(Expr):
    """`-` on the left of an assignment."""


@dataclass(slots=True)
class Unary(Expr):
    op: str
    operand: Expr


@dataclass(slots=True)
class Binary(Expr):
    op: str
    left: Expr
    right: Expr


@dataclass(slots=True)
class Conditional(Expr):
    condition: Expr
    then: Expr
    otherwise: Expr


@dataclass(slots=True)
class Call(Expr):
    name: str
    parameters: list[Expr]
    arguments: list[Expr]


@dataclass(slots=True)
class Range(Node):
    """`first`, `first:second` or `first+:second` in a slice; `op` is "", ":" or "+:"."""

    op: str
    first: Expr
    second: Expr


@dataclass(slots=True)
class Slice(Expr):
    base: Expr
    ranges: list[Range]


@dataclass(slots=True)
class Index(Expr):
    base: Expr
    index: Expr


@dataclass(slots=True)
class Field(Expr):
    base: Expr
    name: str


@dataclass(slots=True)
class Fields(Expr):
    """`base.[a, b]`: the fields, concatenated."""

    base: Expr
    names: list[str]


@dataclass(slots=True)
class Cast(Expr):
    value: Expr
    type: Type


@dataclass(slots=True)
class Mask(Node):
    """A pattern that fixes the bits set in `care` to those of `value`."""

    care: int
    value: int
    width: int


@dataclass(slots=True)
class Between(Node):
    """A pattern `low..high`, `>= low`, `<= high` or `-`."""

    low: Expr | None
    high: Expr | None


@dataclass(slots=True)
class Patterns(Node):
    items: list[Expr | Mask | Between]
    negated: bool


@dataclass(slots=True)
class Matches(Expr):
    value: Expr
    patterns: Patterns


@dataclass(slots=True)
class Arbitrary(Expr):
    type: Type


@dataclass(slots=True)
class Record(Expr):
    type_name: str
    fields: list[tuple[str, Expr]]


@dataclass(slots=True)
class Tuple(Expr):
    items: list[Expr]


# Types


@dataclass(slots=True)
class SimpleType(Type):
    """`boolean`, `real` or `string`."""

    keyword: str


@dataclass(slots=True)
class IntegerType(Type):
    """`ranges` is None when unconstrained, and empty for `integer{}`."""

    ranges: list[tuple[Expr, Expr]] | None


@dataclass(slots=True)
class BitField(Node):
    name: str
    ranges: list[Range]
    fields: list[BitField]
    type: Type | None


@dataclass(slots=True)
class BitsType(Type):
    width: Expr
    fields: list[BitField]


@dataclass(slots=True)
class TupleType(Type):
    items: list[Type]


@dataclass(slots=True)
class ArrayType(Type):
    length: Expr
    element: Type


@dataclass(slots=True)
class NamedType(Type):
    name: str


@dataclass(slots=True)
class EnumerationType(Type):
    labels: list[str]


@dataclass(slots=True)
class RecordType(Type):
    """`keyword` is `record`, `exception` or `collection`."""

    keyword: str
    fields: list[tuple[str, Type]]


# Statements


@dataclass(slots=True)
class Pass(Stmt):
    """`pass`, or a pragma, which has no meaning."""


@dataclass(slots=True)
class Declare(Stmt):
    """With `unpack`, the names take a tuple's items; None discards one."""

    mutable: bool
    names: list[str | None]
    unpack: bool
    type: Type | None
    value: Expr | None


@dataclass(slots=True)
class Assign(Stmt):
    target: Expr
    value: Expr


@dataclass(slots=True)
class Invoke(Stmt):
    call: Call


@dataclass(slots=True)
class Return(Stmt):
    value: Expr | None


@dataclass(slots=True)
class Assert(Stmt):
    condition: Expr


@dataclass(slots=True)
class Unreachable(Stmt):
    pass


@dataclass(slots=True)
class If(Stmt):
    branches: list[tuple[Expr, list[Stmt]]]
    otherwise: list[Stmt]


@dataclass(slots=True)
class When(Node):
    patterns: Patterns
    where: Expr | None
    body: list[Stmt]


@dataclass(slots=True)
class Case(Stmt):
    value: Expr
    alternatives: list[When]
    otherwise: list[Stmt] | None


@dataclass(slots=True)
class For(Stmt):
    name: str
    first: Expr
    last: Expr
    down: bool
    limit: Expr | None
    body: list[Stmt]


@dataclass(slots=True)
class While(Stmt):
    """With `repeat`, the body runs first and `condition` ends the loop."""

    repeat: bool
    condition: Expr
    limit: Expr | None
    body: list[Stmt]


@dataclass(slots=True)
class Throw(Stmt):
    value: Expr


@dataclass(slots=True)
class Catcher(Node):
    name: str | None
    type: Type
    body: list[Stmt]


@dataclass(slots=True)
class Try(Stmt):
    body: list[Stmt]
    catchers: list[Catcher]
    otherwise: list[Stmt] | None


@dataclass(slots=True)
class Print(Stmt):
    arguments: list[Expr]
    newline: bool


# Declarations


@dataclass(slots=True)
class Signature(Node):
    """`role` is `func`, `getter` or `setter`; a setter's first argument is the new value."""

    name: str
    role: str
    qualifiers: frozenset[str]
    parameters: list[tuple[str, Type | None]]
    arguments: list[tuple[str, Type]]
    result: Type | None
    recursion_limit: Expr | None


@dataclass(slots=True)
class TypeDeclaration(Node):
    name: str
    type: Type


@dataclass(slots=True)
class GlobalDeclaration(Node):
    """`keyword` is `var`, `let`, `constant` or `config`."""

    name: str
    keyword: str
    type: Type | None
    value: Expr | None
