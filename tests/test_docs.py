"""The manual's commands run, its links lead somewhere, and it names every option."""

import os
import re
import subprocess
import sys
from pathlib import Path

import click
import pytest

from ptoverify.cli.program import program

from support import ROOT, write

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
_BLOCK = re.compile(r"(?:Save\s+this\s+as\s+`([^`]+)`:\s+)?^```(\w*)\n(.*?)^```$", re.M | re.S)


def name(page):
    return page.relative_to(ROOT).as_posix()


@pytest.mark.parametrize("page", [p for p in PAGES if "```sh" in p.read_text()], ids=name)
def test_the_commands_run(page, monkeypatch):
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    for file, language, text in _BLOCK.findall(page.read_text()):
        if file:
            write(file, text)
        for line in text.replace("\\\n", " ").splitlines() if language == "sh" else ():
            done = subprocess.run(line, shell=True, capture_output=True, text=True, check=False)
            expected = re.search(r"# exits (\d+)$", line)
            assert done.returncode == int(expected[1] if expected else 0), (line, done)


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
