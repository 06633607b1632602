"""Clause statuses, coverage files, and evidence that can be checked again."""

import csv
import hashlib
import json
from pathlib import Path

import pytest

from support import cli, header, write

ID = "PTO-DEMO-HALF-001"
PROSE = "Half MUST NOT exceed its input."


def clause(id_=ID, prose=PROSE, layer="scalar"):
    return (
        f"// NDF-BEGIN: {id_}\n// ndf: kind=contract level=L1 layer={layer} status=accepted\n"
        f"// {prose}\n// NDF-END: {id_}\n"
    )


def spec(text=None, body="n DIVRM 2"):
    code = f"func Half(n: integer {{0..999}}) => integer begin return {body}; end;\n"
    write("spec/unit.asl", (text or clause()) + code)


def proof(claim="Half(n) <= n", id_="demo.half", **keys):
    text = f"func P{id_[5:]}(n: integer {{0..999}}) begin assert {claim}; end;\n"
    write(f"proofs/{id_}.asl", header(id_, **{"requirements": [ID], **keys}) + text)


def audit(*options):
    return cli("audit", "--spec", "spec", "--proofs", "proofs", *options)


def cover(extra='status = "proved"', proofs=("demo.half",), version=1):
    digest = audit().results[ID]["details"]["hash"]
    entry = f'id = "{ID}"\nhash = "{digest}"\nproofs = {json.dumps(proofs)}\n{extra}\n'
    top = f'version = {version}\nlabelled_by = "model"\n'
    return write("proofs/coverage.toml", f"{top}[[clause]]\n{entry}")


@pytest.fixture(autouse=True)
def _one_clause_and_its_proof(_isolated):
    spec()
    proof()


def test_citing_gives_partial_and_only_a_coverage_entry_gives_proved():
    assert audit().verdicts == {ID: "partial"}
    cover()
    ran = audit("--check", ID)
    assert (ran.status, ran.verdicts) == (0, {ID: "proved"})
    assert "model-labelled" in ran.out
    assert ran.results[ID]["details"]["proofs"][0]["functions"] == ["Half"]


def test_a_recorded_finding_refutes_its_clause_and_fails_no_run():
    cover()
    proof("Half(n) < n", "demo.strict", expect={"kind": "assert", "function": "Pstrict"})
    ran = audit("--check")
    assert (ran.status, ran.verdicts) == (0, {ID: "refuted"})
    assert "demo.strict" in ran.results[ID]["reason"]


def test_each_must_is_shown_beside_its_proofs():
    spec(clause(prose="It is total. Half MUST NOT exceed its input, and MUST NOT be negative."))
    proof("Half(n) >= 0", "demo.sign")
    cover('status = "proved"\nmusts = [["demo.half"], ["demo.sign"]]', (), version=2)
    ran = audit("--check", ID)
    assert (ran.status, ran.verdicts) == (0, {ID: "proved"})
    assert ran.results[ID]["details"]["coverage"]["musts"] == [
        {"text": "Half MUST NOT exceed its input, and", "proofs": ["demo.half"]},
        {"text": "MUST NOT be negative.", "proofs": ["demo.sign"]},
    ]
    assert "by demo.sign" in ran.out
    cover('status = "proved"\nmusts = [["demo.half"]]', (), version=2)
    ran = audit("--check")
    assert (ran.status, ran.verdicts) == (1, {ID: "partial"}) and "the clause has 2" in ran.out


@pytest.mark.parametrize("musts", ["", "musts = [[]]"])
def test_a_proved_entry_of_version_2_names_a_proof_for_each_must(musts):
    cover(f'status = "proved"\n{musts}', version=2)
    ran = audit()
    assert ran.status == 2 and "coverage.toml:3" in ran.err and "`musts`" in ran.err


def test_a_counterexample_refutes_unless_it_is_expected():
    cover(proofs=("demo.half", "demo.strict"))
    proof("Half(n) < n", "demo.strict", expect={"kind": "assert", "function": "Pstrict"})
    assert audit().verdicts == {ID: "proved"}
    proof("Half(n) < n", "demo.strict")
    ran = audit()
    assert (ran.status, ran.verdicts) == (1, {ID: "refuted"})


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda: spec(clause(prose="Half MUST be less.")), "is reworded"),
        (lambda: spec(clause("PTO-DEMO-OTHER-001")), "no longer has it"),
        (lambda: proof(requirements=[]), "has fallen from proved to uncovered"),
        (lambda: proof("Gone(n) <= n"), "demo.half is stale"),
        (lambda: spec(body="n + 1"), "has fallen from proved to refuted"),
    ],
)
def test_check_fails_when_a_covered_clause_changes_or_falls(change, message):
    cover()
    change()
    ran = audit("--check")
    assert ran.status == 1
    assert message in ran.out


