"""A specification that totals an array before and after a write, as an allocator does."""

from oracle.scope import Function, integers

_LENGTH = 4
# What an element counts for. The ways in one row agree for every element.
_WEIGHTS = [
    ["{0}", "({0} MOD 2)", "(if {0} == 0 then 0 else 1)"],
    ["(if {0} > 0 then 3 else 1)", "(1 + 2 * ({0} MOD 2))", "(3 DIVRM (3 - 2 * {0}))"],
    ["(2 DIVRM ({0} + 1))", "(if {0} != 1 then 2 else 1)"],
]


class Ledger:
    """It stands in for a `Spec`, for the tactics that work on long sums."""

    def __init__(self, rng, tag):
        name, ways = f"Ledger{tag}", rng.choice(_WEIGHTS)

        def total(ways):
            weight = rng.choice(ways)
            return " + ".join(weight.format(f"{name}[[{at}]]") for at in range(_LENGTH))

        top = Function(f"F{tag}", {"n": integers(0, _LENGTH - 1), "m": integers(0, 1)})
        top.body = [f"let earlier = {total(ways)};"]
        if rng.random() < 0.4:
            top.body.append(
                f"if earlier {rng.choice('<>')} {rng.randint(1, 7)} then return m; end;"
            )
        if rng.random() < 0.5:
            top.body.append(f"{name}[[n]] = m;")
        later = total(ways if rng.random() < 0.8 else rng.choice(_WEIGHTS))
        top.body.append(f"return {later} {rng.choice(['- earlier', '- earlier', '+ m', '* n'])};")
        self.functions = [top]
        self.text = f"var {name}: array [[{_LENGTH}]] of integer {{0..1}};\n\n{top.text}"
