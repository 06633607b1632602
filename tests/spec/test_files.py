"""Files as people save them."""

import codecs
import re
from pathlib import Path

import pytest

import ptoverify

from support import cli, header, write

SPEC = """// NDF-BEGIN: PTO-DEMO-001
// ndf: kind=contract level=L1 layer=tile status=accepted
// A digit MUST stay a digit.
// NDF-END: PTO-DEMO-001
config LIMIT: integer = 9;
func Next(x: integer {0..9}) => integer
begin
    return (x + 1) as integer {0..9};
end;
"""
PROOFS = f"""{header("a", when="PTO-DEMO-001")}func A(x: integer {{0..9}})
begin
    assert Next(x) <= LIMIT;
end;
"""
SETTINGS = 'spec = "spec.asl"\nproofs = ["proofs.asl"]\n\n[config]\nLIMIT = 5\n'


def commented(comment, encoding):
    return lambda text, mark: f"{text}{mark} {comment}\n".encode(encoding)


FORMS = {
    "crlf": lambda text, _: text.replace("\n", "\r\n").encode(),
    "bom": lambda text, _: codecs.BOM_UTF8 + text.encode(),
    "utf-16": lambda text, _: text.encode("utf-16"),
    "tabs": lambda text, _: text.replace("    ", "\t").replace(" = ", "\t=\t").encode(),
    "trailing spaces": lambda text, _: text.replace("\n", " \t \n").encode(),
    "no final newline": lambda text, _: text.rstrip().encode(),
    "chinese": commented("数字必须在范围内", "utf-8"),
    "gbk": commented("数字必须在范围内", "gbk"),
    "latin-1": commented("déjà vu \x85 über", "latin-1"),
}


@pytest.mark.parametrize("form", FORMS)
def test_each_form_gives_the_result_of_a_clean_file(form, monkeypatch):
    Path("mon répertoire").mkdir()
    monkeypatch.chdir("mon répertoire")
    for name, text in {"spec.asl": SPEC, "proofs.asl": PROOFS, "ptoverify.toml": SETTINGS}.items():
        Path(name).write_bytes(FORMS[form](text, "//" if name.endswith("asl") else "#"))
    examples = cli("prove", "all").results["a"]["counterexamples"]
    assert {(c["inputs"]["x"], c["failure"]["line"]) for c in examples} == {("9", 8), ("5", 4)}

    assert cli("check", "all", "--write-baseline", "known.json").status == 0
    known = Path("known.json")
    if form not in ("chinese", "gbk", "latin-1"):
        known.write_bytes(FORMS[form](known.read_text(), ""))
    assert cli("check", "all", "--baseline", known).status == 0


def test_the_replay_command_quotes_its_paths():
    spec, proofs = write("my spéc/spec.asl", SPEC), write("my proofs/p.asl", PROOFS)
    assert "--spec 'my spéc/spec.asl'" in cli("prove", "a", "--spec", spec, "--proofs", proofs).out


@pytest.mark.parametrize("content", [b"\x00\x01\xff" * 50, b"func F(", b"/* open", b'let s = "'])
def test_a_file_that_is_no_asl_is_refused_with_its_line(content):
    Path("bad.asl").write_bytes(content)
    ran = cli("prove", "all", "--proofs", "bad.asl")
    assert ran.status == 2
    assert "bad.asl:1" in ran.err


def test_no_pattern_repeats_a_group_possessively():
    """Python 3.11.2, which Debian 12 has, would read an unclosed comment as white space."""
    files = [*Path(ptoverify.__file__).parent.rglob("*.py")]
    assert files
    assert [file.name for file in files if re.search(r"\)[*+?]\+", file.read_text())] == []


def test_a_missing_file_and_an_empty_folder_are_named():
    Path("empty").mkdir()
    for name in ("missing", "empty"):
        for option in ("--spec", "--proofs"):
            ran = cli("prove", "all", option, name)
            assert (ran.status, name in ran.err) == (2, True)
