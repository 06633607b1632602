"""The keeping of ASLRef's answers, tried on a stand-in that prints the program back."""

from pathlib import Path

import pytest
from reference import Answers

from support import write

FILE = Path("answers.jsonl")


def binary(script):
    path = write("aslref", f"#!/bin/sh\n{script}\n")
    path.chmod(0o755)
    return path.absolute()


def record(test, text):
    Answers(FILE, test, binary("cat main.asl; exit 3"), recording=True).ask(text)


def test_recording_replaces_one_tests_answers_and_keeps_the_others():
    record("first", "old")
    record("second", "other")
    record("first", "new")
    assert Answers(FILE, "first").ask("new") == (3, "new", "")
    assert Answers(FILE, "second").ask("other") == (3, "other", "")
    assert "old" not in FILE.read_text()


@pytest.mark.parametrize("question", [["edited"], ["text", "--no-exec"]])
def test_another_program_or_option_fails_and_says_how_to_record(question):
    record("test", "text")
    with pytest.raises(pytest.fail.Exception, match="ASLREF_RECORD=1"):
        Answers(FILE, "test").ask(*question)


def test_a_binary_that_answers_otherwise_fails():
    record("test", "text")
    with pytest.raises(pytest.fail.Exception, match="ASLRef gives"):
        Answers(FILE, "test", binary("cat main.asl")).ask("text")
