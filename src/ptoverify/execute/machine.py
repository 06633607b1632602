"""A machine: the global state, and the compiled functions that act on it."""

from __future__ import annotations

import sys
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import count
from types import CodeType, TracebackType
from typing import Any, NamedTuple

from ptoverify.asl import ir, types
from ptoverify.asl.declarations import Function, Global, Layer
from ptoverify.asl.errors import AslError, LimitError
from ptoverify.asl.limits import MAX_CONSTANT_STEPS
from ptoverify.asl.program import Program
from ptoverify.asl.source import Span
from ptoverify.execute import notation
from ptoverify.execute.compile_functions import (
    Compiled,
    Compiler,
    compile_expression,
    compile_function,
)
from ptoverify.execute.runtime import HELPERS, Stop
from ptoverify.execute.values import Value, base_value, differences, part, with_part

# A function of this many statements that only computes is a table: its answers are kept.
_TABLE_STATEMENTS = 48
# The Python function that stands between a function and its caller, on the first call only.
LINKING_STUB = "first_call"
_MOST_CALLS_TRACED = 20_000


class Frame(NamedTuple):
    """`function` is None in a global's initial value or a free expression."""

    function: Function | None
    span: Span


class Failure(Exception):  # noqa: N818
    """A run stopped. `stack` runs from the entry to the failing place, without the library."""

    def __init__(
        self, kind: str, message: str, stack: list[Frame], values: dict[str, str] | None = None
    ) -> None:
        super().__init__(f"{stack[-1].span}: {message}")
        self.kind = kind
        self.message = message
        self.stack = stack
        self.values = values or {}


@dataclass(slots=True)
class TracedCall:
    function: Function
    arguments: tuple[Value, ...]
    depth: int
    state: dict[Global, Value]
    returned: bool = False
    result: Value = None


@dataclass
class Trace:
    """The calls of a run in the order that they began, and every function that it entered."""

    calls: list[TracedCall] = field(default_factory=list)
    entered: dict[Function, None] = field(default_factory=dict)
    depth: int = 0
    choices: list[ir.Arbitrary] = field(default_factory=list)


def _print(text: str) -> None:
    sys.stdout.write(text)


