"""Results on a terminal, or as plain lines in a log."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from rich.console import Console
from rich.text import Text

from ptoverify.report.defects import Defect, defects
from ptoverify.verify.results import INCONCLUSIVE, Counterexample, Location, Result, SubjectInfo
from ptoverify.verify.workspace import Progress

_MOST_VALUES = 24
_MOST_FRAMES = 12
# Control characters, and the sequences that a CI runner takes for a command.
_UNSAFE = re.compile(
    r"[\x00-\x08\x0a-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]|(?<=#)#(?=\w*\[)"
)


def inert(text: str) -> str:
    """Text from a specification, unable to steer a terminal or a CI log."""
    return _UNSAFE.sub(lambda match: f"\\x{ord(match[0]):02x}", text)


def verdict_style(result: Result) -> str:
    if result.ok:
        return "dim" if result.verdict == "skipped" else "green"
    return "yellow" if result.verdict in INCONCLUSIVE else "bold red"


class Terminal:
    def __init__(self, stderr: bool = False) -> None:
        self.console = Console(stderr=stderr, highlight=False, soft_wrap=True, emoji=False)

    def line(self, *parts: str | tuple[str, str]) -> None:
        """Prints pieces of text, each with a style or without. None of it is markup."""
        text = Text.assemble(
            *(inert(p) if isinstance(p, str) else (inert(p[0]), p[1]) for p in parts)
        )
        self.console.print(Text("| ") + text if text.plain.lstrip().startswith("::") else text)

    def subject(self, info: SubjectInfo) -> None:
        commit = f" at {info.commit[:8]}" if info.commit else ""
        config = "".join(f", {name}={value}" for name, value in info.config.items())
        self.line(("Subject: ", "bold"), f"{info.path or info.spec}{commit}{config}")

    def result(self, result: Result, prefix: str = "") -> None:
        note = "as expected, " * (result.ok and result.verdict == "refuted")
        note += "supplied witness, " * any(example.supplied for example in result.counterexamples)
        note += "cached" if result.cached else f"{result.seconds:.1f} s"
        self.line(
            (prefix, "dim"),
            (f"{result.verdict:<8} ", verdict_style(result)),
            result.id,
            (f"  ({note})", "dim"),
        )

    @contextmanager
    def progress(self, shown: Callable[[Result], bool] = lambda _: True) -> Iterator[Progress]:
        """A line for each result that is `shown`, and on a terminal a bar under them."""
        done = 0

        def advance(result: Result, total: int) -> None:
            nonlocal done
            done += 1
            if shown(result):
                self.result(result, f"[{done:>{len(str(total))}}/{total}] ")
            elif not bar and done % max(total // 20, 1) == 0:
                self.line((f"[{done:>{len(str(total))}}/{total}]", "dim"))
            if bar:
                bar.update(task, completed=done, total=total, refresh=True)

        bar = None
        if not self.console.is_interactive:
            yield advance
            return
        from rich import progress

        columns = progress.BarColumn(), progress.MofNCompleteColumn(), progress.TimeElapsedColumn()
        # No refreshing thread: workers are forked, and must not inherit a lock that one holds.
        with progress.Progress(
            *columns, console=self.console, transient=True, auto_refresh=False
        ) as bar:
            task = bar.add_task("", total=None)
            bar.refresh()
            yield advance

    def details(
        self, results: Sequence[Result], replay: Callable[[Result], str] | None = None
    ) -> None:
        """Each defect once, then each reason once, then the bounds and axioms."""
        for defect in defects(results):
            self.defect(defect, replay(defect.owner) if replay else None)
        reasons: dict[tuple[str, str], list[Result]] = {}
        limits: dict[str, list[str]] = {}
        for result in results:
            if result.reason:
                reasons.setdefault((result.verdict, result.reason), []).append(result)
            axioms = (text for text in result.assumptions if text.startswith("axiom "))
            for text in (*(f"bound: {bound}" for bound in result.bounds), *axioms):
                limits.setdefault(text, []).append(result.id)
        for (verdict, reason), alike in reasons.items():
            self.line()
            self.line((f"{verdict}: ", verdict_style(alike[0])), reason)
            self._field("for", _some([result.id for result in alike]))
        for text, ids in limits.items():
            self.line()
            self.line(text)
            self._field("for", _some(ids))

    def defect(self, defect: Defect, replay: str | None = None) -> None:
        failure = defect.example.failure
        self.line()
        self.line(
            (f"{failure.kind} fails", "bold red"),
            f" in {failure.function or 'the expression'}: {failure.message}",
        )
        self.source(failure)
        self._field("breaks", _some([result.id for result in defect.results]))
        self.run(defect.example)
        if replay:
            self._field("replay", [replay])

    def source(self, place: Location) -> None:
        text = place.source.replace("\t", " ")
        indent = len(text) - len(text.lstrip())
        self.line((f"  {place.file}:{place.line}", "cyan"))
        self.line((f"  {place.line:>6} | ", "dim"), text.strip()[:400])
        marks = " " * (place.column - 1 - indent) + "^" * max(place.length, 1)
        self.line(("         | ", "dim"), (marks[:400], "red"))

    def run(self, example: Counterexample) -> None:
        def assignments(values: dict[str, str]) -> list[str]:
            return _some([f"{path} = {text[:200]}" for path, text in values.items()])

        self._field(
            "inputs", assignments(example.inputs) + ["(supplied by the proof)"] * example.supplied
        )
        self._field("state", assignments(example.state))
        self._field(
            "arbitrary",
            _some([", ".join(assignments(choice)) or "base value" for choice in example.arbitrary]),
        )
        frames = [
            f"{frame.function}  {frame.file}:{frame.line}".strip()
            for frame in reversed(example.stack)
        ]
        self._field("stack", _some(frames, _MOST_FRAMES))
        self._field("model", [example.model] if example.model else [])

    def _field(self, name: str, lines: list[str]) -> None:
        for number, text in enumerate(lines):
            self.line((f"  {'' if number else name:<10}", "bold"), text)

    def tally(self, results: Sequence[Result], seconds: float) -> None:
        names = (r.verdict + " as expected" * (r.ok and r.verdict == "refuted") for r in results)
        counts = ", ".join(f"{count} {name}" for name, count in Counter(names).items())
        cached = sum(result.cached for result in results)
        self.line()
        self.line(
            (counts or "nothing to report", "bold"),
            f" in {seconds:.1f} s",
            f" ({cached} from the cache)" * bool(cached),
        )


def _some(lines: list[str], most: int = _MOST_VALUES) -> list[str]:
    return lines if len(lines) <= most else [*lines[:most], f"and {len(lines) - most} more"]
