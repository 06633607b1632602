"""Loops with no annotation, too long to unroll. Each claim has a false twin."""

from pathlib import Path

import pytest

from support import cli, contract, header, prove_text

STATE = """
constant SIZE = 60000;
type Count of integer {0..SIZE};
type Index of integer {0..SIZE - 1};
var _A: array [[SIZE]] of bits(16);
var _B: array [[SIZE]] of bits(16);
"""
FOLD = """
func Folded(n: Count) => bits(16)
begin
    var total = Zeros{16};
    for i = 0 to n - 1 do total = (total XOR _A[[i]]) + _B[[i]]; end;
    return total;
end;
"""
HAS_ZERO = """
func HasZero(n: Count) => boolean
begin
    for i = 0 to n - 1 do if IsZero(_A[[i]]) then return TRUE; end; end;
    return FALSE;
end;
"""
# A name, what the claim needs, its body, and the edit that makes it false.
CLAIMS = [
    (
        "descending",
        "",
        "for i = n - 1 downto 0 do _B[[i]] = _A[[i]]; end; assert _B[[k]] == _A[[k]];",
        ("downto 0", "downto 1"),
    ),
    (
        "in place",
        "",
        "let old = _A[[k]]; for i = 0 to n - 1 do _A[[i]] = _A[[i]] + 1; end;"
        "assert _A[[k]] == old + 1;",
        ("= _A[[i]] + 1", "= _A[[0]] + 1"),
    ),
    (
        "a move that overlaps",
        "",
        "Assume(n < SIZE); let old = _A[[k]]; for i = n downto 1 do _A[[i]] = _A[[i - 1]]; end;"
        "assert _A[[k + 1]] == old;",
        ("n downto 1", "1 to n"),
    ),
    (
        "guarded, into two arrays",
        "",
        "let (a, b) = (_A[[k]], _B[[k]]);"
        "for i = 0 to n - 1 do if i MOD 2 == 0 then _A[[i]] = Ones{16};"
        "else _B[[i]] = Ones{16}; end; end;"
        "assert if k MOD 2 == 0 then IsOnes(_A[[k]]) && _B[[k]] == b else _A[[k]] == a;",
        ("i MOD 2 == 0", "i MOD 3 == 0"),
    ),
    (
        "lanes",
        "",
        "for i = 0 to n - 1 do _B[[i DIVRM 2]][8 * (i MOD 2) +: 8] = _A[[i]][7:0]; end;"
        "assert _B[[k DIVRM 2]][8 * (k MOD 2) +: 8] == _A[[k]][7:0];",
        ("8 * (i MOD 2)", "4 * (i MOD 2)"),
    ),
    (
        "a write pointer",
        "",
        "var next: integer = 0; for i = 1 to n do _B[[next]] = _A[[i - 1]]; next = next + 1; end;"
        "assert _B[[k]] == _A[[k]] && next == n;",
        ("next == n", "next == k + 1"),
    ),
    (
        "an early exit",
        "func Clear(n: Count) begin for i = 0 to n - 1 do "
        "if IsOnes(_A[[i]]) then return; end; _B[[i]] = Zeros{16}; end; end;",
        "for j = 0 to k do Assume(!IsOnes(_A[[j]])); end; Clear(n); assert IsZero(_B[[k]]);",
        ("0 to k do", "1 to k do"),
    ),
    (
        "for some",
        HAS_ZERO,
        "Assume(IsZero(_A[[k]])); assert HasZero(n);",
        ("HasZero(n)", "HasZero(k)"),
    ),
    (
        "for all",
        HAS_ZERO,
        "Assume(!HasZero(n)); for j = 0 to n - 1 do assert !IsZero(_A[[j]]); end;",
        ("HasZero(n)", "HasZero(k)"),
    ),
    (
        "a sticky flag",
        "",
        "var flags = Zeros{16}; for i = 0 to n - 1 do flags = flags OR _A[[i]]; end;"
        "assert (flags AND _A[[k]]) == _A[[k]];",
        ("flags OR", "flags XOR"),
    ),
    (
        "a maximum",
        "",
        "var most = 0 as integer; for i = 0 to n - 1 do "
        "if UInt(_A[[i]]) > most then most = UInt(_A[[i]]); end; end;"
        "assert most >= UInt(_A[[k]]);",
        ("0 to n - 1", "0 to n - 2"),
    ),
    (
        "a fold",
        FOLD,
        "var sum = Zeros{16}; for j = 1 to n do sum = _B[[j - 1]] + (_A[[j - 1]] XOR sum); end;"
        "assert sum == Folded(n);",
        ("XOR sum", "OR sum"),
    ),
    (
        "a counter in a nest",
        "",
        "var count = 0 as integer; for i = 1 to n do for j = 0 to k do count = count + 2; end; end;"
        "assert count == 2 * n * (k + 1);",
        ("j = 0 to k", "j = 1 to k"),
    ),
]


def proof(id_, body):
    signature = f"func {id_.title()}(n: Count, k: Index)"
    return f"{header(id_)}{signature} begin Assume(k < n); {body} end;\n"


