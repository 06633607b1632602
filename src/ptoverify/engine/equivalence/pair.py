"""Two versions of a function, encoded exactly over shared unknowns. This runs in a worker.

They are equivalent if they agree in result, in state, and in whether and how they fail.
"""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import product

from msgspec import Struct

from ptoverify.asl import ir, types
from ptoverify.asl.declarations import Function, Global, reach
from ptoverify.asl.effects import effects
from ptoverify.asl.errors import LimitError
from ptoverify.encode import values
from ptoverify.encode.entry import Encoding, each_case, finished
from ptoverify.encode.events import Event, Role, arrives, every, first_met
from ptoverify.encode.flow import Flow, NoRunsError, Plan
from ptoverify.encode.statements import Encoder
from ptoverify.encode.values import UnsupportedError, Value
from ptoverify.engine.equivalence.counterparts import (
    Counterparts,
    Side,
    alike,
    interchangeable,
    only_in_one,
)
from ptoverify.engine.equivalence.endings import (
    Execution,
    difference,
    ends_differently,
    failure_class,
    refused,
    size_of,
)
from ptoverify.engine.runs import MisfitError, locate, witness_of
from ptoverify.execute import notation
from ptoverify.execute.values import base_value
from ptoverify.results import Counterexample, Witness
from ptoverify.smt import terms
from ptoverify.smt.arithmetic import equal, integer
from ptoverify.smt.rewrite import Model
from ptoverify.smt.shrink import shrink
from ptoverify.smt.strategy import Solver, UndecidedError
from ptoverify.smt.terms import FALSE, TRUE, Term, and_, any_of, not_, or_
from ptoverify.tasks.workers import time_limit

_DEPTHS = (2, 16, 64, 256, 1024)
_SHRINK_SECONDS = 2.0
_FURTHER_SECONDS = 3.0


class Comparison(Struct):
    """With `retyped`, a type that the function touches has changed, so its callers may have too.

    With `out_of_time`, more time may give a verdict, or smaller witnesses.
    """

    verdict: str
    reason: str | None = None
    counterexamples: list[Counterexample] = []
    bounds: list[str] = []
    retyped: bool = False
    out_of_time: bool = False


def compare(
    old: Function, new: Function, seconds: float, seed: int = 0, most: int = 1
) -> Comparison:
    """`equivalent`, `different` with up to `most` inputs, or `unknown`. Raises AslError."""
    reach([old, new])
    pair = _Pair(old, new, Solver(seconds, seed), most)
    try:
        with time_limit(seconds):
            comparison = pair.decide()
    except (TimeoutError, UndecidedError):
        comparison = Comparison("unknown", "the time ran out", out_of_time=True)
    except UnsupportedError as error:
        comparison = Comparison("unknown", f"{new.span}: unsupported: {error}")
    except (LimitError, MisfitError) as error:
        comparison = Comparison("unknown", str(error))
    except (RecursionError, MemoryError):
        comparison = Comparison("unknown", "the encoding is too large")
    if not pair.found:
        return comparison
    # Shrinking and the search for more witnesses get a part of what is left.
    hurried = pair.gave_up or pair.solver.remaining() < seconds / 2
    return Comparison("different", None, pair.found, out_of_time=hurried)


@dataclass
class _Exit:
    """The runs that return, or that throw an exception of the type called `how`."""

    how: str
    when: Term
    result: Side
    state: dict[str, Side]


@dataclass
class _Runs:
    encoding: Encoding
    exits: list[_Exit]

    def stop(self, role: Role, kind: str | None = None) -> Term:
        def wanted(event: Event) -> bool:
            return event.role is role and kind in (None, failure_class(event.place.what))

        return arrives(self.encoding.events, wanted, lambda event: event.role is not Role.REACH)

    def kinds(self) -> set[str]:
        events = every(self.encoding.events)
        return {failure_class(event.place.what) for event in events if event.role is Role.FAIL}


