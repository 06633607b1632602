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
    start, whole = None, True
    rest: Flow | None = state.flow
    for test, action in cases:
        assert rest is not None
        if start is None:
            condition = state.simplify(test())
        elif tested := attempt(state, rest, lambda: state.simplify(test())):  # noqa: B023
            condition, whole = tested[1], whole and state.flow.guard is rest.guard
        else:
            rest, whole = None, False
            break
        rest = state.flow
        if condition is TRUE:
            otherwise = action
            break
        if condition is not FALSE:
            start, taken = start or rest, narrowed(rest, condition)
            side = attempt(state, taken, action)
            sides += [(condition, *side)] if side else []
            whole = whole and side is not None and side[0].guard is taken.guard
            rest = narrowed(rest, not_(condition))
    if start is None:
        return otherwise()
    last = rest and attempt(state, rest, otherwise)
    sides += [(TRUE, *last)] if last else []
    whole = whole and last is not None and rest is not None and last[0].guard is rest.guard
    value = join(state, sides, start.known)
    if whole:
        state.flow = state.flow._replace(guard=start.guard)
    return value


def either(
    state: State, test: Term, then: Callable[[], Value], otherwise: Callable[[], Value]
) -> Value:
    return branch(state, [(lambda: test, then)], otherwise)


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
