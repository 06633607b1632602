"""The separate demands of a clause."""

from __future__ import annotations

import re

from ptoverify.spec.clauses import Clause


def musts_of(clause: Clause) -> list[str]:
    """The words of each MUST, up to the next one or a full stop or semicolon.

    A clause without any is one demand.
    """
    text, found = " ".join(clause.text.split()), []
    for sentence in re.split(r"(?<=[.;]) ", text):
        subject, *demands = re.split(r"\b(?=MUST\b)", sentence)
        if demands:
            found += [subject + demands[0], *demands[1:]]
    return [words.strip() for words in found] or [text]
