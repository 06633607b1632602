"""Executed runs of a machine, as counterexamples."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from itertools import islice

from ptoverify.asl.declarations import Function, Global
from ptoverify.asl.graph import effects
from ptoverify.engine.reach.system import Player, Program, State, System, Word
from ptoverify.engine.runs import MisfitError, Runner, account
from ptoverify.execute import notation
from ptoverify.execute.machine import Failure, Machine
from ptoverify.execute.values import differences, part
from ptoverify.results import Counterexample, Ending, Witness

_MOST_SHOWN = 200


def program_example(
    system: System, program: Program, claims: Sequence[Function] = ()
) -> Counterexample | None:
    """Executes a program on a new machine. None if it does not fail."""
    player = Player(system, Machine(traced=True), claims)
    if (failure := player.run(program)) is None:
        return None
    example = failing_program(player, failure, program.words[: player.played])
    example.arbitrary = list(program.choices)
    return example


def failing_program(player: Player, failure: Failure, words: Sequence[Word]) -> Counterexample:
    """The account of the player's last run."""
    system, machine = player.system, player.machine
    example = _example(system, failure)
    example.program = [*map(system.write, words)]
    example.assembly = [*map(system.assembly, words)]
    if failure.kind == "invariant":
        before = {v: player.before.get(v, machine.initial(v)) for v in _read(failure)}
        example.state = _flat(before) if words else {}
        example.outcomes = _after(machine, before if words else {}, _read(failure))
    return example


def step_example(
    system: System, step: Witness, claim: Function, given: Sequence[Function] = ()
) -> Counterexample | None:
    """Executes one word in a state. None unless the claim and the `given` hold before it, and the
    claim does not afterwards."""
    machine, state = Machine(), Witness(state=step.state)
    for invariant in (*given, claim):
        if not Runner(invariant, machine=machine).run(state).result:
            return None
    before = {v: machine.get(v) for v in effects(claim).reads if v.mutable}
    runner = Runner(claim, machine=machine)
    runner.run(state)
    start = machine.state()
    if Runner(system.step, machine=machine).run(step, start).failure:
        return None
    try:
        Player(system, machine, [claim]).check_claims()
    except Failure as failure:
        example = _example(system, failure)
        example.inputs, example.arbitrary = step.inputs, step.arbitrary
        example.state = step.state
        example.outcomes = _after(machine, before, before)
        word = word_in(system, step)
        example.assembly = [system.assembly(word)] if system.forms else []
        return example
    return None


def word_in(system: System, step: Witness) -> Word:
    formals = system.step.signature.inputs
    numbers = [notation.unflatten(formal.name, step.inputs, formal.type) for formal in formals]
    return Word(numbers[0], numbers[1] if len(numbers) > 1 else system.width)


def program_in(system: System, example: Counterexample) -> Program:
    """Raises MisfitError."""
    try:
        return Program([*map(system.read, example.program or ())], example.arbitrary)
    except ValueError as error:
        raise MisfitError(str(error)) from None


def changes(before: State, after: State) -> Iterator[tuple[str, str, str]]:
    """Each scalar that differs, with its old and new value. Both states have the same variables."""
    for variable in sorted(after, key=lambda variable: variable.name):
        old, new = before[variable], after[variable]
        for path in differences(old, new):
            name, type_ = notation.spell(variable.name, variable.type, path)
            yield (
                name,
                notation.brief(part(old, path), type_),
                notation.brief(part(new, path), type_),
            )


def _example(system: System, failure: Failure) -> Counterexample:
    where, stack = account(failure)
    if failure.kind == "invariant":
        where.length = 0
    return Counterexample(
        failure=where,
        stack=stack,
        values=failure.values,
        reset=system.reset.name if system.reset else None,
        step=system.step.name,
    )


def _read(failure: Failure) -> list[Global]:
    claim = failure.stack[-1].function
    return [variable for variable in (effects(claim).reads if claim else ()) if variable.mutable]


def _flat(state: State) -> dict[str, str]:
    variables = sorted(state, key=lambda variable: variable.name)
    parts = (notation.flatten(v.name, state[v], v.type, _MOST_SHOWN) for v in variables)
    return {path: text for own in parts for path, text in own.items()}


def _after(machine: Machine, before: State, read: Collection[Global]) -> dict[str, Ending]:
    """What the invariant reads: all that is not a base value, and all that has changed."""
    now = {variable: machine.get(variable) for variable in read}
    changed = islice(changes(before, now), _MOST_SHOWN) if before else ()
    return {"after": Ending(state={name: new for name, _, new in changed} | _flat(now))}
