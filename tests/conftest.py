import os
import subprocess
from pathlib import Path

import pytest
import reference

from ptoverify.engine import proving

from support import from_environment


@pytest.fixture(autouse=True)
def _isolated(tmp_path, monkeypatch):
    """Each test has its own working directory and cache, and sees the traceback of a crash."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PTOVERIFY_CACHE", str(tmp_path / ".cache"))
    monkeypatch.setenv("PTOVERIFY_DEBUG", "1")


@pytest.fixture
def shallow(monkeypatch):
    """Loops are unrolled only a little, so that a proof that needs more gives up soon."""
    monkeypatch.setattr(proving, "_DEPTHS", (1, 2, 4))


@pytest.fixture
def pto_spec():
    return from_environment("PTO_SPEC", "a checkout of PTO-ISA/pto-spec at e599a3d3")


@pytest.fixture
def aslref():
    """The binary itself, for programs with upstream's text, whose answers are not kept."""
    return from_environment("ASLREF", "an ASLRef binary")


@pytest.fixture
def ask_aslref(request):
    """Gives ASLRef's answer for a program's text and any options. See `reference.py`."""
    module = request.path.relative_to(Path(__file__).parent).with_suffix(".jsonl")
    file = reference.FOLDER / "-".join(module.parts)
    recording = os.environ.get("ASLREF_RECORD") == "1"
    return reference.Answers(file, request.node.name, os.environ.get("ASLREF"), recording).ask


@pytest.fixture
def aslref_tests():
    return from_environment("ASLREF_TESTS", "herdtools7's asllib/tests at 0b6e0906")


@pytest.fixture
def revision(pto_spec):
    """Lays out one commit's units, with the cast in TileCubeStorageElements widened or not.

    With `generator`, it also lays out what --generate runs.
    """

    def lay_out(commit, mended=False, generator=False):
        folder = Path(f"{commit}-{mended}")
        command = ["git", "-C", pto_spec, "archive", commit, "asl", "specification.toml"]
        command += ["scripts", "spec/catalog"] if generator else []
        archive = subprocess.run(command, capture_output=True, check=True).stdout
        folder.mkdir()
        subprocess.run(["tar", "-xC", folder], input=archive, check=True)
        if mended:
            unit = folder / "asl/tile/model/shape/cube-cell.asl"
            text = unit.read_text()
            start = text.index("func TileCubeStorageElements")
            end = text.index("\nend;", start)
            unit.write_text(text[:start] + text[start:end].replace("16384", "32768") + text[end:])
        return folder

    return lay_out
