"""The grammar of expressions. They make no calls, so they may stand anywhere."""

from oracle.scope import BOOLEAN, LEVEL, VECTOR, Place


class Expressions:
    """Each program has some `features` only, so that each of them is dense where it occurs.

    `risk` is how often a partial operation is left without the guard that makes it total.
    """

    def __init__(self, rng, features, risk, places):
        self.rng, self.features, self.risk, self.places = rng, features, risk, places
        self.numbers = [place for place in places if place.domain.low is not None]

    def chance(self, probability):
        return self.rng.random() < probability

    def one_of(self, *productions):
        """Each production is a feature (None if it needs none), a weight and a function."""
        allowed = [p for p in productions if p[1] and (p[0] is None or p[0] in self.features)]
        return self.rng.choices(allowed, [weight for _, weight, _ in allowed])[0][2]()

    def constant(self):
        return str(self.rng.choice([0, 1, 1, 2, 2, 3, 4, 5]))

    def atom(self, scope):
        return self.one_of(
            (None, 2, self.constant),
            (None, 5 * bool(scope.integers), lambda: self.rng.choice(scope.integers)),
            (
                None,
                3 * bool(self.numbers),
                lambda: self.place(self.rng.choice(self.numbers), scope),
            ),
        )

    def place(self, place, scope):
        if not place.length:
            return place.text
        if self.chance(0.4) or not scope.integers:
            return place.text.format(self.rng.randrange(place.length))
        index = self.rng.choice(scope.integers) if self.chance(0.7) else self.atom(scope)
        return place.text.format(index if self.chance(self.risk) else f"{index} MOD {place.length}")

    def integer(self, scope, depth=2):
        if depth <= 0:
            return self.atom(scope)

        def part():
            return self.integer(scope, depth - self.rng.choice([1, 2]))

        choice, steady = self.rng.choice, bool(scope.steady)
        return self.one_of(
            (None, 4, lambda: self.atom(scope)),
            (None, 4, lambda: f"({part()} {choice('++-')} {part()})"),
            (None, 1, lambda: f"(if {self.boolean(scope, depth - 1)} then {part()} else {part()})"),
            (None, 4 * self.risk, lambda: f"({self.atom(scope)} as integer {{{self.ranges()}}})"),
            ("edges", 8 * bool(self.numbers or steady), lambda: self.edge(scope)),
            ("products", 3, lambda: f"({part()} * {choice([*scope.bounds, '2', '3'])})"),
            ("products", 3, lambda: f"({part()} {self.division(scope)})"),
            ("products", 1, lambda: f"{choice(['Min', 'Max'])}({part()}, {part()})"),
            ("products", 1, lambda: f"({part()} {choice(['<<', '>>'])} {self.amount(scope)})"),
            ("bits", 4, lambda: f"{choice(['UInt', 'SInt'])}({self.vector(scope, depth - 1)})"),
            ("bits", 1, lambda: f"BitCount({self.vector(scope, depth - 1)})"),
            ("sizes", 4 * steady, lambda: self.sized(scope)),
        )

    def edge(self, scope):
        """Fails for the highest value of a place or parameter, which an invariant may exclude."""
        place = self.rng.choice(self.numbers or [Place(scope.steady[0], LEVEL)])
        read, high = self.place(place, scope), place.domain.high
        return self.rng.choice(
            [f"({read} as integer {{0..{high - 1}}})", f"(4 DIVRM ({high} - {read}))"]
        )

    def ranges(self):
        return self.rng.choice(["0..1", "0..2", "0..3", "-2..4", "0..9", "0..2, 4..99"])

    def division(self, scope):
        operator = self.rng.choice(["DIVRM", "MOD"])
        if self.chance(0.5) or not scope.integers:
            return f"{operator} {self.rng.randint(2, 4)}"
        divisor = self.rng.choice(scope.integers)
        if self.chance(self.risk):
            return f"{self.rng.choice([operator, operator, 'DIV'])} ({divisor} as integer)"
        return f"{operator} (Abs({divisor}) + 1)"

    def amount(self, scope):
        amount = f"(({self.atom(scope)} as integer) MOD 3)"
        return f"({amount} - 1)" if self.chance(self.risk) else amount

    def size(self, scope):
        """A positive number for a width, a constraint, a pattern or a limit, if it has a value."""
        name = self.rng.choice(scope.steady)
        if self.chance(2 * self.risk):
            return self.rng.choice([f"((6 DIVRM {name}) + 1)", f"({name} as integer {{1..3}})"])
        return f"(({name} MOD 3) + {self.rng.randint(1, 3)})"

    def sized(self, scope):
        size, atom = self.size(scope), self.atom(scope)
        return self.rng.choice(
            [
                f"UInt(Ones{{{size}}})",
                f"UInt(ZeroExtend{{{size}}}('1'))",
                f"UInt(({atom} + 5)[0 +: {size}])",
                f"(({atom} MOD 2) as integer {{0, 1, {size}}})",
                f"(({atom} MOD 3) as integer {{0..{size} + 1}})",
            ]
        )

    def pattern(self, scope):
        low = self.rng.randint(0, 3)
        return self.one_of(
            (None, 3, self.constant),
            (None, 1, lambda: f"{low}..{low + 2}"),
            (None, 1, lambda: f"{self.rng.choice(['<=', '>='])} {low}"),
            ("sizes", 4 * bool(scope.steady), lambda: self.size(scope)),
        )

    def boolean(self, scope, depth=1):
        choice = self.rng.choice
        flags = scope.booleans + [place.text for place in self.places if place.domain == BOOLEAN]

        def comparison():
            left = choice(scope.integers) if scope.integers and self.chance(0.6) else None
            operator = choice(["<", "<=", "==", "!=", ">", ">="])
            return f"({left or self.integer(scope, depth)} {operator} {self.atom(scope)})"

        def connective():
            left, right = self.boolean(scope, depth - 1), self.boolean(scope, depth - 1)
            return f"({choice(['', '!'])}{left} {choice(['&&', '||', '==>'])} {right})"

        def membership():
            return f"({self.atom(scope)} IN {{{self.pattern(scope)}, {self.pattern(scope)}}})"

        return self.one_of(
            (None, 6, comparison),
            (None, 3 * bool(flags), lambda: choice(flags)),
            (None, 2 * (depth > 0), connective),
            (None, 1, membership),
            ("bits", 2, lambda: f"({self.vector(scope, depth)} IN {{'1x0', '0x1'}})"),
        )

    def vector(self, scope, depth=1):
        choice = self.rng.choice
        names = scope.vectors + [place.text for place in self.places if place.domain == VECTOR]
        deep = depth > 0

        def part():
            return self.vector(scope, depth - 1)

        return self.one_of(
            (None, 1, lambda: f"'{self.rng.randrange(8):03b}'"),
            (None, 5 * bool(names), lambda: choice(names)),
            (None, 2, lambda: f"({self.atom(scope)} + 0)[2:0]"),
            (
                None,
                5 * deep,
                lambda: f"({part()} {choice(['AND', 'OR', 'XOR', '+', '-'])} {part()})",
            ),
            (None, deep, lambda: f"(NOT {part()})"),
            (
                None,
                2 * deep,
                lambda: f"{choice(['LSL', 'LSR', 'ASR'])}({part()}, {self.amount(scope)})",
            ),
            (None, deep, lambda: f"({part()} :: {part()})[{self.amount(scope)} +: 3]"),
        )

    def value(self, domain, scope):
        """Of a type, or else failing its cast."""
        if domain == BOOLEAN:
            return self.boolean(scope)
        if domain == VECTOR:
            return self.vector(scope)
        if self.chance(0.2):
            return str(self.rng.randint(domain.low, domain.high))
        return self.fitted(self.integer(scope, 1), domain)

    def fitted(self, number, domain):
        if not self.chance(self.risk):
            number = f"({number} MOD {domain.high - max(domain.low, 0) + 1})"
            number = f"({number} + {domain.low})" if domain.low > 0 else number
        return f"({number} as {domain.text})"
