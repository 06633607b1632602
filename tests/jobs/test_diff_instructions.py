import json
from collections import Counter
from pathlib import Path
from xml.etree import ElementTree

import pytest
from machines import CLAUSE, checkout, edit, encoded, field, page

from ptoverify.engine.equivalence import Comparison
from ptoverify.engine.equivalence.trials import Trials
from ptoverify.jobs.diff.behaviours import Behaviours
from ptoverify.results import Witness

from support import cli, contract, header, program_of, write


@pytest.fixture(autouse=True)
def revisions():
    checkout("old")
    checkout("new")


def diff(*options, decoder="--generate"):
    more = filter(None, [decoder, *options])
    return cli("diff", "old", "new", "--proofs", "new/proofs", "--jobs", 1, *more)


def instructions(ran):
    return {result["id"]: result for result in ran.report["instructions"]}


def verdicts(ran):
    return {id_: result["verdict"] for id_, result in instructions(ran).items()}


def test_only_the_instruction_whose_branch_changed_is_different():
    edit("new/asl/model.asl", "_Sum - Widened(amount)", "_Sum - Widened(amount AND '0111')")
    ran = diff("--require-proofs", "--junit", "r.xml", "--sarif", "r.sarif")
    assert (ran.status, verdicts(ran)) == (3, {"ADD": "equivalent", "SUB": "different"})
    assert "1 instruction changed; no proof covers it." in ran.out
    assert ran.out.index("instruction SUB") < ran.out.index("different Apply")
    sub = instructions(ran)["SUB"]
    (example,) = sub["counterexamples"]
    amount, start = int(example["inputs"]["Amount"], 0), int(example["state"].get("_Sum", "0"), 0)
    old, new = (int(example["outcomes"][side]["state"]["_Sum"], 0) for side in ("old", "new"))
    assert (old, new) == ((start - amount) % 256, (start - amount % 8) % 256) and amount >= 8
    assert sub["details"]["program"] == [f"{0x20 + amount:#04x}  SUB Amount={amount}"]
    assert (sub["proofs"], instructions(ran)["ADD"]["proofs"]) == ([], ["sum.adds"])
    cases = ElementTree.parse("r.xml").iterfind(".//testcase[error]")
    assert [(case.get("name"), case.get("file")) for case in cases] == [
        ("SUB", "new/asl/pages.asl")
    ]
    (result,) = json.loads(Path("r.sarif").read_text())["runs"][0]["results"]
    line = result["locations"][0]["physicalLocation"]["region"]["startLine"]
    assert "0111" in Path("new/asl/model.asl").read_text().splitlines()[line - 1]


def test_a_broken_proof_is_shown_with_the_rewording_of_its_clause():
    edit("new/asl/model.asl", "_Sum + Widened(amount)", "_Sum + Widened(amount) + 1")
    edit("new/asl/model.asl", "its amount.", "its amount and one.")
    ran = diff("--markdown", "r.md", "--html", "r.html")
    assert (ran.status, verdicts(ran)["ADD"]) == (1, "different")
    for text in (ran.out, Path("r.md").read_text(), Path("r.html").read_text()):
        assert "The change breaks 1 proof. 1 instruction changed." in text
        assert "sum.adds (newly broken)" in text and "was reworded in the same change" in text


def test_proofs_that_break_alike_in_their_set_up_do_not_crowd_out_one_that_executes(monkeypatch):
    monkeypatch.setattr("ptoverify.jobs.diff.behaviours._TRIES", (0.0,))
    edit("new/asl/model.asl", "ZeroExtend{8}(amount)", "SignExtend{8}(amount)")
    proofs = "func SetUp() begin assert UInt(Widened('1000')) == 8; end;\n" + "".join(
        header(f"sum.a{n}", instructions=["ADD"]) + f"func A{n}() begin SetUp(); end;\n"
        for n in range(8)
    )
    for side in ("old", "new"):
        write(f"{side}/proofs/sum/a.asl", proofs)
    ran = diff()
    assert "breaks 9 proofs" in ran.out and verdicts(ran)["ADD"] == "different"


def test_the_known_runs_leave_time_for_the_other_tries(monkeypatch):
    ends = []
    monkeypatch.setattr(Behaviours, "_round", lambda *arguments: ends.append(arguments[-1]))
    edit("new/asl/model.asl", "_Sum + Widened(amount)", "_Sum + Widened(amount) + 1")
    diff("--budget", 10_000)
    assert ends[1] - ends[0] > 1000