@pytest.mark.parametrize(
    ("helpers", "body", "edit"), [c[1:] for c in CLAIMS], ids=[c[0] for c in CLAIMS]
)
def test_a_claim_is_proved_and_its_twin_refuted(helpers, body, edit):
    assert body.count(edit[0]) == 1
    twins = proof("holds", body) + proof("fails", body.replace(*edit))
    ran = prove_text(STATE + helpers + twins, "--timeout", 20)
    assert ran.verdicts == {"holds": "proved", "fails": "refuted"}


def test_the_shapes_of_tile_operations():
    ran = cli("prove", "all", "--proofs", Path(__file__).with_name("loops.asl"))
    assert len(ran.verdicts) == 7
    for id_, verdict in ran.verdicts.items():
        assert verdict == ("proved" if id_.startswith("holds.") else "refuted"), id_
    (last,) = ran.results["fails.map-last-element"]["counterexamples"]
    assert (last["inputs"]["row"], last["inputs"]["column"]) == ("255", "255")


@pytest.mark.parametrize(("last", "verdict"), [("n - 1", "proved"), ("n - 2", "unknown")])
def test_a_contract_says_something_of_every_element(last, verdict, shallow):
    """The function's own loop is a `while`, so the caller cannot fall back on its body."""
    clear = """func Clear(n: Count) begin
        var i: integer = 0; while i < n do _A[[i]] = Zeros{16}; i = i + 1; end; end;
    // PTO-LOOP: {"function":"Clear"}
    func ClearedSoFar(i: integer, n: Count) begin
        Invariant(0 <= i && i <= n); Decreases(n - i);
        Invariant(_Some < i ==> IsZero(_A[[_Some]])); end;
    var _Some: Index;
    """
    said = f"Clear(n); assert _Some <= {last} ==> IsZero(_A[[_Some]]);"
    text = clear + contract("Clear", "n: Count", said, invariants=["ClearedSoFar"])
    user = proof("user", "Assume(_Some == k); Clear(n); assert IsZero(_A[[k]]);")
    ran = prove_text(STATE + text + user, "--timeout", 10)
    assert ran.verdicts == {"on.Clear": "proved", "user": verdict}


@pytest.mark.parametrize(
    ("last", "too_weak"), [("n - 1", False), pytest.param("n - 2", True, marks=pytest.mark.slow)]
)
def test_a_loop_in_a_contract_stands_for_all_its_iterations(last, too_weak):
    clear = "func Clear(n: Count) begin for i = 0 to n - 1 do _A[[i]] = Zeros{16}; end; end;\n"
    said = f"Clear(n); for j = 0 to {last} do assert IsZero(_A[[j]]); end;"
    user = proof("user", "Clear(n); assert IsZero(_A[[k]]);")
    result = prove_text(STATE + clear + contract("Clear", "n: Count", said) + user).results["user"]
    assert result["verdict"] == "proved"
    assert any("too weak" in note for note in result["notes"]) == too_weak


@pytest.mark.parametrize(
    "choice",
    [
        pytest.param("let low = ARBITRARY: bit;", marks=pytest.mark.slow),
        "Split(i MOD 2); let low = i[0];",
    ],
)
def test_what_one_iteration_chooses_is_not_taken_for_all(shallow, choice):
    body = f"Assume(n > 1); for i = 0 to n - 1 do {choice} _A[[i]] = ZeroExtend{{16}}(low); end;"
    ran = prove_text(STATE + proof("alike", body + "assert _A[[0]] == _A[[1]];"))
    assert ran.verdicts == {"alike": "refuted"}


MARKS = """
var _Marks: array [[60000]] of boolean;
func Marked(n: integer {0..50000}, stride: integer {0..1}) => (integer, boolean)
begin
    var count: integer = 0;
    var is_whole = FALSE;
    for i = 0 to n - 1 do
        if !_Marks[[stride * i]] then _Marks[[stride * i]] = TRUE; count = count + 1; end;
        is_whole = count == n;
    end;
    return (count, is_whole);
end;
"""
UNMARKED = "for j = 0 to n - 1 do Assume(!_Marks[[j]]); end;"


@pytest.mark.parametrize(
    ("given", "stride", "claim", "verdict"),
    [
        (UNMARKED, 1, "count == n && (is_whole || n == 0)", "proved"),
        (UNMARKED, 1, "is_whole", "refuted"),
        (UNMARKED, 0, "count == n", "refuted"),
        ("", 1, "count == n", "refuted"),
        ("", 1, "count <= n", "proved"),
    ],
)
def test_a_count_of_marked_elements_is_guessed_and_then_proved(given, stride, claim, verdict):
    body = f"{given} let (count, is_whole) = Marked(n, {stride}); assert {claim};"
    text = f"{header('marks')}func Claim(n: integer {{0..50000}}) begin {body} end;"
    assert prove_text(MARKS + text).verdicts == {"marks": verdict}


def test_a_long_run_of_branches_in_a_body_is_summarised():
    steps = "".join(
        f"if _A[[i]][{n % 16}] == '1' then sum = sum + {n + 1}; end; " for n in range(40)
    )
    body = f"var sum = Zeros{{16}}; for i = 0 to n - 1 do {steps} _B[[i]] = _A[[i]]; end;"
    claim = (
        f"func P(n: Count, k: Index) begin Assume(k < n); {body} assert _B[[k]] == _A[[k]]; end;"
    )
    assert prove_text(STATE + header("p") + claim, "--timeout", 10).verdicts == {"p": "proved"}
