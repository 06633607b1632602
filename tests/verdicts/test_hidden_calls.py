"""Calls that a contract stands for, with values that are no single term."""

import pytest

from support import contract, failures, header, prove_text

# Each type that holds a number, with how to store `i` in `a`, and how to read it back.
HOLDERS = {
    "array": ("array [[2]] of integer", "a[[0]] = i", "a[[0]]"),
    "nested": ("array [[2]] of array [[2]] of integer", "a[[1]][[0]] = i", "a[[1]][[0]]"),
    "record": ("Box", "a.items[[0]] = i", "a.items[[0]]"),
    "wide": ("bits(4096)", "a[15:0] = i[15:0]", "UInt(a[15:0])"),
    "wide term": ("bits(4096)", "a = ZeroExtend{4096}(i[15:0])", "UInt(a[15:0])"),
}


def summing(type_, store, read):
    """For n = 1 the total is odd only if the two calls give different results."""
    return f"""type Box of record {{items: array [[2]] of integer}};
func Head(a: {type_}) => integer begin return {read}; end;
{contract("Head", f"a: {type_}", "let r = Head(a); assert r >= " + read + ";")}
{header("even")}func Claim(n: integer {{0..1000}})
begin
    var a: {type_};
    var total: integer = 0;
    for i = 0 to n do {store}; total = total + Head(a); end;
    assert n != 1 || total MOD 2 == 0;
end;
"""


@pytest.mark.parametrize("holder", HOLDERS)
def test_a_result_changes_with_an_array_that_a_loop_writes(holder):
    result = prove_text(summing(*HOLDERS[holder]), "--timeout", 10).results["even"]
    assert (result["verdict"], failures(result)) == ("refuted", [("assert", "Claim")])
    assert result["counterexamples"][0]["inputs"] == {"n": "1"}


def test_a_result_stays_with_an_array_that_a_loop_leaves_alone():
    type_, _, read = HOLDERS["array"]
    result = prove_text(summing(type_, "pass", read), "--timeout", 10).results["even"]
    assert result["verdict"] == "proved"


def test_a_frame_that_has_no_encoding_is_unknown():
    text = 'var _Name: string;\nfunc Rename() begin _Name = "a"; end;\n'
    result = prove_text(text + contract("Rename", "", "Rename();")).results["on.Rename"]
    assert result["verdict"] == "unknown"
    assert "unsupported: any value of type string" in result["reason"]


def test_an_array_whose_elements_have_no_encoding_may_be_handed_on():
    formals = "names: array [[2]] of string, x: integer"
    text = f"""var _Names: array [[2]] of string;
func Same({formals}) => integer begin return x; end;
{contract("Same", formals, "let r = Same(names, x); assert r >= x;")}
{header("same")}func Claim(x: integer) begin assert Same(_Names, x) == x; end;
"""
    assert prove_text(text).verdicts == {"on.Same": "proved", "same": "proved"}
