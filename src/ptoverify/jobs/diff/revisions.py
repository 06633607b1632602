"""The two subjects of a `diff`."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from ptoverify.asl.errors import InputError
from ptoverify.asl.outline import outline
from ptoverify.execute.machine import evaluate_constant
from ptoverify.jobs.workspace import Settings, Workspace
from ptoverify.spec.generated import DECODER
from ptoverify.spec.git import Repository
from ptoverify.spec.subject import Subject, enclosing_checkout, load_subject
from ptoverify.spec.suites import copy_among


@dataclass
class Revisions:
    """With `on_disk`, another command can find the new one.

    `not_compared` names what may differ between the two, and is in neither subject.
    """

    old: Workspace
    new: Workspace
    on_disk: bool = True
    warnings: list[str] = field(default_factory=list)
    not_compared: list[str] = field(default_factory=list)


def open_revisions(
    settings: Settings, old: str, new: str | None, scratch: Path, base_generator: bool = False
) -> Revisions:
    """Each name is a path or a revision of the spec; no name is the spec as it stands on disk.

    With `base_generator`, the old revision's generator makes both decoders.
    """
    home = settings.spec or enclosing_checkout()
    names = _from_range(old, home) if new is None else (old, new)
    paths = [_path(name, home) for name in names]
    roots = [path for path in (home, *paths) if path]
    suites = _suites_in(settings, roots)
    sides, absent = [], []
    for side, (name, path) in enumerate(zip(names, paths, strict=True)):
        own = replace(settings, generate=side == 0) if base_generator else settings
        if path:
            subject = _load(own, path, roots, str(path))
        elif home is None or name is None:
            what = f"`{name}` is not a directory" if name else "NEW is left out"
            raise InputError(f"{what}, so --spec must name the specification")
        else:
            repository = Repository(home)
            commit = repository.commit(name)
            path = repository.export(commit, scratch / str(side), [suites] if suites else [])
            subject = _load(own, path, roots, f"{home} at {commit[:8]}")
            subject = replace(subject, name=home.resolve().name, path=home, commit=commit)
            absent += repository.absent
        sides.append(Workspace(_with_own_suites(own, path, suites), subject))
    revisions = Revisions(sides[0], sides[1], on_disk=bool(paths[1]))
    revisions.not_compared = [
        f"the submodule {name}, which is not checked out" for name in dict.fromkeys(absent)
    ]
    if home and not paths[0] and (names[1] is None or not paths[1]):
        revisions.warnings += _divergence(Repository(home), names[0], names[1] or "HEAD")
    _match_decoders(revisions, scratch / "staged" if base_generator else None)
    return revisions


def _from_range(name: str, home: Path | None) -> tuple[str, str | None]:
    """`A...B` and `A..B`, as git reads them. No revision's name has two dots in a row."""
    dots = "..." if "..." in name else ".."
    if dots not in name or home is None or Path(name).exists():
        return name, None
    first, _, last = (part or "HEAD" for part in name.partition(dots))
    if first.endswith("/") or last.startswith("/"):
        return name, None
    return Repository(home).merge_base(first, last) if dots == "..." else first, last


def _divergence(repository: Repository, old: str, new: str) -> list[str]:
    if repository.is_ancestor(old, new):
        return []
    known = " in this shallow clone" * repository.is_shallow
    return [
        f"{old} is not an ancestor of {new}{known}, so what only {old} has shows here as undone. "
        f"To compare from their merge base, use {old}...{new}."
    ]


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


def _suites_in(settings: Settings, roots: Sequence[Path]) -> str | None:
    """Where the specification keeps its copy of the suites, if --proofs names that."""
    if copy := copy_among(settings.proofs):
        for root in roots:
            if copy.resolve().is_relative_to(root.resolve()):
                return copy.resolve().relative_to(root.resolve()).as_posix()
    return None


def _with_own_suites(settings: Settings, spec: Path, suites: str | None) -> Settings:
    """A revision from before the copy was made meets the copy that was given."""
    given, own = copy_among(settings.proofs), suites and copy_among([spec / suites])
    if not given or not own or own.resolve() == given.resolve():
        return settings
    return replace(settings, proofs=[own if path == given else path for path in settings.proofs])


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


def _match_decoders(revisions: Revisions, staging: Path | None) -> None:
    """Both revisions get a decoder, or neither does."""
    old, new = revisions.old.subject, revisions.new.subject
    unseen: list[str] = []
    if old.generator and new.generator:
        code = _changed_files(old.generator.code, new.generator.code)
        if staging:
            _drop_decoder(new)
            try:
                decoder = old.generator.on_data_of(new.generator, staging)
            except InputError as error:
                message = f"The old generator refuses the new revision: {error}"
                if not code:
                    raise InputError(message) from None
                revisions.warnings.append(message)
            else:
                new.outlines += [outline(decoder)] if decoder else []
                unseen = code
        if old.lacks_decoder or new.lacks_decoder:
            unseen = code + _changed_files(old.generator.data, new.generator.data)
    revisions.not_compared += [f"{name}, which the decoder may be made from" for name in unseen]
    if old.lacks_decoder or new.lacks_decoder:
        for subject in (old, new):
            _drop_decoder(subject)
        for subject, other in ((old, new), (new, old)):
            if subject.generator:
                subject.generator.handwritten = {
                    node.name for file in other.outlines for node in (*file.subprograms, *file.data)
                }


def _drop_decoder(subject: Subject) -> None:
    subject.outlines = [file for file in subject.outlines if file.source.name != DECODER]


def _changed_files(old: dict[str, bytes], new: dict[str, bytes]) -> list[str]:
    return [name for name in sorted(old | new) if old.get(name) != new.get(name)]
