"""The Python interface: the names in `__all__`, and nothing else in the package, are public."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

from ptoverify.asl.errors import InputError
from ptoverify.engine import plain
from ptoverify.engine.runs import account
from ptoverify.execute import machine
from ptoverify.jobs import prove as proving
from ptoverify.jobs.reach.invariants import note_discharged, prove_invariants, selected, with_a_step
from ptoverify.jobs.workspace import Settings, Workspace
from ptoverify.results import Counterexample, Failure, Report, Result, read_report
from ptoverify.spec.subject import nearest

__all__ = [
    "Counterexample",
    "DynamicError",
    "Failure",
    "InputError",
    "Report",
    "Result",
    "Spec",
    "load_report",
    "pytest_cases",
]

_Path = str | os.PathLike[str]


class DynamicError(Exception):
    """A call met an ASL dynamic error, which `failure` describes."""

    def __init__(self, failure: Failure) -> None:
        super().__init__(f"{failure.file}:{failure.line}: {failure.kind}: {failure.message}")
        self.failure = failure


class Spec:
    """A specification and its proofs. The arguments mean what the command line's options do.

    Raises InputError, here and in every method, for input that cannot be used.
    """

    def __init__(
        self,
        spec: _Path | None = None,
        *,
        proofs: _Path | Sequence[_Path] = (),
        config: Mapping[str, str] | None = None,
        generate: bool = False,
        jobs: int | None = None,
        timeout: float = Settings.timeout,
        cache: bool = True,
        reset: str | None = None,
        step: str | None = None,
    ) -> None:
        if (jobs is not None and jobs < 1) or not timeout > 0:
            raise InputError("jobs and timeout must be positive")
        paths = [proofs] if isinstance(proofs, str | os.PathLike) else proofs
        settings = Settings(
            spec=None if spec is None else Path(spec),
            proofs=[Path(path) for path in paths],
            config=dict(config or {}),
            generate=generate,
            timeout=timeout,
            cache=cache,
            reset=reset,
            step=step,
        )
        self._workspace = Workspace(replace(settings, jobs=jobs or settings.jobs))

    @cached_property
    def _machine(self) -> machine.Machine:
        started = machine.Machine(late_limits=True)
        started.start(self._workspace.catalogue.program)
        return started

    def call(self, name: str, *arguments: Any) -> Any:
        """Executes a function in this process. The globals keep their values until `reset`.

        A bit-vector is its unsigned value, a label its name, an array a sequence, and a record a
        mapping or an object with attributes. Raises DynamicError.
        """
        layers = self._workspace.catalogue.program.layers()
        overloads = [function for layer in layers for function in layer.functions(name)]
        if not overloads:
            names = (
                p.name for layer in layers for file in layer.outlines for p in file.subprograms
            )
            raise InputError(f"there is no function `{name}`{nearest(name, names)}")
        complaints = []
        for function in overloads:
            try:
                values = plain.arguments_of(arguments, function.signature)
            except ValueError as error:
                complaints.append(f"{function.span}: {error}")
                continue
            try:
                return plain.plain(self._machine.call(function, values), function.signature.result)
            except machine.Failure as failure:
                raise DynamicError(account(failure)[0]) from None
        raise InputError("; ".join(complaints))

    def reset(self) -> None:
        """Returns the globals to their initial values."""
        self.__dict__.pop("_machine", None)

    def proof_ids(self, *selectors: str) -> list[str]:
        """The proofs and invariants that the selectors match; with none, those of `all`."""
        proofs, invariants = selected(self._workspace, selectors or ["all"])
        provable = with_a_step(self._workspace, invariants)
        return [proof.id for proof in proofs] + [invariant.header.id for invariant in provable]

    def prove(self, *selectors: str) -> Report:
        """Proves what the selectors match, with the lemmas that it uses; with none, `all`."""
        workspace = self._workspace
        proofs, invariants = selected(workspace, selectors or ["all"])
        results = proving.prove(workspace, proofs)
        results += prove_invariants(workspace, with_a_step(workspace, invariants))
        note_discharged(workspace, proofs, results)
        return workspace.report("prove", results)


def load_report(path: _Path) -> Report:
    """What a command wrote with --json."""
    return read_report(Path(path))


def pytest_cases(spec: Spec, *selectors: str) -> Callable[[str], None]:
    """A pytest test with one case for each proof. Assign it to a name that starts with `test`."""
    import pytest

    def case(proof: str) -> None:
        result = next(result for result in spec.prove(proof).results if result.id == proof)
        if result.verdict == "skipped":
            pytest.skip(result.reason or "")
        if not result.ok:
            runs = (
                f"{DynamicError(c.failure)} for {c.inputs | c.state}"
                for c in result.counterexamples
            )
            pytest.fail(
                "\n".join([f"{result.verdict}: {result.reason or ''}", *runs]), pytrace=False
            )

    return pytest.mark.parametrize("proof", spec.proof_ids(*selectors))(case)
