"""Every job uses a contract that holds, and none uses one that does not."""

import pytest

from support import cli, contract, header, write

pytestmark = pytest.mark.usefixtures("shallow")

CLAUSE = "PTO-DEMO-SETTLE-001"
SPEC = f"""// NDF-BEGIN: {CLAUSE}
// ndf: kind=contract level=L1 layer=scalar status=accepted
// Settle MUST end at zero.
// NDF-END: {CLAUSE}
var Table: array [[4]] of integer;
func Settle(n: integer {{0..1000000}}) => integer
begin var x: integer = n; while x > 0 do x = x - 1; end; return x; end;
func Look(n: integer {{0..1000000}}) => integer begin return Table[[Settle(n) + 3]]; end;
"""
BROKEN = SPEC.replace("return x;", "return if n == 2 then 1 else x;")
FORMALS = "n: integer {0..1000000}"
CONTRACT = """// PTO-LOOP: {"function":"Settle"}
func Falls(x: integer) begin Invariant(x >= 0); Decreases(x); end;
""" + contract("Settle", FORMALS, "let r = Settle(n); assert r == 0;", invariants=["Falls"])
CLAIM = header("look", requirements=[CLAUSE])
CLAIM += f"func P({FORMALS}) begin assert Look(n) == Table[[3]]; end;"


def run(*command, spec=SPEC, proofs=CONTRACT):
    files = "--spec", write("spec.asl", spec), "--proofs", write("p.asl", proofs)
    return cli(*command, *files)


def test_check_uses_a_contract():
    assert run("check", "Look", proofs="").verdicts == {"Look": "unknown"}
    result = run("check", "Look").results["Look"]
    assert (result["verdict"], result["contracts"]) == ("safe", ["on.Settle"])


def test_check_says_that_it_does_not_use_a_false_contract():
    run("check", "Look")
    ran = run("check", "Look", spec=BROKEN)
    assert ran.verdicts == {"Look": "alarm"}
    assert "The contract on.Settle is refuted, so it is not used" in ran.out


@pytest.mark.parametrize(("least", "verdict"), [(1, "safe"), (0, "alarm")])
def test_check_holds_a_caller_to_the_precondition(least, verdict):
    spec = f"""func Share(n: integer) => integer begin return 100 DIVRM n; end;
    func Use(n: integer {{{least}..9}}) => integer begin return Share(n); end;"""
    stated = contract("Share", "n: integer", "Assume(n > 0); - = Share(n);")
    assert run("check", "Use", spec=spec, proofs=stated).verdicts == {"Use": verdict}


def compared(new):
    write("old/spec.asl", SPEC)
    write("new/spec.asl", new)
    ran = cli("diff", "old", "new", "--proofs", write("p.asl", CONTRACT), "--timeout", 5)
    return next(result for result in ran.report["functions"] if result["id"] == "Look")


def test_diff_uses_a_contract_only_where_it_holds():
    result = compared(SPEC.replace("Settle(n) + 3", "3 - Settle(n)"))
    assert (result["verdict"], result["contracts"]) == ("equivalent", ["on.Settle"])
    assert compared(SPEC.replace("Settle(n) + 3", "2 - Settle(n)"))["verdict"] == "different"
    assert compared(BROKEN)["verdict"] == "different"


def test_diff_does_not_take_one_weak_contract_for_one_behaviour():
    spec = """func Pick(n: integer) => integer begin return if n == 777 then %d else 0; end;
    func Use(n: integer) => integer begin return Pick(n) + %s; end;"""
    write("old/spec.asl", spec % (1, "1"))
    write("new/spec.asl", spec % (2, "2 - 1"))
    stated = contract("Pick", "n: integer", "let r = Pick(n); assert r < 9;")
    ran = cli("diff", "old", "new", "--proofs", write("p.asl", stated))
    assert [result["verdict"] for result in ran.report["functions"]] == ["different"] * 2


def test_mutate_proves_a_contract_again_of_each_mutant():
    spec = """func Clamp(n: integer) => integer begin return if n > 10 then 10 else n; end;
    func Use(n: integer) => integer begin return Clamp(n); end;"""
    stated = contract("Clamp", "n: integer", "let r = Clamp(n); assert r == Min(n, 10);")
    stated += header("use") + "func P(n: integer) begin assert Use(n) == Min(n, 10); end;"
    ran = run("mutate", "use", spec=spec, proofs=stated)
    assert (ran.status, set(ran.verdicts.values())) == (0, {"killed", "equivalent"})


def test_mutate_uses_a_contract_for_a_mutant_of_a_caller():
    settle = SPEC[SPEC.index("func Settle") : SPEC.index("func Look")]
    claim = header("p") + f"func P({FORMALS}) begin assert Raise(Settle(n)) >= 3; end;"
    spec = "func Raise(x: integer) => integer begin return x + 3; end;"
    ran = run("mutate", "p", spec=spec, proofs=settle + CONTRACT + claim)
    found = {result["details"]["after"]: result["verdict"] for result in ran.results.values()}
    assert (found["2"], found["4"]) == ("killed", "survived")


@pytest.mark.parametrize(
    ("spec", "verdict"), [(SPEC, "partial"), (BROKEN, "refuted")], ids=["holds", "broken"]
)
def test_audit_uses_a_contract_only_where_it_holds(spec, verdict):
    assert run("audit", spec=spec, proofs=CONTRACT + CLAIM).verdicts == {CLAUSE: verdict}


@pytest.mark.parametrize(("command", "verdict"), [("prove", "refuted"), ("check", "alarm")])
def test_an_edit_that_closes_a_limited_recursion_is_not_cached_behind_a_contract(command, verdict):
    spec = """func Outer(n: integer) recurselimit 1 begin if n > 0 then Inner(n); end; end;
    func Inner(n: integer) begin assert n >= n; %s end;
    func Top(n: integer) begin Outer(n); end;"""
    proofs = contract("Inner", "n: integer", "Inner(n);")
    proofs += header("Top") + "func P(n: integer) begin Top(n); end;"
    assert run(command, "Top", spec=spec % "", proofs=proofs).status == 0
    assert run(command, "Top", spec=spec % "Outer(0);", proofs=proofs).verdicts["Top"] == verdict