def test_markdown_names_all_that_changed_before_any_detail():
    edit("new/asl/model.asl", "_Sum + Widened(amount)", "_Sum + Widened(amount) + 1")
    edit("new/asl/model.asl", "its amount.", "its amount and one.")
    ran = diff("--markdown", "r.md")
    (clause,) = ran.report["edits"]
    opening = Path("r.md").read_text().partition("```")[0]
    assert "- **Instructions, different:** `ADD`\n" in opening
    assert "- **Edited functions, different:** `Apply`\n" in opening
    assert f"- **Clauses, reworded:** `{clause['name']}`\n" in opening


def test_a_failure_that_is_no_news_takes_one_line_unless_asked_for():
    for side in ("old", "new"):
        edit(f"{side}/asl/model.asl", "_Sum + Widened(amount)", "_Sum + Widened(amount) + 1")
    edit("new/asl/model.asl", "Widened(amount) + 1", "Widened(amount) + 2")
    ran = diff("--markdown", "r.md")
    assert "still failing: sum.adds\n" in ran.out
    assert "1 instruction changed; no proof that was run covers it." in ran.out
    assert "still failing: assert fails" in diff("--verbose").out
    assert "### As before\n\n- **Still failing:** `sum.adds`\n" in Path("r.md").read_text()


def test_of_the_undecided_instructions_those_with_a_reworded_clause_come_first(monkeypatch):
    monkeypatch.setattr("ptoverify.jobs.diff.behaviours._TRIES", ())
    edit("new/asl/model.asl", "_Sum - Widened(amount)", "_Sum - Widened(amount) + 1")
    pages = Path("old/asl/pages.asl").read_text().splitlines(keepends=True)
    (own,) = (text for text in pages if '"SUB"' in text)
    for side, verb in (("old", "subtract"), ("new", "take away")):
        edit(f"{side}/asl/pages.asl", own, "")
        clause = CLAUSE.replace("SUM", "SUB").replace("ADD MUST add", f"SUB MUST {verb}")
        write(f"{side}/asl/sub.asl", own + clause)
    lines = [line for line in diff().out.splitlines() if line.startswith("Instructions, ")]
    assert lines == [
        "Instructions, may have changed with their clauses, and no proof covers them: SUB",
        "Instructions, may have changed: ADD",
    ]


def test_a_tile_operation_is_not_charged_to_the_word_that_ends_its_block():
    edit("new/asl/model.asl", "cell + cell", "cell + cell + 1")
    ran = diff()
    assert (ran.status, verdicts(ran)) == (0, {"TDOUBLE": "different"})
    first, _, last = instructions(ran)["TDOUBLE"]["details"]["program"]
    assert (first, last) == ("0x30  TDOUBLE Function=0", "0x40  BSTOP")
    assert ran.verdicts == {"sum.adds": "unaffected"}


def test_a_cached_proof_with_a_contract_is_spared_when_the_change_misses_it():
    body = "let wide = Widened(n); assert UInt(wide) == UInt(n);"
    for side in ("old", "new"):
        write(f"{side}/proofs/sum/wide.asl", contract("Widened", "n: bits(4)", body))
    assert cli("prove", "all", "--spec", "old", "--proofs", "old/proofs", "--generate").status == 0
    edit("new/asl/model.asl", "cell + cell", "cell")
    ran = diff()
    assert (ran.status, ran.results["sum.adds"]["change"]) == (0, "unaffected")
    assert ran.results["sum.adds"]["cached"]


def test_a_respelling_is_equivalent_for_each_instruction_that_it_reaches():
    edit("new/asl/model.asl", "ZeroExtend{8}(amount)", "'0000' :: amount")
    ran = diff("--require-proofs")
    assert (ran.status, verdicts(ran)) == (0, {"ADD": "equivalent", "SUB": "equivalent"})
    assert ran.verdicts == {"sum.adds": "proved"} and "No change in behaviour" in ran.out


