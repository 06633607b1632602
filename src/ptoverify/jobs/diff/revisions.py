"""The two subjects of a `diff`."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from ptoverify.asl.errors import InputError
from ptoverify.execute.machine import evaluate_constant
from ptoverify.jobs.workspace import Settings, Workspace
from ptoverify.spec.generated import DECODER
from ptoverify.spec.git import Repository
from ptoverify.spec.subject import Subject, enclosing_checkout, load_subject


def open_revisions(
    settings: Settings, old: str, new: str | None, scratch: Path
) -> tuple[Workspace, Workspace, bool]:
    """Each name is a path or a revision of the spec; no name is the spec as it stands on disk.

    Also tells whether the new one is on disk, where another command can find it.
    """
    home = settings.spec or enclosing_checkout()
    names = (old, new)
    paths = [_path(name, home) for name in names]
    roots = [path for path in (home, *paths) if path]
    subjects = []
    for side, (name, path) in enumerate(zip(names, paths, strict=True)):
        if path:
            subjects.append(_load(settings, path, roots, str(path)))
            continue
        if home is None or name is None:
            what = f"`{name}` is not a directory" if name else "NEW is left out"
            raise InputError(f"{what}, so --spec must name the specification")
        repository = Repository(home)
        commit = repository.commit(name)
        copy = repository.export(commit, scratch / str(side), settings.generate)
        subject = _load(settings, copy, roots, f"{home} at {commit[:8]}")
        subjects.append(replace(subject, name=home.resolve().name, path=home, commit=commit))
    if any(subject.lacks_decoder for subject in subjects):
        for subject in subjects:
            subject.outlines = [file for file in subject.outlines if file.source.name != DECODER]
    return Workspace(settings, subjects[0]), Workspace(settings, subjects[1]), bool(paths[1])


def _path(name: str | None, home: Path | None) -> Path | None:
    """A revision wins over a path of the same name."""
    if name is None:
        return home
    if not name or not Path(name).exists():
        return None
    try:
        return None if home and Repository(home).commit(name) else Path(name)
    except InputError:
        return Path(name)


def _load(settings: Settings, spec: Path, roots: Sequence[Path], label: str) -> Subject:
    """Proofs that lie inside one revision are no part of the other either."""
    given = [path.resolve() for path in settings.proofs]
    folders = [root.resolve() for root in roots if root.is_dir()]
    twins = [spec / p.relative_to(f) for p in given for f in folders if p.is_relative_to(f)]
    try:
        return load_subject(
            spec,
            evaluate_constant,
            proofs=[*settings.proofs, *filter(Path.exists, twins)],
            config=settings.config,
            generate=settings.generate,
        )
    except InputError as error:
        raise InputError(f"in {label}: {error}") from None