class Machine:
    """With `traced`, `trace` records the calls since the last `reset`.

    With `metered`, it refuses more than `most_steps` calls and turns of loops between resets.

    ASLRef's versions differ on the pass of a `for` loop that is past its limit. Later ones fail
    before the body, and so does a machine, since a claim must hold in both. With `late_limits` it
    fails after the body, which may have left the loop by then, as at the pinned version.
    """

    def __init__(
        self,
        traced: bool = False,
        metered: bool = False,
        late_limits: bool = False,
        most_steps: int = MAX_CONSTANT_STEPS,
    ) -> None:
        self.traced, self.late_limits = traced, late_limits
        self.metered, self.most_steps, self.steps_taken = metered, most_steps, 0
        self.trace = Trace()
        # The assertions and covers of proofs that runs have reached since the last `reset`.
        self.reached: set[Span] = set()
        self.output: Callable[[str], object] = _print
        # Gives the value of an ARBITRARY from its type, in which every size is a number.
        self.choose: Callable[[ir.Type], Value] = lambda type_: base_value(type_, lowest=True)
        # A procedure that this picks out is left out when another of them calls it.
        self.is_lemma: Callable[[Function], bool] = lambda _: False
        self._in_lemma = False
        self._functions: dict[Function, str] = {}
        self._variables: dict[Global, str] = {}
        self._initial: dict[Global, Value] = {}
        self._starting: set[Global] = set()
        self._code: dict[str, tuple[Function | None, dict[int, Span]]] = {}
        self._numbers = count()
        # The entries of `_space` and `_code` that each layer's declarations have made.
        self._owned: dict[Layer | None, list[str]] = defaultdict(list)
        self._space: dict[str, Any] = {
            **HELPERS,
            "__builtins__": {"range": range, "abs": abs},
            "output": self._output,
            "reached": self.reached.add,
            "arbitrary": self._arbitrary,
            "step": self._step,
            "snapshot": self.state,
            "restore": self.restore,
            "unchanged": self._unchanged,
        }

    # Running

    def call(self, function: Function, arguments: Sequence[Value] = ()) -> Value:
        """Raises Failure for a dynamic error. The arguments must be of their types."""
        return self._guarded(
            lambda: self._space[self.function(function)](*arguments), function.span
        )

    def evaluate(self, expression: ir.Expr, span: Span) -> Value:
        if isinstance(expression, ir.Const):
            return expression.value
        return self._guarded(self._load(compile_expression(expression, self), None, span), span)

    def start(self, program: Program) -> None:
        """Runs the initial values that are written out, which ASL does before anything else."""
        for variable in program.globals():
            if variable.node.value and variable.node.keyword in ("var", "let"):
                self.variable(variable)

    def reset(self) -> None:
        """Returns every global to its initial value."""
        self.restore({})
        self.reached.clear()
        self.steps_taken = 0
        self.trace = Trace()

    def forget(self, layer: Program) -> None:
        """Frees the code and the globals of a top layer that will not run again."""
        for name in self._owned.pop(layer, ()):
            self._space.pop(name, None)
            self._code.pop(name, None)
        self._functions = {f: name for f, name in self._functions.items() if f.program is not layer}
        for variable in layer.data:
            if isinstance(variable, Global) and variable in self._variables:
                del self._variables[variable], self._initial[variable]

    def _guarded(self, run: Callable[[], Value], entry: Span) -> Value:
        try:
            return run()
        except Stop as stop:
            stack = self._stack(stop.__traceback__) or [Frame(None, entry)]
            raise Failure(stop.kind, stop.message, stack, stop.values) from None
        except (RecursionError, MemoryError, LimitError) as error:
            if isinstance(error, LimitError) and error.placed:
                raise
            stack = self._stack(error.__traceback__)
            where = stack[-1].span if stack else entry
            causes = {
                RecursionError: "the calls are nested past the limit",
                MemoryError: "no memory",
            }
            raise LimitError(causes.get(type(error), str(error)), where) from None

    def _output(self, texts: list[str], newline: bool) -> None:
        self.output("".join(texts) + ("\n" if newline else ""))

    def _step(self) -> None:
        self.steps_taken += 1
        if self.steps_taken > self.most_steps:
            raise LimitError(f"the run takes more steps than the limit of {self.most_steps}")

    def _stack(self, traceback: TracebackType | None) -> list[Frame]:
        frames = {}
        while traceback:
            function, places = self._code.get(traceback.tb_frame.f_code.co_filename, (None, {}))
            if traceback.tb_lineno in places and not (function and function.in_library):
                frames[traceback.tb_frame] = Frame(function, places[traceback.tb_lineno])
            traceback = traceback.tb_next
        return list(frames.values())

    # State

    def get(self, variable: Global) -> Value:
        return self._space[self.variable(variable)]

    def initial(self, variable: Global) -> Value:
        self.variable(variable)
        return self._initial[variable]

    def put(self, variable: Global, value: Value) -> None:
        self._space[self.variable(variable)] = value

    def state(self) -> dict[Global, Value]:
        """The globals that no longer have their initial values."""
        space, initial = self._space, self._initial
        names = self._variables.items()
        return {v: space[name] for v, name in names if space[name] is not initial[v]}

    def restore(self, state: dict[Global, Value]) -> None:
        """Any global that the state leaves out gets its initial value.

        Only globals that this machine has linked are set: see `variable`.
        """
        for variable, name in self._variables.items():
            self._space[name] = state.get(variable, self._initial[variable])

    def _unchanged(self, before: dict[Global, Value], *places: tuple[Any, ...]) -> None:
        for variable in self._variables:
            old, new = before.get(variable, self._initial[variable]), self.get(variable)
            for path in (place[1:] for place in places if place[0] is variable):
                old = with_part(old, path, part(new, path))
            for path in differences(old, new):
                name, type_ = notation.spell(variable.name, variable.type, path)
                was, now = (notation.brief(part(value, path), type_) for value in (old, new))
                raise Stop("assert", f"{name} changed from {was} to {now}")

    def _arbitrary(self, node: ir.Arbitrary, *sizes: int) -> Value:
        given = iter(sizes)
        type_ = types.map_sizes(node.type, lambda s: s if isinstance(s, int) else next(given))
        if types.is_empty(type_):
            raise Stop("cast", f"{types.describe(type_)} has no value")
        if self.traced:
            self.trace.choices.append(node)
        return self.choose(type_)

    # Linking

    def constant(self, value: object, owner: Layer | None = None) -> str:
        name = f"k{next(self._numbers)}"
        self._space[name] = value
        self._owned[owner].append(name)
        return name

    def variable(self, variable: Global) -> str:
        """Its name in compiled code. The first call links it, by evaluating its initial value."""
        if variable not in self._variables:
            if variable in self._starting:
                raise AslError(variable.span, f"`{variable.name}` is defined in terms of itself")
            self._starting.add(variable)
            try:
                value = self.evaluate(variable.initial, variable.span)
            finally:
                self._starting.remove(variable)
            self._initial[variable] = value
            self._variables[variable] = self.constant(value, variable.program)
        return self._variables[variable]

    def function(self, function: Function) -> str:
        if function not in self._functions:

            def first_call(*arguments: Value) -> Value:
                self._space[name] = run = self._link(function)
                return run(*arguments)

            self._functions[function] = name = self.constant(first_call, function.program)
        return self._functions[function]

    def _compiler(self, function: Function) -> Compiler:
        return Compiler(self, function.program)

    def _is_table(self, function: Function) -> bool:
        body = function.body
        return (
            len(body.flat) >= _TABLE_STATEMENTS
            and not (body.footprint.calls or body.footprint.reads or body.footprint.traits)
            and all(types.is_scalar(variable.type) for variable in function.signature.inputs)
            and not (self.metered and any(isinstance(s, ir.Loop) for s in body.flat))
        )

    def _link(self, function: Function) -> Callable[..., Value]:
        compiled = compile_function(function, self._compiler(function))
        run = self._load(compiled, function, function.span)
        if self._is_table(function):
            run = lru_cache(maxsize=1 << 14)(run)
        if self.is_lemma(function):
            run = self._outermost_only(run)
        return self._tracing(function, run) if self.traced and not function.in_library else run

    def _load(
        self, compiled: Compiled, function: Function | None, span: Span
    ) -> Callable[..., Value]:
        name = f"<asl {next(self._numbers)}>"
        self._owned[function.program if function else None].append(name)
        try:
            code: CodeType = compile(compiled.source, name, "exec")
        except (SyntaxError, RecursionError, MemoryError) as error:
            raise LimitError(f"nested too deeply to execute ({error})", span) from None
        self._code[name] = function, compiled.places
        found: dict[str, Callable[..., Value]] = {}
        exec(code, self._space, found)
        return found["run"]

    def _outermost_only(self, run: Callable[..., Value]) -> Callable[..., Value]:
        def lemma(*arguments: Value) -> None:
            if not self._in_lemma:
                self._in_lemma = True
                try:
                    run(*arguments)
                finally:
                    self._in_lemma = False

        return lemma

    def _tracing(self, function: Function, run: Callable[..., Value]) -> Callable[..., Value]:
        def traced(*arguments: Value) -> Value:
            trace = self.trace
            trace.entered[function] = None
            kept = len(trace.calls) < _MOST_CALLS_TRACED
            call = TracedCall(function, arguments, trace.depth, self.state() if kept else {})
            if kept:
                trace.calls.append(call)
            trace.depth += 1
            try:
                call.result = run(*arguments)
            finally:
                trace.depth -= 1
            call.returned = True
            return call.result

        return traced


def evaluate_constant(expression: ir.Expr, span: Span) -> Value:
    """The evaluator that a Program needs for the constant expressions in its types."""
    try:
        return Machine(metered=True, late_limits=True).evaluate(expression, span)
    except Failure as failure:
        raise AslError(failure.stack[0].span, failure.message) from None
