"""ASLRef's answers for programs of our own, kept in `answers/` so that tests need no ASLRef.

A test calls the fixture `ask_aslref` with a program's text. With ASLREF set to the binary, each
kept answer is also checked against it. With ASLREF_RECORD=1 as well, the answers of the tests that
run are recorded again. To drop those of tests that are gone, delete their file first.
"""

import fcntl
import hashlib
import json
import re
import subprocess
import tempfile
from pathlib import Path
from typing import NamedTuple

import pytest

FOLDER = Path(__file__).parent / "answers"
_REMEDY = "run this test with ASLREF set to the binary and ASLREF_RECORD=1"
_WITH_THE_WHOLE_STACK = ["bash", "-c", 'ulimit -s "$(ulimit -Hs)"; exec "$@"', "-"]


class Answer(NamedTuple):
    """`error` is ASLRef's message, without its warnings and the source that it quotes."""

    status: int
    out: str
    error: str


def run_aslref(binary, text, *options):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "main.asl").write_text(text, encoding="utf-8")
        command = [*_WITH_THE_WHOLE_STACK, binary, *options, "main.asl"]
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    message = re.search(r"^ASL \w+ [Ee]rror.*", done.stderr, re.MULTILINE | re.DOTALL)
    error = message[0] if message else done.stderr
    return Answer(done.returncode, done.stdout, " ".join(error.split()) if done.returncode else "")


class Answers:
    """One test's answers. Its module's file has a line for each test: its name and its answers."""

    def __init__(self, file, test, binary=None, recording=False):
        if recording and not binary:
            pytest.fail("ASLREF_RECORD needs ASLREF", pytrace=False)
        self.file, self.test, self.binary, self.recording = file, test, binary, recording
        self.kept = {} if recording or not file.exists() else _parse(file.read_text()).get(test, {})

    def ask(self, text, *options):
        key = hashlib.sha256("\0".join([text, *options]).encode()).hexdigest()[:16]
        if self.recording:
            self.kept[key] = run_aslref(self.binary, text, *options)
            self._save()
            return self.kept[key]
        if key not in self.kept:
            pytest.fail(f"{self.file.name} has no answer for this program: {_REMEDY}\n\n{text}")
        answer = Answer(*self.kept[key])
        if self.binary and (now := run_aslref(self.binary, text, *options)) != answer:
            pytest.fail(f"ASLRef gives {now}, but {self.file.name} has {answer}: {_REMEDY}")
        return answer

    def _save(self):
        with self.file.open("a+") as file:
            # Several of pytest's workers may record at once.
            fcntl.flock(file, fcntl.LOCK_EX)
            file.seek(0)
            tests = _parse(file.read()) | {self.test: self.kept}
            file.truncate(0)
            for entry in sorted(tests.items()):
                file.write(json.dumps(entry, separators=(",", ":")) + "\n")


def _parse(text):
    return dict(map(json.loads, text.splitlines()))
