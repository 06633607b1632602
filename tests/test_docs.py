"""The manual's commands run, its links lead somewhere, and it names every option."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import click
import pytest

from ptoverify.cli.program import program

from support import ROOT, cli, write

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
_BLOCK = re.compile(
    r"(?:(?:Save\s+this\s+as|Change)\s+`([^`]+)`:\s+)?^```(\w*)\n(.*?)^```$", re.M | re.S
)


def name(page):
    return page.relative_to(ROOT).as_posix()


def follow(page, on_a_checkout=False):
    """Does what a reader would. A `text` block is part of what the commands before it print.

    The commands of a `console` block need a checkout.
    """
    printed = ""
    for file, language, text in _BLOCK.findall(page.read_text()):
        lines = text.replace("\\\n", " ").splitlines()
        if file:
            write(file, patched(Path(file).read_text(), lines) if language == "diff" else text)
        elif language == "sh":
            printed = "".join(map(execute, lines))
        elif language == "console" and on_a_checkout:
            printed = "".join(execute(line[2:]) for line in lines if line.startswith("$ "))
        elif language == "text" and printed:
            for part in text.split("...\n"):
                assert untimed(part) in untimed(printed)
            printed = ""


def patched(text, lines):
    old, new = ("".join(f"{x[1:]}\n" for x in lines if x[0] != sign) for sign in "+-")
    assert text.count(old) == 1, old
    return text.replace(old, new)


def untimed(text):
    return re.sub(r"\d+\.\d s", "s", text)


def execute(line):
    if re.fullmatch(r"ptoverify [^|&;<>$]*", line):
        ran = cli(*shlex.split(line, comments=True)[1:], report=False)
        status, printed = ran.status, ran.out + ran.err
    else:
        done = subprocess.run(line, shell=True, capture_output=True, text=True, check=False)
        status, printed = done.returncode, done.stdout + done.stderr
    expected = re.search(r"# exits (\d+)$", line)
    assert status == int(expected[1] if expected else 0), (line, printed)
    return printed


@pytest.mark.parametrize("page", [p for p in PAGES if "```sh" in p.read_text()], ids=name)
def test_the_commands_run(page, monkeypatch):
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    follow(page)


@pytest.mark.slow
def test_the_guide_to_instructions_runs_on_a_checkout(revision):
    revision("e599a3d3", generator=True).rename("pto-spec")
    follow(ROOT / "docs/tiles.md", on_a_checkout=True)


@pytest.mark.parametrize("page", PAGES, ids=name)
def test_a_command_that_is_only_shown_has_its_options(page):
    context = click.Context(program)
    for word, rest in re.findall(r"(?m)(?:^\$ |`)ptoverify (\w+)([^`#|&\n]*)", page.read_text()):
        flags = {flag for p in program.get_command(context, word).params for flag in p.opts}
        assert set(re.findall(r"(?<= )--[\w-]+", rest)) <= {*flags, "--help"}, word + rest


@pytest.mark.parametrize("page", PAGES, ids=name)
def test_the_links_lead_somewhere(page):
    prose = re.sub(r"`[^`]*`", "", _BLOCK.sub("", page.read_text()))
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            titles = re.findall(r"(?m)^#+ (.*)", path.read_text().lower())
            assert anchor in [re.sub(r"[^\w -]", "", t).replace(" ", "-") for t in titles], target


def test_every_command_and_option_is_in_the_manual():
    manual = "".join(page.read_text() for page in PAGES)
    context = click.Context(program)
    for word in program.list_commands(context):
        assert f"`{word}" in (ROOT / "docs/commands.md").read_text()
        options = [
            p for p in program.get_command(context, word).params if isinstance(p, click.Option)
        ]
        assert [o.opts for o in options if o.opts[0] not in manual] == []
