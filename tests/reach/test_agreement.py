"""`reach` and the induction agree with a breadth-first search of generated machines."""

from itertools import product

import pytest
from reach.toys import generated, invariant, run

from ptoverify.execute.machine import Failure, Machine
from ptoverify.jobs.workspace import Settings, Workspace

from support import write

SEEDS = [2, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(3, 23))]


class Graph:
    """Every state of a machine, by execution alone."""

    def __init__(self, spec, proofs):
        settings = Settings(spec=write("spec.asl", spec), proofs=[write("proofs.asl", proofs)])
        self.program, self.machine = Workspace(settings).catalogue.program, Machine()
        self.variables = [self.program.lookup(name) for name in ("_A", "_B", "_On", "_Mode")]
        self.failing = set()
        self.reachable = [self.after("Reset", (0, 0, False, 0))]
        for state in self.reachable:
            self.reachable += {*self.successors(state)} - {*self.reachable}
        self.failing_from_reset = set(self.failing)

    def call(self, name, state, *arguments):
        for variable, value in zip(self.variables, state, strict=True):
            self.machine.put(variable, value)
        return self.machine.call(self.program.function(name), arguments)

    def after(self, name, state, *arguments):
        self.call(name, state, *arguments)
        return tuple(map(self.machine.get, self.variables))

    def successors(self, state):
        for word in range(16):
            try:
                yield self.after("Step", state, word)
            except Failure as failure:
                self.failing.add((failure.stack[-1].span.line, failure.stack[-1].span.column))

    def is_inductive(self, name):
        states = product(range(8), range(8), (False, True), range(4))
        following = (t for s in states if self.call(name, s) for t in self.successors(s))
        return all(self.call(name, state) for state in (self.reachable[0], *following))


@pytest.mark.parametrize("seed", SEEDS)
def test_a_generated_machine(seed):
    spec, claims = generated(seed)
    proofs = "".join(invariant(f"c{n}", claim) for n, claim in enumerate(claims))
    graph = Graph(spec, proofs)
    places = {"reached": set(), "unreachable": set(), "unknown": set()}
    for result in run("reach", "all", "--timeout", 20, spec=spec).results.values():
        places[result["verdict"]].add((result["location"]["line"], result["location"]["column"]))
    assert places["reached"] == graph.failing_from_reset
    assert not places["unknown"]
    verdicts = run("prove", "all", "--timeout", 10, spec=spec, proofs=proofs).verdicts
    assert len(verdicts) == len(claims)
    for id_, verdict in verdicts.items():
        if not all(graph.call(f"Is_{id_}", state) for state in graph.reachable):
            assert verdict == "refuted"
        else:
            assert verdict in ["proved", *["unknown"] * (not graph.is_inductive(f"Is_{id_}"))]
