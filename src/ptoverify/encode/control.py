"""How runs part at a branch, and join again."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from ptoverify.encode.state import Flow, NoRunsError, State
from ptoverify.encode.values import Value, merge
from ptoverify.smt import terms
from ptoverify.smt.terms import FALSE, TRUE, Term, and_, learn, not_


def narrowed(flow: Flow, condition: Term) -> Flow:
    known = {**flow.known, **learn(condition)}
    return Flow(and_(flow.guard, condition), flow.locals, flow.state, known)


def attempt(state: State, flow: Flow, action: Callable[[], Value]) -> tuple[Flow, Value] | None:
    """The runs that come out of an action, if any do, and its value."""
    if flow.guard is FALSE:
        return None
    state.flow = flow
    try:
        value = action()
    except NoRunsError:
        return None
    return state.flow, value


def branch(
    state: State,
    cases: Iterable[tuple[Callable[[], Term], Callable[[], Value]]],
    otherwise: Callable[[], Value],
) -> Value:
    """Runs the action of the first test that holds. Only the sides that go on are joined."""
    sides: list[tuple[Term, Flow, Value]] = []
    # The runs at the first test that can go either way, and those that no test has taken yet.
    start: Flow | None = None
    rest: Flow | None = state.flow
    # Whether every run of `start` comes out again, so that its guard is the joined flow's too.
    all_go_on = True
    for test, action in cases:
        assert rest is not None
        if start is None:
            condition = state.simplify(test())
        elif tested := attempt(state, rest, lambda: state.simplify(test())):  # noqa: B023
            condition = tested[1]
            all_go_on &= state.flow.guard is rest.guard
        else:
            rest, all_go_on = None, False
            break
        rest = state.flow
        if condition is TRUE:
            otherwise = action
            break
        if condition is not FALSE:
            if start is None:
                start = rest
            taken = narrowed(rest, condition)
            if side := attempt(state, taken, action):
                sides.append((condition, *side))
            all_go_on &= side is not None and side[0].guard is taken.guard
            rest = narrowed(rest, not_(condition))
    if start is None:
        return otherwise()
    if rest is not None:
        if last := attempt(state, rest, otherwise):
            sides.append((TRUE, *last))
        all_go_on &= last is not None and last[0].guard is rest.guard
    value = join(state, sides, start.known)
    if all_go_on:
        state.flow = state.flow._replace(guard=start.guard)
    return value


def either(
    state: State, test: Term, then: Callable[[], Value], otherwise: Callable[[], Value]
) -> Value:
    return branch(state, [(lambda: test, then)], otherwise)


def skip() -> None:
    """The side of a branch on which nothing happens."""


def join(state: State, sides: list[tuple[Term, Flow, Value]], known: dict[Term, Term]) -> Value:
    """Makes one flow of several. A run is in the first of them whose condition it meets."""
    if not sides:
        raise NoRunsError
    _, flow, value = sides[-1]
    for condition, other, other_value in sides[-2::-1]:
        locals_, written = flow.locals, flow.state
        if other.locals is not locals_:
            shared = (v for v in locals_ if v in other.locals)
            locals_ = {v: merge(condition, other.locals[v], locals_[v]) for v in shared}
        if other.state is not written:
            written = {
                v: merge(condition, state.read(v, other.state), state.read(v, written))
                for v in written | other.state
            }
        flow = Flow(terms.or_(other.guard, flow.guard), locals_, written, known)
        value = merge(condition, other_value, value)
    state.flow = flow
    return value
