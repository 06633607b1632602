"""The plain Python models, as a second opinion on the calls of a run.

`models/<system>/binding.py` has `CALLS`: for each ASL function that the model knows, a function of
a `SpecView` and the plain arguments. It gives the plain result, or NotImplemented for arguments
that the model does not cover. Only bundled bindings are ever loaded.
"""

from __future__ import annotations

import importlib
import inspect
import sys
from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from types import ModuleType
from typing import Any

from ptoverify.asl.declarations import Global, Layer
from ptoverify.engine.plain import plain
from ptoverify.execute import notation
from ptoverify.execute.machine import Machine, TracedCall
from ptoverify.execute.values import Value
from ptoverify.spec.files import bundled

_PACKAGE = "ptoverify_models"
# What a binding raises in a revision whose signatures, labels or fields it does not know.
MISFITS = (TypeError, KeyError, AttributeError)


def system_module(system: str, name: str) -> ModuleType:
    if _PACKAGE not in sys.modules:
        sys.modules[_PACKAGE] = package = ModuleType(_PACKAGE)
        package.__path__ = [str(bundled("models"))]
    return importlib.import_module(f"{_PACKAGE}.{system}.{name}")


@dataclass(frozen=True)
class System:
    """What stands in `models/<name>/`. `docs/crosscheck.md` describes each module."""

    name: str

    def _names(self, module: str) -> dict[str, Any]:
        exists = (bundled("models") / self.name / f"{module}.py").is_file()
        return vars(system_module(self.name, module)) if exists else {}

    @cached_property
    def calls(self) -> Mapping[str, Callable[..., Any]]:
        return dict(self._names("binding")["CALLS"])

    @cached_property
    def effects(self) -> Mapping[str, Callable[..., Any]]:
        return dict(self._names("binding").get("EFFECTS", {}))

    @cached_property
    def inputs(self) -> Mapping[str, Sequence[Any]]:
        return dict(self._names("inputs").get("INPUTS", {}))

    @cached_property
    def contracts(self) -> Mapping[str, Callable[..., Any]]:
        functions = (f for f in self._names("contracts").values() if inspect.isfunction(f))
        return {f.__name__: f for f in functions if "post:" in (f.__doc__ or "")}


def systems() -> list[System]:
    return [System(path.parent.name) for path in sorted(bundled("models").glob("*/binding.py"))]


@cache
def bindings() -> dict[str, Callable[..., Any]]:
    return {name: call for system in systems() for name, call in system.calls.items()}


class SpecView:
    """A run's globals and constants by name, as they were when a call began."""

    def __init__(
        self,
        machine: Machine,
        program: Layer,
        state: Mapping[Global, Value],
        clauses: Container[str],
    ) -> None:
        self._machine, self._program, self._state = machine, program, state
        self.clauses = clauses

    def __getitem__(self, name: str) -> Any:
        variable = self._program.lookup(name)
        if not isinstance(variable, Global):
            raise KeyError(name)
        if variable in self._state:
            return plain(self._state[variable], variable.type)
        return plain(self._machine.initial(variable), variable.type)


def expected_result(call: TracedCall, machine: Machine, program: Layer) -> Any:
    """What the model gives for a call; NotImplemented if it does not know it in this revision."""
    binding = None if call.function.program.proofs else bindings().get(call.function.name)
    if binding is None:
        return NotImplemented
    inputs = zip(call.arguments, call.function.signature.inputs, strict=True)
    arguments = [
        SpecView(machine, program, call.state, program.clauses),
        *(plain(value, v.type) for value, v in inputs),
    ]
    try:
        inspect.signature(binding).bind(*arguments)
        return binding(*arguments)
    except MISFITS:
        return NotImplemented


def _as_they_end(calls: list[TracedCall]) -> Iterator[TracedCall]:
    open_: list[TracedCall] = []
    for call in calls:
        while open_ and open_[-1].depth >= call.depth:
            yield open_.pop()
        open_.append(call)
    yield from reversed(open_)


def second_opinion(machine: Machine, program: Layer) -> str | None:
    """Where the last run and the models first part, or that they agree."""
    known = 0
    for call in _as_they_end(machine.trace.calls):
        if (expected := expected_result(call, machine, program)) is NotImplemented:
            continue
        known += 1
        signature = call.function.signature
        if not call.returned or plain(call.result, signature.result) != expected:
            arguments = ", ".join(
                notation.brief(v, f.type)
                for v, f in zip(call.arguments, signature.inputs, strict=True)
            )
            actual = (
                f"gives {notation.brief(call.result, signature.result)}"
                if call.returned
                else "fails"
            )
            theirs = str(expected).upper() if isinstance(expected, bool) else str(expected)[:200]
            return (
                f"they first part at {call.function.name}({arguments}): "
                f"the spec {actual}, the Python model gives {theirs}"
            )
    if not known:
        return None
    return f"the spec and the Python model agree on all {known} calls that it knows"
