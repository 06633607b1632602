"""What generated code can name: the types, the globals, and the variables at a point."""

import re
from dataclasses import dataclass, field, replace
from typing import NamedTuple


class Domain(NamedTuple):
    """A type of `size` values. An integer type has all from `low` to `high`, and perhaps more."""

    text: str
    size: int
    low: int | None = None
    high: int | None = None


def integers(low, high, far=None):
    """A `far` value makes a loop long enough to be summarised, at the cost of one more input."""
    ranges = f"{low}..{high}" + (f", {far}" if far else "")
    return Domain(f"integer {{{ranges}}}", high - low + 1 + bool(far), low, high)


BIT = integers(0, 1)
LEVEL = integers(0, 2)
BOOLEAN = Domain("boolean", 2)
VECTOR = Domain("bits(3)", 8)


class Place(NamedTuple):
    """A scalar in the state. In an array of `length` elements, `{}` stands for the index."""

    text: str
    domain: Domain
    length: int = 0


@dataclass
class Loop:
    """`variables` are the integers at its head, and `inner` those that its body declares."""

    function: str
    number: int
    variables: list
    index: str | None = None
    step: int = 1
    measure: str | None = None
    inner: list = field(default_factory=list)

    def marker(self, where):
        """A comment in the body, at its `start` or its `end`."""
        return f"// {where} of loop {self.number} in {self.function}"


def without_markers(text):
    return re.sub(r" *// (start|end) of loop .*\n", "", text)


@dataclass
class Function:
    name: str
    parameters: dict
    limit: int | None = None
    body: list = field(default_factory=list)
    loops: list = field(default_factory=list)

    @property
    def formals(self):
        return ", ".join(f"{name}: {domain.text}" for name, domain in self.parameters.items())

    @property
    def call(self):
        return f"{self.name}({', '.join(self.parameters)})"

    @property
    def text(self):
        limit = f" recurselimit {self.limit}" if self.limit else ""
        return subprogram(f"func {self.name}({self.formals}) => integer{limit}", self.body)


def subprogram(signature, body):
    return "\n".join([signature, "begin", *indented(body), "end;", ""])


def indented(lines):
    return ["    " + line for line in lines]


@dataclass
class Scope:
    """`steady` integers are constrained and immutable, so they may stand in types and limits.

    `bounds` are small enough to count a loop, and `variables` may be assigned.
    """

    steady: list = field(default_factory=list)
    bounds: list = field(default_factory=list)
    integers: list = field(default_factory=list)
    variables: list = field(default_factory=list)
    booleans: list = field(default_factory=list)
    vectors: list = field(default_factory=list)
    others: list = field(default_factory=list)
    depth: int = 0
    loops: int = 0
    catching: bool = False

    def inner(self, **changes):
        copies = {name: list(v) for name, v in vars(self).items() if isinstance(v, list)}
        return replace(self, **copies, depth=self.depth + 1, **changes)

    def fresh(self, stem):
        """Blocks beside one another get the same names."""
        taken = self.integers + self.booleans + self.vectors + self.others
        return next(name for n in range(99) if (name := f"{stem}{n}") not in taken)
