"""The `ptoverify` program."""

from __future__ import annotations

import gc
import importlib
import io
import os
import pkgutil
import signal
import sys
from collections.abc import Sequence
from typing import NoReturn

import click

from ptoverify import __version__
from ptoverify.asl.errors import InputError
from ptoverify.cli import commands


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(module.name for module in pkgutil.iter_modules(commands.__path__))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        command: click.Command = importlib.import_module(f"{commands.__name__}.{cmd_name}").command
        return command


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="ptoverify")
def program() -> None:
    """Proves the contracts of an ASL1 specification for every input.

    Exit status: 0 all is well, 1 something fails, 2 bad usage or input, 3 inconclusive,
    4 ptoverify itself failed.
    """


def run(arguments: Sequence[str] | None = None) -> int:
    """Runs a command line, and gives its exit status."""
    try:
        return program.main(arguments, "ptoverify", standalone_mode=False) or 0
    except click.ClickException as error:
        error.show()
        return 2
    except click.Abort:
        _complain("interrupted")
        return 130
    except InputError as error:
        _complain(f"error: {error}")
        return 2
    except Exception as error:
        if isinstance(error, OSError) and error.filename:
            _complain(f"error: {error.filename}: {error.strerror}")
            return 2
        if os.environ.get("PTOVERIFY_DEBUG"):
            raise
        _complain(f"ptoverify failed: {error!r} (set PTOVERIFY_DEBUG=1 for the traceback)")
        return 4


def _complain(message: str) -> None:
    from ptoverify.report.terminal import inert

    click.echo(inert(message), err=True)


def main() -> NoReturn:
    # Trees and terms are millions of small objects that live long; collecting often is wasted.
    gc.set_threshold(200_000, 50, 100)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    status = run()
    gc.freeze()
    sys.exit(status)
