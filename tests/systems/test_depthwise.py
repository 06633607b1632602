import pytest

from support import assert_refuted_after_edit, witnesses_of_the_false_claims


def test_the_suite_holds_but_for_the_guard_on_a_line_that_overhangs():
    ((id_, witness),) = witnesses_of_the_false_claims("depthwise").items()
    assert id_ == "depthwise.guard.overrun"
    assert int(witness["launch.output.channel"]) % int(witness["launch.width"]) != 0


@pytest.mark.parametrize(
    ("file", "old", "new", "proof"),
    [
        ("tiling", "taps >= 25", "taps > 25", "problem.lines"),
        ("tiling", "then tiling.lines = 4;", "then tiling.lines = 4; tiling.chans = 2;", "problem.lines"),
        ("tiling", " && ElemAdmits(filter, width)", "", "width.widest"),
        ("tiling", "63 downto 1", "63 downto 2", "width.widest"),
        ("launch", "round * launch.lanes + work.lane", "work.lane * launch.tiling.chans + round", "owner.place"),
        ("launch", "then 1 else 0", "then 0 else 0", "axis.cubes"),
        ("launch", "|| place < extent", "|| place <= extent", "axis.place"),
    ],
)  # fmt: skip
def test_a_breaking_edit_is_refuted(file, old, new, proof):
    assert_refuted_after_edit(f"depthwise/{file}.asl", old, new, f"depthwise.{proof}")
