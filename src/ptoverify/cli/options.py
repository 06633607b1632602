"""The options that several commands share. A command takes them as `**options`."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

F = TypeVar("F", bound=Callable[..., Any])
PATH = click.Path(path_type=Path)
OUTPUT = click.Path(path_type=Path, dir_okay=False, readable=False, allow_dash=True)


def _all(*decorators: Callable[[Any], Any]) -> Callable[[F], F]:
    def apply(function: F) -> F:
        for decorator in reversed(decorators):
            function = decorator(function)
        return function

    return apply


subject = _all(
    click.option(
        "--spec", type=PATH, help="A pto-spec checkout, a directory of .asl files, or one file."
    ),
    click.option("--config", multiple=True, metavar="NAME=VALUE", help="Overrides an ASL config."),
    click.option("--generate", is_flag=True, help="Runs the checkout's own decoder generator."),
)
proofs = click.option("--proofs", type=PATH, multiple=True, help="A file or directory of proofs.")
verbose = click.option(
    "--verbose", "-v", is_flag=True, help="Shows every result, and all that each rests on."
)
budget = _all(
    click.option("--jobs", type=click.IntRange(min=1), metavar="N", help="Workers [usable CPUs]."),
    click.option(
        "--timeout",
        type=click.FloatRange(min=0, max=1e9, min_open=True),
        metavar="SECONDS",
        help="The budget of one proof, function or test [120].",
    ),
    click.option("--no-cache", is_flag=True, help="Neither reads nor writes cached results."),
    verbose,
)
seed = click.option(
    "--seed", type=click.IntRange(0, 2**31 - 1), metavar="N", help="The random seed [0]."
)
machine = _all(
    click.option("--reset", metavar="FUNCTION", help="The procedure that resets the machine."),
    click.option("--step", metavar="FUNCTION", help="The function that executes one word."),
)
reached = click.option(
    "--reach", type=PATH, metavar="FILE", help="Shows what the JSON of `reach` knows."
)
shard = _all(
    click.option(
        "--shard", metavar="K/N", help="Runs only the K-th of N parts; `merge` joins their JSON."
    ),
    click.option(
        "--costs", type=PATH, metavar="FILE", help="An earlier run's JSON, to balance shards by."
    ),
)
json = click.option(
    "--json", type=OUTPUT, metavar="FILE", help="Writes JSON; - is standard output."
)
summaries = _all(
    click.option("--junit", type=OUTPUT, metavar="FILE", help="Writes JUnit XML."),
    click.option("--sarif", type=OUTPUT, metavar="FILE", help="Writes SARIF 2.1.0."),
    click.option("--markdown", type=OUTPUT, metavar="FILE", help="Writes a summary in Markdown."),
)
# Every format that a command with verdicts can write.
formats = _all(
    json,
    click.option("--html", type=OUTPUT, metavar="FILE", help="Writes a report as one HTML file."),
    summaries,
)
# The same, for a command whose counterexamples are runs that fail.
reports = _all(
    formats,
    click.option(
        "--emit-tests",
        type=click.Path(path_type=Path, file_okay=False),
        metavar="DIR",
        help="Writes each counterexample as a PTO-TEST program.",
    ),
)
