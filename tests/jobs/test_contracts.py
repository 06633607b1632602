"""A contract is proved once against the body, and only then stands for it."""

import pytest

from support import cli, contract, failures, header, write

SPEC = """var Count: integer; var Other: integer; var Bank: array [[300]] of integer;
func Clamp(n: integer) => integer begin return if n > 10 then 10 else n; end;
func Share(n: integer) => integer begin return 100 DIVRM n; end;
func Bump(n: integer {0..9}) begin Count = Count + n; end;
func Store(i: integer {0..299}, on: boolean) begin if on then Bank[[i]] = 7; end; end;
func Settle(n: integer {0..1000000}) => integer
begin var x: integer = n; while x > 0 do x = x - 1; end; return x; end;
func Low{N}(x: bits(N)) => bit begin return x[0]; end;
type Trap of exception {-};
func Raise(n: integer) begin if n == 0 then throw Trap {-}; end; end;
"""


def on_clamp(post="r <= 10"):
    return contract("Clamp", "n: integer", f"let r = Clamp(n); assert {post};")


def claim(body, formals="n: integer"):
    return f"{header('claim')}func Claim({formals}) begin {body} end;\n"


def prove(proofs, spec=SPEC):
    files = "--spec", write("spec.asl", spec), "--proofs", write("p.asl", proofs)
    return cli("prove", "claim" if '"claim"' in proofs else "all", *files)


def test_a_contract_is_proved_in_the_same_run_and_listed():
    ran = prove(on_clamp() + claim("assert Clamp(n) < 11;"))
    assert (ran.status, ran.verdicts) == (0, {"claim": "proved", "on.Clamp": "proved"})
    assert [result["contracts"] for result in ran.results.values()] == [["on.Clamp"], []]


def test_a_failure_seen_through_a_contract_is_executed_on_the_body():
    result = prove(on_clamp() + claim("assert Clamp(n) < 10;")).results["claim"]
    assert failures(result) == [("assert", "Claim")]
    assert int(result["counterexamples"][0]["inputs"]["n"]) >= 10


@pytest.mark.parametrize(("bound", "verdict"), [(9, "refuted"), (10, "proved")])
def test_a_false_contract_is_never_used(bound, verdict):
    ran = prove(on_clamp("r <= 9") + claim(f"assert Clamp(n) <= {bound};"))
    assert (ran.status, ran.verdicts) == (1, {"claim": verdict, "on.Clamp": "refuted"})
    assert ran.results["claim"]["contracts"] == []


def test_a_vacuous_contract_is_never_used():
    never = contract("Clamp", "n: integer", "Assume(n < n); let r = Clamp(n); assert r == 0;")
    ran = prove(never + claim("assert Clamp(n) == 0;"))
    assert ran.verdicts == {"claim": "refuted", "on.Clamp": "vacuous"}


def test_a_contract_that_is_too_weak_is_named_and_the_body_is_used():
    result = prove(on_clamp() + claim("assert Clamp(n) <= n;")).results["claim"]
    assert (result["verdict"], result["contracts"]) == ("proved", [])
    assert any("on.Clamp is too weak" in note for note in result["notes"])


@pytest.mark.parametrize(("post", "verdict"), [("r == 0", "proved"), ("r <= 0", "unknown")])
@pytest.mark.usefixtures("shallow")
def test_with_the_body_out_of_reach_a_weak_contract_is_unknown(post, verdict):
    loop = """// PTO-LOOP: {"function":"Settle"}
    func Falls(x: integer) begin Invariant(x >= 0); Decreases(x); end;\n"""
    formals = "n: integer {0..1000000}"
    stated = contract("Settle", formals, f"let r = Settle(n); assert {post};", invariants=["Falls"])
    ran = prove(loop + stated + claim("assert Settle(n) == 0;", formals))
    result = ran.results["claim"]
    assert ran.verdicts == {"claim": verdict, "on.Settle": "proved"}
    assert result["contracts"] == ["on.Settle"]
    assert ("on.Settle" in (result["reason"] or "")) == (verdict == "unknown")


@pytest.mark.parametrize(
    ("formals", "pre", "used", "failing"),
    [
        ("n: integer", "Assume(n > 0);", "n: integer {1..9}", []),
        ("n: integer", "Assume(n > 0);", "n: integer {0..9}", [("division", "Share")]),
        ("n: integer {1..9}", "", "n: integer {1..9}", []),
        ("n: integer {1..9}", "", "n: integer {0..9}", [("division", "Share")]),
    ],
)
def test_the_precondition_is_an_obligation_at_each_call(formals, pre, used, failing):
    stated = contract("Share", formals, f"{pre} let r = Share(n); assert r <= 100;")
    result = prove(stated + claim("assert Share(n) <= 100;", used)).results["claim"]
    assert failures(result) == failing
    assert failing or (result["verdict"], result["contracts"]) == ("proved", ["on.Share"])


