"""The faults of docs/findings.md that instruction words reach from reset."""

import resource
import subprocess
from pathlib import Path

import pytest

from ptoverify.jobs.workspace import Settings, Workspace

from support import cli, write

HERE = Path(__file__).parent
FAULTS = [
    ("cube-load.asl", 9, "TileCubeStorageElements", "16384"),
    ("compare.asl", 9, "TilePredicateLogicalIndex", "16383"),
    ("compare.asl", 10, "ConfigurePredicateTileForMask", "PTO_MODEL_TILE_ELEMENTS"),
    ("gather.asl", 10, "TileLinearIndex", "PTO_MODEL_TILE_ELEMENTS"),
    ("scatter.asl", 10, "TileLinearIndex", "PTO_MODEL_TILE_ELEMENTS"),
    ("shared-store.asl", 0, "TileLinearIndex", "TileGenericIndexingPermitted"),
    ("shared-packed.asl", 0, "TilePackedLinearIndex", "PackedTileLogicalCapacity"),
    ("fifth-queue.asl", 0, "InitializeGQMQueue", "PTO_MODEL_GQM_QUEUE_SLOTS"),
    ("shared-move.asl", 0, "TileDataTypeFromEncoding", "TileDataTypeEncodingValid"),
]


def program(file, size_code):
    text = (HERE / file).read_text().replace("SIZE_CODE = 9", f"SIZE_CODE = {size_code}")
    return (HERE / "words.asl").read_text() + text


@pytest.mark.parametrize(("file", "size_code", "function", "_"), FAULTS)
def test_execution_meets_the_fault(pto_spec, file, size_code, function, _):
    path = write("main.asl", program(file, size_code))
    ran = cli("run", path, "--spec", pto_spec, "--generate", report=False)
    assert ran.status == 1
    assert f"fails in {function}:" in ran.out + ran.err


@pytest.mark.parametrize(("file", "size_code", "_", "message"), FAULTS)
def test_aslref_meets_it_too(pto_spec, aslref, file, size_code, _, message):
    sources = Workspace(Settings(spec=pto_spec, generate=True)).subject.sources
    path = write("whole.asl", "\n".join([*(s.text for s in sources), program(file, size_code)]))
    resource.setrlimit(resource.RLIMIT_STACK, (resource.getrlimit(resource.RLIMIT_STACK)[1],) * 2)
    done = subprocess.run([aslref, "--type-check-strict", path], capture_output=True, text=True)
    assert done.returncode == 1
    assert "Dynamic error" in done.stderr
    assert message in done.stderr
