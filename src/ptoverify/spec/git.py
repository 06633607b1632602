"""A specification as it stands in a git revision. Nothing in the checkout is touched."""

from __future__ import annotations

import glob
import os
import subprocess
from collections.abc import Collection
from fnmatch import fnmatchcase
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from ptoverify.asl.errors import InputError
from ptoverify.spec.files import save
from ptoverify.spec.generated import TOOLS
from ptoverify.spec.subject import MANIFEST

_LINK = "120000"
# A hook gets these from git. They are about the hook's repository, wherever the spec may be.
_LOCATORS = ("GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_PREFIX")
_DEEPEN = "this is a shallow clone, so fetch more of it, as with `git fetch --unshallow`"


class _Entry(NamedTuple):
    mode: str
    kind: str
    object: str


class Repository:
    """The git history of a spec, which may be a whole repository, a directory in one, or a file.

    `absent` gains each submodule that an export left out, since it is not checked out.
    """

    def __init__(self, spec: Path) -> None:
        if not spec.exists():
            raise InputError(f"{spec}: no such file or directory")
        self.spec = spec
        self.file = None if spec.is_dir() else spec.name
        self.folder = spec.parent if self.file else spec
        self.absent: list[str] = []
        try:
            self.is_shallow = self._git("rev-parse", "--is-shallow-repository").strip() == b"true"
        except InputError as error:
            if "GIT_DIR" not in os.environ:
                raise
            hint = "GIT_DIR is not followed, so the spec must lie in a work tree"
            raise InputError(f"{error}; {hint}") from None

    def _missing(self, message: str) -> InputError:
        """The error for a commit that cannot be found."""
        return InputError(f"{message}; {_DEEPEN}" if self.is_shallow else message)

    def commit(self, revision: str) -> str:
        try:
            found = self._git("rev-parse", "--verify", "--end-of-options", f"{revision}^{{commit}}")
        except InputError:
            message = f"`{revision}` is neither a directory nor a revision of {self.spec}"
            raise self._missing(message) from None
        return found.decode().strip()

    def merge_base(self, one: str, other: str) -> str:
        commits = self.commit(one), self.commit(other)
        try:
            return self._git("merge-base", *commits).decode().strip()
        except InputError:
            raise self._missing(f"`{one}` and `{other}` have no merge base") from None

    def is_ancestor(self, one: str, other: str) -> bool:
        """False, too, where a shallow clone lacks the commits between them."""
        try:
            return self.merge_base(one, other) == self.commit(one)
        except InputError:
            return False

    def export(self, commit: str, into: Path, folders: Collection[str] = ()) -> Path:
        """Copies what ptoverify reads of a commit into a directory, and gives the spec's path.

        Of the `folders`, it copies everything.
        """
        entries = self._entries(commit)
        patterns = ["*"] if self.file else ["*.[aA][sS][lL]"]
        if MANIFEST in entries:
            patterns = [MANIFEST, *TOOLS, f"asl/{patterns[0]}"]
        patterns += [f"{glob.escape(folder)}/*" for folder in folders]
        if not self._copy(commit, entries, "", patterns, into):
            raise InputError(f"{self.spec}: there is no `.asl` file in it at {commit[:8]}")
        return into / self.file if self.file else into

    def _entries(self, commit: str) -> dict[str, _Entry]:
        listing = self._git("ls-tree", "-r", "-z", commit, "--", self.file or ".")
        rows = (os.fsdecode(row).split("\t", 1) for row in listing.split(b"\0") if row)
        return {name: _Entry(*about.split()) for about, name in rows}

    def _copy(
        self, commit: str, entries: dict[str, _Entry], prefix: str, patterns: list[str], into: Path
    ) -> int:
        """Gives the number of files. In a submodule, `prefix` is its path in the spec."""

        def is_wanted(name: str) -> bool:
            return any(fnmatchcase(prefix + name, pattern) for pattern in patterns)

        wanted, count = {}, 0
        for name, entry in entries.items():
            if any(part.startswith(".") for part in PurePosixPath(name).parts):
                continue
            if entry.kind == "commit" and is_wanted(f"{name}/unit.asl"):
                count += self._copy_submodule(name, entry.object, prefix, patterns, into)
            elif entry.kind == "blob" and is_wanted(name):
                if entry.mode == _LINK:
                    raise InputError(f"{self.spec}: {name} is a symbolic link at {commit[:8]}")
                wanted[name] = entry.object
        contents = self._read(commit, set(wanted.values()))
        for name, object_ in wanted.items():
            save(into / prefix / name, contents[object_])
        return count + len(wanted)

    def _copy_submodule(
        self, name: str, commit: str, prefix: str, patterns: list[str], into: Path
    ) -> int:
        if not (self.folder / name / ".git").exists():
            self.absent.append(prefix + name)
            return 0
        inner = Repository(self.folder / name)
        inner.absent = self.absent
        try:
            entries = inner._entries(commit)
        except InputError:
            message = f"the submodule lacks its commit {commit[:8]}: run `git fetch` in it"
            raise InputError(f"{inner.spec}: {message}") from None
        return inner._copy(commit, entries, f"{prefix}{name}/", patterns, into)

    def _read(self, commit: str, objects: Collection[str]) -> dict[str, bytes]:
        self._fetch_missing(commit, objects)
        output, contents, at = self._git("cat-file", "--batch", lines=objects), {}, 0
        for object_ in objects:
            end = output.index(b"\n", at)
            _, kind, *size = output[at:end].split()
            if kind != b"blob":
                raise InputError(f"{self.spec}: git cannot read the object {object_}")
            at = end + 1 + int(size[0]) + 1
            contents[object_] = output[end + 1 : at - 1]
        return contents

    def _fetch_missing(self, commit: str, objects: Collection[str]) -> None:
        """In a partial clone, asks for all the blobs at once; git would ask for each alone."""
        settings = self._git("config", "--list", "--name-only").decode(errors="replace").split("\n")
        remotes = [
            key.removeprefix("remote.").removesuffix(".promisor")
            for key in settings
            if fnmatchcase(key, "remote.*.promisor")
        ]
        if not remotes:
            return
        known = self._git("rev-list", "--objects", "--missing=print", "--no-walk", commit)
        absent = {line[1:].decode() for line in known.split(b"\n") if line.startswith(b"?")}
        if missing := absent.intersection(objects):
            self._git(
                *("-c", "fetch.negotiationAlgorithm=noop", "fetch", "--no-tags", "--no-auto-gc"),
                *("--no-write-fetch-head", "--recurse-submodules=no", "--filter=blob:none"),
                *("--stdin", "--", remotes[0]),
                lines=missing,
            )

    def _git(self, *arguments: str, lines: Collection[str] = ()) -> bytes:
        command = ["git", "--literal-pathspecs", "-C", str(self.folder), *arguments]
        given = "".join(f"{line}\n" for line in lines).encode()
        environment = {name: text for name, text in os.environ.items() if name not in _LOCATORS}
        try:
            done = subprocess.run(
                command, input=given, capture_output=True, check=False, env=environment
            )
        except OSError as error:
            raise InputError(f"git cannot be run: {error.strerror}") from None
        if done.returncode:
            said = done.stderr.decode(errors="replace").strip().partition("\n")[0]
            raise InputError(f"{self.spec}: git failed: {said}")
        return done.stdout