class _Pair:
    def __init__(self, old: Function, new: Function, solver: Solver, most: int) -> None:
        self.functions, self.solver, self.most = (old, new), solver, most
        self.names = [formal.name for formal in old.signature.inputs]
        self.counterparts = Counterparts()
        self.found: list[Counterexample] = []
        # Whether a search for a further witness ran out of time.
        self.gave_up = False
        totals = [effects(function) for function in self.functions]
        touched = {v.name for t in totals for v in (*t.reads, *(v for v, _ in t.writes))}
        self.variables = [
            {v.name: v for v in f.program.globals() if v.mutable and v.name in touched}
            for f in self.functions
        ]

    def decide(self) -> Comparison:
        old, new = (function.signature for function in self.functions)
        if len(old.inputs) != len(new.inputs) or (old.result is ir.NOTHING) != (
            new.result is ir.NOTHING
        ):
            return Comparison("different", "the signature changed")
        pairs = [(a.type, b.type) for a, b in zip(old.inputs, new.inputs, strict=True)]
        if any(
            type(a) is not type(b) or (isinstance(a, ir.Bits | ir.Simple) and _resized(a, b))
            for a, b in pairs
        ):
            return Comparison("different", "the signature changed")
        starts = self._starts(pairs)
        for depth in _DEPTHS:
            gap, deeper_may_help = self._search(Plan(unroll=depth), starts)
            if self.found or not deeper_may_help:
                break
        if self.found:
            return Comparison("different", None, self.found)
        if refusals := self._refusals():
            agree = "the two agree on the arguments that both accept"
            return Comparison("different", None if gap else agree, refusals[: self.most])
        if gap:
            return Comparison("unknown", gap)
        if self.counterparts.lopsided:
            return Comparison("unknown", "the results agree in the parts that both have")
        before, after = self.variables
        pairs += [(v.type, after[name].type) for name, v in before.items() if name in after]
        retyped = not all(interchangeable(a, b) for a, b in (*pairs, (old.result, new.result)))
        bounds = ["only values that both revisions' types have"] * self.counterparts.narrowed
        return Comparison("equivalent", bounds=bounds, retyped=retyped)

    def _refusals(self) -> list[Counterexample]:
        """For each integer parameter whose type has changed, a value that only one takes."""
        old, new = (function.signature.inputs for function in self.functions)
        found = []
        for position, (a, b) in enumerate(zip(old, new, strict=True)):
            if isinstance(a.type, ir.Integer) and isinstance(b.type, ir.Integer):
                if (number := only_in_one(a.type, b.type)) is not None:
                    found.append(refused(self.functions, position, number))
        return found

    def _starts(
        self, pairs: list[tuple[ir.Type, ir.Type]]
    ) -> list[tuple[list[Value], dict[Global, Value]]]:
        """The arguments and the state of each revision."""
        any_value, (before, after) = self.counterparts.any_value, self.variables
        arguments = [any_value("input", n, *t) for n, t in zip(self.names, pairs, strict=True)]
        shared = {
            name: any_value("state", name, variable.type, after[name].type)
            for name, variable in before.items()
            if name in after
        }
        return [
            (
                [both[side] for both in arguments],
                {
                    v: shared[name][side] if name in shared else values.fresh("state", name, v.type)
                    for name, v in variables.items()
                },
            )
            for side, variables in enumerate(self.variables)
        ]

    def _search(
        self, plan: Plan, starts: list[tuple[list[Value], dict[Global, Value]]]
    ) -> tuple[str | None, bool]:
        """Why the two may differ although no input was found, and whether unrolling may help."""
        cases = [
            list(each_case(plan, partial(_encode, function, *start)))
            for function, start in zip(self.functions, starts, strict=True)
        ]
        gap, deeper = None, False
        for old, new in product(*cases):
            both = and_(old.encoding.hypothesis, new.encoding.hypothesis)
            if both is FALSE:
                continue
            cut = or_(old.stop(Role.CUT), new.stop(Role.CUT))
            goal = terms.all_of([both, not_(cut), self._disagree(old, new)])
            if model := self.solver.decide(goal):
                if self._collect(goal, model, old, new):
                    return None, False
                gap = gap or "they may differ, but no executed run shows it"
            elif inexact := old.encoding.approximations + new.encoding.approximations:
                # Both encodings then choose by the same unknowns, as real runs need not.
                gap = gap or f"{inexact[0].span}: {inexact[0].what}"
            elif not gap and (model := self.solver.decide(and_(both, cut))):
                events = old.encoding.events + new.encoding.events
                event = first_met(events, lambda event: event.role is Role.CUT, model.value)
                assert event is not None
                gap = f"{event.place.span}: {event.place.what}"
                deeper = not event.place.what.startswith("unsupported")
        return gap, deeper

    def _disagree(self, old: _Runs, new: _Runs) -> Term:
        stops: list[tuple[Role, str | None]] = [(Role.DISCARD, None)]
        stops += [(Role.FAIL, kind) for kind in sorted(old.kinds() | new.kinds())]
        stopped = any_of(not_(equal(old.stop(*stop), new.stop(*stop))) for stop in stops)
        goes_on = not_(or_(old.stop(Role.FAIL), old.stop(Role.DISCARD)))
        ends = any_of(
            terms.all_of([a.when, b.when, self._unequal(a, b)])
            for a, b in product(old.exits, new.exits)
        )
        return or_(stopped, and_(goes_on, ends))

    def _unequal(self, a: _Exit, b: _Exit) -> Term:
        if a.how != b.how or size_of(a.result.type) != size_of(b.result.type):
            return TRUE
        differ, was_changed = self.counterparts.differ, self.counterparts.was_changed
        state = (
            differ(a.state[name], b.state[name])
            if name in a.state and name in b.state
            else was_changed(side)
            for name, side in (a.state | b.state).items()
        )
        nothing = a.result.type is ir.NOTHING
        return or_(FALSE if nothing else differ(a.result, b.result), any_of(state))

    # Witnesses

    def _collect(self, goal: Term, first: Model, old: _Runs, new: _Runs) -> bool:
        """A run that newly fails says most, then one that both finish, and then any."""
        was, now = old.stop(Role.FAIL), new.stop(Role.FAIL)
        kinds = ((and_(not_(was), now), 1), (not_(or_(was, now)), self.most))
        for kind, most in kinds if self.most > 1 else ():
            narrower = and_(goal, kind)
            if model := first if first.value(narrower) else self._further(narrower):
                self._by_labels(narrower, model, old, new, len(self.found) + most)
        if not self.found:
            self._by_labels(goal, first, old, new, self.most)
        return bool(self.found)

    def _further(self, goal: Term) -> Model | None:
        with contextlib.suppress(UndecidedError):
            return self.solver.decide(goal, min(_FURTHER_SECONDS, self.solver.remaining() / 3))
        self.gave_up = True
        return None

    def _by_labels(self, goal: Term, first: Model, old: _Runs, new: _Runs, most: int) -> None:
        """Replays a model, and then others that do not owe the difference to the same label."""
        model: Model | None = first
        while model:
            seconds = min(_SHRINK_SECONDS, self.solver.remaining() / 3)
            model = shrink(goal, model, self.names, seconds)
            if not self._replay(goal, model, old, new) or len(self.found) >= min(most, self.most):
                break
            if (label := self._decisive_label(goal, model)) is None:
                break
            goal = and_(goal, not_(label))
            model = self._further(goal)

    def _decisive_label(self, goal: Term, model: Model) -> Term | None:
        """That an enumeration argument has its label, for the one that has the fewest choices."""
        inputs = self.functions[0].signature.inputs
        names = {formal.name for formal in inputs if isinstance(formal.type, ir.Enumeration)}
        best, label = 1.0, None
        for term in _unknowns(goal):
            if term.data.scope == "input" and term.data.path in names and term.values:
                others = (Model({**model.entries, (term.data, ()): n}) for n in term.values)
                kept = sum(other.value(goal) for other in others)
                if (share := (kept - 1) / max(len(term.values) - 1, 1)) < best:
                    best, label = share, equal(term, integer(model.value(term)))
        return label

    def _replay(self, goal: Term, model: Model, old: _Runs, new: _Runs) -> bool:
        spelt = self.counterparts.spelt_out(model, _unknowns(goal))
        first, second = self._witness(spelt, 0, old), self._witness(spelt, 1, new)
        # Where both choose, and not alike, other choices might have given the same outcomes.
        if first.arbitrary and second.arbitrary and first.arbitrary != second.arbitrary:
            return False
        runs = [*map(Execution, self.functions, (first, second), self.variables)]
        if not ends_differently(*runs):
            return False
        both = Witness(
            inputs=second.inputs,
            state=first.state | second.state,
            arbitrary=second.arbitrary or first.arbitrary,
        )
        self.found.append(difference(self.functions[1], both, runs[0].ending, runs[1].ending))
        return True

    def _witness(self, model: Model, side: int, runs: _Runs) -> Witness:
        """The model in one revision's names and types."""
        function = self.functions[side]
        inputs = dict(zip(self.names, function.signature.inputs, strict=True))
        choices = Model({k: v for k, v in model.entries.items() if k[0].scope == "arbitrary"})
        made = (c._replace(when=terms.truth(model.value(c.when))) for c in runs.encoding.choices)
        witness = Witness(arbitrary=witness_of(choices, function, made).arbitrary)
        for formal in inputs.values():
            witness.inputs |= notation.flatten(formal.name, base_value(formal.type), formal.type)
        owners = {"input": inputs, "state": self.variables[side]}
        for (symbol, indices), value in model.entries.items():
            owner = owners.get(symbol.scope, {}).get(notation.root(symbol.path))  # type: ignore[attr-defined]
            if owner is None or (found := locate(symbol, indices, owner.type)) is None:
                continue
            entries = witness.inputs if symbol.scope == "input" else witness.state
            path, leaf = notation.spell(owner.name, owner.type, found.path)
            if found.bit is not None:
                value = int(entries.get(path, "0"), 0) | value << found.bit
            entries[path] = self.counterparts.written(symbol, value, leaf)
        return witness


def _resized(a: ir.Type, b: ir.Type) -> bool:
    return not (alike(a, b) or types.open_sizes(a) or types.open_sizes(b))


def _unknowns(goal: Term) -> Iterator[Term]:
    return (term for term in terms.walk([goal]) if term.op == "leaf")


def _encode(
    function: Function, arguments: list[Value], start: dict[Global, Value], encoder: Encoder
) -> _Runs:
    def leaving(how: str, flow: Flow, value: Value, type_: ir.Type) -> _Exit:
        state = {v.name: Side(flow.state[v], v.type, first) for v, first in start.items()}
        return _Exit(how, flow.guard, Side(value, type_), state)

    result, frame, exits = function.signature.result, encoder.frame, []
    if types.open_sizes(result) and not isinstance(result, ir.Integer):
        raise UnsupportedError(f"a result of {types.describe(result)}, whose size is not constant")
    encoder.flow = encoder.flow._replace(state=start)
    with contextlib.suppress(NoRunsError):
        value = encoder.apply(encoder.enter(function, arguments, function.span, {}), True)
        exits.append(leaving("", encoder.flow, value, result))
    exits += [leaving(types.describe(t.type), t.flow, t.value, t.type) for t in frame.throws]
    return _Runs(finished(encoder), exits)
