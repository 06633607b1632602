"""Patches, which replace declarations by name, and the profiles that give a test its patches."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from pathlib import Path

from msgspec import Struct

from ptoverify.asl.outline import Outline, outline
from ptoverify.asl.source import Source, read_text
from ptoverify.stored import complaint, read_json

MANIFEST = "tests/config/asl/execution-profiles.json"


def patched(files: Sequence[Outline], patches: Iterable[Outline]) -> list[Outline]:
    """As with ASLRef's `--patch`, each patch displaces all earlier declarations of its names."""
    for patch in patches:
        names = {own.name for own in patch.subprograms} | {own.name for own in patch.data}
        files = [*(_without(file, names) for file in files), patch]
    return list(files)


def _without(file: Outline, names: set[str]) -> Outline:
    return Outline(
        file.source,
        [own for own in file.subprograms if own.name not in names],
        [own for own in file.data if own.name not in names],
    )


class _Profile(Struct):
    inputs: list[str]


class _Manifest(Struct):
    """The format is upstream's, so a key that is not known here is no error."""

    default_profile: str
    profiles: dict[str, _Profile]
    assignments: dict[str, str]


class Profiles:
    """Those of a checkout. A profile's launcher is never run: its ASL inputs are its patches."""

    def __init__(self, root: Path) -> None:
        self._root, path = root, root / MANIFEST
        self._manifest = read_json(path, _Manifest, "a list of profiles", 1, "schema_version")
        for name in (self._manifest.default_profile, *self._manifest.assignments.values()):
            if name not in self._manifest.profiles:
                text = read_text(path)
                at = max(text.find(f'"{name}"'), 0)
                raise complaint(path, text, f"there is no profile `{name}`", at)

    def of_test(self, id_: str) -> str:
        return self._manifest.assignments.get(id_, self._manifest.default_profile)

    def patches(self, profile: str) -> list[Outline]:
        names = (name for name in self._manifest.profiles[profile].inputs if name.endswith(".asl"))
        return [outline(Source.read(self._root / name, name)) for name in names]
