"""Gives a batch of cases to ptoverify, and judges each verdict."""

import shlex
from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from oracle import product, verdicts
from oracle.enumeration import TooManyRunsError
from ptoverify.asl.errors import InputError

SECONDS = 1.0
# `refused` stands for a whole program, and `unchecked` for a verdict with too many runs to judge.
UNDECIDED = ("unknown", "refused", "unchecked", "error")


class Wrong(NamedTuple):
    what: str
    arguments: list
    files: dict

    @property
    def heading(self):
        return f"{self.what}\nptoverify {shlex.join(self.arguments)}\n"

    def __str__(self):
        return self.heading + "".join(f"\n--- {name}\n{text}" for name, text in self.files.items())


@dataclass
class Tally:
    programs: int = 0
    verdicts: Counter = field(default_factory=Counter)
    fired: Counter = field(default_factory=Counter)
    wrong: list = field(default_factory=list)
    refusals: list = field(default_factory=list)

    def add(self, other):
        self.programs += other.programs
        self.verdicts += other.verdicts
        self.fired.update(other.fired)
        self.wrong += other.wrong
        self.refusals += other.refusals

    @property
    def decided(self):
        undecided = sum(self.verdicts[verdict] for verdict in UNDECIDED)
        return 1 - undecided / max(self.verdicts.total(), 1)


def trial(cases, seconds=SECONDS):
    job, tally = cases[0].job, Tally()
    files = {name: text for case in cases for name, text in case.files.items()}
    answer = product.ptoverify(product.command(job, files, seconds), files)
    if answer.report is None and len(cases) > 1:
        for half in (cases[::2], cases[1::2]):
            tally.add(trial(half, seconds))
        return tally
    tally.programs = len(cases)
    for case in cases:
        arguments = product.command(job, case.files, seconds)
        for verdict, why in _judged(case, answer):
            tally.verdicts[verdict] += 1
            if why:
                found = tally.refusals if verdict == "refused" else tally.wrong
                found.append(Wrong(why, arguments, case.files))
    return tally


def _judged(case, answer):
    if answer.report is None:
        verdict = "error" if answer.status == 4 else "refused"
        yield verdict, f"exit {answer.status}: {answer.complaint}"
        return
    expected = set(case.new.proofs) if case.job == "prove" else set()
    for part in ("results", "functions", "alarms"):
        for result in answer.report[part]:
            if result["location"]["file"].endswith(f"{case.tag}.asl"):
                expected.discard(result["id"])
                try:
                    verdict, why = result["verdict"], _contradiction(case, part, result)
                except TooManyRunsError:
                    verdict, why = "unchecked", None
                except InputError as error:
                    verdict, why = result["verdict"], f"the program cannot be executed: {error}"
                yield verdict, why and f"{result['id']} is `{verdict}`, but {why}"
    for id_ in sorted(expected):
        yield "error", f"{id_} has no result"


def _contradiction(case, part, result):
    if result["verdict"] == "error":
        return f"none may be: {result['reason']}"
    if result["verdict"] == "unknown":
        return None
    if part == "functions":
        return verdicts.of_comparison(case.old, case.new, result)
    if result["id"] in case.new.proofs:
        was_proved = result["before"] == "proved"
        if was_proved and (why := verdicts.of_proof(case.old, result, "proved")):
            return f"it was `proved` in the old revision, where {why}"
        return verdicts.of_proof(case.new, result)
    if case.job == "mutate":
        return verdicts.of_mutant(
            case.new, case.enumerate(verdicts.mutated(case.spec, result)), result
        )
    return verdicts.of_check(case.new, result)
