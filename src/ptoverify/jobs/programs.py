"""`run`: a program with a `main`, executed as ASLRef would execute it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from pathlib import Path

from ptoverify.asl import ir
from ptoverify.asl.declarations import Function
from ptoverify.asl.errors import UndefinedError
from ptoverify.asl.outline import Outline, outline
from ptoverify.asl.program import Program, library
from ptoverify.asl.source import Source
from ptoverify.engine.runs import account
from ptoverify.execute.machine import Failure, Machine, evaluate_constant
from ptoverify.jobs.workspace import Settings, Workspace
from ptoverify.results import Counterexample, Result
from ptoverify.spec.subject import Subject, load_subject
from ptoverify.spec.validation import Validators
from ptoverify.tasks.workers import time_limit


def joined(subject: Subject, files: Sequence[Outline]) -> Program:
    """The specification and the files as one text, in which a file may implement an `impdef`."""
    outlines, evaluate = [*subject.outlines, *files], subject.evaluate
    return Program(outlines, library(evaluate), evaluate, config=subject.config)


def entry_point(program: Program) -> Function | None:
    for function in program.functions("main"):
        signature = function.signature
        if not signature.inputs and isinstance(signature.result, ir.Integer):
            return function
    return None


def execute_main(id_: str, program: Program, machine: Machine) -> Result:
    """`passed` if `main` returns 0. `details["status"]` is the exit status that ASLRef gives."""
    result = Result(id=id_, verdict="failed", ok=False, details={"status": 1})
    try:
        if (main := entry_point(program)) is None:
            result.reason = f"{id_}: there is no `func main() => integer`"
            return result
        machine.start(program)
        value = machine.call(main)
    except Failure as failure:
        where, stack = account(failure)
        result.counterexamples = [Counterexample(failure=where, stack=stack)]
        return result
    result.details["status"] = value % 256
    if value:
        result.reason = f"{main.span}: `main` returned {value}"
    else:
        result.verdict, result.ok = "passed", True
    return result


def not_generated(
    subject: Subject, validators: Validators, files: Sequence[Source], error: UndefinedError
) -> str | None:
    """The reason to give for a name that is missing only because the generator has not run."""
    if any(error.name in validators.lacking(file) for file in files):
        return "the `Validate...` functions are generated code: pass --generate"
    return subject.needs_decoder(error)


class Run:
    """Some files, alone if they declare all that they name, and else with the subject."""

    def __init__(self, settings: Settings, paths: Sequence[Path], with_spec: bool) -> None:
        distinct = {path.resolve(): path for path in paths}.values()
        self._sources = [Source.read(path) for path in distinct]
        self._files = [outline(source) for source in self._sources]
        self._name = ", ".join(source.name for source in self._sources)
        subject = Subject(self._name, "none", [], evaluate_constant, settings.config)
        missing = None if with_spec else self._first_missing(subject)
        if with_spec or missing:
            default = load_subject(
                settings.spec, evaluate_constant, config=settings.config, generate=settings.generate
            )
            default.outlines = [
                file
                for file in default.outlines
                if not (file.source.path and any(map(file.source.path.samefile, distinct)))
            ]
            if missing and default.kind == "bundled" and not default.program.declares(missing.name):
                raise missing
            subject = default
        self.workspace = Workspace(settings, subject)

    def _first_missing(self, subject: Subject) -> UndefinedError | None:
        try:
            joined(subject, self._files).check()
        except UndefinedError as error:
            return error
        return None

    def execute(self, output: Callable[[str], object]) -> Result:
        subject, seconds = self.workspace.subject, self.workspace.settings.timeout
        validators = Validators(subject, self._sources)
        program = joined(subject, [*map(outline, validators.sources(self._sources)), *self._files])
        subject.check_config(program)
        machine = Machine(late_limits=True)
        machine.output = output
        reason: str | None
        try:
            with time_limit(seconds):
                program.check(self._files)
                return execute_main(self._name, program, machine)
        except TimeoutError:
            reason = f"the time ran out after {seconds:g} s"
        except UndefinedError as error:
            if (reason := not_generated(subject, validators, self._sources, error)) is None:
                raise
        return Result(id=self._name, verdict="unknown", ok=False, reason=reason)