def test_a_function_that_only_gives_a_width_still_reaches_the_instruction():
    for side, bits in (("old", 4), ("new", 3)):
        width = f"pure func Bits() => integer {{3, 4}} begin return {bits}; end;\nfunc Widened"
        edit(f"{side}/asl/model.asl", "func Widened", width)
        edit(f"{side}/asl/model.asl", "{8}(amount)", "{8}(amount[0 +: Bits()])")
    ran = diff()
    assert (ran.status, verdicts(ran)) == (1, {"ADD": "different", "SUB": "different"})


def test_a_run_that_chooses_does_not_tell_two_revisions_apart():
    for side, test in (("old", "ARBITRARY: boolean"), ("new", "!(ARBITRARY: boolean)")):
        edit(
            f"{side}/asl/model.asl",
            "return cell + cell;",
            f"return if {test} then cell else '1111 0000';",
        )
    trials = Trials(
        *(
            program_of(Path(f"{side}/asl/model.asl").read_text()).function("Doubled")
            for side in ("old", "new")
        )
    )
    assert not trials.tells_apart(Witness()) and not trials.found
    assert trials.differ(Witness(), Witness(), 100)


def test_a_loop_without_a_bound_hides_no_call():
    for side in ("old", "new"):
        late = "var n = UInt(_Sum); while n > 0 looplimit 300 do n = n - 1; end;"
        guarded = f"{late} if _Sum == '11111111' then _Cell = Doubled(_Cell); end;"
        edit(f"{side}/asl/model.asl", "_Sum = _Sum - Widened(amount);", guarded)
    edit("new/asl/model.asl", "cell + cell", "cell")
    assert verdicts(diff("--budget", 1))["SUB"] in ("different", "unknown")


def test_an_opcode_that_collides_is_named_without_a_decoder():
    edit("new/asl/pages.asl", '"match": "0x20"', '"match": "0x10"')
    ran = diff(decoder=None)
    assert verdicts(ran) == {"SUB": "different"}
    gained, lost = instructions(ran)["SUB"]["details"]["words"]
    assert (gained["word"], gained["new"]) == ("0x10", ["ADD Amount=0", "SUB Amount=0"])
    assert (lost["word"], lost["old"], lost["new"]) == ("0x20", ["SUB Amount=0"], [])


def test_added_and_renumbered_instructions():
    edit("new/asl/pages.asl", page("TNOT", {"command_mnemonic": "BSTART", "function": 1}), "")
    edit("new/asl/pages.asl", '"function": 0', '"function": 1')
    more = page("NOP", encoded(0xF0, 0x50, field("Hint", 4), number=4))
    write("new/asl/more.asl", more)
    expected = {"NOP": "added", "TNOT": "removed", "TDOUBLE": "different"}
    assert verdicts(diff(decoder=None)) == expected


def test_without_a_decoder_nothing_is_said_to_be_unchanged():
    edit("new/asl/pages.asl", '"number": 1', '"number": 0')
    assert verdicts(diff(decoder=None)) == {"SUB": "unknown"}
    checkout("new")
    edit("new/asl/model.asl", "cell + cell", "cell")
    ran = diff("--require-proofs", decoder=None)
    assert ran.status == 3 and "Not compared: what instructions do" in ran.out


def test_the_base_generator_decodes_the_new_records_and_no_new_code_is_run():
    edit("new/asl/pages.asl", '"number": 0', '"number": 1')
    edit("new/scripts/generate-asl-decoders", "import json", "raise SystemExit(9); import json")
    write("new/scripts/json.py", "raise SystemExit(9)")
    ran = diff(decoder="--base-generator")
    assert (ran.status, verdicts(ran)["ADD"]) == (1, "different")
    assert len(ran.report["details"]["not_compared"]) == 2


def test_records_that_the_generator_refuses_are_an_error():
    edit("new/asl/pages.asl", ', "number": 0', "")
    ran = diff(decoder="--base-generator")
    assert ran.status == 2 and "KeyError" in ran.err


PROOF = "new/proofs/sum/adds.asl"


