import pytest

from support import assert_refuted_after_edit, witnesses_of_the_false_claims


@pytest.mark.slow
def test_the_suite_holds_but_for_the_two_false_claims():
    false = witnesses_of_the_false_claims("alignment")
    assert set(false) == {"alignment.order.ties", "alignment.piece.divisors"}
    assert false["alignment.order.ties"] == {"rows": "1", "columns": "2"}
    piece = false["alignment.piece.divisors"]
    assert (piece["alignment.exact"], piece["alignment.divides"]) == ("TRUE", piece["width"])


@pytest.mark.parametrize(
    ("file", "old", "new", "proof"),
    [
        ("gcd", "while y != 0", "while y > 1", "gcd.divisors"),
        ("alignment", "for dim = 0 to innermost - 1", "for dim = 1 to innermost - 1", "new.divisors"),
        ("alignment", "geometry.shape[[dim]] != 1", "geometry.strides[[dim]] != 1", "views.examples"),
        pytest.param("alignment", "strides[[innermost]] != 1", "strides[[innermost]] == 0", "views.strided", marks=pytest.mark.slow),
        ("alignment", "Max(element_bytes, 1)", "Max(element_bytes, 2)", "start.lines"),
        ("alignment", "return width == alignment.divides", "return width <= alignment.divides", "piece.whole"),
        ("alignment", "otherwise => return ElemStoredPiece(1)", "otherwise => return ElemOne()", "operand"),
        ("order", "theirs == stride && other < dim", "theirs == stride && other > dim", "order.sorted"),
    ],
)  # fmt: skip
def test_a_breaking_edit_is_refuted(file, old, new, proof):
    assert_refuted_after_edit(f"alignment/{file}.asl", old, new, f"alignment.{proof}")
