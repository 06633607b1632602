"""ASLRef confirms the findings that are recorded as expected refutations."""

import re

import pytest
from reference import run_aslref

from ptoverify.asl.declarations import reach
from ptoverify.jobs.workspace import Settings, Workspace

# A proof's claim is printed, so that one run of ASLRef can go on to the next finding.
WORDS = """
func Assume(condition: boolean) begin assert condition; end;
func Claim(condition: boolean) begin println condition; end;
"""


@pytest.mark.slow
def test_each_claim_is_false_under_aslref(revision, aslref):
    spec = revision("e599a3d3", mended=True, generator=True)
    workspace = Workspace(Settings(spec=spec, generate=True))
    findings = [
        proof
        for proof in workspace.catalogue.select(["pto.finding.*"])
        # The others fail inside the specification, or go back to a snapshot.
        if proof.header.expect.function == proof.written.name
    ]
    claimants = {proof.written for proof in findings}
    texts = [source.text for source in workspace.subject.sources]
    for declaration in reach(proof.function for proof in findings):
        if getattr(declaration, "subprogram", None) in claimants:
            texts.append(re.sub(r"\bassert ([^;]*);", r"Claim(\1);", declaration.text))
        elif declaration.program.proofs:
            texts.append(declaration.text)
    calls = "".join(f'println "{proof.id}"; {proof.function.name}();\n' for proof in findings)
    main = f"func main() => integer begin {calls} return 0; end;"
    answer = run_aslref(aslref, "\n".join([*texts, WORDS, main]), "--no-type-check")
    assert answer.status == 0, answer
    last = dict(re.findall(r"(pto\.\S+)\n(?:TRUE\n)*(FALSE)\n", answer.out))
    assert list(last) == [proof.id for proof in findings]
