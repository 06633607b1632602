"""Results on a terminal, or as plain lines in a log."""

from __future__ import annotations

import shlex
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

from rich.console import Console
from rich.text import Text

from ptoverify.asl.visible import inert
from ptoverify.jobs.workspace import Progress
from ptoverify.report.defects import Defect, defects
from ptoverify.report.findings import (
    Replay,
    account,
    counting,
    limits,
    some,
    standing,
    subject_name,
)
from ptoverify.results import INCONCLUSIVE, Counterexample, Location, Report, Result, SubjectInfo

if TYPE_CHECKING:
    from rich.progress import Progress as Bar

_ESTIMATE_AFTER = 3.0
# Without --verbose, a run with more results than this only counts those that pass.
_FEW_RESULTS = 20
# And more bounds, axioms or notes than this are only counted.
_FEW_LIMITS = 3
# A log shows this many seconds apart that the run is going on.
_QUIET_SECONDS = 10.0


def verdict_style(result: Result) -> str:
    if result.ok:
        return "dim" if result.verdict == "skipped" else "green"
    return "yellow" if result.verdict in INCONCLUSIVE else "bold red"


class _Estimate:
    """The time that is left, if the rest goes as fast as the results that took any work."""

    def __init__(self) -> None:
        self.started, self.worked = time.monotonic(), 0

    def after(self, result: Result, remaining: int) -> str:
        self.worked += not result.cached
        elapsed = time.monotonic() - self.started
        if not remaining or not self.worked or elapsed < _ESTIMATE_AFTER:
            return ""
        left = elapsed / self.worked * remaining
        return f"  about {left / 60:.0f} min left" if left > 90 else f"  about {left:.0f} s left"


