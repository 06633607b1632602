"""Thresholds so low that small programs meet every summary and tactic, and a count of each."""

import multiprocessing
from contextlib import ExitStack, contextmanager
from unittest.mock import patch

from ptoverify.encode import heads, lemmas, tables, traces
from ptoverify.encode.contracts import Contracts
from ptoverify.encode.plan import Kind
from ptoverify.engine import examining, harness
from ptoverify.jobs.check import sweep
from ptoverify.smt import arithmetic, solver, sums, tactics

LOW = [
    (harness, "UNROLL", 2),
    (harness, "LONGEST_LOOP", 2),
    (examining, "UNROLL", 2),
    (examining, "LONGEST_LOOP", 2),
    (sweep, "HEAVY", 300),
    (tables, "LONG", 0),
    (sums, "LONG", 2),
    (tactics, "LISTED", 1),
    (tactics, "LONG_CASE", 2),
    (sums, "FEW", 1),
    (tactics, "WIDE_BRANCH", 3),
    (tactics, "LARGE", 20),
]
# The second row of each pair starts from a model that the first has found.
_PREPARES = {("grouped elements", "idle elements")}
FACTS = {
    Kind.LEMMA: "lemma",
    Kind.CONTRACT: "contract",
    Kind.ABSTRACTION: "abstraction",
    Kind.SUMMARY: "summary of a callee",
}
LOOPS = [
    "summary of a loop",
    "annotation",
    "bound on a counter",
    "closed form of a counter",
    "count of marked elements",
]
LEMMAS = {
    "_observe": "last change",
    "_complete": "completed iteration",
    "_fold": "first difference",
}
SUMMARIES = [*FACTS.values(), *LOOPS, *LEMMAS.values()]
NAMES = [*SUMMARIES, *(row.name for row in tactics.TACTICS)]


class Counts:
    """In shared memory, since the work is done in forked processes."""

    def __init__(self):
        self._numbers = multiprocessing.get_context("fork").RawArray("q", len(NAMES))

    def add(self, name):
        self._numbers[NAMES.index(name)] += 1

    def read(self):
        return dict(zip(NAMES, self._numbers, strict=True))


@contextmanager
def counting(rng):
    """Counts each summary that is applied, and each goal that a tactic decides.

    Most runs get the low thresholds. The first row that applies would decide nearly every small
    goal, so most also leave out some rows: each must be right whatever stands beside it.
    """
    counts = Counts()
    with ExitStack() as stack:
        if rng.random() < 0.75:
            for module, name, value in LOW:
                stack.enter_context(patch.object(module, name, value))
            if rng.random() < 0.5:
                # A product of numbers with few values would otherwise become linear cases.
                stack.enter_context(patch.object(arithmetic, "_FEW", 1))
            stack.enter_context(patch.object(tactics, "TACTICS", _some_rows(rng)))
        for owner, name, spy in _spies(counts):
            stack.enter_context(patch.object(owner, name, spy(getattr(owner, name))))
        yield counts


def _some_rows(rng):
    """One row is featured, and few stand before it. A row that is left out keeps its place, since
    others resume there."""
    last, featured = rng.choice(["integers", "bits", "value cases"]), rng.choice(tactics.TACTICS)
    rows, share = [], 0.15
    for row in tactics.TACTICS:
        wanted = row is featured or (row.name, featured.name) in _PREPARES
        share = 0.6 if row is featured else share
        if row.name == last == "value cases" or row.name == featured.name == "listed factor":
            # These stand behind the theories, which leave them no small goal.
            rows.insert(next(n for n, r in enumerate(rows) if r.name == tactics.BY_CASES) + 1, row)
        elif wanted or row.name == last or rng.random() < share:
            rows.append(row)
        else:
            rows.append(tactics.Tactic(row.name, row.direction, lambda _: None))
    return (*rows, next(row for row in tactics.TACTICS if row.name == "integers"))


def _spies(counts):
    def facts(call):
        def spy(self, node, arguments):
            before = len(self.used)
            try:
                return call(self, node, arguments)
            finally:
                for fact in list(self.used)[before:]:
                    counts.add(FACTS[fact.kind])

        return spy

    def summaries(init):
        def spy(self, state, node, annotation, *rest):
            init(self, state, node, annotation, *rest)
            counts.add("annotation" if annotation else "summary of a loop")
            if self.growth:
                counts.add("bound on a counter")

        return spy

    def finding(name):
        def wrap(find):
            def spy(self):
                if steps := find(self):
                    counts.add(name)
                return steps

            return spy

        return wrap

    def stating(name):
        def wrap(state):
            def spy(self, *arguments):
                before = len(self.stated)
                state(self, *arguments)
                if len(self.stated) > before:
                    counts.add(name)

            return spy

        return wrap

    def rows(decide):
        def spy(self, goal, budget):
            before = self.decided.copy()
            try:
                return decide(self, goal, budget)
            finally:
                for name in self.decided - before:
                    counts.add(name)

        return spy

    return [
        (Contracts, "call", facts),
        (heads.Head, "__init__", summaries),
        (traces.Trace, "constant_steps", finding("closed form of a counter")),
        (traces.Trace, "likely_steps", finding("count of marked elements")),
        *((lemmas._Lemmas, method, stating(name)) for method, name in LEMMAS.items()),
        (solver.Solver, "decide", rows),
    ]
