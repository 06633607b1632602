"""Two versions of a function, encoded exactly over shared unknowns. This runs in a worker.

They are equivalent if they agree in result, in state, and in whether and how they fail.
"""

from __future__ import annotations

import contextlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import product

from msgspec import Struct

from ptoverify.asl import ir, types
from ptoverify.asl.declarations import Function, Global, Signature, resolve_all
from ptoverify.asl.errors import LimitError
from ptoverify.asl.graph import component
from ptoverify.asl.limits import MAX_CONSTANT_STEPS
from ptoverify.encode import values
from ptoverify.encode.encoder import Encoder
from ptoverify.encode.entry import Encoding, each_case, finished
from ptoverify.encode.events import Cause, Event, Role, arrives, ends_run, every, first_met
from ptoverify.encode.plan import Fact, Kind, Plan
from ptoverify.encode.state import Flow, NoRunsError, input_symbols, state_symbol
from ptoverify.encode.values import UnsupportedError, Value
from ptoverify.engine.equivalence.counterparts import (
    Counterparts,
    Side,
    alike,
    has_other_values,
    interchangeable,
    only_in_one,
)
from ptoverify.engine.equivalence.endings import failure_class, refused, size_of
from ptoverify.engine.equivalence.trials import Trials, shared_types
from ptoverify.engine.runs import MisfitError, locate, name_in, witness_of
from ptoverify.execute import notation
from ptoverify.execute.values import base_value
from ptoverify.results import Counterexample, Witness
from ptoverify.smt import terms
from ptoverify.smt.arithmetic import equal, integer
from ptoverify.smt.effort import Budget, ExhaustedError, units
from ptoverify.smt.rewrite import Model
from ptoverify.smt.shrink import shrink
from ptoverify.smt.solver import Solver
from ptoverify.smt.terms import FALSE, TRUE, Term, and_, any_of, not_, or_
from ptoverify.tasks.workers import retire

SHARED_VALUES = "only values that both revisions' types have"
_UNFOLLOWED = (Role.CUT, Role.DOUBT)
_DEPTHS = (1, 16, 64, 256, 1024)
_SHRINKING, _FURTHER = units(2), units(3)
# The contracts that hold in the old revision and in the new.
Contracts = tuple[Mapping[Function, Fact], Mapping[Function, Fact]]
_Start = tuple[list[Value], dict[Global, Value]]


class Comparison(Struct):
    """With `retyped`, a type that the function touches has changed, so its callers may have too.

    With `nested`, it takes part in a recursion under another function's limit, and the verdict is
    only about a call from outside that recursion.

    With `out_of_time`, more time may give a verdict, or smaller witnesses.
    """

    verdict: str
    reason: str | None = None
    counterexamples: list[Counterexample] = []
    bounds: list[str] = []
    retyped: bool = False
    out_of_time: bool = False
    nested: bool = False
    # Whether the two are proved alike on the values that both take, whatever the verdict.
    agrees: bool = False
    contracts: list[str] = []

    @property
    def hides_edit(self) -> bool:
        """Whether no caller can tell the function's two versions apart."""
        return self.verdict == "equivalent" and not self.retyped and not self.nested


def compare(
    old: Function,
    new: Function,
    allowed: int,
    seed: int = 0,
    most: int = 1,
    contracts: Contracts = ({}, {}),
    seeds: Sequence[Witness] = (),
    steering: int = 0,
) -> Comparison:
    """`equivalent`, `different` with up to `most` inputs, or `unknown`. Raises AslError.

    Before the solver gets the units `allowed`, execution gets those of `steering`. It starts from
    the `seeds`, which are in the new revision's names.
    """
    resolve_all([old, new])
    pair = _Pair(old, new, Solver(seed), allowed, most)
    try:
        comparison = pair.decide(contracts, seeds, steering)
    except ExhaustedError:
        comparison = Comparison("unknown", "the time ran out", out_of_time=True)
    except UnsupportedError as error:
        comparison = Comparison("unknown", f"{new.span}: unsupported: {error}")
    except (LimitError, MisfitError) as error:
        comparison = Comparison("unknown", str(error))
    except (RecursionError, MemoryError):
        retire()
        comparison = Comparison("unknown", "the encoding is too large")
    comparison.nested = any(map(_is_nested, (old, new)))
    if not pair.found:
        return comparison
    # Shrinking and the search for more witnesses get a part of what is left.
    hurried = pair.gave_up or pair.budget.left < allowed / 2
    return Comparison("different", None, pair.found, out_of_time=hurried)


