"""The ground truth: every run of a function, from the concrete executor alone."""

import math
import re
from itertools import product
from typing import NamedTuple

from ptoverify.asl import ir, types
from ptoverify.asl.declarations import Global, reach
from ptoverify.asl.errors import LimitError
from ptoverify.asl.outline import outline
from ptoverify.asl.program import Program, library
from ptoverify.asl.source import Source
from ptoverify.execute import notation
from ptoverify.execute.machine import Failure, Machine, evaluate_constant
from ptoverify.execute.values import Array, base_value

MOST_RUNS = 800
_HEADER = re.compile(r'// PTO-(PROOF|CONTRACT|INVARIANT): \{"id": "(.*?)".*\n\w* ?func (\w+)')
_PARTIAL = re.compile(r'"partial": true.*\n\w* ?func (\w+)')
_CLAIM = re.compile(r"\s*(assert |AssertUnchanged\(|Cover\()")


class TooManyRunsError(Exception):
    """The runs of a function are too many, or too long, to execute."""


class Run(NamedTuple):
    """`kind` is the kind of failure, `assume` if the run is discarded, or None if it returns."""

    arguments: tuple
    before: dict
    after: dict
    result: object
    kind: str | None
    stack: list
    reached: set

    @property
    def fails(self):
        return self.kind not in (None, "assume")

    @property
    def place(self):
        return self.kind, self.stack[-1].span

    def __str__(self):
        state = {v.name: notation.brief(value, v.type) for v, value in self.before.items()}
        ending = f"{self.kind} at {self.stack[-1].span}" if self.kind else f"gives {self.result}"
        return f"arguments {plain(self.arguments)}, state {state}: {ending}"


def values(type_):
    """Every value of a type."""
    match type_:
        case ir.BOOLEAN:
            return [False, True]
        case ir.Integer():
            return [n for low, high in types.fixed_ranges(type_) for n in range(low, high + 1)]
        case ir.Bits():
            return list(range(1 << type_.width))
        case ir.Enumeration():
            return list(range(len(type_.labels)))
        case ir.Array():
            return [_array(items) for items in product(values(type_.element), repeat=type_.length)]
    return list(product(*map(values, type_.items)))


def _array(items):
    array = Array.filled(len(items), items[0])
    for index, item in enumerate(items):
        array = array.updated(index, item)
    return array


def plain(value):
    """The value in a form that can be hashed."""
    if isinstance(value, Array | tuple):
        return tuple(plain(value[index]) for index in range(len(value)))
    return value


def state_of(functions):
    """The global variables that some functions name, directly or not."""
    return [d for d in reach(functions) if isinstance(d, Global) and d.mutable]


class Enumeration:
    """The runs of a specification and its proofs, each given as texts by file name."""

    def __init__(self, spec, proofs=()):
        def outlines(files):
            return [outline(Source(name, text)) for name, text in dict(files).items()]

        self.spec = Program(outlines(spec), library(evaluate_constant), evaluate_constant)
        self.program = Program(outlines(proofs), self.spec, evaluate_constant, proofs=True)
        self.spec.check()
        self.program.check()
        self.variables = [variable for variable in self.program.globals() if variable.mutable]
        self.proofs, self.invariants = {}, []
        for tag, id_, name in _HEADER.findall("".join(dict(proofs).values())):
            if tag == "INVARIANT":
                self.invariants.append(self.program.function(name))
            else:
                self.proofs[id_] = self.program.function(name)
        self._partial = set(_PARTIAL.findall("".join(dict(proofs).values())))
        self.printed = []
        self._machine = Machine(metered=True)
        self._machine.output = self.printed.append
        self._base = {variable: base_value(variable.type) for variable in self.variables}
        self._runs = {}

    def function_at(self, location):
        """The function of the specification in which a report's location lies."""
        earlier = [f for f in self.spec.all_functions() if f.span.line <= location["line"]]
        return max(earlier, key=lambda function: function.span.line)

    def runs(self, function, variables=None):
        """One for each input, each state of the variables, and each series of choices."""
        variables = tuple(state_of([function]) if variables is None else variables)
        if (function, variables) not in self._runs:
            inputs = [values(formal.type) for formal in function.signature.inputs]
            states = [values(variable.type) for variable in variables]
            if math.prod(map(len, inputs + states)) > MOST_RUNS:
                raise TooManyRunsError
            found = []
            for state, arguments in product(product(*states), product(*inputs)):
                before = dict(zip(variables, state, strict=True))
                for run in self._under_every_choice(function, arguments, before):
                    found.append(run)
                    if len(found) > MOST_RUNS:
                        raise TooManyRunsError
            self._runs[function, variables] = found
        return self._runs[function, variables]

    def runs_under_invariants(self, function):
        runs = self.runs(function, state_of([function, *self.invariants]))
        return [
            run
            for run in runs
            if all(self._execute(holds, (), run.before, None).result for holds in self.invariants)
        ]

    def is_vacuous(self, proof):
        """Whether no run reaches one of the proof's assertions, or its end if it has none."""
        runs, lines = self.runs(proof), enumerate(proof.text.split("\n"), proof.span.line)
        claims = {(proof.span.source, number) for number, line in lines if _CLAIM.match(line)}
        reached = {(span.source, span.line) for span in set().union(*(r.reached for r in runs))}
        if not any("assert" in line.lower() for line in proof.text.split("\n")):
            return bool(claims - reached) or all(run.kind for run in runs)
        return bool(claims - reached)

    def replay(self, function, witness):
        """The run that a report's witness describes. Raises ValueError if it does not fit."""
        choices = iter(witness["arbitrary"])
        return self._execute(
            function,
            self.arguments(function, witness),
            {v: notation.unflatten(v.name, witness["state"], v.type) for v in self.variables},
            lambda type_: notation.unflatten("value", next(choices, {}), type_),
        )

    def arguments(self, function, witness):
        formals = function.signature.inputs
        return tuple(notation.unflatten(f.name, witness["inputs"], f.type) for f in formals)

    def _under_every_choice(self, function, arguments, before):
        """Depth first: a run takes the choices of a prefix, and after those the first value."""
        prefixes, made = [[]], []

        def choose(type_):
            options = values(type_)
            if len(made) < len(prefix):
                made.append(prefix[len(made)])
            else:
                prefixes.extend([*made, other] for other in range(1, len(options)))
                made.append(0)
            return options[made[-1]]

        while prefixes:
            prefix = prefixes.pop()
            made.clear()
            yield self._execute(function, arguments, before, choose)

    def _execute(self, function, arguments, before, choose):
        machine, result, kind, stack = self._machine, None, None, []
        machine.reached.clear()
        machine.choose = choose
        for variable, value in (self._base | before).items():
            machine.put(variable, value)
        try:
            result = machine.call(function, arguments)
        except Failure as failure:
            kind, stack = failure.kind, failure.stack
            if kind == "assume" and any(f.function in self.proofs.values() for f in stack[1:]):
                kind = "lemma"
            in_spec = any(stack[-1].span.source is file.source for file in self.spec.outlines)
            if function.name in self._partial and in_spec:
                kind = "assume"
        except LimitError:
            raise TooManyRunsError from None
        after = {variable: machine.get(variable) for variable in before}
        return Run(arguments, before, after, result, kind, stack, set(machine.reached))
