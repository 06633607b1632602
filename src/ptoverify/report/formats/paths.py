"""Files as a CI system must be told of them."""

from __future__ import annotations

from pathlib import Path

from ptoverify.jobs.exhibits.material import Material


def from_repository(file: str, material: Material) -> Path:
    """From the working directory, which in CI is the repository; else as the report names it."""
    path, here = material.path(file).resolve(), Path.cwd().resolve()
    return path.relative_to(here) if path.is_relative_to(here) else Path(file)
