"""Mutants are killed, proved equivalent, or shown with an input that tells them apart."""

from pathlib import Path

import pytest

from support import cli, header, write

SPEC = """// NDF-BEGIN: PTO-DEMO-CLAMP-001
// ndf: kind=contract level=L1 layer=scalar status=accepted
// Clamp MUST give the lesser of its input and 10.
// NDF-END: PTO-DEMO-CLAMP-001
func Clamp(n: integer {0..99}) => integer
begin
    if n > 10 then return 10; end;
    return n;
end;
"""
EXACT = "Clamp(n) == Min(n, 10)"


def run(command, claim, *options):
    write("spec.asl", SPEC)
    text = f"func P(n: integer {{0..99}}) begin assert {claim}; end;"
    write("p.asl", header("p", requirements=["PTO-DEMO-CLAMP-001"]) + text)
    return cli(command, "all", "--spec", "spec.asl", "--proofs", "p.asl", *options)


def edits_with(ran, verdict):
    return [r["details"]["after"] for r in ran.results.values() if r["verdict"] == verdict]


def test_an_exact_proof_leaves_only_equivalent_mutants():
    ran = run("mutate", EXACT)
    assert (ran.status, set(ran.verdicts.values())) == (0, {"killed", "equivalent"})
    assert edits_with(ran, "equivalent") == ["(n >= 10)", "9"]


def test_a_weak_proof_leaves_survivors_each_with_an_input():
    ran = run("mutate", "Clamp(n) <= 10")
    assert (ran.status, edits_with(ran, "survived")) == (1, ["TRUE", "9"])
    for result in ran.results.values():
        if result["verdict"] == "survived":
            assert "n" in result["counterexamples"][0]["inputs"]


def test_no_mutant_is_tried_while_a_proof_fails():
    ran = run("mutate", "Clamp(n) < 10")
    assert (ran.status, ran.verdicts) == (1, {"p": "refuted"})


@pytest.mark.parametrize(("claim", "survived"), [(EXACT, 0), ("Clamp(n) <= 10", 2)])
def test_the_audit_shows_the_score_of_todays_proofs_alone(claim, survived):
    run("mutate", claim)
    (result,) = run("audit", claim).results.values()
    assert result["details"]["mutation"]["survived"] == survived
    (result,) = run("audit", f"TRUE && {claim}").results.values()
    assert result["details"]["mutation"] is None


def test_shards_merge_into_the_whole_run():
    whole = run("mutate", EXACT).verdicts
    for part in (1, 2):
        run("mutate", EXACT, "--shard", f"{part}/2")
        Path("report.json").rename(f"{part}.json")
    assert cli("merge", "1.json", "2.json").verdicts == whole
