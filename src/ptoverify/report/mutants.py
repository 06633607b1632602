"""Mutants on a terminal: each one that the proofs missed, and the scores."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from ptoverify.jobs.mutate.scores import score, scores
from ptoverify.report.terminal import Terminal, verdict_style
from ptoverify.results import Result

_WAYS = {
    "execution": "by executing a known run",
    "solver": "by a new counterexample",
    "vacuous": "by making a proof vacuous",
    "expectation": "by ending an expected failure",
}


def show_mutants(terminal: Terminal, results: Sequence[Result]) -> None:
    for result in results:
        if result.ok:
            continue
        terminal.line()
        terminal.line(
            (f"{result.verdict} ", verdict_style(result)), f"{result.id}: {result.summary}"
        )
        if result.location:
            terminal.source(result.location)
        if result.reason:
            terminal.line(f"  {result.reason}")
        for example in result.counterexamples:
            terminal.run(example)
    terminal.line()
    for clause, found in scores(results).items():
        terminal.line((f"{clause}  ", "bold"), str(found))
    ways = Counter(result.details["how"] for result in results if result.verdict == "killed")
    how = ", ".join(f"{ways[way]} {text}" for way, text in _WAYS.items() if ways[way])
    total = score(results).fraction
    terminal.line(("Killed: ", "bold"), f"{total} of those not equivalent", f"; {how}" * bool(how))
