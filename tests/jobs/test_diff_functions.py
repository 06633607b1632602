"""Each pair of revisions that must be equivalent stands beside a twin that must differ."""

from pathlib import Path

import pytest

from support import cli, write


def compared(old, new, *options):
    write("old/spec.asl", old)
    write("new/spec.asl", new)
    ran = cli("diff", "old", "new", "--jobs", 1, *options)
    assert ran.status == 0, ran.out + ran.err
    ran.functions = {result["id"]: result for result in ran.report["functions"]}
    return ran


def verdicts(old, new):
    return {name: result["verdict"] for name, result in compared(old, new).functions.items()}


def function(body, heading="F(x: integer {0..1000}) => integer"):
    return f"func {heading} begin {body} end;\n"


STATE = "var Count: integer; var Bank: array [[300]] of bits(8);\n"
THROWS = "type Low of exception {code: integer}; type High of exception {code: integer};\n"
WIDE = "var A: bits(4096); var B: bits(4096);\n"
# What stands before the function, its old body, an equivalent body, and one that differs.
TRIPLES = {
    "ceiling division": (
        "",
        "return (x + 15) DIVRM 16;",
        "return x DIVRM 16 + (if x MOD 16 == 0 then 0 else 1);",
        "return x DIVRM 16 + (if x MOD 16 <= 1 then 0 else 1);",
    ),
    "state": (
        STATE,
        "Count = Count + 2; return 0;",
        "Count = Count + 1; Count = Count + 1; return 0;",
        "if x != 777 then Count = Count + 2; end; return 0;",
    ),
    "an array": (
        STATE,
        "Bank[[x MOD 300]] = Ones{8}; return 0;",
        "Bank[[x MOD 300]] = Zeros{8}; Bank[[x MOD 300]] = Ones{8}; return 0;",
        "Bank[[x MOD 299]] = Ones{8}; return 0;",
    ),
    "a failure": (
        "",
        "assert x < 900; return x;",
        "assert !(x >= 900); return x;",
        "assert x <= 900; return x;",
    ),
    "the kind of failure": (
        "",
        "assert x != 5; return x;",
        "if x == 5 then assert FALSE; end; return x;",
        "if x == 5 then unreachable; end; return x;",
    ),
    "an exception": (
        THROWS,
        "if x > 9 then throw Low {code = x}; end; return 0;",
        "if x >= 10 then throw Low {code = x}; end; return 0;",
        "if x > 9 then throw High {code = x}; end; return 0;",
    ),
    "a loop": (
        "",
        "var n = 0; for i = 1 to x MOD 9 do n = n + 2; end; return n;",
        "return 2 * (x MOD 9);",
        "return 2 * Min(x MOD 9, 7);",
    ),
    "a choice": (
        "",
        "return 1;",
        "let b = ARBITRARY: boolean; return if b then 1 else 2 - 1;",
        "let b = ARBITRARY: boolean; return if b then 2 else 1;",
    ),
}


def assert_ends_as_reported(side, example):
    """Executes F in one revision, with the example's input, state and choices written into it."""
    text, outcome = Path(side, "spec.asl").read_text(), example["outcomes"][side]
    for choice in example["arbitrary"]:
        text = text.replace("ARBITRARY: boolean", *choice.values() or ["FALSE"], 1)
    start = "".join(f"{path} = {value}; " for path, value in example["state"].items())
    shown = "".join(f"println {path}; " for path in outcome["state"])
    body = f"{start}println F({example['inputs'].get('x', 0)}); {shown}return 0;"
    ran = cli("run", write("main.asl", text + function(body, "main() => integer")))
    if failure := outcome["failure"]:
        ((executed,),) = (result["counterexamples"] for result in ran.results.values())
        for key in ("kind", "function", "line", "column", "message"):
            assert executed["failure"][key] == failure[key]
    else:
        assert (ran.status, ran.out.split()) == (0, [outcome["result"], *outcome["state"].values()])


@pytest.mark.parametrize("name", TRIPLES)
def test_a_respelling_is_equivalent_and_its_twin_differs(name):
    head, old, same, other = TRIPLES[name]
    assert verdicts(head + function(old), head + function(same)) == {"F": "equivalent"}
    result = compared(head + function(old), head + function(other)).functions["F"]
    assert result["verdict"] == "different"
    (example,) = result["counterexamples"]
    assert example["outcomes"]["old"] != example["outcomes"]["new"]
    for side in ("old", "new"):
        assert_ends_as_reported(side, example)


