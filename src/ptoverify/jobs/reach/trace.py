"""`trace`: a user's words from reset, with what each changed or why it was rejected."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path

import msgspec

from ptoverify.asl.errors import AslError, InputError, LimitError
from ptoverify.asl.graph import effects
from ptoverify.asl.source import Source, Span
from ptoverify.engine.reach.rejection import Check, checks_behind
from ptoverify.engine.reach.system import Player, Program, State, System, Word
from ptoverify.execute import notation
from ptoverify.execute.decisions import DecisionMachine
from ptoverify.execute.machine import Failure
from ptoverify.jobs.reach.examples import changes, program_example
from ptoverify.jobs.reach.machines import machine_of, started
from ptoverify.jobs.workspace import Workspace, unfinished
from ptoverify.results import Result, location
from ptoverify.spec.clauses import Clause
from ptoverify.tasks.scheduler import run_tasks

_COMMENT = re.compile(r"#|//|;")
_MOST_CHANGES = 200


def trace(workspace: Workspace, path: Path) -> list[Result]:
    """One result for each word, up to the first at which the run fails."""
    source, system = Source.read(path), machine_of(workspace)
    words = list(_words(source, system))
    if not words:
        raise InputError(f"{path}:1: there is no word in it")

    def work(_: None, tell: Callable[[list[Result]], None]) -> list[Result]:
        results: list[Result] = []
        for result in _Tracer(workspace, system).results(words):
            results.append(result)
            # Each interim result repeats all before it, so later ones are sent at powers of two.
            if len(results) < 64 or len(results).bit_count() == 1:
                tell(results)
        return results

    (finished,) = run_tasks([None], work, 1, workspace.settings.timeout)
    results = finished.value or []
    if finished.status != "done":
        results.append(unfinished(str(len(results) + 1), finished))
    return results


def _words(source: Source, system: System) -> Iterator[tuple[Word, Span]]:
    start = 0
    for line in source.text.split("\n"):
        span, start = Span(source, start, start + len(line)), start + len(line) + 1
        if text := _COMMENT.split(line)[0].strip():
            try:
                yield system.read(text), span
            except ValueError as error:
                raise AslError(span, str(error)) from None


class _Tracer:
    def __init__(self, workspace: Workspace, system: System) -> None:
        self.system, self.clauses = system, workspace.subject.clauses.by_id.values()
        self.player = started(system)
        self.player.machine.most_steps = 1 << 62
        self.watched = DecisionMachine()
        self.watching = Player(system, self.watched)
        self.written = {write[0] for write in effects(system.step).writes}

    def results(self, words: list[tuple[Word, Span]]) -> Iterator[Result]:
        system = self.system
        for number, (word, span) in enumerate(words, 1):
            result = Result(
                id=str(number),
                verdict="executed",
                ok=True,
                summary=system.assembly(word),
                location=location("", span),
                details={"word": system.write(word)},
            )
            before = self._state()
            try:
                returned = self.player.play(word)
            except Failure:
                example = program_example(system, Program([word for word, _ in words[:number]]))
                result.verdict, result.ok = "failed", False
                result.counterexamples = [example] if example else []
                yield result
                return
            except LimitError as error:
                result.verdict, result.ok, result.reason = "unknown", False, str(error)
                yield result
                return
            changed = islice(changes(before, self._state()), _MOST_CHANGES)
            result.details["changes"] = {name: [old, new] for name, old, new in changed}
            result.details["result"] = notation.brief(returned, system.step.signature.result)
            if system.rejects(returned):
                result.verdict, result.ok = "rejected", False
                self._explain(result, word, before)
            yield result

    def _state(self) -> State:
        machine = self.player.machine
        return {v: machine.get(v) for v in self.system.layer.globals() if v in self.written}

    def _explain(self, result: Result, word: Word, before: State) -> None:
        """Executes the word again, on a machine that remembers its decisions."""
        machine, step = self.watched, self.system.step
        for variable in effects(step).reads:
            machine.put(variable, before.get(variable, self.player.machine.get(variable)))
        machine.forget_decisions()
        self.watching.play(word)
        checks = checks_behind(machine.outermost.calls[step])
        result.details["checks"] = [
            {
                **msgspec.to_builtins(location(check.function.name, check.span)),
                "values": check.values,
            }
            for check in reversed(checks)
        ]
        if clause := self._clause(word, checks):
            result.requirements = [clause.id]
            result.details["clause"] = {"id": clause.id, "text": " ".join(clause.text.split())}

    def _clause(self, word: Word, checks: list[Check]) -> Clause | None:
        """The one above the innermost check whose file has any, or else the instruction's own."""
        form = self.system.form_of(word)
        for span in (*(check.span for check in reversed(checks)), *([form.span] if form else [])):
            if own := [clause for clause in self.clauses if clause.file == span.source.name]:
                return next((c for c in reversed(own) if c.line <= span.line), own[0])
        return None