def changed_types(old: Function, new: Function) -> tuple[bool, bool]:
    """Whether a type that the function touches has changed; and whether one has other values."""
    pairs = shared_types(old, new)
    results = old.signature.result, new.signature.result
    retyped = not all(interchangeable(a, b) for a, b in (*pairs, results))
    return retyped, any(has_other_values(a, b) for a, b in pairs)


def _is_nested(function: Function) -> bool:
    others = (member for member in component(function).members if member is not function)
    return any(member.node.recursion_limit for member in others)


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

        return arrives(self.encoding.events, wanted)

    def ending(self, model: Model) -> Event | None:
        """Where the encoding stops following a run, if it does."""
        met = first_met(self.encoding.events, ends_run, model.value)
        return met.event if met and met.event.role in _UNFOLLOWED else None

    def kinds(self) -> set[str]:
        events = every(self.encoding.events)
        return {failure_class(event.place.what) for event in events if event.role is Role.FAIL}


class _Pair:
    def __init__(
        self, old: Function, new: Function, solver: Solver, allowed: int, most: int
    ) -> None:
        self.functions, self.solver, self.most = (old, new), solver, most
        self.allowed, self.budget = allowed, Budget(allowed)
        self.inputs = input_symbols(old)
        self.counterparts = Counterparts()
        self.trials = Trials(old, new)
        self.found, self.variables = self.trials.found, self.trials.variables
        # Whether the solver had no time for further witnesses, or was not asked.
        self.gave_up = False
        self.used: list[str] = []

    def decide(self, contracts: Contracts, seeds: Sequence[Witness], steering: int) -> Comparison:
        old, new = (function.signature for function in self.functions)
        if not _take_same_calls(old, new):
            return Comparison("different", "the signature changed")
        pairs = [(a.type, b.type) for a, b in zip(old.inputs, new.inputs, strict=True)]
        if self._by_execution(seeds, steering):
            return Comparison("different", None, self.found)
        self.budget = Budget(self.allowed)
        starts = self._starts(pairs)
        gap = self._deepening(starts, contracts)
        if gap and self.used and not self.found:
            # What is seen through a contract is for the real bodies to confirm, or to deny.
            weak = f"the contract {self.used[0]} is too weak to tell, and on its body: "
            gap = self._deepening(starts, ({}, {}))
            if gap:
                gap = weak + gap
        if self.found:
            return Comparison("different", None, self.found)
        if refusals := self._refusals():
            agree = "the two agree on the arguments that both accept"
            found = Comparison("different", None if gap else agree, refusals[: self.most])
            found.agrees = not gap and not self.counterparts.lopsided and not self.used
            return found
        if gap:
            return Comparison("unknown", gap)
        if self.counterparts.lopsided:
            return Comparison("unknown", "the results agree in the parts that both have")
        retyped, _ = changed_types(*self.functions)
        bounds = [SHARED_VALUES] if self.counterparts.narrowed else []
        return Comparison(
            "equivalent", bounds=bounds, retyped=retyped, agrees=True, contracts=self.used
        )

    def _by_execution(self, seeds: Sequence[Witness], steering: int) -> bool:
        if not steering or not self.trials.can_steer:
            return False
        budget = Budget(steering)
        found = self.trials.steer(seeds, budget)
        self.gave_up = found and self.most > 1
        if not found and not budget.left and self.allowed < steering:
            # What is too large for execution is too large for the solver with less effort.
            raise ExhaustedError
        return found

    def _deepening(self, starts: list[_Start], contracts: Contracts) -> str | None:
        for depth in _DEPTHS:
            plans = [Plan(unroll=depth, in_place_of=side.get) for side in contracts]
            gap, deeper_may_help = self._search(plans, starts)
            if self.found or not deeper_may_help:
                break
        return gap

    def _refusals(self) -> list[Counterexample]:
        """For each integer parameter whose type has changed, a value that only one takes."""
        old, new = (function.signature.inputs for function in self.functions)
        found = []
        for position, (a, b) in enumerate(zip(old, new, strict=True)):
            if isinstance(a.type, ir.Integer) and isinstance(b.type, ir.Integer):
                if (number := only_in_one(a.type, b.type)) is not None:
                    found.append(refused(self.functions, position, number))
        return found

    def _starts(self, pairs: list[tuple[ir.Type, ir.Type]]) -> list[_Start]:
        """The arguments and the state of each revision."""
        any_value, (before, after) = self.counterparts.any_value, self.variables
        arguments = [any_value(v, *t) for v, t in zip(self.inputs, pairs, strict=True)]
        shared = {
            name: any_value(state_symbol(variable), variable.type, after[name].type)
            for name, variable in before.items()
            if name in after
        }
        starts = []
        for side, variables in enumerate(self.variables):
            state = {
                v: shared[name][side] if name in shared else values.fresh(state_symbol(v), v.type)
                for name, v in variables.items()
            }
            starts.append(([both[side] for both in arguments], state))
        return starts

    def _search(self, plans: Sequence[Plan], starts: list[_Start]) -> tuple[str | None, bool]:
        """Why the two may differ although no input was found, and whether unrolling may help."""
        cases = [
            list(each_case(plan, partial(_encode, function, *start), self.budget))
            for plan, function, start in zip(plans, self.functions, starts, strict=True)
        ]
        used = (fact for side in cases for runs in side for fact in runs.encoding.used)
        self.used = list({fact.id: None for fact in used if fact.kind is Kind.CONTRACT})
        gap, deeper = None, False
        for old, new in product(*cases):
            both = and_(old.encoding.hypothesis, new.encoding.hypothesis)
            if both is FALSE:
                continue
            cut = any_of(runs.stop(role) for runs in (old, new) for role in _UNFOLLOWED)
            excluded = or_(old.stop(Role.EXCLUDE), new.stop(Role.EXCLUDE))
            goal = terms.all_of([both, not_(cut), not_(excluded), self._disagree(old, new)])
            if model := self.solver.decide(goal, self.budget):
                if self._collect(goal, model, old, new):
                    return None, False
                gap = gap or "they may differ, but no executed run shows it"
            elif not gap and (model := self.solver.decide(and_(both, cut), self.budget)):
                event = next(filter(None, (runs.ending(model) for runs in (old, new))))
                gap = f"{event.place.span}: {event.place.what}"
                deeper = event.cause is Cause.UNROLLING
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
        if self.most > 1:
            for kind, most in kinds:
                narrower = and_(goal, kind)
                model = first if first.value(narrower) else self._further(narrower)
                if model:
                    self._by_labels(narrower, model, old, new, len(self.found) + most)
        if not self.found:
            self._by_labels(goal, first, old, new, self.most)
        return bool(self.found)

    def _further(self, goal: Term) -> Model | None:
        with contextlib.suppress(ExhaustedError):
            return self.solver.decide(goal, self.budget.part(1 / 3, _FURTHER))
        self.gave_up = True
        return None

    def _by_labels(self, goal: Term, first: Model, old: _Runs, new: _Runs, most: int) -> None:
        """Replays a model, and then others that do not owe the difference to the same label."""
        model: Model | None = first
        while model:
            model = shrink(
                goal, model, [v.owner for v in self.inputs], self.budget.part(1 / 3, _SHRINKING)
            )
            if not self._replay(goal, model, old, new) or len(self.found) >= min(most, self.most):
                break
            if (label := self._decisive_label(goal, model)) is None:
                break
            goal = and_(goal, not_(label))
            model = self._further(goal)

    def _decisive_label(self, goal: Term, model: Model) -> Term | None:
        """That an enumeration argument has its label, for the one that has the fewest choices."""
        inputs = zip(self.inputs, self.functions[0].signature.inputs, strict=True)
        labelled = {
            root.owner for root, formal in inputs if isinstance(formal.type, ir.Enumeration)
        }
        best, label = 1.0, None
        for term in _unknowns(goal):
            if term.data.owner in labelled and term.values:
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
        return self.trials.differ(first, second, MAX_CONSTANT_STEPS)

    def _witness(self, model: Model, side: int, runs: _Runs) -> Witness:
        """The model in one revision's names and types."""
        function = self.functions[side]
        inputs = function.signature.inputs
        choices = Model({k: v for k, v in model.entries.items() if k[0].scope == "arbitrary"})
        made = (c._replace(when=terms.truth(model.value(c.when))) for c in runs.encoding.choices)
        witness = Witness(arbitrary=witness_of(choices, function, made).arbitrary)
        for formal in inputs:
            witness.inputs |= notation.flatten(formal.name, base_value(formal.type), formal.type)
        owners: dict[object, tuple[str, ir.Type]] = {
            shared.owner: (own.name, own.type)
            for shared, own in zip(self.inputs, inputs, strict=True)
        }
        for name, own in self.variables[side].items():
            owners[self.variables[0].get(name, own)] = name, own.type
        for (symbol, indices), value in model.entries.items():
            if symbol.owner not in owners:
                continue
            name, type_ = owners[symbol.owner]
            if (found := locate(symbol, indices, type_)) is None:
                continue
            entries = witness.inputs if symbol.scope == "input" else witness.state
            path, leaf = notation.spell(name, type_, found.path)
            if found.bit is not None:
                value = int(entries.get(path, "0"), 0) | value << found.bit
            entries[path] = self.counterparts.written(symbol, value, leaf)
        return witness


