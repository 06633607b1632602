import pytest

from ptoverify.asl.source import Source, Span


@pytest.mark.parametrize(
    ("written", "quoted"),
    [
        ("x == // why\n  1", "x == 1"),
        ('s == "a://b"', 's == "a://b"'),
        ("x /* a://b */ == 1", "x == 1"),
        ('x == // "\n 1 // "', "x == 1"),
    ],
)
def test_quoted_code_loses_its_comments_and_nothing_else(written, quoted):
    assert Span(Source("test.asl", written), 0, len(written)).text == quoted