def test_a_precondition_is_not_assumed_of_the_caller():
    stated = contract("Clamp", "n: integer", "Assume(n < 5); let r = Clamp(n); assert r == n;")
    assert prove(stated + claim("assert Clamp(n) == n;")).verdicts["claim"] == "refuted"


def test_an_assumption_after_the_call_is_not_assumed_of_the_caller():
    stated = contract("Clamp", "n: integer", "let r = Clamp(n); Assume(r < 5); assert r == n;")
    assert prove(stated + claim("assert Clamp(n) == n;")).verdicts["claim"] == "refuted"


BUMP = contract("Bump", "n: integer {0..9}", "let old = Count; Bump(n); assert Count == old + n;")
STORE = contract(
    "Store",
    "i: integer {0..299}, on: boolean",
    """let before = Snapshot(); Store(i, on);
    if on then assert Bank[[i]] == 7; AssertUnchanged(before, Bank[[i]]);
    else AssertUnchanged(before); end;""",
)
# A contract, a body with a hole, what makes it true, and what makes it false.
STATEFUL = {
    "old values": (BUMP, "let c = Count; Bump(2); Bump(3); assert Count == c + %s;", "5", "3"),
    "the inferred frame": (BUMP, "let c = %s; Bump(1); assert c == %s;", "Other", "Count"),
    "a long array": (
        STORE,
        "let c = Bank[[j]]; Store(i, TRUE); assert %s || Bank[[j]] == c;",
        "i == j",
        "(i == j && j != 299)",
    ),
    "a frame under a condition": (
        STORE,
        "let c = Bank[[j]]; Store(i, %s); assert Bank[[j]] == c;",
        "i != j",
        "i != j || i == 200",
    ),
    "a frame in the claim": (
        STORE,
        "let s = Snapshot(); Store(i, TRUE); Store(j, TRUE); AssertUnchanged(s, Bank[[i]], %s);",
        "Bank[[j]]",
        "Count",
    ),
}


@pytest.mark.parametrize("name", STATEFUL)
def test_a_contract_tells_of_the_state(name):
    stated, body, true, false = STATEFUL[name]
    formals = "i: integer {0..299}, j: integer {0..299}"
    right, wrong = (
        prove(stated + claim(body.replace("%s", hole), formals)).results["claim"]
        for hole in (true, false)
    )
    assert (right["verdict"], len(right["contracts"])) == ("proved", 1)
    assert failures(wrong) == [("assert", "Claim")]


def test_a_frame_that_leaves_out_a_write_is_refuted():
    body = "let before = Snapshot(); Store(i, on); AssertUnchanged(before, Bank[[i MOD 299]]);"
    ran = prove(contract("Store", "i: integer {0..299}, on: boolean", body))
    assert ran.results["on.Store"]["counterexamples"][0]["inputs"] == {"i": "299", "on": "TRUE"}


ONCE = "calls `Clamp` once"
WRONG_SHAPES = {
    "no call": ("Clamp", "assert TRUE;", ONCE),
    "two calls": ("Clamp", "let r = Clamp(n); let s = Clamp(n);", ONCE),
    "other arguments": ("Clamp", "let r = Clamp(n + 1);", ONCE),
    "under a condition": ("Clamp", "if n > 0 then - = Clamp(n); end;", ONCE),
    "in a loop": ("Clamp", "for i = 1 to n do - = Clamp(n); end;", ONCE),
    "in an expression": ("Clamp", "assert n > 0 || Clamp(n) < 1;", ONCE),
    "an early return": ("Clamp", "if n > 0 then return; end; - = Clamp(n);", "return early"),
    "a write": ("Clamp", "Count = 0; - = Clamp(n);", "no write"),
    "a write in a callee": ("Clamp", "Bump(1); - = Clamp(n);", "no write"),
    "a choice": ("Clamp", "let r = Clamp(n); assert r != ARBITRARY: integer;", "ARBITRARY"),
    "a function that throws": ("Raise", "Raise(n);", "may throw"),
    "parameters": ("Low", "- = Low{1}('1');", "parameters in braces"),
}


