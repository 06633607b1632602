"""The commands `test` and `run`."""

import json
import os
import re
from pathlib import Path

import pytest

from support import cli, write

GENERATOR = """import sys, pathlib
with pathlib.Path("../runs").open("a") as log: log.write("x")
print("func Decode(n: integer) => integer begin return n + 1; end;")
if "monolithic" in sys.argv:
    print("func ValidateDecode()\\nbegin\\n    assert Decode(1) == 2;\\nend;")
"""


def add_test(id_, body, *requirements):
    line = json.dumps({"id": id_, "source": "asl/unit.asl", "requirements": requirements})
    text = f"// PTO-TEST: {line}\nfunc main() => integer\nbegin\n    {body}\n    return 0;\nend;\n"
    return write(f"pto/tests/asl/{id_}.asl", text)


@pytest.fixture
def checkout():
    write("pto/specification.toml", "")
    write("pto/asl/unit.asl", "var count: integer = 3;\nfunc Bump() begin count = count + 1; end;")
    write("pto/scripts/generate-asl-decoders", GENERATOR)
    for id_ in ("first", "second"):
        add_test(id_, "Bump(); assert count == 4;", f"PTO-{id_.upper()}")
    return lambda *words: cli("test", *words, "--spec", "pto", "--jobs", 1)


def test_each_test_starts_from_a_fresh_state(checkout):
    ran = checkout("all")
    assert (ran.status, ran.verdicts) == (0, {"first": "passed", "second": "passed"})


@pytest.mark.parametrize("selector", ["second", "tests/asl/second.asl", "PTO-SECOND", "s*"])
def test_selectors(checkout, selector):
    assert list(checkout(selector).results) == ["second"]


def add_profiles(assignments):
    write("pto/tests/config/asl/far.asl", "func Bump() begin count = count + STEP; end;")
    write("pto/tests/config/asl/step.asl", "constant STEP = 10;")
    inputs = ["scripts/aslref", "tests/config/asl/far.asl", "tests/config/asl/step.asl"]
    profiles = {"default": {"inputs": []}, "far": {"launcher": "scripts/far", "inputs": inputs}}
    manifest = {"default_profile": "default", "profiles": profiles, "assignments": assignments}
    text = json.dumps({"schema_version": 1, **manifest}, indent=1)
    write("pto/tests/config/asl/execution-profiles.json", text)
    return text


def test_a_profile_patches_its_own_tests_alone(checkout):
    add_test("patched", "Bump(); assert count == 13;")
    assert checkout("all").verdicts["patched"] == "failed"
    add_profiles({"patched": "far"})
    ran = checkout("all")
    assert ran.verdicts == dict.fromkeys(["first", "patched", "second"], "passed")
    assert "far.asl" in ran.results["patched"]["notes"][0]


def test_a_given_patch_comes_after_the_profile(checkout):
    add_test("patched", "Bump(); assert count == 5;")
    add_profiles({"patched": "far"})
    patch = write("patch.asl", "constant STEP = 1; var count: integer = 4;")
    ran = checkout("patched", "first", "--patch", patch)
    assert ran.verdicts == {"patched": "passed", "first": "failed"}


def test_a_profile_that_is_missing_is_refused_by_line(checkout):
    text = add_profiles({"first": "near"})
    line = text[: text.index("near")].count("\n") + 1
    ran = checkout("all")
    assert ran.status == 2
    assert f"execution-profiles.json:{line}: there is no profile `near`" in ran.err


def test_a_failure_has_its_line_and_spares_the_others(checkout):
    add_test("broken", "assert count == 4;")
    add_test("garbled", "assert ;")
    add_test("nonzero", "if count > 0 then return 2; end;")
    ran = checkout("all")
    assert ran.status == 1
    assert [id_ for id_, result in ran.results.items() if result["ok"]] == ["first", "second"]
    assert ran.results["broken"]["counterexamples"][0]["failure"]["line"] == 4


def test_the_generator_runs_only_when_asked_and_only_once(checkout):
    add_test("decoded", "assert Decode(count) == 4;")
    add_test("validated", "ValidateDecode();")
    ran = checkout("decoded", "validated")
    assert (ran.status, Path("runs").exists()) == (3, False)
    assert all("--generate" in result["reason"] for result in ran.results.values())
    before = set(Path("pto").rglob("*"))
    assert checkout("all", "--generate").status == 0
    runs = Path("runs").read_text()
    assert checkout("all").status == checkout("all", "--generate").status == 0
    assert (Path("runs").read_text(), set(Path("pto").rglob("*"))) == (runs, before)


def test_a_built_decoder_counts_only_while_it_is_fresh(checkout):
    add_test("decoded", "assert Decode(0) == 7;")
    built = write(
        "pto/build/decoders.asl", "func Decode(n: integer) => integer begin return 7; end;"
    )
    assert checkout("decoded").status == 0
    os.utime(built, (0, 0))
    assert checkout("decoded").status == 3


@pytest.mark.parametrize(
    ("body", "out", "status"),
    [
        ("println 1.5, '0101', TRUE; print \"a\"; return 3;", "3/20x5TRUE\na", 3),
        ("println 1; assert FALSE; return 0;", "1\n", 1),
        ("throw Oops {-};", "", 1),
    ],
)
def test_run_prints_and_exits_as_aslref_does(body, out, status):
    text = f"type Oops of exception {{-}};\nfunc main() => integer begin {body} end;"
    ran = cli("run", write("main.asl", text))
    assert (ran.out, ran.status) == (out, status)


def test_run_against_a_spec(checkout):
    text = "func main() => integer begin Bump(); return count; end;"
    assert cli("run", write("main.asl", text), "--spec", "pto").status == 4


def test_an_upstream_test_with_one_value_changed_fails_at_that_line(pto_spec):
    path = sorted(pto_spec.glob("tests/asl/tile/**/*cube-cell*/*.asl"))[0]
    lines = path.read_text().splitlines()
    assert cli("test", path, "--spec", pto_spec).status == 0
    at = next(n for n, line in enumerate(lines) if re.search(r"== \d+;$", line))
    lines[at] = f"{lines[at][:-1]}1;"
    (result,) = cli("test", write("t.asl", "\n".join(lines)), "--spec", pto_spec).results.values()
    start = max(n for n in range(at + 1) if "assert" in lines[n])
    assert result["counterexamples"][0]["failure"]["line"] == start + 1


@pytest.mark.parametrize(("name", "status"), [("DecodeScalarForm", 3), ("Misspelt", 1)])
def test_a_name_that_fits_a_template_of_the_generator_needs_the_decoder(checkout, name, status):
    write("pto/scripts/generate-asl-decoders", 'print(f"func Decode{prefix}Form() {a}{b}")')
    add_test("named", f"{name}();")
    assert checkout("named").status == status
