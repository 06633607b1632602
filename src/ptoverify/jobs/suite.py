"""`test`: a specification's own test programs, each from a fresh state."""

from __future__ import annotations

import gc
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

from ptoverify.asl.declarations import Global
from ptoverify.asl.errors import AslError, LimitError, UndefinedError
from ptoverify.asl.outline import Outline, outline
from ptoverify.asl.program import Program
from ptoverify.asl.source import Source
from ptoverify.execute.machine import Failure, Machine
from ptoverify.execute.values import Value
from ptoverify.jobs.programs import execute_main, joined, not_generated
from ptoverify.jobs.workspace import Progress, Workspace, quiet, unfinished
from ptoverify.results import Result, location
from ptoverify.spec.profiles import MANIFEST, Profiles, patched
from ptoverify.spec.subject import Subject
from ptoverify.spec.tests import SpecTest, Suite
from ptoverify.spec.validation import Validators
from ptoverify.tasks.scheduler import run_tasks

_MOST_OUTPUT = 10_000


def run_tests(
    workspace: Workspace,
    selectors: Sequence[str],
    progress: Progress = quiet,
    patches: Sequence[Path] = (),
) -> list[Result]:
    """The `patches` apply to every test, after those of its own profile."""
    suite, settings = Suite(workspace.subject), workspace.settings
    suite.subject.check_config()
    chosen = suite.select(selectors)
    own = _patches_of(suite, chosen, patches)
    texts = (source.text for t in chosen for source in (t.source, *(p.source for p in own[t])))
    tests = workspace.share(chosen, lambda test: test.id, texts)
    runners, results = _runners(suite.subject, {test: own[test] for test in tests}), {}
    for finished in run_tasks(
        tests, lambda test, _: runners[test].run(test), settings.jobs, settings.timeout
    ):
        test = finished.task
        result = results[test] = finished.value or unfinished(test.id, finished)
        result.seconds = round(finished.seconds, 3)
        result.summary, result.requirements = test.header.summary, test.header.requirements
        result.location = location("main", test.span)
        result.notes = [f"it ran with the patch {patch.source.name}" for patch in own[test]]
        progress(result, len(tests))
    return [results[test] for test in tests]


def _patches_of(
    suite: Suite, tests: Sequence[SpecTest], paths: Sequence[Path]
) -> dict[SpecTest, list[Outline]]:
    given, root = [outline(Source.read(path)) for path in paths], suite.subject.path
    if suite.subject.kind != "checkout" or not root or not (root / MANIFEST).is_file():
        return dict.fromkeys(tests, given)
    profiles = Profiles(root)
    of_profile = cache(lambda name: [*profiles.patches(name), *given])
    return {test: of_profile(profiles.of_test(test.id)) for test in tests}


def _runners(subject: Subject, patches: dict[SpecTest, list[Outline]]) -> dict[SpecTest, Runner]:
    """One for all the tests that have the same patches."""
    groups: dict[tuple[str, ...], list[SpecTest]] = defaultdict(list)
    for test, own in patches.items():
        groups[tuple(patch.source.name for patch in own)].append(test)
    runners: dict[SpecTest, Runner] = {}
    for tests in groups.values():
        own = patches[tests[0]]
        changed = replace(subject, outlines=patched(subject.outlines, own)) if own else subject
        runners |= dict.fromkeys(tests, Runner(changed, tests))
    return runners


class Runner:
    """The tests of one worker share the specification's resolved and compiled functions."""

    def __init__(self, subject: Subject, tests: Sequence[SpecTest]) -> None:
        self._subject = subject
        self._validators = Validators(subject, (test.source for test in tests))
        self._machine = Machine(late_limits=True)
        self._fresh: dict[Global, Value] | None = None

    def program(self, test: SpecTest) -> Program:
        """A layer over the specification, unless the test overloads or implements a name of it."""
        subject, own = self._subject, outline(test.source)
        files = [*map(outline, self._validators.sources([test.source])), own]
        program = Program(files, subject.program, subject.evaluate, config=subject.config)
        if any(map(subject.program.declares, program.names())):
            program = joined(subject, files)
        program.check([own])
        return program

    def run(self, test: SpecTest) -> Result:
        printed: str | None = None

        def output(text: str) -> None:
            nonlocal printed
            printed = ((printed or "") + text)[-_MOST_OUTPUT:]

        try:
            result = self._execute(test, output)
        except LimitError as error:
            result = Result(id=test.id, verdict="unknown", ok=False, reason=str(error))
        except AslError as error:
            result = Result(id=test.id, verdict="failed", ok=False, reason=str(error))
            if isinstance(error, UndefinedError) and (
                reason := not_generated(self._subject, self._validators, [test.source], error)
            ):
                result.verdict, result.reason = "unknown", reason
        result.details = {} if printed is None else {"output": printed}
        # The test's tree is cyclic garbage, and still young enough to be found cheaply.
        gc.collect(1)
        return result

    def _execute(self, test: SpecTest, output: Callable[[str], None]) -> Result:
        program = self.program(test)
        shared = program.parent is self._subject.program and self._reset(output)
        machine = self._machine if shared else Machine(late_limits=True)
        machine.output = output
        try:
            return execute_main(test.id, program, machine)
        finally:
            machine.forget(program)

    def _reset(self, output: Callable[[str], None]) -> bool:
        """False if the specification's initial values fail, which each test then reports."""
        if self._fresh is None:
            self._machine.output = output
            try:
                self._machine.start(self._subject.program)
            except Failure:
                return False
            self._fresh = self._machine.state()
        self._machine.restore(self._fresh)
        return True
