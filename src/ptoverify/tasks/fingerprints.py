"""What a cached result depends on: a hash of a declaration, and of all that it names."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import cache

from ptoverify.asl.declarations import Declaration, Function
from ptoverify.asl.graph import component, cycles, effects
from ptoverify.asl.program import Program
from ptoverify.spec.files import digest


def text_of(declaration: Declaration) -> str:
    return f"{declaration.name}\n{declaration.text}\n{declaration.computed}"


def place_of(declaration: Declaration) -> str:
    """For a result that names places, which must not outlive the moving of a line."""
    span = declaration.span
    return f"{span}:{span.column}:{span.source.line_text(span.line)}"


class Fingerprints:
    """Each declaration is hashed once, from `describe` and the hashes of those that it names.

    Where `instead` gives a hash, that stands for the declaration and all below it: the hash of a
    fact that the result used in place of a body.
    """

    def __init__(
        self,
        describe: Callable[[Declaration], str] = text_of,
        instead: Callable[[Declaration], str | None] = lambda _: None,
    ) -> None:
        self.describe, self.instead = describe, instead
        self._known: dict[Declaration, str] = {}

    def of(self, roots: Iterable[Declaration]) -> str:
        """The roots' own bodies count, whatever `instead` says of them. Raises AslError."""
        roots = list(roots)
        self._hash_below(roots)
        return digest(self._known[root] for root in roots)

    def _hash_below(self, roots: list[Declaration]) -> None:
        def unhashed(declaration: Declaration) -> list[Declaration]:
            declaration.resolve()
            named = (used for used in declaration.uses if used not in self._known)
            return [used for used in named if self.instead(used) is None]

        for members in cycles([root for root in roots if root not in self._known], unhashed):
            members.sort(key=lambda member: (member.name, member.text))
            inside = {member: str(position) for position, member in enumerate(members)}
            parts = []
            for member in members:
                parts.append(self.describe(member))
                parts += [
                    inside.get(used) or self.instead(used) or self._known[used]
                    for used in member.uses
                ]
            whole = digest(parts)
            self._known |= {member: digest([whole, inside[member]]) for member in members}


def interface_of(function: Function) -> str:
    """A hash of all that a caller's encoding takes from a function whose body it does not open."""
    signature, total = function.signature, effects(function)
    written = sorted(f"{v.name}{path}{v.type!r}" for v, path in total.writes)
    types_ = [repr(formal.type) for formal in signature.inputs] + [repr(signature.result)]
    read = sorted(variable.name for variable in total.reads)
    # Inside a recursion with a limit, nothing stands for the body.
    cycle = component(function)
    counted = sorted(f"{member.name}()" for member in cycle.members) if cycle.limited else []
    return digest([function.name, *types_, *written, *read, *sorted(total.traits), *counted])


class Bodies:
    """Hashes of functions, each with its own text but only the interfaces of those that it calls.

    A result that opened some bodies and no others stays true while their hashes stay the same.
    """

    def __init__(self, program: Program, describe: Callable[[Declaration], str]) -> None:
        self._layers, self._describe = program.layers(), describe
        self._whole = Fingerprints(describe)
        self._of_label, self._of_use = cache(self._hash_label), cache(self._hash_use)

    def of(self, labels: Iterable[str]) -> str:
        """Raises AslError."""
        return digest(map(self._of_label, labels))

    def _hash_label(self, label: str) -> str:
        name, parts = label.partition(" ")[0], [label]
        for function in (f for layer in self._layers for f in layer.functions(name)):
            if function.label == label:
                function.resolve()
                parts += [self._describe(function), *map(self._of_use, function.uses)]
        return digest(parts)

    def _hash_use(self, used: Declaration) -> str:
        if isinstance(used, Function):
            return f"{used.label} {interface_of(used)}"
        return self._whole.of([used])
