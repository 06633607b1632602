"""Generated programs. Set PTOVERIFY_SEEDS to FIRST:END for others than the first few."""

import os
import random

import pytest
from differential.compare import UNROLL, check_with_solver, evaluated, executed, started, variables
from differential.generate import any_value, program_text

from ptoverify.engine.pinned import OpenEncoding, encode_pinned

from support import program_of

SEEDS = range(*map(int, os.environ.get("PTOVERIFY_SEEDS", "0:60").split(":")))


def _runs(seed, count):
    program, rng = program_of(program_text(seed)), random.Random(seed)
    function, machine, runs = program.function("F"), started(program), []
    for _ in range(count):
        arguments = [any_value(formal.type, rng) for formal in function.signature.inputs]
        state = {variable: any_value(variable.type, rng) for variable in variables(program)}
        runs.append((arguments, state, executed(machine, function, arguments, state)))
    return function, machine, runs


@pytest.mark.parametrize("seed", SEEDS)
def test_values_state_and_failures_agree(seed):
    function, machine, runs = _runs(seed, 6)
    encoding = OpenEncoding(function, UNROLL)
    for arguments, state, outcome in runs:
        for encoded in (encode_pinned(function, arguments, state), encoding.at(arguments, state)):
            assert evaluated(encoded, machine, function, state) == outcome, encoded.cut


@pytest.mark.parametrize("seed", SEEDS)
def test_the_solver_agrees(seed):
    function, _, runs = _runs(seed, 2)
    check_with_solver(function, runs)


def test_the_programs_both_return_and_fail_in_many_ways():
    outcomes = [outcome for seed in range(40) for *_, outcome in _runs(seed, 6)[2]]
    kinds = [outcome.failure and outcome.failure[0] for outcome in outcomes]
    assert kinds.count(None) > len(kinds) / 2
    assert len(set(kinds)) >= 8
