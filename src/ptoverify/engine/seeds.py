"""Runs to try without solving for them: those that showed something in a callee, and those that
can be steered from there."""

from __future__ import annotations

from collections.abc import Container, Iterator, Sequence
from functools import partial

from ptoverify.asl import ir, traversal
from ptoverify.asl.declarations import Function, Global
from ptoverify.asl.graph import effects
from ptoverify.encode.events import Event, Hidden, Place, Role
from ptoverify.encode.expressions import constant
from ptoverify.engine.runs import Run, locate, name_in, witness_of
from ptoverify.engine.search import Case
from ptoverify.engine.steering import Steering, Trail, Watcher, can_watch
from ptoverify.execute import notation
from ptoverify.results import Witness
from ptoverify.smt.arithmetic import equal
from ptoverify.smt.effort import Budget, ExhaustedError
from ptoverify.smt.terms import Term, all_of, and_, any_of, walk

_CALLS = 3


def lifted(caller: Function, callee: Function, run: Witness) -> Witness:
    """The callee's run from the same state, with the parameters that the caller passes on."""
    roots = (root for statement in caller.body.flat for root in traversal.operands(statement))
    calls = (node for node in traversal.expressions(roots) if isinstance(node, ir.Call))
    call = next((call for call in calls if call.function is callee), None)
    names = {}
    arguments = call.arguments if call else ()
    for formal, argument in zip(callee.signature.inputs, arguments, strict=False):
        passed = ir.unchecked(argument)
        if isinstance(passed, ir.Local) and passed in caller.signature.inputs:
            names[formal.name] = passed.name
    inputs = {
        names[root] + path.removeprefix(root): text
        for path, text in run.inputs.items()
        if (root := notation.root(path)) in names
    }
    return Witness(inputs=inputs, state=run.state, arbitrary=run.arbitrary)


def watcher_of(entry: Function) -> Watcher:
    total = effects(entry)
    touched = (*total.reads, *(variable for variable, _ in total.writes))
    variables = {name_in(v, entry): v for v in touched if isinstance(v, Global) and v.mutable}
    return Watcher(entry, [formal.name for formal in entry.signature.inputs], variables)


def failing_runs(
    entry: Function, seeds: Sequence[Witness], known: Container[Place], budget: Budget
) -> Iterator[Witness]:
    """Steered runs that fail at places not yet `known`. They may break the state's invariants."""
    if not can_watch(entry):
        return
    watcher = watcher_of(entry)
    steering = Steering([watcher], budget)
    for attempt in steering.attempts(map(watcher.point, (*seeds, Witness()))):
        if (place := _place(attempt.trails)) and place not in known:
            yield watcher.witness(steering.shrunk(attempt.point, partial(_fails_at, place)))


def _place(trails: list[Trail]) -> Place | None:
    return Run(Witness(), trails[0].failure).place


def _fails_at(place: Place, trails: list[Trail]) -> bool:
    return _place(trails) == place


def through_call(case: Case, callee: Function, run: Witness, budget: Budget) -> Witness | None:
    """A run of the entry that gets to a hidden call of the callee as the callee's own run began.

    It is only a guess, for execution to try: the state may change on the way to the call.
    """
    calls = [h for h in case.encoding.hidden if h.fact and h.fact.function is callee]
    entry = case.search.obligation.entry
    reaches = any_of(
        and_(case.goal(partial(_marks, call)), _arguments_are(call, run)) for call in calls[:_CALLS]
    )
    goal = and_(_state_is(run, entry, reaches), reaches)
    try:
        if (model := case.search.solver.decide(goal, budget)) is None:
            return None
    except (ExhaustedError, MemoryError):
        return None
    found_run = witness_of(case.small_model(goal, model), entry, case.encoding.choices)
    found_run.state = found_run.state | run.state
    return found_run


def _marks(call: Hidden, event: Event) -> bool:
    return event.role is Role.REACH and event.about is call


def _state_is(run: Witness, entry: Function, goal: Term) -> Term:
    """That the state which the goal reads at known indices is the run's, where the run has it."""
    pins = []
    for term in walk([goal]):
        variable = term.data.owner if term.op == "leaf" else None
        if not isinstance(variable, Global) or any(index.op != "const" for index in term.args):
            continue
        found = locate(term.data, tuple(index.data for index in term.args), variable.type)
        if found and found.bit is None:
            path, leaf = notation.spell(name_in(variable, entry), variable.type, found.path)
            if path in run.state:
                pins.append(_is(term, run.state[path], leaf))
    return all_of(pins)


def _arguments_are(call: Hidden, run: Witness) -> Term:
    scalars = (item for item in call.shown if isinstance(item.value, Term))
    return all_of(_is(s.value, run.inputs[s.name], s.type) for s in scalars if s.name in run.inputs)


def _is(term: Term, text: str, type_: ir.Type) -> Term:
    return equal(term, constant(notation.read(text, type_), type_))
