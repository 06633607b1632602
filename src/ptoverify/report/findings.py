"""What a report has to tell, in the order and the words that all formats share."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain, repeat
from typing import Literal, NamedTuple, TypeAlias

from ptoverify.report.defects import size_of
from ptoverify.results import (
    INCONCLUSIVE,
    NOT_TYPE_CHECKED,
    Counterexample,
    Location,
    Report,
    Result,
    SubjectInfo,
    place_of,
)

# A `failure` or a `doubt` decides the exit status. A `warning` is news that does not, and what is
# `known` was there before, or was expected.
Level: TypeAlias = Literal["failure", "doubt", "warning", "known"]
# Gives the command that replays a result's counterexamples.
Replay: TypeAlias = Callable[[Result], str]
_LEVELS: tuple[Level, ...] = ("failure", "doubt", "warning", "known")
_CHANGES: dict[str | None, Level] = {
    "newly broken": "failure",
    "newly inconclusive": "doubt",
    "newly skipped": "doubt",
    "removed": "doubt",
    "weakened": "doubt",
    "rewritten": "warning",
    "still failing": "known",
    "still inconclusive": "known",
    "not run": "known",
}
# What a command has a result for, if that is not a proof.
_NOUNS = {
    "test": "test", "check": "function", "mutate": "mutant", "audit": "clause",
    "crosscheck": "comparison", "recheck": "result", "reach": "place", "trace": "word",
}  # fmt: skip
# How the headline says that some results fail, if not with "failed".
_FAILING = {"mutate": "survived", "check": "can fail", "reach": "can be reached"}
# The commands whose results each stand for a place of their own.
_PLACED = ("mutate", "audit")
_MOST = 24
_MOST_FRAMES, _MOST_WORDS = 12, 64


class Run(NamedTuple):
    result: Result
    example: Counterexample


@dataclass
class Finding:
    """One failing place with all that it breaks, or one reason with all that it holds up.

    `rule` is a failure's kind or a verdict, and `label` says how it stands. The plainest of the
    `runs` is first.
    """

    level: Level
    label: str
    rule: str
    title: str
    place: Location | None
    results: list[Result] = field(default_factory=list)
    runs: list[Run] = field(default_factory=list)

    @property
    def is_as_before(self) -> bool:
        return self.label in ("still failing", "still inconclusive")

    @property
    def requirements(self) -> list[str]:
        return list(dict.fromkeys(id_ for result in self.results for id_ in result.requirements))

    @property
    def blamed(self) -> list[Location]:
        return list({p.function: p for run in self.runs for p in run.example.blamed}.values())


def level_of(result: Result) -> Level | None:
    """None for a result that leaves nothing to say."""
    if result.verdict == "error":
        return "failure"
    if result.change:
        return _CHANGES.get(result.change)
    if result.details.get("baseline"):
        return "known"
    if result.ok:
        return "known" if result.verdict in ("refuted", "alarm", "unknown") else None
    return "doubt" if result.verdict in INCONCLUSIVE else "failure"


def standing(result: Result) -> str:
    if result.change and result.verdict != "error":
        return result.change
    if result.details.get("baseline"):
        return f"{result.verdict} in the baseline"
    if result.ok and result.verdict == "refuted":
        return "refuted as expected"
    return result.verdict


def findings(report: Report) -> list[Finding]:
    """The worst first."""
    found: dict[object, Finding] = {}
    for key, finding, result, examples in _mentions(report):
        kept = found.setdefault((finding.level, key), finding)
        if not kept.results or kept.results[-1] is not result:
            kept.results.append(result)
        if examples and not (kept.runs and kept.runs[-1].example == examples[0]):
            kept.runs += [Run(result, example) for example in examples]
    for finding in found.values():
        if finding.runs and report.command not in _PLACED:
            finding.runs.sort(key=lambda run: size_of(run.example))
            finding.title = finding.runs[0].example.failure.title
    return sorted(found.values(), key=lambda finding: _LEVELS.index(finding.level))


def as_before(found: Iterable[Finding]) -> dict[str, list[str]]:
    """The ids of the proofs that a change left no better and no worse, under how they stand."""
    groups: dict[str, dict[str, None]] = defaultdict(dict)
    for finding in found:
        if finding.is_as_before:
            groups[finding.label] |= dict.fromkeys(result.id for result in finding.results)
    return {label: [*ids] for label, ids in groups.items()}


class _Mention(NamedTuple):
    """One result's part in a finding. Those with the same `key` and level are joined."""

    key: object
    finding: Finding
    result: Result
    examples: list[Counterexample]


