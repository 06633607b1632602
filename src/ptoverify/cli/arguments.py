"""The rules that hold for the arguments of every command, checked before it does any work."""

from __future__ import annotations

import contextlib
import errno
import math
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import click

from ptoverify.asl.errors import InputError
from ptoverify.asl.source import legible
from ptoverify.cli.options import OUTPUT, PATH

DASH = "-"
# Files that a run reads without their being named.
_FOUND_BY_NAME = ("coverage.toml", "ptoverify.toml", "pyproject.toml", "specification.toml")
_FOUND_IN_A_CHECKOUT = ("scripts", "spec/catalog", "tests/config")
# An output, and the input that it may replace.
_UPDATED_IN_PLACE = {"--write-baseline": "--baseline"}


class _Given(NamedTuple):
    parameter: click.Parameter
    value: Any

    @property
    def flag(self) -> str:
        return self.parameter.opts[0]

    @property
    def is_standard_output(self) -> bool:
        return str(self.value) in (DASH, "/dev/stdout")


def checked(command: Callable[..., int]) -> Callable[..., int]:
    def call(**values: Any) -> int:
        for given in _given():
            _refuse_unusable(given)
        outputs = _outputs()
        _refuse_shared(outputs)
        inputs = [given for given in _given() if given.parameter.type is PATH]
        for output in outputs:
            updated = _UPDATED_IN_PLACE.get(output.flag)
            _refuse_replacing(output, [given.value for given in inputs if given.flag != updated])
        piped = next((output for output in outputs if output.is_standard_output), None)
        if piped is None:
            return command(**values)
        with _standard_output() as path:
            return command(**{**values, str(piped.parameter.name): path})

    return call


def protect(inputs: Iterable[Path]) -> None:
    """Refuses an output that is one of these files, which the settings name."""
    paths = list(inputs)
    for output in _outputs():
        _refuse_replacing(output, paths)


def _given() -> Iterator[_Given]:
    context = click.get_current_context(silent=True)
    if context is None:
        return
    for parameter in context.command.params:
        value = context.params.get(parameter.name or "")
        for item in value if isinstance(value, tuple) else [value]:
            if item is not None:
                yield _Given(parameter, item)


def _outputs() -> list[_Given]:
    return [given for given in _given() if given.parameter.type is OUTPUT]


def _refuse_unusable(given: _Given) -> None:
    parameter, value = given
    # A range lets NaN through, since it is neither too small nor too large.
    if isinstance(value, float) and math.isnan(value):
        raise click.BadParameter("nan is not a number.", param=parameter)
    if isinstance(value, str) and legible(value) != value:
        raise click.BadParameter(f"{legible(value)} is not UTF-8.", param=parameter)
    if isinstance(value, str | Path) and _is_a_loop(value):
        raise InputError(f"{value}: this link leads back to itself")
    if parameter.metavar == "DIR" and str(value) == DASH:
        raise click.BadParameter("a directory cannot be a standard stream.", param=parameter)


def _is_a_loop(path: str | Path) -> bool:
    try:
        os.stat(path)
    except (OSError, ValueError) as error:
        return isinstance(error, OSError) and error.errno == errno.ELOOP
    return False


def _refuse_shared(outputs: list[_Given]) -> None:
    taken: dict[str, _Given] = {}
    for output in outputs:
        place = DASH if output.is_standard_output else os.path.realpath(output.value)
        first = taken.setdefault(place, output)
        if first is not output and place != os.devnull:
            raise InputError(f"{output.value}: both {first.flag} and {output.flag} would write it")


def _refuse_replacing(output: _Given, inputs: list[Path]) -> None:
    if output.is_standard_output:
        return
    path = Path(os.path.realpath(output.value))
    is_named = path.is_file() and any(os.path.exists(p) and path.samefile(p) for p in inputs)
    if is_named or _is_found(path) or _is_found(output.value):
        raise InputError(f"{output.value}: {output.flag} would write a file that ptoverify reads")


def _is_found(path: Path) -> bool:
    name = path.name.lower()
    if name.endswith(".asl") or name in _FOUND_BY_NAME:
        return True
    for folder in path.parents if os.path.isfile(path) else ():
        if os.path.isfile(folder / "specification.toml"):
            return any(path.is_relative_to(folder / part) for part in _FOUND_IN_A_CHECKOUT)
        if all(os.path.isfile(folder / seal) for seal in ("SHA256SUMS", "manifest.json")):
            listed = os.fsencode(path.relative_to(folder))
            return (
                path.name == "SHA256SUMS" or listed in (folder / "SHA256SUMS").read_bytes().split()
            )
    return False


@contextlib.contextmanager
def _standard_output() -> Iterator[Path]:
    """A file named `-` that is printed at the end. All else goes to standard error till then."""
    with TemporaryDirectory(prefix="ptoverify-") as scratch:
        path = Path(scratch, DASH)
        try:
            with contextlib.redirect_stdout(sys.stderr):
                yield path
        finally:
            if path.exists():
                _print(path.read_bytes())


def _print(data: bytes) -> None:
    """As bytes where the stream takes them, since a report is UTF-8 whatever the locale."""
    click.echo(data if hasattr(sys.stdout, "buffer") else data.decode(), nl=False)
