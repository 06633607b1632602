"""The commands as one program."""

from __future__ import annotations

import copy
import importlib
import pkgutil

import click

from ptoverify import __version__
from ptoverify.cli import commands
from ptoverify.cli.arguments import checked


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(module.name for module in pkgutil.iter_modules(commands.__path__))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        module = importlib.import_module(f"{commands.__name__}.{cmd_name}")
        command: click.Command = copy.copy(module.command)
        command.callback = checked(module.command.callback)
        return command


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="ptoverify")
def program() -> None:
    """Proves the contracts of an ASL1 specification for every input.

    Exit status: 0 all is well, 1 something fails, 2 bad usage or input, 3 inconclusive,
    4 ptoverify itself failed.
    """
