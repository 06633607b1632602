"""A machine's reset and step, its words, and the execution of a program."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from ptoverify.asl import ir, types
from ptoverify.asl.declarations import Function, Global
from ptoverify.asl.errors import AslError
from ptoverify.asl.graph import effects, reachable, with_callees
from ptoverify.asl.program import Program as ProgramLayer
from ptoverify.engine.runs import MisfitError
from ptoverify.execute import notation
from ptoverify.execute.machine import Failure, Frame, Machine
from ptoverify.execute.values import Value, base_value
from ptoverify.spec.forms import Form

State = dict[Global, Value]
Choices = Sequence[dict[str, str]]
_MOST_LENGTHS, _WIDEST = 64, 2048
_WORD = re.compile(r"(?:0[xX])?([0-9a-fA-F][0-9a-fA-F_]*)(?:/(\d{1,9}))?")
_REJECTING = re.compile("reject|refus|illegal|invalid|undefined|fault|trap|error|fail", re.I)
_NEGATED = re.compile(r"(?:^|_)No(?:ne|_|[A-Z])|NONE|(?:^|_)NO_")


class Word(NamedTuple):
    """`length` is the step's second argument, or else the width of its first."""

    value: int
    length: int


class Program(NamedTuple):
    """Words from reset, and the first values that its ARBITRARY expressions take."""

    words: Sequence[Word]
    choices: Choices = ()


