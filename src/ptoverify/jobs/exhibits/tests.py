"""A counterexample as a `PTO-TEST` program, which is executed before it is handed out."""

from __future__ import annotations

import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path, PurePosixPath

from ptoverify.asl import ir, syntax, types
from ptoverify.asl.declarations import ClauseQuestion, Function, Global, reach
from ptoverify.asl.errors import InputError
from ptoverify.asl.outline import outline
from ptoverify.asl.program import Program
from ptoverify.asl.source import Source, Span, read_text
from ptoverify.engine.reach.system import System
from ptoverify.engine.runs import Runner
from ptoverify.execute import notation
from ptoverify.execute.machine import Machine
from ptoverify.execute.values import Value, base_value
from ptoverify.jobs.exhibits.entries import Entries
from ptoverify.jobs.exhibits.plain_asl import (
    ASSUME,
    OUTSIDE,
    PlainAsl,
    assignments,
    declared,
    indented,
    literal,
    written_type,
)
from ptoverify.jobs.programs import execute_main
from ptoverify.jobs.reach.examples import program_in
from ptoverify.jobs.reach.invariants import all_invariants
from ptoverify.jobs.reach.machines import named_machine
from ptoverify.jobs.workspace import Workspace
from ptoverify.results import Counterexample, Result
from ptoverify.spec.files import save
from ptoverify.tasks.scheduler import run_tasks

# Upstream's rules for the name of a test's file.
_LONGEST_STEM = 60
_RESERVED = ("test", "execution", "validate", "validation")
_GROUPS = ("arch", "block", "scalar", "tile")
_MNEMONIC = re.compile(r'^// PTO-INSTRUCTION: .*?"mnemonic":\s*"([^"]*)"', re.MULTILINE)


@dataclass
class _Draft:
    """A test without its number. `header` has the keys that follow `id`."""

    stem: str
    header: dict[str, object]
    code: str

    def text(self, number: int) -> str:
        header = {"id": f"PTO-AVS-{self.stem.upper()}-{number:03}", **self.header}
        return f"// PTO-TEST: {json.dumps(header, separators=(',', ':'))}\n{self.code}"


@dataclass
class Emitted:
    """The file for one counterexample of the result `id`, or why there is none."""

    id: str
    path: Path | None = None
    reason: str = ""


def emit_tests(
    workspace: Workspace, runs: Sequence[tuple[Result, Counterexample]], folder: Path
) -> list[Emitted]:
    """No file is overwritten: a test that differs from those there takes the next number."""
    entries, settings = Entries(workspace), workspace.settings

    def work(number: int, _: Callable[[_Draft | str], None]) -> _Draft | str:
        result, example = runs[number]
        try:
            if example.step and example.program is None:
                return "no program is known to reach its state"
            if example.step:
                system = named_machine(workspace, example.reset, example.step)
                return _ProgramTest(workspace, entries, system, result, example).draft()
            if (entry := entries.function(result.id, example)) is None:
                return "its run begins at no function"
            return _Test(workspace, entries, entry, result, example).draft()
        except InputError as error:
            return str(error)

    tasks = run_tasks(range(len(runs)), work, settings.jobs, settings.timeout)
    drafts = {done.task: done.value or done.detail or "the time ran out" for done in tasks}
    emitted = []
    for number, (result, _) in enumerate(runs):
        draft = drafts[number]
        if isinstance(draft, str):
            emitted.append(Emitted(result.id, reason=draft))
        else:
            emitted.append(Emitted(result.id, _saved(draft, folder)))
    return emitted


def _saved(draft: _Draft, folder: Path) -> Path:
    paths = ((folder / f"{draft.stem}-{n:03}.asl", draft.text(n)) for n in count(1))
    path, text = next((p, text) for p, text in paths if not p.exists() or read_text(p) == text)
    save(path, text)
    return path


