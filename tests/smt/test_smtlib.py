from machines import CLAUSE

from ptoverify.smt.second import satisfiable

from support import cli, header, write


def test_evidence_converts_bits_under_the_names_that_older_solvers_know(tmp_path):
    write("spec/unit.asl", CLAUSE + "func Low(x: integer) => bits(8) begin return x[7:0]; end;")
    claim = "assert UInt(Low(x) AND Low(y)) <= x;"
    proof = f"func P(x: integer {{0..999}}, y: integer) begin {claim} end;"
    write("p.asl", header("p", requirements=["PTO-SUM-001"]) + proof)
    cli("audit", "--spec", "spec", "--proofs", "p.asl", "--evidence", "kept")
    texts = [path.read_text() for path in (tmp_path / "kept/queries").iterdir()]
    assert texts and any("bv2nat" in text or "int2bv" in text for text in texts)
    for text in texts:
        assert "_to_int" not in text and "int_to_bv" not in text
        assert satisfiable(text, {}) is False