def test_the_witness_is_the_smallest_and_has_both_outcomes():
    ran = compared(function("return x;"), function("return if x < 640 then x else 0;"))
    (example,) = ran.functions["F"]["counterexamples"]
    assert example["inputs"] == {"x": "640"}
    assert [example["outcomes"][side]["result"] for side in ("old", "new")] == ["640", "0"]
    assert "returns 640" in ran.out


@pytest.mark.parametrize(
    ("head", "old", "new"),
    [
        ("", "return 0;", "var n = 0; while n < Count do n = n + 1; end; return n DIVRM 5000;"),
        (
            THROWS,
            "throw Low {code = 1};",
            "throw Low {code = 2};",
        ),
        (WIDE, "return if A == B then 1 else 0;", "return if A != NOT B then 1 else 0;"),
    ],
    ids=["past the unrolling", "an exception's field", "wide vectors"],
)
def test_a_difference_that_is_hard_to_show_is_never_equivalent(head, old, new):
    ran = compared(STATE + head + function(old), STATE + head + function(new), "--timeout", 2)
    assert ran.functions["F"]["verdict"] in ("unknown", "different")


def test_comments_layout_files_and_local_names_are_no_change():
    write("new/moved.asl", "// Why.\r\nfunc F(y: integer {0..1000}) => integer\r\nbegin\r\n"
          "\tlet b = y; /* Twice. */\r\n\treturn b + b;\r\nend;")  # fmt: skip
    ran = compared(function("let a = x; return a + a;"), "")
    assert (ran.functions, ran.report["edits"]) == ({}, [])
    assert "No change" in ran.out


def test_exchanging_two_names_is_a_change():
    heading = "F(a: integer, b: integer) => integer"
    old, new = (
        function("return a - b;", heading),
        function("return a - b;", "F(b: integer, a: integer) => integer"),
    )
    assert verdicts(old, new) == {"F": "different"}


CALLERS = function("return F(x) + 1;", "G(x: integer {0..1000}) => integer") + function(
    "return F(x MOD 10);", "H(x: integer {0..1000}) => integer"
)


def test_a_change_reaches_callers_through_a_constant():
    rest = "constant TWICE = 2 * LIMIT;" + function("return Min(x, TWICE);") + CALLERS
    rest += function("return 1;", "Apart() => integer")
    ran = compared("constant LIMIT = 50;" + rest, "constant LIMIT = 60;" + rest)
    assert {name: (f["verdict"], f["details"]["through"]) for name, f in ran.functions.items()} == {
        "F": ("different", ["LIMIT"]),
        "G": ("different", ["LIMIT"]),
        "H": ("equivalent", ["LIMIT"]),
    }
    assert [(e["name"], e["old"], e["new"]) for e in ran.report["edits"]] == [
        ("LIMIT", "constant LIMIT = 50;", "constant LIMIT = 60;")
    ]


def test_callers_of_an_equivalent_function_are_equivalent():
    found = verdicts(function("return x + x;") + CALLERS, function("return 2 * x;") + CALLERS)
    assert found == dict.fromkeys("FGH", "equivalent")


def test_a_moved_bit_field_changes_a_caller_that_never_names_its_type():
    rest = function("return '01';", "Get() => Flags") + function("return Get().on;", "F() => bit")
    old, new = (f"type Flags of bits(2) {{[{n}] on}};" + rest for n in (0, 1))
    assert verdicts(old, new) == {"Get": "equivalent", "F": "different"}


def test_a_renamed_result_type_can_choose_another_overload():
    rest = "type A of record {n: integer}; type B of record {n: integer};"
    rest += function("return 1;", "Kind(a: A) => integer") + function(
        "return 2;", "Kind(b: B) => integer"
    )
    rest += function("return Kind(Get());", "F() => integer")
    old, new = (rest + function(f"return {t} {{n = 0}};", f"Get() => {t}") for t in "AB")
    assert verdicts(old, new)["F"] == "different"


