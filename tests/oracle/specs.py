"""A generated specification: a little state, and a few functions that call one another."""

import math

from oracle.expressions import Expressions
from oracle.scope import BIT, BOOLEAN, LEVEL, VECTOR, Function, Place, Scope, integers, subprogram
from oracle.statements import Statements

# How often a program has each feature.
FEATURES = {
    "for": 0.45, "while": 0.25, "limits": 0.4, "exits": 0.35, "recursion": 0.25, "state": 0.5,
    "sums": 0.12, "branches": 0.1, "exceptions": 0.15, "arbitrary": 0.12, "overloads": 0.12,
    "widths": 0.08, "sizes": 0.2, "products": 0.3, "bits": 0.25, "far": 0.12,
    "counters": 0.08, "edges": 0.05,
}  # fmt: skip
_MOST_STARTS = 130


class Spec:
    """Every global name ends in `tag`, so that many programs can be given to one command.

    `far` is a count of iterations above which the command under test summarises a loop.
    """

    def __init__(self, rng, tag, far, wanted=(), unwanted=(), sizes=(1, 2, 2, 3)):
        self.rng, self.tag = rng, tag
        drawn = {name for name, share in FEATURES.items() if rng.random() < share}
        self.features = drawn - set(unwanted) | set(wanted)
        if "counters" in drawn and "far" not in unwanted and rng.random() < 0.7:
            self.features.add("far")
        self.risk = rng.choice([0, 0.05, 0.15, 0.3])
        self.declarations, self.places, self.helpers = [], [], []
        self.parameters = self._parameters(far)
        self._state()
        if "exceptions" in self.features:
            for name in ("Oops", "Halt"):
                self.declarations.append(f"type {name}{tag} of exception {{code: integer}};\n")
        if "overloads" in self.features:
            self._overloads()
        if "widths" in self.features:
            self._width_parameter()
        self.functions = self._functions(rng.choice(sizes))

    @property
    def text(self):
        return "\n".join([*self.declarations, *(function.text for function in self.functions)])

    def _parameters(self, far):
        first = self.rng.choice([integers(0, 3), integers(0, 3), integers(1, 4), integers(-1, 2)])
        first = LEVEL if "edges" in self.features else first
        parameters = {"n": integers(0, 2, far) if "far" in self.features else first}
        others = [("m", integers(0, 2)), ("m", integers(-1, 1)), ("flag", BOOLEAN)]
        others += [("x", VECTOR)] * 3 * ("bits" in self.features)
        return parameters | dict(self.rng.sample(others, self.rng.randrange(2)))

    def _state(self):
        tag = self.tag
        table = (
            f"var Table{tag}: array [[3]] of {BIT.text};",
            [Place(f"Table{tag}[[{{}}]]", BIT, 3)],
        )
        others = [
            (f"var Level{tag}: {LEVEL.text};", [Place(f"Level{tag}", LEVEL)]),
            (f"var Mode{tag}: {LEVEL.text} = 0;", [Place(f"Mode{tag}", LEVEL)]),
            (f"var Ready{tag}: boolean;", [Place(f"Ready{tag}", BOOLEAN)]),
            (
                f"type Pair{tag} of record {{low: {BIT.text}, on: boolean}};\n"
                f"var Both{tag}: Pair{tag};",
                [Place(f"Both{tag}.low", BIT), Place(f"Both{tag}.on", BOOLEAN)],
            ),
            (
                f"type Slot{tag} of record {{held: {BIT.text}}};\n"
                f"var Slots{tag}: array [[2]] of Slot{tag};",
                [Place(f"Slots{tag}[[{{}}]].held", BIT, 2)],
            ),
        ]
        if "edges" in self.features:
            others += others[:1] * 4
        if "bits" in self.features:
            others.append((f"var Word{tag}: bits(3);", [Place(f"Word{tag}", VECTOR)]))
        chosen = [table] * ("sums" in self.features)
        if "state" in self.features:
            chosen += self.rng.sample(others + [table] * (not chosen), self.rng.choice([1, 1, 2]))
        starts = math.prod(domain.size for domain in self.parameters.values())
        for text, places in chosen:
            states = math.prod(place.domain.size ** max(place.length, 1) for place in places)
            if starts * states <= _MOST_STARTS and places[0] not in self.places:
                starts *= states
                self.declarations.append(text + "\n")
                self.places += places

    def _overloads(self):
        tag, grammar = self.tag, Expressions(self.rng, self.features, self.risk, [])
        records = [f"Low{tag}", f"High{tag}"]
        self.declarations += [f"type {name} of record {{v: {BIT.text}}};\n" for name in records]
        for name in self.rng.sample(records, 2):
            result = grammar.integer(Scope(integers=["row[[0]].v", "row[[1]].v"]))
            signature = f"func Rank{tag}(row: array [[2]] of {name}) => integer"
            self.declarations.append(subprogram(signature, [f"return {result};"]))
        result = grammar.integer(Scope(booleans=["flag"]))
        signature = f"func Rank{tag}(flag: boolean) => integer"
        self.declarations.append(subprogram(signature, [f"return {result};"]))

        def call(grammar, scope):
            name = grammar.variable(scope)
            if grammar.chance(0.2):
                return [f"{name} = {name} + Rank{tag}({grammar.boolean(scope)});"]
            row, value = scope.fresh("row"), grammar.value(BIT, scope)
            scope.others.append(row)
            return [
                f"var {row}: array [[2]] of {self.rng.choice(records)};",
                f"{row}[[{self.rng.randrange(2)}]].v = {value};",
                f"{name} = {name} + Rank{tag}({row});",
            ]

        self.helpers.append(call)

    def _width_parameter(self):
        name = f"Weigh{self.tag}"
        result = self.rng.choice(
            ["UInt(x) + N", "SInt(x :: x)", "UInt(x[N - 1])", "UInt(x[1])", "UInt(NOT x) * N"]
        )
        signature = f"func {name}{{N}}(x: bits(N)) => integer"
        self.declarations.append(subprogram(signature, [f"return {result};"]))

        def call(grammar, scope):
            total, width, value = grammar.variable(scope), scope.fresh("k"), grammar.atom(scope)
            scope.others.append(width)
            return [
                f"let {width} = {grammar.size(scope)};",
                f"{total} = {total} + {name}{{{width}}}(({value} + 1)[0 +: {width}]);",
            ]

        self.helpers.append(call)

    def _functions(self, count):
        rng, functions = self.rng, []
        for letter in "FGH"[:count]:
            own = self.parameters if rng.random() < 0.8 else {"n": integers(0, 2)}
            limited = "recursion" in self.features and rng.random() < 0.7
            functions.append(Function(letter + self.tag, own, rng.randint(1, 4) * limited or None))
        for position, function in enumerate(functions):
            # A call that is not to an earlier function meets a limit, so each cycle has one.
            later = [f for f in functions[position:] if f.limit and rng.random() < 0.6]
            places = [] if position == 0 and count > 1 and rng.random() < 0.4 else self.places
            grammar = Statements(self, function, places, functions[:position], later)
            function.body = grammar.body(rng.choice([1, 2, 3] if count == 1 else [0, 1, 1, 2]))
        return functions
