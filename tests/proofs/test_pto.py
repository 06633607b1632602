"""The proofs in `proofs/pto`, run on the specification that they are written for."""

import re
import shutil
from pathlib import Path

import pytest
from proofs.planted import FAULTS

from support import cli

SETRET = "pto.branch.setret-backward"
MEET_THE_STALE_CAST = [
    *(f"pto.destination.transport-{name}" for name in ("rejection", "exact", "tile")),
    *(f"pto.matrix.{name}" for name in ("left", "right", "accumulator")),
    "pto.destination.group",
    "pto.transport.source",
    "pto.layout.storage",
]


def test_with_the_cast_mended_all_hold_but_the_known_false_claim(revision):
    spec = revision("e599a3d3", mended=True, generator=True)
    # Beside other tests, the slowest proof can outlast the default budget.
    ran = cli("prove", "pto", "--spec", spec, "--generate", "--timeout", 600)
    expected = dict.fromkeys(cli("list", "pto", "--spec", spec).results, "proved")
    findings = [id_ for id_ in expected if id_.startswith("pto.finding.")]
    expected |= dict.fromkeys([*findings, SETRET], "refuted")
    assert ran.verdicts == expected
    assert sum(id_.startswith("pto.decode.form.") for id_ in expected) == 540
    assert ran.status == 0


def test_as_released_the_cast_refutes_those_that_allocate_or_check_a_cube_tile(pto_spec):
    ran = cli("prove", *MEET_THE_STALE_CAST, "--spec", pto_spec, "--generate")
    assert ran.status == 1
    for id_ in MEET_THE_STALE_CAST:
        failures = [example["failure"] for example in ran.results[id_]["counterexamples"]]
        places = {(failure["kind"], failure["function"]) for failure in failures}
        assert places == {("cast", "TileCubeStorageElements")}, id_


@pytest.mark.parametrize(("file", "old", "new", "proof"), FAULTS, ids=[row[3] for row in FAULTS])
def test_a_fault_in_the_spec_refutes_the_proof_about_it(revision, file, old, new, proof):
    spec = Path(shutil.copytree(revision("e599a3d3", mended=True, generator=True), "edited"))
    unit = spec / "asl" / file
    edited, count = re.subn(r"\s*".join(map(re.escape, old.split())), new, unit.read_text())
    assert count == 1
    unit.write_text(edited)
    assert cli("prove", proof, "--spec", spec, "--generate").verdicts[proof] == "refuted"
