"""Faults planted in the real specification are all found."""

import shutil
from pathlib import Path

from support import cli

PLANTED = {
    "BundleCubeDimensionValue": ("raw <= 65535", "raw <= 65536"),
    "BundleSharedStoreValidColumns": ("<= 65535 then", "<= 65536 then"),
    "BundleTileBindingCount": ("(count + 1) as integer {0..16}", "(count + 1) as integer {0..15}"),
    "BundleMatrixDestinationAt": ("COUNT - 1 looplimit 16", "COUNT - 1 looplimit 15"),
    "ReverseBitfieldBytes": ("width MOD 8 != 0", "width MOD 4 != 0"),
    "TileFractalInnerElements": ("256 DIV", "512 DIV"),
    "TileCapacityInUse": ("COUNT - 1 do", "COUNT do"),
    "SetGQMQueueCorrupt": ("found != PTO", "found <= PTO"),
    "FrameSlotAddress": ("(ordinal + 1) * 8", "(ordinal - 1) * 8"),
    "TileStorageBytes": ("DIVRM 8", "DIV 8"),
}


def plant(checkout):
    for unit in (checkout / "asl").rglob("*.asl"):
        for function, (old, new) in PLANTED.items():
            before, head, rest = unit.read_text().partition(f"func {function}(")
            if head:
                assert old in rest.partition("\nend;")[0]
                unit.write_text(before + head + rest.replace(old, new, 1))


def test_ten_planted_faults_are_alarms(pto_spec):
    copy = Path("pto")
    shutil.copytree(pto_spec, copy, ignore=shutil.ignore_patterns(".git", "tests", "docs"))
    plant(copy)
    ran = cli("check", *PLANTED, "--spec", copy, "--generate", "--timeout", 2)
    failing = {c["failure"]["function"] for r in ran.results.values() for c in r["counterexamples"]}
    assert ran.status == 1
    assert failing >= set(PLANTED)
