"""Claims read off the runs of a program: each is tight, or else only just false.

A row holds the value of some ASL expressions in one run.
"""

from ptoverify.asl import ir


def scalars(text, value, type_):
    """The scalars of a value, each under an integer expression that reads it."""
    match type_:
        case ir.Integer():
            return {text: value}
        case ir.BOOLEAN:
            return {f"(if {text} then 1 else 0)": int(value)}
        case ir.Bits():
            return {f"UInt({text})": value}
        case ir.Array():
            parts = [(f"{text}[[{n}]]", value[n], type_.element) for n in range(len(value))]
        case _:
            parts = zip((f"{text}.{n}" for n in type_.names), value, type_.items, strict=True)
    return {name: number for part in parts for name, number in scalars(*part).items()}


def fact(rng, rows, subject, others, true):
    """A relation of `subject` to the `others` that holds in every row, or else in nearly all."""
    guard = ""
    if others and rng.random() < 0.25:
        name = rng.choice(others)
        value = rng.choice(rows)[name]
        guard, rows = f"{name} == {value} ==> ", [row for row in rows if row[name] == value]
    term, seen = subject, {row[subject] for row in rows}
    if others and rng.random() < 0.5:
        name, factor = rng.choice(others), rng.choice([1, 1, 2, -1])
        term = f"{subject} - {factor} * {name}"
        seen = {row[subject] - factor * row[name] for row in rows}
    seen, miss = sorted(seen), int(not true)
    absent = [n + 1 for n in seen if n + 1 not in seen]
    forms = [f"<= {seen[-1] - miss}"] * 2 + [f">= {seen[0] + miss}"]
    forms.append(f"!= {rng.choice(absent if true else seen)}")
    if 1 < len(seen) < 8:
        forms.append(f"IN {{{', '.join(map(str, rng.sample(seen, len(seen) - miss)))}}}")
    return f"{guard}({term}) {rng.choice(forms)}"


def invariants(rows, names):
    """The linear equations and bounds that hold in every row. The equations are the likelier to
    be inductive, so they come first."""
    terms = {name: [row[name] for row in rows] for name in names}
    for position, a in enumerate(names):
        for b in names[:position]:
            for k in (1, 2, -1, -2):
                terms[f"{a} - {k} * {b}"] = [row[a] - k * row[b] for row in rows]
    constant = {name for name in names if len(set(terms[name])) == 1}
    equations = [
        f"{term} == {seen[0]}"
        for term, seen in terms.items()
        if len(set(seen)) == 1 and (term in constant or term.split()[0] not in constant)
    ]
    return equations, [f"{name} >= {min(terms[name])}" for name in names]
