import csv
from pathlib import Path

import pytest

from ptoverify.api import Spec
from ptoverify.engine.models import system_module

from support import ROOT, cli, edited_models, write

model = system_module("cube", "model")
SIZES = ("rows", "columns", "k_repeat", "n_repeat", "cells", "elements", "required_bytes")
HELPERS = """
func SetLimit() begin _SystemRegisters.tile_capacity = 262144[63:0]; end;
func IndexIn(layout: TileLayout, rows: CubeExtent, columns: CubeExtent, data_type: TileDataType,
             row: CubeExtent, column: CubeExtent) => integer
begin
    assert ConfigureCubeTileForMask(
        0, 65536, rows, columns, data_type, layout, TileLocation_Matrix, '0001');
    return TileCubePayloadIndex(_Tiles[[0]], row, column);
end;"""


@pytest.fixture
def spec():
    spec = Spec(ROOT / "models/cube", proofs=write("helpers.asl", HELPERS))
    spec.call("SetLimit")
    return spec


def vectors(name):
    """Each row, its shape in the Python model, and the same as ASL arguments."""
    with (Path(__file__).parent / "vectors" / name).open() as file:
        rows = [
            {k: int(v) if v.isdigit() else v for k, v in r.items()} for r in csv.DictReader(file)
        ]
    assert len(rows) > 500
    for row in rows:
        layout, kind, extent = (
            row["layout"],
            row["data_type"],
            (row["valid_rows"], row["valid_columns"]),
        )
        yield (
            row,
            model.Shape(layout, kind, *extent),
            (f"TileLayout_{layout}", *extent, f"TileDataType_{kind}"),
        )


def test_both_models_match_aslrefs_geometry(spec):
    for row, shape, (layout, rows, columns, kind) in vectors("cube-geometry.csv"):
        capacity = row["capacity_bytes"]
        expected = [row["legal"] == "true", *(row[name] for name in SIZES)]
        whole = ("KRepeat", "NRepeat", "CellCount", "StorageElements", "RequiredBytes")
        assert expected == [
            spec.call("TileCubeDescriptorShapeLegal", capacity, rows, columns, kind, layout),
            spec.call("TileCubeStorageRows", layout, rows, kind),
            spec.call("TileCubeStorageColumns", layout, columns, kind),
            *(spec.call(f"TileCube{name}", layout, rows, columns, kind) for name in whole),
        ]
        sizes = (*shape.repeats, shape.cells, shape.elements, shape.required_bytes)
        assert expected == [shape.is_legal(capacity, 262144), shape.rows, shape.columns, *sizes]


def test_both_models_match_aslrefs_indices(spec):
    for row, shape, arguments in vectors("cube-index.csv"):
        place = row["row"], row["column"]
        assert spec.call("IndexIn", *arguments, *place) == shape.index(*place) == row["index"]


MASK = "    _TileAllocationMasks[[index]] = allocation_mask;\n"
FREE = "    let free = "
BREAKING = {
    "no exchange, still a bijection": ("layout", "[2, 3, 1:0]", "[3:0]", "cell.assigned"),
    "N8 by rows, still a bijection": (
        "layout", "inner_row + height * inner_column", "inner_row * width + inner_column",
        "cell.assigned",
    ),
    "cells backwards, still a bijection": (
        "layout", "else down * run + across", "else down * run + ((run - 1) - across)", "cell.order"
    ),
    "a collision at one shape": (
        "layout", "    let inside =",
        "    if tile.valid_rows == 77 && tile.valid_columns == 113 && row == 40 then\n"
        "return 0; end;\n    let inside =",
        "index.injective",
    ),
    "row blocks overlap": ("layout", "else down * run +", "else down +", "index.injective"),
    "a gap between cells": ("layout", "cell * height", "2 * cell * height", "index.in-bounds"),
    "a small cell": ("layout", "(64 DIVRM width)", "(32 DIVRM width)", "cell.bytes"),
    "a cell too many": ("layout", "(extent + size) - 1", "extent + size", "storage.tight"),
    "a stale cast": ("layout", "as integer {0..32768}", "as integer {0..16384}", "shape.total"),
    "a full tile refused": ("layout", "<= capacity_bytes", "< capacity_bytes", "shape.exact"),
    "64 bits admitted": ("layout", "if width == 64 then return (0, 0); end;", "", "shape.exact"),
    "a tall operand": ("layout", "m <= 32", "m <= 33", "operand.one-row-block"),
    "a write before a rejection": ("allocation", FREE, MASK + FREE, "allocation.rejection"),
    "a write to another register": (
        "allocation", MASK, MASK + "    _SharedTiles[[200]].descriptor_valid = FALSE;\n",
        "allocation.frame",
    ),
    "contents left defined": (
        "allocation", "contents_defined = FALSE", "contents_defined = TRUE", "allocation.descriptor"
    ),
    "one register not counted": (
        "allocation", "register != excluded &&", "register != 17 && register != excluded &&",
        "allocation.capacity",
    ),
    "one copy counted": (
        "allocation", "(allocation_mask, capacity_bytes)", "('0001', capacity_bytes)",
        "allocation.capacity",
    ),
}  # fmt: skip
HARMLESS = [
    ("layout", "((extent + size) - 1) DIVRM (size as integer {1..32})",
     "-((-extent) DIVRM (size as integer {1..32}))", "storage.tight"),
    ("layout", "cell * height * width + inside", "inside + (width * height) * cell", "cell.order"),
    ("allocation", "    if location != TileLocation_Matrix then return FALSE; end;\n",
     "    let old = _Tiles[[index]].rows; _Tiles[[index]].rows = 7; _Tiles[[index]].rows = old;\n"
     "    if location != TileLocation_Matrix then return FALSE; end;\n", "allocation.rejection"),
]  # fmt: skip


def verdict_after(file, old, new, proof):
    ran = cli("prove", f"cube.{proof}", "--spec", edited_models(f"cube/{file}.asl", old, new))
    return ran.status, ran.verdicts[f"cube.{proof}"]


SLOW = (
    "cells backwards, still a bijection",
    "a gap between cells",
    "N8 by rows, still a bijection",
    "no exchange, still a bijection",
    "row blocks overlap",
    "a collision at one shape",
    "one register not counted",
    "one copy counted",
    "a cell too many",
)


@pytest.mark.parametrize(
    "name", [pytest.param(name, marks=[pytest.mark.slow] * (name in SLOW)) for name in BREAKING]
)
def test_a_breaking_edit_is_refuted(name):
    assert verdict_after(*BREAKING[name]) == (1, "refuted")


@pytest.mark.parametrize("edit", HARMLESS)
def test_a_harmless_rewrite_stays_proved(edit):
    assert verdict_after(*edit) == (0, "proved")


@pytest.mark.parametrize("commit", ["e599a3d3", "1e91bf98"])
def test_upstreams_stale_cast_is_shown_once(revision, commit):
    ran = cli("prove", "cube", "--spec", revision(commit))
    failures = [c["failure"] for r in ran.results.values() for c in r["counterexamples"]]
    assert ran.status == 1
    assert {(f["kind"], f["function"]) for f in failures} == {("cast", "TileCubeStorageElements")}
    assert ran.out.count("cast fails in TileCubeStorageElements") == 1


@pytest.mark.parametrize(("commit", "mended"), [("e599a3d3", True), ("bc369ec6", False)])
def test_upstream_without_that_cast_is_proved(revision, commit, mended):
    ran = cli("prove", "cube", "--spec", revision(commit, mended))
    assert ran.status == 0
    assert set(ran.verdicts.values()) <= {"proved", "skipped"}
