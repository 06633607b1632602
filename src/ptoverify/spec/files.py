"""Where ptoverify's own files are, and how it writes any file."""

from __future__ import annotations

import hashlib
import os
import secrets
from collections.abc import Iterable
from pathlib import Path

import platformdirs

from ptoverify.asl.errors import InputError
from ptoverify.asl.source import Source


def bundled(name: str) -> Path:
    """`models` or `proofs`: inside the package once installed, beside `src` in a clone."""
    package = Path(__file__).resolve().parent.parent
    return package / name if (package / name).is_dir() else package.parent.parent / name


def cache_folder() -> Path:
    return Path(os.environ.get("PTOVERIFY_CACHE") or platformdirs.user_cache_dir("ptoverify"))


def digest(parts: Iterable[str]) -> str:
    total = hashlib.sha256()
    for part in parts:
        data = part.encode(errors="surrogatepass")
        total.update(b"%d:" % len(data) + data)
    return total.hexdigest()


def write_atomically(path: Path, data: bytes) -> None:
    """A reader sees the old file or the new one, never a part. Raises OSError."""
    if path.exists() and not path.is_file():
        path.write_bytes(data)
        return
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary = path.with_name(f".{secrets.token_hex(8)}.tmp")
    try:
        temporary.write_bytes(data)
        temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)


def save(path: Path, data: bytes | str) -> None:
    """Writes a file that the user asked for."""
    try:
        write_atomically(path, data.encode(errors="replace") if isinstance(data, str) else data)
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {error.strerror}") from error


def asl_files(path: Path) -> list[Path]:
    """The file itself, or the `.asl` files under a directory, leaving out hidden ones."""
    if not path.exists():
        raise InputError(f"{path}: no such file or directory")
    if not path.is_dir():
        return [path]
    found = []
    for folder, folders, names in os.walk(path, onerror=_unreadable):
        folders[:] = [name for name in folders if not name.startswith(".")]
        found += [f"{folder}/{n}" for n in names if n.lower().endswith(".asl") and n[0] != "."]
    return [Path(name) for name in sorted(found)]


def _unreadable(error: OSError) -> None:
    raise InputError(f"{error.filename}: cannot be read: {error.strerror}")


def read_sources(path: Path, root: Path | None = None) -> list[Source]:
    """The ASL files at a path, named relative to the root, or else as the path was given."""
    skip = len(root.parts) if root else 0
    return [Source.read(file, Path(*file.parts[skip:]).as_posix()) for file in asl_files(path)]
