"""Loop annotations, read off the values that the variables have at the loop's head."""

from oracle.claims import headed
from oracle.enumeration import Enumeration
from oracle.facts import fact, invariants
from oracle.scope import subprogram


def _heads(spec, function, loop, names):
    """The rows at the start of each iteration, and those after it."""

    def probe(expressions):
        return "println " + ', " ", '.join(expressions) + ";"

    after = [f"{name} + {loop.step}" if name == loop.index else name for name in names]
    text = spec.text.replace(loop.marker("end"), probe(after))
    if set(names) <= set(loop.variables):
        text = text.replace(loop.marker("start"), probe(names))
    enumeration = Enumeration({"probed.asl": text})
    enumeration.runs(enumeration.spec.function(function.name))
    lines = dict.fromkeys(enumeration.printed)
    return [dict(zip(names, map(int, line.split()), strict=True)) for line in lines]


def annotation(rng, spec, function, loop, name, owner):
    """An annotation for the loop as it stands in `owner`. Its proof must declare `ghost` as `n`.

    Now and then it names a variable of the loop's body, which has no value at the head.
    """
    names = loop.variables + loop.inner * (rng.random() < 0.2)
    rows = _heads(spec, function, loop, names)
    equations, bounds = invariants(rows, names) if rows else ([], [])
    conditions = rng.sample(equations, min(len(equations), 4)) + bounds * (rng.random() < 0.6)
    conditions *= rng.random() < 0.75
    if rows and rng.random() < 0.25:
        conditions.append(fact(rng, rows, rng.choice(names), names, rng.random() < 0.4))
    body = [f"Invariant({condition});" for condition in conditions or ["TRUE"]]
    if loop.measure:
        measure = rng.choice([loop.measure] * 6 + [f"{loop.measure} - 1", f"{loop.measure} + 1"])
        body.append(f"Decreases({measure});")
    if rng.random() < 0.25:
        names = [*names, "ghost"]
        body.insert(0, f"Invariant(ghost {rng.choice(['==', '==', '>=', '<'])} n);")
    formals, helper = ", ".join(f"{variable}: integer" for variable in names), ""
    if rng.random() < 0.35:
        helper = subprogram(f"func Part{name}({formals})", body[-1:]) + "\n"
        body[-1] = f"Part{name}({', '.join(names)});"
    if rng.random() < (0.6 if helper else 0.15):
        body[-1] = f"if n {rng.choice(['==', '<=', '!='])} {rng.randint(1, 2)} then {body[-1]} end;"
    keys = {"function": owner, "loop": loop.number}
    return helper + headed("LOOP", keys, f"func {name}({formals})", body)
