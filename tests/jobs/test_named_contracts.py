"""A proof's choice of contracts, and what a contract tells its callers about a result."""

import pytest

from support import contract, header, prove_text

HALF = "func Half(n: integer {0..1000}) => integer begin return n DIVRM 2; end;\n"
EXACT = contract("Half", "n: integer {0..1000}", "let r = Half(n); assert r == n DIVRM 2;")


def user(claim="Half(n) <= n", **keys):
    return f"{header('user', **keys)}func User(n: integer {{0..1000}}) begin assert {claim}; end;\n"


@pytest.mark.parametrize(
    ("keys", "used"),
    [({}, ["on.Half"]), ({"contracts": ["on.*"]}, ["on.Half"]), ({"contracts": []}, [])],
)
def test_a_header_chooses_the_contracts(keys, used):
    result = prove_text(HALF + EXACT + user(**keys)).results["user"]
    assert (result["verdict"], result["contracts"]) == ("proved", used)


def test_a_name_that_matches_no_contract_is_refused():
    ran = prove_text(HALF + EXACT + user(contracts=["on.Hal"]))
    assert ran.status == 2
    assert "proofs.asl:4" in ran.err and "did you mean `on.Half`" in ran.err


def test_a_proof_is_not_tried_without_a_contract_that_it_names():
    false = EXACT.replace("r == n DIVRM 2", "r == n DIVRM 3")
    ran = prove_text(HALF + false + user(contracts=["on.Half"]))
    assert ran.verdicts == {"on.Half": "refuted", "user": "unknown"}
    assert "on.Half, which is refuted" in ran.results["user"]["reason"]


@pytest.mark.parametrize(("claim", "verdict"), [("<= n", "proved"), ("< n", "refuted")])
def test_an_equation_in_a_contract_gives_the_result(claim, verdict):
    ran = prove_text(HALF + EXACT + user(f"2 * Half(n) {claim}"))
    assert (ran.verdicts["user"], ran.results["user"]["contracts"]) == (verdict, ["on.Half"])


def test_an_equation_under_a_condition_gives_the_result_only_there():
    said = "let r = Half(n); if n == 4 then assert r == 2; end;"
    ran = prove_text(HALF + contract("Half", "n: integer {0..1000}", said) + user("Half(n) == 2"))
    assert ran.verdicts["user"] == "refuted"


PICK = """
type Table of array [[100]] of bits(8);
var _Left: Table;
var _Right: Table;
func Pick(table: Table, at: integer {0..99}) => bits(8) begin return table[[at]]; end;
""" + contract("Pick", "table: Table, at: integer {0..99}", "let r = Pick(table, at);")


@pytest.mark.parametrize(("other", "verdict"), [("_Left", "proved"), ("_Right", "refuted")])
def test_hidden_calls_agree_on_equal_scalars_and_the_same_arrays(other, verdict):
    body = f"Assume(i <= j && j <= i); assert Pick(_Left, i) == Pick({other}, j);"
    text = (
        f"{header('user')}func User(i: integer {{0..99}}, j: integer {{0..99}}) begin {body} end;"
    )
    result = prove_text(PICK + text).results["user"]
    assert (result["verdict"], result["contracts"]) == (verdict, ["on.Pick"])


@pytest.mark.parametrize(("claim", "verdict"), [("a == c", "proved"), ("a == d", "refuted")])
def test_inputs_that_are_assumed_equal_are_equal_and_no_others(claim, verdict):
    formals = ", ".join(f"{name}: integer {{0..{9 + n}}}" for n, name in enumerate("abcd"))
    body = f"Assume(c != 3); Assume(b == c && a == b); assert {claim} && a != 3;"
    assert prove_text(f"{header('p')}func P({formals}) begin {body} end;").verdicts == {
        "p": verdict
    }


OVERLOADS = """
func Size(n: integer {0..9}) => integer begin return n + 1; end;
func Size(b: boolean) => integer begin return 50; end;
// PTO-CONTRACT: {"id":"on.number","function":"Size"}
func OnNumber(n: integer {0..9}) begin let r = Size(n); assert r <= 10; end;
// PTO-CONTRACT: {"id":"on.boolean","function":"Size"}
func OnBoolean(b: boolean) begin let r = Size(b); assert r >= 50; end;
"""


@pytest.mark.parametrize(
    ("claim", "verdict"), [("Size(0) < Size(FALSE)", "proved"), ("Size(TRUE) <= 10", "refuted")]
)
def test_a_contract_is_about_the_overload_that_it_calls(claim, verdict):
    result = prove_text(OVERLOADS + user(claim)).results["user"]
    assert result["verdict"] == verdict
    assert verdict == "refuted" or sorted(result["contracts"]) == ["on.boolean", "on.number"]


def test_a_choice_behind_a_contract_does_not_take_the_callers():
    pick = "func Pick() => integer begin return ARBITRARY: integer {1..2}; end;\n"
    said = contract("Pick", "", "let r = Pick(); assert r >= 1;")
    claim = user("Pick() >= 1 && (ARBITRARY: integer {7..9}) != 8")
    assert prove_text(pick + said + claim).verdicts["user"] == "refuted"
