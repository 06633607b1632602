import pytest

from support import cli, header, prove_text, write

GOOD = f"{header('good')}func Good() begin assert TRUE; end;\n"
BODY = "\nfunc Other() begin assert FALSE; end;\n"


@pytest.mark.parametrize(
    "line",
    [
        '// PTO-PROFF: {"id":"x"}',
        '// PTO_PROOF: {"id":"x"}',
        '// pto-proof: {"id":"x"}',
        '// PTO PROOF: {"id":"x"}',
        '// PROOF: {"id":"x"}',
        '// PTO-PROOF {"id":"x"}',
        '/// PTO-PROOF: {"id":"x"}',
        '/* PTO-PROOF: {"id":"x"} */',
        "// PTO-PROOF:",
        "// PTO-PROOF: {}",
        "// PTO-PROOF: []",
        "// PTO-PROOF: {'id':'x'}",
        "// PTO-PROOF: {\u201cid\u201d:\u201cx\u201d}",
        '// PTO-PROOF: {"id":"x",}',
        '// PTO-PROOF: {"id":"x"',
        '// PTO-PROOF: {"id":7}',
        '// PTO-PROOF: {"id":"two words"}',
        '// PTO-PROOF: {"id":"x","id":"y"}',
        '// PTO-PROOF: {"id":"x","requirement":[]}',
        '// PTO-PROOF: {"id":"x","expect":{"kind":"asert","function":"Other"}}',
        '// PTO-PROOF: {"id":"good"}',
        '// PTO-PROOF: {"id":"x"}\nvar between: integer;',
    ],
)
def test_a_wrong_header_is_an_error_at_its_line(line):
    ran = prove_text(GOOD + line + BODY)
    assert ran.status == 2
    assert "proofs.asl:3" in ran.err


def test_two_headers_need_two_functions():
    assert prove_text(header("first") + GOOD).status == 2


def test_an_ordinary_comment_is_no_header():
    ran = prove_text(f"// Note: {{braces}} are fine.\n// Proof: by cases.\n{GOOD}")
    assert (ran.status, ran.verdicts) == (0, {"good": "proved"})


def test_a_proof_among_the_specs_files_is_not_passed_over():
    write("spec/unit.asl", GOOD)
    ran = cli("prove", "all", "--spec", "spec", "--proofs", write("p.asl", BODY))
    assert ran.status == 2
    assert "unit.asl:1" in ran.err


SUITE = "".join(
    f"{header(id_, requirements=[clause])}func P{n}() begin assert TRUE; end;\n"
    for n, (id_, clause) in enumerate([("sum.low", "PTO-A"), ("sum.high", "PTO-B"), ("x", "PTO-B")])
)


@pytest.mark.parametrize(
    ("selector", "chosen"),
    [("sum", "sum.low sum.high"), ("x", "x"), ("*.h*", "sum.high"), ("PTO-B", "sum.high x")],
)
def test_selectors(selector, chosen):
    assert list(cli("list", selector, "--proofs", write("p.asl", SUITE)).results) == chosen.split()


def test_a_misspelt_selector_suggests_the_nearest():
    ran = cli("prove", "sum.hihg", "--proofs", write("p.asl", SUITE))
    assert ran.status == 2
    assert "did you mean `sum.high`" in ran.err


@pytest.mark.parametrize("tag", ["PROOF", "AXIOM", "INVARIANT"])
def test_a_header_over_an_impdef_that_is_implemented_is_refused(tag):
    head = f'// PTO-{tag}: {{"id": "x", "summary": "x"}}\n'
    body = "func F() begin assert TRUE; end;\n"
    ran = prove_text(f"{GOOD}{head}impdef {body}implementation {body}")
    assert ran.status == 2
    assert "proofs.asl:3" in ran.err
    assert "put the header over its implementation" in ran.err
