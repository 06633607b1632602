import json
import shutil
from pathlib import Path

import pytest
from machines import checkout, edit

from support import cli, header, write

SPEC = """func Share(x: integer {0..3}, y: integer {0..3}) => integer
begin
    let first = 6 DIVRM x;
    return first + y;
end;
"""
TOTAL = "func {}(x: integer {{0..3}}, y: integer {{0..3}}) begin - = Share(x, y); end;\n"


@pytest.fixture(autouse=True)
def project():
    write("spec/unit.asl", SPEC)
    write("spec/p/p.asl", header("one") + TOTAL.format("One") + header("two") + TOTAL.format("Two"))


def prove(*arguments):
    return cli("prove", *arguments, "--spec", "spec", "--proofs", "spec/p", "--jobs", 1)


def accepted(file="known.json"):
    return [entry["proof"] for entry in json.loads(Path(file).read_text())["accepted"]]


def test_a_known_place_passes_wherever_it_moves_and_a_new_one_fails():
    assert prove("all", "--write-baseline", "known.json").status == 0
    edit("spec/unit.asl", "begin\n", "begin\n\n    ")
    ran = prove("all", "--baseline", "known.json")
    assert (ran.status, ran.verdicts["one"]) == (0, "refuted") and "in the baseline" in ran.out
    edit("spec/unit.asl", "first + y", "first DIVRM y")
    assert prove("one", "--baseline", "known.json").status == 1


def test_the_same_code_at_a_second_place_is_new():
    edit("spec/unit.asl", "6 DIVRM x;", "if y == 0 then 6 DIVRM x else 0;")
    prove("one", "--write-baseline", "known.json")
    edit("spec/unit.asl", "first + y", "first + 6 DIVRM x")
    assert prove("one", "--baseline", "known.json").status == 1


def test_an_entry_that_no_longer_fails_is_reported_and_the_others_are_kept():
    prove("all", "--write-baseline", "known.json")
    edit("spec/unit.asl", "DIVRM x", "DIVRM (x + 1)")
    ran = prove("one", "--baseline", "known.json")
    (note,) = ran.report["details"]["notes"]
    assert ran.status == 0 and note.endswith("one: division in Share") and note in ran.out
    prove("one", "--write-baseline", "known.json")
    assert accepted() == ["two"]


def test_drift_is_told_once_with_both_signatures_and_can_be_accepted():
    edit("spec/unit.asl", ", y: integer {0..3})", ")")
    edit("spec/unit.asl", " + y", "")
    ran = prove("all")
    assert ran.status == 3 and ran.out.count("takes (integer, integer)") == 1
    assert "this revision has `func Share(x: integer {0..3}) => integer`" in ran.out
    assert prove("all", "--write-baseline", "known.json").status == 0
    write("spec/unit.asl", SPEC)
    assert prove("all", "--baseline", "known.json").status == 1


@pytest.mark.parametrize("text", ['{"version": 2}', '{"version": 1, "alarms": []}', "["])
def test_another_file_is_neither_read_nor_overwritten(text):
    write("known.json", text)
    for option in ("--baseline", "--write-baseline"):
        ran = prove("all", option, "known.json")
        assert ran.status == 2 and "known.json" in ran.err
    assert Path("known.json").read_text() == text


def test_init_accepts_what_fails_today_and_overwrites_nothing(monkeypatch):
    monkeypatch.chdir("spec")
    write(".github/workflows/ptoverify.yml", "mine")
    assert cli("init").status == 2
    assert cli("init", "--proofs", "p").status == 0
    assert accepted("ptoverify-baseline.json") == ["one", "two"]
    assert cli("prove", "all", "--baseline", "ptoverify-baseline.json").status == 0
    assert Path(".github/workflows/ptoverify.yml").read_text() == "mine"
    assert cli("init").report["details"]["written"] == []


def test_init_accepts_an_invariant_that_fails_today(monkeypatch):
    write("m/m.asl", "var _N: integer;\nfunc Step(word: bits(1)) begin _N = _N + UInt(word); end;")
    invariant = '// PTO-INVARIANT: {"id":"m.small","step":"Step"}\n'
    write("m/p/i.asl", invariant + "func Small() => boolean begin return _N < 2; end;\n")
    monkeypatch.chdir("m")
    assert cli("init", "--proofs", "p").status == 0
    assert accepted("ptoverify-baseline.json") == ["m.small"]
    assert cli("prove", "all", "--baseline", "ptoverify-baseline.json").status == 0


def test_the_copy_of_the_suites_replaces_the_bundled_ones(monkeypatch):
    checkout("small")
    monkeypatch.chdir("small")
    Path("proofs/suites.toml").unlink()
    assert "in the way" in cli("init").err and not Path("ptoverify.toml").exists()
    shutil.rmtree("proofs")
    write("ptoverify-baseline.json", "")
    assert cli("init").status == 0
    before = set(cli("list", "cube").results)
    edit("proofs/cube/shape.asl", '"cube.shape.total"', '"cube.shape.mine"')
    assert set(cli("list", "cube").results) ^ before == {"cube.shape.total", "cube.shape.mine"}


def test_a_refuted_invariant_can_be_accepted_and_outlasts_a_run_without_it():
    write("m.asl", "var _N: integer;\nfunc Step(word: bits(1)) begin _N = _N + UInt(word); end;")
    invariant = '// PTO-INVARIANT: {"id":"m.small","step":"Step"}\n'
    invariant += "func Small() => boolean begin return _N < 2; end;\n"
    write("i.asl", f"{invariant}{header('m.true')}func True() begin Step('0'); end;")
    common = ("--spec", "m.asl", "--proofs", "i.asl")
    assert cli("prove", "all", *common).status == 1
    for selector in ("all", "m.true"):
        assert cli("prove", selector, *common, "--write-baseline", "known.json").status == 0
    assert cli("prove", "all", *common, "--baseline", "known.json").status == 0