@pytest.mark.parametrize("name", WRONG_SHAPES)
def test_a_contract_of_the_wrong_shape_is_refused_by_file_and_line(name):
    function, body, complaint = WRONG_SHAPES[name]
    ran = prove(contract(function, "n: integer", body))
    assert ran.status == 2
    assert complaint in ran.err
    assert "p.asl:1" in ran.err or "p.asl:2" in ran.err


def test_a_function_has_one_contract():
    second = on_clamp().replace("on.Clamp", "again").replace("OnClamp", "Again")
    ran = prove(on_clamp() + second)
    assert ran.status == 2
    assert "p.asl:4" in ran.err


def test_a_contract_that_no_longer_fits_is_stale_and_unused():
    ran = prove(contract("Clamp", "n: integer, m: integer", "- = Clamp(n);"))
    assert (ran.status, ran.verdicts) == (3, {"on.Clamp": "stale"})


@pytest.mark.parametrize(("bound", "verdicts"), [(10, {"proved"}), (9, {"refuted", "unknown"})])
def test_a_lemma_and_a_contract_cannot_prove_each_other(bound, verdicts):
    lemma = f"{header('lemma')}func Lemma(n: integer) begin assert Clamp(n) <= {bound}; end;\n"
    body = f"Lemma(n); let r = Clamp(n); assert r <= {bound};"
    ran = prove(lemma + contract("Clamp", "n: integer", body))
    assert set(ran.verdicts.values()) <= verdicts
    assert ran.results["lemma"]["contracts"] == []


def test_the_contracts_of_a_recursion_cannot_prove_each_other():
    spec = """func Ping(n: integer {0..3}) => integer
    begin return if n == 0 then 1 else Pong((n - 1) as integer {0..3}); end;
    func Pong(n: integer {0..3}) => integer begin return Ping(n); end;"""
    both = "".join(
        contract(name, "n: integer {0..3}", f"let r = {name}(n); assert r == 0;")
        for name in ("Ping", "Pong")
    )
    assert prove(both, spec).verdicts == {"on.Ping": "refuted", "on.Pong": "refuted"}


def test_an_edit_behind_a_contract_leaves_callers_cached_while_it_holds():
    proofs = on_clamp() + claim("assert Clamp(n) < 11;")
    prove(proofs)
    ran = prove(proofs, SPEC.replace("n > 10 then 10", "n > 9 then 8"))
    assert set(ran.verdicts.values()) == {"proved"}
    assert [result["cached"] for result in ran.results.values()] == [True, False]
    ran = prove(proofs, SPEC.replace("n > 10 then 10", "n > 11 then 10"))
    assert ran.verdicts == {"claim": "refuted", "on.Clamp": "refuted"}


def test_a_proof_that_looked_behind_a_contract_is_not_cached_behind_it():
    proofs = on_clamp() + claim("assert Clamp(n) >= Min(n, 10);")
    assert prove(proofs).verdicts["claim"] == "proved"
    ran = prove(proofs, SPEC.replace("n > 10 then 10", "n > 9 then 8"))
    assert ran.verdicts == {"claim": "refuted", "on.Clamp": "proved"}


@pytest.mark.parametrize(
    ("declared", "body"),
    [
        ("", "assert Len(Zeros{Size(1)}) == 4;"),
        ("constant K = Size(1);", "assert K == 4;"),
        ("let K = Size(1);", "assert K == 4;"),
        ("var G: integer {0..Size(1)};", "assert G <= 4;"),
        ("type T of bits(Size(1)); var G: T;", "assert UInt(G) < 16;"),
    ],
)
def test_a_size_that_the_function_computes_is_not_cached_behind_its_contract(declared, body):
    spec = "pure func Size(n: integer) => integer {0..9} begin return %d; end;" + declared
    stated = contract("Size", "n: integer", "let r = Size(n); assert r > 0;")
    proofs = stated + claim(f"assert Size(n) > 0; {body}")
    assert prove(proofs, spec % 4).verdicts["claim"] == "proved"
    assert prove(proofs, spec % 5).verdicts == {"claim": "refuted", "on.Size": "proved"}


@pytest.mark.parametrize(
    "edit", ["return ARBITRARY: integer;", "return Count;", "Other = 1; return 0;"]
)
def test_a_new_read_write_or_choice_is_not_cached_behind_a_contract(edit):
    spec = "var Count: integer; var Other: integer; func F() => integer begin %s end;"
    body = "Other = 0; let r = F(); Count = Count + 1; assert r == F() && Other == 0;"
    proofs = contract("F", "", "- = F();") + claim(body)
    assert prove(proofs, spec % "return 0;").results["claim"]["contracts"] == ["on.F"]
    assert prove(proofs, spec % edit).verdicts == {"claim": "refuted", "on.F": "proved"}
