"""Writes the settings, the workflow, the proofs and the baseline. Nothing is overwritten."""

from __future__ import annotations

import json
import os
from collections.abc import Sequence
from dataclasses import replace
from importlib.resources import files
from pathlib import Path
from string import Template

from ptoverify import __version__
from ptoverify.asl.errors import InputError
from ptoverify.asl.source import read_text
from ptoverify.jobs.baseline import Baseline, write_baseline
from ptoverify.jobs.prove import prove
from ptoverify.jobs.reach.invariants import prove_invariants, selected
from ptoverify.jobs.workspace import Progress, Settings, Workspace
from ptoverify.results import Report
from ptoverify.spec.files import bundled, save
from ptoverify.spec.proofs import CHECKOUT_SUITES
from ptoverify.spec.subject import MANIFEST, enclosing_checkout
from ptoverify.spec.suites import MARKER, VERSION

SETTINGS, WORKFLOW = "ptoverify.toml", ".github/workflows/ptoverify.yml"
SUITES, BASELINE = "proofs", "ptoverify-baseline.json"


class _Workflow(Template):
    """A workflow has dollar signs of its own."""

    delimiter = "%"


class Setup:
    """`written` and `kept` name the files, from `root`, that were made or were there before."""

    def __init__(self, settings: Settings) -> None:
        self.root = root = settings.spec or enclosing_checkout() or Path()
        if not root.is_dir():
            raise InputError(f"{root}: `init` needs the directory of a specification's repository")
        self.is_checkout = (root / MANIFEST).is_file()
        if not self.is_checkout and not settings.proofs:
            raise InputError(
                f"{root}: it has no {MANIFEST}, so no bundled suite is about it: "
                "name your own proofs with --proofs"
            )
        own = [self._inside(path) for path in settings.proofs]
        self.proofs = list(dict.fromkeys([SUITES, *own] if self.is_checkout else own))
        suites = root / SUITES
        if self.is_checkout and os.path.lexists(suites) and not (suites / MARKER).is_file():
            raise InputError(f"{suites}: it is in the way of the copy of the suites: move it first")
        self.settings = replace(settings, spec=root, proofs=[root / name for name in self.proofs])
        self.written: list[str] = []
        self.kept: list[str] = []

    def _inside(self, path: Path) -> str:
        if not path.resolve().is_relative_to(self.root.resolve()):
            raise InputError(f"{path}: a workflow cannot find proofs outside {self.root}")
        return path.resolve().relative_to(self.root.resolve()).as_posix()

    def _is_new(self, name: str) -> bool:
        exists = os.path.lexists(self.root / name)
        (self.kept if exists else self.written).append(name)
        return not exists

    def write_files(self, action: str) -> None:
        """`action` is what the workflow `uses`."""
        if self.is_checkout and self._is_new(SUITES):
            self._copy_suites()
        other = self.root / "pyproject.toml"
        if other.is_file() and "[tool.ptoverify" in read_text(other):
            self.kept.append(other.name)
        elif self._is_new(SETTINGS):
            save(self.root / SETTINGS, f'spec = "."\nproofs = {_quoted(self.proofs)}\n')
        if self._is_new(WORKFLOW):
            text = (files(__package__) / "workflow.yml").read_text(encoding="utf-8")
            proofs = json.dumps("\n".join(self.proofs), ensure_ascii=False)
            filled = _Workflow(text).substitute(action=action, baseline=BASELINE, proofs=proofs)
            save(self.root / WORKFLOW, filled)

    def _copy_suites(self) -> None:
        source, target = bundled("proofs"), self.root / SUITES
        note = "# The proofs in this directory take the place of those that come with ptoverify."
        save(target / MARKER, f'{note}\nversion = {VERSION}\ncopied_from = "{__version__}"\n')
        for suite in CHECKOUT_SUITES:
            for path in sorted(filter(Path.is_file, (source / suite).rglob("*"))):
                save(target / path.relative_to(source), path.read_bytes())

    def write_baseline(self, progress: Progress) -> Report:
        """Proves everything, unless there is a baseline already, and accepts what fails."""
        workspace, results = Workspace(self.settings), []
        if self._is_new(BASELINE):
            proofs, invariants = selected(workspace, ["all"])
            results = prove(workspace, proofs, progress) + prove_invariants(workspace, invariants)
            baseline = Baseline(workspace, results)
            entries = baseline.updated(())
            write_baseline(self.root / BASELINE, entries)
            baseline.accept(entries)
        details = {"written": self.written, "kept": self.kept}
        return workspace.report("init", results, details=details)


def _quoted(names: Sequence[str]) -> str:
    return json.dumps(list(names), ensure_ascii=False)
