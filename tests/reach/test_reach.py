"""`reach`, on small machines."""

from pathlib import Path

import pytest
from reach.toys import MENDED, STACK, by_function, form, invariant, run

from support import cli, header, write

COUNTER = """var _N: integer;
func Reset() begin _N = %s; end;
func Guard() begin assert _N != %d; end;
func Step(word: bits(8)) begin if word == 0x5a[7:0] then _N = _N + 1; end; Guard(); end;
"""


def test_places_are_reached_or_ruled_out_and_the_programs_are_replayed():
    ran = run("reach", "all", "--emit-tests", "tests", "--timeout", 20)
    assert ran.status == 1
    assert by_function(ran) == {
        **dict.fromkeys(("Push", "Fire"), "reached"),
        **dict.fromkeys(("Armour", "Parity", "Unused"), "unreachable"),
    }
    examples = {
        c["failure"]["function"]: c for r in ran.results.values() for c in r["counterexamples"]
    }
    assert examples["Fire"]["program"] == ["0x3000acdb", "0x40000000"]
    assert examples["Push"]["program"] == ["0x10000000"] * 7
    stored = Path("report.json").rename("stored.json")
    assert by_function(cli("replay", stored)) == {"Push": "refuted", "Fire": "refuted"}
    mended = cli("replay", stored, "--spec", write("mended.asl", MENDED))
    assert by_function(mended) == {"Push": "passed", "Fire": "refuted"}
    for function in examples:
        (test,) = Path("tests").glob(f"*{function.lower()}*")
        failure = cli("run", test, "--spec", "spec.asl").report["results"][0]["counterexamples"]
        assert failure[0]["failure"]["function"] == function

    ranked = run("check", "Unused", "Fire", "--reach", stored, names=())
    assert [r["details"]["alarms"][0]["reach"] for r in ranked.results.values()] == [
        "reached",
        "unreachable",
    ]


@pytest.mark.slow
def test_a_mended_place_is_unreachable():
    ran = run("reach", "Push", spec=MENDED)
    assert (ran.status, by_function(ran)) == (0, {"Push": "unreachable"})


@pytest.mark.slow
def test_a_long_program_is_found():
    (result,) = run("reach", "Guard", spec=COUNTER % (0, 200)).results.values()
    assert result["counterexamples"][0]["program"] == ["0x5a"] * 200


@pytest.mark.slow
def test_a_place_too_far_away_is_unknown_and_never_unreachable():
    ran = run("reach", "Guard", "--timeout", 3, spec=COUNTER % (0, 10**9))
    assert (ran.status, by_function(ran)) == (3, {"Guard": "unknown"})


def test_every_choice_of_the_reset_counts():
    spec = COUNTER % ("if ARBITRARY: boolean then -7 else 0", -5)
    (result,) = run("reach", "Guard", spec=spec).results.values()
    assert result["counterexamples"][0]["arbitrary"] == [{"value": "TRUE"}]


@pytest.mark.parametrize(("opens", "verdict"), [("FALSE", "never"), ("TRUE", "retires")])
def test_a_catalogue_gives_assembly_and_forms_that_never_retire(opens, verdict):
    spec = f"""{form("SET", 1)}{form("GO", 2)}var _Open: boolean;
    func Step(word: bits(8)) => boolean begin
        if word[7:4] == '0001' then assert word[3:0] != '1001'; _Open = {opens}; return TRUE; end;
        return word[7:4] == '0010' && _Open;
    end;"""
    ran = run("reach", "all", spec=spec, names=("--step", "Step"))
    (result,) = ran.results.values()
    assert result["counterexamples"][0]["assembly"] == ["SET imm  imm=9"]
    forms = {form["id"]: form["verdict"] for form in ran.report["details"]["forms"]}
    assert forms == {"SET": "retires", "GO": verdict}


def test_a_form_never_retires_under_an_invariant_that_rules_out_some_widths():
    spec = f"""{form("GO", 2)}var _Open: boolean; var _N: integer {{1..4}}; var _X: bits(8);
    func Step(word: bits(8)) => boolean begin
        assert word != '11111111';
        if word[7:4] == '0001' then _Open = FALSE; return TRUE; end;
        return word[7:4] == '0010' && _Open;
    end;
    func Low() => boolean begin
        let n = _N; let low = _X[0 +: n]; return _N < 3 && IsZero(low) && !_Open;
    end;"""
    ran = run("reach", "all", spec=spec, proofs=invariant("low", "Low()"), names=("--step", "Step"))
    assert [form["verdict"] for form in ran.report["details"]["forms"]] == ["never"]


GO_CLAUSE = """// NDF-BEGIN: PTO-GO
// ndf: kind=contract level=L1 layer=scalar status=accepted
// GO MUST retire once the machine is open.
// NDF-END: PTO-GO
"""


@pytest.mark.parametrize(("opens", "marked"), [("FALSE", ["GO"]), ("TRUE", [])])
def test_audit_and_prove_say_what_reach_knows(opens, marked):
    step = f"""{form("SET", 1)}var _Open: boolean;
    func Step(word: bits(8)) => boolean begin
        if word[7:4] == '0001' then assert word[3:0] != '1001'; _Open = {opens}; return TRUE; end;
        return word[7:4] == '0010' && _Open;
    end;"""
    write("spec/step.asl", step)
    write("spec/go.asl", form("GO", 2) + GO_CLAUSE)
    write("p.asl", header("any") + "func Any(word: bits(8)) begin - = Step(word); end;")
    cli("reach", "all", "--spec", "spec", "--step", "Step")
    given = ("--spec", "spec", "--reach", Path("report.json").rename("stored.json"))
    audited = cli("audit", *given)
    assert audited.results["PTO-GO"]["details"]["never_retires"] == marked
    assert ("GO never retires" in audited.out) == bool(marked)
    proved = cli("prove", "any", "--proofs", "p.asl", *given)
    assert proved.results["any"]["details"]["reach"] == ["reached"]
    assert "has a program that fails here" in proved.out
    write("spec/step.asl", step.replace("'0010' &&", "'0010' ||"))
    refused = cli("audit", *given)
    assert refused.status == 2 and "the spec has changed" in refused.err


def test_an_unproved_invariant_rules_nothing_out():
    ran = run("reach", "Guard", spec=COUNTER % (0, 3), proofs=invariant("low", "_N <= 1"))
    assert by_function(ran) == {"Guard": "reached"}
    assert "Not used" in ran.out


@pytest.mark.parametrize(
    ("names", "spec", "complaint"),
    [
        ((), STACK, "--step"),
        (("--step", "Stpe"), STACK, "did you mean `Step`"),
        (("--step", "Reset"), STACK, "spec.asl:9:1: a machine's step takes a word"),
        (("--step", "Step", "--reset", "Push"), STACK, "takes no arguments"),
        (
            ("--step", "Step", "--reset", "Reset"),
            COUNTER % ("1 DIV _N", 0),
            "spec.asl:2:25: the reset fails",
        ),
    ],
)
def test_a_bad_machine_is_refused(names, spec, complaint):
    ran = run("reach", "all", spec=spec, names=names)
    assert ran.status == 2
    assert complaint in ran.err
