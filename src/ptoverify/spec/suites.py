"""A specification's own copy of the bundled suites, which `init` writes and a marker file names."""

from __future__ import annotations

import tomllib
from collections.abc import Sequence
from pathlib import Path

from ptoverify.asl.errors import InputError
from ptoverify.asl.source import Source, read_text
from ptoverify.spec.files import asl_files, bundled

MARKER, VERSION = "suites.toml", 1


def copy_among(paths: Sequence[Path]) -> Path | None:
    """The first of these directories of proofs that replaces the bundled ones."""
    folder = next((path for path in paths if (path / MARKER).is_file()), None)
    if folder:
        try:
            version = tomllib.loads(read_text(folder / MARKER)).get("version")
        except (tomllib.TOMLDecodeError, RecursionError) as error:
            raise InputError(f"{folder / MARKER}: {error}") from None
        if version != VERSION:
            message = f"version {version!r} is not one that this ptoverify reads"
            raise InputError(f"{folder / MARKER}:1: {message}")
    return folder


def suite_sources(copy: Path | None) -> list[Source]:
    """The bundled proof files, or those of a copy under the same names."""
    folder = copy or bundled("proofs")
    return [
        Source.read(file, f"proofs/{file.relative_to(folder).as_posix()}")
        for file in asl_files(folder)
    ]