def _take_same_calls(old: Signature, new: Signature) -> bool:
    """Whether the two can be compared at all. A constraint, label or field may have changed."""
    if len(old.inputs) != len(new.inputs):
        return False
    if (old.result is ir.NOTHING) != (new.result is ir.NOTHING):
        return False
    for was, now in zip(old.inputs, new.inputs, strict=True):
        a, b = was.type, now.type
        if type(a) is not type(b) or (isinstance(a, ir.Bits | ir.Simple) and _resized(a, b)):
            return False
    return True


def _resized(a: ir.Type, b: ir.Type) -> bool:
    return not (alike(a, b) or types.open_sizes(a) or types.open_sizes(b))


def _unknowns(goal: Term) -> Iterator[Term]:
    return (term for term in terms.walk([goal]) if term.op == "leaf")


def _encode(
    function: Function, arguments: list[Value], start: dict[Global, Value], encoder: Encoder
) -> _Runs:
    def leaving(how: str, flow: Flow, value: Value, type_: ir.Type) -> _Exit:
        state = {
            name_in(v, function): Side(encoder.state.read(v, flow.state), v.type, first)
            for v, first in start.items()
        }
        return _Exit(how, flow.guard, Side(value, type_), state)

    result, frame, exits = function.signature.result, encoder.state.frame, []
    if types.open_sizes(result) and not isinstance(result, ir.Integer):
        raise UnsupportedError(f"a result of {types.describe(result)}, whose size is not constant")
    encoder.state.flow = encoder.state.flow._replace(state=start)
    calls, span = encoder.calls, function.span
    with contextlib.suppress(NoRunsError):
        value = calls.apply(calls.enter(function, arguments, span, {}), span)
        exits.append(leaving("", encoder.state.flow, value, result))
    exits += [leaving(types.describe(t.type), t.flow, t.value, t.type) for t in frame.throws]
    return _Runs(finished(encoder), exits)
