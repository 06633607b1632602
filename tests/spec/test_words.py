"""The search for a word that two records read differently, against trying every word."""

import random

from machines import encoded, field, page

from ptoverify.asl.source import Source
from ptoverify.spec.forms import read_forms
from ptoverify.spec.instructions import read_instructions
from ptoverify.spec.words import differing_words, reading


def some_forms(chance):
    def record():
        signedness = chance.choice(["signed", "unsigned", "unsigned"])
        operand = field("A", 2, chance.choice([0, 0, 1]), signedness=signedness)
        rules = [
            {"field": "A", "operator": "one-of", "values": chance.sample(range(5), 3)},
            {"field": "A", "operator": "not-equal", "value": chance.randrange(5)},
        ]
        mask = chance.choice([0xF0, 0xF8, 0xFA])
        match = chance.choice([0x10, 0x18]) & mask
        return encoded(mask, match, operand, constraints=chance.sample(rules, chance.randrange(3)))

    text = page("X", *(record() for _ in range(chance.randint(1, 2))))
    return read_forms(read_instructions([Source("x.asl", text)]))


def test_a_word_is_found_exactly_if_there_is_one():
    chance, outcomes = random.Random(1), set()
    for _ in range(300):
        old, new = some_forms(chance), some_forms(chance)

        def differs(word, old=old, new=new):
            was, now = ([reading(f, word) for f in side if f.assigns(word)] for side in (old, new))
            return bool(was) != bool(now) or any(a != b for a in was for b in now)

        found = [word for word, _ in differing_words(old, new)]
        assert all(map(differs, found)) and bool(found) == any(map(differs, range(0x10, 0x20)))
        outcomes.add(len(found))
    assert outcomes == {0, 1, 2, 3}
