"""The one result model: every command fills it, and every report format is drawn from it."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import takewhile
from pathlib import Path
from textwrap import shorten
from typing import Any, Literal

from msgspec import Struct

from ptoverify.asl.source import Span
from ptoverify.stored import json_bytes, read_json

SCHEMA = 1
# ASLRef infers and checks the constraints of integers before it runs anything, and we do not.
NOT_TYPE_CHECKED = (
    "the program was not fully type-checked: ASLRef may reject it for its constraints or qualifiers"
)
INCONCLUSIVE = ("unknown", "vacuous", "stale")
Change = Literal[
    "newly broken", "newly inconclusive", "newly skipped", "fixed", "still failing",
    "still inconclusive", "not run", "unaffected", "removed", "weakened", "rewritten",
]  # fmt: skip


class Location(Struct, kw_only=True):
    """A line of ASL. `source` is its text, and `length` how much of it from `column` is meant."""

    function: str
    file: str
    line: int
    column: int = 1
    length: int = 0
    source: str = ""


class Failure(Location, kw_only=True):
    """A dynamic error."""

    kind: str
    message: str = ""

    @property
    def title(self) -> str:
        if self.kind == "difference":
            return f"{self.function} differs: {self.message}"
        return f"{self.kind} fails in {self.function or 'the expression'}: {self.message}"


class Call(Struct, kw_only=True):
    """A call of a run. `result` is null if it did not return."""

    function: str
    depth: int
    arguments: dict[str, str]
    result: str | None


class Witness(Struct, kw_only=True):
    """All that decides a run: each value under its path. A part left out has its base value."""

    inputs: dict[str, str] = {}
    state: dict[str, str] = {}
    arbitrary: list[dict[str, str]] = []


class Ending(Struct, kw_only=True):
    """How a run ended in one revision. `state` has the final values that the other does not."""

    result: str | None = None
    state: dict[str, str] = {}
    failure: Failure | None = None

    def __str__(self) -> str:
        if failure := self.failure:
            return f"{failure.kind} fails at {failure.file}:{failure.line} ({failure.message})"
        parts = [f"{path} = {text}" for path, text in self.state.items()]
        return ", ".join([f"returns {self.result or ''}".strip(), *parts])


class Counterexample(Witness, kw_only=True):
    """A run that fails. `supplied` marks one that the proof gave, and the solver did not find.

    Where two revisions of a function differ, the failure's kind is `difference`, and `outcomes`
    has `old` and `new`. In `diff`, `new_place` marks a place at which the old revision did not
    fail, and `blamed` has the changed declarations that the run passed through.

    `values` has the variables and operands of a failed assertion, each under its text. `chosen`
    names what took each of the `arbitrary` choices.

    A run of a machine names its `reset` and `step`. It has the words of a `program`, which runs
    from reset, with their `assembly`; or else it is one step from `state`. Where it breaks an
    invariant, the failure's kind is `invariant`, and `outcomes` has the state `after` it.
    """

    failure: Failure
    replayed: bool = True
    supplied: bool = False
    stack: list[Location] = []
    calls: list[Call] = []
    functions: list[str] = []
    model: str | None = None
    outcomes: dict[str, Ending] = {}
    new_place: bool = False
    blamed: list[Location] = []
    values: dict[str, str] = {}
    chosen: list[str] = []
    program: list[str] | None = None
    assembly: list[str] = []
    reset: str | None = None
    step: str | None = None


def witness_in(example: Counterexample) -> Witness:
    return Witness(inputs=example.inputs, state=example.state, arbitrary=example.arbitrary)


def place_of(example: Counterexample) -> tuple[str, int, int, str]:
    """Two runs that agree in this show the same defect."""
    failure = example.failure
    return failure.file, failure.line, failure.column, failure.kind


class OpenGoal(Struct, kw_only=True):
    """A place that is neither proved nor seen to fail. `stack` leads from the entry to it.

    `before` and `after` are a model's values around the iteration or the call that is to blame.
    """

    cause: str
    message: str
    stack: list[Location]
    before: dict[str, str] = {}
    after: dict[str, str] = {}
    advice: str = ""

    def __str__(self) -> str:
        place = self.stack[-1]
        calls = " > ".join(frame.function for frame in self.stack)
        return f"{place.file}:{place.line}: {self.message} (in {calls})"


class Cost(Struct, kw_only=True):
    """The effort spent on encoding a function, or its loop of this number, with what it calls."""

    location: Location
    loop: int | None
    units: int


class Result(Struct, kw_only=True):
    """One proof, test, function, clause or mutant. `details` has what only one command reports.

    In `diff`, `before` is a proof's old verdict, and `change` says what became of it.
    `contracts` are the ids of those that the verdict rests on. An instruction has a `layer`, and
    in `diff` the `proofs` that are about it.
    """

    id: str
    verdict: str
    ok: bool
    seconds: float = 0.0
    summary: str = ""
    requirements: list[str] = []
    assumptions: list[str] = []
    bounds: list[str] = []
    counterexamples: list[Counterexample] = []
    reason: str | None = None
    location: Location | None = None
    lemmas: list[str] = []
    cached: bool = False
    before: str | None = None
    change: Change | None = None
    details: dict[str, Any] = {}
    contracts: list[str] = []
    open_goals: list[OpenGoal] = []
    notes: list[str] = []
    layer: str | None = None
    proofs: list[str] = []


class SubjectInfo(Struct, kw_only=True):
    """What was examined. `path` and `proofs` are as the command was given them.

    `modified` says that the spec's files are not those of the commit.
    """

    spec: str
    commit: str | None = None
    config: dict[str, str] = {}
    ptoverify: str = ""
    path: str | None = None
    proofs: list[str] = []
    modified: bool = False


class Shard(Struct, kw_only=True):
    """One part of a run. `work` is a hash of the whole run's items and of the spec's text."""

    number: int
    count: int
    work: str


class Edit(Struct, kw_only=True):
    """A declaration, signature or clause that `diff` found added (no `old`), removed or changed."""

    what: Literal["declaration", "signature", "clause"]
    name: str
    file: str
    line: int
    old: str | None
    new: str | None

    @property
    def verb(self) -> str:
        if self.old is None or self.new is None:
            return "added" if self.old is None else "removed"
        return "reworded" if self.what == "clause" else "changed"

    def in_brief(self, most: int = 400) -> tuple[str, str]:
        """The old and the new text. Long ones are cut to the words around where they differ."""
        old, new = (self.old or "").split(" "), (self.new or "").split(" ")
        if max(len(self.old or ""), len(self.new or "")) > most:
            head = _far_from_change(old, new)
            tail = _far_from_change(old[head:][::-1], new[head:][::-1])
            before, after = ["..."] if head else [], ["..."] if tail else []
            old = [*before, *old[head : len(old) - tail], *after]
            new = [*before, *new[head : len(new) - tail], *after]
        was, now = (shorten(" ".join(words), most, placeholder=" ...") for words in (old, new))
        return was, now


def _far_from_change(old: list[str], new: list[str]) -> int:
    """How many words two texts begin with alike, but for a few before the first that differs."""
    alike = takewhile(lambda pair: pair[0] == pair[1], zip(old, new, strict=False))
    return max(len(list(alike)) - 6, 0)


class Report(Struct, kw_only=True):
    """What a command writes with --json. More keys may be added without a new `schema`."""

    schema: int = SCHEMA
    command: str
    subject: SubjectInfo
    results: list[Result]
    functions: list[Result] = []
    old_subject: SubjectInfo | None = None
    edits: list[Edit] = []
    alarms: list[Result] = []
    shard: Shard | None = None
    details: dict[str, Any] = {}
    instructions: list[Result] = []

    def to_json(self) -> bytes:
        return json_bytes(self)


def read_report(path: Path) -> Report:
    return read_json(path, Report, "a ptoverify report", SCHEMA, "schema")


def location(function: str, span: Span) -> Location:
    text = span.source.line_text(span.line)
    length = min(span.end - span.start, len(text) - span.column + 1)
    return Location(
        function=function,
        file=span.source.name,
        line=span.line,
        column=span.column,
        length=length,
        source=text,
    )


def exit_status(results: Iterable[Result]) -> int:
    """4 for an error, else 1 for a failure, else 3 if any is inconclusive or all are skipped."""
    results = list(results)
    bad = {result.verdict for result in results if not result.ok}
    if "error" in bad:
        return 4
    if bad - set(INCONCLUSIVE):
        return 1
    is_all_skipped = {result.verdict for result in results} == {"skipped"}
    return 3 if bad or is_all_skipped else 0