def test_labels_and_fields_are_matched_by_name():
    rest = function("return if p.c == Red then p.n else 0;", "F(p: Pair) => integer")
    old = "type Colour of enumeration {Red, Blue}; type Pair of record {c: Colour, n: integer};"
    new = "type Colour of enumeration {Blue, Red}; type Pair of record {n: integer, c: Colour};"
    assert verdicts(old + rest, new + rest) == {"F": "equivalent"}
    assert verdicts(old + rest, new + rest.replace("Red", "Blue")) == {"F": "different"}
    grown = compared(old + rest, old.replace("Blue", "Blue, Green") + rest).functions["F"]
    assert grown["bounds"] == ["only values that both revisions' types have"]


def test_each_label_that_makes_a_difference_has_its_own_witness():
    head, heading = (
        "type Kind of enumeration {A, B, C, D};",
        "F(k: Kind, n: integer {0..99}) => boolean",
    )
    old = function("return k == A || (k == B && n <= 32);", heading)
    new = function("return k != D;", heading)
    examples = compared(head + old, head + new).functions["F"]["counterexamples"]
    assert sorted(tuple(e["inputs"].values()) for e in examples) == [("B", "33"), ("C", "0")]


def test_signatures_and_added_and_removed_functions_are_listed():
    old = function("return x;") + function("pass;", "Gone()") + function("pass;", "P(a: integer)")
    new = function("return x;", "F(x: integer {0..999}) => integer") + function("pass;", "Come()")
    ran = compared(old, new + function("pass;", "P(a: integer, b: integer)"))
    assert {name: f["verdict"] for name, f in ran.functions.items()} == {
        "F": "different", "P": "different", "Gone": "removed", "Come": "added",
    }  # fmt: skip
    assert {e["name"] for e in ran.report["edits"] if e["what"] == "signature"} == {"F", "P"}
    (example,) = ran.functions["F"]["counterexamples"]
    assert example["inputs"] == {"x": "1000"}
    assert example["outcomes"]["old"]["result"] == "1000"
    assert example["outcomes"]["new"]["failure"]["kind"] == "constraint"


def test_a_recursion_limit_counts_the_calls_under_way():
    limited = "func F(x: integer {0..3}) => integer recurselimit 3 begin return G(x); end;"
    heading = "G(x: integer {0..3}) => integer"
    old = function("return if x == 0 then 0 else 0 * x;", heading)
    new = function("return if x == 0 then 0 else F((x - 1) as integer {0..3});", heading)
    assert verdicts(limited + old, limited + new) == {"G": "equivalent", "F": "different"}


def clause(id_, *lines):
    body = "".join(f"// {line}\n" for line in lines)
    tags = "// ndf: kind=contract level=L1 layer=tile status=accepted\n"
    return f"// NDF-BEGIN: {id_}\n{tags}{body}// NDF-END: {id_}\n"


def test_clauses_are_added_removed_or_reworded_but_not_by_rewrapping():
    old = (
        clause("PTO-A", "It MUST hold.")
        + clause("PTO-B", "It MUST hold.")
        + clause("PTO-C", "Gone.")
    )
    new = (
        clause("PTO-A", "It MUST", "hold.")
        + clause("PTO-B", "It MAY hold.")
        + clause("PTO-D", "New.")
    )
    ran = compared(old, new)
    assert [edit["name"] for edit in ran.report["edits"]] == ["PTO-B", "PTO-C", "PTO-D"]
    for line in ("reworded clause PTO-B", "removed clause PTO-C", "added clause PTO-D"):
        assert line in ran.out


def test_a_new_alarm_is_listed_and_an_old_one_is_not():
    old = function("assert x != 3; return x;")
    ran = compared(old, function("assert x != 3; return 100 DIVRM (x + 1 - 8 * (x DIVRM 7));"))
    (alarm,) = ran.report["alarms"]
    assert [example["failure"]["kind"] for example in alarm["counterexamples"]] == ["division"]
    assert "New alarm" in ran.out


def test_functions_past_the_budget_are_unknown():
    ran = compared(
        function("return x + x;") + CALLERS, function("return 2 * x;") + CALLERS, "--budget", 0
    )
    assert {result["verdict"] for result in ran.functions.values()} == {"unknown"}


def test_a_fault_that_the_change_brings_is_an_error_and_one_that_it_mends_is_not():
    good, bad = function("return x;"), function("return Missing(x);")
    assert verdicts(bad, good) == {"F": "unknown"}
    ran = cli("diff", "new", "old")
    assert ran.status == 2 and "spec.asl:1" in ran.err and "Missing" in ran.err
