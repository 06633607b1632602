"""Lemmas, loop invariants and abstractions are checked, never believed."""

import pytest

from support import cli, header, prove_text, write


def lemma(claim="a * k <= b * k", assumption="a <= b"):
    return (
        f"{header('lemma', bounds=['k below 2^32'])}"
        "func Grows(a: integer, b: integer, k: integer {0..4294967295})\n"
        f"begin Assume({assumption}); assert {claim}; end;\n"
    )


def user(arguments="x, x + 1, k"):
    return (
        f"{header('user')}func User(x: integer, k: integer {{0..9999}})\n"
        f"begin Grows({arguments}); assert x * k <= (x + 1) * k; end;\n"
    )


def test_a_lemma_is_proved_in_the_same_run_and_passes_on_its_bounds():
    ran = cli("prove", "user", "--proofs", write("p.asl", lemma() + user()))
    assert (ran.status, ran.verdicts) == (0, {"user": "proved", "lemma": "proved"})
    assert ran.results["user"]["bounds"] == ["k below 2^32"]


def test_nothing_is_proved_from_a_false_lemma():
    text = lemma("a + 1000 > b") + header("user") + "func U(x: integer {0..2000})"
    ran = prove_text(text + "begin Grows(0, x, 1); assert x < 1000; end;")
    assert (ran.status, ran.verdicts) == (1, {"lemma": "refuted", "user": "unknown"})


def test_a_run_that_a_false_lemma_hides_refutes_its_user():
    """Every run fails, yet the lemma admits one, so the search goes on to the real bodies."""
    spec = """
    func Count(n: integer {0..2}) => integer begin return n; end;
    func Next(n: integer {0..2}) => integer begin return Count(n) + 1; end;
    """
    body = "(n: integer {0..2}) begin assert Next(n) MOD 2 == n MOD 2; assert n < 3; end;\n"
    user = header("user", abstract={"Count": ["About"]})
    ran = prove_text(f"{spec}\n{header('lemma')}func About{body}{user}func User{body}")
    assert (ran.status, ran.verdicts) == (1, {"lemma": "refuted", "user": "refuted"})


@pytest.mark.parametrize(
    ("arguments", "kind"), [("x + 1, x, k", "lemma"), ("x, x, k - 1", "constraint")]
)
def test_a_lemma_must_apply_where_it_is_used(arguments, kind):
    result = prove_text(lemma() + user(arguments)).results["user"]
    assert [c["failure"]["kind"] for c in result["counterexamples"]] == [kind]


def test_lemmas_that_lean_on_each_other_prove_nothing():
    text = "".join(
        f"{header(a)}func {a}(x: integer {{0..9}})\n"
        f"begin if x > 5 then {b}(x); end; assert x <= 5; end;\n"
        for a, b in ("AB", "BA")
    )
    ran = prove_text(text)
    assert (ran.status, ran.verdicts) == (3, {"A": "unknown", "B": "unknown"})
    assert "leans on itself" in ran.results["A"]["reason"]


def test_a_lemma_may_not_write():
    text = f"var g: integer;\n{header('l')}func L() begin g = 1; end;\n"
    text += f"{header('u')}func U() begin L(); end;"
    ran = prove_text(text)
    assert ran.status == 2
    assert "proofs.asl:3" in ran.err


def counting(invariant="Invariant(total == 2 * (i - 1));", claim="2 * n", step="2"):
    return f"""
    func Sum(n: integer {{0..1000000}}) => integer
    begin var total: integer = 0; for i = 1 to n do total = total + {step}; end; return total; end;
    // PTO-LOOP: {{"function":"Sum"}}
    func SoFar(i: integer, total: integer) begin {invariant} end;
    {header("p", invariants=["SoFar"])}
    func P(n: integer {{0..1000000}}) begin assert Sum(n) == {claim}; end;"""


