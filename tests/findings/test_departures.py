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
func Snapshot() => integer begin SaveStart(); return 0; end;
func Restore(snapshot: integer) begin LoadStart(); end;
"""


def saving(variables, slot):
    """Procedures that copy the whole state to a slot, and back."""
    types = {v.name: v.span.source.text[v.node.type.start : v.node.type.end] for v in variables}
    return "\n".join(
        [
            *(f"var {slot}{name}: {type_};" for name, type_ in types.items()),
            f"func Save{slot}() begin {' '.join(f'{slot}{n} = {n};' for n in types)} end;",
            f"func Load{slot}() begin {' '.join(f'{n} = {slot}{n};' for n in types)} end;",
        ]
    )


def program_of(subject, findings):
    """The reset takes ASLRef most of a minute, so it runs once, and its state is copied back."""
    claimants = {proof.header.expect.function for proof in findings}
    texts = [source.text for source in subject.sources]
    for declaration in reach(proof.function for proof in findings):
        if declaration.program.proofs:
            text = declaration.text.replace("ResetProfileState();", "LoadReset();")
            if declaration.name in claimants:
                text = re.sub(r"\bassert ([^;]*);", r"Claim(\1);", text)
            texts.append(text)
    variables = [variable for variable in subject.program.globals() if variable.mutable]
    calls = "".join(f'println "{proof.id}"; {proof.function.name}();\n' for proof in findings)
    main = f"func main() => integer begin ResetProfileState(); SaveReset(); {calls} return 0; end;"
    return "\n".join([*texts, saving(variables, "Reset"), saving(variables, "Start"), WORDS, main])


@pytest.mark.slow
def test_each_claim_is_false_under_aslref(revision, aslref):
    spec = revision("e599a3d3", mended=True, generator=True)
    workspace = Workspace(Settings(spec=spec, generate=True))
    findings = [
        proof
        for proof in workspace.catalogue.select(["pto.finding.*"])
        # A failure inside the specification would end the run.
        if not workspace.subject.program.declares(proof.header.expect.function)
    ]
    answer = run_aslref(aslref, program_of(workspace.subject, findings), "--no-type-check")
    assert answer.status == 0, answer
    last = dict(re.findall(r"(pto\.\S+)\n(?:TRUE\n)*(FALSE)\n", answer.out))
    assert list(last) == [proof.id for proof in findings]
