"""Programs of any size. All that they claim is true, so each command on them should exit 0."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

_BYTE = "x: integer {0..255}"


class Shape(NamedTuple):
    """`texts` gives the specification and the proofs of a size."""

    name: str
    command: tuple[str, ...]
    size: int
    texts: Callable[[int], tuple[str, str]]


def _function(signature: str, *lines: str) -> str:
    return "\n".join([f"func {signature}", "begin", *(f"    {line}" for line in lines), "end;\n"])


def _proof(number: int, *lines: str, more: str = "", formals: str = _BYTE) -> str:
    header = f'// PTO-PROOF: {{"id":"scale.{number}"{more}}}\n'
    return header + _function(f"Claim{number}({formals})", *lines)


def _lemmas(size: int) -> tuple[str, str]:
    """Each proof uses the one before it."""
    spec = _function("Scaled(x: integer, by: integer) => integer", "return x * by;")
    proofs = (
        _proof(n, *[f"Claim{n - 1}(x);"] * bool(n), f"assert Scaled(x, {n + 1}) >= x;")
        for n in range(size)
    )
    return spec, "".join(proofs)


def _calls(size: int) -> tuple[str, str]:
    """Each function calls the one before it, and asserts something of the result."""
    first = _function(f"Step0({_BYTE}) => integer", "return x;")
    others = (
        _function(
            f"Step{n}({_BYTE}) => integer",
            f"let below = Step{n - 1}(x);",
            "assert below >= 0;",
            "return below + 1;",
        )
        for n in range(1, size + 1)
    )
    return first + "".join(others), _proof(0, f"assert Step{size}(x) == x + {size};")


def _case(size: int) -> tuple[str, str]:
    formals = f"code: integer {{0..{size - 1}}}"
    arms = (f"    when {n} => return {2 * n + n % 2};" for n in range(size))
    spec = _function(f"Decode({formals}) => integer", "case code of", *arms, "end;")
    return spec, _proof(0, "assert Decode(code) >= code;", formals=formals)


def _clauses(size: int) -> tuple[str, str]:
    """Each clause has a function, and every tenth a proof."""
    spec = (
        f"// NDF-BEGIN: PTO-SCALE-{n:06}\n"
        "// ndf: kind=contract level=L1 layer=state status=accepted\n"
        f"// Add{n} MUST NOT give less than its argument.\n"
        f"// NDF-END: PTO-SCALE-{n:06}\n"
        + _function(f"Add{n}({_BYTE}) => integer", f"return x + {n};")
        for n in range(size)
    )
    proofs = (
        _proof(n, f"assert Add{n}(x) >= x;", more=f',"requirements":["PTO-SCALE-{n:06}"]')
        for n in range(0, size, 10)
    )
    return "".join(spec), "".join(proofs)


SHAPES = (
    Shape("a chain of lemmas", ("prove", "all"), 100, _lemmas),
    Shape("a chain of calls", ("prove", "all"), 300, _calls),
    Shape("a chain of calls", ("check", "all", "--strict"), 100, _calls),
    Shape("a long `case`", ("prove", "all"), 300, _case),
    Shape("many clauses", ("audit",), 1000, _clauses),
)
