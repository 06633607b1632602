"""The machine of the real specification."""

import shutil
from pathlib import Path

import pytest

from support import cli, write


def test_a_refused_block_is_explained(pto_spec):
    words = write("words.txt", "d8011181\n00100043\n00200043\n")
    ran = cli("trace", words, "--spec", pto_spec, "--generate")
    assert [*ran.verdicts.values()] == ["executed", "executed", "rejected"]
    assert ran.results["1"]["summary"].startswith("BSTART.TLOAD")
    assert ran.results["3"]["details"]["checks"][0]["function"] == "SetBundleDimension"
    assert ran.results["3"]["requirements"] == ["PTO-B-DIM-WRITE-001"]


@pytest.mark.slow
def test_no_word_enters_a_body_unless_one_is_made_to(pto_spec):
    arguments = ("prove", "pto.state.no-body", "--generate", "--timeout", 30, "--spec")
    assert cli(*arguments, pto_spec).verdicts == {"pto.state.no-body": "proved"}
    copy = Path("pto")
    shutil.copytree(pto_spec, copy, ignore=shutil.ignore_patterns(".git", "tests", "docs"))
    unit = copy / "asl/block/model/lifecycle/begin.asl"
    unit.write_text(
        unit.read_text().replace("_BundleBodyActive = FALSE", "_BundleBodyActive = TRUE")
    )
    (example,) = cli(*arguments, copy).results["pto.state.no-body"]["counterexamples"]
    assert len(example["program"]) == 1


@pytest.mark.slow
def test_the_crashes_of_large_tiles_are_found_unaided(pto_spec):
    ran = cli("reach", "all", "--spec", pto_spec, "--generate")
    assert {id_ for id_, verdict in ran.verdicts.items() if verdict == "reached"} >= {
        "TileCubeStorageElements:167:12",
        "TilePredicateLogicalIndex:263:12",
        "ConfigurePredicateTileForMask:67:5",
        "TileLinearIndex:62:5",
    }
