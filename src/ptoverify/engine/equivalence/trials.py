"""Two versions of a function, executed on the same input. This can only tell them apart."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from itertools import islice

from ptoverify.asl import ir
from ptoverify.asl.declarations import Function, Global, Layer
from ptoverify.asl.errors import LimitError
from ptoverify.asl.graph import effects
from ptoverify.engine.equivalence.contrast import Contrast
from ptoverify.engine.equivalence.counterparts import same_base
from ptoverify.engine.equivalence.endings import Execution, difference, ends_differently
from ptoverify.engine.runs import MisfitError, name_in
from ptoverify.engine.steering import can_watch
from ptoverify.execute import notation
from ptoverify.execute.machine import Machine
from ptoverify.execute.values import Value
from ptoverify.results import Counterexample, Witness
from ptoverify.smt.effort import Budget

# So many guesses are executed in the ordinary way, each for so many steps.
_GUESSES, _GUESS_STEPS = 4, 200_000


def variables_of(old: Function, new: Function) -> list[dict[str, Global]]:
    """For each revision, the variables that either touches, by name."""
    touched = {
        name_in(variable, function)
        for function in (old, new)
        for variable in (*effects(function).reads, *(v for v, _ in effects(function).writes))
        if isinstance(variable, Global)
    }
    return [
        {name: v for v in f.program.globals() if v.mutable and (name := name_in(v, f)) in touched}
        for f in (old, new)
    ]


def shared_types(old: Function, new: Function) -> list[tuple[ir.Type, ir.Type]]:
    """The old and the new type of each input, and of each variable that both revisions have."""
    before, after = variables_of(old, new)
    inputs = zip(old.signature.inputs, new.signature.inputs, strict=True)
    state = [(v.type, after[name].type) for name, v in before.items() if name in after]
    return [*((a.type, b.type) for a, b in inputs), *state]


class Trials:
    """`found` gains each run that ends differently in the two."""

    def __init__(self, old: Function, new: Function) -> None:
        self.functions, self.variables = (old, new), variables_of(old, new)
        self.machines = [_machine_for(function.program) for function in self.functions]
        self.found: list[Counterexample] = []

    @property
    def can_guess(self) -> bool:
        """Whether what a witness leaves out has one value in both revisions."""
        return all(same_base(a, b) for a, b in shared_types(*self.functions))

    @property
    def can_steer(self) -> bool:
        return self.can_guess and all(map(can_watch, self.functions))

    def steer(self, seeds: Sequence[Witness], budget: Budget) -> bool:
        guesses = Contrast(self.functions, self.variables).steered(seeds, budget)
        return any(map(self.tells_apart, islice(guesses, _GUESSES)))

    def vary(self, kinds: Sequence[Sequence[Witness]], budget: Budget, seed: int) -> bool:
        guesses = Contrast(self.functions, self.variables).varied(kinds, budget, seed)
        return any(map(self.tells_apart, islice(guesses, _GUESSES)))

    def tells_apart(self, seed: Witness, steps: int = _GUESS_STEPS) -> bool:
        """Executes a run in both revisions. What the old one has no place for is left out.

        A run that meets an ARBITRARY shows nothing, since other choices might have ended alike.
        """
        old, new = self.functions
        inputs = zip(new.signature.inputs, old.signature.inputs, strict=True)
        names = {now.name: was for now, was in inputs}
        earlier = Witness()
        for path, text in seed.inputs.items():
            if formal := names.get(root := notation.root(path)):
                earlier.inputs |= _fitting(formal.name + path.removeprefix(root), text, formal.type)
        later = Witness(inputs=seed.inputs)
        for witness, variables in zip((earlier, later), self.variables, strict=True):
            for path, text in seed.state.items():
                if variable := variables.get(notation.root(path)):
                    witness.state |= _fitting(path, text, variable.type)
        for machine in self.machines:
            machine.has_chosen = False
        try:
            if not self.differ(earlier, later, steps):
                return False
        except (LimitError, MisfitError):
            return False
        if any(machine.has_chosen for machine in self.machines):
            self.found.pop()
            return False
        return True

    def differ(self, first: Witness, second: Witness, steps: int) -> bool:
        for machine in self.machines:
            machine.most_steps = steps
        runs = [*map(Execution, self.functions, (first, second), self.variables, self.machines)]
        if not ends_differently(*runs):
            return False
        both = Witness(
            inputs=second.inputs,
            state=first.state | second.state,
            arbitrary=second.arbitrary or first.arbitrary,
        )
        self.found.append(difference(self.functions[1], both, runs[0].ending, runs[1].ending))
        return True


class _Machine(Machine):
    has_chosen = False

    def _arbitrary(self, node: ir.Arbitrary, *sizes: int) -> Value:
        self.has_chosen = True
        return super()._arbitrary(node, *sizes)


@lru_cache(maxsize=4)
def _machine_for(_: Layer) -> _Machine:
    """One for each revision, so that no function is compiled twice."""
    return _Machine(metered=True)


def _fitting(path: str, text: str, type_: ir.Type) -> dict[str, str]:
    """The entry, unless the type has no such part."""
    try:
        notation.follow(path.removeprefix(notation.root(path)), type_)
    except ValueError:
        return {}
    return {path: text}
