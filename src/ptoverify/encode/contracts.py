"""Calls whose bodies are hidden, with a fact standing in their place."""

from __future__ import annotations

from collections.abc import Hashable
from itertools import product

from ptoverify.asl import ir, types
from ptoverify.asl.declarations import Function
from ptoverify.asl.graph import effects, is_constant
from ptoverify.asl.source import Span
from ptoverify.encode import values
from ptoverify.encode.calls import Calls, Outcome
from ptoverify.encode.events import (
    INFERRED,
    Cause,
    Event,
    Hidden,
    Nested,
    Place,
    Role,
    Shown,
    arrives,
    having,
    recast,
    shown_arguments,
)
from ptoverify.encode.plan import Fact, Kind
from ptoverify.encode.state import Mode, State
from ptoverify.encode.values import UnsupportedError, Value
from ptoverify.smt import terms
from ptoverify.smt.arithmetic import at_most, in_ranges, integer, solved_for
from ptoverify.smt.rewrite import substitute
from ptoverify.smt.terms import TRUE, Symbol, Term, and_


class Contracts:
    """`used` gains each fact that is applied."""

    def __init__(self, state: State, calls: Calls) -> None:
        self.state, self.calls = state, calls
        self.used: dict[Fact, None] = {}
        self._results: dict[Hashable, Value] = {}
        # The written contracts being applied: the call that each stands for, and then its result.
        self._applying: dict[Function, tuple[ir.Call, list[Value]]] = {}
        self._abstract_calls: dict[Function, dict[tuple[Value, ...], None]] = {}
        self._describing = False

    def call(self, node: ir.Call, arguments: list[Value]) -> Value:
        function = node.function
        fact = None if self.state.mode is Mode.CONSTANT else self.state.plan.in_place_of(function)
        if fact and function in self._applying:
            if self.state.frame.function in fact.statements:
                return self._hide_call_of_contract(fact, arguments)
            raise UnsupportedError(f"the contract {fact.id}, which is stated in terms of itself")
        if fact and not self.calls.within_limited_recursion(function):
            self.used[fact] = None
            match fact.kind:
                case Kind.LEMMA:
                    return self._lemma(function, arguments, node.span)
                case Kind.ABSTRACTION:
                    return self._abstraction(fact, node, arguments)
                case Kind.CONTRACT:
                    return self._contract(fact, node, arguments)
            return self._summary(fact, node, arguments)
        if fact and fact.kind is Kind.LEMMA:
            raise UnsupportedError("a lemma inside a recursion that it takes part in")
        return self.calls.inline(function, arguments, node.span)

    def _hide(self, fact: Fact, node: ir.Call, arguments: list[Value]) -> Value:
        """Any result, and any value in the frame. Calls with the same inputs agree."""
        state, function, total = self.state, fact.function, effects(fact.function)
        before, first = state.flow, len(state.unknowns)
        key: Hashable = object()
        if not total.writes and not total.traits - {"print"}:
            key = (function, *arguments, *map(before.state.get, total.reads))
        written = state.havoc(total, node.span)
        owner: object = function
        if _is_pure(fact, node):
            owner, indices = self._unknown_function(function, arguments)
            root, type_ = Symbol(owner, "hidden", function.name), types.with_fixed_bounds(node.type)
            self._results[key] = values.fresh(root, type_, indices)
        elif key not in self._results:
            nothing = node.type is ir.NOTHING
            self._results[key] = () if nothing else state.any_value(node.type, node.span)
        result = self._results[key]
        shown = list(shown_arguments(function, arguments))
        if fact.kind is Kind.CONTRACT:
            for moment, flow in (("before", before), ("after", state.flow)):
                shown += [Shown(v.name, moment, state.value_of(v, flow), v.type) for v in written]
            shown.append(Shown("result", "after", result, node.type))
        unknowns = (owner, *state.unknowns[first:])
        state.hide(Hidden(node.span, state.frame.function, fact, None, tuple(shown), unknowns))
        return result

    def _unknown_function(
        self, function: Function, arguments: list[Value]
    ) -> tuple[object, tuple[Term, ...]]:
        """The owner and the indices of the unknown that stands for a pure call's result.

        Calls agree whenever their scalars are equal, be they the same terms or not. An array
        cannot be an index, so it is part of the owner. But in a traced loop, one array may stand
        for other contents in each iteration, and then the result depends on the iteration too.
        """
        parts = list(values.parts(tuple(arguments)))
        scalars = tuple(p for p in parts if isinstance(p, Term) and p.sort <= values.WIDE)
        arrays = tuple(part for part in parts if part not in scalars)
        loops = [loop for loop in self.state.loops if loop.value_varies(arrays)]
        return (function, *arrays, *loops), (*scalars, *(loop.index for loop in loops))

    def _summary(self, fact: Fact, node: ir.Call, arguments: list[Value]) -> Value:
        result = self._hide(fact, node, arguments)
        low, high = fact.result
        if low is not None:
            self.state.assume(at_most(integer(low), result), node.span)
        if high is not None:
            self.state.assume(at_most(result, integer(high)), node.span)
        return result

    # Written contracts and lemmas

    def _stated(self, statement: Function, arguments: list[Value], span: Span) -> Outcome:
        with self.state.in_mode(Mode.FACT):
            return self.calls.enter(statement, arguments, span, {})

    def _contract(self, fact: Fact, node: ir.Call, arguments: list[Value]) -> Value:
        """Runs the contract with its one call hidden. It was proved not to fail."""
        state, (statement,) = self.state, fact.statements
        formals = statement.signature.inputs
        shown = shown_arguments(statement, arguments)
        about = Hidden(node.span, state.frame.function, fact, shown=shown)
        what = f"the precondition of the contract {fact.id} may not hold"
        typed = terms.all_of(map(state.has_type, arguments, (formal.type for formal in formals)))
        state.require(typed, what, node.span, Role.DOUBT, Cause.PRECONDITION, about)

        def turn(event: Event) -> Event:
            if event.role is Role.DISCARD:
                place = Place(what, node.span)
                return Event(Role.DOUBT, event.when, place, Cause.PRECONDITION, about)
            return event._replace(role=Role.EXCLUDE) if event.role is Role.FAIL else event

        result: list[Value] = []
        self._applying[fact.function] = node, result
        try:
            outcome = self._stated(statement, arguments, node.span)
        finally:
            del self._applying[fact.function]
        self.calls.apply(outcome._replace(events=recast(outcome.events, turn)), node.span)
        return result[0]

    def is_hidden_call(self, statement: ir.Stmt | None) -> bool:
        """Whether it is a contract's one call, so that nothing has read what that gave."""
        if not isinstance(statement, ir.Assign | ir.Evaluate):
            return False
        call = ir.unchecked(statement.value)
        return isinstance(call, ir.Call) and call.function in self._applying

    def define_result(self, condition: Term, is_unread: bool) -> Term:
        """Where a contract says what its result equals, that term is the result from here on.

        Gives what is left to say of the assertion.
        """
        state = self.state
        for function, (_, result) in self._applying.items():
            fact = state.plan.in_place_of(function)
            is_own = fact is not None and state.frame.function in fact.statements
            if not result or not is_own or state.flow.guard is not TRUE:
                continue
            hidden, defined = result[0], _definitions(result[0], terms.conjuncts(condition))
            result[0] = _replaced(hidden, defined)
            for variable, value in state.flow.locals.items():
                if value == hidden:
                    state.bind(variable, result[0])
            if is_unread:
                typed = (in_ranges(v, u.data.ranges) for u, v in defined.items() if u.data.ranges)
                return and_(substitute(condition, defined), terms.all_of(typed))
        return condition

    def _hide_call_of_contract(self, fact: Fact, arguments: list[Value]) -> Value:
        node, result = self._applying[fact.function]
        result.append(self._hide(fact, node, arguments))
        return result[0]

    def _lemma(self, lemma: Function, arguments: list[Value], span: Span) -> Value:
        """The lemma's assumptions must hold here, and then none of its failures can happen."""

        def turn(event: Event) -> Event:
            if event.role is Role.DISCARD:
                return Event(Role.FAIL, event.when, Place("lemma", span))
            return event._replace(role=Role.EXCLUDE) if event.role is Role.FAIL else event

        # The lemmas that a fact uses were steps of its own proof; they add nothing here.
        state = self.state
        if state.mode is not Mode.FACT:
            events = recast(self._stated(lemma, arguments, span).events, turn)
            state.frame.events.append(Nested(state.flow.guard, events, lemma, span))
        return ()

    # Abstraction

    def _abstraction(self, fact: Fact, node: ir.Call, arguments: list[Value]) -> Value:
        state, function = self.state, node.function
        hidden = Hidden(node.span, state.frame.function, fact, unknowns=(function,))
        state.hidden.append(hidden)
        indices = tuple(values.parts(tuple(arguments)))
        if not all(isinstance(index, Term) for index in indices):
            raise UnsupportedError("an array as the argument of an abstract function")
        calls = self._abstract_calls.setdefault(function, {})
        if not self._describing:
            calls[tuple(arguments)] = None
            self._describe(fact, tuple(arguments), node.span)
        root = Symbol(function, "hidden", function.name)
        fails = values.fresh(values.below(root, " fails"), ir.BOOLEAN, indices)
        # In a lemma this turns into a fact: so a lemma also tells that a call returns.
        role = Role.FAIL if state.mode is Mode.FACT else Role.DOUBT
        what = f"no lemma says that `{function.name}` returns here"
        state.note(role, fails, what, node.span, Cause.CALL, hidden)
        return values.fresh(root, types.with_fixed_bounds(node.type), indices)

    def _describe(self, fact: Fact, latest: tuple[Value, ...], span: Span) -> None:
        """States each lemma about the function for this call, alone or with earlier ones."""
        state, earlier = self.state, self._abstract_calls[fact.function]
        self._describing = True
        try:
            for lemma in fact.statements:
                formals = [formal.type for formal in lemma.signature.inputs]
                for calls in product(earlier, repeat=len(formals) // len(latest)):
                    if latest in calls:
                        arguments = [argument for call in calls for argument in call]
                        typed = terms.all_of(map(state.has_type, arguments, formals))
                        with self.calls.as_if_outermost():
                            events = self._stated(lemma, arguments, span).events
                        guessed = arrives(events, lambda e: e.cause is Cause.INFERENCE)
                        state.note(Role.DOUBT, guessed, INFERRED, span, Cause.INFERENCE)
                        fails = arrives(events, having(Role.FAIL))
                        state.note(Role.EXCLUDE, and_(typed, fails), lemma.name, span)
        finally:
            self._describing = False


def _definitions(result: Value, claims: list[Term]) -> dict[Term, Term]:
    """The unknowns of a result that the claims give in terms of other things than the result."""
    scalars = (part for part in values.parts(result) if isinstance(part, Term))
    parts = [part for part in scalars if part.op == "leaf" and part.data.scope == "hidden"]
    found = {}
    for part in parts:
        for value in filter(None, (solved_for(part, claim) for claim in claims)):
            if set(parts).isdisjoint(terms.walk([value])):
                found[part] = value
    return found


def _replaced(value: Value, replacements: dict[Term, Term]) -> Value:
    if isinstance(value, tuple):
        return tuple(_replaced(item, replacements) for item in value)
    return replacements.get(value, value) if isinstance(value, Term) else value


def _is_pure(fact: Fact, node: ir.Call) -> bool:
    """Whether a written contract hides a result that depends on the arguments alone."""
    return (
        fact.kind is Kind.CONTRACT
        and node.type is not ir.NOTHING
        and not types.open_sizes(types.with_fixed_bounds(node.type))
        and is_constant(ir.Footprint(calls={fact.function: None}))
    )