def _mentions(report: Report) -> Iterator[_Mention]:
    crashed = (r for r in (*report.functions, *report.instructions) if r.verdict == "error")
    for result in (*report.results, *crashed):
        if (level := level_of(result)) is None:
            continue
        label, rule, place = standing(result), result.verdict, result.location
        if report.command in _PLACED:
            if rule == "survived":
                title = f"{result.id}: {result.summary}"
            else:
                title = ": ".join(filter(None, [result.id, result.reason or result.summary]))
            finding = Finding(level, label, rule, title, place)
            yield _Mention(result.id, finding, result, result.counterexamples)
            continue
        for number, example in enumerate(result.counterexamples):
            if result.change and not example.new_place and result.verdict != "error":
                yield _failing("known", "still failing", result, example)
            elif "alarms" in result.details and result.details["alarms"][number]["known"]:
                yield _failing("known", "in the baseline", result, example)
            else:
                yield _failing(level, label, result, example)
        if result.reason or not result.counterexamples:
            title = result.reason or rule
            yield _Mention((label, title), Finding(level, label, rule, title, place), result, [])
    for result in report.alarms:
        for example in result.counterexamples:
            yield _failing("warning", "new alarm", result, example)


def _failing(level: Level, label: str, result: Result, example: Counterexample) -> _Mention:
    finding = Finding(level, label, example.failure.kind, "", example.failure)
    return _Mention(place_of(example), finding, result, [example])


def tallies(report: Report) -> dict[str, dict[str, int]]:
    """How many results stand how, under the name of what they are."""

    def counted(results: Iterable[Result]) -> dict[str, int]:
        order = (*_LEVELS, None)
        return dict(Counter(map(standing, sorted(results, key=lambda r: order.index(level_of(r))))))

    groups = {
        "Instructions": dict(Counter(r.verdict for r in report.instructions if report.old_subject)),
        "Functions": counted(report.functions),
        "Clauses": dict(Counter(edit.verb for edit in report.edits if edit.what == "clause")),
        f"{noun(report).capitalize()}s": counted(report.results),
    }
    return {name: counts for name, counts in groups.items() if counts}


def noun(report: Report) -> str:
    return _NOUNS.get(report.command, "proof")


def headline(report: Report) -> str:
    """The one sentence for whoever reads no more."""
    levels = Counter(map(level_of, report.results))
    failures, doubts, total = levels["failure"], levels["doubt"], len(report.results)
    if any(
        r.verdict == "error" for r in (*report.results, *report.functions, *report.instructions)
    ):
        return "ptoverify itself failed."
    if report.command == "diff":
        news = _instruction_news(report)
        if failures:
            return f"The change breaks {counting(failures, 'proof')}. {news}".rstrip()
        if doubts:
            return f"The change leaves {counting(doubts, 'proof')} in doubt. {news}".rstrip()
        if news:
            return f"{news} No proof that was run is broken."
        changed = report.edits or any(f.verdict != "equivalent" for f in report.functions)
        if changed or any(r.change in ("fixed", "still failing") for r in report.results):
            return "The change breaks no proof that was run."
        if report.details.get("not_compared"):
            return "Part of the change was not compared."
        return "No change in behaviour was found."
    whole = counting(total, noun(report))
    if report.details.get("interrupted"):
        return f"The run was interrupted after {whole}, of which {failures} failed."
    if failures:
        return f"{failures} of {whole} {_FAILING.get(report.command, 'failed')}."
    if doubts:
        return f"{doubts} of {whole} remained inconclusive."
    if total and all(result.verdict == "skipped" for result in report.results):
        return f"Nothing was examined: {whole} skipped."
    return f"No failure in {whole}."


def _instruction_news(report: Report) -> str:
    verdicts = Counter(result.verdict for result in report.instructions)
    sure, unsure = sum(verdicts[v] for v in ("different", "added", "removed")), verdicts["unknown"]
    if not sure and not unsure:
        return ""
    if not sure:
        news = f"{counting(unsure, 'instruction')} may have changed"
    elif unsure:
        news = f"{counting(sure, 'instruction')} changed, and {unsure} more may have"
    else:
        news = f"{counting(sure, 'instruction')} changed"
    uncovered = len(report.details.get("uncovered", ()))
    if not uncovered:
        return f"{news}."
    which = "them" if uncovered > 1 else "it"
    if uncovered < sure + unsure:
        which = f"{uncovered} of them"
    return f"{news}; {no_proof(report)} covers {which}."