class _Recorder(Machine):
    """Notes the values that each ARBITRARY takes."""

    def __init__(self) -> None:
        super().__init__()
        self.choices: dict[Span, list[tuple[Value, ir.Type]]] = defaultdict(list)

    def _arbitrary(self, node: ir.Arbitrary, *sizes: int) -> Value:
        value = super()._arbitrary(node, *sizes)
        self.choices[node.span].append((value, node.type))
        return value


class _Test:
    def __init__(
        self,
        workspace: Workspace,
        entries: Entries,
        entry: Function,
        result: Result,
        example: Counterexample,
    ) -> None:
        self.subject, self.entry = workspace.subject, entry
        self.result, self.example = result, example
        self.declarations = reach([entry])
        proof = entries.proof(result.id, example)
        headed = proof.book.headed if proof else {}
        functions = (d for d in self.declarations[1:] if isinstance(d, Function))
        self.lemmas = [function for function in functions if function.subprogram in headed]

    def draft(self) -> _Draft:
        code = self._code()
        self._confirm(code)
        units = {source.name: source for source in self.subject.sources}
        files = [frame.file for frame in reversed(self.example.stack) if frame.file in units]
        # Where the proof's own assertion fails, the last thing that it asked the spec is at fault.
        places = {d.name: d.span.source.name for d in self.declarations if isinstance(d, Function)}
        calls = [c for c in self.example.calls if places.get(c.function) in units]
        outermost = min((call.depth for call in calls), default=0)
        asked = [places[call.function] for call in calls if call.depth == outermost]
        source = (files or asked[-1:] or [self.example.failure.file])[0]
        clauses = self.subject.clauses.by_id
        failure = self.example.failure
        header: dict[str, object] = {
            "source": source,
            "requirements": [
                id_ for id_ in dict.fromkeys(self.result.requirements) if id_ in clauses
            ],
            "kind": "boundary",
            "summary": self.result.summary or f"{self.entry.name} meets no dynamic error",
            "pass_condition": f"the run ends without an error, such as the {failure.kind} "
            f"failure in {failure.function}",
            "related_sources": [file for file in dict.fromkeys(files) if file != source],
        }
        return _Draft(_stem(units.get(source), self.result.id), header, code)

    def _code(self) -> str:
        machine = _Recorder()
        failure = Runner(self.entry, self.lemmas.__contains__, machine).run(self.example).failure
        watched = {}
        if failure and (changed := re.match(r"(\S+) changed from ", failure.message)):
            watched[failure.stack[-1].span] = changed[1]
        plain = PlainAsl(self.entry, self.declarations, self.lemmas, watched, machine.choices)
        own = {
            d.span: d
            for d in reversed(self.declarations)
            if d.program.proofs and not isinstance(d, ClauseQuestion)
        }
        texts = [plain.text(declaration) for declaration in own.values()]
        lines, call = [*self._state(), *self._arguments()], self._call()
        if ASSUME in plain.helpers:
            lines += ["try", f"    {call}", "catch", f"    when {OUTSIDE} => pass;", "end;"]
        else:
            lines.append(call)
        return self._with_main([*plain.helpers, *texts], lines)

    def _with_main(self, texts: list[str], lines: list[str]) -> str:
        main = "\n".join(
            ["func main() => integer", "begin", *indented(lines), "    return 0;", "end;"]
        )
        config = "".join(
            f"// It needs the config {json.dumps(f'{name}={value}')}.\n"
            for name, value in self.subject.config.items()
        )
        return config + "\n\n".join([*texts, main]) + "\n"

    def _state(self) -> Iterator[str]:
        """A counterexample's globals start at their base values, whatever is declared."""
        for variable in self.declarations:
            if isinstance(variable, Global) and variable.mutable:
                name, type_ = variable.name, variable.type
                value = notation.unflatten(name, self.example.state, type_)
                if variable.node.value and types.is_scalar(type_):
                    yield f"{name} = {literal(value, type_)};"
                    continue
                if variable.node.value:
                    blank = f"blank_{name.lstrip('_')}"
                    yield from declared(blank, written_type(variable), base_value(type_), type_)
                    yield f"{name} = {blank};"
                yield from assignments(name, value, type_)

    def _arguments(self) -> Iterator[str]:
        node, source = self.entry.node, self.entry.span.source
        written: dict[str, syntax.Type | None] = dict((*node.parameters, *node.arguments))
        for formal in self.entry.signature.inputs:
            type_ = written[formal.name]
            text = Span(source, type_.start, type_.end).text if type_ else "integer"
            value = notation.unflatten(formal.name, self.example.inputs, formal.type)
            yield from declared(formal.name, text, value, formal.type)

    def _call(self) -> str:
        signature, name = self.entry.signature, _discarding(self.entry)
        if signature.parameters:
            name += f"{{{', '.join(formal.name for formal in signature.parameters)}}}"
        names = [formal.name for formal in signature.arguments]
        if self.entry.node.role == "setter":
            return f"{name}({', '.join(names[1:])}) = {names[0]};"
        return f"{name}({', '.join(names)});"

    def _confirm(self, code: str) -> None:
        """The test must be plain ASL, and fail as the counterexample does."""
        subject, machine = self.subject, Machine()
        files = [outline(Source("the test", code))]
        program = Program(files, subject.program, subject.evaluate, config=subject.config)
        program.check()
        machine.output = lambda _: None
        failures = [c.failure for c in execute_main("", program, machine).counterexamples]
        wanted = self.example.failure
        if wanted.kind in ("lemma", "invariant") and failures:
            return
        if [(f.kind, f.function) for f in failures] != [(wanted.kind, wanted.function)]:
            chosen = "it depends on an ARBITRARY in the specification, which a test cannot choose"
            raise InputError(
                chosen if self.example.arbitrary else "plain ASL does not reproduce it"
            )