class Terminal:
    def __init__(self, stderr: bool = False, verbose: bool = False) -> None:
        self.verbose = verbose
        self.console = Console(stderr=stderr, highlight=False, soft_wrap=True, emoji=False)

    def line(self, *parts: str | tuple[str, str]) -> None:
        """Prints pieces of text, each with a style or without. None of it is markup."""
        text = Text.assemble(
            *(inert(p) if isinstance(p, str) else (inert(p[0]), p[1]) for p in parts)
        )
        self.console.print(Text("| ") + text if text.plain.lstrip().startswith("::") else text)

    def subject(self, info: SubjectInfo, label: str = "Subject") -> None:
        self.line((f"{label}: ", "bold"), subject_name(info))

    def result(self, result: Result, prefix: str = "", suffix: str = "") -> None:
        notes = []
        if result.ok and result.verdict == "refuted":
            notes.append("as expected")
        if any(example.supplied for example in result.counterexamples):
            notes.append("supplied witness")
        notes.append("cached" if result.cached else f"{result.seconds:.1f} s")
        self.line(
            (prefix, "dim"),
            (f"{result.verdict:<8} ", verdict_style(result)),
            result.id,
            (f"  ({', '.join(notes)}){suffix}", "dim"),
        )

    @contextmanager
    def progress(
        self, shown: Callable[[Result], bool] = lambda _: True, label: str = ""
    ) -> Iterator[Progress]:
        """A line for each result that is `shown`, and on a terminal a bar under them.

        In a long run, one that passes is shown only with --verbose.
        """
        done, estimate = 0, _Estimate()
        last_line = estimate.started
        bar: Bar | None = None

        def advance(result: Result, total: int) -> None:
            nonlocal done, last_line
            done += 1
            left = estimate.after(result, total - done)
            count = f"[{done:>{len(str(total))}}/{total}] "
            if shown(result) and (self.verbose or total <= _FEW_RESULTS or not result.ok):
                self.result(result, count, "" if bar else left)
            elif not bar and time.monotonic() - last_line >= _QUIET_SECONDS:
                self.line((f"{count}{label}".rstrip() + left, "dim"))
                last_line = time.monotonic()
            if bar:
                bar.update(task, completed=done, total=total, description=left, refresh=True)

        if not self.console.is_interactive:
            yield advance
            return
        from rich import progress

        columns = progress.BarColumn(), progress.MofNCompleteColumn(), progress.TimeElapsedColumn()
        # No refreshing thread: workers are forked, and must not inherit a lock that one holds.
        bar = progress.Progress(
            *columns,
            label,
            "{task.description}",
            console=self.console,
            transient=True,
            auto_refresh=False,
        )
        with bar:
            task = bar.add_task("", total=None)
            bar.refresh()
            yield advance

    def details(self, results: Sequence[Result], replay: Replay | None = None) -> None:
        """Each defect once, then each reason once, then the bounds and axioms."""
        for defect in defects(results):
            self.defect(defect, replay(defect.owner) if replay else None)
        if self.verbose or len(results) <= _FEW_RESULTS:
            self.reasons(sorted(results, key=lambda result: result.ok))
        else:
            self.reasons([result for result in results if not result.ok])
        self.limits(results)

    def reasons(self, results: Sequence[Result]) -> None:
        reasons: dict[tuple[str, str], list[Result]] = {}
        for result in results:
            if result.reason:
                reasons.setdefault((result.verdict, result.reason), []).append(result)
        for (verdict, reason), alike in reasons.items():
            self.line()
            self.line((f"{verdict}: ", verdict_style(alike[0])), reason)
            self.field("for", some([result.id for result in alike]))
            if verdict == "unknown" and alike[0].open_goals:
                self.field("next", [f"ptoverify explain {shlex.quote(alike[0].id)}"])

    def notes(self, report: Report) -> None:
        for note in report.details.get("notes", ()):
            self.line(note)

    def unused_contracts(self, contracts: Sequence[Result]) -> None:
        for result in contracts:
            if result.verdict not in ("proved", "skipped"):
                self.line(
                    (f"The contract {result.id} is {result.verdict}, so it is not used.", "yellow")
                )

    def limits(self, results: Sequence[Result]) -> None:
        """What the verdicts rest on. Without --verbose that is a few lines, however many."""
        found = limits(results)
        if self.verbose:
            for text, ids in found.items():
                self.line()
                self.line(text)
                self.field("for", ids)
            return
        lines, counts = [], []
        for kind in ("bound", "axiom", "contract", "note"):
            texts = [text for text in found if text.startswith(kind)]
            if kind != "contract" and len(texts) <= _FEW_LIMITS:
                lines += texts
            elif texts:
                counts.append(counting(len(texts), kind))
        if counts:
            lines.append(f"The verdicts come with {', '.join(counts)}: --verbose lists them.")
        if lines:
            self.line()
        for text in lines:
            self.line((text, "dim"))

    def defect(self, defect: Defect, replay: str | None = None, apart: bool = True) -> None:
        failure = defect.example.failure
        if apart:
            self.line()
        what, colon, how = failure.title.partition(":")
        self.line((what, "bold red"), colon, how)
        self.source(failure)
        self.field("breaks", some([result.id for result in defect.results]))
        self.run(defect.example)
        if replay:
            self.field("replay", [replay])

    def source(self, place: Location) -> None:
        text = place.source.replace("\t", " ")
        indent = len(text) - len(text.lstrip())
        self.line((f"  {place.file}:{place.line}", "cyan"))
        self.line((f"  {place.line:>6} | ", "dim"), text.strip()[:400])
        marks = " " * (place.column - 1 - indent) + "^" * max(place.length, 1)
        self.line(("         | ", "dim"), (marks[:400], "red"))

    def run(self, example: Counterexample) -> None:
        for name, lines in account(example):
            self.field(name, lines)

    def field(self, name: str, lines: Iterable[str], indent: int = 2) -> None:
        """Lines in a column beside a name. Without any lines, the name is not shown."""
        for number, text in enumerate(lines):
            self.line((f"{' ' * indent}{'' if number else name:<10}", "bold"), text)

    def tally(self, results: Sequence[Result], seconds: float) -> None:
        names = map(standing, results)
        counts = ", ".join(f"{count} {name}" for name, count in Counter(names).items())
        cached = sum(result.cached for result in results)
        self.line()
        self.line(
            (counts or "nothing to report", "bold"),
            f" in {seconds:.1f} s",
            f" ({cached} from the cache)" if cached else "",
        )
