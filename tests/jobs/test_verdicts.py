"""Each claim that must be proved stands beside a near twin that must be refuted."""

from pathlib import Path

import pytest

from support import cli, header, prove_text, write

STATE = """
type Slot of record { used: boolean, size: integer {0..9}, data: array [[100000]] of bits(8) };
type Oops of exception { code: integer };
type Colour of enumeration { Red, Green, Blue };
var slots: array [[300]] of Slot;
var counter: integer {0..10} = 0;
var wide: bits(100000);
func Bump() begin counter = (counter + 1) as integer {0..10}; end;
func Raise(n: integer) begin if n > 5 then throw Oops { code = n }; end; end;
func Down(n: integer) => integer recurselimit 4
begin return if n <= 0 then 0 else Down(n - 1); end;
func Small(n: integer {0..3}) => integer begin return n; end;
"""

# The parameters, the body with a hole, what fills it in the true and the false claim, and the kind.
TWINS = [
    ("x: integer {0..9}", "assert x < @;", "10", "9", "assert"),
    ("x: integer {0..9}", "- = (x + 1) as integer {1..@};", "10", "9", "cast"),
    ("x: integer {0..9}", "- = Small(x DIVRM @);", "3", "2", "constraint"),
    ("x: integer {0..9}", "var y: integer {0..9} = 0; y = x + @;", "0", "1", "constraint"),
    ("x: integer {0..299}", "- = slots[[x + @]].used;", "0", "1", "index"),
    ("x: integer {0..7}, b: bits(8)", "- = b[x +: @];", "1", "2", "slice"),
    ("x: integer {0..9}", "- = 7 DIVRM (x + @);", "1", "0", "division"),
    ("x: integer {0..9}", "- = (@ * x) DIV 2;", "4", "3", "division"),
    ("x: integer {0..9}", "- = 1 << (x - @);", "0", "1", "shift"),
    ("x: integer {0..9}", "- = 2 ^ (x - @);", "0", "1", "exponent"),
    ("c: Colour", "case c of when Red, Green => pass; when @ => pass; end;", "Blue", "Red", "case"),
    ("x: integer {0..9}", "if x > @ then unreachable; end;", "9", "8", "unreachable"),
    ("x: integer {0..9}", "for i = 1 to x looplimit @ do pass; end;", "9", "8", "loop-limit"),
    ("x: integer {0..9}", "- = Down(x DIVRM @);", "3", "2", "recursion-limit"),
    ("x: integer {0..9}", "Raise(x - @);", "4", "3", "exception"),
    (
        "x: integer",
        "try Raise(x); catch when e: Oops => assert e.code > @; end;",
        "5",
        "6",
        "assert",
    ),
    ("", "Assume(counter < @); Bump();", "10", "11", "cast"),
    ("", "assert (ARBITRARY: integer {0..9}) < @;", "10", "9", "assert"),
    ("n: integer {0..9}", "assert (ARBITRARY: integer {0..n}) < n + @;", "1", "0", "assert"),
    (
        "a: bits(64), b: bits(64)",
        "assert UInt(a + b) <= UInt(a) + UInt(b) - @;",
        "0",
        "1",
        "assert",
    ),
    ("a: bits(64)", "assert SInt(ASR(a, 1)) * 2 <= SInt(a) - @;", "0", "1", "assert"),
    ("x: real", "assert Real(RoundDown(x)) > x - @;", "1.0", "0.5", "assert"),
    (
        "a: integer, b: integer {1..999999}",
        "assert (a DIVRM b) * b + @ > a;",
        "b",
        "b - 1",
        "assert",
    ),
    (
        "i: integer {0..299}, j: integer {0..299}",
        "slots[[i]].size = 3; slots[[j]].size = 4; Assume(@); assert slots[[i]].size == 3;",
        "i != j",
        "TRUE",
        "assert",
    ),
    ("i: integer {0..99999}", "wide[i] = '1'; assert wide[@] == '1';", "i", "77", "assert"),
    (
        "i: integer {0..299}",
        "let s = Snapshot(); slots[[i]].data[[7]] = Zeros{8}; AssertUnchanged(s, slots[[i]].@);",
        "data",
        "size",
        "assert",
    ),
    (
        "",
        "let s = Snapshot(); let c = counter; counter = 3; counter = @; AssertUnchanged(s);",
        "c",
        "4",
        "assert",
    ),
    ("", "let s = Snapshot(); counter = 3; @ AssertUnchanged(s);", "Restore(s);", "", "assert"),
    (
        "n: integer {0..65535}",
        "for i = 0 to n do slots[[5]].data[[i + @]] = Zeros{8}; end;",
        "0",
        "99999",
        "index",
    ),
    (
        "n: integer {0..200}",
        "var t: integer = 0; while t < n do t = t + 1; end; assert t <= @;",
        "200",
        "199",
        "assert",
    ),
    ("n: integer {1..8}, b: bits(8)", "assert UInt(b[0 +: n]) < @;", "2 ^ n", "255", "assert"),
    (
        "c: Colour, x: integer {0..3}",
        "Split(c); Split(x); assert x < @ || c != Blue;",
        "4",
        "3",
        "assert",
    ),
]