@dataclass(frozen=True)
class System:
    """`layer` has the machine's globals. Without a `reset`, it starts at their initial values."""

    layer: ProgramLayer
    reset: Function | None
    step: Function
    forms: tuple[Form, ...] = ()

    def validate(self) -> None:
        if self.reset and self.reset.signature.inputs:
            raise AslError(self.reset.span, "a machine's reset takes no arguments")
        signature = self.step.signature
        if signature.parameters or not self.width or not self.lengths:
            raise AslError(
                self.step.span,
                "a machine's step takes a word, which is a bit-vector of a fixed width, and may "
                f"take its length, which is an integer with at most {_MOST_LENGTHS} values",
            )
        for function in filter(None, (self.reset, self.step)):
            if effects(function).traits & {"directive", "snapshot", "restore"}:
                raise AslError(function.span, "a machine cannot use the proof language")

    @cached_property
    def width(self) -> int:
        match self.step.signature.inputs:
            case [ir.Local(type=ir.Bits(int(width))), *_] if width <= _WIDEST:
                return width
        return 0

    @cached_property
    def lengths(self) -> list[int]:
        match self.step.signature.inputs:
            case [_]:
                return [self.width]
            case [_, ir.Local(type=ir.Integer() as type_)]:
                ranges = types.fixed_ranges(type_) or []
                if sum(high - low + 1 for low, high in ranges) <= _MOST_LENGTHS:
                    return sorted({n for low, high in ranges for n in range(low, high + 1)})
        return []

    @cached_property
    def functions(self) -> list[Function]:
        """All that a step may call."""
        return [function for function in reachable([self.step]) if not function.in_library]

    @cached_property
    def start(self) -> ir.Footprint:
        """What the initial values and the reset call and read themselves."""
        total = ir.Footprint(calls=dict.fromkeys(filter(None, [self.reset])))
        for variable in self.layer.globals():
            if variable.node.value and variable.node.keyword in ("var", "let"):
                total.calls |= variable.footprint.calls
                total.traits |= variable.footprint.traits
        return total

    @cached_property
    def has_one_start(self) -> bool:
        """Whether no ARBITRARY bears on the state after reset."""
        return "arbitrary" not in with_callees(self.start).traits

    def arguments(self, word: Word) -> Sequence[int]:
        return word[: len(self.step.signature.inputs)]

    def rejects(self, result: Value) -> bool:
        """Whether the step's result is FALSE, or a label whose name speaks of a refusal."""
        type_ = self.step.signature.result
        if isinstance(type_, ir.Enumeration):
            label = type_.labels[result]
            return bool(_REJECTING.search(label)) and not _NEGATED.search(label)
        return type_ is ir.BOOLEAN and not result

    # Words as text

    def form_of(self, word: Word) -> Form | None:
        """Of the forms that match, one without a reserved value, and with the most fixed bits."""
        value = word.value
        matching = (f for f in self.forms if f.length == word.length and f.matches(value))
        return max(
            matching,
            key=lambda form: (form.assigns(value), form.patterns[0].mask.bit_count()),
            default=None,
        )

    def assembly(self, word: Word) -> str:
        if (form := self.form_of(word)) is None:
            return "(no form)" if self.forms else ""
        fields = " ".join(f"{field.name}={field.read(word.value)}" for field in form.fields)
        return f"{form.assembly or form.mnemonic}  {fields}".strip()

    def write(self, word: Word) -> str:
        digits = max((min(word.length, self.width) + 3) // 4, 1)
        text = f"0x{word.value:0{digits}x}"
        return text if self.read(text) == word else f"{text}/{word.length}"

    def read(self, text: str) -> Word:
        """The length is the one after a `/`, or that of the digits, or that of a matching form, or
        the least that has room. Raises ValueError."""
        if (match := _WORD.fullmatch(text)) is None:
            raise ValueError(f"`{text[:40]}` is not a word in hexadecimal")
        digits = match[1].replace("_", "")
        if (value := int(digits, 16)) >> self.width:
            raise ValueError(f"`{text[:40]}` has more than the {self.width} bits of a word")
        if match[2]:
            if int(match[2]) not in self.lengths:
                raise ValueError(f"{match[2]} is not a length that `{self.step.name}` takes")
            return Word(value, int(match[2]))
        if 4 * len(digits) in self.lengths:
            return Word(value, 4 * len(digits))
        roomy = [Word(value, n) for n in self.lengths if value.bit_length() <= n]
        if not roomy:
            return Word(value, self.lengths[-1])
        return next(filter(self.form_of, roomy), roomy[0])


class Player:
    """Executes words. After the reset and each word, all the `claims` must return TRUE."""

    def __init__(
        self, system: System, machine: Machine | None = None, claims: Sequence[Function] = ()
    ) -> None:
        self.system, self.claims = system, claims
        self.machine = machine or Machine()
        self.machine.output = lambda _: None
        self._after_reset: State | None = None
        # How many words the last program began, and the state before the last of them.
        self.played = 0
        self.before: State = {}

    def restart(self, choices: Choices = ()) -> None:
        """Raises Failure if the reset fails, and MisfitError if a choice is not of its type."""
        machine, system = self.machine, self.system
        self.choose(choices)
        if self._after_reset is None:
            machine.reset()
            machine.start(system.layer)
            for variable in effects(system.step).reads:
                machine.variable(variable)
            if system.reset:
                machine.call(system.reset)
            self._after_reset = machine.state() if system.has_one_start else None
        else:
            machine.restore(self._after_reset)
        self.played, self.before = 0, {}

    def choose(self, choices: Choices) -> None:
        """Once these are used up, an ARBITRARY takes the value that ASLRef gives it."""
        pending = iter(choices)

        def chosen(type_: ir.Type) -> Value:
            if (entries := next(pending, None)) is None:
                return base_value(type_, lowest=True)
            try:
                return notation.unflatten("value", entries, type_)
            except ValueError as error:
                raise MisfitError(str(error)) from None

        self.machine.choose = chosen

    def play(self, word: Word) -> Value:
        """Gives the step's result. Raises Failure, or LimitError."""
        self.machine.steps_taken = 0
        result = self.machine.call(self.system.step, self.system.arguments(word))
        self.check_claims()
        return result

    def check_claims(self) -> None:
        for claim in self.claims:
            message = "the invariant is false"
            try:
                if self.machine.call(claim):
                    continue
            except Failure as failure:
                message = f"the invariant has no value: {failure}"
            raise Failure("invariant", message, [Frame(claim, claim.span)])

    def run(self, program: Program) -> Failure | None:
        """Executes a program from reset, up to its first failure."""
        try:
            self.restart(program.choices)
            self.check_claims()
            for word in program.words:
                self.played, self.before = self.played + 1, self.machine.state()
                self.play(word)
        except Failure as failure:
            return failure
        return None
