"""Which commit a specification on disk is, and whether its files still are that commit's."""

from __future__ import annotations

import hashlib
import os
import subprocess
from collections.abc import Sequence
from pathlib import Path, PurePosixPath

from ptoverify.asl.source import Source


def commit_of(root: Path) -> str | None:
    if not (root / ".git").exists():
        return None
    return _git(root, "rev-parse", "--verify", "--quiet", "HEAD").strip() or None


def is_modified(root: Path, commit: str, units: Sequence[Source], folder: str) -> bool:
    """Whether a unit was edited, added to `folder` or removed from it since the commit.

    `git status` would do, but it runs the filters and hooks that the tree's own settings name.
    """
    rows = (row.split("\t", 1) for row in _git(root, "ls-tree", "-rz", commit).split("\0") if row)
    entries = {name: about.split() for about, name in rows}
    for name in entries:
        is_unit = name.startswith(folder) and name.lower().endswith(".asl")
        if is_unit and not os.path.lexists(root / name):
            return True
    # The commit does not have the text behind a link or in a submodule.
    opaque = {name for name, (mode, _, _) in entries.items() if not mode.startswith("100")}
    for unit in units:
        if opaque and not opaque.isdisjoint(
            [unit.name, *map(str, PurePosixPath(unit.name).parents)]
        ):
            continue
        if unit.name not in entries or not _has_hash(unit, entries[unit.name][2]):
            return True
    return False


def _has_hash(unit: Source, wanted: str) -> bool:
    def hashed(data: bytes) -> str:
        algorithm = "sha1" if len(wanted) == 40 else "sha256"
        return hashlib.new(algorithm, b"blob %d\0%b" % (len(data), data)).hexdigest()

    # Git may have changed the line endings when it checked the file out.
    if hashed(unit.text.encode()) == wanted:
        return True
    return unit.path is not None and hashed(unit.path.read_bytes()) == wanted


def _git(root: Path, *arguments: str) -> str:
    """Nothing if git is missing or fails. The repository is named, since a hook sets GIT_DIR."""
    command = ["git", f"--git-dir={root / '.git'}", *arguments]
    try:
        return os.fsdecode(subprocess.run(command, capture_output=True, check=False).stdout)
    except OSError:
        return ""
