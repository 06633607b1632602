import json
import os
import shutil
from pathlib import Path

import pytest
from machines import checkout, commit, edit, git

from support import cli, header, write


def function(name, value):
    return f"func {name}(x: integer {{0..3}}) => integer begin return {value}; end;\n"


def diff(*arguments, spec="spec"):
    return cli("diff", *arguments, "--spec", spec, "--jobs", 1, "--budget", 5)


def functions(ran):
    return {result["id"]: result["verdict"] for result in ran.report["functions"]}


@pytest.fixture
def behind_main():
    write("spec/ours.asl", function("Ours", "x"))
    write("spec/theirs.asl", function("Theirs", "x"))
    commit("spec")
    git("branch topic", "spec")
    write("spec/theirs.asl", function("Theirs", "x + 1"))
    commit("spec")
    git("checkout -q topic", "spec")
    write("spec/ours.asl", function("Ours", "x + 1"))
    commit("spec")


def test_three_dots_compare_from_the_merge_base(behind_main):
    for name in ("main...topic", "main..."):
        ran = diff(name)
        assert (functions(ran), ran.report["details"]["warnings"]) == ({"Ours": "different"}, [])


def test_a_base_that_is_no_ancestor_is_warned_of(behind_main):
    for name in ("main", "main..topic"):
        ran = diff(name)
        assert set(functions(ran)) == {"Ours", "Theirs"} and "use main..." in ran.out


def test_a_shallow_clone_is_refused_by_name(behind_main):
    git(f"clone -q --depth=1 --no-single-branch {Path('spec').resolve().as_uri()} shallow")
    for name in ("origin/main...HEAD", "HEAD^"):
        ran = diff(name, spec="shallow")
        assert ran.status == 2 and "shallow clone" in ran.err


def test_git_dir_of_a_hook_does_not_move_the_spec(monkeypatch):
    write("spec/unit.asl", function("Same", "x"))
    write("examples/other.asl", function("Outside", "x"))
    commit()
    monkeypatch.setenv("GIT_DIR", os.path.abspath(".git"))
    ran = diff("HEAD")
    assert (ran.status, functions(ran)) == (0, {})


def test_a_bumped_submodule_is_compared_or_named():
    write("spec/top.asl", function("Same", "x"))
    for step in (1, 2):
        write("spec/vendored/unit.asl", function("Next", f"x + {step}"))
        commit("spec/vendored")
        commit("spec")
    assert functions(diff("HEAD~1", "HEAD")) == {"Next": "different"}
    shutil.rmtree("spec/vendored/.git")
    ran = diff("HEAD~1", "HEAD", "--strict")
    assert ran.status == 3 and "submodule vendored" in ran.out and "No change" not in ran.out
    write("spec/vendored/unit.asl", "")
    commit("spec/vendored")
    ran = diff("HEAD~1", "HEAD")
    assert ran.status == 2 and "vendored: the submodule lacks its commit" in ran.err


def test_a_catalogue_that_changed_alone_is_not_called_no_change():
    checkout("spec")
    write("spec/spec/catalog/forms.json", '{"match": "0x01"}')
    commit("spec")
    edit("spec/spec/catalog/forms.json", "0x01", "0x02")
    ran = diff("HEAD", "--proofs", "spec/proofs")
    assert "Not compared: spec/catalog/forms.json" in ran.out and "No change" not in ran.out


def test_the_proofs_of_a_git_revision_are_its_own():
    checkout("spec")
    commit("spec")
    Path("spec/proofs/sum/adds.asl").unlink()
    ran = diff("HEAD", "--proofs", "spec/proofs", "--select", "sum")
    assert (ran.status, ran.results["sum.adds"]["change"]) == (3, "removed")


@pytest.mark.parametrize("mention", ["Helper(x)", "{'Helper'}(x)"])
def test_a_removed_function_is_not_said_to_be_in_the_decoder(mention):
    checkout("spec")
    write("spec/scripts/generate-asl-decoders", f'print(f"return {mention};")')
    write("spec/asl/helper.asl", function("Helper", "x"))
    write("spec/proofs/p.asl", header("p") + "func P() begin assert Helper(1) == 1; end;")
    commit("spec")
    Path("spec/asl/helper.asl").unlink()
    ran = diff("HEAD", "--proofs", "spec/proofs", "--select", "p")
    assert (ran.status, ran.verdicts) == (3, {"p": "stale"})


def test_every_sarif_result_has_a_location_and_a_described_rule():
    write("evidence/SHA256SUMS", "")
    assert cli("recheck", "evidence", "--sarif", "r.sarif").status == 1
    (run,) = json.loads(Path("r.sarif").read_text())["runs"]
    (result,), (rule,) = run["results"], run["tool"]["driver"]["rules"]
    place = result["locations"][0]["physicalLocation"]
    assert place["artifactLocation"]["uri"] == "evidence/manifest.json"
    assert rule["fullDescription"]["text"] and rule["help"]["text"]
