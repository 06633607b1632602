"""The plain Python models, as a second opinion on the calls of a run.

`models/<system>/binding.py` has `CALLS`: for each ASL function that the model knows, a function of
a `SpecView` and the plain arguments. It gives the plain result, or NotImplemented for arguments
that the model does not cover. Only bundled bindings are ever loaded.
"""

from __future__ import annotations

import importlib
import inspect
import sys
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from types import ModuleType
from typing import Any

from ptoverify.asl.declarations import Global
from ptoverify.asl.program import Program
from ptoverify.execute import notation
from ptoverify.execute.machine import Machine, TracedCall
from ptoverify.execute.values import Value
from ptoverify.spec.files import bundled
from ptoverify.verify.plain import plain

_PACKAGE = "ptoverify_models"


def system_module(system: str, name: str) -> ModuleType:
    if _PACKAGE not in sys.modules:
        sys.modules[_PACKAGE] = package = ModuleType(_PACKAGE)
        package.__path__ = [str(bundled("models"))]
    return importlib.import_module(f"{_PACKAGE}.{system}.{name}")


def systems() -> list[str]:
    return sorted(path.parent.name for path in bundled("models").glob("*/binding.py"))


@cache
def bindings() -> dict[str, Callable[..., Any]]:
    return {
        name: call
        for system in systems()
        for name, call in system_module(system, "binding").CALLS.items()
    }


class SpecView:
    """A run's globals and constants by name, as they were when a call began."""

    def __init__(self, machine: Machine, program: Program, state: Mapping[Global, Value]) -> None:
        self._machine, self._program, self._state = machine, program, state
        self.clauses = program.clauses

    def __getitem__(self, name: str) -> Any:
        variable = self._program.lookup(name)
        if not isinstance(variable, Global):
            raise KeyError(name)
        value = (
            self._state[variable] if variable in self._state else self._machine.initial(variable)
        )
        return plain(value, variable.type)


def expected_result(call: TracedCall, machine: Machine, program: Program) -> Any:
    """What the model gives for a call; NotImplemented if it does not know it in this revision."""
    binding = None if call.function.program.proofs else bindings().get(call.function.name)
    if binding is None:
        return NotImplemented
    inputs = zip(call.arguments, call.function.signature.inputs, strict=True)
    arguments = [
        SpecView(machine, program, call.state),
        *(plain(value, v.type) for value, v in inputs),
    ]
    try:
        inspect.signature(binding).bind(*arguments)
        return binding(*arguments)
    except (TypeError, KeyError, AttributeError):
        return NotImplemented


def _as_they_end(calls: list[TracedCall]) -> Iterator[TracedCall]:
    open_: list[TracedCall] = []
    for call in calls:
        while open_ and open_[-1].depth >= call.depth:
            yield open_.pop()
        open_.append(call)
    yield from reversed(open_)


def second_opinion(machine: Machine, program: Program) -> str | None:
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
    return (
        f"the spec and the Python model agree on all {known} calls that it knows" if known else None
    )
