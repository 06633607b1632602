"""Proofs that range over a catalogue, on a machine of three forms."""

import json
from pathlib import Path

import pytest

from ptoverify.asl.source import Source
from ptoverify.spec.forms import read_forms
from ptoverify.spec.instructions import read_instructions

from support import assert_replays, cli, header, write


def field(name, *pieces):
    placed, width = [], 0
    for lsb, length in pieces:
        placed.append({"instruction_lsb": lsb, "value_lsb": width, "width": length})
        width += length
    return {"name": name, "width": width, "pieces": placed}


def record(mnemonic, mask, match, *fields, **keys):
    encoding = [{"mask": hex(mask), "match": hex(match), "width_bits": 8}]
    form = {"encoding": encoding, "fields": fields, **keys}
    return f"// PTO-INSTRUCTION: {json.dumps({'mnemonic': mnemonic, 'catalog_records': [form]})}\n"


# The immediate lies in two pieces, bit 5 is in no field, and CLR takes the words that SUB reserves.
IMMEDIATE = field("imm/4", (6, 2), (2, 2))
NOT_ZERO = [{"field": "imm/4", "operator": "not-equal", "value": 0}]
RECORDS = [
    record("ADD", 0x13, 0x01, IMMEDIATE, cost=1),
    record("SUB", 0x13, 0x02, IMMEDIATE, constraints=NOT_ZERO, cost=2),
    record("CLR", 0xDF, 0x02, cost=3),
]
CLAUSE = (
    "// NDF-BEGIN: PTO-ADD-001\n// ndf: kind=contract level=L1 layer=scalar status=accepted\n"
    "// ADD MUST add.\n// NDF-END: PTO-ADD-001\n"
)
MACHINE = """var _Total: bits(8);
func Plus(n: bits(4)) begin _Total = _Total + ZeroExtend{8}(n); end;
func Minus(n: bits(4)) begin _Total = _Total - ZeroExtend{8}(n); end;
func Step(word: bits(8))
begin
    let n = word[3:2] :: word[7:6];
    if word[1:0] == '01' then Plus(n); elsif IsZero(n) then _Total = Zeros{8}; else Minus(n); end;
end;
"""
FAMILY = """func Counts(form: InstructionForm, down: boolean)
begin
    Assume(!form.is_rivalled);
    let (before, n) = (_Total, FieldBits(form, "imm_4")[7:0]);
    Step(form.word[7:0]);
    assert form.is_assigned && _Total == (if down then before - n else before + n);
end;
"""


def machine(text=MACHINE, records=RECORDS):
    write("spec/machine.asl", text)
    for number, line in enumerate(records):
        write(f"spec/form{number}.asl", line + CLAUSE * (number == 0))


def run(text=FAMILY, command=("prove", "all"), forms="ADD|(?P<down>SUB)", **keys):
    write("proofs.asl", header("demo.count", forms=forms, **keys) + text)
    return cli(*command, "--spec", "spec", "--proofs", "proofs.asl")


@pytest.fixture(autouse=True)
def _machine(_isolated):
    machine()


def test_each_matching_form_has_a_result_of_its_own_at_the_familys_place():
    ran = run()
    assert ran.verdicts == {"demo.count.add": "proved", "demo.count.sub": "proved"}
    assert {result["location"]["file"] for result in ran.results.values()} == {"proofs.asl"}
    assert run(command=("prove", "demo.count")).verdicts == ran.verdicts


def test_a_fault_refutes_its_own_form_with_the_fields_and_the_other_stays_cached():
    run()
    machine(MACHINE.replace("_Total - ZeroExtend", "_Total - SignExtend"))
    ran = run()
    assert ran.verdicts == {"demo.count.add": "proved", "demo.count.sub": "refuted"}
    assert ran.results["demo.count.add"]["cached"]
    (example,) = ran.results["demo.count.sub"]["counterexamples"]
    assert int(example["inputs"]["field_imm_4"], 0) >= 8
    assert_replays(ran, "demo.count.sub")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("_Total + ZeroExtend", "_Total + SignExtend"),
        ("then Plus(n)", "then Minus(n)"),
        ("word[1:0] == '01'", "word[1:0] == '01' && word[5] == '0'"),
    ],
    ids=["in an opened body", "in which body is opened", "for a bit in no field"],
)
def test_a_proved_form_is_not_taken_from_the_cache_after_an_edit(old, new):
    run()
    machine(MACHINE.replace(old, new))
    assert run().verdicts["demo.count.add"] == "refuted"


def test_an_edited_record_is_an_edit():
    run()
    machine(records=[record("ADD", 0x13, 0x01, field("imm/4", (2, 2), (6, 2))), *RECORDS[1:]])
    assert run().verdicts["demo.count.add"] == "refuted"


def test_the_catalogue_counts_the_forms_of_each_word_as_enumeration_does():
    sources = [Source("unit", line) for line in RECORDS]
    forms = read_forms(read_instructions(sources))
    assert [form.fields[0].read(0b10000100) for form in forms[:2]] == [0b0110, 0b0110]
    claims = "".join(
        f"assert FormsMatching({word}[63:0], 8) == {sum(f.matches(word) for f in forms)}"
        f" && FormsAssigning({word}[63:0], 8) == {sum(f.assigns(word) for f in forms)};\n"
        for word in range(256)
    )
    assert "== 2 &&" in claims
    write("proofs.asl", f"{header('demo.all')}func All() begin {claims} end;")
    assert cli("prove", "all", "--spec", "spec", "--proofs", "proofs.asl").status == 0


