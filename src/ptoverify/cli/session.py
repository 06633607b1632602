"""The steps that every command takes: open the subject, show the results, write the reports."""

from __future__ import annotations

import contextlib
import shlex
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from ptoverify.cli.arguments import DASH, protect
from ptoverify.cli.outputs import Writer, outputs_first
from ptoverify.cli.settings import settings_from
from ptoverify.jobs.workspace import Progress, Settings, Workspace
from ptoverify.report.findings import Replay
from ptoverify.report.terminal import Terminal
from ptoverify.results import Report, Result, exit_status
from ptoverify.spec.files import cache_folder, digest, write_atomically


class Session:
    """Creating one prints the first line, which names the subject."""

    def __init__(
        self,
        options: Mapping[str, Any],
        settings: Settings | None = None,
        stderr: bool = False,
        workspace: Workspace | None = None,
    ) -> None:
        self.started = time.monotonic()
        self.options = options
        self.workspace = workspace or Workspace(settings or settings_from(options))
        used = self.workspace.settings
        protect(filter(None, [used.spec, *used.proofs]))
        self.terminal = Terminal(stderr, bool(options.get("verbose")))
        self.terminal.subject(self.workspace.info())

    def writing(
        self, report: Report, replay: Replay | None = None, more: Sequence[Writer] = ()
    ) -> contextlib.AbstractContextManager[None]:
        """Writes the files that the options ask for, before the body shows the results."""
        return outputs_first(report, self.options, self.terminal, self.workspace, replay, more)

    @contextlib.contextmanager
    def running(
        self,
        command: str,
        shown: Callable[[Result], bool] = lambda _: True,
        kept: Callable[[Result], bool] = lambda _: True,
    ) -> Iterator[Progress]:
        """Shows the progress. On an interrupt, it writes the results so far that are `kept`."""
        results: list[Result] = []
        with self.interruptible(command, results), self.terminal.progress(shown) as show:

            def progress(result: Result, total: int) -> None:
                if kept(result):
                    results.append(result)
                show(result, total)

            yield progress

    @contextlib.contextmanager
    def interruptible(self, command: str, results: list[Result]) -> Iterator[None]:
        """On an interrupt, writes the results that are in the list by then."""
        try:
            yield
        except KeyboardInterrupt:
            report = self.workspace.report(command, results)
            # It is no shard of a run, so `merge` will refuse it.
            report.shard, report.details = None, {"interrupted": True}
            with outputs_first(report, self.options, self.terminal):
                self.tally(report)
            raise

    def finish(
        self,
        report: Report,
        replayable: bool = True,
        more: Sequence[Writer] = (),
        preface: Callable[[Terminal, Report], None] | None = None,
    ) -> int:
        """Writes the reports, shows what went wrong and the totals, and gives the exit status.

        `more` writes the command's own files, and `preface` shows its own lines.
        """
        failing = replayable and any(
            not result.ok and result.counterexamples for result in report.results
        )
        replay = self._replay(report) if failing else None
        with self.writing(report, replay, more):
            if preface:
                preface(self.terminal, report)
            self.terminal.details(report.results, replay)
            self.tally(report)
        return exit_status(report.results)

    def tally(self, report: Report) -> None:
        self.terminal.tally(report.results, time.monotonic() - self.started)

    def finish_diff(self, report: Report, replayable: bool) -> None:
        from ptoverify.report.changes import show_diff

        broken = any(result.change == "newly broken" for result in report.results)
        replay = self._replay(report) if replayable and broken else None
        with self.writing(report, replay):
            show_diff(self.terminal, report, replay)

    def _replay(self, report: Report) -> Replay | None:
        stored = self._stored(report)
        return partial(self._replay_command, stored) if stored else None

    def _stored(self, report: Report) -> Path | None:
        """A file with the counterexamples: the user's, or else one beside the cache."""
        if (given := self.options.get("json")) and Path(given).name != DASH:
            return Path(given)
        runs = (repr((r.id, r.counterexamples)) for r in report.results)
        path = cache_folder() / "reports" / f"{digest([repr(report.subject), *runs])[:12]}.json"
        with contextlib.suppress(OSError):
            write_atomically(path, report.to_json())
            return path
        return None

    def _replay_command(self, report: Path, result: Result) -> str:
        info = self.workspace.info()
        words = ["ptoverify", "replay", str(report), result.id]
        if info.path:
            words += ["--spec", info.path]
        for path in info.proofs:
            words += ["--proofs", path]
        for name, value in info.config.items():
            words += ["--config", f"{name}={value}"]
        return shlex.join(words)
