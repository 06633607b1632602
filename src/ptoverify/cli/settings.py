"""Settings from the command line, over those in `ptoverify.toml` or `pyproject.toml`."""

from __future__ import annotations

import re
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from ptoverify.asl.errors import InputError
from ptoverify.asl.source import read_text
from ptoverify.jobs.workspace import Settings
from ptoverify.results import read_report
from ptoverify.spec.files import named
from ptoverify.stored import complaint


class _File(Struct, forbid_unknown_fields=True):
    spec: str | None = None
    proofs: str | list[str] = []
    config: dict[str, str | int | bool] = {}
    generate: bool = False
    jobs: Annotated[int, Meta(ge=1)] | None = None
    timeout: Annotated[float, Meta(gt=0, le=1e9)] | None = None
    cache: bool | None = None
    seed: Annotated[int, Meta(ge=0, lt=2**31)] | None = None
    reset: str | None = None
    step: str | None = None

    def __post_init__(self) -> None:
        if self.generate:
            # The file may belong to the tree under verification, which must not choose to be run.
            raise ValueError("the field `generate` runs the checkout's code: pass --generate")


class _Project(Struct):
    """A `pyproject.toml`, as far as it concerns us."""

    tool: dict[str, Any] = {}


def _stored() -> tuple[Path, _File]:
    """The nearest settings, in the working directory or above it."""
    folder = Path()
    for _ in (Path.cwd(), *Path.cwd().parents):
        for path in (named(folder, "ptoverify.toml"), folder / "pyproject.toml"):
            if not path.is_file():
                continue
            text, is_shared = read_text(path), path.name == "pyproject.toml"
            if is_shared and "ptoverify" not in text:
                continue
            try:
                table = tomllib.loads(text)
                own = msgspec.convert(table, _Project).tool.get("ptoverify") if is_shared else table
                if own is not None:
                    return path, msgspec.convert(own, _File)
            except (ValueError, RecursionError, msgspec.ValidationError) as error:
                start = max(text.find("[tool.ptoverify"), 0)
                raise complaint(path, text, str(error), start) from None
        folder /= ".."
    return Path(), _File()


def _shard(text: str | None) -> tuple[int, int] | None:
    if text is None:
        return None
    match = re.fullmatch(r"(\d{1,6})/(\d{1,6})", text)
    if not match or not 1 <= int(match[1]) <= int(match[2]):
        raise InputError(f"--shard takes K/N with K from 1 to N, not `{text}`")
    return int(match[1]), int(match[2])


def _costs(path: Path | None) -> dict[str, float]:
    """A result from the cache says nothing of what it costs."""
    results = read_report(path).results if path else []
    return {result.id: result.seconds for result in results if not result.cached}


def settings_from(options: Mapping[str, Any], timeout: float | None = None) -> Settings:
    """`timeout` is the command's own default."""
    path, file = _stored()
    config = {
        name: str(v).upper() if isinstance(v, bool) else str(v) for name, v in file.config.items()
    }
    for override in options.get("config", ()):
        name, equals, value = override.partition("=")
        if not equals:
            raise InputError(f"--config takes NAME=VALUE, not `{override}`")
        config[name.strip()] = value.strip()
    listed = [file.proofs] if isinstance(file.proofs, str) else file.proofs
    numbers: dict[str, Any] = {
        "jobs": file.jobs,
        "timeout": file.timeout or timeout,
        "seed": file.seed,
    }
    numbers |= {name: options[name] for name in numbers if options.get(name) is not None}
    return Settings(
        spec=options.get("spec") or (path.parent / file.spec if file.spec else None),
        proofs=options.get("proofs") or [path.parent / name for name in listed],
        config=config,
        generate=bool(options.get("generate")),
        shard=_shard(options.get("shard")),
        costs=_costs(options.get("costs")),
        reset=options.get("reset") or file.reset,
        step=options.get("step") or file.step,
        cache=file.cache is not False and not options.get("no_cache"),
        **{name: value for name, value in numbers.items() if value is not None},
    )
