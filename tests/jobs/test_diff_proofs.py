import pytest

from support import cli, header, write

SPEC = """constant LIMIT = 64;
constant APART = 1;
func Helper(x: integer) => integer begin return x + x; end;
func Unused() => integer begin return APART; end;
func F(x: integer {0..255}) => integer
begin
    if x > LIMIT then return 0; end;
    assert x != 200;
    return Helper(x) as integer {0..128};
end;
"""
PROOFS = (
    header("p.total")
    + "func Total(x: integer {0..255}) begin - = F(x); end;\n"
    + header("p.apart")
    + "func Apart() begin assert Unused() > 0; end;\n"
)
BROKEN = SPEC.replace("= 64", "= 100")
CLAUSE = (
    "// NDF-BEGIN: PTO-X\n// ndf: kind=contract level=L1 layer=tile status=accepted\n"
    "// It MUST hold.\n// NDF-END: PTO-X\n"
)


def changed(old, new, proofs=PROOFS, *options):
    write("old/spec.asl", old)
    write("new/spec.asl", new)
    ran = cli("diff", "old", "new", "--proofs", write("proofs.asl", proofs), "--jobs", 1, *options)
    ran.changes = {id_: result["change"] for id_, result in ran.results.items()}
    return ran


def blamed(result):
    return [place["function"] for c in result["counterexamples"] for place in c["blamed"]]


def test_a_broken_proof_blames_what_its_run_passed_through():
    ran = changed(SPEC, BROKEN.replace("x + x", "2 * x").replace("APART = 1", "APART = 2"))
    assert (ran.status, ran.changes) == (1, {"p.total": "newly broken", "p.apart": "unaffected"})
    result = ran.results["p.total"]
    assert (result["before"], result["verdict"]) == ("proved", "refuted")
    assert blamed(result) == ["LIMIT"]
    assert "The change breaks 1 proof." in ran.out
    assert cli("replay", "report.json", report=False).status == 1


def test_a_proof_out_of_reach_is_not_run():
    ran = changed(BROKEN, BROKEN.replace("APART = 1", "APART = 2"))
    assert (ran.status, ran.verdicts) == (0, {"p.total": "unaffected", "p.apart": "proved"})


def test_a_mended_proof_is_fixed():
    ran = changed(BROKEN, SPEC)
    assert (ran.status, ran.changes["p.total"]) == (0, "fixed")


@pytest.mark.parametrize(
    "new",
    [
        "\n\n" + BROKEN.replace("x + x", "2 * x"),
        BROKEN.replace("= 100", "= 110"),
        BROKEN.replace("Helper(x) as", "Helper(x + 0) as"),
        BROKEN.replace("    assert", "    let more = 0 as integer {0..1};\n    assert"),
    ],
    ids=["moved", "more inputs", "respelled", "below another cast"],
)
def test_a_failure_at_the_same_place_is_still_failing(new):
    ran = changed(BROKEN, new)
    assert (ran.status, ran.changes["p.total"]) == (0, "still failing")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (BROKEN, BROKEN.replace("!= 200", "!= 7")),
        (BROKEN, BROKEN.replace("    return H", "    - = x as integer {0..99};\n    return H")),
        (
            SPEC.replace("x != 200", "x < 50"),
            SPEC.replace("assert x != 200;", "assert x != 60; assert x < 50;"),
        ),
    ],
    ids=["another kind", "another cast", "an assertion before one that fails for the same input"],
)
def test_a_known_failure_does_not_hide_a_new_place(old, new):
    ran = changed(old, new)
    assert (ran.status, ran.changes["p.total"]) == (1, "newly broken")
    places = [c["new_place"] for c in ran.results["p.total"]["counterexamples"]]
    assert sorted(places) == [False, True]


def test_a_proof_that_goes_stale_exits_3():
    ran = changed(SPEC, SPEC.replace("Unused", "Renamed"))
    assert (ran.status, ran.changes["p.apart"]) == (3, "newly inconclusive")
    ran = changed(SPEC.replace("Unused", "Renamed"), BROKEN.replace("Unused", "Other"))
    assert (ran.status, ran.changes["p.apart"]) == (1, "still inconclusive")


def test_a_proof_whose_clause_is_removed_exits_3():
    proofs = header("p.tied", when="PTO-X") + "func Tied() begin assert Unused() > 0; end;"
    ran = changed(CLAUSE + SPEC, SPEC, proofs)
    assert (ran.status, ran.changes) == (3, {"p.tied": "newly skipped"})
    assert changed(SPEC, CLAUSE + SPEC, proofs).status == 0


def test_a_clause_or_constant_that_only_the_proof_names_is_blamed():
    proofs = header("p.q") + 'func Q() begin assert !HasClause("PTO-X") && APART == 1; end;'
    assert blamed(changed(SPEC, CLAUSE + SPEC, proofs).results["p.q"]) == ["PTO-X"]
    assert blamed(changed(SPEC, SPEC.replace("T = 1", "T = 2"), proofs).results["p.q"]) == ["APART"]


def test_an_expected_failure_that_ends_is_newly_broken():
    expect = {"kind": "cast", "function": "F"}
    proofs = PROOFS.replace(header("p.total"), header("p.total", expect=expect))
    assert changed(BROKEN, BROKEN.replace("= 100", "= 110"), proofs).status == 0
    assert changed(BROKEN, SPEC, proofs).changes["p.total"] == "newly broken"


def test_a_renamed_local_reaches_a_proof_whose_annotation_names_it():
    spec = """func Sum(n: integer {0..100000}) => integer
    begin var total: integer = 0; for i = 1 to n do total = total + 2; end; return total; end;"""
    proofs = (
        '// PTO-LOOP: {"function":"Sum"}\n'
        "func SoFar(i: integer, total: integer) begin Invariant(total == 2 * (i - 1)); end;\n"
        + header("p.sum", invariants=["SoFar"])
        + "func Double(n: integer {0..100000}) begin assert Sum(n) == 2 * n; end;"
    )
    assert changed(spec, spec + "// Nothing.", proofs).verdicts == {"p.sum": "unaffected"}
    ran = changed(spec, spec.replace("total", "sum"), proofs, "--timeout", 3)
    assert (ran.status, ran.changes) == (3, {"p.sum": "newly inconclusive"})


def test_a_proof_that_held_is_searched_for_one_place_and_prove_still_finds_all():
    twice = BROKEN.replace("!= 200", "!= 7")
    for cached in (False, True):
        result = changed(SPEC, twice).results["p.total"]
        assert (result["change"], result["cached"]) == ("newly broken", cached)
        assert len(result["counterexamples"]) == 1 and "other places" in result["reason"]
    ran = cli("prove", "p.total", "--spec", "new", "--proofs", "proofs.asl")
    assert len(ran.results["p.total"]["counterexamples"]) == 2
