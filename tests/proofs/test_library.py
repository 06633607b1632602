"""The library for proofs about PTO: its names give way to all others, and the tutorial holds."""

import re
import shutil
from pathlib import Path

import pytest

from support import ROOT, cli, header, write


def checkout(text=""):
    write("pto/specification.toml", "")
    write("pto/asl/unit.asl", f"var _Own: integer;\n{text}")
    return "pto"


def proved(text, spec):
    return cli("prove", "mine", "--spec", spec, "--proofs", write("mine.asl", text)).verdicts


def claim(condition):
    return f"{header('mine.claim')}func Claim() begin assert {condition}; end;\n"


OWN_FLAG_BIT = "func FlagBit(flag: boolean) => bit begin return '0'; end;\n"


def test_a_users_proof_can_call_it():
    assert proved(claim("FlagBit(TRUE) == '1'"), checkout()) == {"mine.claim": "proved"}


@pytest.mark.parametrize(("in_spec", "in_proof"), [(OWN_FLAG_BIT, ""), ("", OWN_FLAG_BIT)])
def test_a_name_of_the_spec_or_the_proof_comes_first(in_spec, in_proof):
    verdicts = proved(in_proof + claim("FlagBit(TRUE) == '0'"), checkout(in_spec))
    assert verdicts == {"mine.claim": "proved"}


def test_a_users_proof_keeps_an_id_that_a_later_bundled_one_has():
    text = claim("TRUE").replace("mine.claim", "pto.tile.tadd")
    ran = cli("list", "all", "--spec", checkout(), "--proofs", write("mine.asl", text))
    assert ran.status == 0
    assert ran.results["pto.tile.tadd"]["location"]["function"] == "Claim"


def test_the_audit_gives_each_instruction_a_status():
    def unit(mnemonic):
        return (
            f'// PTO-INSTRUCTION: {{"mnemonic":"{mnemonic}","surface":"tile"}}\n'
            f"// NDF-BEGIN: PTO-{mnemonic}-001\n"
            "// ndf: kind=contract level=L1 layer=tile status=accepted\n"
            f"// {mnemonic} MUST work.\n// NDF-END: PTO-{mnemonic}-001\n"
        )

    def proof(mnemonic, condition, **keys):
        keys |= {"instructions": [mnemonic], "requirements": [f"PTO-{mnemonic}-001"]}
        return f"{header(mnemonic, **keys)}func {mnemonic}() begin assert {condition}; end;\n"

    for mnemonic in ("WHOLE", "PART", "WRONG", "BARE"):
        write(f"spec/{mnemonic}.asl", unit(mnemonic))
    finding = proof("WRONG", "FALSE", expect={"kind": "assert", "function": "WRONG"})
    write("mine/proofs.asl", proof("WHOLE", "TRUE") + proof("PART", "TRUE") + finding)
    audit = ["audit", "--spec", "spec", "--proofs", "mine"]
    hash_ = cli(*audit).results["PTO-WHOLE-001"]["details"]["hash"]
    entry = f'id = "PTO-WHOLE-001"\nhash = "{hash_}"\nstatus = "proved"\nproofs = ["WHOLE"]\n'
    write("mine/coverage.toml", f'version = 1\nlabelled_by = "model"\n[[clause]]\n{entry}')
    ran = cli(*audit)
    found = {each["id"]: (each["layer"], each["verdict"]) for each in ran.report["instructions"]}
    statuses = {"WHOLE": "proved", "PART": "partial", "WRONG": "refuted", "BARE": "uncovered"}
    assert found == {mnemonic: ("tile", status) for mnemonic, status in statuses.items()}
    assert ran.status == 0


@pytest.fixture
def tutorial():
    page = (ROOT / "docs/tiles.md").read_text()
    return write("tadd.asl", re.search(r"`tadd.asl`:\s+```asl\n(.*?)```", page, re.S)[1])


def test_the_tutorial_is_short(tutorial):
    assert 10 < len(tutorial.read_text().splitlines()) <= 30


def test_the_tutorial_holds_and_a_swapped_operation_refutes_it(tutorial, revision):
    spec = revision("e599a3d3", mended=True, generator=True)
    prove = ["prove", "tutorial", "--proofs", tutorial, "--generate", "--spec"]
    assert cli(*prove, spec).verdicts["tutorial.tadd"] == "proved"
    unit = Path(shutil.copytree(spec, "edited")) / "asl/tile/model/execution/elementwise.asl"
    text = unit.read_text()
    assert text.count("left_value + right_value") == 1
    unit.write_text(text.replace("left_value + right_value", "left_value - right_value"))
    assert cli(*prove, "edited").verdicts["tutorial.tadd"] == "refuted"
