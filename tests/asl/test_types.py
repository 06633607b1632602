import pytest

from ptoverify.asl.errors import AslError

from support import failures, header, program_of, prove_text

K = "constant K: integer {0..10} = 3;\n"


def claim(body):
    return prove_text(f"{K}{header('claim')}func Claim() begin {body} end;")


@pytest.mark.parametrize(
    "declared",
    [
        "var x: integer {} = K;",
        "var x: integer {} = K + 0;",
        "let k = K; var x: integer {} = k;",
        "let k: integer {} = K; var x: integer {} = k;",
        "var (x, y): (integer {}, boolean) = (K, TRUE);",
    ],
)
def test_a_local_can_hold_any_value_of_the_constant_that_it_is_inferred_from(declared):
    assert claim(f"{declared} x = 10; assert x == 10;").verdicts == {"claim": "proved"}
    assert claim(f"{declared} x = 10; assert x == 3;").verdicts == {"claim": "refuted"}


def test_a_written_constraint_beside_an_inferred_one_is_checked():
    ran = claim("var (x, y): (integer {}, integer {0..3}) = (K, K); y = 4;")
    assert failures(ran.results["claim"]) == [("constraint", "Claim")]


@pytest.mark.parametrize(("width", "shown"), [("8", "8"), ("N", "N"), ("N + 1", "?")])
def test_a_width_in_a_message(width, shown):
    with pytest.raises(AslError) as caught:
        program_of(f"func F{{N}}(x: bits({width})) => boolean begin return x; end;").check()
    assert caught.value.message == f"expected boolean, found bits({shown})"
