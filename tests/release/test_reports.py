"""The release's reports are read whole, and today's have all that they had."""

import json
from pathlib import Path

import pytest
from release.record import LINES

from ptoverify.api import load_report

from support import cli


def written(name):
    return json.loads(Path("written", f"{name}.json").read_text())


def leaves(value, path=()):
    """Each scalar and each empty list or object, under its path."""
    if not (value and isinstance(value, dict | list)):
        return {path: value}
    parts = value.items() if isinstance(value, dict) else enumerate(value)
    return {at: leaf for key, part in parts for at, leaf in leaves(part, (*path, key)).items()}


def shape(value, path=""):
    """The path of each key, with the type of its value. The items of a list share a path."""
    found = {(path, "number" if type(value) in (int, float) else type(value).__name__)}
    if isinstance(value, dict):
        found = found.union(*(shape(part, f"{path}.{key}") for key, part in value.items()))
    if isinstance(value, list):
        found = found.union(*(shape(item, f"{path}[]") for item in value))
    return found


def verdicts(report):
    results = report["results"] + report["functions"]
    return {result["id"]: (result["verdict"], result["ok"]) for result in results}


@pytest.mark.parametrize("name", [*LINES, "evidence/audit", "evidence/proofs"])
def test_loading_loses_no_key_or_value(name):
    loaded = json.loads(load_report(f"written/{name}.json").to_json())
    stored, kept = leaves(written(name)), leaves(loaded)
    assert {path: kept.get(path, "lost") for path in stored} == stored


@pytest.mark.parametrize("name", LINES)
def test_the_same_line_gives_the_same_verdicts_and_every_key(name):
    if name == "recheck":
        pytest.importorskip("cvc5")
    ran, stored = cli(*LINES[name].split()), written(name)
    assert ran.status == written("interface")["statuses"][name], ran.out + ran.err
    assert verdicts(ran.report) == verdicts(stored)
    today = shape(ran.report)
    # A key that was null may now have a value.
    today |= {(path, "NoneType") for path, _ in today}
    assert shape(stored) - today == set()
