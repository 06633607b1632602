"""The grammar of statements. Every loop and every recursion that it makes comes to an end."""

from oracle.expressions import Expressions
from oracle.scope import BOOLEAN, VECTOR, Loop, Scope, indented


class Statements(Expressions):
    """Writes the body of one function, which may call `callees`, and recur through `limited`.

    `helpers` are functions from a scope to the statements that call an overload or the like.
    """

    def __init__(self, spec, function, places, callees=(), limited=()):
        super().__init__(spec.rng, spec.features, spec.risk, places)
        self.tag, self.helpers = spec.tag, spec.helpers
        self.function, self.callees, self.limited = function, callees, limited

    def body(self, length):
        scope, lines = Scope(), []
        for name, domain in self.function.parameters.items():
            kinds = {BOOLEAN: [scope.booleans], VECTOR: [scope.vectors]}
            for names in kinds.get(domain, [scope.steady, scope.bounds, scope.integers]):
                names.append(name)
        for name in ["a", "b"][: self.rng.choice([1, 1, 2])]:
            lines.append(f"var {name}: integer = {self.atom(scope) if self.chance(0.3) else 0};")
            scope.integers.append(name)
            scope.variables.append(name)
        parts = [self.statement] * length
        parts += [self.called] * (bool(self.callees) and self.chance(0.85))
        parts += [self.recursion] * (bool(self.limited) and self.chance(0.8))
        self.rng.shuffle(parts)
        for part in parts:
            lines += part(scope)
        result = " + ".join(scope.variables)
        if self.chance(0.4) or not parts:
            result += f" + {self.integer(scope)}"
        return [*lines, f"return {result};"]

    def block(self, scope):
        lines = [line for _ in range(self.rng.choice([1, 1, 2])) for line in self.statement(scope)]
        return indented(lines)

    def statement(self, scope):
        nests = max(0, 3 - scope.depth) / 3
        loops = (scope.loops < 3 and scope.depth < 4) / (1 + scope.loops / 2)
        state, calls = bool(self.places), scope.loops < 2

        def given(production):
            return lambda: production(scope)

        return self.one_of(
            (None, 3, given(self.assignment)),
            (None, 1 + 4 * bool(scope.loops), given(self.increment)),
            ("counters", 25 * scope.loops, given(self.increment)),
            ("counters", 60 * (scope.loops < 3), given(self.for_loop)),
            ("edges", 5 * bool(self.callees and state and calls), given(self.with_state)),
            (None, 1, given(self.declaration)),
            (None, 3 * nests, given(self.conditional)),
            (None, 1 * nests, given(self.case)),
            (None, 3 * state, given(self.store)),
            (None, 1.5 * bool(self.callees and calls), given(self.called)),
            (None, 2 * bool(self.callees and state and calls), given(self.with_state)),
            (None, 3 * bool(self.helpers and calls), given(self.helped)),
            (None, 3 * self.risk, lambda: [f"assert {self.boolean(scope)};"]),
            ("exits", 1 + 2 * bool(scope.loops), given(self.exit)),
            ("for", 7 * loops, given(self.for_loop)),
            ("while", 5 * loops, given(self.while_loop)),
            ("sums", 5 * (scope.loops == 0), given(self.sum)),
            ("branches", 3 * (scope.depth == 0), given(self.wide_branch)),
            ("exceptions", 4 * nests, given(self.try_)),
            ("exceptions", 5 if scope.catching else 0.5, given(self.throw)),
            ("arbitrary", 3 * (scope.loops == 0), given(self.arbitrary)),
            ("bits", 2, given(self.bit_assignment)),
        )

    def variable(self, scope):
        return self.rng.choice(scope.variables)

    def assignment(self, scope):
        name = self.variable(scope)
        return [f"{name} = {self.rng.choice(['', f'{name} + '])}{self.integer(scope)};"]

    def increment(self, scope):
        name = self.variable(scope)
        return [f"{name} = {name} + {self.rng.choice(['1', '1', '1', '2', *scope.steady])};"]

    def declaration(self, scope):
        name, value = scope.fresh("t"), self.integer(scope)
        scope.integers.append(name)
        return [f"let {name}: integer = {value};", f"{self.variable(scope)} = {name};"][
            : self.rng.choice([1, 2])
        ]

    def bit_assignment(self, scope):
        name, value = scope.fresh("v"), self.vector(scope)
        scope.vectors.append(name)
        return [
            f"var {name}: bits(3) = {value};",
            f"{name}[{self.amount(scope)}] = '{self.rng.randrange(2)}';",
        ]

    def store(self, scope):
        place = self.rng.choice(self.places)
        return [f"{self.place(place, scope)} = {self.value(place.domain, scope)};"]

    def with_state(self, scope):
        """A call between two writes to one place."""
        place = self.rng.choice(self.places)
        target = self.place(place, scope)
        first, last = (f"{target} = {self.value(place.domain, scope)};" for _ in range(2))
        return [first, *self.called(scope), last]

    def arbitrary(self, scope):
        high = self.size(scope) if "sizes" in self.features and scope.steady else "2"
        name = scope.fresh("t")
        scope.integers.append(name)
        return [
            f"let {name}: integer = ARBITRARY: integer {{{self.rng.randrange(2)}..{high}}};",
            f"if {self.boolean(scope)} then {self.variable(scope)} = {name}; end;",
        ]

    def conditional(self, scope):
        lines = [f"if {self.boolean(scope)} then", *self.block(scope.inner())]
        if self.chance(0.4):
            lines += ["else", *self.block(scope.inner())]
        return [*lines, "end;"]

    def case(self, scope):
        lines = []
        for _ in range(self.rng.randint(1, 3)):
            guard = f" where {self.boolean(scope, 0)}" if self.chance(0.2) else ""
            lines += [f"when {self.pattern(scope)}{guard} =>", *self.block(scope.inner())]
        if not self.chance(self.risk):
            lines.append(f"otherwise => {'unreachable' if self.chance(self.risk) else 'pass'};")
        return [f"case {self.rng.choice(scope.integers)} of", *indented(lines), "end;"]

    def wide_branch(self, scope):
        """One condition that chooses many values."""
        writes = [self.assignment, self.increment] + [self.store] * 2 * bool(self.places)
        lines = [line for write in writes * 2 for line in write(scope)]
        return [f"if {self.boolean(scope)} then", *indented(lines), "end;"]

    def exit(self, scope):
        return [f"if {self.boolean(scope)} then return {self.integer(scope, 1)}; end;"]

    def throw(self, scope):
        thrown = f"{self.rng.choice(['Oops', 'Oops', 'Halt'])}{self.tag}"
        return [f"if {self.boolean(scope)} then throw {thrown} {{code = {self.atom(scope)}}}; end;"]

    def try_(self, scope):
        name, caught = self.variable(scope), f"e{scope.depth}"
        catchers = [f"when {caught}: Oops{self.tag} => {name} = {name} + {caught}.code;"]
        catchers += [f"otherwise => {name} = {self.atom(scope)};"] * self.chance(0.7)
        return [
            "try",
            *self.block(scope.inner(catching=True)),
            "catch",
            *indented(catchers),
            "end;",
        ]

    # Calls

    def call(self, callee, scope, **given):
        def argument(name, domain):
            held = [
                place.text for place in self.places if place.domain == domain and not place.length
            ]
            if held and name not in given and self.chance(0.5):
                return self.rng.choice(held)
            same = self.function.parameters.get(name) == domain and self.chance(0.75)
            return given.get(name) or (name if same else self.value(domain, scope))

        return f"{callee.name}({', '.join(argument(*item) for item in callee.parameters.items())})"

    def called(self, scope):
        callee = self.rng.choice([*self.callees, self.callees[-1]])
        call, name = self.call(callee, scope), self.variable(scope)
        arrays = [place for place in self.places if place.length]
        if arrays and self.chance(0.15):
            place = self.rng.choice(arrays)
            target = place.text.format(f"{call} MOD {place.length}")
            return [f"{target} = {self.value(place.domain, scope)};"]
        line = f"{name} = {self.rng.choice([name, name, self.atom(scope)])} + {call};"
        return [f"if {self.boolean(scope)} then {line} end;" if self.chance(0.3) else line]

    def recursion(self, scope):
        callee, name = self.rng.choice(self.limited), self.variable(scope)
        call = self.call(callee, scope, n=self.fitted("(n - 1)", callee.parameters["n"]))
        floor = self.function.parameters["n"].low + self.chance(0.3)
        return [f"if n > {floor} then {name} = {name} + {call} + {self.constant()}; end;"]

    def helped(self, scope):
        return self.rng.choice(self.helpers)(self, scope)

    # Loops

    def bound(self, scope):
        def name():
            return self.rng.choice(scope.bounds[-2:])

        def either():
            return (
                f"(if {scope.bounds[-1]} == {self.rng.randrange(2)} then 1 else {scope.bounds[0]})"
            )

        named = bool(scope.bounds)
        return self.one_of(
            (None, 2, lambda: str(self.rng.randint(1, 3))),
            (None, 5 * named, name),
            ("counters", 8 * (scope.loops == 0), lambda: "2"),
            ("counters", 8 * named * (scope.loops == 1), either),
            (None, named, lambda: f"({name()} {self.rng.choice('+-')} 1)"),
            (None, 4 * named * (scope.loops == 1), either),
            (None, 8 * named * (scope.loops == 2), lambda: scope.bounds[-1]),
        )

    def limit(self, scope):
        if "limits" not in self.features or self.chance(0.15):
            return ""
        if "sizes" in self.features and scope.steady and self.chance(0.5):
            return f" looplimit {self.size(scope)}"
        return f" looplimit {self.rng.choice([1, 2, 2, 3, 3, 4, 5, 70, 71])}"

    def loop_body(self, scope, **keys):
        loop = Loop(self.function.name, len(self.function.loops) + 1, [*scope.integers], **keys)
        self.function.loops.append(loop)
        body = self.block(scope)
        if loop.measure:
            body += indented([f"{loop.measure} = {loop.measure} - {self.rng.choice('1112')};"])
        loop.inner = scope.integers[len(loop.variables) :]
        return [*indented([loop.marker("start")]), *body, *indented([loop.marker("end")])]

    def for_loop(self, scope):
        index, inner = scope.fresh("i"), scope.inner(loops=scope.loops + 1)
        first, last, step = (
            self.rng.choice("011"),
            self.bound(scope),
            self.rng.choice([1, 1, 1, -1]),
        )
        span = f"{first} to {last}" if step > 0 else f"{last} downto {first}"
        inner.integers.append(index)
        inner.bounds.append(index)
        head = f"for {index} = {span}{self.limit(scope)} do"
        return [head, *self.loop_body(inner, index=index, step=step), "end;"]

    def while_loop(self, scope):
        left = scope.fresh("w")
        start, limit = f"var {left}: integer = {self.bound(scope)};", self.limit(scope)
        scope.integers.append(left)
        condition = f"{left} > 0" + (f" && {self.boolean(scope, 0)}" if self.chance(0.25) else "")
        body = self.loop_body(scope.inner(loops=scope.loops + 1), measure=left)
        if self.chance(0.3):
            return [start, "repeat", *body, f"until !({condition}){limit};"]
        return [start, f"while {condition}{limit} do", *body, "end;"]

    def sum(self, scope):
        arrays = [place for place in self.places if place.length]
        if not arrays:
            return self.increment(scope)
        place, index, total = self.rng.choice(arrays), scope.fresh("i"), self.variable(scope)
        loop = Loop(
            self.function.name, len(self.function.loops) + 1, [*scope.integers, index], index
        )
        self.function.loops.append(loop)
        element = place.text.format(index)
        term = self.rng.choice(
            [
                element,
                f"{element} * {self.constant()}",
                f"(if {index} == {self.atom(scope)} then 0 else {element})",
                f"(if {self.boolean(scope, 0)} then {element} else 0)",
            ]
        )
        body = [loop.marker("start"), f"{total} = {total} + {term};", loop.marker("end")]
        return [f"for {index} = 0 to {place.length - 1} do", *indented(body), "end;"]
