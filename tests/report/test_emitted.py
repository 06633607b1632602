"""An emitted test fails on the broken specification and passes on the mended one."""

import json
from pathlib import Path

import pytest
from reference import run_aslref

from ptoverify.asl.declarations import reach
from ptoverify.asl.source import Source
from ptoverify.jobs.workspace import Settings, Workspace

from support import cli, header, write

SPEC = """type Kind of enumeration {Small, Large};
type Slot of record {kind: Kind, tag: bits(16), pair: (integer, boolean)};
var Slots: array [[4]] of Slot;
var Count: integer = 7;
var Flags: collection {busy: bit, mode: bits(2)};
pure func Half(n: integer) => integer begin return (n + BUG) DIVRM 2; end;
func Store(at: integer {0..3}) => boolean
begin
    Slots[[at]].kind = Large;
    if BUG == 1 && at == 2 then Slots[[1]].tag = Ones{16}; Flags.busy = '1'; end;
    return TRUE;
end;
"""
PROOFS = {
    "assumption": """func P(n: integer) begin Assume(n < 0); Cover(n < -9);
        assert 2 * Half(n) <= n; end;""",
    "record": """func P(s: Slot, r: real) begin Split(s.kind);
        Assume(s.kind == Large && s.tag == Ones{16} && s.pair.item1 && r * 2.0 == -1.0);
        assert Half(s.pair.item0) * 2 <= s.pair.item0; end;""",
    "state": """func P() begin Assume(Slots[[3]].kind == Large && Count < 2 && Flags.mode == '10');
        assert Half(Count + 1) * 2 <= Count + 1; end;""",
    "frame": """func P(at: integer {0..3}) begin let before = Snapshot(); assert Store(at);
        AssertUnchanged(before, Slots[[at]], Flags); end;""",
    "collection": """func P(at: integer {0..3}) begin let before = Snapshot(); - = Store(at);
        AssertUnchanged(before, Slots); end;""",
    "restore": """func P() begin let start = Snapshot(); - = Store(2); let tag = Slots[[1]].tag;
        Restore(start); assert tag == Slots[[1]].tag; end;""",
    "choices": """func P() begin var n: integer = 0;
        for i = 1 to 2 do let c = ARBITRARY: integer {0..9}; Assume(c == i); n = n + c; end;
        assert Half(n) == 1; end;""",
    "helpers": """func P(n: integer) begin assert Even(n) || HasClause("PTO-X"); end;
        constant TWO = 2;
        pure func Even(n: integer) => boolean begin Assume(n > 4);
        return Half(n) * TWO <= n; end;""",
    "lemma": "func P(n: integer {0..9}) begin L(Half(n)); end;\n"
    + header("lemma")
    + "func L(n: integer) begin Assume(n < 5); assert n != 5; end;",
}  # fmt: skip


def emitted(name):
    for folder, bug in (("broken", "1"), ("mended", "0")):
        write(f"{folder}/spec.asl", SPEC.replace("BUG", bug))
    proofs = write("p.asl", header("p.test-it") + PROOFS[name])
    ran = cli("prove", "p", "--spec", "broken", "--proofs", proofs, "--emit-tests", "out")
    assert "Wrote 1 test to out" in ran.out
    (path,) = Path("out").iterdir()
    return path


@pytest.mark.parametrize("name", PROOFS)
def test_it_tells_the_broken_spec_from_the_mended_here_and_in_aslref(name, ask_aslref):
    path, specs = emitted(name), ("broken", "mended")
    assert [cli("test", path, "--spec", spec).status for spec in specs] == [1, 0]
    programs = (f"{Path(spec, 'spec.asl').read_text()}\n{path.read_text()}" for spec in specs)
    broken, mended = (ask_aslref(program, "--type-check-strict") for program in programs)
    assert broken.status and "Assertion failed" in broken.error
    assert mended == (0, "", "")


def test_the_header_and_name_have_upstreams_form():
    path = emitted("assumption")
    keys = json.loads(path.read_text().split("\n")[0].removeprefix("// PTO-TEST: "))
    assert (path.name, keys["id"]) == ("arch-bound-p-it-001.asl", "PTO-AVS-ARCH-BOUND-P-IT-001")
    assert (keys["source"], keys["kind"]) == ("spec.asl", "boundary")
    assert set(keys) == {
        "id", "source", "requirements", "kind", "summary", "pass_condition", "related_sources",
    }  # fmt: skip


def test_no_file_is_overwritten():
    path = emitted("assumption")
    assert emitted("assumption") == path
    path.write_text("// Edited.")
    cli("replay", "report.json", "--emit-tests", "out", report=False)
    assert path.read_text() == "// Edited."
    assert "-002" in path.with_name("arch-bound-p-it-002.asl").read_text()


def test_an_alarm_gets_a_test_and_one_that_needs_a_choice_gets_a_reason():
    write(
        "spec.asl",
        """var Bank: array [[4]] of integer;
        accessor Cell(at: integer {0..4}) <=> value: integer
        begin getter return 0; end; setter Bank[[at]] = value; end; end;
        func Toss() begin let heads = ARBITRARY: boolean; assert !heads; end;""",
    )
    ran = cli("check", "all", "--spec", "spec.asl", "--emit-tests", "out")
    assert "No test for Toss: it depends on an ARBITRARY" in ran.out
    (path,) = Path("out").iterdir()
    assert "Cell(at) = value;" in path.read_text()
    assert cli("test", path, "--spec", "spec.asl").status == 1


def test_aslref_confirms_the_cast_in_the_release(aslref, revision):
    broken, mended = revision("e599a3d3"), revision("e599a3d3", mended=True)
    cli("prove", "cube.shape.total", "--spec", broken, "--emit-tests", "out")
    (path,) = Path("out").iterdir()
    assert path.name == "tile-bound-cube-shape-total-001.asl"

    def with_what_it_reaches(spec):
        subject = Workspace(Settings(spec=spec)).subject
        reached = reach([subject.layer([Source.read(path)]).function("main")])
        texts = {d.text: None for d in reached if d.program is subject.program}
        return run_aslref(aslref, "\n".join([*texts, path.read_text()]), "--type-check-strict")

    status, _, error = with_what_it_reaches(broken)
    assert status and "Dynamic error" in error and "16384" in error
    assert with_what_it_reaches(mended) == (0, "", "")