def halving(measure="Decreases(x);", limit=1000):
    return f"""
    func Drain(n: integer {{0..1000}}) => integer
    begin var x: integer = n; while x > 0 looplimit {limit} do x = x - 1; end; return x; end;
    // PTO-LOOP: {{"function":"Drain"}}
    func Draining(x: integer) begin Invariant(x >= 0); {measure} end;
    {header("p", invariants=["Draining"])}
    func P(n: integer {{0..1000}}) begin assert Drain(n) == 0; end;"""


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        (counting(), "proved"),
        (counting(claim="2 * n + 1"), "refuted"),
        (counting(step="(if i == 2 then 3 else 2)"), "refuted"),
        (counting("Invariant(total == 2 * i);"), "unknown"),
        (counting("Invariant(total == 0);"), "unknown"),
        (counting("Invariant(FALSE);"), "unknown"),
        (counting("Invariant(TRUE);"), "unknown"),
        (counting("Assume(total == 2 * (i - 1));"), "unknown"),
        (halving(), "proved"),
        (halving(""), "unknown"),
        (halving("Decreases(-x);"), "unknown"),
        (halving("Decreases(5);"), "unknown"),
        (halving(limit=3), "refuted"),
    ],
    ids=lambda value: value if len(value) < 10 else "",
)
def test_invariants(text, verdict):
    assert prove_text(text, "--timeout", 3).verdicts == {"p": verdict}


def abstracting(claim, lemmas=("Sign", "Monotone"), tag="PTO-AXIOM"):
    return f"""
    func Half(x: integer) => integer begin return x DIVRM 2; end;
    // {tag}: {{"id":"sign","summary":"Halving keeps the sign"}}
    func Sign(x: integer) begin assert (Half(x) >= 0) == (x >= 0); end;
    // {tag}: {{"id":"monotone","summary":"Halving is monotone"}}
    func Monotone(x: integer, y: integer) begin Assume(x <= y); assert Half(x) <= Half(y); end;
    {header("p", abstract={"Half": lemmas})}
    func P(a: integer, b: integer {{0..99}}) begin assert {claim}; end;"""


def test_a_result_lists_the_axioms_that_it_rests_on():
    ran = prove_text(abstracting("Half(Half(a)) <= Half(Half(a + b))"))
    assert ran.verdicts == {"p": "proved"}
    assert "axiom monotone: Halving is monotone" in ran.results["p"]["assumptions"]
    assert "axiom monotone" in ran.out


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        (abstracting("Half(b) >= 0", tag="PTO-PROOF"), "proved"),
        (abstracting("Half(a) < Half(a + 1)"), "refuted"),
        (abstracting("Half(b) <= b"), "unknown"),
        (abstracting("Half(b) == Half(b)", lemmas=()), "unknown"),
    ],
    ids=["proved lemmas", "false", "true of the body alone", "not known to return"],
)
def test_abstraction(text, verdict):
    assert prove_text(text, "--timeout", 5).verdicts["p"] == verdict


def test_a_split_covers_values_that_its_type_does_not_list():
    text = f"{header('p')}func P(x: integer) begin Assume(x >= 0 && x < 4);"
    ran = prove_text(text + " Split(x as integer {0..3}); assert x != 3; end;")
    assert ran.results["p"]["counterexamples"][0]["inputs"] == {"x": "3"}
    assert prove_text(text + " Split(x); assert x != 9; end;").verdicts == {"p": "unknown"}


@pytest.mark.parametrize(
    ("body", "verdict"),
    [
        ("if i == stop then g = 1; return FALSE; end;", "proved"),
        ("if i == stop then g = 1; if stop > 5 then return FALSE; end; end;", "refuted"),
        ("try if i == stop then g = 1; Throw(); return FALSE; end; catch when E => pass; end;",
         "refuted"),
    ],
)  # fmt: skip
def test_a_summary_keeps_what_the_loop_writes_only_on_its_way_out(body, verdict):
    ran = prove_text(f"""
    var g: integer;
    type E of exception {{-}};
    func Throw() begin throw E {{-}}; end;
    func Scan(n: integer {{0..1000000}}, stop: integer) => boolean
    begin for i = 1 to n do {body} end; return TRUE; end;
    {header("p")}
    func P(n: integer {{0..1000000}}, stop: integer)
    begin let old = g; if Scan(n, stop) then assert g == old; end; end;""")
    assert ran.verdicts == {"p": verdict}
