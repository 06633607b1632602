"""A specification's own copy of the bundled suites, which `init` writes and a marker file names."""

from __future__ import annotations

import tomllib
from collections.abc import Sequence
from pathlib import Path

from ptoverify.asl.source import Source, read_text
from ptoverify.spec.files import asl_files, bundled
from ptoverify.stored import complaint, other_version

MARKER, VERSION = "suites.toml", 1


def copy_among(paths: Sequence[Path]) -> Path | None:
    """The first of these directories of proofs that replaces the bundled ones."""
    folder = next((path for path in paths if (path / MARKER).is_file()), None)
    if folder:
        text = read_text(marker := folder / MARKER)
        try:
            version = tomllib.loads(text).get("version")
        except (tomllib.TOMLDecodeError, RecursionError) as error:
            raise complaint(marker, text, str(error)) from None
        if version != VERSION:
            raise other_version(marker, text, version)
    return folder


def suite_sources(copy: Path | None) -> list[Source]:
    """The bundled proof files, or those of a copy under the same names."""
    folder = copy or bundled("proofs")
    return [
        Source.read(file, f"proofs/{file.relative_to(folder).as_posix()}")
        for file in asl_files(folder)
    ]
