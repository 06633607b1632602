"""A specification as it stands in a git revision. Nothing in the checkout is touched."""

from __future__ import annotations

import os
import subprocess
from collections.abc import Collection
from fnmatch import fnmatchcase
from pathlib import Path, PurePosixPath

from ptoverify.asl.errors import InputError
from ptoverify.spec.files import save
from ptoverify.spec.generated import GENERATOR
from ptoverify.spec.subject import MANIFEST

_LINK = "120000"


class Repository:
    """The git history of a spec, which may be a whole repository, a directory in one, or a file."""

    def __init__(self, spec: Path) -> None:
        if not spec.exists():
            raise InputError(f"{spec}: no such file or directory")
        self.spec = spec
        self.file = None if spec.is_dir() else spec.name
        self.folder = spec.parent if self.file else spec
        self._git("rev-parse", "--git-dir")

    def commit(self, revision: str) -> str:
        try:
            found = self._git("rev-parse", "--verify", "--end-of-options", f"{revision}^{{commit}}")
        except InputError:
            raise InputError(
                f"`{revision}` is neither a directory nor a revision of {self.spec}"
                " (a shallow clone may have to fetch it first)"
            ) from None
        return found.decode().strip()

    def export(self, commit: str, into: Path, generate: bool) -> Path:
        """Copies what ptoverify reads of a commit into a directory, and gives the spec's path."""
        listing = self._git("ls-tree", "-r", "-z", commit, "--", self.file or ".")
        rows = (os.fsdecode(row).split("\t", 1) for row in listing.split(b"\0") if row)
        entries = {name: about.split() for about, name in rows}
        patterns = ["*"] if self.file else ["*.[aA][sS][lL]"]
        if MANIFEST in entries:
            tools = ["scripts/*.py", "spec/catalog/*"] if generate else []
            patterns = [MANIFEST, GENERATOR, f"asl/{patterns[0]}", *tools]
        wanted = {}
        for name, (mode, kind, object_) in entries.items():
            hidden = any(part.startswith(".") for part in PurePosixPath(name).parts)
            if kind == "blob" and not hidden and any(fnmatchcase(name, p) for p in patterns):
                if mode == _LINK:
                    raise InputError(f"{self.spec}: {name} is a symbolic link at {commit[:8]}")
                wanted[name] = object_
        if not wanted:
            raise InputError(f"{self.spec}: there is no `.asl` file in it at {commit[:8]}")
        contents = self._read(commit, set(wanted.values()))
        for name, object_ in wanted.items():
            save(into / name, contents[object_])
        return into / self.file if self.file else into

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
        remotes = [key[7:-9] for key in settings if fnmatchcase(key, "remote.*.promisor")]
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
        try:
            done = subprocess.run(command, input=given, capture_output=True, check=False)
        except OSError as error:
            raise InputError(f"git cannot be run: {error.strerror}") from None
        if done.returncode:
            said = done.stderr.decode(errors="replace").strip().partition("\n")[0]
            raise InputError(f"{self.spec}: git failed: {said}")
        return done.stdout