@pytest.mark.parametrize(("parameters", "body", "right", "wrong", "kind"), TWINS)
def test_twins(parameters, body, right, wrong, kind):
    text = STATE + "".join(
        f"{header(name)}func {name}({parameters}) begin {body.replace('@', filling)} end;\n"
        for name, filling in (("right", right), ("wrong", wrong))
    )
    ran = prove_text(text, "--jobs", 1)
    assert ran.verdicts == {"right": "proved", "wrong": "refuted"}
    (example,) = ran.results["wrong"]["counterexamples"]
    assert example["failure"]["kind"] == kind
    assert ran.status == 1
    assert cli("replay", Path("report.json").rename("stored.json")).status == 1


def one(body, parameters="x: integer {0..100}", *options, declarations="", **keys):
    ran = prove_text(
        f"{declarations}\n{header('p', **keys)}func P({parameters})\nbegin\n{body}\nend;", *options
    )
    return ran.status, ran.results["p"]


def test_a_counterexample_is_small_and_has_only_the_state_that_matters():
    _, result = one(
        "assert x < 1000 || !slots[[y]].used || slots[[y]].size < 4;",
        "x: integer, y: integer {7..299}, z: bits(16)",
        declarations=STATE,
    )
    (example,) = result["counterexamples"]
    assert example["inputs"] == {"x": "1000", "y": "7", "z": "0x0000"}
    assert example["state"] == {"slots[[7]].used": "TRUE", "slots[[7]].size": "4"}


def test_a_global_takes_every_value_whatever_its_initial_one():
    _, result = one("assert g == 5;", declarations="var g: integer {0..9} = 5;")
    assert result["verdict"] == "refuted"


def test_arbitrary_choices_are_kept_in_the_order_of_the_run():
    _, result = one(
        "if x == 0 then - = ARBITRARY: bits(4); end; let a = ARBITRARY: boolean;"
        "let b = ARBITRARY: integer {2..9}; assert x == 0 || !a || b != 7;"
    )
    assert result["counterexamples"][0]["arbitrary"] == [{"value": "TRUE"}, {"value": "7"}]


def test_each_failing_place_has_one_counterexample():
    _, result = one("assert x != 3;\nassert x != 3;\nassert x < 50;\n- = 1 DIVRM x;")
    found = {(c["failure"]["line"], c["inputs"]["x"]) for c in result["counterexamples"]}
    assert found == {(5, "3"), (7, "50"), (8, "0")}


def test_an_assumption_does_not_reach_back():
    _, result = one("assert x > 0; Assume(x > 0);")
    assert result["verdict"] == "refuted"


def test_an_assumption_holds_only_in_its_branch():
    _, result = one("if b then Assume(x == 4); end; assert x == 4;", "b: boolean, x: integer")
    assert result["verdict"] == "refuted"


@pytest.mark.parametrize(
    "body",
    [
        "Assume(x > 100); assert FALSE;",
        "Assume(x > 5); Assume(x * x < 30);",
        "assert x >= 0; if x * 2 == 7 then assert FALSE; end;",
        "assert x >= 0; Cover(x MOD 2 == 2);",
    ],
)
def test_vacuous(body):
    status, result = one(body)
    assert (status, result["verdict"]) == (3, "vacuous")


