import pytest

from support import assert_refuted_after_edit, witnesses_of_the_false_claims


@pytest.mark.slow
def test_the_suite_holds_but_for_the_wrap_and_the_unzeroed_strip():
    false = witnesses_of_the_false_claims("row0")
    assert set(false) == {"row0.offset.wraps", "row0.write.unzeroed"}
    assert false["row0.offset.wraps"] == {"tile": "2097152", "chunk": "0"}
    assert false["row0.write.unzeroed"]["_Row0Bank[[32]]"] == "0x01"


@pytest.mark.parametrize("proof", ["chunks.row", pytest.param("write.row", marks=pytest.mark.slow)])
@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("ROW0_FACE_BYTES = 512", "ROW0_FACE_BYTES = 256"),
        ("+ chunk * ROW0_FACE_BYTES", "+ (1 - chunk) * ROW0_FACE_BYTES"),
        ("ROW0_TILE_BYTES = 2048", "ROW0_TILE_BYTES = 1024"),
    ],
    ids=["face-stride", "swapped-chunks", "tile-stride"],
)
def test_a_mistake_in_the_offset_is_refuted(old, new, proof):
    assert_refuted_after_edit("row0/layout.asl", old, new, f"row0.{proof}")


@pytest.mark.parametrize(
    ("file", "old", "new", "proof"),
    [
        ("layout", "2 * (row DIVRM 16) + column DIVRM 16", "row DIVRM 16 + 2 * (column DIVRM 16)", "faces.order"),
        ("bank", "ROW0_READ_ALIGNMENT = 64", "ROW0_READ_ALIGNMENT = 32", "bank.short-read"),
        pytest.param("bank", "then return Row0_Misaligned;", "then _Row0Traffic = 0; return Row0_Misaligned;", "refusal.misaligned", marks=pytest.mark.slow),
        ("transfer", "ROW0_READ_BYTES = 64", "ROW0_READ_BYTES = 32", "bank.aligned"),
        ("transfer", "Row0BankWrite(address, ROW0_CHUNK_BYTES,", "Row0BankWrite(address, 48,", "write.nothing-else"),
    ],
)  # fmt: skip
def test_a_breaking_edit_is_refuted(file, old, new, proof):
    assert_refuted_after_edit(f"row0/{file}.asl", old, new, f"row0.{proof}")
