"""Z3, behind one small class."""

from __future__ import annotations

import threading
import time
from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from ptoverify.smt import effort
from ptoverify.smt.smtlib import Query
from ptoverify.smt.terms import BOOL, INT, REAL, Term

MEMORY_MEGABYTES = 1500
# What it costs to start a solver, and to hand it each character of a query.
_START_EFFORT = effort.units(0.003)
_TEXT_EFFORT = 1
# Z3's older simplex counts this many units for the work that is one unit elsewhere.
_SIMPLEX_RATE = 3
# Some of Z3's algorithms count next to nothing. A check that takes this many times as long as its
# units should is stopped, and charged as if they had run out.
_OVERRUN = 8
_LEAST_PATIENCE = 1.0


class Session:
    """One goal in a solver of its own, so that no answer depends on an earlier one."""

    def __init__(
        self, query: Query, seed: int = 0, options: Mapping[str, int] | None = None
    ) -> None:
        """With `options`, even empty ones, Z3's core solver runs without its preprocessing tactics.

        Raises MemoryError, here and in `check`, if Z3 runs out of memory.
        """
        import z3  # Slow to load, and most commands never need it.

        z3.set_param("memory_max_size", MEMORY_MEGABYTES)
        # The path to each arm of a long `case` extends the last, so flattening them is quadratic.
        z3.set_param("rewriter.flat_and_or", False)
        effort.charge(_START_EFFORT + _TEXT_EFFORT * len(query.text))
        self._z3, self.query, self._counted = z3, query, 0
        self._rate = _SIMPLEX_RATE if options and options.get("arith.solver") == 2 else 1
        try:
            self._context = z3.Context()
            kind = z3.Solver if options is None else z3.SimpleSolver
            self._solver = kind(ctx=self._context)
            self._solver.set(random_seed=seed, ctrl_c=False)
            for name, value in (options or {}).items():
                self._solver.set(name, value)
            self._solver.from_string(self.query.text)
        except z3.Z3Exception as error:
            _raise_for_memory(str(error))
            raise

    def check(self, units: int) -> bool | None:
        """Whether the goal can hold; None if that many units do not suffice to tell."""
        patience = _LEAST_PATIENCE + _OVERRUN * units / effort.PER_SECOND
        end, done = time.process_time() + patience, threading.Event()

        def watch() -> None:
            while not done.wait(max(end - time.process_time(), 0.01)):
                if time.process_time() >= end:
                    self._solver.interrupt()

        watcher = threading.Thread(target=watch, daemon=True)
        try:
            watcher.start()
            self._solver.set(rlimit=min(max(units * self._rate, 1), 2**32 - 1))
            answer = {"sat": True, "unsat": False}.get(str(self._solver.check()))
            if answer is None:
                _raise_for_memory(self._solver.reason_unknown())
            count = self._solver.statistics().get_key_value("rlimit count")
            used, self._counted = count - self._counted, count
        except self._z3.Z3Exception as error:
            _raise_for_memory(str(error))
            answer = None
        finally:
            done.set()
            watcher.join()
        effort.charge(units if answer is None else int(used) // self._rate)
        return answer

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

    def try_within(self, leaf: Term, most: int, units: int) -> dict[Term, Any] | None:
        """Values with the unknown at most `most` from zero. If there are any, it stays so."""
        z3, x = self._z3, self._constant(leaf)
        self._solver.push()
        if leaf.sort == BOOL:
            self._solver.add(z3.Or(z3.Not(x), z3.BoolVal(bool(most), self._context)))
        else:
            self._solver.add(z3.ULE(x, most) if leaf.sort > 0 else z3.And(x >= -most, x <= most))
        if self.check(units):
            return self.values()
        self._solver.pop()
        return None


def _raise_for_memory(complaint: str) -> None:
    if "memory" in complaint or "memout" in complaint:
        raise MemoryError(f"Z3 ran out of memory at {MEMORY_MEGABYTES} MB")