def test_a_loop_that_is_cut_short_is_never_proved():
    body = "var t: integer = 0; while t < x do t = t + 1; end; assert t < 5000;"
    status, result = one(body, "x: integer {0..9999}", "--timeout", 4)
    assert (status, result["verdict"]) == (3, "unknown")
    assert "proofs.asl:" in result["reason"]


def test_an_unsupported_construct_is_named_with_its_place():
    status, result = one('let s = ARBITRARY: string;\nassert s != "a";')
    assert (status, result["verdict"]) == (3, "unknown")
    assert result["reason"] == "proofs.asl:5: unsupported: any value of type string (in P)"


def test_an_endless_loop_meets_the_timeout():
    status, result = one("while TRUE do pass; end;", "", "--timeout", 1)
    assert (status, result["verdict"]) == (3, "unknown")
    assert "time ran out" in result["reason"]


@pytest.mark.parametrize(
    ("body", "status", "verdict"),
    [
        ("assert x < 100;", 0, "refuted"),
        ("assert x <= 100;", 1, "proved"),
        ("assert x < 100; - = 1 DIVRM x;", 1, "refuted"),
        ("assert x < 100; assert x < 99;", 1, "refuted"),
        ("- = 1 DIVRM x;", 1, "refuted"),
    ],
)
def test_an_expected_refutation_must_fail_there_and_nowhere_else(body, status, verdict):
    got, result = one(body, expect={"kind": "assert", "function": "P"})
    assert (got, result["verdict"], result["ok"]) == (status, verdict, status == 0)


def test_a_supplied_witness_is_executed_and_marked():
    _, result = one("assert x != 77;", witness={"x": "77"})
    assert result["counterexamples"][0]["supplied"]
    assert one("assert x != 177;", witness={"x": "77"})[1]["verdict"] == "proved"


CLAUSE = """// NDF-BEGIN: PTO-A-1
// ndf: kind=contract level=L1 layer=tile status=accepted
// It MUST.
// NDF-END: PTO-A-1
func F(x: integer) => integer begin return x; end;
"""


@pytest.mark.parametrize(
    ("keys", "body", "status", "verdict"),
    [
        ({"when": "PTO-A-1"}, 'assert HasClause("PTO-A-1");', 0, "proved"),
        ({"when": "PTO-B-1"}, "Gone();", 3, "skipped"),
        ({"unless": "PTO-A-1"}, "assert FALSE;", 3, "skipped"),
        ({}, 'assert HasClause("PTO-B-1");', 1, "refuted"),
        ({}, "Gone();", 3, "stale"),
        ({}, "assert F(1, 2) == 1;", 3, "stale"),
        ({}, "var x: GoneType;", 3, "stale"),
    ],
)
def test_proofs_and_revisions(keys, body, status, verdict):
    proofs = write("p.asl", f"{header('p', **keys)}func P() begin {body} end;")
    ran = cli("prove", "all", "--spec", write("spec.asl", CLAUSE), "--proofs", proofs)
    assert (ran.status, ran.verdicts) == (status, {"p": verdict})


def test_one_defect_is_shown_once_and_does_not_hide_another():
    text = "func F(x: integer) begin\n- = x as integer {0..5};\nend;\n"
    text += f"{header('a')}func A(x: integer {{0..9}}) begin F(x); end;\n"
    text += f"{header('b')}func B(x: integer {{0..9}}) begin F(x); assert x != 2; end;\n"
    out = prove_text(text).out
    assert out.count("cast fails in F") == out.count("assert fails in B") == 1
    for shown in (
        "- = x as integer {0..5};",
        "x = 6",
        "F  proofs.asl:2",
        "ptoverify replay report.json a",
    ):
        assert shown in out


def test_a_model_that_execution_does_not_confirm_is_an_error(monkeypatch):
    from ptoverify.encode import operators
    from ptoverify.smt import arithmetic

    monkeypatch.setitem(operators._TOTAL, "add", arithmetic.subtract)
    status, result = one("assert x + 1 > x;")
    assert (status, result["verdict"], result["counterexamples"]) == (4, "error", [])


def test_a_proof_that_execution_contradicts_is_an_error(monkeypatch):
    from ptoverify.encode import operators
    from ptoverify.smt import arithmetic

    monkeypatch.setitem(operators._TOTAL, "add", arithmetic.subtract)
    assert one("assert x + 1 < x;")[0] == 4
