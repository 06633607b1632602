"""Results on disk, by a hash of all that they depend on. A cache that fails is only a slow one."""

from __future__ import annotations

import contextlib
import hashlib
from collections.abc import Iterable
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import TypeVar

import msgspec

from ptoverify.spec.files import bundled, cache_folder, digest, write_atomically

T = TypeVar("T")


@cache
def engine_version() -> str:
    """A hash of ptoverify's own code and Python models, and the solver's version."""
    package = Path(__file__).parent.parent
    files = sorted(
        {*package.rglob("*.py"), *package.glob("asl/*.asl"), *bundled("models").glob("*/*.py")}
    )
    solver = find_spec("z3")
    site = Path(solver.origin or "").parent.parent if solver else package
    installed = sorted(path.name for path in site.glob("z3_solver-*"))
    return digest([*installed, *(path.read_text(encoding="utf-8") for path in files)])


class Cache:
    def __init__(self, enabled: bool = True) -> None:
        self.folder = cache_folder() / "results" if enabled else None

    @staticmethod
    def key(parts: Iterable[str]) -> str:
        return digest([engine_version(), *parts])

    def get(self, key: str, type_: type[T]) -> T | None:
        if self.folder is None:
            return None
        try:
            seal, _, data = (self.folder / key[:2] / key).read_bytes().partition(b"\n")
            return msgspec.json.decode(data, type=type_) if seal == _seal(key, data) else None
        except (OSError, msgspec.DecodeError):
            return None

    def put(self, key: str, value: object) -> None:
        if self.folder is not None:
            data = msgspec.json.encode(value)
            with contextlib.suppress(OSError):
                write_atomically(self.folder / key[:2] / key, _seal(key, data) + b"\n" + data)


def _seal(key: str, data: bytes) -> bytes:
    return hashlib.sha256(key.encode() + data).hexdigest().encode()
