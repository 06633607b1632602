"""Proofs, lemmas and contracts about a generated function."""

import json

from oracle.enumeration import plain
from oracle.facts import fact, scalars
from oracle.scope import subprogram


def headed(tag, keys, signature, body):
    return f"// PTO-{tag}: {json.dumps(keys)}\n{subprogram(signature, body)}\n"


class Claim:
    """The parts of a proof. One that is not `true` has one flaw: it admits a failing run, or has
    an assertion that one value contradicts."""

    def __init__(self, rng, enumeration, function, true):
        self.rng, self.function = rng, function
        resolved = enumeration.program.function(function.name)
        self._formals, self._spec = resolved.signature.inputs, enumeration.spec
        starts = [(self._start(run), run) for run in enumeration.runs(resolved)]
        admits_failure = not true and any(run.fails for _, run in starts) and rng.random() < 0.6
        self.assumptions, starts = self._precondition(starts, admits_failure)
        self.true = true or admits_failure
        self.runs = [run for _, run in starts if not run.kind]
        self.olds = {text: f"old{n}" for n, text in enumerate(self._state(starts[0][1].before))}
        self.rows = [self._row(start, run) for start, run in starts if not run.kind]

    def _state(self, state):
        shared = [v for v in state if v.program is self._spec]
        return {k: n for v in shared for k, n in scalars(v.name, state[v], v.type).items()}

    def _start(self, run):
        row = self._state(run.before)
        for formal, value in zip(self._formals, run.arguments, strict=True):
            row |= scalars(formal.name, value, formal.type)
        return row

    def _row(self, start, run):
        before = {self.olds.get(text, text): value for text, value in start.items()}
        return before | self._state(run.after) | {"r": run.result}

    def _precondition(self, starts, admits_failure):
        """Rules out values until no run fails, or until one more would leave none that does."""
        assumptions = []
        extra = self.rng.random() < 0.15
        while (failing := [row for row, run in starts if run.fails]) or extra:
            row, extra = self.rng.choice(failing or [row for row, _ in starts]), False

            def kept(name, row=row, starts=starts):
                return [(other, run) for other, run in starts if other[name] != row[name]]

            name = max(row, key=lambda name: sum(not run.fails for _, run in kept(name)))
            if not kept(name) or (admits_failure and not any(r.fails for _, r in kept(name))):
                break
            assumptions.append(f"Assume({name} != {row[name]});")
            starts = kept(name)
        return assumptions, starts

    def assertions(self, count):
        if not self.rows:
            return []
        finals = ["r"] * 2 * max(len(self.olds), 1) + list(self.olds)
        others = [name for name in self.rows[0] if name not in finals]
        truths = [self.true, *[True] * count][:count]
        subjects = [self.rng.choice(finals) for _ in truths]
        return [
            f"assert {fact(self.rng, self.rows, subject, others, true)};"
            for subject, true in zip(subjects, truths, strict=True)
        ]

    def frame(self):
        """Names what some run changes, but for one variable if the claim is not true."""
        changed = [
            v.name
            for v in (self.runs[0].before if self.runs else ())
            if any(plain(run.before[v]) != plain(run.after[v]) for run in self.runs)
        ]
        if changed and not self.true:
            changed.remove(self.rng.choice(changed))
            self.true = True
        return f"AssertUnchanged({', '.join(['before', *changed])});"

    def body(self, steps=(), count=None, framed=False, inline=False):
        """`steps` come before the call. With `inline`, the function's text stands in its place."""
        ending = [self.frame()] if framed else []
        ending += self.assertions(self.rng.choice([1, 1, 1, 2]) if count is None else count)
        used = " ".join(ending)
        olds = [f"let {name} = {text};" for text, name in self.olds.items() if name in used]
        call = [f"let r = {self.function.call};"]
        if inline:
            *lines, last = self.function.body
            call = [_without_result(line) for line in lines] + [last.replace("return", "let r =")]
        snapshot = ["let before = Snapshot();"] * framed
        return [*self.assumptions, *olds, *snapshot, *steps, *call, *ending]

    def proof(self, name, body, tag="PROOF", **keys):
        return headed(
            tag, {"id": f"p.{name}", **keys}, f"func {name}({self.function.formals})", body
        )

    def contract(self):
        """It may say too little for its users, or ask too much of them."""
        body = self.body(count=self.rng.choice([0, 1, 2, 3]), framed=self.rng.random() < 0.6)
        name = self.function.name
        return self.proof(f"ContractOf{name}", body, "CONTRACT", function=name)


def _without_result(line):
    head, found, _ = line.partition(" then return ")
    return f"{head} then return; end;" if found else line