def no_proof(report: Report) -> str:
    """An instruction that is not covered may yet have a proof that was left out."""
    uncovered = set(report.details.get("uncovered", ()))
    left_out = any(result.proofs for result in report.instructions if result.id in uncovered)
    return "no proof that was run" if left_out else "no proof"


def account(example: Counterexample) -> list[tuple[str, list[str]]]:
    """A run as named groups of lines, without the groups that are empty."""

    def assignments(values: dict[str, str]) -> list[str]:
        return [f"{path} = {text[:200]}" for path, text in values.items()]

    def places(found: Iterable[Location]) -> list[str]:
        return [f"{place.function}  {place.file}:{place.line}".strip() for place in found]

    def choice(parts: dict[str, str], taker: str) -> str:
        named = {taker + path.removeprefix("value"): text for path, text in parts.items()}
        return ", ".join(assignments(named)) or f"{taker} has its base value"

    inputs = assignments(example.inputs)
    if example.supplied:
        inputs.append("(supplied by the proof)")
    groups = [
        ("where", assignments(example.values)),
        ("inputs", inputs),
        ("word" if example.program is None else "program", _listing(example)),
        ("state", assignments(example.state)),
        ("arbitrary", [*map(choice, example.arbitrary, chain(example.chosen, repeat("value")))]),
        ("stack", places(reversed(example.stack))),
        ("model", [example.model] if example.model else []),
        *(
            (side, assignments(ending.state) if example.step else [str(ending)])
            for side, ending in example.outcomes.items()
        ),
        ("changed", places(example.blamed)),
    ]
    return [
        (name, some(lines, {"stack": _MOST_FRAMES, "program": _MOST_WORDS}.get(name, _MOST)))
        for name, lines in groups
        if lines
    ]


def _listing(example: Counterexample) -> list[str]:
    if example.program is None:
        return example.assembly
    pairs = zip(example.program, chain(example.assembly, repeat("")), strict=False)
    return [f"{word}  {text}".rstrip() for word, text in pairs] or ["(the reset alone)"]


def in_columns(groups: Iterable[tuple[str, list[str]]]) -> list[str]:
    return [
        f"{'' if n else name:<10}{text}" for name, lines in groups for n, text in enumerate(lines)
    ]


def some(lines: list[str], most: int = _MOST) -> list[str]:
    return lines if len(lines) <= most else [*lines[:most], f"and {len(lines) - most} more"]


def counting(number: int, thing: str) -> str:
    return f"1 {thing}" if number == 1 else f"{number} {thing}s"


def subject_name(info: SubjectInfo) -> str:
    commit = f" at {info.commit[:8]}" if info.commit else ""
    commit += " with uncommitted changes" if info.modified else ""
    config = "".join(f", {name}={value}" for name, value in info.config.items())
    return f"{info.path or info.spec}{commit}{config}"


def limits(results: Iterable[Result]) -> dict[str, list[str]]:
    """Each bound, axiom, assumed invariant, contract and note, with its results."""
    found: dict[str, list[str]] = {}
    for result in results:
        texts = [
            *(f"bound: {bound}" for bound in result.bounds),
            *(text for text in result.assumptions if text.startswith("axiom ")),
            *(f"assumed: {text}" for text in result.assumptions if text.startswith("invariant ")),
            *(f"contract: {id_}" for id_ in result.contracts),
            *(f"note: {note}" for note in result.notes),
        ]
        for text in texts:
            found.setdefault(text, []).append(result.id)
    # This one is about nearly all of them.
    general = f"note: {NOT_TYPE_CHECKED}"
    if ids := found.pop(general, None):
        found[general] = ids if len(ids) == 1 else [counting(len(ids), "result")]
    return found


def notable_functions(report: Report, most: int) -> tuple[list[Result], dict[str, list[str]]]:
    """The edited functions and the first others that differ; then the rest's names, by verdict."""
    order = ("error", "different", "unknown", "added", "removed", "equivalent")
    ranked = sorted(report.functions, key=lambda result: order.index(result.verdict))
    shown: list[Result] = []
    rest: dict[str, list[str]] = {}
    for result in ranked:
        if result.details["edited"]:
            shown.append(result)
        elif result.counterexamples and most > 0:
            shown.append(result)
            most -= 1
        else:
            rest.setdefault(result.verdict, []).append(result.id)
    return shown, rest
