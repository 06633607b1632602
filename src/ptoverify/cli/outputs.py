"""The files that a command's options ask for. A format's code is imported only when it is."""

from __future__ import annotations

import contextlib
import importlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from ptoverify.asl.errors import InputError
from ptoverify.jobs.workspace import Workspace
from ptoverify.report.findings import Replay, counting, findings
from ptoverify.report.terminal import Terminal
from ptoverify.results import Report
from ptoverify.spec.files import save

_FORMATS = ("junit", "sarif", "markdown", "html")
# Writes one output, and may give lines to show about it.
Writer = Callable[[], Sequence[str] | None]


@contextlib.contextmanager
def outputs_first(
    report: Report,
    options: Mapping[str, Any],
    terminal: Terminal,
    workspace: Workspace | None = None,
    replay: Replay | None = None,
    more: Sequence[Writer] = (),
) -> Iterator[None]:
    """Writes the files before the body shows the results, since a terminal may stall.

    One that cannot be written costs neither the others nor the results: it is reported last.
    """
    lines: list[str] = []
    faults = []
    for write in (*more, *_writers(report, options, workspace, replay)):
        try:
            lines += write() or ()
        except InputError as error:
            faults.append(str(error))
    yield
    for line in lines:
        terminal.line(line)
    if faults:
        raise InputError("; ".join(faults))


def _writers(
    report: Report, options: Mapping[str, Any], workspace: Workspace | None, replay: Replay | None
) -> Iterator[Writer]:
    if options.get("json"):
        yield partial(save, options["json"], report.to_json())
    if wanted := [name for name in _FORMATS if options.get(name)]:
        from ptoverify.jobs.exhibits.material import Material

        material = Material(report, workspace)

        def write(name: str) -> None:
            render = importlib.import_module(f"ptoverify.report.formats.{name}").render
            save(options[name], render(report, material, replay))

        yield from (partial(write, name) for name in wanted)
    if workspace and (folder := options.get("emit_tests")):
        yield partial(_emit_tests, report, workspace, folder)


def _emit_tests(report: Report, workspace: Workspace, folder: Path) -> list[str]:
    from ptoverify.jobs.exhibits.tests import emit_tests

    wanted = (f for f in findings(report) if f.level != "known" or report.command != "diff")
    emitted = emit_tests(workspace, [run for finding in wanted for run in finding.runs], folder)
    written = {test.path for test in emitted} - {None}
    return [
        *(f"No test for {test.id}: {test.reason}" for test in emitted if test.path is None),
        f"Wrote {counting(len(written), 'test')} to {folder}",
    ]
