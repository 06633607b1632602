"""Upstream's own tests, through the encoder with every input pinned."""

import random

from differential.compare import evaluated, executed, started

from ptoverify.engine.pinned import encode_pinned
from ptoverify.jobs.suite import Runner
from ptoverify.jobs.workspace import Settings, Workspace
from ptoverify.spec.tests import Suite

EACH_SURFACE = 26


def test_the_encoder_agrees_with_execution_on_each_surface(pto_spec):
    subject = Workspace(Settings(spec=pto_spec, generate=True)).subject
    suite, rng = Suite(subject), random.Random(0)
    sample = [
        test
        for surface in ("arch", "block", "scalar", "tile")
        for test in rng.sample(
            [test for test in suite.select([f"tests/asl/{surface}"]) if test.asserts], EACH_SURFACE
        )
    ]
    runner, machine = Runner(subject, sample), started(subject.program)
    for test in sample:
        main = runner.program(test).function("main")
        outcome, encoded = executed(machine, main), encode_pinned(main)
        assert (outcome.failure, outcome.result) == (None, 0), test.id
        assert evaluated(encoded, machine, main) == outcome, (test.id, encoded.cut)
