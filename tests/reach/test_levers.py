"""The changes to the fields that move margins."""

from collections import Counter
from random import Random

import pytest
from reach.toys import form

from ptoverify.engine.reach.drafts import Drafter, Line
from ptoverify.engine.reach.levers import Levers
from ptoverify.engine.reach.system import Word
from ptoverify.jobs.reach.machines import machine_of
from ptoverify.jobs.workspace import Settings, Workspace

from support import write

FORMS = (
    form("MAKE", 1, "size", 4, 16),
    form("USE", 2, "size", 4, 16),
    form("COLUMNS", 3, "count", 12, 16),
    form("TAG", 4, "tag", 4, 16),
)


@pytest.fixture
def levers():
    spec = write("spec.asl", "".join(FORMS) + "func Step(word: bits(16)) begin pass; end;")
    system = machine_of(Workspace(Settings(spec=spec, step="Step")))
    return Levers(Drafter(system, Random(0), list, list))


def program(levers, *values):
    words = [Word(value, 16) for value in values]
    return [Line(word, levers.drafter.system.form_of(word)) for word in words]


def drafts(levers, lines):
    return Counter(tuple(line.word.value for line in levers.changed(lines)) for _ in range(2000))


def test_sizes_that_differ_grow_together(levers):
    made = drafts(levers, program(levers, 0x1009, 0x2006))
    assert made.most_common(1)[0][0] == (0x100A, 0x2007)


def test_a_number_is_also_set_where_it_had_its_default(levers):
    made = drafts(levers, program(levers, 0x4000, 0x1009, 0x3001, 0x2009))
    assert made[0x4000, 0x3002, 0x1009, 0x3002, 0x2009] > 10


def test_the_field_that_moves_a_margin_is_changed_most(levers):
    lines = program(levers, 0x4001, 0x1001)
    for _ in range(100):
        levers.note(lines, program(levers, 0x4002, 0x1001), moved=False)
        levers.note(lines, program(levers, 0x4001, 0x1002), moved=True)
        levers.note(lines, program(levers, 0x4002, 0x1002), moved=True)
    tags = Counter(tag for tag, _ in drafts(levers, lines).elements())
    assert tags[0x4001] > 1900


def test_words_without_fields_have_no_levers(levers):
    assert levers.changed(program(levers, 0xF000)) is None
