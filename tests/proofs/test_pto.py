"""The proofs in `proofs/pto`, run on the specification that they are written for."""

import re
import shutil
from pathlib import Path

import pytest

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


@pytest.mark.parametrize(
    ("file", "old", "new", "proof"),
    [
        (
            "tile/model/execution/cube.asl",
            "input.payload[[result_element]], bias_payload[[bias_element]]",
            "input.payload[[result_element]], bias_payload[[bias_element MOD 8]]",
            "pto.handler.bias",
        ),
        (
            "tile/model/memory/load-store.asl",
            "(raw, tile.data_type, high_nibble));",
            "(raw, tile.data_type, high_nibble && row < 20));",
            "pto.handler.load",
        ),
        (
            "block/model/dispatch/tile-schema.asl",
            "Zeros{PTO_XLEN} + 0x3f800000",
            "Zeros{PTO_XLEN} + 0x40000000",
            "pto.tile.tquant",
        ),
        (
            "block/model/dispatch/tlsu-gmov.asl",
            "UInt(peer_tid) >= PTO_MODEL_MEMORY_AGENTS",
            "UInt(peer_tid) > PTO_MODEL_MEMORY_AGENTS",
            "pto.tile.gmov",
        ),
        (
            "tile/model/execution/generation.asl",
            "column >= boundary",
            "column > boundary",
            "pto.handler.triangle",
        ),
        (
            "block/model/faults/rollback.asl",
            "ReleaseTile(_BundleTileBindings[[binding]].destination);",
            "",
            "pto.tile.ttrans",
        ),
        (
            "arch/memory-model/fault-precision.asl",
            "Zeros{6} + 34;",
            "Zeros{6} + 35;",
            "pto.scalar.load.lwi",
        ),
        (
            "scalar/model/dispatch/agu.asl",
            "aligned_tpc[1:0] = Zeros{2};",
            "aligned_tpc[0] = '0';",
            "pto.scalar.store.sb.pcr",
        ),
        (
            "scalar/model/alu/semantics.asl",
            "if dividend_negative != divisor_negative then",
            "if dividend_negative then",
            "pto.whole.signed-quotient",
        ),
        (
            "block/model/dispatch/start.asl",
            "let taken = transfer != BundleTransfer_Conditional;",
            "let taken = FALSE;",
            "pto.command.start.bstart.icall",
        ),
        (
            "block/model/dispatch/start.asl",
            "BeginBundleAt(instruction_pc, kind,",
            "BeginBundleAt(ReadTPC(), kind,",
            "pto.retiring.start.bstart.call",
        ),
        (
            "block/model/commit/validation.asl",
            "StopBundleAt(continuation);",
            "StopBundleAt(continuation + 2);",
            "pto.retiring.stop.l.bstop",
        ),
        (
            "arch/data-types/formats/e4m3.asl",
            "(7 + 3)",
            "(7 + 2)",
            "pto.numeric.decomposition",
        ),
        (
            "arch/data-types/formats/hf32.asl",
            "required_low_zero_bits = 12",
            "required_low_zero_bits = 13",
            "pto.numeric.descriptor",
        ),
        (
            "arch/data-types/fp19.asl",
            "return FP19ValueClass(value) == NumericValue_PositiveNormal;",
            "return value[18] == '0';",
            "pto.numeric.parameter",
        ),
        (
            "arch/data-types/fp19.asl",
            "Real(fraction) / 1024.0",
            "Real(fraction) / 1023.0",
            "pto.numeric.parameter-value",
        ),
        (
            "arch/profile/e8m0-conversion.asl",
            "2 * highest + 1;",
            "2 * highest + 2;",
            "pto.numeric.scale",
        ),
    ],
)
def test_a_fault_in_the_spec_refutes_the_proof_about_it(revision, file, old, new, proof):
    spec = Path(shutil.copytree(revision("e599a3d3", mended=True, generator=True), "edited"))
    unit = spec / "asl" / file
    edited, count = re.subn(r"\s*".join(map(re.escape, old.split())), new, unit.read_text())
    assert count == 1
    unit.write_text(edited)
    assert cli("prove", proof, "--spec", spec, "--generate").verdicts[proof] == "refuted"