class _ProgramTest(_Test):
    """The reset, and then one call of the step for each word."""

    def __init__(
        self,
        workspace: Workspace,
        entries: Entries,
        system: System,
        result: Result,
        example: Counterexample,
    ) -> None:
        super().__init__(workspace, entries, system.step, result, example)
        self.system = system
        invariants = all_invariants(workspace) if example.failure.kind == "invariant" else []
        self.claims = [i.function for i in invariants if i.header.id == result.id]
        self.declarations = reach([system.step, *filter(None, [system.reset]), *self.claims])

    def _code(self) -> str:
        system = self.system
        lines = [f"{_discarding(system.reset)}();"] if system.reset else []
        for word in program_in(system, self.example).words:
            arguments = [f"0x{word.value:x}[{system.width - 1}:0]", str(word.length)]
            listed = ", ".join(arguments[: len(system.arguments(word))])
            call = f"{_discarding(system.step)}({listed});"
            comment = " ".join(system.assembly(word).encode("ascii", "replace").decode().split())
            lines.append(f"{call} // {comment}" if comment else call)
        lines += [f"assert {claim.name}();" for claim in self.claims]
        own = (d for d in self.declarations if d.program.proofs)
        texts = {d.span: d.text for d in own if not isinstance(d, ClauseQuestion)}
        return self._with_main(list(texts.values()), lines)


def _discarding(function: Function) -> str:
    """How a statement that calls it begins."""
    return function.name if function.signature.result is ir.NOTHING else f"- = {function.name}"


def _stem(unit: Source | None, id_: str) -> str:
    """`<group>-bound-<name>`, where the name of an instruction's test starts with its mnemonic."""
    folders = PurePosixPath(unit.name).parts if unit else ()
    group = folders[1] if len(folders) > 2 and folders[1] in _GROUPS else "arch"
    mnemonic = _MNEMONIC.search(unit.text) if unit else None
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", id_)
    words = re.findall(r"[a-z0-9]+", f"{mnemonic[1] if mnemonic else ''} {spaced}".lower())
    name = "-".join(word for word in words if word not in _RESERVED) or "run"
    return f"{group}-bound-{name}"[:_LONGEST_STEM].rstrip("-")
