"""Damaged text is refused with an InputError. Set PTOVERIFY_SEEDS to FIRST:END for a long run."""

import os
import random
import re

import pytest
from oracle.damage import RICH, damaged, read

from ptoverify.asl.errors import InputError
from ptoverify.tasks.workers import time_limit

from support import ROOT, program_of

SEEDS = range(*map(int, os.environ.get("PTOVERIFY_SEEDS", "0:10").split(":")))
CUBE = "\n".join(path.read_text() for path in sorted((ROOT / "models/cube").glob("*.asl")))


def test_the_texts_are_sound_before_the_damage():
    assert [program_of(text).check() for text in (RICH, CUBE)] == [None, None]


@pytest.mark.parametrize("seed", SEEDS)
def test_no_traceback_and_no_hang(seed):
    rng, refused = random.Random(seed), 0
    for text in [RICH] * 100 + [CUBE] * 5:
        try:
            with time_limit(60):
                read(damaged(text, rng))
        except InputError as error:
            assert re.match(r"test\.asl:\d+", str(error))
            refused += 1
    assert refused > 20
