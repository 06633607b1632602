"""Z3, behind one small class."""

from __future__ import annotations

import threading
import time
from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from ptoverify.smt.rewrite import Model, rebuild, rewrite
from ptoverify.smt.smtlib import Query
from ptoverify.smt.terms import BOOL, INT, REAL, Term, const

_MEMORY_MEGABYTES = 1500
_TICK = 0.01


class Session:
    """One goal in a solver of its own, so that no answer depends on an earlier one."""

    def __init__(
        self, query: Query, seed: int = 0, options: Mapping[str, int] | None = None
    ) -> None:
        import z3  # Slow to load, and most commands never need it.

        z3.set_param("memory_max_size", _MEMORY_MEGABYTES)
        self._z3 = z3
        self.query = query
        self._context = z3.Context()
        simple = options is not None
        self._solver = (z3.SimpleSolver if simple else z3.Solver)(ctx=self._context)
        self._solver.set(random_seed=seed, ctrl_c=False)
        for name, value in (options or {}).items():
            self._solver.set(name, value)
        self._solver.from_string(self.query.text)

    def check(self, seconds: float) -> bool | None:
        """Whether the goal can hold; None if that many CPU seconds do not suffice to tell."""
        end, done = time.process_time() + seconds, threading.Event()

        def watch() -> None:
            while not done.wait(max(end - time.process_time(), _TICK)):
                if time.process_time() >= end:
                    self._solver.interrupt()

        watcher = threading.Thread(target=watch, daemon=True)
        try:
            watcher.start()
            return {"sat": True, "unsat": False}.get(str(self._solver.check()))
        except self._z3.Z3Exception:
            return None
        finally:
            done.set()
            watcher.join()

    def _constant(self, leaf: Term) -> Any:
        z3, name = self._z3, self.query.names[leaf]
        if leaf.sort > 0:
            return z3.BitVec(name, leaf.sort, self._context)
        return {BOOL: z3.Bool, INT: z3.Int, REAL: z3.Real}[leaf.sort](name, self._context)

    def values(self) -> dict[Term, Any]:
        """The value of each unknown, after a check that gave True."""
        z3, model, found = self._z3, self._solver.model(), {}
        for leaf in self.query.names:
            value = model.eval(self._constant(leaf), model_completion=True)
            if leaf.sort == BOOL:
                found[leaf] = z3.is_true(value)
            elif leaf.sort == REAL:
                value = value.approx(20) if z3.is_algebraic_value(value) else value
                found[leaf] = Fraction(value.as_string())
            else:
                found[leaf] = int(value.as_string())
        return found

    def try_within(self, leaf: Term, most: int, seconds: float) -> dict[Term, Any] | None:
        """Values with the unknown at most `most` from zero. If there are any, it stays so."""
        z3, x = self._z3, self._constant(leaf)
        self._solver.push()
        if leaf.sort == BOOL:
            self._solver.add(z3.Or(z3.Not(x), z3.BoolVal(bool(most), self._context)))
        else:
            self._solver.add(z3.ULE(x, most) if leaf.sort > 0 else z3.And(x >= -most, x <= most))
        if self.check(seconds):
            return self.values()
        self._solver.pop()
        return None


def model_of(values: Mapping[Term, Any]) -> Model:
    """The model that gives these values, once the indices of the unknowns are evaluated."""
    done = {leaf: const(leaf.sort, value) for leaf, value in values.items()}

    def evaluated(index: Term) -> Any:
        term = rewrite(index, done, rebuild)
        return Model({}).value(term) if term.op != "const" else term.data

    return Model({(leaf.data, tuple(map(evaluated, leaf.args))): v for leaf, v in values.items()})
