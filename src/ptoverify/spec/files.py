"""Where ptoverify's own files are, and how it writes any file."""

from __future__ import annotations

import hashlib
import os
import secrets
from collections.abc import Callable, Iterable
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
    path = Path(os.path.realpath(path))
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
    """The file itself, or the `.asl` files under a directory."""
    if not path.exists():
        raise InputError(f"{path}: no such file or directory")
    return files_under(path, lambda name: name.endswith(".asl")) if path.is_dir() else [path]


def named(folder: Path, name: str) -> Path:
    """The file of that name in any letter case, as it would be found on macOS or Windows."""
    if os.path.lexists(folder / name):
        return folder / name
    return next((p for p in sorted(folder.glob("*")) if p.name.lower() == name), folder / name)


def files_under(root: Path, wanted: Callable[[str], bool]) -> list[Path]:
    """Each file once whose name in lower case is wanted. Links are followed; hidden names not."""
    found: dict[str, str] = {}
    seen: set[str] = set()
    # A link waits its turn, so that a file that has two names goes by its own.
    tops = [str(root)]
    for top in tops:
        if not os.path.isdir(top):
            found.setdefault(os.path.realpath(top), top)
            continue
        for folder, folders, names in os.walk(top, onerror=_unreadable):
            if (real := os.path.realpath(folder)) in seen:
                folders.clear()
                continue
            seen.add(real)
            folders[:] = sorted(name for name in folders if not name.startswith("."))
            for name in (*folders, *sorted(n for n in names if not n.startswith("."))):
                path, is_wanted = os.path.join(folder, name), wanted(name.lower())
                if os.path.islink(path):
                    if _is_followed(path, is_wanted, root):
                        tops.append(path)
                elif is_wanted and name not in folders:
                    found.setdefault(os.path.join(real, name), path)
    for path in found.values():
        if not os.path.isfile(path):
            raise InputError(f"{path}: not an ordinary file")
    return [Path(path) for path in sorted(found.values())]


def _is_followed(link: str, is_wanted: bool, root: Path) -> bool:
    if os.path.isdir(link):
        if Path(os.path.realpath(link)) in root.resolve().parents:
            raise InputError(f"{link}: this link leads to a directory that holds {root}")
        return True
    # A name without an ending may have been a directory's.
    if not os.path.exists(link) and (is_wanted or not Path(link).suffix):
        raise InputError(f"{link}: this link leads nowhere")
    return is_wanted


def _unreadable(error: OSError) -> None:
    raise InputError(f"{error.filename}: cannot be read: {error.strerror}")


def read_sources(path: Path, root: Path | None = None) -> list[Source]:
    """The ASL files at a path, named relative to the root, or else as the path was given."""
    skip = len(root.parts) if root else 0
    return [Source.read(file, Path(*file.parts[skip:]).as_posix()) for file in asl_files(path)]
