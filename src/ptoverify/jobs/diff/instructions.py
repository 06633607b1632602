"""One result for each instruction that a change may reach, with its clauses and its proofs."""

from __future__ import annotations

import time
from collections import defaultdict
from collections.abc import Iterator, Sequence

import msgspec
from msgspec.structs import asdict, replace

from ptoverify.asl.declarations import resolve_all
from ptoverify.asl.errors import AslError, InputError
from ptoverify.engine.equivalence import Comparison
from ptoverify.jobs.diff.behaviours import Behaviours
from ptoverify.jobs.diff.edits import Edits
from ptoverify.jobs.diff.encodings import Encodings, Recoding, hexadecimal, spelled
from ptoverify.jobs.diff.functions import FunctionDiff
from ptoverify.jobs.diff.proofs import Stage
from ptoverify.jobs.diff.seeds import PassingRuns, Seeds
from ptoverify.jobs.workspace import Workspace
from ptoverify.results import NOT_TYPE_CHECKED, Counterexample, Failure, Location, Result
from ptoverify.spec.instructions import Instruction
from ptoverify.spec.steps import STEP, Step

# The comparisons go on until this point of the budget, and get at least this part of it.
_END, _LEAST_SHARE = 0.75, 0.2
_NO_DECODER = "its record was edited, and there is no decoder to show what that does"


class InstructionDiff:
    """`not_compared` says what could not be, and `obstacle` why no behaviour can."""

    def __init__(self, old: Workspace, new: Workspace, edits: Edits) -> None:
        self.old, self.new, self.edits = old, new, edits
        self.encodings = Encodings(old.subject, new.subject)
        self.units = {
            instruction.header.mnemonic: instruction
            for side in (old, new)
            for instruction in _instructions(side)
        }
        self.obstacle = self._obstacle() if self.units and edits.edited else None
        self.has_behaviours = bool(self.units and edits.edited) and not self.obstacle
        fault = self.encodings.fault
        self.not_compared = [f"the encodings, since in the old revision {fault}"] * bool(fault)
        self.is_blind = False

    def _obstacle(self) -> str | None:
        if self.new.subject.lacks_decoder:
            return "there is no decoder"
        try:
            resolve_all(side.subject.program.function(STEP) for side in (self.old, self.new))
        except InputError as error:
            return str(error)
        return None

    def run(
        self,
        functions: FunctionDiff,
        proofs: Sequence[Result],
        passing: PassingRuns,
        budget: float,
        started: float,
        stage: Stage,
    ) -> list[Result]:
        """After the functions and the proofs, whose findings it starts from."""
        found: dict[str, Result] = {}
        if self.has_behaviours:
            behaviours = Behaviours(functions, self.encodings.new)
            with stage("instructions") as progress:
                behaviours.find_reached(progress, budget)
            seeds = Seeds(self.old, self.new, proofs, passing, functions.decided)
            deadline = max(started + budget * _END, time.monotonic() + budget * _LEAST_SHARE)
            behaviours.compare(seeds, deadline)
            for mnemonic, steps in behaviours.by_mnemonic().items():
                found[mnemonic] = self._behaviour(behaviours, mnemonic, steps)
        elif self.obstacle and not all(c.hides_edit for c in functions.frontier().values()):
            self.not_compared.append(f"what instructions do, since {self.obstacle}")
            self.is_blind = True
        changes = self.encodings.changes()
        if self.new.subject.lacks_decoder:
            edited = self.encodings.with_other_records()
            changes = dict.fromkeys(edited, Recoding("unknown", _NO_DECODER)) | changes
        for mnemonic, change in changes.items():
            result = found.setdefault(mnemonic, self._result(mnemonic, change.verdict))
            if change.verdict != "unknown" or result.verdict == "equivalent":
                result.verdict, result.notes = change.verdict, []
            result.reason = change.reason
            result.details["words"] = msgspec.to_builtins(list(change.words))
        self._add_proofs(found, proofs)
        return [found[mnemonic] for mnemonic in self.units if mnemonic in found]

    def _result(self, mnemonic: str, verdict: str) -> Result:
        header, span = self.units[mnemonic]
        clauses = {
            clause.id: None
            for subject in self.edits.subjects
            for clause in subject.clauses.by_id.values()
            if clause.file == span.source.name
        }
        return Result(
            id=mnemonic,
            verdict=verdict,
            ok=verdict != "error",
            summary=header.summary,
            requirements=[*clauses],
            location=Location(function="", file=span.source.name, line=span.line),
            layer=header.surface,
            details={"through": [], "words": [], "program": []},
        )

    def _behaviour(self, behaviours: Behaviours, mnemonic: str, steps: list[int]) -> Result:
        all_: list[Comparison] = [behaviours.decided[at] for at in steps]
        worst, step = all_[0], behaviours.steps[steps[0]]
        result = self._result(mnemonic, worst.verdict)
        result.reason = worst.reason
        result.seconds = round(sum(behaviours.seconds[at] for at in steps), 3)
        result.bounds = list({text: None for found in all_ for text in found.bounds})
        result.contracts = list({id_: None for found in all_ for id_ in found.contracts})
        result.notes = [NOT_TYPE_CHECKED] * (worst.verdict == "equivalent")
        through = {name for at in steps for name in behaviours.through[at]}
        causes = sorted({cause for name in through for cause in self.edits.causes.get(name, ())})
        cleared = behaviours.functions.cleared() if worst.verdict != "equivalent" else set()
        result.details["through"] = causes = [c for c in causes if c not in cleared] or causes
        for example in worst.counterexamples[:1]:
            result.counterexamples = [self._example(result, example, causes)]
            result.details["program"] = [*_program(step, step.word(example.inputs))]
        return result

    def _example(self, result: Result, run: Counterexample, causes: list[str]) -> Counterexample:
        """It stands at the instruction's unit, and not in the function that was made for it."""
        assert result.location
        place = asdict(replace(result.location, function=result.id))
        failure = Failure(kind=run.failure.kind, message=run.failure.message, **place)
        inputs = {name.removeprefix("field_"): text for name, text in run.inputs.items()}
        blamed = [*map(self.edits.first_change, causes)]
        return replace(run, failure=failure, inputs=inputs, blamed=blamed)

    def _add_proofs(self, found: dict[str, Result], results: Sequence[Result]) -> None:
        """A proof is about the instructions that it names, and those whose clauses it cites."""
        ran = {result.id for result in results}
        about: dict[str, list[str]] = defaultdict(list)
        for proof in (*self.new.catalogue.default, *self.new.catalogue.others) if found else ():
            if (
                not proof.header.expect
                and not proof.is_skipped
                and (proof.id in ran or proof not in self.new.catalogue.others)
            ):
                for name in (*proof.header.instructions, *proof.header.requirements):
                    about[name].append(proof.id)
        for result in found.values():
            names = (result.id, *result.requirements)
            result.proofs = list({id_: None for name in names for id_ in about[name]})


def _instructions(side: Workspace) -> list[Instruction]:
    """`Encodings` has reported a header that cannot be read."""
    try:
        return side.subject.instructions
    except AslError:
        return []


def _program(step: Step, word: int) -> Iterator[str]:
    yield f"{hexadecimal(word, step.form.length)}  {spelled(step.form, word)}"
    if stop := step.stop:
        yield "(the rest of the block's header, as the state has it)"
        yield f"{hexadecimal(stop.patterns[0].match, stop.length)}  {stop.mnemonic}"