def test_a_records_key_and_a_free_input_are_arguments():
    text = (
        "func Costs(record_cost: integer, n: integer {0..1}) begin assert record_cost + n < 4; end;"
    )
    assert run(text, forms=".*").verdicts == {
        "demo.count.add": "proved",
        "demo.count.sub": "proved",
        "demo.count.clr": "refuted",
    }


def test_a_record_without_the_key_makes_its_own_proof_stale():
    machine(records=[record("ADD", 0x13, 0x01), *RECORDS[1:]])
    ran = run(
        "func Costs(record_cost: integer) begin assert record_cost > 0; end;", forms="ADD|SUB"
    )
    assert ran.verdicts == {"demo.count.add": "stale", "demo.count.sub": "proved"}


def test_a_fallback_has_the_forms_that_no_family_covers():
    rest = (
        header("demo.rest", forms=".*", fallback=True)
        + "func Rest(form: InstructionForm) begin assert form.length == 8; end;\n"
    )
    assert [*run(FAMILY + rest, covers=True).verdicts][2:] == ["demo.rest.clr"]
    machine(records=[*RECORDS[:2], ""])
    assert run(FAMILY + rest, covers=True).verdicts["demo.rest"] == "skipped"


def test_a_family_that_covers_its_forms_cites_their_clauses_and_names_them():
    ran = run(command=("audit",), covers=True)
    assert ran.verdicts == {"PTO-ADD-001": "partial"}
    instructions = {each["id"]: each["verdict"] for each in ran.report["instructions"]}
    assert instructions == {"ADD": "partial", "SUB": "proved", "CLR": "uncovered"}
    assert run(command=("audit",)).verdicts == {"PTO-ADD-001": "uncovered"}


def test_mutation_draws_a_sample_from_what_the_forms_open():
    whole = run(command=("mutate", "demo.count.add")).verdicts
    assert "killed" in whole.values() and not any("Minus" in id_ for id_ in whole)
    drawn = run(command=("mutate", "demo.count.add", "--sample", 4)).verdicts
    assert 0 < len(drawn) <= 4 and drawn.items() < whole.items()


def test_mutating_all_shows_the_bodies_that_no_form_opens():
    results = run(forms="ADD(?P<down>X)?", command=("mutate", "all")).results
    unopened = [result for id_, result in results.items() if id_.startswith("Minus")]
    assert {(r["verdict"], r["reason"]) for r in unopened} == {
        ("survived", "no proof reaches this statement")
    }


def test_a_mutant_meets_only_the_proofs_that_encode_its_statement():
    text = """func P() begin _Total = Zeros{8}; Step('01000001'); assert UInt(_Total) == 1; end;
    """
    write("more.asl", header("demo.one", requirements=["PTO-ADD-001"]) + text)
    options = ("mutate", "demo.one", "demo.count.sub", "--proofs", "more.asl")
    results = run(command=options).results
    dropped = {r["details"]["before"]: r for id_, r in results.items() if "Step.drop" in id_}
    assert dropped["Plus(n);"]["requirements"] == ["PTO-ADD-001"]
    assert dropped["Minus(n);"]["requirements"] == []
    assert [dropped[f"{name}(n);"]["details"]["how"] for name in ("Plus", "Minus")] == [
        "execution",
        "execution",
    ]


def test_mutation_can_keep_to_the_code_below_one_function():
    ran = run(command=("mutate", "all", "--below", "Minus"))
    assert {id_.partition(".")[0] for id_ in ran.verdicts} == {"Minus"}
    assert run(command=("mutate", "all", "--below", "Times")).status == 2


def test_a_family_without_a_form_is_stale():
    ran = run(forms="MUL(?P<down>U)")
    assert ran.verdicts == {"demo.count": "stale"} and ran.status != 0


@pytest.mark.parametrize(
    ("forms", "message"),
    [("(", "no regular expression"), ("(?P<up>ADD)", "for the group `up`")],
)
def test_a_bad_pattern_is_refused_at_its_line(forms, message):
    ran = run(forms=forms)
    assert ran.status == 2 and "proofs.asl:1" in ran.err and message in ran.err


@pytest.mark.parametrize(
    "line",
    [
        record("ADD", 0x13, 0x04),
        record("ADD", 0x13, 0x01, field("imm", (7, 2))),
        record("ADD", 0x13, 0x01, constraints=NOT_ZERO),
        record("ADD", 0x13, 0x01).replace("0x13", "13"),
    ],
)
def test_a_bad_record_stops_a_family_and_no_other_proof(line):
    machine(records=[line])
    ran = run()
    assert ran.status == 2 and "form0.asl:1" in ran.err
    Path("proofs.asl").write_text(
        f"{header('demo.plain')}func Plain() begin Step('00000001'); end;"
    )
    assert cli("prove", "all", "--spec", "spec", "--proofs", "proofs.asl").status == 0


@pytest.mark.parametrize(("label", "verdict"), [("Green", "proved"), ("Red", "refuted")])
def test_an_unknown_label_is_spelt_as_execution_spells_it(label, verdict):
    text = f"""type Colour of enumeration {{Red, Green, Blue}};
{header("demo.label")}func Label(colour: Colour)
begin
    assert ("" ++ colour == "{label}") == (colour == Green);
    assert colour ++ "!" != "Blue" && ("x" ++ colour == "xBlue") == (colour == Blue);
end;"""
    ran = cli("prove", "all", "--proofs", write("label.asl", text))
    assert ran.verdicts == {"demo.label": verdict}