def test_rewrapping_a_clause_is_no_rewording():
    cover()
    spec(clause(prose=PROSE.replace(" exceed", "\n//   exceed")))
    assert audit("--check").verdicts == {ID: "proved"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (clause() + clause(), ID),
        (clause(prose="It MUST follow [[PTO-DEMO-GONE-001]]."), "which does not exist"),
        (clause() + "// NDF-BEGIN: PTO-DEMO-OPEN-001\n", "PTO-DEMO-OPEN-001"),
    ],
    ids=["duplicate", "dangling", "unclosed"],
)
def test_a_fault_in_the_clauses_is_reported_with_its_place(text, message):
    spec(text)
    ran = audit("--check")
    (problem,) = ran.report["details"]["problems"]
    assert (ran.status, problem["file"]) == (1, "unit.asl")
    assert message in problem["message"]


def test_a_proof_that_cites_no_existing_clause_is_reported():
    proof(id_="demo.lost", requirements=["PTO-DEMO-HALF-002"])
    assert f"which is no clause of this revision; did you mean `{ID}`" in audit().out


@pytest.mark.parametrize(
    ("assertion", "status"), [("Half(4) == 2", "tested"), ("TRUE", "uncovered")]
)
def test_a_test_counts_only_if_it_asserts_something(assertion, status):
    write("pto/specification.toml", "")
    write("pto/asl/unit.asl", Path("spec/unit.asl").read_text())
    line = json.dumps({"id": "t", "source": "asl/unit.asl", "requirements": [ID]})
    body = f"func main() => integer begin assert {assertion}; return 0; end;"
    write("pto/tests/asl/t.asl", f"// PTO-TEST: {line}\n{body}\n")
    for options, verdict in (((), None), (("--run-tests",), "passed")):
        result = cli("audit", ID, "--spec", "pto", *options).results[ID]
        assert result["verdict"] == status
        assert result["details"]["tests"][0]["verdict"] == (verdict if status == "tested" else None)


def test_filters_and_the_matrix():
    spec(clause() + clause("PTO-DEMO-TILE-001", "It MUST be <b>idle</b>.", "tile"))
    assert list(audit("--layer", "tile").results) == ["PTO-DEMO-TILE-001"]
    assert list(audit("--status", "partial").results) == [ID]
    audit("--csv", "m.csv", "--html", "m.html")
    rows = list(csv.reader(Path("m.csv").read_text().splitlines()))
    assert [row[0] for row in rows[1:]] == [ID, "PTO-DEMO-TILE-001"]
    assert "&lt;b&gt;idle" in Path("m.html").read_text()


@pytest.mark.parametrize(
    "extra", ['status = "partial"', 'status = "sure"', 'status = "proved"\nreadng = "x"']
)
def test_a_bad_coverage_entry_is_an_error_at_its_line(extra):
    cover(extra)
    ran = audit()
    assert ran.status == 2
    assert "coverage.toml:3" in ran.err


def test_a_coverage_file_as_windows_saves_it():
    path = cover()
    path.write_bytes(b"\xef\xbb\xbf# caf\xe9\r\n" + path.read_bytes().replace(b"\n", b"\r\n"))
    assert audit("--check").verdicts == {ID: "proved"}


@pytest.mark.slow
def test_every_bundled_clause_is_proved():
    ran = cli("audit", "--check")
    assert (ran.status, set(ran.verdicts.values())) == (0, {"proved"})


@pytest.fixture
def query():
    audit("--evidence", "evidence")
    return next(Path("evidence/queries").iterdir())


def test_cvc5_confirms_the_evidence(query):
    ran = cli("recheck", "evidence", "--spec", "spec")
    assert (ran.status, set(ran.verdicts.values())) == (0, {"confirmed"})


@pytest.mark.parametrize("name", ["manifest.json", "audit.json", "extra.txt", None])
def test_changed_evidence_is_detected(query, name):
    path = Path("evidence", name) if name else query
    with path.open("a") as file:
        file.write("\n")
    ran = cli("recheck", "evidence")
    assert (ran.status, ran.verdicts) == (1, {path.relative_to("evidence").as_posix(): "changed"})


def test_another_spec_is_detected(query):
    spec(body="n DIVRM 3")
    assert cli("recheck", "evidence", "--spec", "spec").verdicts == {"unit.asl": "changed"}


def test_a_forged_query_is_contradicted_and_changes_the_fingerprint(query):
    sums = Path("evidence/SHA256SUMS")
    fingerprint, old = (hashlib.sha256(path.read_bytes()).hexdigest() for path in (sums, query))
    query.write_text("(set-logic ALL)\n(assert true)\n(check-sat)\n")
    sums.write_text(sums.read_text().replace(old, hashlib.sha256(query.read_bytes()).hexdigest()))
    ran = cli("recheck", "evidence")
    assert (ran.status, "contradicted" in ran.verdicts.values()) == (1, True)
    assert cli("recheck", "evidence", "--fingerprint", fingerprint).verdicts == {
        "SHA256SUMS": "changed"
    }


def test_evidence_does_not_overwrite_other_files():
    notes = write("evidence/notes.txt", "mine")
    assert audit("--evidence", "evidence").status == 2
    assert notes.read_text() == "mine"