@pytest.mark.parametrize(
    ("old", "new", "change", "status"),
    [
        ("    let before", "    Assume(UInt(amount) < 8);\n    let before", "weakened", 3),
        ("_Sum == before + UInt(amount)", "_Sum == _Sum", "weakened", 3),
        ('"sum.adds"', '"sum.adds", "bounds": ["few"]', "weakened", 3),
        ("    assert", "    assert TRUE;\n    assert", "rewritten", 0),
        ("    assert", "    // Why.\n    assert", "unaffected", 0),
        ("sum.adds", "sum.other", "removed", 3),
        ("+ UInt", "- UInt", "newly broken", 1),
    ],
)
def test_each_revision_runs_its_own_proofs(old, new, change, status):
    edit(PROOF, old, new)
    ran = diff()
    assert (ran.results["sum.adds"]["change"], ran.status) == (change, status)


def test_a_proof_that_was_bent_to_fit_a_fault_is_weakened_unless_its_clause_changed_too():
    edit("new/asl/model.asl", "_Sum + Widened(amount)", "_Sum + Widened(amount) + 1")
    edit(PROOF, "before = _Sum", "before = _Sum + 1")
    ran = diff()
    assert (ran.status, ran.results["sum.adds"]["change"]) == (3, "weakened")
    assert "its old text fails" in ran.out
    edit("new/asl/model.asl", "its amount.", "its amount and one.")
    assert diff().results["sum.adds"]["change"] == "rewritten"


def test_a_family_follows_the_records_and_its_proofs_see_them_change():
    family = '// PTO-PROOF: {"id":"one","forms":".*"}\n'
    body = "func One(form: InstructionForm) begin assert FormsAssigning(form.word, 8) == 1; end;"
    for side in ("old", "new"):
        write(f"{side}/proofs/sum/one.asl", family + body)
    write("old/asl/more.asl", page("GONE", encoded(0xFF, 0x60)))
    write("new/asl/more.asl", page("NEW", encoded(0xFF, 0x40)))
    ran = diff("--select", "one", decoder=None)
    broken = {id_ for id_, result in ran.results.items() if result["change"] == "newly broken"}
    assert broken == {"one.bstop", "one.new"} and "one.gone" not in ran.results


def test_a_block_is_found_around_the_call_that_differs(monkeypatch):
    """With neither the solver nor steering, only the operation's proof can supply the block."""
    proof = header("tile.doubles", instructions=["TDOUBLE"]) + (
        """func Doubles()
begin
    Assume(_BundleActive && _BundleOperation == '0');
    _Cell = _Sum + 3;
    - = ExecutePTOInstruction(0x40[63:0], 8);
    Cover(!_BundleActive);
end;
"""
    )
    doubled = contract("Doubled", "cell: bits(8)", "let d = Doubled(cell); assert d[0] == '0';")
    for side in ("old", "new"):
        write(f"{side}/proofs/tile/doubles.asl", f"{doubled}\n{proof}")
    edit("new/asl/model.asl", "cell + cell", "if cell == 0xa7[7:0] then Zeros{8} else cell + cell")
    monkeypatch.setattr(Behaviours, "_try", lambda *_: Comparison("unknown", out_of_time=True))
    (example,) = instructions(diff())["TDOUBLE"]["counterexamples"]
    assert example["state"]["_Cell"] == "0xa7"


def test_past_the_budget_a_change_that_broke_many_proofs_is_not_put_to_the_rest():
    body = "func Wide{0}(n: bits(4)) begin assert UInt(Widened(n)) == UInt(n); end;\n"
    many = "".join(header(f"sum.wide{n}") + body.format(n) for n in range(30))
    for side in ("old", "new"):
        write(f"{side}/proofs/sum/wide.asl", many)
    edit("new/asl/model.asl", "ZeroExtend{8}(amount)", "SignExtend{8}(amount)")
    for budget, broken in ((0, 20), (600, 31)):
        ran = diff(f"--budget={budget}", "--no-cache")
        changes = Counter(result["change"] for result in ran.results.values())
        assert (ran.status, changes) == (
            1,
            +Counter({"newly broken": broken, "not run": 31 - broken}),
        )


def test_a_call_after_a_comparison_of_states_is_within_reach():
    body = """func Doubles(n: bits(8))
    begin
        let before = Snapshot();
        - = Widened('0001');
        AssertUnchanged(before);
        assert Doubled(n) == n + n;
    end;"""
    for side in ("old", "new"):
        write(f"{side}/proofs/sum/d.asl", header("sum.doubles", instructions=["TDOUBLE"]) + body)
    edit("new/asl/model.asl", "cell + cell", "cell")
    assert diff().results["sum.doubles"]["change"] == "newly broken"
