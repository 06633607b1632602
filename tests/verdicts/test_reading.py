"""ASL is read as ASLRef reads it: by the encoder, the executor and the scan for `trivial` alike."""

import re

import pytest

from ptoverify.results import NOT_TYPE_CHECKED

from support import cli, failures, header, prove_text, write

BAD = "(8 DIVRM n)"
BUMP = "var G: integer; func SetG() => boolean begin G = G + 1; return FALSE; end;"
WRITES = "var A: array [[2]] of integer; func W() => integer begin A[[1]] = 9; return 0; end;"
K = "constant K: integer {0..10} = 5;"

# Bodies of `Claim(n)` that fail for n = 0 by a division.
EVALUATED = {
    "a later pattern": f"assert 0 IN {{0, {BAD}}};",
    "the top of a range": f"assert !((-1) IN {{0..{BAD}}});",
    "the bottom of a range": f"assert !(99 IN {{{BAD}..9}});",
    "a negated pattern": f"assert !(0 IN !{{0, {BAD}}});",
    "a pattern of a case": f"case 0 of when 0, {BAD} => pass; end;",
    "a slice that cancels": f"let x = Zeros{{8}}; - = x[{BAD}*0+3:0];",
    "a parameter that cancels": f"- = Zeros{{{BAD}-{BAD}}};",
    "a later bound of a cast": f"let z: integer = 0; - = z as integer {{0, {BAD}}};",
    "the top of a cast's range": f"let z: integer = 0; - = z as integer {{0..{BAD}}};",
    "the limit of an empty loop": f"for i = 1 to 0 looplimit {BAD} do pass; end;",
    "the limit of a while": f"while FALSE looplimit {BAD} do pass; end;",
    "the bounds of a choice": f"- = ARBITRARY: integer {{0..{BAD}}};",
}
# What stands before the claim, its body with a hole, and the values of the hole that are tried.
ORDERED = {
    "an index that writes its array": (
        WRITES,
        "A[[1]] = 0; A[[W()]] = 3; assert A[[0]] == 3 && A[[1]] == %s;",
        (0, 9),
    ),
    "a guard that writes the subject": (
        BUMP,
        """G = 1; var r: integer = 0;
        case G of when 1 where SetG() => r = 1; when 2 => r = 2; otherwise => r = 3; end;
        assert r == %s;""",
        (2, 3),
    ),
    "a cast that a literal is known to fit": (
        "",
        f"let z = 0 as integer {{0, {BAD}}}; assert z == %s;",
        (0, 1),
    ),
}


def program(before, body, argument=0):
    return f"""{before}
{header("claim")}func Claim(n: integer {{0..8}}) begin {body} end;
func main() => integer begin Claim({argument}); return 0; end;
"""


def run(text):
    return cli("run", write("main.asl", text))


@pytest.mark.parametrize("name", EVALUATED)
def test_a_part_that_seems_idle_is_evaluated(ask_aslref, name):
    body = EVALUATED[name]
    text, twin = program("", body), program("", body, 2)
    assert "ASL Dynamic error" in ask_aslref(text).error
    assert (ask_aslref(twin).status, run(twin).status, run(text).status) == (0, 0, 1)
    result = prove_text(text).results["claim"]
    assert failures(result) == [("division", "Claim")]
    assert result["counterexamples"][0]["inputs"] == {"n": "0"}
    assert prove_text(program("", f"Assume(n > 0); {body}")).verdicts == {"claim": "proved"}
    spec = write("s.asl", f"func F(n: integer {{0..8}}) begin {body} end;")
    assert cli("check", "F", "--spec", spec).verdicts == {"F": "alarm"}


@pytest.mark.parametrize("name", ORDERED)
def test_a_claim_is_proved_just_where_aslref_runs_it(ask_aslref, name):
    before, body, holes = ORDERED[name]
    texts = [program(before, body % hole) for hole in holes]
    passes = [ask_aslref(text).status == 0 for text in texts]
    assert sorted(passes) == [False, True]
    assert [run(text).status == 0 for text in texts] == passes
    verdicts = [prove_text(text).verdicts["claim"] for text in texts]
    assert verdicts == ["proved" if passed else "refuted" for passed in passes]


@pytest.mark.parametrize(
    "declared",
    [
        "var Mode = K;",
        "var Mode: integer {} = K;",
        "let L = K; var Mode = L;",
        "constant L = K; var Mode = L;",
        "let L: integer {} = K; var Mode: integer {} = L;",
        "constant L = K + 0; var Mode = L;",
    ],
)
def test_a_global_takes_the_type_of_a_constant_and_not_its_value(ask_aslref, declared):
    def storing(value):
        return program(K + declared, f"Mode = {value};")

    assert [ask_aslref(storing(value)).status for value in (10, 11)] == [0, 1]
    assert run(storing(10)).status == 0
    for most, verdict in ((10, "proved"), (9, "refuted")):
        ran = prove_text(program(K + declared, f"assert Mode <= {most};"))
        assert ran.verdicts == {"claim": verdict}


REFUSED = {
    "return in a noreturn function": ("noreturn func Stop() begin return; end;", "Stop();"),
    "a size that reads a variable": (
        "var G: integer {1..8}; func Size() => integer {1..8} begin return G; end;",
        "var x: bits(Size());",
    ),
    "a size that reads a variable further down": (
        """var G: integer {1..8}; readonly func Get() => integer {1..8} begin return G; end;
        pure func Size() => integer {1..8} begin return Get(); end;""",
        "var x: bits(Size());",
    ),
    "a result type that names an argument": (
        "func Up(m: integer {1..8}) => bits(m) begin return Zeros{m}; end;",
        "- = Up(3);",
    ),
    "an argument's type that names another": (
        "func Low(m: integer {1..8}, x: integer {0..m}) begin pass; end;",
        "Low(3, 2);",
    ),
}


@pytest.mark.parametrize("name", REFUSED)
def test_what_aslref_rejects_is_refused_by_file_and_line(ask_aslref, name):
    before, body = REFUSED[name]
    text = program(before, body)
    answer = ask_aslref(text)
    assert answer.status and "Dynamic" not in answer.error
    for ran in (prove_text(program("", body), "--spec", write("s.asl", before)), run(text)):
        assert ran.status == 2
        assert re.search(r"\.asl:\d", ran.err)


def test_a_proof_says_that_its_program_was_not_fully_type_checked(ask_aslref):
    text = program("", "var z = n MOD 3; z = 3;")
    assert "ASL Type error" in ask_aslref(text).error
    result = prove_text(text).results["claim"]
    assert (result["verdict"], result["notes"]) == ("proved", [NOT_TYPE_CHECKED])


@pytest.mark.parametrize(
    ("last", "status", "verdict"), [(2, 0, "proved"), (3, 0, "refuted"), (4, 1, "refuted")]
)
def test_only_run_lets_the_pass_beyond_a_limit_return(ask_aslref, last, status, verdict):
    search = f"""func Search() => integer
    begin for i = 1 to 9 looplimit 2 do if i == {last} then return i; end; end; return 0; end;"""
    text = program(search, "- = Search();")
    assert ask_aslref(text).status == run(text).status == status
    assert prove_text(text).verdicts == {"claim": verdict}
