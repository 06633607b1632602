"""The resolved program: a small typed language that both back ends read.

Names, overloads, patterns, bit-fields, accessors and `case` are gone, and every check of a declared
constraint is an explicit `Narrow`. The partial operators keep their own conditions, which each back
end states for itself.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from fractions import Fraction
from typing import TYPE_CHECKING, TypeAlias

from ptoverify.asl.source import Span

if TYPE_CHECKING:
    from ptoverify.asl.declarations import Function, Global

# A width, length or bound: a number, or an expression over values that cannot change.
Size: TypeAlias = "int | Expr"


# Types


class Type:
    __slots__ = ()


@dataclass(frozen=True, slots=True)
class Simple(Type):
    name: str


@dataclass(frozen=True, slots=True)
class Integer(Type):
    """Inclusive ranges; None is every integer."""

    ranges: tuple[tuple[Size, Size], ...] | None = None


@dataclass(frozen=True, slots=True)
class BitField:
    name: str
    slices: tuple[tuple[Size, Size], ...]
    type: Bits


@dataclass(frozen=True, slots=True)
class Bits(Type):
    width: Size
    fields: tuple[BitField, ...] = ()


@dataclass(frozen=True, slots=True, eq=False)
class Enumeration(Type):
    """A value is its label's position."""

    name: str
    labels: tuple[str, ...]


@dataclass(frozen=True, slots=True, eq=False)
class Record(Type):
    name: str
    keyword: str
    names: tuple[str, ...]
    items: tuple[Type, ...]


@dataclass(frozen=True, slots=True)
class Tuple(Type):
    items: tuple[Type, ...]

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(f"item{position}" for position in range(len(self.items)))


@dataclass(frozen=True, slots=True)
class Array(Type):
    length: Size
    element: Type


BOOLEAN = Simple("boolean")
REAL = Simple("real")
STRING = Simple("string")
SNAPSHOT = Simple("snapshot")
NOTHING = Simple("nothing")
INTEGER = Integer()


# Expressions


@dataclass(slots=True, eq=False)
class Expr:
    type: Type


@dataclass(slots=True, eq=False)
class Const(Expr):
    """A scalar. A bit-vector is its unsigned value."""

    value: int | bool | Fraction | str


@dataclass(slots=True, eq=False)
class Local(Expr):
    """A variable, and every read of it. Temporaries have no name."""

    name: str
    mutable: bool = False


@dataclass(slots=True, eq=False)
class Read(Expr):
    variable: Global


@dataclass(slots=True, eq=False)
class Op(Expr):
    """A strict operator; `docs/architecture.md` lists them. Widths come from the types."""

    name: str
    operands: list[Expr]
    span: Span


@dataclass(slots=True, eq=False)
class Logic(Expr):
    """Short-circuit `and` or `or`."""

    name: str
    operands: list[Expr]


@dataclass(slots=True, eq=False)
class Choice(Expr):
    condition: Expr
    then: Expr
    otherwise: Expr


@dataclass(slots=True, eq=False)
class Let(Expr):
    variable: Local
    value: Expr
    body: Expr


@dataclass(slots=True, eq=False)
class Call(Expr):
    """`arguments` starts with the `{...}` parameters."""

    function: Function
    arguments: list[Expr]
    span: Span


@dataclass(slots=True, eq=False)
class Item(Expr):
    """A field of a record or tuple."""

    base: Expr
    position: int


@dataclass(slots=True, eq=False)
class Index(Expr):
    base: Expr
    index: Expr
    span: Span


@dataclass(slots=True, eq=False)
class Build(Expr):
    """A record or tuple."""

    items: list[Expr]


@dataclass(slots=True, eq=False)
class Fill(Expr):
    """An array with one value in every element."""

    value: Expr
    span: Span


@dataclass(slots=True, eq=False)
class Narrow(Expr):
    """`value`, failing with `kind` unless it has this type's ranges, width or length."""

    value: Expr
    kind: str
    span: Span


@dataclass(slots=True, eq=False)
class Retype(Expr):
    """`value`, which is known to have this type too."""

    value: Expr


@dataclass(slots=True, eq=False)
class Arbitrary(Expr):
    """`taker` is the text of the variable that takes it, if one does."""

    span: Span
    taker: str = ""


@dataclass(slots=True, eq=False)
class Snapshot(Expr):
    """The values of all global variables."""


# Statements


@dataclass(slots=True, eq=False)
class Stmt:
    span: Span


Block: TypeAlias = "list[Stmt]"

# A variable and the positions of the fields below it; array indices are left out.
Written: TypeAlias = "tuple[Local | Global, tuple[int, ...]]"


@dataclass(slots=True, eq=False)
class Footprint:
    """What some code does itself, apart from what its callees do."""

    reads: set[Global] = field(default_factory=set)
    writes: set[Written] = field(default_factory=set)
    calls: dict[Function, None] = field(default_factory=dict)
    # Any of: arbitrary, throw, print, directive, snapshot, restore.
    traits: set[str] = field(default_factory=set)


@dataclass(slots=True, eq=False)
class Assign(Stmt):
    """`place` is a Local or Read under any Items and Indexes. The value is evaluated first."""

    place: Expr
    value: Expr


@dataclass(slots=True, eq=False)
class Evaluate(Stmt):
    value: Expr


@dataclass(slots=True, eq=False)
class Check(Stmt):
    """Fails with `kind` unless the condition holds."""

    kind: str
    condition: Expr


@dataclass(slots=True, eq=False)
class If(Stmt):
    branches: list[tuple[Expr, Block]]
    otherwise: Block


@dataclass(slots=True, eq=False)
class Loop(Stmt):
    """`number` counts the function's loops from 1; `scope` has the variables seen at its head."""

    limit: Size | None
    body: Block
    number: int
    scope: dict[str, Expr]


@dataclass(slots=True, eq=False)
class For(Loop):
    variable: Local
    first: Expr
    last: Expr
    down: bool


@dataclass(slots=True, eq=False)
class While(Loop):
    """Runs while the condition holds; with `repeat`, once before it is first tested."""

    condition: Expr
    repeat: bool


@dataclass(slots=True, eq=False)
class Return(Stmt):
    value: Expr | None


@dataclass(slots=True, eq=False)
class Throw(Stmt):
    value: Expr


@dataclass(slots=True, eq=False)
class Catcher:
    """With no type, it catches everything."""

    type: Record | None
    variable: Local | None
    body: Block


@dataclass(slots=True, eq=False)
class Try(Stmt):
    body: Block
    catchers: list[Catcher]


@dataclass(slots=True, eq=False)
class Print(Stmt):
    values: list[Expr]
    newline: bool


@dataclass(slots=True, eq=False)
class Directive(Stmt):
    """A statement of the proof language: Assume, Cover, Split, Invariant, Decreases or Restore."""

    name: str
    value: Expr


@dataclass(slots=True, eq=False)
class Unchanged(Stmt):
    """An assertion that the state equals a snapshot, apart from some places."""

    snapshot: Expr
    places: list[Expr]


def steps(place: Expr) -> tuple[Expr, list[Item | Index]]:
    """A place's variable, and its selectors from the variable outwards."""
    selectors: list[Item | Index] = []
    while isinstance(place, Item | Index):
        selectors.append(place)
        place = place.base
    return place, selectors[::-1]


def unchecked(value: Expr) -> Expr:
    """The value under any casts and checks of its type."""
    while isinstance(value, Narrow | Retype):
        value = value.value
    return value
