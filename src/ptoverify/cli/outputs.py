"""The files that a command's options ask for. A format's code is imported only when it is."""

from __future__ import annotations

import importlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ptoverify.asl.errors import InputError
from ptoverify.jobs.workspace import Workspace
from ptoverify.report.findings import Replay, counting, findings
from ptoverify.report.terminal import Terminal
from ptoverify.results import Report
from ptoverify.spec.files import save

_FORMATS = ("junit", "sarif", "markdown", "html")


def write_outputs(
    report: Report,
    options: Mapping[str, Any],
    terminal: Terminal,
    workspace: Workspace | None = None,
    replay: Replay | None = None,
) -> None:
    """One file that cannot be written does not cost the others."""
    faults = _save(options["json"], report.to_json()) if options.get("json") else []
    if wanted := [name for name in _FORMATS if options.get(name)]:
        from ptoverify.jobs.exhibits.material import Material

        material = Material(report, workspace)
        for name in wanted:
            render = importlib.import_module(f"ptoverify.report.formats.{name}").render
            faults += _save(options[name], render(report, material, replay))
    if workspace and (folder := options.get("emit_tests")):
        _emit_tests(report, workspace, folder, terminal)
    if faults:
        raise InputError("; ".join(faults))


def _save(path: Path, data: bytes | str) -> list[str]:
    try:
        save(path, data)
    except InputError as error:
        return [str(error)]
    return []


def _emit_tests(report: Report, workspace: Workspace, folder: Path, terminal: Terminal) -> None:
    from ptoverify.jobs.exhibits.tests import emit_tests

    wanted = (f for f in findings(report) if f.level != "known" or report.command != "diff")
    emitted = emit_tests(workspace, [run for finding in wanted for run in finding.runs], folder)
    for test in emitted:
        if test.path is None:
            terminal.line((f"No test for {test.id}: ", "yellow"), test.reason)
    written = {test.path for test in emitted} - {None}
    terminal.line(f"Wrote {counting(len(written), 'test')} to {folder}")
